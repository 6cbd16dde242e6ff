//! Constants. Plain ones are read when asked for; specialized ones as they are declared.

use super::{Parser, annotations::Number, fold, ids::Definition};
use crate::{
    ArrayLength, DerivedConstant, Error, ErrorKind, Operand, Scalar, ScalarKind, SpecConstant,
    TypeKind, Value,
    constants::{Expression, sign_extend, truncate},
    measure::TOO_LARGE,
    numbers::op,
    words::{Instruction, word},
};
use alloc::vec::Vec;

/// The value of a scalar constant.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub scalar: Scalar,
    pub bits: u64,
}

/// The value of a specialized constant.
pub(super) enum Folded {
    Unknown,
    Scalar(Lane),
    Vector(Vec<Lane>),
    /// A composite whose parts are the operands of the instruction that starts here.
    Composite(u32),
}

/// Longer vectors are not folded.
const MOST_LANES: u32 = 16;

impl<'a> Parser<'a, '_> {
    /// The scalar type and the lanes, 0 for a scalar, of an instruction's result.
    fn result_shape(&self, instruction: &Instruction<'_>) -> Option<(Scalar, u32)> {
        let Definition::Type(ty) = self.ids.get(instruction.word(1)) else { return None };
        match *self.kind(ty) {
            TypeKind::Scalar(scalar) => Some((scalar, 0)),
            TypeKind::Vector(vector) if vector.lanes <= MOST_LANES => {
                Some((vector.scalar, vector.lanes))
            }
            _ => None,
        }
    }

    fn literal(&self, instruction: &Instruction<'_>) -> Option<Lane> {
        let Some((scalar, 0)) = self.result_shape(instruction) else { return None };
        let bits = match instruction.opcode {
            op::ConstantTrue | op::SpecConstantTrue => 1,
            op::ConstantFalse | op::SpecConstantFalse | op::ConstantNull => 0,
            op::Constant | op::SpecConstant => match (instruction.len(), scalar.bits) {
                (4.., ..=32) => instruction.word(3) as u64,
                (5.., _) => instruction.word(3) as u64 | (instruction.word(4) as u64) << 32,
                _ => return None,
            },
            _ => return None,
        };
        Some(Lane { scalar, bits: truncate(bits, scalar) })
    }

    pub(super) fn scalar_constant(&self, id: u32) -> Option<Lane> {
        match self.ids.get(id) {
            Definition::Constant(at) => self.literal(&Instruction::at(self.bytes, at as usize)),
            Definition::Specialized(index) => match self.folded[index as usize] {
                Folded::Scalar(lane) => Some(lane),
                _ => None,
            },
            _ => None,
        }
    }

    /// The value of a constant that picks a struct's member.
    #[inline]
    pub(super) fn member_index(&self, id: u32) -> Option<u32> {
        match self.ids.get(id) {
            Definition::Constant(at)
                if word(self.bytes, at as usize) == 4 << 16 | op::Constant as u32 =>
            {
                Some(word(self.bytes, at as usize + 3))
            }
            _ => self.scalar_constant(id).map(|lane| lane.bits as u32),
        }
    }

    /// The instruction that lists a composite constant's parts.
    fn composite(&self, id: u32) -> Option<Instruction<'a>> {
        let at = match self.ids.get(id) {
            Definition::Constant(at) => at,
            Definition::Specialized(index) => match self.folded[index as usize] {
                Folded::Composite(at) => at,
                _ => return None,
            },
            _ => return None,
        };
        Some(Instruction::at(self.bytes, at as usize))
    }

    /// The id of one part of a composite constant.
    pub(super) fn part(&self, id: u32, index: u32) -> Option<u32> {
        let composite = self.composite(id)?;
        let word = match composite.opcode {
            op::ConstantComposite | op::SpecConstantComposite => (index as usize).checked_add(3)?,
            op::ConstantCompositeReplicateEXT | op::SpecConstantCompositeReplicateEXT => 3,
            _ => return None,
        };
        (word < composite.len()).then(|| composite.word(word))
    }

    /// One lane of a vector constant. A scalar stands for every lane.
    pub(super) fn lane(&self, id: u32, index: u32) -> Option<Lane> {
        if let Some(Folded::Vector(lanes)) =
            self.expression(id).map(|node| &self.folded[node as usize])
        {
            return lanes.get(index as usize).copied();
        }
        match (self.part(id, index), self.composite(id)) {
            (Some(part), _) => self.scalar_constant(part),
            (None, Some(null)) if null.opcode == op::ConstantNull => {
                Some(Lane { scalar: self.result_shape(&null)?.0, bits: 0 })
            }
            _ => self.scalar_constant(id),
        }
    }

    fn lane_count(&self, id: u32) -> Option<u32> {
        match self.expression(id).map(|node| &self.folded[node as usize]) {
            Some(Folded::Vector(lanes)) => Some(lanes.len() as u32),
            _ => Some(self.result_shape(&self.composite(id)?)?.1),
        }
    }

    pub(super) fn expression(&self, id: u32) -> Option<u32> {
        match self.ids.get(id) {
            Definition::Specialized(index) => Some(index),
            _ => None,
        }
    }

    pub(super) fn operand(&self, id: u32) -> Operand {
        let expression = self.expression(id);
        Operand {
            value: self.scalar_constant(id).map_or(id, |lane| lane.bits as u32),
            spec_id: expression
                .and_then(|node| self.module.expressions.nodes[node as usize].spec_id),
            expression,
        }
    }

    pub(super) fn array_length(
        &self,
        array: &Instruction<'_>,
    ) -> Result<(ArrayLength, Option<u32>), Error> {
        need!(array, 4);
        let id = array.word(3);
        let expression = self.expression(id);
        let length = match (self.scalar_constant(id), expression) {
            (Some(Lane { scalar, bits }), _)
                if scalar.kind != ScalarKind::Int || sign_extend(bits, scalar) >= 0 =>
            {
                bits
            }
            (_, Some(_)) => return Ok((ArrayLength::Unknown, expression)),
            (Some(_), None) => return Err(array.malformed()),
            (None, None) => return Err(array.error(ErrorKind::UndefinedId(id))),
        };
        match (u32::try_from(length), expression) {
            (Ok(length), None) => Ok((ArrayLength::Fixed(length), None)),
            (Ok(length), Some(_)) => Ok((ArrayLength::Specialized(length), expression)),
            (Err(_), _) => Err(array.error(TOO_LARGE)),
        }
    }

    pub(super) fn define_specialized(
        &mut self,
        instruction: &Instruction<'a>,
    ) -> Result<(), Error> {
        need!(instruction, 3);
        let (id, mut spec_id) = (instruction.word(2), None);
        let (value, operands) = match instruction.opcode {
            op::SpecConstant | op::SpecConstantTrue | op::SpecConstantFalse => {
                let Some(mut lane) = self.literal(instruction) else {
                    return Err(instruction.malformed());
                };
                spec_id = self.declare_spec_constant(instruction, &mut lane)?;
                (Folded::Scalar(lane), 0..0)
            }
            op::SpecConstantComposite | op::SpecConstantCompositeReplicateEXT => {
                (Folded::Composite(instruction.at as u32), 3..instruction.len())
            }
            op::SpecConstantOp => {
                need!(instruction, 5);
                if let Some(part) = self.extracted_part(instruction) {
                    self.declare_derived(instruction, self.scalar_constant(part))?;
                    self.ids.define(id, self.ids.get(part));
                    return Ok(());
                }
                let value = self.fold_operation(instruction).unwrap_or(Folded::Unknown);
                self.declare_derived(
                    instruction,
                    if let Folded::Scalar(lane) = value { Some(lane) } else { None },
                )?;
                let ids = match instruction.word(3) as u16 {
                    op::CompositeExtract => 1,
                    op::CompositeInsert | op::VectorShuffle => 2,
                    _ => instruction.len(),
                };
                (value, 4..instruction.len().min(4 + ids))
            }
            _ => (Folded::Unknown, 0..0),
        };
        let start = self.module.expressions.operands.len();
        for index in operands {
            self.module.expressions.operands.extend(self.expression(instruction.word(index)));
        }
        let operands = start..self.module.expressions.operands.len();
        self.module.expressions.nodes.push(Expression { spec_id, operands });
        self.ids.define(id, Definition::Specialized(self.folded.len() as u32));
        self.folded.push(value);
        Ok(())
    }

    /// Lists the constant if it has a specialization id, and applies the caller's value to `lane`.
    fn declare_spec_constant(
        &mut self,
        instruction: &Instruction<'_>,
        lane: &mut Lane,
    ) -> Result<Option<u32>, Error> {
        let notes = self.notes(instruction.word(2))?;
        let Some(id) = notes.get(Number::SpecId) else { return Ok(None) };
        let Lane { scalar, bits: default_bits } = *lane;
        if let Some((_, value)) = self.overrides.iter().rfind(|(key, _)| *key == id) {
            lane.bits = value
                .to_bits(scalar)
                .ok_or_else(|| instruction.error(ErrorKind::ValueDoesNotFit(id)))?;
        }
        self.module.spec_constants.push(SpecConstant {
            name: notes.name(self.bytes),
            id,
            scalar,
            default: Value::from_bits(scalar, default_bits),
            default_bits,
            value: Value::from_bits(scalar, lane.bits),
        });
        Ok(Some(id))
    }

    fn declare_derived(
        &mut self,
        instruction: &Instruction<'_>,
        lane: Option<Lane>,
    ) -> Result<(), Error> {
        if let Some((_, 0)) = self.result_shape(instruction) {
            let name = self.notes(instruction.word(2))?.name(self.bytes);
            let value = lane.map(|lane| Value::from_bits(lane.scalar, lane.bits));
            self.module.derived_constants.push(DerivedConstant { name, value });
        }
        Ok(())
    }

    /// The constant that a `CompositeExtract` picks, which then keeps its own specialization id.
    fn extracted_part(&self, instruction: &Instruction<'_>) -> Option<u32> {
        if instruction.word(3) != u32::from(op::CompositeExtract) {
            return None;
        }
        let part = (5..instruction.len())
            .try_fold(instruction.word(4), |id, at| self.part(id, instruction.word(at)))?;
        matches!(self.ids.get(part), Definition::Constant(_) | Definition::Specialized(_))
            .then_some(part)
    }

    fn fold_operation(&self, instruction: &Instruction<'_>) -> Option<Folded> {
        let (scalar, lanes) = self.result_shape(instruction)?;
        let opcode = u16::try_from(instruction.word(3)).ok()?;
        let operand =
            |index: usize| (4 + index < instruction.len()).then(|| instruction.word(4 + index));
        let result = |lane: u32| {
            let input = |index| self.lane(operand(index)?, lane);
            let bits = match opcode {
                op::CompositeExtract => {
                    let last = instruction.len() - 1;
                    let vector = (5..last)
                        .try_fold(operand(0)?, |id, at| self.part(id, instruction.word(at)))?;
                    self.lane(vector, instruction.word(last))?.bits
                }
                op::CompositeInsert => input(usize::from(operand(2)? != lane))?.bits,
                op::VectorShuffle => {
                    let (pick, first) =
                        (operand(2 + lane as usize)?, self.lane_count(operand(0)?)?);
                    match pick.checked_sub(first) {
                        None => self.lane(operand(0)?, pick)?.bits,
                        Some(pick) => self.lane(operand(1)?, pick)?.bits,
                    }
                }
                op::Select => input(if input(0)?.bits != 0 { 1 } else { 2 })?.bits,
                _ if operand(1).is_none() => fold::unary(opcode, input(0)?, scalar)?,
                _ => fold::binary(opcode, input(0)?, input(1)?)?,
            };
            Some(Lane { scalar, bits: truncate(bits, scalar) })
        };
        match lanes {
            0 => result(0).map(Folded::Scalar),
            _ => (0..lanes).map(result).collect::<Option<_>>().map(Folded::Vector),
        }
    }
}
