//! The blocks of a pipeline, from which its structs are reached.

use super::{
    bindings::{Constants, sole_part},
    naming::Scope,
};
use crate::{
    collections::PushAll,
    link::{Pipeline, Usage, VertexElement, shapes::ShapeId},
};

/// A shape that the host provides as a whole.
pub(super) struct Root {
    pub shape: ShapeId,
    pub usage: Usage,
    pub name: String,
    /// For a pointee, the step of pointer arithmetic.
    pub stride: Option<u64>,
    /// The only part that has it.
    pub sole_part: Scope,
    /// It belongs in that part's module.
    pub is_private: bool,
}

pub(super) fn roots(pipeline: &Pipeline, constants: &[Constants]) -> Vec<Root> {
    let root = |shape, usage, name: &str, sole_part, is_private| Root {
        shape,
        usage,
        name: name.into(),
        stride: None,
        sole_part,
        is_private,
    };
    let mut roots = Vec::new();
    for (resource, constants) in pipeline.resources.iter().zip(constants) {
        let usage = Usage::of_buffer(resource.kind);
        let name = resource.block_names.first().unwrap_or(&resource.names[0]);
        roots.push_all(resource.block.map(|(shape, _)| {
            root(shape, usage, name, sole_part(&resource.parts), constants.scope.is_some())
        }));
    }
    for (block, constants) in
        pipeline.push_blocks.iter().zip(&constants[pipeline.resources.len()..])
    {
        roots.push(root(
            block.shape,
            Usage::Push,
            &block.block_names[0],
            sole_part(&block.parts),
            constants.scope.is_some(),
        ));
    }
    let shapes = &pipeline.shapes;
    let name_of = |shape| shapes.as_struct(shape).map_or("", |found| &found.name);
    roots.push_all(
        pipeline
            .other_blocks
            .iter()
            .map(|&(shape, usage, part)| root(shape, usage, name_of(shape), Some(part), false)),
    );
    for pointee in &shapes.pointees {
        let Some(shape) = pointee.shape else { continue };
        let shape = if pointee.keeps_struct(shapes) || !shapes.measures(shape).is_open {
            shape
        } else {
            shapes.unwrapped(shape)
        };
        roots.push(Root {
            stride: pointee.usable_stride(shapes),
            ..root(shape, Usage::Pointee, name_of(shape), None, false)
        });
    }
    for source in &pipeline.vertex_sources {
        if let VertexElement::Generated(shape) = source.element {
            roots.push(root(shape, Usage::Vertex, &source.name, Some(source.part), true));
        }
    }
    roots
}
