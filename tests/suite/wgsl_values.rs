//! WGSL's overrides and constants.

use end_to_end::{assert_contains, project::Project, rustc::Libraries};

const VERTEX: &str = "override gain = 1.0; override shared_bias = 2;
    @vertex fn main() -> @builtin(position) vec4f { return vec4f(gain + f32(shared_bias)); }";
const FRAGMENT: &str = "override gain = 3.0; @id(4) override shared_bias = 2;
    @fragment fn main() -> @location(0) vec4f { return vec4f(gain + f32(shared_bias)); }";

fn project() -> Project {
    let project = Project::copy_of("tests/wgsl");
    project.write("shaders/two.vert.wgsl", VERTEX);
    project.write("shaders/two.frag.wgsl", FRAGMENT);
    project.generate(|builder| builder.strict(true));
    project
}

#[test]
fn overrides_and_constants_have_the_shaders_values() {
    let project = project();
    project.run(Libraries::Plain, include_str!("../programs/wgsl_values.rs"));
    project.lint(Libraries::Plain);
    assert_contains!(project.read("shaders.rs"), "/// Cells along x.");
}

#[test]
fn an_override_without_a_default_cannot_be_left_out() {
    let errors = project().compile_error(
        Libraries::Plain,
        "fill::Overrides { lanes: 1 }; fill::Overrides::default(); fill::Overrides::new(1);",
    );
    assert_contains!(errors, "missing field `level`", "named `default`", "takes 2 arguments");
}

#[test]
fn an_external_texture_has_wgsl_and_no_spirv() {
    let project = Project::with(&[(
        "video.wgsl",
        "@group(0) @binding(0) var frame: texture_external;
         @group(0) @binding(1) var still: texture_2d<f32>;
         override gain = 1.0;
         @fragment fn main() -> @location(0) vec4f {
             let corner = vec2i(textureDimensions(frame)) - 1;
             return textureLoad(frame, corner) + textureLoad(still, corner, 0) * gain;
         }",
    )]);
    let rust = project.generate(|builder| builder);
    assert_contains!(rust, "const WGSL", "const FRAME", "const STILL");
    assert!(!rust.contains("const SPIRV"));
}

#[test]
fn a_file_with_overrides_keeps_all_that_it_declares() {
    let project = Project::with(&[(
        "a.wgsl",
        "override gain = 1.0;
         var<immediate> first: f32;
         var<immediate> second: vec2f;
         @group(0) @binding(0) var colour: texture_2d<f32>;
         @group(0) @binding(0) var ids: texture_2d<u32>;
         @group(0) @binding(1) var pages: binding_array<texture_2d<f32>, 4>;
         @group(0) @binding(2) var<storage> spare: array<f32>;
         @compute @workgroup_size(1) fn one() { _ = textureLoad(colour, vec2(0), 0) * gain * first; }
         @compute @workgroup_size(1) fn two() { _ = textureLoad(ids, vec2(0), 0); _ = second; }",
    )]);
    let rust = project.generate(|builder| builder);
    assert_contains!(
        rust,
        "const FIRST",
        "const SECOND",
        "const IDS",
        "const PAGES",
        "const SPARE"
    );
}

#[test]
fn a_workgroup_size_that_rust_cannot_repeat_is_a_warning() {
    let source = "override area = 64.0; @compute @workgroup_size(u32(sqrt(area))) fn main() {}";
    let project = Project::with(&[("a.wgsl", source)]);
    assert!(!project.generate(|builder| builder).contains("fn workgroup_size"));
    assert_contains!(project.warnings(), "a.wgsl", "workgroup size of `main`");
}
