//! Constants for resources, push constants, sets and the pipeline's layout.

use super::{
    Planner,
    items::{Binding, Item, ItemPath, Range, Set},
    naming::{Scope, Scopes, move_clashes_to_stages},
    structs::docs,
    types::Ty,
};
use crate::{
    collections::{IntoVec, PushAll},
    diagnostics::code,
    link::{Pipeline, Resource, Slot, shapes::ShapeId},
    names::Case,
};

/// The constants of one resource or push-constant block: one for each declared name.
pub(super) struct Constants {
    pub scope: Scope,
    pub names: Vec<String>,
}

pub(super) fn sole_part(parts: &[usize]) -> Scope {
    if let [only] = parts { Some(*only) } else { None }
}

/// For each resource, then for each push-constant block.
pub(super) fn name_constants(
    pipeline: &Pipeline,
    scopes: &mut Scopes,
    settings: &crate::config::Settings,
) -> Vec<Constants> {
    let mut all = Vec::new();
    for resource in &pipeline.resources {
        all.push((&resource.names, &resource.parts, resource.is_disputed));
    }
    for block in &pipeline.push_blocks {
        all.push((&block.names, &block.parts, block.is_disputed));
    }
    let sole_parts = all.iter().map(|(_, parts, _)| sole_part(parts)).into_vec();
    let renamed = |name, part: Scope| {
        let module = part.map_or(&pipeline.module, |part| &pipeline.parts[part].module);
        settings.names.renamed(module, name, Case::Screaming).to_string()
    };
    let mut wanted = Vec::new();
    for ((names, _, is_disputed), &part) in all.iter().zip(&sole_parts) {
        wanted.push((part.filter(|_| *is_disputed), renamed(&names[0], part)));
    }
    move_clashes_to_stages(Case::Screaming, &mut wanted, &sole_parts);
    let mut constants = Vec::new();
    for (index, first) in scopes.take_all(Case::Screaming, &wanted).into_iter().enumerate() {
        let (scope, mut names) = (wanted[index].0, vec![first]);
        for alias in &all[index].0[1..] {
            names.push_all(scopes.values(scope).take_if_free(&renamed(alias, scope)));
        }
        constants.push(Constants { scope, names });
    }
    constants
}

impl From<&Slot> for Binding {
    fn from(slot: &Slot) -> Self {
        let &Slot { set, binding, kind, is_dynamic, stages, reads, writes, .. } = slot;
        Self {
            set,
            binding,
            kind,
            is_dynamic,
            count: slot.count.or(slot.bound).unwrap_or(0),
            stages,
            reads,
            writes,
        }
    }
}

/// One binding for each kind in a set, with the total count.
pub(super) fn pool_sizes(slots: &[Slot]) -> Vec<Binding> {
    let mut totals: Vec<Binding> = Vec::new();
    for slot in slots {
        let value = Binding::from(slot);
        match totals
            .iter_mut()
            .find(|total| (total.kind, total.is_dynamic) == (value.kind, value.is_dynamic))
        {
            Some(total) => total.count = total.count.saturating_add(value.count),
            None => totals.push_all((value.count > 0).then_some(value)),
        }
    }
    totals
}

impl Planner<'_, '_> {
    pub(super) fn plan_bindings(&mut self) {
        let pipeline = self.pipeline;
        for (resource, constants) in pipeline.resources.iter().zip(self.constants) {
            self.add_aliases(
                resource.block.map(|(shape, _)| shape),
                &resource.block_names,
                constants.scope,
            );
            let Some(value) = self.binding(resource) else { continue };
            let kind = resource.kind.name().replace('_', " ");
            let what = code(format!("{} {}", resource.type_name, resource.names[0]).trim_start());
            let unbounded = if value.count == 0 {
                " The array is unbounded: its `count` is 0 until the builder's `array_bound` sets \
                 it."
            } else {
                ""
            };
            let docs = docs(
                &resource.comment,
                format!(
                    "The {kind} {what}: set {}, binding {}.{unbounded}",
                    value.set, value.binding
                ),
            );
            for name in &constants.names {
                let contents =
                    resource.block.map(|(shape, hash)| (self.layouts.contents(shape), hash));
                self.add(
                    constants.scope,
                    Item::Binding { name: name.clone(), docs: docs.clone(), value, contents },
                );
            }
        }
        for (block, constants) in
            pipeline.push_blocks.iter().zip(&self.constants[pipeline.resources.len()..])
        {
            self.add_aliases(Some(block.shape), &block.block_names, constants.scope);
            let stages = pipeline
                .push_ranges
                .iter()
                .find(|range| range.overlaps(&block.range))
                .map_or(0, |range| range.stages);
            let range = Range { stages, ..block.range.into() };
            for name in &constants.names {
                let docs = vec![format!("The push constants {}.", code(&block.names[0]))];
                self.add(
                    constants.scope,
                    Item::PushConstant {
                        name: name.clone(),
                        docs,
                        ty: self.layouts.contents(block.shape),
                        range,
                    },
                );
            }
        }
        for slots in pipeline
            .slots
            .chunk_by(|a, b| a.set == b.set)
            .filter(|slots| !pipeline.broken_sets.contains(&slots[0].set))
        {
            self.plan_set(slots);
        }
    }

    /// Every name that a merged block was declared under names its struct.
    fn add_aliases(&mut self, shape: Option<ShapeId>, names: &[String], scope: Scope) {
        let Some(target) = shape.and_then(|shape| self.layouts.plans[shape]) else { return };
        for name in names {
            if *name != self.plan.structs[target].shader_name.0 {
                if let Some(name) = self.scopes.types(scope).take_if_free(name) {
                    self.add(scope, Item::Alias { name, target });
                }
            }
        }
    }

    fn binding(&self, resource: &Resource) -> Option<Binding> {
        let (set, binding, slots) = (resource.set, resource.binding?, &self.pipeline.slots);
        let &Resource { kind, reads, writes, .. } = resource;
        let slot = slots
            .binary_search_by_key(&(set, binding), |slot| (slot.set, slot.binding))
            .ok()
            .map(|index| &slots[index]);
        Some(match slot.filter(|slot| slot.kind == kind) {
            Some(slot) => Binding { reads, writes, ..slot.into() },
            None => {
                let (count, stages) =
                    (resource.count.unwrap_or(0), self.pipeline.stage_flags(&resource.parts));
                Binding { set, binding, kind, is_dynamic: false, count, stages, reads, writes }
            }
        })
    }

    /// The indices of this pipeline's own resources on a slot.
    pub(super) fn resources_on(&self, slot: &Slot) -> Vec<usize> {
        let resources = &self.pipeline.resources;
        let place = |r: &Resource| {
            (r.kind == spirv_reflect_core::DescriptorKind::AtomicCounter, r.set, r.binding)
        };
        let wanted = (false, slot.set, Some(slot.binding));
        let range = resources.partition_point(|r| place(r) < wanted)
            ..resources.partition_point(|r| place(r) <= wanted);
        range.filter(|&index| resources[index].kind == slot.kind).into_vec()
    }

    /// What a slot's buffer holds; bytes where declarations differ, or another pipeline has it.
    pub(super) fn contents_on(&self, slot: &Slot) -> Option<Ty> {
        let blocks = self
            .resources_on(slot)
            .into_iter()
            .filter_map(|index| self.pipeline.resources[index].block);
        let mut shapes = blocks.map(|(shape, _)| shape);
        shapes
            .next()
            .filter(|first| shapes.all(|other| other == *first))
            .map(|shape| self.layouts.contents(shape))
    }

    fn plan_set(&mut self, slots: &[Slot]) {
        let mut set =
            Set { index: slots[0].set, bindings: Vec::new(), pool_sizes: pool_sizes(slots) };
        for slot in slots {
            let value = Binding::from(slot);
            let equal = self
                .resources_on(slot)
                .into_iter()
                .find(|&index| self.binding(&self.pipeline.resources[index]) == Some(value));
            let constant = equal.map(|index| {
                let Constants { scope, names } = &self.constants[index];
                (
                    ItemPath { module: self.module_of(*scope).to_vec(), name: names[0].clone() },
                    self.pipeline.resources[index].block.is_some(),
                )
            });
            set.bindings.push((value, constant));
        }
        let module = [&self.pipeline.module[..], &[format!("set{}", set.index)]].concat();
        let module = self.plan.module(&module);
        module.docs = vec![format!("Descriptor set {}.", set.index)];
        module.items.push(Item::Set(set));
    }
}
