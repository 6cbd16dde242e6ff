//! HLSL's and Slang's registers, which are moved apart where Vulkan would give them one binding.

use end_to_end::{assert_contains, files_in, project::Project, require, rustc::Libraries, tools};
use shader_bindgen::{Builder, Tool, WarningKind};
use std::{fs, process::Command};

const SCALE: &str = "struct Gain { float factor; };
ConstantBuffer<Gain> gain : register(b0);
StructuredBuffer<float> source : register(t0);
RWStructuredBuffer<float> result : register(u0);
[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
    result[id.x] = gain.factor * source[id.x];
}";

const TINT: &str = "cbuffer Tint : register(b0) { float4 color; };
Texture2D albedo : register(t0);
SamplerState nearest : register(s0);
float4 main(float4 p : SV_Position) : SV_Target { return color * albedo.Sample(nearest, p.xy); }";

/// The bindings in each embedded module, as `spirv-dis` reads them, by the names of the files.
fn embedded_bindings(project: &Project) -> Vec<Vec<u32>> {
    let modules = files_in(&project.path("shaders.embedded"), ".spv");
    let bindings = modules.iter().map(|module| {
        let text = tools::succeed(Command::new(tools::current("spirv-dis").unwrap()).arg(module));
        let numbers = text.lines().filter_map(|line| line.split_once(" Binding ")?.1.parse().ok());
        let mut numbers: Vec<u32> = numbers.collect();
        numbers.sort();
        numbers
    });
    bindings.collect()
}

/// The binding of each constant, as `MODULE::NAME`'s last part and number.
fn constants(rust: &str) -> String {
    let declarations = rust.split("pub mod support").next().unwrap().split("pub const ").skip(1);
    let bindings = declarations.filter_map(|text| {
        let (name, rest) =
            text.split_once(": support::B").or(text.split_once(": support::Image"))?;
        let number = rest.split_once("binding: ")?.1.split(',').next()?;
        (!name.contains('\n')).then(|| format!("{name}={number}"))
    });
    bindings.collect::<Vec<_>>().join(" ")
}

fn compilers() -> Result<(), String> {
    tools::dxc().and(tools::slangc()).and(tools::current("spirv-dis")).and(tools::compilers())
}

#[test]
fn an_input_at_t0_is_not_overwritten_by_an_output_at_u0() {
    require!(crate::gpu::device().and(compilers()));
    let project = Project::with(&[("hlsl.cs.hlsl", SCALE), ("slang.comp.slang", SCALE)]);
    project.generate(|builder| builder.ash(true).strict(true));
    project.run(Libraries::Vulkan, include_str!("../programs/registers.rs"));
}

#[test]
fn every_compiler_and_profile_gives_the_same_numbers() {
    require!(compilers());
    let project = Project::with(&[("scale.cs.hlsl", SCALE), ("tint.ps.hlsl", TINT)]);
    let check = |rust: &str| {
        assert_eq!(constants(rust), "GAIN=0 SOURCE=100 RESULT=200 TINT=0 ALBEDO=100");
        // DXC declares a counter beside the output, which only its optimiser drops.
        let mut embedded = embedded_bindings(&project);
        embedded[0].retain(|binding| *binding != 201);
        assert_eq!(embedded, [[0, 100, 200], [0, 100, 100]]);
    };
    check(&project.generate(|builder| builder.strict(true)));
    check(&project.generate(|builder| builder.strict(true).optimize(true)));
    for tool in [(Tool::Glslc, "glslc"), (Tool::Glslang, "glslang")] {
        let path = tools::current(tool.1).unwrap();
        for arguments in ["generate -o shaders.rs", "generate -O -o shaders.rs"] {
            let warnings = project.without_dxc((tool.0, &path), arguments);
            assert!(!warnings.contains("not-optimized"), "{warnings}");
            check(&project.read("shaders.rs"));
        }
    }
    project.builder().refresh_spirv().unwrap();
    check(&project.generate(|builder| builder.strict(true).precompiled(true)));
    let project = Project::with(&[("scale.comp.slang", SCALE), ("tint.frag.slang", TINT)]);
    let rust = project.generate(|builder| builder.strict(true));
    assert_eq!(constants(&rust), "GAIN=0 SOURCE=100 RESULT=200 TINT=0 ALBEDO=100");
}

#[test]
fn glslang_numbers_resources_without_registers_as_dxc_does() {
    require!(compilers());
    let source = SCALE.replace(" : register(b0)", "").replace(" : register(t0)", "");
    let project = Project::with(&[("scale.cs.hlsl", &source.replace(" : register(u0)", ""))]);
    let by_dxc = constants(&project.generate(|builder| builder));
    assert_eq!(by_dxc, "GAIN=0 SOURCE=1 RESULT=2");
    let glslc = tools::on_path("glslc").unwrap();
    project.without_dxc((Tool::Glslc, &glslc), "generate -o shaders.rs");
    assert_eq!(constants(&project.read("shaders.rs")), by_dxc);
}

#[test]
fn only_what_collides_moves() {
    require!(compilers());
    let numbers = |source: &str, configure: fn(Builder) -> Builder| {
        constants(&Project::with(&[("x.ps.hlsl", source)]).generate(configure))
    };
    let apart = TINT.replace("b0", "b1");
    assert_eq!(numbers(&apart, |builder| builder.strict(true)), "ALBEDO=0 TINT=1");
    assert_eq!(numbers(&apart, |builder| builder.wgpu(true).ash(true)), "ALBEDO=0 TINT=1");
    assert_eq!(
        numbers(&apart, |builder| builder.wgpu(true).strict(true)),
        "ALBEDO=0 TINT=1 NEAREST=300"
    );
    let unused = TINT.replace("color *", "");
    assert_eq!(numbers(&unused, |builder| builder.strict(true)), "TINT=0 ALBEDO=0");
    let high = TINT.replace("s0", "s100");
    assert_eq!(numbers(&high, |builder| builder), "TINT=0 NEAREST=100 ALBEDO=1000");
}

#[test]
fn a_sampler_is_not_combined_with_a_texture_that_another_samples() {
    require!(compilers());
    let source = "Texture2D shadow : register(t0); Texture2D albedo : register(t1);
        SamplerState smooth : register(s0); SamplerComparisonState compare : register(s1);
        float4 main(float2 uv : TEXCOORD0) : SV_Target {
            return albedo.Sample(smooth, uv) * shadow.SampleCmp(compare, uv, 0.5);
        }";
    let project = Project::with(&[("hlsl.ps.hlsl", source), ("slang.frag.slang", source)]);
    project.generate(|builder| builder.ash(true).strict(true));
    assert_eq!(embedded_bindings(&project), [[0, 1, 300, 301]; 2]);
}

#[test]
fn a_written_or_shifted_binding_stays() {
    require!(compilers());
    let macros = "#define AT(n) [[vk::binding(n)]]\n#define FIRST AT(0)\n";
    for attribute in ["[[vk::binding(0)]]", "FIRST"] {
        let source =
            SCALE.replace("RWStructuredBuffer", &format!("{attribute} RWStructuredBuffer"));
        let project = Project::with(&[("x.cs.hlsl", &format!("{macros}{source}"))]);
        assert_eq!(constants(&project.generate(|builder| builder)), "RESULT=0 SOURCE=100 GAIN=400");

        let both = source.replace("\nStructuredBuffer", &format!("\n{attribute} StructuredBuffer"));
        project.write("shaders/x.cs.hlsl", format!("{macros}{both}"));
        let error = project.error(|builder| builder);
        assert_contains!(
            error,
            "two resources on set 0, binding 0 [shared-binding]",
            "source",
            "result"
        );
        project.generate(|builder| builder.allow(WarningKind::SharedBinding));
    }
    let project = Project::with(&[("x.cs.hlsl", SCALE)]);
    let shifted = |builder: Builder, flags: &str| {
        flags.split(' ').fold(builder, |builder, flag| builder.tool_flag(Tool::Dxc, flag))
    };
    let rust =
        project.generate(|builder| shifted(builder, "-fvk-t-shift 16 all -fvk-u-shift 32 all"));
    assert_eq!(constants(&rust), "GAIN=0 SOURCE=16 RESULT=32");
    let error = project.error(|builder| shifted(builder, "-fvk-t-shift 16 all"));
    assert_contains!(error, "[shared-binding]");
}

#[test]
fn pipelines_move_alike_only_where_they_share_the_set() {
    require!(compilers());
    let vertex = "StructuredBuffer<float4> corners : register(t0);
        float4 main(uint i : SV_VertexID) : SV_Position { return corners[i]; }";
    let tinted = "cbuffer Tint : register(b0) { float4 color; }; float4 main() : SV_Target { return color; }";
    let project = Project::with(&[
        ("mesh.vs.hlsl", vertex),
        ("tinted.ps.hlsl", tinted),
        ("white.ps.hlsl", "float4 main() : SV_Target { return 1; }"),
    ]);
    let listed = |builder: Builder| {
        let builder = builder.pipeline("a", ["mesh.vs.hlsl", "tinted.ps.hlsl"]);
        builder.pipeline("b", ["mesh.vs.hlsl", "white.ps.hlsl"]).strict(true)
    };
    assert_eq!(constants(&project.generate(listed)), "TINT=0 CORNERS=100 CORNERS=0");
    assert_eq!(embedded_bindings(&project), [vec![0], vec![100], vec![], vec![0]]);
    fs::remove_dir_all(project.path("shaders.embedded")).unwrap();
    let rust = project.generate(|builder| listed(builder).share_set("frame", 0));
    assert_eq!(constants(&rust), "TINT=0 CORNERS=100");
    assert_eq!(embedded_bindings(&project), [vec![0], vec![100], vec![]]);
    let rust = project.generate(|builder| listed(builder).share_layout(["a", "b"]));
    assert_eq!(constants(&rust), "TINT=0 CORNERS=100 CORNERS=100");
}

#[test]
fn stages_do_not_share_a_buffer_by_accident() {
    require!(compilers());
    let project = Project::with(&[
        (
            "land.vs.hlsl",
            "StructuredBuffer<float4> positions : register(t0);
            float4 main(uint i : SV_VertexID) : SV_Position { return positions[i]; }",
        ),
        (
            "land.ps.hlsl",
            "StructuredBuffer<float4> colors : register(t0);
            float4 main() : SV_Target { return colors[0]; }",
        ),
    ]);
    let error = project.error(|builder| builder);
    assert_contains!(error, "[binding-mismatch]", "positions", "colors", "another register");
    project.write(
        "shaders/land.ps.hlsl",
        project.read("shaders/land.ps.hlsl").replace("colors", "positions"),
    );
    assert_eq!(constants(&project.generate(|builder| builder.strict(true))), "POSITIONS=0");
}

#[test]
fn the_views_of_a_descriptor_heap_stay_on_one_mutable_binding() {
    let dxc = require!(tools::from_variable("CURRENT_DXC"));
    let source = "struct Item { float3 p; float r; };
        struct Push { uint t; uint b; uint o; uint s; uint c; };
        [[vk::push_constant]] Push pc;
        struct Cam { float4 tint; };
        [numthreads(1,1,1)] void main() {
          Texture2D<float4> t = ResourceDescriptorHeap[pc.t];
          StructuredBuffer<Item> b = ResourceDescriptorHeap[pc.b];
          RWTexture2D<float4> o = ResourceDescriptorHeap[pc.o];
          ConstantBuffer<Cam> c = ResourceDescriptorHeap[pc.c];
          SamplerState s = SamplerDescriptorHeap[pc.s];
          o[uint2(0,0)] = t.SampleLevel(s, b[0].p.xy, 0) * c.tint;
        }";
    let project = Project::with(&[("x.cs.hlsl", source)]);
    project.generate(|builder| {
        let builder =
            builder.bindless("ResourceDescriptorHeap", 64).bindless("SamplerDescriptorHeap", 4);
        builder.tool(Tool::Dxc, dxc).ash(true).strict(true)
    });
    project.check(
        Libraries::Vulkan,
        "use support::DescriptorKind as Kind;
        let _ = x::for_ash::create_pipeline;
        let bindings: Vec<_> = x::set0::BINDINGS.iter().map(|found| (found.kind, found.count)).collect();
        assert_eq!(bindings, [(Kind::MUTABLE, 64), (Kind::SAMPLER, 4)]);",
    );
}
