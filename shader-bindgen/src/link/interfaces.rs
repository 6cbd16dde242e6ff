//! Whether each stage writes what the next one reads.

use super::LinkSettings;
use crate::{
    config::{AxisValue, TargetEnv},
    diagnostics::{Problem, Report, WarningKind, code},
    model::{
        Shader,
        pipeline::{Grouping, Pipeline, PipelineKind, PipelineStage, StageId},
        stage_variable_name,
    },
};
use spirv_reflect_core::{LocationSlot, Stage, StageVariable, limits};
use std::ptr;

const DECLARE_THE_OUTPUT: &str =
    "declare and write an output of the same type there, or regroup the files with `.pipeline(..)`";

pub(super) struct Interfaces<'p, 's> {
    pipelines: &'p [Pipeline<'s>],
    /// An output may have more lanes than the input that it feeds, as `maintenance4` allows.
    feeds_shorter_vectors: bool,
    /// Only a wgpu that wants both sides to have one type gets code.
    needs_equal_types: bool,
    /// The stages of pipelines that are not whole, which must run between those of another.
    strays: Vec<PipelineStage<'s>>,
}

/// An input that the stage before does not feed as it is declared.
struct Fault {
    message: String,
    help: &'static str,
    /// Otherwise it depends on the device, or on what the user meant.
    is_certain: bool,
}

impl<'p, 's> Interfaces<'p, 's> {
    pub fn new(pipelines: &'p [Pipeline<'s>], settings: LinkSettings<'_>) -> Self {
        let partial = pipelines.iter().filter(|pipeline| !pipeline.is_complete());
        let strays = partial.flat_map(|pipeline| &pipeline.stages).flat_map(PipelineStage::forms);
        let apis = settings.apis;
        let is_for_wgpu = apis.wgpu && !apis.ash;
        Self {
            pipelines,
            feeds_shorter_vectors: settings.target >= Some(TargetEnv::Vulkan1_3) && !apis.wgpu,
            needs_equal_types: is_for_wgpu && apis.wgpu_version.is_none_or(|major| major >= 31),
            strays: strays.collect(),
        }
    }

    /// Returns the pairs of stages that no API should join.
    pub fn check(&self, pipeline: &Pipeline<'_>, report: &mut Report) -> Vec<[StageId; 2]> {
        if pipeline.kind != PipelineKind::Graphics || report.allows(WarningKind::StageInterface) {
            return Vec::new();
        }
        let mut mismatched = Vec::new();
        for (reader, writers) in readers_with_writers(pipeline) {
            let faults = |&writer: &StageId| self.first_faults(pipeline, writer, reader);
            let mut faults: Vec<_> = writers.iter().map(faults).collect();
            let unfit = writers.iter().zip(&faults).filter(|(_, faults)| is_unfit(faults));
            let unfit: Vec<_> = unfit.map(|(&writer, _)| [writer, reader]).collect();

            // The stage that fits best is the one that the user most likely meant.
            faults.sort_by_key(|faults| (is_unfit(faults), faults.len()));
            let faults = faults.swap_remove(0);
            if !faults.is_empty() && !self.is_meant_otherwise(pipeline, reader, &writers) {
                for Fault { message, help, is_certain } in faults {
                    let problem = Problem::new(&pipeline[reader].shader.path, message, help);
                    if is_certain && pipeline.grouping == Grouping::Chosen {
                        report.deny(WarningKind::StageInterface, problem);
                    } else {
                        report.warn(WarningKind::StageInterface, problem);
                    }
                }
            }
            mismatched.extend(unfit);
        }
        mismatched
    }

    /// Thousands of permutations may share a fault, so the first that has any stands for them.
    fn first_faults(
        &self,
        pipeline: &Pipeline<'_>,
        writer: StageId,
        reader: StageId,
    ) -> Vec<Fault> {
        let mut worst = self.faults(&pipeline[writer], &pipeline[reader]).unwrap_or_default();
        for permutation in pipeline.permutations.iter().skip(1) {
            if is_unfit(&worst) {
                break;
            }
            let stages = &permutation.stages;
            let faults = self.faults(&stages[writer.0], &stages[reader.0]).unwrap_or_default();
            if worst.is_empty() || is_unfit(&faults) {
                let values: Vec<_> = permutation.values.iter().map(AxisValue::to_string).collect();
                worst = faults;
                for fault in &mut worst {
                    fault.message += &format!("\nin the permutation {}", code(&values.join(" ")));
                }
            }
        }
        worst
    }

    /// Whether the project shows that a stage is to follow another than these.
    fn is_meant_otherwise(
        &self,
        pipeline: &Pipeline<'_>,
        reader: StageId,
        writers: &[StageId],
    ) -> bool {
        if pipeline.grouping == Grouping::Chosen {
            return false;
        }
        let reader = &pipeline[reader];
        let is_reader = |stage: &PipelineStage<'_>| {
            stage.entry.zip(reader.entry).is_some_and(|(a, b)| ptr::eq(a, b))
        };
        let listed = self.pipelines.iter().filter(|other| other.grouping == Grouping::Chosen);
        listed.flat_map(|other| &other.stages).any(is_reader)
            || writers.iter().any(|&writer| self.is_bridged(&pipeline[writer], reader))
    }

    /// Whether geometry or tessellation stages under other stems lead from one stage to the other.
    fn is_bridged(&self, writer: &PipelineStage<'_>, reader: &PipelineStage<'_>) -> bool {
        use Stage::{Geometry, TessellationControl, TessellationEvaluation};
        let fits = |writer: &PipelineStage<'_>, reader: &PipelineStage<'_>| {
            self.faults(writer, reader).is_some_and(|faults| faults.is_empty())
        };
        let mut reached = vec![writer];
        for stage in [TessellationControl, TessellationEvaluation, Geometry].map(Some) {
            let is_between = writer.stage() < stage && stage < reader.stage();
            let strays = self.strays.iter().filter(|stray| is_between && stray.stage() == stage);
            let fed = strays.filter(|stray| reached.iter().any(|before| fits(before, stray)));
            reached.extend(fed.collect::<Vec<_>>());
        }
        reached[1..].iter().any(|last| fits(last, reader))
    }

    /// One for each input that is not fed. `None` if there are too many to tell.
    fn faults(&self, writer: &PipelineStage<'_>, reader: &PipelineStage<'_>) -> Option<Vec<Fault>> {
        // OpenGL joins stages by name.
        if writer.shader.opengl.is_some() || reader.shader.opengl.is_some() {
            return Some(Vec::new());
        }
        let outputs = Share::all(&writer.entry?.outputs, writer.shader)?;
        let inputs = Share::all(&reader.entry?.inputs, reader.shader)?;
        let mut faults = Vec::new();
        for shares in inputs.chunk_by(|a, b| a.variable.id == b.variable.id) {
            let unfed = shares.iter().filter_map(|input| self.unfed(input, &outputs, writer));
            let all = crossed_semantic(&shares[0], &outputs).into_iter().chain(unfed);
            faults.extend(all.min_by_key(|fault| !fault.is_certain));
        }
        Some(faults)
    }

    fn unfed(
        &self,
        input: &Share<'_>,
        outputs: &[Share<'_>],
        writer: &PipelineStage<'_>,
    ) -> Option<Fault> {
        let fault = |cause: String, help, is_certain| Some(input.fault(&cause, help, is_certain));
        let holder = |component| outputs.iter().find(|output| output.holds(input, component));
        let Some(output) = holder(input.slot.component) else {
            let cause = format!("{} has no output there", code(&writer.shader.label));
            return fault(cause, DECLARE_THE_OUTPUT, true);
        };
        let written = output.describe();
        let is_covered = input.components().all(|component| {
            holder(component).is_some_and(|output| output.slot.scalar == input.slot.scalar)
        });
        if !is_covered {
            return fault(format!("written as {written}"), DECLARE_THE_OUTPUT, true);
        }
        if input.variable.used && !output.variable.used {
            return fault(format!("{written} is never written"), DECLARE_THE_OUTPUT, true);
        }
        let is_start = output.slot.component == input.slot.component;
        let is_longer = output.slot.lanes > input.slot.lanes;
        if output.components() != input.components()
            && !(is_start && is_longer && self.feeds_shorter_vectors)
        {
            let help = "give both one type. wgpu 31 refuses a longer output, and so does Vulkan \
                        without `maintenance4`";
            return fault(format!("written as {written}"), help, self.needs_equal_types);
        }
        if output.is_per_primitive() != input.is_per_primitive() {
            let cause = format!("written as {written}, but only one of them is per primitive");
            // HLSL has no word for it on an input, and some devices do without.
            let is_certain = input.is_per_primitive() || input.semantic().is_none();
            return fault(
                cause,
                "pass it for each vertex, or declare both per primitive",
                is_certain,
            );
        }
        None
    }
}

fn is_unfit(faults: &[Fault]) -> bool {
    faults.iter().any(|fault| fault.is_certain)
}

fn of_kind(pipeline: &Pipeline<'_>, kind: Stage) -> Vec<StageId> {
    pipeline.stage_ids().filter(|&id| pipeline[id].stage() == Some(kind)).collect()
}

/// Each stage that reads another's outputs, with the stages that may be the one before it.
fn readers_with_writers(pipeline: &Pipeline<'_>) -> Vec<(StageId, Vec<StageId>)> {
    let ids: Vec<_> = pipeline.stage_ids().collect();
    if !pipeline.is_ambiguous() {
        let pairs = ids.windows(2).filter(|pair| pipeline[pair[1]].stage() != Some(Stage::Mesh));
        return pairs.map(|pair| (pair[1], vec![pair[0]])).collect();
    }
    let mut writers = of_kind(pipeline, Stage::Vertex);
    if writers.is_empty() {
        return Vec::new();
    }
    for kind in [Stage::TessellationEvaluation, Stage::Geometry, Stage::Mesh] {
        writers.extend(of_kind(pipeline, kind));
    }
    of_kind(pipeline, Stage::Fragment).into_iter().map(|id| (id, writers.clone())).collect()
}

/// Direct3D joins stages by semantics, and Vulkan by the locations that compilers hand out in order.
fn crossed_semantic(input: &Share<'_>, outputs: &[Share<'_>]) -> Option<Fault> {
    let declared = input.shader.declarations.semantics.get(&input.variable.id);
    if !input.variable.used || declared.is_some_and(|semantic| semantic.has_location) {
        return None;
    }
    let wanted = input.semantic()?;
    let starts = outputs.chunk_by(|a, b| a.variable.id == b.variable.id).map(|shares| &shares[0]);
    let alike: Vec<_> =
        starts.filter(|output| output.semantic().as_ref() == Some(&wanted)).collect();
    let is_there = |output: &Share<'_>| output.slot.location == input.slot.location;
    if alike.iter().any(|output| is_there(output)) {
        return None;
    }
    let meant = alike.first()?;
    let mut cause = format!(
        "its semantic is written at location {}, as {}",
        meant.slot.location,
        meant.describe()
    );
    let received = outputs.iter().find(|output| is_there(output));
    if let Some(received) = received {
        cause += &format!("\nso it receives {}", received.describe());
    }
    // Without the source, the user may have chosen the locations. Those who do often number their
    // `TEXCOORD`s loosely.
    let is_renumbered =
        received.and_then(Share::semantic).is_some_and(|(name, _)| name == wanted.0);
    let help = "declare the inputs in the order of the outputs, as one struct for both does, or \
                give each input and output a `[[vk::location(N)]]`";
    Some(input.fault(&cause, help, declared.is_some() || !is_renumbered))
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

    /// A 64-bit lane takes two.
    fn components(&self) -> std::ops::Range<u32> {
        let count = self.slot.lanes.min(4) * self.slot.scalar.size().div_ceil(4).min(2);
        self.slot.component..self.slot.component.saturating_add(count)
    }

    /// Whether it has this component of an input's location.
    fn holds(&self, input: &Self, component: u32) -> bool {
        self.slot.location == input.slot.location && self.components().contains(&component)
    }

    /// Its name and its index, so that `color` equals `COLOR0`.
    fn semantic(&self) -> Option<(String, u32)> {
        let StageVariable { id, name, io, .. } = self.variable;
        let declared = self.shader.declarations.semantics.get(id).map(|semantic| &*semantic.name);
        let by_dxc = name.strip_prefix("in.var.").or(name.strip_prefix("out.var."));
        let whole = by_dxc.or(io.semantic.as_deref()).or(declared)?;
        let name = whole.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((name.to_ascii_uppercase(), whole[name.len()..].parse().unwrap_or(0)))
    }

    /// In a block, the decoration may stand on the members.
    fn is_per_primitive(&self) -> bool {
        let module = &self.shader.module;
        let block = module.as_struct(module.without_arrays(self.variable.ty));
        self.variable.io.per_primitive
            || block.is_some_and(|block| block.members.iter().any(|member| member.io.per_primitive))
    }

    fn describe(&self) -> String {
        let dialect = self.shader.dialect;
        let ty = match self.slot.lanes {
            1 => dialect.scalar(self.slot.scalar),
            lanes => dialect.vector(self.slot.scalar, lanes),
        };
        let name = format!("{ty} {} {}", stage_variable_name(&self.variable.name), self.slot.path);
        format!("{} in {}", code(name.trim_end()), code(&self.shader.label))
    }

    fn fault(&self, cause: &str, help: &'static str, is_certain: bool) -> Fault {
        let message = format!(
            "the input at location {} does not match the stage before\nread as {}\n{cause}",
            self.slot.location,
            self.describe()
        );
        Fault { message, help, is_certain }
    }
}
