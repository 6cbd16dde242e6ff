//! Specialization constants, and the constants that are computed from them.

use super::{
    annotations::Decorations,
    constants,
    definitions::{Definition, Definitions, Folded},
    fold::fold,
};
use crate::{
    binary::{Instruction, numbers::op},
    error::{ErrorKind, Result},
    model::{DerivedConstant, Expression, SpecConstant, Value},
};
use alloc::vec::Vec;

#[derive(Default)]
pub(super) struct SpecConstants<'a> {
    pub declared: Vec<SpecConstant<'a>>,
    pub derived: Vec<DerivedConstant<'a>>,
}

impl<'a> SpecConstants<'a> {
    pub fn define(
        &mut self,
        ids: &mut Definitions<'a>,
        instruction: &Instruction<'a>,
        overrides: &[(u32, Value)],
    ) -> Result<()> {
        let [_, id] = instruction.operands()?;
        match instruction.opcode {
            op::SpecConstant | op::SpecConstantTrue | op::SpecConstantFalse => {
                self.define_scalar(ids, instruction, overrides)?;
            }
            op::SpecConstantOp => self.define_operation(ids, instruction)?,
            op::SpecConstantComposite | op::SpecConstantCompositeReplicateEXT => {
                let expression = computed_from(ids, instruction.operands_from(2));
                ids.define_expression(id, expression, Folded::Composite(*instruction));
            }
            _ => ids.define_expression(id, Expression::default(), Folded::Unknown),
        }
        Ok(())
    }

    fn define_scalar(
        &mut self,
        ids: &mut Definitions<'a>,
        instruction: &Instruction<'a>,
        overrides: &[(u32, Value)],
    ) -> Result<()> {
        let [_, id] = instruction.operands()?;
        let default =
            constants::literal(ids, instruction).ok_or_else(|| instruction.malformed())?;
        let mut decorations = Decorations::default();
        ids.decode(id, &mut decorations)?;
        let mut value = default;
        if let Some(spec_id) = decorations.spec_id {
            if let Some((_, given)) = overrides.iter().rfind(|(key, _)| *key == spec_id) {
                let bits = given.to_bits(default.scalar);
                value.bits =
                    bits.ok_or_else(|| instruction.error(ErrorKind::ValueDoesNotFit(spec_id)))?;
            }
            self.declared.push(SpecConstant {
                name: decorations.name,
                id: spec_id,
                scalar: default.scalar,
                default: Value::from_bits(default),
                default_bits: default.bits,
                value: Value::from_bits(value),
            });
        }
        let expression = Expression { spec_id: decorations.spec_id, operands: Vec::new() };
        ids.define_expression(id, expression, Folded::Scalar(value));
        Ok(())
    }

    fn define_operation(
        &mut self,
        ids: &mut Definitions<'a>,
        instruction: &Instruction<'a>,
    ) -> Result<()> {
        let [_, id, operation, _] = instruction.operands()?;
        if let Some(part) = extracted_part(ids, instruction) {
            ids.define(id, *ids.get(part));
        } else {
            // Literal indices follow the ids.
            let id_count = match operation as u16 {
                op::CompositeExtract => 1,
                op::CompositeInsert | op::VectorShuffle => 2,
                _ => usize::MAX,
            };
            let expression = computed_from(ids, instruction.operands_from(3).take(id_count));
            ids.define_expression(
                id,
                expression,
                fold(ids, instruction).unwrap_or(Folded::Unknown),
            );
        }
        if let Some((_, None)) = constants::result_shape(ids, instruction) {
            let value = constants::scalar(ids, id).map(Value::from_bits);
            let mut decorations = Decorations::default();
            ids.decode(id, &mut decorations)?;
            self.derived.push(DerivedConstant { name: decorations.name, value });
        }
        Ok(())
    }
}

fn computed_from(ids: &Definitions<'_>, operands: impl Iterator<Item = u32>) -> Expression {
    Expression { spec_id: None, operands: operands.filter_map(|id| ids.expression(id)).collect() }
}

/// The constant that a `CompositeExtract` picks, which then keeps its own specialization id.
fn extracted_part(ids: &Definitions<'_>, instruction: &Instruction<'_>) -> Option<u32> {
    if instruction.operand(2)? != u32::from(op::CompositeExtract) {
        return None;
    }
    let mut indices = instruction.operands_from(4);
    let part =
        indices.try_fold(instruction.operand(3)?, |id, index| constants::part(ids, id, index))?;
    matches!(ids.get(part), Definition::Constant(_) | Definition::Specialized(_)).then_some(part)
}
