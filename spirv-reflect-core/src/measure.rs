//! The size, locations and depth of each type, computed once as it enters the arena.

use crate::{ArrayLength, ErrorKind, Member, Type, TypeId, TypeKind, Vector, limits};
use alloc::vec::Vec;

const NO_SIZE: u64 = u64::MAX;

/// Adds a type whose parts are in `types`, and measures it.
///
/// Inlined where the kind is known, it comes down to a few stores.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn push<'a>(types: &mut Vec<Type<'a>>, kind: TypeKind<'a>) -> Result<TypeId, ErrorKind> {
    let known: &[Type<'a>] = types;
    let mut depth = 0;
    let (size, locations) = match &kind {
        TypeKind::Scalar(scalar) => (scalar.size() as u64, 1),
        TypeKind::Vector(vector) => (vector_size(vector), vector_locations(vector)),
        TypeKind::Pointer(_) => (8, 1),
        TypeKind::Matrix(matrix) => {
            let (count, vector) = matrix.stored_vectors();
            let column = Vector { scalar: matrix.scalar, lanes: matrix.rows };
            let locations = matrix.columns as u64 * vector_locations(&column);
            (span(count, matrix.stride, vector_size(&vector)), locations)
        }
        TypeKind::Array(array) => {
            let element = &known[array.element.0 as usize];
            depth = element.depth as u32 + 1;
            match (array.length.get(), element.size) {
                (Some(length), Some(size)) => {
                    (span(length, array.stride, size as u64), times(length, element))
                }
                (Some(length), None) => (NO_SIZE, times(length, element)),
                (None, Some(_)) if array.length == ArrayLength::Runtime => {
                    (span(0, array.stride, 0), 0)
                }
                (None, _) => (NO_SIZE, 0),
            }
        }
        TypeKind::Struct(declared) => {
            let members: &[Member<'a>] = &declared.members;
            let (mut size, mut locations, mut index) = (0, 0, 0);
            while index < members.len() {
                let member = &members[index];
                let ty = &known[member.ty.0 as usize];
                let end = match (member.offset, ty.size) {
                    (Some(offset), Some(size)) => offset as u64 + size as u64,
                    _ => NO_SIZE,
                };
                size = if end > size { end } else { size };
                depth = if ty.depth as u32 >= depth { ty.depth as u32 + 1 } else { depth };
                locations += ty.locations as u64;
                index += 1;
            }
            (size, locations)
        }
        _ => (NO_SIZE, 0),
    };
    if depth > limits::TYPE_DEPTH {
        return Err(ErrorKind::LimitExceeded("types nested 255 deep"));
    }
    if size != NO_SIZE && size > limits::TYPE_BYTES as u64 {
        return Err(TOO_LARGE);
    }
    let id = TypeId(known.len() as u32);
    // Filled in place: copying a value that was just built field by field stalls the processor.
    types.push(Type { kind: TypeKind::Sampler, size: None, locations: 0, depth: 0 });
    let added = &mut types.as_mut_slice()[id.0 as usize];
    added.size = if size == NO_SIZE { None } else { Some(size as u32) };
    added.locations = if locations > u32::MAX as u64 { u32::MAX } else { locations as u32 };
    added.depth = depth as u8;
    added.kind = kind;
    Ok(id)
}

pub(crate) const TOO_LARGE: ErrorKind = ErrorKind::LimitExceeded("a block of 4 GiB");

pub(crate) fn vector_size(vector: &Vector) -> u64 {
    vector.lanes as u64 * vector.scalar.size() as u64
}

/// A location holds 16 bytes, and narrow scalars take four bytes of it each.
fn vector_locations(vector: &Vector) -> u64 {
    let components = vector.lanes as u64 * if vector.scalar.bits > 32 { 2 } else { 1 };
    (components + 3) >> 2
}

fn times(length: u32, element: &Type<'_>) -> u64 {
    length as u64 * element.locations as u64
}

/// The bytes covered by `count` items that lie `stride` apart.
fn span(count: u32, stride: Option<u32>, item_size: u64) -> u64 {
    match stride {
        None => NO_SIZE,
        Some(_) if count == 0 => 0,
        Some(stride) => (count as u64 - 1) * stride as u64 + item_size,
    }
}
