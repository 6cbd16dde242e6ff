//! A module's instructions, for what reflection does not tell.

use spirv::Op;

pub(crate) const HEADER_WORDS: usize = 5;

#[derive(Clone)]
pub(crate) struct Instruction {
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
    pub fn set_string(&mut self, start: usize, text: &str) {
        let mut bytes = text.as_bytes().to_vec();
        bytes.resize((text.len() + 1).next_multiple_of(4), 0);
        self.operands.truncate(start);
        self.operands.extend(words(&bytes));
    }
}

pub(crate) fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.chunks_exact(4).map(|word| u32::from_le_bytes([word[0], word[1], word[2], word[3]]))
}

/// Those of a little-endian module, as far as it is whole.
pub(crate) fn instructions(spirv: &[u8]) -> impl Iterator<Item = Instruction> {
    let mut words = words(spirv).skip(HEADER_WORDS);
    std::iter::from_fn(move || {
        let first = words.next()?;
        let count = (first as usize >> 16).checked_sub(1)?;
        let operands: Vec<_> = words.by_ref().take(count).collect();
        (operands.len() == count).then_some(Instruction { opcode: first as u16, operands })
    })
}
