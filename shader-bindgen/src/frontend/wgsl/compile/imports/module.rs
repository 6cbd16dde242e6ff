//! A file after its conditions are decided, in the terms that WESL and naga_oil have in common.

use super::files::{FileId, Files};
use crate::{
    diagnostics::Problem,
    frontend::wgsl::{compile::messages::Place, described::Described},
};
use std::collections::HashMap;

/// An addition to WGSL that has imports.
pub(super) trait Extension {
    fn read(&mut self, files: &mut Files<'_>, file: FileId) -> Result<Module, Problem>;

    /// Finds the file of an [`Import::module`].
    fn find(
        &mut self,
        files: &mut Files<'_>,
        module: &str,
        from: FileId,
    ) -> Result<FileId, Problem>;

    /// Says what to do about an import whose module has no such item.
    fn advice(&self, import: &Import) -> String;
}

#[derive(Default)]
pub(super) struct Module {
    pub declarations: Vec<Declaration>,
    /// By the word or the path that stands for each in the declarations.
    pub imports: HashMap<String, Import>,
    /// Files that share their names with this one and the root, as if their text were included.
    pub includes: Vec<FileId>,
}

#[derive(Clone)]
pub(super) struct Import {
    pub module: String,
    pub item: String,
    /// Other modules may import the item through this one.
    pub is_published: bool,
}

/// One top-level item.
#[derive(Clone)]
pub(super) struct Declaration {
    /// It is empty for a directive, an assertion, or what is not WGSL.
    pub name: String,
    pub text: String,
    pub origin: Place,
    pub described: Described,
    /// It stays in the root although nothing uses it.
    pub is_kept: bool,
    pub is_virtual: bool,
    /// For an `override fn`, the word that names the `virtual fn` to replace.
    pub replaces: Option<String>,
    /// What is wrong with it, which counts only if it is used.
    pub fault: Option<Problem>,
}

impl Declaration {
    pub fn new(name: &str, text: String, origin: Place, described: Described) -> Self {
        let name = name.into();
        Self {
            name,
            text,
            origin,
            described,
            is_kept: true,
            is_virtual: false,
            replaces: None,
            fault: None,
        }
    }
}

pub(super) fn define_advice(name: &str) -> String {
    format!("give it a value with `.define({name:?}, \"...\")` or `-D`")
}

pub(super) fn missing_module(
    files: &mut Files<'_>,
    module: &str,
    from: FileId,
    help: &str,
) -> Problem {
    let package = module.split("::").next().filter(|first| !first.starts_with('"'));
    let has_crate =
        package.is_some_and(|it| files.dependency_folders(it).is_ok_and(|found| !found.is_empty()));
    files.lacks_bevy_library = module.starts_with("bevy_") && !has_crate;
    let help =
        if has_crate { "check its spelling, since its crate has no such module" } else { help };
    let source = files.source(from);
    let place = module.rsplit("::").find_map(|word| source.mention(word));
    files.problem(&format!("there is no module `{module}`"), place, help)
}
