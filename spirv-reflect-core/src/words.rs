//! The binary container: header, byte order, words and strings.

use crate::{Error, ErrorKind, limits};
use alloc::{borrow::Cow, string::String, vec::Vec};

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
///
/// Plain indexing and shifts: an optimised build makes one load of this, and an unoptimised
/// one, in which build scripts run, makes no calls.
#[inline(always)]
pub(crate) fn word(bytes: &[u8], index: usize) -> u32 {
    let at = index << 2;
    if at | 3 < bytes.len() {
        bytes[at] as u32
            | (bytes[at | 1] as u32) << 8
            | (bytes[at | 2] as u32) << 16
            | (bytes[at | 3] as u32) << 24
    } else {
        0
    }
}

/// One instruction, known to lie inside the module.
#[derive(Clone, Copy)]
pub(crate) struct Instruction<'a> {
    pub bytes: &'a [u8],
    /// The word at which it starts.
    pub at: usize,
    /// Its length in words, the first included.
    pub len: usize,
    pub opcode: u16,
}

impl<'a> Instruction<'a> {
    /// Decodes the instruction at `at`. Check [`Self::fits`] on first reading it.
    #[inline(always)]
    pub fn at(bytes: &'a [u8], at: usize) -> Self {
        let first = word(bytes, at);
        Self { bytes, at, len: (first >> 16) as usize, opcode: first as u16 }
    }

    #[inline(always)]
    pub fn fits(&self) -> bool {
        self.len != 0 && self.at + self.len <= self.bytes.len() >> 2
    }

    /// Why [`Self::fits`] is false.
    #[cold]
    pub fn misfit(&self) -> Error {
        if self.len == 0 { self.malformed() } else { self.error(ErrorKind::Truncated) }
    }

    #[inline(always)]
    pub fn word(&self, index: usize) -> u32 {
        word(self.bytes, self.at + index)
    }

    /// The string that starts at word `index`, and the index of the word after it.
    pub fn string(&self, index: usize) -> (Cow<'a, str>, usize) {
        let mut next = index;
        let mut length = 0;
        while next < self.len {
            let word = self.word(next);
            next += 1;
            // The lowest set bit marks the word's first zero byte.
            let zeros = ((word as u64 | 1 << 32) - 0x0101_0101) as u32 & !word & 0x8080_8080;
            if zeros != 0 {
                length += zeros.trailing_zeros() as usize >> 3;
                break;
            }
            length += 4;
        }
        if length == 0 {
            return (Cow::Borrowed(""), next);
        }
        let start = (self.at + index) << 2;
        let raw = &self.bytes[start..start + length];
        match core::str::from_utf8(raw) {
            Ok(text) => (Cow::Borrowed(text), next),
            Err(_) => (String::from_utf8_lossy(raw), next),
        }
    }

    #[cold]
    pub fn error(&self, kind: ErrorKind) -> Error {
        Error::new(kind, self.at)
    }

    #[cold]
    pub fn malformed(&self) -> Error {
        self.error(ErrorKind::Malformed(self.opcode))
    }
}
