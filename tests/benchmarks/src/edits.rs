//! What a user waits for after an edit: the whole `cargo check` of an app whose shaders are in a
//! crate of their own, as `docs/large-projects.md` has it.

use crate::{
    builds::{cargo, three_structs, write},
    front_end::print_ratio,
    measure::{Cost, cost},
    repository,
};
use std::{fs, path::PathBuf};

const BUILD_SCRIPT: &str =
    "fn main() { shader_bindgen::Builder::new(\"sources\").generate().unwrap(); }";
const LIBRARY: &str = "include!(concat!(env!(\"OUT_DIR\"), \"/shaders.rs\"));";

/// It implements the traits that generated structs have, so rustc must look at all their impls.
fn app_code(edit: usize) -> String {
    format!(
        "use shaders::s0::{{LightAaa, LightAaaFields}};
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct Lamp {{ light: LightAaa }}
        impl From<LightAaa> for Lamp {{ fn from(light: LightAaa) -> Self {{ Self {{ light }} }} }}
        pub fn main() {{
            let fields = LightAaaFields {{ position: [0.0; 3], radius: {edit}.0, color: [1.0; 3] }};
            let lamp = Lamp::from(LightAaa::new(fields));
            println!(\"{{lamp:?}} {{:?}}\", shaders::s0::LIGHTS.bytes(&[lamp.light]));
        }}"
    )
}

struct App {
    folder: PathBuf,
}

impl App {
    /// All apps in one `parent` share a target folder, so their packages have different names.
    fn new(parent: PathBuf, count: usize) -> Self {
        let package = |name| format!("[package]\nname = \"{name}{count}\"\nedition = \"2024\"");
        let (folder, generator) =
            (parent.join(count.to_string()), repository().join("shader-bindgen"));
        let app = format!(
            "{}\n[dependencies]\nshaders = {{ package = \"shaders{count}\", path = \"shaders\" }}\n\
             [workspace]",
            package("app")
        );
        let shaders = format!(
            "{}\n[dependencies]\nbytemuck = \"1\"\n\
             [build-dependencies]\nshader-bindgen = {{ path = {generator:?} }}",
            package("shaders")
        );
        write(&folder, "Cargo.toml", app);
        write(&folder, "shaders/Cargo.toml", shaders);
        write(&folder, "shaders/build.rs", BUILD_SCRIPT);
        write(&folder, "shaders/src/lib.rs", LIBRARY);
        for index in 0..count {
            write(&folder, &format!("shaders/sources/s{index}.comp"), three_structs(index));
        }
        let app = Self { folder };
        app.check_after("src/main.rs", app_code(0));
        app
    }

    fn check_after(&self, file: &str, contents: String) -> Cost {
        write(&self.folder, file, contents);
        cost(cargo(&self.folder, "check").arg("--target-dir=../target"))
    }

    fn edit_app(&self, edit: usize) -> Cost {
        self.check_after("src/main.rs", app_code(edit))
    }

    /// As if the app were in the shaders' crate.
    fn edit_beside_shaders(&self, edit: usize) -> Cost {
        let code = format!("{LIBRARY}\npub mod app {{ use crate as shaders; {} }}", app_code(edit));
        self.check_after("shaders/src/lib.rs", code)
    }

    fn edit_shader(&self, old: &str, new: &str) -> Cost {
        let file = "shaders/sources/s0.comp";
        let source = fs::read_to_string(self.folder.join(file)).unwrap();
        assert!(source.contains(old));
        self.check_after(file, source.replace(old, new))
    }
}

pub fn each_kind() {
    let temporary = tempfile::tempdir().unwrap();
    let apps = [1000, 1].map(|count| App::new(temporary.path().into(), count));
    let compare = |what: &str, rounds: usize, edit: fn(&App, usize) -> Cost| {
        let round = |number| apps.each_ref().map(|app| edit(app, number)).into();
        let (many, one): (Vec<_>, Vec<_>) = (1..=rounds).map(round).unzip();
        print_ratio(what, &many, &one);
    };
    println!("cargo check after an edit, among 1,000 shaders against one");
    compare("the app's code", 20, App::edit_app);
    compare("a shader's code", 2, |app, edit| {
        app.edit_shader("0.5 *", &format!("0.5 * {edit}.5 *"))
    });
    compare("a shader's struct", 2, |app, edit| {
        app.edit_shader("float exposure;", &format!("float exposure; vec4 added{edit};"))
    });
    apps.iter().for_each(|app| _ = app.edit_beside_shaders(0));
    compare("the app's code, in the shaders' crate", 2, App::edit_beside_shaders);
}
