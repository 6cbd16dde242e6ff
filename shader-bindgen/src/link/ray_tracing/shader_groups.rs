//! Which stages form each shader group.

use super::names::{descriptions, entry_name, place};
use crate::{
    config::{Rule, Rules, glob},
    diagnostics::{Problem, Report, code},
    model::{
        GroupKind, ShaderGroup,
        pipeline::{Pipeline, PipelineKind, PipelineStage, StageId},
    },
    names::Case,
};
use spirv_reflect_core::Stage;
use std::{collections::BTreeMap, ptr};

fn kind_of(stage: &PipelineStage<'_>) -> GroupKind {
    match stage.stage() {
        Some(Stage::RayGeneration) => GroupKind::RayGeneration,
        Some(Stage::Miss) => GroupKind::Miss,
        Some(Stage::Callable) => GroupKind::Callable,
        _ => GroupKind::Hit,
    }
}

/// Sorted by kind. None, unless it is a whole ray-tracing pipeline.
pub(in crate::link) fn shader_groups(
    pipeline: &Pipeline<'_>,
    declared: &Rules<Vec<String>>,
    report: &mut Report,
) -> Vec<ShaderGroup> {
    if pipeline.kind != PipelineKind::RayTracing || !pipeline.is_complete() {
        return Vec::new();
    }
    let (mut hits, general): (Vec<_>, Vec<_>) =
        pipeline.stage_ids().partition(|&id| kind_of(&pipeline[id]) == GroupKind::Hit);
    let mut groups: Vec<_> =
        declared.iter().filter_map(|rule| declared_group(rule, &hits, pipeline, report)).collect();
    hits.retain(|id| groups.iter().all(|group| !group.stages.contains(id)));
    if groups.is_empty() && are_one_group(&hits, pipeline) {
        groups.push(only_group(hits, pipeline));
    } else {
        groups.extend(groups_by_stem(&hits, pipeline));
    }
    for same in general.chunk_by(|&a, &b| pipeline[a].stage() == pipeline[b].stage()) {
        groups.extend(one_each(same, pipeline));
    }
    groups.sort_by_key(|group| group.kind);
    groups
}

fn has_no_kind_twice(stages: &[StageId], pipeline: &Pipeline<'_>) -> bool {
    pipeline.stage_flags(stages).count_ones() as usize == stages.len()
}

/// Whether these are one of each kind, and no stem of a folder says that they belong apart, as
/// `shadow.rahit` beside `shadow.rmiss` does.
fn are_one_group(hits: &[StageId], pipeline: &Pipeline<'_>) -> bool {
    let has_own_stem = |&id: &StageId| {
        let same =
            || pipeline.stages.iter().filter(move |stage| place(stage) == place(&pipeline[id]));
        same().count() > 1 && same().all(|stage| kind_of(stage) != GroupKind::RayGeneration)
    };
    let stems_decide = pipeline.ray_tracing.is_folder && hits.iter().any(has_own_stem);
    !hits.is_empty() && has_no_kind_twice(hits, pipeline) && !stems_decide
}

fn one_each(ids: &[StageId], pipeline: &Pipeline<'_>) -> Vec<ShaderGroup> {
    let stages: Vec<_> = ids.iter().map(|&id| pipeline[id].clone()).collect();
    let group = |(&id, name)| ShaderGroup { name, kind: kind_of(&pipeline[id]), stages: vec![id] };
    ids.iter().zip(descriptions(&stages)).map(group).collect()
}

/// `None` if the rule is not for this pipeline.
fn declared_group(
    rule: &Rule<Vec<String>>,
    hits: &[StageId],
    pipeline: &Pipeline<'_>,
    report: &mut Report,
) -> Option<ShaderGroup> {
    let (owner, name) = rule.key.rsplit_once("::").unwrap_or(("", &rule.key));
    let found = rule.value.iter().map(|wanted| {
        hits.iter().copied().filter(|&id| is_wanted(wanted, &pipeline[id])).collect::<Vec<_>>()
    });
    let found: Vec<_> = found.collect();
    let is_ours = owner.is_empty() || pipeline.is_named(owner);
    if !is_ours || found.is_empty() || found.iter().any(Vec::is_empty) {
        return None;
    }
    rule.matched();
    let mut stages = found.concat();
    stages.sort();
    stages.dedup();
    let twins = stages.windows(2).find(|pair| !has_no_kind_twice(pair, pipeline));
    if let Some(&[first, second]) = twins {
        let other = code(&pipeline[first].shader.label);
        let message =
            format!("the hit group {} has a shader of this kind from {other}", code(name));
        let help = "give a group at most one closest-hit, one any-hit and one intersection shader";
        report.error(Problem::new(&pipeline[second].shader.path, message, help));
    }
    Some(ShaderGroup { name: name.into(), kind: GroupKind::Hit, stages })
}

fn is_wanted(wanted: &str, stage: &PipelineStage<'_>) -> bool {
    let label = &stage.shader.label;
    let is_file =
        |file| glob::matches(file, label) || glob::matches(file, label.trim_end_matches(".spv"));
    let is_entry = |name| stage.entry.is_some_and(|entry| entry.name == name);
    is_file(wanted)
        || wanted.rsplit_once('#').is_some_and(|(file, name)| is_file(file) && is_entry(name))
}

/// Hit shaders that cannot be meant for different groups. The name has all their stems, so that it
/// goes away when another file makes them part.
fn only_group(stages: Vec<StageId>, pipeline: &Pipeline<'_>) -> ShaderGroup {
    let mut stems: Vec<_> = stages.iter().flat_map(|&id| stem(id, pipeline).pop()).collect();
    stems.dedup();
    ShaderGroup { name: stems.join(" "), kind: GroupKind::Hit, stages }
}

fn groups_by_stem(hits: &[StageId], pipeline: &Pipeline<'_>) -> Vec<ShaderGroup> {
    let mut by_stem: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &id in hits {
        by_stem.entry(stem(id, pipeline)).or_default().push(id);
    }
    let mut groups = Vec::new();
    for (stem, stages) in &by_stem {
        if !has_no_kind_twice(stages, pipeline) {
            groups.extend(one_each(stages, pipeline));
            continue;
        }
        let is_unique = by_stem.keys().filter(|other| other.last() == stem.last()).count() == 1;
        let name = stem[if is_unique { stem.len() - 1 } else { 0 }..].join(" ");
        groups.push(ShaderGroup { name, kind: GroupKind::Hit, stages: stages.clone() });
    }
    groups
}

/// What a hit stage has in common with the rest of its group: its file's place, and in a file
/// with several groups also its entry point's name, less the words for its kind.
fn stem(id: StageId, pipeline: &Pipeline<'_>) -> Vec<String> {
    const KIND_WORDS: [&str; 10] = [
        "closest",
        "any",
        "hit",
        "closesthit",
        "anyhit",
        "chit",
        "ahit",
        "intersection",
        "intersect",
        "main",
    ];
    let stage = &pipeline[id];
    let is_hit_in_file = |other: &StageId| {
        ptr::eq(pipeline[*other].shader, stage.shader)
            && kind_of(&pipeline[*other]) == GroupKind::Hit
    };
    let in_file: Vec<_> = pipeline.stage_ids().filter(is_hit_in_file).collect();
    let entry = entry_name(stage).filter(|_| !has_no_kind_twice(&in_file, pipeline)).map(|name| {
        let name = Case::Snake.convert(name);
        name.split('_').filter(|word| !KIND_WORDS.contains(word)).collect::<Vec<_>>().join(" ")
    });
    place(stage).iter().cloned().chain(entry.filter(|words| !words.is_empty())).collect()
}
