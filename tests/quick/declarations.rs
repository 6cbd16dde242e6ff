//! `declarations_only`, and what it knows of Bevy. Offsets are those of WGSL's layout rules.

use end_to_end::{assert_contains, project::Project};
use shader_bindgen::{Builder, WarningKind};

fn only(builder: Builder) -> Builder {
    builder.declarations_only(true)
}

fn bevy(builder: Builder) -> Builder {
    builder.bevy(true)
}

/// The text of a top-level module, without spaces.
fn module(rust: &str, name: &str) -> String {
    let (_, rest) = rust.split_once(&format!("\npub mod {name} {{")).expect(name);
    rest.split("\n}").next().unwrap().split_whitespace().collect()
}

const OIL: &str = "#import engine::{
        io::Out, // Only a function needs this.
        sizes as s, lights::{Light as Lamp}
    }
    #define LAYERS 3
    struct In { @builtin(front_facing) front: bool, @location(0) id: u32 }
    struct Vertex { @builtin(vertex_index) index: u32, @location(0) at: vec3f }
    struct Spare { a: f32, b: vec3f }
    struct Look {
        gain: f32,
    #ifndef FOG
        clear: vec2f,
    #else if FOG >= 2
        thick: vec4f,
    #else
        thin: f32,
    #endif // FOG
        lamps: array<Lamp, s::MOST>,
    }
    const DEPTH = #{LAYERS}u;
    @group(#{GROUP}) @binding(1) var<uniform> look: Look;
    var<private> scratch: Out;
    @fragment fn main() -> array<Out, #{UNKNOWN}> {
    #if UNKNOWN == 1
        not even WGSL
    #endif
    }";

const WESL: &str = "import engine::{io::Out, sizes as s, lights::{Light as Lamp}};
    struct In { @builtin(front_facing) front: bool, @location(0) id: u32 }
    struct Vertex { @builtin(vertex_index) index: u32, @location(0) at: vec3f }
    public struct Spare { a: f32, b: vec3f }
    struct Look {
        gain: f32,
        @if(!FOG) clear: vec2f,
        @elif(OFF && OFF || FOG && !(OFF)) thick: vec4f,
        @else thin: f32,
        lamps: array<Lamp, s::MOST>,
    }
    @if(true) { private const DEPTH = 3u; }
    @group(constants::GROUP) @binding(1) public var<uniform> look: Look;
    var<private> scratch: Out;
    @fragment public fn main() -> Out { not even WGSL }";

#[test]
fn both_syntaxes_give_every_declaration_and_no_code() {
    for (name, text) in [("a.wgsl", OIL), ("a.wesl", WESL)] {
        let project = Project::with(&[(name, &format!("\u{feff}{}", text.replace('\n', "\r\n")))]);
        project.write("lib/engine/sizes.wgsl", "const MOST = 2; fn broken() { ? }");
        project.write("lib/engine/lights.wgsl", "struct Light { at: vec3f } struct Idle { a: X }");
        let configure = |builder| {
            only(builder).strict(true).include_dir(project.path("lib")).define("GROUP", "2")
        };
        let rust = project.generate(configure);
        let a = module(&rust, "a");
        assert_contains!(a, "pubstructVertex{", "pubstructLight{", "pubconstDEPTH:u32=3;");
        assert_contains!(a, "offset_of!(Spare,b),16)", "offset_of!(Look,clear),8)");
        assert_contains!(a, "size_of::<Look>(),48)", "pubconstLOOK", "pubmodset2");
        for absent in ["SPIRV", "WGSL:", "ENTRY_POINT", "Idle", "FOG", "pubstructIn{"] {
            assert!(!a.contains(absent), "{absent} in {name}");
        }
        assert!(!rust.contains("include_bytes!(\""));
        let foggy = module(&project.generate(|builder| configure(builder).define("FOG", "2")), "a");
        assert_contains!(foggy, "offset_of!(Look,thick),16)", "size_of::<Look>(),64)");
    }
}

#[test]
fn what_a_declaration_lacks_is_named_with_its_fix() {
    for (name, text, expected) in [
        ("a.wgsl", "#import far::away::T\nstruct S { t: T }", ["`far::away`", "include_dir"]),
        ("a.wesl", "import far::away::T;\nstruct S { t: T }", ["`far::away`", "wgsl_package"]),
        ("a.wgsl", "\nstruct S { t: array<f32, #{N}> }", ["a.wgsl:2:26", ".define(\"N\""]),
        ("a.wgsl", "struct S {\n#if N > 1\na: f32,\n#endif\nb: f32 }", [":2:1", ".define(\"N\""]),
    ] {
        let text = format!("{text}\nstruct User {{ s: S }}\nstruct Free {{ a: f32 }}");
        let project = Project::with(&[(name, &text)]);
        let error = project.error(only);
        assert_contains!(error, "`S` and `User` cannot be generated", expected[0], expected[1]);
        let rust = project.generate(|builder| only(builder).allow(WarningKind::NotGenerated));
        assert!(rust.contains("pub struct Free") && !rust.contains("pub struct User"));
    }
}

#[test]
fn a_damaged_source_is_an_error_and_never_a_panic() {
    for (name, text) in [("a.wgsl", OIL), ("a.wesl", WESL)] {
        for end in (0..text.len()).step_by(19) {
            for part in [&text[..end], &text[end..]] {
                if let Err(error) =
                    only(Builder::from_wgsl(name, part)).on_event(|_| {}).generate_string()
                {
                    assert!(!error.to_string().contains("panicked"), "{part}\n{error}");
                }
            }
        }
    }
}

#[test]
fn a_dependency_has_its_shaders_found() {
    let project = Project::with(&[
        ("a.wgsl", "#import near_by::time::Clock\nstruct A { clock: Clock }"),
        ("b.wesl", "import locked::render::size::Size;\nstruct B { size: Size }"),
    ]);
    let manifest = |name| format!("[package]\nname = \"{name}\"\n[dependencies]\n");
    project.write("Cargo.toml", manifest("game") + "all = { version = \"1\", path = \"all\" }");
    project.write("all/Cargo.toml", manifest("all") + "near-by.path = '../near'");
    project.write("near/Cargo.toml", manifest("near-by"));
    project
        .write("near/src/x/y.wgsl", "#define_import_path near_by::time\nstruct Clock { t: f32 }");
    let locked = |version: &str| {
        let folder = format!("vendor/locked-{version}");
        project.write(&format!("{folder}/Cargo.toml"), manifest("locked"));
        let size = format!("public struct Size {{ v{}: f32 }}", &version[..1]);
        project.write(&format!("{folder}/src/render/size.wesl"), size);
        format!("[[package]]\nname = \"locked\"\nversion = \"{version}\"\nsource = \"registry+\"\n")
    };
    project.write(".cargo/config.toml", "[source.vendored]\ndirectory = \"vendor\"");
    let [old, new] = ["1.0.0", "2.0.0"].map(locked);
    project.write("Cargo.lock", &new);
    assert_contains!(project.generate(only), "pub struct Clock", "pub v2: f32");
    let misspelt =
        project.write("shaders/c.wgsl", "#import near_by::tim::Clock\nstruct C { clock: Clock }");
    assert_contains!(project.error(only), "`near_by::tim`", "check its spelling");
    std::fs::remove_file(misspelt).unwrap();
    project.write("Cargo.lock", old + &new);
    assert_contains!(project.error(only), "two versions of `locked`", "wgsl_package");
}

#[test]
fn a_struct_is_one_type_only_if_it_is_one_declaration() {
    let own =
        "struct Settings { gain: f32 }\n@group(0) @binding(0) var<uniform> settings: Settings;";
    let imported = "#import a::Settings\n@group(0) @binding(0) var<uniform> settings: Settings;";
    let included = "#include \"a.wgsl\"\nstruct Other { a: f32 }";
    let project = Project::with(&[
        ("a.wgsl", own),
        ("b.wgsl", own),
        ("c.wgsl", imported),
        ("d.wgsl", included),
    ]);
    let definitions = |rust: String| rust.matches("pub struct Settings {").count();
    assert_eq!(definitions(project.generate(only)), 2);
    assert_eq!(definitions(project.generate(|builder| only(builder).share_type("Settings"))), 1);
}

#[test]
fn what_a_newcomer_writes_gets_its_help() {
    let scalars = "struct S { a: array<f32, 4> } @group(0) @binding(0) var<uniform> s: S;";
    assert_contains!(Project::with(&[("a.wgsl", scalars)]).error(only), "pack them into `vec4`s");
    let twins = "@group(0) @binding(0) var a: sampler; @group(0) @binding(0) var b: sampler;";
    let project = Project::with(&[("a.wgsl", twins)]);
    project.generate(only);
    assert_contains!(project.warnings(), "`b` shares its binding", "no modules for its groups");
}

/// The groups are `MATERIAL_BIND_GROUP_INDEX` and `MATERIAL_2D_BIND_GROUP_INDEX` in Bevy's source.
#[test]
fn bevy_gives_a_material_its_group_and_follows_asset_paths() {
    let oil = "@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> tint: Tint;";
    let wesl = "@group(constants::MATERIAL_BIND_GROUP) @binding(0) var<uniform> tint: Tint;";
    let project = Project::with(&[
        ("tint.wgsl", "struct Tint { a: vec4f }"),
        (
            "solid.wgsl",
            &format!("#import bevy_pbr::a::B\n#import \"shaders/tint.wgsl\"::Tint\n{oil}"),
        ),
        (
            "solid.wesl",
            &format!("import bevy_sprite_render::B; import package::shaders::tint::Tint; {wesl}"),
        ),
        ("flat.wgsl", &format!("#import bevy_sprite::a::B\n#import tint::Tint\n{oil}")),
    ]);
    let rust = project.generate(|builder| bevy(builder).strict(true));
    for (name, set) in [("solid", "set3"), ("solid_wesl", "set2"), ("flat", "set2")] {
        assert_contains!(module(&rust, name), &format!("pubmod{set}"));
    }
    project.write("shaders/flat.wgsl", format!("#import tint::Tint\n{oil}"));
    project.generate(bevy);
    assert_contains!(project.warnings(), "flat.wgsl", "taken to be 3");
    let rust =
        project.generate(|builder| bevy(builder).define_for("flat.*", "MATERIAL_BIND_GROUP", "2"));
    assert_eq!(
        (module(&rust, "flat").contains("pubmodset2"), project.warnings()),
        (true, "".into())
    );
}

#[test]
fn bevy_says_what_it_assumes_and_what_it_lacks() {
    let project = Project::with(&[(
        "a.wgsl",
        "#import bevy_unheard_of::Globals
        struct Plain { a: f32,\n#ifdef SIXTEEN_BYTE_ALIGNMENT\npad: vec3f\n#endif\n}
        struct Wet { a: f32,\n#ifdef RAIN\nrain: f32\n#endif\n}
        struct In { @location(0) a: f32,\n#ifdef UVS\n@location(1) uv: vec2f\n#endif\n}
        @group(0) @binding(0) var<uniform> globals: Globals;
        @group(0) @binding(1) var<uniform> wet: Wet;",
    )]);
    let a = module(&project.generate(bevy), "a");
    assert!(a.contains("pubconstWET") && !a.contains("GLOBALS") && !a.contains("constBINDINGS"));
    let warnings = project.warnings();
    assert_contains!(warnings, "`globals` cannot be generated", "`Wet` would differ with `RAIN`,");
    project.generate(|builder| bevy(builder).variant("rainy", "a.wgsl", [("RAIN", "1")]));
    assert!(!project.warnings().contains("RAIN"));
}
