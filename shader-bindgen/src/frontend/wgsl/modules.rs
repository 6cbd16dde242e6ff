//! Finding and reading the files that a shader imports.

use super::{
    messages,
    outline::Outline,
    program::{Place, Source},
};
use crate::{
    config::CompileSettings, diagnostics::Problem, frontend::workspace::Workspace, model::File,
};
use std::{
    cell::RefCell,
    collections::BTreeSet,
    path::{Path, PathBuf},
};

/// A file's place among those that one shader has read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct ModuleId(pub usize);

impl ModuleId {
    pub const ROOT: Self = Self(0);
}

/// The files of one shader, and all else that its result depends on.
pub(super) struct Modules<'a> {
    pub workspace: &'a Workspace<'a>,
    pub settings: &'a CompileSettings,
    /// The shader directory that holds the root.
    pub top: PathBuf,
    /// Each with its real path.
    sources: RefCell<Vec<(PathBuf, Source)>>,
    /// Where a new file could change what an import means.
    pub folders: RefCell<BTreeSet<PathBuf>>,
    /// The names that conditions test, and those whose values are used.
    pub tested: RefCell<BTreeSet<String>>,
}

impl<'a> Modules<'a> {
    pub fn new(file: &File, text: &str, workspace: &'a Workspace<'a>) -> Self {
        let top = file.path.ancestors().nth(file.label.split('/').count());
        let (sources, folders, tested) = Default::default();
        let modules = Self {
            workspace,
            settings: workspace.settings,
            top: top.unwrap_or(Path::new("")).into(),
            sources,
            folders,
            tested,
        };
        modules.add(&file.path, text);
        modules
    }

    pub fn add(&self, path: &Path, text: &str) -> ModuleId {
        let (real, mut sources) = (real_path(path), self.sources.borrow_mut());
        ModuleId(sources.iter().position(|(known, _)| *known == real).unwrap_or_else(|| {
            sources.push((real, Source { path: path.into(), text: with_immediates(text).into() }));
            sources.len() - 1
        }))
    }

    pub fn source(&self, module: ModuleId) -> Source {
        self.sources.borrow()[module.0].1.clone()
    }

    /// The files that were imported.
    pub fn paths(&self) -> Vec<PathBuf> {
        let paths =
            self.sources.borrow().iter().skip(1).map(|own| own.1.path.clone()).collect::<Vec<_>>();
        paths.into_iter().filter(|path| self.read(path).is_some()).collect()
    }

    /// A file's text, as UTF-8 with `\n` line ends. `None` if there is no such file.
    pub fn read(&self, path: &Path) -> Option<Result<String, Problem>> {
        self.workspace.disk().locate(path).ok()?;
        Some(self.workspace.read(path, &super::SYNTAX).map(|file| file.text.clone()))
    }

    /// The first of these files that exists.
    pub fn find(&self, candidates: &[PathBuf]) -> Result<Option<ModuleId>, Problem> {
        for path in candidates {
            self.folders.borrow_mut().extend(path.parent().map(Into::into));
            if let Some(text) = self.read(path).transpose()? {
                return Ok(Some(self.add(path, &text)));
            }
        }
        Ok(None)
    }

    /// The folders that may be a package of this name, best first.
    pub fn package_folders(&self, name: &str) -> Vec<PathBuf> {
        let named = self.settings.wgsl_packages.iter().rev().filter(|(own, _)| own == name);
        let included = self.settings.include_dirs.iter().map(|folder| folder.join(name));
        named.map(|(_, folder)| folder.clone()).chain(included).collect()
    }

    /// An error of `compiler`, at a place in some file, that stops the root.
    pub fn problem(
        &self,
        compiler: &str,
        message: &str,
        place: Option<Place>,
        help: &str,
    ) -> Problem {
        let details = messages::render(message, place.map(|place| (place, "")), []);
        Problem::new(
            &self.source(ModuleId::ROOT).path,
            format!("{compiler} failed\n{details}"),
            help,
        )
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

/// The files that may hold a module, given its folder and its path within that.
pub(super) fn files_of(folder: &Path, components: &[String], extensions: &[&str]) -> Vec<PathBuf> {
    let module = components.iter().fold(folder.to_path_buf(), |path, name| path.join(name));
    let mut stems = vec![module.clone()];
    if components.is_empty() {
        stems.splice(..0, ["package", "lib"].map(|name| module.join(name)));
    }
    let with = |stem: &PathBuf, extension: &str| {
        let mut name = stem.clone().into_os_string();
        name.push(format!(".{extension}"));
        PathBuf::from(name)
    };
    stems.iter().flat_map(|stem| extensions.iter().map(|own| with(stem, own))).collect()
}

/// wgpu 27 and older write `var<immediate>` as `var<push_constant>`.
fn with_immediates(text: &str) -> String {
    let mut changed = text.to_string();
    if text.contains("push_constant") {
        let outline = Outline::of(text);
        let is_old = |at: &usize| outline.words(*at..at + 3).eq(["var", "<", "push_constant"]);
        for at in (0..outline.len()).rev().filter(is_old) {
            changed.replace_range(outline.bytes(&(at + 2..at + 3)), "immediate");
        }
    }
    changed
}
