//! All on disk that a compiler's result depends on.
//!
//! A compiler lists the files that it read, but not where it looked first and found nothing. So
//! every name that a source includes is looked up in every folder that a compiler might search,
//! and a file that appears in one of those places counts as a change.

use crate::{
    frontend::{
        job::Job,
        scan::SourceFile,
        workspace::{Reachable, Workspace},
    },
    hash::Hash,
};
use std::{
    collections::{BTreeSet, HashSet},
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

pub(in crate::frontend) struct Inputs {
    /// The sources that were read or may have been, the job's own first.
    pub sources: Vec<SourceFile>,
    /// What was read and is no source: precompiled modules, and files that a flag names.
    pub binaries: Vec<PathBuf>,
    /// Where a compiler may look for an include.
    pub folders: BTreeSet<PathBuf>,
    /// Covers the contents of all files above, and which files there are to be found.
    pub hash: Hash,
    reachable: Vec<Arc<Reachable>>,
}

impl Inputs {
    /// `listed` is the compiler's list.
    pub fn of(job: &Job, listed: &[PathBuf], workspace: &Workspace<'_>) -> Self {
        let mut hash = Hash::NEW;
        let mut sources = job.scan.files.clone();
        let mut known: HashSet<_> = sources.iter().map(SourceFile::id).collect();
        for path in listed {
            let file = workspace.read(path, job.options.syntax).ok();
            hash = hash.add_number(file.as_ref().map_or(0, |file| file.state.hash));
            sources.extend(file.filter(|file| known.insert(file.id())));
        }
        let folders = sources.iter().map(|file| file.folder().into());
        let folders: BTreeSet<PathBuf> =
            folders.chain(job.options.include_dirs.iter().cloned()).collect();
        let folders_hash = folders.iter().fold(Hash::NEW, |hash, folder| add_path(hash, folder));

        let mut reachable = Vec::new();
        for file in &sources {
            hash = add_path(hash, &file.path).add_number(file.state.hash);
            let look = || look_up(&file.include_names, &folders, workspace);
            reachable.push(workspace.reachable.get(&(file.id(), folders_hash.0), look));
        }
        // The scanner does not know by which names the compiler came to these.
        let unforeseen = &sources[job.scan.files.len()..];
        let names: Vec<_> = unforeseen.iter().flat_map(|file| endings(&file.path)).collect();
        reachable.push(look_up(&names, &folders, workspace));
        hash = reachable.iter().fold(hash, |hash, found| hash.add_number(found.hash.0));

        let binaries = binaries(job, reachable.iter().flat_map(|found| &found.paths), &folders);
        for path in &binaries {
            hash = hash.add_number(workspace.disk().read(path).map_or(0, |state| state.hash));
        }
        Self { sources, binaries, folders, hash, reachable }
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.sources.iter().map(|file| &file.path).chain(&self.binaries)
    }

    /// A file that was saved while the compiler ran, which may then have read either version.
    pub fn changed_since(&self, start: SystemTime, workspace: &Workspace<'_>) -> Option<PathBuf> {
        let others = self.reachable.iter().flat_map(|found| &found.paths);
        let all: BTreeSet<_> = self.files().chain(others).collect();
        let disk = workspace.disk();
        all.into_iter()
            .find(|path| disk.read(path).is_ok() && !disk.is_unchanged(path, start))
            .cloned()
    }
}

pub(in crate::frontend) fn add_path(hash: Hash, path: &Path) -> Hash {
    hash.add(path.as_os_str().as_encoded_bytes())
}

fn look_up(
    names: &[String],
    folders: &BTreeSet<PathBuf>,
    workspace: &Workspace<'_>,
) -> Arc<Reachable> {
    let (mut found, mut hash) = (Vec::new(), Hash::NEW);
    for path in names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name))) {
        if let Ok(real) = workspace.disk().locate(&path) {
            hash = add_path(add_path(hash, &path), &real);
            found.push(path);
        }
    }
    Arc::new(Reachable { paths: found, hash })
}

/// `c.h`, `b/c.h` and `a/b/c.h`.
fn endings(path: &Path) -> impl Iterator<Item = String> {
    let endings = path.ancestors().skip(1).filter_map(|folder| path.strip_prefix(folder).ok());
    endings.map(|ending| ending.to_string_lossy().into())
}

/// A precompiled module may import others unseen, so one brings in all that the folders hold.
fn binaries<'a>(
    job: &Job,
    reachable: impl Iterator<Item = &'a PathBuf>,
    folders: &BTreeSet<PathBuf>,
) -> Vec<PathBuf> {
    let extension = job.options.syntax.imports.as_ref().map(|imports| imports.binary_extension);
    let is_module =
        |path: &PathBuf| extension.is_some_and(|own| path.extension() == Some(own.as_ref()));
    let mut found: BTreeSet<_> = reachable.filter(|path| is_module(path)).cloned().collect();
    let beside: Vec<PathBuf> =
        found.iter().filter_map(|path| path.parent()).map(Into::into).collect();
    for folder in beside.iter().chain(folders).filter(|_| !beside.is_empty()) {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        found.extend(entries.map(|entry| folder.join(entry.file_name())).filter(is_module));
    }
    let named = job.options.unread_flags.iter().map(PathBuf::from).filter(|path| path.is_file());
    found.into_iter().chain(named).collect()
}
