//! The arithmetic of `OpSpecConstantOp`. `None` where the result is undefined.

use super::{
    constants::{lane, lane_count, part, result_shape},
    definitions::{Definitions, Folded},
};
use crate::{
    binary::{Instruction, numbers::op},
    model::{Scalar, ScalarBits, ScalarKind, float_from_bits, float_to_bits},
};
use alloc::vec::Vec;

pub(super) fn fold<'a>(ids: &Definitions<'_>, instruction: &Instruction<'_>) -> Option<Folded<'a>> {
    let (scalar, lanes) = result_shape(ids, instruction)?;
    let opcode = u16::try_from(instruction.operand(2)?).ok()?;
    let operands: Vec<u32> = instruction.operands_from(3).collect();
    let result =
        |index| Some(ScalarBits::new(scalar, fold_lane(ids, opcode, &operands, index, scalar)?));
    match lanes {
        None => result(0).map(Folded::Scalar),
        Some(lanes) => (0..lanes).map(result).collect::<Option<_>>().map(Folded::Vector),
    }
}

/// The bits of the result's lane with this index.
fn fold_lane(
    ids: &Definitions<'_>,
    opcode: u16,
    operands: &[u32],
    index: u32,
    result: Scalar,
) -> Option<u64> {
    let input = |id| lane(ids, id, index);
    let picked = match (opcode, operands) {
        (op::CompositeExtract, &[composite, ref outer @ .., last]) => {
            let vector = outer.iter().try_fold(composite, |id, &index| part(ids, id, index))?;
            lane(ids, vector, last)
        }
        (op::CompositeInsert, &[object, vector, at, ..]) => {
            input(if at == index { object } else { vector })
        }
        (op::VectorShuffle, &[first, second, ref picks @ ..]) => {
            let pick = *picks.get(index as usize)?;
            match pick.checked_sub(lane_count(ids, first)?) {
                None => lane(ids, first, pick),
                Some(pick) => lane(ids, second, pick),
            }
        }
        (op::Select, &[condition, yes, no, ..]) => {
            input(if input(condition)?.bits != 0 { yes } else { no })
        }
        (_, &[a]) => return unary(opcode, input(a)?, result),
        (_, &[a, b, ..]) => return binary(opcode, input(a)?, input(b)?),
        (_, []) => None,
    };
    picked.map(|value| value.bits)
}

fn unary(opcode: u16, a: ScalarBits, result: Scalar) -> Option<u64> {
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

fn binary(opcode: u16, a: ScalarBits, b: ScalarBits) -> Option<u64> {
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
