//! Files that were meant to be one pipeline, but whose stems are spelled differently.

use crate::{
    diagnostics::{Problem, Report, WarningKind, code},
    model::pipeline::{Grouping, Pipeline, PipelineKind, PipelineStage},
};
use std::collections::HashMap;

pub(super) fn warn(pipelines: &[Pipeline<'_>], report: &mut Report) {
    let mut by_stem: HashMap<_, Vec<&Pipeline<'_>>> = HashMap::new();
    let is_by_stem = |pipeline: &&Pipeline<'_>| {
        pipeline.kind == PipelineKind::Graphics && pipeline.grouping == Grouping::ByName
    };
    for pipeline in pipelines.iter().filter(is_by_stem) {
        let Some((stem, folders)) = pipeline.stages[0].shader.place.split_last() else { continue };
        let letters = stem.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let similar = by_stem.entry((folders, letters)).or_default();
        let is_other_half = |other: &&&Pipeline<'_>| {
            let has = |stage: &PipelineStage<'_>| {
                other.stages.iter().any(|it| it.stage() == stage.stage())
            };
            other.stages[0].shader.place.last() != Some(stem)
                && !pipeline.stages.iter().any(has)
                && !(pipeline.is_complete() && other.is_complete())
        };
        if let Some(other) = similar.iter().find(is_other_half) {
            report.warn(WarningKind::SimilarStems, problem([other, pipeline]));
        }
        similar.push(pipeline);
    }
}

fn problem(pair: [&Pipeline<'_>; 2]) -> Problem {
    let [a, b] = pair.map(|pipeline| code(&pipeline.stages[0].shader.label));
    let [first, second] = pair.map(|pipeline| code(&pipeline.module.to_string()));
    let message = format!(
        "{a} and {b} spell their stems differently, so they are two pipelines, {first} and {second}"
    );
    let help = "spell them alike, or join the files with `.pipeline(..)`";
    Problem::new(&pair[1].stages[0].shader.path, message, help)
}
