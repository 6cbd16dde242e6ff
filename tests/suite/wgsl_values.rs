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
