//! A constant reaches Rust or gets a warning that says why not. What is no constant gets neither.

use end_to_end::{assert_contains, project::Project, require, rustc::Libraries, tools};
use shader_bindgen::{Builder, Tool};

/// Each warning's name and reason, in order.
fn omissions(warnings: &str) -> Vec<String> {
    let omission = |line: &str| {
        let (before, why) = line.split_once("` is not generated: ")?;
        Some(format!("{}: {why}", before.rsplit('`').next()?))
    };
    let mut found: Vec<_> = warnings.lines().filter_map(omission).collect();
    found.sort();
    found
}

const SHARED: &str = "
    namespace shadow { static const int N = 4; static const float2 BIAS = float2(1, 2); }
    #define BIT(n) (1u << n)
    enum class Pass : uint { Opaque, Blend = 5, Last = 0x80000000u };
    enum class Access : uint { Read = BIT(0), Write = BIT(1), Run = BIT(2) };
    static const uint3 DIM = uint3(8, 4, 2);
    static const float TAPS[3] = { 0.25, 0.5, 0.75 };
    static const int2x3 SWAP = int2x3(1, 2, 3, 4, 5, 6);
    static const int64_t BIG = int64_t(1) << 40, BIGGER = BIG * 3 + 1;
    #define CASCADES (shadow::N * 2)
    #define BLEND ((uint)Pass::Blend)
    #define LAST Pass::Last
    #define TENTH (shadow::N > 1 ? 0.1 : 0.2)
    #define AREA (DIM.x * DIM.y)
    #define DOUBLED (shadow::BIAS * 2)
    #define TAP TAPS[1]
    #define SWAPPED SWAP

    static const float3 SUN = normalize(float3(1, 2, 3));
    #define DIAGONAL normalize(float3(1, 1, 0))
    [[vk::constant_id(0)]] const int SPEC = 4;
    static const int TRIPLE = SPEC * 3;
    #define TWICE 1
    #undef TWICE
    #define TWICE 2
    #define OF_TWICE (TWICE + 1)
    #define MAYBE 1
    #if defined(__SLANG__) || defined(__hlsl_dx_compiler)
    #undef MAYBE
    #define MAYBE 2
    #endif

    cbuffer View { float2 size; };
    #define SCRATCH 1
    #undef SCRATCH
    #define SCRATCH 2
    #undef SCRATCH
    #define MODE Pass
    #define REAL float3
    #define WIDTH size.x
    #define CORNER float2(size.x, 1)
    #define OF_TRIPLE (TRIPLE + 1)
    #ifdef __hlsl_dx_compiler
    static const float2 TEXEL = 1.0 / size;
    #define OF_TEXEL (TEXEL.x + 1)
    #endif
";

#[test]
fn hlsl_and_slang_give_a_value_or_a_reason() {
    require!(tools::slangc().and(tools::dxc()));
    let main = "#include \"../shared.h\"\n[numthreads(1, 1, 1)] void main() {}";
    let project =
        Project::with(&[("shared.h", SHARED), ("d/a.comp.hlsl", main), ("s/a.comp.slang", main)]);
    let code = project.generate(|builder| builder.strict(true));
    let redefined = "defined again with another text, so it has no one value [left-out]";
    let expected = [
        "DIAGONAL: the compiler leaves its value to the GPU [left-out]".into(),
        format!("MAYBE: it is {redefined}"),
        format!("OF_TWICE: it names a macro that is {redefined}"),
        "SUN: the compiler leaves its value to the GPU [left-out]".into(),
        "TRIPLE: its value depends on a specialization constant [left-out]".into(),
        format!("TWICE: it is {redefined}"),
    ];
    let warnings = project.warnings();
    assert_eq!(omissions(&warnings), expected);
    assert_eq!(warnings.matches("shared.h: ").count(), expected.len(), "{warnings}");
    let checks = ["d", "s"].map(|module| {
        format!(
            "{{ use {module}::a::*;
            assert_eq!((CASCADES, BLEND, LAST, TENTH), (8_i32, 5_u32, 1_u32 << 31, 0.1_f32));
            assert_eq!((AREA, DOUBLED, TAP, BIGGER), (32_u32, [2.0, 4.0], 0.5, (3_i64 << 40) + 1));
            assert_eq!([SWAP, SWAPPED], [[[1, 4], [2, 5], [3, 6]]; 2]);
            assert_eq!((Access::READ | Access::RUN).0, 5); }}"
        )
    });
    project.check(Libraries::Plain, &checks.concat());

    project.builder().refresh_spirv().unwrap();
    let mut command = tools::command_without_compilers();
    command.args(["generate", "shaders", "-o", "shaders.rs"]).current_dir(project.path(""));
    assert_eq!(omissions(&tools::fail(&mut command, 0)), expected);
    assert_eq!(project.read("shaders.rs"), code);
}

#[test]
fn glsl_gives_halves_and_what_types_asks_for_is_said_once() {
    require!(tools::compilers());
    let header = "const float16_t HALF = 1.5hf;\n#define QUARTER 0.25hf\n\
        #define SPECIAL layout(constant_id = 0)\nSPECIAL const int T = 4;\nconst int TRIPLE = T * 3;\n";
    let main = "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : enable\n\
        #include \"../common.glsl\"\nvoid main() {}";
    let project = Project::with(&[("common.glsl", header), ("post/a.comp", main)]);
    let why = "TRIPLE: its value depends on a specialization constant";
    let code = project.generate(|builder| builder.strict(true));
    assert_contains!(code, "from_bits(0x3e00)", "from_bits(0x3400)");
    assert_eq!(omissions(&project.warnings()), [format!("{why} [left-out]")]);
    project.generate(|builder| builder.types("common.glsl"));
    assert_eq!(omissions(&project.warnings()), [format!("{why} [not-generated]")]);
}

#[test]
fn a_wgsl_constant_of_a_struct_is_named() {
    let source =
        "struct Light { range: f32 }\nconst SUN = Light(2.0);\nconst SUNS = array(SUN, SUN);
        const RANGE = SUN.range;\nconst HUGE = 1e100;\n@compute @workgroup_size(1) fn main() {}";
    let project = Project::with(&[("a.wgsl", source)]);
    assert_contains!(
        project.generate(|builder| builder.strict(true)),
        "RANGE: f32 = 2.0;",
        "HUGE: f64 = 1e100;"
    );
    let why = "it is a constant of a struct type [left-out]";
    assert_eq!(omissions(&project.warnings()), [format!("SUN: {why}"), format!("SUNS: {why}")]);
}

/// Release 12 makes a variable of a constant whose `const` comes first.
#[test]
fn the_older_glslang_loses_no_hlsl_constant() {
    let glslang = require!(tools::compilers().and(tools::on_path("glslangValidator")));
    let source = "const static float N = true ? 1.5 : 2.5;\n[numthreads(1, 1, 1)] void main() {}";
    let project = Project::with(&[("a.comp.hlsl", source)]);
    project.without_dxc((Tool::Glslang, &glslang), "generate -o shaders.rs");
    assert_contains!(project.read("shaders.rs"), "N: f32 = 1.5;");
}

#[test]
fn a_header_without_a_compiler_needs_its_record_and_that_knows_its_layout() {
    require!(tools::compilers());
    let project = Project::with(&[("a.glsl", "struct A { float b; vec3 c; };")]);
    let generate = |rule: &str, status| {
        let mut command = tools::command_without_compilers();
        command.args(["generate", "shaders", "--types", rule]).current_dir(project.path(""));
        tools::fail(&mut command, status)
    };
    assert_contains!(generate("a.glsl", 1), "no `.types` file", "compile --types");
    let scalar =
        |builder: Builder| builder.types_with_layout("a.glsl", shader_bindgen::BlockLayout::Scalar);
    scalar(project.builder()).refresh_spirv().unwrap();
    assert!(!generate("a.glsl=scalar", 0).contains("stale-spirv"));
    assert_contains!(generate("a.glsl=std430", 1), "have changed [stale-spirv]");
}
