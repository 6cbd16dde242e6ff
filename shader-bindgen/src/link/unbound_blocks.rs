//! Blocks without a binding: shader records, loose uniforms, buffers in descriptor heaps, and what
//! addresses made from integers point to.

use super::{import::Importer, shader_stages::ShaderStages};
use crate::{
    diagnostics::Report,
    model::pipeline::{Pipeline, UnboundBlock, Usage},
    names::first_named,
};

pub(super) fn link(
    pipeline: &Pipeline<'_>,
    importer: &mut Importer<'_>,
    report: &mut Report,
) -> Vec<UnboundBlock> {
    let mut blocks = Vec::new();
    for of_shader in ShaderStages::of(pipeline) {
        let module = &of_shader.shader.module;
        let first = of_shader.stages[0].0;
        let mut add = |ty, name, usage, stages, is_shell: bool| {
            let Some(shape) = importer.block(of_shader.shader, ty, name, report) else { return };
            let shape = if is_shell { importer.shapes.unwrapped(shape) } else { shape };
            blocks.push(UnboundBlock { shape, usage, stages });
        };
        for record in module.shader_records() {
            let stages = of_shader.having(record.id, record.used);
            if !stages.is_empty() {
                add(
                    record.ty,
                    first_named([&record.name, "shader record"]),
                    Usage::Record,
                    stages,
                    true,
                );
            }
        }
        for uniform in module.loose_uniforms() {
            add(
                uniform.std140_type,
                first_named([&uniform.name, "uniform"]),
                Usage::Uniform,
                vec![first],
                false,
            );
        }
        let accesses = of_shader
            .stages
            .iter()
            .filter_map(|(_, entry)| *entry)
            .flat_map(|entry| &entry.heap_accesses);
        for access in accesses.filter(|access| module.as_struct(access.ty).is_some()) {
            add(access.ty, "heap buffer", Usage::of_buffer(access.kind), vec![first], true);
        }
        importer.stray_pointees(of_shader.shader, report);
    }
    blocks
}
