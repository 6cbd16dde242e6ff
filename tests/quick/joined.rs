//! WGSL that is joined as text: preludes, `#include "x"` and `#import <x>`.

use end_to_end::{assert_contains, files_in, project::Project};
use shader_bindgen::{Builder, Event};
use std::{
    fs,
    sync::{Arc, Mutex},
};

const MAIN: &str = "@compute @workgroup_size(TAPS) fn main()";

fn embedded(project: &Project) -> Vec<String> {
    let files = files_in(&project.path("shaders.embedded"), ".wgsl");
    files.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn each_file_is_joined_once_and_cargo_watches_it() {
    let project = Project::with(&[
        (
            "post/blur.wgsl",
            &format!(
                "enable f16;\n#include \"../taps.wgsl\" // Twice.\n#import <./../taps.wgsl>
                // #include \"nothing.wgsl\"\n#include <far.wgsl>\n{MAIN} {{ _ = frame.time * FAR; }}"
            ),
        ),
        ("taps.wgsl", "\u{feff}#import <post/blur.wgsl>\r\nconst TAPS = BASE * 2u;\r\n// The end."),
        ("base.wgsl", "const BASE = 4u;"),
    ]);
    let frame = "struct Frame { time: f32 } @group(0) @binding(0) var<uniform> frame: Frame;";
    let outside =
        [project.write("frame.wgsl", frame), project.write("lib/far.wgsl", "const FAR = 1.0;")];
    let watched = Arc::new(Mutex::new(Vec::new()));
    let listener = watched.clone();
    let rust = project.generate(|builder| {
        let builder = builder.prelude("*.wgsl", ["base.wgsl"]).prelude("post/*", [&outside[0]]);
        builder.include_dir(project.path("lib")).exclude("taps.wgsl").on_event(move |event| {
            if let Event::ReadsPath(path) = event {
                listener.lock().unwrap().push(path.to_path_buf());
            }
        })
    });
    assert_contains!(rust, "WORKGROUP_SIZE: [u32; 3] = [8, 1, 1]", "pub struct Frame");
    let [text] = &embedded(&project)[..] else { panic!("there is not one shader") };
    assert!(text.starts_with("enable f16;") && text.matches("const TAPS").count() == 1, "{text}");
    assert!(outside.iter().all(|file| watched.lock().unwrap().contains(file)));
}

#[test]
fn an_included_entry_point_makes_a_shader_and_a_preludes_does_not() {
    let project = Project::with(&[
        ("body.wgsl", &format!("{MAIN} {{}}")),
        ("wide.wgsl", "const TAPS = 64u;\n#include \"body.wgsl\""),
        ("screen.wgsl", "@vertex fn corner() -> @builtin(position) vec4f { return vec4f(); }"),
        ("post/fade.wgsl", "@fragment fn fade() {}"),
        ("post/library.wgsl", "const IDLE = 1;"),
    ]);
    let rust = project.generate(|builder| builder.strict(true).prelude("post/*", ["screen.wgsl"]));
    assert_contains!(
        rust,
        "pub mod wide",
        "pub mod screen",
        "graphics pipeline of `post/fade.wgsl`"
    );
    assert!(!rust.contains("pub mod body") && !rust.contains("IDLE"));
}

#[test]
fn errors_are_at_the_users_own_line() {
    for (name, condition) in [("a.wgsl", ""), ("a.wgsl", "#ifdef A\n#endif"), ("a.wesl", "")] {
        let shader = |body| format!("\n#include \"b.wgsl\"\n{MAIN} {{ {body} }}\n{condition}");
        let project = Project::with(&[
            (name, &shader("")),
            ("b.wgsl", "#include \"c.wgsl\"\n\nconst TAPS = lost;"),
            ("c.wgsl", "const C = 1;\n\n\n"),
            ("first.wgsl", "const FIRST = 1;\n\n"),
        ]);
        let error = || project.error(|builder| builder.prelude(name, ["first.wgsl"]));
        assert_contains!(error(), "b.wgsl:3:14", "const TAPS = lost;");
        project.write("shaders/b.wgsl", "const TAPS = 1u;\n\n#import <d.wgsl>");
        assert_contains!(error(), "b.wgsl: line 3 includes `d.wgsl`, which is not there");
        project.write("shaders/d.wgsl", "\n\n");
        project.write(&format!("shaders/{name}"), shader("_ = C;"));
        assert_contains!(error(), &format!("{name}:3:48"), "`C` is declared in `c.wgsl`");
    }
}

#[test]
fn a_prelude_must_exist_and_match() {
    let project = Project::with(&[("a.wgsl", &format!("const TAPS = 1; {MAIN} {{}}"))]);
    let error = |glob, file| project.error(|builder| builder.prelude(glob, [file]));
    assert_contains!(error("a.wgsl", "b.wgsl"), "`prelude` names \"b.wgsl\", which is not there");
    assert_contains!(
        error("b.wgsl", "a.wgsl"),
        "`prelude` names \"b.wgsl\", which matches nothing"
    );
}

/// naga 29 makes such an integer flat, and later versions refuse it.
#[test]
fn an_integer_is_flat_for_the_versions_of_wgpu_that_assume_so() {
    let shader = "alias Id = vec2<u32>;
        struct In { @location(0) a: Id, @location(1) b: f32, @interpolate(flat) @location(2) c: i32 }
        @fragment fn main(input: In, @location(3) d: vec3i) -> @location(0) u32 { return 1; }";
    let project = Project::with(&[("a.wgsl", shader)]);
    project.generate(|builder| builder.strict(true).wgpu_version(29));
    assert_contains!(
        embedded(&project)[0],
        "@interpolate(flat) a",
        "(1) b",
        "@interpolate(flat) d"
    );
    let error = Builder::from_wgsl("a", shader).wgpu_version(30).generate_string().unwrap_err();
    assert_contains!(error.to_string(), "`@interpolate(flat)` must be explicitly specified");
}
