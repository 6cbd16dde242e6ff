//! Constants that the app sets by key when it makes a pipeline: as declared, and as planned.
#![cfg_attr(not(feature = "wgsl"), allow(dead_code, reason = "only naga makes these"))]

use super::{
    ItemPath,
    values::{Literal, Number},
};
use spirv_reflect_core::Scalar;

/// What one shader declares.
#[derive(Clone, Default)]
pub(crate) struct Overrides {
    /// Each follows those that its default names.
    pub declared: Vec<Override>,
    /// By entry point, where an override decides an axis.
    pub workgroups: Vec<(String, WorkgroupAxes)>,
}

/// `None` if an axis takes arithmetic that generated code cannot repeat.
pub(crate) type WorkgroupAxes = Option<[Formula<OverrideId>; 3]>;

/// An override's place in its shader's list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OverrideId(pub usize);

#[derive(Clone)]
pub(crate) struct Override {
    pub name: String,
    /// What the API calls it: its id, or else its name in the embedded text.
    pub key: String,
    pub scalar: Scalar,
    pub default: OverrideDefault<Number>,
    /// The entry points that use it.
    pub users: Vec<String>,
    pub comment: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum OverrideDefault<T> {
    /// The app must give a value.
    Missing,
    Fixed(T),
    /// The shader computes it from other overrides, unless the app gives a value.
    Computed,
}

/// Arithmetic on overrides, which `N` names. Rust gives each operator the shader's meaning.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Formula<N> {
    /// A literal with its type's suffix.
    Literal(String),
    Override(N),
    /// An override with a computed default, and that default.
    OverrideOr(N, Box<Self>),
    Unary(&'static str, Box<Self>),
    Binary(Box<Self>, &'static str, Box<Self>),
    Cast(Box<Self>, &'static str),
    /// A condition, then the values if it holds and if not.
    Select(Box<[Self; 3]>),
}

impl<N> Formula<N> {
    pub fn map<M>(&self, name: &impl Fn(&N) -> M) -> Formula<M> {
        let map = |inner: &Self| Box::new(inner.map(name));
        match self {
            Self::Literal(text) => Formula::Literal(text.clone()),
            Self::Override(declared) => Formula::Override(name(declared)),
            Self::OverrideOr(declared, default) => {
                Formula::OverrideOr(name(declared), map(default))
            }
            Self::Unary(operator, value) => Formula::Unary(operator, map(value)),
            Self::Binary(left, operator, right) => Formula::Binary(map(left), operator, map(right)),
            Self::Cast(value, ty) => Formula::Cast(map(value), ty),
            Self::Select(parts) => {
                Formula::Select(Box::new(parts.each_ref().map(|part| part.map(name))))
            }
        }
    }
}

/// The struct that holds the overrides of all of a pipeline's stages.
#[derive(Debug, PartialEq)]
pub(crate) struct OverridesPlan {
    pub ty: ItemPath,
    pub fields: Vec<OverrideField>,
    /// No field lacks a default, so it has `DEFAULT`.
    pub has_default: bool,
    /// The function that gives the workgroup size, if one stage alone has one.
    pub workgroup: Option<ItemPath>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct OverrideField {
    pub name: String,
    pub docs: Vec<String>,
    /// In an `Option` if the default is computed.
    pub ty: &'static str,
    pub default: OverrideDefault<Literal>,
}

/// One stage's view of its pipeline's overrides.
#[derive(Debug, PartialEq)]
pub(crate) struct StageOverrides {
    pub ty: ItemPath,
    pub values: Vec<OverrideValue>,
    /// The size of the stage's workgroups depends on them.
    pub decide_workgroup_size: bool,
    /// Each axis, over the struct's fields.
    pub workgroup_size: Option<[Formula<String>; 3]>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct OverrideValue {
    pub key: String,
    pub field: String,
    pub is_optional: bool,
    pub is_bool: bool,
}
