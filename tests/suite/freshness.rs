//! The output follows all that the compiler read, whatever the cache and the stored files hold.

use crate::constants::{assert_constants, glsl_storing, hlsl_storing};
use end_to_end::{assert_contains, project::Project, require, tools};
use shader_bindgen::{Builder, Permutations, Tool, WarningKind};
use std::{fs, process::Command, time::Duration};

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

/// What `generate` says, with this exit status, on a machine that has no compiler.
#[track_caller]
fn without_compiler(project: &Project, flags: &str, status: i32) -> String {
    let mut command = tools::command_without_compilers();
    command.current_dir(project.path("")).args(["generate", "shaders"]);
    tools::fail(command.args(flags.split_whitespace()), status)
}

/// The names in a folder, with spaces between them.
fn names(project: &Project, folder: &str) -> String {
    let entries = fs::read_dir(project.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn a_stale_module_is_an_error_wherever_it_would_be_embedded() {
    require!(tools::compilers());
    let source = glsl_storing("int", "#include \"c.h\"\n#ifndef N\n#define N M + K\n#endif");
    let project = Project::with(&[("a.comp", &source)]);
    project.write("inc/c.h", "#define M 1000\n");
    let mut compile = tools::command();
    tools::succeed(
        compile.current_dir(project.path("")).args(["compile", "shaders", "-Iinc", "-DK=4"]),
    );
    let configure = |builder: Builder| builder.include_dir(project.path("inc")).define("K", "4");

    project.write("shaders/a.comp", source.replace('\n', "\r\n"));
    assert_contains!(
        without_compiler(&project, "--strict -Iinc -DK=4 -DUNRELATED", 0),
        "const N: i32 = 1004;"
    );
    assert_contains!(without_compiler(&project, "-Iinc -DK=8", 1), "defines", "[stale-spirv]");
    // A precompiled build is not told the settings of the sources.
    without_compiler(&project, "--strict --precompiled -o out.rs", 0);

    project.write("inc/c.h", "#define M 1000 // Only a comment.\n");
    project.generate(|builder| configure(builder).strict(true).debug_info(true));
    project.write("inc/c.h", "#define M 2000\n");
    let stale = "a.comp.spv: it is older than its source: ../inc/c.h has changed [stale-spirv]";
    assert_contains!(project.generate(configure), "const N: i32 = 2004;");
    assert_contains!(project.warnings(), stale);
    for flags in ["-Iinc -DK=4", "--precompiled -o out.rs --check", "--exclude a.comp"] {
        assert_contains!(without_compiler(&project, flags, 1), stale);
    }
    assert_contains!(
        without_compiler(&project, "-Iinc -DK=4 --allow stale-spirv", 0),
        "[no-compiler]",
        "const N: i32 = 1004;"
    );
}

#[test]
fn includes_that_trade_their_texts_have_changed() {
    require!(tools::compilers());
    let texts = ["#undef N\n#define N 1\n", "#undef N\n#define N 2\n"];
    let source = glsl_storing("int", "#include \"b.h\"\n#include \"c.h\"");
    let project = Project::with(&[("a.comp", &source), ("b.h", texts[0]), ("c.h", texts[1])]);
    project.builder().refresh_spirv().unwrap();
    project.write("shaders/b.h", texts[1]);
    project.write("shaders/c.h", texts[0]);
    assert_contains!(without_compiler(&project, "", 1), "b.h has changed [stale-spirv]");
}

#[test]
fn a_module_without_its_source_is_an_error_unless_no_sources_are_shipped() {
    require!(tools::compilers());
    let project = crate::pipelines::glsl(&[("gain.comp", "")]);
    project.builder().refresh_spirv().unwrap();
    fs::rename(project.path("shaders/gain.comp"), project.path("shaders/boost.comp")).unwrap();
    assert_contains!(project.error(|builder| builder), "gain.comp was renamed or removed");
    assert_contains!(project.generate(|builder| builder.precompiled(true)), "pub mod gain");

    project.write("other/boost.comp", project.read("shaders/boost.comp"));
    fs::remove_file(project.path("shaders/boost.comp")).unwrap();
    let both = |builder: Builder| builder.input(project.path("other")).strict(true);
    both(project.builder()).refresh_spirv().unwrap();
    assert_contains!(project.generate(both), "pub mod gain", "pub mod boost");
}

#[test]
fn a_record_that_cannot_be_used_does_not_switch_the_check_off() {
    require!(tools::compilers());
    let project = crate::pipelines::glsl(&[("a.comp", "")]);
    project.builder().refresh_spirv().unwrap();
    let record = project.read("shaders/a.comp.spv.record");
    let hash_line = record.lines().nth(1).unwrap();
    for (from, to, message) in [
        ("bindgen record ", "bindgen record 9", "a format that this version does not know"),
        (hash_line, "spirv 1", "that of another module"),
        ("\nend", "\n<<<<<<< HEAD\nend", "a.comp.spv.record: this record is damaged"),
    ] {
        project.write("shaders/a.comp.spv.record", record.replace(from, to));
        assert_contains!(without_compiler(&project, "", 1), message);
        assert_contains!(project.error(|builder| builder.precompiled(true)), message);
        assert_contains!(project.error(|builder| builder.strict(true)), message);
    }
    assert_contains!(project.error(|builder| builder.allow(WarningKind::StaleSpirv)), "damaged");
    project.builder().refresh_spirv().unwrap();
    assert_eq!(project.read("shaders/a.comp.spv.record"), record);
}

#[test]
fn a_source_that_fails_does_not_fall_back_and_loses_no_file() {
    require!(tools::compilers().and(tools::dxc()));
    let entry = |name: &str| format!("[numthreads(1, 1, 1)] void {name}() {{ b[0] = 1; }}\n");
    let buffer = "RWStructuredBuffer<int> b;\n";
    let project = crate::pipelines::glsl(&[("fine.comp", "")]);
    project.write("shaders/a.hlsl", [buffer, &entry("one"), &entry("two")].concat());
    project.builder().refresh_spirv().unwrap();

    project.write("shaders/a.hlsl", [buffer, &entry("one"), &entry("three")].concat());
    assert_contains!(project.error(|builder| builder), "a.hlsl.two.spv: it is older");
    project.write("shaders/a.hlsl", entry("one"));
    let before = names(&project, "shaders");
    assert_contains!(project.builder().refresh_spirv().unwrap_err().to_string(), "dxc failed");
    assert_eq!(names(&project, "shaders"), before);

    project.write("shaders/a.hlsl", [buffer, &entry("one")].concat());
    project.builder().exclude("fine.*").refresh_spirv().unwrap();
    assert_contains!(
        names(&project, "shaders"),
        "a.hlsl a.hlsl.spv a.hlsl.spv.record fine.comp fine.comp.spv"
    );
    fs::remove_file(project.path("shaders/a.hlsl.spv.record")).unwrap();
    project.write("shaders/a.hlsl", entry("one"));
    assert_contains!(project.error(|builder| builder), "dxc failed");
}

#[test]
fn compile_removes_only_what_it_made_and_no_longer_makes() {
    require!(tools::compilers());
    let project = crate::pipelines::glsl(&[
        ("a.comp", "const int N = Q;"),
        ("b.comp", ""),
        ("c.comp", ""),
        ("d.comp", ""),
        ("shipped/e.comp", ""),
    ]);
    project.write("shaders/t.glsl", "struct T { float x; };");
    let store = |input: &str, values: &[u32], configure: fn(Builder) -> Builder| {
        let axes = Permutations::new().values("Q", values.iter().copied());
        let builder =
            Builder::new(project.path(input)).on_event(|_| {}).permutations("a.comp", axes);
        configure(builder).refresh_spirv().unwrap();
        let names = names(&project, "shaders");
        let stored =
            names.split(' ').filter(|name| name.ends_with(".spv") || name.ends_with(".types"));
        (stored.collect::<Vec<_>>().join(" "), names.matches(".record").count())
    };
    store("shaders", &[0, 1], |builder| builder.types("t.glsl"));
    for source in ["b.comp", "c.comp", "t.glsl", "shipped/e.comp"] {
        fs::remove_file(project.path(&format!("shaders/{source}"))).unwrap();
    }
    // The user has put a module of their own in the place of this one.
    fs::copy(project.path("shaders/a+Q=1.comp.spv"), project.path("shaders/c.comp.spv")).unwrap();

    assert_eq!(
        store("shaders/a.comp", &[0], |builder| builder),
        ("a+Q=0.comp.spv b.comp.spv c.comp.spv d.comp.spv t.glsl.types".into(), 5)
    );
    assert_eq!(
        store("shaders", &[0], |builder| builder.exclude("b.*").exclude("d.comp")),
        ("a+Q=0.comp.spv b.comp.spv c.comp.spv d.comp.spv".into(), 4)
    );
    assert_eq!(
        store("shaders", &[0], |builder| builder),
        ("a+Q=0.comp.spv c.comp.spv d.comp.spv".into(), 3)
    );
    assert_eq!(names(&project, "shaders/shipped"), "e.comp.spv e.comp.spv.record");
}

#[test]
fn compile_replaces_no_file_of_the_users() {
    require!(tools::compilers());
    let project = crate::pipelines::glsl(&[("blur.comp", "")]);
    let other = project.write("other.comp", glsl_storing("int", "#define N 1"));
    tools::succeed(Command::new("glslc").arg(other).arg("-o").arg(project.path("users.spv")));
    let users = fs::read(project.path("users.spv")).unwrap();
    let read = |name: &str| fs::read(project.path(&format!("shaders/{name}"))).unwrap();
    for name in ["blur.spv", "wide.comp.spv"] {
        project.write(&format!("shaders/{name}"), &users);
    }
    let with_variant = project.builder().variant("wide", "blur.comp", [("W", "1")]);
    assert_contains!(
        with_variant.refresh_spirv().unwrap_err().to_string(),
        "wide.comp.spv: no record shows"
    );
    project.builder().refresh_spirv().unwrap();
    assert!(read("blur.spv") == users && read("wide.comp.spv") == users);

    let ours = read("blur.comp.spv");
    project.write("shaders/blur.comp.spv", &users);
    project.builder().refresh_spirv().unwrap();
    assert_eq!(read("blur.comp.spv"), ours);

    let long = Permutations::new().switch("LONG".repeat(60));
    let error = project.builder().permutations("blur.comp", long).refresh_spirv().unwrap_err();
    assert_contains!(error.to_string(), "over 255 bytes", "each axis");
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

/// Each computes its `N`, so that a probe must find the same files as the shader does.
const INCLUDERS: [(&str, &str); 3] =
    [("a.comp", "const"), ("b.comp.hlsl", "static const"), ("c.comp.slang", "static const")];

#[cfg(unix)]
#[test]
fn an_include_is_followed_in_any_folder_and_profile() {
    require!(tools::compilers().and(tools::dxc()).and(tools::slangc()));
    let project = Project::default();
    let root = "[é] $$ x";
    for (name, keyword) in INCLUDERS {
        // slangc itself takes `lib/..` for the folder that holds the link.
        let header = if name == "c.comp.slang" { "../real/lib/h.h" } else { "lib/h.h" };
        let text = format!(
            "#include \"{header}\"\n#include \"common/c.h\"\n\
             {keyword} int N = LINKED + NEAR;"
        );
        let storing = if name == "a.comp" { glsl_storing } else { hlsl_storing };
        project.write(&format!("{root}/shaders/{name}"), storing("int", &text));
    }
    // Behind the link, `..` leads to another `common` than the one beside the shaders.
    project.write(&format!("{root}/real/lib/h.h"), "\u{feff}// 中\n#include \"../common/c.h\"\n");
    project.write(&format!("{root}/shaders/common/c.h"), "#define NEAR 1\n");
    std::os::unix::fs::symlink("../real/lib", project.path(&format!("{root}/shaders/lib")))
        .unwrap();
    let glslang = tools::on_path("glslangValidator").unwrap();
    for (value, has_debug_info, uses_glslang) in
        [(10, true, false), (20, true, true), (30, false, false)]
    {
        project.write(&format!("{root}/real/common/c.h"), format!("#define LINKED {value}\n"));
        let mut builder = Builder::new(project.path(&format!("{root}/shaders")))
            .output(project.path("shaders.rs"))
            .cache_dir(project.path(&format!("{root}/cache")))
            .debug_info(has_debug_info)
            .on_event(|_| {})
            .strict(true);
        if uses_glslang {
            builder = builder.tool(Tool::Glslang, &glslang);
        }
        builder.generate().unwrap();
        for module in ["a", "b", "c"] {
            let constants = crate::constants::constants(&project.read("shaders.rs"), module);
            assert_contains!(constants.join("\n"), &*format!("N: i32 = {}", value + 1));
        }
    }
}

#[test]
fn dxc_names_its_includes_beside_debug_information() {
    require!(tools::dxc());
    let text = "#define NAME(x) #x\n#include NAME(n.hlsli)";
    let project = Project::with(&[("a.cs.hlsl", &hlsl_storing("int", text))]);
    for value in [1031, 1032] {
        project.write("inc/n.hlsli", format!("static const int N = {value};"));
        assert_n(&project, value, |builder| builder.debug_info(true));
    }
}

#[test]
fn a_file_that_is_only_asked_for_is_seen_once_it_is_there() {
    require!(tools::dxc());
    let text = "#if __has_include(\"../optional/x.h\")\nstatic const int N = 1042;\n\
                #else\nstatic const int N = 1041;\n#endif";
    let project = Project::with(&[("a.cs.hlsl", &hlsl_storing("int", text))]);
    assert_n(&project, 1041, |builder| builder);
    project.write("optional/x.h", "");
    assert_n(&project, 1042, |builder| builder);
}

#[cfg(unix)]
#[test]
fn a_compiler_is_stopped_at_the_limit_and_nothing_is_kept() {
    require!(tools::compilers());
    let project = crate::pipelines::glsl(&[("a.comp", "")]);
    let hangs = project.write("hangs", "");
    let body =
        format!("[ \"$1\" != --version ] && [ -e {hangs:?} ] && exec sleep 60\nexec glslc \"$@\"");
    let glslc = project.script("glslc", &body);
    let configure =
        |builder: Builder| builder.tool(Tool::Glslc, &glslc).cache_dir(project.path("cache"));
    let error =
        project.error(|builder| configure(builder).compile_timeout(Duration::from_millis(200)));
    assert_contains!(error, "a.comp: glslc was stopped after 0.2 s", "--compile-timeout");
    fs::remove_file(hangs).unwrap();
    project.generate(configure);
}
