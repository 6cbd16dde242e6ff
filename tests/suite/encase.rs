//! Generated structs go wherever encase takes a derived one.

use end_to_end::{
    assert_contains, project::Project, random_encase, require, rustc::Libraries, tools,
};
use std::process::Command;

#[test]
fn random_structs_have_the_bytes_of_the_derive() {
    random_encase::check(0, 30).unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn padding_at_the_end_is_no_part_of_a_stride() {
    let shader = "
        struct Gain { value: f32 }
        struct Camera { eye: vec3f }
        struct Lights { count: u32, lights: array<vec4f> }
        @group(0) @binding(0) var<uniform> gain: Gain;
        @group(0) @binding(1) var<uniform> camera: Camera;
        @group(0) @binding(2) var<storage> lights: Lights;
        @fragment fn main() -> @location(0) vec4f {
            return lights.lights[0] * gain.value * camera.eye.x;
        }";
    let project = Project::with(&[("lit.wgsl", shader)]);
    project.generate(|builder| builder.encase(true).pad_to("Camera", 256));
    project.check(
        Libraries::Encase,
        "
        fn words<T: encase::ShaderType + encase::internal::WriteInto>(value: T) -> Vec<u32> {
            let bytes: Vec<u8> = encase::StorageBuffer::<()>::content_of(&value).unwrap();
            bytes.chunks(4).map(bytemuck::pod_read_unaligned).collect()
        }
        assert_eq!((size_of::<lit::Gain>(), size_of::<lit::Camera>()), (16, 256));
        let gain = lit::Gain { value: f32::from_bits(7), ..Default::default() };
        assert_eq!(words(vec![gain; 3]), [7; 3]);
        assert_eq!(words(vec![lit::Camera::ZERO; 2]).len(), 8);

        let header = lit::Lights { count: 9, ..Default::default() };
        let empty = support::WithTail { header, elements: Vec::new() };
        assert_eq!(words(empty), [9, 0, 0, 0, 0, 0, 0, 0]);

        #[derive(encase::ShaderType)]
        struct Own { header: lit::Lights, #[shader(size(runtime))] lights: Vec<[u32; 4]> }
        assert_eq!(words(Own { header, lights: vec![[1; 4]] }), [9, 0, 0, 0, 1, 1, 1, 1]);
        ",
    );
    project.lint(Libraries::Encase);
}

#[test]
fn a_struct_that_is_laid_out_by_other_rules_is_kept_from_encase() {
    require!(tools::compilers());
    let shader = "#version 450
        #extension GL_EXT_scalar_block_layout : require
        struct Tight { vec3 a; vec3 b; };
        struct Spaced { float x; };
        struct Plain { vec3 p; float q; };
        layout(binding = 0, scalar) buffer A { Tight tight[]; };
        layout(binding = 1, std140) uniform B { Spaced spaced[2]; };
        layout(binding = 2, std430) buffer C { Plain plain[]; };
        void main() { plain[0].q = tight[0].b.x + spaced[1].x; }";
    let project = Project::with(&[("mixed.comp", shader)]);
    let rust = project.generate(|builder| builder.encase(true));
    assert_contains!(
        project.warnings(),
        "`Tight` lacks encase's traits: the offset of `b` is 12, and would be 16 in WGSL",
        "`Spaced` lacks encase's traits: an array's stride is 16, and would be 4 in WGSL",
        "`B` lacks encase's traits"
    );
    let calls = rust.split("support::shader_type!(").skip(1);
    let names: Vec<_> = calls.map(|call| call.split(',').next().unwrap().trim()).collect();
    assert_eq!(names, ["Plain"]);
    let error = project.error(|builder| builder.derive("encase::ShaderType"));
    assert_contains!(error, "set `encase(true)`");
}

#[test]
fn a_bevy_app_needs_bytemuck_only_if_it_lists_it() {
    let shader = "
        struct Counts { total: u32, each: array<array<u32, 2>> }
        @group(0) @binding(0) var<storage> counts: Counts;";
    let project = Project::with(&[("tally.wgsl", shader)]);
    project.write("shaders.rs", "");
    let script = r#"fn main() {
        shader_bindgen::Builder::new("shaders").bevy(true).crate_path("encase", "encase").generate().unwrap();
    }"#;
    let script = project.build(Libraries::All, script).unwrap();
    let generate = |manifest: &str| {
        project.write("Cargo.toml", manifest);
        let folder = project.path("");
        let mut build = Command::new(&script);
        build
            .current_dir(&folder)
            .env("OUT_DIR", project.path("out"))
            .env("CARGO_MANIFEST_DIR", &folder);
        assert_contains!(tools::succeed(&mut build), "Cargo.toml\n");
        let rust = project.read("out/shaders.rs");
        project.write("shaders.rs", &rust);
        rust
    };
    assert_contains!(generate("[dependencies]\nbytemuck = '1'"), "::bytemuck::Pod for Counts");
    assert!(!generate("[dependencies]\nbevy = '0.19'").contains("::bytemuck"));
    project.check(
        Libraries::Encase,
        "let value = support::WithTail { header: tally::Counts { total: 1 }, elements: vec![[2, 3]] };
        let bytes: Vec<u8> = encase::StorageBuffer::<()>::content_of(&value).unwrap();
        assert_eq!(bytes, [1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0]);
        assert_eq!(tally::Counts::split(&bytes), Ok((&value.header, &value.elements[..])));
        assert_eq!(tally::Counts::split(&bytes[1..]), Err(support::ViewError::MISALIGNED));
        assert_eq!(encase::StorageBuffer::new(bytes).create().ok(), Some(value));",
    );
}
