//! The files of one run, each read once, and whether they have changed since.

use super::memo::Memo;
use crate::{diagnostics::Problem, hash::Hash};
use std::{
    collections::{BTreeMap, HashSet},
    ffi::{OsStr, OsString},
    fs, io,
    path::{Component, Path, PathBuf},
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

/// The files that some names lead to from some folders.
pub(crate) struct Candidates {
    pub files: Vec<PathBuf>,
    /// Where a name that leads nowhere yet would lead, if that is outside the folders.
    pub outer_folders: Vec<PathBuf>,
    /// Covers the files' paths, and where links take them.
    pub hash: Hash,
}

/// Paths are keyed as text, which is several times quicker to hash than their components.
#[derive(Default)]
pub(crate) struct Disk {
    real_paths: Memo<OsString, Result<Arc<Path>, Arc<io::Error>>>,
    states: Memo<OsString, Result<Arc<FileState>, Arc<io::Error>>>,
    /// The names in each folder, in lower case.
    listings: Memo<OsString, Option<Arc<Vec<String>>>>,
    /// By the names and the folders, which many shaders share.
    candidates: Memo<OsString, Arc<Candidates>>,
}

impl Disk {
    /// Where a path leads, if that is to a regular file.
    pub fn locate(&self, path: &Path) -> Result<Arc<Path>, Arc<io::Error>> {
        self.real_paths.get(path.as_os_str(), || match fs::metadata(path)?.is_file() {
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
        for spelling in [path, &real] {
            let _ = self.real_paths.get(spelling.as_os_str(), || Ok(real.as_path().into()));
        }
        let _ = self.states.get(real.as_os_str(), || Ok(Arc::new(state)));
    }

    pub fn read(&self, path: &Path) -> Result<Arc<FileState>, Problem> {
        let read = |real: Arc<Path>| {
            self.states.get(real.as_os_str(), || {
                let changed = change_time(&real);
                let bytes = fs::read(&real)?;
                let hash = Hash::NEW.add(&bytes).0;
                Ok(Arc::new(FileState { real_path: real.to_path_buf(), bytes, hash, changed }))
            })
        };
        self.locate(path).and_then(read).map_err(|error| Problem::io(path, "read it", &error))
    }

    /// Whether a program that has run since `start` may have seen other bytes than [`Self::read`] gives.
    pub fn has_changed(&self, path: &Path, start: SystemTime) -> bool {
        let Ok(state) = self.read(path) else { return false };
        let changed = change_time(path);
        changed != state.changed
            || changed.is_some_and(|time| (start..=SystemTime::now()).contains(&time))
            || !fs::read(path).is_ok_and(|bytes| bytes == state.bytes)
    }

    /// Looks for each name in each folder.
    pub fn candidates(&self, names: &[String], folders: &[PathBuf]) -> Arc<Candidates> {
        let mut key = OsString::from(names.join("\0"));
        key.extend(folders.iter().flat_map(|folder| [OsStr::new("\n"), folder.as_os_str()]));
        self.candidates.get(&key, || Arc::new(self.find_candidates(names, folders)))
    }

    fn find_candidates(&self, names: &[String], folders: &[PathBuf]) -> Candidates {
        // A name such as `../lib/a.h` is filed under its way out, `..`, and its first step, `lib`.
        let mut ways_out: BTreeMap<PathBuf, BTreeMap<String, Vec<PathBuf>>> = BTreeMap::new();
        for name in names.iter().map(|name| name.replace('\\', "/")).collect::<HashSet<_>>() {
            let parts: Vec<_> = Path::new(&name).components().collect();
            let is_step = |part: &Component<'_>| matches!(part, Component::Normal(_));
            let Some(first_step) = parts.iter().position(is_step) else { continue };
            let (way_out, steps) = parts.split_at(first_step);
            let by_first_step = ways_out.entry(way_out.iter().collect()).or_default();
            by_first_step
                .entry(lower_case(steps[0].as_os_str()))
                .or_default()
                .push(steps.iter().collect());
        }

        let mut files = Vec::new();
        let mut outer_folders = Vec::new();
        for (way_out, by_first_step) in &ways_out {
            let mut starts: Vec<_> = folders.iter().map(|folder| folder.join(way_out)).collect();
            let mut real_starts = HashSet::new();
            starts
                .retain(|start| real_starts.insert(Path::new(".").join(start).canonicalize().ok()));
            let mut found = HashSet::new();
            for start in &starts {
                for steps in self.worth_trying(start, by_first_step) {
                    if self.locate(&start.join(steps)).is_ok() {
                        files.push(start.join(steps));
                        found.insert(steps);
                    }
                }
            }
            let missing = by_first_step.values().flatten().filter(|steps| !found.contains(steps));
            for steps in missing.filter(|_| way_out.has_root() || way_out.ends_with("..")) {
                outer_folders
                    .extend(starts.iter().map(|start| start.join(steps).with_file_name("")));
            }
        }
        files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        let mut hash = Hash::NEW;
        for (path, real) in files.iter().filter_map(|path| Some((path, self.locate(path).ok()?))) {
            hash = hash.add(path.as_os_str().as_encoded_bytes());
            hash = hash.add(real.as_os_str().as_encoded_bytes());
        }
        Candidates { files, outer_folders, hash }
    }

    /// The names that a folder may hold. Going through the shorter of the two lists keeps many
    /// includes in as many folders from costing their product.
    fn worth_trying<'n>(
        &self,
        folder: &Path,
        by_first_step: &'n BTreeMap<String, Vec<PathBuf>>,
    ) -> Vec<&'n PathBuf> {
        let listing = self.listings.get(folder.as_os_str(), || {
            let entries = fs::read_dir(Path::new(".").join(folder)).ok()?.flatten();
            Some(Arc::new(entries.map(|entry| lower_case(&entry.file_name())).collect()))
        });
        match listing.filter(|listing| listing.len() < by_first_step.len()) {
            Some(listing) => {
                listing.iter().filter_map(|name| by_first_step.get(name)).flatten().collect()
            }
            None => by_first_step.values().flatten().collect(),
        }
    }
}

/// A file system may ignore case.
fn lower_case(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase()
}

/// On Unix this also tells of a file that was moved into place with its old date.
fn change_time(path: &Path) -> Option<SystemTime> {
    let metadata = fs::metadata(path).ok()?;
    #[cfg(unix)]
    {
        use std::{os::unix::fs::MetadataExt, time::Duration};
        let seconds = metadata.ctime().try_into().ok()?;
        let nanoseconds = metadata.ctime_nsec().try_into().ok()?;
        SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds, nanoseconds))
    }
    #[cfg(not(unix))]
    metadata.modified().ok()
}
