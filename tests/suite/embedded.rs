//! What is embedded is valid, the same on every machine, and what the source asked for.

use crate::constants::{disassembly, glsl_storing, hlsl_storing};
use end_to_end::{assert_contains, files_in, project::Project, require, tools};
use shader_bindgen::{TargetEnv, Tool, WarningKind};
use std::{fs, process::Command};

/// Validates each embedded module, and returns their disassembly.
#[track_caller]
fn valid_code(project: &Project) -> String {
    let check = |file: &std::path::PathBuf| {
        tools::succeed(Command::new(tools::current("spirv-val").unwrap()).arg(file));
        disassembly(file)
    };
    files_in(&project.path("shaders.embedded"), ".spv").iter().map(check).collect()
}

const WAVE: &str = "RWStructuredBuffer<uint> b;\n[shader(\"compute\")] [numthreads(1, 1, 1)] void main() { b[0] = WaveActiveSum(1u); }";

#[test]
fn the_version_is_what_the_module_needs() {
    let glslang = require!(tools::compilers().and(tools::current("glslang")));
    let matrix = "#extension GL_KHR_cooperative_matrix : require\n#extension GL_KHR_memory_scope_semantics : require\n\
        layout(binding = 0) buffer B { float v[]; };\nvoid main() { coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA> m; coopMatLoad(m, v, 0, 16, 0); }";
    let heap = "#extension GL_EXT_descriptor_heap : require\nlayout(descriptor_heap) buffer B { uint v; } b[];\nvoid main() { b[0].v = 1; }";
    let assembly = "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"\nOpExecutionMode %main LocalSize 1 1 1\n\
        %void = OpTypeVoid\n%fn = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n%ptr = OpTypePointer StorageBuffer %uint\n\
        %main = OpFunction %void None %fn\n%l = OpLabel\nOpReturn\nOpFunctionEnd";
    let project =
        crate::pipelines::glsl(&[("matrix.comp", matrix), ("heap.comp", heap), ("plain.comp", "")]);
    project.write("shaders/wave.comp.hlsl", WAVE);
    project.write("shaders/assembled.spvasm", assembly);
    for (tool, path) in
        [(Tool::Glslang, glslang.clone()), (Tool::Glslc, tools::current("glslc").unwrap())]
    {
        project.without_dxc((tool, &path), "generate -o shaders.rs");
        let code = valid_code(&project);
        assert_eq!(["Version: 1.0", "Version: 1.3"].map(|line| code.matches(line).count()), [1, 4]);
    }
    let too_old = project.builder().target_env(TargetEnv::Vulkan1_0);
    let too_old = too_old.tool(Tool::Glslang, glslang).exclude("wave.*");
    let error = too_old.generate().unwrap_err().to_string();
    assert_contains!(error, "matrix.comp: it needs SPIR-V 1.3", "[version-too-low]");
    too_old.allow(WarningKind::VersionTooLow).generate().unwrap();
}

#[test]
fn a_stored_module_must_fit_the_target_too() {
    require!(tools::compilers());
    let project = crate::pipelines::glsl(&[("a.comp", "")]);
    project.builder().target_env(TargetEnv::Vulkan1_2).refresh_spirv().unwrap();
    project.generate(|builder| builder.precompiled(true).target_env(TargetEnv::Vulkan1_2));
    for flag in ["--precompiled", "--strict"] {
        let mut command = tools::command_without_compilers();
        command.args(["generate", "--target-env=vulkan1.1", flag]).arg(project.path("shaders"));
        assert_contains!(
            tools::fail(&mut command, 1),
            "a.comp.spv: it is SPIR-V 1.5",
            "[version-too-low]"
        );
    }
}

#[test]
fn an_optimised_build_embeds_no_text_or_path_from_a_users_module() {
    let glslang = require!(tools::compilers().and(tools::dxc()).and(tools::current("glslang")));
    let (slangc, dxc) = (require!(tools::slangc()), tools::dxc().unwrap());
    let printing = "#version 450\n#extension GL_EXT_debug_printf : require\n\
        void main() { debugPrintfEXT(\"kept %d\", 1); } // A secret.\n";
    let project = crate::pipelines::glsl(&[("stored.comp", "// A secret.")]);
    project.builder().tool_flag(Tool::Glslc, "-g").refresh_spirv().unwrap();
    let hlsl = hlsl_storing("int", "#define N 1 // A secret.");
    for (name, text, compiler, flags) in [
        ("a.comp", printing, &glslang, "-V --target-env vulkan1.1 -g -o"),
        ("b.comp", &glsl_storing("int", "#define N 1 // A secret."), &glslang, "-V -gVS -o"),
        ("c.comp", printing, &glslang, "-V -gVS -o"),
        ("d.hlsl", &hlsl, &dxc, "-spirv -T cs_6_0 -Zi -Fo"),
        ("e.slang", &hlsl, &slangc, "-target spirv -entry main -stage compute -O0 -g2 -o"),
    ] {
        let mut command = Command::new(compiler);
        command.args(flags.split(' ')).arg(project.path(&format!("shaders/{name}.spv")));
        tools::succeed(command.arg(project.write(&format!("secret/{name}"), text)));
    }
    project.write("shaders/f.spvasm", disassembly(&project.path("shaders/b.comp.spv")));
    let secrets = |flags: &str| {
        let mut command = tools::command_without_compilers();
        command.current_dir(project.path("")).args(["generate", "shaders", "-o", "shaders.rs"]);
        command.arg(format!("--tool=spirv-as={}", tools::current("spirv-as").unwrap().display()));
        tools::succeed(command.arg("--tool-flag=glslc=-g").args(flags.split(' ')));
        let embedded = files_in(&project.path("shaders.embedded"), ".spv");
        let texts = embedded
            .iter()
            .map(|file| String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned());
        let folder = project.path("").display().to_string();
        texts.filter(|text| text.contains("secret") || text.contains(&folder)).count()
    };
    assert_eq!([secrets("-O -g"), secrets("-O")], [7, 0]);
    assert_eq!(valid_code(&project).matches("\"kept %d\"").count(), 2);
}

#[test]
fn a_target_gives_slang_nothing_to_warn_of() {
    require!(tools::slangc());
    Project::with(&[("w.slang", WAVE)])
        .generate(|builder| builder.target_env(TargetEnv::Vulkan1_3).strict(true));
}

#[test]
fn debug_information_is_the_same_wherever_the_sources_lie() {
    require!(
        tools::compilers().and(tools::slangc()).and(tools::dxc()).and(tools::current("spirv-val"))
    );
    let code = |mark: &str| {
        let project = Project::with(&[
            ("a.comp", &format!("{mark}{}", glsl_storing("int", "#include \"c.h\""))),
            ("b.cs.hlsl", &format!("{mark}{}", hlsl_storing("int", "#include \"c.h\""))),
            ("c.comp.slang", &format!("{mark}{}", hlsl_storing("int", "#include \"c.h\""))),
        ]);
        project.write("my lib/c.h", "#define N f()\nint f() { return 1; }\n");
        project.generate(|builder| builder.include_dir(project.path("my lib")).debug_info(true));
        valid_code(&project)
    };
    let clean = code("");
    assert_eq!(code("\u{feff}"), clean);
    assert_contains!(
        clean,
        "\"shaders/a.comp\"",
        "\"shaders/b.cs.hlsl\"",
        "\"shaders/c.comp.slang\"",
        "\"my lib/c.h\""
    );
    assert!(!clean.contains(&*std::env::temp_dir().to_string_lossy()), "{clean}");
}

#[test]
fn a_dxc_library_has_each_entry_point_once() {
    require!(tools::dxc().and(tools::current("spirv-val")));
    let library = "RWStructuredBuffer<float> b : register(u0);\nstruct Payload { float3 color; };\n\
        [shader(\"raygeneration\")] void Gen() { b[0] = 1; }\n[shader(\"miss\")] void Miss(inout Payload p) { p.color = 0; }\n\
        [shader(\"miss\")] void Shadow(inout Payload p) { p.color = 1; }\n[shader(\"compute\")] [numthreads(8, 8, 1)] void Clear() { b[0] = 0; }";
    let project = Project::with(&[("x.hlsl", library)]);
    let counts = || {
        let code = valid_code(&project);
        let count = |name| {
            code.lines().filter(|line| line.contains("OpEntryPoint") && line.contains(name)).count()
        };
        ["\"Gen\"", "\"Miss\"", "\"Shadow\"", "\"Clear\""].map(count)
    };
    project.generate(|builder| builder);
    assert_eq!(counts(), [1, 1, 1, 1]);
    project.generate(|builder| {
        builder
            .stage_entry_point("x.hlsl", "raygen", "Gen")
            .stage_entry_point("x.hlsl", "miss", "Miss")
    });
    assert_eq!(counts(), [1, 1, 0, 0]);
}

#[test]
fn dxc_gets_a_shader_model_and_a_target_that_it_has() {
    require!(tools::dxc().and(tools::current("spirv-val")));
    let project = Project::with(&[(
        "x.ps.hlsl",
        "#define N (true ? 1 : 2)\nfloat4 main(uint view : SV_ViewID) : SV_Target { return view; }",
    )]);
    assert_contains!(
        project.generate(|builder| builder.target_env(TargetEnv::Vulkan1_4)),
        "const N: i32 = 1;"
    );
    assert_contains!(valid_code(&project), "ViewIndex");
    assert_contains!(
        project.error(|builder| builder.profile("*", "6_0")),
        "SV_ViewID",
        "--profile"
    );
}

#[test]
fn what_dxc_stored_wins_over_glslang_while_it_is_fresh() {
    require!(tools::compilers().and(tools::dxc().map(drop)));
    let source = "float4 tint;\nfloat4 main() : SV_Target { return tint; }";
    let project = Project::with(&[("x.ps.hlsl", source)]);
    let by_dxc = project.generate(|builder| builder);
    project.builder().refresh_spirv().unwrap();
    // As the DXC of the Windows SDK does.
    let useless =
        project.script("dxc", "echo 'dxc failed : SPIR-V CodeGen not available.' >&2; exit 1");
    assert_eq!(project.generate(|builder| builder.tool(Tool::Dxc, &useless).strict(true)), by_dxc);

    project.write("shaders/x.ps.hlsl", source.replace("return", "return 2 *"));
    assert_ne!(project.generate(|builder| builder.tool(Tool::Dxc, &useless)), by_dxc);
    assert_contains!(project.warnings(), "[hlsl-without-dxc]", "[stale-spirv]");
}

#[test]
fn a_push_constant_stays_one_without_dxc() {
    require!(tools::compilers().and(tools::current("spirv-val").map(drop)));
    let project = Project::with(&[
        (
            "push.hlsli",
            "// Set for each draw.\nstruct Push { float4 tint; };\n[[vk::push_constant]] Push pc : register(b0);\n",
        ),
        (
            "x.ps.hlsl",
            "#include \"push.hlsli\"\nfloat4 shade(Push p) { return p.tint; }\nfloat4 main() : SV_Target { return shade(pc); }",
        ),
    ]);
    let glslc = tools::on_path("glslc").unwrap();
    project.without_dxc((Tool::Glslc, &glslc), "generate -o shaders.rs");
    assert_contains!(
        project.read("shaders.rs"),
        "PC: support::PushConstant<Push>",
        "/// Set for each draw."
    );
    assert_contains!(valid_code(&project), "PushConstant");

    project.write("shaders/push.hlsli", "[[vk::push_constant]] struct Push { float4 tint; } pc;\n");
    let mut command = tools::command_without_compilers();
    command.env("SHADER_BINDGEN_GLSLC", glslc).arg("generate").arg(project.path("shaders"));
    assert_contains!(
        tools::fail(&mut command, 1),
        "push.hlsli: glslc takes",
        "ConstantBuffer<Type> name"
    );
}
