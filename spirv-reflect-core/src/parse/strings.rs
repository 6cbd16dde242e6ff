//! Names and other literal strings.

use crate::words::Instruction;
use alloc::{borrow::Cow, string::String};
use core::str;

/// Where a string starts, and where its instruction ends, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Text {
    start: u32,
    limit: u32,
}

impl Text {
    pub const NONE: Self = Self { start: 0, limit: 0 };

    /// The operand at word `index`.
    #[inline(always)]
    pub fn of(instruction: &Instruction<'_>, index: usize) -> Self {
        let start = instruction.at << 2;
        Self {
            start: (start + (index << 2)) as u32,
            limit: (start + instruction.bytes.len()) as u32,
        }
    }

    #[inline(always)]
    pub fn is_some(self) -> bool {
        self.start != 0
    }

    /// The string's length in bytes, without its terminator.
    pub fn length(self, module: &[u8]) -> usize {
        const ONES: u128 = u128::MAX / 0xff;
        let (start, limit) = (self.start as usize, self.limit as usize);
        let mut end = start;
        while end < limit {
            let Some(window) = module[end..].first_chunk() else {
                end += module[end..].iter().take_while(|byte| **byte != 0).count();
                break;
            };
            // The lowest set bit marks the first zero byte.
            let window = u128::from_le_bytes(*window);
            let zeros = window.wrapping_sub(ONES) & !window & ONES << 7;
            end += zeros.trailing_zeros() as usize >> 3;
            if zeros != 0 {
                break;
            }
        }
        (if end < limit { end } else { limit }).saturating_sub(start)
    }

    /// Empty for [`Text::NONE`].
    #[inline(always)]
    pub fn read(self, module: &[u8]) -> Cow<'_, str> {
        let (start, length) = (self.start as usize, self.length(module));
        if length == 0 {
            return Cow::Borrowed("");
        }
        let text = &module[start..start + length];
        match str::from_utf8(text) {
            Ok(valid) => Cow::Borrowed(valid),
            Err(_) => Cow::Owned(mended(text)),
        }
    }

    #[inline(always)]
    pub fn read_if_some(self, module: &[u8]) -> Option<Cow<'_, str>> {
        if self.is_some() { Some(self.read(module)) } else { None }
    }
}

#[cold]
fn mended(text: &[u8]) -> String {
    String::from_utf8_lossy(text).into_owned()
}
