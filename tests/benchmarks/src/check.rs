//! `cargo check` of today's output, against that of release 0.1.0 for the same input.

use crate::{
    builds::{cargo, glslc, new_crate, tag, three_structs, write},
    front_end::print_ratio,
    measure::{Cost, cost},
    repository,
};
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    thread,
};

const RELEASE_COMMIT: &str = "d3fb60f";

fn kept_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("target").join(name)
}

fn build_command(source: &Path, target: &Path) -> PathBuf {
    let flags = ["--package=shader-bindgen", "--features=cli", "--target-dir"];
    cost(cargo(source, "build").args(flags).arg(target));
    target.join("debug/shader-bindgen")
}

/// The command that `BENCH_RELEASE` names, or else one that is built from git's history.
fn release_command() -> PathBuf {
    env::var_os("BENCH_RELEASE").map(PathBuf::from).unwrap_or_else(|| {
        let (source, archive) = (kept_folder("release-source"), kept_folder("release.tar"));
        fs::create_dir_all(&source).unwrap();
        let mut git = Command::new("git");
        cost(git.current_dir(repository()).args(["archive", RELEASE_COMMIT, "-o"]).arg(&archive));
        cost(Command::new("tar").current_dir(&source).arg("-xf").arg(archive));
        build_command(&source, &kept_folder("release-command"))
    })
}

/// A crate that holds only the output of `command`, with its dependencies already checked.
fn user_of(command: &Path, input: &Path, flags: &[&str]) -> tempfile::TempDir {
    let ash = if flags.contains(&"--ash") { "ash = \"0.38\"" } else { "" };
    let user = new_crate(&format!("[dependencies]\nbytemuck = \"1\"\n{ash}"));
    cost(&mut cargo(user.path(), "check"));
    let output = user.path().join("src/shaders.rs");
    cost(Command::new(command).arg("generate").arg(input).args(flags).arg("-o").arg(output));
    user
}

fn first_check(folder: &Path) -> Cost {
    fs::remove_dir_all(folder.join("target/debug/incremental")).unwrap();
    write(folder, "src/lib.rs", "pub mod shaders { include!(\"shaders.rs\"); }");
    cost(&mut cargo(folder, "check"))
}

fn compare(input: &Path, flags: &[&str], rounds: usize) {
    let commands = [build_command(repository(), &kept_folder("command")), release_command()];
    let users = commands.map(|command| user_of(&command, input, flags));
    let [today, release] = users.each_ref().map(|user| user.path());
    // The two sides run at the same time, so that both see the same noise.
    let round = |_| {
        thread::scope(|scope| {
            let other = scope.spawn(|| first_check(release));
            (first_check(today), other.join().unwrap())
        })
    };
    let (ours, baseline): (Vec<_>, Vec<_>) = (0..rounds).map(round).unzip();
    print_ratio("cargo check, against 0.1.0", &ours, &baseline);
    let ratios = ours.iter().zip(&baseline).map(|(ours, other)| ours.cpu / other.cpu);
    println!("  the CPU ratio of each round: {:.2?}", ratios.collect::<Vec<_>>());
    for (name, folder, run) in [("today", today, ours[0]), ("0.1.0", release, baseline[0])] {
        let size = fs::metadata(folder.join("src/shaders.rs")).unwrap().len() as f64 / 1e6;
        println!("  {name}: {size:.2} MB of Rust, checked in {:.0} MiB", run.peak_mib);
    }
}

/// One shader is compiled, and its copies get other names for their structs.
pub fn many_shaders() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    write(folder, "first.comp", three_structs(0));
    cost(glslc().current_dir(folder).args(["first.comp", "-o", "first.spv"]));
    let (first, mark) = (fs::read(folder.join("first.spv")).unwrap(), tag(0) + "\0");
    let places: Vec<_> =
        (0..first.len()).filter(|&at| first[at..].starts_with(mark.as_bytes())).collect();
    assert_eq!(places.len(), 3);
    for index in 0..1000 {
        let mut copy = first.clone();
        places.iter().for_each(|&at| copy[at..at + 3].copy_from_slice(tag(index).as_bytes()));
        write(folder, &format!("shaders/s{index}.comp.spv"), copy);
    }
    println!("1,000 shaders of three structs each");
    compare(&folder.join("shaders"), &[], 3);
}

/// The folder that `BENCH_TREE` names, with `--ash` and the flags in `BENCH_TREE_FLAGS`.
pub fn real_tree() {
    let Some(folder) = env::var_os("BENCH_TREE") else {
        return println!("skipped check-tree: BENCH_TREE names no folder of shaders");
    };
    let flags = env::var("BENCH_TREE_FLAGS").unwrap_or_default();
    let flags: Vec<_> = flags.split_whitespace().chain(["--ash"]).collect();
    println!("the shaders in {folder:?}, with {}", flags.join(" "));
    compare(Path::new(&folder), &flags, 5);
}
