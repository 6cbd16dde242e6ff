//! Permutations, and defines and flags for some files.

use end_to_end::{assert_contains, files_in, project::Project, require, rustc::Libraries, tools};
use shader_bindgen::{Builder, Permutations, Tool};
use std::{fs, process::Command};

const LIT_VERT: &str = "#version 450
layout(location = 0) in vec3 position;
#ifdef ALPHA_TEST
layout(location = 1) in vec2 corner;
layout(location = 0) out vec2 uv;
#endif
void main() {
    gl_Position = vec4(position, 1);
#ifdef ALPHA_TEST
    uv = corner;
#endif
}";

const LIT_FRAG: &str = "#version 450
const int TAPS = 1 + 4 * QUALITY;
const int LIGHTS = 3;
layout(binding = 0) uniform Material { vec4 color; } material;
#if ALPHA_TEST
layout(binding = 1) uniform sampler2D mask;
layout(location = 0) in vec2 uv;
#endif
layout(location = 0) out vec4 pixel;
void main() {
#if ALPHA_TEST
    if (texture(mask, uv).a < 0.5) discard;
#endif
    pixel = material.color * TAPS * LIGHTS;
}";

fn axes() -> Permutations {
    Permutations::new()
        .switch("ALPHA_TEST")
        .values("QUALITY", 0..=2)
        .exclude([("ALPHA_TEST", 1), ("QUALITY", 0)])
}

#[test]
fn a_key_picks_what_the_compiler_makes_of_those_defines() {
    require!(tools::compilers());
    let project = Project::with(&[("lit.vert", LIT_VERT), ("lit.frag", LIT_FRAG)]);
    let configure = |builder: Builder| builder.strict(true).permutations("lit.*", axes());
    let rust = project.generate(configure);
    // Five fragment shaders, and two vertex shaders since only one axis reaches them.
    assert_eq!(files_in(&project.path("shaders.embedded"), ".spv").len(), 7);
    assert_contains!(rust, "has no constant: `ALPHA_TEST`, `QUALITY` and `TAPS`");
    assert!(!rust.contains("const TAPS"));
    project.lint(Libraries::Plain);

    for stage in ["vert", "frag"] {
        let source = project.path(&format!("shaders/lit.{stage}"));
        let output = project.path(&format!("expected.{stage}"));
        tools::succeed(
            Command::new("glslc")
                .args(["-DALPHA_TEST=1", "-DQUALITY=2", "-o"])
                .args([output, source]),
        );
    }
    let checks = "use lit::Permutation;
        let stages = Permutation { alpha_test: true, quality: 2 }.stages().unwrap();
        let expected: [&[u8]; 2] = [include_bytes!(\"expected.vert\"), include_bytes!(\"expected.frag\")];
        assert_eq!(stages.map(|stage| bytemuck::cast_slice::<u32, u8>(stage.code)), expected);
        assert_eq!(Permutation::default(), Permutation { alpha_test: false, quality: 0 });
        assert_eq!(Permutation::DEFAULT.stages().unwrap(), lit::STAGES);
        assert_eq!(Permutation::ALL.len(), 5);
        assert_eq!(Permutation { alpha_test: true, quality: 0 }.stages(), None);
        assert_eq!(Permutation { alpha_test: false, quality: 3 }.index(), None);
        assert_eq!((lit::LIGHTS, lit::set0::BINDINGS.len(), lit::MASK.stages), (3, 2, support::Stages::FRAGMENT));
        assert_eq!(size_of::<lit::vert::Vertex>(), 20);";
    project.check(Libraries::Plain, checks);

    // The stored files serve as well, and a missing one is noticed.
    configure(project.builder()).refresh_spirv().unwrap();
    project.generate(|builder| configure(builder).precompiled(true));
    project.check(Libraries::Plain, &checks.replace("lit::LIGHTS", "3"));
    fs::remove_file(project.path("shaders/lit+ALPHA_TEST=1+QUALITY=1.frag.spv")).unwrap();
    assert_contains!(
        project.error(|builder| configure(builder).precompiled(true)),
        "stored permutations",
        "run `compile` again"
    );
}

#[test]
fn hlsl_and_slang_keep_the_resources_that_any_permutation_uses() {
    require!(tools::dxc().and(tools::slangc()));
    let source = "[[vk::binding(0)]] RWStructuredBuffer<float> plain;
        [[vk::binding(1)]] RWStructuredBuffer<float> extra;
        [shader(\"compute\")] [numthreads(1, 1, 1)] void main() {
            plain[0] = 1;
        #ifdef EXTRA
            extra[0] = 1;
        #endif
        }";
    let project = Project::with(&[("a.hlsl", source), ("b.slang", source)]);
    project.generate(|builder| {
        builder.permutations("*", Permutations::new().switch("EXTRA")).share_set("all", 0)
    });
    project.check(
        Libraries::Plain,
        "assert_eq!((a::EXTRA.binding, b::EXTRA.binding, sets::all::set0::BINDINGS.len()), (1, 1, 2));
        assert_ne!(a::Permutation { extra: true }.stages(), a::Permutation { extra: false }.stages());
        assert_ne!(b::Permutation { extra: true }.stages(), b::Permutation { extra: false }.stages());",
    );
}

#[test]
fn differences_that_cannot_be_joined_are_named() {
    require!(tools::compilers());
    let outcome = |name: &str, declarations: &str| {
        let project =
            Project::with(&[(name, &format!("#version 450\n{declarations}\nvoid main() {{}}"))]);
        let result = project
            .builder()
            .strict(true)
            .permutations("x.*", Permutations::new().values("N", [1, 2]))
            .generate();
        result.unwrap_err().to_string()
    };
    assert_contains!(outcome("x.comp", "const int M = 1;"), "uses the define `N`", "spelling");
    assert_contains!(
        outcome("x.comp", "layout(local_size_x = N) in;"),
        "workgroup size",
        "N=2",
        "[2, 1, 1], not [1, 1, 1]"
    );
    assert_contains!(
        outcome("x.vert", "layout(location = N) in float a;"),
        "vertex inputs",
        "at location 2"
    );
    assert_contains!(
        outcome("x.frag", "layout(location = 0) out vec4 a[N];"),
        "outputs",
        "lacks 4 of float at location 1"
    );
    assert_contains!(
        outcome("x.comp", "layout(constant_id = 7) const int A = N;"),
        "specialization constant 7",
        "N=2"
    );
    assert_contains!(
        outcome("x.comp", "layout(binding = 0) uniform U { vec4 a[N]; };"),
        "x+N=2.comp",
        "a[1] at 0",
        "a[2] at 0"
    );
}

#[test]
fn bad_axes_are_refused_before_anything_is_compiled() {
    let project = Project::with(&[("x.comp", "not a shader")]);
    let error = |axes| project.error(|builder| builder.permutations("x.comp", axes));
    let many = (0..13).fold(Permutations::new(), |all, n| all.switch(format!("S{n}")));
    assert_contains!(error(many), "more than 4096 permutations", "specialization constant");
    assert_contains!(error(Permutations::new().switch("A B")), "`A B` is not a macro's name");
    assert_contains!(
        error(Permutations::new().switch("A").values("A", 0..3)),
        "declared in two ways"
    );
    assert_contains!(error(axes().exclude([("QUALITY", 3)])), "excludes `QUALITY=3`");
}

#[test]
fn defines_flags_and_variants_reach_only_their_files() {
    require!(tools::compilers());
    let source = "#version 450\nconst int VALUE = 10 * A + B;\nvoid main() {}";
    let project = Project::with(&[
        ("screen.vert", source),
        ("post/blur.frag", source),
        ("other.comp", source),
    ]);
    let flags = "generate shaders -o shaders.rs -DA=1 --define-for=post=A=2 --define-for=*.comp=B=0 \
        --tool-flag-for=*.vert=glslc=-DB=3 --tool-flag-for=post=glslc=-DB=4 \
        --pipeline=blur=screen.vert,post/blur.frag --pipeline-variant=sharp=blur,A=5 \
        --permutations=*.comp=ON,N=1..3,M=2/8,!ON=1+N=3";
    tools::succeed(tools::command().current_dir(project.path("")).args(flags.split_whitespace()));
    project.check(
        Libraries::Plain,
        "assert_eq!((blur::vert::VALUE, blur::frag::VALUE, other::VALUE), (13, 24, 10));
        assert_eq!((sharp::vert::VALUE, sharp::frag::VALUE, sharp::STAGES.len()), (53, 54, 2));
        assert_eq!(other::Permutation::ALL.len(), 10);",
    );
    let storing = flags.replace("generate shaders -o shaders.rs", "compile shaders");
    tools::succeed(tools::command().current_dir(project.path("")).args(storing.split_whitespace()));
    assert!(project.path("shaders/post/blur+@sharp.frag.spv").exists());
    let error = project.error(|builder| builder.pipeline_variant("sharp", "blur", [("A", "5")]));
    assert_contains!(error, "\"blur\", which `pipeline` has not made");
    let defined = |builder: Builder| builder.define("A", "1").define("B", "1");
    assert_contains!(
        project.error(|builder| defined(builder).tool_flag_for("*.hlsl", Tool::Glslc, "-w")),
        "matches nothing"
    );
}

#[test]
fn a_switch_is_a_condition_in_wesl() {
    let source = "@group(0) @binding(0) var<storage, read_write> total: f32;
        @if(SCALED) @group(0) @binding(1) var<uniform> scale: f32;
        @compute @workgroup_size(1) fn main() {
            total += 1.0;
            @if(SCALED) { total *= scale; }
        }";
    let project = Project::with(&[("sum.wesl", source)]);
    project.generate(|builder| {
        builder.strict(true).permutations("sum.wesl", Permutations::new().switch("SCALED"))
    });
    project.check(
        Libraries::Plain,
        "let scales = |scaled| sum::Permutation { scaled }.wgsl().unwrap()[0].contains(\"scale\");
        assert_eq!((scales(false), scales(true), sum::SCALE.binding), (false, true, 1));",
    );
}

#[test]
fn an_error_names_the_permutations_that_have_it_unless_all_do() {
    require!(tools::compilers());
    let error = |condition: &str| {
        let source =
            format!("#version 450\n#if {condition}\n#error broken\n#endif\nvoid main() {{}}");
        let axes = Permutations::new().values("A", [1, 2]).values("B", [1, 2]);
        Project::with(&[("a.comp", &source)]).error(|builder| builder.permutations("a.comp", axes))
    };
    assert_contains!(error("A == 2"), "glslc failed for the permutation `A=2 B=1`, and for 1 more");
    assert_contains!(error("A + B > 0"), "a.comp: glslc failed\n");
}

#[test]
fn stages_must_fit_each_other_in_every_permutation() {
    require!(tools::compilers());
    let vertex = LIT_VERT.replace("#ifdef ALPHA_TEST", "#if ALPHA_TEST && QUALITY == 0");
    let project = Project::with(&[("lit.vert", &vertex), ("lit.frag", LIT_FRAG)]);
    project.generate(|builder| builder.permutations("lit.*", axes()));
    let warnings = project.warnings();
    assert_eq!(warnings.matches("[stage-interface]").count(), 1, "{warnings}");
    assert_contains!(warnings, "read as `vec2 uv`", "in the permutation `ALPHA_TEST=1 QUALITY=1`");
}
