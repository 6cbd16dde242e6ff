//! DXC lists every variable of a library in the interface of each entry point. Vulkan allows one
//! incoming payload, one hit attribute and one callable's data for each.

use spirv::{Op, StorageClass};
use spirv_reflect_core::{
    VariableId,
    raw::{instructions, rewrite},
    reflect,
};
use std::collections::HashSet;

const INCOMING: [u32; 3] = [
    StorageClass::IncomingRayPayloadKHR as u32,
    StorageClass::HitAttributeKHR as u32,
    StorageClass::IncomingCallableDataKHR as u32,
];

/// The module with only the incoming variables that each entry point uses in its interface.
pub(crate) fn without_foreign_payloads(spirv: &[u8]) -> Vec<u8> {
    // The step that loads the module reports why it cannot be read.
    let Ok(module) = reflect(spirv) else { return spirv.to_vec() };
    let mut incoming = HashSet::new();
    for instruction in instructions(spirv) {
        if let (Some(Op::Variable), [_, id, class, ..]) = (instruction.op(), &*instruction.operands)
        {
            if INCOMING.contains(class) {
                incoming.insert(*id);
            }
        }
    }
    let mut entry_points = module.entry_points().iter();
    rewrite(spirv, |mut instruction| {
        if instruction.op() == Some(Op::EntryPoint) {
            let entry = entry_points.next()?;
            let start = instruction.operands.len() - instruction.string(2).1.len();
            let mut interface = instruction.operands.split_off(start);
            interface.retain(|id| !incoming.contains(id) || entry.uses(VariableId::new(*id)));
            instruction.operands.extend(interface);
        }
        Some(instruction)
    })
}
