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
            assert_eq!((buffers::ITEMS.kind, buffers::RAW.binding), (DescriptorKind::STORAGE_BUFFER, 4));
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
    assert_contains!(project.warnings(), "read as `vec4 DIFFUSE`", "written as `vec2 DIFFUSE`");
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
