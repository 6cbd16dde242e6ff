//! From directories to the shader files in them.

mod file_name;

use crate::{
    config::{InputSettings, Language, glob},
    diagnostics::{Event, Problem, Report, WarningKind},
    model::{File, FileName},
};
use std::{
    cmp::Ordering,
    collections::{HashSet, VecDeque},
    ffi::OsStr,
    fs,
    io::ErrorKind::{NotFound, Other},
    path::{Path, PathBuf},
};
use walkdir::{DirEntry, WalkDir};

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
    File { text: Some(text.into()), ..File::new(&folder.join(&label), &label, parse(&label)) }
}

/// A folder's links come before its folders, so of two links to one place, the upper one wins.
/// Modules are named after the winner, so this order must stay.
fn search_order(a: &DirEntry, b: &DirEntry) -> Ordering {
    match (a.file_type().is_dir(), b.file_type().is_dir()) {
        (false, false) => a.file_name().cmp(b.file_name()),
        (true, true) => b.file_name().cmp(a.file_name()),
        (a_is_folder, b_is_folder) => a_is_folder.cmp(&b_is_folder),
    }
}

/// Tells GLSL's `.vs`, `.fs` and `.cs` from the files of other languages.
fn has_version(path: &Path) -> bool {
    let is_version =
        |line: &str| line.trim_start_matches(['\u{feff}', ' ', '\t']).starts_with("#version");
    path.is_file()
        && fs::read(path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).lines().any(is_version))
}

/// `path` starts with `input`.
fn label_of(path: &Path, input: &Path) -> String {
    let names = path.strip_prefix(input).unwrap_or(path).iter();
    names.map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/")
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
            name.language.is_none().then(|| File::new(path, &label, name))
        })
    }

    /// Links are followed last, so that a folder's real name wins.
    fn tree(&mut self, input: &Path, root: &Path) {
        let mut starts = VecDeque::from([input.to_path_buf()]);
        while let Some(start) = starts.pop_front() {
            if !self.enters(&start, root) {
                continue;
            }
            let mut entries = WalkDir::new(&start).min_depth(1).sort_by(search_order).into_iter();
            while let Some(entry) = entries.next() {
                let entry = entry.map_err(|error| {
                    let path = error.path().unwrap_or(&start).to_path_buf();
                    Problem::io(&path, "list it", &error.into_io_error().unwrap_or(Other.into()))
                });
                let Some(entry) = self.report.ok(entry) else { continue };
                let path = entry.path();
                let label = label_of(path, input);
                let is_wanted = !entry.file_name().as_encoded_bytes().starts_with(b".")
                    && !self.settings.excluded.iter().any(|key| glob::matches(key, &label));
                if entry.file_type().is_dir() {
                    if !is_wanted || !self.enters(path, root) {
                        entries.skip_current_dir();
                    }
                } else if is_wanted && entry.path_is_symlink() && path.is_dir() {
                    starts.push_back(path.into());
                } else if is_wanted {
                    self.add(path, &label);
                }
            }
        }
    }

    /// Whether a folder is to be searched. From then on it counts as visited.
    fn enters(&mut self, folder: &Path, root: &Path) -> bool {
        let Ok(real) = folder.canonicalize() else { return false };
        let leads_out_and_back = real != root && root.starts_with(&real);
        let is_build_folder = real != root && real.join("CACHEDIR.TAG").exists();
        !leads_out_and_back && !is_build_folder && self.seen.insert(real)
    }

    fn add(&mut self, path: &Path, label: &str) {
        let Some(file) = self.classify(path, label) else { return };
        match path.metadata() {
            Ok(found) if found.is_file() => self.files.push(file),
            Err(error) if error.kind() == NotFound => {
                let problem = Problem::new(path, "this link leads nowhere", "fix or remove it");
                self.report.warn(WarningKind::BrokenLink, problem);
            }
            _ => {}
        }
    }

    fn classify(&self, path: &Path, label: &str) -> Option<File> {
        let settings = self.settings;
        let name = label.rsplit('/').next().unwrap_or(label);
        let mut file = File::new(path, label, file_name::parse(name, false));
        if file.name.is_spirv {
            return Some(file);
        }
        // Editors' backups and what `compile` stores lie beside the sources, where globs match them.
        let is_no_source = name.ends_with(['~', '#'])
            || [".bak", ".orig", ".swp", ".record", ".types"].iter().any(|end| name.ends_with(end));
        if file.name.language.is_none() && file_name::ends_in_a_stage(name) && has_version(path) {
            file.name = file_name::parse(name, true);
        }
        if let Some(language) = file.rules(&settings.languages).pop().filter(|_| !is_no_source) {
            file.name = FileName { language: Some(*language), ..file_name::parse(name, true) };
        }
        file.types = file.rules(&settings.types).pop().copied().filter(|_| !is_no_source);
        ((file.name.language.is_some() || file.types.is_some()) && !settings.precompiled)
            .then_some(file)
    }
}
