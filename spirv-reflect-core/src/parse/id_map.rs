//! A value for each id.

use alloc::{collections::BTreeMap, vec, vec::Vec};

/// A table for the ids that a module of this size can define, and a map for any others.
/// So memory follows the module's size, whatever ids it uses.
pub(super) struct IdMap<T> {
    dense: Vec<T>,
    sparse: BTreeMap<u32, T>,
}

impl<T: Clone + Default> IdMap<T> {
    pub fn new(dense_ids: usize) -> Self {
        Self { dense: vec![T::default(); dense_ids], sparse: BTreeMap::new() }
    }

    pub fn get(&self, id: u32) -> Option<&T> {
        self.dense.get(id as usize).or_else(|| get_sparse(&self.sparse, id))
    }

    pub fn get_mut(&mut self, id: u32) -> &mut T {
        self.dense.get_mut(id as usize).unwrap_or_else(|| get_sparse_mut(&mut self.sparse, id))
    }
}

// Compilers' ids rarely come here. Kept apart, these leave the usual path small enough to inline.

#[cold]
fn get_sparse<T>(sparse: &BTreeMap<u32, T>, id: u32) -> Option<&T> {
    sparse.get(&id)
}

#[cold]
fn get_sparse_mut<T: Default>(sparse: &mut BTreeMap<u32, T>, id: u32) -> &mut T {
    sparse.entry(id).or_default()
}
