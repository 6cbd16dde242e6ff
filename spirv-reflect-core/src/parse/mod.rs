//! From words to a [`Module`].
//!
//! [`Sections`] sorts the instructions that precede the functions, and files each annotation under
//! its target. Types, constants and variables are then defined in the module's order, and each
//! decodes its own annotations. Function bodies are read once, and each entry point collects what
//! the functions that it reaches use.

mod annotations;
mod budget;
mod callbacks;
mod constants;
mod definitions;
mod descriptors;
mod entry_points;
mod fold;
mod functions;
mod id_map;
mod samplings;
mod sections;
mod spec_constants;
mod types;
mod variables;

use crate::{
    binary::{
        ByteOrder, Instruction, check_header,
        numbers::{LAST_CORE_OPCODE, op},
    },
    error::Result,
    model::{Module, Value},
};
use alloc::vec::Vec;
use budget::Budget;
use core::mem;
use definitions::{Definition, Definitions};
use entry_points::EntryPointReader;
use sections::{Header, Sections};
use spec_constants::SpecConstants;
use types::TypeReader;
use variables::Resources;

pub(crate) fn parse<'a>(bytes: &'a [u8], overrides: &[(u32, Value)]) -> Result<Module<'a>> {
    match check_header(bytes)? {
        ByteOrder::Little => parse_little_endian(bytes, overrides),
        order => {
            parse_little_endian(&order.convert(bytes.to_vec()), overrides).map(Module::into_owned)
        }
    }
}

fn parse_little_endian<'a>(bytes: &'a [u8], overrides: &[(u32, Value)]) -> Result<Module<'a>> {
    let header = Header::read(bytes)?;
    let sections = Sections::read(bytes, header.dense_ids)?;
    let budget = Budget::new(bytes.len() / 4);
    let mut ids = Definitions::new(header.dense_ids, sections.annotations, budget);
    for set in sections.debug_sets {
        ids.define(set, Definition::DebugSet);
    }
    let mut constants = SpecConstants::default();
    let mut resources = Resources::default();
    read_definitions(&mut ids, &sections.definitions, overrides, &mut constants, &mut resources)?;
    let mut bodies = functions::read(&mut ids, sections.functions.clone())?;
    let reader = EntryPointReader { ids: &ids, bodies: &bodies, version: header.version };
    let mut entry_points = Vec::with_capacity(sections.entry_points.len());
    for instruction in &sections.entry_points {
        entry_points.push(reader.read(instruction)?);
    }
    samplings::find(&ids, sections.functions, &resources.descriptors, &mut entry_points)?;
    resources.mark_uses(&entry_points, &bodies);
    Ok(Module {
        version: header.version,
        generator: header.generator,
        source: sections.source,
        capabilities: sections.capabilities,
        extensions: sections.extensions,
        entry_points,
        descriptors: resources.descriptors,
        push_constants: resources.push_constants,
        shader_records: resources.shader_records,
        loose_uniforms: resources.loose_uniforms,
        spec_constants: constants.declared,
        derived_constants: constants.derived,
        types: ids.types,
        expressions: ids.expressions,
        functions: bodies.bodies.iter_mut().map(|body| mem::take(&mut body.function)).collect(),
        member_paths: bodies.member_paths,
    })
}

fn read_definitions<'a>(
    ids: &mut Definitions<'a>,
    instructions: &[Instruction<'a>],
    overrides: &[(u32, Value)],
    constants: &mut SpecConstants<'a>,
    resources: &mut Resources<'a>,
) -> Result<()> {
    let mut types = TypeReader::default();
    for instruction in instructions {
        match what_is_defined(ids, instruction) {
            Some(Defined::Type) => types.define(ids, instruction)?,
            Some(Defined::Constant) => {
                let [_, id] = instruction.operands()?;
                ids.define(id, Definition::Constant(*instruction));
            }
            Some(Defined::Specialized) => constants.define(ids, instruction, overrides)?,
            Some(Defined::Variable) => resources.define(ids, instruction)?,
            None => {}
        }
    }
    types.resolve_pointees(ids)?;
    descriptors::link_counters(&mut resources.descriptors);
    Ok(())
}

enum Defined {
    Type,
    Constant,
    /// A constant whose value the module does not fix.
    Specialized,
    Variable,
}

fn what_is_defined(ids: &Definitions<'_>, instruction: &Instruction<'_>) -> Option<Defined> {
    match instruction.opcode {
        op::TypeVoid..=op::TypeForwardPointer
        | op::TypePipeStorage
        | op::TypeNamedBarrier
        | op::TypeTensorARM
        | op::TypeUntypedPointerKHR
        | op::TypeBufferEXT
        | op::TypeVectorIdEXT
        | op::TypeAccelerationStructureKHR => Some(Defined::Type),
        op::ConstantTrue..=op::ConstantComposite
        | op::ConstantNull
        | op::ConstantCompositeReplicateEXT => Some(Defined::Constant),
        op::SpecConstantTrue..=op::SpecConstantOp
        | op::SpecConstantCompositeReplicateEXT
        | op::Undef => Some(Defined::Specialized),
        op::Variable | op::UntypedVariableKHR => Some(Defined::Variable),
        ..=LAST_CORE_OPCODE | op::ExtInstWithForwardRefsKHR => None,
        // An extension's instruction is a constant if it starts with a type, else perhaps a type.
        _ => match ids.get(instruction.operand(0)?) {
            Definition::Type(_) => matches!(ids.get(instruction.operand(1)?), Definition::None)
                .then_some(Defined::Specialized),
            Definition::None => Some(Defined::Type),
            _ => None,
        },
    }
}
