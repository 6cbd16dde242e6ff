//! Generated code fits an engine's sizes, derives, crates and `support`.

use end_to_end::{
    assert_contains,
    project::Project,
    rustc::{Libraries, compile},
};
use shader_bindgen::{Builder, Math};
use std::path::{Path, PathBuf};

const SCENE: &str = "
    struct Camera { view: mat4x4f, gain: f32 }
    struct Light { color: vec3f }
    struct Lights { count: u32, lights: array<Light> }
    struct Taps { count: u32, offsets: array<vec3f, 2> }
    @group(0) @binding(0) var<uniform> camera: Camera;
    @group(0) @binding(1) var<storage> lights: Lights;
    @group(0) @binding(2) var<storage, read_write> taps: Taps;
    @compute @workgroup_size(8) fn main() { taps.offsets[0] = lights.lights[0].color * camera.gain; }";

/// Checks a project's output as the crate `engine`, beside some code.
fn engine(project: &Project, libraries: Libraries, code: &str) -> PathBuf {
    let source = format!("pub mod shaders {{ include!(\"shaders.rs\"); }}\n{code}");
    let library = project.path("libengine.rmeta");
    let emit = format!("--emit=metadata={}", library.display());
    let flags = ["--crate-type=lib", "-Dwarnings", &emit];
    compile(libraries, "rustc", &project.write("engine.rs", source), &flags)
        .unwrap_or_else(|errors| panic!("{errors}"));
    library
}

/// Checks statements against a project's output and that crate. The error is rustc's.
fn check(project: &Project, libraries: Libraries, engine: &Path, code: &str) -> Result<(), String> {
    let source = format!("mod shaders {{ include!(\"shaders.rs\"); }}\nfn main() {{ {code} }}");
    let engine = format!("--extern=engine={}", engine.display());
    let emit = format!("--emit=metadata={}", project.path("game.rmeta").display());
    compile(libraries, "rustc", &project.write("game.rs", source), &["-Dwarnings", &engine, &emit])
}

#[test]
fn a_block_is_padded_unless_the_shader_needs_its_size() {
    let project = Project::with(&[("scene.wgsl", SCENE)]);
    project
        .generate(|builder| builder.pad_to("Camera", 256).pad_to("Taps", 20).pad_to("Light", 16));
    project.check(
        Libraries::Plain,
        "let camera = scene::Camera::new(scene::CameraFields { view: [[0.0; 4]; 4], gain: 2.0 });
        let bytes = scene::CAMERA.bytes(&camera);
        assert_eq!((bytes.len(), &bytes[64..68]), (256, &2_f32.to_le_bytes()[..]));
        assert_eq!(size_of::<scene::Taps>() % 20, 0);",
    );
    for (name, bytes, wanted) in [
        ("Light", 256, "scene.wgsl: `pad_to` cannot round `Light` up to 256 bytes"),
        ("Lights", 256, "the shader needs it to have 16"),
        ("Camera", 0, "give 1 to 65536"),
        ("Camara", 256, "matches nothing"),
    ] {
        assert_contains!(project.error(|builder| builder.pad_to(name, bytes)), wanted);
    }
}

#[test]
fn a_derive_reaches_only_the_struct_that_it_names() {
    let project = Project::with(&[("first.wgsl", SCENE), ("second.wgsl", SCENE)]);
    project.generate(|builder| {
        builder.derive_for("second::Taps", "serde::Serialize").derive_for("Taps", "Default")
    });
    let serialize = |ty| format!("println!(\"{{}}\", serde_json::json!({ty}::ZERO));");
    let program = format!("use shaders::*; fn main() {{ {} }}", serialize("second::Taps"));
    assert_contains!(project.run(Libraries::All, &program), r#"{"count":0,"offsets":[{"value""#);
    let errors = project.compile_error(Libraries::All, &serialize("first::Taps"));
    assert_contains!(errors, "Serialize` is not satisfied");
}

#[test]
fn crates_are_found_by_their_paths() {
    let project = Project::with(&[("scene.wgsl", SCENE)]);
    let paths = ["ash", "bytemuck", "glam", "wgpu"];
    project.generate(|builder| {
        let builder = builder.math(Math::Glam).ash(true).wgpu(true);
        paths
            .iter()
            .fold(builder, |builder, name| builder.crate_path(*name, format!("engine::its_{name}")))
    });
    let rust = project.read("shaders.rs").replace("::engine::its_", "");
    for name in paths {
        assert!(!rust.contains(&format!("::{name}::")), "{name} is named by its old path");
    }
    let other = Project::default();
    other.write("shaders.rs", "");
    let exports: String = paths.map(|name| format!("pub use {name} as its_{name};")).concat();
    let engine = engine(&other, Libraries::All, &exports);
    check(&project, Libraries::All, &engine, "").unwrap_or_else(|errors| panic!("{errors}"));

    project.generate(|builder| {
        builder.derive_pod(true).crate_path("bytemuck", "engine::its_bytemuck")
    });
    assert_contains!(project.read("shaders.rs"), "#[bytemuck(crate = \"::engine::its_bytemuck\")]");
    check(&project, Libraries::All, &engine, "").unwrap_or_else(|errors| panic!("{errors}"));

    assert_contains!(project.error(|builder| builder.crate_path("gleam", "a")), "give one of ash");
    let error = project.error(|builder| builder.crate_path("glam", "super::glam"));
    assert_contains!(error, "\"super::glam\" is not the path of a module");
}

#[test]
fn an_engine_takes_a_games_bindings() {
    let host = Project::with(&[("clear.wgsl", "@compute @workgroup_size(1) fn main() {}")]);
    host.generate(|builder| builder);
    let upload = "
        use shaders::support;
        pub fn upload<T: bytemuck::Pod>(to: support::Buffer<T>, value: &T) -> (u32, usize) {
            (to.binding, to.bytes(value).len())
        }
        pub fn count(bindings: &[support::Binding]) -> usize { bindings.len() }";
    let engine = engine(&host, Libraries::Plain, upload);
    let game = Project::with(&[("scene.wgsl", SCENE)]);
    game.generate(|builder| builder.support("engine::shaders::support"));
    let calls = "
        engine::upload(shaders::scene::TAPS, &shaders::scene::Taps::ZERO);
        engine::count(shaders::scene::set0::BINDINGS);";
    check(&game, Libraries::Plain, &engine, calls).unwrap_or_else(|errors| panic!("{errors}"));

    // The engine as an older release would have generated it.
    let older = host.read("shaders.rs").replace("pub mod shader_bindgen_", "pub mod older_");
    host.write("shaders.rs", older);
    let engine = self::engine(&host, Libraries::Plain, upload);
    let errors = check(&game, Libraries::Plain, &engine, calls).unwrap_err();
    assert_contains!(errors, "no `shader_bindgen_", "Generate that module with this version");
}

#[test]
fn the_apis_are_shared_too_unless_a_part_is_missing() {
    let with_apis = |builder: Builder| builder.ash(true).wgpu(true);
    let game = Project::copy_of("shaders");
    game.generate(|builder| {
        with_apis(builder).precompiled(true).support("engine::shaders::support")
    });
    let host = Project::with(&[("clear.wgsl", "@compute @workgroup_size(1) fn main() {}")]);
    let uses = "let _: engine::shaders::support::for_ash::Requirements = shaders::support::for_ash::REQUIREMENTS;";

    host.generate(|builder| with_apis(builder).full_support(true));
    check(&game, Libraries::All, &engine(&host, Libraries::All, ""), uses)
        .unwrap_or_else(|errors| panic!("{errors}"));

    host.generate(|builder| builder.ash(true));
    let errors =
        check(&game, Libraries::All, &engine(&host, Libraries::All, ""), uses).unwrap_err();
    assert_contains!(errors, "no `ash_graphics`", "no `wgpu_31`", "`full_support(true)`");
}
