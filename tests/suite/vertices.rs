//! Vertex buffers that hold all that is declared, what compilers drop, and workgroup counts.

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

const ONE_STRUCT: &str = "
    struct Corner { @location(1) uv: vec2f, @location(0) at: vec4f }
    @vertex fn near(c: Corner) -> @builtin(position) vec4f { return c.at; }
    @vertex fn far(c: Corner) -> @builtin(position) vec4f { return c.at * 2; }
    struct Instance { @location(2) at: vec4f }
    @vertex fn many(c: Corner, i: Instance) -> @builtin(position) vec4f { return i.at; }";

#[test]
fn each_struct_is_a_buffer_unless_the_user_spreads_the_inputs() {
    let project = Project::with(&[
        ("flat.wgsl", WGSL),
        ("split.wgsl", WGSL),
        ("listed.wgsl", WGSL),
        ("one.wgsl", ONE_STRUCT),
        ("joined.wgsl", ONE_STRUCT),
    ]);
    let rust = project.generate(|builder| {
        let colors = |buffer: VertexBuffer| buffer.format("color", "unorm8x4");
        let extra = VertexBuffer::per_instance("Extra").inputs(["shift", "color"]);
        builder
            .strict(true)
            .vertex_buffer("split", colors(VertexBuffer::per_instance("Instance")))
            .vertex_buffer("listed", colors(extra))
            .vertex_buffer("one", VertexBuffer::per_instance("Instance"))
            .vertex_buffer("joined", VertexBuffer::per_vertex("Vertex").format("uv", "unorm16x2"))
    });
    assert_contains!(rust, "/// One corner of a mesh.");
    project.check(Plain, &format!("{LAYOUTS}
        assert_eq!(layouts(flat::vert::VERTEX_BUFFERS), \"20 1@0 0@8, 4 7@0, 28 4@0 5@12\");
        let _ = (flat::vert::Vertex {{ uv: [0.0; 2], at: [0.0; 3] }}, flat::vert::OtherInputs {{ scale: 1.0 }});
        assert_eq!(layouts(split::vert::VERTEX_BUFFERS), \"20 1@0 0@8, 4 7@0, 16i 4@0 5@12\");
        let _ = split::vert::Instance {{ shift: [0.0; 3], color: [255; 4] }};
        assert_eq!(layouts(listed::vert::VERTEX_BUFFERS), \"24 0@0 1@12 7@20, 16i 4@0 5@12\");
        let _: [one::near::Vertex; 3] = [one::near::Corner::ZERO, one::far::Corner::ZERO, one::many::Corner::ZERO];
        assert_eq!(one::far::VERTEX_BUFFERS, [one::far::CORNER_BUFFER]);
        assert_eq!(layouts(&[one::far::VERTEX_BUFFER]), \"24 1@0 0@8\");
        assert_eq!(layouts(one::many::VERTEX_BUFFERS), \"24 1@0 0@8, 16i 2@0\");
        assert_eq!(layouts(joined::many::VERTEX_BUFFERS), \"36 0@0 1@16 2@20\");
        let _ = (joined::many::Vertex::ZERO.c_at, joined::many::Vertex::ZERO.i_at, joined::near::Corner::ZERO.uv[0] + 1_u16);"));
}

#[test]
fn a_name_that_fits_no_struct_or_several_inputs_is_an_error() {
    let project = Project::with(&[("split.wgsl", WGSL), ("one.wgsl", ONE_STRUCT)]);
    let error = |key, buffer| project.error(|builder| builder.vertex_buffer(key, buffer));
    assert_contains!(
        error("split", VertexBuffer::per_instance("Instanse")),
        "no struct that the stage takes",
        "`Vertex` and `Instance`"
    );
    // Its only struct would otherwise step per instance.
    assert_contains!(error("one::near", VertexBuffer::per_instance("Removed")), "one of `Corner`");
    let ambiguous = VertexBuffer::per_instance("Extra").inputs(["at"]);
    assert_contains!(error("one::many", ambiguous), "`c.at` and `i.at`");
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
    assert_eq!(layouts(VERTEX_BUFFERS).replace('i', \"\"), \"64 0@0 1@12 2@24 3@40 4@56, 96 5@0 6@16 7@32 8@48 9@64 10@72 11@80, 4 12@0\");
    let _ = MeshVertex { position: [0.0; 3], normal: [0.0; 3], skin_joints: [0_u32; 4], skin_weights: [0.0; 4], uv: [0.0; 2] };
    let _ = (Instance { pose: [[0.0; 4]; 4], lods: [[0.0; 2]; 2], uv: [0.0; 4] }, MESH_VERTEX_BUFFER, INSTANCE_BUFFER);";
const AS_COMPILED: &str = "assert_eq!(skinned::set0::BINDINGS.len(), 1);";
const KEPT: &str = "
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
    expect("stepped", "assert!(INSTANCE_BUFFER.per_instance && !MESH_VERTEX_BUFFER.per_instance);");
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
fn parameters_keep_their_inputs_however_they_are_written() {
    require!(tools::slangc().and(tools::dxc()));
    let loose = "float4 main(float3 at : AT, float2 uv : UV) : SV_Position { return uv.xyxy; }";
    let modern = "struct Pair<T> { var at : T; var uv : T; };
        typealias Corner = Pair<float2>;
        struct Out { float4 at : SV_Position; };
        func main(corner : Corner) -> Out { return Out(corner.uv.xyxy); }";
    let project = Project::with(&[
        ("loose.vert.slang", loose),
        ("by_dxc.vs.hlsl", loose),
        ("modern.vert.slang", modern),
    ]);
    project.generate(|builder| builder.strict(true));
    project.check(
        Plain,
        "let _: by_dxc::vert::Vertex = loose::vert::Vertex { at: [0.0; 3], uv: [0.0; 2] };
        let _: modern::vert::Vertex = modern::vert::Corner { at: [0.0; 2], uv: [0.0; 2] };",
    );
}

#[test]
fn parameters_that_only_the_preprocessor_shows_are_learned() {
    require!(tools::compilers().and(tools::slangc()));
    let written = "struct V { float3 unused : UNUSED; float4 at : AT; };
        #define ENTRY(name) float4 name(V v) : SV_Position
        ENTRY(main) { return v.at; }";
    let chosen = "float4 main(float3 unused : UNUSED,
        #if defined(__SLANG__) || defined(VULKAN)
            float4 at : AT
        #else
            float2 dead : DEAD, float4 at : AT
        #endif
        ) : SV_Position { return at; }";
    let listed = "#define INPUTS float3 unused : UNUSED, float4 at : AT
        float4 main(INPUTS) : SV_Position { return at; }";
    let sources =
        [("written.vs.hlsl", written), ("chosen.vs.hlsl", chosen), ("listed.vs.hlsl", listed)];
    let project = Project::with(&sources);
    let check = "for buffer in
        [written::vert::VERTEX_BUFFER, chosen::vert::VERTEX_BUFFER, listed::vert::VERTEX_BUFFER]
    {
        assert!(buffer.attributes.iter().map(|input| input.offset).eq([0, 12]));
    }";
    project.generate(|builder| builder.strict(true).language("*", shader_bindgen::Language::Slang));
    project.check(Plain, check);
    let glslang = tools::on_path("glslangValidator").unwrap();
    let generate = "generate -o shaders.rs --strict --allow=hlsl-without-dxc";
    project.without_dxc((Tool::Glslang, &glslang), generate);
    project.check(Plain, check);
}

#[test]
fn a_module_without_a_record_has_buffers_only_if_it_has_every_input() {
    require!(tools::slangc());
    let source = |result: &str| {
        format!(
            "struct V {{ float4 a : A; uint id : SV_VertexID; float4 b : B; }};
            float4 main(V v) : SV_Position {{ return {result}; }}"
        )
    };
    let project = Project::with(&[
        ("all.vert.slang", &source("v.a + v.b")),
        ("part.vert.slang", &source("v.b")),
    ]);
    project.builder().refresh_spirv().unwrap();
    for record in end_to_end::files_in(&project.path("shaders"), ".record") {
        std::fs::remove_file(record).unwrap();
    }
    let mut command = tools::command_without_compilers();
    command.current_dir(project.path("")).args(["generate", "shaders", "-o", "shaders.rs"]);
    let said = tools::text(&command.output().unwrap());
    assert_eq!(said.matches("may lack inputs").count(), 1, "{said}");
    assert_eq!(project.read("shaders.rs").matches("pub const VERTEX_BUFFERS").count(), 1);
    project.check(Plain, "assert_eq!(all::vert::VERTEX_BUFFER.stride, 32);");

    // The user's own struct gives the stride and the offsets.
    tools::succeed(command.args(["--ash", "--vertex-buffer", "part=Mine,type=crate::Mine"]));
    assert_contains!(project.read("shaders.rs"), "|vertex: &crate::Mine| vertex.b");
}

#[test]
fn permutations_share_the_buffers_of_the_one_that_declares_most() {
    require!(tools::slangc());
    let source = |first: &str, last: &str| {
        format!(
            "struct V {{\n{first}\nfloat4 a; float4 b;\n{last}\n}};
            [shader(\"vertex\")] float4 main(V v) : SV_Position {{ return TINT ? v.a : v.b; }}"
        )
    };
    let tint = "#if TINT\nfloat4 tint;\n#endif";
    let permuted = |builder: Builder| {
        builder.permutations("a.slang", shader_bindgen::Permutations::new().values("TINT", [0, 1]))
    };
    let project = Project::with(&[("a.slang", &source("", tint))]);
    assert_contains!(project.generate(permuted), "pub a: [f32; 4]", "pub tint: [f32; 4]");
    project.write("shaders/a.slang", source(tint, ""));
    assert_contains!(project.error(permuted), "it has `a` at location 0, not 1");
}

#[test]
fn a_slang_matrix_that_overlaps_the_next_input_gets_no_buffers() {
    require!(tools::slangc());
    let source = "struct V { row_major float4x3 pose; float4 at; };
        [shader(\"vertex\")] float4 main(V v) : SV_Position { return float4(mul(v.at, v.pose), 1); }";
    let project = Project::with(&[("a.slang", source)]);
    project.builder().generate().unwrap();
    assert_contains!(
        project.warnings(),
        "`pose` and `at` are both at location 3",
        "remove `row_major`"
    );
}

/// It draws the element in row 0 and column 1 as red, and that in row 1 and column 0 as green.
const CARD: &str = "
    struct Corner { float4 tint : TINT; float2 place : PLACE; };
    struct Out { float4 at : SV_Position; float4 color : COLOR; };
    [shader(\"vertex\")] Out vs(Corner c, float unread : UNREAD, ORDER float2x2 turn : TURN) {
        Out result = { float4(c.place, 0, 1), float4(turn[0][1], turn[1][0], 0, 1) };
        return result;
    }
    [shader(\"fragment\")] float4 fs(Out given) : SV_Target { return given.color; }";

#[test]
fn the_device_reads_declared_inputs_and_runs_the_workgroups_that_are_counted() {
    require!(crate::gpu::device().and(tools::slangc()).and(tools::dxc()).and(tools::compilers()));
    let marking = |layout: &str| {
        format!(
            "#version 450\n{layout}
            layout(binding = 0) buffer Count {{ uint count; }};
            void main() {{ atomicAdd(count, 1); }}"
        )
    };
    let project = Project::with(&[
        ("columns.slang", &CARD.replace("ORDER", "")),
        ("rows.slang", &CARD.replace("ORDER", "row_major")),
        ("dxc.hlsl", &CARD.replace("ORDER", "").replace("fragment", "pixel")),
        ("twice.comp", &marking(TWO_DEFAULTS)),
        ("lanes.wgsl", OVERRIDDEN),
    ]);
    let rust = project.generate(|builder| builder.ash(true).strict(true));
    assert_contains!(rust, "float2x2 turn");
    assert!(!rust.contains("pub struct Overrides"));
    project.run(Vulkan, include_str!("../programs/declared_inputs.rs"));
}

const TWO_DEFAULTS: &str =
    "layout(local_size_x_id = 4) in; layout(constant_id = 4) const uint WIDTH = 64;";
const OVERRIDDEN: &str = "override lanes: u32 = 64;
    @group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
    @compute @workgroup_size(lanes) fn main() { atomicAdd(&count, 1); }";

#[test]
fn a_workgroup_size_that_can_change_has_no_fixed_count() {
    require!(tools::compilers());
    let specialized = format!("#version 450\n{TWO_DEFAULTS} void main() {{}}");
    let project = Project::with(&[("twice.comp", &specialized), ("lanes.wgsl", OVERRIDDEN)]);
    for has_ash in [false, true] {
        let rust = project.generate(|builder| builder.wgpu(true).ash(has_ash));
        assert!(!rust.contains("{exact_workgroups_for"));
        assert_contains!(rust, "WORKGROUP_SIZE: [u32; 3] = [64, 1, 1]");
        assert_eq!(rust.contains("const fn workgroups_for(&self"), !has_ash);
    }
    let rust = project.generate(|builder| builder.specialize("WIDTH", 16));
    assert_contains!(rust, "WORKGROUP_SIZE: [u32; 3] = [16, 1, 1]");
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
        "[unused-dropped]"
    );
    project.generate(|builder| cached(builder).share_set("scene", 0));
    assert!(!project.warnings().contains("set 0"));
    project.generate(|builder| cached(builder).keep_unused(true).strict(true));
    project.check(Plain, "let _: depth::vert::MeshVertex = lit::vert::MeshVertex::ZERO;
        assert_eq!((depth::vert::VERTEX_BUFFERS, depth::set0::BINDINGS.len()), (lit::vert::VERTEX_BUFFERS, 3));");
}

#[test]
fn one_mesh_feeds_a_depth_pass_and_a_lit_pass() {
    require!(crate::gpu::device().and(tools::slangc()));
    let project = two_passes();
    project.generate(|builder| builder.ash(true).share_set("scene", 0).strict(true));
    project.run(Vulkan, include_str!("../programs/two_passes.rs"));
}
