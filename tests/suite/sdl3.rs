//! The code for SDL's GPU API. Expected sets and orders are those of `SDL_gpu.h`.

use crate::pipelines::glsl;
use end_to_end::{
    assert_contains,
    project::Project,
    reloading::{Live, summary},
    repository, require,
    rustc::Libraries,
    tools,
};
use shader_bindgen::{VertexBuffer, WarningKind};

/// Each count in the output, in order.
fn counts(rust: &str) -> Vec<u32> {
    let lines = rust.lines().filter(|line| line.contains("pub const NUM_"));
    lines.map(|line| line.rsplit([' ', ';']).nth(1).unwrap().parse().unwrap()).collect()
}

#[test]
fn the_example_draws_the_pixels_that_its_numbers_give() {
    require!(crate::gpu::device());
    let sdl = require!(tools::sdl3());
    let mut cargo = tools::cargo(&repository("examples"), "outside");
    cargo.args(["run", "--locked", "--bin=sdl3-example", "--features=sdl3-example/sdl3"]);
    let output = cargo.env("LIBRARY_PATH", sdl).output().unwrap();
    let said = tools::text(&output);
    assert!(output.status.success() && !said.contains("VUID"), "{said}");
    // Red times 0.8 or green times 0.4, with a blue of 0.2 and an alpha of 0.6.
    let pixel = |x: usize, y: usize| ["cc003399", "00663399"][(x / 2 + y / 2) % 2];
    let rows = (0..4).map(|y| (0..8).map(|x| pixel(x, y)).collect::<Vec<_>>().join(" ") + "\n");
    assert_eq!(String::from_utf8_lossy(&output.stdout), rows.collect::<String>());
}

#[test]
fn each_class_counts_its_own_slots_whatever_is_used() {
    require!(tools::compilers().and(tools::dxc()).and(tools::sdl3()));
    let both = "
        cbuffer View : register(b0, space1) { float4 shift; };
        Texture2D idle : register(t0, space2); SamplerState idle_sampler : register(s0, space2);
        Texture2D albedo : register(t1, space2); SamplerState smooth : register(s1, space2);
        Texture2D normals : register(t2, space2);
        Texture2D fetched : register(t3, space2);
        StructuredBuffer<float4> lights : register(t4, space2);
        Texture2D stray : register(t9, space2);
        cbuffer Spare : register(b0, space3) { float4 nothing; };
        cbuffer Look : register(b1, space3) { float4 tint; };
        float4 at(Texture2D from) { return from.Sample(smooth, 0.5); }
        [shader(\"vertex\")] float4 place(float4 p : P) : SV_Position { return p + shift; }
        [shader(\"pixel\")] float4 shade() : SV_Target {
            return at(albedo) + at(normals) + fetched[uint2(0, 0)] + lights[0] + tint;
        }";
    let project = glsl(&[(
        "step.comp",
        "layout(set = 0, binding = 0) uniform sampler2D idle;
        layout(set = 0, binding = 1) readonly buffer Before { float before[]; };
        layout(set = 1, binding = 0, r32f) uniform image2D heat;
        layout(set = 1, binding = 1) buffer After { float after[]; };
        layout(set = 1, binding = 2) buffer Total { float total; };
        layout(set = 2, binding = 0) uniform Pipeline { float dt; };
        void main() { after[0] = before[0] * dt; }",
    )]);
    project.write("shaders/lit.hlsl", both);
    for optimize in [true, false] {
        let rust = project.generate(|builder| builder.sdl3(true).optimize(optimize).strict(true));
        assert_eq!(counts(&rust), [&[3, 1, 1, 2][..], &[0, 0, 0, 1], &[1, 0, 1, 1, 2, 1]].concat());
    }
    project.check(
        Libraries::All,
        "use lit::frag::for_sdl3::*;
        assert_eq!([IDLE, ALBEDO, NORMALS, FETCHED, LIGHTS].map(|it| it.slot), [0, 1, 2, 0, 0]);
        let look: support::for_sdl3::Uniform<lit::Look> = LOOK;
        assert_eq!([look.slot, step::for_sdl3::TOTAL.slot, step::for_sdl3::PIPELINE_.slot], [1, 1, 0]);",
    );
    project.lint(Libraries::All);
}

#[test]
fn what_sdl_would_not_find_or_cannot_bind_is_an_error() {
    require!(tools::compilers().and(tools::dxc()));
    let uses = |declarations: &str, value: &str| {
        format!("{declarations}\nlayout(location = 0) out vec4 o; void main() {{ o = {value}; }}")
    };
    let block = |layout: &str| format!("layout({layout}) uniform U {{ vec4 u; }};");
    let texture = |binding| format!("layout(set = 2, binding = {binding}) uniform sampler2D t;");
    let buffer = "layout(set = 2, binding = 0) readonly buffer B { vec4 b; };";
    let project = glsl(&[
        (
            "clash.vert",
            "layout(set = 1, binding = 0) uniform V { mat4 m; }; void main() { gl_Position = m[0]; }",
        ),
        ("clash.frag", &uses(&block("set = 1, binding = 0"), "u")),
        ("gap.frag", &uses(&block("set = 3, binding = 1").replace('U', "Late"), "u")),
        ("order.frag", &uses(&(texture(1) + buffer), "b + texture(t, vec2(0))")),
        ("push.frag", &uses(&block("push_constant"), "u")),
        ("array.frag", &uses(&texture(0).replace("t;", "t[2];"), "texture(t[1], vec2(0))")),
        ("writes.frag", &uses(&buffer.replace("readonly", ""), "b")),
        ("big.frag", &uses(&block("set = 3, binding = 0").replace("u;", "u[257];"), "u[0]")),
        ("sum.comp", "layout(set = 0, binding = 0) buffer Sum { uint n; }; void main() { n++; }"),
        ("fur.geom", "layout(points) in; layout(points, max_vertices = 1) out;"),
        ("wide.vert", "layout(location = 0) in double x;"),
    ]);
    let hlsl = |texture: &str, sampler: &str| {
        format!(
            "Texture2D map : register({texture}); SamplerState how : register({sampler});
            float4 main() : SV_Target {{ return map.Sample(how, 0.5); }}"
        )
    };
    project.write("shaders/space.frag.hlsl", hlsl("t0", "s0"));
    project.write("shaders/lone.frag.hlsl", hlsl("t0, space2", "s1, space2"));
    let pair = |[a, b, near, far]: [u32; 4]| {
        format!(
            "Texture2D a : register(t{a}, space2); SamplerState near : register(s{near}, space2);
            Texture2D b : register(t{b}, space2); SamplerState far : register(s{far}, space2);
            float4 main() : SV_Target {{ return a.Sample(near, 0.5) * b.Sample(far, 0.5); }}"
        )
    };
    project.write("shaders/shifted.frag.hlsl", pair([1, 2, 0, 1]));
    project.write("shaders/twins.frag.hlsl", pair([0, 1, 0, 0]));
    project.write(
        "shaders/loose.frag.hlsl",
        "float4 tint; float4 main() : SV_Target { return tint; }",
    );
    assert_contains!(
        project.error(|builder| builder.sdl3(true)),
        "`a` needs `register(t0, space2)`, and its sampler `near` needs `register(s0, space2)`",
        "`b` needs `register(t1, space2)`, and its sampler `far` needs `register(s1, space2)`",
        "the samplers `near` and `far` have one binding",
        "the global variables need a `cbuffer` with `register(b0, space3)`",
        "`U` needs `layout(set = 3, binding = 0)`",
        "`Late` needs `layout(set = 3, binding = 0)`",
        "`t` needs `layout(set = 2, binding = 0)`",
        "`B` needs `layout(set = 2, binding = 1)`",
        "SDL has no push constants",
        "`t`, which is an array",
        "`B`, which is writable, in a fragment shader",
        "`U` takes 4112 bytes",
        "`Sum` needs `layout(set = 1, binding = 0)`",
        "SDL has no geometry shaders",
        "SDL lacks the vertex format `float64`",
        "`map` needs `register(t0, space2)`, and its sampler `how` needs `register(s0, space2)`",
        "give it `register(s0, space2)`",
    );
    // A stage that SDL cannot run gets no module, even where the user lets the build go on.
    let rust = project.generate(|builder| {
        builder.sdl3(true).allow(WarningKind::Unsupported).allow(WarningKind::BindingMismatch)
    });
    assert_eq!(counts(&rust), [0, 0, 0, 1]);
}

#[test]
fn an_unused_texture_that_may_be_of_either_class_has_no_constant() {
    require!(tools::dxc());
    let source = "Texture2D a : register(t0, space2); SamplerState how : register(s0, space2);
        Texture2D idle : register(t1, space2);
        float4 main() : SV_Target { return a.Sample(how, 0.5); }";
    let followed = source.replace("float4 main", "Texture2D b : register(t2, space2); float4 main");
    let project = Project::with(&[
        ("a_last.frag.hlsl", source),
        ("b_followed.frag.hlsl", &followed.replace("return", "return b[uint2(0, 0)] +")),
    ]);
    let rust = project.generate(|builder| builder.sdl3(true));
    assert_eq!(counts(&rust), [1, 0, 0, 0, 1, 2, 0, 0]);
    assert!(!rust.contains("IDLE: support::for_sdl3"));
    assert_contains!(
        project.warnings(),
        "b_followed.frag.hlsl: `idle` is unused",
        "`register(s1, space2)`"
    );
}

#[test]
fn rustc_checks_the_formats_of_the_apps_own_vertex() {
    require!(tools::compilers().and(tools::sdl3()));
    let project = glsl(&[("a.vert", "layout(location = 0) in uvec3 cell;")]);
    let buffer = VertexBuffer::per_vertex("Mine").existing_type("crate::Mine");
    project.generate(|builder| builder.sdl3(true).vertex_buffer("a", buffer));
    let program = "pub struct Mine { pub cell: [u8; 3] }\nfn main() {}";
    assert_contains!(
        project.build(Libraries::All, program).unwrap_err(),
        "SDL has no vertex format"
    );
}

#[test]
fn reloaded_code_keeps_to_the_slots_of_the_build() {
    require!(tools::compilers());
    let project = glsl(&[(
        "a.comp",
        "layout(set = 1, binding = 0) buffer First { uint first; };
        layout(set = 1, binding = 1) buffer Second { uint second; };
        // gap
        layout(set = 1, binding = 3) buffer Fourth { uint fourth; };
        void main() { first = 1; }",
    )]);
    let live = Live::start(project, |builder| builder.sdl3(true));
    assert_eq!(summary(&live.edit("a.comp", "first = 1", "second = 1")), "a::comp fits");
    let third = "layout(set = 1, binding = 2) buffer Third { uint third; };";
    assert_eq!(summary(&live.edit("a.comp", "// gap", third)), "a::comp fits");
    let news = live.edit("a.comp", "second = 1", "fourth = 1");
    assert_contains!(
        news["a::comp"].to_string(),
        "needs `Fourth` to be a read-write storage buffer"
    );
}
