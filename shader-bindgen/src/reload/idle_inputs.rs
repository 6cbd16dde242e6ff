//! Declaring the vertex inputs that an app feeds and new code has lost. Vulkan allows an attribute
//! without an input, but the validation layer warns of each.

use crate::model::vertex_format::Format;
use spirv::{Decoration, ExecutionModel, StorageClass};
use spirv_reflect_core::{
    Error, ScalarKind, Stage,
    raw::{self, Instruction, Op},
    reflect,
};

/// The bytes of the header that hold the first id which is not in use.
const BOUND: std::ops::Range<usize> = 12..16;

pub(super) fn with_every_input(
    mut spirv: Vec<u8>,
    entry_name: &str,
    attributes: &[(u32, &Format)],
) -> Result<Vec<u8>, Error> {
    let module = reflect(&spirv)?;
    let entries = module.entry_points().iter();
    let entries = entries.filter(|entry| entry.stage == Stage::Vertex && entry.name == entry_name);
    let inputs = entries.flat_map(|entry| &entry.inputs);
    let slots: Vec<_> = inputs.filter_map(|input| module.location_slots(input)).flatten().collect();
    for &(location, format) in attributes {
        // An input of 64 bits would need a capability.
        if format.scalar.bits < 64 && slots.iter().all(|slot| slot.location != location) {
            spirv = with_input(&spirv, entry_name, location, format);
        }
    }
    Ok(spirv)
}

fn instruction(op: Op, operands: &[u32]) -> Instruction {
    Instruction { opcode: op as u16, operands: operands.into() }
}

fn with_input(spirv: &[u8], entry_name: &str, location: u32, format: &Format) -> Vec<u8> {
    let bound = raw::words(&spirv[BOUND]).sum::<u32>();
    let [variable, pointer, scalar, vector, new_bound] = [0, 1, 2, 3, 4].map(|step| bound + step);
    let mut all: Vec<_> = raw::instructions(spirv).collect();
    for entry in all.iter_mut().filter(|found| found.op() == Some(Op::EntryPoint)) {
        if entry.operands[0] == ExecutionModel::Vertex as u32 && entry.string(2).0 == entry_name {
            entry.operands.push(variable);
        }
    }

    // A module may declare a scalar or a vector type only once.
    let mut globals = Vec::new();
    let mut declare = |op: Op, operands: &[u32]| {
        let mut alike = all.iter().filter(|found| found.op() == Some(op));
        let declared = alike.find(|found| found.operands[1..] == operands[1..]);
        if declared.is_none() {
            globals.push(instruction(op, operands));
        }
        declared.map_or(operands[0], |found| found.operands[0])
    };
    let mut ty = match format.feeds {
        ScalarKind::Float => declare(Op::TypeFloat, &[scalar, 32]),
        kind => declare(Op::TypeInt, &[scalar, 32, u32::from(kind == ScalarKind::Int)]),
    };
    if format.lanes > 1 {
        ty = declare(Op::TypeVector, &[vector, ty, format.lanes]);
    }
    let input = StorageClass::Input as u32;
    globals.push(instruction(Op::TypePointer, &[pointer, input, ty]));
    globals.push(instruction(Op::Variable, &[pointer, variable, input]));
    let functions = all.iter().position(|found| found.op() == Some(Op::Function));
    let functions = functions.unwrap_or(all.len());
    all.splice(functions..functions, globals);

    let is_annotation_or_type = |found: &Instruction| {
        let types = Op::TypeVoid as u16..=Op::TypeForwardPointer as u16;
        found.op() == Some(Op::Decorate) || types.contains(&found.opcode)
    };
    let annotations = all.iter().position(is_annotation_or_type).unwrap_or(functions);
    all.insert(
        annotations,
        instruction(Op::Decorate, &[variable, Decoration::Location as u32, location]),
    );

    let mut changed = raw::rewrite(spirv, |_| None);
    changed[BOUND].copy_from_slice(&new_bound.to_le_bytes());
    all.iter().for_each(|instruction| instruction.write_to(&mut changed));
    changed
}
