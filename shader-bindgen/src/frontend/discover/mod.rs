//! From directories to the shader files in them.

mod file_name;

use crate::{
    config::{InputSettings, Language, glob},
    diagnostics::{Event, Problem, Report, WarningKind},
    model::{File, FileName},
};
use std::{
    collections::{HashSet, VecDeque},
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
};

/// The files, and the real paths of the inputs and of all folders below them that were searched.
pub(crate) fn search(
    settings: &InputSettings,
    embedded: Option<&Path>,
    report: &mut Report,
) -> (Vec<File>, HashSet<PathBuf>) {
    let mut search = Search { settings, report, files: Vec::new(), seen: HashSet::new() };
    // The copies that an earlier run embedded are not input.
    let embedded = embedded.and_then(|folder| folder.canonicalize().ok());
    search.seen.extend(embedded.clone());
    for input in &settings.paths {
        search.report.listener.tell(Event::ReadsPath(input));
        if let Err(problem) = search.input(input) {
            search.report.error(problem);
        }
    }
    for given in settings.wgsl_sources.iter().map(|(name, text)| given_file(name, text, settings)) {
        search.files.retain(|file| file.label != given.label);
        search.files.push(given);
    }
    search.files.sort_by(|a, b| a.label.cmp(&b.label));
    search.seen.retain(|folder| Some(folder) != embedded.as_ref());
    (search.files, search.seen)
}

/// A source that was given as a string, as if it lay in the first input's folder.
fn given_file(name: &str, text: &str, settings: &InputSettings) -> File {
    let parse = |label: &str| file_name::parse(label.rsplit('/').next().unwrap_or(label), false);
    let mut label = name.trim_start_matches('/').to_string();
    if parse(&label).language != Some(Language::Wgsl) || parse(&label).is_spirv {
        label += ".wgsl";
    }
    let folder = settings.paths.first().map_or(Path::new(""), |first| match first.is_file() {
        true => first.parent().unwrap_or(first),
        false => first,
    });
    let (path, name, text) = (folder.join(&label), parse(&label), Some(text.into()));
    File { path, label, variant_label: None, name, text, types: None, own: Default::default() }
}

fn names_in(directory: &Path) -> io::Result<Vec<OsString>> {
    let names = fs::read_dir(directory)?.map(|entry| Ok(entry?.file_name()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

struct Search<'r, 's> {
    settings: &'s InputSettings,
    report: &'r mut Report,
    files: Vec<File>,
    /// Canonical paths of the directories and inputs visited.
    seen: HashSet<PathBuf>,
}

impl Search<'_, '_> {
    fn input(&mut self, input: &Path) -> Result<(), Problem> {
        let root = input.canonicalize().map_err(|error| Problem::io(input, "open it", &error))?;
        if self.seen.contains(&root) {
            return Ok(());
        }
        let before = self.files.len();
        if root.is_dir() {
            self.tree(input, &root);
        } else {
            self.files.extend(self.named_file(input));
            self.seen.insert(root);
        }
        if self.files.len() > before || !self.settings.wgsl_sources.is_empty() {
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

    /// A file that was asked for by name is SPIR-V unless it says otherwise.
    fn named_file(&self, path: &Path) -> Option<File> {
        let label = path.file_name().unwrap_or_default().to_string_lossy();
        self.classify(path, &label).or_else(|| {
            let name = FileName { is_spirv: true, ..file_name::parse(&label, false) };
            let file = File {
                path: path.into(),
                label: label.into(),
                variant_label: None,
                name,
                own: Default::default(),
                text: None,
                types: None,
            };
            file.name.language.is_none().then_some(file)
        })
    }

    /// Links are followed last, so that a folder's real name wins.
    fn tree(&mut self, input: &Path, root: &Path) {
        let mut pending = VecDeque::from([(input.to_path_buf(), String::new())]);
        while let Some((directory, prefix)) = pending.pop_front() {
            for name in self.unvisited_names(&directory, root) {
                let (path, label) =
                    (directory.join(&name), prefix.clone() + &name.to_string_lossy());
                let excluded = self.settings.excluded.iter().any(|key| glob::matches(key, &label));
                match fs::metadata(&path) {
                    _ if excluded || name.as_encoded_bytes().starts_with(b".") => {}
                    Ok(found) if found.is_dir() && path.is_symlink() => {
                        pending.push_back((path, label + "/"))
                    }
                    Ok(found) if found.is_dir() => pending.push_front((path, label + "/")),
                    Ok(found) if found.is_file() => self.files.extend(self.classify(&path, &label)),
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

    /// What a folder holds, unless it has been visited or is not to be searched.
    fn unvisited_names(&mut self, directory: &Path, root: &Path) -> Vec<OsString> {
        let Ok(real) = directory.canonicalize() else { return Vec::new() };
        let leads_out_and_back = real != root && root.starts_with(&real);
        let is_build_folder = real != root && real.join("CACHEDIR.TAG").exists();
        if leads_out_and_back || is_build_folder || !self.seen.insert(real) {
            return Vec::new();
        }
        let names = names_in(directory).map_err(|error| Problem::io(directory, "list it", &error));
        self.report.ok(names).unwrap_or_default()
    }

    fn classify(&self, path: &Path, label: &str) -> Option<File> {
        let settings = self.settings;
        let name = label.rsplit('/').next().unwrap_or(label);
        let mut file = File {
            path: path.into(),
            label: label.into(),
            variant_label: None,
            own: Default::default(),
            name: file_name::parse(name, false),
            text: None,
            types: None,
        };
        if file.name.is_spirv {
            return Some(file);
        }
        // Editors' backups and what `compile` stores lie beside the sources, where globs match them.
        let is_no_source = name.ends_with(['~', '#'])
            || [".bak", ".orig", ".swp", ".record", ".types"].iter().any(|end| name.ends_with(end));
        if let Some(language) = file.rules(&settings.languages).pop().filter(|_| !is_no_source) {
            file.name = FileName { language: Some(*language), ..file_name::parse(name, true) };
        }
        file.types = file.rules(&settings.types).pop().copied().filter(|_| !is_no_source);
        ((file.name.language.is_some() || file.types.is_some()) && !settings.precompiled)
            .then_some(file)
    }
}
