//! Bindings and push constants that clash are errors, and those that only look alike are not.

use end_to_end::{assert_contains, project::Project, require, rustc::Libraries::Plain, tools};
use shader_bindgen::WarningKind;

/// A vertex and a fragment shader, each with a declaration and the `vec4` that it computes.
fn stages(vertex: (&str, &str), fragment: (&str, &str)) -> Project {
    let head = "#version 450\nlayout(location = 0) out vec4 pixel;";
    Project::with(&[
        ("x.vert", &format!("{head} {} void main() {{ gl_Position = {}; }}", vertex.0, vertex.1)),
        ("x.frag", &format!("{head} {} void main() {{ pixel = {}; }}", fragment.0, fragment.1)),
    ])
}

#[test]
fn stages_that_disagree_on_what_both_use_stop_the_build() {
    require!(tools::compilers());
    let binding = WarningKind::BindingMismatch;
    for (kind, vertex, fragment) in [
        (
            binding,
            ("layout(binding = 0) uniform P { vec4 a; vec4 b; };", "a"),
            ("layout(binding = 0) uniform P { vec4 b; vec4 a; };", "a"),
        ),
        (
            binding,
            ("layout(binding = 0) uniform sampler2D t;", "textureLod(t, vec2(0), 0)"),
            ("layout(binding = 0) uniform samplerCube t;", "texture(t, vec3(1))"),
        ),
        (
            WarningKind::PushConstantMismatch,
            ("layout(push_constant) uniform Place { vec4 shift; };", "shift"),
            ("layout(push_constant) uniform Paint { vec4 color; };", "color"),
        ),
    ] {
        let project = stages(vertex, fragment);
        assert_contains!(project.error(|builder| builder), kind.name(), "x.vert", "x.frag");
        project.generate(|builder| builder.allow(kind).strict(true));
        stages((vertex.0, "vec4(0)"), fragment).generate(|builder| builder);
    }
}

#[test]
fn one_binding_may_have_views_but_not_two_resources() {
    require!(tools::compilers());
    let compute = |a: &str, b: &str| {
        let source = format!(
            "#version 450\nlayout(binding = 0) {a};\nlayout(binding = 0) {b};
            layout(binding = 1) buffer Out {{ float sum; }};\nvoid main() {{ sum = a[0] + float(b[0]); }}"
        );
        Project::with(&[("x.comp", &source)])
    };
    let floats = "readonly buffer A { float a[]; }";
    compute(floats, "readonly buffer B { uint b[]; }").generate(|builder| builder.strict(true));
    for other in
        ["buffer B { float b[]; }", "readonly buffer B { float b[]; }", "uniform B { vec4 b; }"]
    {
        assert_contains!(compute(floats, other).error(|builder| builder), "[shared-binding]");
    }
}

#[test]
fn a_sampler_and_a_texture_of_wgsl_are_never_combined() {
    let project = Project::with(&[
        (
            "a.wgsl",
            "@group(0) @binding(0) var soft: sampler; @group(1) @binding(0) var picture: texture_2d<f32>;
            @fragment fn main() -> @location(0) vec4f { return textureSample(picture, soft, vec2f()); }",
        ),
        (
            "b.wgsl",
            "@group(0) @binding(0) var mask: texture_2d<f32>;
            @fragment fn main() -> @location(0) vec4f { return textureLoad(mask, vec2u(), 0); }",
        ),
    ]);
    let error = project.error(|builder| builder.wgpu(true).share_set("frame", 0));
    assert_eq!(error.matches("disagree on set 0, binding 0").count(), 1, "{error}");
    assert!(!error.contains("combined"), "{error}");
}

#[test]
fn a_set_with_an_unbounded_array_has_no_counts_until_it_is_bounded() {
    require!(tools::compilers());
    let source = "#version 460\n#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) uniform sampler2D textures[];
        layout(binding = 1) buffer Out { vec4 texel; uint index; };
        void main() { texel = textureLod(textures[index], vec2(0), 0); }";
    let project = Project::with(&[("x.comp", source)]);
    let rust = project.generate(|builder| builder.strict(true));
    assert!(!rust.contains("const BINDINGS") && !rust.contains("const POOL_SIZES"));
    assert_contains!(project.warnings(), "`textures` is an unbounded array", "array_bound");
    project.generate(|builder| builder.array_bound("textures", 7));
    project.check(
        Plain,
        "assert_eq!((x::set0::BINDINGS[0].count, x::set0::POOL_SIZES[0].count), (7, 7));",
    );
}

#[test]
fn sharing_a_layout_renames_no_field() {
    require!(tools::compilers());
    let source = |binding| {
        format!(
            "#version 450\nlayout(binding = {binding}) buffer B {{ float x; }} data;\nvoid main() {{ data.x = 1; }}"
        )
    };
    let project = Project::with(&[("a.comp", &source(0)), ("b.comp", &source(1))]);
    let rust = project.generate(|builder| builder.ash(true).share_layout(["a", "b"]));
    assert_eq!(rust.matches("pub data: ").count(), 2);
}

#[test]
fn files_pair_by_name_whatever_their_entry_points_and_give_way_to_listed_pipelines() {
    let project = Project::with(&[
        ("card_vs.wgsl", "@vertex fn place() -> @builtin(position) vec4f { return vec4f(); }"),
        (
            "card_fs.wgsl",
            "@fragment fn paint() -> @location(0) vec4f { return vec4f(1); }
            @fragment fn pick() -> @location(0) u32 { return 7u; }",
        ),
    ]);
    let top_modules = |rust: String| -> Vec<String> {
        rust.lines()
            .filter_map(|line| Some(line.strip_prefix("pub mod ")?.replace(" {", "")))
            .collect()
    };
    let rust = project.generate(|builder| builder.wgpu(true).strict(true));
    assert_eq!(
        rust.split("pub mod support").next().unwrap().matches("pub struct Pipeline").count(),
        2
    );
    assert_eq!(top_modules(rust), ["card", "for_wgpu", "support"]);
    let painted = ["card_vs.wgsl", "card_fs.wgsl#paint"];
    let rust = project.generate(|builder| builder.pipeline("painted", painted));
    assert_eq!(top_modules(rust), ["card", "painted", "support"]);
    let rust = project.generate(|builder| {
        builder
            .pipeline("painted", painted)
            .pipeline("picked", ["card_vs.wgsl", "card_fs.wgsl#pick"])
    });
    assert_eq!(top_modules(rust), ["painted", "picked", "support"]);
}
