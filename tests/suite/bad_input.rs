//! Bad modules, and faults of the disk or the compiler.

use crate::{modules, pipelines::glsl};
use end_to_end::{
    assert_contains, files_in, project::Project, repository, require, rustc::Libraries::Plain,
    tools,
};
use shader_bindgen::Tool;
use std::{fs, process::Command};

fn good() -> Vec<u8> {
    fs::read(repository("shaders/lit.frag.spv")).unwrap()
}

#[test]
fn what_rust_cannot_express_is_an_error() {
    require!(tools::compilers());
    let named = "OpName %Block \"B\"\nOpMemberName %Block 0 \"a\"\nOpMemberName %Block 1 \"b\"\nOpMemberDecorate %Block 0 Offset 0\n";
    let types = "%v = OpTypeVector %float 4\n%two = OpConstant %uint 2\n%array = OpTypeArray %v %two\n%Block = OpTypeStruct %array %float";
    for (annotations, words) in [
        (
            "OpDecorate %array ArrayStride 16\nOpMemberDecorate %Block 1 Offset 28",
            "`B.a` at offset 0 overlaps `b` at offset 28",
        ),
        (
            "OpDecorate %array ArrayStride 8\nOpMemberDecorate %Block 1 Offset 64",
            "`B.a` has a stride of 8",
        ),
        ("OpDecorate %array ArrayStride 16", "`B.b` has no Offset"),
        ("OpMemberDecorate %Block 1 Offset 64", "`B.a` has no ArrayStride"),
    ] {
        let project = Project::default();
        project
            .write("shaders/a.spv", modules::with_block(&format!("{named}{annotations}"), types));
        project.write("shaders/b.spv", "");
        assert_contains!(
            project.error(|builder| builder),
            "a.spv",
            words,
            "b.spv: the file is empty"
        );
    }
}

#[test]
fn every_truncation_is_an_error_with_its_place() {
    for (name, bytes) in require!(modules::own(&[])) {
        for length in 0..bytes.len() {
            match spirv_reflect_core::reflect(&bytes[..length]) {
                Err(error) => assert!(error.word_offset() <= length / 4, "{name} at {length}"),
                // Nothing shows that a module goes on after a function that nothing calls.
                Ok(_) => assert!(bytes[..length].ends_with(&[56, 0, 1, 0]), "{name} at {length}"),
            }
        }
    }
}

#[test]
fn random_word_changes_give_valid_rust_or_an_error() {
    let (all, mut rng, project) =
        (require!(modules::own(&[])), fastrand::Rng::with_seed(1), Project::default());
    let (mut generated, mut refused) = (0, 0);
    for round in 0..20_000 {
        let mut bytes = all[round % all.len()].1.clone();
        for _ in 0..rng.u8(1..4) {
            let at = rng.usize(..bytes.len() / 4) * 4;
            let value = [rng.u32(..64), rng.u32(..64), rng.u32(..), 1 << rng.u32(..32), u32::MAX]
                [rng.usize(..5)];
            bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
        }
        match spirv_reflect_core::reflect(&bytes) {
            Err(error) => assert!(error.word_offset() <= bytes.len() / 4),
            Ok(_) if round % 41 == 0 => {
                project.write("shaders/a.spv", &bytes);
                match project.builder().ash(true).wgpu(true).generate_string() {
                    Ok(rust) => generated += syn::parse_file(&rust).map(|_| 1).unwrap(),
                    Err(_) => refused += 1,
                }
            }
            Ok(_) => {}
        }
    }
    assert!(generated > 50 && refused > 0, "{generated} generated, {refused} refused");
}

#[test]
fn an_empty_shader_gets_a_short_error() {
    require!(tools::compilers());
    for name in ["new.comp", "new.vert", "new.frag", "new.mesh", "new.rgen"] {
        let error = Project::with(&[(name, "")]).builder().generate().unwrap_err().to_string();
        assert!(error.contains("start it with `#version 450`"), "{error}");
        assert!(error.lines().count() < 12, "{error}");
    }
}

#[test]
fn a_broken_compiler_leaves_the_old_output() {
    require!(tools::compilers());
    let project = glsl(&[("a.comp", "")]);
    let before = project.generate(|builder| builder);
    let write_garbage =
        "while [ $# -gt 0 ]; do [ \"$1\" = -o ] && echo garbage > \"$2\"; shift; done; true";
    for (body, words) in [
        ("kill -9 $$", "signal: 9"),
        (write_garbage, "its output is unusable"),
        ("printf '\\377\\033[2J\\ncargo:x'; exit 3", "\\u{1b}[2J"),
    ] {
        let glslc = project.script("glslc", body);
        assert_contains!(
            project.error(|builder| builder
                .tool(Tool::Glslc, &glslc)
                .cache_dir(project.path("cache"))),
            "a.comp",
            words
        );
        assert!(
            project.read("shaders.rs") == before && files_in(&project.path("cache"), "").is_empty()
        );
    }
    assert_contains!(
        project.error(|builder| builder.tool(Tool::Glslc, "/no/glslc")),
        "glslc is not there"
    );
}

#[test]
fn a_full_disk_or_a_read_only_folder_leaves_the_old_output() {
    let project = Project::default();
    project.write("shaders/a.spv", good());
    let before = project.generate(|builder| builder);
    fs::copy(repository("shaders/particles.comp.spv"), project.path("shaders/a.spv")).unwrap();
    // A limit on file sizes fails a write part-way, as a full disk does. Root must give up its
    // right to write anywhere before a folder can be read-only to it.
    let unprivileged = if tools::succeed(Command::new("id").arg("-u")).trim() == "0" {
        "setpriv --bounding-set=-dac_override"
    } else {
        ""
    };
    for setup in [
        "trap '' XFSZ; ulimit -f 1; exec".into(),
        "trap '' XFSZ; ulimit -f 16; exec".into(),
        format!("chmod a-w .; exec {unprivileged}"),
    ] {
        let script =
            format!("{setup} {:?} generate shaders -o shaders.rs", tools::command().get_program());
        assert_contains!(
            tools::fail(Command::new("sh").args(["-c", &script]).current_dir(project.path("")), 1),
            "cannot write it"
        );
        tools::succeed(Command::new("chmod").arg("u+w").arg(project.path("")));
        assert!(
            project.read("shaders.rs") == before
                && !files_in(&project.path(""), "")
                    .iter()
                    .any(|file| file.to_string_lossy().contains(".shader-bindgen"))
        );
    }
    project.check(Plain, "assert_eq!(a::frag::SPIRV[0], 0x0723_0203);");
}
