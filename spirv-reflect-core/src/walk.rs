//! Visiting and finding the members of a type.

use crate::{ArrayLength, Module, TypeId, TypeKind};
use alloc::{string::String, vec, vec::Vec};
use core::fmt::Write;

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

    #[inline]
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

#[inline]
fn root(ty: TypeId) -> Place {
    Place { path: String::new(), offset: Some(0), ty, members: Vec::new() }
}

impl<'a> Module<'a> {
    /// Visits every member and array element of `ty`, each after its own parts.
    ///
    /// A runtime array shows its first element. Vectors, matrices and pointers are not entered.
    #[inline]
    pub fn walk(&self, ty: TypeId) -> Walk<'_, 'a> {
        Walk { module: self, stack: vec![(root(ty), 0)] }
    }

    /// Looks up a member of `ty` by a path such as `s.v[2]`.
    ///
    /// `None` if there is no such member, or an index is past a known length.
    #[inline]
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
                    // Names may hold dots themselves, so the longest that fits wins.
                    let named = (0..).zip(&declared.members).filter_map(|(index, member)| {
                        let after = rest.strip_prefix(&*member.name)?;
                        let whole = after.is_empty() || after.starts_with(['.', '[']);
                        (whole && !member.name.is_empty()).then_some((index, after))
                    });
                    named.min_by_key(|(_, after)| after.len()).or_else(|| {
                        let (digits, after) =
                            rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
                        Some((digits.parse().ok()?, after))
                    })?
                }
                _ => return None,
            };
            (place, rest) = (self.part(&place, index)?, after);
        }
        Some(place)
    }

    #[inline]
    fn part(&self, whole: &Place, index: u32) -> Option<Place> {
        let (mut part, offset);
        match &self[whole.ty].kind {
            TypeKind::Struct(declared) => {
                let member = declared.members.get(index as usize)?;
                part = Place { ty: member.ty, ..whole.clone() };
                part.members.push(index);
                if !part.path.is_empty() {
                    part.path.push('.');
                }
                match &*member.name {
                    "" => write!(part.path, "{index}").ok()?,
                    name => part.path.push_str(name),
                }
                offset = member.offset.map(u64::from);
            }
            TypeKind::Array(array) => {
                if array.length != ArrayLength::Runtime && index >= array.length.get().unwrap_or(1)
                {
                    return None;
                }
                part = Place { ty: array.element, ..whole.clone() };
                write!(part.path, "[{index}]").ok()?;
                offset = array.stride.map(|stride| u64::from(stride) * u64::from(index));
            }
            _ => return None,
        }
        part.offset = whole.offset.zip(offset).and_then(|(base, step)| base.checked_add(step));
        Some(part)
    }
}
