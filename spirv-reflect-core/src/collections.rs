//! The crate's one map and one sort.
//!
//! Each instance of `BTreeMap` or of a sort is thousands of lines of code that every user's build
//! compiles, so all uses share these.

use alloc::{collections::BTreeMap, vec::Vec};
use core::cmp::Ordering;

/// From up to four numbers to one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table(BTreeMap<u128, u32>);

fn joined(key: &[u32]) -> u128 {
    debug_assert!(key.len() <= 4);
    key.iter().fold(0, |joined, &part| joined << 32 | u128::from(part))
}

impl Table {
    pub fn get(&self, key: &[u32]) -> Option<u32> {
        self.0.get(&joined(key)).copied()
    }

    pub fn set(&mut self, key: &[u32], value: u32) {
        self.0.insert(joined(key), value);
    }

    /// Adds the key, and says whether it is new.
    pub fn add(&mut self, key: &[u32]) -> bool {
        self.0.insert(joined(key), 0).is_none()
    }
}

/// The indices `0..len` in the order that `compare` gives them. Equal ones keep their order.
pub(crate) fn order(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..len).collect();
    indices.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    indices
}

/// A sorted copy.
pub(crate) fn sorted<T: Copy + Ord>(items: &[T]) -> Vec<T> {
    order(items.len(), &|a, b| items[a].cmp(&items[b])).iter().map(|&at| items[at]).collect()
}
