//! Naming stages after their files, so that no other file can change what a name means.

use crate::{
    model::{pipeline::PipelineStage, stages::StageNames},
    names::Case,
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
        let stem = place(stage).last().map_or("", String::as_str);
        let path = place(stage).join(" ");
        let kind = suffix(stage);
        let names = match entry_name(stage) {
            Some(entry) => [entry.into(), format!("{stem} {entry}"), format!("{path} {entry}")],
            None => [stem.into(), format!("{stem} {kind}"), format!("{path} {kind}")],
        };
        let by_file = format!("{} {}", stage.shader.label, entry_name(stage).unwrap_or_default());
        names.iter().chain([&by_file]).map(|name| Case::Snake.convert(name)).collect::<Vec<_>>()
    };
    let candidates: Vec<_> = stages.iter().map(candidates).collect();
    let mut takers: HashMap<(usize, &String), usize> = HashMap::new();
    for key in candidates.iter().flat_map(|of_stage| of_stage.iter().enumerate()) {
        *takers.entry(key).or_default() += 1;
    }
    let shortest = |of_stage: &Vec<String>| {
        let unique = of_stage.iter().enumerate().find(|key| takers[key] == 1);
        unique.map_or(&of_stage[of_stage.len() - 1], |(_, name)| name).clone()
    };
    candidates.iter().map(shortest).collect()
}

/// What to call the modules of a pipeline's stages, inside the module `parent`.
pub(in crate::link) fn stage_names(stages: &[PipelineStage<'_>], parent: &str) -> Vec<String> {
    let mut names = descriptions(stages);
    for (name, stage) in names.iter_mut().zip(stages) {
        // Within `trace.rgen` and `trace.rmiss`, the kind is what tells the files apart.
        let has_parents_stem = entry_name(stage).is_none()
            && place(stage).last().is_some_and(|stem| Case::Snake.convert(stem) == parent);
        let is_only_one = stages.iter().filter(|other| other.stage() == stage.stage()).count() == 1;
        if has_parents_stem && is_only_one {
            *name = suffix(stage).into();
        }
    }
    names
}

fn suffix(stage: &PipelineStage<'_>) -> &'static str {
    stage.stage().and_then(StageNames::of).map_or("", |names| names.suffix)
}
