//! Maps and sorting that cost little to compile.
//!
//! Each instance of a standard map or sort is thousands of lines of code in every user's build.
//! These wrap one instance of each, and `clippy.toml` refuses the others.

use crate::hash::Hash as Fnv;
use std::{
    borrow::Borrow,
    cmp::Ordering,
    hash::{BuildHasherDefault, Hash, Hasher},
};

/// `collect` into a `Vec`, without the dozen functions that it instantiates for each iterator.
pub(crate) trait IntoVec: Iterator + Sized {
    fn into_vec(self) -> Vec<Self::Item> {
        let mut items = Vec::new();
        items.push_all(self);
        items
    }
}

impl<I: Iterator> IntoVec for I {}

/// `extend`, likewise.
pub(crate) trait PushAll<T> {
    fn push_all(&mut self, items: impl IntoIterator<Item = T>);
}

impl<T> PushAll<T> for Vec<T> {
    fn push_all(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.push(item);
        }
    }
}

/// The indices `0..len` in the order that `compare` gives them. Equal ones keep their order.
pub(crate) fn order(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices = (0..len).into_vec();
    indices.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    indices
}

/// A stable sort.
pub(crate) fn sort_by<T>(items: &mut [T], compare: &dyn Fn(&T, &T) -> Ordering) {
    let sources = order(items.len(), &|a, b| compare(&items[a], &items[b]));
    permute(sources, &mut |a, b| items.swap(a, b));
}

/// Brings the item at `sources[i]` to `i`, cycle by cycle.
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start {
                break;
            }
            swap(at, source);
            at = source;
        }
    }
}

/// A map that keeps its entries in the order in which they came.
#[derive(Clone)]
pub(crate) struct Map<K, V> {
    entries: Vec<(K, V)>,
    positions: Positions,
}

/// Each entry's position by its key's hash; after a collision, by the next free number.
#[derive(Clone, Default)]
struct Positions(std::collections::HashMap<u64, usize, BuildHasherDefault<Fnv>>);

impl Positions {
    /// The position that `is_wanted`, or else the number to file a new one under.
    fn find(&self, mut hash: u64, is_wanted: &dyn Fn(usize) -> bool) -> Result<usize, u64> {
        loop {
            match self.0.get(&hash) {
                Some(&position) if is_wanted(position) => return Ok(position),
                Some(_) => hash = hash.wrapping_add(1),
                None => return Err(hash),
            }
        }
    }
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), positions: Positions::default() }
    }
}

impl<K: Hash + Eq, V> Map<K, V> {
    fn find<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Result<usize, u64>
    where
        K: Borrow<Q>,
    {
        let mut hasher = Fnv::NEW;
        key.hash(&mut hasher);
        self.positions.find(hasher.finish(), &|position| self.entries[position].0.borrow() == key)
    }

    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        match self.find(key) {
            Ok(position) => Some(&self.entries[position].1),
            Err(_) => None,
        }
    }

    /// The key's position in [`Self::entries`]. A new key gets `value`; for a known one it is returned.
    pub fn place(&mut self, key: K, value: V) -> (usize, Option<V>) {
        match self.find(&key) {
            Ok(position) => (position, Some(value)),
            Err(free) => {
                self.positions.0.insert(free, self.entries.len());
                self.entries.push((key, value));
                (self.entries.len() - 1, None)
            }
        }
    }

    pub fn get_or_insert(&mut self, key: K, value: V) -> &mut V {
        let position = self.place(key, value).0;
        &mut self.entries[position].1
    }

    pub fn insert(&mut self, key: K, value: V) {
        if let (position, Some(value)) = self.place(key, value) {
            self.entries[position].1 = value;
        }
    }

    pub fn entries(&self) -> &[(K, V)] {
        &self.entries
    }

    pub fn into_entries(self) -> Vec<(K, V)> {
        self.entries
    }
}

pub(crate) type Set<K> = Map<K, ()>;

impl<K: Hash + Eq> Set<K> {
    /// Adds the key, and says whether it is new.
    pub fn add(&mut self, key: K) -> bool {
        self.place(key, ()).1.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorting_agrees_with_the_standard_library() {
        for len in 0..200_u32 {
            let mut ours: Vec<_> =
                (0..len).map(|index| (index * 7919 % (len / 3 + 1), index)).collect();
            let mut expected = ours.clone();
            expected.sort_by_key(|item| item.0);
            sort_by(&mut ours, &|a, b| a.0.cmp(&b.0));
            assert_eq!(ours, expected);
        }
    }

    #[test]
    fn keys_of_one_hash_stay_apart() {
        #[derive(Debug, PartialEq, Eq)]
        struct Colliding(u8);
        impl Hash for Colliding {
            fn hash<H: Hasher>(&self, _: &mut H) {}
        }
        let mut map = Map::default();
        for (key, value) in [(3, 'a'), (1, 'b'), (3, 'c')] {
            map.insert(Colliding(key), value);
        }
        assert_eq!(map.entries(), [(Colliding(3), 'c'), (Colliding(1), 'b')]);
        assert_eq!((map.get(&Colliding(1)), map.get(&Colliding(2))), (Some(&'b'), None));
    }
}
