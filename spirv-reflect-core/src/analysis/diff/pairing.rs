//! Finding the new version of each old item.

use alloc::{
    collections::{BTreeMap, VecDeque},
    string::String,
    vec,
    vec::Vec,
};

/// What became of an item.
pub(super) enum Pairing<T> {
    Kept(T, T),
    Removed(T),
    Added(T),
}

impl<T> Pairing<T> {
    /// The old item, or else the new one.
    pub fn either(&self) -> &T {
        let (Self::Kept(item, _) | Self::Removed(item) | Self::Added(item)) = self;
        item
    }
}

/// What an item is called, and where it is.
type Identity<'i> = (&'i str, String);

/// What two items must share to be paired.
#[derive(Clone, Copy)]
enum Match {
    NameAndPlace,
    Name,
    Place,
}

impl Match {
    fn key<'i>(self, (name, place): &'i Identity<'_>) -> Option<(&'i str, &'i str)> {
        match self {
            Self::NameAndPlace => Some((name, place)),
            Self::Name => (!name.is_empty()).then_some((name, "")),
            Self::Place => Some(("", place)),
        }
    }
}

/// Pairs items by name, then those left by place. The result has the old order, then what is added.
pub(super) fn pair<'i, T: Copy>(
    old: impl IntoIterator<Item = T>,
    new: impl IntoIterator<Item = T>,
    identify: impl Fn(T) -> Identity<'i>,
) -> Vec<Pairing<T>> {
    let old: Vec<_> = old.into_iter().map(|item| (item, identify(item))).collect();
    let new: Vec<_> = new.into_iter().map(|item| (item, identify(item))).collect();
    let mut pairings: Vec<_> = old.iter().map(|(item, _)| Pairing::Removed(*item)).collect();
    let mut is_paired = vec![false; new.len()];
    for by in [Match::NameAndPlace, Match::Name, Match::Place] {
        let mut candidates = BTreeMap::<_, VecDeque<usize>>::new();
        for (index, (_, identity)) in new.iter().enumerate() {
            if let (false, Some(key)) = (is_paired[index], by.key(identity)) {
                candidates.entry(key).or_default().push_back(index);
            }
        }
        for ((item, identity), pairing) in old.iter().zip(&mut pairings) {
            let (Pairing::Removed(_), Some(key)) = (&pairing, by.key(identity)) else { continue };
            if let Some(index) = candidates.get_mut(&key).and_then(VecDeque::pop_front) {
                *pairing = Pairing::Kept(*item, new[index].0);
                is_paired[index] = true;
            }
        }
    }
    let added = new.iter().zip(is_paired).filter(|(_, is_paired)| !is_paired);
    pairings.extend(added.map(|((item, _), _)| Pairing::Added(*item)));
    pairings
}

/// Gives the items that found no partner a second chance, under another identity.
pub(super) fn pair_rest<'i, T: Copy>(
    first: Vec<Pairing<T>>,
    identify: impl Fn(T) -> Identity<'i>,
) -> Vec<Pairing<T>> {
    let (mut pairings, mut removed, mut added) = (Vec::new(), Vec::new(), Vec::new());
    for pairing in first {
        match pairing {
            Pairing::Kept(..) => pairings.push(pairing),
            Pairing::Removed(old) => removed.push(old),
            Pairing::Added(new) => added.push(new),
        }
    }
    pairings.extend(pair(removed, added, identify));
    pairings
}
