//! The state of some files and folders on disk, from which a change can be told.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    fs,
    path::{self, Path, PathBuf},
    time::SystemTime,
};

/// What can be known of a path without reading it. A link has the stamp of its target.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stamp {
    Missing,
    Folder,
    File { size: u64, modified: Option<SystemTime>, inode: (u64, i64, i64) },
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        let Ok(found) = fs::metadata(path) else { return Self::Missing };
        if found.is_dir() {
            return Self::Folder;
        }
        // This also tells of a file that was moved into place with its old date.
        #[cfg(unix)]
        let inode = {
            use std::os::unix::fs::MetadataExt;
            (found.ino(), found.ctime(), found.ctime_nsec())
        };
        #[cfg(not(unix))]
        let inode = Default::default();
        Self::File { size: found.len(), modified: found.modified().ok(), inode }
    }
}

/// All paths here have real folders, as those in the system's notifications do.
#[derive(Default)]
pub(super) struct Survey {
    pub stamps: HashMap<PathBuf, Stamp>,
    /// The folders in which any new file counts.
    listed: HashSet<PathBuf>,
    /// What our own runs write.
    ignored: Vec<PathBuf>,
}

/// Is given each folder before anything in it is looked at.
pub(super) type BeforeLooking<'a> = &'a mut dyn FnMut(&Path);

impl Survey {
    pub fn ignoring(ignored: Vec<PathBuf>) -> Self {
        Self { ignored, ..Self::default() }
    }

    pub fn emptied(&self) -> Self {
        Self::ignoring(self.ignored.clone())
    }

    /// Adds a file, a folder with what lies below it, or the place where a missing one would appear.
    /// Returns the paths that it did not have.
    pub fn add(&mut self, root: &Path, before: BeforeLooking<'_>) -> Vec<PathBuf> {
        /// An include folder may be a whole home directory, so only its upper levels are listed.
        const MOST_ENTRIES: usize = 10_000;
        let mut added = Vec::new();
        let root = Path::new(".").join(root);
        let real = root.canonicalize().ok();
        for path in first_step_from_a_folder(&root).into_iter().chain(real.clone()) {
            self.stamp(path, before, &mut added);
        }
        let mut folders = VecDeque::from_iter(real.filter(|real| real.is_dir()));
        while let Some(folder) = folders.pop_front().filter(|_| added.len() < MOST_ENTRIES) {
            if self.is_ignored(&folder) || !self.listed.insert(folder.clone()) {
                continue;
            }
            before(&folder);
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
                let path = entry.path();
                let Ok(kind) = entry.file_type() else { continue };
                if is_editors_file(&path) || kind.is_dir() && path.join("CACHEDIR.TAG").exists() {
                    continue;
                }
                if kind.is_dir() {
                    folders.push_back(path.clone());
                } else if let Some(Ok(target)) = kind.is_symlink().then(|| path.canonicalize()) {
                    self.stamp(target, before, &mut added);
                }
                self.stamp(path, before, &mut added);
            }
        }
        added
    }

    fn stamp(&mut self, path: PathBuf, before: BeforeLooking<'_>, added: &mut Vec<PathBuf>) {
        if !self.stamps.contains_key(&path) && !self.is_ignored(&path) {
            path.parent().into_iter().for_each(before);
            self.stamps.insert(path.clone(), Stamp::of(&path));
            added.push(path);
        }
    }

    fn is_ignored(&self, path: &Path) -> bool {
        self.ignored.iter().any(|ignored| path.starts_with(ignored))
    }

    /// Whether a change to this path would show in a new survey.
    pub fn covers(&self, path: &Path) -> bool {
        let is_in_listed = path.parent().is_some_and(|folder| self.listed.contains(folder));
        self.stamps.contains_key(path)
            || is_in_listed && !is_editors_file(path) && !self.is_ignored(path)
    }

    /// The paths that differ in a later survey.
    pub fn changes(&self, later: &Self) -> Vec<PathBuf> {
        let stamp =
            |survey: &Self, path| survey.stamps.get(path).copied().unwrap_or(Stamp::Missing);
        let only_later = later.stamps.keys().filter(|path| !self.stamps.contains_key(*path));
        let all = self.stamps.keys().chain(only_later);
        all.filter(|path| stamp(self, *path) != stamp(later, *path)).cloned().collect()
    }
}

/// The path itself if its folder exists, and otherwise the first folder on the way that does not.
fn first_step_from_a_folder(path: &Path) -> Option<PathBuf> {
    let path = path::absolute(path).ok()?;
    path.ancestors().find_map(|at| Some(at.parent()?.canonicalize().ok()?.join(at.file_name()?)))
}

/// The path that a file or folder has without links, or will have once it is made.
pub(super) fn real_path(path: &Path) -> Option<PathBuf> {
    let path = path::absolute(path).ok()?;
    path.ancestors().find_map(|at| Some(at.canonicalize().ok()?.join(path.strip_prefix(at).ok()?)))
}

/// Whether it is hidden, or is what an editor keeps beside the file that it edits.
fn is_editors_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.')
        || ["~", "#", ".bak", ".swp", ".tmp"].iter().any(|end| name.ends_with(end))
}
