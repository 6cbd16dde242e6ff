//! The parts for what is bound.

use super::{
    blocks,
    part::{Part, Place, visibility},
};
use crate::model::{
    ModulePath, RegisterClass,
    pipeline::{Layout, Pipeline, PipelineKind, Resource, StageId},
    plan::PipelinePlan,
};
use spirv_reflect_core::DescriptorKind;
use std::collections::{BTreeMap, HashMap};

/// Where to find the resources of a layout that pipelines share.
#[derive(Default)]
pub(super) struct Sharing<'p> {
    sets: HashMap<&'p ModulePath, &'p Pipeline<'p>>,
    /// By the first pipeline of those that share a whole layout.
    layouts: HashMap<&'p ModulePath, FirstDeclarations<'p>>,
}

/// By set and binding.
type FirstDeclarations<'p> = BTreeMap<(u32, Option<u32>), Declaration<'p>>;

/// A resource with the pipeline or the shared set to whose stages and shapes it refers.
#[derive(Clone, Copy)]
struct Declaration<'p> {
    resource: &'p Resource,
    owner: &'p Pipeline<'p>,
}

fn declarations<'p>(owner: &'p Pipeline<'p>) -> impl Iterator<Item = Declaration<'p>> {
    owner.resources.iter().map(move |resource| Declaration { resource, owner })
}

impl<'p> Sharing<'p> {
    pub fn of(pipelines: &'p [PipelinePlan<'p>]) -> Self {
        let mut sharing = Self::default();
        for PipelinePlan { linked, .. } in pipelines {
            if linked.kind == PipelineKind::SharedSet {
                sharing.sets.insert(&linked.module, linked);
            } else if let Some(first) = &linked.layout.first_sharer {
                let layout = sharing.layouts.entry(first).or_default();
                for declared in declarations(linked) {
                    let Resource { set, binding, .. } = *declared.resource;
                    layout.entry((set, binding)).or_insert(declared);
                }
            }
        }
        sharing
    }

    /// Those that a pipeline declares, and those of all that share its sets or its layout.
    pub fn resources_of(&self, pipeline: &Pipeline<'_>) -> (Vec<Part>, Vec<Part>) {
        let layout = &pipeline.layout;
        let declared = pipeline.resources.iter().chain(&pipeline.shared_resources);
        let declared = declared.map(|resource| Declaration { resource, owner: pipeline });
        let sets = layout.shared_sets.values().filter_map(|home| self.sets.get(home));
        let sharers = layout.first_sharer.iter().filter_map(|first| self.layouts.get(first));
        let of_sharers = sharers.flat_map(BTreeMap::values).copied();
        let shared = sets.flat_map(|set| declarations(set)).chain(of_sharers);
        (
            declared.flat_map(|found| found.parts(layout)).collect(),
            shared.flat_map(|found| found.parts(layout)).collect(),
        )
    }
}

impl Declaration<'_> {
    /// A sampler on a texture's binding is a part of its own, since it stays when the texture goes.
    fn parts(self, layout: &Layout) -> Vec<Part> {
        let Self { resource, owner } = self;
        let mut part = self.with_type(self.binding(layout));
        part.need(resource.reads.then_some("to be read"));
        part.need(resource.writes.then_some("to be written"));
        if resource.kind == DescriptorKind::Sampler {
            part = part.with("comparison", resource.hints.compares_depth);
        } else {
            part.need(resource.hints.compares_depth.then_some("depth comparisons"));
        }
        if let Some(block) = resource.block.filter(|_| !owner.is_byte_buffer(resource)) {
            let dialect = owner[resource.stages[0]].shader.dialect;
            part = blocks::holding(part, block.shape, &owner.shapes, dialect);
        }
        let sampler = self.sampler_name().map(|name| {
            let named = Part { label: name.clone(), names: vec![name], ..part.clone() };
            Part { properties: Vec::new(), class: Some(RegisterClass::S), ..named }
                .with("type", "sampler")
        });
        [part].into_iter().chain(sampler).collect()
    }

    fn sampler_name(self) -> Option<String> {
        /// A shared set may have thousands of stages, and is looked at for each of its pipelines.
        const MOST_STAGES: usize = 16;
        let Resource { set, binding, kind, ref stages, .. } = *self.resource;
        if kind != DescriptorKind::CombinedImageSampler {
            return None;
        }
        stages.iter().take(MOST_STAGES).find_map(|&id| {
            let shader = self.owner[id].shader;
            let sampler = shader.module.descriptors().iter().find(|found| {
                found.kind == DescriptorKind::Sampler
                    && (found.set.unwrap_or(0), found.binding) == (set, binding)
            })?;
            Some(shader.resource_name(&sampler.name))
        })
    }

    /// Its names and its place, and what the layout says of that place.
    fn binding(self, layout: &Layout) -> Part {
        let resource = self.resource;
        let is_wgsl = |&id: &StageId| self.owner[id].shader.wgsl.is_some();
        let mut part = Part { names: resource.names.clone(), ..Part::optional(&resource.names[0]) };
        part.place = resource.binding.map(|binding| Place::Binding { set: resource.set, binding });
        part.class = Some(RegisterClass::of(resource.kind, resource.writes));
        part.rules.is_used = !resource.users.is_empty();
        if resource.is_register && !resource.stages.iter().any(is_wgsl) {
            let set = resource.set;
            let mut moves = self.owner[resource.stages[0]].shader.moved_registers.iter();
            let moved = moves.find(|(from, to)| (from.set, Some(**to)) == (set, resource.binding));
            let number = moved.map(|(from, _)| from.number).or(resource.binding);
            part.compiled_place = number.map(|binding| Place::Binding { set, binding });
        }

        let mut slots = layout.slots.iter();
        let slot = slots.find(|slot| {
            (slot.set, Some(slot.binding)) == (resource.set, resource.binding)
                && slot.holds(resource.kind)
        });
        if let Some(slot) = slot {
            part.offer(visibility(slot.stages));
            let count = slot.capacity().unwrap_or(u32::MAX);
            part.offers.insert("descriptors".into(), count.into());
        }
        part.need(visibility(self.owner.stage_flags(&resource.users)));
        if let Some(length) = resource.indexed_length.filter(|_| part.rules.is_used) {
            part.need_amount("descriptors", length.into());
        }
        part
    }

    fn with_type(self, part: Part) -> Part {
        let resource = self.resource;
        let mut part = match resource.block {
            Some(_) => {
                let count = resource.count.map_or("unbounded".into(), |count| count.to_string());
                let is_bytes = self.owner.is_byte_buffer(resource);
                let kind = if is_bytes { "byte buffer" } else { resource.kind.name() };
                let handles = self.owner.handles_in(resource).map_or("none", |kind| kind.name());
                part.with("type", kind.replace('_', " "))
                    .with("count", count)
                    .with("handles", handles)
            }
            None => part.with("type", &resource.type_name),
        };
        if let Some(image) = resource.image {
            part = match resource.hints {
                hints if hints.is_bgra => part.with("format", "Bgra8"),
                hints if hints.is_external => part.with("format", "external"),
                _ => part.with("format", image.format),
            };
        }
        match resource.image_type.and_then(|image| image.input_attachment_index) {
            Some(index) => part.with("input attachment", index),
            None => part,
        }
    }
}
