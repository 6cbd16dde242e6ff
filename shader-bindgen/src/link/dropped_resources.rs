//! Pipelines that declare the same set, and get different layouts because a compiler drops what
//! each does not use.

use crate::{
    diagnostics::{Problem, Report, WarningKind, code, list},
    model::{
        Declared, Shader,
        pipeline::{Pipeline, Resource},
    },
};
use std::{
    collections::{HashMap, HashSet},
    ptr,
};

pub(super) fn warn(pipelines: &[Pipeline<'_>], report: &mut Report) {
    let is_affected = |pipeline: &&Pipeline<'_>| {
        pipeline.is_complete() && pipeline.stages.iter().any(|stage| stage.shader.may_lack_unused)
    };
    let affected: Vec<_> = pipelines.iter().filter(is_affected).collect();
    for problem in uneven_sets(&affected) {
        report.warn(WarningKind::UnusedDropped, problem);
    }
}

/// Shaders that read one file share its declarations, so an address identifies one.
fn declaration<'s>(resource: &Resource, shader: &'s Shader) -> Option<&'s Declared> {
    let name = resource.names[0].split('.').next()?;
    shader.declarations.variable(name).or_else(|| shader.declarations.structure(name))
}

/// Compares each pipeline with the first that has one of its resources. A set is reported once.
fn uneven_sets(pipelines: &[&Pipeline<'_>]) -> Vec<Problem> {
    let mut first_with = HashMap::new();
    let mut reported = HashSet::new();
    let mut problems = Vec::new();
    for (index, &pipeline) in pipelines.iter().enumerate() {
        let mut compared = HashSet::new();
        for resource in &pipeline.resources {
            let set = resource.set;
            let shader = pipeline[resource.stages[0]].shader;
            let Some(declared) = declaration(resource, shader) else { continue };
            let first = *first_with.entry((set, ptr::from_ref(declared))).or_insert(index);
            if first == index || reported.contains(&(set, first)) || !compared.insert((set, first))
            {
                continue;
            }
            let pair = [pipelines[first], pipeline];
            let both = dropped_from(pair[0], pair[1], set).zip(dropped_from(pair[1], pair[0], set));
            if let Some(lost) = both.filter(|(a, b)| !a.is_empty() || !b.is_empty()) {
                reported.extend([(set, first), (set, index)]);
                problems.push(problem(pair, set, lost.into()));
            }
        }
    }
    problems
}

/// The other's resources in a set that a pipeline has lost. `None` unless it declares them all.
fn dropped_from(pipeline: &Pipeline<'_>, other: &Pipeline<'_>, set: u32) -> Option<Vec<String>> {
    let mut lost = Vec::new();
    for resource in other.resources.iter().filter(|resource| resource.set == set) {
        let declared = declaration(resource, other[resource.stages[0]].shader)?;
        let mut shaders = pipeline.stages.iter().map(|stage| stage.shader);
        let shader = shaders.find(|shader| {
            declaration(resource, shader).is_some_and(|shader| ptr::eq(shader, declared))
        })?;
        let slots = &pipeline.layout.slots;
        let descriptors = shader.module.descriptors();
        let place = (set, resource.binding);
        if !slots.iter().any(|slot| (slot.set, Some(slot.binding)) == place)
            && !descriptors
                .iter()
                .any(|descriptor| (descriptor.set.unwrap_or(0), descriptor.binding) == place)
        {
            lost.push(resource.names[0].clone());
        }
    }
    Some(lost)
}

fn problem(pair: [&Pipeline<'_>; 2], set: u32, lost: [Vec<String>; 2]) -> Problem {
    let [a, b] = pair.map(|pipeline| code(&pipeline.module.to_string()));
    let mut message = format!("{a} and {b} declare set {set} alike, but get different layouts");
    for (pipeline, names) in [a, b].iter().zip(lost).filter(|(_, names)| !names.is_empty()) {
        let names = list(&names.iter().map(|name| code(name)).collect::<Vec<_>>());
        message += &format!("\nthe compiler drops {names}, which {pipeline} does not use");
    }
    let help = "set `.keep_unused(true)`, or give them one set with `.share_set(..)`";
    Problem::new(&pair[1].stages[0].shader.path, message, help)
}
