//! A private folder for one run of a compiler, with clean copies of sources that it could not read.

use crate::diagnostics::Problem;
use std::{
    env, fs, io,
    path::{Component, Path, PathBuf},
    process,
    sync::atomic::{AtomicUsize, Ordering},
};

/// Removed when dropped.
pub(crate) struct Scratch(PathBuf);

impl Scratch {
    pub fn new(parent: Option<&Path>) -> Result<Self, Problem> {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let parent = parent.map_or_else(env::temp_dir, Path::to_path_buf);
        let parent = std::path::absolute(&parent).unwrap_or(parent);
        loop {
            let path = parent.join(format!(
                "shader-bindgen-{}-{}",
                process::id(),
                NEXT.fetch_add(1, Ordering::Relaxed)
            ));
            match fs::create_dir_all(&parent).and_then(|()| fs::create_dir(&path)) {
                Ok(()) => return Ok(Self(path)),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists && parent.is_dir() => {}
                Err(error) => return Err(Problem::io(&parent, "make a folder in it", &error)),
            }
        }
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Where the copy of a file or folder goes. Copies mirror absolute paths, so that relative
    /// includes find each other.
    pub fn mirror(&self, original: &Path) -> PathBuf {
        let mut path = self.file("copies");
        for component in
            std::path::absolute(original).unwrap_or_else(|_| original.into()).components()
        {
            match component {
                Component::Prefix(drive) => {
                    path.push(drive.as_os_str().to_string_lossy().replace([':', '\\', '?'], ""))
                }
                Component::RootDir => {}
                Component::ParentDir if path == self.file("copies") => {}
                Component::ParentDir => {
                    // The compiler follows `..` itself, so the folder that it leaves must exist.
                    let _ = fs::create_dir_all(&path);
                    path.pop();
                }
                other => path.push(other),
            }
        }
        path
    }

    pub fn copy(&self, original: &Path, text: &str) -> Result<(), Problem> {
        let path = self.mirror(original);
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        folder
            .and_then(|()| fs::write(&path, text))
            .map_err(|error| Problem::io(&path, "write it", &error))
    }

    /// Turns the copies' paths in a compiler's output back into the originals'.
    pub fn restore_paths(&self, output: &str) -> String {
        let here =
            format!("{}{}", self.mirror(Path::new(".")).display(), std::path::MAIN_SEPARATOR);
        output.replace(&here, "").replace(&*self.file("copies").to_string_lossy(), "")
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}
