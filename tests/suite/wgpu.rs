//! The code for wgpu: on a device with each version, and what it refuses or warns of.

use crate::gpu::device;
use end_to_end::{assert_contains, project::Project, repository, require, rustc::Libraries, tools};
use shader_bindgen::{Builder, Limits, Permutations, VertexBuffer};
use std::{env, path::Path, process::Command};

const NEWEST: u32 = 31;

fn cases(version: u32) -> Project {
    let project = Project::copy_of("tests/wgpu");
    let instances = VertexBuffer::per_instance("Instance").inputs(["offset", "blue"]);
    project.generate(|builder| {
        builder
            .wgpu_version(version)
            .optimize(true)
            .reload(true)
            .share_set_among("frame", 0, ["sky", "solid"])
            .share_set_among("samplers", 0, ["photo::*", "tags::*"])
            .dynamic_buffer("crowd::red")
            .permutations("mode.wesl", Permutations::new().switch("HALF"))
            .permutations("tuned.comp", Permutations::new().switch("TWICE"))
            .vertex_buffer("crowd", VertexBuffer::per_vertex("Mesh"))
            .vertex_buffer("crowd", instances)
    });
    let warnings = project.warnings();
    assert!(!warnings.contains("wgpu"), "{warnings}");
    project
}

/// rustc with an older wgpu, which is built first.
fn rustc_with(version: u32, source: &Path) -> Command {
    let mut cargo = tools::cargo(&repository("tests/older-wgpu"), "older-wgpu");
    cargo.args([
        "build",
        "--locked",
        "--message-format=json",
        &format!("--features=wgpu{version}"),
    ]);
    let mut rustc = Command::new("rustc");
    rustc.arg(source).arg("--cfg=older_wgpu");
    rustc.arg(format!("-Ldependency={}", tools::target_dir("older-wgpu/debug/deps").display()));
    for line in tools::succeed(&mut cargo).lines() {
        let message: serde_json::Value = serde_json::from_str(line).unwrap();
        let found = message["target"]["name"].as_str().zip(message["filenames"][0].as_str());
        if let Some((name @ ("bytemuck" | "pollster" | "wgpu"), path)) = found {
            rustc.arg(format!("--extern={name}={path}"));
        }
    }
    rustc
}

/// `scripts/test-wgpu-versions` names all of them.
#[test]
fn the_cases_run_on_each_version() {
    require!(device());
    let versions = env::var("WGPU_VERSIONS").unwrap_or(format!("27 {NEWEST}"));
    for version in versions.split(' ').map(|version| version.parse().unwrap()) {
        let project = cases(version);
        let program = include_str!("../programs/wgpu_cases.rs");
        let source = format!("{program}\nmod shaders {{ include!(\"shaders.rs\"); }}");
        let source = project.write("main.rs", source);
        let mut rustc = match version {
            NEWEST => Libraries::All.command("rustc", &source),
            _ => rustc_with(version, &source),
        };
        tools::succeed(
            rustc.args(["--edition=2024", "-Dwarnings", "-o"]).arg(project.path("main")),
        );
        let output = tools::succeed(&mut Command::new(project.path("main")));
        assert_contains!(output, "all cases passed");
        tools::say(&format!("wgpu {version}: {}", output.trim()));
    }
}

#[test]
fn mistakes_do_not_compile() {
    require!(tools::compilers());
    let project = cases(NEWEST);
    project.lint(Libraries::All);
    let errors = project.compile_error(
        Libraries::All,
        "fn wrong(device: &wgpu::Device, pass: &mut wgpu::RenderPass<'_>) {
            let pipeline = sky::for_wgpu::Pipeline::new(device, [None, None], Default::default());
            let _ = |frame, tint: &solid::for_wgpu::BindGroup1| pipeline.set(pass, frame, tint);
            let _ = |group: &crowd::for_wgpu::BindGroup1| group.set(pass);
            double::for_wgpu::Set0::VALUES.create(device, &[1_u32]);
            fill::for_wgpu::Pipeline::new(device);
            images::look::for_wgpu::Set0::SKY.create(device, [1, 1]);
        }",
    );
    assert_contains!(
        errors,
        "expected an array with a size of 1",
        "expected `shaders::sky::for_wgpu::BindGroup1`",
        "of type `[u32; 1]` is missing",
        "expected `f32`, found `u32`",
        "fill::comp::Overrides` is missing",
        "NoFormat>` in the current scope",
    );
}

#[test]
fn what_a_version_lacks_is_said() {
    let project = Project::with(&[
        (
            "draws.wgsl",
            "enable draw_index;
            @vertex fn main(@builtin(draw_index) draw: u32, @location(0) normal: vec4f)
                -> @builtin(position) vec4f { return normal * f32(draw); }",
        ),
        (
            "scenes.wgsl",
            "enable wgpu_ray_query, wgpu_binding_array;
            @group(0) @binding(0) var scenes: binding_array<acceleration_structure, 2>;
            @compute @workgroup_size(1) fn main() {
                var query: ray_query;
                rayQueryInitialize(&query, scenes[1], RayDesc());
            }",
        ),
    ]);
    let packed = VertexBuffer::per_vertex("Vertex").format("normal", "snorm10_10_10_2");
    let generate = |version| {
        project.generate(|all| all.wgpu_version(version).vertex_buffer("draws", packed.clone()));
        project.warnings()
    };
    assert_contains!(
        generate(28),
        "draws.wgsl: wgpu 28 has no vertex format snorm10_10_10_2 for location 0",
        "move to wgpu 31 or later",
        "draws.wgsl: this shader needs `SHADER_DRAW_INDEX`, which wgpu 28 lacks",
        "set 0 needs `ACCELERATION_STRUCTURE_BINDING_ARRAY`, which wgpu 28 lacks",
        "move to wgpu 29 or later",
    );
    assert!(!project.read("shaders.rs").contains("pub struct Pipeline "));
    assert_eq!(generate(NEWEST), "");
    assert_contains!(project.error(|builder| builder.wgpu_version(26)), "from 27 to 31");
}

#[test]
fn a_fragment_stage_is_offered_only_the_vertex_stages_that_feed_it() {
    let source = "struct Uv { @builtin(position) at: vec4f, @location(0) uv: vec2f }
        struct Tint { @builtin(position) at: vec4f, @location(0) uv: vec2f, @location(1) tint: f32 }
        @vertex fn bare() -> @builtin(position) vec4f { return vec4f(); }
        @vertex fn mapped() -> Uv { return Uv(); }
        @vertex fn tinted() -> Tint { return Tint(); }
        @fragment fn any() {}
        @fragment fn two(@location(0) uv: vec2f) {}
        @fragment fn one(@location(1) tint: f32) {}";
    let project = Project::with(&[("a.wgsl", source)]);
    project.generate(|builder| builder.strict(true).wgpu(true));
    project.check(
        Libraries::All,
        "use a::{any::for_wgpu as any, one::for_wgpu as one, two::for_wgpu as two};
        let _ = |device: &wgpu::Device, state: fn() -> support::for_wgpu::RenderState| {
            any::Pipeline::new(device, a::for_wgpu::VertexStage::Bare, state());
            two::Pipeline::new(device, two::VertexStage::Mapped, state());
            one::Pipeline::new(device, state());
        };
        let (two::VertexStage::Mapped | two::VertexStage::Tinted) = two::VertexStage::Mapped;",
    );
}

/// By the command, which has the feature `wgpu-check`.
fn warnings_of_command(project: &Project, flags: &[&str]) -> String {
    let mut command = tools::command();
    command.args(["generate", "shaders", "--wgpu", "-o", "shaders.rs"]).args(flags);
    let output = command.current_dir(project.path("")).output().unwrap();
    assert!(output.status.success(), "{}", tools::text(&output));
    tools::text(&output)
}

#[test]
fn a_module_that_wgpu_refuses_is_reported_with_a_fix_that_works() {
    require!(tools::compilers().and(tools::slangc()));
    let cover = "[shader(\"vertex\")] float4 cover(uint n: SV_VertexID): SV_Position {
        return float4(float2(n & 1, n >> 1) * 4 - 1, 0, 1); }";
    let store = "#version 450\nlayout(binding = 0) writeonly buffer Out { float value; };
        void main() { value = 1; }";
    let copy = "struct Lamp { float3 at; float reach[2]; };
        ConstantBuffer<Lamp> lamp; RWStructuredBuffer<Lamp> copies;
        [shader(\"compute\")] [numthreads(1, 1, 1)] void main() { copies[0] = lamp; }";
    let project =
        Project::with(&[("cover.slang", cover), ("store.comp", store), ("copy.slang", copy)]);
    assert_contains!(
        warnings_of_command(&project, &[]),
        "copy.slang: wgpu will refuse this shader",
        "compile for Vulkan 1.1",
        "cover.slang: wgpu will refuse this shader",
        "`SV_VulkanVertexID`",
        "store.comp: wgpu will refuse this shader",
        "leave `writeonly` off",
    );
    let pipelines = || project.read("shaders.rs").matches("pub struct Pipeline ").count();
    assert_eq!(pipelines(), 0);
    project.write("shaders/cover.slang", cover.replace("SV_VertexID", "SV_VulkanVertexID"));
    project.write("shaders/store.comp", store.replace("writeonly", ""));
    assert_eq!(warnings_of_command(&project, &["--target-env=vulkan1.1", "-g"]), "");
    assert_eq!(pipelines(), 3);
}

#[test]
fn a_layout_that_wgpu_refuses_is_reported() {
    require!(tools::compilers());
    let glsl = |declarations: &str, body: &str| {
        format!("#version 450\n{declarations}\nvoid main() {{ {body} }}")
    };
    let project = Project::with(&[
        ("a.vert", &glsl("layout(binding = 0) readonly buffer B { vec4 v; };", "gl_Position = v;")),
        ("a.frag", &glsl("layout(binding = 0) buffer B { vec4 v; };", "v = vec4(1);")),
        (
            "b.comp",
            &glsl(
                "layout(binding = 0) uniform U { vec4 v; };
                layout(binding = 1) uniform texture2D images[2];",
                "",
            ),
        ),
    ]);
    assert!(!project.generate(|builder| builder.wgpu(true)).contains("pub struct Pipeline "));
    assert_contains!(
        project.warnings(),
        "wgpu will refuse `a::set0`: its stages use binding 0 as different types",
        "wgpu will refuse `b::comp::set0`: it has the array `images` and the uniform",
    );
}

#[test]
fn stages_that_only_vulkan_joins_get_no_pipeline_for_wgpu() {
    require!(tools::compilers());
    for (output, difference) in [("flat out vec2", "interpolation"), ("out vec3", "type")] {
        let vertex = format!(
            "#version 450\nlayout(location = 0) {output} uv;
            void main() {{ uv.xy = vec2(1); gl_Position = vec4(1); }}"
        );
        let fragment = "#version 450\nlayout(location = 0) in vec2 uv;
            layout(location = 0) out vec4 colour; void main() { colour = uv.xyxy; }";
        let project = Project::with(&[("a.vert", &vertex), ("a.frag", fragment)]);
        let pipelines = |rust: String| rust.matches("pub struct Pipeline ").count();
        let for_ash = pipelines(project.generate(|builder| builder.ash(true)));
        assert_eq!(pipelines(project.generate(|builder| builder.ash(true).wgpu(true))), for_ash);
        assert_contains!(project.warnings(), &format!("in `a.vert`, with another {difference}"));
    }
}

#[test]
fn a_stride_of_the_users_own_counts_among_the_limits() {
    let source =
        "@vertex fn main(@location(0) at: vec4f) -> @builtin(position) vec4f { return at; }";
    let project = Project::with(&[("a.wgsl", source)]);
    let wide = VertexBuffer::per_vertex("Vertex").existing_type("crate::Wide");
    project.generate(|builder| builder.wgpu(true).vertex_buffer("a", wide));
    project.run(
        Libraries::All,
        "#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)] #[repr(C)]
        pub struct Wide { at: [f32; 4], rest: [f32; 64] }
        fn main() { assert_eq!(shaders::for_wgpu::LIMITS.max_vertex_buffer_array_stride, 272); }",
    );
}

#[test]
fn spirv_that_wgpu_cannot_translate_for_a_browser_is_refused() {
    require!(tools::compilers());
    let points = "#version 450\nvoid main() { gl_Position = vec4(1); gl_PointSize = 2; }";
    let project = Project::with(&[("points.vert", points)]);
    let error = project.error(|builder| builder.limits(Limits::WebGpu));
    assert_contains!(error, "points.vert: wgpu cannot translate this shader for WebGPU");
    project.write("shaders/points.vert", points.replace("gl_PointSize = 2;", ""));
    for target in [Limits::WebGpu, Limits::WebGl2] {
        project.generate(|builder| builder.strict(true).limits(target));
    }
}

/// The words that tell how each sampled texture and sampler of some pipelines filters.
fn filtering(project: &Project, configure: impl FnOnce(Builder) -> Builder) -> Vec<String> {
    let rust = project.generate(|builder| configure(builder.wgpu(true)));
    let words = ["filterable: true", "filterable: false", "::Filtering", "::NonFiltering"];
    let found = rust.lines().filter_map(|line| words.into_iter().find(|word| line.contains(word)));
    found.map(|word| word.rsplit([' ', ':']).next().unwrap().into()).collect()
}

#[test]
fn filtering_follows_use_across_what_is_shared() {
    let shader = |read: &str| {
        format!(
            "@group(0) @binding(0) var image: texture_2d<f32>;
            @group(0) @binding(1) var how: sampler;
            @compute @workgroup_size(1) fn main() {{ let texel = {read}; }}"
        )
    };
    let project = Project::with(&[
        ("loads.wgsl", &shader("textureLoad(image, vec2i(0), 0)")),
        ("samples.wgsl", &shader("textureSampleLevel(image, how, vec2f(0), 0)")),
    ]);
    assert_eq!(filtering(&project, |all| all), ["false", "Filtering", "true", "Filtering"]);
    assert_eq!(
        filtering(&project, |all| all.share_layout(["loads", "samples"])),
        ["true", "Filtering", "true", "Filtering"]
    );
    assert_eq!(filtering(&project, |all| all.share_set("both", 0)), ["true", "Filtering"]);
    // Either half of a pair decides for the other.
    for name in ["samples::image", "samples::how"] {
        assert_eq!(
            filtering(&project, |all| all.non_filtering(name))[2..],
            ["false", "NonFiltering"]
        );
    }
}

#[test]
fn filtering_crosses_from_a_shared_set_to_each_pipelines_own() {
    let shader = |[image, sampler]: [u32; 2], name: &str, texel: &str| {
        format!(
            "@group({image}) @binding(0) var {name}: texture_2d<{texel}>;
            @group({sampler}) @binding(1) var how: sampler;
            @compute @workgroup_size(1) fn main() {{ _ = textureGather(0, {name}, how, vec2f()); }}"
        )
    };
    let shared = |builder: Builder| builder.share_set("both", 0);
    // The words come in the order of the modules: `a`, `b`, then `sets`.
    let project = Project::with(&[
        ("a.wgsl", &shader([1, 0], "heights", "f32")),
        ("b.wgsl", &shader([1, 0], "photo", "f32")),
    ]);
    assert_eq!(filtering(&project, shared), ["true", "true", "Filtering"]);
    let words = filtering(&project, |all| shared(all).non_filtering("heights"));
    assert_eq!(words, ["false", "false", "NonFiltering"]);
    project.write("shaders/a.wgsl", shader([1, 0], "ids", "u32"));
    assert_eq!(filtering(&project, shared), ["false", "NonFiltering"]);

    project.write("shaders/a.wgsl", shader([0, 1], "photo", "f32"));
    project.write("shaders/b.wgsl", shader([0, 1], "photo", "f32"));
    let words = filtering(&project, |all| shared(all).non_filtering("a::how"));
    assert_eq!(words, ["NonFiltering", "Filtering", "true"]);
    let words = filtering(&project, |all| shared(all).non_filtering("how"));
    assert_eq!(words, ["NonFiltering", "NonFiltering", "false"]);
}

#[test]
fn the_example_draws_what_the_cpu_expects() {
    require!(device());
    let cargo = |verb| {
        let mut cargo = tools::cargo(&repository("examples"), "outside");
        // Unlike `-p`, this picks the same features for all examples, so wgpu is built once.
        cargo.args([verb, "--locked", "--bin", "wgpu-example"]);
        cargo
    };
    assert_contains!(tools::succeed(&mut cargo("test")), "the_picture_is_what_rays_see ... ok");
    let project = Project::default();
    tools::succeed(cargo("run").arg(project.path("pillars.png")));
    assert!(std::fs::read(project.path("pillars.png")).unwrap().starts_with(b"\x89PNG"));
}
