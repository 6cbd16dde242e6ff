//! Real cargo builds of a user's crate.

use end_to_end::{
    assert_contains, files_in,
    project::Project,
    repository, require,
    rustc::{Libraries, compile},
    tools,
};
use std::{
    fs,
    process::{Command, Output},
    thread,
    time::Duration,
};

struct Crate {
    project: Project,
}

impl Crate {
    fn cargo(&self, arguments: &[&str]) -> Output {
        let mut cargo = tools::cargo(&self.project.path("app"), "user");
        cargo
            .env("SHADER_BINDGEN_GLSLC", self.project.path("glslc"))
            .args(arguments)
            .arg("-v")
            .output()
            .unwrap()
    }

    /// Builds and runs. Returns whether the build script ran, the shaders compiled, and the output.
    #[track_caller]
    fn run(&self) -> (bool, Vec<String>, String) {
        self.project.write("log", "");
        let output = self.cargo(&["run"]);
        assert!(output.status.success(), "{}", tools::text(&output));
        let log = self.project.read("log");
        let mut compiled: Vec<String> =
            log.lines().filter_map(|line| Some(line.rsplit_once("shaders/")?.1.into())).collect();
        // A source with constants is compiled and probed.
        compiled.sort();
        compiled.dedup();
        let ran = tools::text(&output).lines().any(|line| {
            line.contains("Running")
                && line.contains("/app-")
                && line.ends_with("build-script-build`")
        });
        (ran, compiled, String::from_utf8_lossy(&output.stdout).trim().into())
    }

    fn edit(&self, name: &str, text: &str) {
        // Cargo goes by modification times.
        thread::sleep(Duration::from_millis(20));
        self.project.write(name, text);
    }
}

#[test]
fn only_what_an_edit_reaches_is_rebuilt() {
    require!(tools::compilers());
    let app = Crate { project: Project::default() };
    let project = &app.project;
    let manifest = format!(
        "[package]\nname = \"app\"\nedition = \"2021\"\n[dependencies]\nbytemuck = \"1\"\n[build-dependencies]\nshader-bindgen = {{ path = {:?} }}",
        repository("shader-bindgen")
    );
    project.write("app/Cargo.toml", manifest);
    project.write("app/Cargo.lock", fs::read(repository("Cargo.lock")).unwrap());
    project.write("app/build.rs", "fn main() -> Result<(), shader_bindgen::Error> {\n shader_bindgen::Builder::new(\"shaders\").include_dir(\"../outside\").generate()?;\n Ok(())\n}");
    project.write("app/src/main.rs", "mod shaders { include!(concat!(env!(\"OUT_DIR\"), \"/shaders.rs\")); }\nfn main() { println!(\"{} {} {}\", shaders::a::U.size(), shaders::b::SPIRV.len(), env!(\"OUT_DIR\")); }");
    project
        .script("glslc", &format!("echo \"$*\" >> {:?}\nexec glslc \"$@\"", project.path("log")));
    project.write("outside/inner.glsl", "#define N 1\n");
    project.write("app/shaders/outer.glsl", "#include <inner.glsl>\n");
    project.write("app/shaders/a.comp", "#version 450\n#include \"outer.glsl\"\nlayout(binding = 0) uniform U { vec4 v[N]; } u;\nvoid main() {}");
    let plain =
        "#version 450\nlayout(binding = 0) buffer B { float x; };\nvoid main() { x = 1.0; }";
    project.write("app/shaders/b.comp", plain);

    let (_, compiled, printed) = app.run();
    assert_eq!((compiled, &printed[..3]), (vec!["a.comp".into(), "b.comp".into()], "16 "));
    let out_dir = |printed: &str| std::path::PathBuf::from(printed.splitn(3, ' ').nth(2).unwrap());
    let rust = out_dir(&printed).join("shaders.rs");
    app.edit("app/README.md", "unrelated");
    assert_eq!(app.run(), (false, vec![], printed.clone()));
    // It could have been a file that hides an include.
    app.edit("outside/unused.glsl", "");
    assert_eq!(app.run(), (true, vec![], printed.clone()));

    let written = fs::metadata(&rust).unwrap().modified().unwrap();
    app.edit("app/shaders/b.comp", &plain.replace("1.0", "x * x + 2.0"));
    let (_, compiled, after) = app.run();
    assert!(compiled == ["b.comp"] && after != printed, "the new code is embedded");
    assert_eq!(
        fs::metadata(&rust).unwrap().modified().unwrap(),
        written,
        "the interface did not change"
    );

    app.edit("outside/inner.glsl", "#define N oops\n");
    assert_contains!(
        tools::text(&app.cargo(&["build"])),
        "Error: shaders/a.comp: glslc failed",
        "3 | layout(binding = 0)"
    );
    app.edit("outside/inner.glsl", "#define N 2\n");
    let (_, compiled, printed) = app.run();
    assert_eq!((compiled, &printed[..3]), (vec!["a.comp".into()], "32 "));

    app.edit("app/shaders/new\ncargo:rustc-cfg=x/c.comp", "#version 450\nlayout(set = 7, binding = 0) uniform sampler s;\n#include \"i.h\"\nvoid main() {}");
    app.edit("app/shaders/new\ncargo:rustc-cfg=x/i.h", "");
    assert_contains!(tools::text(&app.cargo(&["build"])), "warning: app@", "[set-limit]");
    let told = fs::read_to_string(out_dir(&printed).with_file_name("output")).unwrap();
    assert!(
        told.lines()
            .all(|line| line.starts_with("cargo:warning=") || line.starts_with("cargo:rerun-if-")),
        "{told}"
    );
    thread::sleep(Duration::from_millis(20));
    fs::remove_dir_all(project.path("app/shaders/new\ncargo:rustc-cfg=x")).unwrap();
    assert_eq!(app.run(), (true, vec![], printed.clone()));
    assert!(!fs::read_to_string(&rust).unwrap().contains("pub mod new"));

    for entry in files_in(&out_dir(&printed).join("shader-bindgen-cache"), "") {
        let mut bytes = fs::read(&entry).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        fs::write(entry, bytes).unwrap();
    }
    app.edit("app/shaders/outer.glsl", "#include <inner.glsl>\n");
    assert_eq!(app.run(), (true, vec!["a.comp".into(), "b.comp".into()], printed.clone()));

    // A profile of its own would build the generator again.
    let optimized = "--config=profile.dev.package.app.opt-level=1";
    let without_debug = "--config=profile.dev.package.app.debug=false";
    let tuned = String::from_utf8(app.cargo(&["run", optimized, without_debug]).stdout).unwrap();
    assert_ne!(out_dir(tuned.trim()), out_dir(&printed));
    assert!(
        tuned.split(' ').nth(1).unwrap().parse::<u32>().unwrap()
            < printed.split(' ').nth(1).unwrap().parse().unwrap(),
        "optimised code is shorter"
    );
    assert!(
        fs::read(out_dir(tuned.trim()).join("shaders.rs")).unwrap() == fs::read(&rust).unwrap(),
        "the Rust is the same"
    );
}

/// The crate's folder is the input, holds `target`, and has a space in its path. Its source has a
/// byte order mark, so the compiler reads a copy.
#[test]
fn an_untouched_crate_stays_fresh_and_new_files_are_seen() {
    require!(tools::compilers());
    let project = Project::default();
    // The build script is a program built here, so that `target` need not hold the generator.
    let script = format!(
        "fn main() {{ assert!(std::process::Command::new({:?}).status().unwrap().success()); }}",
        project.path("generate")
    );
    let generate = "fn main() { shader_bindgen::Builder::new(\".\").include_dir(\"../over rides\")\
        .include_dir(\"../defaults\").include_dir(\"missing\").generate().unwrap();
        let second = shader_bindgen::Builder::new(\"a.comp\").generate().unwrap_err();
        assert!(second.to_string().contains(\"another builder has just written it\")); }";
    let (source, program) = (project.write("generate.rs", generate), project.path("generate"));
    compile(Libraries::All, "rustc", &source, &["-o", program.to_str().unwrap()]).unwrap();
    project
        .write("my app/Cargo.toml", "[package]\nname = \"app\"\nedition = \"2021\"\n[workspace]");
    project.write("my app/build.rs", script);
    project.write(
        "my app/src/main.rs",
        "fn main() { print!(\"{}\", include_str!(concat!(env!(\"OUT_DIR\"), \"/shaders.rs\"))); }",
    );
    project.write("my app/a.comp", "\u{feff}#version 450\n#include \"c.h\"\nvoid main() {}");
    project.write("defaults/c.h", "#define N 1");
    project.write("over rides/.keep", "");
    let older = project.write("older.h", "#define N 3");
    let run = || {
        thread::sleep(Duration::from_millis(20));
        let mut cargo = tools::cargo(&project.path("my app"), "");
        cargo.env("CARGO_TARGET_DIR", project.path("my app/target")).args(["run", "-v"]);
        tools::text(&cargo.env("SHADER_BINDGEN_GLSLANG", "glslangValidator").output().unwrap())
    };
    assert_contains!(run(), "const N: i32 = 1;");
    assert_contains!(run(), "Fresh app");
    project.write("over rides/c.h", "#define N 2");
    assert_contains!(run(), "const N: i32 = 2;");
    fs::rename(older, project.path("over rides/c.h")).unwrap();
    assert_contains!(run(), "const N: i32 = 3;");
    project.write("my app/newcomer.comp", "#version 450\nvoid main() {}");
    assert_contains!(run(), "pub mod newcomer");
    assert_contains!(run(), "Fresh app");

    // Cargo's variables for `debug = "line-tables-only"`, without and with optimisation.
    for (level, has_source_text) in [("0", true), ("3", false)] {
        let (out_dir, mut script) = (project.path(level), Command::new(&program));
        script.current_dir(project.path("my app")).env("OUT_DIR", &out_dir);
        tools::succeed(script.env("DEBUG", "true").env("OPT_LEVEL", level));
        let code = crate::constants::disassembly(&files_in(&out_dir, ".spv")[0]);
        assert_eq!((code.contains("a.comp"), code.contains("void main")), (true, has_source_text));
    }
}

#[test]
fn the_minimal_example_runs() {
    require!(tools::compilers());
    let mut cargo = tools::cargo(&repository("examples"), "outside");
    let printed = tools::succeed(cargo.args(["run", "--locked", "--bin", "minimal"]));
    assert_contains!(printed, "[0.0, 4.0, 0.0, 20.0");
}
