//! The files of one run, each read once, and whether they have changed since.

use super::memo::Memo;
use crate::{diagnostics::Problem, hash::Hash};
use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

/// A file as it was when it was read.
pub(crate) struct FileState {
    /// Its path without links.
    pub real_path: PathBuf,
    pub bytes: Vec<u8>,
    pub hash: u64,
    changed: Option<SystemTime>,
}

#[derive(Default)]
pub(crate) struct Disk {
    real_paths: Memo<PathBuf, Result<Arc<Path>, Arc<io::Error>>>,
    states: Memo<PathBuf, Result<Arc<FileState>, Arc<io::Error>>>,
}

impl Disk {
    /// Where a path leads, if that is to a regular file.
    pub fn locate(&self, path: &Path) -> Result<Arc<Path>, Arc<io::Error>> {
        self.real_paths.get(path, || match fs::metadata(path)?.is_file() {
            true => Ok(path.canonicalize()?.into()),
            false => Err(io::Error::other("it is not a regular file").into()),
        })
    }

    /// Makes a path hold these bytes for this run. Call it before anything is read.
    pub fn pretend(&self, path: &Path, bytes: &[u8]) {
        let folder = Path::new(".").join(path).with_file_name("").canonicalize().ok();
        let real =
            folder.zip(path.file_name()).map_or(path.into(), |(folder, name)| folder.join(name));
        let hash = Hash::NEW.add(bytes).0;
        let state = FileState { real_path: real.clone(), bytes: bytes.into(), hash, changed: None };
        let _ = self.real_paths.get(path, || Ok(real.as_path().into()));
        let _ = self.states.get(&real, || Ok(Arc::new(state)));
    }

    pub fn read(&self, path: &Path) -> Result<Arc<FileState>, Problem> {
        let read = |real: Arc<Path>| {
            self.states.get(&*real, || {
                let (changed, bytes) = (change_time(&real), fs::read(&real)?);
                let hash = Hash::NEW.add(&bytes).0;
                Ok(Arc::new(FileState { real_path: real.to_path_buf(), bytes, hash, changed }))
            })
        };
        self.locate(path).and_then(read).map_err(|error| Problem::io(path, "read it", &error))
    }

    /// Whether a program that has run since `start` can only have seen what [`Self::read`] gives.
    pub fn is_unchanged(&self, path: &Path, start: SystemTime) -> bool {
        let Ok(state) = self.read(path) else { return false };
        let changed = change_time(path);
        changed == state.changed
            && !changed.is_some_and(|time| (start..=SystemTime::now()).contains(&time))
            && fs::read(path).is_ok_and(|bytes| bytes == state.bytes)
    }
}

/// On Unix this also tells of a file that was moved into place with its old date.
fn change_time(path: &Path) -> Option<SystemTime> {
    let metadata = fs::metadata(path).ok()?;
    #[cfg(unix)]
    {
        use std::{os::unix::fs::MetadataExt, time::Duration};
        let (seconds, nanoseconds) = (metadata.ctime().try_into().ok()?, metadata.ctime_nsec());
        SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds, nanoseconds.try_into().ok()?))
    }
    #[cfg(not(unix))]
    metadata.modified().ok()
}
