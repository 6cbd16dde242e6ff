//! What `limits` refuses. The figures are those of the WebGPU specification's table of limits, and
//! of `wgpu::Limits::downlevel_webgl2_defaults`.

use end_to_end::{assert_contains, project::Project, repository};
use shader_bindgen::{Builder, Limits, WarningKind};

fn refusal(target: Limits, source: &str) -> String {
    let project = Project::with(&[("a.wgsl", source)]);
    project.builder().limits(target).generate().err().map_or(String::new(), |it| it.to_string())
}

fn painting(declarations: &str, parameters: &str, colour: &str) -> String {
    format!(
        "{declarations}
        @vertex fn place() -> @builtin(position) vec4f {{ return vec4f(); }}
        @fragment fn paint({parameters}) -> @location(0) vec4f {{ return vec4f({colour}); }}"
    )
}

#[test]
fn each_excess_is_named_with_its_shader_and_its_figure() {
    let project = Project::default();
    let folder = repository("tests/wgpu/limits");
    let builder = Builder::new(folder).exclude("*.comp").output(project.path("shaders.rs"));
    let builder = builder.wgpu(true).on_event(|_| {});
    let error = |target| builder.clone().limits(target).generate().unwrap_err().to_string();
    let for_webgpu = error(Limits::WebGpu);
    assert_contains!(
        for_webgpu,
        "many.wgsl: WebGPU allows 8 storage buffers in a stage \
         (`max_storage_buffers_per_shader_stage`), and this shader needs 9 [browser-limit]",
        "allows 256 invocations in a workgroup",
        "needs 1024",
        "allows 16384 bytes of workgroup memory",
        "needs 32768",
        "slot.wgsl: WebGPU allows 1000 binding numbers in a group",
        "`b` is on binding 2000",
        "allows 64 invocations along a workgroup's z",
        "attrs.wgsl: WebGPU allows 16 vertex attributes (`max_vertex_attributes`), and this shader needs 17",
        "wide.wgsl: WebGPU allows 4 bind groups",
    );
    assert_eq!(for_webgpu.matches("[browser-limit]").count(), 7, "{for_webgpu}");
    assert_contains!(
        error(Limits::WebGl2),
        "many.wgsl: WebGL2 has no compute shaders",
        "web.wgsl: WebGL2 allows 0 storage buffers",
        "web.wgsl: WebGL2 needs a uniform's size to be a multiple of 16, and `tiny` has 4 bytes",
        "attrs.wgsl: WebGL2 allows 255 bytes in a vertex",
        "wide.wgsl: WebGL2 allows 15 variables between stages",
        "allows 4 colour attachments",
        "allows 16384 bytes in a uniform buffer",
    );
    builder.limits(Limits::WebGpu).allow(WarningKind::BrowserLimit).generate().unwrap();
}

#[test]
fn a_shader_at_the_limits_passes_and_gets_no_code_for_wgpu() {
    let buffers =
        (992..1000).map(|at| format!("@group(3) @binding({at}) var<storage> b{at}: u32;"));
    let source = format!(
        "{} var<workgroup> all: array<vec4f, 1024>;
        @compute @workgroup_size(2, 2, 64) fn main() {{ all[0].x = 1; }}",
        buffers.collect::<String>()
    );
    let project = Project::with(&[("a.wgsl", &source)]);
    let rust = project.generate(|builder| builder.strict(true).limits(Limits::WebGpu));
    assert!(!rust.contains("for_wgpu"));
    // The specification gives a `bool` four bytes.
    let flags = "var<workgroup> flags: array<bool, 4097>;
        @compute @workgroup_size(1) fn main() { flags[0] = true; }";
    assert_contains!(refusal(Limits::WebGpu, flags), "needs 16400");
}

#[test]
fn what_needs_a_feature_is_refused() {
    for (declarations, colour, feature) in [
        ("enable f16;", "f32(half())", "`SHADER_F16`"),
        ("var<immediate> tint: vec4f;", "tint", "`IMMEDIATES`"),
        (
            "@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, read_write>;",
            "textureLoad(image, vec2(0))",
            "`TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES`",
        ),
    ] {
        let half = if colour.contains("half") { "fn half() -> f16 { return 1h; }" } else { "" };
        let source = painting(&format!("{declarations} {half}"), "", colour);
        assert_contains!(refusal(Limits::WebGpu, &source), feature, "WebGPU does not have");
    }
}

#[test]
fn depth_is_sampled_only_without_filtering() {
    let source = painting(
        "@group(0) @binding(0) var depth: texture_depth_2d; @group(0) @binding(1) var how: sampler;",
        "",
        "textureSample(depth, how, vec2f())",
    );
    assert_contains!(refusal(Limits::WebGpu, &source), "`.non_filtering(\"how\")`");
    let project = Project::with(&[("a.wgsl", &source)]);
    project.generate(|builder| builder.limits(Limits::WebGpu).non_filtering("how"));
}

/// Dawn says: "alignment must be a multiple of '32' bytes".
#[test]
fn a_member_is_aligned_no_less_than_its_type() {
    let source = |alignment| {
        format!(
            "struct Inner {{ @align(32) a: u32 }} struct Outer {{ @align({alignment}) inner: Inner }}
            @group(0) @binding(0) var<storage> outer: Outer; @compute @workgroup_size(1) fn main() {{}}"
        )
    };
    assert_contains!(refusal(Limits::WebGpu, &source(16)), "`@align(32)` to `Outer.inner`");
    assert_eq!(refusal(Limits::WebGpu, &source(32)), "");
}

/// The offsets are those that `glslangValidator -q` gives for naga's GLSL.
#[test]
fn webgl2_refuses_a_uniform_that_std140_lays_out_otherwise() {
    let source = |members: &str| {
        let block = format!("struct S {{ {members} }} @group(0) @binding(0) var<uniform> s: S;");
        painting(&block, "", "s.last")
    };
    for (members, expected) in [
        ("a: f32, @align(16) last: f32", "the offset of `last` is 16, and would be 4"),
        ("@size(32) a: f32, last: vec4f", "the offset of `last` is 32, and would be 16"),
        ("m: mat2x2f, last: vec4f", "a matrix's stride is 8, and would be 16"),
    ] {
        assert_contains!(refusal(Limits::WebGl2, &source(members)), "`s` by std140", expected);
        assert_eq!(refusal(Limits::WebGpu, &source(members)), "");
    }
    let alike = "a: f32, m: mat3x3f, b: vec3f, c: f32, d: array<vec3f, 2>, e: vec2f, last: vec4f";
    assert_eq!(refusal(Limits::WebGl2, &source(alike)), "");
    // Vulkan guarantees less than WebGPU does.
    let large = Project::with(&[("a.wgsl", &source("all: array<vec4f, 2047>, last: vec4f"))]);
    large.generate(|builder| builder.limits(Limits::WebGpu).strict(true));
}

#[test]
fn what_wgpu_cannot_bind_stops_the_build() {
    let project = Project::default();
    let builder =
        Builder::new(repository("shaders")).precompiled(true).output(project.path("shaders.rs"));
    let error = builder.on_event(|_| {}).limits(Limits::WebGpu).generate().unwrap_err();
    assert_contains!(error.to_string(), "`albedo` is a combined image sampler");
}

#[test]
fn webgl2_refuses_what_only_webgpu_has() {
    let textured = |ty: &str| {
        format!(
            "@group(0) @binding(0) var image: {ty}<f32>;
            @group(0) @binding(1) var first: sampler; @group(0) @binding(2) var second: sampler;"
        )
    };
    let sample = |sampler| format!("textureSample(image, {sampler}, vec2f())");
    let flat = textured("texture_2d");
    assert_eq!(refusal(Limits::WebGl2, &painting(&flat, "", &sample("first"))), "");
    for (source, expected) in [
        (painting(&flat, "", &format!("{} + {}", sample("first"), sample("second"))), "samplers"),
        (painting(&flat, "", "textureGather(0, image, first, vec2f())"), "`textureGather`"),
        (painting(&flat, "", "f32(textureNumLevels(image))"), "cannot translate"),
        (
            painting(
                &textured("texture_cube_array"),
                "",
                "textureSample(image, first, vec3f(), 0)",
            ),
            "no arrays of cubes",
        ),
        (
            painting(&textured("texture_multisampled_2d"), "", "textureLoad(image, vec2(0), 0)"),
            "a multisampled texture",
        ),
        (painting("", "@builtin(sample_index) index: u32", "f32(index)"), "each sample"),
        (
            "struct Out { @builtin(position) at: vec4f, @location(0) @interpolate(linear) x: f32 }
            @vertex fn place() -> Out { return Out(); }
            @fragment fn paint(in: Out) {}"
                .into(),
            "no linear interpolation",
        ),
    ] {
        assert_contains!(refusal(Limits::WebGl2, &source), expected);
        assert_eq!(refusal(Limits::WebGpu, &source), "");
    }
}
