//! Laying types out by a rule, and holding their stated layouts against one.

use super::layout_rule::{Footprint, LayoutRule};
use crate::{
    error::{Error, ErrorKind},
    model::{Module, Struct, TypeArena, TypeId, TypeKind},
};
use alloc::{collections::BTreeMap, vec::Vec};
use core::cmp::Reverse;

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

/// Applies one rule to the types of an arena, visiting each once.
pub(crate) struct Layouter {
    rule: LayoutRule,
    footprints: BTreeMap<TypeId, Footprint>,
    laid_out: BTreeMap<TypeId, TypeId>,
    fits: BTreeMap<TypeId, LayoutFit>,
}

impl Layouter {
    pub fn new(rule: LayoutRule) -> Self {
        Self { rule, footprints: BTreeMap::new(), laid_out: BTreeMap::new(), fits: BTreeMap::new() }
    }

    fn footprint(&mut self, types: &TypeArena<'_>, id: TypeId) -> Footprint {
        if let Some(&known) = self.footprints.get(&id) {
            return known;
        }
        let size = types[id].size.map_or(0, u64::from);
        let of_parts = match &types[id].kind {
            TypeKind::Vector(vector) => return self.rule.vector(*vector),
            TypeKind::Matrix(matrix) => self.rule.vector(matrix.stored_vectors().1).alignment,
            TypeKind::Array(array) => self.footprint(types, array.element).alignment,
            TypeKind::Struct(declared) => {
                let members = declared.members.iter();
                members.map(|member| self.footprint(types, member.ty).alignment).max().unwrap_or(1)
            }
            _ => return Footprint { size, alignment: size.max(1), aggregate: false },
        };
        let alignment = self.rule.aggregate_alignment(of_parts);
        *self.footprints.entry(id).or_insert(Footprint { size, alignment, aggregate: true })
    }

    /// Adds a copy of a type with the rule's offsets and strides.
    pub fn lay_out(&mut self, types: &mut TypeArena<'_>, id: TypeId) -> Result<TypeId, ErrorKind> {
        if let Some(&done) = self.laid_out.get(&id) {
            return Ok(done);
        }
        let narrow = |bytes: u64| u32::try_from(bytes).map(Some).map_err(|_| ErrorKind::TOO_LARGE);
        let rule = self.rule;
        let mut kind = types[id].kind.clone();
        match &mut kind {
            TypeKind::Matrix(matrix) => {
                matrix.stride = narrow(rule.stride(rule.vector(matrix.stored_vectors().1)))?;
            }
            TypeKind::Array(array) => {
                array.element = self.lay_out(types, array.element)?;
                array.stride = narrow(rule.stride(self.footprint(types, array.element)))?;
                array.literal_stride = array.stride;
            }
            TypeKind::Struct(declared) => {
                let mut free = 0;
                for member in &mut declared.members {
                    // A sampler in an OpenGL uniform struct takes no bytes.
                    member.ty = self.lay_out(types, member.ty)?;
                    if types[member.ty].size.is_some() {
                        let item = self.footprint(types, member.ty);
                        let offset = rule.place(free, item);
                        member.offset = narrow(offset)?;
                        member.literal_offset = member.offset;
                        free = rule.after(offset, item);
                    }
                }
                declared.members.retain(|member| types[member.ty].size.is_some());
            }
            _ => return Ok(id),
        }
        let done = types.add(kind)?;
        self.laid_out.insert(id, done);
        Ok(done)
    }

    fn fit(&mut self, types: &TypeArena<'_>, id: TypeId) -> LayoutFit {
        if let Some(&known) = self.fits.get(&id) {
            return known;
        }
        let rule = self.rule;
        let stride_fit = |stated: Option<u32>, element| match stated {
            Some(stride) if u64::from(stride) == rule.stride(element) => LayoutFit::Exact,
            _ => LayoutFit::Violates,
        };
        let fit = match &types[id].kind {
            _ if types[id].size.is_none() => LayoutFit::Violates,
            TypeKind::Matrix(m) => stride_fit(m.stride, rule.vector(m.stored_vectors().1)),
            TypeKind::Array(array) => {
                let stride = stride_fit(array.stride, self.footprint(types, array.element));
                stride.min(self.fit(types, array.element))
            }
            TypeKind::Struct(declared) => self.struct_fit(types, declared),
            _ => LayoutFit::Exact,
        };
        self.fits.insert(id, fit);
        fit
    }

    fn struct_fit(&mut self, types: &TypeArena<'_>, declared: &Struct<'_>) -> LayoutFit {
        let in_order = declared.members.is_sorted_by_key(|member| member.offset);
        let mut fit = if in_order { LayoutFit::Exact } else { LayoutFit::WithExplicitOffsets };
        let mut free = 0;
        for member in declared.members_by_offset() {
            let item = self.footprint(types, member.ty);
            let offset = member.offset.map_or(0, u64::from);
            if offset < free || self.rule.place(offset, item) != offset {
                return LayoutFit::Violates;
            }
            if offset != self.rule.place(free, item) {
                fit = fit.min(LayoutFit::WithExplicitOffsets);
            }
            fit = fit.min(self.fit(types, member.ty));
            free = self.rule.after(offset, item);
        }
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
    pub fn layout_fit(&self, ty: TypeId, rule: LayoutRule) -> LayoutFit {
        Layouter::new(rule).fit(&self.types, ty)
    }

    /// An order in which the members of a laid-out struct end earlier under `rule`.
    ///
    /// The search is greedy, and is not tried on more than 1,024 members. A runtime array stays last.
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
