//! wgpu's limits, and a value of `wgpu::Limits` as what it raises above those of WebGL2.

use super::versions::Version;
use crate::{config::Limits as Target, model::ItemPath};
use std::collections::{BTreeMap, BTreeSet};

/// One that a pipeline may exceed in a browser, though it needs no feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Limit {
    /// Its field in `wgpu::Limits`.
    pub name: &'static str,
    /// What it counts, for messages.
    pub counts: &'static str,
    /// From `Limits::downlevel_webgl2_defaults`.
    webgl2: u64,
    /// From the table of limits in the WebGPU specification.
    webgpu: u64,
}

macro_rules! limits {
    ($($constant:ident: $name:ident, $webgl2:expr, $webgpu:expr, $counts:literal;)*) => {$(
        pub(super) const $constant: Limit =
            Limit { name: stringify!($name), counts: $counts, webgl2: $webgl2, webgpu: $webgpu };
    )*};
}

limits! {
    GROUPS: max_bind_groups, 4, 4, "bind groups";
    BINDINGS: max_bindings_per_bind_group, 1000, 1000, "binding numbers in a group";
    DYNAMIC_UNIFORMS: max_dynamic_uniform_buffers_per_pipeline_layout, 8, 8, "dynamic uniform buffers";
    DYNAMIC_STORAGE: max_dynamic_storage_buffers_per_pipeline_layout, 0, 4, "dynamic storage buffers";
    TEXTURES: max_sampled_textures_per_shader_stage, 16, 16, "sampled textures in a stage";
    SAMPLERS: max_samplers_per_shader_stage, 16, 16, "samplers in a stage";
    STORAGE_BUFFERS: max_storage_buffers_per_shader_stage, 0, 8, "storage buffers in a stage";
    STORAGE_TEXTURES: max_storage_textures_per_shader_stage, 0, 4, "storage textures in a stage";
    UNIFORM_BUFFERS: max_uniform_buffers_per_shader_stage, 11, 12, "uniform buffers in a stage";
    UNIFORM_SIZE: max_uniform_buffer_binding_size, 16 << 10, 64 << 10, "bytes in a uniform buffer";
    STORAGE_SIZE: max_storage_buffer_binding_size, 0, 128 << 20, "bytes in a storage buffer";
    VERTEX_BUFFERS: max_vertex_buffers, 8, 8, "vertex buffers";
    ATTRIBUTES: max_vertex_attributes, 16, 16, "vertex attributes";
    STRIDE: max_vertex_buffer_array_stride, 255, 2048, "bytes in a vertex";
    VARIABLES: max_inter_stage_shader_variables, 15, 16, "variables between stages";
    COMPONENTS: max_inter_stage_shader_components, 31, 64, "components between stages";
    ATTACHMENTS: max_color_attachments, 4, 8, "colour attachments";
    WORKGROUP_MEMORY: max_compute_workgroup_storage_size, 0, 16 << 10, "bytes of workgroup memory";
    INVOCATIONS: max_compute_invocations_per_workgroup, 0, 256, "invocations in a workgroup";
    SIZE_X: max_compute_workgroup_size_x, 0, 256, "invocations along a workgroup's x";
    SIZE_Y: max_compute_workgroup_size_y, 0, 256, "invocations along a workgroup's y";
    SIZE_Z: max_compute_workgroup_size_z, 0, 64, "invocations along a workgroup's z";
}

/// What every device with compute shaders has, after `Limits::downlevel_defaults`.
pub(super) const USUAL_WORKGROUP_MEMORY: u64 = 16352;

impl Limit {
    pub fn of(self, target: Target) -> u64 {
        match target {
            Target::WebGpu => self.webgpu,
            Target::WebGl2 => self.webgl2,
        }
    }

    /// Whether other code can need more of it, on the layouts and buffers that an app has made.
    #[cfg_attr(not(feature = "reload"), allow(dead_code))]
    pub fn follows_code(name: &str) -> bool {
        let axes = [SIZE_X, SIZE_Y, SIZE_Z];
        let others = [GROUPS, VARIABLES, COMPONENTS, ATTACHMENTS, WORKGROUP_MEMORY, INVOCATIONS];
        axes.iter().chain(&others).any(|limit| limit.name == name)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Limits {
    /// By the names of the version's fields.
    pub raised: BTreeMap<&'static str, u64>,
    /// The methods of `wgpu::Limits` that give all the limits of one feature their least values.
    pub presets: BTreeSet<&'static str>,
    /// The vertex buffers of the user's own structs, whose strides only rustc knows.
    pub foreign_buffers: Vec<ItemPath>,
}

impl Limits {
    /// Raises a limit, by the newest name that it has, if this version has it.
    pub fn raise(&mut self, version: &Version, name: &'static str, amount: u64) {
        if amount > 0 && version.lacks(name).is_none() {
            let known = self.raised.entry(version.name_of(name)).or_default();
            // Most fields have 32 bits, and no device reaches that.
            *known = amount.min(u32::MAX.into()).max(*known);
        }
    }

    pub fn include(&mut self, other: &Self) {
        for (&name, &amount) in &other.raised {
            let known = self.raised.entry(name).or_default();
            *known = amount.max(*known);
        }
        self.presets.extend(&other.presets);
        for buffer in &other.foreign_buffers {
            if !self.foreign_buffers.contains(buffer) {
                self.foreign_buffers.push(buffer.clone());
            }
        }
    }
}
