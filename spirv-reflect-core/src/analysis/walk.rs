//! Visiting and finding the members of a type.

use crate::model::{ArrayLength, Module, Struct, TypeId, TypeKind};
use alloc::{collections::BTreeSet, format, string::String, vec, vec::Vec};

/// A member or array element somewhere inside a type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The way there, such as `s.v[2]`. A member without a name stands as its index.
    pub path: String,
    /// Bytes from the start of the outermost type; `None` if the module does not say.
    pub offset: Option<u64>,
    /// Its type.
    pub ty: TypeId,
    /// The index of each struct member on the way.
    pub members: Vec<u32>,
}

/// A lazy walk over a type's members. Made by [`Module::walk`].
#[derive(Clone, Debug)]
pub struct Walk<'m, 'a> {
    module: &'m Module<'a>,
    /// The places that we are inside of, each with the index of its next part.
    stack: Vec<(Place, u32)>,
}

impl Iterator for Walk<'_, '_> {
    type Item = Place;

    fn next(&mut self) -> Option<Place> {
        loop {
            let (place, next) = self.stack.last_mut()?;
            let runtime = matches!(
                &self.module[place.ty].kind,
                TypeKind::Array(array) if array.length.get().is_none()
            );
            match self.module.part(place, *next).filter(|_| !runtime || *next == 0) {
                Some(part) => {
                    *next += 1;
                    self.stack.push((part, 0));
                }
                None => {
                    let (done, _) = self.stack.pop()?;
                    return (!self.stack.is_empty()).then_some(done);
                }
            }
        }
    }
}

impl core::iter::FusedIterator for Walk<'_, '_> {}

fn root(ty: TypeId) -> Place {
    Place { path: String::new(), offset: Some(0), ty, members: Vec::new() }
}

impl<'a> Module<'a> {
    /// Visits every member and array element of `ty`, each after its own parts.
    ///
    /// A runtime array shows its first element. Vectors, matrices and pointers are not entered.
    pub fn walk(&self, ty: TypeId) -> Walk<'_, 'a> {
        Walk { module: self, stack: vec![(root(ty), 0)] }
    }

    /// Looks up a member of `ty` by a path such as `s.v[2]`.
    ///
    /// `None` if there is no such member, or an index is past a known length.
    pub fn find(&self, ty: TypeId, path: &str) -> Option<Place> {
        let (mut place, mut rest) = (root(ty), path);
        while !rest.is_empty() {
            let (index, after) = match &self[place.ty].kind {
                TypeKind::Array(_) => {
                    let (digits, after) = rest.strip_prefix('[')?.split_once(']')?;
                    (digits.parse().ok()?, after)
                }
                TypeKind::Struct(declared) => {
                    let rest = if place.path.is_empty() { rest } else { rest.strip_prefix('.')? };
                    leading_member(declared, rest)?
                }
                _ => return None,
            };
            (place, rest) = (self.part(&place, index)?, after);
        }
        Some(place)
    }

    /// These types with all that they contain, and with what they point to if that is asked for.
    pub(crate) fn reachable_types(
        &self,
        roots: impl IntoIterator<Item = TypeId>,
        follow_pointers: bool,
    ) -> BTreeSet<TypeId> {
        let (mut pending, mut seen) = (Vec::from_iter(roots), BTreeSet::new());
        while let Some(ty) = pending.pop() {
            match &self[ty].kind {
                _ if !seen.insert(ty) => {}
                TypeKind::Array(array) => pending.push(array.element),
                TypeKind::Struct(declared) => pending.extend(declared.members.iter().map(|m| m.ty)),
                TypeKind::Pointer(pointer) if follow_pointers => pending.extend(pointer.pointee),
                _ => {}
            }
        }
        seen
    }

    /// The member or element of `whole` with this index.
    fn part(&self, whole: &Place, index: u32) -> Option<Place> {
        let mut members = whole.members.clone();
        let (ty, path, offset) = match &self[whole.ty].kind {
            TypeKind::Struct(declared) => {
                let member = declared.members.get(index as usize)?;
                members.push(index);
                let dot = if whole.path.is_empty() { "" } else { "." };
                let path = match &*member.name {
                    "" => format!("{}{dot}{index}", whole.path),
                    name => format!("{}{dot}{name}", whole.path),
                };
                (member.ty, path, member.offset.map(u64::from))
            }
            TypeKind::Array(array)
                if array.length == ArrayLength::Runtime
                    || index < array.length.get().unwrap_or(1) =>
            {
                let offset = array.stride.map(|stride| u64::from(stride) * u64::from(index));
                (array.element, format!("{}[{index}]", whole.path), offset)
            }
            _ => return None,
        };
        let offset = whole.offset.zip(offset).and_then(|(base, step)| base.checked_add(step));
        Some(Place { path, offset, ty, members })
    }
}

/// The member that `path` starts with, by name or by index, and the rest of the path.
fn leading_member<'p>(declared: &Struct<'_>, path: &'p str) -> Option<(u32, &'p str)> {
    let named = (0..).zip(&declared.members).filter_map(|(index, member)| {
        let rest = path.strip_prefix(&*member.name)?;
        let whole = rest.is_empty() || rest.starts_with(['.', '[']);
        (whole && !member.name.is_empty()).then_some((index, rest))
    });
    // Names may hold dots themselves, so the longest that fits wins.
    named.min_by_key(|(_, rest)| rest.len()).or_else(|| {
        let (digits, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        Some((digits.parse().ok()?, rest))
    })
}
