//! What a device must have to run a pipeline's shaders.

use super::{
    block_layouts, limits,
    needs::{Requirements, row},
    registry::{CAPABILITIES, SPIRV_EXTENSIONS},
};
use crate::{
    backend::stage_figures::{Packing, workgroup_bytes},
    model::{
        Shader,
        pipeline::{Pipeline, PipelineStage},
    },
};
use spirv_reflect_core::{
    EntryPoint, ExecutionModeKind, LocationSlot, Module, Stage, StageVariable,
};
use std::{
    collections::{HashMap, HashSet},
    ptr,
};

/// Returns the capabilities and extensions that the registry lacks, each with its shader.
pub(super) fn add<'s>(
    pipeline: &Pipeline<'s>,
    all: &mut Requirements,
) -> Vec<(&'s Shader, String)> {
    let mut unknown = Vec::new();
    let mut seen = HashSet::new();
    let forms = pipeline.stages.iter().flat_map(PipelineStage::forms);
    for PipelineStage { shader, entry, .. } in forms {
        entry.iter().for_each(|entry| add_entry_point(entry, &shader.module, all));
        if !seen.insert(ptr::from_ref(shader)) {
            continue;
        }
        block_layouts::needs(&shader.module).into_iter().for_each(|words| all.add(words));
        // What is embedded may have debug information, which needs an extension of its own.
        let embedded =
            shader.spirv.as_ref().and_then(|bytes| spirv_reflect_core::reflect(bytes).ok());
        if let Some((spirv, module)) = shader.spirv.as_ref().zip(embedded.as_ref()) {
            super::code::add(spirv, module, all);
            if matches!(module.entry_points(), [only] if only.stage == Stage::Compute) {
                let bytes = workgroup_bytes(spirv, Packing::Tight);
                limits::add_core(all, "maxComputeSharedMemorySize", 1 << 14, bytes);
            }
        }
        for module in embedded.iter().chain([&shader.module]) {
            unknown.extend(add_declared(module, all).into_iter().map(|name| (shader, name)));
        }
    }
    if pipeline.stages.windows(2).any(|pair| feeds_narrower_vector(&pair[0], &pair[1])) {
        all.add("maintenance4");
    }
    unknown
}

fn add_declared(module: &Module<'_>, all: &mut Requirements) -> Vec<String> {
    all.add(match module.version() {
        (1, 0) => "1.0",
        (1, 1..=3) => "1.1",
        (1, 4..=5) => "1.2",
        _ => "1.3",
    });
    let capabilities: Vec<_> = module.capabilities().iter().map(ToString::to_string).collect();
    let has = |test: fn(&str) -> bool| capabilities.iter().any(|name| test(name));
    // Whether the two meet in one instruction is not known here, and every 1.2 device allows it.
    if has(|name| name.starts_with("GroupNonUniform") && name != "GroupNonUniform")
        && has(|name| matches!(name, "Int8" | "Int16" | "Int64" | "Float16"))
    {
        all.add("shaderSubgroupExtendedTypes");
    }
    // Ray queries bring this with them.
    if has(|name| name == "RayTraversalPrimitiveCullingKHR") && !has(|name| name == "RayQueryKHR") {
        all.add("VK_KHR_ray_tracing_pipeline rayTraversalPrimitiveCulling");
    }
    let capabilities = capabilities.iter().map(|name| (&**name, CAPABILITIES));
    let extensions = module.extensions().iter().map(|name| (&**name, SPIRV_EXTENSIONS));
    let mut unknown = Vec::new();
    for (name, table) in capabilities.chain(extensions) {
        match row(table, name) {
            Some(words) => all.add(words),
            None => unknown.push(name.into()),
        }
    }
    unknown
}

/// What no capability stands for.
fn add_entry_point(entry: &EntryPoint<'_>, module: &Module<'_>, all: &mut Requirements) {
    let is_nv = module.extensions().iter().any(|name| name == "SPV_NV_mesh_shader");
    let mesh = if is_nv { "VK_NV_mesh_shader" } else { "VK_EXT_mesh_shader" };
    let stores = module
        .descriptors()
        .iter()
        .any(|descriptor| descriptor.access.write && entry.uses(descriptor.id));
    match entry.stage {
        Stage::Mesh => all.add(&format!("{mesh} meshShader")),
        Stage::Task => all.add(&format!("{mesh} taskShader")),
        Stage::Fragment if stores => all.add("fragmentStoresAndAtomics"),
        stage if stores && stage <= Stage::Geometry => all.add("vertexPipelineStoresAndAtomics"),
        _ => {}
    }
    // The default blend state masks the attachments that have no output, and no others.
    if entry.stage == Stage::Fragment && entry.outputs.iter().any(|output| !output.is_built_in) {
        all.add("independentBlend");
    }
    if entry.stage == Stage::Fragment
        && entry.outputs.iter().any(|output| output.io.index == Some(1))
    {
        all.add("dualSrcBlend");
    }
    if entry.execution_modes.iter().any(|mode| mode.kind == ExecutionModeKind::LOCAL_SIZE_ID) {
        all.add("maintenance4");
    }
}

fn feeds_narrower_vector(writer: &PipelineStage<'_>, reader: &PipelineStage<'_>) -> bool {
    let (Some(first), Some(second)) = (writer.entry, reader.entry) else { return false };
    let slots = |stage: &PipelineStage<'_>, variables: &[StageVariable<'_>]| -> Vec<LocationSlot> {
        variables
            .iter()
            .filter_map(|variable| stage.shader.module.location_slots(variable))
            .flatten()
            .collect()
    };
    let place = |slot: &LocationSlot| (slot.location, slot.component);
    let written: HashMap<_, _> =
        slots(writer, &first.outputs).iter().map(|slot| (place(slot), slot.lanes)).collect();
    let is_narrower = |input: &LocationSlot| written.get(&place(input)) > Some(&input.lanes);
    first.stage != second.stage && slots(reader, &second.inputs).iter().any(is_narrower)
}
