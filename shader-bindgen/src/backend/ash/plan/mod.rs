//! The items of the `for_ash` modules.

mod creation;
mod groups;
mod sets;

pub(super) use creation::{Constants, Creation, Kind, WorkgroupSize};
pub(super) use groups::{GroupStages, Groups};
pub(super) use sets::{
    DescriptorType, Home, SetLayout, Slot, Source, Sources, pushes_descriptors,
    uses_descriptor_buffers,
};

use super::requirements::{self, Requirements};
use crate::{
    backend::api_modules::{ApiModules, sets_by_index},
    diagnostics::{Report, WarningKind},
    model::{ModulePath, pipeline::Pipeline, plan::PipelinePlan},
};
use std::rc::Rc;

#[derive(Debug, PartialEq)]
pub(super) enum AshItem {
    Imports,
    PushRanges {
        count: usize,
    },
    /// A set's constants, its type and its writer.
    Set(Rc<SetLayout>),
    /// The re-exports of those, from a shared set's module.
    ImportedSet(Rc<SetLayout>, ModulePath),
    /// What only a shared set has.
    SharedSet(Rc<SetLayout>),
    SetLayouts(Rc<Sources>),
    PipelineLayout {
        sets: usize,
    },
    Stages {
        count: usize,
        /// If stages give one id different types, those that have constants, with their modules.
        owners: Vec<(usize, ModulePath)>,
    },
    /// For stages that have constants of their own.
    SpecializedStages {
        count: usize,
    },
    Specialization {
        entries: usize,
        size: u64,
        /// The stage's index, if its values must not reach other stages.
        owner: Option<usize>,
    },
    VertexInput {
        buffers: usize,
        attributes: usize,
    },
    PipelineType,
    Groups(Groups),
    Creation(Creation),
    Requirements(Requirements),
}

fn add(modules: &mut ApiModules<AshItem>, parent: &ModulePath, item: AshItem) {
    let items = &mut modules.below(parent).items;
    items.extend(items.is_empty().then_some(AshItem::Imports));
    items.push(item);
}

pub(super) fn shared_set(set: &PipelinePlan<'_>, report: &mut Report) -> ApiModules<AshItem> {
    let mut modules = ApiModules::new("ash");
    match sets_by_index(set) {
        Ok(sets) => {
            for layout in sets.into_iter().flatten().map(SetLayout::of) {
                add(&mut modules, &set.linked.module, AshItem::Set(layout.clone()));
                add(&mut modules, &set.linked.module, AshItem::SharedSet(layout));
            }
        }
        Err(refusal) => report.warn(WarningKind::Unsupported, modules.refuse(set, refusal)),
    }
    modules
}

pub(super) fn pipeline(pipeline: &PipelinePlan<'_>, report: &mut Report) -> ApiModules<AshItem> {
    let linked = &pipeline.linked;
    let mut modules = ApiModules::new("ash");
    let mut items = vec![AshItem::PushRanges { count: linked.layout.push_ranges.len() }];
    let sets = sets_by_index(pipeline).map_err(|refusal| {
        report.warn(WarningKind::Unsupported, modules.refuse(pipeline, refusal))
    });
    let sources = sets.ok().map(|sets| Rc::new(Sources::of(sets, linked)));
    items.extend(sources.iter().flat_map(|sources| layout_items(sources, linked)));
    let owners = clashing_owners(linked);
    if pipeline.has_code {
        let count = linked.stages.len();
        items.push(AshItem::Stages { count, owners: owners.clone() });
        let has_own = linked.specializations.iter().any(|group| group.owner.is_some());
        items.extend(has_own.then_some(AshItem::SpecializedStages { count }));
    }
    items.extend(whole_pipeline(pipeline, sources, &mut modules.below(&linked.module).docs));
    items.push(AshItem::Requirements(requirements::of_pipeline(linked, report)));
    items.into_iter().for_each(|item| add(&mut modules, &linked.module, item));

    for constants in &pipeline.specializations {
        let owner =
            owners.iter().find(|(_, module)| *module == constants.module).map(|(index, _)| *index);
        let item = AshItem::Specialization {
            entries: constants.entries.len(),
            size: constants.size,
            owner,
        };
        add(&mut modules, &constants.module, item);
    }
    for input in &linked.vertex_inputs {
        let attributes = input.buffers.iter().map(|buffer| buffer.attributes.len()).sum();
        let item = AshItem::VertexInput { buffers: input.buffers.len(), attributes };
        add(&mut modules, &linked[input.stage].module, item);
    }
    modules
}

fn layout_items(sources: &Rc<Sources>, pipeline: &Pipeline<'_>) -> Vec<AshItem> {
    let sets = sources.layouts().map(|layout| match &layout.set.shared_in {
        Some(home) => AshItem::ImportedSet(layout.clone(), home.clone()),
        None => AshItem::Set(layout.clone()),
    });
    let whole =
        pipeline.is_complete().then_some(AshItem::PipelineLayout { sets: sources.sets.len() });
    sets.chain([AshItem::SetLayouts(sources.clone())]).chain(whole).collect()
}

/// Where a pipeline with a layout cannot be made in one call, the module's `docs` say why.
fn whole_pipeline(
    pipeline: &PipelinePlan<'_>,
    sources: Option<Rc<Sources>>,
    docs: &mut Vec<String>,
) -> Vec<AshItem> {
    let mut items = Vec::from_iter(Groups::of(pipeline).map(AshItem::Groups));
    match sources
        .filter(|_| pipeline.linked.is_complete())
        .map(|source| Creation::of(pipeline, source))
    {
        Some(Ok(creation)) => items.push(AshItem::Creation(creation)),
        Some(Err(reason)) => {
            docs.extend([String::new(), format!("It has no `create_pipeline`, since {reason}.")])
        }
        None => {}
    }
    if !items.is_empty() {
        items.insert(0, AshItem::PipelineType);
    }
    items
}

pub(super) fn has_images(pipeline: &Pipeline<'_>) -> bool {
    pipeline.resources.iter().any(|resource| resource.image_type.is_some())
}

pub(super) fn has_clashing_constants(pipeline: &Pipeline<'_>) -> bool {
    !clashing_owners(pipeline).is_empty()
}

/// The stages with constants of their own, if one's values would be misread by another.
fn clashing_owners(pipeline: &Pipeline<'_>) -> Vec<(usize, ModulePath)> {
    let groups = &pipeline.specializations;
    let mut constants: Vec<_> = groups.iter().flat_map(|group| &group.constants).collect();
    constants.sort_by_key(|constant| constant.id);
    let clashes = constants
        .windows(2)
        .any(|pair| pair[0].id == pair[1].id && pair[0].scalar != pair[1].scalar);
    let owners = groups.iter().filter_map(|group| group.owner).filter(|_| clashes);
    owners.map(|id| (id.0, pipeline[id].module.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Example, strict_report};

    #[test]
    fn only_a_set_with_a_partially_bound_binding_has_flags() {
        let example = Example::new(|builder| builder.partially_bound("albedo"));
        let lit = &example.plan().pipelines[0];
        let mut modules = pipeline(lit, &mut strict_report());
        let flags = modules.below(&lit.linked.module).items.iter().filter_map(|item| match item {
            AshItem::Set(layout) => Some((layout.set.index, layout.binding_flags.clone())),
            _ => None,
        });
        assert_eq!(flags.collect::<Vec<_>>(), [(0, vec![]), (1, vec![vec!["PARTIALLY_BOUND"]])]);
    }
}
