//! What the generator adds to a user's build. These run in the dev profile.

use crate::{
    measure::{best_of, build_script, cost, first_run},
    repository,
};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

pub fn write(folder: &Path, name: &str, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), contents).unwrap();
}

fn new_crate(dependencies: &str) -> tempfile::TempDir {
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

fn cargo(folder: &Path, verb: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    // Cargo builds path dependencies incrementally, and published ones not.
    command
        .current_dir(folder)
        .args([verb, "--quiet"])
        .env("CARGO_INCREMENTAL", "0")
        .env_remove("CARGO_TARGET_DIR");
    command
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
            cost(&mut cargo(folder.path(), "build"))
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
    cost(&mut cargo(folder, "check"));
    let [checking, baseline] = ["shaders", "derived"].map(|name| {
        best_of(2, || {
            write(
                folder,
                "src/lib.rs",
                format!("pub mod shaders {{ include!(\"../out/{name}.rs\"); }}"),
            );
            cost(&mut cargo(folder, "check"))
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

pub fn one_edit() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    write_sources(folder, 1000, |_| String::new());
    let first = first_run(folder);
    let modified = || fs::metadata(folder.join("out/shaders.rs")).unwrap().modified().unwrap();
    let (before, source) =
        (modified(), fs::read_to_string(folder.join("shaders/s7_lit.frag")).unwrap());
    write(folder, "shaders/s7_lit.frag", source.replace("0.5 * highlight", "0.6 * highlight"));
    let second = build_script(folder);
    println!(
        "1,000 sources: first run {:.1} s; after one edit {:.2} s; ratio 1/{:.0} (of CPU: 1/{:.0})",
        first.wall,
        second.wall,
        first.wall / second.wall,
        first.cpu / second.cpu
    );
    println!(
        "  the Rust file was {}",
        if modified() == before { "left alone" } else { "rewritten" }
    );
}
