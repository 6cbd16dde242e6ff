//! The size of each struct, which SPIR-V does not state.
//!
//! Offsets and strides are the shader's. What they leave open flows down from blocks to their
//! parts, and each struct then gets the one size that all its uses allow.

use super::roots::Root;
use crate::model::{
    pipeline::Usage,
    shapes::{Role, Shape, ShapeId, Shapes, Struct},
};
use std::collections::BTreeMap;

pub(super) const UNLIMITED: u64 = u64::MAX;

/// The largest power of two that divides a number.
pub(super) fn power_in(number: u64) -> u64 {
    if number == 0 { 1 << 63 } else { 1 << number.trailing_zeros() }
}

/// The bytes from a member to the next, or to the end of a struct of this size.
pub(super) fn member_room(of: &Struct, index: usize, size: u64) -> u64 {
    of.members.get(index + 1).map_or(size, |next| next.offset) - of.members[index].offset
}

/// Less than the stride where the next member starts inside the array's last stride.
pub(super) fn element_room(length: Option<u64>, stride: u64, room: u64) -> u64 {
    length.map_or(stride, |length| stride.min(room - (length - 1) * stride))
}

#[derive(Clone, Copy)]
pub(super) struct StructSize {
    pub size: u64,
    /// Its size and strides allow no greater alignment.
    pub alignment: u64,
    /// Its members may have no greater alignment without it or a struct around it being packed.
    pub free_alignment: u64,
}

/// What the uses of one struct ask of it.
#[derive(Clone, Copy)]
struct Demands {
    /// The least room that any gives it.
    room: u64,
    /// Its smallest stride as an array's element.
    stride: u64,
    in_uniform: bool,
    in_storage: bool,
    alignment: u64,
    free_alignment: u64,
}

/// For each struct that a root reaches.
pub(super) fn choose(shapes: &Shapes, roots: &[Root]) -> BTreeMap<ShapeId, StructSize> {
    let mut pending = BTreeMap::new();
    for root in roots {
        let (room, alignment) =
            root.stride.map_or((UNLIMITED, UNLIMITED), |stride| (stride, power_in(stride)));
        let in_uniform = root.usage == Usage::Uniform;
        let site = Demands {
            room,
            stride: room,
            in_uniform,
            in_storage: !in_uniform,
            alignment,
            free_alignment: alignment,
        };
        demand(&mut pending, shapes, root.shape, site);
    }
    // A struct comes after its parts, so the last has heard from all its uses.
    let mut sizes = BTreeMap::new();
    while let Some((id, demands)) = pending.pop_last() {
        let Some(found) = shapes.as_struct(id) else { continue };
        let chosen = size_of(id, found, demands, shapes);
        for (index, member) in found.members.iter().enumerate() {
            let site = Demands {
                room: member_room(found, index, chosen.size),
                stride: UNLIMITED,
                in_uniform: demands.in_uniform,
                in_storage: !demands.in_uniform,
                alignment: UNLIMITED,
                free_alignment: chosen.free_alignment.min(power_in(member.offset)),
            };
            demand(&mut pending, shapes, member.shape, site);
        }
        sizes.insert(id, chosen);
    }
    sizes
}

fn demand(all: &mut BTreeMap<ShapeId, Demands>, shapes: &Shapes, id: ShapeId, site: Demands) {
    match shapes[id] {
        Shape::Array { element, length, stride } => {
            let site = Demands {
                room: element_room(length, stride, site.room),
                stride,
                alignment: site.alignment.min(power_in(stride)),
                free_alignment: site.free_alignment.min(power_in(stride)),
                ..site
            };
            demand(all, shapes, element, site);
        }
        Shape::Struct(_) => {
            let old = all.entry(id).or_insert(site);
            *old = Demands {
                room: old.room.min(site.room),
                stride: old.stride.min(site.stride),
                in_uniform: old.in_uniform || site.in_uniform,
                in_storage: old.in_storage || site.in_storage,
                alignment: old.alignment.min(site.alignment),
                free_alignment: old.free_alignment.min(site.free_alignment),
            };
        }
        _ => {}
    }
}

fn size_of(id: ShapeId, found: &Struct, demands: Demands, shapes: &Shapes) -> StructSize {
    let measures = shapes.measures(id);
    let rounded =
        |is_wanted: bool, to| if is_wanted { measures.extent.next_multiple_of(to) } else { 0 };
    let size = match found.role {
        Role::PushConstants { size, .. } | Role::Vertex { stride: size } => size,
        Role::Data if measures.is_open => measures.extent,
        Role::Data => {
            let wanted = match demands.stride {
                UNLIMITED => rounded(demands.in_uniform, 16)
                    .max(rounded(demands.in_storage, measures.std430_alignment))
                    .max(shapes.stated_size(id)),
                stride => stride,
            };
            let sizes = [wanted, measures.extent.next_multiple_of(measures.scalar_alignment)];
            sizes.into_iter().find(|size| *size <= demands.room).unwrap_or(measures.extent)
        }
    };
    let alignment = demands.alignment.min(power_in(size));
    let is_misaligned = found
        .members
        .iter()
        .any(|member| member.offset % shapes.measures(member.shape).scalar_alignment != 0);
    // A packed struct may not hold a type with `repr(align)`, however deep inside.
    let may_be_packed = is_misaligned || alignment < measures.scalar_alignment;
    let free_alignment = if may_be_packed { 1 } else { demands.free_alignment.min(power_in(size)) };
    StructSize { size, alignment, free_alignment }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{add_struct, floats};

    /// The size of `struct { vec3 a; float b; float c; }` in the block that `block` makes round it.
    fn size_in(usage: Usage, block: impl Fn(&mut Shapes, ShapeId, ShapeId) -> ShapeId) -> u64 {
        let shapes = &mut Shapes::default();
        let float = floats(shapes, 1);
        let vec3 = floats(shapes, 3);
        let inner =
            add_struct(shapes, "Inner", &[(0, "a", vec3), (12, "b", float), (16, "c", float)]);
        let root = Root::new(block(shapes, inner, float), usage, "", None);
        choose(shapes, &[root])[&inner].size
    }

    #[test]
    fn a_struct_is_as_large_as_its_place_allows() {
        assert_eq!(size_in(Usage::Uniform, |_, inner, _| inner), 32);
        let elements = |shapes: &mut Shapes, element, _| {
            shapes.add(Shape::Array { element, length: None, stride: 48 })
        };
        assert_eq!(size_in(Usage::Storage, elements), 48);
        let packed_tightly = |shapes: &mut Shapes, inner, float| {
            add_struct(shapes, "Outer", &[(0, "inner", inner), (20, "next", float)])
        };
        assert_eq!(size_in(Usage::Uniform, packed_tightly), 20);
    }
}
