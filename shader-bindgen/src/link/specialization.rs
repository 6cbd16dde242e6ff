//! Specialization constants, merged over a pipeline's stages.

use crate::model::pipeline::{Pipeline, PipelineStage, SpecConstant, SpecializationGroup};
use spirv_reflect_core::{EntryPoint, Module, TypeId, TypeKind};
use std::collections::HashSet;

pub(super) fn link(pipeline: &Pipeline<'_>) -> Vec<SpecializationGroup> {
    let by_stage: Vec<_> = pipeline.stages.iter().map(constants_of).collect();
    let mut all = by_stage.concat();
    all.sort_by_key(|constant| constant.id);
    let same_ids = || all.chunk_by(|a, b| a.id == b.id);
    let agree = |a: &SpecConstant, b: &SpecConstant| {
        (&a.name, a.scalar, a.bits) == (&b.name, b.scalar, b.bits)
    };
    let mut groups = if same_ids().all(|same| same.iter().all(|other| agree(&same[0], other))) {
        let merged = same_ids().map(|same| SpecConstant {
            is_frozen: same.iter().any(|constant| constant.is_frozen),
            ..same[0].clone()
        });
        vec![SpecializationGroup { owner: None, constants: merged.collect() }]
    } else {
        let group_of_stage = |(id, constants)| SpecializationGroup { owner: Some(id), constants };
        pipeline.stage_ids().zip(by_stage).map(group_of_stage).collect()
    };
    groups.retain(|group| !group.constants.is_empty());
    groups
}

fn constants_of(stage: &PipelineStage<'_>) -> Vec<SpecConstant> {
    let shader = stage.shader;
    let module = &stage.shader.module;
    if module.spec_constants().is_empty() {
        return Vec::new();
    }
    let axes = stage.entry.and_then(|entry| entry.workgroup_size);
    let axes = axes.as_ref().map_or(&[][..], |axes| axes);

    let mut frozen: HashSet<_> =
        module.spec_ids_of_types(host_types(module, stage.entry)).into_iter().collect();
    frozen.extend(&shader.specialized);
    // We do not repeat the shader's arithmetic at run time.
    let computed_axes = axes.iter().filter(|axis| axis.spec_id.is_none());
    frozen.extend(computed_axes.flat_map(|axis| module.spec_ids_of_operand(axis)));

    let mut declared: Vec<_> = module.spec_constants().iter().collect();
    declared.sort_by_key(|constant| (constant.id, constant.name.is_empty()));
    declared.dedup_by_key(|constant| constant.id);
    let constants = declared.into_iter().map(|constant| SpecConstant {
        id: constant.id,
        name: match axes.iter().position(|axis| axis.spec_id == Some(constant.id)) {
            _ if !constant.name.is_empty() => constant.name.to_string(),
            Some(axis) => format!("workgroup_size_{}", ["x", "y", "z"][axis]),
            None => format!("constant_{}", constant.id),
        },
        scalar: constant.scalar,
        value: constant.default,
        bits: constant.default_bits,
        is_frozen: frozen.contains(&constant.id),
        comment: shader.variable_comment(&constant.name),
    });
    constants.collect()
}

/// Every type that generated code lays out or counts.
fn host_types(module: &Module<'_>, entry: Option<&EntryPoint<'_>>) -> Vec<TypeId> {
    let mut types: Vec<_> =
        module.descriptors().iter().map(|descriptor| descriptor.declared_type).collect();
    types.extend(
        module.push_constants().iter().chain(module.shader_records()).map(|block| block.ty),
    );
    types.extend(module.loose_uniforms().iter().map(|uniform| uniform.ty));
    types.extend(
        module.types().filter(|(_, ty)| matches!(ty.kind, TypeKind::Pointer(_))).map(|(id, _)| id),
    );
    if let Some(entry) = entry {
        types.extend(entry.heap_accesses.iter().map(|access| access.ty));
        for variable in entry.host_variables() {
            types.push(variable.ty);
        }
    }
    types
}
