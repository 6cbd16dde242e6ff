//! What users stored with a release still opens, whole. The files are in `tests/stored`.

use crate::command::covers;
use end_to_end::{
    assert_contains, files_in,
    project::Project,
    repository,
    rustc::Libraries,
    tools::{self, fail, succeed},
};
use spirv_reflect_core::{LAYOUT_HASH_VERSION, pipeline_layout_hash, reflect};
use std::{fs, process::Command};

const RECORDED_WITH: &str = "--keep-unused --types emitter.glsl -D RATE=5";

fn copy_of(release: &str) -> Project {
    let project = Project::default();
    project.copy(&repository("tests/stored").join(release), ".");
    project
}

/// With no compiler in reach, all that is generated comes from the stored files.
fn generate(project: &Project, flags: &str) -> Command {
    let mut command = tools::command_without_compilers();
    command.current_dir(project.path("")).args(["generate", "shaders"]).args(flags.split(' '));
    command
}

#[test]
fn modules_without_records_give_their_code_layouts_and_docs() {
    let project = copy_of("0.1.0");
    succeed(&mut generate(&project, "-o shaders.rs"));
    project.check(
        Libraries::Plain,
        r#"
        use std::mem::offset_of;
        for (words, stored) in [
            (forward::vert::SPIRV, &include_bytes!("shaders/forward.vert.spv")[..]),
            (forward::frag::SPIRV, include_bytes!("shaders/forward.frag.spv")),
            (flock::SPIRV, include_bytes!("shaders/flock.comp.spv")),
            (post::fade::SPIRV, include_bytes!("shaders/post/fade.cs.hlsl.spv")),
            (post::sum::SPIRV, include_bytes!("shaders/post/sum.slang.spv")),
        ] {
            assert_eq!(bytemuck::cast_slice::<u32, u8>(words), stored);
        }
        assert_eq!((offset_of!(forward::View, lamps), size_of::<forward::Lamp>()), (160, 32));
        assert_eq!((forward::ALBEDO.set, forward::BLEND.binding), (1, 1));
        assert_eq!(offset_of!(flock::Bird, velocity), 16);
        assert_eq!(offset_of!(post::sum::Total, mean), 4);
        "#,
    );
    assert_contains!(
        project.read("shaders.rs"),
        "/// A point of light.",
        "/// In metres.",
        "/// The darkest that it gets.",
        "/// How many went in.",
    );
}

#[test]
fn records_and_types_files_of_version_1_give_all_that_they_hold() {
    let project = copy_of("0.2.0");
    succeed(&mut generate(&project, &format!("-o shaders.rs {RECORDED_WITH}")));
    assert_contains!(project.read("shaders.rs"), "/// How many coats a wall gets.");
    project.check(
        Libraries::Plain,
        "
        use depth::vert::{INSTANCE_BUFFER, Instance, MESH_VERTEX_BUFFER, MeshVertex};
        use std::mem::offset_of;

        assert_eq!((spawn::PER_FRAME, spawn::GRAVITY, spawn::LOOPS), (5_u32, -9.5_f32, true));
        assert_eq!((depth::BIAS, paint::COATS), (-2_i32, 3_u32));
        assert_eq!(paint::PRIMER, [0.25_f32, 0.5, 1.0]);
        assert_eq!((paint::Blend::MULTIPLY.0, depth::Side::BACK.0), (5_u32, 7_i32));

        let brush = paint::Brush::ZERO.with_layer(3).with_bias(-1);
        assert_eq!(bytemuck::cast::<_, [u32; 2]>(brush), [0, 0xffff_fff3]);
        assert_eq!((offset_of!(paint::Stroke, count), size_of::<paint::Stroke>()), (16, 20));

        // The shader uses neither `normal`, `uv`, `material` nor `albedo`.
        let _ = MeshVertex { position: [0.0; 3], normal: [0.0; 3], uv: [0.0; 2] };
        let _ = Instance { turn: [[0.0; 2]; 2], material: 1_u32 };
        let places = |buffer: support::VertexBuffer| {
            buffer.attributes.iter().map(|input| (input.location, input.offset)).collect::<Vec<_>>()
        };
        assert_eq!(places(MESH_VERTEX_BUFFER), [(0, 0), (1, 12), (2, 24)]);
        assert_eq!(places(INSTANCE_BUFFER), [(3, 0), (4, 8), (5, 16)]);
        assert_eq!(depth::ALBEDO.binding, 1);

        assert_eq!(emitter::MOST_EMITTERS, 64_u32);
        assert_eq!((offset_of!(emitter::Emitter, origin), size_of::<emitter::Emitter>()), (16, 32));
        ",
    );
}

#[test]
fn records_of_version_1_tell_fresh_modules_from_stale_ones() {
    let project = copy_of("0.2.0");
    let flags = format!("-o shaders.rs --strict --allow no-compiler {RECORDED_WITH}");
    succeed(&mut generate(&project, &flags));

    let with_another_define = fail(&mut generate(&project, &flags.replace("RATE=5", "RATE=6")), 1);
    assert_contains!(with_another_define, "stale-spirv", "spawn.comp");

    project.write("shaders/paint.slang", project.read("shaders/paint.slang").replace("= 3", "= 4"));
    assert_contains!(fail(&mut generate(&project, &flags), 1), "stale-spirv", "paint.slang");
}

#[test]
fn records_of_version_1_verify_sources_that_are_not_utf_8() {
    let project = Project::default();
    project.copy(&repository("tests/stored/0.2.0/encoded"), "shaders");
    succeed(&mut generate(&project, "-o shaders.rs --strict"));
    let rust = project.read("shaders.rs");
    assert_contains!(rust, "SIZE: u32 = 4;", "SIZE: u32 = 5;", "UP: [f32; 2] = [0.0, 1.0];");
    assert_eq!(rust.matches("/// Größe in €.").count(), 2);
}

#[test]
fn checked_in_output_is_replaced_and_its_folder_tidied() {
    let project = copy_of("0.1.0");
    project.write("output/derived.embedded/notes.txt", "The user's own.");
    let builder = project.builder().precompiled(true).output(project.path("output/derived.rs"));
    builder.check().unwrap_err();
    builder.generate().unwrap();
    builder.check().unwrap();

    // The old output embeds `post/mix.comp`, which is not among today's shaders.
    let rust = project.read("output/derived.rs");
    assert!(rust.contains("mod flock") && !rust.contains("mod mix"));
    let embedded = files_in(&project.path("output/derived.embedded"), "");
    let names = embedded.iter().map(|file| file.file_name().unwrap().to_str().unwrap());
    let unused: Vec<&str> = names.filter(|name| !rust.contains(name)).collect();
    assert_eq!(unused, ["notes.txt"]);
}

#[test]
fn every_key_of_json_version_1_keeps_its_value() {
    let release = repository("tests/stored/0.1.0");
    for name in ["flock.comp", "forward.vert"] {
        let stored = fs::read_to_string(release.join(format!("json/{name}.json"))).unwrap();
        let module = release.join(format!("shaders/{name}.spv"));
        let today = succeed(tools::command().args(["reflect", "--json"]).arg(module));
        let [stored, today] = [stored, today].map(|text| serde_json::from_str(&text).unwrap());
        assert!(covers(&today, &stored), "the report on {name} is now {today:#}");
    }
}

/// The numbers are those that release 0.1.0 gave.
#[test]
fn layout_hashes_of_version_1_keep_their_values() {
    assert_eq!(LAYOUT_HASH_VERSION, 1);
    let module = |name: &str| {
        let bytes = fs::read(repository(&format!("tests/stored/0.1.0/shaders/{name}.spv")));
        reflect(&bytes.unwrap()).unwrap().into_owned()
    };
    for (names, hash) in [
        (&["forward.frag", "forward.vert"][..], 0x04d9_8eb6_aeda_b58b),
        (&["flock.comp"], 0x8b27_f53e_add4_294b),
        (&["post/fade.cs.hlsl"], 0xaa43_0ec4_928a_38de),
        (&["post/sum.slang"], 0x8b15_ad39_765c_9e56),
        (&["sprite.wgsl"], 0x4ab3_6008_9824_fcd6),
    ] {
        let modules: Vec<_> = names.iter().map(|name| module(name)).collect();
        let stages = modules
            .iter()
            .flat_map(|module| module.entry_points().iter().map(move |entry| (module, entry)));
        assert_eq!(pipeline_layout_hash(stages), hash, "{names:?}");
    }
    for (file, name, hash) in [
        ("forward.vert", "view", 0x7cf7_7df4_e4ce_88b4),
        ("flock.comp", "flock", 0xa257_f2a6_1620_5f49),
        ("flock.comp", "weather", 0x12ae_25da_6144_3e4e),
        ("flock.comp", "tally", 0x85c0_1e98_b377_4ddc),
    ] {
        let module = module(file);
        let block = module.descriptors().iter().find(|block| block.name == name).unwrap();
        assert_eq!(module.layout_hashes().of_type(block.ty), hash, "{name}");
    }
}
