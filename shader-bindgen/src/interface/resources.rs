//! The parts for what is bound.

use super::{
    blocks,
    part::{Part, Place, visibility},
};
use crate::model::{
    ModulePath,
    pipeline::{Pipeline, PipelineKind, PipelineStage, Resource, StageId},
    plan::PipelinePlan,
};
use spirv_reflect_core::{Descriptor, DescriptorKind};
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

    /// Those that a pipeline declares, and those that its layout has besides.
    pub fn resources_of(&self, pipeline: &'p Pipeline<'p>) -> (Vec<Part>, Vec<Part>) {
        let layout = &pipeline.layout;
        let sets = layout.shared_sets.values().filter_map(|home| self.sets.get(home));
        let (mut declared, mut shared) = (Vec::new(), Vec::new());
        for found in declarations(pipeline).chain(sets.flat_map(|set| declarations(set))) {
            let is_declared = !found.stages_in(&found.resource.stages, pipeline).is_empty();
            if is_declared { &mut declared } else { &mut shared }.extend(found.parts(pipeline));
        }
        let of_sharers = layout.first_sharer.iter().filter_map(|first| self.layouts.get(first));
        for found in of_sharers.flat_map(BTreeMap::values) {
            let place = found.resource.place();
            if pipeline.resources.iter().all(|resource| resource.place() != place) {
                shared.extend(found.parts(pipeline));
            }
        }
        (declared, shared)
    }
}

impl<'p> Declaration<'p> {
    /// The stages of a pipeline that are among some of the owner's.
    fn stages_in(self, ids: &[StageId], pipeline: &Pipeline<'_>) -> Vec<StageId> {
        let is_same = |a: &PipelineStage<'_>, b: &PipelineStage<'_>| {
            let name = |stage: &PipelineStage<'_>| stage.entry.map(|entry| entry.name.to_string());
            a.stage() == b.stage()
                && a.shader.path.as_os_str() == b.shader.path.as_os_str()
                && name(a) == name(b)
        };
        let is_among =
            |id: &StageId| ids.iter().any(|&at| is_same(&self.owner[at], &pipeline[*id]));
        pipeline.stage_ids().filter(is_among).collect()
    }

    /// Those on its binding, each with its name. A shared set may have thousands of stages, so the
    /// first stands for those that are not the pipeline's.
    fn descriptors(self, pipeline: &'p Pipeline<'p>) -> Vec<(&'p Descriptor<'static>, String)> {
        let Resource { set, binding, .. } = *self.resource;
        let stages = pipeline.stages.iter().chain([&self.owner[self.resource.stages[0]]]);
        let mut found = Vec::new();
        for PipelineStage { shader, .. } in stages.flat_map(PipelineStage::forms) {
            for descriptor in shader.module.descriptors() {
                if (descriptor.set.unwrap_or(0), descriptor.binding) == (set, binding) {
                    found.push((descriptor, shader.resource_name(&descriptor.name)));
                }
            }
        }
        found
    }

    /// As one pipeline sees it. A sampler on a texture's binding is a part of its own, since it
    /// stays in use when the texture goes.
    fn parts(self, pipeline: &'p Pipeline<'p>) -> Vec<Part> {
        let Self { resource, owner } = self;
        let mut part = self.with_type(self.binding(pipeline), pipeline);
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
        let mut parts = vec![part];
        if resource.kind == DescriptorKind::CombinedImageSampler {
            for (descriptor, name) in self.descriptors(pipeline) {
                if descriptor.kind == DescriptorKind::Sampler && parts.len() == 1 {
                    let named = Part { label: name.clone(), names: vec![name], ..parts[0].clone() };
                    parts.push(Part { properties: Vec::new(), ..named }.with("type", "sampler"));
                }
            }
        }
        parts
    }

    /// Its names and its place, and what the layout says of that place.
    fn binding(self, pipeline: &Pipeline<'_>) -> Part {
        let resource = self.resource;
        let users = self.stages_in(&resource.users, pipeline);
        let is_wgsl = |&id: &StageId| self.owner[id].shader.wgsl.is_some();
        let mut part = Part { names: resource.names.clone(), ..Part::optional(&resource.names[0]) };
        part.place = resource.binding.map(|binding| Place::Binding { set: resource.set, binding });
        part.rules.is_used = !users.is_empty();
        part.rules.may_shift = resource.is_register && !resource.stages.iter().any(is_wgsl);

        let mut slots = pipeline.layout.slots.iter();
        let slot = slots.find(|slot| {
            (slot.set, Some(slot.binding)) == (resource.set, resource.binding)
                && slot.holds(resource.kind)
        });
        if let Some(slot) = slot {
            part.offer(visibility(slot.stages));
            let count = slot.count.or(slot.bound).unwrap_or(u32::MAX);
            part.offers.insert("descriptors".into(), count.into());
        }
        part.need(visibility(pipeline.stage_flags(&users)));
        if let Some(length) = resource.indexed_length.filter(|_| part.rules.is_used) {
            part.need_amount("descriptors", length.into());
        }
        part
    }

    fn with_type(self, part: Part, pipeline: &'p Pipeline<'p>) -> Part {
        let resource = self.resource;
        let mut part = match resource.block {
            Some(_) => {
                let count = resource.count.map_or("unbounded".into(), |count| count.to_string());
                let is_bytes = self.owner.is_byte_buffer(resource);
                let kind = if is_bytes { "byte buffer" } else { resource.kind.name() };
                part.with("type", kind.replace('_', " ")).with("count", count)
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
        if resource.kind == DescriptorKind::InputAttachment {
            let descriptors = self.descriptors(pipeline);
            let index = descriptors.iter().find_map(|(found, _)| found.input_attachment_index);
            part = part.with("input attachment", index.unwrap_or(0));
        }
        part
    }
}
