//! What the generator adds to a user's build. These run in the dev profile.

use crate::{
    measure::{best_of, cost, first_run},
    repository,
};
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

pub fn write(folder: &Path, name: &str, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), contents).unwrap();
}

pub fn new_crate(dependencies: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    write(
        folder.path(),
        "Cargo.toml",
        format!("[package]\nname = \"user\"\nedition = \"2024\"\n{dependencies}"),
    );
    write(folder.path(), "src/lib.rs", "");
    cost(&mut cargo(folder.path(), "fetch"));
    folder
}

/// Cargo with its defaults.
pub fn cargo(folder: &Path, verb: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(folder).args([verb, "--quiet"]);
    command.env_remove("CARGO_INCREMENTAL").env_remove("CARGO_TARGET_DIR");
    command
}

/// Cargo builds path dependencies incrementally, and published ones not.
fn as_published(folder: &Path, verb: &str) -> Command {
    let mut command = cargo(folder, verb);
    command.env("CARGO_INCREMENTAL", "0");
    command
}

pub fn glslc() -> Command {
    Command::new(env::var_os("SHADER_BINDGEN_GLSLC").unwrap_or("glslc".into()))
}

/// A compute shader with three structs, whose names end in three letters that only it has.
pub fn three_structs(index: usize) -> String {
    let tag = tag(index);
    format!(
        "#version 450
layout(local_size_x = 64) in;
struct Light{tag} {{ vec3 position; float radius; vec3 color; }};
layout(binding = 0) uniform Camera{tag} {{ mat4 view; vec3 eye; float exposure; mat3 grade; }} camera;
layout(binding = 1) buffer Lights {{ Light{tag} lights[]; }};
layout(push_constant) uniform Tick{tag} {{ vec2 origin; float seconds; uint count; }} tick;
void main() {{ lights[gl_GlobalInvocationID.x].color = 0.5 * camera.eye * tick.seconds; }}
"
    )
}

fn tag(index: usize) -> String {
    let places = [(b'A', 1), (b'a', 26), (b'a', 676)];
    places.map(|(first, place)| char::from(first + (index / place % 26) as u8)).iter().collect()
}

pub fn clean_build() {
    let path = repository().join("shader-bindgen");
    let [plain, wgsl] = ["", "\"wgsl\""]
        .map(|features| format!("shader-bindgen = {{ path = {path:?}, features = [{features}] }}"));
    let [plain, wgsl, peer] = [&*plain, &*wgsl, "wgsl_to_wgpu = \"0.19\""].map(|dependency| {
        let folder = new_crate(&format!("[build-dependencies]\n{dependency}"));
        write(folder.path(), "build.rs", "fn main() {}");
        let tree = cargo(folder.path(), "tree").arg("--prefix=none").output().unwrap().stdout;
        let crates: std::collections::BTreeSet<_> = str::from_utf8(&tree)
            .unwrap()
            .lines()
            .map(|line| line.trim_end_matches(" (*)"))
            .collect();
        let built = best_of(2, || {
            let _ = fs::remove_dir_all(folder.path().join("target"));
            cost(&mut as_published(folder.path(), "build"))
        });
        (built.cpu, crates.len() - 1)
    });
    println!("clean dev build of wgsl_to_wgpu: {:.1} s of CPU in {} crates", peer.0, peer.1);
    for (features, (cpu, crates)) in [("default", plain), ("wgsl", wgsl)] {
        println!("  ours, {features}: {cpu:.1} s in {crates}; ratio {:.2}", cpu / peer.0);
    }
}

/// Copies of the example's three modules, each set with struct names of its own, so that none is shared.
pub fn typical_modules(folder: &Path, count: usize) {
    for index in 0..count {
        let name = ["lit.vert.spv", "lit.frag.spv", "particles.comp.spv"][index % 3];
        let mut bytes = fs::read(repository().join("shaders").join(name)).unwrap();
        let tag = [1, 26, 676].map(|place| b'a' + (index / 3 / place % 26) as u8);
        for original in ["Light", "Camera", "Draw", "Swarm", "Particle", "Tick"] {
            while let Some(at) =
                bytes.windows(original.len()).position(|window| window == original.as_bytes())
            {
                bytes[at..at + 4]
                    .copy_from_slice(&[&[original.as_bytes()[0] | 0x20], &tag[..]].concat());
                bytes[at + 1] &= !0x20;
            }
        }
        write(folder, &format!("shaders/s{}_{name}", index / 3), bytes);
    }
}

/// The same structs as people write them: padding as bytes, and everything derived.
fn with_derives(generated: &str) -> String {
    let (mut out, mut inside, mut previous) = (String::new(), false, "");
    let lines = generated
        .split("/// Types that the generated modules")
        .next()
        .unwrap()
        .lines()
        .map(str::trim);
    let mut modules = 0;
    for line in lines {
        if line.starts_with("pub mod s") && !line.starts_with("pub mod set") {
            out += &format!("{}{line}\n", if modules > 0 { "}" } else { "" });
            modules += 1;
        } else if line == "#[repr(C)]" || inside {
            let derives = "#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]";
            let line = if previous == "#[repr(C)]" {
                derives.into()
            } else {
                line.replace("support::Padded<[f32; 3], 4>", "[f32; 4]")
            };
            out += &(line.replace("support::Pad<", "[u8; ").replace(">,", "],") + "\n");
            inside = line != "}";
        }
        previous = line;
    }
    out + "}"
}

pub fn generate_and_check() {
    let user = new_crate("[dependencies]\nbytemuck = { version = \"1\", features = [\"derive\"] }");
    let folder = user.path();
    typical_modules(folder, 1000);
    let generating = best_of(3, || first_run(folder));
    let generated = fs::read_to_string(folder.join("out/shaders.rs")).unwrap();
    write(folder, "out/derived.rs", with_derives(&generated));
    cost(&mut as_published(folder, "check"));
    let [checking, baseline] = ["shaders", "derived"].map(|name| {
        best_of(2, || {
            write(
                folder,
                "src/lib.rs",
                format!("pub mod shaders {{ include!(\"../out/{name}.rs\"); }}"),
            );
            cost(&mut as_published(folder, "check"))
        })
    });
    println!(
        "1,000 modules: generating {:.2} s of CPU; cargo check {:.2} s; ratio {:.2}",
        generating.cpu,
        checking.cpu,
        generating.cpu / checking.cpu
    );
    println!(
        "  cargo check of their structs alone, with derives: {:.2} s; ratio {:.2}",
        baseline.cpu,
        checking.cpu / baseline.cpu
    );
}

/// Copies of the example's three shaders, with struct names of their own, and `head` after the
/// `#version` line.
pub fn write_sources(folder: &Path, count: usize, head: impl Fn(usize) -> String) -> Vec<PathBuf> {
    let read = |name| fs::read_to_string(repository().join("shaders").join(name)).unwrap();
    for include in ["camera.glsl", "particle.glsl"] {
        write(folder, &format!("shaders/{include}"), read(include));
    }
    let write_one = |index: usize| {
        let name = ["lit.vert", "lit.frag", "particles.comp"][index % 3];
        let own = |text: String, word: &str| text.replace(word, &format!("{word}{}", index / 3));
        let text = ["Light", "Draw", "Swarm"].into_iter().fold(read(name), own);
        let (version, rest) = text.split_once('\n').unwrap();
        let path = format!("shaders/s{}_{name}", index / 3);
        write(folder, &path, format!("{version}\n{}{rest}", head(index)));
        folder.join(path)
    };
    (0..count).map(write_one).collect()
}
