//! Warnings about resources whose bindings are missing or clash.

use crate::{
    diagnostics::{Problem, Report, WarningKind, code, printable},
    model::{
        Shader,
        pipeline::{Pipeline, PipelineKind, Resource, StageId, overlap},
        shapes::Shapes,
    },
};
use spirv_reflect_core::{DescriptorKind, ExecutionModeKind};

pub(super) fn warn_of_missing_binding(
    resource: &Resource,
    pipeline: &Pipeline<'_>,
    report: &mut Report,
) {
    let shader = pipeline[resource.stages[0]].shader;
    if !is_for_opengl(shader) {
        let message =
            format!("{} has no binding, so it gets no constant", code(&resource.names[0]));
        let help = "give it one in the source, or compile with `-fauto-bind-uniforms` (glslc) or \
                    `--auto-map-bindings` (glslang)";
        report.warn(WarningKind::MissingBinding, Problem::new(&shader.path, message, help));
    }
}

/// OpenGL binds by name at run time, so a missing binding is no fault there.
fn is_for_opengl(shader: &Shader) -> bool {
    let mut modes = shader.module.entry_points().iter().flat_map(|entry| &entry.execution_modes);
    !shader.module.loose_uniforms().is_empty()
        || modes.any(|mode| mode.kind == ExecutionModeKind::ORIGIN_LOWER_LEFT)
}

/// Warns where the resources on one binding clash. Returns whether its stages disagree.
pub(super) fn check_binding(
    here: &[Resource],
    pipeline: &Pipeline<'_>,
    shapes: &Shapes,
    report: &mut Report,
) -> bool {
    // The views of a heap are meant to overlap.
    if here.iter().all(Resource::is_heap) {
        return false;
    }
    // One pair shows a disagreement, and comparing a few against all finds one.
    let pairs = || {
        here.iter()
            .enumerate()
            .take(16)
            .flat_map(|(at, a)| here[at + 1..].iter().map(move |b| [a, b]))
    };
    let shader_of = |resource: &Resource| pipeline[resource.stages[0]].shader;
    let mut warn = |kind, message: String, pair: [&Resource; 2], help: &str| {
        let [a, b] = pair.map(|resource| describe(resource, shader_of(resource), shapes));
        report.warn(
            kind,
            Problem::new(&shader_of(pair[1]).path, format!("{message}\n{a}\n{b}"), help),
        );
    };
    let place = format!("set {}, binding {}", here[0].set, here[0].binding.unwrap_or(0));

    let disagree = |[a, b]: &[&Resource; 2]| {
        (a.block.is_some() || (a.kind, a.count) != (b.kind, b.count))
            && !overlap(&a.stages, &b.stages)
    };
    if let Some(pair) = pairs().filter(disagree).find(|pair| run_together(*pair, pipeline)) {
        let (whose, otherwise) = match pipeline.kind {
            PipelineKind::SharedSet => (
                format!("the pipelines that share {}", code(pipeline.module.name())),
                "list the set's pipelines with `.share_set_among(..)`",
            ),
            _ => ("stages".into(), "regroup the files with `.pipeline(..)`"),
        };
        let message = format!("{whose} disagree on {place}, so each keeps its own items");
        let help =
            &format!("make the declarations agree, move one to another binding, or {otherwise}");
        warn(WarningKind::BindingMismatch, message, pair, help);
    }
    let within = pairs().find(|[a, b]| {
        (a.kind != b.kind || a.kind == DescriptorKind::UniformBuffer) && overlap(&a.users, &b.users)
    });
    if let Some(pair) = within {
        let message = format!("one entry point uses two resources on {place}");
        warn(
            WarningKind::SharedBinding,
            message,
            pair,
            shader_of(pair[1]).dialect.shared_binding_advice(),
        );
    }
    pairs().any(|pair| disagree(&pair))
}

/// Whether stages of both are certain to have one layout. Two fragment functions, or two compute
/// functions, are alternatives. The permutations of one function are not.
fn run_together([a, b]: [&Resource; 2], pipeline: &Pipeline<'_>) -> bool {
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
    !matches!(pipeline.kind, PipelineKind::Graphics | PipelineKind::Compute)
        || a.stages.iter().any(|&a| b.stages.iter().any(|&b| meet(a, b)))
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
