//! Bad files, clutter, and another build at the same time.

use end_to_end::{assert_contains, project::Project, repository, tools};
use std::{fs, os::unix::fs::symlink, process::Command, thread};

fn good() -> Vec<u8> {
    fs::read(repository("shaders/lit.frag.spv")).unwrap()
}

#[test]
fn every_bad_file_is_named_and_the_old_output_stays() {
    let project = Project::default();
    project.write("shaders/good.spv", good());
    let before = project.generate(|builder| builder);
    let files: [(&str, &[u8], &str); 7] = [
        ("empty.spv", b"", "empty.spv: the file is empty"),
        ("cut.spv", &good()[..200], "cut.spv: the module is cut off (at word"),
        ("odd.spv", &good()[..201], "odd.spv: the module is cut off"),
        ("picture.spv", b"\x89PNG\r\n", "picture.spv: not SPIR-V"),
        (
            "lfs.spv",
            b"version https://git-lfs.github.com/spec/v1\n",
            "lfs.spv: this is a Git LFS pointer",
        ),
        ("text.spv", b"; SPIR-V\nOpCapability Shader\n", "text.spv: this is SPIR-V assembly text"),
        (
            "mangled.spv",
            &String::from_utf8_lossy(&good()).into_owned().into_bytes(),
            "conversion to text",
        ),
    ];
    files
        .iter()
        .for_each(|(name, bytes, _)| drop(project.write(&format!("shaders/{name}"), bytes)));
    let error = project.builder().generate().unwrap_err();
    files.iter().for_each(|(_, _, words)| assert_contains!(format!("{error:?}"), words));
    assert_eq!((error.files().count(), project.read("shaders.rs")), (7, before));
}

#[test]
fn missing_and_empty_directories() {
    let project = Project::default();
    assert_contains!(project.error(|builder| builder), "shaders: cannot open it");
    project.write("shaders/README.md", "");
    assert_contains!(project.error(|builder| builder), "shaders: no shaders found");
    project.write("shaders/only.glsl", "float f() { return 1.0; }");
    assert_contains!(project.error(|builder| builder), "counts as an include");
}

#[test]
fn clutter_and_byte_order_do_no_harm() {
    let project = Project::default();
    project.write("shaders/lit.frag.spv", good());
    let before = project.generate(|builder| builder);
    for name in [
        "lit.frag.spv~",
        "#lit.frag#",
        ".lit.frag.swp",
        "._lit.frag.spv",
        ".git/x.spv",
        "lit.frag.bak",
        "Tool.cs",
        "robot.mesh",
    ] {
        project.write(&format!("shaders/{name}"), b"\0\x01junk\0\x02");
    }
    for (target, name) in
        [(".", "again"), ("..", "up"), ("loop.spv", "loop.spv"), ("gone", ".#lit.frag")]
    {
        symlink(target, project.path(&format!("shaders/{name}"))).unwrap();
    }
    tools::succeed(Command::new("mkfifo").arg(project.path("shaders/pipe.spv")));
    project.write(
        "shaders/lit.frag.spv",
        good().chunks(4).flat_map(|word| word.iter().rev().copied()).collect::<Vec<_>>(),
    );
    assert!(project.generate(|builder| builder.strict(true)) == before);
}

#[test]
fn two_builds_at_once_leave_one_whole_output() {
    let project = Project::default();
    let inputs = ["shaders/lit.frag.spv", "shaders/particles.comp.spv"].map(repository);
    let generate = |input| {
        shader_bindgen::Builder::new(input)
            .output(project.path("out.rs"))
            .on_event(|_| {})
            .generate()
            .unwrap()
    };
    let wholes = inputs.each_ref().map(|input| (generate(input), project.read("out.rs")).1);
    for _ in 0..40 {
        thread::scope(|scope| {
            inputs.iter().for_each(|input| drop(scope.spawn(move || generate(input))))
        });
        let rust = project.read("out.rs");
        let embedded = rust.split('"').find(|text| text.starts_with("out.embedded/")).unwrap();
        assert!(wholes.contains(&rust) && project.path(embedded).exists());
    }
}

#[test]
fn wgsl_errors_and_overrides() {
    let project = Project::with(&[(
        "a.wgsl",
        "\n@compute @workgroup_size(1) fn main() { let x: u32 = 1.5; }",
    )]);
    assert_contains!(project.error(|builder| builder), "a.wgsl:2", "let x: u32 = 1.5");
    project.write(
        "shaders/a.wgsl",
        "override size: u32;\n@compute @workgroup_size(size) fn main() {}",
    );
    let rust = project.generate(|builder| builder);
    assert!(
        rust.contains("const WGSL")
            && !rust.contains("const SPIRV")
            && !rust.contains("const WORKGROUP_SIZE")
    );
}
