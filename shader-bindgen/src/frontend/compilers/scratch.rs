//! A private folder for one run of a compiler.

use crate::diagnostics::Problem;
use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process,
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

const CACHE_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n";
const PREFIX: &str = "shader-bindgen-";

/// Removed when dropped.
pub(crate) struct Scratch {
    folder: PathBuf,
}

impl Scratch {
    /// Without a parent it lies in the system's temporary folder.
    pub fn new(parent: Option<&Path>) -> Result<Self, Problem> {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let parent = parent.map_or_else(env::temp_dir, Path::to_path_buf);
        let parent = std::path::absolute(&parent).unwrap_or(parent);
        loop {
            let number = NEXT.fetch_add(1, Ordering::Relaxed);
            let path = parent.join(format!("{PREFIX}{}-{number}", process::id()));
            let made = fs::create_dir_all(&parent).and_then(|()| fs::create_dir(&path));
            // The tag keeps the copies from being taken for shaders, should they lie among them.
            match made.and_then(|()| fs::write(path.join("CACHEDIR.TAG"), CACHE_TAG)) {
                Ok(()) => return Ok(Self { folder: path }),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists && parent.is_dir() => {}
                Err(error) => return Err(Problem::io(&parent, "make a folder in it", &error)),
            }
        }
    }

    /// Removes the folders that killed runs left in a parent.
    pub fn clear_abandoned(parent: Option<&Path>) {
        let entries = fs::read_dir(parent.map_or_else(env::temp_dir, Path::to_path_buf));
        for entry in entries.into_iter().flatten().flatten().filter(is_abandoned) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }
}

/// Where the system cannot say whether a folder's process lives, its age must.
fn is_abandoned(entry: &fs::DirEntry) -> bool {
    let name = entry.file_name();
    let numbers = name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.split_once('-'));
    let is_number = |text: &str| text.parse::<usize>().is_ok();
    let Some((id, _)) = numbers.filter(|(id, count)| is_number(id) && is_number(count)) else {
        return false;
    };
    let age = entry.metadata().ok().and_then(|folder| folder.modified().ok()?.elapsed().ok());
    let has_ended = Path::new("/proc/self").exists() && !Path::new("/proc").join(id).exists();
    has_ended || age.is_some_and(|age| age > Duration::from_secs(24 * 60 * 60))
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}
