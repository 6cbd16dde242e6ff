// Runs as a Windows program, with Windows's DXC and slangc. It takes the repository's folder.

use shader_bindgen::{Builder, Tool};
use std::{env, fs, path::Path};

mod example {
    include!(concat!(env!("REPOSITORY"), "/example-app/build.rs"));

    pub fn build() {
        main().unwrap();
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

/// Both languages must give the constant and the enum that their includes declare.
#[track_caller]
fn check(builder: Builder) {
    let builder = builder.strict(true).on_event(|_| {}).output("out.rs");
    builder.generate().unwrap();
    let rust = fs::read_to_string("out.rs").unwrap();
    for (module, rest) in ["pub mod h {", "pub mod s {"].map(|name| (name, rust.split(name).nth(1)))
    {
        let items = rest.unwrap().split("pub mod s {").next().unwrap();
        assert!(items.contains("pub const N: u32 = 4;") && items.contains("Mode"), "{module}");
    }
    assert!(rust.contains("pub const MODE_B: Self = Self(4);"));
}

fn main() {
    let repository = Path::new(env!("REPOSITORY"));
    let out = env::var_os("OUT_DIR").unwrap();
    let out = Path::new(&out);

    env::set_current_dir(repository.join("example-app")).unwrap();
    example::build();
    assert!(fs::read_to_string(out.join("shaders.rs")).unwrap().contains("pub struct Light {"));

    let long = ["a folder whose name is rather long"; 6].join("\\");
    for name in ["plain", "José [1] $$ 光", &long] {
        let folder = out.join(name);
        copy(&repository.join("tests/windows"), &folder);
        env::set_current_dir(&folder).unwrap();
        let verbatim = |path| fs::canonicalize(path).unwrap();
        check(Builder::new("shaders").include_dir(verbatim("inc")));
        check(Builder::new(verbatim("shaders")).include_dir("inc").debug_info(true));
    }

    // DXC reads a file without its byte order mark in the system's code page.
    env::set_current_dir(out.join("plain")).unwrap();
    let source = fs::read_to_string("shaders/post/h.comp.hlsl").unwrap();
    fs::write("shaders/post/h.comp.hlsl", format!("\u{feff}// 顶点着色器的\r\n{source}")).unwrap();
    fs::write("shaders/post/broken.comp.hlsl", "no shader").unwrap();
    let without_extension =
        Path::new(&env::var_os("SHADER_BINDGEN_DXC").unwrap()).with_extension("");
    let builder = Builder::new("shaders").include_dir("inc").debug_info(true);
    check(builder.exclude("post\\broken.*").tool(Tool::Dxc, without_extension));
    println!("All is well on Windows.");
}
