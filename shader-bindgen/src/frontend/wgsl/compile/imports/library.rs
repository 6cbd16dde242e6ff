//! Which file a naga_oil import means.

use super::files::{FileId, Files, files_of, real_path};
use crate::{
    diagnostics::{Problem, code},
    frontend::{
        wgsl::outline::{Outline, SYNTAX},
        workspace::ImportPaths,
    },
};
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};
use walkdir::{DirEntry, WalkDir};

/// Finds the file that declares this import path, or else the one that lies there.
pub(super) fn find(
    files: &mut Files<'_>,
    name: &str,
    from: FileId,
) -> Result<Option<FileId>, Problem> {
    files.folders.extend(library_folders(files));
    let declared = files.workspace.import_paths.get(&files.top, || Arc::new(search(files).0));
    let mut declaring = declared.get(name).cloned().unwrap_or_default();
    // An excluded file can be imported, but gives way to one that is not excluded.
    let found = files.workspace.found_files.get();
    let is_excluded = |path: &PathBuf| {
        path.starts_with(&files.top) && found.is_some_and(|found| !found.contains(path))
    };
    if !declaring.iter().all(is_excluded) {
        declaring.retain(|path| !is_excluded(path));
    }
    match &declaring[..] {
        [] => files.find(&candidates(files, name, from)),
        [_] => files.find(&declaring),
        [first, second, ..] => {
            let message = format!("{} also has the import path {}", first.display(), code(name));
            Err(Problem::new(second, message, "give each file its own `#define_import_path`"))
        }
    }
}

/// Says what to do about a module that was not found. It may be in a file that cannot be read.
pub(super) fn advice(files: &Files<'_>) -> String {
    let advice = "add the folder of its file with `.include_dir(..)` or `-I`";
    match search(files).1.first() {
        Some(failure) => format!("{advice}, or mend this: {failure}"),
        None => advice.into(),
    }
}

fn candidates(files: &Files<'_>, name: &str, from: FileId) -> Vec<PathBuf> {
    let mut folders = files.search_folders();
    folders.insert(0, files.source(from).path.parent().unwrap_or(Path::new("")).into());
    if let Some(path) = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')) {
        // Bevy's paths start at its assets, as in "shaders/x.wgsl".
        let top = real_path(&files.top);
        let within = top.file_name().and_then(|top| Path::new(path).strip_prefix(top).ok());
        let within = within.map(|within| files.top.join(within));
        return folders.iter().map(|folder| folder.join(path)).chain(within).collect();
    }
    let names: Vec<_> = name.split("::").collect();
    let in_packages = files_of(&files.package_folders(names[0]), &names[1..], &["wgsl"]);
    [files_of(&folders, &names, &["wgsl"]), in_packages].concat()
}

pub(super) fn import_path(text: &str) -> Option<&str> {
    const DIRECTIVE: [&str; 2] = ["#", "define_import_path"];
    let outline = Outline::of(Some(text).filter(|text| text.contains(DIRECTIVE[1]))?);
    let at = (0..outline.len()).find(|&at| outline.words(at..at + 2).eq(DIRECTIVE))?;
    text[outline.bytes(&(at..at + 2)).end..].lines().next()?.split_whitespace().next()
}

fn library_folders(files: &Files<'_>) -> Vec<PathBuf> {
    let packages = files.workspace.settings.wgsl_packages.iter().map(|(_, folder)| folder.clone());
    files.search_folders().into_iter().chain(packages).collect()
}

/// Gives the files that declare each import path, and why some could not be read. Hidden folders
/// and those of a build are left out.
fn search(files: &Files<'_>) -> (ImportPaths, Vec<String>) {
    let mut declared = ImportPaths::new();
    let mut failures = Vec::new();
    let mut seen = HashSet::new();
    let mut is_wanted = |entry: &DirEntry| {
        let path = entry.path();
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_wgsl = path.extension().is_some_and(|found| found.eq_ignore_ascii_case("wgsl"));
        let is_folder = entry.file_type().is_dir() && !path.join("CACHEDIR.TAG").exists();
        (entry.depth() == 0 || !is_hidden && (is_wgsl || is_folder)) && seen.insert(real_path(path))
    };
    for folder in library_folders(files) {
        let start = if folder.as_os_str().is_empty() { PathBuf::from(".") } else { folder };
        let entries = WalkDir::new(start).follow_links(true).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(&mut is_wanted) {
            match entry.map(|entry| (entry.file_type().is_file(), entry.into_path())) {
                Ok((false, _)) => {}
                Ok((true, path)) => match files.workspace.read(&path, &SYNTAX) {
                    Ok(file) => {
                        if let Some(name) = import_path(&file.text) {
                            declared.entry(name.into()).or_default().push(path);
                        }
                    }
                    Err(problem) => {
                        failures.push(format!("{}: {}", path.display(), problem.message))
                    }
                },
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => failures.push(error.to_string()),
            }
        }
    }
    (declared, failures)
}
