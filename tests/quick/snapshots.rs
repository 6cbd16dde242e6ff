//! Whole outputs, so that a change to them shows in review.

use end_to_end::{assert_snapshot, project::Project, repository};
use shader_bindgen::{Builder, Math};

/// The generated modules, and the `support` module after them.
fn generate(builder: Builder) -> (String, String) {
    let project = Project::default();
    let builder = builder.precompiled(true).output(project.path("shaders.rs"));
    builder.strict(true).on_event(|_| {}).generate().unwrap();
    let mut rust = project.read("shaders.rs");
    for folder in [repository(""), project.path("")] {
        assert!(!rust.contains(folder.to_str().unwrap()), "the output names {folder:?}");
    }
    let start = rust.find("/// Types that the generated modules").expect("the docs of `support`");
    let support = rust.split_off(start);
    (rust, support)
}

fn example() -> (String, String) {
    generate(Builder::new(repository("shaders")).ash(true))
}

/// Of `support`, the snapshot has only the paragraphs that the example's lacks.
fn assert_variant(name: &str, module: &str, configure: impl FnOnce(Builder) -> Builder) {
    let module = repository("tests/stored/0.1.0/shaders").join(module);
    let (modules, support) = generate(configure(Builder::new(module)));
    let (_, common) = example();
    let own: Vec<&str> = support.split("\n\n").filter(|text| !common.contains(text)).collect();
    let heading = "// The parts of `support` that are not in example-support.rs.txt:";
    assert_snapshot(name, &format!("{modules}{heading}\n\n{}\n", own.join("\n\n").trim_end()));
}

#[test]
fn the_example_with_ash() {
    let (modules, support) = example();
    assert_snapshot("example.rs.txt", &modules);
    assert_snapshot("example-support.rs.txt", &support);
}

#[test]
fn wgpu() {
    assert_variant("wgpu.rs.txt", "sprite.wgsl.spv", |builder| builder.wgpu(true));
}

#[test]
fn glam() {
    assert_variant("glam.rs.txt", "forward.vert.spv", |builder| builder.math(Math::Glam));
}

#[test]
fn derive_pod() {
    assert_variant("derive-pod.rs.txt", "post/fade.cs.hlsl.spv", |builder| {
        builder.derive_pod(true)
    });
}
