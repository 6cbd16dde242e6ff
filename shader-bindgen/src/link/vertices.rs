//! A vertex stage's inputs, spread over buffers.

use super::{
    Linker,
    shapes::{Matrix, Member, Origin, Role, Shape, ShapeId, Struct},
    vertex_inputs::{Input, inputs},
};
use crate::{
    VertexBuffer, WarningKind,
    collections::{IntoVec, PushAll},
    diagnostics::Problem,
    diagnostics::code,
    ignored::Ignored,
    model::Dialect,
    model::vertex_format::Format,
    names::Case,
};
use spirv_reflect_core::Stage;

/// One vertex buffer.
pub(crate) struct VertexSource {
    pub part: usize,
    pub name: String,
    pub per_instance: bool,
    pub element: VertexElement,
    pub attributes: Vec<Attribute>,
}

pub(crate) enum VertexElement {
    Generated(ShapeId),
    /// The path of the user's struct.
    Existing(String),
}

#[derive(Clone)]
pub(crate) struct Attribute {
    pub location: u32,
    pub format: &'static Format,
    /// From the start of a generated struct, or of the user's field.
    pub offset: u64,
    /// For the user's struct: the field, and its size where its type does not give the format.
    pub field: Option<(String, Option<u64>)>,
}

/// An input with the format and field that the builder gives it.
#[derive(Clone, Copy)]
struct Feed<'a> {
    input: &'a Input,
    format: Option<&'a str>,
    field: Option<&'a str>,
}

impl Linker<'_, '_> {
    pub(super) fn link_vertices(&mut self) {
        let rules = &self.settings.pipelines.vertex_buffers;
        let parts = (0..self.pipeline.parts.len())
            .filter(|&part| self.pipeline.parts[part].stage == Some(Stage::Vertex));
        for part in parts.into_vec() {
            let (shader, own_module) =
                (self.shader(part), self.pipeline.parts[part].module.join("::"));
            let buffers = rules
                .matching(|key| self.pipeline.is_named(key) || key == own_module)
                .into_iter()
                .cloned()
                .collect();
            match self.entry(part).and_then(|entry| inputs(entry, shader)) {
                Some(inputs) => self
                    .spread(part, inputs, buffers)
                    .unwrap_or_else(|problem| self.report.error(problem)),
                None => {
                    self.pipeline.unfed_parts.push(part);
                    let message = "no vertex struct is generated: Vulkan has no format for an \
                                   input, or there are over 1,024 locations";
                    self.report.warn(
                        WarningKind::Unsupported,
                        Problem::new(&shader.path, message, "use 8- to 64-bit numbers"),
                    );
                }
            }
        }
    }

    fn spread(
        &mut self,
        part: usize,
        mut inputs: Vec<Input>,
        mut buffers: Vec<VertexBuffer>,
    ) -> Result<(), Problem> {
        let (shader, module) = (self.shader(part), self.pipeline.parts[part].module.clone());
        let mut spellings = Vec::new();
        for input in &mut inputs {
            let renamed =
                self.settings.names.renamed(&module, &input.name, Case::Snake).to_string();
            spellings.push([
                input.name.clone(),
                Case::Snake.convert(&input.name),
                Case::Snake.convert(&renamed),
            ]);
            input.name = renamed;
        }
        let find = |name: &String| {
            spellings.iter().position(|own| own.contains(name)).ok_or_else(|| {
                let known = spellings.iter().map(|own| code(&own[0])).into_vec();
                Problem::new(
                    &shader.path,
                    format!("`vertex_buffer` names {name:?}, which is not an input"),
                    format!("the inputs are {}", crate::diagnostics::list(&known)),
                )
            })
        };
        let mut owners = vec![None; inputs.len()];
        for (index, buffer) in buffers.iter().enumerate() {
            for name in &buffer.inputs {
                if owners[find(name)?].replace(index).is_some() {
                    return Err(Problem::new(
                        &shader.path,
                        format!("two vertex buffers feed {}", code(name)),
                        "list it once",
                    ));
                }
            }
        }
        let mut takes_rest = buffers.iter().position(|buffer| buffer.inputs.is_empty());
        if takes_rest.is_none() && owners.contains(&None) {
            buffers.insert(0, VertexBuffer::per_vertex("Vertex"));
            for owner in &mut owners {
                *owner = owner.map(|index| index + 1);
            }
            takes_rest = Some(0);
        }
        for (index, buffer) in buffers.iter().enumerate() {
            let feeds = |input: usize| owners[input].or(takes_rest) == Some(index);
            let mut all =
                inputs.iter().map(|input| Feed { input, format: None, field: None }).into_vec();
            let fed_input = |name: &String| {
                let input = find(name)?;
                if feeds(input) {
                    return Ok(input);
                }
                let message = format!(
                    "the vertex buffer {} does not feed {}",
                    code(&buffer.name),
                    code(name)
                );
                Err(Problem::new(&shader.path, message, "set this on the buffer that does"))
            };
            for (name, format) in &buffer.formats {
                all[fed_input(name)?].format = Some(format);
            }
            for (name, field) in &buffer.fields {
                all[fed_input(name)?].field = Some(field);
            }
            let fed =
                (0..all.len()).filter(|&input| feeds(input)).map(|input| all[input]).into_vec();
            let source = self.source(part, buffer, &fed)?;
            self.pipeline.vertex_sources.push(source);
        }
        Ok(())
    }

    fn source(
        &mut self,
        part: usize,
        buffer: &VertexBuffer,
        fed: &[Feed<'_>],
    ) -> Result<VertexSource, Problem> {
        let shader = self.shader(part);
        let (mut members, mut attributes, mut end, mut alignment) =
            (Vec::new(), Vec::new(), 0_u64, 4);
        for &Feed { input, format: chosen, field } in fed {
            let format = format_for(input, chosen)
                .map_err(|(message, help)| Problem::new(&shader.path, message, help))?;
            // Metal and WebGPU want attributes and strides on multiples of 4.
            alignment = alignment.max(format.scalar.size().into());
            let start = end.next_multiple_of(format.scalar.size().max(4).into());
            let (count, size) = (input.locations.len() as u64, format.size());
            end = start + count * size;
            let has_own_format = chosen.is_none() && count == 1 && input.scalar.bits == 32;
            let field = buffer.existing.as_ref().map(|_| {
                (
                    field.map_or_else(|| Case::Snake.convert(&input.name), Into::into),
                    (!has_own_format).then_some(count * size),
                )
            });
            let base = if field.is_some() { 0 } else { start };
            let each = (0..).zip(&input.locations);
            attributes.push_all(each.map(|(index, &location)| Attribute {
                location,
                format,
                offset: base + index * size,
                field: field.clone(),
            }));

            let (scalar, lanes) = (format.scalar, format.lanes);
            let vector = self.pipeline.shapes.intern(Shape::Vector { scalar, lanes });
            let shape = match count {
                1 => Shape::Vector { scalar, lanes },
                _ if input.is_matrix && chosen.is_none() => {
                    let (rows, in_source_terms) =
                        (shader.dialect == Dialect::Hlsl, shader.dialect != Dialect::Unknown);
                    Shape::Matrix(Matrix {
                        scalar,
                        vectors: count as u32,
                        lanes,
                        stride: size,
                        rows,
                        in_source_terms,
                    })
                }
                _ => Shape::Array { element: vector, length: Some(count), stride: size },
            };
            let place = match input.locations[..] {
                [first, .., last] => format!("Locations {first} to {last}"),
                _ => format!("Location {}", input.locations[0]),
            };
            let mut comment = input.comment.clone();
            comment.push_all((!comment.is_empty()).then(String::new));
            comment.push(format!("{place}, as {}.", format.name));
            members.push(Member {
                offset: start,
                name: input.name.clone(),
                shape: self.pipeline.shapes.intern(shape),
                comment: Ignored(comment),
            });
        }
        let element = match &buffer.existing {
            Some(path) => VertexElement::Existing(path.clone()),
            None => {
                let origin = Ignored(Origin {
                    comment: Vec::new(),
                    dialect: shader.dialect,
                    hash: None,
                    stated_size: 0,
                });
                let role = Role::Vertex { stride: end.next_multiple_of(alignment) };
                let element = Struct { name: buffer.name.clone(), members, role, origin };
                VertexElement::Generated(self.pipeline.shapes.intern(Shape::Struct(element)))
            }
        };
        Ok(VertexSource {
            part,
            name: buffer.name.clone(),
            per_instance: buffer.per_instance,
            element,
            attributes,
        })
    }
}

fn format_for(
    input: &Input,
    chosen: Option<&str>,
) -> Result<&'static Format, (String, &'static str)> {
    let format = chosen.map_or(Format::exact(input.scalar, input.lanes), Format::named);
    let name = chosen.unwrap_or_default();
    let format = format.ok_or((
        format!("{name:?} is not a vertex format"),
        "use a WebGPU name such as \"unorm8x4\" or \"float32x3\"",
    ))?;
    if format.feeds != input.scalar.kind || (format.scalar.bits == 64) != (input.scalar.bits == 64)
    {
        let message = format!(
            "the format {name:?} cannot feed {}, which is of type {}",
            code(&input.name),
            input.scalar
        );
        return Err((
            message,
            "floats take unorm, snorm and float formats, integers take uint or sint, and 64-bit \
             inputs 64-bit formats",
        ));
    }
    Ok(format)
}
