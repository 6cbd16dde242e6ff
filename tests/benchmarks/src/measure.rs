//! What a child process costs.

use std::{
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

#[derive(Clone, Copy)]
pub struct Cost {
    /// Seconds, its own children included.
    pub cpu: f64,
    pub wall: f64,
    pub peak_mib: f64,
}

#[expect(clippy::zombie_processes, reason = "wait4 reaps it")]
pub fn cost(command: &mut Command) -> Cost {
    let start = Instant::now();
    let child = command.stdout(Stdio::null()).spawn().unwrap();
    // SAFETY: `rusage` is plain numbers, and both pointers are to live locals.
    let (status, usage) = unsafe {
        let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
        libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage);
        (status, usage)
    };
    assert_eq!(status, 0, "{command:?} failed");
    let cpu = [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
        .sum();
    Cost { cpu, wall: start.elapsed().as_secs_f64(), peak_mib: usage.ru_maxrss as f64 / 1024.0 }
}

/// The run with the least processor time, which others disturbed least.
pub fn best_of(runs: u32, mut run: impl FnMut() -> Cost) -> Cost {
    (0..runs).map(|_| run()).min_by(|a, b| a.cpu.total_cmp(&b.cpu)).unwrap()
}

pub fn mean(runs: &[Cost]) -> Cost {
    let of = |part: fn(&Cost) -> f64| runs.iter().map(part).sum::<f64>() / runs.len() as f64;
    Cost { cpu: of(|run| run.cpu), wall: of(|run| run.wall), peak_mib: of(|run| run.peak_mib) }
}

/// The cargo profile of the crate that embeds the shaders.
#[derive(Clone, Copy)]
pub enum Profile {
    Plain,
    Dev,
    Release,
}

impl Profile {
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "neither optimised nor with debug information",
            Self::Dev => "with debug information, as in dev",
            Self::Release => "optimised, as in release",
        }
    }
}

/// The generator over `folder/shaders`, as a build script with `folder/out` as its `OUT_DIR`.
pub fn build_script_in(folder: &Path, profile: Profile) -> Cost {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.current_dir(folder).args(["build-script", "shaders"]);
    command.env("OUT_DIR", folder.join("out"));
    command.env("DEBUG", matches!(profile, Profile::Dev).to_string());
    cost(command.env("OPT_LEVEL", if matches!(profile, Profile::Release) { "3" } else { "0" }))
}

/// The same, in the dev profile and from an empty `OUT_DIR`.
pub fn first_run(folder: &Path) -> Cost {
    let _ = std::fs::remove_dir_all(folder.join("out"));
    build_script_in(folder, Profile::Dev)
}
