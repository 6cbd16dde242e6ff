//! Sources that are written for OpenGL.

use end_to_end::{assert_contains, project::Project, require, rustc::Libraries, tools};
use shader_bindgen::Tool;

const FLAT_VERT: &str = "#version 330 core
    const int BONES = 2;
    in vec3 position;
    layout(location = 0) in vec2 uv;
    uniform mat4 mvp, bones[BONES];
    layout(std140) uniform Look { vec3 tint; float fade; } look;
    out vec3 color;
    void main() { color = look.tint; gl_Position = mvp * bones[1] * vec4(position, uv.x); }";

const FLAT_FRAG: &str = "#version 330 core
    uniform sampler2D albedo;
    uniform Driven { vec3 a; float b[2]; };
    layout(std140) uniform;
    uniform Look { vec3 tint; float fade; } look;
    uniform Fog { float near[2]; float far; };
    struct Lamp { vec3 color; float reach[2]; };
    uniform Lamp sun, lamps[2];
    in float unused;
    in vec3 color;
    out vec4 pixel;
    void main() { pixel = texture(albedo, color.xy) * b[1] * far * look.fade; }";

/// OpenGL numbers blocks, textures and buffers apart.
const NUMBERED: &str = "#version 450
    layout(location = 3) uniform float dt;
    layout(std140, binding = 1) uniform Grid { uint cells; };
    layout(binding = 1) uniform sampler2D field;
    layout(std430) buffer Sums { float sums[2]; float total; };
    void main() { total = dt * cells * texture(field, vec2(0)).x; }";

const WEB: &str = "#version 300 es
    layout(std140) uniform View { mat3 turn; float zoom; };
    layout(location = 2) in vec3 position;
    void main() { gl_Position = vec4(turn * position * zoom, gl_VertexID); }";

#[test]
fn blocks_get_structs_and_names_and_no_number_is_made_up() {
    let glslc = require!(tools::on_path("glslc"));
    let glslang = require!(tools::current("glslangValidator"));
    let old = "#version 120\nuniform mat4 m; uniform sampler2D t; attribute vec2 p;
        void main() { gl_Position = m * texture2DLod(t, p, 0.0); }";
    let project = Project::with(&[
        ("flat.vs", FLAT_VERT),
        ("flat.fs", FLAT_FRAG),
        ("Program.cs", "class Program {}"),
        ("sum.comp", NUMBERED),
        ("web.vert", WEB),
        ("old.vert", old),
    ]);
    let outputs = [(Tool::Glslc, &glslc), (Tool::Glslang, &glslang)].map(|(tool, path)| {
        let said = project.without_dxc((tool, path), "generate --strict -O -o shaders.rs");
        assert_contains!(said, "`Driven` gets no struct");
        assert_eq!(said.matches("warning").count(), 1, "{said}");
        project.read("shaders.rs")
    });
    for rust in &outputs {
        let (rust, _) = rust.split_once("pub mod support").unwrap();
        let absent = ["struct Driven", "const SPIRV", "mod set0", "MVP_LOCATION", "PIXEL_OUTPUT"];
        for item in absent.into_iter().chain(["LOOK_BINDING", "SUMS_BINDING"]) {
            assert!(!rust.contains(item), "{item}");
        }
        assert_eq!(rust.matches("const VERTEX_BUFFERS").count(), 1);
    }
    // The offsets are those of std140 and std430 in OpenGL's specification.
    project.check(
        Libraries::Plain,
        r#"use std::mem::offset_of;
        assert_eq!([offset_of!(flat::Look, fade), offset_of!(flat::Fog, far)], [12, 32]);
        assert_eq!([offset_of!(sum::Sums, total), offset_of!(web::View, zoom)], [8, 48]);
        assert_eq!([flat::LOOK_NAME, flat::DRIVEN_NAME, flat::ALBEDO_NAME], ["Look", "Driven", "albedo"]);
        assert_eq!([flat::MVP_NAME, flat::BONES_NAME, old::M_NAME], ["mvp", "bones", "m"]);
        assert_eq!(flat::SUN_REACH_NAME, "sun.reach");
        assert_eq!(flat::LAMPS_COLOR_NAMES, ["lamps[0].color", "lamps[1].color"]);
        assert_eq!((flat::BONES, flat::vert::POSITION_NAME, flat::vert::UV_LOCATION), (2, "position", 0));
        assert_eq!(offset_of!(flat::vert::Vertex, position), 8);
        assert_eq!([sum::DT_LOCATION, sum::GRID_BINDING, sum::FIELD_BINDING], [3, 1, 1]);
        assert_eq!(web::vert::VERTEX_BUFFER.attributes[0].location, 2);"#,
    );
}

#[test]
fn a_shader_for_vulkan_still_gets_its_error() {
    require!(tools::compilers());
    let error = |text: &str| {
        let source = format!("#version {text}\nvoid main() {{}}");
        Project::with(&[("a.frag", &source)]).error(|builder| builder)
    };
    let forgotten = "uniform U { float u; };";
    let bound = "layout(binding = 0) uniform sampler2D t;";
    for text in [format!("450\n{forgotten}"), format!("430 core\n{bound}{forgotten}")] {
        assert_contains!(error(&text), "layout(binding=X)", "If it is for OpenGL");
    }
    let loose = "450\nlayout(set = 0, binding = 0) uniform sampler2D t; uniform float time;";
    assert_contains!(error(loose), "non-opaque uniforms outside a block");
    assert_contains!(error("100\nuniform lowp float x;"), "only a driver compiles this version");
    assert_contains!(error("330\nuniform float x = oops;"), "'oops'");

    let project = Project::with(&[("web.vert", WEB)]);
    assert_contains!(
        project.error(|builder| builder.ash(true)),
        "web.vert: it is written for OpenGL"
    );
}
