//! What each id stands for.

use crate::{TypeId, collections::Table};
use alloc::vec::Vec;

#[derive(Clone, Copy)]
pub(super) enum Definition {
    None,
    Type(TypeId),
    /// A type that no resource can hold, such as a logical pointer, by where it is declared.
    PlainType(u32),
    /// A constant, by where it is declared.
    Constant(u32),
    /// An index into `Parser::folded`.
    Specialized(u32),
    /// A pointer into a variable: an index into `Module::steps`.
    Pointer(u32),
    /// A loaded image or sampler: an index into `Parser::variables`.
    Handle(u32),
    /// An `OpSampledImage`, by where it is.
    SampledImage(u32),
    /// A heap descriptor's address: an index into `Parser::heap_accesses`.
    HeapSlot(u32),
    /// The index of its `Event::Function`.
    Function(u32),
    DebugSet,
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub definition: Definition,
    /// One more than the index of the latest annotation; 0 for none.
    pub annotations: u32,
    /// Where its `OpName` is; 0 for none.
    pub name: u32,
}

pub(super) const EMPTY: Slot = Slot { definition: Definition::None, annotations: 0, name: 0 };

/// This many slots are kept on the stack.
pub(super) const FEW: usize = 64;

/// A table for the ids that a module of this size can define, and a map for stragglers.
pub(super) struct Ids<'s> {
    dense: &'s mut [Slot],
    stragglers: Vec<Slot>,
    straggler_of_id: Table,
}

impl<'s> Ids<'s> {
    pub fn new(dense: &'s mut [Slot]) -> Self {
        Self { dense, stragglers: Vec::new(), straggler_of_id: Table::default() }
    }

    #[inline(always)]
    pub fn slot(&self, id: u32) -> &Slot {
        if (id as usize) < self.dense.len() { &self.dense[id as usize] } else { self.straggler(id) }
    }

    #[inline(always)]
    pub fn slot_mut(&mut self, id: u32) -> &mut Slot {
        if (id as usize) < self.dense.len() {
            &mut self.dense[id as usize]
        } else {
            self.straggler_mut(id)
        }
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> Definition {
        self.slot(id).definition
    }

    #[inline(always)]
    pub fn define(&mut self, id: u32, definition: Definition) {
        self.slot_mut(id).definition = definition;
    }

    #[cold]
    fn straggler(&self, id: u32) -> &Slot {
        self.straggler_of_id.get(&[id]).map_or(&EMPTY, |index| &self.stragglers[index as usize])
    }

    #[cold]
    fn straggler_mut(&mut self, id: u32) -> &mut Slot {
        let index = self.straggler_of_id.get(&[id]).unwrap_or_else(|| {
            self.straggler_of_id.set(&[id], self.stragglers.len() as u32);
            self.stragglers.push(EMPTY);
            self.stragglers.len() as u32 - 1
        });
        &mut self.stragglers[index as usize]
    }
}
