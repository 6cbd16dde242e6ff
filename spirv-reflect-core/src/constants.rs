//! Specialization constants and their values.

use crate::{Module, Operand, Scalar, ScalarKind, TypeId, TypeKind, collections::Table};
use alloc::{borrow::Cow, vec::Vec};
use core::{fmt, ops::Range};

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
    pub(crate) fn from_bits(scalar: Scalar, bits: u64) -> Self {
        match scalar.kind {
            ScalarKind::Bool => Self::Bool(bits != 0),
            ScalarKind::Int => Self::Int(sign_extend(bits, scalar)),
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
        range.contains(&integer).then(|| truncate(integer as u64, scalar))
    }
}

pub(crate) fn truncate(bits: u64, scalar: Scalar) -> u64 {
    bits & (u64::MAX >> (64 - scalar.bits))
}

pub(crate) fn sign_extend(bits: u64, scalar: Scalar) -> i64 {
    ((bits << (64 - scalar.bits)) as i64) >> (64 - scalar.bits)
}

/// The smallest positive half: 2^-24.
const HALF_STEP: f64 = 1.0 / 16_777_216.0;

pub(crate) fn float_from_bits(bits: u64, scalar: Scalar) -> f64 {
    match scalar.bits {
        64 => f64::from_bits(bits),
        16 => {
            let (exponent, fraction) = (bits >> 10 & 0x1f, bits & 0x3ff);
            let magnitude = match exponent {
                0 => fraction as f64 * HALF_STEP,
                31 if fraction == 0 => f64::INFINITY,
                31 => f64::NAN,
                _ => ((fraction | 0x400) << (exponent - 1)) as f64 * HALF_STEP,
            };
            if bits & 0x8000 == 0 { magnitude } else { -magnitude }
        }
        _ => f32::from_bits(bits as u32).into(),
    }
}

pub(crate) fn float_to_bits(value: f64, scalar: Scalar) -> u64 {
    match scalar.bits {
        64 => value.to_bits(),
        16 if value.is_nan() => 0x7e00,
        16 => {
            // Positive halves are ordered as their bits are: find the nearest, ties to even.
            let (magnitude, mut below) = (value.abs(), 0);
            for bit in (0..15).rev() {
                if float_from_bits(below | 1 << bit, scalar) <= magnitude {
                    below |= 1 << bit;
                }
            }
            let above = if below >= 0x7bff { 65536.0 } else { float_from_bits(below + 1, scalar) };
            let middle = (float_from_bits(below, scalar) + above) / 2.0;
            let up = magnitude > middle || (magnitude == middle && below & 1 == 1);
            (below + u64::from(up)) | u64::from(value.is_sign_negative()) << 15
        }
        _ => (value as f32).to_bits().into(),
    }
}

/// Which constants each specialized expression reads.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Expressions {
    pub nodes: Vec<Expression>,
    pub operands: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expression {
    pub spec_id: Option<u32>,
    /// A range of [`Expressions::operands`].
    pub operands: Range<usize>,
}

impl Module<'_> {
    /// The specialization ids, sorted, that an array length in these types depends on.
    ///
    /// Members, elements and pointees are searched too.
    pub fn spec_ids_of_types(&self, types: impl IntoIterator<Item = TypeId>) -> Vec<u32> {
        if self.expressions.nodes.is_empty() {
            return Vec::new();
        }
        let mut pending: Vec<TypeId> = types.into_iter().collect();
        let (mut seen, mut roots) = (Table::default(), Vec::new());
        while let Some(ty) = pending.pop() {
            match &self[ty].kind {
                _ if !seen.add(&[ty.0]) => {}
                TypeKind::Array(array) => {
                    roots.extend(array.expression);
                    pending.push(array.element);
                }
                TypeKind::Struct(declared) => pending.extend(declared.members.iter().map(|m| m.ty)),
                TypeKind::Pointer(pointer) => pending.extend(pointer.pointee),
                _ => {}
            }
        }
        self.spec_ids_below(roots)
    }

    /// The specialization ids, sorted, that this number depends on.
    pub fn spec_ids_of_operand(&self, operand: &Operand) -> Vec<u32> {
        self.spec_ids_below(operand.expression.into_iter().collect())
    }

    fn spec_ids_below(&self, mut pending: Vec<u32>) -> Vec<u32> {
        let (mut seen, mut ids) = (Table::default(), Vec::new());
        while let Some(index) = pending.pop() {
            if seen.add(&[index]) {
                let node = &self.expressions.nodes[index as usize];
                ids.extend(node.spec_id);
                pending.extend(&self.expressions.operands[node.operands.clone()]);
            }
        }
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HALF: Scalar = Scalar::new(ScalarKind::Float, 16);

    #[test]
    fn halves_follow_ieee_754() {
        for (bits, value) in [(0x3c00, 1.0), (0xc000, -2.0), (0x7bff, 65504.0), (1, HALF_STEP)] {
            assert_eq!(float_from_bits(bits, HALF), value);
        }
        for bits in (0..=0x7c00).chain(0x8000..=0xfc00) {
            assert_eq!(float_to_bits(float_from_bits(bits, HALF), HALF), bits);
        }
        assert_eq!(float_to_bits(2049.0, HALF), 0x6800, "a tie goes to the even half");
        assert_eq!(float_to_bits(65520.0, HALF), 0x7c00);
    }

    #[test]
    fn values_outside_a_type_do_not_fit() {
        let byte = Scalar::new(ScalarKind::Int, 8);
        assert_eq!(Value::Int(-128).to_bits(byte), Some(0x80));
        assert_eq!(Value::Uint(128).to_bits(byte), None);
        assert_eq!(Value::Float(1.0).to_bits(byte), None);
    }
}
