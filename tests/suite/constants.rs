//! A source's constants have the types and values that its compiler gives them.
//!
//! Each shader stores `N` to a buffer, so the expected value is also looked for in the disassembly
//! of what is embedded.

use end_to_end::{assert_contains, files_in, project::Project, require, tools};
use shader_bindgen::{Builder, Tool, WarningKind};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

pub fn glsl_storing(ty: &str, text: &str) -> String {
    format!(
        "#version 450\n{text}\nlayout(binding = 0) buffer O {{ {ty} v; }} o;\nvoid main() {{ o.v = N; }}\n"
    )
}

/// For Slang too.
pub fn hlsl_storing(ty: &str, text: &str) -> String {
    format!(
        "{text}\nRWStructuredBuffer<{ty}> o;\n[numthreads(1, 1, 1)] void main() {{ o[0] = N; }}\n"
    )
}

/// The scalar constants of one module, such as `N: i32 = 4`, less those that every module has.
pub fn constants(rust: &str, module: &str) -> Vec<String> {
    let (before, text) = rust.split_once(&format!("pub mod {module} {{\n")).unwrap();
    let indent = before.rsplit('\n').next().unwrap();
    let text = text.split(&format!("\n{indent}}}")).next().unwrap();
    if text.contains("pub use self::comp::*") {
        return constants(text, "comp");
    }
    let start = format!("{indent}    pub const ");
    let found = text.lines().filter_map(|line| line.strip_prefix(&start)?.strip_suffix(';'));
    let is_scalar =
        |line: &&str| [": i", ": u", ": f", ": bool"].iter().any(|ty| line.contains(ty));
    let is_own = |line: &&str| !line.contains(": usize");
    found.filter(is_scalar).filter(is_own).map(Into::into).collect()
}

pub fn disassembly(spirv: &Path) -> String {
    tools::succeed(
        Command::new(tools::current("spirv-dis").unwrap_or("spirv-dis".into())).arg(spirv),
    )
}

/// Asserts a module's constants, and that its embedded code holds the value of `N`.
#[track_caller]
pub fn assert_constants(project: &Project, module: &str, expected: &[&str]) {
    assert_eq!(constants(&project.read("shaders.rs"), module), expected, "{module}");
    let Some(value) =
        expected.iter().find_map(|line| line.strip_prefix("N: ")?.split(" = ").nth(1))
    else {
        return;
    };
    let is_own = |path: &&PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.strip_prefix(module).is_some_and(|rest| rest.starts_with(['.', '-', '_']))
    };
    let embedded = files_in(&project.path("shaders.embedded"), ".spv");
    let code = disassembly(embedded.iter().find(is_own).unwrap());
    let ending = format!(" {}", value.trim_end_matches(".0"));
    assert!(
        code.lines().any(|line| line.contains("OpConstant ") && line.ends_with(&ending)),
        "{code}"
    );
}

#[test]
fn glsl_constants_are_the_compilers() {
    require!(tools::compilers());
    let cases: &[(&str, &str, &str, &[&str])] = &[
        ("sign", "float", "const float N = 1.0 / float(0xffffffff);", &["N: f32 = -1.0"]),
        ("shift", "uint", "const uint N = 0x9E3779B9 >> 16;", &["N: u32 = 4294942263"]),
        (
            "truth",
            "int",
            "#define S true\n#if S\n#define N 16\n#else\n#define N 11\n#endif",
            &["N: i32 = 11", "S: bool = true"],
        ),
        (
            "late",
            "int",
            "const int K = 4;\nconst int N = K * 2;\n#define K 9",
            &["K: i32 = 4", "K_2: i32 = 9", "N: i32 = 8"],
        ),
        (
            "hash",
            "int",
            "#if 0\nsee the #else below\n#define N 1\n#endif\n#ifndef N\n#define N 2\n#endif",
            &["N: i32 = 2"],
        ),
        (
            "call",
            "uint",
            "#define BIT(n) (1u << (n))\n#define N (BIT(2) > 3u ? BIT(5) : 0u)",
            &["N: u32 = 32"],
        ),
        (
            "branch",
            "int",
            "#ifdef VULKAN\n// Live.\nconst int N = 5;\n#else\n// Dead.\nconst int N = 6, DEAD = 1;\n#endif",
            &["N: i32 = 5"],
        ),
        (
            "line",
            "int",
            "#line 40\n#ifdef VULKAN\nconst int M = 1;\n#endif\nconst int N = __LINE__;",
            &["M: i32 = 1", "N: i32 = 43"],
        ),
        (
            "faults",
            "int",
            "#define A min(1)\n#define B (1 ? 2)\n#define C (1.5 << 1)\n#define N 7",
            &["N: i32 = 7"],
        ),
        (
            "worded",
            "int",
            "#define CONST const\n#define whole int\nCONST whole N = 3;",
            &["N: i32 = 3"],
        ),
        (
            "spec",
            "int",
            "#define SPEC(i) layout(constant_id = i)\nSPEC(0) const int T = 4;\nconst int N = T * T;",
            &[],
        ),
    ];
    let project = Project::default();
    for (name, ty, text, _) in cases {
        project.write(&format!("shaders/{name}.comp"), glsl_storing(ty, text));
    }
    for (tool, path) in
        [(Tool::Glslc, "glslc".into()), (Tool::Glslang, require!(tools::current("glslang")))]
    {
        let rust = project.generate(|builder| builder.tool(tool, &path).strict(true));
        cases.iter().for_each(|(name, .., expected)| assert_constants(&project, name, expected));
        assert!(rust.contains("/// Live.") && !rust.contains("Dead."));
    }
}

#[test]
fn only_a_compilers_own_flags_and_search_count() {
    let glslang = require!(tools::compilers().and(tools::current("glslang")));
    let project = Project::with(&[
        ("a.comp", &glsl_storing("int", "#ifndef N\n#define N 4\n#endif")),
        ("b.comp", &glsl_storing("int", "#include <c.h>")),
        ("nested/c.comp", &glsl_storing("int", "#include \"lib/l.h\"")),
        ("nested/lib/l.h", "#include \"d.h\"\n"),
        ("nested/d.h", "#define N 31\n"),
    ]);
    for (name, value) in [("one/c.h", 21), ("two/c.h", 22), ("one/d.h", 32)] {
        project.write(name, format!("#define N {value}\n"));
    }
    let first = format!("-I{}", project.path("two").display());
    let configure = |builder: Builder| {
        builder
            .include_dir(project.path("one"))
            .tool_flag(Tool::Dxc, "-DN=8")
            .tool_flag(Tool::Glslc, &first)
    };
    project.generate(configure);
    assert_constants(&project, "a", &["N: i32 = 4"]);
    assert_constants(&project, "b", &["N: i32 = 22"]);
    assert_eq!(constants(&project.read("shaders.rs"), "c"), ["N: i32 = 32"]);

    // glslang also looks beside the outer includer, and does so first.
    let rust = project.generate(|builder| {
        let builder = configure(builder).exclude("b.comp").define("N", "8");
        builder.tool(Tool::Glslang, &glslang).tool_flag(Tool::Glslang, "-UN")
    });
    assert_constants(&project, "a", &["N: i32 = 4"]);
    assert_eq!(constants(&rust, "c"), ["N: i32 = 31"]);
}

#[test]
fn one_stages_value_is_not_the_pipelines() {
    require!(tools::compilers());
    let project = crate::pipelines::glsl(&[
        ("lit.vert", "const int N = 4, M = 1, BOTH = 2;"),
        ("lit.frag", "const int N = true ? 8 : 2, BOTH = 2;\nconst ivec2 M = ivec2(3);"),
    ]);
    let rust = project.generate(|builder| builder);
    assert_eq!(constants(&rust, "lit"), ["BOTH: i32 = 2"]);
    assert_eq!(constants(&rust, "vert"), ["M: i32 = 1", "N: i32 = 4"]);
    assert_eq!(constants(&rust, "frag"), ["N: i32 = 8"]);
}

#[test]
fn slang_modules_keep_their_scopes() {
    require!(tools::slangc());
    let cases: &[(&str, &str, &str, &[&str])] = &[
        ("long", "uint64_t", "static const uint64_t N = 1ul << 40;", &["N: u64 = 0"]),
        ("own", "int", "import blur;\nstatic const int N = 8;", &["N: i32 = 8", "TAPS: i32 = 5"]),
        (
            "pick",
            "int",
            "import sizes;\nimport other;\nstatic const int N = SIZE * 2;",
            &["N: i32 = 16", "SIZE: i32 = 8"],
        ),
        (
            "shadow",
            "int",
            "#define SIZE 16\nimport lib;",
            &["DEEP: i32 = 2", "N: i32 = 8", "SIZE: i32 = 4", "SIZE_2: i32 = 16"],
        ),
        ("mixed", "int", "import modern;", &["N: i32 = 14", "OWN: i32 = 15"]),
        ("dash", "int", "import a_b;", &["N: i32 = 11"]),
        ("computed", "int", "#define N 4\n#define CONFIG \"big.h\"\n#include CONFIG", &[]),
        (
            "once",
            "int",
            "#include \"once.h\"\n#define BIG\n#include \"once.h\"\n#ifndef N\n#define N 13\n#endif",
            &["N: i32 = 13"],
        ),
    ];
    let project = Project::with(&[
        (
            "blur.slang",
            "module blur;\nstatic const int N = 4;\nstatic const int TAPS = N > 3 ? 5 : 1;",
        ),
        ("sizes.slang", "module sizes;\npublic static const int SIZE = 8;"),
        ("other.slang", "module other;\nstatic const int SIZE = 4;"),
        (
            "lib.slang",
            "import deep;\nstatic const int SIZE = 4;\nstatic const int N = SIZE * DEEP;",
        ),
        ("deep.slang", "static const int DEEP = true ? 2 : 3;"),
        ("modern.slang", "#include \"public.h\"\nstatic const int OWN = true ? 15 : 0;"),
        ("public.h", "public static const int N = true ? 14 : 0;"),
        ("a_b.slang", "static const int N = 11;"),
        ("a-b.slang", "static const int N = 12;"),
        ("big.h", "#undef N\n#define N 8\n"),
        ("once.h", "#pragma once\n#ifdef BIG\n#define N 8\n#endif\n"),
    ]);
    for (name, ty, text, _) in cases {
        project.write(&format!("shaders/{name}.comp.slang"), hlsl_storing(ty, text));
    }
    project.generate(|builder| builder);
    cases.iter().for_each(|(name, .., expected)| assert_constants(&project, name, expected));
}

#[test]
fn hlsl_constants_follow_the_compiler_in_use() {
    require!(tools::compilers().and(tools::dxc().map(drop)));
    let stage = "#if __SHADER_TARGET_STAGE == __SHADER_STAGE_GEOMETRY\nstatic const int G = 1;\n#else\nstatic const int G = 2;\n#endif\n\
        struct V { float4 p : SV_Position; };\n[maxvertexcount(1)] void main(point V v[1], inout PointStream<V> s) { s.Append(v[0]); }";
    let project = Project::with(&[
        (
            "a.cs.hlsl",
            &hlsl_storing(
                "uint",
                "static const uint N = 0x9E3779B9 >> 16;\n#define TENTH 0.1\n#define ALL 0xffffffff\n#define BAD min(1)",
            ),
        ),
        ("b.gs.hlsl", stage),
    ]);
    project.generate(|builder| builder.strict(true));
    assert_constants(
        &project,
        "a",
        &["ALL: u32 = 4294967295", "N: u32 = 40503", "TENTH: f32 = 0.1"],
    );
    assert_constants(&project, "b", &["G: i32 = 1"]);

    project.write(
        "shaders/b.gs.hlsl",
        stage.replace("__SHADER_TARGET_STAGE == __SHADER_STAGE_GEOMETRY", "!defined(VULKAN)"),
    );
    project.without_dxc((Tool::Glslc, &tools::on_path("glslc").unwrap()), "generate -o shaders.rs");
    assert_constants(&project, "a", &["ALL: i32 = -1", "N: u32 = 4294942263", "TENTH: f32 = 0.1"]);
    assert_constants(&project, "b", &["G: i32 = 2"]);
}

#[test]
fn without_a_compiler_the_record_answers_and_without_that_there_are_no_constants() {
    require!(tools::compilers());
    let text = "// Shifted.\nconst uint N = 0x9E3779B9 >> 16;\n#ifdef VULKAN\n// Chosen.\n#define V 1\n#endif\nconst int T = true ? 1 : 2;";
    let project = Project::with(&[("a.comp", &glsl_storing("uint", text))]);
    let compiled = project.builder().generate_string().unwrap();
    project.builder().refresh_spirv().unwrap();
    let fall_back = || {
        tools::succeed(
            tools::command_without_compilers().arg("generate").arg(project.path("shaders")),
        )
    };
    assert_eq!(fall_back(), compiled);
    assert_contains!(compiled, "/// Chosen.", "const V: i32 = 1;", "const T: i32 = 1;");

    let record = project.read("shaders/a.comp.spv.record");
    assert!(!record.contains(&*project.path("").to_string_lossy()), "{record}");
    fs::remove_file(project.path("shaders/a.comp.spv.record")).unwrap();
    assert_eq!(constants(&fall_back(), "a"), [""; 0]);
}

/// A script that logs each run of a compiler, and then does `before` in those that are probes.
fn logging(project: &Project, compiler: &Path, before: &str) -> PathBuf {
    let body = format!(
        "echo \"$*\" >> {:?}\nfor source; do :; done\n\
        if grep -qs shader_bindgen_print \"$source\"; then :\n{before}\nfi\nexec {compiler:?} \"$@\"",
        project.path("log")
    );
    project.script(compiler.file_name().unwrap().to_str().unwrap(), &body)
}

#[test]
fn a_probe_is_one_run_whatever_is_declared_and_none_where_nothing_is() {
    let slangc = require!(tools::compilers().and(tools::slangc()));
    let project = crate::pipelines::glsl(&[
        ("none.comp", "#define IN in\nvec2 v = vec2(1);\nlayout(constant_id = 0) const int S = 1;"),
        (
            "some.comp",
            "#ifdef VULKAN\nconst int A = 1;\n#else\nconst int B = 2;\n#endif\n#define C (A + 1)\n\
            const vec2 D = vec2(C);",
        ),
    ]);
    project.write(
        "shaders/all.slang",
        "static const int N = 2;\nstatic const float2 UP = float2(0, 1);\nenum Mode { On = 3 }
        struct Near { float4 at : AT; float2 uv : UV; }
        struct Far { float3 unused : UNUSED; float4 at : AT; }
        [shader(\"vertex\")] float4 near(Near v) : SV_Position { return v.at; }
        [shader(\"vertex\")] float4 far(Far v) : SV_Position { return v.at; }",
    );
    let glslc = logging(&project, Path::new("glslc"), "");
    let slangc = logging(&project, &slangc, "");
    for _ in 0..2 {
        let rust = project.generate(|builder| {
            let builder = builder.tool(Tool::Glslc, &glslc).tool(Tool::Slangc, &slangc);
            builder.cache_dir(project.path("cache"))
        });
        assert_contains!(rust, "C: i32 = 2;", "D: [f32; 2] = [2.0, 2.0];", "UP: [f32; 2]");
        assert_contains!(rust, "struct Mode", "pub uv: [f32; 2]", "pub unused: [f32; 3]");
        let log = project.read("log");
        let runs = ["none.comp", "some.comp", "all.slang"].map(|name| log.matches(name).count());
        assert_eq!(runs, [1, 2, 2], "{log}");
    }
}

#[test]
fn a_probe_that_fails_says_so_and_is_neither_cached_nor_recorded() {
    require!(tools::compilers());
    let text = "#define BIT(n) (1u << (n))\n#define LIT BIT(2)\nconst vec2 UP = vec2(0, 1);";
    let project = crate::pipelines::glsl(&[("a.comp", text)]);
    let fault = project.path("fault");
    let glslc = logging(&project, Path::new("glslc"), &format!(". {fault:?}"));
    let configure =
        |builder: Builder| builder.tool(Tool::Glslc, &glslc).cache_dir(project.path("cache"));
    for (failure, said) in
        [("kill -9 $$", "SIGKILL"), ("echo error: out of paper; exit 1", "out of paper")]
    {
        project.write("fault", failure);
        assert_contains!(project.error(configure), "cannot be asked", said);
        let error = configure(project.builder()).refresh_spirv().unwrap_err();
        assert_contains!(error.to_string(), said);
        assert!(!project.path("shaders/a.comp.spv.record").exists());
    }
    let allowed = project.generate(|builder| configure(builder).allow(WarningKind::NotGenerated));
    assert!(allowed.contains("SPIRV") && !allowed.contains("LIT"));

    // A compiler that fails once has refused no question.
    project.write("fault", format!("echo > {fault:?}; echo error: once; exit 1"));
    assert_contains!(project.generate(configure), "LIT: u32 = 4;", "UP: [f32; 2] = [0.0, 1.0];");
}

#[test]
fn a_question_that_crashes_the_compiler_costs_only_its_own_answer() {
    require!(tools::compilers());
    let project =
        crate::pipelines::glsl(&[("a.comp", "const int A = 1, C = 3;\n#define CURSED 2")]);
    let crash = "grep -q '(CURSED)' \"$source\" && { echo 'error: out of luck'; kill -SEGV $$; }";
    let glslc = logging(&project, Path::new("glslc"), crash);
    let rust = project.generate(|builder| builder.tool(Tool::Glslc, &glslc));
    assert_eq!(constants(&rust, "a"), ["A: i32 = 1", "C: i32 = 3"]);
    assert_contains!(project.warnings(), "`CURSED` is not generated", "out of luck");
}

#[test]
fn constants_are_the_same_in_every_profile_and_under_the_shaders_own_flags() {
    require!(tools::dxc());
    let header = "enum class Mode { On = 3 };\n#define BIT(n) (1u << (n))\n#define LIT BIT(2)\n\
        #ifdef __hlsl_dx_compiler\nstatic const float2 UP = float2(0, 1);\n#endif";
    let source = "#include \"common.hlsli\"
        float4 main(float4 normal : NORMAL) : SV_Position { return normal; }";
    let project = Project::with(&[("[$$é]/common.hlsli", header), ("[$$é]/a.vs.hlsl", source)]);
    for flag in ["-fvk-invert-y", "-WX", "-Zi"] {
        let rust = project.generate(|builder| {
            let builder = builder.debug_info(flag == "-WX").optimize(flag == "-fvk-invert-y");
            builder.tool_flag(Tool::Dxc, flag)
        });
        assert_contains!(rust, "struct Mode", "LIT: u32 = 4;", "UP: [f32; 2]");
        assert_eq!(project.warnings(), "", "{flag}");
    }
}

#[test]
fn a_semantic_with_the_name_of_a_constant_is_no_bit_fields_width() {
    require!(tools::dxc());
    let source = "static\u{a0}const uint\u{a0}NORMAL = 4;
        struct V { float4 normal : NORMAL; };
        float4 main(V v) : SV_Position { return v.normal; }";
    let project = Project::with(&[("a.vs.hlsl", source)]);
    // DXC itself warns of the name, and of the no-break spaces.
    let rust = project.generate(|builder| builder.allow(shader_bindgen::WarningKind::Compiler));
    assert_contains!(rust, "NORMAL: u32 = 4;");
    assert_eq!(project.warnings(), "");
}

#[test]
fn dxc_is_asked_about_sources_that_declare_what_only_their_stage_has() {
    require!(tools::dxc());
    let project = Project::with(&[
        (
            "blend.ps.hlsl",
            "static const int N = 2;\n[[vk::input_attachment_index(0)]] SubpassInput color;
            float4 main() : SV_Target { return color.SubpassLoad(); }",
        ),
        (
            "sky.rmiss.hlsl",
            "static const int M = 3;\nstruct Color { float4 value; };
            [[vk::shader_record_ext]] ConstantBuffer<Color> record;
            [shader(\"miss\")] void main(inout Color color) { color.value = record.value; }",
        ),
    ]);
    assert_contains!(project.generate(|builder| builder), "N: i32 = 2;", "M: i32 = 3;");
}

#[test]
fn a_macro_can_take_lanes_of_a_constant_vector() {
    require!(tools::compilers().and(tools::slangc()));
    let macros = "#define N (DIM.x * DIM.y)\n#define PAIR DIM.xy";
    let glsl = glsl_storing("uint", &format!("const uvec3 DIM = uvec3(8, 4, 2);\n{macros}"));
    let hlsl = hlsl_storing("uint", &format!("static const uint3 DIM = uint3(8, 4, 2);\n{macros}"));
    for (name, source) in [("a.comp", &glsl), ("a.comp.slang", &hlsl)] {
        let rust = Project::with(&[(name, source)]).generate(|builder| builder);
        assert_contains!(rust, "const N: u32 = 32;", "const PAIR: [u32; 2] = [8, 4];");
    }
}
