//! The structs that no block of a pipeline holds: a header's, and those in byte-address buffers.

use super::import::Importer;
use crate::{
    config::CodeSettings,
    diagnostics::{Report, WarningKind},
    model::{
        Shader,
        pipeline::{Pipeline, StandaloneStructs},
        shapes::{Shape, ShapeId, Shapes},
        source_types::STRUCT_BUFFER,
    },
};
use std::ptr;

pub(super) fn link(
    pipeline: &Pipeline<'_>,
    code: &CodeSettings,
    report: &mut Report,
) -> StandaloneStructs {
    let mut importer = Importer::new(code);
    let mut roots = Vec::new();
    let mut shaders: Vec<_> =
        pipeline.stages.iter().flat_map(|stage| stage.forms()).map(|form| form.shader).collect();
    shaders.dedup_by_key(|shader| ptr::from_ref(*shader));
    for shader in shaders {
        let is_header = shader.types.is_header;
        let Some(layouts) = shader.types.layouts.as_deref().or(is_header.then_some(shader)) else {
            continue;
        };
        let buffers = layouts.module.descriptors().iter();
        for buffer in buffers.filter(|buffer| {
            [&buffer.name, layouts.struct_name(buffer.ty)]
                .iter()
                .any(|name| name.starts_with(STRUCT_BUFFER))
        }) {
            match importer.try_block(layouts, buffer.ty, "", report) {
                Ok(block) => roots.extend(element(block, layouts, &importer.shapes)),
                Err(problem) if is_header => report.warn(WarningKind::NotGenerated, problem),
                Err(problem) => report.warn(WarningKind::LeftOut, problem),
            }
        }
    }
    StandaloneStructs { shapes: importer.shapes, roots }
}

/// The struct that a buffer was declared for, with its stride if the buffer has several.
fn element(block: ShapeId, layouts: &Shader, shapes: &Shapes) -> Option<(ShapeId, Option<u64>)> {
    let (found, origin) = shapes.struct_with_origin(block)?;
    let is_declared = layouts.declarations.structure(&found.name).is_some()
        || !origin.in_source.source_names.is_empty();
    let inner = if is_declared { block } else { found.members.first()?.shape };
    let inner = if shapes.measures(inner).extent == 0 { shapes.unwrapped(inner) } else { inner };
    Some(match shapes[inner] {
        Shape::Array { element, stride, .. } => (element, Some(stride)),
        _ => (inner, None),
    })
}
