//! The reloader, and `generate --watch`.

use end_to_end::{
    assert_contains, files_in,
    project::Project,
    reloading::{
        self, Live, News,
        random_edits::{self, Setup, with_running},
        summary,
    },
    repository, require,
    rustc::Libraries,
    tools,
};
use shader_bindgen::{Builder, Permutations, Tool, reload::Reloader};
use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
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
        "Light.range: added at offset 12"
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

/// Each edit stays, so that the later ones are made on top of it.
#[test]
fn everyday_edits_reach_the_running_app_in_each_language() {
    require!(crate::gpu::device().and(tools::slangc()).and(tools::dxc()));
    for language in ["glsl", "hlsl", "slang", "wgsl"] {
        let result = with_running(Setup::plain(language), 0, |running| {
            let everyday = ["texture", "input", "pi", "ambient", "output", "entry", "red"];
            for place in
                everyday.into_iter().filter(|&place| (language, place) != ("glsl", "entry"))
            {
                let news = running.save(place, if place == "red" { 2 } else { 1 });
                running.judge(place, &news)?;
                if place == "ambient" {
                    let line = "AMBIENT: value 0.1 -> 0.25";
                    assert_eq!(news["lit"].tuned_constants(), [line], "{language}");
                    assert_contains!(said(&news), "Rust has the old value until it is rebuilt");
                }
            }
            Ok(())
        });
        assert!(result.unwrap_or_else(|fault| panic!("{fault}")).fits >= 6);
    }
}

#[test]
fn a_refusal_names_what_has_changed() {
    require!(tools::compilers());
    let vertex = "layout(binding = 0) uniform View { mat4 to_clip; } view;
        layout(location = 0) in vec3 position;\nlayout(location = 0) out vec2 uv;
        void main() { uv = position.xy; gl_Position = view.to_clip[3]; }";
    let fragment = "layout(binding = 1) uniform sampler2D t;
        layout(binding = 2, rgba8) writeonly uniform image2D image;
        layout(binding = 3, input_attachment_index = 0) uniform subpassInput before;
        layout(constant_id = 0) const float BIAS = 0.5;\nconst int STEPS = 4;
        layout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 pixel;
        void main() { imageStore(image, ivec2(0), subpassLoad(before)); pixel = vec4(uv.x, BIAS, 0, 1); }";
    let geometry = "layout(lines) in;\nlayout(points, max_vertices = 1) out;\nvoid main() {}";
    let project = Project::default();
    let files = [("lit.vert", vertex), ("lit.frag", fragment), ("fur.geom", geometry)];
    for (name, text) in files.into_iter().chain([("fur.vert", "void main() {}")]) {
        project.write(&format!("shaders/{name}"), format!("#version 450\n{text}"));
    }
    let live = Live::start(project, |builder| builder.ash(true));
    let uses_view = "layout(binding = 0) uniform View { mat4 to_clip; } view;
        void main() { pixel = view.to_clip[0];";
    // Each edit to a file starts from the text that was built, so none needs to be taken back.
    let built = ["lit.vert", "lit.frag", "fur.geom"]
        .map(|name| (name, live.project.read(&format!("shaders/{name}"))));
    for (file, old, new, expected) in [
        (1, "sampler2D", "samplerCube", "t: type sampler2D -> samplerCube"),
        (1, "sampler2D", "usampler2D", "t: type sampler2D -> usampler2D"),
        (1, "sampler2D", "sampler2DMS", "t: type sampler2D -> sampler2DMS"),
        (1, "rgba8", "rgba32f", "image: format Rgba8 -> Rgba32f"),
        (1, "index = 0", "index = 1", "before: input attachment 0 -> 1"),
        (1, "writeonly", "", "image: now needs to be read"),
        (1, "constant_id = 0", "constant_id = 9", "BIAS: id 0 -> 9"),
        (1, "STEPS = 4", "STEPS = 5", "STEPS: value 4 -> 5"),
        (1, "void main() {", uses_view, "view: now needs to be visible to the fragment stage"),
        (1, "main() {", "main() { double d = double(uv.x);", "a device with shaderFloat64"),
        (1, "in vec2 uv", "in vec3 uv", "`lit` does not compile"),
        (0, "{ mat4", "{ layout(row_major) mat4", "View.to_clip: order ColMajor -> RowMajor"),
        (0, "in vec3", "in vec4", "input position: format float32x3 -> float32x4"),
        (
            2,
            "(lines)",
            "(triangles)",
            "geometry stage: primitive InputLines and OutputPoints -> Triangles",
        ),
    ] {
        for (at, (name, text)) in built.iter().enumerate() {
            let (path, text) =
                (format!("shaders/{name}"), text.replace(old, if at == file { new } else { old }));
            if live.project.read(&path) != text {
                live.project.write(&path, text);
            }
        }
        let news = live.news();
        assert!(news[&built[file].0[..3]].code_for(&built[file].0[..3]).is_none(), "{new}");
        assert_contains!(said(&news), expected);
    }
}

#[test]
fn an_initialiser_may_change_and_an_enum_only_if_it_is_tunable() {
    require!(tools::slangc());
    let source = "enum Blend { Add, Multiply };\nenum Side { Left, Right };
        struct Tone { int blend; float exposure = 1; }\nRWStructuredBuffer<Tone> data;
        [shader(\"compute\")] [numthreads(1, 1, 1)] void main() { data[0].blend = int(Blend.Add); }";
    let project = Project::with(&[("modes.slang", source)]);
    let typo =
        project.builder().cache_dir(project.path("cache")).reload_always(true).tunable("Sides");
    assert_contains!(
        typo.generate().unwrap_err().to_string(),
        "names \"Sides\", which matches nothing"
    );
    let live = Live::start(project, |builder| builder.tunable("modes::Side"));
    let news = live.edit("modes.slang", "exposure = 1", "exposure = 1.5");
    assert_eq!(news["modes::comp"].tuned_constants(), ["Tone.exposure: initialiser 1.0 -> 1.5"]);
    live.edit("modes.slang", "exposure = 1.5", "exposure = 1");
    let news = live.edit("modes.slang", "Left, Right", "Left, Middle, Right");
    assert_eq!(news["modes::comp"].tuned_constants(), ["Side::Right: value 1 -> 2"]);
    let news = live.edit("modes.slang", "Add, Multiply", "Multiply, Add");
    assert_contains!(said(&news), "needs a rebuild", "Blend::Add: value 0 -> 1");
}

#[test]
fn an_edit_that_outgrows_wgpus_limits_needs_a_rebuild() {
    let source = "@compute @workgroup_size(1) fn main() {}";
    let live = Live::start(Project::with(&[("a.wgsl", source)]), |builder| builder.wgpu(true));
    let shared = "{ tile[0] = 1; } var<workgroup> tile: array<u32, 64>;";
    assert_eq!(summary(&live.edit("a.wgsl", "{}", shared)), "a::comp fits");
    assert_contains!(
        said(&live.edit("a.wgsl", "64", "8192")),
        "needs a rebuild",
        "max_compute_workgroup_storage_size 16352 -> 32768"
    );
}

#[test]
fn wgsl_keeps_to_the_names_and_the_layout_that_wgpu_was_given() {
    let source = "@group(0) @binding(0) var<storage, read_write> data: vec4f;
        @group(0) @binding(1) var image: texture_2d<f32>;
        @group(0) @binding(2) var smoothly: sampler;\noverride gain = 1.0;
        @compute @workgroup_size(1) fn clear() { data = vec4f(gain); }
        @compute @workgroup_size(1) fn copy() { data = textureLoad(image, vec2(0), 0); _ = smoothly; }";
    let live = Live::start(Project::with(&[("sim.wgsl", source)]), |builder| builder.wgpu(true));
    // These pipelines are named after their entry points.
    let news = live.edit("sim.wgsl", "fn copy", "fn fetch");
    assert_eq!(summary(&news), "sim::clear fits, sim::copy fits");
    assert_eq!(news["sim::copy"].code_for("sim::copy").unwrap().wgsl(), [source]);

    let sampling = "textureSampleLevel(image, smoothly, vec2(0.5), 0)";
    let news = live.edit("sim.wgsl", "textureLoad(image, vec2(0), 0)", sampling);
    assert_eq!(summary(&news), "sim::clear fits, sim::copy needs a rebuild");
    assert_contains!(said(&news), "image in for_wgpu: now needs a filterable texture");
    let news = live.edit("sim.wgsl", "override gain", "const gain");
    assert_contains!(news["sim::clear"].to_string(), "override gain: removed");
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
    assert_eq!(summary(&news), "other::comp needs a rebuild");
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
        assert_eq!(summary(&news), "fill::comp needs a rebuild");
        // The layout has the buffer for both, so the other may start to use it.
        live.edit("fill.comp", "binding = 1", "binding = 0");
        live.project.write("shaders/alone.comp", FILL);
        assert_eq!(summary(&live.news()), "alone::comp fits");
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
fn joined_wgsl_reloads_through_its_preludes_and_includes() {
    let project = Project::with(&[
        ("a.wgsl", "#include \"one.wgsl\"\n@compute @workgroup_size(1) fn main() { _ = two(); }"),
        ("one.wgsl", "fn one() -> f32 { return 1.0; }"),
    ]);
    let prelude = project.write("outside/two.wgsl", "fn two() -> f32 { return one() + 1.0; }");
    let live = Live::start(project, |builder| builder.prelude("a.wgsl", [prelude]));
    assert_eq!(summary(&live.edit("one.wgsl", "1.0", "3.0")), "a::comp fits");
    assert_eq!(summary(&live.edit("../outside/two.wgsl", "+", "-")), "a::comp fits");
    let news = live.edit("a.wgsl", "one.wgsl", "later.wgsl");
    assert_contains!(said(&news), "line 1 includes `later.wgsl`");
    live.project.write("shaders/later.wgsl", "fn one() -> f32 { return 5.0; }");
    assert_eq!(summary(&live.news()), "a::comp fits");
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
fn a_probe_runs_beside_its_compiler_and_again_if_its_questions_were_wrong() {
    require!(tools::compilers());
    let source = "#version 450\nconst float GAIN = 1;\nlayout(constant_id = 0) const int TAPS = 2;
        layout(binding = 0) buffer Data { float value; };\nvoid main() { value = GAIN * TAPS; }";
    let project = Project::with(&[("gain.comp", source)]);
    // While `meet` exists, a run waits for another to start, and says so if none does.
    let [log, meet] = ["log", "meet"].map(|name| project.path(name));
    let script = format!(
        "echo run >> {log:?}
        for _ in $(seq 600); do
            [ -e {meet:?} ] && [ $(wc -l < {log:?}) -lt 2 ] || exec glslc \"$@\"
            sleep 0.1
        done
        echo alone >> {log:?}; exec glslc \"$@\""
    );
    let glslc = project.script("glslc", &script);
    let live = Live::start(project, |builder| builder.tool(Tool::Glslc, glslc));
    live.project.write("meet", "");
    // A half-written file would cost a run of its own.
    let save = |text: &str| {
        live.project.write("log", "");
        fs::rename(live.project.write("saved", text), live.project.path("shaders/gain.comp"))
            .unwrap();
        (live.news(), live.project.read("log"))
    };
    let (news, log) = save(&source.replace("GAIN = 1", "GAIN = 3"));
    assert_eq!(news["gain::comp"].tuned_constants(), ["GAIN: value 1.0 -> 3.0"]);
    assert_eq!(log, "run\nrun\n");

    // The last version suggests that `TAPS` needs no question.
    let (_, log) = save(&source.replace("layout(constant_id = 0) ", ""));
    assert_eq!(log, "run\nrun\nrun\n");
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
fn random_edits_that_fit_give_what_a_fresh_build_does() {
    require!(crate::gpu::device().and(tools::dxc()));
    for (seed, edits) in [(3, 24), (1, 12), (2, 8)] {
        let tally = random_edits::check(seed, edits).unwrap_or_else(|fault| panic!("{fault}"));
        assert!(tally.fits > 2, "{tally:?}");
    }
    // News of an earlier save stands for a reloader that hands out the wrong code.
    let tampered = with_running(Setup::plain("wgsl"), 0, |running| {
        let earlier = running.save("ambient", 1);
        running.save("index", 1);
        running.judge("index", &earlier)
    });
    assert_contains!(tampered.unwrap_err(), "and a fresh build");
}

#[test]
fn the_command_keeps_its_output_up_to_date() {
    require!(tools::compilers());
    let project = two_pipelines();
    let mut watching = Watching::start(&project, &["-o", "shaders/out.rs"]);
    let mut until = |wanted: &str| watching.until(wanted);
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

#[cfg(unix)]
#[test]
fn the_command_follows_links_and_waits_for_what_is_missing() {
    require!(tools::compilers());
    let source = |value: u32| format!("#version 450\nconst int K = {value};\nvoid main() {{}}\n");
    let project = Project::with(&[("b.wgsl", "@compute @workgroup_size(1) fn main() {}")]);
    project.write("engine/a.comp", source(1));
    project.write("lib/sub/other.h", "");
    std::os::unix::fs::symlink("../engine/a.comp", project.path("shaders/a.comp")).unwrap();
    let mut watching = Watching::start(&project, &["-I", "lib", "-o", "out.rs"]);
    watching.until("is up to date");
    project.write("engine/a.comp", source(2));
    watching.until("K: value 1 -> 2");

    // The system tells nothing of a file that is written under another name, in another folder.
    fs::create_dir(project.path("far")).unwrap();
    fs::hard_link(project.path("engine/a.comp"), project.path("far/a")).unwrap();
    project.write("far/a", source(3));
    watching.until("K: value 2 -> 3");

    for (name, path) in [("sub/h.h", "lib/sub/h.h"), ("../later/deep/h.h", "later/deep/h.h")] {
        project.write("engine/a.comp", format!("{}#include \"{name}\"\n", source(3)));
        watching.until(name);
        project.write(path, "");
        watching.until("wrote");
    }
    fs::remove_dir_all(project.path("later")).unwrap();
    watching.until("../later/deep/h.h");
    project.write("later/deep/h.h", "");
    watching.until("wrote");

    project.write(
        "shaders/b.wgsl",
        "#import oil::seed\n@compute @workgroup_size(1) fn main() { seed(); }",
    );
    watching.until("b.wgsl");
    project.write("lib/sub/any.wgsl", "#define_import_path oil\nfn seed() {}");
    watching.until("`b::comp` has new code");
}

#[cfg(unix)]
#[test]
fn the_command_rests_while_its_cache_lies_among_the_shaders() {
    require!(tools::compilers());
    let project = Project::with(&[("a.comp", "#version 450\nfirst")]);
    project.script("glslc", "echo \"$@\" >> log\nexec glslc \"$@\"");
    let flags = ["-o", "out.rs", "--cache-dir", "shaders/cache", "--tool", "glslc=./glslc"];
    let mut watching = Watching::start(&project, &flags);
    watching.until("first");
    // A run that starts another would show in the log within this time.
    thread::sleep(Duration::from_secs(1));
    assert_eq!(project.read("log").matches("a.comp").count(), 1);
}

/// The command with `--watch`, which ends when this is dropped.
struct Watching {
    child: Child,
    lines: Receiver<String>,
}

impl Watching {
    fn start(project: &Project, flags: &[&str]) -> Self {
        let mut command = tools::command();
        command.args(["generate", "shaders", "--watch"]).args(flags).current_dir(project.path(""));
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let printed = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        thread::spawn(move || printed.into_iter().try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    #[track_caller]
    fn until(&mut self, wanted: &str) {
        while !self.lines.recv_timeout(Duration::from_secs(120)).expect(wanted).contains(wanted) {}
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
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
