//! Finding and reading the files of one shader.

use super::dependencies;
use crate::{
    diagnostics::Problem,
    frontend::{
        job::Job,
        scan::{JoinOptions, Joined},
        wgsl::{
            compile::{
                limits::{self, MOST_BYTES, MOST_FILES},
                messages::{self, Place, Source},
            },
            flavor::Flavor,
            outline::{Kind, Outline, SYNTAX},
        },
        workspace::Workspace,
    },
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

/// A declaration of the root that is absent, where only declarations are read.
pub(in super::super) struct Omission {
    pub name: String,
    pub kind: Kind,
    pub cause: Cause,
}

/// What is wrong with a declaration, or with one that it needs.
#[derive(Clone)]
pub(in super::super) struct Cause {
    pub problem: Problem,
    pub lacks_bevy_library: bool,
}

/// The files of one shader, and all else that its result depends on.
pub(in super::super) struct Files<'a> {
    pub workspace: &'a Workspace<'a>,
    pub flavor: Flavor,
    pub(super) is_declarations_only: bool,
    /// The shader directory that holds the root.
    pub top: PathBuf,
    sources: Vec<Source>,
    by_real_path: HashMap<PathBuf, FileId>,
    pub imported: Vec<PathBuf>,
    /// Where a new file could change what an import means.
    pub folders: BTreeSet<PathBuf>,
    /// The names that conditions test, and those whose values are used.
    pub tested_defines: BTreeSet<String>,
    /// In the order of the text.
    pub omissions: Vec<Omission>,
    /// The last module that was not found is one of Bevy's.
    pub(super) lacks_bevy_library: bool,
}

impl<'a> Files<'a> {
    pub fn new(job: &Job, flavor: Flavor, workspace: &'a Workspace<'a>) -> Self {
        Self {
            workspace,
            flavor,
            is_declarations_only: job.is_declarations_only,
            top: job.file.input_folder().into(),
            sources: Vec::new(),
            by_real_path: HashMap::new(),
            imported: Vec::new(),
            folders: BTreeSet::new(),
            tested_defines: BTreeSet::new(),
            omissions: Vec::new(),
            lacks_bevy_library: false,
        }
    }

    /// Adds a new file, unless it passes a limit. The first is the root.
    pub(super) fn add(&mut self, path: &Path, joined: &Joined) -> Result<FileId, Problem> {
        let text = &joined.text;
        self.folders.extend(joined.folders.iter().cloned());
        self.imported.extend(joined.files.iter().map(|file| file.path.clone()));
        if let Some(problem) = &joined.problem {
            return Err(problem.clone());
        } else if text.len() > MOST_BYTES {
            let message = format!("it has more than {} MiB of text", MOST_BYTES >> 20);
            return Err(Problem::new(path, message, "put its data in a buffer"));
        } else if self.sources.len() == MOST_FILES {
            let message = format!("it reads more than {MOST_FILES} files");
            return Err(Problem::new(&self.sources[0].path, message, "join some of its imports"));
        }
        let outline = Outline::of(text);
        let text = with_immediates(&outline).into();
        let source = Source { path: path.into(), text, stretches: joined.stretches.clone() };
        if let Some((token, limit)) = limits::too_deep(&outline) {
            let (path, line) = source.file_and_line(outline.bytes(&(token..token + 1)).start);
            let help = "move some of that into variables or functions";
            return Err(Problem::new(path, format!("{limit} in line {line}"), help));
        }
        let id = FileId(self.sources.len());
        self.sources.push(source);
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
            let options = JoinOptions { preludes: Vec::new(), folders: self.search_folders() };
            let joined = Joined::of(&file, &options, &self.workspace.scanner.sources, &SYNTAX);
            return self.add(path, &joined).map(Some);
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

    /// The folders of a dependency that may be this package, unless a setting says where that is.
    pub(super) fn dependency_folders(&mut self, name: &str) -> Result<Vec<PathBuf>, Problem> {
        if self.workspace.settings.wgsl_packages.iter().any(|(package, _)| package == name) {
            return Ok(Vec::new());
        }
        let key = (self.top.clone(), name.to_string());
        let find = || dependencies::find(name, &real_path(&self.top));
        let dependency = self.workspace.dependencies.get(&key, find);
        self.folders.extend(dependency.read);
        dependency.folders
    }

    /// Bevy's paths start at its folder of assets.
    pub(super) fn assets_folder(&self) -> Option<PathBuf> {
        let top = self.workspace.settings.is_for_bevy.then(|| real_path(&self.top))?;
        let assets = top.ancestors().find(|folder| folder.ends_with("assets"));
        assets.or(top.parent()).map(Into::into)
    }

    /// Makes the error of WESL or naga_oil, at a place in some file, that stops the root.
    pub(super) fn problem(&self, message: &str, place: Option<Place>, help: &str) -> Problem {
        let lead = match self.flavor {
            _ if self.is_declarations_only => "its declarations cannot be read",
            Flavor::Wesl => "wesl failed",
            _ => "naga_oil failed",
        };
        let details = messages::render(message, place.map(|place| (place, "")), []);
        Problem::new(&self.sources[0].path, format!("{lead}\n{details}"), help)
    }
}

pub(in super::super) fn real_path(path: &Path) -> PathBuf {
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
