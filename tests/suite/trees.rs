//! Shader trees as projects really have them: no warning is false, and no file is passed over.

use crate::pipelines::glsl;
use end_to_end::{assert_contains, project::Project, require, rustc::Libraries::*, tools};
use shader_bindgen::Math;
use std::process::Command;

#[test]
fn equal_blocks_without_names_merge() {
    require!(tools::compilers());
    let band = "struct Band { vec4 color; vec4 range; };";
    let air = "layout(binding = 1) uniform Air { Band bands[2]; vec4 wind; } air;";
    let vertex = format!(
        "{band} layout(binding = 0) uniform Ground {{ Band band; float height; }} ground; {air}
        void main() {{ gl_Position = ground.band.range + air.wind; }}"
    );
    let fragment = |air: &str| {
        format!(
            "{band} {air} layout(location = 0) out vec4 c; void main() {{ c = air.bands[1].color; }}"
        )
    };
    let project = glsl(&[
        ("fog.vert", &vertex),
        ("fog.frag", &fragment(air)),
        ("half.vert", &vertex),
        ("half.frag", &fragment(air)),
        ("odd.vert", &vertex),
        ("odd.frag", &fragment(&air.replace("vec4 wind", "ivec4 wind"))),
    ]);
    for name in ["fog.vert", "fog.frag", "half.vert", "half.frag", "odd.vert", "odd.frag"] {
        let flag = if name == "half.frag" { "-O0" } else { "-O" };
        let mut glslc = Command::new("glslc");
        tools::succeed(glslc.args([flag, "-c", name]).current_dir(project.path("shaders")));
    }
    let error = project.error(|builder| builder.precompiled(true));
    assert!(error.matches("[binding-mismatch]").count() == 1, "{error}");
    assert_contains!(error, "odd.frag");
    project.generate(|builder| builder.precompiled(true).exclude("odd.*"));
    project.check(
        Plain,
        "let both = support::Stages::VERTEX | support::Stages::FRAGMENT;
        assert_eq!([fog::SET0_BINDING1.stages, half::AIR.stages], [both; 2]);
        let _ = half::Air::ZERO.bands[1].range;",
    );
}

#[test]
fn a_stage_under_another_stem_may_lie_between_two() {
    require!(tools::compilers());
    let vertex = "layout(location = 0) out vec3 normal; void main() { normal = vec3(1); }";
    let fragment = "layout(location = 0) in vec4 color; layout(location = 0) out vec4 o; void main() { o = color; }";
    let geometry = "layout(points) in; layout(points, max_vertices = 1) out;
        layout(location = 0) in vec3 normal[]; layout(location = 0) out vec4 color;
        void main() { color = normal[0].xyzz; EmitVertex(); }";
    let control = "layout(vertices = 3) out; layout(location = 0) in vec3 normal[]; layout(location = 0) out vec2 uv[];
        void main() { uv[gl_InvocationID] = normal[0].xy; }";
    let evaluation = "layout(triangles) in; layout(location = 0) in vec2 uv[]; layout(location = 0) out vec4 color;
        void main() { color = uv[0].xyxy; }";
    let with = |middle: &[(&str, &str)]| {
        glsl(&[&[("base.vert", vertex), ("base.frag", fragment)], middle].concat())
    };
    with(&[("pn.tesc", control), ("pn.tese", evaluation)]).generate(|builder| builder.strict(true));
    let project = with(&[("normals.geom", geometry)]);
    project.generate(|builder| builder.strict(true));
    let chosen = project.error(|builder| builder.strict(true).pipeline("two", ["base.*"]));
    assert_contains!(chosen, "[stage-interface]");
    let unfit = with(&[("pn.tese", evaluation)]).error(|builder| builder.strict(true));
    assert_contains!(unfit, "[stage-interface]");
}

#[test]
fn a_file_whose_entry_points_are_all_regrouped_gives_no_warning() {
    let source = "struct Camera { m: mat4x4f }
        @group(0) @binding(0) var<uniform> camera: Camera;
        @group(0) @binding(0) var<storage> sun: vec4f;
        @group(2) @binding(0) var<uniform> tint: vec4f;
        @vertex fn vs_color(@location(0) p: vec3f) -> @builtin(position) vec4f { return camera.m * vec4f(p, 1); }
        @vertex fn vs_shadow(@location(0) p: vec3f) -> @builtin(position) vec4f { return sun + vec4f(p, 1); }
        @fragment fn fs_color() -> @location(0) vec4f { return tint; }";
    let project = Project::with(&[("scene.wgsl", source)]);
    let color = |builder: shader_bindgen::Builder| {
        let builder = builder.strict(true).wgpu(true).ash(true);
        builder.pipeline("color", ["scene.wgsl#vs_color", "scene.wgsl#fs_color"])
    };
    assert_contains!(project.error(color), "`scene` gets no ash layout");
    let rust =
        project.generate(|builder| color(builder).pipeline("shadow", ["scene.wgsl#vs_shadow"]));
    assert!(rust.contains("pub mod shadow") && !rust.contains("pub mod scene"));
    // What is kept gives way to what is used on the same binding.
    project.generate(|builder| {
        color(builder)
            .pipeline("shadow", ["scene.wgsl#vs_shadow"])
            .keep_unused(true)
            .wgpu(false)
            .ash(false)
    });
    project.check(Plain, "use support::DescriptorKind as Kind;
        assert_eq!([color::set0::BINDINGS[0].kind, shadow::set0::BINDINGS[0].kind], [Kind::UNIFORM_BUFFER, Kind::STORAGE_BUFFER]);
        assert_eq!((shadow::TINT.set, color::TINT.stages.bits()), (2, 0x11));");
}

#[test]
fn stems_that_differ_in_spelling_get_a_warning() {
    require!(tools::compilers());
    let apart = [
        ("Sky.vert", ""),
        ("Sky.frag", ""),
        ("sky.frag", ""),
        ("Cull.comp", ""),
        ("cull.vert", ""),
    ];
    let project = glsl(&[&[("ShadowMap.vert", ""), ("shadow_map.frag", "")], &apart[..]].concat());
    project.generate(|builder| builder);
    let warnings = project.warnings();
    assert_contains!(warnings, "`ShadowMap.vert` and `shadow_map.frag`", "[similar-stems]");
    assert_eq!(warnings.matches("[similar-stems]").count(), 1, "{warnings}");
    project.generate(|builder| {
        builder.strict(true).pipeline("shadow", ["ShadowMap.vert", "shadow_map.frag"])
    });
}

#[test]
fn a_shared_type_is_the_shaders_own() {
    require!(tools::compilers());
    let input = "layout(location = 0) in vec2 at;";
    let pulled = "struct Vertex { vec4 position; vec4 normal; }; layout(binding = 0) buffer All { Vertex v[]; };";
    let project = glsl(&[("ui.vert", input), ("pull.comp", pulled)]);
    project.generate(|builder| builder.share_type("Vertex"));
    project.check(
        Plain,
        "let _: support::Buffer<[types::Vertex]> = pull::ALL; let _ = ui::vert::Vertex::ZERO.at;",
    );
    // Where no block has such a struct, the name stands for the generated ones.
    let project = glsl(&[("ui.vert", input), ("text.vert", "layout(location = 0) in vec3 at;")]);
    assert_contains!(
        project.error(|builder| builder.share_type("Vertex")),
        "`Vertex` is declared shared"
    );
}

#[test]
fn rust_gpu_modules_give_pipelines_short_names_and_matrices() {
    require!(tools::compilers());
    let project = Project::with(&[("game.spvasm", include_str!("../trees/game.spvasm"))]);
    project.generate(|builder| builder.strict(true));
    project.check(Plain, "
        let _: support::Buffer<game::mesh::Camera> = game::mesh::CAMERA;
        assert_eq!([game::sky::vert::ENTRY_POINT_NAME, game::sky::frag::ENTRY_POINT_NAME], [\"sky::main_vs\", \"sky::main_fs\"]);
        assert_eq!(game::sky::set0::BINDINGS[0].kind, support::DescriptorKind::STORAGE_BUFFER);");
    project.generate(|builder| builder.strict(true).ash(true).math(Math::Glam));
    project.check(All, "
        let numbers: [f32; 16] = core::array::from_fn(|index| index as f32);
        let camera = game::mesh::Camera { world_to_clip: glam::Mat4::from_cols_array(&numbers), eye: glam::Vec4::ONE };
        assert_eq!(game::mesh::CAMERA.bytes(&camera)[..64], *bytemuck::bytes_of(&numbers));");
}

#[test]
fn only_serde_is_told_to_skip_gaps() {
    require!(tools::compilers());
    let project =
        glsl(&[("a.comp", "layout(binding = 0) buffer B { float r; vec3 p; float many[40]; } b;")]);
    for derive in ["borsh::BorshSerialize", "rkyv::Serialize", "miniserde::Deserialize"] {
        let rust = project.generate(|builder| builder.derive(derive));
        assert!(!rust.contains("#[serde") && !rust.contains("for_serde"), "{derive}");
        assert_contains!(rust, &format!("#[derive({derive})]\n    pub struct Pad<"));
    }
    for derive in ["serde::Serialize", "::serde_derive::Deserialize", "rocket::serde::Serialize"] {
        assert_contains!(project.generate(|builder| builder.derive(derive)), "#[serde(skip)]");
    }
}

#[test]
fn serde_takes_long_and_trimmed_arrays() {
    require!(tools::compilers().and(tools::dxc()));
    let project = glsl(&[(
        "a.comp",
        "layout(binding = 0) uniform U { float padded[33]; vec4 grid[2][40]; } u;
        layout(binding = 1) buffer S { uint tight[100]; } s;",
    )]);
    // DirectX's rules put a scalar right after an array's last element.
    project.write(
        "shaders/b.cs.hlsl",
        "cbuffer C { float few[3]; float after; float many[40]; float then; float deep[2][33]; float last; };
        RWStructuredBuffer<float> o : register(u1); [numthreads(1, 1, 1)] void main() { o[0] = last; }",
    );
    for derive_pod in [false, true] {
        let rust = project.generate(|builder| {
            let builder = builder.derive("serde::Serialize").derive("serde::Deserialize");
            builder
                .derive_pod(derive_pod)
                .tool_flag(shader_bindgen::Tool::Dxc, "-fvk-use-dx-layout")
        });
        assert_contains!(rust, "pub few: support::Trimmed<", "pub many: support::Trimmed<");
        project.check(All, r#"
            fn round_trip<T: bytemuck::Pod + PartialEq + core::fmt::Debug + serde::Serialize + serde::de::DeserializeOwned>() -> serde_json::Value {
                let words: Vec<f32> = (0..size_of::<T>() / 4).map(|index| index as f32).collect();
                let value: T = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words));
                let json = serde_json::to_value(value).unwrap();
                assert_eq!(serde_json::from_value::<T>(json.clone()).unwrap(), value);
                json
            }
            let (u, s, c) = (round_trip::<a::U>(), round_trip::<a::S>(), round_trip::<b::C>());
            assert_eq!((&u["padded"][32]["value"], &u["grid"][1][39][3]), (&128.0.into(), &451.0.into()));
            assert_eq!(s["tight"].as_array().unwrap().len(), 100);
            assert_eq!((&c["few"], &c["after"], &c["many"][39]), (&serde_json::json!([0.0, 4.0, 8.0]), &9.0.into(), &168.0.into()));
            let fields = b::CFields::from(serde_json::from_value::<b::C>(c).unwrap());
            assert_eq!(serde_json::from_str::<b::CFields>(&serde_json::to_string(&fields).unwrap()).unwrap(), fields);
            let short = serde_json::from_str::<a::S>("{\"tight\": [1, 2]}").unwrap_err();
            assert!(short.to_string().starts_with("invalid length 2, expected an array of length 100"), "{short}");"#);
    }
    project.lint(All);
}

#[test]
fn an_array_without_a_size_is_unbounded_in_every_stage() {
    require!(tools::compilers());
    let header = "#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) uniform sampler2D textures[];
        layout(binding = 1) buffer Mesh { uint n; } meshes[];
        layout(binding = 2) uniform sampler2D one[1];";
    let fragment = format!(
        "{header} layout(location = 0) out vec4 c; void main() {{ c = texture(textures[meshes[2].n], vec2(0)); }}"
    );
    let project = glsl(&[("lit.vert", header), ("lit.frag", &fragment), ("cull.comp", header)]);
    let bounded =
        |builder: shader_bindgen::Builder| builder.strict(true).array_bound("textures", 4096);
    let rust = project.generate(|builder| bounded(builder).share_layout(["lit", "cull"]));
    assert!(!rust.contains("[1] textures"));
    project.check(Plain, "assert_eq!([lit::TEXTURES.count, cull::TEXTURES.count, lit::MESHES.count, cull::ONE.count], [4096, 4096, 3, 1]);");
    // One stage that indexes it freely keeps it unbounded for all that share its layout.
    project.generate(|builder| builder.share_layout(["lit", "cull"]));
    project.check(Plain, "assert_eq!([lit::TEXTURES.count, cull::TEXTURES.count], [0, 0]);");
    // Without the sources, the stage that indexes it tells.
    project.builder().refresh_spirv().unwrap();
    let rust = project.generate(|builder| {
        bounded(builder).precompiled(true).allow(shader_bindgen::WarningKind::BindingMismatch)
    });
    assert_eq!(rust.matches("pub const TEXTURES:").count(), 2);
}

#[test]
fn numthreads_makes_a_compute_shader() {
    require!(tools::dxc().and(tools::slangc()));
    let kernel = |name: &str, size: &str| {
        format!("[numthreads({size}, 1, 1)] void {name}() {{ o[0] = 1; }}")
    };
    let common = "// The main header.\n[[vk::binding(0)]] RWStructuredBuffer<float> o;";
    let source = |kernels: &str| format!("#include \"common.hlsl\"\n{kernels}");
    let project = Project::with(&[
        ("common.hlsl", common),
        ("blur.hlsl", &source(&kernel("main", "8"))),
        ("sort.hlsl", &source(&(kernel("count", "2") + &kernel("scatter", "3")))),
        ("scan.slang", &source(&kernel("run", "4"))),
        ("template.hlsl", &source(&kernel("main", "SIZE"))),
        ("wide.hlsl", "#define SIZE 64\n#include \"template.hlsl\""),
    ]);
    project.generate(|builder| builder.strict(true));
    project.check(Plain, "let sizes = [blur::WORKGROUP_SIZE, sort::count::WORKGROUP_SIZE, sort::scatter::WORKGROUP_SIZE, scan::WORKGROUP_SIZE, wide::WORKGROUP_SIZE];
        assert_eq!(sizes.map(|size| size[0]), [8, 2, 3, 4, 64]);");
    let few = |builder: shader_bindgen::Builder| builder.exclude("wide.*").exclude("s*");
    project.generate(few);
    assert_contains!(
        project.warnings(),
        "template.hlsl",
        "does not compile, so it is left out [no-stage]",
        "SIZE"
    );
    assert_contains!(project.error(|builder| few(builder).exclude("blur.*")), "SIZE");
}

#[test]
fn a_glob_passes_over_files_without_its_function() {
    require!(tools::dxc());
    let project = Project::with(&[
        ("common.hlsl", "// For Draw.\nfloat4 black() { return 0; }"),
        ("sky.hlsl", "#include \"common.hlsl\"\nfloat4 Draw() : SV_Target { return black(); }"),
    ]);
    let by_stage = project
        .generate(|builder| builder.strict(true).stage_entry_point("*.hlsl", "frag", "Draw"));
    assert_contains!(by_stage, "pub mod sky");
    let by_profile = project
        .generate(|builder| builder.entry_point("*.hlsl", "Draw").profile("*.hlsl", "ps_6_0"));
    assert_eq!(by_profile, by_stage);
    for (glob, function) in [("*.hlsl", "Drew"), ("common.hlsl", "Paint")] {
        let error = project.error(|builder| builder.stage_entry_point(glob, "frag", function));
        assert_contains!(error, &format!("cannot find the entry function `{function}`"));
    }
}

#[test]
fn a_writable_buffer_of_the_fragment_stage_is_hidden_from_its_files_vertex_stage() {
    require!(tools::dxc());
    let source = "RWStructuredBuffer<uint> hits : register(u1);
        [shader(\"vertex\")] float4 VSMain() : SV_Position { return 0; }
        [shader(\"pixel\")] float4 PSMain() : SV_Target { InterlockedAdd(hits[0], 1); return 0; }";
    let project = Project::with(&[("x.hlsl", source)]);
    for keep_unused in [false, true] {
        project.generate(|builder| builder.strict(true).keep_unused(keep_unused));
        project.check(Plain, "assert_eq!((x::HITS.stages, x::set0::BINDINGS.len()), (support::Stages::FRAGMENT, 1));");
    }
}

#[test]
fn a_file_or_function_that_ends_in_a_stage_is_not_passed_over_in_silence() {
    require!(tools::compilers());
    let function =
        |name: &str| format!("float4 {name}(float4 at : AT) : SV_Position {{ return at; }}");
    let project = glsl(&[("other.comp", "")]);
    project.write("shaders/depth_vs.hlsl", function("from_buffers"));
    project.write("shaders/probes.hlsl", function("cube_vs"));
    project.write("shaders/spare.hlsl", "float4 to_vs(float4 at) { return at; }");
    assert_contains!(project.generate(|builder| builder), "pub mod depth ", "\"from_buffers\"");
    let warnings = project.warnings();
    assert_contains!(warnings, "probes.hlsl: it has an entry function");
    assert!(!warnings.contains("spare"), "{warnings}");
}
