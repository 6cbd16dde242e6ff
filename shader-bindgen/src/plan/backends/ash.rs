//! The items of the `for_ash` modules.

use super::Writer;
use crate::{
    collections::{IntoVec, PushAll},
    link::Slot,
    plan::{Planner, bindings::pool_sizes, items::Item},
};
use spirv_reflect_core::{DescriptorKind, Stage};

pub(crate) enum AshItem {
    /// The counts are of bindings and of pool sizes.
    SetLayout {
        set: u32,
        bindings: usize,
        pool_sizes: usize,
        partially_bound: Option<Vec<bool>>,
    },
    Writer(Writer<()>),
    PushRanges(usize),
    /// For each set up to the last: whether it has bindings, and whether it has flags.
    SetLayouts(Vec<Option<bool>>),
    /// From this many set layouts.
    PipelineLayout(usize),
    Stages(usize),
    /// The count is of entries, and the size of the data.
    Specialization {
        entries: usize,
        size: u64,
    },
    VertexInput {
        buffers: usize,
        attributes: usize,
    },
    RayTracingGroups(RayTracingGroups),
}

/// Indices of stages, group by group.
pub(crate) struct RayTracingGroups {
    pub before_hit: Vec<usize>,
    /// Closest hit, any hit and intersection.
    pub hit: Option<[Option<usize>; 3]>,
    pub after_hit: Vec<usize>,
    /// Where the ray-generation, miss, hit and callable groups end.
    pub ends: [usize; 4],
}

impl Planner<'_, '_> {
    pub(in crate::plan) fn plan_ash(&mut self) {
        let pipeline = self.pipeline;
        let mut items = vec![AshItem::PushRanges(pipeline.push_ranges.len())];
        if let Some(sets) = self.layout_slots("ash") {
            for slots in sets.iter().filter(|slots| !slots.is_empty()) {
                let flags = Some(slots.iter().map(|slot| slot.is_partially_bound).into_vec())
                    .filter(|flags: &Vec<_>| flags.contains(&true));
                items.push(AshItem::SetLayout {
                    set: slots[0].set,
                    bindings: slots.len(),
                    pool_sizes: pool_sizes(slots).len(),
                    partially_bound: flags,
                });
                // ash has no tensors, and what another pipeline declares is that one's to write.
                let is_ours = |slot: &Slot| {
                    slot.kind != DescriptorKind::Tensor && !self.resources_on(slot).is_empty()
                };
                let writer = self
                    .writer(slots, slots.iter().map(|slot| is_ours(slot).then_some(())).into_vec());
                items.push_all((!writer.fields.is_empty()).then_some(AshItem::Writer(writer)));
            }
            let has_flags = |slots: &Vec<Slot>| slots.iter().any(|slot| slot.is_partially_bound);
            items.push(AshItem::SetLayouts(
                sets.iter().map(|slots| (!slots.is_empty()).then(|| has_flags(slots))).into_vec(),
            ));
            items.push_all(pipeline.is_complete().then_some(AshItem::PipelineLayout(sets.len())));
        }
        items.push_all(self.has_code().then_some(AshItem::Stages(pipeline.parts.len())));
        items.push_all(self.ray_tracing_groups().map(AshItem::RayTracingGroups));
        self.backend_module(&pipeline.module, "ash")
            .items
            .push_all(items.into_iter().map(Item::Ash));

        let mut modules = pipeline.parts.iter().map(|part| &part.module).into_vec();
        modules.push_all((*modules[0] != pipeline.module).then_some(&pipeline.module));
        for module in modules {
            let found = self.plan.module(module).items.iter().filter_map(|item| match item {
                Item::Specialization(plan) => {
                    Some(AshItem::Specialization { entries: plan.entries.len(), size: plan.size })
                }
                Item::VertexBuffers(buffers) => Some(AshItem::VertexInput {
                    buffers: buffers.len(),
                    attributes: buffers.iter().map(|buffer| buffer.attributes.len()).sum(),
                }),
                _ => None,
            });
            for item in found.into_vec() {
                self.backend_module(module, "ash").items.push(Item::Ash(item));
            }
        }
    }

    /// Only where it is plain which shaders form the hit group.
    fn ray_tracing_groups(&self) -> Option<RayTracingGroups> {
        let (mut generation, mut miss, mut after_hit) = (Vec::new(), Vec::new(), Vec::new());
        let mut hit = [None; 3];
        for (index, part) in self.pipeline.parts.iter().enumerate() {
            match part.stage? {
                Stage::RayGeneration => generation.push(index),
                Stage::Miss => miss.push(index),
                Stage::Callable => after_hit.push(index),
                Stage::ClosestHit if hit[0].is_none() => hit[0] = Some(index),
                Stage::AnyHit if hit[1].is_none() => hit[1] = Some(index),
                Stage::Intersection if hit[2].is_none() => hit[2] = Some(index),
                _ => return None,
            }
        }
        let hit = (hit != [None; 3]).then_some(hit);
        let miss_end = generation.len() + miss.len();
        let hit_end = miss_end + usize::from(hit.is_some());
        let ends = [generation.len(), miss_end, hit_end, hit_end + after_hit.len()];
        self.pipeline.is_complete().then(|| RayTracingGroups {
            before_hit: [generation, miss].concat(),
            hit,
            after_hit,
            ends,
        })
    }
}
