//! WESL's and naga_oil's imports and conditions. Offsets are those of WGSL's layout rules.

use end_to_end::{assert_contains, files_in, project::Project, rustc::Libraries};
use shader_bindgen::{Builder, Event};
use std::{
    fs,
    sync::{Arc, Mutex},
};

const MAIN: &str = "@compute @workgroup_size(1) fn main()";

/// The same shaders in each syntax, in the folders `wesl` and `oil`.
fn both_syntaxes() -> Project {
    Project::copy_of("tests/wgsl_imports")
}

fn embedded_wgsl(project: &Project) -> Vec<String> {
    let files = files_in(&project.path("shaders.embedded"), ".wgsl");
    files.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn imports_and_conditions_reach_rust_under_their_own_names() {
    let project = both_syntaxes();
    let rust = project.generate(|builder| {
        let builder = builder.strict(true).define("GROUP", "2");
        builder.variant("foggy", "tint.*", [("FOG", "1")])
    });
    let checks = ["wesl", "oil"].map(|syntax| {
        format!(
            "{{ use {syntax}::*; use std::mem::offset_of;
            assert_eq!((offset_of!(tint::View, eye), size_of::<tint::View>()), (64, 80));
            assert_eq!((offset_of!(foggy::View, eye), size_of::<foggy::View>()), (80, 96));
            let _: clash::View = tint::View::ZERO;
            assert_eq!((tint::VIEW.set, tint::OUT.set), (0, 1));

            assert_eq!((clash::VIEW.binding, clash::LAMPS.set, clash::SPARE.binding), (0, 2, 3));
            assert_eq!((size_of::<clash::LampLight>(), size_of::<clash::SunLight>()), (32, 16));
            assert_eq!((offset_of!(clash::LampLight, reach2), clash::MOST_LAMPS), (16, 4));
            let overrides = clash::Overrides {{ lanes2: 8, ..Default::default() }};
            assert_eq!(overrides.workgroups_for([16, 1, 1]), [2, 1, 1]);
            assert_eq!(clash::override_values(&overrides).collect::<Vec<_>>(), [(\"lanes2\", 8.0)]);
            assert_eq!(clash::ENTRY_POINT_NAME, \"main2\"); }}"
        )
    });
    project.check(Libraries::Plain, &checks.concat());
    for comment in ["What the camera sees.", "Where it stands.", "How many fit."] {
        assert!(rust.matches(&format!("/// {comment}")).count() >= 2, "{comment}");
    }
    assert!(!rust.contains("UNREACHED"));
    for text in embedded_wgsl(&project) {
        assert!(!text.contains(['#']) && !text.contains("::") && !text.contains("_mod"), "{text}");
    }
}

#[test]
fn linked_wgsl_keeps_the_meaning_of_each_name() {
    let project = both_syntaxes();
    project.generate(|builder| builder.define("GROUP", "2"));
    let texts = embedded_wgsl(&project);
    let clashes: Vec<_> = texts.iter().filter(|text| text.contains("main2")).collect();
    assert_eq!(clashes.len(), 2);
    for text in clashes {
        // A local is called `view`, and an imported function `saturate`, beside WGSL's own.
        assert_contains!(
            text,
            "let view = 2.0;",
            "view_view.eye * view",
            "lamp_saturate(saturate("
        );
    }
}

#[test]
fn an_optimised_build_embeds_no_comments_or_private_names() {
    let library = "// secret\nfn secret_half(secret_x: f32) -> f32 { return secret_x / 2; }";
    let body = format!(
        "/* secret */ fn secret_unused() {{}} var<private> secret_sum: f32; override gain = 1.0;
        {MAIN} {{ let secret_local = gain; secret_sum = secret_half(secret_local); }}"
    );
    let project = Project::with(&[
        ("secret_lib.wgsl", library),
        ("plain.wgsl", &format!("{library} {body}")),
        ("linked.wesl", &format!("import package::secret_lib::secret_half; {body}")),
        ("oil.wgsl", &format!("#import secret_lib::secret_half\n{body}")),
    ]);
    let with_secrets = || {
        let files = files_in(&project.path("shaders.embedded"), "");
        let texts = files.iter().map(|path| fs::read(path).unwrap());
        texts.filter(|bytes| String::from_utf8_lossy(bytes).contains("secret")).count()
    };
    // With wgpu, naga reads the embedded text again.
    project.generate(|builder| builder.strict(true).wgpu(true).optimize(true));
    assert_eq!(with_secrets(), 0);
    project.generate(|builder| builder.optimize(true).debug_info(true));
    assert_eq!(with_secrets(), 6);
}

/// Each layer doubles the number of ways to the last.
#[test]
fn diamonds_and_circles_of_packages_are_read_once() {
    let project = Project::with(&[("m.wesl", &format!("{MAIN} {{ a0::l::f(); }}"))]);
    for layer in 0..40 {
        let next = layer + 1;
        for side in ["a", "b"] {
            let calls =
                format!("fn f() {{ a{next}::l::f(); b{next}::l::f(); }} const N = {layer};");
            project.write(&format!("packages/{side}{layer}/l.wesl"), calls);
        }
    }
    project.write("packages/a40/l.wesl", "fn f() { _ = a7::l::N; }");
    project.write("packages/b40/l.wesl", "fn f() {}");
    let packages = |builder: Builder| builder.include_dir(project.path("packages"));
    assert_contains!(project.generate(packages), "pub const N: i32 = 7;");
    assert_eq!(embedded_wgsl(&project)[0].matches("fn ").count(), 82);

    project.write("packages/b40/l.wesl", "fn f() { a39::l::f(); }");
    assert_contains!(project.error(packages), "is cyclic", "b40");
}

#[test]
fn every_form_of_wesl_path_finds_its_item() {
    let root = format!(
        "import super::super::sizes::{{A as RENAMED, deep::{{B}}}}; import package::sizes;
        import package::passed::C; import {{engine::E}};
        @if(OFF) import package::nowhere::F; @else import package::sizes::deep::F;
        const SUM = RENAMED + B + C + sizes::deep::D + E + F + super::near::G;
        @group(0) @binding(0) var<uniform> level: f32;
        {MAIN} {{ let sizes = sizes::A; let A = sizes + package::sizes::A; _ = level; }}"
    );
    let project = Project::with(&[
        ("post/a.wesl", &root),
        ("post/near.wesl", "const G = 64;"),
        ("sizes.wesl", "const A = 1;"),
        ("sizes/deep.wgsl", "const B = 2; const C = 4; const D = 8; const F = 32;"),
        ("passed.wesl", "@publish import super::sizes::deep::C;"),
    ]);
    project.write("engine/lib.wesl", "const E = package::sizes::H;");
    project.write("engine/sizes.wesl", "const H = 16;");
    let engine = |builder: Builder| builder.wgsl_package("engine", project.path("engine"));
    let rust = project.generate(|builder| engine(builder).strict(true).wgpu(true).optimize(true));
    assert_contains!(rust, "pub const SUM: i32 = 127;", "pub const LEVEL");

    project.write("shaders/passed.wesl", "import super::sizes::deep::C;");
    assert_contains!(project.error(engine), "`package::passed` only imports `C`", "@publish");
    project.write("shaders/passed.wesl", "const C = 4; @if(!OFF) const C = 5;");
    assert_contains!(project.error(engine), "redefinition", "passed.wesl:1:");
}

#[test]
fn a_source_past_a_limit_is_named() {
    let chain = |link: &str| format!("fn f() {{ {} }}", link.repeat(5000));
    let library_errors = [
        (chain("x + "), "more than 4096 operators are chained in line 2"),
        (chain("if x {} else "), "more than 4096 operators"),
        (chain("ptr<function, "), "more than 4096 operators"),
        (chain("{"), "nested more than 256 deep"),
    ];
    for (root, import) in [("a.wesl", "import package::b::f;"), ("a.wgsl", "#import b::f")] {
        let project = Project::with(&[(root, &format!("{import}\n{MAIN} {{ f(); }}"))]);
        for (library, expected) in &library_errors {
            project.write("shaders/b.wgsl", format!("\n{library}"));
            assert_contains!(project.error(|builder| builder), "b.wgsl: ", expected);
        }
    }
    let aliases: String = (0..32768).map(|n| format!("alias A{n} = A{};", n + 1)).collect();
    let error = Builder::from_wgsl("long", format!("{MAIN} {{}} {aliases}")).generate_string();
    assert_contains!(error.unwrap_err().to_string(), "long.wgsl: it has more than 32768");

    // Just within the limit, the compilers have stack enough. Lists and statements do not count.
    let sum = "x + ".repeat(4000);
    let list = "-(-1), ".repeat(2000);
    let source = format!("const L = array({list}); {MAIN} {{ var x = 1; x = {sum}x; }}");
    Project::with(&[("a.wesl", &source)]).generate(|builder| builder.strict(true));
}

#[test]
fn an_excluded_library_gives_way_and_can_still_be_imported() {
    let library = |value: u32| format!("#define_import_path lib\nconst H = {value};");
    let project = Project::with(&[
        ("a.wgsl", &format!("#import lib::H\nconst K = H + 1; {MAIN} {{}}")),
        ("new.WGSL", &format!("/*\n#define_import_path old\n*/\n{}", library(1))),
        ("kept/lib.wgsl", &library(5)),
    ]);
    assert_contains!(project.error(|builder| builder), "also has the import path `lib`");
    assert_contains!(project.generate(|builder| builder.exclude("kept")), "K: i32 = 2;");
    fs::remove_file(project.path("shaders/new.WGSL")).unwrap();
    assert_contains!(project.generate(|builder| builder.exclude("kept")), "K: i32 = 6;");
}

#[cfg(unix)]
#[test]
fn an_import_that_cannot_be_read_is_not_called_missing() {
    let project = Project::with(&[("a.wesl", &format!("{MAIN} {{ lib::b::f(); }}"))]);
    project.write("packages/lib/b.wgsl", "fn f() {}");
    std::os::unix::fs::symlink("b.wesl", project.path("packages/lib/b.wesl")).unwrap();
    let error = project.error(|builder| builder.include_dir(project.path("packages")));
    assert_contains!(error, "b.wesl: cannot read it");
}

#[test]
fn wesl_that_cannot_be_linked_says_why() {
    let project = Project::with(&[
        ("a.wesl", &format!("import package::x::f; {MAIN} {{ f(); }}")),
        ("x.wesl", "@publish import package::y::f;"),
        ("y.wesl", "@publish import package::{x::f};"),
    ]);
    let error = || project.error(|builder| builder);
    assert_contains!(error(), "a circle through `package::x::f` and `package::y::f`");
    project.write("shaders/x.wesl", "public import package::y::f;");
    project.write("shaders/y.wesl", "public fn f() {}");
    project.generate(|builder| builder.strict(true));
}

#[test]
fn errors_point_into_the_file_that_has_them() {
    let library = "\n\nfn half(x: f32) -> f32 {\n    let y = x;\n    return y / missing;\n}";
    for (root, import) in [("a.wesl", "import package::b::half;"), ("a.wgsl", "#import b::half")] {
        let source = format!("{import}\n{MAIN} {{ _ = half(1.0); }}");
        let project = Project::with(&[(root, &source), ("b.wgsl", library)]);
        let error = || project.error(|builder| builder);
        assert_contains!(error(), root, "b.wgsl:5:16", "return y / missing;");
        project.write("shaders/b.wgsl", library.replace("y / missing", "vec2(y)"));
        assert_contains!(error(), "b.wgsl:5:12");
        project.write("shaders/b.wgsl", library.replace("let y = x;", "let y = ;"));
        assert_contains!(error(), "b.wgsl:4:13");
        project.write("shaders/b.wgsl", "fn whole() {}");
        assert_contains!(error(), "has no item `half`", &format!("{root}:1:"));
        fs::remove_file(project.path("shaders/b.wgsl")).unwrap();
        assert_contains!(error(), "there is no module", &format!("{root}:1:"), "help:");
    }
}

#[test]
fn mistakes_in_conditions_are_explained() {
    for (name, source, expected) in [
        ("a.wesl", "\nconst N = constants::SIZE;", ["a.wesl:2:22", ".define(\"SIZE\""]),
        ("a.wesl", "\nconst N = constants::TYPE;", ["a.wesl:2:22", "which is not WGSL"]),
        ("a.wesl", "\n@else { const N = 1; }", ["a.wesl:2:1", "preceded by a @if"]),
        ("a.wesl", "import lights::N; const M = N;", ["a.wesl:1:8", ".wgsl_package(\"lights\""]),
        ("a.wesl", "const A = 1;\nconst N = #A;", ["a.wesl:2:11", "WESL has no `#`"]),
        ("a.wgsl", "\nconst N = #{SIZE};", ["a.wgsl:2:1", ".define(\"SIZE\""]),
        ("a.wgsl", "\n#if SIZE == 2\n#endif", ["a.wgsl:2:1", ".define(\"SIZE\""]),
        ("a.wgsl", "\nconst N = #GAIN;", ["a.wgsl:2:12", "integers"]),
        ("a.wgsl", "\n#endif", ["a.wgsl:2:1", "endif"]),
    ] {
        let project = Project::with(&[(name, &format!("{source}\n{MAIN} {{}}"))]);
        let error =
            project.error(|builder| builder.define("GAIN", "1.5").define("TYPE", "long int"));
        assert_contains!(error, expected[0], expected[1]);
    }
}

#[test]
fn a_define_that_nothing_uses_is_a_warning() {
    let project = Project::with(&[
        ("plain.wgsl", &format!("const SIZE = 1; {MAIN} {{}}")),
        ("fog.wesl", &format!("@if(FOG) const THICK = 1; {MAIN} {{}}")),
    ]);
    let rust = project.generate(|builder| builder.define("FOG", "0"));
    assert_eq!((project.warnings(), rust.contains("THICK")), (String::new(), false));
    project.generate(|builder| {
        builder.define("SIZE", "2").variant("misty", "plain.*", [("FOG", "1")])
    });
    assert_contains!(
        project.warnings(),
        "no shader uses the define `SIZE`",
        "no shader of the variant `misty` uses the define `FOG`"
    );
    project.generate(|builder| builder.define_for("fog.*", "FOG", "1"));
    assert_eq!(project.warnings(), "");
    project.generate(|builder| builder.define_for("plain.*", "FOG", "1"));
    assert_contains!(project.warnings(), "no shader that is given it uses the define `FOG`");
}

#[test]
fn packages_import_each_other_and_cargo_watches_their_files() {
    let project = Project::with(&[(
        "lit.wesl",
        &format!(
            "import {{base::view::view, pbr::light::shade}};
             @group(1) @binding(0) var<storage, read_write> out: f32;
             {MAIN} {{ out = shade() + view.x; }}"
        ),
    )]);
    let files = [
        project.write(
            "base/view.wesl",
            "\u{feff}// One.\r\n@group(0) @binding(0) var<uniform> view: vec4f;\r\n",
        ),
        project.write(
            "pbr/light.wesl",
            "fn shade() -> f32 { return base::view::view.y * package::ONE; }",
        ),
        project.write("pbr/package.wesl", "const ONE = 1.0;"),
    ];
    let watched = Arc::new(Mutex::new(Vec::new()));
    let listener = watched.clone();
    let rust = project.generate(|builder| {
        let builder = builder.wgsl_package("base", project.path("base"));
        builder.wgsl_package("pbr", project.path("pbr")).on_event(move |event| {
            if let Event::ReadsPath(path) = event {
                listener.lock().unwrap().push(path.to_path_buf());
            }
        })
    });
    assert_contains!(rust, "/// One.", "pub const ONE: f32");
    assert_eq!(embedded_wgsl(&project)[0].matches("var<uniform>").count(), 1);
    let watched = watched.lock().unwrap();
    assert!(files.iter().all(|file| watched.contains(file)), "{watched:?}");
}

#[test]
fn naga_oil_replaces_virtual_functions_and_numbers_automatic_bindings() {
    let project = Project::with(&[
        (
            "lib/glow.wgsl",
            "virtual fn base() -> f32 { return 1.0; }\nfn glow() -> f32 { return base(); }",
        ),
        (
            "a.wgsl",
            &format!(
                "#import \"shaders/lib/glow.wgsl\" as glow\n#define STEP 3
                 override fn glow::base() -> f32 {{ return glow::base() * #{{STEP}}; }}
                 @group(0) @binding(auto) var<storage, read_write> first: f32;
                 @group(0) @binding(auto) var<storage, read_write> second: f32;
                 {MAIN} {{ first = glow::glow(); }}"
            ),
        ),
    ]);
    project.generate(|builder| builder.strict(true));
    assert_contains!(
        embedded_wgsl(&project)[0],
        "fn base_override() -> f32 { return base() * 3; }",
        "fn glow() -> f32 { return base_override(); }",
        "@binding(1) var<storage, read_write> second"
    );
}

#[test]
fn a_whole_file_without_an_import_path_is_included() {
    let project = Project::with(&[
        (
            "shared/config.wgsl",
            "struct Config { size: u32 }\nfn size() -> u32 { return config.size; }",
        ),
        (
            "a.wgsl",
            &format!(
                "#import config\n@group(0) @binding(0) var<uniform> config: Config;\n{MAIN} {{ _ = size(); }}"
            ),
        ),
    ]);
    let rust = project.generate(|builder| builder.include_dir(project.path("shaders/shared")));
    assert_contains!(rust, "pub struct Config");
}

#[test]
fn a_shader_can_be_a_string() {
    let project =
        Project::with(&[("sizes.wesl", "const N = 7;"), ("post/blur.wgsl", "%own syntax")]);
    let text = format!("const M = package::sizes::N * 2; {MAIN} {{}}");
    let rust = project.generate(|builder| builder.wgsl_source("post/blur.wgsl", text));
    assert_contains!(rust, "pub mod blur", "pub const M: i32 = 14;");

    let text = format!("var<push_constant> gain: f32;\n{MAIN} {{ _ = gain; }}");
    let alone = Builder::from_wgsl("fade", text).generate_string().unwrap();
    assert_contains!(alone, "pub mod fade", "pub const GAIN");
    let error = Builder::from_wgsl("fade", format!("\n{MAIN} {{ x; }}")).generate_string();
    assert_contains!(error.unwrap_err().to_string(), "fade.wgsl:2:");
}

#[test]
fn a_stored_module_is_stale_once_an_import_changes() {
    let project = Project::with(&[
        ("a.wesl", &format!("const M = package::b::N; {MAIN} {{}}")),
        ("b.wesl", "const N = 1;"),
    ]);
    project.builder().refresh_spirv().unwrap();
    project.generate(|builder| builder.strict(true));
    project.write("shaders/b.wesl", "const N = 2;");
    assert_contains!(project.generate(|builder| builder), "pub const M: i32 = 2;");
    assert_contains!(project.warnings(), "stale-spirv", "b.wesl");
}

/// The libraries have shader-bindgen with `wgsl` alone.
#[test]
fn a_missing_feature_is_named() {
    let project = both_syntaxes();
    project.write("mixed/a.wgsl", format!("{MAIN} {{}}"));
    project.write("mixed/b.wesl", format!("{MAIN} {{}}"));
    project.write("shaders.rs", "");
    let program = format!(
        "use shader_bindgen::*;
        fn main() {{
            for path in {:?} {{
                let builder = Builder::new(path).on_event(|event| {{
                    if let Event::Warning(warning) = event {{ println!(\"warning: {{warning}}\") }}
                }});
                println!(\"{{:?}}\", builder.generate_string().map(|_| \"generated\"));
            }}
        }}",
        ["shaders/wesl/tint.wesl", "shaders/oil/tint.wgsl", "mixed"].map(|name| project.path(name))
    );
    let said = project.run(Libraries::All, &program);
    let [wesl, oil, mixed] = said.splitn(3, "`)\n").collect::<Vec<_>>()[..] else {
        panic!("{said}")
    };
    assert_contains!(wesl, "Err(", "tint.wesl", "features = [\"wesl\"]");
    assert_contains!(oil, "Err(", "tint.wgsl", "features = [\"naga-oil\"]");
    assert_contains!(mixed, "warning: ", "b.wesl", "features = [\"wesl\"]", "Ok(\"generated\")");
}
