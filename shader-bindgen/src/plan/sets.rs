//! The module of each descriptor set.

use super::{
    bindings::binding_of,
    block_names::{BYTES_SUFFIX, BlockNames},
    member_types::MemberTypes,
    modules::PipelineModules,
    structs::Structs,
};
use crate::{
    model::{
        ItemPath, ModulePath,
        items::{Binding, Item, SetBinding, SetPlan},
        pipeline::{BindingSlot, Pipeline, PipelineKind, Resource},
    },
    names::{Case, Namespace},
};
use std::rc::Rc;

pub(super) fn plan(
    names: &BlockNames,
    structs: &Structs,
    types: &MemberTypes<'_>,
    modules: &mut PipelineModules<'_>,
) -> Vec<Rc<SetPlan>> {
    let pipeline = modules.pipeline;
    let mut sets = Vec::new();
    let all = pipeline.layout.slots.chunk_by(|a, b| a.set == b.set);
    for slots in all.filter(|slots| !pipeline.layout.broken_sets.contains(&slots[0].set)) {
        if let Some(home) = pipeline.layout.shared_sets.get(&slots[0].set) {
            sets.extend(shared_plan(home, slots[0].set, modules));
            continue;
        }
        let declared: Vec<_> =
            slots.iter().map(|slot| resources_on(slot, pipeline, names)).collect();
        let fields = field_names(slots, &declared, pipeline);
        let bindings = slots.iter().zip(declared).zip(fields).map(|((slot, declared), field)| {
            let mut images =
                declared.iter().map(|(resource, _)| binding_of(resource, pipeline)?.image);
            let image = images.next().filter(|first| images.all(|other| other == *first));
            let value = Binding { image: image.flatten(), ..slot.into() };
            let equal =
                declared.iter().find(|(resource, _)| binding_of(resource, pipeline) == Some(value));
            let mut blocks =
                declared.iter().filter_map(|(resource, _)| Some(resource.block?.shape));
            let contents = blocks.next().filter(|first| blocks.all(|other| other == *first));
            let whole_struct =
                contents.and_then(|id| structs.get(&id)).filter(|plan| plan.tail.is_none());
            SetBinding {
                slot: slot.clone(),
                value,
                constant: equal.map(|(resource, path)| {
                    (path.clone(), resource.block.is_some() || value.image.is_some())
                }),
                field,
                is_declared: !declared.is_empty(),
                contents: contents.and_then(|_| {
                    declared.iter().find_map(|(resource, _)| types.in_buffer(resource, pipeline))
                }),
                struct_size: whole_struct.map(|plan| plan.size),
            }
        });
        let index = slots[0].set;
        let shared_in = (pipeline.kind == PipelineKind::SharedSet).then(|| pipeline.module.clone());
        let set = Rc::new(SetPlan {
            index,
            shared_in,
            bindings: bindings.collect(),
            has_counts: slots.iter().all(|slot| slot.capacity().is_some()),
            pool_sizes: pool_sizes(slots),
        });
        let module = modules.all.at(&pipeline.module.child(format!("set{index}")));
        module.docs = vec![format!("Descriptor set {index}.")];
        module.items.push(Item::Set(set.clone()));
        sets.push(set);
    }
    sets
}

fn shared_plan(
    home: &ModulePath,
    index: u32,
    modules: &mut PipelineModules<'_>,
) -> Option<Rc<SetPlan>> {
    match modules.all.at(&home.child(format!("set{index}"))).items.first() {
        Some(Item::Set(plan)) => Some(plan.clone()),
        _ => None,
    }
}

/// The pipeline's own resources on a slot, each with its constant.
fn resources_on<'p>(
    slot: &BindingSlot,
    pipeline: &'p Pipeline<'_>,
    names: &BlockNames,
) -> Vec<(&'p Resource, ItemPath)> {
    let place = (false, slot.set, Some(slot.binding));
    let first = pipeline.resources.partition_point(|resource| resource.place() < place);
    let here = pipeline.resources[first..].iter().take_while(|resource| resource.place() == place);
    let here =
        here.zip(&names.resources[first..]).filter(|(resource, _)| slot.holds(resource.kind));
    here.map(|(resource, constants)| {
        (resource, pipeline.module_of(constants.owner).item(&constants.names[0]))
    })
    .collect()
}

/// Those of the slots that the pipeline declares come first, so that sharing renames none.
fn field_names(
    slots: &[BindingSlot],
    declared: &[Vec<(&Resource, ItemPath)>],
    pipeline: &Pipeline<'_>,
) -> Vec<String> {
    let wanted = declared.iter().filter_map(|here| here.first()).map(|(resource, constant)| {
        let suffix = if pipeline.is_byte_buffer(resource) { BYTES_SUFFIX } else { "" };
        let name = constant.name.strip_suffix(suffix).unwrap_or(&constant.name);
        match constant.module == pipeline.module {
            true => name.into(),
            false => format!("{} {name}", constant.module.name()),
        }
    });
    let mut fields = Namespace::new(Case::Snake);
    let mut names = fields.take_all(&wanted.collect::<Vec<_>>());
    for (index, slot) in slots.iter().enumerate().filter(|(index, _)| declared[*index].is_empty()) {
        names.insert(index, fields.take(&slot.name));
    }
    names
}

fn pool_sizes(slots: &[BindingSlot]) -> Vec<Binding> {
    let mut totals: Vec<Binding> = Vec::new();
    let kind =
        |binding: &Binding| (!binding.is_mutable).then_some((binding.kind, binding.is_dynamic));
    for value in slots.iter().map(Binding::from) {
        match totals.iter_mut().find(|total| kind(total) == kind(&value)) {
            Some(total) => total.count = total.count.saturating_add(value.count),
            None => totals.push(value),
        }
    }
    totals
}
