//! Mistakes that compile, but fail on a device.

use crate::{
    config::TargetEnv,
    diagnostics::{Problem, Report, WarningKind, code},
    model::{
        Shader,
        pipeline::{Pipeline, PipelineKind, PipelineStage, StageId},
    },
};
use spirv_reflect_core::{DescriptorKind, LocationSlot, Stage, StageVariable, limits};

/// What every device of one Vulkan version has.
struct Guarantees {
    push_constant_bytes: u64,
    uniform_block_bytes: u64,
    sets: u32,
    /// An output may have more lanes than the input that it feeds, as `maintenance4` allows.
    feeds_shorter_vectors: bool,
}

impl Guarantees {
    fn of(target: Option<TargetEnv>) -> Self {
        let feeds_shorter_vectors = target >= Some(TargetEnv::Vulkan1_3);
        if target >= Some(TargetEnv::Vulkan1_4) {
            Self {
                push_constant_bytes: 256,
                uniform_block_bytes: 64 << 10,
                sets: 7,
                feeds_shorter_vectors,
            }
        } else {
            Self {
                push_constant_bytes: 128,
                uniform_block_bytes: 16 << 10,
                sets: 4,
                feeds_shorter_vectors,
            }
        }
    }
}

pub(super) fn check(pipeline: &Pipeline<'_>, target: Option<TargetEnv>, report: &mut Report) {
    let guarantees = &Guarantees::of(target);
    let stages: Vec<_> = pipeline.stages.iter().map(PipelineStage::stage).collect();
    // With two of a stage, or both kinds of front end, we cannot tell which go together.
    let is_ambiguous = stages.windows(2).any(|pair| pair[0] == pair[1])
        || [Stage::Vertex, Stage::Mesh].iter().all(|stage| stages.contains(&Some(*stage)));
    if pipeline.kind == PipelineKind::Graphics && !is_ambiguous {
        for pair in pipeline.stages.windows(2).filter(|pair| pair[1].stage() != Some(Stage::Mesh)) {
            check_interface(&pair[0], &pair[1], guarantees, report);
        }
    }
    check_limits(pipeline, guarantees, report);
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

    fn can_feed(&self, input: &Self, guarantees: &Guarantees) -> bool {
        let (own, wanted) = (self.slot.lanes, input.slot.lanes);
        self.slot.scalar == input.slot.scalar
            && (own == wanted || own > wanted && guarantees.feeds_shorter_vectors)
    }

    /// In a block, the decoration may stand on the members.
    fn is_per_primitive(&self) -> bool {
        let module = &self.shader.module;
        let block = module.as_struct(module.without_arrays(self.variable.ty));
        self.variable.io.per_primitive
            || block.is_some_and(|block| block.members.iter().any(|own| own.io.per_primitive))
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
    guarantees: &Guarantees,
    report: &mut Report,
) -> Option<()> {
    let outputs = Share::all(&writer.entry?.outputs, writer.shader)?;
    let mut reported = None;
    for input in Share::all(&reader.entry?.inputs, reader.shader)? {
        let place = |share: &Share<'_>| (share.slot.location, share.slot.component);
        let fault = match outputs.iter().find(|output| place(output) == place(&input)) {
            None => format!("{} has no output there", code(&writer.shader.label)),
            Some(output) if !output.can_feed(&input, guarantees) => {
                format!("written as {}", output.describe())
            }
            Some(output) if output.is_per_primitive() != input.is_per_primitive() => {
                format!("written as {}, but only one of them is per primitive", output.describe())
            }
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

fn check_limits(pipeline: &Pipeline<'_>, guarantees: &Guarantees, report: &mut Report) {
    let &Guarantees { push_constant_bytes, uniform_block_bytes, sets, .. } = guarantees;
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
        pipeline.resources.iter().filter(|own| own.kind == DescriptorKind::UniformBuffer)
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
