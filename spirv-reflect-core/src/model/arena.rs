//! The types of a module. Each is measured once, as it is added.

use super::types::{Array, ArrayLength, Struct, Type, TypeId, TypeKind, Vector};
use crate::{error::ErrorKind, limits};
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// Types, parts before those that contain them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TypeArena<'a> {
    pub(super) types: Vec<Type<'a>>,
}

/// As the fields of [`Type`], before the size is known to fit.
struct Measures {
    size: Option<u64>,
    locations: u32,
    depth: u32,
}

impl<'a> TypeArena<'a> {
    pub fn with_capacity(types: usize) -> Self {
        Self { types: Vec::with_capacity(types) }
    }

    /// Adds a type whose parts are already here.
    pub fn add(&mut self, kind: TypeKind<'a>) -> Result<TypeId, ErrorKind> {
        let Measures { size, locations, depth } = self.measure(&kind);
        if depth > limits::TYPE_DEPTH {
            return Err(ErrorKind::LimitExceeded("types nested 255 deep"));
        }
        let size = size.map(u32::try_from).transpose().map_err(|_| ErrorKind::TOO_LARGE)?;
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

    #[inline]
    fn measure(&self, kind: &TypeKind<'_>) -> Measures {
        let leaf = |size, locations| Measures { size, locations, depth: 0 };
        match kind {
            TypeKind::Scalar(scalar) => leaf(Some(scalar.size().into()), 1),
            TypeKind::Vector(vector) => leaf(Some(vector.size()), vector_locations(*vector)),
            TypeKind::Pointer(_) => leaf(Some(8), 1),
            TypeKind::Matrix(matrix) => {
                let (count, vector) = matrix.stored_vectors();
                let size = matrix.stride.map(|stride| span(count, stride, vector.size()));
                let column = Vector { scalar: matrix.scalar, lanes: matrix.rows };
                leaf(size, matrix.columns.saturating_mul(vector_locations(column)))
            }
            TypeKind::Array(array) => Measures {
                size: self.array_size(array),
                locations: (array.length.get().unwrap_or(0))
                    .saturating_mul(self[array.element].locations),
                depth: self[array.element].depth + 1,
            },
            TypeKind::Struct(declared) => {
                let mut whole = leaf(Some(0), 0);
                for member in &declared.members {
                    let ty = &self[member.ty];
                    whole.size = match (whole.size, member.offset, ty.size) {
                        (Some(end), Some(offset), Some(size)) => {
                            Some(end.max(u64::from(offset) + u64::from(size)))
                        }
                        _ => None,
                    };
                    whole.locations = whole.locations.saturating_add(ty.locations);
                    whole.depth = whole.depth.max(ty.depth + 1);
                }
                whole
            }
            _ => leaf(None, 0),
        }
    }

    fn array_size(&self, array: &Array) -> Option<u64> {
        let count = match array.length {
            ArrayLength::Runtime => 0,
            length => length.get()?,
        };
        Some(span(count, array.stride?, self[array.element].size?.into()))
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
