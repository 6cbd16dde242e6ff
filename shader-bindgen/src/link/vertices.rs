//! A vertex stage's inputs, spread over buffers.

use super::{
    LinkSettings,
    vertex_element::{Feed, lay_out},
    vertex_inputs::{self, InputStruct},
};
use crate::{
    config::{NameSettings, VertexBuffer},
    diagnostics::{Problem, Report, WarningKind, code, list},
    model::{
        VertexField,
        pipeline::{Pipeline, PipelineStage, VertexInput, VertexSource},
        shapes::Shapes,
        vertex_format::Format,
    },
    names::Case,
};
use spirv_reflect_core::Stage;

/// Leaves out the vertex stages whose inputs no buffer can feed.
pub(super) fn link(
    pipeline: &Pipeline<'_>,
    shapes: &mut Shapes,
    settings: LinkSettings<'_>,
    report: &mut Report,
) -> Vec<VertexInput> {
    let mut all = Vec::new();
    for id in pipeline.stage_ids().filter(|&id| pipeline[id].stage() == Some(Stage::Vertex)) {
        let stage = &pipeline[id];
        let wanted = (settings.pipelines.vertex_buffers)
            .matching(|key| pipeline.is_named(key) || key == stage.module.to_string());
        let Some(inputs) = NamedInputs::of_stage(stage, settings) else {
            warn_of_formats("no vertex struct is generated", stage, report);
            continue;
        };
        let mut structs =
            stage.entry.map_or(Vec::new(), |entry| vertex_inputs::structs(entry, stage.shader));
        if let Some(lost) = structs.iter().find(|own| !vertex_inputs::can_be_fed(&own.fields)) {
            warn_of_formats(&format!("{} is not generated", code(&lost.name)), stage, report);
            structs.clear();
        }
        let structs = InputStructs { stage, structs, names: settings.names };
        let sources = if structs.are_the_buffers(&wanted) {
            structs.as_wanted(&wanted, shapes).map(|buffers| (buffers.clone(), buffers))
        } else {
            structs.warn_of_unknown_name(&wanted, report);
            let buffers = inputs.spread(wanted, shapes);
            buffers.and_then(|buffers| Ok((structs.fed_like(&buffers, shapes)?, buffers)))
        };
        let input = |(declared, buffers)| VertexInput { stage: id, buffers, declared };
        all.extend(report.ok(sources).map(input));
    }
    all
}

fn warn_of_formats(outcome: &str, stage: &PipelineStage<'_>, report: &mut Report) {
    let message =
        format!("{outcome}: Vulkan has no format for an input, or there are over 1,024 locations");
    let problem = Problem::new(&stage.shader.path, message, "use 8- to 64-bit numbers");
    report.warn(WarningKind::Unsupported, problem);
}

/// The structs that a stage takes, each of which is one buffer.
struct InputStructs<'a> {
    stage: &'a PipelineStage<'a>,
    structs: Vec<InputStruct>,
    names: &'a NameSettings,
}

impl InputStructs<'_> {
    /// Whether the user only names structs, to say which of several step per instance.
    fn are_the_buffers(&self, wanted: &[&VertexBuffer]) -> bool {
        let names_a_struct = |buffer: &&VertexBuffer| {
            buffer.inputs.is_empty() && self.structs.iter().any(|own| names(buffer, own))
        };
        self.structs.len() > 1
            && wanted.iter().any(|buffer| buffer.per_instance)
            && wanted.iter().all(names_a_struct)
    }

    /// A misspelled struct would make every input step per instance.
    fn warn_of_unknown_name(&self, wanted: &[&VertexBuffer], report: &mut Report) {
        let lists_inputs = wanted.iter().any(|buffer| !buffer.inputs.is_empty());
        if self.structs.len() < 2 || lists_inputs {
            return;
        }
        let is_unknown =
            |buffer: &&&VertexBuffer| !self.structs.iter().any(|own| names(buffer, own));
        let message = match wanted.iter().find(is_unknown) {
            Some(buffer) if wanted.iter().any(|buffer| buffer.per_instance) => {
                format!(
                    "`vertex_buffer` names {}, which is no struct that the stage takes, so one buffer feeds all inputs",
                    code(&buffer.name)
                )
            }
            _ => return,
        };
        let known: Vec<_> = self.structs.iter().map(|own| code(&own.name)).collect();
        let help = format!("name one of {}, or list the buffer's `inputs`", list(&known));
        report.warn(WarningKind::Unsupported, Problem::new(&self.stage.shader.path, message, help));
    }

    fn as_wanted(
        &self,
        wanted: &[&VertexBuffer],
        shapes: &mut Shapes,
    ) -> Result<Vec<VertexSource>, Problem> {
        let source = |own: &InputStruct| {
            let inputs = NamedInputs::new(self.stage, own.fields.clone(), self.names);
            let buffer = match wanted.iter().rfind(|buffer| names(buffer, own)) {
                Some(&buffer) => VertexBuffer { name: own.name.clone(), ..buffer.clone() },
                None => VertexBuffer::per_vertex(&own.name),
            };
            let feeds = inputs.feeds(&buffer, &Vec::from_iter(0..own.fields.len()))?;
            lay_out(&buffer, &own.comment, &feeds, self.stage.shader, shapes)
        };
        self.structs.iter().map(source).collect()
    }

    /// With the formats and steps that other buffers give the same locations.
    fn fed_like(
        &self,
        others: &[VertexSource],
        shapes: &mut Shapes,
    ) -> Result<Vec<VertexSource>, Problem> {
        let feeder = |field: &VertexField| {
            others.iter().find_map(|buffer| {
                let mut attributes = buffer.attributes.iter();
                let found = attributes.find(|own| own.location == field.locations[0])?;
                Some((buffer, found.format))
            })
        };
        let source = |own: &InputStruct| {
            let inputs = NamedInputs::new(self.stage, own.fields.clone(), self.names).inputs;
            let per_instance = inputs.iter().filter_map(feeder).any(|(own, _)| own.per_instance);
            let feeds = inputs.iter().map(|input| {
                let format = feeder(input).map(|(_, format)| format);
                let is_exact =
                    |format: &&Format| (format.scalar, format.lanes) == (input.scalar, input.lanes);
                let format = format.filter(|format| !is_exact(format));
                Feed { input, format: format.map(|format| &*format.name), field: None }
            });
            let buffer = VertexBuffer { per_instance, ..VertexBuffer::per_vertex(&own.name) };
            lay_out(&buffer, &own.comment, &feeds.collect::<Vec<_>>(), self.stage.shader, shapes)
        };
        self.structs.iter().map(source).collect()
    }
}

/// Whether a buffer has the name of a struct or of its parameter.
fn names(buffer: &VertexBuffer, own: &InputStruct) -> bool {
    [&own.name, &Case::Camel.convert(&own.name), &own.parameter].contains(&&buffer.name)
}

/// A stage's inputs under the names that the user gives, and all that a setting may call each.
struct NamedInputs<'a> {
    stage: &'a PipelineStage<'a>,
    inputs: Vec<VertexField>,
    spellings: Vec<Vec<String>>,
}

impl<'a> NamedInputs<'a> {
    /// `None` if they cannot all be fed.
    fn of_stage(stage: &'a PipelineStage<'a>, settings: LinkSettings<'_>) -> Option<Self> {
        let (entry, shader) = (stage.entry?, stage.shader);
        let compiled = Self::new(stage, vertex_inputs::compiled(entry, shader)?, settings.names);
        if !settings.keeps_unused || shader.parameters_of(entry).next().is_none() {
            return Some(compiled);
        }
        let mut all = Self::new(stage, vertex_inputs::declared(entry, shader)?, settings.names);
        // Settings that go by the compiler's names keep working.
        for (input, spellings) in compiled.inputs.iter().zip(compiled.spellings) {
            if let Some(at) = all.inputs.iter().position(|own| own.locations == input.locations) {
                all.spellings[at].extend(spellings);
            }
        }
        Some(all)
    }

    fn new(
        stage: &'a PipelineStage<'a>,
        mut inputs: Vec<VertexField>,
        names: &NameSettings,
    ) -> Self {
        let mut spellings = Vec::new();
        for input in &mut inputs {
            let renamed = names.renamed(&stage.module, &input.name, Case::Snake).to_string();
            spellings.push(vec![
                input.name.clone(),
                Case::Snake.convert(&input.name),
                Case::Snake.convert(&renamed),
            ]);
            input.name = renamed;
        }
        Self { stage, inputs, spellings }
    }

    fn problem(&self, message: String, help: &str) -> Problem {
        Problem::new(&self.stage.shader.path, message, help)
    }

    fn position(&self, name: &String) -> Result<usize, Problem> {
        self.spellings.iter().position(|own| own.contains(name)).ok_or_else(|| {
            let known: Vec<_> = self.spellings.iter().map(|own| code(&own[0])).collect();
            let message = format!("`vertex_buffer` names {name:?}, which is not an input");
            self.problem(message, &format!("the inputs are {}", list(&known)))
        })
    }

    fn spread(
        &self,
        wanted: Vec<&VertexBuffer>,
        shapes: &mut Shapes,
    ) -> Result<Vec<VertexSource>, Problem> {
        let mut is_listed = vec![false; self.inputs.len()];
        for name in wanted.iter().flat_map(|buffer| &buffer.inputs) {
            if std::mem::replace(&mut is_listed[self.position(name)?], true) {
                return Err(
                    self.problem(format!("two vertex buffers feed {}", code(name)), "list it once")
                );
            }
        }
        let mut rest: Vec<_> = (0..is_listed.len()).filter(|&input| !is_listed[input]).collect();
        let needs_default =
            !rest.is_empty() && wanted.iter().all(|buffer| !buffer.inputs.is_empty());
        let default = needs_default.then(|| VertexBuffer::per_vertex("Vertex"));
        let mut sources = Vec::new();
        for buffer in default.iter().chain(wanted) {
            let mut fed = buffer
                .inputs
                .iter()
                .map(|name| self.position(name))
                .collect::<Result<Vec<_>, _>>()?;
            if fed.is_empty() {
                fed = std::mem::take(&mut rest);
            }
            fed.sort();
            sources.push(lay_out(
                buffer,
                &[],
                &self.feeds(buffer, &fed)?,
                self.stage.shader,
                shapes,
            )?);
        }
        Ok(sources)
    }

    /// The inputs at these positions, with the formats and fields that the buffer gives them.
    fn feeds<'f>(
        &'f self,
        buffer: &'f VertexBuffer,
        fed: &[usize],
    ) -> Result<Vec<Feed<'f>>, Problem> {
        let feed = |&input: &usize| Feed { input: &self.inputs[input], format: None, field: None };
        let mut feeds: Vec<_> = fed.iter().map(feed).collect();
        let position = |name: &String| {
            fed.binary_search(&self.position(name)?).map_err(|_| {
                let message = format!(
                    "the vertex buffer {} does not feed {}",
                    code(&buffer.name),
                    code(name)
                );
                self.problem(message, "set this on the buffer that does")
            })
        };
        for (name, format) in &buffer.formats {
            feeds[position(name)?].format = Some(format);
        }
        for (name, field) in &buffer.fields {
            feeds[position(name)?].field = Some(field);
        }
        Ok(feeds)
    }
}
