//! What the front end reads from, and changes in, the words of a module that a compiler made.

mod debug_info;
mod version;

pub(super) use debug_info::DebugInfoCleaner;
pub(super) use version::needed_minor_version;

use spirv::Op;

const HEADER_WORDS: usize = 5;

#[derive(Clone)]
pub(super) struct Instruction {
    pub opcode: u16,
    pub operands: Vec<u32>,
}

impl Instruction {
    pub fn op(&self) -> Option<Op> {
        Op::from_u32(self.opcode.into())
    }

    /// The string that starts at an operand, and the operands after it.
    pub fn string(&self, start: usize) -> (String, &[u32]) {
        let words = self.operands.get(start..).unwrap_or_default();
        let bytes = words.iter().flat_map(|word| word.to_le_bytes());
        let bytes: Vec<_> = bytes.take_while(|byte| *byte != 0).collect();
        let rest = words.get(bytes.len() / 4 + 1..).unwrap_or_default();
        (String::from_utf8_lossy(&bytes).into(), rest)
    }

    /// Replaces the string that starts at an operand and ends the instruction.
    fn set_string(&mut self, start: usize, text: &str) {
        let mut bytes = text.as_bytes().to_vec();
        bytes.resize((text.len() + 1).next_multiple_of(4), 0);
        self.operands.truncate(start);
        self.operands.extend(words(&bytes));
    }
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.chunks_exact(4).map(|word| u32::from_le_bytes([word[0], word[1], word[2], word[3]]))
}

/// Those of a little-endian module, as far as it is whole.
pub(super) fn instructions(spirv: &[u8]) -> impl Iterator<Item = Instruction> {
    let mut words = words(spirv).skip(HEADER_WORDS);
    std::iter::from_fn(move || {
        let first = words.next()?;
        let count = (first as usize >> 16).checked_sub(1)?;
        let operands: Vec<_> = words.by_ref().take(count).collect();
        (operands.len() == count).then_some(Instruction { opcode: first as u16, operands })
    })
}

/// A readable module with its instructions changed or left out.
fn rewrite(spirv: &[u8], change: impl FnMut(Instruction) -> Option<Instruction>) -> Vec<u8> {
    let encode = |Instruction { opcode, operands }: Instruction| {
        [(operands.len() as u32 + 1) << 16 | u32::from(opcode)].into_iter().chain(operands)
    };
    let body = instructions(spirv).filter_map(change).flat_map(encode);
    words(spirv).take(HEADER_WORDS).chain(body).flat_map(u32::to_le_bytes).collect()
}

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
    let mut words = vec![spirv::MAGIC_NUMBER, 0x10000, 0, 100, 0];
    for (op, operands, text) in instructions {
        let mut instruction = Instruction { opcode: *op as u16, operands: operands.to_vec() };
        if !text.is_empty() {
            instruction.set_string(operands.len(), text);
        }
        words.push((instruction.operands.len() as u32 + 1) << 16 | *op as u32);
        words.extend(instruction.operands);
    }
    words.into_iter().flat_map(u32::to_le_bytes).collect()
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
