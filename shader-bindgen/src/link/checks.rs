//! Mistakes that compile, but fail on a device.

use super::{LinkSettings, interfaces::Interfaces};
use crate::{
    config::TargetEnv,
    diagnostics::{Problem, Report, WarningKind, code},
    model::pipeline::{Pipeline, PipelineStage, StageId},
};
use spirv_reflect_core::DescriptorKind;

/// What every device of one Vulkan version has.
struct Guarantees {
    push_constant_bytes: u64,
    uniform_block_bytes: u64,
    sets: u32,
}

impl Guarantees {
    fn of(target: Option<TargetEnv>) -> Self {
        if target >= Some(TargetEnv::Vulkan1_4) {
            Self { push_constant_bytes: 256, uniform_block_bytes: 64 << 10, sets: 7 }
        } else {
            Self { push_constant_bytes: 128, uniform_block_bytes: 16 << 10, sets: 4 }
        }
    }
}

pub(super) fn check(
    pipelines: &mut [Pipeline<'_>],
    settings: LinkSettings<'_>,
    report: &mut Report,
) {
    let interfaces = Interfaces::new(pipelines, settings);
    let mismatches: Vec<_> =
        pipelines.iter().map(|pipeline| interfaces.check(pipeline, report)).collect();
    for (pipeline, mismatched_stages) in pipelines.iter_mut().zip(mismatches) {
        pipeline.mismatched_stages = mismatched_stages;
    }
    for pipeline in pipelines {
        if !settings.is_for_browsers {
            check_limits(pipeline, &Guarantees::of(settings.target), report);
        }
        for stage in pipeline.stages.iter().flat_map(PipelineStage::forms) {
            check_workgroup(&stage, report);
            let apis = settings.apis;
            if stage.shader.opengl.is_some() && (apis.ash || apis.wgpu || apis.sdl3) {
                let message = "it is written for OpenGL, and the other graphics APIs cannot run it";
                let help = "give each resource a `layout(binding = ..)`, each input and output a \
                            `layout(location = ..)` and each loose uniform a block, or `exclude` it";
                report.error(Problem::new(&stage.shader.path, message, help));
            }
        }
    }
}

/// A default of 0 is no fault, since the app may specialize it.
fn check_workgroup(PipelineStage { shader, entry, .. }: &PipelineStage<'_>, report: &mut Report) {
    let Some(entry) =
        entry.filter(|entry| !shader.open_workgroups.iter().any(|name| *name == entry.name))
    else {
        return;
    };
    let is_chosen = |id| shader.specialized.contains(&id);
    let mut axes = entry.workgroup_size.into_iter().flatten().zip(["x", "y", "z"]);
    if let Some((axis, name)) =
        axes.find(|(axis, _)| axis.value == 0 && axis.spec_id.is_none_or(is_chosen))
    {
        let message = format!(
            "the workgroup size of {} is 0 along {name}, which no device accepts",
            code(&entry.name)
        );
        let help = match axis.spec_id {
            Some(_) => "give `.specialize(..)` a size of at least 1",
            None => "make it at least 1",
        };
        report.deny(WarningKind::Unsupported, Problem::new(&shader.path, message, help));
    }
}

fn check_limits(pipeline: &Pipeline<'_>, guarantees: &Guarantees, report: &mut Report) {
    let &Guarantees { push_constant_bytes, uniform_block_bytes, sets } = guarantees;
    let mut warn = |kind: WarningKind, stage: StageId, name: &str, fault: String, help: &str| {
        let help = format!("{help}, or allow `{}` if your devices have more", kind.name());
        let message = format!("{} {fault}", code(name));
        report.warn(kind, Problem::new(&pipeline[stage].shader.path, message, help));
    };
    for block in pipeline.push_blocks.iter().filter(|block| block.range.end > push_constant_bytes) {
        let end = block.range.end;
        let fault = format!(
            "ends at byte {end}; Vulkan guarantees {push_constant_bytes} bytes of push constants"
        );
        let help = "move some members to a uniform block";
        warn(WarningKind::PushConstantLimit, block.stages[0], &block.names[0], fault, help);
    }
    for resource in
        pipeline.resources.iter().filter(|resource| resource.kind == DescriptorKind::UniformBuffer)
    {
        let size = resource.block.map_or(0, |block| pipeline.shapes.measures(block.shape).extent);
        if size > uniform_block_bytes {
            let fault = format!(
                "takes {size} bytes; Vulkan guarantees {uniform_block_bytes} for a uniform block"
            );
            let help = "make it a storage buffer";
            warn(
                WarningKind::UniformBlockLimit,
                resource.stages[0],
                &resource.names[0],
                fault,
                help,
            );
        }
    }
    let last = pipeline.resources.iter().max_by_key(|resource| resource.set);
    if let Some(last) = last.filter(|last| last.set >= sets) {
        let fault =
            format!("is in set {}; Vulkan guarantees {sets} sets, 0 to {}", last.set, sets - 1);
        warn(WarningKind::SetLimit, last.stages[0], &last.names[0], fault, "use fewer sets");
    }
}
