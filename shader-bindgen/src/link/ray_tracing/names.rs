//! Naming stages after their files, so that no other file can change what a name means.

use crate::{
    config::NameSettings,
    model::{
        ModulePath,
        pipeline::{Pipeline, PipelineKind, PipelineStage},
        stages::StageNames,
    },
    names::{Case, Namespace},
};
use std::collections::HashMap;

/// The stem of a stage's file, with the folders before it.
pub(super) fn place<'s>(stage: &PipelineStage<'s>) -> &'s [String] {
    &stage.shader.place
}

/// The name of a stage's entry point, if its file has others.
pub(super) fn entry_name<'s>(stage: &PipelineStage<'s>) -> Option<&'s str> {
    let has_others = stage.shader.module.entry_points().len() > 1;
    stage.entry.map(|entry| &*entry.name).filter(|name| has_others && *name != "main")
}

/// For each stage, the shortest description that no other stage has.
pub(super) fn descriptions(stages: &[PipelineStage<'_>]) -> Vec<String> {
    let candidates = |stage: &PipelineStage<'_>| {
        let (stem, path) = (place(stage).last().map_or("", String::as_str), place(stage).join(" "));
        let kind = stage.stage().and_then(StageNames::of).map_or("", |names| names.suffix);
        let names = match entry_name(stage) {
            Some(entry) => [entry.into(), format!("{stem} {entry}"), format!("{path} {entry}")],
            None => [stem.into(), format!("{stem} {kind}"), format!("{path} {kind}")],
        };
        let by_file = format!("{} {}", stage.shader.label, entry_name(stage).unwrap_or_default());
        names.iter().chain([&by_file]).map(|name| Case::Snake.convert(name)).collect::<Vec<_>>()
    };
    let candidates: Vec<_> = stages.iter().map(candidates).collect();
    let mut takers: HashMap<(usize, &String), usize> = HashMap::new();
    for key in candidates.iter().flat_map(|own| own.iter().enumerate()) {
        *takers.entry(key).or_default() += 1;
    }
    let shortest = |own: &Vec<String>| {
        let unique = own.iter().enumerate().find(|key| takers[key] == 1);
        unique.map_or(&own[own.len() - 1], |(_, name)| name).clone()
    };
    candidates.iter().map(shortest).collect()
}

/// The names that are left for a new module in `parent`.
pub(super) fn free_names(parent: &ModulePath, pipelines: &[Pipeline<'_>]) -> Namespace {
    let stages = pipelines.iter().flat_map(|pipeline| &pipeline.stages).map(|own| &own.module);
    let paths = stages.chain(pipelines.iter().map(|pipeline| &pipeline.module));
    let mut names = Namespace::of_modules(parent.is_empty());
    for name in paths.filter_map(|path| path.strip_prefix(&parent[..])?.first()) {
        if !names.has(name) {
            names.take_exact(name.clone());
        }
    }
    names
}

/// Gives a second name to each stage that its pipeline has taken from another stem or entry point.
pub(in crate::link) fn name_stages(pipelines: &mut [Pipeline<'_>], names: &NameSettings) {
    for at in 0..pipelines.len() {
        if pipelines[at].kind != PipelineKind::RayTracing {
            continue;
        }
        let parent = pipelines[at].stages[0].module.parent();
        let mut free = free_names(&parent, pipelines);
        let pipeline = &mut pipelines[at];
        for (id, description) in pipeline.stage_ids().zip(descriptions(&pipeline.stages)) {
            let stage = &pipeline[id];
            // Within `trace.rgen` and `trace.rmiss`, the kind is what tells the files apart.
            let is_of_own_stem = entry_name(stage).is_none()
                && place(stage)
                    .last()
                    .is_some_and(|stem| Case::Snake.convert(stem) == parent.name())
                && pipeline.stages.iter().filter(|own| own.stage() == stage.stage()).count() == 1;
            if is_of_own_stem || stage.module.name() == description {
                continue;
            }
            let alias = free.take_if_free(names.renamed(&parent, &description, Case::Snake));
            pipeline.ray_tracing.aliases.extend(alias.map(|alias| (id, alias)));
        }
    }
}
