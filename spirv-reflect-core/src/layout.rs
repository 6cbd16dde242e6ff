//! The std140, std430, scalar and HLSL constant-buffer rules.

use crate::{
    Error, ErrorKind, Module, Type, TypeId, TypeKind, Vector,
    collections::Table,
    measure::{self, TOO_LARGE, vector_size},
};
use alloc::vec::Vec;
use core::cmp::Reverse;

/// A way to place members in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LayoutRule {
    /// GLSL's default for uniform blocks: arrays, matrices and structs align to 16 bytes.
    Std140,
    /// GLSL's default for storage blocks and push constants.
    Std430,
    /// Everything aligns to its scalars, and a member may follow another's last scalar directly.
    Scalar,
    /// Direct3D's constant buffers: 16-byte rows that no vector straddles. Arrays, matrices and
    /// structs start a row, and the next member may share their last one.
    HlslConstantBuffer,
}

/// How a type's stated layout relates to a [`LayoutRule`]. Ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LayoutFit {
    /// An offset or a stride breaks the rule, or is missing.
    Violates,
    /// The rule allows it, but only with explicit offsets.
    WithExplicitOffsets,
    /// It is what the rule computes.
    Exact,
}

/// An order for a struct's members. Made by [`Module::tighter_order`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemberOrder {
    /// Indices into the struct's members.
    pub members: Vec<usize>,
    /// Where the last of them would end.
    pub size: u32,
}

/// What a rule needs to know of a type to place it.
#[derive(Clone, Copy)]
struct Footprint {
    size: u64,
    alignment: u64,
    /// An array, a matrix or a struct.
    aggregate: bool,
}

impl LayoutRule {
    /// Every rule.
    pub const ALL: &'static [Self] =
        &[Self::Std140, Self::Std430, Self::Scalar, Self::HlslConstantBuffer];

    /// `std140`, `std430`, `scalar` or `hlsl`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Std140 => "std140",
            Self::Std430 => "std430",
            Self::Scalar => "scalar",
            Self::HlslConstantBuffer => "hlsl",
        }
    }

    fn vector(self, vector: &Vector) -> Footprint {
        let lanes = match self {
            Self::Std140 | Self::Std430 => vector.lanes.min(4).next_power_of_two(),
            Self::Scalar | Self::HlslConstantBuffer => 1,
        };
        let alignment = u64::from(vector.scalar.size() * lanes);
        Footprint { size: vector_size(vector), alignment, aggregate: false }
    }

    fn aggregate_alignment(self, of_parts: u64) -> u64 {
        match self {
            Self::Std140 | Self::HlslConstantBuffer => of_parts.max(16),
            Self::Std430 | Self::Scalar => of_parts,
        }
    }

    fn stride(self, element: Footprint) -> u64 {
        element.size.next_multiple_of(self.aggregate_alignment(element.alignment))
    }

    /// The first offset from `free` on that the rule allows.
    fn place(self, free: u64, item: Footprint) -> u64 {
        let offset = free.next_multiple_of(item.alignment);
        let straddles = !item.aggregate && offset % 16 + item.size > 16;
        if self == Self::HlslConstantBuffer && straddles {
            offset.next_multiple_of(16)
        } else {
            offset
        }
    }

    /// The first byte that is free after an item at `offset`.
    fn after(self, offset: u64, item: Footprint) -> u64 {
        let pads = item.aggregate && matches!(self, Self::Std140 | Self::Std430);
        (offset + item.size).next_multiple_of(if pads { item.alignment } else { 1 })
    }
}

/// Applies one rule to the types of an arena, visiting each once.
pub(crate) struct Layouter {
    rule: LayoutRule,
    /// Results so far, by question and type.
    known: Table,
}

/// What a [`Layouter`] remembers of a type.
#[derive(Clone, Copy)]
enum Question {
    Alignment,
    LaidOut,
    Fit,
}

impl Question {
    fn of(self, ty: TypeId) -> [u32; 2] {
        [self as u32, ty.0]
    }
}

impl Layouter {
    pub fn new(rule: LayoutRule) -> Self {
        Self { rule, known: Table::default() }
    }

    fn footprint(&mut self, types: &[Type<'_>], id: TypeId) -> Footprint {
        let ty = &types[id.0 as usize];
        let size = ty.size.map_or(0, u64::from);
        if let Some(alignment) = self.known.get(&Question::Alignment.of(id)) {
            return Footprint { size, alignment: alignment.into(), aggregate: true };
        }
        let of_parts = match &ty.kind {
            TypeKind::Vector(vector) => return self.rule.vector(vector),
            TypeKind::Matrix(matrix) => self.rule.vector(&matrix.stored_vectors().1).alignment,
            TypeKind::Array(array) => self.footprint(types, array.element).alignment,
            TypeKind::Struct(declared) => {
                let members = declared.members.iter();
                members.map(|member| self.footprint(types, member.ty).alignment).max().unwrap_or(1)
            }
            _ => return Footprint { size, alignment: size.max(1), aggregate: false },
        };
        let alignment = self.rule.aggregate_alignment(of_parts);
        self.known.set(&Question::Alignment.of(id), alignment as u32);
        Footprint { size, alignment, aggregate: true }
    }

    /// Adds a copy of a type with the rule's offsets and strides.
    pub fn lay_out(&mut self, types: &mut Vec<Type<'_>>, id: TypeId) -> Result<TypeId, ErrorKind> {
        if let Some(done) = self.known.get(&Question::LaidOut.of(id)) {
            return Ok(TypeId(done));
        }
        let narrow = |bytes: u64| u32::try_from(bytes).map(Some).map_err(|_| TOO_LARGE);
        let rule = self.rule;
        let mut kind = types[id.0 as usize].kind.clone();
        match &mut kind {
            TypeKind::Matrix(matrix) => {
                matrix.stride = narrow(rule.stride(rule.vector(&matrix.stored_vectors().1)))?;
            }
            TypeKind::Array(array) => {
                array.element = self.lay_out(types, array.element)?;
                array.stride = narrow(rule.stride(self.footprint(types, array.element)))?;
            }
            TypeKind::Struct(declared) => {
                let mut free = 0;
                for member in &mut declared.members {
                    // A sampler in an OpenGL uniform struct takes no bytes.
                    member.ty = self.lay_out(types, member.ty)?;
                    if types[member.ty.0 as usize].size.is_some() {
                        let item = self.footprint(types, member.ty);
                        let offset = rule.place(free, item);
                        member.offset = narrow(offset)?;
                        free = rule.after(offset, item);
                    }
                }
                declared.members.retain(|member| types[member.ty.0 as usize].size.is_some());
            }
            _ => return Ok(id),
        }
        let done = measure::push(types, kind)?;
        self.known.set(&Question::LaidOut.of(id), done.0);
        Ok(done)
    }

    #[inline]
    fn fit(&mut self, types: &[Type<'_>], id: TypeId) -> LayoutFit {
        if let Some(known) = self.known.get(&Question::Fit.of(id)) {
            return [LayoutFit::Violates, LayoutFit::WithExplicitOffsets, LayoutFit::Exact]
                [known as usize];
        }
        let rule = self.rule;
        let stride_fit = |stated: Option<u32>, element| match stated {
            Some(stride) if u64::from(stride) == rule.stride(element) => LayoutFit::Exact,
            _ => LayoutFit::Violates,
        };
        let ty = &types[id.0 as usize];
        let fit = match &ty.kind {
            _ if ty.size.is_none() => LayoutFit::Violates,
            TypeKind::Matrix(m) => stride_fit(m.stride, rule.vector(&m.stored_vectors().1)),
            TypeKind::Array(array) => {
                let stride = stride_fit(array.stride, self.footprint(types, array.element));
                stride.min(self.fit(types, array.element))
            }
            TypeKind::Struct(declared) => {
                let in_order = declared.members.is_sorted_by_key(|member| member.offset);
                let mut fit =
                    if in_order { LayoutFit::Exact } else { LayoutFit::WithExplicitOffsets };
                let mut free = 0;
                for member in declared.members_by_offset() {
                    let (item, offset) =
                        (self.footprint(types, member.ty), member.offset.map_or(0, u64::from));
                    if offset < free || rule.place(offset, item) != offset {
                        fit = LayoutFit::Violates;
                    } else if offset != rule.place(free, item) {
                        fit = fit.min(LayoutFit::WithExplicitOffsets);
                    }
                    fit = fit.min(self.fit(types, member.ty));
                    free = rule.after(offset, item);
                }
                fit
            }
            _ => LayoutFit::Exact,
        };
        self.known.set(&Question::Fit.of(id), fit as u32);
        fit
    }
}

/// The search for an order is quadratic, so it stops here.
const MOST_MEMBERS_TO_ORDER: usize = 1024;

impl Module<'_> {
    /// Adds a copy of `ty` with the offsets and strides that `rule` gives it, whatever the module
    /// states. Matrices keep their order; members that take no bytes, such as samplers, are left out.
    ///
    /// # Errors
    ///
    /// When the result would exceed [`limits::TYPE_BYTES`](crate::limits::TYPE_BYTES).
    pub fn lay_out(&mut self, ty: TypeId, rule: LayoutRule) -> Result<TypeId, Error> {
        Layouter::new(rule).lay_out(&mut self.types, ty).map_err(|kind| Error::new(kind, 0))
    }

    /// How well the stated layout of `ty` agrees with `rule`. A block often satisfies several.
    #[inline]
    pub fn layout_fit(&self, ty: TypeId, rule: LayoutRule) -> LayoutFit {
        Layouter::new(rule).fit(&self.types, ty)
    }

    /// An order in which the members of a laid-out struct end earlier under `rule`.
    ///
    /// The search is greedy, and is not tried on more than 1,024 members. A runtime array stays last.
    #[inline]
    pub fn tighter_order(&self, ty: TypeId, rule: LayoutRule) -> Option<MemberOrder> {
        let members = &self.as_struct(ty)?.members;
        if members.len() > MOST_MEMBERS_TO_ORDER {
            return None;
        }
        let mut layouter = Layouter::new(rule);
        let footprints = members.iter().map(|member| layouter.footprint(&self.types, member.ty));
        let mut left: Vec<_> = footprints.enumerate().collect();
        // A block that starts late, as push constants may, does so on purpose.
        let start = members.iter().filter_map(|member| member.offset).min()?;
        let (mut free, mut end, mut order) = (u64::from(start), 0, Vec::new());
        while let Some(best) = (0..left.len()).min_by_key(|&candidate| {
            let item = left[candidate].1;
            (item.size == 0, rule.place(free, item), Reverse(item.alignment))
        }) {
            let (index, item) = left.remove(best);
            let offset = rule.place(free, item);
            (free, end) = (rule.after(offset, item), offset + item.size);
            order.push(index);
        }
        let size = u32::try_from(end).ok()?;
        (size < self[ty].size?).then_some(MemberOrder { members: order, size })
    }
}
