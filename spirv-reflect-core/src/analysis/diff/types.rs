//! How the types of two modules differ.

use super::{
    change::{Changes, name_or, or_none},
    pairing::{Pairing, pair},
};
use crate::model::{Member, Module, TypeId, TypeKind};
use alloc::{
    collections::{BTreeSet, VecDeque},
    format,
    string::String,
};

/// Pairs of types to compare. It is a queue, since a chain of pointers can have any length.
pub(super) struct TypeQueue<'m> {
    old: &'m Module<'m>,
    new: &'m Module<'m>,
    pending: VecDeque<(String, TypeId, TypeId)>,
    seen: BTreeSet<(TypeId, TypeId)>,
}

impl<'m> TypeQueue<'m> {
    pub fn new(old: &'m Module<'m>, new: &'m Module<'m>) -> Self {
        Self { old, new, pending: VecDeque::new(), seen: BTreeSet::new() }
    }

    pub fn push(&mut self, subject: String, old: TypeId, new: TypeId) {
        self.pending.push_back((subject, old, new));
    }

    pub fn compare_all(&mut self, changes: &mut Changes) {
        while let Some((subject, old, new)) = self.pending.pop_front() {
            self.compare(&subject, old, new, changes);
        }
    }

    fn compare(&mut self, subject: &str, before: TypeId, after: TypeId, changes: &mut Changes) {
        match (&self.old[before].kind, &self.new[after].kind) {
            (TypeKind::Struct(old), TypeKind::Struct(new)) => {
                if self.seen.insert((before, after)) {
                    // An unnamed struct borrows its subject, which must not grow along a chain.
                    let owner = name_or(&old.name, || subject.chars().take(200).collect());
                    self.compare_members(&owner, &old.members, &new.members, changes);
                }
            }
            (TypeKind::Array(old), TypeKind::Array(new)) => {
                let [old_length, new_length] = [old, new].map(|array| or_none(array.length.get()));
                changes.compare(subject, "length", old_length, new_length);
                changes.compare(subject, "stride", or_none(old.stride), or_none(new.stride));
                self.compare(subject, old.element, new.element, changes);
            }
            (TypeKind::Pointer(old), TypeKind::Pointer(new)) => {
                changes.compare(subject, "stride", or_none(old.stride), or_none(new.stride));
                let is_new = self.seen.insert((before, after));
                if let (true, Some(old), Some(new)) = (is_new, old.pointee, new.pointee) {
                    self.push(subject.into(), old, new);
                }
            }
            (old, new) => {
                let (old_name, new_name) = (self.old.type_name(before), self.new.type_name(after));
                if !changes.compare(subject, "type", old_name, new_name) {
                    compare_same_named(subject, old, new, changes);
                }
            }
        }
    }

    fn compare_members(
        &mut self,
        owner: &str,
        old: &[Member<'_>],
        new: &[Member<'_>],
        changes: &mut Changes,
    ) {
        for pairing in pair(old, new, |member| (&member.name, or_none(member.offset))) {
            let offset = or_none(pairing.either().offset);
            let name = name_or(&pairing.either().name, || format!("(offset {offset})"));
            let subject = format!("{owner}.{name}");
            match pairing {
                Pairing::Kept(old, new) => {
                    changes.compare_names(&subject, &old.name, &new.name);
                    changes.compare(&subject, "offset", offset, or_none(new.offset));
                    self.push(subject, old.ty, new.ty);
                }
                Pairing::Removed(_) => changes.note(&subject, "removed", false),
                Pairing::Added(_) => {
                    changes.note(&subject, format!("added at offset {offset}"), true)
                }
            }
        }
    }
}

/// Compares what a type's name does not show.
fn compare_same_named(
    subject: &str,
    old: &TypeKind<'_>,
    new: &TypeKind<'_>,
    changes: &mut Changes,
) {
    match (old, new) {
        (TypeKind::Matrix(old), TypeKind::Matrix(new)) => {
            let order = |row_major| if row_major { "RowMajor" } else { "ColMajor" };
            changes.compare(subject, "order", order(old.row_major), order(new.row_major));
            changes.compare(subject, "matrix stride", or_none(old.stride), or_none(new.stride));
        }
        (TypeKind::Image(old), TypeKind::Image(new)) => {
            changes.compare(subject, "format", old.format, new.format);
        }
        _ => {}
    }
}
