//! Compiling sources: languages, settings, encodings, and what only the source says.

use crate::pipelines::glsl;
use end_to_end::{
    assert_contains, files_in, project::Project, repository, require, rustc::Libraries::Plain,
    tools,
};
use shader_bindgen::{Builder, Language, Tool};

const COMMON: &str = "// Größe of the fog.\nstruct Fog {\n    float depth; // In metres.\n};\n";
const MAIN: &str = "#version 450\n#include \"the lib/fog.glsl\"\nlayout(binding = 0) uniform U { Fog fog; vec2 b; } u;\nvoid main() {}\n";

fn every_glsl_compiler() -> Result<Vec<(Tool, std::path::PathBuf)>, String> {
    let old = [
        (Tool::Glslc, tools::on_path("glslc")?),
        (Tool::Glslang, tools::on_path("glslangValidator")?),
    ];
    Ok([
        old,
        [(Tool::Glslc, tools::current("glslc")?), (Tool::Glslang, tools::current("glslang")?)],
    ]
    .concat())
}

#[test]
fn old_and_new_glslang_compile_every_case_and_show_errors() {
    for (tool, path) in require!(every_glsl_compiler()) {
        let project = Project::copy_of("tests/cases");
        let warnings = project.without_dxc((tool, &path), "generate -O -g -o shaders.rs");
        assert!(!warnings.contains("not-optimized"), "{path:?}: {warnings}");

        let project = Project::with(&[
            ("a.comp", MAIN),
            ("the lib/fog.glsl", "\nstruct Fog { flaot depth; };\n"),
            ("b.frag", "#version 450\n\nvoid main() { oops; }\n"),
        ]);
        let error = project.error(|builder| builder.tool(tool, &path));
        assert_contains!(
            error,
            "shaders/the lib/fog.glsl:2",
            "2 | struct Fog { flaot depth; };",
            "shaders/b.frag:3",
            "3 | void main() { oops; }"
        );
    }
}

#[test]
fn encodings_and_odd_paths_give_the_same_rust() {
    let utf16 = |text: &str, bom: &str, unit: fn(u16) -> [u8; 2]| {
        format!("{bom}{text}").encode_utf16().flat_map(unit).collect::<Vec<u8>>()
    };
    type Encode<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let encodings: [Encode<'_>; 6] = [
        &|text| text.replace('\n', "\r\n").into(),
        &|text| format!("\u{feff}{text}").into(),
        &|text| utf16(&text.replace('\n', "\r\n"), "\u{feff}", u16::to_le_bytes),
        &|text| utf16(text, "\u{feff}", u16::to_be_bytes),
        &|text| utf16(text, "", u16::to_le_bytes),
        &|text| text.chars().map(|c| c as u8).collect(),
    ];
    for (tool, path) in require!(every_glsl_compiler()).into_iter().take(2) {
        let generate = |encode: Encode<'_>, folder: &str| {
            let project = Project::default();
            project.write(&format!("{folder}/a.comp"), encode(MAIN));
            project.write(&format!("{folder}/the lib/fog.glsl"), encode(COMMON));
            let tool = format!(
                "{}={}",
                if tool == Tool::Glslc { "glslc" } else { "glslang" },
                path.display()
            );
            tools::succeed(
                tools::command()
                    .current_dir(project.path(""))
                    .args(["generate", "--strict", "-o", "out.rs", "--tool", &tool, "--", folder]),
            );
            project.read("out.rs")
        };
        let clean = generate(&|text| text.into(), "shaders");
        assert_contains!(clean, "/// Größe of the fog.", "/// In metres.");
        for (encode, folder) in
            encodings.into_iter().zip(["-dash", "my shäders", "@x", "-d", "shaders", "a b"])
        {
            assert!(generate(encode, folder) == clean, "{tool:?} in {folder}");
        }
    }
}

#[test]
fn stages_come_from_names_pragmas_and_attributes() {
    let glslc = require!(tools::compilers().and(tools::dxc()).and(tools::on_path("glslc")));
    let vertex = "float4 VSMain(float4 p : POSITION) : SV_Position { return p; }\n";
    let pixel = "float4 PSMain() : SV_Target { return 1; }\n";
    let project = Project::with(&[
        ("upper.VERT.GLSL", "#version 450\nvoid main() {}"),
        ("pragma.glsl", "#version 450\n#pragma shader_stage(compute)\nvoid main() {}"),
        ("include.glsl", "this would not compile"),
        ("short.ps.hlsl", &format!("{vertex}{pixel}")),
        ("marked.hlsl", &format!("[shader(\"vertex\")] {vertex}[shader(\"pixel\")] {pixel}")),
        ("listed.hlsl", &format!("{vertex}{pixel}")),
        ("kept.vert", vertex),
    ]);
    assert_contains!(project.error(|builder| builder), "kept.vert", "If it is HLSL");
    let configure = |builder: Builder| {
        builder
            .language("kept.*", Language::Hlsl)
            .stage_entry_point("listed.hlsl", "vert", "VSMain")
            .stage_entry_point("listed.hlsl", "frag", "PSMain")
    };
    let flags = "--language kept.*=hlsl --entry-point listed.hlsl=vert:VSMain --entry-point listed.hlsl=frag:PSMain";
    let warnings =
        project.without_dxc((Tool::Glslc, &glslc), &format!("generate -o shaders.rs {flags}"));
    assert!(
        warnings.contains("[hlsl-without-dxc]") && !warnings.contains("[compiler]"),
        "{warnings}"
    );
    let stages = "
        assert_eq!([upper::STAGES, pragma::STAGES, short::STAGES, marked::STAGES, listed::STAGES].map(<[_]>::len), [1, 1, 1, 2, 2]);
        assert_eq!([short::frag::ENTRY_POINT, marked::vert::ENTRY_POINT, kept::vert::ENTRY_POINT], [c\"PSMain\", c\"VSMain\", c\"VSMain\"]);";
    project.check(Plain, stages);
    project.generate(|builder| configure(builder).strict(true));
    project.check(Plain, stages);
    assert_contains!(
        project.error(|builder| configure(builder).entry_point("short.*", "Missing")),
        "cannot find the entry function `Missing`"
    );
}

const DECLARATIONS: &str = "#ifndef COUNT\n#define COUNT 4\n#endif
    #if COUNT > 4\n#define LARGE true\n#endif
    #ifdef VULKAN\n#define DECIDED 1\n#else\n#define DECIDED 2\n#endif
    #define TWICE 1\n#undef TWICE\n#define TWICE 2\n#define HALF(x) 0.5
    // A full turn.
    const float TAU = 2.0 * 3.14159265; const uint MASK = (1u << COUNT) - 1u, ONE = 1u; const float ROOT = sqrt(2.0);
    layout(constant_id = 0) const int FREE = 1; const int DERIVED = FREE + 1;
    layout(binding = 0) uniform U { bool on; bvec2 flip; uint n; vec4 v[COUNT]; } u;";

#[test]
fn constants_bools_and_variants() {
    require!(tools::compilers());
    let project = glsl(&[("a.comp", DECLARATIONS)]);
    let rust = project.generate(|builder| {
        builder.bool32(true).variant("large", "a.comp", [("COUNT", "8")]).strict(true)
    });
    for name in ["TWICE", "HALF", "FREE", "DERIVED"] {
        assert!(!rust.contains(&format!("const {name}")), "{name}");
    }
    assert_contains!(rust, "/// A full turn.");
    project.check(Plain, "
        assert_eq!((a::COUNT, a::MASK, a::ONE, a::TAU, large::COUNT, large::MASK, large::LARGE), (4, 15_u32, 1, std::f32::consts::TAU, 8, 255, true));
        assert_eq!((a::ROOT, a::DECIDED), (std::f32::consts::SQRT_2, 1));
        let u = large::U { on: true.into(), flip: [support::Bool32::FALSE; 2], n: 1_u32, ..Default::default() };
        assert_eq!((bytemuck::bytes_of(&u)[0], u.v.len()), (1, 8));");
}

#[test]
fn the_spirv_beside_a_source_stands_in_for_a_missing_compiler() {
    require!(tools::compilers());
    let project = glsl(&[("a.comp", DECLARATIONS)]);
    let run = |verb: &str, has_compiler: bool| {
        let mut command =
            if has_compiler { tools::command() } else { tools::command_without_compilers() };
        command
            .current_dir(project.path(""))
            .args([verb, "shaders", "--variant", "large=a.comp,COUNT=8"])
            .args(["--bool32", "--allow=left-out"].iter().filter(|_| verb == "generate"));
        command.output().unwrap()
    };
    assert_contains!(
        tools::text(&run("generate", false)),
        "no compiler for GLSL was found, and no `.spv`",
        "install"
    );
    let compiled = run("generate", true);
    assert!(
        run("compile", true).status.success() && project.path("shaders/large.comp.spv").exists()
    );
    let fallen_back = run("generate", false);
    assert!(
        fallen_back.stdout == compiled.stdout
            && !compiled.stdout.is_empty()
            && run("generate", true).stderr.is_empty()
    );
    assert!(fallen_back.stderr.is_empty(), "{}", tools::text(&fallen_back));

    project.write(
        "shaders/a.comp",
        project.read("shaders/a.comp").replace("bool on;", "bool on; float added;"),
    );
    assert_contains!(
        tools::text(&run("generate", true)),
        "pub added",
        "a.comp.spv: it has another interface",
        "U.added: added at offset 4"
    );
}

#[test]
fn the_committed_spirv_matches_its_sources() {
    require!(tools::compilers());
    assert_eq!(files_in(&repository("shaders"), ".spv").len(), 3);
    Builder::new(repository("shaders")).strict(true).on_event(|_| {}).generate_string().unwrap();
}

#[test]
fn an_optimiser_that_fails_leaves_the_plain_shader() {
    require!(tools::compilers());
    let project = glsl(&[("a.comp", "")]);
    let glslc = project.script(
        "glslc",
        "case \"$*\" in *' -O '*) echo no optimiser; exit 1;; esac\nexec glslc \"$@\"",
    );
    project.generate(|builder| builder.tool(Tool::Glslc, &glslc).optimize(true));
    assert_contains!(project.warnings(), "[not-optimized]", "no optimiser");
}

#[test]
fn compiler_warnings_come_through_the_cache_too() {
    require!(tools::compilers());
    let project = glsl(&[("a.comp", "#extension GL_NOT_real : warn")]);
    let log = project.path("log");
    let glslc = project.script("glslc", &format!("echo \"$*\" >> {log:?}\nexec glslc \"$@\""));
    let compilations = || {
        project.write("log", "");
        project
            .generate(|builder| builder.tool(Tool::Glslc, &glslc).cache_dir(project.path("cache")));
        assert_contains!(project.warnings(), "[compiler]", "GL_NOT_real");
        project.read("log").matches("a.comp").count()
    };
    assert_ne!(compilations(), 0);
    assert_eq!(compilations(), 0, "the second run is served from the cache");
}

#[test]
fn slang_imports_and_settings() {
    require!(tools::slangc());
    let main = "import my_lib;\nRWStructuredBuffer<Item> items;\n[shader(\"compute\")] [numthreads(SIZE, 1, 1)] void step() { items[0].a = LIMIT; }";
    let project = Project::with(&[("a.slang", main)]);
    project.write("lib/my-lib.slang", "public static const uint LIMIT = 9;\npublic struct Item { public uint a; /* Second. */\n public float3 b; };");
    let rust = project.generate(|builder| {
        builder
            .include_dir(project.path("lib"))
            .define("SIZE", "2")
            .target_env(shader_bindgen::TargetEnv::Vulkan1_3)
            .profile("*", "6_6")
            .debug_info(true)
            .strict(true)
    });
    assert_contains!(rust, "/// Second.");
    project.check(Plain, "assert_eq!((a::LIMIT, a::WORKGROUP_SIZE[0], a::ENTRY_POINT, a::SPIRV[1]), (9, 2, c\"step\", 0x10600));");
}

#[test]
fn dxc_compiles_the_hlsl_cases_also_optimised() {
    let dxc = require!(tools::dxc());
    let project = Project::default();
    for file in
        ["tests/cases", "tests/dialects"].iter().flat_map(|it| files_in(&repository(it), ".hlsl"))
    {
        project.write(
            &format!("shaders/{}", file.file_name().unwrap().to_str().unwrap()),
            std::fs::read(&file).unwrap(),
        );
    }
    project.generate(|builder| builder.tool(Tool::Dxc, &dxc).optimize(true).debug_info(true));
    let warnings = project.warnings();
    assert!(!warnings.contains("not-optimized"), "{warnings}");
    project.check(Plain, "
        use std::mem::offset_of;
        assert_eq!([offset_of!(lamp::Lamp, aim), offset_of!(lamp::Lamp, spill), offset_of!(lamp::Pinned, late)], [4, 32, 36]);
        // Khronos registered DXC as generator 14.
        assert_eq!((lamp::frag::SPIRV[2] >> 16, offset_of!(globals::Far, distant)), (14, 1620));");
}

/// A stand-in records the arguments.
#[test]
fn dxc_gets_its_flags() {
    require!(tools::compilers());
    let project = Project::with(&[
        ("a.cs.hlsl", "[numthreads(1, 1, 1)] void Run() {}"),
        ("b.hlsl", "[shader(\"miss\")] void M() {}\n[shader(\"closesthit\")] void H() {}"),
    ]);
    let (module, log) =
        (project.write("made.spv", crate::modules::assembled("", "", "")), project.path("log"));
    let dxc = project.script("dxc", &format!("echo \"$*\" >> {log:?}\nwhile [ $# -gt 0 ]; do [ \"$1\" = -Fo ] && cp {module:?} \"$2\"; shift; done; true"));
    project.generate(|builder| {
        builder
            .tool(Tool::Dxc, &dxc)
            .define("A", "1")
            .include_dir("inc")
            .profile("a.*", "6_6")
            .tool_flag(Tool::Dxc, "-Zpr")
            .optimize(true)
            .strict(true)
    });
    let log = project.read("log");
    assert_contains!(
        log,
        "-Iinc -spirv -fspv-target-env=vulkan1.0 -T cs_6_6 -E Run -O0 -DA=1 -Zpr -Fo ",
        "-E Run -O3",
        "-fspv-target-env=vulkan1.2 -T lib_6_3 -O0"
    );
    assert_eq!(log.matches("lib_6_3 -O0").count(), 1);
}

#[test]
fn a_forgotten_stage_is_not_passed_over_in_silence() {
    require!(tools::compilers());
    let main = "#version 450\nvoid main() {}\n";
    let project = Project::with(&[
        ("a.comp", "#version 450\n#include \"lib/../body.glsl\"\n"),
        ("body.glsl", "void main() {}\n"),
        ("lib/unused.glsl", "float domain(float x) { return x; }\n"),
        ("stored.glsl", main),
        ("blur.glsl", main),
        ("sprite.hlsl", "float4 PSMain() : SV_Target { return 0; }\n"),
    ]);
    project.write(
        "shaders/stored.spv",
        std::fs::read(repository("shaders/particles.comp.spv")).unwrap(),
    );
    project.generate(|builder| builder);
    let warnings = project.warnings();
    assert_contains!(
        warnings,
        "blur.glsl: it has an entry function but no stage",
        "sprite.hlsl: it has",
        "[shader("
    );
    assert_eq!(warnings.matches("[no-stage]").count(), 2, "{warnings}");
}

#[test]
fn an_entry_function_beside_others_is_not_passed_over_in_silence() {
    require!(tools::dxc().and(tools::slangc()));
    let kernel = |name: &str| format!("[numthreads(1, 1, 1)] void {name}() {{}}\n");
    let pixel = "float4 PSMain() : SV_Target { return 1; }\n";
    let vertex = "float4 VSMain() : SV_Position { return 1; }\n";
    let project = Project::with(&[
        ("mixed.hlsl", &(kernel("CSMain") + vertex + pixel)),
        ("marked.hlsl", &(COMPUTE.to_owned() + &kernel("second"))),
        ("named.cs.hlsl", &(kernel("main") + &kernel("other"))),
        ("meant.vs.hlsl", &[vertex, pixel].concat()),
    ]);
    project.generate(|builder| builder);
    let warnings = project.warnings();
    assert_contains!(
        warnings,
        "of `VSMain` and `PSMain`, for",
        "of `second`, for",
        "of `other`, for"
    );
    assert_eq!(warnings.matches("[left-out]").count(), 3, "{warnings}");

    project.write("shaders/open.slang", format!("/* Never closed.\n{COMPUTE}"));
    assert_contains!(project.error(|builder| builder), "open.slang: slangc failed");
}

#[test]
fn hlsl_that_glslang_refuses_points_to_dxc() {
    require!(tools::compilers());
    let project = Project::with(&[("a.hlsl", &format!("enum Mode {{ On }};\n{COMPUTE}"))]);
    let mut command = tools::command_without_compilers();
    command.env("SHADER_BINDGEN_GLSLC", tools::on_path("glslc").unwrap());
    let output = command.arg("generate").arg(project.path("shaders")).output().unwrap();
    assert_contains!(tools::text(&output), "glslc failed", "DXC, which was not found");
}

const COMPUTE: &str = "[shader(\"compute\")] [numthreads(1, 1, 1)] void main() {}\n";

#[test]
fn the_compiler_tells_what_a_source_declares_where_only_it_can() {
    require!(tools::compilers().and(tools::dxc()).and(tools::slangc()));
    // DXC and slangc do not define `VULKAN`, and glslang does.
    let hlsl = "#ifdef VULKAN\n#define ENTRY\n#define FLAG unsigned int\n\
        [shader(\"pixel\")] float4 dead() : SV_Target { return 1; }\n\
        #else\n#define ENTRY [shader(\"compute\")] [numthreads(1, 1, 1)]\n#define FLAG bool\n#endif\n\
        struct Hlsl { FLAG h; // Kept.\n};\nRWStructuredBuffer<Hlsl> b;\nENTRY void go() { b[0].h = true; }";
    let module = "#ifdef VULKAN\nstruct Other {\n#else\nstruct Slang {\n#endif\nbool s; };";
    let slang = "import flags;\nRWStructuredBuffer<Slang> b;\n\
        [shader(\"compute\")] [numthreads(1, 1, 1)] void main() { b[0].s = true; }";
    let glsl = "#version 450\n#ifndef VULKAN\nuniform Other {\n#else\nlayout(binding = 0) buffer Glsl {\n\
        #endif\nbool g; };\nvoid main() { g = true; }";
    let project = Project::with(&[
        ("h.hlsl", hlsl),
        ("flags.slang", module),
        ("s.slang", slang),
        ("g.comp", glsl),
    ]);
    let rust = project.generate(|builder| builder.bool32(true).strict(true));
    let rust = rust.replace("super::", "").replace("support::", "");
    assert_contains!(rust, "pub h: Bool32", "pub s: Bool32", "pub g: Bool32", "/// Kept.");
    assert!(!rust.contains("\"dead\""));
}

#[test]
fn a_source_that_cannot_be_read_is_an_error_with_its_line() {
    require!(tools::compilers());
    let source = "#version 450\n#ifdef VULKAN\nvoid main() {\n#endif\n#ifndef VULKAN\nvoid main() {\n#endif\n}";
    let project = Project::with(&[("a.comp", source)]);
    tools::succeed(tools::command().arg("compile").arg(project.path("shaders")));
    let mut command = tools::command_without_compilers();
    let error = tools::fail(command.arg("generate").arg(project.path("shaders")), 1);
    assert_contains!(error, "a.comp", "on line 3, `{` is not closed");
}

#[test]
fn a_large_file_is_read_only_if_it_may_be_a_shader() {
    require!(tools::compilers());
    // This is past the limit for a source, which only a file that is scanned can meet.
    let large = format!("#include \"small.glsl\"\n/*{}*/", " ".repeat(32 << 20));
    let shader = "#version 450\nvoid main() {}";
    let project = Project::with(&[("a.comp", shader), ("large.glsl", &large), ("small.glsl", "")]);
    project.generate(|builder| builder.strict(true));
    project.write("shaders/small.glsl", "#pragma shader_stage(compute)");
    assert_contains!(project.error(|builder| builder), "large.glsl", "larger than 32 MiB");
}

#[test]
fn structs_of_one_name_in_two_namespaces_keep_their_own_bools() {
    require!(tools::dxc().and(tools::slangc()));
    let source = "namespace fx { struct P { bool on; }; } namespace ui { struct P { uint on; uint b; }; }\n\
        RWStructuredBuffer<fx::P> a; RWStructuredBuffer<ui::P> b;\n\
        [shader(\"compute\")] [numthreads(1, 1, 1)] void main() { a[0].on = true; b[0].on = 1; }";
    for name in ["a.slang", "a.hlsl"] {
        let rust = Project::with(&[(name, source)]).generate(|builder| builder.bool32(true));
        let field = |name: &str| {
            let after = rust.split(&format!("pub struct {name} ")).nth(1).unwrap();
            after.lines().find(|line| line.contains("pub on")).unwrap().to_owned()
        };
        assert!(field("FxP").contains("Bool32") && field("UiP").contains("u32"), "{name}");
    }
}

#[test]
fn an_include_that_is_named_like_a_shader_is_compiled_only_if_it_can_be() {
    require!(tools::compilers().and(tools::dxc()));
    let pixel = "float4 main() : SV_Target { return LEVEL; }";
    let project = Project::with(&[
        ("leaf.frag", "#version 450\n#define LEVEL 0.5\n#include \"cutout_frag.glsl\"\n"),
        ("cutout_frag.glsl", "layout(location = 0) out vec4 p;\nvoid main() { p = vec4(LEVEL); }"),
        ("wall.ps.hlsl", "#define LEVEL 1\n#include \"part.ps.hlsl\"\n"),
        ("part.ps.hlsl", pixel),
        ("fine.ps.hlsl", "#define LEVEL 2\n#include \"coarse.ps.hlsl\"\n"),
        ("coarse.ps.hlsl", &format!("#ifndef LEVEL\n#define LEVEL 1\n#endif\n{pixel}")),
    ]);
    let rust = project.generate(|builder| builder.strict(true));
    assert_contains!(rust, "pub mod leaf", "pub mod wall", "pub mod fine", "pub mod coarse");
    assert!(!rust.contains("pub mod cutout") && !rust.contains("pub mod part "));
}

#[test]
fn a_glob_gives_glsl_its_stage() {
    require!(tools::compilers());
    let project = Project::with(&[
        ("sharpen_pass.glsl", "#version 450\nvoid main() {}"),
        ("lib_pass.glsl", ""),
    ]);
    let rust =
        project.generate(|builder| builder.stage_entry_point("*_pass.glsl", "compute", "main"));
    assert_contains!(rust, "pub mod sharpen_pass", "WORKGROUP_SIZE");
}

#[test]
fn an_include_cycle_without_an_end_is_refused_with_its_lines() {
    require!(tools::compilers().and(tools::dxc()));
    let with_cycle = |name: &str, source: &str, top: &str| {
        let x = format!("{top}\n#include \"y.h\"\n");
        let y = format!("{top}\n#include \"x.h\"\n");
        Project::with(&[(name, source), ("x.h", &x), ("y.h", &y)])
    };
    let glsl = "#version 450\n#include \"x.h\"\nvoid main() {}";
    let hlsl = format!("#include \"x.h\"\n{COMPUTE}");
    for project in [with_cycle("a.comp", glsl, "#pragma once"), with_cycle("a.hlsl", &hlsl, "")] {
        assert_contains!(project.error(|builder| builder), "cycle", "x.h:2", "y.h:2", "#ifndef");
    }
    with_cycle("a.hlsl", &hlsl, "#pragma once").generate(|builder| builder);
}

#[test]
fn a_chain_of_macros_gives_every_constant() {
    require!(tools::compilers());
    let chain: String =
        (930..999).rev().map(|n| format!("#define S{n} (S{} + 1)\n", n + 1)).collect();
    let project = Project::with(&[(
        "a.comp",
        &format!("#version 450\n#define S999 0\n{chain}void main() {{}}"),
    )]);
    let rust = project.generate(|builder| builder.strict(true));
    for n in 930..1000 {
        assert_contains!(rust, &format!("pub const S{n}: i32 = {};", 999 - n));
    }
}
