//! The blocks of a pipeline, from which its structs are reached.

use super::{
    block_names::BlockNames,
    modules::{Owner, sole_stage},
};
use crate::model::{
    pipeline::{Pipeline, Usage, VertexElement},
    shapes::{ShapeId, Shapes},
};

/// A shape that the host provides as a whole.
pub(super) struct Root {
    pub shape: ShapeId,
    pub usage: Usage,
    pub name: String,
    /// For a pointee, the step of pointer arithmetic.
    pub stride: Option<u64>,
    /// The only stage that has it.
    pub sole_stage: Owner,
    /// It belongs in that stage's module.
    pub is_private: bool,
}

impl Root {
    pub fn new(shape: ShapeId, usage: Usage, name: &str, sole_stage: Owner) -> Self {
        Self { shape, usage, name: name.into(), stride: None, sole_stage, is_private: false }
    }
}

pub(super) fn of(pipeline: &Pipeline<'_>, names: &BlockNames) -> Vec<Root> {
    let shapes = &pipeline.shapes;
    let mut roots = Vec::new();
    for (resource, names) in pipeline.resources.iter().zip(&names.resources) {
        let Some(block) = resource.block else { continue };
        let name = resource.block_names.first().unwrap_or(&resource.names[0]);
        let root = Root::new(
            block.shape,
            Usage::of_buffer(resource.kind),
            name,
            sole_stage(&resource.stages),
        );
        roots.push(Root { is_private: names.owner.is_some(), ..root });
    }
    for (block, names) in pipeline.push_blocks.iter().zip(&names.push_blocks) {
        let root =
            Root::new(block.shape, Usage::Push, &block.block_names[0], sole_stage(&block.stages));
        roots.push(Root { is_private: names.owner.is_some(), ..root });
    }
    let name_of = |shape| shapes.as_struct(shape).map_or("", |found| &found.name);
    for block in &pipeline.unbound_blocks {
        roots.push(Root::new(
            block.shape,
            block.usage,
            name_of(block.shape),
            Some(block.stages[0]),
        ));
    }
    roots.extend(pointees(shapes));
    for input in &pipeline.vertex_inputs {
        // The structs that the source names are added later.
        for buffer in input.buffers.iter().filter(|buffer| buffer.struct_name.is_none()) {
            if let VertexElement::Generated(shape) = buffer.element {
                let root = Root::new(shape, Usage::Vertex, &buffer.name, Some(input.stage));
                roots.push(Root { is_private: true, ..root });
            }
        }
    }
    roots
}

pub(super) fn pointees(shapes: &Shapes) -> impl Iterator<Item = Root> {
    shapes.pointees().iter().filter_map(|pointee| {
        let shape = pointee.shape?;
        let is_shell = shapes.measures(shape).is_open && !pointee.keeps_struct(shapes);
        let shape = if is_shell { shapes.unwrapped(shape) } else { shape };
        let name = shapes.as_struct(shape).map_or("", |found| &found.name);
        Some(Root {
            stride: pointee.usable_stride(shapes),
            ..Root::new(shape, Usage::Pointee, name, None)
        })
    })
}
