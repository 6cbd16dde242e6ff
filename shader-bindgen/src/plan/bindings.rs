//! The constants for resources and push constants.

use super::{
    block_names::{BlockNames, ConstantNames},
    member_types::MemberTypes,
    modules::{Owner, PipelineModules, docs},
    structs::Structs,
};
use crate::{
    diagnostics::code,
    model::{
        items::{Binding, BindingConstant, Item},
        pipeline::{BindingSlot, Pipeline, PushRange, Resource},
        types::{ANY_BYTES, StructPlan, Ty},
    },
};
use std::collections::HashSet;

pub(super) fn plan(
    names: &BlockNames,
    structs: &Structs,
    types: &MemberTypes<'_>,
    modules: &mut PipelineModules<'_>,
) {
    let pipeline = modules.pipeline;
    let mut planned = HashSet::new();
    for (resource, ConstantNames { owner, names }) in
        pipeline.resources.iter().zip(&names.resources)
    {
        if let Some(plan) = resource.block.and_then(|block| structs.get(&block.shape)) {
            add_aliases(plan, &resource.block_names, *owner, modules);
        }
        let Some(value) = binding_of(resource, pipeline) else { continue };
        let mut contents = types.in_buffer(resource, pipeline);
        if pipeline.is_byte_buffer(resource) {
            contents = Some(Ty::Scalar(ANY_BYTES));
        }
        for name in names.iter().filter(|name| planned.insert((*owner, *name))) {
            let docs = docs(&resource.comment, summary(resource, &value));
            let contents = contents.clone();
            let constant = BindingConstant { name: name.clone(), docs, value, contents };
            modules.add(*owner, Item::Binding(constant));
        }
    }
    for (block, ConstantNames { owner, names }) in
        pipeline.push_blocks.iter().zip(&names.push_blocks)
    {
        add_aliases(&structs[&block.shape], &block.block_names, *owner, modules);
        // A push must name every stage that sees its bytes.
        let whole = pipeline.layout.push_ranges.iter().find(|range| range.overlaps(&block.range));
        let range = PushRange { stages: whole.map_or(0, |range| range.stages), ..block.range };
        for name in names {
            let docs = vec![format!("The push constants {}.", code(&block.names[0]))];
            let ty = types.contents(block.shape);
            modules.add(*owner, Item::PushConstant { name: name.clone(), docs, ty, range });
        }
    }
}

fn summary(resource: &Resource, Binding { set, binding, count, .. }: &Binding) -> String {
    let kind = resource.kind.name().replace('_', " ");
    let declaration = code(format!("{} {}", resource.type_name, resource.names[0]).trim_start());
    let unbounded = match count {
        0 => " The array is unbounded: its `count` is 0 until the builder's `array_bound` sets it.",
        _ => "",
    };
    format!("The {kind} {declaration}: set {set}, binding {binding}.{unbounded}")
}

/// Every name that a merged block was declared under names its struct.
fn add_aliases(
    plan: &StructPlan,
    names: &[String],
    owner: Owner,
    modules: &mut PipelineModules<'_>,
) {
    for name in names.iter().filter(|name| **name != plan.shader_name) {
        if let Some(name) = modules.of(owner).types.take_if_free(name) {
            let docs = "Another name that the source has for the same struct.".into();
            modules.add(owner, Item::Alias { name, docs, target: plan.path.clone() });
        }
    }
}

/// `None` for a resource without a binding.
pub(super) fn binding_of(resource: &Resource, pipeline: &Pipeline<'_>) -> Option<Binding> {
    let (&Resource { set, kind, reads, writes, .. }, binding) = (resource, resource.binding?);
    let slots = &pipeline.layout.slots;
    let slot = slots.binary_search_by_key(&(set, binding), |slot| (slot.set, slot.binding)).ok();
    let is_compared = resource.slot.as_ref().is_some_and(|slot| slot.hints.compares_depth);
    let image = resource.image_type.map(|image| if is_compared { image.compared() } else { image });
    Some(match slot.map(|index| &slots[index]).filter(|slot| slot.holds(kind)) {
        Some(slot) => Binding { kind, is_mutable: false, reads, writes, image, ..slot.into() },
        None => {
            let count = resource.count.unwrap_or(0);
            let stages = pipeline.stage_flags(&resource.stages);
            let is_dynamic = false;
            let is_mutable = false;
            Binding {
                set,
                binding,
                kind,
                is_dynamic,
                is_mutable,
                count,
                stages,
                reads,
                writes,
                image,
            }
        }
    })
}

impl From<&BindingSlot> for Binding {
    fn from(slot: &BindingSlot) -> Self {
        let &BindingSlot { set, binding, kind, is_dynamic, stages, reads, writes, .. } = slot;
        let count = slot.capacity().unwrap_or(0);
        let is_mutable = slot.options.is_mutable();
        Self {
            set,
            binding,
            kind,
            is_dynamic,
            is_mutable,
            count,
            stages,
            reads,
            writes,
            image: None,
        }
    }
}
