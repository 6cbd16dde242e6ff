//! What a build script prints for cargo.

use crate::diagnostics::{Event, still_running};
use std::{
    env, fs,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

pub(crate) fn tell_cargo(event: Event<'_>) {
    let lines = match event {
        // Cargo reads line by line, so every line gets the prefix.
        Event::Warning(warning) => {
            warning.to_string().lines().map(|line| format!("cargo:warning={line}\n")).collect()
        }
        Event::ReadsPath(path) => {
            let out_dir = env::var_os("OUT_DIR").and_then(|path| fs::canonicalize(path).ok());
            let line = |path: &PathBuf| format!("cargo:rerun-if-changed={}\n", one_line_name(path));
            watchable(path, out_dir.as_deref()).iter().map(line).collect()
        }
        Event::ReadsVariable(name) => format!("cargo:rerun-if-env-changed={name}\n"),
        Event::Slow { file, tool, seconds } => {
            return say_at_once(&still_running(file, tool, seconds));
        }
        Event::Progress { .. } => return,
    };
    let _ = io::stdout().write_all(lines.as_bytes());
}

/// Cargo holds back what a build script prints until it ends, so a terminal is written to directly.
fn say_at_once(line: &str) {
    let _ = io::stderr().write_all(line.as_bytes());
    if !io::stderr().is_terminal() {
        let terminal = if cfg!(windows) { "CONOUT$" } else { "/dev/tty" };
        if let Ok(mut terminal) = fs::File::options().write(true).open(terminal) {
            let _ = terminal.write_all(line.as_bytes());
        }
    }
}

/// Cargo watches a folder with all that lies below it, and its own output changes with every
/// build. So a folder that holds that output is watched by its other entries, and by its own
/// date, which a new entry changes.
fn watchable(path: &Path, out_dir: Option<&Path>) -> Vec<PathBuf> {
    let holds = |folder: &Path, inner: Option<&Path>| {
        inner.is_some_and(|inner| folder.canonicalize().is_ok_and(|real| inner.starts_with(real)))
    };
    // What lies in `OUT_DIR` is of the build script's own making.
    if out_dir
        .is_some_and(|out_dir| path.canonicalize().is_ok_and(|real| real.starts_with(out_dir)))
    {
        return Vec::new();
    }
    if !holds(path, out_dir) {
        return vec![path.into()];
    }
    let package = fs::canonicalize(".").ok();
    let is_build_folder = |entry: &Path| {
        entry.join("CACHEDIR.TAG").exists()
            || holds(entry, out_dir) && !holds(entry, package.as_deref())
    };
    let entries = fs::read_dir(path).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let is_watched = |entry: &PathBuf| {
        entry.exists() && !is_build_folder(entry) && !(entry.is_symlink() && holds(entry, out_dir))
    };
    let watched = shown.map(|entry| entry.path()).filter(is_watched);
    let mut paths: Vec<_> = watched.flat_map(|entry| watchable(&entry, out_dir)).collect();
    paths.push(folder_alone(path).unwrap_or_else(|| path.into()));
    paths
}

/// A spelling of a folder's path through which cargo sees the folder's date, but not what it holds.
///
/// The path is padded to the greatest length that the system takes, so the paths of its entries are
/// too long, and cargo passes over them. Where there is no such spelling, or should cargo see
/// through it, the script runs in every build: that is slow, but never stale.
fn folder_alone(folder: &Path) -> Option<PathBuf> {
    let longest_path: usize = match env::consts::OS {
        "linux" => 4095,
        "macos" => 1023,
        _ => return None,
    };
    let real = folder.canonicalize().ok()?;
    // The `/..` keeps cargo from shortening it to a path within the package.
    let ending = format!("/..{}", real.to_str()?);
    let padding = "/".repeat(longest_path.checked_sub(ending.len())?);
    Some((padding + &ending).into())
}

/// A name that cannot stand on one line is watched through its folder.
fn one_line_name(path: &Path) -> &str {
    let mut names = path.ancestors().filter_map(Path::to_str);
    let name = names.find(|name| !name.contains(['\n', '\r']) && name.trim() == *name);
    name.filter(|name| !name.is_empty()).unwrap_or(".")
}
