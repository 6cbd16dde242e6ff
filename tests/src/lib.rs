//! What both tiers of tests and the long-running programs share.

pub mod manual;
pub mod project;
pub mod random_blocks;
pub mod random_constants;
pub mod random_encase;
pub mod random_histories;
pub mod reloading;
pub mod round_trip;
pub mod rustc;
pub mod seeded;
pub mod tools;
pub mod validate;

use std::path::{Path, PathBuf};

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(path)
}

/// The files below a folder that end in `suffix`, sorted. Links to folders are not followed.
pub fn files_in(folder: &Path, suffix: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() && !path.is_symlink() {
            files.extend(files_in(&path, suffix));
        } else if path.to_string_lossy().ends_with(suffix) {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// Compares with a file in `tests/snapshots`. `UPDATE_SNAPSHOTS=1` rewrites the file instead.
#[track_caller]
pub fn assert_snapshot(name: &str, found: &str) {
    let path = repository("tests/snapshots").join(name);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&path, found).unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap();
    let first = stored.lines().zip(found.lines()).find(|(old, new)| old != new);
    assert!(
        stored == found,
        "{name} differs, first at {first:?}. If that breaks nobody, run with UPDATE_SNAPSHOTS=1"
    );
}

/// Asserts that a text holds each of some pieces.
#[macro_export]
macro_rules! assert_contains {
    ($text:expr, $($piece:expr),+ $(,)?) => {{
        let text = &$text;
        $(assert!(text.contains($piece), "{:?} is missing from:\n{text}", $piece);)+
    }};
}
