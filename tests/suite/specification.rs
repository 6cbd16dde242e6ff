//! Checks whose expected results are the Vulkan specification's.

use end_to_end::{assert_contains, project::Project, require, rustc::Libraries, tools};
use shader_bindgen::{TargetEnv, VertexBuffer};

/// "Required Limits", and "Interface Matching" on `maintenance4`.
#[test]
fn limits_and_interfaces_follow_the_target() {
    let glslc = require!(tools::current("glslc"));
    let vertex = |push: u32, uniform: u32, set: u32| {
        format!(
            "#version 450
            layout(push_constant) uniform P {{ vec4 p[{push}]; }};
            layout(set = {set}, binding = 0) uniform U {{ vec4 u[{uniform}]; }};
            layout(location = 0) out vec4 color;
            void main() {{ color = p[0] + u[0]; }}"
        )
    };
    let fragment = "#version 450\nlayout(location = 0) in vec3 color;\nvoid main() {}";
    let project = Project::with(&[("x.frag", fragment)]);
    let kinds = ["push-constant-limit", "uniform-block-limit", "set-limit", "stage-interface"];
    for (source, target, expected) in [
        (vertex(16, 4096, 6), TargetEnv::Vulkan1_2, [true; 4]),
        (vertex(16, 4096, 6), TargetEnv::Vulkan1_3, [true, true, true, false]),
        (vertex(16, 4096, 6), TargetEnv::Vulkan1_4, [false; 4]),
        (vertex(17, 4097, 7), TargetEnv::Vulkan1_4, [true, true, true, false]),
    ] {
        project.write("shaders/x.vert", source);
        project.generate(|builder| {
            builder.tool(shader_bindgen::Tool::Glslc, &glslc).target_env(target)
        });
        let warnings = project.warnings();
        assert_eq!(kinds.map(|kind| warnings.contains(kind)), expected, "{target:?}: {warnings}");
    }
}

/// "Interface Matching" asks for equivalent decorations.
#[test]
fn both_sides_must_be_per_primitive() {
    require!(tools::compilers());
    let start = "#version 450\n#extension GL_EXT_mesh_shader : require";
    for (output, input, member) in
        [("vec4 c[]", "vec4 c", ""), ("B { vec4 v; } c[]", "B { vec4 v; } c", ".v")]
    {
        let mesh = format!(
            "{start}
            layout(triangles, max_vertices = 3, max_primitives = 1) out;
            layout(location = 0) perprimitiveEXT out {output};
            void main() {{ c[0]{member} = vec4(1); }}"
        );
        for qualifier in ["", "perprimitiveEXT"] {
            let fragment =
                format!("{start}\nlayout(location = 0) {qualifier} in {input};\nvoid main() {{}}");
            let project = Project::with(&[("x.mesh", &mesh), ("x.frag", &fragment)]);
            project.generate(|builder| builder);
            assert_eq!(
                project.warnings().contains("per primitive"),
                qualifier.is_empty(),
                "{output}"
            );
        }
    }
}

/// VUID-VkGraphicsPipelineCreateInfo-layout-07991.
#[test]
fn a_combined_binding_covers_its_longer_array() {
    require!(tools::dxc());
    let source = "Texture2D albedo : register(t0);
        SamplerState samplers[4] : register(s0);
        float4 main(float2 uv : TEXCOORD0) : SV_Target { return albedo.Sample(samplers[3], uv); }";
    let project = Project::with(&[("x.frag.hlsl", source)]);
    project.generate(|builder| builder.strict(true));
    project.check(
        Libraries::Plain,
        "assert_eq!((x::ALBEDO.count, x::set0::POOL_SIZES[0].count), (4, 4));",
    );
}

/// VUID-VkGraphicsPipelineCreateInfo-pVertexInputState-09198.
#[test]
fn a_wide_input_needs_all_its_lanes() {
    require!(tools::compilers());
    let source = "#version 450\nlayout(location = 0) in dvec3 place;\nvoid main() {}";
    let project = Project::with(&[("x.vert", source)]);
    let fed_by = |format| VertexBuffer::per_vertex("Vertex").format("place", format);
    let error = project.error(|builder| builder.vertex_buffer("x", fed_by("float64x2")));
    assert_contains!(error, "x.vert", "too few lanes for `place`", "all its 3 lanes");
    assert_contains!(
        project.generate(|builder| builder.vertex_buffer("x", fed_by("float64x4"))),
        "[f64; 4]"
    );
}

#[test]
fn a_miss_shader_beside_two_ray_generators_is_not_dropped_in_silence() {
    require!(tools::compilers());
    let source = "#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() {}";
    let project = Project::with(&[("a.rgen", source), ("b.rgen", source), ("sky.rmiss", source)]);
    project.generate(|builder| builder);
    assert_contains!(project.warnings(), "sky.rmiss: it is in no pipeline", "`--pipeline`");
    project.generate(|builder| builder.pipeline("all", ["*"]));
    assert_eq!(project.warnings(), "");
}
