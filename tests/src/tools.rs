//! Finding outside programs and data, and saying so when a test cannot run without them.

use crate::repository;
use std::{
    env,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Output},
    sync::OnceLock,
};

/// Unwraps something that a test needs. Without it the test fails in CI, and is skipped elsewhere.
#[macro_export]
macro_rules! require {
    ($needed:expr) => {
        match $needed {
            Ok(found) => found,
            Err(missing) => return $crate::tools::skip(&missing),
        }
    };
}

pub fn skip(missing: &str) {
    assert!(env::var_os("CI").is_none(), "CI lacks {missing}");
    say(&format!(
        "skipped {}: it needs {missing}",
        std::thread::current().name().unwrap_or("a test")
    ));
}

/// Prints past the test harness's capture.
pub fn say(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

pub fn on_path(program: &str) -> Result<PathBuf, String> {
    let path = env::var_os("PATH").unwrap_or_default();
    let name = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&path)
        .map(|folder| folder.join(&name))
        .find(|file| file.is_file())
        .ok_or(format!("`{program}`"))
}

/// Those of glslang, shaderc and SPIRV-Tools.
pub fn compilers() -> Result<(), String> {
    ["glslc", "glslangValidator", "spirv-as", "spirv-dis", "spirv-opt", "spirv-val"]
        .iter()
        .try_for_each(|name| on_path(name).map(drop))
}

pub fn from_variable(name: &str) -> Result<PathBuf, String> {
    env::var_os(name)
        .map(PathBuf::from)
        .filter(|path| path.exists())
        .ok_or(format!("{name} to be set"))
}

/// A current release of one of the [`compilers`], which knows every extension in the corpus.
pub fn current(program: &str) -> Result<PathBuf, String> {
    Ok(from_variable("CURRENT_SHADER_TOOLS")?.join(program))
}

pub fn slangc() -> Result<PathBuf, String> {
    from_variable("SHADER_BINDGEN_SLANGC").or_else(|_| on_path("slangc"))
}

pub fn dxc() -> Result<PathBuf, String> {
    from_variable("SHADER_BINDGEN_DXC").or_else(|_| on_path("dxc"))
}

/// The folder that holds SDL's library.
pub fn sdl3() -> Result<PathBuf, String> {
    from_variable("SDL3_LIB")
}

pub fn corpus() -> Result<PathBuf, String> {
    from_variable("SPIRV_CORPUS")
}

/// Where the tests' own cargo builds go.
pub fn target_dir(name: &str) -> PathBuf {
    env::var_os("CARGO_TARGET_DIR").map_or(repository("target"), PathBuf::from).join(name)
}

/// Cargo, without what the cargo that runs the tests has set.
pub fn cargo(folder: &Path, target: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command
        .current_dir(folder)
        .env("CARGO_TARGET_DIR", target_dir(target))
        .env("CARGO_TERM_COLOR", "never");
    command
}

/// The `shader-bindgen` command, built on first use.
pub fn command() -> Command {
    static BUILT: OnceLock<()> = OnceLock::new();
    BUILT.get_or_init(|| {
        drop(succeed(cargo(&repository(""), "").args([
            "build",
            "--workspace",
            "--all-features",
            "--bin=shader-bindgen",
        ])))
    });
    Command::new(target_dir("debug").join("shader-bindgen"))
}

/// The command on a machine that has no compiler but those that `--tool` names.
pub fn command_without_compilers() -> Command {
    let mut command = command();
    command.env_clear().env("PATH", "");
    command
}

pub fn text(output: &Output) -> String {
    format!(
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    )
}

/// Runs a program that must succeed, and returns its standard output.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed:\n{}", text(&output));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Runs a program that must end with this status, and returns all that it printed.
#[track_caller]
pub fn fail(command: &mut Command, status: i32) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{command:?}:\n{}", text(&output));
    text(&output)
}
