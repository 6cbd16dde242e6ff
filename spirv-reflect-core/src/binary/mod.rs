//! The binary container: header, byte order, instructions and strings.

pub(crate) mod numbers;

use crate::{
    error::{Error, ErrorKind, Result},
    limits,
};
use alloc::{borrow::Cow, string::String, vec::Vec};
use core::{array, str};

pub(crate) const HEADER_WORDS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

impl ByteOrder {
    /// Turns words in this order into little-endian ones, or back.
    pub fn convert(self, mut bytes: Vec<u8>) -> Vec<u8> {
        if self == Self::Big {
            bytes.chunks_exact_mut(4).for_each(<[u8]>::reverse);
        }
        bytes
    }
}

pub(crate) fn check_header(bytes: &[u8]) -> Result<ByteOrder> {
    let fail = |kind, at| Err(Error::new(kind, at));
    let order = match bytes {
        [] => return fail(ErrorKind::Empty, 0),
        [0x03, 0x02, 0x23, 0x07, ..] => ByteOrder::Little,
        [0x07, 0x23, 0x02, 0x03, ..] => ByteOrder::Big,
        _ => return fail(ErrorKind::NotSpirv, 0),
    };
    if bytes.len() > limits::MODULE_BYTES {
        return fail(ErrorKind::LimitExceeded("a module of 256 MiB"), 0);
    }
    if bytes.len() % 4 != 0 || bytes.len() <= HEADER_WORDS * 4 {
        return fail(ErrorKind::Truncated, bytes.len() / 4);
    }
    Ok(order)
}

/// The little-endian word with this index.
fn word(bytes: &[u8], index: usize) -> Option<u32> {
    bytes.get(index.checked_mul(4)?..)?.first_chunk().copied().map(u32::from_le_bytes)
}

/// The first `N` little-endian words.
pub(crate) fn first_words<const N: usize>(bytes: &[u8]) -> Option<[u32; N]> {
    (bytes.len() >= N * 4).then(|| array::from_fn(|index| word(bytes, index).unwrap_or(0)))
}

/// A literal string as text. What is not UTF-8 is replaced.
pub(crate) fn text(literal: &[u8]) -> Cow<'_, str> {
    // The strict check is the faster one.
    str::from_utf8(literal).map_or_else(|_| String::from_utf8_lossy(literal), Cow::Borrowed)
}

/// The instructions of a little-endian module. One that does not fit is an error, and the last item.
#[derive(Clone)]
pub(crate) struct Instructions<'a> {
    rest: &'a [u8],
    word_offset: u32,
}

impl<'a> Instructions<'a> {
    pub fn new(module: &'a [u8]) -> Self {
        let rest = module.get(HEADER_WORDS * 4..).unwrap_or_default();
        Self { rest, word_offset: HEADER_WORDS as u32 }
    }

    /// Those from this one on, which must be of the same module.
    pub fn starting_at(module: &'a [u8], first: &Instruction<'_>) -> Self {
        Self { rest: &module[first.word_offset() * 4..], word_offset: first.word_offset }
    }

    /// The error for a module that should not have ended here.
    #[inline]
    pub fn truncated(&self) -> Error {
        Error::new(ErrorKind::Truncated, self.word_offset as usize)
    }
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Result<Instruction<'a>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let first = word(self.rest, 0)?;
        let (opcode, words) = (first as u16, first >> 16);
        let Some(operands) = self.rest.get(4..words as usize * 4) else {
            self.rest = &[];
            let kind = if words == 0 { ErrorKind::Malformed(opcode) } else { ErrorKind::Truncated };
            return Some(Err(Error::new(kind, self.word_offset as usize)));
        };
        let instruction = Instruction { opcode, operands, word_offset: self.word_offset };
        self.rest = &self.rest[words as usize * 4..];
        self.word_offset += words;
        Some(Ok(instruction))
    }
}

/// One instruction. Its operands are counted in words from 0, the result type and id included.
#[derive(Clone, Copy)]
pub(crate) struct Instruction<'a> {
    pub opcode: u16,
    operands: &'a [u8],
    word_offset: u32,
}

impl<'a> Instruction<'a> {
    pub fn word_offset(&self) -> usize {
        self.word_offset as usize
    }

    pub fn operand_count(&self) -> usize {
        self.operands.len() / 4
    }

    pub fn operand(&self, index: usize) -> Option<u32> {
        word(self.operands, index)
    }

    /// Its first `N` operands. It is malformed if it has fewer.
    #[inline]
    pub fn operands<const N: usize>(&self) -> Result<[u32; N]> {
        first_words(self.operands).ok_or_else(|| self.malformed())
    }

    pub fn operands_from(&self, index: usize) -> impl Iterator<Item = u32> + use<'a> {
        self.bytes_from(index).chunks_exact(4).map(|bytes| word(bytes, 0).unwrap_or(0))
    }

    /// The literal string that starts at this operand, without its terminator.
    #[inline]
    pub fn string(&self, index: usize) -> &'a [u8] {
        let bytes = self.bytes_from(index);
        for (position, word) in self.operands_from(index).enumerate() {
            // This tests four bytes at once. Its lowest set bit lies in the first that is zero.
            let zeros = word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080;
            if zeros != 0 {
                return &bytes[..position * 4 + zeros.trailing_zeros() as usize / 8];
            }
        }
        bytes
    }

    /// The same without the operands after the first `count`.
    pub fn shortened(self, count: usize) -> Self {
        Self { operands: self.operands.get(..count * 4).unwrap_or(self.operands), ..self }
    }

    #[inline]
    pub fn error(&self, kind: ErrorKind) -> Error {
        Error::new(kind, self.word_offset())
    }

    #[inline]
    pub fn malformed(&self) -> Error {
        self.error(ErrorKind::Malformed(self.opcode))
    }

    fn bytes_from(&self, index: usize) -> &'a [u8] {
        self.operands.get(index * 4..).unwrap_or_default()
    }
}
