//! The size of each struct, and the Rust type of each member.
//!
//! Offsets and strides are the shader's. Ours to choose are only a struct's size, which SPIR-V
//! does not state, and how to spell the gaps. Sizes flow down from blocks to their parts;
//! alignments then flow back up.

use super::{
    Root,
    types::{MathType, Ty},
};
use crate::{
    Math,
    config::Settings,
    ignored::Ignored,
    link::{
        Usage,
        shapes::{Role, Shape, ShapeId, Shapes, Struct},
    },
};

const UNLIMITED: u64 = u64::MAX;

/// The largest power of two that divides a number.
fn power_in(number: u64) -> u64 {
    if number == 0 { 1 << 63 } else { 1 << number.trailing_zeros() }
}

/// What all uses of one struct ask of it.
#[derive(Clone, Copy)]
struct Demands {
    /// The least room that any gives it.
    room: u64,
    /// Its smallest stride as an array's element.
    stride: u64,
    /// The largest size that any would round it to.
    rounded: u64,
    in_uniform: bool,
    /// Strides allow no greater alignment.
    alignment: u64,
    /// Its places allow no greater alignment without a struct around it being packed.
    free_alignment: u64,
}

#[derive(Clone, Default)]
pub(super) struct StructLayout {
    pub size: u64,
    pub packed: Option<u64>,
    alignment: u64,
    /// The type and size of each member before the runtime array.
    pub members: Vec<(Ty, u64)>,
}

pub(super) struct Layouts<'a> {
    shapes: &'a Shapes,
    settings: &'a Settings,
    demands: Vec<Option<Demands>>,
    structs: Vec<StructLayout>,
    /// The plan of each struct that is in use.
    pub plans: Vec<Option<usize>>,
}

/// A Rust type with its size and alignment.
struct Sized(Ty, u64, u64);

impl<'a> Layouts<'a> {
    /// Lays out all that the roots reach. Their plans are numbered from `first_plan` on.
    pub fn new(
        shapes: &'a Shapes,
        roots: &[Root],
        first_plan: usize,
        settings: &'a Settings,
    ) -> Self {
        let count = shapes.len();
        let mut this = Self {
            shapes,
            settings,
            demands: vec![None; count],
            structs: vec![StructLayout::default(); count],
            plans: vec![None; count],
        };
        for root in roots {
            let (room, alignment) =
                root.stride.map_or((UNLIMITED, UNLIMITED), |stride| (stride, power_in(stride)));
            let site = Demands {
                room,
                stride: room,
                rounded: 0,
                in_uniform: root.usage == Usage::Uniform,
                alignment,
                free_alignment: alignment,
            };
            this.demand(root.shape, site);
        }
        for id in (0..count).rev() {
            if let (Shape::Struct(found), Some(demands)) = (&shapes[id], this.demands[id]) {
                this.choose_size(id, found, demands);
            }
        }
        for (plan, id) in (0..count).filter(|&id| this.demands[id].is_some()).enumerate() {
            this.plans[id] = Some(first_plan + plan);
        }
        for id in 0..count {
            if let (Shape::Struct(found), Some(demands)) = (&shapes[id], this.demands[id]) {
                this.structs[id] = this.lay_out_members(found, this.structs[id].size, demands);
            }
        }
        this
    }

    pub fn of(&self, id: ShapeId) -> &StructLayout {
        &self.structs[id]
    }

    fn demand(&mut self, id: ShapeId, site: Demands) {
        match self.shapes[id] {
            Shape::Array { element, length, stride } => {
                let (alignment, free_alignment) = (
                    site.alignment.min(power_in(stride)),
                    site.free_alignment.min(power_in(stride)),
                );
                self.demand(
                    element,
                    Demands {
                        room: element_room(length, stride, site.room),
                        stride,
                        alignment,
                        free_alignment,
                        ..site
                    },
                );
            }
            Shape::Struct(_) => {
                let measures = self.shapes.measures(id);
                let rounded = measures.extent.next_multiple_of(if site.in_uniform {
                    16
                } else {
                    measures.std430_alignment
                });
                let old = self.demands[id].unwrap_or(site);
                self.demands[id] = Some(Demands {
                    room: old.room.min(site.room),
                    stride: old.stride.min(site.stride),
                    rounded: rounded.max(self.demands[id].map_or(0, |old| old.rounded)),
                    in_uniform: old.in_uniform || site.in_uniform,
                    alignment: old.alignment.min(site.alignment),
                    free_alignment: old.free_alignment.min(site.free_alignment),
                });
            }
            _ => {}
        }
    }

    fn choose_size(&mut self, id: ShapeId, found: &Struct, mut demands: Demands) {
        let measures = self.shapes.measures(id);
        let size = match found.role {
            Role::PushConstants { size, .. } | Role::Vertex { stride: size } => size,
            Role::Data if measures.is_open => measures.extent,
            Role::Data => {
                let wanted = if demands.stride == UNLIMITED {
                    demands.rounded.max(found.origin.0.stated_size)
                } else {
                    demands.stride
                };
                let sizes = [wanted, measures.extent.next_multiple_of(measures.scalar_alignment)];
                sizes.into_iter().find(|size| *size <= demands.room).unwrap_or(measures.extent)
            }
        };
        let is_misaligned = found
            .members
            .iter()
            .any(|member| member.offset % self.shapes.measures(member.shape).scalar_alignment != 0);
        let may_be_packed =
            is_misaligned || demands.alignment.min(power_in(size)) < measures.scalar_alignment;
        // A packed struct may not hold a type with `repr(align)`, however deep inside.
        demands.free_alignment =
            if may_be_packed { 1 } else { demands.free_alignment.min(power_in(size)) };
        (self.structs[id].size, self.demands[id]) = (size, Some(demands));
        for (index, member) in found.members.iter().enumerate() {
            let free_alignment = demands.free_alignment.min(power_in(member.offset));
            let site = Demands {
                room: member_room(found, index, size),
                stride: UNLIMITED,
                alignment: UNLIMITED,
                free_alignment,
                ..demands
            };
            self.demand(member.shape, site);
        }
    }

    fn lay_out_members(&self, found: &Struct, size: u64, demands: Demands) -> StructLayout {
        let (mut members, mut natural, mut allowed) =
            (Vec::new(), 1, demands.alignment.min(power_in(size)));
        for (index, member) in found
            .members
            .iter()
            .enumerate()
            .filter(|(_, member)| !self.shapes.measures(member.shape).is_open)
        {
            let free_alignment = demands.free_alignment.min(power_in(member.offset));
            let Sized(ty, size, alignment) =
                self.sized(member.shape, member_room(found, index, size), free_alignment, 0);
            members.push((ty, size));
            natural = alignment.max(natural);
            if member.offset % alignment != 0 {
                allowed = allowed.min(power_in(member.offset));
            }
        }
        StructLayout {
            size,
            packed: (allowed < natural).then_some(allowed),
            alignment: natural.min(allowed),
            members,
        }
    }

    fn struct_ref(&self, id: ShapeId) -> Ignored<usize> {
        Ignored(self.plans[id].expect("every struct that a root reaches has a plan"))
    }

    /// `pointers` counts the pointers followed to get here.
    fn sized(&self, id: ShapeId, room: u64, free_alignment: u64, pointers: u32) -> Sized {
        let shape = &self.shapes[id];
        let vector = |scalar, lanes: u32| {
            let size = u64::from(spirv_reflect_core::Scalar::size(scalar));
            let ty = if lanes == 1 {
                Ty::Scalar(scalar)
            } else {
                Ty::Array(Box::new(Ty::Scalar(scalar)), lanes.into())
            };
            Sized(ty, size * u64::from(lanes), size)
        };
        let stored = match *shape {
            Shape::Vector { scalar, lanes } => vector(scalar, lanes),
            Shape::Matrix(matrix) => repeat(
                vector(matrix.scalar, matrix.lanes),
                matrix.vectors.into(),
                matrix.stride,
                room,
            ),
            Shape::Array { element, length, stride } => {
                let element = self.sized(
                    element,
                    element_room(length, stride, room),
                    free_alignment.min(power_in(stride)),
                    pointers,
                );
                repeat(element, length.unwrap_or(1), stride, room)
            }
            Shape::Struct(_) => Sized(
                Ty::Struct(self.struct_ref(id)),
                self.structs[id].size,
                self.structs[id].alignment,
            ),
            Shape::Pointer(pointee) => Sized(
                Ty::Pointer(pointee.and_then(|index| self.pointee(index, pointers)).map(Box::new)),
                8,
                4,
            ),
        };
        let Some(math) = self.settings.code.math.and_then(|library| MathType::of(library, shape))
        else {
            return stored;
        };
        let Sized(ty, size, alignment) = stored;
        // mint's types are not `Pod`, which only a derive minds.
        let is_storable = !(math.library == Math::Mint && self.settings.code.derive_pod);
        if is_storable
            && ty.is_plain()
            && math.has_shader_order()
            && math.alignment() <= free_alignment.max(alignment)
        {
            Sized(Ty::Math(math), size, math.alignment())
        } else {
            Sized(Ty::Adapted(math, Box::new(ty)), size, alignment)
        }
    }

    /// What a buffer holds: a struct, a slice, or a header and a slice.
    pub fn contents(&self, id: ShapeId) -> Ty {
        match (&self.shapes[id], self.tail(id, 0)) {
            (Shape::Struct(_), Some(element)) => Ty::Tail(self.struct_ref(id), Box::new(element)),
            (Shape::Struct(_), None) => Ty::Struct(self.struct_ref(id)),
            (&Shape::Array { element, stride, .. }, _) => {
                Ty::Slice(Box::new(self.element(element, stride, 0)))
            }
            _ => self.element(id, 0, 0),
        }
    }

    /// The element type of the runtime array that a struct ends in.
    pub fn tail(&self, id: ShapeId, pointers: u32) -> Option<Ty> {
        let (_, element, stride) = self.shapes.tail(self.shapes.as_struct(id)?)?;
        Some(self.element(element, stride, pointers))
    }

    /// A type that users cast on its own, so it must be `Pod`, and `stride` bytes long.
    fn element(&self, id: ShapeId, stride: u64, pointers: u32) -> Ty {
        let Sized(ty, size, _) = self.sized(
            id,
            if stride == 0 { UNLIMITED } else { stride },
            power_in(stride),
            pointers,
        );
        let mut is_pod = true;
        let mut inner = &ty;
        loop {
            inner = match inner {
                // Without features, bytemuck knows arrays only up to this length.
                Ty::Array(element, length) if *length <= 32 || self.settings.code.derive_pod => {
                    element
                }
                Ty::Adapted(_, stored) => stored,
                other => {
                    is_pod &= !matches!(
                        other,
                        Ty::Array(..)
                            | Ty::Trimmed { .. }
                            | Ty::Math(MathType { library: Math::Mint, .. })
                    );
                    break;
                }
            };
        }
        if size < stride || !is_pod {
            Ty::Padded {
                inner: Box::new(ty),
                pad: stride.saturating_sub(size),
                size: size.max(stride),
            }
        } else {
            ty
        }
    }

    fn pointee(&self, index: usize, pointers: u32) -> Option<Ty> {
        // A pointer that leads back to itself through no struct has no finite name.
        const MOST_POINTERS: u32 = 4;
        let pointee = self.shapes.pointees[index];
        let id = pointee.shape.filter(|_| pointers < MOST_POINTERS)?;
        let (element, stride) = match (&self.shapes[id], pointee.element(self.shapes)) {
            (_, Some(open)) => open,
            _ => {
                return Some(self.element(
                    id,
                    pointee.usable_stride(self.shapes).unwrap_or(0),
                    pointers + 1,
                ));
            }
        };
        let is_struct = self.shapes.as_struct(id).is_some();
        if is_struct
            && (pointee.keeps_struct(self.shapes) && self.settings.code.derive_pod
                || pointee.holds_pointers(self.shapes))
        {
            return Some(Ty::Struct(self.struct_ref(id)));
        }
        let element = self.element(element, stride, pointers + 1);
        Some(match pointee.keeps_struct(self.shapes) {
            true => Ty::Tail(self.struct_ref(id), Box::new(element)),
            // A derived `Pod` wants `Pod` of the pointee, which a slice is not.
            false if self.settings.code.derive_pod => element,
            false => Ty::Slice(Box::new(element)),
        })
    }
}

fn member_room(of: &Struct, index: usize, size: u64) -> u64 {
    of.members.get(index + 1).map_or(size, |next| next.offset) - of.members[index].offset
}

/// Less than the stride where the next member starts inside the array's last stride.
fn element_room(length: Option<u64>, stride: u64, room: u64) -> u64 {
    length.map_or(stride, |length| stride.min(room - (length - 1) * stride))
}

fn repeat(Sized(element, size, alignment): Sized, length: u64, stride: u64, room: u64) -> Sized {
    let (element, pad) = (Box::new(element), stride - size);
    if pad == 0 || length == 1 && stride > room {
        Sized(Ty::Array(element, length), length * size, alignment)
    } else if length * stride <= room {
        Sized(
            Ty::Array(Box::new(Ty::Padded { inner: element, pad, size: stride }), length),
            length * stride,
            alignment,
        )
    } else {
        Sized(
            Ty::Trimmed { element, pad, head: length - 1, length },
            length * stride - pad,
            alignment,
        )
    }
}
