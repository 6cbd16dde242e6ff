//! Generated enums, and the accessors of bit fields.

use super::{derives::Derives, values::Literal};

#[derive(Debug, PartialEq)]
pub(crate) struct EnumPlan {
    pub name: String,
    pub docs: Vec<String>,
    /// The integer that it holds.
    pub ty: &'static str,
    pub is_flags: bool,
    pub values: Vec<EnumValue>,
    pub derives: Derives,
}

#[derive(Debug, PartialEq)]
pub(crate) struct EnumValue {
    pub name: String,
    pub docs: Vec<String>,
    pub value: Literal,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Accessors {
    pub docs: Vec<String>,
    pub bits: PackedBits,
}

/// One bit field.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PackedBits {
    /// The names of the methods that get it, set it, and return a changed copy.
    pub methods: [String; 3],
    pub ty: &'static str,
    /// The field that holds it, and that field's type.
    pub field: String,
    pub field_type: &'static str,
    /// The unsigned integer as wide as the field.
    pub unsigned: &'static str,
    /// The integer as wide as the field that has the bit field's sign.
    pub carrier: &'static str,
    pub mask: u64,
    /// How many bits lie below it, above it, and on both sides.
    pub below: u32,
    pub above: u32,
    pub around: u32,
}
