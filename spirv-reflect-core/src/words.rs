//! The binary container: header, byte order, words and strings.

use crate::{Error, ErrorKind, limits};
use alloc::vec::Vec;

pub(crate) const HEADER_WORDS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

pub(crate) fn check_header(bytes: &[u8]) -> Result<ByteOrder, Error> {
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

/// The same words in the other byte order.
pub(crate) fn swapped(bytes: &[u8]) -> Vec<u8> {
    let mut copy = bytes.to_vec();
    copy.chunks_exact_mut(4).for_each(<[u8]>::reverse);
    copy
}

/// The little-endian word at `index`, or 0 past the end.
#[inline(always)]
pub(crate) fn word(bytes: &[u8], index: usize) -> u32 {
    let at = index << 2;
    if at | 3 >= bytes.len() {
        return 0;
    }
    if cfg!(debug_assertions) {
        // An unoptimised build, in which build scripts run, makes no calls for this.
        return bytes[at] as u32
            | (bytes[at | 1] as u32) << 8
            | (bytes[at | 2] as u32) << 16
            | (bytes[at | 3] as u32) << 24;
    }
    bytes[at..].first_chunk().map_or(0, |word| u32::from_le_bytes(*word))
}

/// A place between two instructions.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    rest: &'a [u8],
    /// The index of the next word.
    pub at: usize,
}

impl<'a> Cursor<'a> {
    /// At the first instruction of a module whose header has been checked.
    pub fn new(module: &'a [u8]) -> Self {
        Self { rest: &module[HEADER_WORDS * 4..], at: HEADER_WORDS }
    }

    /// The next instruction; `None` at the end, and before one that does not fit.
    #[inline(always)]
    pub fn next(&mut self) -> Option<Instruction<'a>> {
        let &[a, b, c, d, ..] = self.rest else { return None };
        let (opcode, words) = (a as u16 | (b as u16) << 8, c as usize | (d as usize) << 8);
        if words == 0 || words << 2 > self.rest.len() {
            return None;
        }
        let (bytes, rest) = self.rest.split_at(words << 2);
        let instruction = Instruction { bytes, at: self.at, opcode };
        (self.rest, self.at) = (rest, self.at + words);
        Some(instruction)
    }

    /// Once [`Self::next`] gives nothing: an error unless that is the module's end.
    pub fn check_end(&self) -> Result<(), Error> {
        match word(self.rest, 0) {
            _ if self.rest.is_empty() => Ok(()),
            first @ ..=0xffff => Err(Error::new(ErrorKind::Malformed(first as u16), self.at)),
            _ => Err(Error::new(ErrorKind::Truncated, self.at)),
        }
    }

    /// At an instruction that a cursor has given before.
    #[inline(always)]
    pub fn before(module: &'a [u8], instruction: &Instruction<'_>) -> Self {
        Self { rest: &module[instruction.at << 2..], at: instruction.at }
    }
}

/// One instruction, known to lie inside the module.
#[derive(Clone, Copy)]
pub(crate) struct Instruction<'a> {
    /// Its own bytes, so that a check of their length also covers each word that is then read.
    pub bytes: &'a [u8],
    /// The word at which it starts.
    pub at: usize,
    pub opcode: u16,
}

impl<'a> Instruction<'a> {
    /// An instruction that a [`Cursor`] has given before.
    #[inline(always)]
    pub fn at(module: &'a [u8], at: usize) -> Self {
        let first = word(module, at);
        let start = at << 2;
        Self {
            bytes: &module[start..start + ((first >> 16 << 2) as usize)],
            at,
            opcode: first as u16,
        }
    }

    /// Its length in words, the first included.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.bytes.len() >> 2
    }

    #[inline(always)]
    pub fn word(&self, index: usize) -> u32 {
        word(self.bytes, index)
    }

    #[inline(always)]
    pub fn error(&self, kind: ErrorKind) -> Error {
        Error::new(kind, self.at)
    }

    #[inline(always)]
    pub fn malformed(&self) -> Error {
        self.error(ErrorKind::Malformed(self.opcode))
    }
}
