//! The allowance for work that can multiply, which keeps the time linear in the module's size.

use crate::{
    error::{Error, ErrorKind, Result},
    limits,
};
use core::cell::Cell;

pub(super) struct Budget(Cell<usize>);

impl Budget {
    pub fn new(module_words: usize) -> Self {
        Self(Cell::new(limits::SHARED_WORK + 2 * module_words))
    }

    /// Takes steps for the instruction at `word_offset`.
    pub fn spend(&self, steps: usize, word_offset: usize) -> Result<()> {
        let limit = "too many entry points or decoration targets share too much";
        let left = self.0.get().checked_sub(steps);
        self.0.set(left.ok_or_else(|| Error::new(ErrorKind::LimitExceeded(limit), word_offset))?);
        Ok(())
    }
}
