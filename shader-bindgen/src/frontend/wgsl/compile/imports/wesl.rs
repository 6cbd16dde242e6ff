//! WESL's modules, imports and defines.
//!
//! The linker of the `wesl` crate is not used. That reads a file again for each chain of packages
//! that leads to it, follows a circle of imports for ever, and gives its results in a random order.

use super::{
    conditions::{Conditions, Fault},
    files::{FileId, Files, files_of, real_path},
    link::link,
    module::{Declaration, Extension, Import, Module, define_advice, missing_module},
    paths::{self, Paths},
    resolve::resolve,
};
use crate::{
    diagnostics::{Problem, code},
    frontend::{
        scan::{Joined, lex::is_name},
        wgsl::{
            compile::{messages::Source, program::Program},
            described::Described,
            outline::{Kind, Outline},
        },
    },
};
use std::{collections::HashMap, path::Path};

/// The package whose items are the defines, as in wesl's own resolver.
const CONSTANTS: &str = "constants";

/// A module's package and then its names, as a source writes them with `::` between.
type ModulePath = Vec<String>;

pub(super) fn program(
    files: &mut Files<'_>,
    defines: &[(String, String)],
) -> Result<Program, Problem> {
    let paths = HashMap::from([(FileId::ROOT, root_path(files))]);
    let mut wesl = Wesl { defines, conditions: Conditions::new(defines), paths, constants: None };
    let mut parts = resolve(&mut wesl, files)?;
    let used_defines = parts.iter().filter(|part| Some(part.symbol.file) == wesl.constants);
    files.tested_defines.extend(used_defines.map(|part| part.symbol.name.clone()));
    let files_in_order = |file: FileId| (file != FileId::ROOT, wesl.paths[&file].join("::"));
    parts.sort_by_cached_key(|part| files_in_order(part.symbol.file));
    Ok(link(parts, files))
}

/// A file in a named package belongs to that, and any other to its shader directory.
fn root_path(files: &Files<'_>) -> ModulePath {
    let path_in = |package: &str, within: &Path| -> ModulePath {
        let within = Path::new(package).join(within).with_extension("");
        within.iter().map(|name| name.to_string_lossy().into()).collect()
    };
    let root = &files.source(FileId::ROOT).path;
    let real_root = real_path(root);
    let in_packages = files.workspace.settings.wgsl_packages.iter().filter_map(|(name, folder)| {
        Some(path_in(name, real_root.strip_prefix(real_path(folder)).ok()?))
    });
    let in_top = || path_in("package", root.strip_prefix(&files.top).unwrap_or(root));
    in_packages.min_by_key(Vec::len).unwrap_or_else(in_top)
}

struct Wesl<'a> {
    defines: &'a [(String, String)],
    conditions: Conditions,
    /// The path by which each file was first found.
    paths: HashMap<FileId, ModulePath>,
    /// The file that stands for the defines, once it is imported.
    constants: Option<FileId>,
}

impl Extension for Wesl<'_> {
    fn read(&mut self, files: &mut Files<'_>, file: FileId) -> Result<Module, Problem> {
        let source = files.source(file).clone();
        let outline = Outline::of(&source.text);
        for at in (0..outline.len()).filter(|at| outline.is_condition(*at)) {
            let tested = outline.words(at + 2..outline.after_attribute(at));
            files.tested_defines.extend(tested.filter(|word| is_name(word)).map(Into::into));
        }
        let module = self.module(&outline, &source, &self.paths[&file], files.is_declarations_only);
        module.map_err(|(bytes, message)| files.problem(&message, Some(source.place(bytes)), ""))
    }

    fn find(
        &mut self,
        files: &mut Files<'_>,
        module: &str,
        from: FileId,
    ) -> Result<FileId, Problem> {
        let path: Vec<_> = module.split("::").collect();
        let package = path[0];
        let folders = if package == "package" {
            files.search_folders().into_iter().chain(files.assets_folder()).collect()
        } else {
            files.package_folders(package)
        };
        let candidates = files_of(&folders, &path[1..], &["wesl", "wgsl"]);
        let is_root = path == self.paths[&FileId::ROOT];
        let mut found = if is_root { Some(FileId::ROOT) } else { files.find(&candidates)? };
        if found.is_none() && package != "package" && module != CONSTANTS {
            let folders = files.dependency_folders(package)?;
            found = files.find(&files_of(&folders, &path[1..], &["wesl", "wgsl"]))?;
        }
        let file = match found {
            Some(file) => file,
            None if module == CONSTANTS => self.constants(files)?,
            None => {
                let packages = &files.workspace.settings.wgsl_packages;
                let help = if package == "package" || packages.iter().any(|(it, _)| it == package) {
                    format!("it would be the file {}", candidates[0].display())
                } else {
                    format!(
                        "say where the package is, with `.wgsl_package({package:?}, \"...\")` or \
                         `--wgsl-package`, or add its crate to `[dependencies]` and run \
                         `cargo fetch`"
                    )
                };
                return Err(missing_module(files, module, from, &help));
            }
        };
        self.paths.entry(file).or_insert_with(|| path.into_iter().map(Into::into).collect());
        Ok(file)
    }

    fn advice(&self, Import { module, item, .. }: &Import) -> String {
        match self.defines.iter().find(|(name, _)| name == item) {
            _ if module != CONSTANTS => "check its spelling, and any `@if` on it".into(),
            Some((_, value)) => format!("it is defined as {}, which is not WGSL", code(value)),
            None => define_advice(item),
        }
    }
}

impl Wesl<'_> {
    fn module(
        &self,
        outline: &Outline<'_>,
        source: &Source,
        here: &ModulePath,
        is_declarations_only: bool,
    ) -> Result<Module, Fault> {
        let (text, items) = self.conditions.live_text(outline)?;
        let (statements, mut items): (Vec<_>, Vec<_>) =
            items.into_iter().partition(|item| item.kind == Kind::Import);
        let mut paths = Paths::default();
        for item in statements {
            let mut modifiers = outline.words(item.tokens.start..item.keyword);
            let is_published = modifiers.any(|word| matches!(word, "publish" | "public"));
            let names = paths::statement(outline.words(item.keyword + 1..item.tokens.end));
            let unreadable = || (outline.bytes(&item.tokens), "this is no import".to_string());
            for (name, path) in names.ok_or_else(unreadable)? {
                paths.declare(name, absolute(&path, here), is_published);
            }
        }

        items.retain(|item| !(is_declarations_only && item.is_code()));
        let mut declarations = Vec::new();
        for item in &items {
            paths.note(outline, item.tokens.clone(), |written| absolute(written, here));
            let bytes = outline.bytes(&item.tokens);
            let live = text[bytes.clone()].trim().to_string();
            let described = Described::of(outline, item);
            let is_kept = match is_declarations_only {
                true => outline.is_for_host(item),
                false => item.kind != Kind::Function || outline.is_entry_point(item),
            };
            let declaration =
                Declaration::new(outline.name(item), live, source.place(bytes), described);
            declarations.push(Declaration { is_kept, ..declaration });
        }
        // A condition may stand before nothing.
        declarations.retain(|declaration| !Outline::of(&declaration.text).items.is_empty());
        #[cfg(feature = "wesl")]
        if !is_declarations_only {
            super::bodies::decide(&mut declarations, &text, &self.conditions)?;
        }
        Ok(Module { declarations, imports: paths.imports, includes: Vec::new() })
    }

    fn constants(&mut self, files: &mut Files<'_>) -> Result<FileId, Problem> {
        if let Some(known) = self.constants {
            return Ok(known);
        }
        let lines = self.defines.iter().map(|(name, value)| format!("const {name} = {value};\n"));
        // A define that is meant for another language may not be WGSL.
        let text = String::from_iter(lines.filter(|line| is_one_constant(line)));
        let file = files.add(Path::new("<defines>"), &Joined { text, ..Joined::default() })?;
        Ok(*self.constants.insert(file))
    }
}

/// naga tells what it cannot parse before it looks up any name.
fn is_one_constant(line: &str) -> bool {
    let is_name_unknown = |message: &str| message.starts_with("no definition in scope");
    let is_wgsl = naga::front::wgsl::parse_str(line)
        .map_or_else(|it| is_name_unknown(it.message()), |_| true);
    Outline::of(line).items.len() == 1 && (is_wgsl || line.contains("::"))
}

/// Makes a path that the module `here` has written start at a package.
fn absolute(written: &str, here: &ModulePath) -> String {
    let names: Vec<_> = written.split("::").collect();
    let supers = names.iter().take_while(|name| **name == "super").count();
    let (kept, skipped) = match names[0] {
        "package" => (1, 1),
        "super" => (here.len().saturating_sub(supers).max(1), supers),
        "self" => (here.len(), 1),
        _ => (0, 0),
    };
    let start = here[..kept].iter().map(String::as_str);
    Vec::from_iter(start.chain(names[skipped..].iter().copied())).join("::")
}
