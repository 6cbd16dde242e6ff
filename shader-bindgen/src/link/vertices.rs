//! A vertex stage's inputs, spread over buffers.
//!
//! An input goes to the buffer that lists it, or else to the one that names its struct, or else to
//! the one that takes what is left. Without such a buffer, each struct is one.

use super::{
    LinkSettings,
    vertex_element::{Feed, VERTEX, lay_out},
    vertex_inputs::{self, Input},
};
use crate::{
    config::{NameSettings, VertexBuffer},
    diagnostics::{Problem, Report, WarningKind, code, list},
    model::{
        VertexParameter,
        pipeline::{Pipeline, PipelineStage, VertexInput, VertexSource},
        shapes::Shapes,
    },
    names::Case,
};
use spirv_reflect_core::Stage;

/// The name of the buffer for the parameters that are not structs, beside those that are.
const LOOSE_INPUTS: &str = "OtherInputs";

/// Leaves out the vertex stages whose inputs no buffer can feed.
pub(super) fn link(
    pipeline: &Pipeline<'_>,
    shapes: &mut Shapes,
    settings: LinkSettings<'_>,
    report: &mut Report,
) -> Vec<VertexInput> {
    let mut all = Vec::new();
    for id in pipeline.stage_ids() {
        let stage = &pipeline[id];
        let Some(entry) = stage.entry.filter(|entry| entry.stage == Stage::Vertex) else {
            continue;
        };
        let mut wanted = (settings.pipelines.vertex_buffers)
            .matching(|key| pipeline.is_named(key) || key == stage.module.to_string());
        // The struct of another vertex stage is no buffer of this one.
        wanted.retain(|buffer| {
            takes(stage, buffer) || !pipeline.stages.iter().any(|other| takes(other, buffer))
        });
        let mut inputs = vertex_inputs::of(entry, stage.shader);
        if stage.shader.parameters_of(entry).any(VertexParameter::is_unknown)
            && !describe_their_bytes(&wanted)
        {
            let cause = format!("its code may lack inputs that {} declares", code(&entry.name));
            let help = "build with its compiler, or store it again with `shader-bindgen compile`. \
                        Or give `vertex_buffer` a struct of yours with `existing_type`";
            inputs = Err((cause, help));
        }
        match inputs {
            Ok(inputs) => {
                let sources = StageInputs::new(stage, inputs, settings.names).feed(&wanted, shapes);
                all.extend(report.ok(sources).map(|buffers| VertexInput { stage: id, buffers }));
            }
            Err((cause, help)) => {
                let message = format!("no vertex struct is generated: {cause}");
                let problem = Problem::new(&stage.shader.path, message, help);
                report.warn(WarningKind::Unsupported, problem);
            }
        }
    }
    all
}

/// Whether the user says what each buffer holds, so that an unknown input cannot move a byte.
fn describe_their_bytes(wanted: &[&VertexBuffer]) -> bool {
    wanted.iter().any(|buffer| buffer.existing.is_some())
        && wanted.iter().all(|buffer| buffer.existing.is_some() || !buffer.inputs.is_empty())
}

/// Whether a stage takes the struct that a buffer stands for.
fn takes(stage: &PipelineStage<'_>, buffer: &VertexBuffer) -> bool {
    let mut parameters = stage.entry.iter().flat_map(|entry| stage.shader.parameters_of(entry));
    buffer.name != VERTEX
        && buffer.inputs.is_empty()
        && parameters.any(|parameter| names(buffer, parameter))
}

/// Whether a parameter is a struct, and a buffer has the name of either.
fn names(buffer: &VertexBuffer, parameter: &VertexParameter) -> bool {
    parameter.struct_name.as_ref().is_some_and(|name| {
        [name, &Case::Camel.convert(name), &parameter.name].contains(&&buffer.name)
    })
}

/// An input's place among those of its stage.
type InputIndex = usize;

/// A stage's inputs under the names that the user gives, and all that a setting may call each.
struct StageInputs<'a> {
    stage: &'a PipelineStage<'a>,
    inputs: Vec<Input<'a>>,
    /// Each name after that of its parameter, since two structs may have a member of one name.
    full_names: Vec<String>,
    spellings: Vec<Vec<String>>,
}

impl<'a> StageInputs<'a> {
    fn new(stage: &'a PipelineStage<'a>, mut inputs: Vec<Input<'a>>, names: &NameSettings) -> Self {
        let mut full_names = Vec::new();
        let mut spellings = Vec::new();
        for Input { field, parameter, compiled_name } in &mut inputs {
            let prefix = parameter.map_or(String::new(), |struct_| format!("{}.", struct_.name));
            let mut known = vec![field.name.clone(), format!("{prefix}{}", field.name)];
            known.extend(compiled_name.take());
            let renamed = known.iter().map(|name| names.renamed(&stage.module, name, Case::Snake));
            if let Some((new, _)) = renamed.zip(&known).find(|(new, old)| new != old) {
                field.name = new.into();
            }
            known.push(field.name.clone());
            let in_rust: Vec<_> = known.iter().map(|name| Case::Snake.convert(name)).collect();
            spellings.push([known, in_rust].concat());
            full_names.push(format!("{prefix}{}", field.name));
        }
        Self { stage, inputs, full_names, spellings }
    }

    fn problem(&self, message: String, help: &str) -> Problem {
        Problem::new(&self.stage.shader.path, message, help)
    }

    fn feed(
        &self,
        wanted: &[&VertexBuffer],
        shapes: &mut Shapes,
    ) -> Result<Vec<VertexSource>, Problem> {
        let source = |(mut buffer, mut fed): (VertexBuffer, Vec<InputIndex>)| {
            let whole = self.whole_struct(&fed);
            let whole = whole.filter(|whole| buffer.name == VERTEX || names(&buffer, whole));
            let struct_name = whole.and_then(|whole| whole.struct_name.as_deref());
            match struct_name {
                Some(_) if buffer.name == VERTEX => {}
                Some(name) => buffer.name = name.into(),
                None => fed.sort_by_key(|&input| self.inputs[input].field.locations[0]),
            }
            lay_out(&buffer, struct_name, &self.feeds(&buffer, &fed)?, self.stage.shader, shapes)
        };
        self.spread(wanted)?.into_iter().map(source).collect()
    }

    /// Each buffer with its inputs, in the order of their slots.
    fn spread(
        &self,
        wanted: &[&VertexBuffer],
    ) -> Result<Vec<(VertexBuffer, Vec<InputIndex>)>, Problem> {
        let all: Vec<_> = (0..self.inputs.len()).collect();
        let mut left = all.clone();
        let mut buffers = Vec::new();
        for &buffer in wanted {
            let mut fed = Vec::new();
            for name in &buffer.inputs {
                let input = self.find(name, &all)?.ok_or_else(|| self.unknown(name))?;
                if !left.contains(&input) {
                    let message = format!("two vertex buffers feed {}", code(name));
                    return Err(self.problem(message, "list it once"));
                }
                left.retain(|&other| other != input);
                fed.push(input);
            }
            fed.sort();
            buffers.push((buffer.clone(), fed));
        }
        let lists_inputs = left.len() < all.len();

        // The parameters that are not structs count as one more struct.
        let mut structs: Vec<(Option<&VertexParameter>, Vec<InputIndex>)> = Vec::new();
        for input in left {
            let parameter = self.inputs[input].parameter;
            match structs.iter_mut().find(|(known, _)| *known == parameter) {
                Some((_, members)) => members.push(input),
                None => structs.push((parameter, vec![input])),
            }
        }
        let is_open = |buffer: &&VertexBuffer| buffer.inputs.is_empty();
        let named_by = |buffer: &VertexBuffer, parameter: Option<&VertexParameter>| {
            parameter.map_or(buffer.name == LOOSE_INPUTS, |parameter| names(buffer, parameter))
        };
        let takes_rest = wanted.iter().position(|buffer| {
            is_open(buffer) && !structs.iter().any(|(parameter, _)| named_by(buffer, *parameter))
        });
        if takes_rest.is_none() && !lists_inputs && (structs.len() > 1 || !wanted.is_empty()) {
            let buffer_of = |(parameter, members): (Option<&VertexParameter>, _)| {
                let name = parameter.and_then(|parameter| parameter.struct_name.as_deref());
                let default = || VertexBuffer::per_vertex(name.unwrap_or(LOOSE_INPUTS));
                let given = wanted.iter().rfind(|buffer| named_by(buffer, parameter));
                (given.map_or_else(default, |&buffer| buffer.clone()), members)
            };
            return Ok(structs.into_iter().map(buffer_of).collect());
        }
        if let [only] = wanted {
            let mut parameters = structs.iter().filter_map(|(parameter, _)| *parameter);
            let takes_struct = parameters.any(|parameter| parameter.struct_name.is_some());
            if only.per_instance && !lists_inputs && takes_struct {
                return Err(self.misspelled(only));
            }
        }

        let mut rest = Vec::new();
        for (parameter, members) in structs {
            match wanted.iter().position(|buffer| is_open(buffer) && named_by(buffer, parameter)) {
                Some(slot) => buffers[slot].1.extend(members),
                None => rest.extend(members),
            }
        }
        match takes_rest.or(wanted.iter().position(is_open)) {
            Some(slot) => buffers[slot].1.extend(rest),
            None if rest.is_empty() => {}
            None => buffers.insert(0, (VertexBuffer::per_vertex(VERTEX), rest)),
        }
        Ok(buffers)
    }

    /// The parameter whose members are exactly these inputs.
    fn whole_struct(&self, fed: &[InputIndex]) -> Option<&'a VertexParameter> {
        let parameter = self.inputs[*fed.first()?].parameter?;
        let is_member = |input: &InputIndex| self.inputs[*input].parameter == Some(parameter);
        (fed.len() == parameter.fields.len() && fed.iter().all(is_member)).then_some(parameter)
    }

    /// It would make every input step per instance.
    fn misspelled(&self, buffer: &VertexBuffer) -> Problem {
        let parameters = self.inputs.iter().filter_map(|input| input.parameter);
        let mut known: Vec<_> =
            parameters.filter_map(|parameter| parameter.struct_name.as_deref().map(code)).collect();
        known.dedup();
        let name = code(&buffer.name);
        let message =
            format!("`vertex_buffer` names {name}, which is no struct that the stage takes");
        self.problem(
            message,
            &format!("name one of {}, or list the buffer's `inputs`", list(&known)),
        )
    }

    fn unknown(&self, name: &str) -> Problem {
        let known: Vec<_> = self.spellings.iter().map(|spellings| code(&spellings[0])).collect();
        let message = format!("`vertex_buffer` names {name:?}, which is not an input");
        self.problem(message, &format!("the inputs are {}", list(&known)))
    }

    /// The one among these inputs that a setting means.
    fn find(&self, name: &String, among: &[InputIndex]) -> Result<Option<InputIndex>, Problem> {
        let mut found = among.to_vec();
        found.retain(|&input| self.spellings[input].contains(name));
        // A name in the source comes before another input's semantic.
        if found.iter().any(|&input| self.spellings[input][0] == *name) {
            found.retain(|&input| self.spellings[input][0] == *name);
        }
        if found.len() > 1 {
            let known: Vec<_> =
                found.iter().map(|&input| code(&self.spellings[input][1])).collect();
            let message =
                format!("`vertex_buffer` names {name:?}, which several inputs are called");
            return Err(self.problem(message, &format!("write one of {}", list(&known))));
        }
        Ok(found.pop())
    }

    /// These inputs, with the formats and fields that their buffer gives them.
    fn feeds<'f>(
        &'f self,
        buffer: &'f VertexBuffer,
        fed: &[InputIndex],
    ) -> Result<Vec<Feed<'f>>, Problem> {
        let feed = |&index: &InputIndex| {
            let input = &self.inputs[index].field;
            let namesakes =
                fed.iter().filter(|&&other| self.inputs[other].field.name == input.name);
            let name = if namesakes.count() > 1 { &self.full_names[index] } else { &input.name };
            Feed { input, name, format: None, field: None }
        };
        let mut feeds: Vec<_> = fed.iter().map(feed).collect();
        let position = |name: &String| {
            let input = self.find(name, fed)?;
            fed.iter().position(|&other| Some(other) == input).ok_or_else(|| {
                if !self.spellings.iter().any(|spellings| spellings.contains(name)) {
                    return self.unknown(name);
                }
                let buffer = code(&buffer.name);
                let message = format!("the vertex buffer {buffer} does not feed {}", code(name));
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
