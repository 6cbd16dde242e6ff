//! The known fixes for what naga refuses to read or to translate.

/// Words in naga's message, and what to do.
const FIXES: &[(&[&str], &str)] = &[
    (
        &["DrawParameters", "shader_draw_parameters"],
        "in Slang, write `SV_VulkanVertexID` and `SV_VulkanInstanceID` for `SV_VertexID` and \
         `SV_InstanceID`; they count from the draw's first vertex and instance. No language may \
         read the base vertex, the base instance or the draw's index",
    ),
    (
        &["WithoutFormat", "without format", "unsupported image format"],
        "give each storage image a format, as in `layout(rgba8)` or `[[vk::image_format(\"rgba8\")]]`",
    ),
    (
        &["ShaderNonUniform", "DynamicIndexing"],
        "for an array's index, leave out `nonuniformEXT` or `NonUniformResourceIndex`: naga finds \
         that out itself",
    ),
    (
        &["CopyLogical"],
        "compile for Vulkan 1.1 with `target_env`, where a struct is copied member by member",
    ),
    (&["hlsl_functionality", "GOOGLE_user_type"], "compile without DXC's `-fspv-reflect`"),
    (
        &["Alignment requirements"],
        "lay the block out by std140 or std430, not by scalar or DX rules",
    ),
    (&["entry point inputs or outputs"], "pass each element or column as a variable of its own"),
    (&["PhysicalStorageBuffer"], "bind a storage buffer in place of each pointer"),
    (&["write-only", "WriteOnly"], "leave `writeonly` off the buffer"),
    (&["matrix stride"], "give a matrix in a uniform buffer three or four rows, or use vectors"),
    (
        &["DemoteToHelperInvocation", "demote_to_helper", "TerminateInvocation"],
        "compile for an older Vulkan with `target_env`, where `discard` is `OpKill`",
    ),
    (
        &[
            "SpecConstantOp",
            "SpecConstantComposite",
            "ExecutionModeId",
            "const-expression",
            "specialized",
        ],
        "use specialization constants only as they are, in functions; not in other constants, \
         an array's length or the workgroup size",
    ),
    (
        &["NonSemantic"],
        "remove any `printf`, and any compiler flag for non-semantic debug information",
    ),
    (
        &["for integer I/O"],
        "declare each integer output `flat` or `nointerpolation`, as its input is",
    ),
    (&["renames the entry"], "give it a name that WGSL allows, and that ends in no digit"),
    (&["multiple samplers"], "sample each texture with one sampler, or bind it twice"),
    (&["GLSL 300 es", "GLSL ES"], "do without this, or `exclude` the shader"),
    (&["RayQuery", "MeshShading"], "write this shader in WGSL, in which wgpu has that"),
];

pub(super) fn known_fix(cause: &str) -> Option<&'static str> {
    let known = FIXES.iter().find(|(signs, _)| signs.iter().any(|sign| cause.contains(sign)));
    known.map(|(_, fix)| *fix)
}

pub(super) fn for_cause(cause: &str) -> &'static str {
    known_fix(cause).unwrap_or(
        "wgpu translates SPIR-V with naga, which reads only what WGSL could say; do without this",
    )
}
