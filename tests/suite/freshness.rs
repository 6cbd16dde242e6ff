//! The output follows all that the compiler read, whatever the cache and the stored files hold.

use crate::constants::{assert_constants, glsl_storing, hlsl_storing};
use end_to_end::{assert_contains, project::Project, require, tools};
use shader_bindgen::{Builder, Tool};
use std::{fs, process::Command};

/// Generates through the cache, and asserts that the shader `a` has and stores this `N`.
#[track_caller]
fn assert_n(project: &Project, value: u32, configure: impl FnOnce(Builder) -> Builder) {
    project.generate(|builder| {
        configure(builder.cache_dir(project.path("cache")).include_dir(project.path("inc")))
    });
    assert_constants(project, "a", &[&format!("N: i32 = {value}")]);
}

#[test]
fn a_header_beside_an_outer_includer_is_followed_under_dxc() {
    require!(tools::dxc());
    let project = Project::with(&[
        ("a.cs.hlsl", &hlsl_storing("int", "#define NAME(x) #x\n#include NAME(lib/light.hlsli)")),
        ("lib/light.hlsli", "#include \"common.hlsli\"\n"),
    ]);
    for (file, value) in [("common.hlsli", 11), ("common.hlsli", 12), ("lib/common.hlsli", 13)] {
        project.write(&format!("shaders/{file}"), format!("static const int N = {value};"));
        assert_n(&project, value, |builder| builder);
    }
}

#[test]
fn slang_follows_precompiled_modules_and_files_that_hide_others() {
    let slangc = require!(tools::slangc());
    let text = "import common;\nConstantBuffer<P> p;\n#define CONFIG \"c.h\"\n#include CONFIG";
    let project =
        Project::with(&[("a.comp.slang", &hlsl_storing("int", text).replace("= N", "= N * p.a"))]);
    let precompile = |members: &str| {
        let source = project
            .write("lib/common.slang", format!("module common; public struct P {{ {members} }};"));
        tools::succeed(
            Command::new(&slangc)
                .arg(source)
                .arg("-o")
                .arg(project.path("inc/common.slang-module")),
        );
    };
    project.write("inc/c.h", "#define N 1001");
    precompile("public int a;");
    assert_n(&project, 1001, |builder| builder);
    project.write("shaders/c.h", "#define N 1002");
    assert_n(&project, 1002, |builder| builder);
    precompile("public int added; public int a;");
    assert_n(&project, 1002, |builder| builder);
    assert_contains!(project.read("shaders.rs"), "pub added");
}

#[cfg(unix)]
#[test]
fn links_and_compilers_may_be_swapped() {
    require!(tools::compilers());
    let project = Project::with(&[("a.comp", &glsl_storing("int", "#include \"c.h\""))]);
    let glslc = project.script("glslc", "exec glslc \"$@\" -DK=10");
    for value in [1, 2] {
        let _ = fs::remove_file(project.path("shaders/c.h"));
        let target = project.write(&format!("{value}.h"), format!("const int N = K + {value};"));
        std::os::unix::fs::symlink(target, project.path("shaders/c.h")).unwrap();
        assert_n(&project, 10 + value, |builder| builder.tool(Tool::Glslc, &glslc));
    }
    project.script("glslc", "exec glslc \"$@\" -DK=20");
    assert_n(&project, 22, |builder| builder.tool(Tool::Glslc, &glslc));
}

#[test]
fn a_file_that_is_saved_during_a_build_poisons_nothing() {
    require!(tools::compilers());
    let project = Project::with(&[("a.comp", &glsl_storing("int", "#define N 1021"))]);
    let (source, edit) = (project.path("shaders/a.comp"), project.path("edit"));
    let (saved, undone) = (
        glsl_storing("int", "#define N 1022"),
        project.write("undone", project.read("shaders/a.comp")),
    );
    // The edit lasts only while the compiler runs, and happens once.
    let glslc = project.script(
        "glslc",
        &format!("[ \"$1\" != --version ] && [ -e {edit:?} ] || exec glslc \"$@\"\ncat {edit:?} > {source:?}; rm {edit:?}\nglslc \"$@\"\ncat {undone:?} > {source:?}"),
    );
    project.write("edit", saved);
    assert_n(&project, 1021, |builder| builder.tool(Tool::Glslc, &glslc));
    assert!(!edit.exists());
    assert_n(&project, 1021, |builder| builder.tool(Tool::Glslc, &glslc));

    let restless = project.script("restless", &format!("echo >> {source:?}\nexec glslc \"$@\""));
    assert_contains!(
        project.error(|builder| builder.tool(Tool::Glslc, restless)),
        "a.comp: it keeps changing"
    );
}

#[test]
fn a_stored_module_is_stale_when_its_code_is() {
    require!(tools::compilers());
    let source = glsl_storing("int", "#include \"c.h\"\n#ifndef N\n#define N M\n#endif");
    let project = Project::with(&[("a.comp", &source), ("c.h", "#define M 1004\n")]);
    project.builder().refresh_spirv().unwrap();
    let without_compiler = |flags: &[&str]| {
        let mut command = tools::command_without_compilers();
        tools::text(
            &command
                .current_dir(project.path(""))
                .args(["generate", "shaders"])
                .args(flags)
                .output()
                .unwrap(),
        )
    };
    project.write("shaders/a.comp", source.replace('\n', "\r\n"));
    assert!(!without_compiler(&["-DUNRELATED"]).contains("[stale-spirv]"));
    assert_contains!(without_compiler(&["-DN=8"]), "[stale-spirv]", "const N: i32 = 1004;");

    project.write("shaders/c.h", "#define M 1004 // Only a comment.\n");
    project.generate(|builder| builder.strict(true).debug_info(true));
    project.write("shaders/c.h", "#define M 1008\n");
    assert_contains!(
        project.error(|builder| builder.strict(true)),
        "a.comp.spv: it is older than its source: c.h has changed"
    );
    assert_contains!(without_compiler(&[]), "[stale-spirv]", "const N: i32 = 1004;");
}

#[test]
fn a_module_of_another_stage_is_not_the_sources() {
    require!(tools::compilers());
    let project = crate::pipelines::glsl(&[("lit.frag", "")]);
    let vendor = project.write("vendor.vert", "#version 450\nvoid main() {}");
    tools::succeed(
        Command::new("glslc").arg(vendor).arg("-o").arg(project.path("shaders/lit.spv")),
    );
    let vertex = fs::read(project.path("shaders/lit.spv")).unwrap();
    for _ in 0..2 {
        assert_contains!(
            project.generate(|builder| builder.strict(true)),
            "pub mod vert",
            "pub mod frag"
        );
        project.builder().refresh_spirv().unwrap();
    }
    assert_eq!(fs::read(project.path("shaders/lit.spv")).unwrap(), vertex);
    assert!(project.path("shaders/lit.frag.spv").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn the_scratch_folder_of_a_killed_run_is_cleared() {
    require!(tools::compilers());
    let project = crate::pipelines::glsl(&[("a.comp", "")]);
    // The stand-in ends the command that started it.
    let killer = project.script("glslc", "[ \"$1\" = --version ] || kill -9 $PPID");
    let mut command = tools::command();
    command.current_dir(project.path("")).env("SHADER_BINDGEN_GLSLC", killer);
    assert!(
        !command.args(["generate", "shaders", "--cache-dir", "cache"]).status().unwrap().success()
    );
    let live =
        project.write(&format!("cache/shader-bindgen-{}-999999/out.spv", std::process::id()), "");
    let folders = || {
        fs::read_dir(project.path("cache"))
            .unwrap()
            .filter(|entry| entry.as_ref().unwrap().path().is_dir())
            .count()
    };
    assert_eq!(folders(), 2);
    project.generate(|builder| builder.cache_dir(project.path("cache")));
    assert!(folders() == 1 && live.exists());
}
