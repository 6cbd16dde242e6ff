//! A vertex stage's inputs, spread over buffers.

use super::{
    vertex_element::{Feed, lay_out},
    vertex_inputs::{Input, inputs},
};
use crate::{
    config::{NameSettings, PipelineSettings, VertexBuffer},
    diagnostics::{Problem, Report, WarningKind, code, list},
    model::{
        pipeline::{Pipeline, PipelineStage, VertexInput, VertexSource},
        shapes::Shapes,
    },
    names::Case,
};
use spirv_reflect_core::Stage;

/// Leaves out the vertex stages whose inputs no buffer can feed.
pub(super) fn link(
    pipeline: &Pipeline<'_>,
    shapes: &mut Shapes,
    settings: &PipelineSettings,
    names: &NameSettings,
    report: &mut Report,
) -> Vec<VertexInput> {
    let mut all = Vec::new();
    for id in pipeline.stage_ids().filter(|&id| pipeline[id].stage() == Some(Stage::Vertex)) {
        let stage = &pipeline[id];
        let wanted = settings
            .vertex_buffers
            .matching(|key| pipeline.is_named(key) || key == stage.module.to_string());
        let Some(inputs) = stage.entry.and_then(|entry| inputs(entry, stage.shader)) else {
            let message = "no vertex struct is generated: Vulkan has no format for an input, or \
                           there are over 1,024 locations";
            let problem = Problem::new(&stage.shader.path, message, "use 8- to 64-bit numbers");
            report.warn(WarningKind::Unsupported, problem);
            continue;
        };
        let buffers = NamedInputs::new(stage, inputs, names).spread(wanted, shapes);
        all.extend(report.ok(buffers).map(|buffers| VertexInput { stage: id, buffers }));
    }
    all
}

/// A stage's inputs under the names that the user gives, and all that a setting may call each.
struct NamedInputs<'a> {
    stage: &'a PipelineStage<'a>,
    inputs: Vec<Input>,
    spellings: Vec<[String; 3]>,
}

impl<'a> NamedInputs<'a> {
    fn new(stage: &'a PipelineStage<'a>, mut inputs: Vec<Input>, names: &NameSettings) -> Self {
        let mut spellings = Vec::new();
        for input in &mut inputs {
            let renamed = names.renamed(&stage.module, &input.name, Case::Snake).to_string();
            spellings.push([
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
            sources.push(lay_out(buffer, &self.feeds(buffer, &fed)?, self.stage.shader, shapes)?);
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
