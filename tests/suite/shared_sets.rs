//! One set for pipelines whose other sets differ.

use end_to_end::{assert_contains, project::Project, require, rustc::Libraries, tools};

const LIT_VERT: &str = "#version 460
layout(set = 0, binding = 0) uniform Frame { mat4 to_clip; } frame;
void main() { gl_Position = frame.to_clip[0]; }";

const LIT_FRAG: &str = "#version 460
struct Light { vec3 position; };
layout(set = 0, binding = 2) readonly buffer Lights { Light lights[]; };
layout(set = 1, binding = 0) uniform Material { Light glow; float gloss; } material;
layout(location = 0) out vec4 pixel;
void main() { pixel = vec4(lights[0].position, material.gloss); }";

const BAKE: &str = "#version 460
layout(set = 0, binding = 0) uniform Frame { mat4 to_clip; float time; } globals;
layout(set = 0, binding = 1) uniform P { float p; } p;
layout(set = 1, binding = 0) buffer Baked { float baked[]; };
void main() { baked[0] = globals.time + p.p; }";

fn project(more: &[(&str, &str)]) -> Project {
    let own = [("lit.vert", LIT_VERT), ("lit.frag", LIT_FRAG), ("post/bake.comp", BAKE)];
    Project::with(&[&own, more].concat())
}

#[test]
fn a_shared_set_is_the_union_of_what_its_pipelines_declare() {
    require!(tools::compilers());
    let project = project(&[("idle.comp", "#version 460\nvoid main() {}")]);
    project.generate(|builder| {
        builder.strict(true).share_set("frame", 0).dynamic_buffer("lit::frame")
    });
    project.lint(Libraries::Plain);
    project.check(
        Libraries::Plain,
        "use support::{DescriptorKind, Stages};
        let frame = sets::frame::Frame { time: 1.0, ..lit::Frame::ZERO };
        assert_eq!((lit::FRAME.bytes(&frame).len(), post::bake::GLOBALS.bytes(&frame).len()), (80, 80));
        assert_eq!(lit::P.bytes(&post::bake::P::ZERO).len(), 16);
        let _: &[u8] = sets::frame::LIGHTS.bytes(&[lit::Material::ZERO.glow]);

        let found: Vec<_> = sets::frame::set0::BINDINGS.iter().map(|own| (own.binding, own.kind, own.stages)).collect();
        assert_eq!(found, [
            (0, DescriptorKind::UNIFORM_BUFFER_DYNAMIC, Stages::VERTEX.union(Stages::COMPUTE)),
            (1, DescriptorKind::UNIFORM_BUFFER, Stages::COMPUTE),
            (2, DescriptorKind::STORAGE_BUFFER, Stages::FRAGMENT),
        ]);
        assert_eq!(lit::set0::BINDINGS, post::bake::set0::BINDINGS);
        assert_eq!(lit::set1::BINDINGS[0].stages, Stages::FRAGMENT);
        assert_eq!(post::bake::set1::BINDINGS[0].kind, DescriptorKind::STORAGE_BUFFER);",
    );
    assert_contains!(project.compile_error(Libraries::Plain, "idle::set0::INDEX;"), "set0");

    project
        .generate(|builder| builder.strict(true).share_set_among("frame", 0, ["post::*", "idle"]));
    project.check(
        Libraries::Plain,
        "assert_eq!(idle::set0::BINDINGS, post::bake::set0::BINDINGS);
        assert_eq!((size_of::<idle::Frame>(), size_of::<lit::Frame>()), (80, 64));",
    );
}

#[test]
fn a_set_that_cannot_be_shared_is_an_error() {
    require!(tools::compilers());
    let project = project(&[]);
    let error = project.error(|builder| builder.share_set("pass", 1));
    assert_contains!(
        error,
        "share a set disagree on set 1, binding 0",
        "lit: `material`",
        "post::bake::comp"
    );
    assert_contains!(
        project.error(|builder| builder.share_set("frame", 5)),
        "none of its pipelines declares"
    );
    assert_contains!(
        project.error(|builder| builder.share_set_among("frame", 0, ["sky"])),
        "\"sky\", which matches nothing"
    );
    assert_contains!(
        project.error(|builder| builder.share_set("a", 0).share_set("a", 1)),
        "`sets::a`, which is taken"
    );
    assert_contains!(
        project.error(|builder| builder.share_set("a", 0).share_set("b", 0)),
        "both as `a` and as `b`"
    );
}
