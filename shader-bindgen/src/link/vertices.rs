//! A vertex stage's inputs, spread over buffers.

use super::{
    Linker,
    shapes::{Matrix, Member, Origin, Role, Shape, ShapeId, Struct},
    stage_variable_name,
};
use crate::{
    VertexBuffer, WarningKind,
    collections::{IntoVec, PushAll, sort_by},
    compile::{Dialect, Shader},
    error::Problem,
    ignored::Ignored,
    names::Case,
    text::code,
    vertex_format::Format,
};
use spirv_reflect_core::{EntryPoint, Scalar, ScalarKind, Stage, TypeKind};

/// Devices have 32 or 64 locations.
const MOST_LOCATIONS: u64 = 1024;

/// One vertex buffer.
pub(crate) struct VertexSource {
    pub part: usize,
    pub name: String,
    pub per_instance: bool,
    /// The struct to generate, or the path of the user's.
    pub element: Result<ShapeId, String>,
    pub attributes: Vec<Attribute>,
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

/// A variable, or a field of one, that takes one or more locations.
#[derive(Clone)]
struct Input {
    name: String,
    scalar: Scalar,
    lanes: u32,
    locations: Vec<u32>,
    component: u32,
    is_matrix: bool,
    comment: Vec<String>,
}

impl Linker<'_, '_> {
    pub(super) fn link_vertices(&mut self) {
        let rules = &self.report.settings.vertex_buffers;
        let parts = (0..self.pipeline.parts.len())
            .filter(|&part| self.pipeline.parts[part].stage == Some(Stage::Vertex));
        for part in parts.into_vec() {
            let (shader, own_module) =
                (self.shader(part), self.pipeline.parts[part].module.join("::"));
            let mut buffers = Vec::new();
            for (key, buffer) in rules
                .entries
                .iter()
                .filter(|(key, _)| self.pipeline.is_named(key) || *key == own_module)
            {
                self.report.mark_matched(rules.setting, key);
                buffers.push(buffer.clone());
            }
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
            let renamed = self.report.renamed(&module, &input.name, Case::Snake).to_string();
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
                    format!("the inputs are {}", crate::text::list(&known)),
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
            owners.iter_mut().flatten().for_each(|owner| *owner += 1);
            takes_rest = Some(0);
        }
        for (index, buffer) in buffers.iter().enumerate() {
            let mut fed = (0..inputs.len())
                .filter(|&input| owners[input].or(takes_rest) == Some(index))
                .map(|input| (input, None, None))
                .into_vec();
            for (name, value, is_format) in buffer
                .formats
                .iter()
                .map(|(a, b)| (a, b, true))
                .chain(buffer.fields.iter().map(|(a, b)| (a, b, false)))
            {
                let input = find(name)?;
                let Some((_, format, field)) = fed.iter_mut().find(|fed| fed.0 == input) else {
                    let message = format!(
                        "the vertex buffer {} does not feed {}",
                        code(&buffer.name),
                        code(name)
                    );
                    return Err(Problem::new(
                        &shader.path,
                        message,
                        "set this on the buffer that does",
                    ));
                };
                *(if is_format { format } else { field }) = Some(&**value);
            }
            let fed = fed
                .into_iter()
                .map(|(input, format, field)| (&inputs[input], format, field))
                .into_vec();
            let source = self.source(part, buffer, &fed)?;
            self.pipeline.vertex_sources.push(source);
        }
        Ok(())
    }

    /// `fed` holds each input with the format and field that the builder gives it.
    fn source(
        &mut self,
        part: usize,
        buffer: &VertexBuffer,
        fed: &[(&Input, Option<&str>, Option<&str>)],
    ) -> Result<VertexSource, Problem> {
        let shader = self.shader(part);
        let (mut members, mut attributes, mut end, mut alignment) =
            (Vec::new(), Vec::new(), 0_u64, 4);
        for &(input, chosen, field) in fed {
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
        let element = buffer.existing.clone().map_or(Ok(()), Err).map(|()| {
            let origin = Ignored(Origin {
                comment: Vec::new(),
                dialect: shader.dialect,
                hash: None,
                stated_size: 0,
            });
            let role = Role::Vertex { stride: end.next_multiple_of(alignment) };
            self.pipeline.shapes.intern(Shape::Struct(Struct {
                name: buffer.name.clone(),
                members,
                role,
                origin,
            }))
        });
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

/// In location order. `None` if they cannot all be fed.
fn inputs(entry: &EntryPoint<'_>, shader: &Shader) -> Option<Vec<Input>> {
    if entry.inputs.iter().map(|variable| u64::from(variable.locations)).sum::<u64>()
        > MOST_LOCATIONS
    {
        return None;
    }
    let mut inputs = Vec::new();
    for variable in &entry.inputs {
        let wrapper = shader.module.as_struct(variable.ty).filter(|found| {
            found.name.starts_with("_MatrixStorage_") || found.name.starts_with("_Array_")
        });
        let own = stage_variable_name(&variable.name);
        // Fields of two parameters may share a name.
        let is_ambiguous = entry
            .inputs
            .iter()
            .any(|other| other.id != variable.id && stage_variable_name(&other.name) == own);
        for slots in shader
            .module
            .location_slots(variable)?
            .chunk_by(|a, b| (&a.path, a.scalar, a.lanes) == (&b.path, b.scalar, b.lanes))
        {
            let slot = &slots[0];
            let name = match (
                if is_ambiguous { &variable.name } else { own },
                if wrapper.is_some() { "" } else { &slot.path },
            ) {
                ("", "") => format!("location_{}", slot.location),
                (name, "") | ("", name) => name.into(),
                (name, path) => format!("{name}.{path}"),
            };
            let scalar = if slot.scalar.kind == ScalarKind::Bool {
                Scalar::new(ScalarKind::Uint, 32)
            } else {
                slot.scalar
            };
            inputs.push(Input {
                comment: shader
                    .facts
                    .variable(&name)
                    .map(|found| found.comment.clone())
                    .unwrap_or_default(),
                name,
                scalar,
                lanes: slot.lanes,
                locations: slots.iter().map(|slot| slot.location).into_vec(),
                component: slot.component,
                is_matrix: matches!(shader.module[variable.ty].kind, TypeKind::Matrix(_)),
            });
        }
    }
    let mut inputs = join_components(inputs);
    sort_by(&mut inputs, &|a, b| a.locations[0].cmp(&b.locations[0]));
    inputs.iter().all(|input| Format::exact(input.scalar, input.lanes).is_some()).then_some(inputs)
}

/// A location has one attribute, so inputs that share one by components become one field.
fn join_components(inputs: Vec<Input>) -> Vec<Input> {
    let split = inputs
        .iter()
        .filter(|input| input.component > 0)
        .flat_map(|input| input.locations.clone())
        .into_vec();
    let (sharing, mut whole): (Vec<_>, Vec<_>) =
        inputs.into_iter().partition(|input| input.locations.iter().any(|at| split.contains(at)));
    let mut pieces = Vec::new();
    for input in &sharing {
        for (index, &location) in input.locations.iter().enumerate() {
            let name = if input.locations.len() > 1 {
                format!("{}_{index}", input.name)
            } else {
                input.name.clone()
            };
            pieces.push(Input {
                name,
                locations: vec![location],
                is_matrix: false,
                ..input.clone()
            });
        }
    }
    sort_by(&mut pieces, &|a, b| (a.locations[0], a.component).cmp(&(b.locations[0], b.component)));
    for same in pieces.chunk_by(|a, b| a.locations == b.locations) {
        let first_lane = |piece: &Input| {
            if piece.scalar.bits == 64 { piece.component / 2 } else { piece.component }
        };
        let lanes = same
            .iter()
            .map(|piece| first_lane(piece).saturating_add(piece.lanes))
            .max()
            .unwrap_or(1);
        let name = same.iter().map(|piece| &*piece.name).into_vec().join("_");
        let comment = same
            .iter()
            .map(|piece| format!("{} starts at element {}.", piece.name, first_lane(piece)))
            .into_vec();
        whole.push(Input { name, lanes, comment, ..same[0].clone() });
    }
    whole
}
