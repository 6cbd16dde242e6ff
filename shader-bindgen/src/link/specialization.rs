//! Specialization constants, merged over a pipeline's stages.

use crate::{
    diagnostics::{Problem, Report, code},
    model::{
        Shader,
        pipeline::{Pipeline, PipelineStage, SpecConstant, SpecializationGroup},
    },
};
use spirv_reflect_core::{Descriptor, TypeId, TypeKind};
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

    let mut frozen = needed_by_host(stage, |descriptor| vec![descriptor.declared_type]);
    frozen.extend(&shader.specialized);
    frozen.retain(|id| !shader.runtime_lengths.contains(id));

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

/// Reports each constant that `runtime_length` names, and on which more than a buffer's size depends.
pub(super) fn check_runtime_lengths(pipeline: &Pipeline<'_>, report: &mut Report) {
    for stage in pipeline.stages.iter().filter(|stage| !stage.shader.runtime_lengths.is_empty()) {
        let shader = stage.shader;
        let needed = needed_by_host(stage, |buffer| without_final_length(shader, buffer));
        for constant in shader.module.spec_constants() {
            if shader.runtime_lengths.contains(&constant.id) && needed.contains(&constant.id) {
                let message = format!(
                    "`runtime_length` names {} (id {}), but generated code depends on its value",
                    code(&constant.name),
                    constant.id
                );
                let help = "let it size only an array that is the last member of a uniform or \
                            storage buffer, and use another constant for the rest";
                report.error(Problem::new(&shader.path, message, help));
            }
        }
    }
}

/// The types in a descriptor, with the element in place of the array that ends its block.
fn without_final_length(shader: &Shader, descriptor: &Descriptor<'_>) -> Vec<TypeId> {
    let module = &shader.module;
    let block = module.as_struct(descriptor.declared_type);
    let members = block.into_iter().flat_map(|block| block.members_by_offset());
    let mut types: Vec<_> = members.map(|member| member.ty).collect();
    let Some(last) = types.last_mut() else { return vec![descriptor.declared_type] };
    if let TypeKind::Array(array) = &module[*last].kind {
        *last = array.element;
    }
    types
}

/// The ids on which generated code depends. `types_of` gives the types that count in a descriptor.
fn needed_by_host(
    stage: &PipelineStage<'_>,
    types_of: impl Fn(&Descriptor<'_>) -> Vec<TypeId>,
) -> HashSet<u32> {
    let module = &stage.shader.module;
    let mut types: Vec<_> = module.descriptors().iter().flat_map(types_of).collect();
    types.extend(
        module.push_constants().iter().chain(module.shader_records()).map(|block| block.ty),
    );
    types.extend(module.loose_uniforms().iter().map(|uniform| uniform.ty));
    types.extend(
        module.types().filter(|(_, ty)| matches!(ty.kind, TypeKind::Pointer(_))).map(|(id, _)| id),
    );
    if let Some(entry) = stage.entry {
        types.extend(entry.heap_accesses.iter().map(|access| access.ty));
        for variable in entry.host_variables() {
            types.push(variable.ty);
        }
    }
    let mut needed: HashSet<_> = module.spec_ids_of_types(types).into_iter().collect();
    // We do not repeat the shader's arithmetic at run time.
    let axes = stage.entry.and_then(|entry| entry.workgroup_size).into_iter().flatten();
    let computed_axes = axes.filter(|axis| axis.spec_id.is_none());
    needed.extend(computed_axes.flat_map(|axis| module.spec_ids_of_operand(&axis)));
    needed
}
