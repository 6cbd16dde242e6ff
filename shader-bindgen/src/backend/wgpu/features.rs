//! The `wgpu::Features` that layouts and shaders need, by the newest version's names.

use super::{
    binding_types::BindingType,
    items::{Entry, Group, Layout},
};
use spirv_reflect_core::{BuiltIn, EntryPoint, ExecutionModeKind, Module, Stage};
use std::collections::BTreeSet;

pub(super) type Features = BTreeSet<&'static str>;

pub(super) fn of_layout(layout: &Layout) -> Features {
    let groups = layout.groups.iter().flatten().flat_map(|group| of_group(group));
    groups.chain((layout.immediate_size > 0).then_some("IMMEDIATES")).collect()
}

pub(super) fn of_group(group: &Group) -> Features {
    group.entries.iter().flat_map(of_entry).collect()
}

fn of_entry(entry: &Entry) -> Vec<&'static str> {
    use BindingType::*;
    let mut needed = match entry.ty {
        StorageTexture { access, format, .. } => of_storage_texture(access, format),
        AccelerationStructure { returns_vertices: false } => vec!["EXPERIMENTAL_RAY_QUERY"],
        AccelerationStructure { .. } => {
            vec!["EXPERIMENTAL_RAY_QUERY", "EXPERIMENTAL_RAY_HIT_VERTEX_RETURN"]
        }
        ExternalTexture => vec!["EXTERNAL_TEXTURE"],
        _ => Vec::new(),
    };
    if let Some(array) = entry.array {
        needed.extend_from_slice(match entry.ty {
            Buffer { storage_read_only: None, .. } => &["BUFFER_BINDING_ARRAY"],
            Buffer { .. } => &["BUFFER_BINDING_ARRAY", "STORAGE_RESOURCE_BINDING_ARRAY"],
            StorageTexture { .. } => &["TEXTURE_BINDING_ARRAY", "STORAGE_RESOURCE_BINDING_ARRAY"],
            AccelerationStructure { .. } => &["ACCELERATION_STRUCTURE_BINDING_ARRAY"],
            _ => &["TEXTURE_BINDING_ARRAY"],
        });
        if array.is_partially_bound {
            needed.push("PARTIALLY_BOUND_BINDING_ARRAY");
        }
    }
    let is_seen_by = |stage: Stage| entry.visibility & stage.vk_flag() != 0;
    if entry.ty.is_writable() && is_seen_by(Stage::Vertex) {
        needed.push("VERTEX_WRITABLE_STORAGE");
    }
    if is_seen_by(Stage::Task) || is_seen_by(Stage::Mesh) {
        needed.push("EXPERIMENTAL_MESH_SHADER");
    }
    needed
}

/// After `TextureFormat::required_features` and `guaranteed_format_features`.
fn of_storage_texture(access: &str, format: &str) -> Vec<&'static str> {
    let format_feature = match format {
        "Bgra8Unorm" => Some("BGRA8UNORM_STORAGE"),
        "R64Uint" => Some("TEXTURE_INT64_ATOMIC"),
        _ if format.contains("16") && format.ends_with("norm") => Some("TEXTURE_FORMAT_16BIT_NORM"),
        _ => None,
    };
    let is_guaranteed = match access {
        "Atomic" => true,
        _ if format.starts_with("R32") => true,
        "ReadWrite" => false,
        _ if format == "Bgra8Unorm" => access == "WriteOnly",
        _ => format_feature.is_some() || format.starts_with("Rgba") || format.starts_with("Rg32"),
    };
    let atomic = (access == "Atomic").then_some("TEXTURE_ATOMIC");
    let by_adapter = (!is_guaranteed).then_some("TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES");
    [format_feature, atomic, by_adapter].into_iter().flatten().collect()
}

/// What a module's capabilities and stage variables show. naga, where the build has it, knows more.
pub(super) fn shown_by(module: &Module<'_>) -> Features {
    let capabilities = module.capabilities().iter().filter_map(|capability| {
        Some(match &*capability.to_string() {
            "Float16" => "SHADER_F16",
            "Float64" => "SHADER_F64",
            "Int16" => "SHADER_I16",
            "Int64" => "SHADER_INT64",
            "Int64Atomics" => "SHADER_INT64_ATOMIC_ALL_OPS",
            "AtomicFloat32AddEXT" => "SHADER_FLOAT32_ATOMIC",
            "ClipDistance" => "CLIP_DISTANCES",
            "MultiView" => "MULTIVIEW",
            "FragmentBarycentricKHR" => "SHADER_BARYCENTRICS",
            "MeshShadingEXT" => "EXPERIMENTAL_MESH_SHADER",
            "RayQueryKHR" => "EXPERIMENTAL_RAY_QUERY",
            "ShaderNonUniform" => "SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING",
            name if name.starts_with("GroupNonUniform") => "SUBGROUP",
            _ => return None,
        })
    });
    let mut needed: Features = capabilities.collect();
    needed.extend(module.entry_points().iter().flat_map(shown_by_entry));
    if !module.push_constants().is_empty() {
        needed.insert("IMMEDIATES");
    }
    let has_vertex = module.entry_points().iter().any(|entry| entry.stage == Stage::Vertex);
    if has_vertex && needed.contains("SUBGROUP") {
        needed.insert("SUBGROUP_VERTEX");
    }
    needed
}

fn shown_by_entry(entry: &EntryPoint<'_>) -> impl Iterator<Item = &'static str> {
    const PRIMITIVE_ID: BuiltIn = BuiltIn(7);
    const EARLY_FRAGMENT_TESTS: ExecutionModeKind = ExecutionModeKind(9);
    let each = [
        (
            "PRIMITIVE_INDEX",
            entry.inputs.iter().any(|input| input.io.built_in == Some(PRIMITIVE_ID)),
        ),
        ("DUAL_SOURCE_BLENDING", entry.outputs.iter().any(|output| output.io.index == Some(1))),
        (
            "SHADER_EARLY_DEPTH_TEST",
            entry.execution_modes.iter().any(|mode| mode.kind == EARLY_FRAGMENT_TESTS),
        ),
    ];
    each.into_iter().filter_map(|(name, is_needed)| is_needed.then_some(name))
}
