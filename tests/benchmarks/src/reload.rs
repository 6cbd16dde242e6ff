//! From a save to new code in a running app. This runs in the dev profile, as such an app does.

use crate::builds::write;
use shader_bindgen::{Builder, reload::Reloader};
use std::{
    env, fs,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

const SAVES: usize = 21;

/// Three structs. With a constant, a save needs a second run of the compiler beside the first.
fn source(index: usize, gain: usize, has_constant: bool) -> String {
    let constant = if has_constant { format!("const float GAIN = {gain};") } else { String::new() };
    format!(
        "#version 450\nlayout(local_size_x = 64) in;\n{constant}\n\
         struct Particle{index} {{ vec3 position; float age; vec3 velocity; }};\n\
         layout(set = 0, binding = 0) uniform Forces{index} {{ mat4 field; vec3 wind; float step; }} forces;\n\
         layout(set = 1, binding = 0) buffer Swarm{index} {{ uint count; Particle{index} all[]; }} swarm;\n\
         void main() {{ swarm.all[gl_GlobalInvocationID.x].velocity += forces.wind * {gain}; }}\n"
    )
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn start(folder: &Path, count: usize) -> Reloader {
    for index in 0..count {
        write(folder, &format!("shaders/s{index}.comp"), source(index, 0, false));
    }
    let builder = Builder::new(folder.join("shaders")).output(folder.join("shaders.rs"));
    let builder = builder.cache_dir(folder.join("cache")).ash(true).debug_info(true);
    builder.reload_always(true).on_event(|_| {}).generate().unwrap();
    let mut embedded = fs::read_dir(folder.join("shaders.embedded")).unwrap().flatten();
    let reload = embedded.find(|file| file.path().extension().is_some_and(|own| own == "txt"));
    Reloader::new(&fs::read_to_string(reload.unwrap().path()).unwrap()).unwrap()
}

pub fn after_a_save() {
    let glslc = env::var_os("SHADER_BINDGEN_GLSLC").unwrap_or("glslc".into());
    println!("from a save to new code, against one run of the compiler; medians of {SAVES}");
    for count in [10, 1000] {
        let folder = tempfile::tempdir().unwrap();
        let (reloader, file) = (start(folder.path(), count), folder.path().join("shaders/s3.comp"));
        let save = |gain, has_constant| {
            fs::write(&file, source(3, gain, has_constant)).unwrap();
            let update = reloader.wait(Duration::from_secs(600)).unwrap();
            assert!(update.code_for("s3::comp").is_some(), "{update}");
        };
        let mut compile = Command::new(&glslc);
        compile.arg("-g").arg(&file).arg("-o").arg(folder.path().join("alone.spv"));
        let first = timed(|| save(1, false));
        // The reloader may look at all files once more after its start, and this waits for that.
        save(2, false);
        println!("  among {count}, a save at the app's start takes {:.2} s", first.as_secs_f64());
        for (has_constant, edit) in [(false, "an edit to code"), (true, "a tuned constant")] {
            let both = |gain| {
                let ours = timed(|| save(gain, has_constant));
                (ours, timed(|| assert!(compile.status().unwrap().success())))
            };
            let (ours, compiler): (Vec<_>, Vec<_>) = (3..3 + SAVES).map(both).unzip();
            let (ours, compiler) = (median(ours), median(compiler));
            println!(
                "    {edit}: {ours:.0} ms against {compiler:.0}, or {:.2} times",
                ours / compiler
            );
        }
    }
}
