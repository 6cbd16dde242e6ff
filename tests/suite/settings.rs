//! Builder settings that change generated code.

use crate::pipelines::glsl;
use end_to_end::{
    assert_contains, project::Project, repository, require, rustc::Libraries::*, tools,
};
use shader_bindgen::{Builder, Math, VertexBuffer};

const MATRICES: &str = "layout(binding = 0) uniform U { mat4 a; mat3 b; layout(row_major) mat3 c; vec3 d; float e; vec2 f[2]; } u;
    layout(binding = 1) buffer Points { vec3 points[]; };";

#[test]
fn math_types_reach_the_shaders_bytes() {
    require!(tools::compilers());
    let project = glsl(&[("a.comp", MATRICES)]);
    for (math, matrix, field) in [
        (Math::Glam, "glam::Mat3::from_cols_array_2d(&COLUMNS)", "glam::Mat4"),
        (Math::Nalgebra, "nalgebra::Matrix3::from(COLUMNS)", "nalgebra::Matrix4<f32>"),
        (Math::Mint, "mint::ColumnMatrix3::from(COLUMNS)", "mint::ColumnMatrix4<f32>"),
    ] {
        project.generate(|builder| builder.math(math));
        let by_row = if math == Math::Mint { "m.into()" } else { "m" };
        project.check(All, &format!("
            const COLUMNS: [[f32; 3]; 3] = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]];
            let (m, zero): (_, {field}) = ({matrix}, a::U::ZERO.a);
            let fields = a::UFields {{ a: zero, b: m, c: {by_row}, d: [1.0, 2.0, 3.0].into(), e: 4.0, f: [[5.0, 6.0].into(); 2] }};
            let block = a::U::new(fields);
            assert_eq!(a::UFields::from(block), fields);
            let floats: &[f32] = &bytemuck::cast_slice(bytemuck::bytes_of(&block))[16..];
            assert_eq!(floats[..8], [1.0, 2.0, 3.0, 0.0, 4.0, 5.0, 6.0, 0.0]);
            assert_eq!(floats[12..20], [1.0, 4.0, 7.0, 0.0, 2.0, 5.0, 8.0, 0.0]);
            assert_eq!(floats[24..34], [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 0.0, 0.0, 5.0, 6.0]);
            fn is_pod<E: bytemuck::Pod>(_: support::Buffer<[E]>) {{}}
            is_pod(a::POINTS);"));
    }
}

#[test]
fn a_matrix_of_rows_has_a_type_of_its_own() {
    require!(tools::compilers());
    let source = "layout(binding = 0, row_major) uniform U { mat4 a; mat3 b[2]; mat2x3 c; } u;
        layout(binding = 1, row_major) buffer Poses { mat4 poses[]; };
        layout(binding = 2, row_major) buffer Turns { mat3 turns[]; };";
    let project = glsl(&[("a.comp", source)]);
    let program = "use support::{Buffer, RowMajor};
        let rows = RowMajor([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]]);
        let fields = a::UFields { a: RowMajor([[0.0; 4]; 4]), b: [rows; 2], c: RowMajor([[0.5; 2]; 3]) };
        let block = a::U::new(fields);
        assert_eq!(a::UFields::from(block), fields);
        assert_eq!(bytemuck::cast::<_, [f32; 52]>(block)[28..36], [1.0, 2.0, 3.0, 0.0, 4.0, 5.0, 6.0, 0.0]);
        assert_eq!(serde_json::from_str::<a::U>(&serde_json::to_string(&block).unwrap()).unwrap(), block);
        assert!(serde_json::to_string(&fields).unwrap().contains(\"[[[1.0,2.0,3.0],\"));
        let _: Buffer<[RowMajor<[[f32; 4]; 4]>]> = a::POSES;
        assert_eq!(a::TURNS.bytes(&[bytemuck::Zeroable::zeroed(); 2]).len(), 96);";
    for derive_pod in [false, true] {
        project.generate(|builder| {
            builder.derive("serde::Serialize").derive("serde::Deserialize").derive_pod(derive_pod)
        });
        project.check(All, program);
    }
    let for_columns = "let mut u = a::U::ZERO;\nu.a = [[0.0; 4]; 4].into();\nu.a[3][0] = 1.0;";
    let errors = project.compile_error(All, for_columns);
    assert_contains!(errors, "From<[[{float}; 4]; 4]>` is not", "cannot index into");
}

#[test]
fn a_matrix_is_stored_as_it_is_only_if_that_is_asked_for() {
    require!(tools::compilers());
    let project = glsl(&[("known.comp", MATRICES)]);
    let hlsl = "[[vk::binding(0)]] cbuffer In { row_major float4x4 rows; float4x4 columns; };
        float4 main() : SV_Target { return rows[0] + columns[0]; }";
    project.write("lost.hlsl", hlsl);
    let flags = "-x hlsl -fshader-stage=frag -O lost.hlsl -o shaders/lost.spv".split(' ');
    tools::succeed(std::process::Command::new("glslc").args(flags).current_dir(project.path("")));
    let lost = |ty: &str| {
        format!(
            "let _: [{ty}; 2] = [lost::Set0Binding0::ZERO.at_0, lost::Set0Binding0::ZERO.at_64];"
        )
    };
    project.generate(|builder| builder.math(Math::Glam));
    project.check(All, &lost("[[f32; 4]; 4]"));

    project.generate(|builder| builder.math(Math::Glam).matrices_as_stored(true));
    let stored =
        "let c = glam::Mat3::from_cols_array(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]);
        let block = known::U::new(known::UFields { c, ..known::U::ZERO.into() });
        let floats: &[f32] = bytemuck::cast_slice(bytemuck::bytes_of(&block));
        assert_eq!(floats[28..36], [1.0, 2.0, 3.0, 0.0, 4.0, 5.0, 6.0, 0.0]);";
    project.check(All, &(lost("glam::Mat4") + stored));
}

#[test]
fn every_mode_compiles_for_every_case() {
    require!(tools::compilers().and(tools::slangc()));
    let project = Project::copy_of("tests/cases");
    project.copy(&repository("tests/dialects"), "shaders/dialects");
    for seed in 0..4 {
        project.write(
            &format!("shaders/random{seed}.comp"),
            end_to_end::round_trip::Case::random(seed).source(),
        );
    }
    for (math, derive_pod) in [
        (Math::Glam, false),
        (Math::Mint, false),
        (Math::Nalgebra, false),
        (Math::Glam, true),
        (Math::Mint, true),
    ] {
        project.generate(|builder| {
            builder
                .math(math)
                .half(math == Math::Glam)
                .bool32(true)
                .derive_pod(derive_pod)
                .cache_dir(project.path("cache"))
        });
        let attribute = if derive_pod { "#![forbid(unsafe_code)]" } else { "" };
        project.run(All, &format!("{attribute}\nfn main() {{ assert_eq!(shaders::classic::walk::frag::SPIRV[0], 0x0723_0203); }}"));
    }
}

#[test]
fn mapped_types_are_checked() {
    require!(tools::compilers());
    let project = glsl(&[(
        "a.comp",
        "struct Light { vec3 at; float radius; }; layout(binding = 0) uniform U { Light lights[2]; vec3 tint; } u;",
    )]);
    project.generate(|builder| {
        builder.map_struct("Light", "crate::Mine").map_field("a::U.tint", "glam::Vec3")
    });
    let program = |fields: &str| {
        format!("#[repr(C)] #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)] pub struct Mine {{ {fields} }}
            fn main() {{ let u = shaders::a::U::ZERO; let _: (Mine, glam::Vec3) = (u.lights[1], u.tint); }}")
    };
    project.run(All, &program("at: [f32; 3], radius: f32"));
    assert_contains!(
        project.build(All, &program("radius: f32, at: [f32; 3]")).unwrap_err().replace(' ', ""),
        "offset_of!(Light,at)==0"
    );
    project.generate(|builder| builder.map_field("U.tint", "glam::Vec2"));
    assert_contains!(project.compile_error(All, ""), "assertion failed");
    assert_contains!(
        project.error(|builder| builder.map_struct("Light", "struct {")),
        "is not a Rust type"
    );
    assert_contains!(
        project.error(|builder| builder.map_struct("Lihgt", "X")),
        "\"Lihgt\", which matches nothing"
    );
}

#[test]
fn renames_derives_and_specialization() {
    require!(tools::compilers());
    let project = glsl(&[(
        "2d.comp",
        "layout(constant_id = 3) const uint N = 2u; layout(binding = 0) uniform UBO { vec3 a; float b[N]; } ubo;",
    )]);
    project.generate(|builder| {
        let builder = builder
            .rename("2d", "flat")
            .rename("flat::UBO", "Settings")
            .rename("ubo", "settings")
            .rename("UBO.a", "axis");
        builder.specialize("N", 3).derive("serde::Serialize")
    });
    let printed = project.run(All, "use shaders::flat;
        fn main() { println!(\"{} {} {} {:?}\", serde_json::to_string(&flat::Settings::ZERO.axis).unwrap(), flat::SETTINGS.size(), flat::N, flat::SPIRV); serde_json::to_string(&flat::Settings::ZERO).unwrap(); }");
    let words: Vec<u32> =
        serde_json::from_str(printed.strip_prefix("[0.0,0.0,0.0] 64 3 ").unwrap()).unwrap();
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    assert_eq!(spirv_reflect_core::reflect(&bytes).unwrap().spec_constants()[0].default_bits, 3);
    assert_contains!(project.error(|builder| builder.specialize("N", -1)), "does not fit");
}

#[test]
fn vertex_inputs_split_pack_and_come_from_existing_structs() {
    require!(tools::compilers());
    let inputs = "layout(location = 0) in vec4 position; layout(location = 1) in vec4 color; layout(location = 2) in dvec3 far;
        layout(location = 4) in mat2 turn; layout(location = 6) in vec2 uv; layout(location = 6, component = 2) in float glow;";
    let project = glsl(&[("a.vert", inputs)]);
    let mesh = VertexBuffer::per_vertex("Mesh")
        .inputs(["position", "color"])
        .existing_type("crate::Mesh")
        .field("position", "at")
        .format("color", "unorm8x4");
    project.generate(|builder| {
        builder
            .vertex_buffer("a", mesh.clone())
            .vertex_buffer("a", VertexBuffer::per_instance("Instance").inputs(["turn"]))
    });
    let program = "#[repr(C)] pub struct Mesh { pub spare: u64, pub color: [u8; 4], pub at: [f32; 3] }
        fn main() {
            use shaders::a::vert::*;
            let _ = (Instance { turn: [[0.0; 2]; 2] }, Vertex::new(VertexFields { far: [0.0; 3], uv_glow: [0.0; 3] }));
            let all: Vec<_> = VERTEX_BUFFERS.iter().map(|b| (b.stride, b.per_instance, b.attributes.iter().map(|a| (a.location, a.format.raw(), a.offset)).collect::<Vec<_>>())).collect();
            assert_eq!(all, [(40, false, vec![(2, 118, 0), (6, 106, 24)]), (24, false, vec![(0, 106, 12), (1, 37, 8)]), (16, true, vec![(4, 103, 0), (5, 103, 8)])]);
        }";
    project.run(Plain, program);
    assert_contains!(
        project.build(Plain, &program.replace("at: [f32; 3]", "at: [u32; 3]")).unwrap_err(),
        "cannot feed a vertex input of `f32`"
    );
    assert_contains!(
        project.build(Plain, &program.replace("[u8; 4]", "[u8; 2]")).unwrap_err(),
        "not as large as its format"
    );
    assert_contains!(
        project
            .error(|builder| builder.vertex_buffer("a", mesh.clone().format("color", "uint8x4"))),
        "cannot feed `color`"
    );
    assert_contains!(
        project.error(|builder| builder.vertex_buffer("a", mesh.clone().inputs(["colour"]))),
        "the inputs are `position`"
    );
}

#[test]
fn binding_settings_change_only_what_they_name() {
    require!(tools::compilers());
    let resources =
        "layout(binding = 0) uniform texture2D image; layout(binding = 1) uniform sampler how;
        layout(binding = 2) uniform texture2D other; layout(binding = 3) uniform sampler spare[2];";
    let project = glsl(&["plain.comp", "exact.comp", "depth.comp"].map(|name| (name, resources)));
    project.generate(|builder| {
        let builder = builder.ash(true).wgpu(true).partially_bound("exact::spare");
        let builder = builder.non_filtering("exact::image").non_filtering("exact::how");
        builder.depth_comparison("depth::image").depth_comparison("depth::how")
    });
    project.check(All, "
        use wgpu::{BindingType::*, SamplerBindingType::*, TextureSampleType::*};
        let types = |entries: &[wgpu::BindGroupLayoutEntry]| entries.iter().map(|entry| entry.ty).collect::<Vec<_>>();
        let texture = |sample_type| Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false };
        let with = |image, how| [texture(image), Sampler(how), texture(Float { filterable: false }), Sampler(Filtering)];
        assert_eq!(types(plain::for_wgpu::SET0_ENTRIES), with(Float { filterable: false }, Filtering));
        assert_eq!(types(exact::for_wgpu::SET0_ENTRIES), with(Float { filterable: false }, NonFiltering));
        assert_eq!(types(depth::for_wgpu::SET0_ENTRIES), with(Depth, Comparison));
        assert_eq!(exact::for_ash::SET0_BINDING_FLAGS.map(|flags| flags.as_raw()), [0, 0, 0, 4]);");
    for setting in [Builder::non_filtering, Builder::depth_comparison, Builder::partially_bound] {
        assert_contains!(
            project.error(|builder| setting(builder, "imgae")),
            "\"imgae\", which matches nothing"
        );
    }
}
