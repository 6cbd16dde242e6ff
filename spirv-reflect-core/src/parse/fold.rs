//! The arithmetic of `OpSpecConstantOp`, on one lane. `None` where the result is undefined.

use super::constants::Lane;
use crate::{
    Scalar, ScalarKind,
    constants::{float_from_bits, float_to_bits, sign_extend},
    numbers::op,
};

impl Lane {
    fn signed(self) -> i64 {
        sign_extend(self.bits, self.scalar)
    }

    fn float(self) -> Option<f64> {
        (self.scalar.kind == ScalarKind::Float).then(|| float_from_bits(self.bits, self.scalar))
    }
}

pub(super) fn unary(opcode: u16, a: Lane, result: Scalar) -> Option<u64> {
    let float = |value| (result.kind == ScalarKind::Float).then(|| float_to_bits(value, result));
    match opcode {
        op::UConvert => Some(a.bits),
        op::Bitcast => (a.scalar.bits == result.bits).then_some(a.bits),
        op::SConvert => Some(a.signed() as u64),
        op::SNegate => Some(a.bits.wrapping_neg()),
        op::Not => Some(!a.bits),
        op::LogicalNot => Some((a.bits == 0).into()),
        op::ConvertFToU => Some(a.float()? as u64),
        op::ConvertFToS => Some(a.float()? as i64 as u64),
        op::ConvertUToF => float(a.bits as f64),
        op::ConvertSToF => float(a.signed() as f64),
        op::FConvert => float(a.float()?),
        op::FNegate => float(-a.float()?),
        op::QuantizeToF16 => {
            let half = Scalar::new(ScalarKind::Float, 16);
            let bits = float_to_bits(a.float()?, half);
            let denormal = bits & 0x7c00 == 0;
            float(float_from_bits(if denormal { bits & 0x8000 } else { bits }, half))
        }
        _ => None,
    }
}

pub(super) fn binary(opcode: u16, a: Lane, b: Lane) -> Option<u64> {
    let (x, y, signed_x, signed_y) = (a.bits, b.bits, a.signed(), b.signed());
    let shift = (y < a.scalar.bits.into()).then_some(y);
    Some(match opcode {
        op::IAdd => x.wrapping_add(y),
        op::ISub => x.wrapping_sub(y),
        op::IMul => x.wrapping_mul(y),
        op::UDiv => x.checked_div(y)?,
        op::UMod => x.checked_rem(y)?,
        op::SDiv => signed_x.checked_div(signed_y)? as u64,
        op::SRem => signed_x.checked_rem(signed_y)? as u64,
        op::SMod => match signed_x.checked_rem(signed_y)? {
            rest if rest != 0 && (rest < 0) != (signed_y < 0) => (rest + signed_y) as u64,
            rest => rest as u64,
        },
        op::ShiftLeftLogical => x << shift?,
        op::ShiftRightLogical => x >> shift?,
        op::ShiftRightArithmetic => (signed_x >> shift?) as u64,
        op::BitwiseOr | op::LogicalOr => x | y,
        op::BitwiseAnd | op::LogicalAnd => x & y,
        op::BitwiseXor => x ^ y,
        op::IEqual | op::LogicalEqual => (x == y).into(),
        op::INotEqual | op::LogicalNotEqual => (x != y).into(),
        op::ULessThan => (x < y).into(),
        op::ULessThanEqual => (x <= y).into(),
        op::UGreaterThan => (x > y).into(),
        op::UGreaterThanEqual => (x >= y).into(),
        op::SLessThan => (signed_x < signed_y).into(),
        op::SLessThanEqual => (signed_x <= signed_y).into(),
        op::SGreaterThan => (signed_x > signed_y).into(),
        op::SGreaterThanEqual => (signed_x >= signed_y).into(),
        op::FAdd => float_to_bits(a.float()? + b.float()?, a.scalar),
        op::FSub => float_to_bits(a.float()? - b.float()?, a.scalar),
        op::FMul => float_to_bits(a.float()? * b.float()?, a.scalar),
        op::FDiv => float_to_bits(a.float()? / b.float()?, a.scalar),
        _ => return None,
    })
}
