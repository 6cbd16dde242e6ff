//! Mistakes that compile, but fail on a device.

use crate::{
    diagnostics::{Problem, Report, WarningKind, code},
    model::{
        Shader,
        pipeline::{Pipeline, PipelineKind, PipelineStage, StageId},
    },
};
use spirv_reflect_core::{DescriptorKind, LocationSlot, Stage, StageVariable, limits};

const PUSH_CONSTANT_BYTES: u64 = 128;
const UNIFORM_BLOCK_BYTES: u64 = 16 << 10;
const SETS: u32 = 4;

pub(super) fn check(pipeline: &Pipeline<'_>, report: &mut Report) {
    let stages: Vec<_> = pipeline.stages.iter().map(PipelineStage::stage).collect();
    // With two of a stage, or both kinds of front end, we cannot tell which go together.
    let is_ambiguous = stages.windows(2).any(|pair| pair[0] == pair[1])
        || [Stage::Vertex, Stage::Mesh].iter().all(|stage| stages.contains(&Some(*stage)));
    if pipeline.kind == PipelineKind::Graphics && !is_ambiguous {
        for pair in pipeline.stages.windows(2).filter(|pair| pair[1].stage() != Some(Stage::Mesh)) {
            check_interface(&pair[0], &pair[1], report);
        }
    }
    check_limits(pipeline, report);
}

/// One location's share of a stage variable.
struct Share<'s> {
    variable: &'s StageVariable<'s>,
    slot: LocationSlot,
    shader: &'s Shader,
}

impl<'s> Share<'s> {
    /// `None` if there are absurdly many.
    fn all(variables: &'s [StageVariable<'s>], shader: &'s Shader) -> Option<Vec<Self>> {
        let mut all = Vec::new();
        for variable in variables {
            let slots = shader.module.location_slots(variable)?;
            all.extend(slots.into_iter().map(|slot| Self { variable, slot, shader }));
            if all.len() > limits::LOCATIONS as usize {
                return None;
            }
        }
        Some(all)
    }

    fn describe(&self) -> String {
        let ty = match self.slot.lanes {
            1 => self.slot.scalar.to_string(),
            lanes => format!("{}vec{lanes}", self.slot.scalar.glsl_prefix()),
        };
        let name = format!("{ty} {} {}", self.variable.name, self.slot.path);
        format!("{} in {}", code(name.trim_end()), code(&self.shader.label))
    }
}

fn check_interface(
    writer: &PipelineStage<'_>,
    reader: &PipelineStage<'_>,
    report: &mut Report,
) -> Option<()> {
    let outputs = Share::all(&writer.entry?.outputs, writer.shader)?;
    let mut reported = None;
    for input in Share::all(&reader.entry?.inputs, reader.shader)? {
        let place = |share: &Share<'_>| (share.slot.location, share.slot.component);
        let ty = |share: &Share<'_>| (share.slot.scalar, share.slot.lanes);
        let fault = match outputs.iter().find(|output| place(output) == place(&input)) {
            None => format!("{} has no output there", code(&writer.shader.label)),
            Some(output) if ty(output) != ty(&input) => format!("written as {}", output.describe()),
            Some(output) if input.variable.used && !output.variable.used => {
                format!("{} is never written", output.describe())
            }
            Some(_) => continue,
        };
        if reported.replace(input.variable.id) != Some(input.variable.id) {
            let message = format!(
                "the input at location {} does not match the stage before\nread as {}\n{fault}",
                input.slot.location,
                input.describe()
            );
            let help = "declare and write an output of the same type there, or regroup the files \
                        with `.pipeline(..)`";
            report.warn(
                WarningKind::StageInterface,
                Problem::new(&reader.shader.path, message, help),
            );
        }
    }
    Some(())
}

fn check_limits(pipeline: &Pipeline<'_>, report: &mut Report) {
    let mut warn = |kind: WarningKind, stage: StageId, name: &str, fault: String, help: &str| {
        let help = format!("{help}, or allow `{}` if your devices have more", kind.name());
        let message = format!("{} {fault}", code(name));
        report.warn(kind, Problem::new(&pipeline[stage].shader.path, message, help));
    };
    for block in pipeline.push_blocks.iter().filter(|block| block.range.end > PUSH_CONSTANT_BYTES) {
        let end = block.range.end;
        let fault = format!(
            "ends at byte {end}; Vulkan guarantees {PUSH_CONSTANT_BYTES} bytes of push constants"
        );
        let help = "move some members to a uniform block";
        warn(WarningKind::PushConstantLimit, block.stages[0], &block.names[0], fault, help);
    }
    for resource in
        pipeline.resources.iter().filter(|own| own.kind == DescriptorKind::UniformBuffer)
    {
        let size = resource.block.map_or(0, |block| pipeline.shapes.measures(block.shape).extent);
        if size > UNIFORM_BLOCK_BYTES {
            let fault = format!(
                "takes {size} bytes; Vulkan guarantees {UNIFORM_BLOCK_BYTES} for a uniform block"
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
    if let Some(last) = last.filter(|last| last.set >= SETS) {
        let fault =
            format!("is in set {}; Vulkan guarantees {SETS} sets, 0 to {}", last.set, SETS - 1);
        warn(WarningKind::SetLimit, last.stages[0], &last.names[0], fault, "use fewer sets");
    }
}
