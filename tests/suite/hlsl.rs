//! Our HLSL shaders, through DXC and through glslang.

use end_to_end::{
    assert_contains, files_in, project::Project, repository, require, rustc::Libraries::Plain,
    tools,
};
use shader_bindgen::Tool;

/// The same program holds for both, although they name and wrap blocks differently.
#[test]
fn one_program_fits_either_compiler() {
    let (dxc, glslc) = (require!(tools::dxc()), require!(tools::current("glslc")));
    let project = Project::default();
    for folder in ["tests/cases/classic", "tests/cases/hlsl-packing", "tests/dialects"] {
        for file in files_in(&repository(folder), ".hlsl") {
            let name = format!("shaders/{}", file.file_name().unwrap().to_str().unwrap());
            project.write(&name, std::fs::read(&file).unwrap());
        }
    }
    let program = |generator: u32| {
        format!(
            "use {{std::mem::offset_of, support::*}};
            assert_eq!(lamp::frag::SPIRV[2] >> 16, {generator});
            assert_eq!([offset_of!(lamp::Lamp, aim), offset_of!(lamp::Lamp, spill), offset_of!(lamp::Pinned, late)], [4, 32, 36]);
            assert_eq!((offset_of!(globals::Far, distant), globals::FAR.set, globals::FAR.binding), (1620, 10, 2));
            let _: Buffer<[Padded<[f32; 3], 4>]> = buffers::MOVED;
            assert_eq!((buffers::ITEMS.kind, buffers::RAW_BYTES.binding), (DescriptorKind::STORAGE_BUFFER, 4));
            assert_eq!((buffers::STEP_SIZE.offset, buffers::WORKGROUP_SIZE), (0, [8, 8, 1]));"
        )
    };
    // Khronos registered glslc as generator 13, and DXC as 14.
    project.without_dxc((Tool::Glslc, &glslc), "generate -o shaders.rs");
    project.check(Plain, &program(13));
    project.generate(|builder| builder.tool(Tool::Dxc, &dxc));
    project.check(Plain, &program(14));
}

#[test]
fn a_warning_names_a_stage_variable_by_its_semantic() {
    let dxc = require!(tools::dxc());
    let vertex = "float4 main(out float2 uv : DIFFUSE) : SV_Position { uv = 0; return 1; }";
    let fragment = "float4 main(float4 color : DIFFUSE) : SV_Target { return color; }";
    let project = Project::with(&[("lit.vert.hlsl", vertex), ("lit.frag.hlsl", fragment)]);
    project.generate(|builder| builder.tool(Tool::Dxc, &dxc));
    assert_contains!(project.warnings(), "read as `float4 DIFFUSE`", "written as `float2 DIFFUSE`");
}

#[test]
fn row_major_marks_a_vertex_input_only_where_it_changes_the_bytes() {
    require!(tools::compilers().and(tools::dxc()).and(tools::slangc()));
    let source = "struct Pose { float4x4 plain : A; row_major float4x4 marked : B; };
        float4 main(Pose pose) : SV_Position { return pose.plain[0] + pose.marked[0]; }";
    let project = Project::with(&[("a.vert.hlsl", source), ("b.vert.slang", source)]);
    project.generate(|builder| builder);
    let program = "let plain = [[0.0; 4]; 4];
        let _ = a::vert::Vertex { plain, marked: plain };
        let _ = b::vert::Vertex { plain, marked: support::RowMajor(plain) };";
    project.check(Plain, program);
}

/// The stem, the pixel stage's parameters, and whether `COLOR` then receives `NORMAL`.
const READERS: [(&str, &str, bool); 5] = [
    ("crossed", "float4 color : COLOR0", true),
    ("crossed_struct", "Crossed input", true),
    ("in_order", "float4 normal : NORMAL, float4 color : COLOR0", false),
    ("renamed", "float4 color : TINT", false),
    ("placed", "[[vk::location(0)]] float4 color : COLOR", false),
];

#[test]
fn a_semantic_at_another_location_is_found_with_every_compiler() {
    require!(tools::compilers().and(tools::dxc()).and(tools::slangc()));
    let vertex =
        "struct Out { float4 at : SV_Position; float4 normal : NORMAL; float4 color : Color; };
        Out main() { Out o; o.at = o.normal = o.color = 1; return o; }";
    let project = |extension: &str| {
        let project = Project::default();
        for (stem, parameters, _) in READERS {
            let color = if parameters.ends_with("input") { "input.color" } else { "color" };
            let fragment = format!(
                "struct Crossed {{ float4 color : COLOR; float4 normal : NORMAL; }};
                float4 main({parameters}) : SV_Target {{ return {color}; }}"
            );
            project.write(&format!("shaders/{stem}.vert.{extension}"), vertex);
            project.write(&format!("shaders/{stem}.frag.{extension}"), fragment);
        }
        project
    };
    let (hlsl, slang) = (project("hlsl"), project("slang"));
    hlsl.generate(|builder| builder);
    slang.generate(|builder| builder);
    let glslc = (Tool::Glslc, &*tools::on_path("glslc").unwrap());
    for said in [hlsl.warnings(), slang.warnings(), hlsl.without_dxc(glslc, "generate")] {
        assert_contains!(said, "its semantic is written at location 1");
        for (stem, _, is_crossed) in READERS {
            assert_eq!(said.contains(&format!("`{stem}.frag.")), is_crossed, "{stem}: {said}");
        }
    }
    let listed = hlsl.error(|builder| builder.pipeline("crossed", ["crossed.*"]));
    assert_contains!(listed, "so it receives `float4 NORMAL`");
}

/// Each was compared with what DXC 1.6 makes of it.
#[test]
fn what_glslang_would_compile_otherwise_is_refused() {
    let old = require!(tools::on_path("glslc"));
    let current = require!(tools::current("glslangValidator"));
    let pixel = |declarations: &str, value: &str| {
        format!("{declarations}\nfloat4 main() : SV_Target {{ return {value}; }}")
    };
    let block = |member: &str| format!("struct S {{ {member}; }};\nConstantBuffer<S> s;");
    let held = "struct S { float4x4 m; };\n";
    let (pragma, holder) = ("#pragma pack_matrix(row_major)\n", "cbuffer C { S s; };");
    let image = |format: &str| format!("[[vk::image_format(\"{format}\")]] RWTexture2D<float4> t;");
    let refused = [
        (pixel(&block("[[vk::offset(16)]] float4 a"), "s.a"), "`[[vk::offset]]` on `a`"),
        (
            pixel("#define F \"rgba8\"\n[[vk::image_format(F)]] RWTexture2D<float4> t;", "t[uint2(0, 0)]"),
            "`[[vk::image_format]]` on `t`",
        ),
        (pixel(&block("row_major float4x4 m"), "s.m[0]"), "`s.m` is `row_major`"),
        (pixel("typedef row_major float4x4 R; cbuffer C { R m; };", "m[0]"), "`C.m` is `row_major`"),
        (pixel(&[held, pragma, holder].concat(), "s.m[0]"), "`S.m` is `column_major`"),
        ("[[vk::location(2)]] float4 main() : SV_Target { return 1; }".into(), "`[[vk::location]]`"),
        ("float4 main(float3 b : SV_Barycentrics) : SV_Target { return b.x; }".into(), "`SV_Barycentrics`"),
        (
            "float4 main([[vk::builtin(\"DeviceIndex\")]] nointerpolation int d : D) : SV_Target { return d; }".into(),
            "`[[vk::builtin]]` on `d`",
        ),
        (
            "struct O { [[vk::location(0)]] [[vk::index(1)]] float4 a : SV_Target0; };
            O main() { return (O)1; }".into(),
            "`[[vk::index]]` on `a`",
        ),
    ];
    let accepted = [
        pixel(&block("float4 b; [[vk::offset(16)]] float4 a"), "s.a"),
        pixel("struct Unused { [[vk::offset(16)]] float4 a; row_major float4x4 m; };", "1"),
        pixel(&format!("#if 0\n{}\n#endif", block("[[vk::index(1)]] float4 a")), "1"),
        pixel(&image("rgba8"), "t[uint2(0, 0)]"),
        pixel(&image("r11g11b10f"), "t[uint2(0, 0)]"),
        pixel(&[pragma, held, holder].concat(), "s.m[0]"),
        pixel(&[held, "#if 0\n", pragma, "#endif\n", holder].concat(), "s.m[0]"),
        pixel(&["struct S { row_major float4x4 m; };", holder].concat(), "s.m[0]"),
        pixel("cbuffer C { float4 a : packoffset(c2); };", "a"),
        "[RootSignature(\"\")] [[vk::location(1)]] float4 main() : SV_Target1 { return 1; }".into(),
    ];
    let project = Project::default();
    for (index, source) in refused.iter().map(|(source, _)| source).chain(&accepted).enumerate() {
        project.write(&format!("shaders/case{index}.frag.hlsl"), source);
    }
    for tool in [format!("glslc={}", old.display()), format!("glslang={}", current.display())] {
        let mut command = tools::command_without_compilers();
        command.current_dir(project.path("")).args(["generate", "shaders", "--tool", &tool]);
        let said = tools::fail(&mut command, 1);
        refused.iter().for_each(|(_, words)| assert_contains!(said, *words));
        assert_eq!(said.matches("error: shaders").count(), refused.len(), "{said}");
    }
}

/// The fault is made by hand, since the DXC at hand need not have it.
#[test]
fn a_matrix_without_a_stride_gets_advice_that_works() {
    let dxc = require!(tools::compilers().and(tools::dxc()));
    let assembly = r#"
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        OpName %Lights "Lights"
        OpMemberName %Lights 0 "shadows"
        OpDecorate %inner ArrayStride 64
        OpDecorate %outer ArrayStride 128
        OpMemberDecorate %Lights 0 Offset 0
        OpDecorate %Lights Block
        OpDecorate %lights DescriptorSet 0
        OpDecorate %lights Binding 0
        %void = OpTypeVoid
        %function = OpTypeFunction %void
        %float = OpTypeFloat 32
        %uint = OpTypeInt 32 0
        %two = OpConstant %uint 2
        %vector = OpTypeVector %float 4
        %matrix = OpTypeMatrix %vector 4
        %inner = OpTypeArray %matrix %two
        %outer = OpTypeArray %inner %two
        %Lights = OpTypeStruct %outer
        %pointer = OpTypePointer Uniform %Lights
        %lights = OpVariable %pointer Uniform
        %main = OpFunction %void None %function
        %start = OpLabel
        %all = OpLoad %Lights %lights
        OpReturn
        OpFunctionEnd"#;
    let error = Project::with(&[("a.spvasm", assembly)]).error(|builder| builder);
    assert_contains!(error, "`Lights.shadows` has no MatrixStride", "the inner array in a struct");

    let advised = "struct Faces { float4x4 of[6]; };
        cbuffer Lights { float4x4 joined[24]; Faces wrapped[4]; }
        float4 main() : SV_Target { return joined[7][0] + wrapped[1].of[1][0]; }";
    let project = Project::with(&[("a.frag.hlsl", advised)]);
    project.generate(|builder| builder.tool(Tool::Dxc, &dxc));
    project.check(Plain, "assert_eq!(size_of::<a::Lights>(), 48 * 64);");
}

#[cfg(unix)]
#[test]
fn a_dxc_without_spirv_does_not_hide_a_later_one() {
    let dxc = require!(tools::dxc());
    let project = Project::with(&[("a.frag.hlsl", "float4 main() : SV_Target { return 1; }")]);
    for folder in ["sdk", "vulkan"] {
        project.write(&format!("{folder}/.keep"), "");
    }
    project.script("sdk/dxc", "echo 'dxc failed : SPIR-V CodeGen not available.' >&2; exit 1");
    project.script("vulkan/dxc", &format!("exec {dxc:?} \"$@\""));
    let path = format!("sdk:vulkan:{}", std::env::var("PATH").unwrap());
    let mut command = tools::command();
    command.current_dir(project.path("")).env_remove("SHADER_BINDGEN_DXC").env("PATH", path);
    // glslc would stand in with a warning.
    tools::succeed(command.args(["generate", "shaders", "--strict"]));
}

#[test]
fn a_misplaced_semantic_is_not_blamed_on_the_shader_model() {
    require!(tools::dxc());
    let source = "float4 main(uint3 id : SV_DispatchThreadID) : SV_Target { return id.x; }";
    let error = Project::with(&[("a.frag.hlsl", source)]).error(|builder| builder);
    assert_contains!(error, "SV_DispatchThreadID");
    assert!(!error.contains("--profile"), "{error}");
}
