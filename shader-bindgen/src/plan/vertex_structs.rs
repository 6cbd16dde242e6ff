//! The structs that a vertex stage takes. They change no name or size of a block's struct.

use super::{
    modules::PipelineModules,
    roots::Root,
    sizes::{self, StructSize},
    struct_names::StructName,
};
use crate::{
    model::{
        pipeline::{Usage, VertexElement},
        shapes::ShapeId,
    },
    names::Case,
};
use std::collections::BTreeMap;

/// Gives them their sizes and names.
pub(super) fn add(
    sizes: &mut BTreeMap<ShapeId, StructSize>,
    names: &mut BTreeMap<ShapeId, StructName>,
    modules: &mut PipelineModules<'_>,
) {
    let pipeline = modules.pipeline;
    let mut roots = Vec::new();
    for input in &pipeline.vertex_inputs {
        for buffer in input.buffers.iter().filter(|buffer| buffer.struct_name.is_some()) {
            if let VertexElement::Generated(shape) = buffer.element {
                roots.push(Root::new(shape, Usage::Vertex, "", Some(input.stage)));
            }
        }
    }
    for (id, size) in sizes::choose(&pipeline.shapes, &roots) {
        sizes.entry(id).or_insert(size);
    }
    for root in roots {
        let Some(found) = pipeline.shapes.as_struct(root.shape) else { continue };
        names.entry(root.shape).or_insert_with(|| name(&found.name, &root, modules));
    }
}

fn name(original: &str, root: &Root, modules: &mut PipelineModules<'_>) -> StructName {
    let wanted = modules.renamed(root.sole_stage, original, Case::Camel);
    let otherwise = format!("{wanted} input");
    let types = &mut modules.of(root.sole_stage).types;
    let name = types.take_if_free(&wanted).unwrap_or_else(|| types.take(&otherwise));
    StructName { is_of_vertex_buffer: true, ..StructName::new(name, root.sole_stage, modules) }
}
