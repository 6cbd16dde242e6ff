//! What asking the compiler costs, in a first build and in a rerun. These run in the dev profile.

use crate::{
    builds::{cargo, glslc, new_crate, write, write_sources},
    measure::{Cost, Profile, build_script_in, cost, mean},
    repository,
};
use std::{fs, path::PathBuf, process::Command, thread, time::Instant};

fn eight_constants(index: usize) -> String {
    format!(
        "#define FLAG(n) (1u << (n))\n#define TAPS {index}\n#define SHADOWED FLAG(2)\n\
         #define BIAS 0.005\n#ifdef VULKAN\n#define FLIP -1.0\n#endif\n\
         const uint SEED = 0x9E3779B9u >> 16;\nconst int ROUNDS = TAPS > 8 ? 4 : 2;\n\
         const float TURN = 2.0 * 3.14159265;\nconst bool IS_FINE = ROUNDS > 2;\n"
    )
}

/// One run of glslc for each source, as many at a time as the generator starts.
fn compile_each(sources: &[PathBuf]) -> Cost {
    let compile = |source: &PathBuf| {
        let output = source.parent().unwrap().with_file_name(source.file_name().unwrap());
        cost(glslc().arg(source).arg("-o").arg(output)).cpu
    };
    let share = sources.len().div_ceil(thread::available_parallelism().unwrap().get());
    let start = Instant::now();
    let cpu = thread::scope(|scope| {
        let spawn = |chunk| scope.spawn(move || <[_]>::iter(chunk).map(compile).sum::<f64>());
        let threads: Vec<_> = sources.chunks(share).map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    });
    Cost { cpu, wall: start.elapsed().as_secs_f64(), peak_mib: 0.0 }
}

pub fn print_ratio(what: &str, ours: &[Cost], baseline: &[Cost]) {
    let (ours, baseline) = (mean(ours), mean(baseline));
    println!(
        "  {what}: {:.2} times the CPU ({:.2} s against {:.2}), {:.2} times the wall time \
         ({:.2} s against {:.2})",
        ours.cpu / baseline.cpu,
        ours.cpu,
        baseline.cpu,
        ours.wall / baseline.wall,
        ours.wall,
        baseline.wall
    );
}

pub fn first_build() {
    let temporary = tempfile::tempdir().unwrap();
    let (folder, sources) =
        (temporary.path(), write_sources(temporary.path(), 100, eight_constants));
    println!("a first build of 100 sources with constants, against one plain compile of each");
    // The baseline runs before and after each build, so that both sides see the same noise.
    let mut before = compile_each(&sources);
    for profile in [Profile::Plain, Profile::Dev, Profile::Release] {
        let _ = fs::remove_dir_all(folder.join("out"));
        let (ours, after) = (build_script_in(folder, profile), compile_each(&sources));
        let generated = fs::read_to_string(folder.join("out/shaders.rs")).unwrap();
        assert!(generated.contains("pub const SHADOWED: u32 = 4;"), "constants are missing");
        print_ratio(profile.name(), &[ours], &[before, after]);
        before = after;
    }
}

/// 2,000 lines: a guard, 20 constants, and functions with comments and conditions.
fn large_header() -> String {
    let constants =
        (0..10).map(|n| format!("#define LIMIT_{n} {n}\nconst float GAIN_{n} = {n}.5;\n"));
    let functions = (0..247).map(|n| {
        format!(
            "// Blends two colours, in way {n}.\nvec3 blend_{n}(vec3 a, vec3 b, float t) {{\n\
             #ifdef EASED\n    t = t * t * (3.0 - 2.0 * t);\n#endif\n    \
             return mix(a, b, t * GAIN_{});\n}}\n\n",
            n % 10
        )
    });
    let body: String = constants.chain(functions).collect();
    format!("// What every shader shares.\n#ifndef COMMON\n#define COMMON\n{body}#endif\n")
}

pub fn shared_header() {
    let header = large_header();
    assert_eq!(header.lines().count(), 2000);
    let [with, without] = ["#include \"common.glsl\"\n", ""].map(|head| {
        let folder = tempfile::tempdir().unwrap();
        write_sources(folder.path(), 1000, |_| head.into());
        folder
    });
    write(with.path(), "shaders/common.glsl", header);
    println!("a rerun over 1,000 sources with a header of 2,000 lines, against the same without");
    let both = || [&with, &without].map(|folder| build_script_in(folder.path(), Profile::Dev));
    both();
    let (ours, baseline): (Vec<_>, Vec<_>) = (0..3).map(|_| both().into()).unzip();
    print_ratio(Profile::Dev.name(), &ours, &baseline);
}

/// The commit of 0.2.0.
const LAST_RELEASE: &str = "d294c37";

pub fn one_edit() {
    let today = format!("path = {:?}", repository().join("shader-bindgen"));
    let release = format!("git = \"file://{}\", rev = \"{LAST_RELEASE}\"", repository().display());
    let projects = [today, release].map(|source| {
        let folder = new_crate(&format!("[dependencies]\nshader-bindgen = {{ {source} }}"));
        let main = "fn main() { shader_bindgen::Builder::new(\"shaders\").generate().unwrap() }";
        write(folder.path(), "src/main.rs", main);
        cost(&mut cargo(folder.path(), "build"));
        let edited = write_sources(folder.path(), 1000, eight_constants).swap_remove(0);
        (folder, edited)
    });
    let edit_and_run = |edit: u32| {
        projects.each_ref().map(|(folder, edited)| {
            let text = fs::read_to_string(edited).unwrap();
            fs::write(edited, format!("{text}float unused_{edit}() {{ return 0.0; }}\n")).unwrap();
            let mut script = Command::new(folder.path().join("target/debug/user"));
            script.current_dir(folder.path()).env("OUT_DIR", folder.path().join("out"));
            cost(script.env("DEBUG", "true").env("OPT_LEVEL", "0"))
        })
    };
    println!("the build script after an edit to one of 1,000 sources, against the last release");
    edit_and_run(0);
    let (ours, baseline): (Vec<_>, Vec<_>) = (1..=5).map(|edit| edit_and_run(edit).into()).unzip();
    print_ratio(Profile::Dev.name(), &ours, &baseline);
}
