//! The types of a module. Each is measured once, as it is added.

use super::types::{ArrayLength, Struct, Type, TypeId, TypeKind, Vector};
use crate::{error::ErrorKind, limits};
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// Types, parts before those that contain them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TypeArena<'a> {
    pub(super) types: Vec<Type<'a>>,
}

impl<'a> TypeArena<'a> {
    pub fn with_capacity(types: usize) -> Self {
        Self { types: Vec::with_capacity(types) }
    }

    /// Adds a type whose parts are already here.
    pub fn add(&mut self, kind: TypeKind<'a>) -> Result<TypeId, ErrorKind> {
        let depth = self.depth(&kind);
        if depth > limits::TYPE_DEPTH {
            return Err(ErrorKind::LimitExceeded("types nested 255 deep"));
        }
        let size = self.size(&kind).map(u32::try_from).transpose();
        let size = size.map_err(|_| ErrorKind::TOO_LARGE)?;
        let locations = self.locations(&kind);
        self.types.push(Type { kind, size, locations, depth });
        Ok(TypeId(self.types.len() as u32 - 1))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (TypeId, &Type<'a>)> + ExactSizeIterator {
        self.types.iter().enumerate().map(|(index, ty)| (TypeId(index as u32), ty))
    }

    pub fn as_struct(&self, ty: TypeId) -> Option<&Struct<'a>> {
        match &self[ty].kind {
            TypeKind::Struct(declared) => Some(declared),
            _ => None,
        }
    }

    pub fn without_arrays(&self, mut ty: TypeId) -> TypeId {
        while let TypeKind::Array(array) = &self[ty].kind {
            ty = array.element;
        }
        ty
    }

    fn depth(&self, kind: &TypeKind<'_>) -> u32 {
        match kind {
            TypeKind::Array(array) => self[array.element].depth + 1,
            TypeKind::Struct(declared) => {
                declared.members.iter().map(|member| self[member.ty].depth + 1).max().unwrap_or(0)
            }
            _ => 0,
        }
    }

    fn size(&self, kind: &TypeKind<'_>) -> Option<u64> {
        match kind {
            TypeKind::Scalar(scalar) => Some(scalar.size().into()),
            TypeKind::Vector(vector) => Some(vector.size()),
            TypeKind::Pointer(_) => Some(8),
            TypeKind::Matrix(matrix) => {
                let (count, vector) = matrix.stored_vectors();
                Some(span(count, matrix.stride?, vector.size()))
            }
            TypeKind::Array(array) => {
                let count = match array.length {
                    ArrayLength::Runtime => 0,
                    length => length.get()?,
                };
                Some(span(count, array.stride?, self[array.element].size?.into()))
            }
            TypeKind::Struct(declared) => declared.members.iter().try_fold(0, |end, member| {
                Some(end.max(u64::from(member.offset?) + u64::from(self[member.ty].size?)))
            }),
            _ => None,
        }
    }

    fn locations(&self, kind: &TypeKind<'_>) -> u32 {
        match kind {
            TypeKind::Scalar(_) | TypeKind::Pointer(_) => 1,
            TypeKind::Vector(vector) => vector_locations(*vector),
            TypeKind::Matrix(matrix) => {
                let column = Vector { scalar: matrix.scalar, lanes: matrix.rows };
                matrix.columns.saturating_mul(vector_locations(column))
            }
            TypeKind::Array(array) => {
                array.length.get().unwrap_or(0).saturating_mul(self[array.element].locations)
            }
            TypeKind::Struct(declared) => {
                let members = declared.members.iter();
                members.map(|member| self[member.ty].locations).fold(0, u32::saturating_add)
            }
            _ => 0,
        }
    }
}

impl<'a> Index<TypeId> for TypeArena<'a> {
    type Output = Type<'a>;

    fn index(&self, id: TypeId) -> &Type<'a> {
        &self.types[id.0 as usize]
    }
}

impl IndexMut<TypeId> for TypeArena<'_> {
    fn index_mut(&mut self, id: TypeId) -> &mut Self::Output {
        &mut self.types[id.0 as usize]
    }
}

/// A location holds 16 bytes, and narrow scalars take four bytes of it each.
fn vector_locations(vector: Vector) -> u32 {
    vector.lanes.div_ceil(if vector.scalar.bits > 32 { 2 } else { 4 })
}

/// The bytes covered by `count` items that lie `stride` apart.
fn span(count: u32, stride: u32, item_size: u64) -> u64 {
    count.checked_sub(1).map_or(0, |last| u64::from(last) * u64::from(stride) + item_size)
}
