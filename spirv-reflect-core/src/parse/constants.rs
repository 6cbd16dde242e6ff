//! The values of constants, looked up by id. `None` where there is no such value.

use super::definitions::{Definition, Definitions, Folded};
use crate::{
    binary::{Instruction, numbers::op},
    model::{Operand, Scalar, ScalarBits, TypeKind},
};

/// Longer vectors are not folded.
const MOST_LANES: u32 = 16;

/// The scalar type of an instruction's result, and its lanes if it is a vector.
#[inline]
pub(super) fn result_shape(
    ids: &Definitions<'_>,
    instruction: &Instruction<'_>,
) -> Option<(Scalar, Option<u32>)> {
    let Definition::Type(ty) = *ids.get(instruction.operand(0)?) else { return None };
    match ids.types[ty].kind {
        TypeKind::Scalar(scalar) => Some((scalar, None)),
        TypeKind::Vector(vector) if vector.lanes <= MOST_LANES => {
            Some((vector.scalar, Some(vector.lanes)))
        }
        _ => None,
    }
}

/// The scalar that an instruction spells out.
#[inline]
pub(super) fn literal(ids: &Definitions<'_>, instruction: &Instruction<'_>) -> Option<ScalarBits> {
    let (scalar, None) = result_shape(ids, instruction)? else { return None };
    let word = |index| instruction.operand(index).map(u64::from);
    let bits = match instruction.opcode {
        op::ConstantTrue | op::SpecConstantTrue => 1,
        op::ConstantFalse | op::SpecConstantFalse | op::ConstantNull => 0,
        op::Constant | op::SpecConstant if scalar.bits <= 32 => word(2)?,
        op::Constant | op::SpecConstant => word(2)? | word(3)? << 32,
        _ => return None,
    };
    Some(ScalarBits::new(scalar, bits))
}

pub(super) fn scalar(ids: &Definitions<'_>, id: u32) -> Option<ScalarBits> {
    if let Definition::Constant(instruction) = ids.get(id) {
        return literal(ids, instruction);
    }
    match ids.folded(id) {
        Some(Folded::Scalar(value)) => Some(*value),
        _ => None,
    }
}

/// The low 32 bits of a scalar.
pub(super) fn number(ids: &Definitions<'_>, id: u32) -> Option<u32> {
    scalar(ids, id).map(|value| value.bits as u32)
}

pub(super) fn operand(ids: &Definitions<'_>, id: u32) -> Operand {
    let expression = ids.expression(id);
    let spec_id = expression.and_then(|expression| ids.expressions[expression.0 as usize].spec_id);
    Operand { value: number(ids, id).unwrap_or(id), spec_id, expression }
}

/// The instruction that declares a plain constant or a specialized composite.
fn declaration<'a>(ids: &Definitions<'a>, id: u32) -> Option<Instruction<'a>> {
    match (ids.get(id), ids.folded(id)) {
        (Definition::Constant(instruction), _) | (_, Some(Folded::Composite(instruction))) => {
            Some(*instruction)
        }
        _ => None,
    }
}

/// The id of one part of a composite.
pub(super) fn part(ids: &Definitions<'_>, id: u32, index: u32) -> Option<u32> {
    let composite = declaration(ids, id)?;
    match composite.opcode {
        op::ConstantComposite | op::SpecConstantComposite => {
            composite.operand((index as usize).checked_add(2)?)
        }
        op::ConstantCompositeReplicateEXT | op::SpecConstantCompositeReplicateEXT => {
            composite.operand(2)
        }
        _ => None,
    }
}

/// One lane of a vector. A scalar stands for every lane.
pub(super) fn lane(ids: &Definitions<'_>, id: u32, index: u32) -> Option<ScalarBits> {
    if let Some(Folded::Vector(lanes)) = ids.folded(id) {
        return lanes.get(index as usize).copied();
    }
    match (part(ids, id, index), declaration(ids, id)) {
        (Some(part), _) => scalar(ids, part),
        (None, Some(null)) if null.opcode == op::ConstantNull => {
            Some(ScalarBits::new(result_shape(ids, &null)?.0, 0))
        }
        _ => scalar(ids, id),
    }
}

pub(super) fn lane_count(ids: &Definitions<'_>, id: u32) -> Option<u32> {
    match ids.folded(id) {
        Some(Folded::Vector(lanes)) => Some(lanes.len() as u32),
        _ => Some(result_shape(ids, &declaration(ids, id)?)?.1.unwrap_or(0)),
    }
}
