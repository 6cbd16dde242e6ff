//! Which file a naga_oil import means.

use crate::{
    diagnostics::{Problem, code},
    frontend::{
        wgsl::{
            modules::{ModuleId, Modules, files_of, real_path},
            outline::Outline,
        },
        workspace::ImportPaths,
    },
};
use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

pub(super) struct Library<'a> {
    modules: &'a Modules<'a>,
    declared: Arc<ImportPaths>,
}

impl<'a> Library<'a> {
    pub fn new(modules: &'a Modules<'a>) -> Self {
        let packages = modules.settings.wgsl_packages.iter().map(|(_, folder)| folder);
        let folders =
            [&modules.top].into_iter().chain(&modules.settings.include_dirs).chain(packages);
        modules.folders.borrow_mut().extend(folders.clone().cloned());
        let declared = modules.workspace.import_paths.get(&modules.top, || {
            let mut declared = ImportPaths::new();
            for path in wgsl_files(folders.cloned().collect()) {
                let text = modules.read(&path).and_then(Result::ok).unwrap_or_default();
                if let Some(name) = import_path(&text) {
                    declared.entry(name.into()).or_default().push(path);
                }
            }
            Arc::new(declared)
        });
        Self { modules, declared }
    }

    /// The file that declares this path, or else the one that lies there.
    pub fn find(&self, name: &str, importer: ModuleId) -> Result<Option<ModuleId>, Problem> {
        match self.declared.get(name).map(Vec::as_slice) {
            Some([first, second, ..]) => {
                let message =
                    format!("{} also has the import path {}", first.display(), code(name));
                Err(Problem::new(second, message, "give each file its own `#define_import_path`"))
            }
            Some(only) => self.modules.find(only),
            None => self.modules.find(&self.candidates(name, importer)),
        }
    }

    fn candidates(&self, name: &str, importer: ModuleId) -> Vec<PathBuf> {
        let (modules, importer) = (self.modules, self.modules.source(importer).path);
        let beside = importer.parent().unwrap_or(Path::new("")).to_path_buf();
        let folders =
            [beside, modules.top.clone()].into_iter().chain(modules.settings.include_dirs.clone());
        if let Some(path) = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')) {
            // Bevy's paths start at its assets, as in "shaders/x.wgsl".
            let top = real_path(&modules.top);
            let within = top.file_name().and_then(|own| Path::new(path).strip_prefix(own).ok());
            let within = within.map(|within| modules.top.join(within));
            return folders.map(|folder| folder.join(path)).chain(within).collect();
        }
        let components: Vec<String> = name.split("::").map(Into::into).collect();
        let packages = modules.package_folders(&components[0]).into_iter();
        let in_packages =
            packages.flat_map(|folder| files_of(&folder, &components[1..], &["wgsl"]));
        folders
            .flat_map(|folder| files_of(&folder, &components, &["wgsl"]))
            .chain(in_packages)
            .collect()
    }
}

pub(super) fn import_path(text: &str) -> Option<&str> {
    const DIRECTIVE: [&str; 2] = ["#", "define_import_path"];
    let outline = Outline::of(Some(text).filter(|text| text.contains(DIRECTIVE[1]))?);
    let at = (0..outline.len()).find(|&at| outline.words(at..at + 2).eq(DIRECTIVE))?;
    text[outline.bytes(&(at..at + 2)).end..].lines().next()?.split_whitespace().next()
}

/// At any depth, each once. Hidden folders and those of a build are left out.
fn wgsl_files(mut pending: Vec<PathBuf>) -> Vec<PathBuf> {
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    pending.reverse();
    while let Some(path) = pending.pop() {
        let real = real_path(&path);
        if !seen.insert(real.clone()) {
            continue;
        }
        let Ok(entries) = fs::read_dir(real) else {
            files.push(path);
            continue;
        };
        let names = entries.flatten().map(|entry| entry.file_name());
        let names = names.filter(|name| !name.as_encoded_bytes().starts_with(b"."));
        let is_wanted = |path: &PathBuf| {
            path.extension().is_some_and(|own| own.eq_ignore_ascii_case("wgsl"))
                || path.is_dir() && !path.join("CACHEDIR.TAG").exists()
        };
        pending.extend(names.map(|name| path.join(name)).filter(is_wanted));
    }
    files.sort();
    files
}
