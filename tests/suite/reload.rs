//! The reloader, and `generate --watch`.

use end_to_end::{
    assert_contains, files_in,
    project::Project,
    reloading::{self, Live, News, random_edits, summary},
    repository, require,
    rustc::Libraries,
    tools,
};
use shader_bindgen::{
    Builder, Permutations, Tool,
    reload::{Outcome, Reloader},
};
use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

const FILL: &str = "#version 450
#extension GL_GOOGLE_include_directive : require
#include \"common.h\"
layout(set = 0, binding = 0) buffer Data { Light light; uint value; };
void main() { value = seed() + 1; }";
const COMMON: &str = "struct Light { vec3 position; float radius; };\nuint seed() { return 7; }\n";
const ALONE: &str = "#version 450\nvoid main() {}";

fn two_pipelines() -> Project {
    Project::with(&[("fill.comp", FILL), ("common.h", COMMON), ("alone.comp", ALONE)])
}

fn said(news: &News) -> String {
    news.values().map(|update| format!("{update}\n")).collect()
}

fn code_of(news: &News, pipeline: &str) -> Vec<u32> {
    news[pipeline].code_for(pipeline).unwrap().spirv().concat()
}

#[test]
fn each_outcome_is_told_and_a_later_save_recovers() {
    require!(tools::compilers());
    let live = Live::start(two_pipelines(), |builder| builder);
    let news = live.edit("common.h", "return 7", "return 123456");
    assert_eq!(summary(&news), "fill::comp fits");
    assert!(code_of(&news, "fill::comp").contains(&123456));
    assert!(news["fill::comp"].code_for("alone::comp").is_none());

    let news = live.edit("common.h", "return 123456", "return oops");
    assert_contains!(said(&news), "`fill::comp` does not compile", "common.h:2", "'oops'");
    assert_eq!(summary(&live.edit("common.h", "oops", "8")), "fill::comp fits");

    let news = live.edit("common.h", "float radius", "float range; float radius");
    assert_contains!(
        said(&news),
        "needs a rebuild",
        "Light.radius: offset 12 -> 16",
        "Light.range is new"
    );
    // New code is no better while the struct differs.
    assert_eq!(summary(&live.edit("fill.comp", "+ 1", "+ 654321")), "fill::comp needs a rebuild");
    assert!(code_of(&live.edit("common.h", "float range; ", ""), "fill::comp").contains(&654321));
}

#[test]
fn under_strict_a_warning_stops_only_its_own_pipeline() {
    require!(tools::compilers());
    let project = two_pipelines();
    let vertex = "#version 450\nlayout(location = 0) out float shade;\nvoid main() { shade = 1; }";
    let fragment = "#version 450\nlayout(location = 0) in float shade;
        layout(location = 0) out float pixel;\nvoid main() { pixel = shade; }";
    project.write("shaders/lit.vert", vertex);
    project.write("shaders/lit.frag", fragment);
    let live = Live::start(project, |builder| builder.strict(true));
    let news = live.edit("lit.frag", "0) in", "2) in");
    assert_eq!(summary(&news), "lit fails");
    assert_contains!(said(&news), "the input at location 2");
    assert_eq!(summary(&live.edit("fill.comp", "+ 1", "+ 2")), "fill::comp fits");
    assert_eq!(summary(&live.edit("lit.frag", "2) in", "0) in")), "lit fits");

    fs::remove_file(live.project.path("shaders/lit.frag")).unwrap();
    assert_contains!(said(&live.news()), "needs a rebuild\n    the file `lit.frag` is gone");
}

#[test]
fn no_change_to_the_rust_fits() {
    require!(tools::compilers().and(tools::slangc()));
    let project = Project::default();
    for path in files_in(&repository("tests/reload"), "") {
        let text = fs::read_to_string(&path).unwrap().replace("}}}", "} }}").replace("{{", "}}");
        let first: String = text.split("}}").flat_map(|piece| piece.split('|').next()).collect();
        project.write(&format!("shaders/{}", path.file_name().unwrap().to_str().unwrap()), first);
    }
    // Its enum is a re-export of the other's.
    project.write("shaders/others.slang", project.read("shaders/modes.slang"));
    let live = Live::start(project, |builder| builder.ash(true).wgpu(true));
    for (file, old, new, expected) in [
        ("light.glsl", "near; float far", "far; float near", "Light.far: offset 20 -> 16"),
        ("light.glsl", "GAIN 1.5", "GAIN 2.5", "GAIN: value 1.5 -> 2.5"),
        ("lit.frag", "constant_id = 0", "constant_id = 9", "Specialization.bias: id 0 -> 9"),
        ("skin.comp", "vec3 place", "vec4 place", "Vertex: size 24 -> 28"),
        ("skin.comp", "x = 64", "x = 32", "WORKGROUP_SIZE: value [64, 1, 1] -> [32, 1, 1]"),
        (
            "lit.vert",
            "in vec3 position",
            "in vec4 position",
            "input 0: format float32x3 -> float32x4",
        ),
        ("lit.vert", "camera.view *", "mat4(2) *", "`camera`: used by (vert"),
        (
            "lit.frag",
            "void main() {",
            "void main() { double d = double(passed.x);",
            "REQUIREMENTS has changed",
        ),
        ("blur.wgsl", "@id(1)", "@id(2)", "has changed"),
    ] {
        assert_contains!(said(&live.edit(file, old, new)), "needs a rebuild", expected);
        assert!(!said(&live.edit(file, new, old)).contains("needs a rebuild"));
    }
    let swapped =
        live.project.read("shaders/modes.slang").replace("Add, Multiply", "Multiply, Add");
    live.project.write("shaders/modes.slang", &swapped);
    live.project.write("shaders/others.slang", &swapped);
    let news = live.news();
    assert_eq!(summary(&news), "modes::comp needs a rebuild, others::comp needs a rebuild");
    assert_contains!(news["others::comp"].to_string(), "Blend::ADD: value 0 -> 1");
}

#[test]
fn a_header_of_types_and_a_shared_set_count_for_those_that_have_them() {
    require!(tools::compilers());
    let project = two_pipelines();
    project.write("shaders/common.h", format!("{COMMON}struct Unseen {{ float a; }};"));
    let other =
        "#version 450\nlayout(binding = 1) buffer Own { uint own; };\nvoid main() { own = 1; }";
    project.write("shaders/other.comp", other);
    let live =
        Live::start(project, |builder| builder.ash(true).types("common.h").share_set("frame", 0));
    assert_eq!(summary(&live.edit("common.h", "return 7", "return 8")), "fill::comp fits");
    let news = live.edit("common.h", "float a;", "float b, a;");
    assert_eq!(summary(&news), "common needs a rebuild, fill::comp needs a rebuild");
    assert_contains!(news["fill::comp"].to_string(), "common::Unseen.a: offset 0 -> 4");
    live.edit("common.h", "float b, a;", "float a;");
    assert_eq!(summary(&live.edit("other.comp", "own = 1", "own = 2")), "other::comp fits");
    let news = live.edit("other.comp", "binding = 1", "binding = 2");
    assert_eq!(summary(&news), "fill::comp needs a rebuild, other::comp needs a rebuild");
    assert_contains!(said(&news), "binding 1 -> 2");
}

#[test]
fn a_pipeline_reloads_without_those_that_it_shares_with() {
    require!(tools::compilers());
    let by_set = |builder: Builder| builder.share_set_among("frame", 0, ["fill", "alone"]);
    let by_layout = |builder: Builder| builder.share_layout(["fill", "alone"]);
    for share in [by_set, by_layout] {
        let live = Live::start(two_pipelines(), |builder| share(builder.ash(true).wgpu(true)));
        assert_eq!(summary(&live.edit("alone.comp", "{}", "{ barrier(); }")), "alone::comp fits");
        assert_eq!(summary(&live.edit("fill.comp", "+ 1", "+ 2")), "fill::comp fits");
        let news = live.edit("fill.comp", "binding = 0", "binding = 1");
        assert_eq!(summary(&news), "alone::comp needs a rebuild, fill::comp needs a rebuild");
    }
}

#[test]
fn every_language_reloads_through_its_imports() {
    require!(tools::slangc().and(tools::dxc()));
    let body = "RWStructuredBuffer<uint> data;\n[shader(\"compute\")] [numthreads(1, 1, 1)] void main() { data[0] = seed(); }";
    let wgsl = "@group(0) @binding(0) var<storage, read_write> data: u32;
        @compute @workgroup_size(1) fn main() { data = seed(); }";
    let project = Project::with(&[
        ("a.comp.hlsl", &format!("#include \"seed.hlsli\"\n{body}")),
        ("b.slang", &format!("import seeds;\n{body}")),
        ("c.wesl", &format!("import package::numbers::seed;\n{wgsl}")),
        ("d.wgsl", &format!("#import oil::seed\n{wgsl}")),
        ("numbers.wesl", "fn seed() -> u32 { return 7; }"),
        ("oil.wgsl", "#define_import_path oil\nfn seed() -> u32 { return 7; }"),
    ]);
    let headers = ["../outside/seed.hlsli", "../outside/seeds.slang"];
    project.write("outside/seed.hlsli", "uint seed() { return 7; }");
    project.write("outside/seeds.slang", "uint seed() { return 7; }");
    let outside = project.path("outside");
    let live = Live::start(project, |builder| builder.include_dir(outside));
    for (file, stem) in
        headers.into_iter().chain(["numbers.wesl", "oil.wgsl"]).zip(["a", "b", "c", "d"])
    {
        let (news, name) = (live.edit(file, "7", "123456"), format!("{stem}::comp"));
        assert_eq!(summary(&news), format!("{name} fits"));
        assert!(code_of(&news, &name).contains(&123456));
    }
    // A new file hides the one in the include folder.
    live.project.write("shaders/seed.hlsli", "uint seed() { return 654321; }");
    assert!(code_of(&live.news(), "a::comp").contains(&654321));
}

#[test]
fn permutations_named_pipelines_and_modules_get_their_code() {
    require!(tools::compilers());
    let vertex = "#version 450\nvoid main() { gl_Position = vec4(1); }";
    let fragment = "#version 450\nlayout(location = 0) out uint pixel;\nvoid main() { pixel = 100 * QUALITY; }";
    let project =
        Project::with(&[("full.vert", vertex), ("blur.frag", fragment), ("glow.frag", fragment)]);
    project.write("shaders/old.spv", fs::read(repository("shaders/particles.comp.spv")).unwrap());
    let live = Live::start(project, |builder| {
        let builder = builder.permutations("*.frag", Permutations::new().values("QUALITY", [1, 3]));
        builder
            .pipeline("blur", ["full.vert", "blur.frag"])
            .pipeline("glow", ["full.vert", "glow.frag"])
    });
    let news = live.edit("blur.frag", "100", "1001");
    assert_eq!(summary(&news), "blur fits");
    let code = news["blur"].code_for("blur").unwrap();
    assert!(
        code.spirv()[1].contains(&1001) && code.permutation(1).unwrap().spirv()[1].contains(&3003)
    );
    assert!(code.permutation(2).is_none());
    // That both now compile alike is a matter of code.
    assert_eq!(summary(&live.edit("blur.frag", "1001 * QUALITY", "5")), "blur fits");
    assert_eq!(summary(&live.edit("full.vert", "(1)", "(2)")), "blur fits, glow fits");
    let mut module = fs::read(live.project.path("shaders/old.spv")).unwrap();
    // The number of the compiler that made it.
    module[8] ^= 1;
    live.project.write("shaders/old.spv", module);
    assert_eq!(summary(&live.news()), "old::comp fits");
    fs::remove_file(live.project.path("shaders/glow.frag")).unwrap();
    assert_contains!(live.news()["glow"].to_string(), "names \"glow.frag\", which matches nothing");
}

#[test]
fn it_copes_with_editors_and_with_a_switch_of_branch() {
    require!(tools::compilers());
    let project = two_pipelines();
    let reload = reloading::build(&project, |builder| builder);
    let with = |value: u32| FILL.replace("+ 1", &format!("+ {value}"));
    project.write("shaders/fill.comp", with(1000));
    let live = Live::resume(project, &reload);
    let (project, path) = (&live.project, |name: &str| live.project.path(name));
    let has = |value| {
        let news = live.news();
        assert_eq!(summary(&news), "fill::comp fits");
        assert!(code_of(&news, "fill::comp").contains(&value));
    };
    has(1000);
    fs::rename(project.write("shaders/sed4Xq", with(1001)), path("shaders/fill.comp")).unwrap();
    has(1001);
    for value in 1002..=1040 {
        project.write("shaders/fill.comp", with(value));
        thread::sleep(Duration::from_millis(u64::from(value) % 13));
    }
    has(1040);
    project.write("shaders/fill.comp", &FILL[..FILL.len() - 9]);
    assert_eq!(summary(&live.news()), "fill::comp fails");
    project.write("shaders/fill.comp", format!("\u{feff}{}", with(1041).replace('\n', "\r\n")));
    has(1041);
    for name in [".fill.comp.swp", "fill.comp~", "notes.txt", "notes.txt"] {
        project.write(&format!("shaders/{name}"), "nothing");
        assert_eq!(summary(&live.news()), "");
    }
    for (name, expected) in
        [("fill.comp", "its shaders are gone"), ("common.h", "does not compile")]
    {
        fs::rename(path(&format!("shaders/{name}")), path(name)).unwrap();
        assert_contains!(said(&live.news()), expected);
        fs::rename(path(name), path(&format!("shaders/{name}"))).unwrap();
        has(1041);
    }
    project.write("shaders/new/deep/extra.comp", ALONE);
    assert_contains!(said(&live.news()), "`new::deep::extra::comp` needs a rebuild\n    it is new");
    project.write("shaders/new/deep/broken.comp", "#version 450\noops");
    assert_contains!(said(&live.news()), "broken.comp` does not compile");

    for value in [1042, 1043] {
        fs::remove_dir_all(path("shaders")).unwrap();
        if value == 1042 {
            assert_contains!(summary(&live.news()), "fill::comp needs a rebuild");
        }
        for (name, text) in
            [("fill.comp", &*with(value)), ("common.h", COMMON), ("alone.comp", ALONE)]
        {
            project.write(&format!("shaders/{name}"), text);
        }
        assert!(code_of(&live.news(), "fill::comp").contains(&value));
    }
    project.write("shaders/fill.comp", with(1044));
    has(1044);
}

#[test]
fn it_uses_the_builds_settings_and_cache_and_compiles_only_what_a_save_reaches() {
    require!(tools::compilers());
    let project = two_pipelines();
    project.write("shaders/fill.comp", FILL.replace("+ 1", "+ STEP"));
    let log = format!("echo \"$@\" >> {:?}\nexec glslc \"$@\"", project.path("log"));
    let glslc = project.script("glslc", &log);
    let reload = reloading::build(&project, |builder| {
        builder.tool(Tool::Glslc, glslc).define("STEP", "4321").strict(true)
    });
    project.write("log", "");
    let live = Live::resume(project, &reload);
    assert_eq!(summary(&live.news()), "");
    assert_eq!(live.project.read("log"), "--version\n");
    assert!(code_of(&live.edit("common.h", "7", "8"), "fill::comp").contains(&4321));
    let log = live.project.read("log");
    assert!(log.contains("fill.comp") && !log.contains("alone.comp"), "{log}");
    let news = live.edit("alone.comp", "void", "#extension GL_no_such : warn\nvoid");
    assert_eq!(summary(&news), "alone::comp fails");
}

#[test]
fn checked_in_output_holds_no_path_and_mistakes_are_explained() {
    let project = Project::with(&[("a.wgsl", "@compute @workgroup_size(1) fn main() {}")]);
    let plain = project.generate(|builder| builder.wgpu(true));
    assert!(
        !plain.contains("RELOAD")
            && !plain.contains("with_code")
            && !plain.contains("PIPELINE_NAME")
    );
    let reload = reloading::build(&project, |builder| builder);
    let checked_in = project.generate(|builder| builder.reload(true));
    assert_contains!(
        checked_in,
        "pub const RELOAD: &str = \"\";",
        "PIPELINE_NAME: &str = \"a::comp\";"
    );
    assert!(files_in(&project.path("shaders.embedded"), ".txt").is_empty());
    assert_eq!(Reloader::new("").unwrap().poll().count(), 0);

    let error = |reload: &str| Reloader::new(reload).unwrap_err().to_string();
    assert_contains!(
        error(&reload.replacen("shader-bindgen ", "shader-bindgen 9", 1)),
        "use one version"
    );
    assert_contains!(
        error(&reload.replacen("\"wgsl\"", "\"other\"", 1)),
        "lacks it",
        "add \"other\""
    );
    fs::remove_dir_all(project.path("shaders")).unwrap();
    assert_contains!(error(&reload), "the build's shaders are not here");
}

/// The build script and the app are real programs, and the app starts elsewhere, without a `PATH`.
#[test]
fn a_dev_build_reloads_from_any_folder_and_a_release_build_holds_no_path() {
    require!(tools::compilers());
    let project = Project::with(&[("fill.comp", FILL)]);
    let header = project.write("more/common.h", COMMON);
    let rustc = |name: &str, body: &str| {
        let source = project.write(&format!("{name}.rs"), body);
        let mut rustc = Libraries::All.command("rustc", &source);
        tools::succeed(rustc.args(["--edition=2024", "-Dwarnings", "-o"]).arg(project.path(name)));
        Command::new(project.path(name))
    };
    let mut script = rustc(
        "build",
        r#"use shader_bindgen::*;
        fn main() -> Result<(), Error> {
            let builder = Builder::new("shaders").tool_flag(Tool::Glslc, "-Imore");
            builder.pipeline("named", ["shaders/fill.comp"]).reload(true).generate()
        }"#,
    );
    for profile in ["debug", "release"] {
        script.current_dir(project.path("")).env("OUT_DIR", project.path(profile));
        tools::succeed(script.env("PROFILE", profile));
    }
    let folder = project.path("").display().to_string();
    let holds_a_path = |profile: &str| {
        let embedded = files_in(&project.path(profile).join("shaders.embedded"), "");
        let files = embedded.into_iter().chain([project.path(profile).join("shaders.rs")]);
        files.flat_map(fs::read).any(|bytes| String::from_utf8_lossy(&bytes).contains(&folder))
    };
    assert_eq!(["debug", "release"].map(holds_a_path), [true, false]);
    assert_contains!(project.read("release/shaders.rs"), "RELOAD: &str = \"\";");

    let mut app = rustc(
        "app",
        r#"mod shaders { include!("debug/shaders.rs"); }
        fn main() {
            let reloader = shader_bindgen::reload::Reloader::new(shaders::RELOAD).unwrap();
            println!("{}", reloader.wait(std::time::Duration::from_secs(300)).unwrap());
        }"#,
    );
    fs::write(header, COMMON.replace('7', "8")).unwrap();
    let printed = tools::succeed(app.current_dir("/").env_clear());
    assert_eq!(printed, "`named::comp` has new code\n");
}

#[test]
fn random_edits_fit_exactly_when_their_rust_is_the_same() {
    require!(tools::compilers());
    for seed in [0, 5] {
        let tally = random_edits::check(seed, 20, |_| {}).unwrap_or_else(|fault| panic!("{fault}"));
        assert!(tally.fits > 2 && tally.rebuilds > 2, "{tally:?}");
    }
    let lenient =
        |news: &mut News| news.retain(|_, own| !matches!(own.outcome(), Outcome::NeedsRebuild(_)));
    assert_contains!(
        random_edits::check(0, 20, lenient).unwrap_err(),
        "is accepted, though its Rust differs"
    );
}

#[test]
fn the_command_keeps_its_output_up_to_date() {
    require!(tools::compilers());
    let project = two_pipelines();
    let mut command = tools::command();
    command
        .args(["generate", "shaders", "-o", "shaders/out.rs", "--watch"])
        .current_dir(project.path(""));
    let mut running = Running(command.stderr(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(running.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut until = |wanted: &str| assert!(lines.any(|line| line.contains(wanted)), "{wanted}");
    let is_current = || {
        let builder = Builder::new(project.path("shaders")).on_event(|_| {});
        builder.output(project.path("shaders/out.rs")).check().is_ok()
    };
    until("shaders/out.rs is up to date");
    assert!(is_current());
    project.write("shaders/common.h", COMMON.replace("float radius", "float range, radius"));
    until("Light.radius: offset 12 -> 16");
    assert!(is_current());
    let output = project.read("shaders/out.rs");
    project.write("shaders/common.h", "oops");
    until("common.h:1");
    assert_eq!(project.read("shaders/out.rs"), output);
    project.write("shaders/common.h", COMMON);
    until("Light.radius: offset 16 -> 12");
    project.write("shaders/more/alone.comp", ALONE);
    until("`more::alone::comp` has new Rust");
    project.write("shaders/more/alone.comp", ALONE.replace("{}", "{ barrier(); }"));
    until("`more::alone::comp` has new code");
    assert!(is_current());
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_run_on_a_terminal_shows_its_progress() {
    let script = require!(tools::compilers().and(tools::on_path("script")));
    let (project, program) = (two_pipelines(), end_to_end::seeded::own_command());
    let mut terminal = Command::new(script);
    terminal.args(["-qec", "\"$PROGRAM\" generate shaders -o out.rs", "/dev/null"]);
    terminal.env("PROGRAM", program).current_dir(project.path(""));
    assert_contains!(tools::succeed(&mut terminal), "[1/2] ");
}

#[test]
fn the_example_shows_each_outcome_by_its_pixels() {
    require!(crate::gpu::device());
    let mut cargo = tools::cargo(&repository("examples"), "outside");
    assert_contains!(
        tools::succeed(cargo.args(["run", "--locked", "--bin", "hot-reload"])),
        "`glow` has new code\nash draws [0, 51, 255, 255], and wgpu [0, 51, 255, 255]",
        "`glow` does not compile",
        "Light.radius: offset 12 -> 16",
        "`glow` has new code\nash draws [255, 51, 0, 255], and wgpu [255, 51, 0, 255]",
    );
}
