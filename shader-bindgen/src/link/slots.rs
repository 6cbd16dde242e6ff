//! What each binding of a set layout holds, with what only the builder can say of it.

use super::{
    Pipeline, Resource,
    push_constants::add_range,
    shapes::{Shape, ShapeId, Shapes},
};
use crate::{
    collections::{IntoVec, PushAll, sort_by},
    diagnostics::Problem,
    diagnostics::Report,
    diagnostics::code,
    model::Shader,
    names::Case,
};
use spirv_reflect_core::{DescriptorKind, Image};

#[derive(Clone)]
pub(crate) struct Slot {
    pub set: u32,
    pub binding: u32,
    /// A name for messages, and for pipelines that share it without declaring it.
    pub name: String,
    pub kind: DescriptorKind,
    /// `None` for an unbounded array, which [`Self::bound`] may then limit.
    pub count: Option<u32>,
    pub bound: Option<u32>,
    pub is_array: bool,
    pub stages: u32,
    pub reads: bool,
    pub writes: bool,
    pub is_dynamic: bool,
    pub is_partially_bound: bool,
    pub is_non_filtering: bool,
    pub compares_depth: bool,
    pub is_atomic: bool,
    /// WGSL's `bgra8unorm`, which SPIR-V cannot name.
    pub is_bgra: bool,
    pub image: Option<Image>,
    /// The fewest bytes that wgpu accepts for a buffer.
    pub min_size: u64,
}

impl Slot {
    /// From resources of one kind on one binding.
    pub(super) fn new(
        resources: &[&Resource],
        pipeline: &Pipeline,
        settings: &crate::config::Settings,
    ) -> Self {
        let mut slots = resources.iter().map(|resource| Self::of_one(resource, pipeline, settings));
        let mut slot = slots.next().expect("a binding is known only from its resources");
        slots.for_each(|other| slot.widen(&other));
        slot
    }

    fn of_one(
        resource: &Resource,
        pipeline: &Pipeline,
        settings: &crate::config::Settings,
    ) -> Self {
        let module = &pipeline.module;
        let mut names: Vec<String> = [&resource.names[..], &resource.block_names].concat();
        for name in &resource.names {
            let renamed = settings.names.renamed(module, name, Case::Screaming);
            names.push_all([Case::Screaming.convert(renamed), Case::Snake.convert(renamed)]);
        }
        let names = names.iter().map(|name| &**name).into_vec();
        let is_uniform = resource.kind == DescriptorKind::UniformBuffer;
        Self {
            set: resource.set,
            binding: resource.binding.unwrap_or(0),
            name: resource.names[0].clone(),
            kind: resource.kind,
            count: resource.count,
            bound: resource
                .count
                .is_none()
                .then(|| settings.pipelines.array_bounds.select(module, &names))
                .flatten()
                .copied(),
            is_array: resource.is_array,
            stages: pipeline.stage_flags(&resource.parts),
            reads: resource.reads,
            writes: resource.writes,
            is_dynamic: resource.block.is_some()
                && settings.pipelines.dynamic_buffers.select(module, &names).is_some(),
            is_partially_bound: settings.pipelines.partially_bound.select(module, &names).is_some(),
            is_non_filtering: settings.pipelines.non_filtering.select(module, &names).is_some(),
            compares_depth: resource.compares_depth
                | settings.pipelines.depth_comparisons.select(module, &names).is_some(),
            is_atomic: resource.is_atomic,
            is_bgra: resource.is_bgra,
            image: resource.image,
            min_size: resource
                .block
                .map_or(0, |(block, _)| min_size(&pipeline.shapes, block, is_uniform)),
        }
    }

    fn widen(&mut self, other: &Slot) {
        self.count = self.count.zip(other.count).map(|(own, other)| own.max(other));
        self.bound = self.bound.max(other.bound);
        self.is_array |= other.is_array;
        self.stages |= other.stages;
        self.reads |= other.reads;
        self.writes |= other.writes;
        self.is_dynamic |= other.is_dynamic;
        self.is_partially_bound |= other.is_partially_bound;
        self.is_non_filtering |= other.is_non_filtering;
        self.compares_depth |= other.compares_depth;
        self.min_size = self.min_size.max(other.min_size);
    }
}

/// A block's size with one element in its runtime array, rounded as WGSL rounds structs.
fn min_size(shapes: &Shapes, block: ShapeId, is_uniform: bool) -> u64 {
    let block = shapes.unwrapped(block);
    let measures = shapes.measures(block);
    let end = match &shapes[block] {
        Shape::Array { stride, .. } => return *stride,
        Shape::Struct(found) => (measures.extent + shapes.tail(found).map_or(0, |tail| tail.2))
            .max(found.origin.0.stated_size),
        _ => measures.extent,
    };
    end.next_multiple_of(if is_uniform { 16 } else { measures.std430_alignment })
}

/// Gives each group of pipelines that the builder names the union of their layouts.
pub(super) fn share_layouts(
    pipelines: &mut [Pipeline],
    shaders: &[Shader],
    report: &mut Report,
    settings: &crate::config::Settings,
) {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for names in &settings.pipelines.shared_layouts {
        let mut members = Vec::new();
        for name in names {
            match pipelines.iter().position(|pipeline| pipeline.is_named(name)) {
                Some(index) => members.push(index),
                None => report.error(Problem::in_settings(
                    format!("`share_layout` names {name:?}, which is not a pipeline"),
                    "give a pipeline's module, such as \"lit\", \"post::blur\" or \"cloth::comp\"",
                )),
            }
        }
        // Groups with a pipeline in common are one group.
        groups.retain(|group| {
            !group.iter().any(|index| members.contains(index)) || {
                members.extend_from_slice(group);
                false
            }
        });
        groups.push(members);
    }
    for members in groups {
        let (mut slots, mut owners): (Vec<Slot>, Vec<usize>) = Default::default();
        let (mut ranges, mut broken_sets) = (Vec::new(), Vec::new());
        for &member in &members {
            let pipeline = &pipelines[member];
            for slot in &pipeline.slots {
                match slots
                    .iter()
                    .position(|known| (known.set, known.binding) == (slot.set, slot.binding))
                {
                    Some(at) if (slots[at].kind, slots[at].count) == (slot.kind, slot.count) => {
                        slots[at].widen(slot)
                    }
                    Some(at) => report.error(disagreement(
                        [(&pipelines[owners[at]], &slots[at]), (pipeline, slot)],
                        shaders,
                    )),
                    None => {
                        slots.push(slot.clone());
                        owners.push(member);
                    }
                }
            }
            pipeline.push_ranges.iter().for_each(|range| add_range(&mut ranges, *range));
            broken_sets.extend_from_slice(&pipeline.broken_sets);
        }
        sort_by(&mut slots, &|a, b| (a.set, a.binding).cmp(&(b.set, b.binding)));
        for member in members {
            let pipeline = &mut pipelines[member];
            (pipeline.slots, pipeline.push_ranges) = (slots.clone(), ranges.clone());
            (pipeline.broken_sets, pipeline.shares_layout) = (broken_sets.clone(), true);
        }
    }
}

fn disagreement(sides: [(&Pipeline, &Slot); 2], shaders: &[Shader]) -> Problem {
    let mut message = format!(
        "pipelines that share a layout disagree on set {}, binding {}",
        sides[0].1.set, sides[0].1.binding
    );
    for (pipeline, slot) in sides {
        let count = slot.count.map_or("unbounded".into(), |count| count.to_string());
        message += &format!(
            "\n{}: {} is {count} of kind {}",
            pipeline.module.join("::"),
            code(&slot.name),
            slot.kind.name()
        );
    }
    Problem::new(
        &shaders[sides[1].0.parts[0].shader].path,
        message,
        "give both the same kind and count, or move one",
    )
}
