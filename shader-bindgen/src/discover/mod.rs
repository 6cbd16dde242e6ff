//! From directories to the shader files in them.

mod file_name;
pub(crate) mod glob;

pub(crate) use file_name::FileName;

use crate::{
    Event, WarningKind,
    collections::{PushAll, Set, sort_by},
    config::{InputSettings, Rules},
    diagnostics::Problem,
    diagnostics::Report,
};
use std::{
    collections::VecDeque,
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
};

/// A SPIR-V module or a source, which may turn out to be an include.
#[derive(Clone)]
pub(crate) struct File {
    pub path: PathBuf,
    /// Its path from the input directory, with `/`. Safe to show in generated code.
    pub label: String,
    /// The label that a variant goes by: its source's, with the variant's stem.
    pub variant_label: Option<String>,
    pub name: FileName,
}

impl File {
    /// The values of the rules whose globs match this file, in order.
    pub fn rules<'a, V>(&self, rules: &'a Rules<V>) -> impl Iterator<Item = &'a V> {
        rules.matching(|glob| glob::matches(glob, &self.label)).into_iter()
    }
}

pub(crate) fn find_files(
    settings: &InputSettings,
    embedded: Option<&Path>,
    report: &mut Report,
) -> Vec<File> {
    let mut search = Search { settings, report, files: Vec::new(), seen: Set::default() };
    // The copies that an earlier run embedded are not input.
    if let Some(Ok(folder)) = embedded.map(Path::canonicalize) {
        search.seen.add(folder.into());
    }
    for input in &settings.paths {
        search.report.listener.tell(Event::ReadsPath(input));
        if let Err(problem) = search.input(input) {
            search.report.error(problem);
        }
    }
    sort_by(&mut search.files, &|a, b| a.label.cmp(&b.label));
    search.files
}

fn names_in(directory: &Path) -> io::Result<Vec<OsString>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(directory)? {
        names.push(entry?.file_name());
    }
    sort_by(&mut names, &OsString::cmp);
    Ok(names)
}

struct Search<'r, 's> {
    settings: &'s InputSettings,
    report: &'r mut Report,
    files: Vec<File>,
    /// Canonical paths of the directories and inputs visited.
    seen: Set<OsString>,
}

impl Search<'_, '_> {
    fn input(&mut self, input: &Path) -> Result<(), Problem> {
        let root = input.canonicalize().map_err(|error| Problem::io(input, "open it", &error))?;
        if self.seen.get(root.as_os_str()).is_some() {
            return Ok(());
        }
        let before = self.files.len();
        if root.is_dir() {
            self.tree(input, &root);
        } else {
            let label = input.file_name().unwrap_or_default().to_string_lossy();
            // A file that was asked for by name is SPIR-V unless it says otherwise.
            let file = self.classify(input, &label).or_else(|| {
                let name = FileName::parse(&label, false);
                let name = FileName { is_spirv: true, ..name };
                name.language.is_none().then(|| File {
                    path: input.into(),
                    label: label.to_string(),
                    variant_label: None,
                    name,
                })
            });
            self.files.push_all(file);
            self.seen.add(root.into());
        }
        if self.files.len() > before {
            return Ok(());
        }
        let help = match self.settings.precompiled {
            true => "only `.spv` files are read when `precompiled` is set",
            false => {
                "shaders are files such as `x.vert`, `x.frag.hlsl`, `x.slang`, `x.wgsl` or `x.spv`"
            }
        };
        Err(Problem::new(input, "no shaders found", help))
    }

    /// Links are followed last, so that a folder's real name wins.
    fn tree(&mut self, input: &Path, root: &Path) {
        let mut pending = VecDeque::from([(input.to_path_buf(), String::new())]);
        while let Some((directory, prefix)) = pending.pop_front() {
            let Ok(real) = directory.canonicalize() else { continue };
            let leads_out_and_back = real != root && root.starts_with(&real);
            let is_build_folder = real != root && real.join("CACHEDIR.TAG").exists();
            if leads_out_and_back || is_build_folder || !self.seen.add(real.into()) {
                continue;
            }
            let names = match names_in(&directory) {
                Ok(names) => names,
                Err(error) => {
                    self.report.error(Problem::io(&directory, "list it", &error));
                    continue;
                }
            };
            for name in &names {
                let (path, label) =
                    (directory.join(name), format!("{prefix}{}", name.to_string_lossy()));
                let excluded =
                    self.settings.excluded.iter().any(|glob| glob::matches(glob, &label));
                if excluded || name.as_encoded_bytes().starts_with(b".") {
                    continue;
                }

                match fs::metadata(&path) {
                    Ok(found) if found.is_dir() && path.is_symlink() => {
                        pending.push_back((path, label + "/"))
                    }
                    Ok(found) if found.is_dir() => pending.push_front((path, label + "/")),
                    Ok(found) if found.is_file() => {
                        self.files.push_all(self.classify(&path, &label))
                    }
                    Err(error)
                        if error.kind() == io::ErrorKind::NotFound
                            && self.classify(&path, &label).is_some() =>
                    {
                        let problem =
                            Problem::new(&path, "this link leads nowhere", "fix or remove it");
                        self.report.warn(WarningKind::BrokenLink, problem);
                    }
                    _ => {}
                }
            }
        }
    }

    fn classify(&self, path: &Path, label: &str) -> Option<File> {
        let settings = self.settings;
        let file_name = label.rsplit('/').next().unwrap_or(label);
        let mut file = File {
            path: path.into(),
            label: label.into(),
            variant_label: None,
            name: FileName::parse(file_name, false),
        };
        if file.name.is_spirv {
            return Some(file);
        }
        let is_backup = file_name.ends_with(['~', '#'])
            || [".bak", ".orig", ".swp"].iter().any(|end| file_name.ends_with(end));
        if let Some(language) = file.rules(&settings.languages).last().filter(|_| !is_backup) {
            file.name = FileName { language: Some(*language), ..FileName::parse(file_name, true) };
        }
        (file.name.language.is_some() && !settings.precompiled).then_some(file)
    }
}
