//! Bind groups whose entries ask for no more than wgpu would derive from the same stages.

use super::{
    binding_types::{BindingType, Circumstances, Unbindable, binding_type},
    filtering::Filtering,
    items::{Entry, EntryArray, Group},
    usage::{Place, Reading, Usage},
};
use crate::{
    backend::api_modules::Refusal,
    diagnostics::code,
    model::{
        ModulePath,
        pipeline::{BindingSlot, Pipeline},
        types::Ty,
    },
    names::{Case, Namespace},
};
use spirv_reflect_core::{DescriptorKind, Stage};

/// A binding as the API-neutral plan has it.
pub(super) struct Planned<'p> {
    pub slot: &'p BindingSlot,
    pub field: String,
    pub contents: Option<&'p Ty>,
}

/// The stages that a group is for, and the settings of all their bindings.
pub(super) struct GroupPlanner<'p> {
    pub usage: &'p Usage,
    pub filtering: &'p Filtering<'p>,
    pub pipeline: &'p Pipeline<'p>,
}

impl GroupPlanner<'_> {
    /// `bindings` are of one set, and not empty.
    pub fn group(&self, home: &ModulePath, bindings: &[Planned<'_>]) -> Result<Group, Refusal> {
        let mut builders = Namespace::new(Case::Screaming);
        let entries = bindings.iter().map(|planned| {
            self.entry(planned, &mut builders).map_err(|(what, help)| {
                Refusal::new(format!("{} is {what}", code(&planned.slot.name)), help)
            })
        });
        let index = bindings[0].slot.set;
        let entries = entries.collect::<Result<_, _>>()?;
        Ok(Group { index, home: home.clone(), label: format!("{home}::set{index}"), entries })
    }

    fn entry(&self, planned: &Planned<'_>, builders: &mut Namespace) -> Result<Entry, Unbindable> {
        let slot = planned.slot;
        let unbounded = ("an unbounded array", "set its length with `array_bound`");
        let count = slot.capacity().ok_or(unbounded)?;
        let ty = match self.type_for_users(slot) {
            Some(ty) => ty,
            None => binding_type(&self.as_declared(slot), self.circumstances(slot))?,
        };
        Ok(Entry {
            binding: slot.binding,
            name: slot.name.clone(),
            field: planned.field.clone(),
            ty,
            is_disputed: self.is_disputed(slot),
            visibility: self.visibility(slot, ty),
            array: slot.is_array.then(|| EntryArray {
                count,
                is_open: slot.count.is_none() || slot.is_partially_bound,
                is_partially_bound: slot.is_partially_bound,
            }),
            contents: planned.contents.cloned(),
            builder: ty.has_builder().then(|| builders.take(&planned.field)),
            queried_array: self.usage.used(place(slot)).find_map(|reading| reading.queried_array),
        })
    }

    /// Whether stages use this binding in ways that no one type serves.
    pub fn is_disputed(&self, slot: &BindingSlot) -> bool {
        self.usage.used(place(slot)).next().is_some() && self.type_for_users(slot).is_none()
    }

    /// Whether stages use this binding as different types, or buffers of different sizes.
    pub fn is_read_differently(&self, slot: &BindingSlot) -> bool {
        let mut types = self.types_of_users(slot);
        types.next().is_some_and(|first| types.any(|other| other != first))
    }

    /// Whether wgpu takes a binding of this type for these stages.
    pub fn accepts(&self, slot: &BindingSlot, ty: BindingType) -> bool {
        self.types_of_users(slot)
            .all(|wanted| wanted.is_some_and(|wanted| ty.serving(wanted) == Some(ty)))
    }

    fn types_of_users(&self, slot: &BindingSlot) -> impl Iterator<Item = Option<BindingType>> {
        let given = self.circumstances(slot);
        self.usage.used(place(slot)).map(move |reading| binding_type(reading, given).ok())
    }

    fn type_for_users(&self, slot: &BindingSlot) -> Option<BindingType> {
        self.types_of_users(slot).reduce(|a, b| a?.serving(b?))?
    }

    fn as_declared(&self, slot: &BindingSlot) -> Reading {
        let alike = self.usage.declared(place(slot)).filter(|declared| declared.kind == slot.kind);
        let size = alike.map(|declared| declared.size).max().unwrap_or(slot.min_size);
        let BindingSlot { kind, image, reads, writes, hints, .. } = *slot;
        let name = slot.name.clone();
        let returns_vertices = false;
        Reading {
            name,
            kind,
            image,
            reads,
            writes,
            hints,
            returns_vertices,
            size,
            queried_array: None,
            users: 0,
        }
    }

    fn circumstances(&self, slot: &BindingSlot) -> Circumstances {
        let is_filtering = match slot.kind {
            DescriptorKind::Sampler => self.filtering.sampler_filters(self.pipeline, place(slot)),
            _ => self.filtering.texture_is_filtered(self.pipeline, place(slot)),
        };
        // Where a stage uses it and the builder is silent, that stage's own reading decides.
        let is_read_from_shader =
            self.usage.declared(place(slot)).any(|reading| reading.hints.compares_depth);
        Circumstances {
            is_dynamic: slot.is_dynamic,
            compares_depth: slot.hints.compares_depth && !is_read_from_shader,
            is_filtering,
        }
    }

    /// A vertex stage sees what is writable only with a feature, so only if it has to.
    fn visibility(&self, slot: &BindingSlot, ty: BindingType) -> u32 {
        let users = self.usage.used(place(slot)).fold(0, |all, reading| all | reading.users);
        let idle_vertex = if ty.is_writable() { Stage::Vertex.vk_flag() } else { 0 };
        let in_wgpu = STAGES.iter().fold(0, |all, stage| all | stage.vk_flag());
        let present = self.usage.stages | ORDINARY_STAGES;
        (slot.stages & present & !idle_vertex | users) & in_wgpu
    }
}

pub(super) const STAGES: [Stage; 5] =
    [Stage::Vertex, Stage::Fragment, Stage::Compute, Stage::Task, Stage::Mesh];

/// Those that need no feature.
const ORDINARY_STAGES: u32 =
    Stage::Vertex.vk_flag() | Stage::Fragment.vk_flag() | Stage::Compute.vk_flag();

pub(super) fn place(slot: &BindingSlot) -> Place {
    (slot.set, slot.binding)
}
