//! Whole input structs, and what compilers drop.

use end_to_end::{assert_contains, project::Project, require, rustc::Libraries::*, tools};
use shader_bindgen::{Builder, Tool, VertexBuffer};

/// Each buffer's stride and step, and each attribute's location and offset.
const LAYOUTS: &str = "fn layouts(buffers: &[support::VertexBuffer]) -> String {
    let one = |own: &support::VertexBuffer| {
        let attributes: Vec<_> = own.attributes.iter().map(|own| format!(\"{}@{}\", own.location, own.offset)).collect();
        format!(\"{}{} {}\", own.stride, if own.per_instance { \"i\" } else { \"\" }, attributes.join(\" \"))
    };
    assert!(buffers.iter().zip(0..).all(|(own, slot)| own.binding == slot));
    buffers.iter().map(one).collect::<Vec<_>>().join(\", \")
}";

const WGSL: &str = "
    // One corner of a mesh.
    struct Vertex { @location(1) uv: vec2f, @builtin(vertex_index) id: u32, @location(0) at: vec3f }
    struct Instance { @location(4) shift: vec3f, @location(5) color: vec4f }
    @vertex fn main(v: Vertex, @location(7) scale: f32, i: Instance) -> @builtin(position) vec4f {
        return vec4f(v.at + i.shift, scale);
    }";

#[test]
fn each_struct_is_a_buffer_and_the_user_says_which_step_per_instance() {
    let project =
        Project::with(&[("flat.wgsl", WGSL), ("split.wgsl", WGSL), ("listed.wgsl", WGSL)]);
    let rust = project.generate(|builder| {
        let colors = |buffer: VertexBuffer| buffer.format("color", "unorm8x4");
        builder
            .strict(true)
            .vertex_buffer("split", colors(VertexBuffer::per_instance("Instance")))
            .vertex_buffer(
                "listed",
                colors(VertexBuffer::per_instance("Extra").inputs(["shift", "color"])),
            )
    });
    assert_contains!(rust, "/// One corner of a mesh.");
    project.check(Plain, &format!("{LAYOUTS}
        assert_eq!(layouts(flat::vert::VERTEX_BUFFERS), \"52 0@0 1@12 4@20 5@32 7@48\");
        assert_eq!(layouts(flat::vert::INPUT_BUFFERS), \"20 1@0 0@8, 4 7@0, 28 4@0 5@12\");
        let _ = (flat::vert::Vertex::ZERO.scale, flat::vert::OtherInputs {{ scale: 1.0 }}, flat::vert::WHOLE_VERTEX_BUFFER);
        let _ = flat::vert::WholeVertex {{ uv: [0.0; 2], at: [0.0; 3] }};
        assert_eq!(layouts(split::vert::VERTEX_BUFFERS), \"20 1@0 0@8, 4 7@0, 16i 4@0 5@12\");
        assert_eq!([split::vert::INPUT_BUFFERS, listed::vert::INPUT_BUFFERS], [split::vert::VERTEX_BUFFERS; 2]);
        let _ = (split::vert::Vertex {{ uv: [0.0; 2], at: [0.0; 3] }}, split::vert::Instance {{ shift: [0.0; 3], color: [255; 4] }});
        assert_eq!(layouts(listed::vert::VERTEX_BUFFERS), \"24 0@0 1@12 7@20, 16i 4@0 5@12\");"));
}

#[test]
fn a_misspelled_struct_gets_a_warning() {
    let project = Project::with(&[("split.wgsl", WGSL)]);
    for (name, is_warned_of) in [("Instance", false), ("Instanse", true)] {
        project
            .generate(|builder| builder.vertex_buffer("split", VertexBuffer::per_instance(name)));
        assert_eq!(project.warnings().contains("no struct that the stage takes"), is_warned_of);
    }
}

#[test]
fn settings_for_a_block_struct_pass_over_an_input_struct_of_its_name() {
    let source = "struct Spark { @location(0) at: vec3f, @location(1) speed: vec3f }
        @group(0) @binding(0) var<storage, read_write> sparks: array<Spark>;
        @compute @workgroup_size(1) fn step() { sparks[0].at += sparks[0].speed; }
        @vertex fn draw(spark: Spark) -> @builtin(position) vec4f { return vec4f(spark.at, 1); }";
    let project = Project::with(&[("a.wgsl", source)]);
    let rust =
        project.generate(|builder| builder.share_type("Spark").map_struct("Spark", "crate::Spark"));
    assert_eq!(rust.matches("pub type Spark = crate::Spark;").count(), 1);
    assert_eq!(rust.matches("pub struct Spark ").count(), 1);
}

/// It uses three of its inputs and one of its resources. HLSL and Slang both take it.
const SKINNED: &str = "
    struct Push { float4 tint; };
    [[vk::push_constant]] ConstantBuffer<Push> push;
    [[vk::binding(0)]] cbuffer Camera { float4x4 mvp; };
    [[vk::binding(1)]] cbuffer Fog { float3 haze; float density; };
    [[vk::binding(2)]] Texture2D heights;
    [[vk::binding(3)]] SamplerState how;
    [[vk::binding(4)]] RWStructuredBuffer<uint> hits;
    struct Skin { uint4 joints : JOINTS; float4 weights : WEIGHTS; };
    struct MeshVertex {
        float3 position : POSITION;
        float3 normal : NORMAL; // Of unit length.
        Skin skin;
        float2 uv : TEXCOORD0;
        uint id : SV_VertexID;
    };
    struct Instance { float4x4 pose : POSE; float2 lods[2] : LODS; float4 uv : RECT; };
    #define INSTANCE Instance
    float2 shifted(Texture2D map, float2 uv) { return uv; }
    float4 main(in MeshVertex v, const INSTANCE i, float scale : SCALE, uint n : SV_InstanceID) : SV_Position {
        return mul(mvp, float4(v.position.xy + shifted(heights, v.uv), 0, 1)) * i.uv;
    }";

/// What `skinned` has under any settings. `MeshVertex` takes 12 + 12 + 16 + 16 + 8 bytes.
const WHOLE: &str = "use skinned::vert::*;
    assert_eq!(layouts(INPUT_BUFFERS).replace('i', \"\"), \"64 0@0 1@12 2@24 3@40 4@56, 96 5@0 6@16 7@32 8@48 9@64 10@72 11@80, 4 12@0\");
    let _ = MeshVertex { position: [0.0; 3], normal: [0.0; 3], skin_joints: [0_u32; 4], skin_weights: [0.0; 4], uv: [0.0; 2] };
    let _ = (Instance { pose: [[0.0; 4]; 4], lods: [[0.0; 2]; 2], uv: [0.0; 4] }, MESH_VERTEX_BUFFER, INSTANCE_BUFFER);";
const AS_COMPILED: &str = "assert_eq!(layouts(VERTEX_BUFFERS), \"36 0@0 4@12 11@20\");";
const KEPT: &str = "
    assert_eq!((VERTEX_BUFFER.stride, VERTEX_BUFFER.attributes.len()), (164, 13));
    let _ = (Vertex::ZERO.normal, Vertex::ZERO.v_uv, Vertex::ZERO.i_uv, Vertex::ZERO.scale);
    assert!(skinned::set0::BINDINGS.iter().map(|own| own.binding).eq(0..5));
    assert_eq!((skinned::FOG.size(), skinned::HEIGHTS.binding, skinned::PUSH.size), (16, 2, 16));";

#[test]
fn every_compiler_gives_whole_structs_and_keeps_what_is_unused() {
    let glslc = require!(
        tools::compilers().and(tools::dxc()).and(tools::slangc()).and(tools::current("glslc"))
    );
    let [old_glslc, glslang] =
        ["glslc", "glslangValidator"].map(|name| tools::on_path(name).unwrap());
    let (project, mut program) = (Project::with(&[("skinned.vs.hlsl", SKINNED)]), String::new());
    let mut expect = |name: &str, statements: &str| {
        let rust = project.read("shaders.rs");
        assert_contains!(rust, "/// Of unit length.");
        project.write(&format!("{name}.rs"), rust.replace("include_bytes!", "crate::no_code!"));
        program += &format!(
            "{{ mod own {{ include!(\"{name}.rs\"); }} use own::*; {LAYOUTS} {WHOLE} {statements} }}"
        );
    };
    let generate = "generate -o shaders.rs --strict --allow=hlsl-without-dxc";
    project.without_dxc((Tool::Glslc, &old_glslc), generate);
    expect("old_glslc", AS_COMPILED);
    let warnings =
        project.without_dxc((Tool::Glslc, &glslc), "generate -o shaders.rs --keep-unused");
    assert_contains!(warnings, "glslc cannot keep unused push constants");
    expect("glslc_kept", &KEPT.replace("skinned::PUSH.size", "16"));
    project.without_dxc((Tool::Glslang, &glslang), &format!("{generate} --keep-unused"));
    expect("glslang_kept", KEPT);
    let both = format!("{generate} --keep-unused --tool=glslang={}", glslang.display());
    project.without_dxc((Tool::Glslc, &old_glslc), &both);
    expect("old_glslc_kept", KEPT);
    for (name, language) in
        [("dxc", shader_bindgen::Language::Hlsl), ("slang", shader_bindgen::Language::Slang)]
    {
        let strict = |builder: Builder| builder.strict(true).language("*", language);
        project.generate(strict);
        expect(name, AS_COMPILED);
        project.generate(|builder| strict(builder).keep_unused(true));
        expect(&format!("{name}_kept"), KEPT);
    }
    let instances = VertexBuffer::per_instance("Instance");
    project.generate(|builder| builder.vertex_buffer("skinned", instances));
    expect(
        "stepped",
        "assert_eq!((VERTEX_BUFFERS, INSTANCE_BUFFER.per_instance), (INPUT_BUFFERS, true));",
    );
    let no_code = "#[macro_export] macro_rules! no_code { ($path:literal) => { b\"code\" }; }";
    project.run(Plain, &format!("{no_code} fn main() {{ {program} }}"));
}

#[test]
fn a_record_stands_in_for_the_compiler() {
    require!(tools::dxc());
    let project = Project::with(&[("skinned.vs.hlsl", SKINNED), ("split.wgsl", WGSL)]);
    let without_compilers = |flags: &[&str]| {
        let mut command = tools::command_without_compilers();
        command.current_dir(project.path("")).args(["generate", "shaders", "--keep-unused"]);
        tools::text(&command.args(flags).args(["-o", "shaders.rs"]).output().unwrap())
    };
    project.builder().refresh_spirv().unwrap();
    assert_contains!(
        without_compilers(&[]),
        "stored without its unused resources",
        "compile --keep-unused"
    );
    project.builder().keep_unused(true).refresh_spirv().unwrap();
    assert_eq!(without_compilers(&["--strict", "--allow=no-compiler"]), "");
    assert_eq!(
        project.read("shaders.rs"),
        project.generate(|builder| builder.keep_unused(true).strict(true))
    );
    project.write("shaders/skinned.vs.hlsl", SKINNED.replace("float3 normal", "float2 normal"));
    assert_contains!(project.error(|builder| builder.strict(true)), "[stale-spirv]");
}

#[test]
fn parameters_that_cannot_be_seen_get_a_warning() {
    require!(tools::slangc());
    let source = "struct V { float4 at : AT; float4 unused : UNUSED; };
        #define ENTRY(name) [shader(\"vertex\")] float4 name(V v) : SV_Position
        ENTRY(draw) { return v.at; }";
    let project = Project::with(&[("a.slang", source)]);
    project.generate(|builder| builder.stage_entry_point("a.slang", "vert", "draw"));
    assert_contains!(project.warnings(), "only the inputs that `draw` uses", "[unsupported]");
}

fn two_passes() -> Project {
    Project::copy_of("tests/trees/mesh")
}

#[test]
fn pipelines_that_declare_the_same_get_one_layout_or_a_warning() {
    require!(tools::slangc());
    let project = two_passes();
    let cached = |builder: Builder| builder.cache_dir(project.path("cache"));
    project.generate(cached);
    assert_contains!(
        project.warnings(),
        "`depth` and `lit` declare set 0 alike",
        "drops `scene.albedo` and `scene.how`, which `depth` does not use",
        "`depth` and `lit` both take `MeshVertex`",
        "drops `normal` and `uv`, which `depth` does not use",
        "[unused-dropped]"
    );
    project.generate(|builder| cached(builder).share_set("scene", 0));
    assert!(!project.warnings().contains("set 0"));
    project.generate(|builder| cached(builder).keep_unused(true).strict(true));
    project.check(Plain, "let _: depth::vert::MeshVertex = lit::vert::MeshVertex::ZERO;
        assert_eq!((depth::vert::VERTEX_BUFFERS, depth::set0::BINDINGS.len()), (lit::vert::INPUT_BUFFERS, 3));");
}

#[test]
fn one_mesh_feeds_a_depth_pass_and_a_lit_pass() {
    require!(crate::gpu::device().and(tools::slangc()));
    let project = two_passes();
    project
        .generate(|builder| builder.ash(true).keep_unused(true).share_set("scene", 0).strict(true));
    project.run(Vulkan, include_str!("../programs/two_passes.rs"));
}
