//! All on disk that a compiler's result depends on.
//!
//! A compiler lists the files that it read, but not where it looked first and found nothing. So
//! every name that a source includes is looked up in every folder that a compiler might search,
//! and a file that appears in one of those places counts as a change.

use crate::{
    frontend::{disk::Candidates, job::Job, scan::SourceFile, workspace::Workspace},
    hash::Hash,
};
use std::{
    collections::HashSet,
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
    /// Where a new file may be taken for an include.
    pub folders: Vec<PathBuf>,
    /// Covers the contents of all files above, and which files there are to be found.
    pub hash: Hash,
    candidates: Arc<Candidates>,
}

impl Inputs {
    /// `listed` is the compiler's list.
    pub fn of(job: &Job, listed: &[PathBuf], workspace: &Workspace<'_>) -> Self {
        let mut hash = Hash::NEW;
        let mut sources = job.scan.files.clone();
        let mut names = Vec::new();
        let mut known: HashSet<_> = sources.iter().map(SourceFile::id).collect();
        for path in listed {
            let file = workspace.read(path, job.options.syntax).ok();
            hash = hash.add_number(file.as_ref().map_or(0, |file| file.state.hash));
            if let Some(file) = file.filter(|file| known.insert(file.id())) {
                // The scanner does not know by which name the compiler came to this one.
                names.extend(endings(&file.path));
                sources.push(file);
            }
        }
        let mut folders = job.options.include_dirs.clone();
        for file in &sources {
            hash = add_path(hash, &file.path).add_number(file.state.hash);
            names.extend_from_slice(&file.include_names);
            folders.push(file.folder().into());
        }
        names.extend(job.options.defines.iter().filter_map(|(_, value)| quoted_name(value)));
        folders.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        folders.dedup_by(|a, b| a.as_os_str() == b.as_os_str());

        let candidates = workspace.disk().candidates(&names, &folders);
        hash = hash.add_number(candidates.hash.0);
        let binaries = binaries(job, &candidates.files, &folders);
        for path in &binaries {
            hash = hash.add_number(workspace.disk().read(path).map_or(0, |state| state.hash));
        }
        folders.extend_from_slice(&candidates.outer_folders);
        Self { sources, binaries, folders, hash, candidates }
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.sources.iter().map(|file| &file.path).chain(&self.binaries)
    }

    /// Whether every file that an include might lead to is among the sources.
    pub(super) fn has_every_candidate(&self, workspace: &Workspace<'_>) -> bool {
        let sources: HashSet<_> = self.sources.iter().map(|file| &*file.state.real_path).collect();
        let is_source = |path: &PathBuf| {
            workspace.disk().locate(path).is_ok_and(|real| sources.contains(&*real))
        };
        self.candidates.files.iter().all(is_source)
    }

    /// A file that was saved while the compiler ran, which may then have read either version.
    pub fn changed_since(&self, start: SystemTime, workspace: &Workspace<'_>) -> Option<PathBuf> {
        self.files().find(|path| workspace.disk().has_changed(path, start)).cloned()
    }
}

pub(in crate::frontend) fn add_path(hash: Hash, path: &Path) -> Hash {
    hash.add(path.as_os_str().as_encoded_bytes())
}

/// `c.h`, `b/c.h` and `a/b/c.h`.
fn endings(path: &Path) -> impl Iterator<Item = String> {
    let endings = path.ancestors().skip(1).filter_map(|folder| path.strip_prefix(folder).ok());
    endings.map(|ending| ending.to_string_lossy().into())
}

/// The name in a define such as `-DCONFIG="config.h"`.
fn quoted_name(value: &str) -> Option<String> {
    Some(value.strip_prefix(['"', '<'])?.strip_suffix(['"', '>'])?.into())
}

/// A precompiled module may import others unseen, so one brings in all that the folders hold.
fn binaries(job: &Job, candidates: &[PathBuf], folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    if let Some(imports) = &job.options.syntax.imports {
        let is_module =
            |path: &PathBuf| path.extension() == Some(imports.binary_extension.as_ref());
        let modules = candidates.iter().filter(|path| is_module(path));
        let mut searched: Vec<_> = modules.filter_map(|path| path.parent()).collect();
        if !searched.is_empty() {
            searched.extend(folders.iter().map(PathBuf::as_path));
        }
        for folder in searched {
            let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
            found.extend(entries.map(|entry| folder.join(entry.file_name())).filter(is_module));
        }
        found.sort();
        found.dedup();
    }
    found.extend(job.options.unread_flags.iter().map(PathBuf::from).filter(|path| path.is_file()));
    found
}
