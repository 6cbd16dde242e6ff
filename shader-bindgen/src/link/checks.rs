//! Mistakes that compile, but fail on a device.

use super::{Kind, Linker};
use crate::{
    WarningKind,
    collections::{IntoVec, PushAll},
    diagnostics::Problem,
    diagnostics::code,
    model::Shader,
};
use spirv_reflect_core::{DescriptorKind, LocationSlot, Stage, StageVariable, limits};

const PUSH_CONSTANT_BYTES: u64 = 128;
const UNIFORM_BLOCK_BYTES: u64 = 16 << 10;
const SETS: u32 = 4;

/// Each location's share of some variables. `None` if there are absurdly many.
fn slots<'v>(
    variables: &'v [StageVariable<'v>],
    shader: &Shader,
) -> Option<Vec<(&'v StageVariable<'v>, LocationSlot)>> {
    let mut all = Vec::new();
    for variable in variables {
        all.push_all(
            shader.module.location_slots(variable)?.into_iter().map(|slot| (variable, slot)),
        );
        if all.len() > limits::LOCATIONS as usize {
            return None;
        }
    }
    Some(all)
}

fn describe(variable: &StageVariable<'_>, slot: &LocationSlot, shader: &Shader) -> String {
    let ty = if slot.lanes == 1 {
        slot.scalar.to_string()
    } else {
        format!("{}vec{}", slot.scalar.glsl_prefix(), slot.lanes)
    };
    let name = format!("{ty} {} {}", variable.name, slot.path);
    format!("{} in {}", code(name.trim_end()), code(&shader.label))
}

impl Linker<'_, '_> {
    pub(super) fn check_stage_interfaces(&mut self) {
        let stages = self.pipeline.parts.iter().map(|part| part.stage).into_vec();
        // With two of a stage, or both kinds of front end, we cannot tell which go together.
        let is_ambiguous = stages.windows(2).any(|pair| pair[0] == pair[1])
            || [Stage::Vertex, Stage::Mesh].iter().all(|s| stages.contains(&Some(*s)));
        if self.pipeline.kind == Kind::Graphics && !is_ambiguous {
            for consumer in (1..stages.len()).filter(|&part| stages[part] != Some(Stage::Mesh)) {
                self.check_interface(consumer - 1, consumer);
            }
        }
    }

    fn check_interface(&mut self, producer: usize, consumer: usize) -> Option<()> {
        let (writer, reader) = (self.shader(producer), self.shader(consumer));
        let outputs = slots(&self.entry(producer)?.outputs, writer)?;
        let mut reported = None;
        for (input, wanted) in slots(&self.entry(consumer)?.inputs, reader)? {
            let output = outputs.iter().find(|(_, slot)| {
                (slot.location, slot.component) == (wanted.location, wanted.component)
            });
            let fault = match output {
                None => format!("{} has no output there", code(&writer.label)),
                Some((output, slot))
                    if (slot.scalar, slot.lanes) != (wanted.scalar, wanted.lanes) =>
                {
                    format!("written as {}", describe(output, slot, writer))
                }
                Some((output, slot)) if input.used && !output.used => {
                    format!("{} is never written", describe(output, slot, writer))
                }
                Some(_) => continue,
            };
            if reported.replace(input.id) != Some(input.id) {
                let message = format!(
                    "the input at location {} does not match the stage before\nread as {}\n{fault}",
                    wanted.location,
                    describe(input, &wanted, reader)
                );
                let help = "declare and write an output of the same type there, or regroup the \
                            files with `.pipeline(..)`";
                self.report
                    .warn(WarningKind::StageInterface, Problem::new(&reader.path, message, help));
            }
        }
        Some(())
    }

    pub(super) fn check_limits(&mut self) {
        let pipeline = &*self.pipeline;
        let mut found = Vec::new();
        for block in
            pipeline.push_blocks.iter().filter(|block| block.range.end > PUSH_CONSTANT_BYTES)
        {
            let message = format!(
                "{} ends at byte {}; Vulkan guarantees {PUSH_CONSTANT_BYTES} bytes of push \
                 constants",
                code(&block.names[0]),
                block.range.end
            );
            found.push((
                WarningKind::PushConstantLimit,
                block.parts[0],
                message,
                "move some members to a uniform block",
            ));
        }
        for resource in &pipeline.resources {
            let size =
                resource.block.map_or(0, |(block, _)| pipeline.shapes.measures(block).extent);
            if resource.kind == DescriptorKind::UniformBuffer && size > UNIFORM_BLOCK_BYTES {
                let message = format!(
                    "{} takes {size} bytes; Vulkan guarantees {UNIFORM_BLOCK_BYTES} for a uniform \
                     block",
                    code(&resource.names[0])
                );
                found.push((
                    WarningKind::UniformBlockLimit,
                    resource.parts[0],
                    message,
                    "make it a storage buffer",
                ));
            }
        }
        if let Some(last) = pipeline
            .resources
            .iter()
            .max_by_key(|resource| resource.set)
            .filter(|last| last.set >= SETS)
        {
            let message = format!(
                "{} is in set {}; Vulkan guarantees {SETS} sets, 0 to {}",
                code(&last.names[0]),
                last.set,
                SETS - 1
            );
            found.push((WarningKind::SetLimit, last.parts[0], message, "use fewer sets"));
        }
        for (kind, part, message, help) in found {
            let help = format!("{help}, or allow `{}` if your devices have more", kind.name());
            self.report.warn(kind, Problem::new(&self.shader(part).path, message, help));
        }
    }
}
