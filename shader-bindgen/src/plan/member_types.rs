//! The Rust type of each member, with the padding that keeps the shader's strides.

use super::{
    enums::MemberEnums,
    numbers::{math_alignment, math_type, scalar_type},
    sizes::{StructSize, UNLIMITED, element_room, member_room, power_in},
    struct_names::StructName,
};
use crate::{
    config::{CodeSettings, Math},
    model::{
        ItemPath,
        pipeline::{Pipeline, Resource},
        shapes::{Matrix, Member, PointeeId, Role, RuntimeArray, Shape, ShapeId, Shapes, Struct},
        types::{MathType, Ty},
    },
};
use spirv_reflect_core::{DescriptorKind, Scalar};
use std::collections::BTreeMap;

/// A Rust type with its size and alignment.
pub(super) struct Measured {
    pub ty: Ty,
    pub size: u64,
    alignment: u64,
}

pub(super) struct StructLayout {
    pub size: u64,
    pub packed: Option<u64>,
    alignment: u64,
    /// One for each member before the runtime array.
    pub members: Vec<Measured>,
}

/// What surrounds a value.
#[derive(Clone, Copy)]
struct Site {
    room: u64,
    free_alignment: u64,
    /// How many pointers were followed to get here.
    pointers: u32,
}

pub(super) struct MemberTypes<'a> {
    shapes: &'a Shapes,
    sizes: &'a BTreeMap<ShapeId, StructSize>,
    names: &'a BTreeMap<ShapeId, StructName>,
    enums: &'a MemberEnums,
    settings: &'a CodeSettings,
    pub layouts: BTreeMap<ShapeId, StructLayout>,
}

impl<'a> MemberTypes<'a> {
    /// Lays structs out parts first, since a struct is as aligned as its members.
    pub fn new(
        shapes: &'a Shapes,
        sizes: &'a BTreeMap<ShapeId, StructSize>,
        names: &'a BTreeMap<ShapeId, StructName>,
        enums: &'a MemberEnums,
        settings: &'a CodeSettings,
    ) -> Self {
        let mut this = Self { shapes, sizes, names, enums, settings, layouts: BTreeMap::new() };
        for (&id, &size) in sizes {
            if let Some(found) = shapes.as_struct(id) {
                let layout = this.lay_out(id, found, size);
                this.layouts.insert(id, layout);
            }
        }
        this
    }

    fn lay_out(&self, id: ShapeId, found: &Struct, chosen: StructSize) -> StructLayout {
        let mut members = Vec::new();
        let mut natural = 1;
        let mut allowed = chosen.alignment;
        // An order that no edit can change needs no mark in the type.
        let has_fixed_order = matches!(found.role, Role::Vertex { .. })
            && self.shapes.origin(id).is_some_and(|origin| origin.dialect.always_feeds_rows());
        let sized_members =
            found.members.iter().take_while(|member| !self.shapes.measures(member.shape).is_open);
        for (index, member) in sized_members.enumerate() {
            let room = member_room(found, index, chosen.size);
            let free_alignment = chosen.free_alignment.min(power_in(member.offset));
            let site = Site { room, free_alignment, pointers: 0 };
            let mut measured = self.measured(member.shape, site);
            if has_fixed_order {
                let bare = |layer| if let Ty::RowMajor(rows) = layer { *rows } else { layer };
                measured.ty = measured.ty.map(&bare);
            }
            natural = natural.max(measured.alignment);
            if member.offset % measured.alignment != 0 {
                allowed = allowed.min(power_in(member.offset));
            }
            let handle = self
                .shapes
                .origin(id)
                .and_then(|origin| origin.in_source.handles.get(&member.name));
            let ty = with_handles(self.with_enum(measured.ty, id, member), handle.copied());
            members.push(Measured { ty, ..measured });
        }
        let packed = (allowed < natural).then_some(allowed);
        StructLayout { size: chosen.size, packed, alignment: natural.min(allowed), members }
    }

    /// A member's type, with its enum for its integers if it is declared as one.
    fn with_enum(&self, ty: Ty, owner: ShapeId, member: &Member) -> Ty {
        let declared =
            self.shapes.origin(owner).and_then(|origin| origin.in_source.enums.get(&member.name));
        match (
            declared.and_then(|name| self.enums.get(name)),
            &self.shapes[self.shapes.without_arrays(member.shape)],
        ) {
            (Some((path, size)), Shape::Vector { scalar, lanes: 1 }) if scalar.size() == *size => {
                ty.map(&|layer| {
                    if let Ty::Scalar(_) = layer { Ty::Enum(path.clone()) } else { layer }
                })
            }
            _ => ty,
        }
    }

    fn path(&self, id: ShapeId) -> ItemPath {
        self.names[&id].path.clone()
    }

    fn measured(&self, id: ShapeId, site: Site) -> Measured {
        let shape = match &self.shapes[id] {
            &Shape::Matrix(matrix) if self.settings.matrices_as_stored => {
                &Shape::Matrix(Matrix { rows: false, in_source_terms: true, ..matrix })
            }
            other => other,
        };
        let mut stored = self.without_math(id, site);
        if let Shape::Matrix(Matrix { rows: true, in_source_terms: true, .. }) = shape {
            stored.ty = Ty::RowMajor(Box::new(stored.ty));
        }
        let Some((math, scalar)) = self.settings.math.and_then(|library| math_type(library, shape))
        else {
            return stored;
        };
        let alignment = math_alignment(&math, scalar);
        // mint's types are not `Pod`, which only a derive minds.
        let is_storable = !(math.library == Math::Mint && self.settings.derive_pod)
            && stored.ty.is_plain()
            && !math.is_transposed
            && alignment <= site.free_alignment.max(stored.alignment);
        if is_storable {
            Measured { ty: Ty::Math(math), size: stored.size, alignment }
        } else {
            Measured { ty: Ty::Adapted(math, Box::new(stored.ty)), ..stored }
        }
    }

    fn without_math(&self, id: ShapeId, site: Site) -> Measured {
        match self.shapes[id] {
            Shape::Vector { scalar, lanes } => self.vector(scalar, lanes),
            Shape::Matrix(matrix) => repeat(
                self.vector(matrix.scalar, matrix.lanes),
                matrix.vectors.into(),
                matrix.stride,
                site.room,
            ),
            Shape::Array { element, length, stride } => {
                let room = element_room(length, stride, site.room);
                let free_alignment = site.free_alignment.min(power_in(stride));
                let element = self.measured(element, Site { room, free_alignment, ..site });
                repeat(element, length.unwrap_or(1), stride, site.room)
            }
            Shape::Struct(_) => Measured {
                ty: Ty::Struct(self.path(id)),
                size: self.sizes[&id].size,
                // Only a pointee can still be missing, and its alignment is nothing to its pointer.
                alignment: self.layouts.get(&id).map_or(1, |layout| layout.alignment),
            },
            Shape::Pointer(pointee) => {
                let pointee = pointee.and_then(|id| self.pointee(id, site.pointers + 1));
                Measured { ty: Ty::Pointer(pointee.map(Box::new)), size: 8, alignment: 4 }
            }
        }
    }

    fn vector(&self, scalar: Scalar, lanes: u32) -> Measured {
        let lane = Ty::Scalar(scalar_type(scalar, self.settings));
        let size = u64::from(scalar.size());
        let ty = if lanes == 1 { lane } else { Ty::Array(Box::new(lane), lanes.into()) };
        Measured { ty, size: size * u64::from(lanes), alignment: size }
    }

    /// What a buffer holds: a struct, a slice, or a header and a slice.
    pub fn contents(&self, id: ShapeId) -> Ty {
        match (self.shapes.as_struct(id), self.tail(id)) {
            (Some(_), Some(element)) => Ty::Tail(self.path(id), Box::new(element)),
            (None, Some(element)) => Ty::Slice(Box::new(element)),
            (_, None) => self.element(id, 0, 0),
        }
    }

    /// What a resource holds, if it is a buffer.
    pub fn in_buffer(&self, resource: &Resource, pipeline: &Pipeline<'_>) -> Option<Ty> {
        Some(with_handles(self.contents(resource.block?.shape), pipeline.handles_in(resource)))
    }

    /// The element type of the runtime array that a shape is or ends in.
    pub fn tail(&self, id: ShapeId) -> Option<Ty> {
        self.shapes.runtime_array(id).map(|array| self.element(array.element, array.stride, 0))
    }

    /// A type that users cast on its own, so it must be `Pod`, and `stride` bytes long unless that is 0.
    fn element(&self, id: ShapeId, stride: u64, pointers: u32) -> Ty {
        let room = if stride == 0 { UNLIMITED } else { stride };
        let Measured { ty, size, .. } =
            self.measured(id, Site { room, free_alignment: power_in(stride), pointers });
        if size >= stride && self.is_pod(&ty) {
            return ty;
        }
        Ty::Padded { inner: Box::new(ty), pad: stride.saturating_sub(size), size: size.max(stride) }
    }

    fn is_pod(&self, ty: &Ty) -> bool {
        match ty {
            // Without features, bytemuck knows arrays only up to this length.
            Ty::Array(element, length) => {
                (*length <= 32 || self.settings.derive_pod) && self.is_pod(element)
            }
            Ty::Adapted(_, stored) | Ty::RowMajor(stored) => self.is_pod(stored),
            Ty::Trimmed { .. } | Ty::Math(MathType { library: Math::Mint, .. }) => false,
            _ => true,
        }
    }

    fn pointee(&self, id: PointeeId, pointers: u32) -> Option<Ty> {
        // A pointer that leads back to itself through no struct has no finite name.
        const MOST_POINTERS: u32 = 4;
        let shapes = self.shapes;
        let pointee = self.shapes[id];
        let id = pointee.shape.filter(|_| pointers <= MOST_POINTERS)?;
        let Some(RuntimeArray { element, stride }) = shapes.runtime_array(id) else {
            return Some(self.element(id, pointee.usable_stride(shapes).unwrap_or(0), pointers));
        };
        // A derived `Pod` wants `Pod` of the pointee, which a slice is not.
        let must_be_sized = self.settings.derive_pod;
        let element = || self.element(element, stride, pointers);
        Some(match pointee.keeps_struct(shapes) {
            true if must_be_sized || pointee.holds_pointers(shapes) => Ty::Struct(self.path(id)),
            true => Ty::Tail(self.path(id), Box::new(element())),
            false if must_be_sized => element(),
            false => Ty::Slice(Box::new(element())),
        })
    }
}

/// A type with a descriptor handle of this kind in place of each pair of integers.
fn with_handles(ty: Ty, kind: Option<DescriptorKind>) -> Ty {
    let Some(kind) = kind else { return ty };
    ty.map(&|layer| match layer {
        Ty::Array(lane, 2) if *lane == Ty::Scalar("u32") => Ty::Handle(kind),
        Ty::Math(_) | Ty::Adapted(..) => Ty::Handle(kind),
        // mint's vectors are wrapped only to make them `Pod`.
        Ty::Padded { inner, pad: 0, .. } => *inner,
        other => other,
    })
}

fn repeat(
    Measured { ty, size, alignment }: Measured,
    length: u64,
    stride: u64,
    room: u64,
) -> Measured {
    let element = Box::new(ty);
    let pad = stride - size;
    let (ty, size) = if pad == 0 || length == 1 && stride > room {
        (Ty::Array(element, length), length * size)
    } else if length * stride <= room {
        (
            Ty::Array(Box::new(Ty::Padded { inner: element, pad, size: stride }), length),
            length * stride,
        )
    } else {
        (Ty::Trimmed { element, pad, head: length - 1, length }, length * stride - pad)
    };
    Measured { ty, size, alignment }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrays_are_padded_or_trimmed_to_their_room() {
        let float = || Box::new(Ty::Scalar("f32"));
        let floats = |stride, room| {
            let array = repeat(Measured { ty: *float(), size: 4, alignment: 4 }, 3, stride, room);
            (array.ty, array.size)
        };
        let padded = Box::new(Ty::Padded { inner: float(), pad: 12, size: 16 });
        assert_eq!(floats(4, 12), (Ty::Array(float(), 3), 12));
        assert_eq!(floats(16, 48), (Ty::Array(padded, 3), 48));
        assert_eq!(
            floats(16, 36),
            (Ty::Trimmed { element: float(), pad: 12, head: 2, length: 3 }, 36)
        );
    }
}
