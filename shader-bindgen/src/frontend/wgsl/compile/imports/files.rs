//! Finding and reading the files of one shader.

use crate::{
    diagnostics::Problem,
    frontend::{
        wgsl::{
            compile::{
                limits::{self, MOST_BYTES, MOST_FILES},
                messages::{self, Place, Source},
            },
            flavor::Flavor,
            outline::{Outline, SYNTAX},
        },
        workspace::Workspace,
    },
    model::File,
};
use std::{
    collections::{BTreeSet, HashMap},
    io::ErrorKind::{NotADirectory, NotFound},
    path::{Path, PathBuf},
};

/// A file's place among those that one shader has read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct FileId(usize);

impl FileId {
    pub const ROOT: Self = Self(0);
}

/// The files of one shader, and all else that its result depends on.
pub(in super::super) struct Files<'a> {
    pub(super) workspace: &'a Workspace<'a>,
    pub(super) flavor: Flavor,
    /// The shader directory that holds the root.
    pub(super) top: PathBuf,
    sources: Vec<Source>,
    by_real_path: HashMap<PathBuf, FileId>,
    pub imported: Vec<PathBuf>,
    /// Where a new file could change what an import means.
    pub folders: BTreeSet<PathBuf>,
    /// The names that conditions test, and those whose values are used.
    pub tested_defines: BTreeSet<String>,
}

impl<'a> Files<'a> {
    pub fn new(root: &File, flavor: Flavor, workspace: &'a Workspace<'a>) -> Self {
        Self {
            workspace,
            flavor,
            top: root.input_folder().into(),
            sources: Vec::new(),
            by_real_path: HashMap::new(),
            imported: Vec::new(),
            folders: BTreeSet::new(),
            tested_defines: BTreeSet::new(),
        }
    }

    /// Adds a new file, unless it passes a limit. The first is the root.
    pub(super) fn add(&mut self, path: &Path, text: &str) -> Result<FileId, Problem> {
        if text.len() > MOST_BYTES {
            let message = format!("it has more than {} MiB of text", MOST_BYTES >> 20);
            return Err(Problem::new(path, message, "put its data in a buffer"));
        } else if self.sources.len() == MOST_FILES {
            let message = format!("it reads more than {MOST_FILES} files");
            return Err(Problem::new(&self.sources[0].path, message, "join some of its imports"));
        }
        let outline = Outline::of(text);
        if let Some((token, limit)) = limits::too_deep(&outline) {
            let line = text[..outline.bytes(&(token..token + 1)).start].matches('\n').count() + 1;
            let help = "move some of that into variables or functions";
            return Err(Problem::new(path, format!("{limit} in line {line}"), help));
        }
        let id = FileId(self.sources.len());
        self.sources.push(Source { path: path.into(), text: with_immediates(&outline).into() });
        self.by_real_path.insert(real_path(path), id);
        Ok(id)
    }

    pub(super) fn source(&self, id: FileId) -> &Source {
        &self.sources[id.0]
    }

    /// Finds the first of these files that exists. One that cannot be read is an error.
    pub(super) fn find(&mut self, candidates: &[PathBuf]) -> Result<Option<FileId>, Problem> {
        for path in candidates {
            self.folders.extend(path.parent().map(Into::into));
            let located = self.workspace.disk().locate(path);
            if located.is_err_and(|e| matches!(e.kind(), NotFound | NotADirectory) || path.is_dir())
            {
                continue;
            } else if let Some(known) = self.by_real_path.get(&real_path(path)) {
                return Ok(Some(*known));
            }
            let file = self.workspace.read(path, &SYNTAX)?;
            self.imported.push(path.clone());
            return self.add(path, &file.text).map(Some);
        }
        Ok(None)
    }

    /// The folders that a path without a package starts in, best first.
    pub(super) fn search_folders(&self) -> Vec<PathBuf> {
        [&self.top].into_iter().chain(&self.workspace.settings.include_dirs).cloned().collect()
    }

    /// The folders that may be a package of this name, best first.
    pub(super) fn package_folders(&self, name: &str) -> Vec<PathBuf> {
        let settings = self.workspace.settings;
        let named = settings.wgsl_packages.iter().rev().filter(|(package, _)| package == name);
        let included = settings.include_dirs.iter().map(|folder| folder.join(name));
        named.map(|(_, folder)| folder.clone()).chain(included).collect()
    }

    /// Makes the error of WESL or naga_oil, at a place in some file, that stops the root.
    pub(super) fn problem(&self, message: &str, place: Option<Place>, help: &str) -> Problem {
        let compiler = if self.flavor == Flavor::Wesl { "wesl" } else { "naga_oil" };
        let details = messages::render(message, place.map(|place| (place, "")), []);
        Problem::new(&self.sources[0].path, format!("{compiler} failed\n{details}"), help)
    }
}

pub(super) fn real_path(path: &Path) -> PathBuf {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    path.canonicalize().unwrap_or_else(|_| {
        // A source that was given as a string has only its folder on disk.
        let parts = path.parent().zip(path.file_name());
        parts.map_or(path.into(), |(folder, name)| real_path(folder).join(name))
    })
}

/// The files that may hold a module, given the folders to look in and its path within those.
pub(super) fn files_of(folders: &[PathBuf], names: &[&str], extensions: &[&str]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for folder in folders {
        let module = names.iter().fold(folder.clone(), |path, name| path.join(name));
        let stems = match names {
            [] => vec![module.join("package"), module.join("lib"), module],
            _ => vec![module],
        };
        for stem in stems {
            for extension in extensions {
                let mut file = stem.clone().into_os_string();
                file.push(format!(".{extension}"));
                files.push(file.into());
            }
        }
    }
    files
}

/// wgpu 27 and older write `var<immediate>` as `var<push_constant>`.
fn with_immediates(outline: &Outline<'_>) -> String {
    let mut text = outline.text.to_string();
    let is_old = |at: &usize| outline.words(*at..at + 3).eq(["var", "<", "push_constant"]);
    for at in (0..outline.len()).rev().filter(is_old) {
        text.replace_range(outline.bytes(&(at + 2..at + 3)), "immediate");
    }
    text
}
