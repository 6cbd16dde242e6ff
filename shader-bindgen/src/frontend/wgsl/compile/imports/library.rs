//! Which file a naga_oil import means.

use super::{
    files::{FileId, Files, files_of, real_path},
    module::missing_module,
};
use crate::{
    config::Language,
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

/// What to do about an import whose module has no such item.
pub(super) const NO_ITEM: &str = "check its spelling, and any `#ifdef` around it";

/// Finds a module that must exist. It may be in a file that cannot be read.
pub(super) fn module(files: &mut Files<'_>, name: &str, from: FileId) -> Result<FileId, Problem> {
    if let Some(found) = find(files, name, from)? {
        return Ok(found);
    }
    let mut help = String::from(
        "add the folder of its file with `.include_dir(..)` or `-I`, or its crate to \
         `[dependencies]` and run `cargo fetch`",
    );
    if let Some(failure) = search(files, &library_folders(files)).1.first() {
        help += &format!(", or mend this: {failure}");
    }
    Err(missing_module(files, name, from, &help))
}

/// The files that one imports whole, and that have no import path. Those are included.
pub(super) fn includes(files: &mut Files<'_>, file: FileId) -> Result<Vec<FileId>, Problem> {
    let text = files.source(file).text.clone();
    let mut included = Vec::new();
    for line in text.lines().filter_map(|line| line.trim_start().strip_prefix("#import")) {
        let name = line.split("//").next().unwrap_or(line).trim();
        if !name.is_empty() && !name.contains([':', ' ', '{']) {
            let found = find(files, name, file)?;
            included.extend(found.filter(|it| import_path(&files.source(*it).text).is_none()));
        }
    }
    Ok(included)
}

/// Finds the file that declares this import path, or else the one that lies there.
fn find(files: &mut Files<'_>, name: &str, from: FileId) -> Result<Option<FileId>, Problem> {
    files.folders.extend(library_folders(files));
    let mut declaring = declaring_in(library_folders(files), name, files);
    // An excluded file can be imported, but gives way to one that is not excluded.
    let found = files.workspace.found_files.get();
    let is_excluded = |path: &PathBuf| {
        path.starts_with(&files.top) && found.is_some_and(|found| !found.contains(path))
    };
    if !declaring.iter().all(is_excluded) {
        declaring.retain(|path| !is_excluded(path));
    }
    match &declaring[..] {
        [] => match files.find(&candidates(files, name, from))? {
            None => find_in_dependency(files, name),
            found => Ok(found),
        },
        [_] => files.find(&declaring),
        [first, second, ..] => {
            let message = format!("{} also has the import path {}", first.display(), code(name));
            Err(Problem::new(second, message, "give each file its own `#define_import_path`"))
        }
    }
}

fn declaring_in(folders: Vec<PathBuf>, name: &str, files: &Files<'_>) -> Vec<PathBuf> {
    let all = files.workspace.import_paths.get(&folders, || Arc::new(search(files, &folders).0));
    all.get(name).cloned().unwrap_or_default()
}

/// An import path starts with its crate's name, and so does the path of an asset that Bevy embeds.
fn find_in_dependency(files: &mut Files<'_>, name: &str) -> Result<Option<FileId>, Problem> {
    let embedded = name.trim_matches('"').strip_prefix("embedded://");
    let candidates = match (embedded.and_then(|path| path.split_once('/')), name.split("::").next())
    {
        (Some((package, path)), _) => {
            files.dependency_folders(package)?.iter().map(|folder| folder.join(path)).collect()
        }
        (None, Some(package)) if !package.starts_with('"') => {
            declaring_in(files.dependency_folders(package)?, name, files)
        }
        _ => Vec::new(),
    };
    files.find(&candidates)
}

fn candidates(files: &Files<'_>, name: &str, from: FileId) -> Vec<PathBuf> {
    let mut folders = files.search_folders();
    folders.insert(0, files.source(from).path.parent().unwrap_or(Path::new("")).into());
    if let Some(path) = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')) {
        // Bevy's paths start at its assets, as in "shaders/x.wgsl".
        let top = real_path(&files.top);
        let within = top.file_name().and_then(|top| Path::new(path).strip_prefix(top).ok());
        let within = within.map(|within| files.top.join(within));
        let in_assets =
            files.assets_folder().map(|assets| assets.join(path.trim_start_matches('/')));
        return folders.iter().map(|it| it.join(path)).chain(within).chain(in_assets).collect();
    }
    let names: Vec<_> = name.split("::").collect();
    let in_packages = files_of(&files.package_folders(names[0]), &names[1..], &["wgsl"]);
    [files_of(&folders, &names, &["wgsl"]), in_packages].concat()
}

fn import_path(text: &str) -> Option<&str> {
    const DIRECTIVE: [&str; 2] = ["#", "define_import_path"];
    let outline = Outline::of(Some(text).filter(|text| text.contains(DIRECTIVE[1]))?);
    let at = (0..outline.len()).find(|&at| outline.words(at..at + 2).eq(DIRECTIVE))?;
    text[outline.bytes(&(at..at + 2)).end..].lines().next()?.split_whitespace().next()
}

fn library_folders(files: &Files<'_>) -> Vec<PathBuf> {
    let packages = files.workspace.settings.wgsl_packages.iter().map(|(_, folder)| folder.clone());
    files.search_folders().into_iter().chain(packages).collect()
}

/// Gives the files that declare each import path, and why some could not be read.
fn search(files: &Files<'_>, folders: &[PathBuf]) -> (ImportPaths, Vec<String>) {
    let mut declared = ImportPaths::new();
    let mut failures = Vec::new();
    let mut seen = HashSet::new();
    for found in folders.iter().flat_map(|folder| wgsl_files(folder)) {
        match found {
            Ok(path) if !seen.insert(real_path(&path)) => {}
            Ok(path) => match files.workspace.read(&path, &SYNTAX) {
                Ok(file) => {
                    if let Some(name) = import_path(&file.text) {
                        declared.entry(name.into()).or_default().push(path);
                    }
                }
                Err(problem) => failures.push(format!("{}: {}", path.display(), problem.message)),
            },
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => failures.push(error.to_string()),
        }
    }
    (declared, failures)
}

/// The WGSL and WESL files below a folder. Hidden folders and those of a build are left out.
pub(in super::super) fn wgsl_files(
    folder: &Path,
) -> impl Iterator<Item = walkdir::Result<PathBuf>> + use<> {
    let mut seen = HashSet::new();
    let is_wanted = move |entry: &DirEntry| {
        let path = entry.path();
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let language = path.extension().and_then(|found| Language::of_extension(found.to_str()?));
        let is_wgsl = language == Some(Language::Wgsl);
        let is_folder = entry.file_type().is_dir() && !path.join("CACHEDIR.TAG").exists();
        (entry.depth() == 0 || !is_hidden && (is_wgsl || is_folder)) && seen.insert(real_path(path))
    };
    let start = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let entries = WalkDir::new(start).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(is_wanted);
    let files = entries.filter(|entry| entry.as_ref().map_or(true, |it| it.file_type().is_file()));
    files.map(|entry| entry.map(DirEntry::into_path))
}
