//! How stages are grouped and merged, and the warnings on the way.

use end_to_end::{assert_contains, project::Project, require, rustc::Libraries::*, tools};
use shader_bindgen::{Tool, WarningKind};

pub fn glsl(shaders: &[(&str, &str)]) -> Project {
    let project = Project::default();
    for (name, text) in shaders {
        let main = if text.contains("main") { "" } else { "void main() {}" };
        project.write(&format!("shaders/{name}"), format!("#version 460\n{text}\n{main}\n"));
    }
    project
}

#[test]
fn blocks_that_agree_merge_and_keep_every_name() {
    require!(tools::compilers());
    let project = glsl(&[
        (
            "a.vert",
            "struct Cam { mat4 m; }; layout(binding = 0) uniform Short { Cam cam; } first; layout(push_constant) uniform P { float x; } p;",
        ),
        (
            "a.frag",
            "struct Cam { mat4 m; }; layout(binding = 0) uniform Long { Cam cam; float t; } second; layout(push_constant) uniform P { float x; float y; } p;",
        ),
        ("a.comp", "layout(binding = 0) buffer Long { uint n; } first;"),
        (
            "b.frag",
            "struct Cam { mat4 m; }; layout(binding = 3) uniform Other { float u; Cam cam; };",
        ),
    ]);
    let rust = project.generate(|builder| builder.strict(true).share_type("Cam"));
    assert_contains!(rust, r#".pipeline("b", ["your.vert", "b.frag"])"#);
    project.check(Plain, "
        let both = support::Stages::VERTEX | support::Stages::FRAGMENT;
        let _: [support::Buffer<a::Long>; 2] = [a::FIRST, a::SECOND];
        let _: [types::Cam; 2] = [a::Long::ZERO.cam, b::Other::ZERO.cam];
        assert_eq!((a::set0::BINDINGS.len(), a::FIRST.stages, a::P.stages, a::P.size, a::PUSH_CONSTANT_RANGES.len()), (1, both, both, 8, 1));
        assert_eq!((a::comp::FIRST.kind, a::comp::Long { n: 1 }.n), (support::DescriptorKind::STORAGE_BUFFER, 1));");
    assert_contains!(
        project.error(|builder| builder.share_type("Long")),
        "`Long` is declared shared",
        "a::comp (4 bytes)"
    );
}

#[test]
fn stages_that_disagree_keep_their_own_items() {
    require!(tools::compilers());
    let project = glsl(&[
        (
            "a.vert",
            "layout(binding = 0) uniform U { float x; } u; layout(push_constant) uniform P { float x; } p; layout(constant_id = 0) const int N = 1;",
        ),
        (
            "a.frag",
            "layout(binding = 0) uniform U { int y; } u; layout(push_constant) uniform P { ivec2 y; } p; layout(constant_id = 0) const float F = 2.0;",
        ),
    ]);
    project.generate(|builder| builder.ash(true));
    assert_contains!(
        project.warnings(),
        "[binding-mismatch]",
        "float x at 0",
        "int y at 0",
        "[push-constant-mismatch]",
        "ivec2 y at 0"
    );
    project.check(Vulkan, "
        let _ = (a::vert::U::ZERO.x, a::frag::U::ZERO.y, a::vert::U.set, a::vert::Specialization { n: 2 }, a::frag::Specialization { f: 1.0 });
        assert_eq!((a::vert::P.size, a::frag::P.size, a::vert::P.stages.bits(), a::set0::BINDINGS[0].stages.bits()), (4, 8, 0x11, 0x11));");
    assert_contains!(project.error(|builder| builder.strict(true)), "2 problems");
}

#[test]
fn images_have_their_types_and_stages_list_their_bindings() {
    require!(tools::compilers());
    let view = "layout(set = 1, binding = 0) uniform View { float x; } view;";
    let project = glsl(&[
        (
            "a.vert",
            &format!(
                "{view} layout(binding = 0) uniform sampler2D heights[2];
            layout(binding = 1) uniform sampler2D depth;
            layout(binding = 2) writeonly uniform image2D trace;"
            ),
        ),
        (
            "a.frag",
            "layout(binding = 0) uniform samplerCube skies[2];
            layout(binding = 1) uniform sampler2DShadow depth;
            layout(binding = 2, rg16f) uniform image2D trace;
            layout(binding = 3, input_attachment_index = 2) uniform usubpassInputMS before;",
        ),
        ("b.comp", &format!("{view} layout(set = 1, binding = 1) uniform sampler unseen_by_a;")),
    ]);
    project.generate(|builder| builder.share_set("frame", 1));
    project.check(Plain, "
        use support::*;
        let places = |all: &[Binding]| all.iter().map(|at| (at.set, at.binding)).collect::<Vec<_>>();
        assert_eq!(places(a::vert::BINDINGS), [(0, 0), (0, 1), (0, 2), (1, 0)]);
        assert_eq!(a::frag::BINDINGS, a::set0::BINDINGS);
        assert_eq!(b::BINDINGS, sets::frame::set1::BINDINGS);
        assert_eq!((a::HEIGHTS.image, a::SKIES.image), (None, None));
        assert_eq!(a::DEPTH.image.sample_type, SampleType::Depth);
        assert_eq!((a::TRACE.format(), a::TRACE.image.usage), (Format::R16G16_SFLOAT, ImageUsage::Storage));
        let ImageType { dimension, sample_type, multisampled, input_attachment_index, usage, .. } = a::BEFORE.image;
        assert_eq!((dimension, sample_type, multisampled), (ViewDimension::D2, SampleType::Uint, true));
        assert_eq!((input_attachment_index, usage), (Some(2), ImageUsage::InputAttachment));
        assert_eq!(a::frag::BINDINGS[3].image, Some(a::BEFORE.image));");
}

#[test]
fn an_unrelated_shader_changes_no_path() {
    require!(tools::compilers());
    let project = glsl(&[("m.comp", "layout(binding = 0) uniform UBO { float x; } ubo;")]);
    project.write(
        "shaders/a.comp",
        "#version 460\nlayout(binding = 0) uniform UBO { vec2 x; } ubo; void main() {}",
    );
    project.write("shaders/b.comp", project.read("shaders/m.comp"));
    project.generate(|builder| builder.strict(true));
    project.check(
        Plain,
        "let _: b::Ubo = m::Ubo { x: 1.0, ..m::Ubo::ZERO }; let _: [f32; 2] = a::Ubo::ZERO.x;",
    );
}

#[test]
fn pipelines_can_be_named() {
    require!(tools::compilers());
    let project = glsl(&[
        ("full.vert", ""),
        ("post/blur.frag", "layout(binding = 1) uniform sampler2D source;"),
        ("tone.frag", ""),
    ]);
    project.generate(|builder| {
        builder
            .pipeline("blur", ["full.vert", "post/blur.frag"])
            .pipeline("tone", ["full.vert", "tone.frag#main"])
    });
    project.check(Plain, "assert_eq!((blur::STAGES.len(), tone::STAGES.len(), blur::SOURCE.binding, blur::vert::SPIRV), (2, 2, 1, tone::vert::SPIRV));");
    assert_contains!(
        project.error(|builder| builder.pipeline("x", ["nothing.vert"])),
        "\"nothing.vert\", which matches nothing"
    );
    assert_contains!(
        project.error(|builder| builder.pipeline("tone", ["full.vert", "blur.frag"])),
        "tone.frag",
        "takes this shader's module"
    );
}

#[test]
fn compilers_wrappers_are_removed() {
    require!(tools::compilers().and(tools::slangc()));
    let (project, glslc) = (Project::copy_of("tests/dialects"), tools::on_path("glslc").unwrap());
    // `dxc_style` has DXC's wrappers, and the HLSL source glslang's.
    let slangc = format!("--tool=slangc={}", tools::slangc().unwrap().display());
    project.without_dxc(
        (Tool::Glslc, &glslc),
        &format!("generate -o shaders.rs --strict --allow=hlsl-without-dxc {slangc}"),
    );
    project.check(Plain, "
        use support::*;
        let _: (Buffer<dxc_style::Ubo>, Buffer<[Padded<[f32; 3], 4>]>) = (dxc_style::UBO, dxc_style::POINTS);
        assert_eq!((dxc_style::COLOR_MAP.kind, dxc_style::set0::BINDINGS.len()), (DescriptorKind::COMBINED_IMAGE_SAMPLER, 3));
        let _: Buffer<[buffers::Item]> = buffers::ITEMS;
        let _: [Padded<f32, 12>; 3] = scene::comp::LightUniform::ZERO.gains;
        let _: ([f32; 4], DevicePtr<scene::comp::Node>) = (scene::comp::Fog::ZERO.value, scene::comp::Node::ZERO.next);
        let _ = (scene::comp::VISIBLE, scene::comp::VISIBLE_COUNTER, scene::comp::Frame::ZERO.sun, scene::MATERIAL_ALBEDO);
        let _ = scene::vert::Vertex { position: [0.0; 3], pose: [[0.0; 4]; 4] };
        let _: ([[f32; 2]; 3], [[[f32; 2]; 2]; 4]) = (sprites::View::ZERO.zoom, sprites::View::ZERO.turns);
        assert_eq!((size_of::<sprites::View>(), sprites::MAX_SPRITES, sprites::SPRITES.stages), (144, 4, Stages::VERTEX));
        assert!(sprites::vert::WGSL.contains(\"@vertex\") && sprites::comp::WORKGROUP_SIZE == [8, 4, 1]);
        let _: DevicePtr<[pointers::Bone]> = pointers::Roots::ZERO.bones;");
}

#[test]
fn each_check_warns_can_be_allowed_and_fails_under_strict() {
    require!(tools::compilers());
    let reader =
        "layout(location = 1) in vec2 uv; layout(location = 0) out vec2 o; void main() { o = uv; }";
    type Files<'a> = &'a [(&'a str, &'a str)];
    let cases: [(WarningKind, Files<'_>, &str); 6] = [
        (
            WarningKind::StageInterface,
            &[("a.vert", ""), ("a.frag", reader)],
            "`a.vert` has no output there",
        ),
        (
            WarningKind::StageInterface,
            &[
                ("a.vert", "layout(location = 1) out vec3 t; void main() { t = vec3(1); }"),
                ("a.frag", reader),
            ],
            "written as `vec3 t`",
        ),
        (
            WarningKind::StageInterface,
            &[("a.vert", "layout(location = 1) out vec2 t;"), ("a.frag", reader)],
            "is never written",
        ),
        (
            WarningKind::PushConstantLimit,
            &[("a.comp", "layout(push_constant) uniform P { mat4 a, b; float c; };")],
            "ends at byte 132",
        ),
        (
            WarningKind::UniformBlockLimit,
            &[("a.comp", "layout(binding = 0) uniform U { vec4 v[1025]; };")],
            "takes 16400 bytes",
        ),
        (
            WarningKind::SetLimit,
            &[("a.comp", "layout(set = 4, binding = 0) uniform sampler s;")],
            "is in set 4",
        ),
    ];
    for (kind, shaders, words) in cases {
        let project = glsl(shaders);
        project.generate(|builder| builder);
        assert_contains!(project.warnings(), kind.name(), words);
        assert_contains!(project.error(|builder| builder.strict(true)), words);
        project.generate(|builder| builder.strict(true).allow(kind));
    }
}

#[test]
fn an_array_that_overruns_and_an_empty_workgroup_are_denied() {
    require!(tools::compilers());
    let block = |members: &str| {
        format!(
            "layout(constant_id = 0) const int N = 3; layout(binding = 0) buffer B {{ {members} }};"
        )
    };
    let project = glsl(&[("a.comp", &block("float a[N * 2]; float b;"))]);
    assert_contains!(project.error(|builder| builder), "has 6 elements", "[array-overrun]");
    project.generate(|builder| builder.allow(WarningKind::ArrayOverrun));
    glsl(&[("a.comp", &block("float b; float a[N * 2];"))])
        .generate(|builder| builder.strict(true));

    let project = glsl(&[("a.comp", "layout(local_size_y_id = 4) in;")]);
    assert_contains!(project.error(|builder| builder.specialize("4", 0)), "is 0 along y");
}

#[test]
fn stages_that_do_not_fit_are_never_joined() {
    require!(tools::compilers());
    let writer =
        |ty: &str| format!("layout(location = 0) out {ty} t; void main() {{ t = {ty}(1); }}");
    let reader =
        "layout(location = 0) in vec3 t; layout(location = 0) out vec3 o; void main() { o = t; }";
    let has_pipeline = |code: &str| code.contains("fn create_pipeline(");

    let project = glsl(&[("a.vert", &writer("vec2")), ("a.frag", reader)]);
    assert!(!has_pipeline(&project.generate(|builder| builder.ash(true))));
    assert_contains!(project.warnings(), "[stage-interface]");
    let error = project.error(|builder| builder.pipeline("a", ["a.*"]));
    assert_contains!(error, "[stage-interface]", "written as `vec2 t`");
    let allowed = project.generate(|builder| builder.ash(true).allow(WarningKind::StageInterface));
    assert!(has_pipeline(&allowed));

    // Vulkan takes a longer output under `maintenance4`, and wgpu does not.
    let project = glsl(&[("a.vert", &writer("vec4")), ("a.frag", reader)]);
    assert!(has_pipeline(&project.generate(|builder| builder.ash(true).pipeline("a", ["a.*"]))));
    assert_contains!(project.warnings(), "maintenance4");
    let error = project.error(|builder| builder.wgpu(true).pipeline("a", ["a.*"]));
    assert_contains!(error, "written as `vec4 t`");
}

#[test]
fn wgpu_is_offered_only_the_entry_points_that_fit() {
    let lit = "struct Out { @builtin(position) at: vec4f, @location(0) uv: vec2f }
        @vertex fn lit() -> Out { return Out(); }\n";
    let depth = "@vertex fn depth() -> @builtin(position) vec4f { return vec4f(); }\n";
    let fragment = |name: &str, input: &str| {
        format!("@fragment fn {name}({input}) -> @location(0) vec4f {{ return vec4f(); }}\n")
    };
    let paint = fragment("paint", "@location(0) uv: vec2f");
    let pipelines = |source: &[&str]| {
        let project = Project::with(&[("a.wgsl", &source.concat())]);
        let code = project.generate(|builder| builder.wgpu(true));
        (code.matches("pub struct Pipeline").count(), project.warnings())
    };
    let (one, _) = pipelines(&[lit, &paint]);
    assert_eq!(pipelines(&[lit, depth, &paint]), (one, String::new()));
    assert_eq!(pipelines(&[lit, depth, &paint, &fragment("blank", "")]), (one + 1, String::new()));
    for input in ["@location(1) uv: vec2f", "@location(0) @interpolate(flat) uv: vec2f"] {
        let (count, warnings) = pipelines(&[lit, &paint, &fragment("odd", input)]);
        assert_eq!((count, warnings.matches("[stage-interface]").count()), (one, 1), "{warnings}");
    }
    let flat = fragment("odd", "@location(0) @interpolate(flat) uv: vec2f");
    let project = Project::with(&[("a.wgsl", &[lit, &flat].concat())]);
    project.generate(|builder| builder.wgpu(true).ash(true));
    assert_contains!(project.warnings(), "with another interpolation");
}

#[test]
fn a_resource_without_a_binding_keeps_its_struct() {
    require!(tools::compilers());
    let project = Project::default();
    let types =
        "%B = OpTypeStruct %float\n%p = OpTypePointer Uniform %B\n%b = OpVariable %p Uniform";
    project.write("shaders/a.spv", crate::modules::assembled("OpName %B \"Tint\"\nOpDecorate %B Block\nOpDecorate %b DescriptorSet 0\nOpMemberDecorate %B 0 Offset 0", types, ""));
    let rust = project.generate(|builder| builder);
    assert!(rust.contains("pub struct Tint") && !rust.contains("const TINT"));
    assert_contains!(project.warnings(), "[missing-binding]", "-fauto-bind-uniforms");
}

#[test]
fn a_ray_tracing_pipeline_spans_stems() {
    require!(tools::compilers());
    let extension = "#extension GL_EXT_ray_tracing : require\n";
    let project = glsl(&[
        (
            "eye.rgen",
            &format!("{extension}layout(binding = 0) uniform accelerationStructureEXT scene;"),
        ),
        ("sky.rmiss", extension),
        ("shadow.rmiss", extension),
        (
            "solid.rchit",
            &format!(
                "{extension}layout(binding = 0) uniform accelerationStructureEXT scene; layout(shaderRecordEXT) buffer Hit {{ vec3 tint; }};"
            ),
        ),
        (
            "tiles.mesh",
            "#extension GL_EXT_mesh_shader : require\nlayout(local_size_x = 8) in; layout(triangles, max_vertices = 3, max_primitives = 1) out;",
        ),
        ("plain.comp", ""),
        (
            "vote.comp",
            "#extension GL_KHR_shader_subgroup_basic : require\nvoid main() { subgroupBarrier(); }",
        ),
    ]);
    project.generate(|builder| builder.strict(true).ash(true).pipeline("rays", ["*.r*"]));
    project.check(Vulkan, "
        let groups = rays::for_ash::RAY_TRACING_GROUPS.map(|group| (group.ty.as_raw(), group.general_shader, group.closest_hit_shader));
        assert_eq!(groups, [(0, 0, !0), (0, 1, !0), (0, 2, !0), (1, !0, rays::solid::INDEX as u32)]);
        assert_eq!((rays::for_ash::MISS_GROUPS, rays::SCENE.stages.bits(), rays::Hit::ZERO.tint, tiles::mesh::WORKGROUP_SIZE[0]), (1..3, 0x500, [0.0; 3], 8));
        let _ = rays::for_ash::Set0 { scene: ash::vk::AccelerationStructureKHR::null() };
        assert_eq!([plain::SPIRV[1], vote::SPIRV[1], rays::eye::SPIRV[1]], [0x10000, 0x10300, 0x10500]);");
    assert_contains!(
        project.compile_error(Vulkan, "let _ = rays::for_ash::Set0 {};"),
        "missing field `scene`"
    );
}

#[test]
fn what_wgpu_cannot_bind_is_explained() {
    require!(tools::compilers());
    let project = glsl(&[("a.comp", "layout(binding = 0) uniform sampler2D both;")]);
    assert_contains!(
        project.error(|builder| builder.wgpu(true).strict(true)),
        "`both` is a combined image sampler",
        "sampler2D(t, s)"
    );
}

#[test]
fn stages_that_never_run_together_may_differ_on_a_binding() {
    let source = |in_vertex: &str| {
        format!(
            "@group(0) @binding(0) var<uniform> tint: vec4f;
            @group(0) @binding(0) var<storage> colors: array<vec4f>;
            @vertex fn corner() -> @builtin(position) vec4f {{ return {in_vertex}; }}
            @fragment fn tinted() -> @location(0) vec4f {{ return tint; }}
            @fragment fn listed() -> @location(0) vec4f {{ return colors[0]; }}"
        )
    };
    let project = |in_vertex| Project::with(&[("a.wgsl", &source(in_vertex))]);
    project("vec4f()").generate(|builder| builder.strict(true));
    assert_contains!(project("tint").error(|builder| builder), "[binding-mismatch]");
}

#[test]
fn a_disagreement_in_a_shared_set_names_the_set() {
    let source = |ty: &str| {
        format!(
            "struct View {{ scale: {ty} }}\n@group(0) @binding(0) var<uniform> view: View;
            @compute @workgroup_size(1) fn main() {{ _ = view.scale; }}"
        )
    };
    let project = Project::with(&[("a.wgsl", &source("f32")), ("b.wgsl", &source("vec4u"))]);
    let error = project.error(|builder| builder.share_set("frame", 0));
    assert_contains!(error, "share `frame` disagree on set 0", "share_set_among");
}

#[test]
fn one_vertex_stage_serves_the_fragment_shaders_that_have_none() {
    require!(tools::compilers());
    let project = glsl(&[
        ("screen.vert", "layout(location = 0) out vec2 uv;"),
        ("flipped.vert", ""),
        ("post/blur.frag", "layout(location = 0) in vec2 uv;"),
        ("post/blur.comp", ""),
        ("post/mirror.frag", ""),
        ("post/own.vert", ""),
        ("post/own.frag", ""),
        ("post/listed.frag", ""),
        ("apart.frag", ""),
    ]);
    let rust = project.generate(|builder| {
        builder
            .vertex_for("post/*.frag", "screen.vert")
            .vertex_for("mirror.frag", "flipped.vert")
            .pipeline("last", ["post/listed.frag"])
            .strict(true)
    });
    assert_contains!(
        rust,
        "pipeline of `screen.vert` and `post/blur.frag`",
        "pipeline of `flipped.vert` and `post/mirror.frag`",
        "pipeline of `post/own.vert` and `post/own.frag`",
        "pipeline of `screen.vert` and `post/listed.frag`",
        "compute pipeline of `post/blur.comp`",
        "`apart.frag`, which is not a whole pipeline",
    );
    let error = |glob, file| project.error(|builder| builder.vertex_for(glob, file));
    assert_contains!(error("*.ps", "screen.vert"), "names \"*.ps\", which matches nothing");
    assert_contains!(error("post", "apart.frag"), "matches no vertex stage");
    assert_contains!(error("post", "*.vert"), "matches several vertex stages");
}

#[test]
fn a_stage_at_the_end_of_a_name_counts_where_nothing_else_gives_one() {
    require!(tools::compilers());
    let vertex = |name: &str| format!("float4 {name}() : SV_Position {{ return 0; }}");
    let pixel = |name: &str| format!("float4 {name}() : SV_Target {{ return 1; }}");
    let compute = "[numthreads(2, 1, 1)] void main() {}";
    let project = Project::with(&[
        ("SkyboxVS.hlsl", &vertex("main")),
        ("SkyboxPS.hlsl", &format!("#include \"CommonPS.hlsl\"\n{}", pixel("main"))),
        ("CommonPS.hlsl", "float twice(float x) { return 2 * x; }"),
        ("sky_vs.hlsl", &vertex("VSMain")),
        ("sky_ps.hlsl", &pixel("shade")),
        ("FXAAVS.hlsl", &vertex("main")),
        ("FXAAPS.hlsl", &pixel("main")),
        ("BlurCS.hlsl", compute),
        ("CountFPS.hlsl", compute),
        ("waterVert.glsl", "#version 450\nvoid main() {}"),
        ("waterFrag.glsl", "#version 450\nvoid main() {}"),
    ]);
    project.generate(|builder| builder.strict(true));
    project.check(
        Plain,
        "for stages in [skybox::STAGES, sky::STAGES, fxaa::STAGES, water::STAGES] {
            let kinds: Vec<_> = stages.iter().map(|stage| stage.stage).collect();
            assert_eq!(kinds, [support::Stages::VERTEX, support::Stages::FRAGMENT]);
        }
        assert_eq!([blur_cs::WORKGROUP_SIZE, count_fps::WORKGROUP_SIZE], [[2, 1, 1]; 2]);",
    );
}

#[test]
fn slang_takes_extern_constants_from_an_imported_or_a_linked_module() {
    require!(tools::slangc());
    let declaration = "extern static const int TAPS;";
    let body = "static const int TWICE = 2 * TAPS;
        [shader(\"compute\")] [numthreads(TAPS, 1, 1)] void main() {}";
    let project = Project::with(&[("blur.slang", &format!("{declaration}\n{body}"))]);
    assert_contains!(project.error(|builder| builder), "'TAPS'", "`import NAME;`");

    project.write("shaders/quality.slang", "module quality;\nexport static const int TAPS = 5;");
    project.write("shaders/blur.slang", format!("import quality;\n{declaration}\n{body}"));
    let rust = project.generate(|builder| builder.strict(true));
    assert_contains!(rust, "TAPS: i32 = 5", "TWICE: i32 = 10", "= [5, 1, 1]");

    project.write("shaders/options.slang", declaration);
    project.write("shaders/blur.slang", format!("import options;\n{body}"));
    for taps in [3, 7] {
        let linked = project.write("high.slang", format!("export static const int TAPS = {taps};"));
        let rust = project.generate(|builder| {
            let builder = builder.strict(true).cache_dir(project.path("cache"));
            builder.tool_flag(Tool::Slangc, linked.to_str().unwrap())
        });
        assert_contains!(rust, &format!("TWICE: i32 = {}", 2 * taps), &format!("= [{taps}, 1, 1]"));
    }
}
