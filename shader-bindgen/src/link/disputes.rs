//! Resources whose bindings are missing or clash.

use crate::{
    diagnostics::{Problem, Report, WarningKind, code, printable},
    model::{
        Shader,
        pipeline::{Block, Pipeline, PipelineKind, Resource, StageId, overlap},
        shapes::Shapes,
    },
};
use spirv_reflect_core::{DescriptorKind, Image};

pub(super) fn report_missing_binding(
    resource: &Resource,
    pipeline: &Pipeline<'_>,
    report: &mut Report,
) {
    let shader = pipeline[resource.stages[0]].shader;
    if !shader.is_for_opengl() {
        let message = format!("{} has no binding", code(&resource.names[0]));
        let help = "give it one in the source, or compile with `-fauto-bind-uniforms` (glslc) or \
                    `--auto-map-bindings` (glslang)";
        let problem = Problem::new(&shader.path, message, help);
        report.deny_if(is_used(resource), WarningKind::MissingBinding, problem);
    }
}

fn is_used(resource: &Resource) -> bool {
    !resource.users.is_empty()
}

/// One pair shows a disagreement, and comparing a few against all finds one.
fn pairs(here: &[Resource]) -> impl Iterator<Item = [&Resource; 2]> {
    // The views of a heap are meant to overlap.
    let firsts = if here.iter().all(Resource::is_heap) { 0 } else { 16 };
    let firsts = here.iter().enumerate().take(firsts);
    firsts.flat_map(|(index, a)| here[index + 1..].iter().map(move |b| [a, b]))
}

/// Reports what merging would hide: stages that use one binding alike, but for different things.
pub(super) fn check_before_merging(
    here: &[Resource],
    pipeline: &Pipeline<'_>,
    shapes: &Shapes,
    report: &mut Report,
) {
    let would_merge = |[a, b]: &[&Resource; 2]| {
        (a.kind, a.count) == (b.kind, b.count)
            && !overlap(&a.stages, &b.stages)
            && run_together(&a.users, &b.users, pipeline)
    };
    let view = |image: Image| {
        let texels = image.sampled_type.map(|scalar| scalar.kind);
        (image.dimension, image.arrayed, image.multisampled, texels)
    };
    let need_other_views = |[a, b]: &[&Resource; 2]| {
        !a.is_array && a.image.zip(b.image).is_some_and(|(a, b)| view(a) != view(b))
    };
    // A struct's members show whether two blocks are the same. Other resources have only their names.
    let differ_in_name = |[a, b]: &[&Resource; 2]| {
        let is_struct = |block: Block| shapes.as_struct(shapes.unwrapped(block.shape)).is_some();
        pipeline.kind != PipelineKind::SharedSet
            && a.is_register
            && b.is_register
            && a.names != b.names
            && !a.block.is_some_and(is_struct)
    };
    if let Some(pair) = pairs(here).filter(would_merge).find(need_other_views) {
        report.deny(WarningKind::BindingMismatch, disagreement(pair, pipeline, shapes));
    } else if let Some(pair) = pairs(here).filter(would_merge).find(differ_in_name) {
        let fault =
            format!("stages give two names to {}, so they share one resource", place(pair[0]));
        let help = "Vulkan's stages have their registers in common: give one of the two another \
                    register, or give both one name if they are the same";
        // Shaders that are written for Vulkan often give one texture a name for each stage.
        let is_buffer = pair[0].block.is_some();
        let problem = problem(&fault, pair, help, pipeline, shapes);
        report.deny_if(is_buffer, WarningKind::BindingMismatch, problem);
    }
}

/// Reports where the merged resources on one binding clash. Returns whether its stages disagree.
pub(super) fn check_binding(
    here: &[Resource],
    pipeline: &Pipeline<'_>,
    shapes: &Shapes,
    report: &mut Report,
) -> bool {
    let disagree = |[a, b]: &[&Resource; 2]| {
        (a.block.is_some() || (a.kind, a.count) != (b.kind, b.count))
            && !overlap(&a.stages, &b.stages)
    };
    let disagreements = || pairs(here).filter(disagree);
    let in_use = disagreements().find(|[a, b]| run_together(&a.users, &b.users, pipeline));
    let declared = || disagreements().find(|[a, b]| run_together(&a.stages, &b.stages, pipeline));
    if let Some(pair) = in_use.or_else(declared) {
        let problem = disagreement(pair, pipeline, shapes);
        report.deny_if(in_use.is_some(), WarningKind::BindingMismatch, problem);
    }
    let collide = |pair: &[&Resource; 2]| {
        overlap(&pair[0].users, &pair[1].users) && !are_views(*pair, pipeline, shapes)
    };
    if let Some(pair) = pairs(here).find(collide) {
        let fault = format!("one entry point uses two resources on {}", place(pair[0]));
        let help = match pipeline[pair[1].stages[0]].shader.dialect.has_registers() {
            true => {
                "give each a register or a `[[vk::binding(..)]]` of its own, or shift each class \
                     of register apart"
            }
            false => "give each its own binding",
        };
        report.deny(WarningKind::SharedBinding, problem(&fault, pair, help, pipeline, shapes));
    }
    disagreements().next().is_some()
}

/// Whether two declarations on one binding are two ways to see the same descriptors.
fn are_views([a, b]: [&Resource; 2], pipeline: &Pipeline<'_>, shapes: &Shapes) -> bool {
    let contents = |resource: &Resource| resource.block.map(|block| shapes.unwrapped(block.shape));
    let have_same_use = a.kind != DescriptorKind::UniformBuffer && a.writes == b.writes;
    // GLSL has no other way to read one buffer as two types. Slang's own views have one name.
    let is_reinterpreted = a.names == b.names
        || !pipeline[a.stages[0]].shader.dialect.has_registers()
            && (contents(a), &a.type_name) != (contents(b), &b.type_name);
    a.kind == b.kind && (a.is_array && b.is_array || have_same_use && is_reinterpreted)
}

fn place(resource: &Resource) -> String {
    format!("set {}, binding {}", resource.set, resource.binding.unwrap_or(0))
}

fn disagreement(pair: [&Resource; 2], pipeline: &Pipeline<'_>, shapes: &Shapes) -> Problem {
    let (whose, otherwise) = match pipeline.kind {
        PipelineKind::SharedSet => (
            format!("the pipelines that share {}", code(pipeline.module.name())),
            "list the set's pipelines with `.share_set_among(..)`",
        ),
        _ => ("stages".into(), "regroup the files with `.pipeline(..)`"),
    };
    let help = format!("make the declarations agree, move one to another binding, or {otherwise}");
    problem(&format!("{whose} disagree on {}", place(pair[0])), pair, &help, pipeline, shapes)
}

fn problem(
    fault: &str,
    pair: [&Resource; 2],
    help: &str,
    pipeline: &Pipeline<'_>,
    shapes: &Shapes,
) -> Problem {
    let shader_of = |resource: &Resource| pipeline[resource.stages[0]].shader;
    let [a, b] = pair.map(|resource| describe(resource, shader_of(resource), shapes));
    Problem::new(&shader_of(pair[1]).path, format!("{fault}\n{a}\n{b}"), help)
}

/// Whether a stage of each list is certain to have one layout. Two fragment functions, or two compute
/// functions, are alternatives. The permutations of one function are not.
pub(super) fn run_together(a: &[StageId], b: &[StageId], pipeline: &Pipeline<'_>) -> bool {
    let kind = |id: StageId| pipeline[id].stage();
    let function = |id: StageId| {
        (
            pipeline[id].shader.permutation.is_empty().then_some(id),
            pipeline[id].entry.map(|entry| &entry.name),
        )
    };
    let are_rivals = |a, b| kind(a) == kind(b) && function(a) != function(b);
    let is_sole = |id| !pipeline.stage_ids().any(|other| are_rivals(id, other));
    let meet = |a, b| !are_rivals(a, b) && (kind(a) == kind(b) || is_sole(a) || is_sole(b));
    let has_alternatives = matches!(pipeline.kind, PipelineKind::Graphics | PipelineKind::Compute);
    a.iter().any(|&a| b.iter().any(|&b| !has_alternatives || meet(a, b)))
}

fn describe(resource: &Resource, shader: &Shader, shapes: &Shapes) -> String {
    let what = resource
        .block
        .map_or(resource.type_name.clone(), |block| shapes.outline(block.shape, shader.dialect));
    let count = match resource.count {
        None => "[]".into(),
        Some(count) if resource.is_array => format!("[{count}]"),
        Some(_) => String::new(),
    };
    printable(&format!(
        "{}: {} {}{count}: {what}",
        shader.label,
        resource.kind.name(),
        resource.names[0]
    ))
}
