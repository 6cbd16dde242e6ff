//! Whether each stage writes what the next one reads.

use crate::{
    config::AxisValue,
    diagnostics::{Problem, Report, WarningKind, code},
    model::{
        Shader,
        pipeline::{Grouping, Pipeline, PipelineKind, PipelineStage},
        stage_variable_name,
    },
};
use spirv_reflect_core::{LocationSlot, Stage, StageVariable, limits};

pub(super) struct Interfaces<'p> {
    /// An output may have more lanes than the input that it feeds, as `maintenance4` allows.
    feeds_shorter_vectors: bool,
    /// The stages of pipelines that are not whole, which must run between those of another.
    strays: Vec<PipelineStage<'p>>,
}

impl<'p> Interfaces<'p> {
    pub fn new(pipelines: &'p [Pipeline<'p>], feeds_shorter_vectors: bool) -> Self {
        let partial = pipelines.iter().filter(|pipeline| !pipeline.is_complete());
        let strays = partial.flat_map(|own| &own.stages).flat_map(PipelineStage::forms);
        Self { feeds_shorter_vectors, strays: strays.collect() }
    }

    pub fn check(&self, pipeline: &Pipeline<'_>, report: &mut Report) {
        if pipeline.kind != PipelineKind::Graphics || pipeline.is_ambiguous() {
            return;
        }
        let later = pipeline.permutations.iter().skip(1).map(|own| (&own.stages, &own.values[..]));
        let all = [(&pipeline.stages, &[][..])].into_iter().chain(later);
        let mut problems =
            all.map(|(stages, values)| self.problems(stages, values, pipeline.grouping));
        // Thousands of permutations may share a fault, so the first that has any stands for them.
        for problem in problems.find(|own| !own.is_empty()).unwrap_or_default() {
            report.warn(WarningKind::StageInterface, problem);
        }
    }

    fn problems(
        &self,
        stages: &[PipelineStage<'_>],
        permutation: &[AxisValue],
        grouping: Grouping,
    ) -> Vec<Problem> {
        let mut problems = Vec::new();
        for pair in stages.windows(2).filter(|pair| pair[1].stage() != Some(Stage::Mesh)) {
            let faults = self.faults(&pair[0], &pair[1]).unwrap_or_default();
            let may_lack_a_stage = grouping != Grouping::Chosen;
            if faults.is_empty() || may_lack_a_stage && self.is_bridged(&pair[0], &pair[1]) {
                continue;
            }
            problems.extend(faults.into_iter().map(|fault| problem(&pair[1], fault, permutation)));
        }
        problems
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
            let strays = self.strays.iter().filter(|own| is_between && own.stage() == stage);
            let fed = strays.filter(|own| reached.iter().any(|before| fits(before, own)));
            reached.extend(fed.collect::<Vec<_>>());
        }
        reached[1..].iter().any(|last| fits(last, reader))
    }

    /// One message for each input that is not fed. `None` if there are too many to tell.
    fn faults(
        &self,
        writer: &PipelineStage<'_>,
        reader: &PipelineStage<'_>,
    ) -> Option<Vec<String>> {
        let outputs = Share::all(&writer.entry?.outputs, writer.shader)?;
        let (mut faults, mut reported) = (Vec::new(), None);
        for input in Share::all(&reader.entry?.inputs, reader.shader)? {
            let place = |share: &Share<'_>| (share.slot.location, share.slot.component);
            let fault = match outputs.iter().find(|output| place(output) == place(&input)) {
                None => format!("{} has no output there", code(&writer.shader.label)),
                Some(output) if !output.can_feed(&input, self.feeds_shorter_vectors) => {
                    format!("written as {}", output.describe())
                }
                Some(output) if output.is_per_primitive() != input.is_per_primitive() => {
                    format!(
                        "written as {}, but only one of them is per primitive",
                        output.describe()
                    )
                }
                Some(output) if input.variable.used && !output.variable.used => {
                    format!("{} is never written", output.describe())
                }
                Some(_) => continue,
            };
            if reported.replace(input.variable.id) != Some(input.variable.id) {
                faults.push(format!(
                    "the input at location {} does not match the stage before\nread as {}\n{fault}",
                    input.slot.location,
                    input.describe()
                ));
            }
        }
        Some(faults)
    }
}

fn problem(reader: &PipelineStage<'_>, mut fault: String, permutation: &[AxisValue]) -> Problem {
    if !permutation.is_empty() {
        let values: Vec<_> = permutation.iter().map(AxisValue::to_string).collect();
        fault += &format!("\nin the permutation {}", code(&values.join(" ")));
    }
    let help = "declare and write an output of the same type there, or regroup the files with \
                `.pipeline(..)`";
    Problem::new(&reader.shader.path, fault, help)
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

    fn can_feed(&self, input: &Self, feeds_shorter_vectors: bool) -> bool {
        let (own, wanted) = (self.slot.lanes, input.slot.lanes);
        self.slot.scalar == input.slot.scalar
            && (own == wanted || own > wanted && feeds_shorter_vectors)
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
        let name = format!("{ty} {} {}", stage_variable_name(&self.variable.name), self.slot.path);
        format!("{} in {}", code(name.trim_end()), code(&self.shader.label))
    }
}
