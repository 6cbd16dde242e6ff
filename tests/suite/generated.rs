//! What users can write against generated code, and what must stop compiling.

use end_to_end::{
    assert_contains, project::Project, repository, require, rustc::Libraries::*, tools,
};

/// A program as users write them: it must keep compiling and passing.
#[test]
fn a_program_against_the_cases() {
    require!(tools::compilers());
    let project = Project::copy_of("tests/cases");
    project.generate(|builder| builder);
    project.run(Plain, include_str!("../programs/against_cases.rs"));
}

const BLOCKS: &str = "#version 450
    layout(binding = 0) uniform Light { vec3 position; float radius; vec3 color; } light;
    layout(binding = 1) uniform Fog { vec3 position; float radius; vec3 color; } fog;
    void main() {}";
const USE: &str = "fn upload<T: bytemuck::Pod>(_: support::Buffer<T>, _: &T) {}
    const LIGHT: a::Light = a::Light::new(a::LightFields { position: [0.0; 3], radius: 2.0, color: [1.0; 3] });
    upload(a::LIGHT, &LIGHT);";

#[test]
fn stale_rust_does_not_compile() {
    require!(tools::compilers());
    let generated = |source: &str| {
        let project = Project::with(&[("a.comp", source)]);
        project.generate(|builder| builder);
        project
    };
    generated(BLOCKS).check(Plain, USE);
    assert_contains!(
        generated(BLOCKS).compile_error(Plain, &USE.replace("a::LIGHT", "a::FOG")),
        "expected `&Fog`, found `&Light`"
    );
    for (old, new, error) in [
        ("float radius", "uint radius", "expected `u32`, found floating-point"),
        ("float radius", "float range", "has no field named `radius`"),
        ("vec3 color;", "vec3 color; float glow;", "missing field `glow`"),
    ] {
        assert_contains!(generated(&BLOCKS.replacen(old, new, 1)).compile_error(Plain, USE), error);
    }
}

#[test]
fn a_wrong_layout_stops_the_build_and_names_the_field() {
    require!(tools::compilers());
    let project = Project::with(&[("a.comp", BLOCKS)]);
    let rust = project.generate(|builder| builder);
    for (old, new, error) in [
        ("pub position: [f32; 3]", "pub position: [u8; 8]", "offset_of!(Light, radius), 12"),
        ("pub radius: f32", "pub radius: [f32; 2]", "offset_of!(Light, color), 16"),
        ("support::Pad<4>", "support::Pad<8>", "size_of::<Light>(), 32"),
    ] {
        project.write("shaders.rs", rust.replace(old, new));
        assert_contains!(project.compile_error(Plain, ""), "assertion failed", error);
    }
}

/// The impls are written out in several ways, so each is held to what a derive does.
#[test]
fn debug_prints_what_its_derive_would_and_constants_are_patterns() {
    require!(tools::compilers());
    let source = "#version 450
        #extension GL_EXT_scalar_block_layout : require
        layout(binding = 0) uniform Few { float type; vec2 at; } few;
        layout(binding = 1) uniform Many { uint a, b, c, d, e, f, g; } many;
        layout(binding = 2, scalar) buffer Tight { uint a, b, c, d, e, f, g; layout(offset = 32) double h; uint i; } tight;
        layout(binding = 3) buffer Huge { uint a; uint all[20000]; } huge;
        void main() {}";
    let project = Project::with(&[("a.comp", source)]);
    project.generate(|builder| builder);
    project.check(
        Plain,
        "macro_rules! same { ($name:ident { $($field:ident: $ty:ty = $value:expr),* } $($rest:tt)*) => {{
            #[derive(Debug)] #[allow(dead_code)] struct $name { $($field: $ty),* }
            let (ours, derived) = (a::$name { $($field: $value,)* $($rest)* }, $name { $($field: $value),* });
            assert_eq!(format!(\"{0:?} {0:#x?}\", Clone::clone(&ours)), format!(\"{0:?} {0:#x?}\", derived));
        }} }
        same!(Few { r#type: f32 = 1.5, at: [f32; 2] = [2.0, 3.0] } ..a::Few::default());
        same!(FewFields { r#type: f32 = 1.5, at: [f32; 2] = [2.0, 3.0] });
        same!(ManyFields { a: u32 = 11, b: u32 = 12, c: u32 = 13, d: u32 = 14, e: u32 = 15, f: u32 = 16, g: u32 = 17 });
        same!(Tight { a: u32 = 1, b: u32 = 2, c: u32 = 3, d: u32 = 4, e: u32 = 5, f: u32 = 6, g: u32 = 7, h: f64 = 8.5, i: u32 = 9 } ..a::Tight::ZERO);
        same!(Huge { a: u32 = 1, all: [u32; 20000] = [2; 20000] });
        const FIELDS: a::FewFields = a::FewFields { r#type: 0.0, at: [0.0; 2] };
        assert!(matches!(a::FewFields::from(a::Few::default()), FIELDS));",
    );
}

#[test]
fn a_slice_of_another_stride_does_not_compile() {
    let source = "@group(0) @binding(0) var<storage> points: array<vec3f>;
        @compute @workgroup_size(1) fn main() { _ = points[0]; }";
    let project = Project::with(&[("a.wgsl", source)]);
    project.generate(|builder| builder);
    assert_contains!(
        project.compile_error(Plain, "a::POINTS.bytes(&[[1.0_f32; 3]; 2]);"),
        "expected `&[Padded<[f32; 3], 4>]`"
    );
    // WGSL puts a `vec3f` every 16 bytes.
    project.check(Plain, "let points = [[1.0_f32; 3]; 2].map(Into::into);
        assert_eq!(bytemuck::cast_slice::<u8, f32>(a::POINTS.bytes(&points)), [1.0, 1.0, 1.0, 0.0].repeat(2));");
}

#[test]
fn one_struct_under_several_layouts_converts() {
    require!(tools::compilers());
    let source = "#version 450
        struct Inner { float a[2]; }; struct Outer { Inner inner[2]; mat2 m; };
        layout(binding = 0) uniform U { Outer o; float x; } u;
        layout(binding = 1) buffer S { Outer o; float x; } s;
        layout(binding = 2, row_major) buffer R { Outer o; float x; } r;
        void main() {}";
    let project = Project::with(&[("a.comp", source)]);
    project.generate(|builder| builder);
    let outer = "a::OuterUniform::new(a::OuterUniformFields { inner: [a::InnerUniform::new(a::InnerUniformFields { a: [1.0, 2.0] }); 2], m: [[3.0, 4.0], [5.0, 6.0]] })";
    project.check(Plain, &format!("assert_eq!(bytemuck::cast::<_, [f32; 8]>(a::OuterS::from({outer})), [1.0, 2.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);"));
    assert_contains!(
        project.compile_error(Plain, &format!("let _ = a::OuterR::from({outer});")),
        "expected `OuterR`"
    );
}

#[test]
fn huge_blocks_stay_off_the_stack() {
    require!(tools::compilers());
    let project = Project::with(&[(
        "a.comp",
        "#version 450\nlayout(binding = 0) buffer Big { uint n; vec3 v[1000000]; } big;\nvoid main() {}",
    )]);
    project.generate(|builder| builder);
    project.check(Plain, "
        let mut words = vec![0_u32; size_of::<a::Big>() / 4];
        a::Big::view_mut(bytemuck::cast_slice_mut(&mut words)).unwrap().v[999_999][2] = 1.0;
        assert_eq!(words[4_000_002], 1_f32.to_bits());
        assert_eq!(a::Big::view(&bytemuck::cast_slice(&words)[4..]).err(), Some(support::ViewError::TOO_SHORT));");
}

#[test]
fn hostile_text_stays_text() {
    require!(tools::compilers());
    let name = "a\\\"; }\n*/ compile_error!(\\\"\\\"); \u{202e}`\ncargo:rustc-cfg=x\r\\\\";
    let names = format!(
        "OpName %Block \"{name}\"\nOpName %block \"{name}\"\nOpMemberName %Block 0 \"{name}\"\nOpMemberDecorate %Block 0 Offset 20000"
    );
    let project = Project::with(&[(
        "b.comp",
        "#version 450\n// ```\n// panic!()\n//     [link] <b> \u{202e}\nlayout(binding = 0) uniform B { float x; };\nvoid main() {}",
    )]);
    project.write(
        "shaders/q\"\n*\u{202e}/x\ncargo:y\r.spv",
        crate::modules::with_block(&names, "%Block = OpTypeStruct %float"),
    );
    project.generate(|builder| builder.ash(true).wgpu(true));
    project.lint(All);
    project.generate(|builder| builder);
    let warnings = project.warnings();
    assert!(
        warnings.contains("\\ncargo:rustc")
            && !warnings.contains("\ncargo:")
            && !warnings.contains(['\r', '\u{202e}']),
        "{warnings}"
    );
    // The comment's code would fail if it became a doctest.
    end_to_end::rustc::compile(Plain, "rustdoc", &project.path("lib.rs"), &["--test"]).unwrap();
}

#[test]
fn awkward_file_names_and_deep_folders_give_modules() {
    require!(tools::compilers());
    let names = [
        "support.comp",
        "type.comp",
        "2d-blur.comp",
        "2d_blur.comp",
        "u32.comp",
        "core/set0.comp",
        "core/comp.comp",
        "core.comp",
        "types/self.comp",
    ];
    let deep = format!("{}x.comp", "a_folder_with_a_long_name/".repeat(24));
    let source = include_str!("../cases/runtime-array-tail/swarm.comp");
    let project = Project::with(
        &names.iter().chain([&&*deep]).map(|name| (*name, source)).collect::<Vec<_>>(),
    );
    project.generate(|builder| builder.ash(true).wgpu(true));
    project.lint(All);
    project.check(All, "let _ = [support_::SWARM, r#type::SWARM, _2d_blur::SWARM, _2d_blur_2::SWARM, shaders::core::set0_::SWARM, shaders::core::SWARM, types_::self_::SWARM];");
}

/// Checked with `rustc` alone, on the oldest Rust that generated code supports.
#[test]
fn layouts_hold_on_the_oldest_rust_and_a_32_bit_target() {
    let rustc = require!(tools::compilers().and(tools::from_variable("OLDEST_RUST"))).join("rustc");
    let project = Project::copy_of("tests/cases");
    project.copy(&repository("tests/dialects"), "shaders/dialects");
    project.generate(|builder| builder.exclude("*.slang"));
    let metadata =
        tools::succeed(tools::cargo(&repository(""), "").args(["metadata", "--format-version=1"]));
    let metadata: serde_json::Value = serde_json::from_str(&metadata).unwrap();
    let bytemuck = metadata["packages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|package| package["name"] == "bytemuck")
        .unwrap();
    let check = |flags: &[&str]| {
        let mut command = std::process::Command::new(&rustc);
        tools::succeed(
            command
                .current_dir(project.path(""))
                .args(["--crate-type=lib", "--emit=metadata", "--target=i686-linux-android"])
                .args(flags),
        )
    };
    check(&[
        bytemuck["targets"][0]["src_path"].as_str().unwrap(),
        "--crate-name=bytemuck",
        "--edition=2018",
        "--cap-lints=allow",
    ]);
    project.write("lib.rs", "#![no_std]\nconst _: () = assert!(align_of::<f64>() == 4);\npub mod shaders { include!(\"shaders.rs\"); }");
    check(&["lib.rs", "--edition=2021", "--extern=bytemuck=libbytemuck.rmeta", "-Dwarnings"]);
}
