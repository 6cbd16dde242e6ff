//! WESL. The `wesl` crate parses each file and decides its conditions.
//!
//! Its linker is not used. That reads a file again for each chain of packages that leads to it,
//! follows a circle of imports for ever, and gives its results in a random order.

use super::{
    conditions::Conditions,
    files::{FileId, Files, files_of, real_path},
    link::link,
    module::{Declaration, Extension, Import, Module, missing_module},
    resolve::resolve,
};
use crate::{
    diagnostics::{Problem, code},
    frontend::wgsl::{
        compile::program::Program,
        described::Described,
        outline::{Kind, Outline},
    },
};
use std::{collections::HashMap, path::Path};
use wesl::syntax::{GlobalDeclaration, ImportContent, TranslationUnit};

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
            files.tested_defines.extend(tested.map(Into::into));
        }
        let (unit, items) = self.conditions.parse(&outline).map_err(|(bytes, message)| {
            let help = advice_on_newer(source.text.get(bytes.clone()));
            files.problem(&message, Some(source.place(bytes)), &help)
        })?;

        let mut module =
            Module { imports: imports(&unit, &self.paths[&file]), ..Module::default() };
        let declarations = unit.global_declarations.iter().map(|declaration| declaration.node());
        let declarations = declarations.filter(|node| !matches!(node, GlobalDeclaration::Void));
        let directives = unit.global_directives.iter().map(ToString::to_string);
        let texts = directives.chain(declarations.map(ToString::to_string));
        for (item, text) in items.iter().filter(|item| item.kind != Kind::Import).zip(texts) {
            let is_start = |&at: &_| outline.token(at + 1) == "::" && outline.before(at, 1) != "::";
            for start in item.tokens.clone().filter(is_start) {
                let written = String::from_iter(outline.words(outline.path(start)));
                // The first word of a path may be an imported module.
                let path =
                    match (module.imports.get(outline.token(start)), written.split_once("::")) {
                        (Some(first), Some((_, rest))) => {
                            format!("{}::{}::{rest}", first.module, first.item)
                        }
                        _ => absolute(&written, &self.paths[&file]),
                    };
                module.imports.extend(import_of(&path, false).map(|import| (written, import)));
            }
            let origin = source.place(outline.bytes(&item.tokens));
            module.declarations.push(Declaration {
                is_kept: item.kind != Kind::Function || outline.is_entry_point(item),
                ..Declaration::new(outline.name(item), text, origin, Described::of(&outline, item))
            });
        }
        Ok(module)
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
            files.search_folders()
        } else {
            files.package_folders(package)
        };
        let candidates = files_of(&folders, &path[1..], &["wesl", "wgsl"]);
        let is_root = path == self.paths[&FileId::ROOT];
        let file = match if is_root { Some(FileId::ROOT) } else { files.find(&candidates)? } {
            Some(file) => file,
            None if module == CONSTANTS => self.constants(files)?,
            None => {
                let packages = &files.workspace.settings.wgsl_packages;
                let help = if package == "package" || packages.iter().any(|(it, _)| it == package) {
                    format!("it would be the file {}", candidates[0].display())
                } else {
                    format!(
                        "say where the package is, with `.wgsl_package({package:?}, \"...\")` or \
                         `--wgsl-package`"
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
            None => format!("give it a value with `.define({item:?}, \"...\")` or `-D`"),
        }
    }
}

impl Wesl<'_> {
    fn constants(&mut self, files: &mut Files<'_>) -> Result<FileId, Problem> {
        if let Some(known) = self.constants {
            return Ok(known);
        }
        let lines = self.defines.iter().map(|(name, value)| format!("const {name} = {value};\n"));
        // A define that is meant for another language may not be WGSL.
        let is_one_item = |line: &String| {
            wgsl_parse::parse_str(line).is_ok_and(|unit| unit.global_declarations.len() == 1)
        };
        let file =
            files.add(Path::new("<defines>"), &String::from_iter(lines.filter(is_one_item)))?;
        Ok(*self.constants.insert(file))
    }
}

fn advice_on_newer(unexpected: Option<&str>) -> String {
    let Some(word @ ("public" | "private")) = unexpected else { return String::new() };
    format!(
        "`{word}` is newer than wesl 0.4, which reads this file: leave it out, and write \
         `@publish import` to pass an import on"
    )
}

/// What the import statements bring into the module `here`.
fn imports(unit: &TranslationUnit, here: &ModulePath) -> HashMap<String, Import> {
    let mut imports = HashMap::new();
    for statement in &unit.imports {
        let is_published = statement.attributes.iter().any(|attribute| attribute.is_publish());
        let start = statement.path.as_ref().map_or(String::new(), |path| format!("{path}::"));
        let mut pending = vec![(start, &statement.content)];
        while let Some((start, content)) = pending.pop() {
            match content {
                ImportContent::Item(item) => {
                    let name = item.rename.as_ref().unwrap_or(&item.ident).to_string();
                    let path = absolute(&format!("{start}{}", item.ident), here);
                    imports.extend(import_of(&path, is_published).map(|import| (name, import)));
                }
                ImportContent::Collection(all) => pending.extend(all.iter().map(|inner| {
                    let names = inner.path.iter().map(|name| format!("{name}::"));
                    (start.clone() + &String::from_iter(names), &inner.content)
                })),
            }
        }
    }
    imports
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

/// A package alone, as in `import lights;`, imports nothing.
fn import_of(path: &str, is_published: bool) -> Option<Import> {
    let (module, item) = path.rsplit_once("::")?;
    Some(Import { module: module.into(), item: item.into(), is_published })
}
