//! Specialization constants and their values.

use super::scalar::{Scalar, ScalarBits, ScalarKind, float_from_bits, float_to_bits};
use alloc::{borrow::Cow, vec::Vec};
use core::fmt;

/// A constant that can be set when a pipeline is created.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpecConstant<'a> {
    /// Its name; empty if it has none.
    pub name: Cow<'a, str>,
    /// Its specialization id. Two constants may share one.
    pub id: u32,
    /// Its type.
    pub scalar: Scalar,
    /// The value in the module.
    pub default: Value,
    /// The bits of that value, as specialization data holds them.
    pub default_bits: u64,
    /// The value used for reflection.
    pub value: Value,
}

/// A scalar that `OpSpecConstantOp` computes from specialization constants.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DerivedConstant<'a> {
    /// Its name; empty if it has none.
    pub name: Cow<'a, str>,
    /// Its value; `None` where that is undefined, or the operation is unknown.
    pub value: Option<Value>,
}

/// The value of a scalar constant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A boolean.
    Bool(bool),
    /// A signed integer of any width.
    Int(i64),
    /// An unsigned integer of any width, or the bits of a float that is not IEEE 754.
    Uint(u64),
    /// A float of any width.
    Float(f64),
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from!(bool => Bool, i32 => Int, i64 => Int, u32 => Uint, u64 => Uint, f32 => Float, f64 => Float);

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Uint(value) => value.fmt(f),
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}

impl Value {
    pub(crate) fn from_bits(value: ScalarBits) -> Self {
        let ScalarBits { scalar, bits } = value;
        match scalar.kind {
            ScalarKind::Bool => Self::Bool(bits != 0),
            ScalarKind::Int => Self::Int(value.signed()),
            ScalarKind::Float => Self::Float(float_from_bits(bits, scalar)),
            ScalarKind::Uint | ScalarKind::EncodedFloat(_) => Self::Uint(bits),
        }
    }

    /// The bits of this value as a `scalar`, if it is in that type's range.
    pub(crate) fn to_bits(self, scalar: Scalar) -> Option<u64> {
        let integer = match (self, scalar.kind) {
            (Self::Bool(value), ScalarKind::Bool) => return Some(value.into()),
            (Self::Float(value), ScalarKind::Float) => return Some(float_to_bits(value, scalar)),
            (Self::Int(value), _) => i128::from(value),
            (Self::Uint(value), _) => i128::from(value),
            _ => return None,
        };
        let range = match scalar.kind {
            ScalarKind::Float => return Some(float_to_bits(integer as f64, scalar)),
            ScalarKind::Bool => 0..2,
            ScalarKind::Int => -(1 << (scalar.bits - 1))..1 << (scalar.bits - 1),
            ScalarKind::Uint | ScalarKind::EncodedFloat(_) => 0..1 << scalar.bits,
        };
        range.contains(&integer).then(|| ScalarBits::new(scalar, integer as u64).bits)
    }
}

/// An index into a module's expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ExpressionId(pub u32);

/// A constant that specialization may change.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Expression {
    pub spec_id: Option<u32>,
    /// The expressions that it is computed from.
    pub operands: Vec<ExpressionId>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_outside_a_type_do_not_fit() {
        let byte = Scalar::new(ScalarKind::Int, 8);
        assert_eq!(Value::Int(-128).to_bits(byte), Some(0x80));
        assert_eq!(Value::Uint(128).to_bits(byte), None);
        assert_eq!(Value::Float(1.0).to_bits(byte), None);
    }
}
