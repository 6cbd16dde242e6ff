//! A folder with one ray-generation shader is a pipeline.

use super::names::{descriptions, place};
use crate::{
    config::NameSettings,
    diagnostics::{Problem, Report, WarningKind},
    model::{
        ModulePath, RayTracing,
        pipeline::{Grouping, Pipeline, PipelineKind, PipelineStage},
    },
    names::{Case, Namespace},
};
use spirv_reflect_core::Stage;
use std::{collections::BTreeMap, ptr};

/// Each is the module `ray_tracing` of its folder, and takes the place of the stems' pipelines.
pub(in crate::link) fn add_folder_pipelines(
    pipelines: &mut Vec<Pipeline<'_>>,
    names: &NameSettings,
    report: &mut Report,
) {
    let mut folders: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for pipeline in pipelines.iter().filter(|pipeline| pipeline.kind == PipelineKind::RayTracing) {
        let is_named = pipeline.grouping == Grouping::Chosen;
        for stage in &pipeline.stages {
            folders.entry(folder_of(stage)).or_default().push((stage.clone(), is_named));
        }
    }
    for problem in folders.values().filter_map(|stages| undecided(stages)) {
        report.warn(WarningKind::LeftOut, problem);
    }
    for stages in folders.into_values().filter_map(stages_to_join) {
        let depth = stages[0].shader.label.matches('/').count();
        let folder = stages[0]
            .module
            .iter()
            .take(depth)
            .fold(ModulePath::default(), |path, name| path.child(name));
        pipelines.retain(|pipeline| {
            pipeline.kind != PipelineKind::RayTracing
                || pipeline.grouping == Grouping::Chosen
                || folder_of(&pipeline.stages[0]) != folder_of(&stages[0])
        });
        pipelines.push(folder_pipeline(stages, &folder, pipelines, names));
    }
}

fn folder_of<'s>(stage: &PipelineStage<'s>) -> &'s str {
    stage.shader.label.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// With several ray-generation shaders, it is not plain which of them a lone miss or hit shader serves.
fn undecided(all: &[(PipelineStage<'_>, bool)]) -> Option<Problem> {
    let (generators, others): (Vec<_>, Vec<_>) = all
        .iter()
        .map(|(stage, _)| stage)
        .partition(|stage| stage.stage() == Some(Stage::RayGeneration));
    if generators.len() < 2 || all.iter().any(|(_, is_named)| *is_named) {
        return None;
    }
    let lone =
        others.iter().find(|stage| generators.iter().all(|other| place(other) != place(stage)))?;
    Some(Problem::new(
        &lone.shader.path,
        "it is in no pipeline, since its folder has several ray-generation shaders",
        "list each pipeline's files with `.pipeline(..)` or `--pipeline`",
    ))
}

/// From a folder's stages, once for each pipeline that has them, and whether the builder named
/// that. The ray-generation stage comes first, and is the one in its stem's module.
fn stages_to_join(all: Vec<(PipelineStage<'_>, bool)>) -> Option<Vec<PipelineStage<'_>>> {
    let mut generators =
        all.iter().filter(|(stage, _)| stage.stage() == Some(Stage::RayGeneration));
    let (Some((_, false)), None) = (generators.next(), generators.next()) else { return None };
    let mut stages: Vec<_> = all.into_iter().map(|(stage, _)| stage).collect();
    stages.sort_by_key(|stage| {
        (stage.stage(), &stage.shader.label, stage.entry.map(|entry| &entry.name))
    });
    stages.dedup_by_key(|stage| stage.entry.map(ptr::from_ref));
    stages.iter().any(|stage| place(stage) != place(&stages[0])).then_some(stages)
}

fn folder_pipeline<'s>(
    mut stages: Vec<PipelineStage<'s>>,
    folder: &ModulePath,
    others: &[Pipeline<'s>],
    names: &NameSettings,
) -> Pipeline<'s> {
    let name = free_names(folder, others).take(names.renamed(folder, "ray_tracing", Case::Snake));
    let module = folder.child(name);
    let descriptions = descriptions(&stages);
    let wanted: Vec<_> =
        descriptions.iter().map(|name| names.renamed(&module, name, Case::Snake)).collect();
    for (stage, name) in stages.iter_mut().zip(Namespace::of_modules(false).take_all(&wanted)) {
        stage.module = module.child(name);
    }
    let first = stages[0].clone();
    let ray_tracing = RayTracing { is_folder: true, ..RayTracing::default() };
    Pipeline { stages, ray_tracing, ..Pipeline::new(PipelineKind::RayTracing, module, first) }
}

/// The names that are left for a new module in `parent`.
fn free_names(parent: &ModulePath, pipelines: &[Pipeline<'_>]) -> Namespace {
    let stages = pipelines.iter().flat_map(|pipeline| &pipeline.stages).map(|stage| &stage.module);
    let paths = stages.chain(pipelines.iter().map(|pipeline| &pipeline.module));
    let mut names = Namespace::of_modules(parent.is_empty());
    for name in paths.filter_map(|path| path.strip_prefix(&parent[..])?.first()) {
        if !names.has(name) {
            names.take_exact(name.clone());
        }
    }
    names
}
