//! What the front end reads from, and changes in, the words of a module that a compiler made.

mod debug_info;
mod payloads;
mod version;

pub(super) use debug_info::{DebugInfoCleaner, without_debug_info};
pub(super) use payloads::without_foreign_payloads;
pub(super) use version::needed_minor_version;

pub(super) use spirv_reflect_core::raw::{Instruction, instructions};

use spirv::Op;
use spirv_reflect_core::raw::rewrite;

/// A readable module with only the entry points whose names pass a test.
pub(super) fn retain_entry_points(spirv: &[u8], is_kept: impl Fn(&str) -> bool) -> Vec<u8> {
    let mut dropped = Vec::new();
    rewrite(spirv, |instruction| match (instruction.op(), &instruction.operands[..]) {
        (Some(Op::EntryPoint), [_, function, ..]) if !is_kept(&instruction.string(2).0) => {
            dropped.push(*function);
            None
        }
        (Some(Op::ExecutionMode | Op::ExecutionModeId), [function, ..])
            if dropped.contains(function) =>
        {
            None
        }
        _ => Some(instruction),
    })
}

/// A readable module that names nothing but its entry points.
pub(super) fn without_names(spirv: &[u8]) -> Vec<u8> {
    rewrite(spirv, |instruction| match instruction.op() {
        Some(Op::Name | Op::MemberName) => None,
        _ => Some(instruction),
    })
}

/// A readable module without its entry points and its code.
pub(super) fn declarations_only(spirv: &[u8]) -> Vec<u8> {
    let mut is_code = false;
    rewrite(spirv, |instruction| {
        let op = instruction.op();
        is_code |= op == Some(Op::Function);
        let is_of_entry =
            matches!(op, Some(Op::EntryPoint | Op::ExecutionMode | Op::ExecutionModeId));
        (!is_code && !is_of_entry).then_some(instruction)
    })
}

/// A module of SPIR-V 1.0, from each instruction's operands and final string.
#[cfg(test)]
pub(super) fn assemble(instructions: &[(Op, &[u32], &str)]) -> Vec<u8> {
    let mut module = [spirv::MAGIC_NUMBER, 0x10000, 0, 100, 0].map(u32::to_le_bytes).concat();
    for (op, operands, text) in instructions {
        let mut instruction = Instruction { opcode: *op as u16, operands: operands.to_vec() };
        if !text.is_empty() {
            instruction.set_string(operands.len(), text);
        }
        instruction.write_to(&mut module);
    }
    module
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_point_leaves_with_its_modes() {
        let kept = (Op::EntryPoint, &[5, 1][..], "kept");
        let both = [kept, (Op::EntryPoint, &[5, 2], "gone"), (Op::ExecutionMode, &[2, 17], "")];
        assert_eq!(retain_entry_points(&assemble(&both), |name| name == "kept"), assemble(&[kept]));
    }
}
