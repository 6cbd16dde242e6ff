//! One interface for all permutations of a pipeline.
//!
//! Its layout and its specialization constants are the union of theirs, and its vertex buffers
//! feed the one that declares most. What cannot be joined so is an error that says how they differ.

use crate::{
    config::{AxisValue, FEWER, MOST_PERMUTATIONS},
    diagnostics::{Problem, code, list},
    model::{
        Shader,
        pipeline::{Permutation, Pipeline, PipelineStage, StageId},
    },
};
use spirv_reflect_core::{Scalar, Stage, StageVariable, diff};
use std::collections::{BTreeMap, BTreeSet, HashMap};

const USE_A_VARIANT: &str = "declare that part alike in all of them, or compile the other one with \
    `variant`, which gives it a module of its own";

/// A stage's permutations after the first, one for each further interface.
pub(super) fn other_interfaces<'s>(stage: &PipelineStage<'s>) -> Vec<PipelineStage<'s>> {
    let mut distinct: Vec<PipelineStage<'s>> = Vec::new();
    for form in stage.forms() {
        // Comparing each with the last few finds nearly all repeats, and the rest do no harm.
        let mut recent = distinct.iter().rev().take(16);
        if !recent.any(|known| diff(&known.shader.module, &form.shader.module).is_empty()) {
            distinct.push(form);
        }
    }
    distinct.split_off(1)
}

/// Runs `link` on the pipeline with a further stage for each further interface, and then gives what
/// those stages declare to the stages that they are permutations of.
pub(super) fn with_all_interfaces(
    pipeline: &mut Pipeline<'_>,
    link: impl FnOnce(&mut Pipeline<'_>),
) -> Result<(), Problem> {
    let mut originals: Vec<_> = pipeline.stage_ids().collect();
    let count = originals.len();
    for id in pipeline.stage_ids() {
        let others = other_interfaces(&pipeline[id]);
        originals.extend(others.iter().map(|_| id));
        pipeline.stages.extend(others);
    }
    link(pipeline);
    let further = pipeline.stages.split_off(count);
    let Some(first_further) = further.first() else { return Ok(()) };

    let in_resources = pipeline
        .resources
        .iter_mut()
        .flat_map(|resource| [&mut resource.stages, &mut resource.users]);
    for stages in in_resources.chain(pipeline.push_blocks.iter_mut().map(|block| &mut block.stages))
    {
        *stages =
            stages.iter().map(|id| originals[id.0]).collect::<BTreeSet<_>>().into_iter().collect();
    }
    let users = pipeline.unbound_blocks.iter_mut().flat_map(|block| &mut block.stages);
    users.for_each(|stage| *stage = originals[stage.0]);

    // Where each stage has constants of its own, its permutations must have no others.
    let groups = std::mem::take(&mut pipeline.specializations);
    let (of_first, of_further): (Vec<_>, Vec<_>) =
        groups.into_iter().partition(|group| group.owner.is_none_or(|id| id.0 < count));
    pipeline.specializations = of_first;
    for group in of_further {
        let id = group.owner.unwrap_or(StageId(count));
        let known = pipeline
            .specializations
            .iter()
            .filter(|specialization| specialization.owner == Some(originals[id.0]));
        let known: Vec<_> = known
            .flat_map(|group| &group.constants)
            .map(|constant| (constant.id, constant.scalar, constant.bits))
            .collect();
        if let Some(odd) = group
            .constants
            .iter()
            .find(|constant| !known.contains(&(constant.id, constant.scalar, constant.bits)))
        {
            let shader = further.get(id.0 - count).unwrap_or(first_further).shader;
            return Err(difference(
                shader,
                &format!("specialization constant {}", odd.id),
                &code(&odd.name),
            ));
        }
    }
    Ok(())
}

fn difference(shader: &Shader, what: &str, how: &str) -> Problem {
    let values = shader.permutation.iter().map(AxisValue::to_string);
    let message = format!(
        "its permutations differ in {what}\nwith {}: {how}",
        list(&values.collect::<Vec<_>>())
    );
    Problem::new(&shader.path, message, USE_A_VARIANT)
}

/// What each location holds, in words.
fn by_location(variables: &[StageVariable<'_>], shader: &Shader) -> BTreeSet<String> {
    let slots = variables
        .iter()
        .flat_map(|variable| shader.module.location_slots(variable).unwrap_or_default());
    slots.map(|slot| held(slot.lanes, slot.scalar, slot.location)).collect()
}

fn held(lanes: u32, scalar: Scalar, location: u32) -> String {
    format!("{lanes} of {scalar} at location {location}")
}

/// An input that is elsewhere in the widest permutation, so that it would get another's data.
fn moved_input(form: &PipelineStage<'_>, widest: &PipelineStage<'_>) -> Option<String> {
    let [inputs, fed] = [form, widest].map(|stage| {
        let mut by_name = BTreeMap::new();
        for parameter in stage.entry.iter().flat_map(|entry| stage.shader.parameters_of(entry)) {
            let fields = parameter.fields.iter();
            by_name
                .extend(fields.map(|field| ((&parameter.name, &field.name), field.locations[0])));
        }
        by_name
    });
    inputs.iter().find_map(|(key @ (_, name), location)| {
        let other = fed.get(key).filter(|other| *other != location)?;
        Some(format!("it has {} at location {location}, not {other}", code(name)))
    })
}

/// Runs `link` on the pipeline with each stage's widest permutation in its place.
pub(super) fn with_widest<T>(
    pipeline: &mut Pipeline<'_>,
    link: impl FnOnce(&Pipeline<'_>) -> T,
) -> Result<T, Problem> {
    let widest = pipeline.stages.iter().map(widest).collect::<Result<_, _>>()?;
    let first = std::mem::replace(&mut pipeline.stages, widest);
    let linked = link(pipeline);
    pipeline.stages = first;
    Ok(linked)
}

/// The permutation of a stage whose vertex inputs and fragment outputs include all the others'.
fn widest<'s>(stage: &PipelineStage<'s>) -> Result<PipelineStage<'s>, Problem> {
    let seen_by_host = |form: &PipelineStage<'_>| match form.entry {
        Some(entry) if entry.stage == Stage::Vertex => {
            let mut inputs = by_location(&entry.inputs, form.shader);
            for field in form.shader.parameters_of(entry).flat_map(|found| &found.fields) {
                inputs
                    .extend(field.locations.iter().map(|&at| held(field.lanes, field.scalar, at)));
            }
            inputs
        }
        Some(entry) if entry.stage == Stage::Fragment => by_location(&entry.outputs, form.shader),
        _ => BTreeSet::new(),
    };
    if stage.shader.other_permutations.is_empty() {
        return Ok(stage.clone());
    }
    let forms: Vec<_> = stage.forms().map(|form| (seen_by_host(&form), form)).collect();
    let (all, widest) = forms.iter().rev().max_by_key(|(seen, _)| seen.len()).unwrap_or(&forms[0]);
    // Only inputs may be a part of the whole: a pipeline has as many targets as outputs.
    let (what, may_lack) = match stage.stage() {
        Some(Stage::Vertex) => ("their vertex inputs", true),
        _ => ("their outputs", false),
    };
    let workgroup = |form: &PipelineStage<'_>| {
        form.entry?.workgroup_size.map(|axes| axes.map(|axis| (axis.value, axis.spec_id)))
    };
    for (seen, form) in &forms {
        if let Some(extra) = seen.difference(all).next() {
            return Err(difference(
                form.shader,
                what,
                &format!("it has {extra}, and {} has not", code(&widest.shader.label)),
            ));
        }
        if let Some(moved) = moved_input(form, widest) {
            return Err(difference(form.shader, what, &moved));
        }
        if let Some(missing) = all.difference(seen).next().filter(|_| !may_lack) {
            return Err(difference(form.shader, what, &format!("it lacks {missing}")));
        }
        let keys = |form: &PipelineStage<'s>| {
            form.shader
                .overrides
                .declared
                .iter()
                .map(|declaration| (&declaration.key, declaration.scalar, &declaration.default))
                .collect::<Vec<_>>()
        };
        if keys(form) != keys(stage)
            || form.shader.overrides.workgroups != stage.shader.overrides.workgroups
        {
            let names: Vec<_> = keys(form).iter().map(|(key, ..)| code(key)).collect();
            return Err(difference(
                form.shader,
                "their overrides or their defaults",
                &format!("it has [{}]", names.join(", ")),
            ));
        }
        if workgroup(form) != workgroup(stage) {
            let [size_here, first] =
                [form, stage].map(|form| workgroup(form).unwrap_or_default().map(|(size, _)| size));
            return Err(difference(
                form.shader,
                "their workgroup size",
                &format!("{size_here:?}, not {first:?}"),
            ));
        }
    }
    Ok(widest.clone())
}

/// Every combination of values for which each stage has a permutation. None, if no stage has any.
pub(super) fn combinations<'s>(pipeline: &Pipeline<'s>) -> Result<Vec<Permutation<'s>>, Problem> {
    let Some(permuted) = pipeline.stages.iter().find(|stage| !stage.shader.permutation.is_empty())
    else {
        return Ok(Vec::new());
    };
    let problem = |fault: &str, help| {
        Problem::new(
            &permuted.shader.path,
            format!("the pipeline {} {fault}", code(&pipeline.module.to_string())),
            help,
        )
    };
    let mut all = vec![Permutation { values: Vec::new(), stages: Vec::new() }];
    for stage in &pipeline.stages {
        let known: Vec<_> = all
            .first()
            .iter()
            .flat_map(|first| &first.values)
            .map(|axis| axis.name.clone())
            .collect();
        let mut by_known_values: HashMap<BTreeSet<&AxisValue>, Vec<_>> = HashMap::new();
        for form in stage.forms() {
            let shared = form.shader.permutation.iter().filter(|axis| known.contains(&axis.name));
            by_known_values.entry(shared.collect()).or_default().push(form);
        }
        let own_axes: BTreeMap<_, _> =
            stage.shader.permutation.iter().map(|axis| (&axis.name, axis)).collect();
        let longer = all.iter().flat_map(|start| {
            let shared: BTreeSet<_> =
                start.values.iter().filter(|axis| own_axes.contains_key(&axis.name)).collect();
            by_known_values.get(&shared).cloned().into_iter().flatten().map(|form| {
                let new = form.shader.permutation.iter().filter(|axis| !known.contains(&axis.name));
                let values = start.values.iter().chain(new).cloned().collect();
                Permutation { values, stages: start.stages.iter().cloned().chain([form]).collect() }
            })
        });
        all = longer.take(MOST_PERMUTATIONS + 1).collect();
        if all.len() > MOST_PERMUTATIONS {
            return Err(problem(&format!("has more than {MOST_PERMUTATIONS} permutations"), FEWER));
        }
    }
    let starts_with_own = |first: &Permutation<'_>| {
        first.stages.iter().zip(&pipeline.stages).all(|(a, b)| std::ptr::eq(a.shader, b.shader))
    };
    if !all.first().is_some_and(starts_with_own) {
        return Err(problem(
            "has stages whose first permutations do not go together",
            "declare its axes and exclusions once, with a glob that matches all its stages",
        ));
    }
    Ok(all)
}

/// Of the stages that a named pipeline's file has matched, those that were compiled for it.
pub(super) fn compiled_for<'s>(
    name: &str,
    mut found: Vec<PipelineStage<'s>>,
) -> Vec<PipelineStage<'s>> {
    let is_own = |stage: &PipelineStage<'_>| stage.shader.only_in.as_deref() == Some(name);
    let replaced: Vec<_> =
        found.iter().filter(|stage| is_own(stage)).map(|stage| &stage.shader.label).collect();
    found.retain(|stage| {
        is_own(stage) || stage.shader.only_in.is_none() && !replaced.contains(&&stage.shader.label)
    });
    found
}
