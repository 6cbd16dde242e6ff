//! Constants that a compiler has evaluated, of any shape.

use spirv_reflect_core::{Scalar, Value};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ComputedConstant {
    pub name: String,
    pub value: Nested<Number>,
    pub comment: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Number {
    pub scalar: Scalar,
    pub value: Value,
    /// The value as the shader stores it.
    pub bits: u64,
}

/// A scalar, or a vector, matrix or array of them. A matrix is a list of its columns.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "wgsl"), allow(dead_code, reason = "only naga makes these"))]
pub(crate) enum Nested<T> {
    One(T),
    /// Never empty.
    List(Vec<Self>),
    Repeated(Box<Self>, u32),
}

impl<T> Nested<T> {
    pub fn map<U>(&self, convert: &impl Fn(&T) -> U) -> Nested<U> {
        match self {
            Self::One(value) => Nested::One(convert(value)),
            Self::List(items) => Nested::List(items.iter().map(|item| item.map(convert)).collect()),
            Self::Repeated(item, count) => Nested::Repeated(Box::new(item.map(convert)), *count),
        }
    }
}

/// A number or a `bool`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Literal {
    /// The path of its type.
    pub ty: &'static str,
    pub digits: Digits,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Digits {
    Plain(String),
    /// For a float that Rust has no literal for.
    Bits(u64),
}
