//! Pipelines that declare the same thing, and get different layouts because a compiler drops what
//! each does not use.

use crate::{
    diagnostics::{Problem, Report, WarningKind, code, list},
    model::{
        Declared, Shader, VertexParameter,
        pipeline::{Pipeline, Resource, VertexElement, VertexInput},
    },
};
use std::{
    collections::{HashMap, HashSet},
    ptr,
};

pub(super) fn warn(pipelines: &[Pipeline<'_>], report: &mut Report) {
    let is_affected = |own: &&Pipeline<'_>| {
        own.is_complete() && own.stages.iter().any(|stage| stage.shader.may_lack_unused)
    };
    let affected: Vec<_> = pipelines.iter().filter(is_affected).collect();
    for problem in uneven_sets(&affected).into_iter().chain(uneven_vertices(&affected)) {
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
    let (mut first_with, mut reported, mut problems) = (HashMap::new(), HashSet::new(), Vec::new());
    for (index, &pipeline) in pipelines.iter().enumerate() {
        let mut compared = HashSet::new();
        for resource in &pipeline.resources {
            let (set, shader) = (resource.set, pipeline[resource.stages[0]].shader);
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
                let what = format!("declare set {set} alike, but get different layouts");
                let help = "set `.keep_unused(true)`, or give them one set with `.share_set(..)`";
                problems.push(problem(pair, &what, lost.into(), help));
            }
        }
    }
    problems
}

/// The other's resources in a set that a pipeline has lost. `None` unless it declares them all.
fn dropped_from(pipeline: &Pipeline<'_>, other: &Pipeline<'_>, set: u32) -> Option<Vec<String>> {
    let mut lost = Vec::new();
    for resource in other.resources.iter().filter(|own| own.set == set) {
        let declared = declaration(resource, other[resource.stages[0]].shader)?;
        let mut shaders = pipeline.stages.iter().map(|stage| stage.shader);
        let shader = shaders
            .find(|own| declaration(resource, own).is_some_and(|own| ptr::eq(own, declared)))?;
        let (slots, descriptors) = (&pipeline.layout.slots, shader.module.descriptors());
        let place = (set, resource.binding);
        if !slots.iter().any(|own| (own.set, Some(own.binding)) == place)
            && !descriptors.iter().any(|own| (own.set.unwrap_or(0), own.binding) == place)
        {
            lost.push(resource.names[0].clone());
        }
    }
    Some(lost)
}

/// Compares each pipeline with the first that takes one of its structs. A struct is reported once.
fn uneven_vertices(pipelines: &[&Pipeline<'_>]) -> Vec<Problem> {
    let (mut first_with, mut reported, mut problems) = (HashMap::new(), HashSet::new(), Vec::new());
    for &pipeline in pipelines {
        for (name, parameter, lost) in
            pipeline.vertex_inputs.iter().flat_map(|input| unfed_members(input, pipeline))
        {
            let members: Vec<_> = parameter.fields.iter().map(|field| &field.name).collect();
            let key = (name, members);
            let (first, lost_first) =
                first_with.entry(key.clone()).or_insert((pipeline, lost.clone()));
            if *lost_first != lost && !ptr::eq(*first, pipeline) && reported.insert(key) {
                let what = format!("both take {}, but get different vertex buffers", code(name));
                let help = "set `.keep_unused(true)`, so that `VERTEX_BUFFERS` has every member, \
                            as `INPUT_BUFFERS` has";
                problems.push(problem([first, pipeline], &what, [lost_first.clone(), lost], help));
            }
        }
    }
    problems
}

/// Each struct that a stage takes, with the members that its generated buffers lack.
fn unfed_members<'s>(
    input: &VertexInput,
    pipeline: &Pipeline<'s>,
) -> Vec<(&'s str, &'s VertexParameter, Vec<String>)> {
    let stage = &pipeline[input.stage];
    let is_generated =
        input.buffers.iter().all(|own| matches!(own.element, VertexElement::Generated(_)));
    let Some(entry) = stage.entry.filter(|_| is_generated) else { return Vec::new() };
    let attributes = input.buffers.iter().flat_map(|buffer| &buffer.attributes);
    let fed: HashSet<_> = attributes.map(|attribute| attribute.location).collect();
    let structs = stage.shader.parameters_of(entry).filter_map(|parameter| {
        let unfed = parameter.fields.iter().filter(|field| !fed.contains(&field.locations[0]));
        let unfed = unfed.map(|field| field.name.clone()).collect();
        Some((parameter.struct_name.as_deref()?, parameter, unfed))
    });
    structs.collect()
}

fn problem(pair: [&Pipeline<'_>; 2], what: &str, lost: [Vec<String>; 2], help: &str) -> Problem {
    let [a, b] = pair.map(|pipeline| code(&pipeline.module.to_string()));
    let mut message = format!("{a} and {b} {what}");
    for (pipeline, names) in [a, b].iter().zip(lost).filter(|(_, names)| !names.is_empty()) {
        let names = list(&names.iter().map(|name| code(name)).collect::<Vec<_>>());
        message += &format!("\nthe compiler drops {names}, which {pipeline} does not use");
    }
    Problem::new(&pair[1].stages[0].shader.path, message, help)
}
