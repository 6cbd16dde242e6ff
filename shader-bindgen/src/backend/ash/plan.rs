//! The items of the `for_ash` modules.

use crate::{
    backend::api_modules::{ApiModules, sets_by_index},
    diagnostics::Report,
    model::{ModulePath, items::SetPlan, pipeline::Pipeline, plan::PipelinePlan},
};
use spirv_reflect_core::{DescriptorKind, Stage};
use std::{ops::Range, rc::Rc};

#[derive(Debug, PartialEq)]
pub(super) enum AshItem {
    Imports,
    PushRanges {
        count: usize,
    },
    SetLayout(SetLayout),
    /// A struct with a field for the bindings at these positions.
    Writer {
        set: Rc<SetPlan>,
        positions: Vec<usize>,
    },
    /// Each set up to the last, with `None` for a gap.
    SetLayouts(Vec<Option<SetLayout>>),
    PipelineLayout {
        sets: usize,
    },
    Stages {
        count: usize,
    },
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

#[derive(Clone, Debug, PartialEq)]
pub(super) struct SetLayout {
    pub set: Rc<SetPlan>,
    /// Some binding has flags.
    pub has_flags: bool,
}

#[derive(Debug, PartialEq)]
pub(super) struct RayTracingGroups {
    pub groups: Vec<ShaderGroup>,
    /// Where the groups of each kind are, by the kind's name.
    pub ranges: Vec<(&'static str, Range<usize>)>,
}

/// By the indices of its stages.
#[derive(Debug, PartialEq)]
pub(super) enum ShaderGroup {
    General(usize),
    /// Closest hit, any hit and intersection.
    Hit([Option<usize>; 3]),
}

pub(super) fn plan(pipeline: &PipelinePlan<'_>, report: &mut Report) -> ApiModules<AshItem> {
    let (linked, mut modules) = (&pipeline.linked, ApiModules::new("ash"));
    let mut items = vec![AshItem::PushRanges { count: linked.layout.push_ranges.len() }];
    match sets_by_index(pipeline) {
        Ok(sets) => items.extend(layout_items(sets, linked)),
        Err(refusal) => modules.refuse(pipeline, refusal, report),
    }
    items.extend(pipeline.has_code.then_some(AshItem::Stages { count: linked.stages.len() }));
    items.extend(ray_tracing_groups(linked).map(AshItem::RayTracingGroups));

    let mut add = |parent: &ModulePath, item| {
        let items = &mut modules.below(parent).items;
        items.extend(items.is_empty().then_some(AshItem::Imports));
        items.push(item);
    };
    items.into_iter().for_each(|item| add(&linked.module, item));
    for own in &pipeline.specializations {
        add(&own.module, AshItem::Specialization { entries: own.entries.len(), size: own.size });
    }
    for input in &linked.vertex_inputs {
        let attributes = input.buffers.iter().map(|buffer| buffer.attributes.len()).sum();
        add(
            &linked[input.stage].module,
            AshItem::VertexInput { buffers: input.buffers.len(), attributes },
        );
    }
    modules
}

fn layout_items(sets: Vec<Option<Rc<SetPlan>>>, pipeline: &Pipeline<'_>) -> Vec<AshItem> {
    let layout = |set: Rc<SetPlan>| SetLayout {
        has_flags: set.bindings.iter().any(|own| own.slot.is_partially_bound),
        set,
    };
    let layouts: Vec<_> = sets.into_iter().map(|set| set.map(layout)).collect();
    let mut items = Vec::new();
    for layout in layouts.iter().flatten() {
        items.push(AshItem::SetLayout(layout.clone()));
        // ash has no tensors, and what another pipeline declares is that one's to write.
        let bindings = layout.set.bindings.iter().enumerate();
        let ours =
            bindings.filter(|(_, own)| own.is_declared && own.slot.kind != DescriptorKind::Tensor);
        let positions: Vec<_> = ours.map(|(position, _)| position).collect();
        items.extend(
            (!positions.is_empty()).then(|| AshItem::Writer { set: layout.set.clone(), positions }),
        );
    }
    let sets = layouts.len();
    items.push(AshItem::SetLayouts(layouts));
    items.extend(pipeline.is_complete().then_some(AshItem::PipelineLayout { sets }));
    items
}

/// Only where it is plain which shaders form the hit group.
fn ray_tracing_groups(pipeline: &Pipeline<'_>) -> Option<RayTracingGroups> {
    let indices = |stage| {
        (0..pipeline.stages.len())
            .filter(move |&index| pipeline.stages[index].stage() == Some(stage))
    };
    let hit_stages = [Stage::ClosestHit, Stage::AnyHit, Stage::Intersection];
    if indices(Stage::RayGeneration).count() == 0
        || hit_stages.iter().any(|&stage| indices(stage).count() > 1)
    {
        return None;
    }
    let general = |stage| indices(stage).map(ShaderGroup::General).collect::<Vec<_>>();
    let hit =
        Some(hit_stages.map(|stage| indices(stage).next())).filter(|stages| *stages != [None; 3]);
    let mut all = RayTracingGroups { groups: Vec::new(), ranges: Vec::new() };
    for (kind, groups) in [
        ("RAY_GENERATION", general(Stage::RayGeneration)),
        ("MISS", general(Stage::Miss)),
        ("HIT", hit.into_iter().map(ShaderGroup::Hit).collect()),
        ("CALLABLE", general(Stage::Callable)),
    ] {
        all.ranges.push((kind, all.groups.len()..all.groups.len() + groups.len()));
        all.groups.extend(groups);
    }
    Some(all)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Example, strict_report};

    #[test]
    fn only_a_set_with_a_partially_bound_binding_has_flags() {
        let example = Example::new(|builder| builder.partially_bound("albedo"));
        let lit = &example.plan().pipelines[0];
        let mut modules = plan(lit, &mut strict_report());
        let flags = modules.below(&lit.linked.module).items.iter().filter_map(|item| match item {
            AshItem::SetLayout(layout) => Some((layout.set.index, layout.has_flags)),
            _ => None,
        });
        assert_eq!(flags.collect::<Vec<_>>(), [(0, false), (1, true)]);
    }
}
