//! What each function does with the module's variables.

use super::resources::VariableId;
use alloc::vec::Vec;

/// An index into a module's functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FunctionId(pub u32);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Function {
    /// Those of its own body, without those of the functions that it calls.
    pub uses: Vec<VariableUse>,
}

/// A reference to a variable, or to a member of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct VariableUse {
    pub variable: VariableId,
    pub member: Option<MemberPathId>,
    /// Whether all that lies there is used. Otherwise only a pointer is formed.
    pub whole: bool,
}

/// An index into a module's member paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct MemberPathId(pub u32);

/// The way from a variable to a member.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MemberPath {
    /// The way to the enclosing struct; `None` if that is the variable.
    pub parent: Option<MemberPathId>,
    pub index: u32,
}
