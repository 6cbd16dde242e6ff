//! DXC lists every variable of a library in the interface of each entry point. Vulkan allows one
//! incoming payload, one hit attribute and one callable's data for each.

use super::{instructions, rewrite};
use spirv::{Op, StorageClass};
use std::collections::{HashMap, HashSet};

const INCOMING: [u32; 3] = [
    StorageClass::IncomingRayPayloadKHR as u32,
    StorageClass::HitAttributeKHR as u32,
    StorageClass::IncomingCallableDataKHR as u32,
];

/// A readable module whose entry points list only the incoming variables that their code mentions.
pub(crate) fn without_foreign_payloads(spirv: &[u8]) -> Vec<u8> {
    let (mut incoming, mut mentions) = (HashSet::new(), HashMap::<u32, Vec<u32>>::new());
    let mut function = None;
    for instruction in instructions(spirv) {
        match (instruction.op(), &instruction.operands[..]) {
            (Some(Op::Variable), [_, id, class, ..]) if INCOMING.contains(class) => {
                incoming.insert(*id);
            }
            (Some(Op::Function), [_, id, ..]) => function = Some(*id),
            (op, operands) => {
                if let Some(function) = function {
                    mentions
                        .entry(function)
                        .or_default()
                        .extend(pointers_and_callees(op, operands));
                }
            }
        }
    }
    rewrite(spirv, |mut instruction| {
        if let (Some(Op::EntryPoint), &[_, entry, ..]) =
            (instruction.op(), &instruction.operands[..])
        {
            let reached = reached_from(entry, &mentions);
            let start = instruction.operands.len() - instruction.string(2).1.len();
            let mut interface = instruction.operands.split_off(start);
            interface.retain(|id| !incoming.contains(id) || reached.contains(id));
            instruction.operands.extend(interface);
        }
        Some(instruction)
    })
}

/// The operands that can name a function, or a variable that holds a struct.
fn pointers_and_callees(op: Option<Op>, operands: &[u32]) -> &[u32] {
    let range = match op {
        Some(Op::Store) => 0..1,
        Some(Op::CopyMemory) => 0..2,
        Some(Op::Load | Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject) => 2..3,
        Some(Op::FunctionCall | Op::TraceRayKHR | Op::ExecuteCallableKHR) => 0..operands.len(),
        _ => 0..0,
    };
    operands.get(range).unwrap_or_default()
}

/// All that a function mentions, itself or through those that it calls.
fn reached_from(function: u32, mentions: &HashMap<u32, Vec<u32>>) -> HashSet<u32> {
    let (mut reached, mut pending) = (HashSet::new(), vec![function]);
    while let Some(id) = pending.pop() {
        if reached.insert(id) {
            pending.extend(mentions.get(&id).into_iter().flatten());
        }
    }
    reached
}
