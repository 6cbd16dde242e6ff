//! Where one element of a vertex buffer holds each input.

use crate::{
    config::VertexBuffer,
    diagnostics::{Problem, code},
    model::{
        MatrixInput, MatrixTerms, Shader, VertexField,
        pipeline::{ExistingField, VertexAttribute, VertexElement, VertexSource},
        shapes::{Matrix, Member, Origin, Role, Shape, ShapeId, Shapes, Struct},
        vertex_format::Format,
    },
    names::Case,
};

/// The name of a stage's only buffer, and of the one for the inputs that no other lists.
pub(super) const VERTEX: &str = "Vertex";

/// An input with the format and field that the builder gives it.
pub(super) struct Feed<'a> {
    pub input: &'a VertexField,
    /// Its name among the buffer's other inputs.
    pub name: &'a str,
    pub format: Option<&'a str>,
    pub field: Option<&'a str>,
}

/// `struct_name` is that of the source's struct, if the buffer holds one whole.
pub(super) fn lay_out(
    buffer: &VertexBuffer,
    struct_name: Option<&str>,
    feeds: &[Feed<'_>],
    shader: &Shader,
    shapes: &mut Shapes,
) -> Result<VertexSource, Problem> {
    let mut members = Vec::new();
    let mut member_comments = Vec::new();
    let mut attributes = Vec::new();
    // Metal and WebGPU want attributes and strides on multiples of 4.
    let mut end = 0_u64;
    let mut alignment = 4;
    for feed in feeds {
        let input = feed.input;
        let format = feed.checked_format(shader)?;
        let own_alignment = format.scalar.size().max(4).into();
        let offset = end.next_multiple_of(own_alignment);
        let size = input.locations.len() as u64 * format.size();
        (end, alignment) = (offset + size, own_alignment.max(alignment));

        let field = buffer.existing.as_ref().map(|_| feed.existing_field(size));
        let start = if field.is_some() { 0 } else { offset };
        attributes.extend((0..).zip(&input.locations).map(|(index, &location)| VertexAttribute {
            location,
            format,
            offset: start + index * format.size(),
            field: field.clone(),
        }));
        members.push(Member {
            offset,
            name: feed.name.into(),
            shape: feed.shape(format, shader, shapes),
        });
        member_comments.push(feed.comment(format));
    }
    let element = match &buffer.existing {
        Some(path) => VertexElement::Existing(path.clone()),
        None => {
            let role = Role::Vertex { stride: end.next_multiple_of(alignment) };
            let declared = struct_name.and_then(|name| shader.declarations.structure(name));
            let comment = declared.map(|found| found.comment.clone()).unwrap_or_default();
            let origin = Origin { comment, member_comments, ..Origin::bare(shader.dialect) };
            let name = struct_name.unwrap_or(&buffer.name).into();
            VertexElement::Generated(shapes.add_struct(Struct { name, members, role }, origin))
        }
    };
    Ok(VertexSource {
        name: buffer.name.clone(),
        struct_name: struct_name.filter(|name| *name != VERTEX).map(Into::into),
        per_instance: buffer.per_instance,
        element,
        attributes,
    })
}

impl Feed<'_> {
    fn checked_format(&self, shader: &Shader) -> Result<&'static Format, Problem> {
        let scalar = self.input.scalar;
        let name = self.format.unwrap_or_default();
        let format = self
            .format
            .map_or(Format::exact(scalar, self.input.lanes), Format::named)
            .ok_or_else(|| {
                let help = "use a WebGPU name such as \"unorm8x4\" or \"float32x3\"";
                Problem::new(&shader.path, format!("{name:?} is not a vertex format"), help)
            })?;
        if format.feeds != scalar.kind || (format.scalar.bits == 64) != (scalar.bits == 64) {
            let message = format!(
                "the format {name:?} cannot feed {}, which is of type {scalar}",
                code(&self.input.name)
            );
            let help = "floats take unorm, snorm and float formats, integers take uint or sint, \
                        and 64-bit inputs 64-bit formats";
            return Err(Problem::new(&shader.path, message, help));
        }
        // Vulkan fills in missing lanes, but not 64-bit ones.
        if scalar.bits == 64 && format.lanes < self.input.lanes {
            let message =
                format!("the format {name:?} has too few lanes for {}", code(&self.input.name));
            let help =
                format!("a 64-bit input needs a format with all its {} lanes", self.input.lanes);
            return Err(Problem::new(&shader.path, message, help));
        }
        Ok(format)
    }

    fn existing_field(&self, size: u64) -> ExistingField {
        let VertexField { locations, scalar, .. } = self.input;
        let type_gives_format = self.format.is_none() && locations.len() == 1 && scalar.bits == 32;
        ExistingField {
            name: self.field.map_or_else(|| Case::Snake.convert(self.name), Into::into),
            size: (!type_gives_format).then_some(size),
        }
    }

    fn shape(&self, format: &Format, shader: &Shader, shapes: &mut Shapes) -> ShapeId {
        let scalar = format.scalar;
        let lanes = format.lanes;
        let stride = format.size();
        let vector = shapes.add(Shape::Vector { scalar, lanes });
        let terms = shader.dialect.matrix_terms();
        match self.input.locations.len() as u32 {
            1 => vector,
            vectors if self.input.matrix.is_some() && self.format.is_none() => {
                let has_columns = self.input.matrix == Some(MatrixInput::SourceColumns);
                let rows = terms == MatrixTerms::Swapped && !has_columns;
                let in_source_terms = terms != MatrixTerms::Unknown || has_columns;
                shapes.add(Shape::Matrix(Matrix {
                    scalar,
                    vectors,
                    lanes,
                    stride,
                    rows,
                    in_source_terms,
                }))
            }
            length => {
                shapes.add(Shape::Array { element: vector, length: Some(length.into()), stride })
            }
        }
    }

    fn comment(&self, format: &Format) -> Vec<String> {
        let place = match self.input.locations[..] {
            [first, .., last] => format!("Locations {first} to {last}"),
            _ => format!("Location {}", self.input.locations[0]),
        };
        let mut comment = self.input.comment.clone();
        comment.extend((!comment.is_empty()).then(String::new));
        comment.push(format!("{place}, as {}.", format.name));
        comment
    }
}
