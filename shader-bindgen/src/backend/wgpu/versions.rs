//! How the versions of wgpu differ. A new version is one more row.

#[derive(Debug, PartialEq)]
pub(super) struct Version {
    pub major: u32,
    /// What it is the first to have: vertex formats, features, limits and WGSL's `enable` extensions.
    adds: &'static [&'static str],
    /// The features and limits that it renames, each by its old name and its new one.
    renames: &'static [(&'static str, &'static str)],
    /// Before, they are push constants, which have ranges and stages.
    pub has_immediates: bool,
    /// Before, a gap between bind groups needs an empty layout and an empty group.
    pub has_optional_groups: bool,
    pub has_optional_vertex_buffers: bool,
    /// `get_mapped_range` returns a `Result`.
    pub has_fallible_mapped_range: bool,
    /// A texture's descriptor says with which dimension it will be bound.
    pub has_binding_view_dimension: bool,
    /// An output and the input that it feeds must have one type. Before, the output may be longer.
    pub needs_equal_varyings: bool,
    /// In a browser, it keeps the specialization constants of the SPIR-V that it translates.
    pub translates_constants: bool,
    /// The field of `RenderPipelineDescriptor`.
    pub multiview_field: &'static str,
}

const V27: Version = Version {
    major: 27,
    adds: &[],
    renames: &[],
    has_immediates: false,
    has_optional_groups: false,
    has_optional_vertex_buffers: false,
    has_fallible_mapped_range: false,
    has_binding_view_dimension: false,
    needs_equal_varyings: false,
    translates_constants: false,
    multiview_field: "multiview",
};

const V28: Version = Version {
    major: 28,
    // 27 has the first of these, but cannot compile a shader that needs it.
    adds: &[
        "EXPERIMENTAL_MESH_SHADER",
        "EXPERIMENTAL_MESH_SHADER_POINTS",
        "SHADER_BARYCENTRICS",
        "max_multiview_view_count",
        "wgpu_mesh_shader",
        "wgpu_ray_query",
        "wgpu_ray_query_vertex_return",
    ],
    renames: &[("PUSH_CONSTANTS", "IMMEDIATES"), ("max_push_constant_size", "max_immediate_size")],
    translates_constants: true,
    has_immediates: true,
    multiview_field: "multiview_mask",
    ..V27
};

const V29: Version = Version {
    major: 29,
    adds: &[
        "ACCELERATION_STRUCTURE_BINDING_ARRAY",
        "EXPERIMENTAL_COOPERATIVE_MATRIX",
        "MEMORY_DECORATION_COHERENT",
        "MEMORY_DECORATION_VOLATILE",
        "SHADER_DRAW_INDEX",
        "SHADER_PER_VERTEX",
        "draw_index",
        "max_binding_array_acceleration_structure_elements_per_shader_stage",
        "max_inter_stage_shader_variables",
        "primitive_index",
        "wgpu_cooperative_matrix",
        "wgpu_ray_tracing_pipeline",
    ],
    renames: &[("SHADER_PRIMITIVE_INDEX", "PRIMITIVE_INDEX")],
    has_optional_groups: true,
    ..V28
};

const V30: Version = Version {
    major: 30,
    // Earlier ones have the second, but cannot compile a shader that needs it.
    adds: &[
        "EXPERIMENTAL_RAY_TRACING_PIPELINES",
        "SHADER_I16",
        "max_bind_groups_plus_vertex_buffers",
        "max_buffers_and_acceleration_structures_per_shader_stage",
        "wgpu_binding_array",
        "wgpu_int16",
        "wgpu_per_vertex",
    ],
    renames: &[],
    has_optional_vertex_buffers: true,
    has_fallible_mapped_range: true,
    ..V29
};

const V31: Version = Version {
    major: 31,
    adds: &[
        "DEBUG_PRINTF",
        "EXPERIMENTAL_RAY_TRACING_INVOCATION_REORDER",
        "Snorm10_10_10_2",
        "max_storage_buffers_in_fragment_stage",
        "max_storage_buffers_in_vertex_stage",
        "max_storage_textures_in_fragment_stage",
        "max_storage_textures_in_vertex_stage",
        "wgpu_debug_printf",
        "wgpu_f64",
        "wgpu_ray_tracing_invocation_reorder",
    ],
    renames: &[],
    has_binding_view_dimension: true,
    needs_equal_varyings: true,
    ..V30
};

pub(super) const VERSIONS: &[Version] = &[V27, V28, V29, V30, V31];

impl Version {
    pub fn numbered(major: u32) -> Option<&'static Self> {
        VERSIONS.iter().find(|version| version.major == major)
    }

    fn later(&self) -> impl DoubleEndedIterator<Item = &'static Self> {
        VERSIONS.iter().filter(|other| other.major > self.major)
    }

    /// The later version that adds this name, if this one lacks it.
    pub fn lacks(&self, name: &str) -> Option<u32> {
        self.later().find(|later| later.adds.contains(&name)).map(|later| later.major)
    }

    /// This version's name for a feature or a limit of the newest.
    pub fn name_of(&self, newest: &'static str) -> &'static str {
        let renames = self.later().rev().flat_map(|later| later.renames);
        renames.fold(newest, |name, &(old, new)| if name == new { old } else { name })
    }
}

/// What to do about something that came with wgpu `major`.
pub(super) fn upgrade_advice(major: u32) -> String {
    format!("do without it, or move to wgpu {major} or later and say so with `wgpu_version`")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_has_what_no_later_one_adds() {
        let lacks = |major| Version::numbered(major).unwrap().lacks("SHADER_DRAW_INDEX");
        assert_eq!([27, 28, 29, 31].map(lacks), [Some(29), Some(29), None, None]);
        assert_eq!(V27.name_of("IMMEDIATES"), "PUSH_CONSTANTS");
        assert_eq!(V28.name_of("IMMEDIATES"), "IMMEDIATES");
    }
}
