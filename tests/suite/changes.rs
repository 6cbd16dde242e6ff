//! Modules that change: patching, layout hashes and `diff`.

use crate::modules::{self, from_source};
use end_to_end::{project::Project, require, tools};
use spirv_reflect_core::*;
use std::process::Command;

#[test]
fn patched_modules_are_valid_and_moved() {
    let (spirv_val, project, mut checked) =
        (require!(tools::current("spirv-val")), Project::default(), 0);
    let is_valid = |bytes: &[u8]| {
        Command::new(&spirv_val)
            .arg("--skip-block-layout")
            .arg(project.write("x.spv", bytes))
            .output()
            .unwrap()
            .status
            .success()
    };
    for (name, bytes) in [require!(modules::own(&[])), require!(modules::corpus())]
        .concat()
        .into_iter()
        .filter(|(_, bytes)| is_valid(bytes))
    {
        let (before, mut patch) = (reflect(&bytes).unwrap(), Patch::new(&bytes).unwrap());
        assert!(patch.to_bytes() == bytes, "{name}");
        let descriptor = before.descriptors().first();
        descriptor.into_iter().for_each(|first| {
            _ = patch.set_descriptor_set(first.id, 5).unwrap().set_binding(first.id, 77).unwrap()
        });
        let output = before
            .entry_points()
            .first()
            .and_then(|entry| entry.outputs.iter().find(|output| !output.is_built_in));
        output.into_iter().for_each(|output| _ = patch.set_location(output.id, 60).unwrap());

        let patched = patch.to_bytes();
        let after = reflect(&patched).unwrap();
        assert!(is_valid(&patched), "{name}");
        let places = |module: &Module<'_>| {
            module
                .descriptors()
                .iter()
                .map(|descriptor| (descriptor.set, descriptor.binding))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            places(&after),
            descriptor
                .map(|_| (Some(5), Some(77)))
                .into_iter()
                .chain(places(&before).into_iter().skip(1))
                .collect::<Vec<_>>(),
            "{name}"
        );
        if let Some(moved) = output.and_then(|output| {
            after.entry_points()[0].outputs.iter().find(|moved| moved.id == output.id)
        }) {
            assert_eq!(
                after.location_slots(moved).unwrap().iter().map(|slot| slot.location).min(),
                Some(60),
                "{name}"
            );
            assert!(matches!(
                patch.set_binding(moved.id, 0).unwrap_err().kind(),
                ErrorKind::CannotPatch(_)
            ));
        }
        checked += 1;
    }
    assert!(checked > 100);
}

#[test]
fn optimisation_changes_no_hash_and_breaks_nothing() {
    let spirv_opt = require!(tools::current("spirv-opt"));
    let hash = |module: &Module<'_>| {
        pipeline_layout_hash(module.entry_points().iter().map(|entry| (module, entry)))
    };
    for (name, bytes) in [require!(modules::own(&[])), require!(modules::corpus())].concat() {
        let Some(stripped) = modules::optimized(&spirv_opt, &bytes, "-O")
            .and_then(|bytes| modules::optimized(&spirv_opt, &bytes, "--strip-debug"))
        else {
            continue;
        };
        let (before, after) = (reflect(&bytes).unwrap(), reflect(&stripped).unwrap());
        assert_eq!(diff(&before, &before), [], "{name}");
        assert_eq!(
            diff(&before, &after).into_iter().filter(|change| change.breaking).collect::<Vec<_>>(),
            [],
            "{name}"
        );
        let (old, new) = (before.layout_hashes(), after.layout_hashes());
        for kept in after.descriptors() {
            assert!(
                before.descriptors().iter().any(|was| was.binding == kept.binding
                    && old.of_type(was.ty) == new.of_type(kept.ty)),
                "{name}"
            );
        }
        let uses = |module: &Module<'_>| {
            let stage_variables = module
                .entry_points()
                .iter()
                .flat_map(|entry| entry.inputs.iter().chain(&entry.outputs))
                .map(|variable| variable.used);
            let resources = module.descriptors().iter().map(|d| d.used).chain(
                module.push_constants().iter().chain(module.shader_records()).map(|b| b.used),
            );
            resources.chain(stage_variables).filter(|used| *used).count()
        };
        // Unless the last use of something was dead code.
        assert!(hash(&before) == hash(&after) || uses(&after) < uses(&before), "{name}");
    }
}

/// Written from the documentation of `LAYOUT_HASH_VERSION`. Stored hashes depend on it.
#[test]
fn hashes_follow_their_definition() {
    require!(tools::compilers());
    let h = |values: &[u64]| {
        let bytes = [&[1], values].concat().into_iter().flat_map(u64::to_le_bytes);
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
    };
    let source = "#version 450\nlayout(set = 1, binding = 2) buffer B { vec3 a; mat2 b; float c[]; };\nvoid main() { c[0] = 1.0; }";
    let bytes = from_source("x.comp", source);
    let (module, float) = (reflect(&bytes).unwrap(), h(&[1, 3, 32]));
    let block =
        h(&[5, 0, h(&[2, float, 3]), 16, h(&[3, float, 2, 2, 8, 0]), 32, h(&[4, float, 0, 4])]);
    let mut parts = [h(&[9, 1, 2, 7, 1, block]), h(&[13, 1, 1, 1])];
    parts.sort_unstable();
    assert_eq!(module.layout_hashes().of_type(module.descriptors()[0].ty), block);
    assert_eq!(
        pipeline_layout_hash([(&module, &module.entry_points()[0])]),
        h(&[14, h(&[8, 0x20, parts[0], parts[1]])])
    );
}

#[test]
fn differences_are_explained() {
    require!(tools::compilers());
    let shader = |declarations: &str| {
        from_source(
            "x.comp",
            &format!(
                "#version 450\n{declarations}\nlayout(binding = 9) buffer O {{ float o; }};\nvoid main() {{ o = u.keep; }}"
            ),
        )
    };
    let old =
        shader("layout(binding = 0) uniform U { float keep; float a; mat4 m; float n[2]; } u;");
    for (new, expected, breaking) in [
        (
            "layout(binding = 0) uniform U { float a; float keep; mat4 m; float n[2]; } u;",
            "U.keep: offset 0 -> 4",
            true,
        ),
        (
            "layout(binding = 0) uniform U { float keep; int a; mat4 m; float n[2]; } u;",
            "U.a: type float -> int",
            true,
        ),
        (
            "layout(binding = 0, row_major) uniform U { float keep; float a; mat4 m; float n[2]; } u;",
            "U.m: order ColMajor -> RowMajor",
            true,
        ),
        (
            "layout(binding = 0) uniform U { float keep; float a; mat4 m; float n[3]; } u;",
            "U.n: length 2 -> 3",
            true,
        ),
        (
            "layout(binding = 0) uniform U { float keep; float a; float b; mat4 m; float n[2]; } u;",
            "U.b: added at offset 8",
            true,
        ),
        (
            "layout(binding = 1) uniform U { float keep; float a; mat4 m; float n[2]; } u;",
            "u: binding 0 -> 1",
            true,
        ),
        (
            "layout(binding = 0) uniform U { float keep; float b; mat4 m; float n[2]; } u;",
            "U.a: renamed to b",
            false,
        ),
        (
            "layout(binding = 0) uniform U { float keep; float a; mat4 m; } u;",
            "U.n: removed",
            false,
        ),
    ] {
        let first = diff(&reflect(&old).unwrap(), &reflect(&shader(new)).unwrap()).remove(0);
        assert_eq!((&*first.to_string(), first.breaking), (expected, breaking));
    }
}

fn breaking(old: &[u8], new: &[u8]) -> Vec<String> {
    let changes = diff(&reflect(old).unwrap(), &reflect(new).unwrap());
    changes.iter().filter(|change| change.breaking).map(Change::to_string).collect()
}

fn stripped(bytes: &[u8]) -> Vec<u8> {
    modules::optimized("spirv-opt".as_ref(), bytes, "--strip-debug").unwrap()
}

#[test]
fn a_struct_behind_a_cast_address_is_compared() {
    require!(tools::compilers());
    let shader = |vertex: &str, body: &str| {
        let source = format!(
            "#version 460\n// vulkan1.2
            #extension GL_EXT_buffer_reference2 : require
            #extension GL_EXT_scalar_block_layout : require
            #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
            struct Vertex {{ {vertex} }};
            layout(buffer_reference, scalar) buffer Vertices {{ Vertex v[]; }};
            layout(buffer_reference) buffer Node;
            layout(buffer_reference) buffer Node {{ Node next; uint key; }};
            layout(push_constant) uniform Push {{ uint64_t addr; }} pc;
            void main() {{ Vertices all = Vertices(pc.addr); all.v[0].n = vec3(1); {body} }}"
        );
        from_source("x.comp", &source)
    };
    let (old, new) = (shader("vec3 p; vec3 n;", ""), shader("vec4 p; vec3 n;", ""));
    assert_eq!(
        breaking(&old, &new),
        ["Vertices.v: stride 24 -> 28", "Vertex.n: offset 12 -> 16", "Vertex.p: type vec3 -> vec4"]
    );
    assert!(breaking(&stripped(&old), &stripped(&new))[0].ends_with("stride 24 -> 28"));
    assert!(breaking(&old, &stripped(&old)).is_empty());
    assert!(breaking(&old, &shader("vec3 p; vec3 n;", "all.v[1] = all.v[2];")).is_empty());

    let with_node = shader("vec3 p; vec3 n;", "Node(pc.addr).next.key = 1;");
    assert_eq!(breaking(&old, &with_node), ["Node: now reached by address"]);
    assert!(breaking(&with_node, &old).is_empty());
}

#[test]
fn the_stride_of_a_cast_pointer_is_compared() {
    let shader = |members: &str| {
        modules::from_slang(&format!(
            "struct Item {{ {members} }}\n[vk::push_constant] uniform uint64_t addr;
            [shader(\"compute\")] [numthreads(1, 1, 1)] void main() {{ ((Item*)addr)[1].a = 1; }}"
        ))
    };
    let changes = breaking(&require!(shader("float a; float b;")), &require!(shader("float a;")));
    assert!(matches!(&changes[..], [only] if only.ends_with("stride 8 -> 4")), "{changes:?}");
}

#[test]
fn edits_that_keep_every_size_still_break() {
    require!(tools::compilers());
    let compute = "#version 450\nlayout(local_size_x_id = 0, local_size_y = 2) in;
        layout(constant_id = 5) const float GAIN = 1.0;
        layout(binding = 0) buffer B { float a; float b; };\nvoid main() { a = b * GAIN; }";
    let vertex = "#version 450\nlayout(location = 0) in vec3 p;\nlayout(location = 1) in vec3 n;
        void main() { gl_Position = vec4(p.xyy + n, 1); }";
    let entry = "compute entry point main";
    let id_of_x = format!("{entry}: specialization id of workgroup size x 0 -> 1");
    for (name, source, from, to, expected) in [
        ("x.comp", compute, "float a; float b;", "float b; float a;", "B.a: offset 0 -> 4"),
        ("x.comp", compute, "constant_id = 5", "constant_id = 6", "GAIN: id 5 -> 6"),
        ("x.comp", compute, "y = 2", "y = 4", &format!("{entry}: workgroup size 1x2x1 -> 1x4x1")),
        ("x.comp", compute, "x_id = 0", "x_id = 1", &id_of_x),
        ("x.vert", vertex, "location = 1", "location = 2", "input n: location 1 -> 2"),
        ("x.vert", vertex, "vec3 p", "ivec3 p", "input p: type 3 x float -> 3 x int"),
    ] {
        let (old, new) = (from_source(name, source), from_source(name, &source.replace(from, to)));
        assert_eq!(breaking(&old, &new).first().map(String::as_str), Some(expected));
        // Only their names tell two members of one type apart.
        let needs_names = expected.starts_with("B.a");
        assert_eq!(breaking(&stripped(&old), &stripped(&new)).is_empty(), needs_names, "{to}");
    }
}

#[test]
fn an_attachments_index_and_a_geometry_input_break_and_an_entry_points_name_does_not() {
    require!(tools::compilers());
    let fragment = "#version 450\nlayout(location = 0) out vec4 pixel;
        layout(binding = 0, input_attachment_index = 0) uniform subpassInput before;
        void main() { pixel = subpassLoad(before); }";
    let geometry =
        "#version 450\nlayout(lines) in;\nlayout(points, max_vertices = 1) out;\nvoid main() {}";
    let primitive = "geometry entry point main: input primitive InputLines -> Triangles";
    for (name, source, from, to, expected) in [
        ("x.frag", fragment, "index = 0", "index = 2", &["before: input attachment 0 -> 2"][..]),
        ("x.geom", geometry, "lines", "triangles", &[primitive]),
        ("x.geom", geometry, "points", "line_strip", &[]),
    ] {
        let (old, new) = (from_source(name, source), from_source(name, &source.replace(from, to)));
        assert_eq!(breaking(&old, &new), expected);
    }
    let old = from_source("x.geom", geometry);
    let renamed = raw::rewrite(&old, |mut instruction| {
        if instruction.op() == Some(raw::Op::EntryPoint) {
            instruction.set_string(2, "grow");
        }
        Some(instruction)
    });
    let change = diff(&reflect(&old).unwrap(), &reflect(&renamed).unwrap()).remove(0);
    assert_eq!((&*change.description, change.breaking), ("renamed to grow", false));
}
