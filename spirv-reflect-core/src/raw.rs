//! A module's instructions one by one, for what reflection does not tell and [`Patch`] cannot do.
//!
//! Modules are little-endian here. Give these functions only modules that [`reflect`] accepts, as
//! they stop in silence at the first instruction that is cut off.
//!
//! ```
//! use spirv_reflect_core::raw::{self, Op};
//!
//! fn without_names(module: &[u8]) -> Vec<u8> {
//!     raw::rewrite(module, |instruction| match instruction.op() {
//!         Some(Op::Name | Op::MemberName) => None,
//!         _ => Some(instruction),
//!     })
//! }
//! ```
//!
//! [`Patch`]: crate::Patch
//! [`reflect`]: crate::reflect

use crate::binary::{HEADER_WORDS, Instructions};
use alloc::{string::String, vec::Vec};

pub use spirv::Op;

/// An instruction that owns its operands, so that they can be matched and changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// A number, so that an instruction that this crate does not know can be kept.
    pub opcode: u16,
    /// The words after the first, the result type and id included.
    pub operands: Vec<u32>,
}

impl Instruction {
    /// The name of its opcode, if this crate knows it.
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

    /// Replaces the operands from `start` on with a string.
    pub fn set_string(&mut self, start: usize, text: &str) {
        let mut bytes = text.as_bytes().to_vec();
        bytes.resize((text.len() + 1).next_multiple_of(4), 0);
        self.operands.truncate(start);
        self.operands.extend(words(&bytes));
    }

    /// Appends it to a module. SPIR-V has room for 65,534 operands, and any more are left out.
    pub fn write_to(&self, module: &mut Vec<u8>) {
        let word_count = u16::try_from(self.operands.len() + 1).unwrap_or(u16::MAX);
        module.extend(self.opcode.to_le_bytes());
        module.extend(word_count.to_le_bytes());
        for operand in &self.operands[..usize::from(word_count) - 1] {
            module.extend(operand.to_le_bytes());
        }
    }
}

/// The words of a module.
pub fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.chunks_exact(4).map(|word| u32::from_le_bytes([word[0], word[1], word[2], word[3]]))
}

/// The instructions of a module, in order.
pub fn instructions(module: &[u8]) -> impl Iterator<Item = Instruction> {
    Instructions::new(module).map_while(Result::ok).map(|instruction| Instruction {
        opcode: instruction.opcode,
        operands: instruction.operands_from(0).collect(),
    })
}

/// A copy of a module in which each instruction is replaced by what `change` gives for it.
pub fn rewrite(module: &[u8], change: impl FnMut(Instruction) -> Option<Instruction>) -> Vec<u8> {
    let mut copy = Vec::with_capacity(module.len());
    copy.extend(module.iter().take(HEADER_WORDS * 4));
    for instruction in instructions(module).filter_map(change) {
        instruction.write_to(&mut copy);
    }
    copy
}
