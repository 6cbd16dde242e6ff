//! Generated code on a Vulkan device.

use crate::pipelines::glsl;
use end_to_end::{
    assert_contains,
    project::Project,
    random_blocks::{Block, Language, Member, Struct, Type, Usage},
    require,
    round_trip::{self, Case},
    rustc::Libraries,
    tools,
};
use headless_vulkan::Gpu;
use quote::ToTokens;
use shader_bindgen::VertexBuffer;

pub fn device() -> Result<Gpu, String> {
    tools::compilers()?;
    Gpu::new(true).map_err(|cause| format!("Vulkan with its validation layer ({cause})"))
}

#[test]
fn five_hundred_random_blocks_come_back() {
    require!(device().and(tools::slangc()).and(tools::dxc()));
    let cases: Vec<Case> = (0..50).map(Case::random).collect();
    round_trip::check(&cases, |code| code).unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn their_hlsl_comes_back_from_the_other_compiler_too() {
    require!(device().and(tools::dxc()));
    let hlsl = (0..50).map(Case::random).filter(|case| case.language == Language::Hlsl);
    let cases: Vec<Case> = hlsl.map(|case| Case { uses_dxc: !case.uses_dxc, ..case }).collect();
    round_trip::check(&cases, |code| code).unwrap_or_else(|failure| panic!("{failure}"));
}

/// Removes each `const _`.
fn remove_assertions(items: &mut Vec<syn::Item>) {
    items.retain(|item| !matches!(item, syn::Item::Const(constant) if constant.ident == "_"));
    for item in items {
        if let syn::Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) = item {
            remove_assertions(items);
        }
    }
}

#[test]
fn the_round_trip_can_fail() {
    require!(device());
    let member = |name: &str, ty| Member { name: name.into(), ty, row_major: false, offset: None };
    let members = vec![
        member("a", Type::Vector("f32", 1)),
        member("b", Type::Vector("f32", 4)),
        member("m", Type::Matrix { scalar: "f32", columns: 3, rows: 3 }),
        member("n", Type::Array(Box::new(Type::Vector("u32", 1)), 2)),
    ];
    let block = Block {
        usage: Usage::Uniform,
        rule: "std140",
        fields: Struct { name: "S".into(), members },
        tail: None,
    };
    let cases = [Case { seed: 9, language: Language::Glsl, uses_dxc: false, blocks: vec![block] }];
    // The generated assertions would stop these faults before the GPU saw them.
    let tampered = |old: &'static str, new: &'static str| {
        move |code: String| {
            let mut file = syn::parse_file(&code).unwrap();
            remove_assertions(&mut file.items);
            // Tokens print in one way, whatever their white space was.
            let code = file.to_token_stream().to_string();
            code.replace(old, new)
        }
    };
    assert_eq!(round_trip::run(&cases, tampered("", "")), Ok(vec![]));
    for (old, new) in
        [("Pad < 12", "Pad < 8"), ("pad (fields . m", "pad (support::transpose(fields.m)")]
    {
        assert_eq!(round_trip::run(&cases, tampered(old, new)), Ok(vec![(0, 0)]), "{new}");
    }
    let report =
        round_trip::check(&cases, tampered("Padded < u32 , 12", "Padded < u32 , 8")).unwrap_err();
    assert_contains!(report, "from seed 9", "uniform S { float a; uint n[2]; }");
}

#[test]
fn every_cases_layout_is_created_without_a_message() {
    require!(device());
    let project = Project::copy_of("tests/cases");
    // The lone fragment shaders get a vertex shader, so that they have layouts.
    // It feeds none of them, which does not matter to a layout.
    project.write("shaders/plain.vert", "#version 450\nvoid main() {}");
    let lone = ["kernel.frag", "words.frag", "walk.frag", "heap.frag", "lamp.frag.hlsl"];
    project.generate(|builder| {
        lone.iter()
            .fold(builder, |builder, file| builder.pipeline(&file[..4], ["plain.vert", file]))
            .ash(true)
            .allow(shader_bindgen::WarningKind::StageInterface)
            .array_bound("flats", 8)
    });
    // `classic::globals` needs 11 sets, which few devices have; `classic::loose` is for OpenGL.
    let pipelines = "kern, word, walk, heap, lamp, awkward_names::paths, buffer_reference_cycle::graph, hlsl_packing::tail, matrix_majorness::bones,
        one_struct_two_layouts::waves, push_constant_range::overlay, runtime_array_tail::swarm, scalar_small_types::ledger, shared_include::terrain,
        spec_constant_length::bins, vertex_inputs::crowd";
    project.check(
        Libraries::Vulkan,
        &format!(
            "
        let gpu = headless_vulkan::Gpu::new(true).unwrap();
        macro_rules! create {{ ($($($path:ident)::+),*) => {{ $(unsafe {{
            let sets = gpu.keep($($path)::+::for_ash::create_set_layouts(&gpu.device));
            gpu.keep($($path)::+::for_ash::create_pipeline_layout(&gpu.device, &sets));
        }})* }} }}
        create!({pipelines});
        if gpu.limits.max_bound_descriptor_sets > 10 {{ create!(classic::globals); }}
        assert_eq!((heap::for_ash::SET0_BINDINGS[0].descriptor_count, gpu.finish()), (8, vec![]));"
        ),
    );
}

/// A compute shader fills a storage buffer, which the graphics shaders of the same stem draw as
/// vertices. A second pipeline shares their layout.
fn scene() -> Project {
    let frame = "layout(set = 0, binding = 0) uniform Frame { float red; mat3 m; } frame;";
    glsl(&[
        ("scene.comp", "layout(local_size_x = 2) in; struct Corner { vec2 at; uint color; };
            layout(binding = 0) buffer Corners { uint count; Corner corners[]; } mesh;
            layout(push_constant) uniform Fill { uint color; vec3 scale; } fill;
            void main() { uint i = gl_GlobalInvocationID.x; if (i < mesh.count) mesh.corners[i] = Corner(vec2(i & 1u, i >> 1) * fill.scale.z - 1.0, fill.color); }"),
        ("scene.vert", "layout(location = 0) in vec4 at; layout(location = 1) in vec4 color; layout(location = 0) out vec4 tint; void main() { gl_Position = at; tint = color; }"),
        ("scene.frag", &format!("{frame} layout(set = 2, binding = 0) uniform texture2D image; layout(set = 2, binding = 1) uniform sampler nearest;
            layout(location = 0) in vec4 tint; layout(location = 0) out vec4 pixel;
            void main() {{ pixel = vec4(frame.red, tint.g, texture(sampler2D(image, nearest), vec2(0.5)).b, frame.m[2][1]); }}")),
        ("other.comp", &format!("{frame} layout(set = 0, binding = 1) buffer Out {{ float copy; }} result; void main() {{ result.copy = frame.m[2][1]; }}")),
    ])
}

fn corners() -> VertexBuffer {
    VertexBuffer::per_vertex("Corner")
        .existing_type("crate::shaders::scene::comp::Corner")
        .format("color", "unorm8x4")
}

#[test]
fn ash_draws_what_the_cpu_expects() {
    require!(device());
    let project = scene();
    project.generate(|builder| {
        builder
            .strict(true)
            .ash(true)
            .vertex_buffer("scene", corners())
            .share_layout(["scene", "other"])
            .dynamic_buffer("frame")
    });
    project.run(Libraries::Vulkan, include_str!("../programs/scene_ash.rs"));
}

#[test]
fn wgpu_draws_what_the_cpu_expects() {
    require!(device());
    let project = scene();
    project.copy(&end_to_end::repository("tests/dialects"), "shaders/dialects");
    project.write("shaders/kinds.wgsl", include_str!("../programs/kinds.wgsl"));
    project.generate(|builder| {
        let builder = builder
            .exclude("dialects/*.slang")
            .wgpu(true)
            .optimize(true)
            .vertex_buffer("scene", corners());
        builder.share_layout(["scene", "other"]).dynamic_buffer("scene::frame")
    });
    let output = tools::succeed(
        std::process::Command::new(
            project
                .build(Libraries::All, include_str!("../programs/scene_wgpu.rs"))
                .unwrap_or_else(|errors| panic!("{errors}")),
        )
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
        // wgpu writes private variables with offsets itself, and its own messenger ignores this.
        .env("VK_LAYER_MESSAGE_ID_FILTER", "VUID-StandaloneSpirv-None-10684"),
    );
    assert_eq!(output, "", "the validation layer prints its messages");
}
