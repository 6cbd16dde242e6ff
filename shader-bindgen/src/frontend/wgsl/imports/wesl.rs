//! WESL, by the `wesl` crate.

use super::{Part, blocks, split_symbol, symbol};
use crate::{
    diagnostics::{Problem, code, list},
    frontend::wgsl::{
        modules::{ModuleId, Modules, files_of, real_path},
        outline::{Item, Kind, Outline},
        program::{Described, Place},
    },
};
use std::{
    borrow::Cow,
    cell::RefCell,
    collections::{HashMap, HashSet},
    iter,
    path::{Path, PathBuf},
};
use wesl::{
    CompileOptions, Diagnostic, Feature, Features, ImportError, Mangler, ModulePath, ResolveError,
    Resolver,
    syntax::{GlobalDeclaration, ImportContent, ImportStatement, PathOrigin, TranslationUnit},
};

const EXTENSIONS: &[&str] = &["wesl", "wgsl"];

/// The package whose items are the defines, as in wesl's own resolver.
const CONSTANTS: &str = "constants";

pub(super) fn parts(
    modules: &Modules<'_>,
    defines: &[(String, String)],
) -> Result<Vec<Part>, Problem> {
    let flag = |(name, value): &(String, String)| {
        (name.clone(), Feature::from(!matches!(&**value, "0" | "false")))
    };
    let features =
        Features { default: Feature::Disable, flags: defines.iter().map(flag).collect() };
    let (found, published, failure) = Default::default();
    let files = Files {
        modules,
        defines,
        features: &features,
        root: root_path(modules),
        found,
        published,
        failure,
    };
    let options = CompileOptions {
        features: features.clone(),
        keep: Some(roots(&modules.source(ModuleId::ROOT).text)),
        mangle_root: true,
        // naga does so, and knows more of WGSL.
        validate: false,
        ..Default::default()
    };
    let unit = wesl::compile(&files.root, &files, &files, &options)
        .map_err(|error| files.problem(error))?;
    Ok(files.parts(&unit.syntax, &unit.modules))
}

/// A file in a named package belongs to that, and any other to its shader directory.
fn root_path(modules: &Modules<'_>) -> ModulePath {
    let file = real_path(&modules.source(ModuleId::ROOT).path);
    let components = |within: &Path| -> Vec<String> {
        within.with_extension("").iter().map(|part| part.to_string_lossy().into()).collect()
    };
    let packages = modules.settings.wgsl_packages.iter().filter_map(|(name, folder)| {
        let within = file.strip_prefix(real_path(folder)).ok()?;
        Some(ModulePath::new(PathOrigin::Package(name.clone()), components(within)))
    });
    packages.min_by_key(|path| path.components.len()).unwrap_or_else(|| {
        let path = modules.source(ModuleId::ROOT).path;
        ModulePath::new(
            PathOrigin::Absolute,
            components(path.strip_prefix(&modules.top).unwrap_or(&path)),
        )
    })
}

/// All that the root declares stays, except for functions that no entry point reaches.
fn roots(text: &str) -> Vec<String> {
    let outline = Outline::of(text);
    let stays = |item: &Item| {
        item.kind != Kind::Function || outline.has_stage(item.tokens.start..item.keyword)
    };
    outline.all_items().into_iter().filter(stays).map(|item| outline.name(&item).into()).collect()
}

struct Files<'a> {
    modules: &'a Modules<'a>,
    defines: &'a [(String, String)],
    features: &'a Features,
    root: ModulePath,
    /// wesl gives a file another path for each chain of packages that leads to it.
    found: RefCell<HashMap<ModulePath, ModuleId>>,
    /// The item that each `@publish import` stands for, by their full paths.
    published: RefCell<HashMap<String, String>>,
    /// One of ours, which wesl's errors cannot carry.
    failure: RefCell<Option<Problem>>,
}

impl Resolver for Files<'_> {
    fn resolve_source<'a>(&'a self, path: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        Ok(self.resolve_module(path)?.to_string().into())
    }

    fn resolve_module(&self, path: &ModulePath) -> Result<TranslationUnit, ResolveError> {
        let missing = || ResolveError::ModuleNotFound(path.clone(), String::new());
        let unit = self.load(path).map_err(|problem| {
            self.failure.replace(Some(problem));
            missing()
        });
        unit?.ok_or_else(missing)
    }
}

impl Mangler for Files<'_> {
    fn mangle(&self, path: &ModulePath, item: &str) -> String {
        symbol(self.found.borrow()[path], item)
    }
}

/// The package's own name, without those of the packages that led to it.
fn package_name(path: &ModulePath) -> Option<&str> {
    match &path.origin {
        PathOrigin::Package(chain) => chain.rsplit('/').next(),
        _ => None,
    }
}

/// A path as a source writes it.
fn written(path: &ModulePath) -> String {
    let components = path.components.iter().map(|name| format!("::{name}"));
    package_name(path).unwrap_or("package").to_string() + &components.collect::<String>()
}

impl Files<'_> {
    fn candidates(&self, path: &ModulePath) -> Vec<PathBuf> {
        let folders = match package_name(path) {
            Some(name) => self.modules.package_folders(name),
            None => [&self.modules.top]
                .into_iter()
                .chain(&self.modules.settings.include_dirs)
                .cloned()
                .collect(),
        };
        folders.iter().flat_map(|folder| files_of(folder, &path.components, EXTENSIONS)).collect()
    }

    fn find(&self, path: &ModulePath) -> Result<Option<ModuleId>, Problem> {
        const LONGEST_CHAIN: usize = 64;
        if matches!(&path.origin, PathOrigin::Package(chain) if chain.matches('/').count() > LONGEST_CHAIN)
        {
            let message = format!("an item of {} depends on itself", code(&written(path)));
            return Err(self.modules.problem("wesl", &message, None, "WGSL has no recursion"));
        }
        let module = match *path == self.root {
            true => Some(ModuleId::ROOT),
            false => self.modules.find(&self.candidates(path))?,
        };
        let constants = || (written(path) == CONSTANTS).then(|| self.constants());
        let module = module.or_else(constants);
        self.found.borrow_mut().extend(module.map(|module| (path.clone(), module)));
        Ok(module)
    }

    fn load(&self, path: &ModulePath) -> Result<Option<TranslationUnit>, Problem> {
        let Some(module) = self.find(path)? else { return Ok(None) };
        let unit = self.parse(module)?;
        let is_certain = |import: &&ImportStatement| matches!(&import.attributes[..], [only] if only.is_publish());
        for import in unit.imports.iter().filter(is_certain) {
            if let Some(from) = &import.path {
                self.publish(path, &path.join_path(from), &import.content)?;
            }
        }
        Ok(Some(unit))
    }

    /// Notes what a module passes on from another. wesl would follow a circle of these for ever.
    fn publish(
        &self,
        by: &ModulePath,
        from: &ModulePath,
        content: &ImportContent,
    ) -> Result<(), Problem> {
        let item = match content {
            ImportContent::Item(item) => item,
            ImportContent::Collection(imports) => {
                return imports.iter().try_for_each(|import| {
                    self.publish(by, &from.clone().join(import.path.clone()), &import.content)
                });
            }
        };
        let name = format!("{}::{}", written(by), item.rename.as_ref().unwrap_or(&item.ident));
        let target = format!("{}::{}", written(from), item.ident);
        let mut published = self.published.borrow_mut();
        let chain: Vec<_> = iter::successors(Some(&target), |link| published.get(*link)).collect();
        if chain.contains(&&name) {
            let links: Vec<_> = chain.iter().map(|link| code(link)).collect();
            let message = format!("`@publish` goes in a circle through {}", list(&links));
            return Err(self.modules.problem(
                "wesl",
                &message,
                None,
                "declare the item in one of them",
            ));
        }
        published.insert(name, target);
        Ok(())
    }

    fn parse(&self, module: ModuleId) -> Result<TranslationUnit, Problem> {
        let source = self.modules.source(module);
        let outline = Outline::of(&source.text);
        let conditions = (0..outline.len()).filter(|at| outline.is_condition(*at));
        let tested = conditions.flat_map(|at| outline.words(at + 2..outline.after_attribute(at)));
        self.modules.tested.borrow_mut().extend(tested.map(Into::into));
        let failed = |(bytes, message): blocks::Fault| {
            self.modules.problem(
                "wesl",
                &message,
                Some(Place { source: source.clone(), bytes }),
                "",
            )
        };
        // wesl's lexer would drop it without a word.
        if let Some(at) = (0..outline.len()).find(|at| outline.token(*at) == "#") {
            let message = "WESL has no `#`: it has `import`, `@if` and `constants::NAME`";
            return Err(failed((outline.bytes(&(at..at + 1)), message.into())));
        }
        let text = blocks::flatten_items(&outline, self.features).map_err(failed)?;
        let mut unit = wgsl_parse::parse_str(&text).map_err(|error| {
            let mut problem = failed((error.span.range(), error.to_string()));
            if let Some(word @ ("public" | "private")) = text.get(error.span.range()) {
                problem.help = format!(
                    "`{word}` is newer than wesl 0.4, which reads this file: leave it out, and \
                     write `@publish import` to pass an import on"
                );
            }
            problem
        })?;
        for declaration in &mut unit.global_declarations {
            if let GlobalDeclaration::Function(function) = declaration.node_mut() {
                blocks::flatten_statements(&mut function.body.statements, self.features)
                    .map_err(failed)?;
            }
        }
        Ok(unit)
    }

    /// A define that is meant for another language may not be WGSL.
    fn constants(&self) -> ModuleId {
        let lines = self.defines.iter().map(|(name, value)| format!("const {name} = {value};\n"));
        let is_one_item = |line: &String| {
            line.parse::<TranslationUnit>().is_ok_and(|own| own.global_declarations.len() == 1)
        };
        self.modules.add(Path::new("<defines>"), &lines.filter(is_one_item).collect::<String>())
    }

    fn parts(&self, unit: &TranslationUnit, loaded: &[ModulePath]) -> Vec<Part> {
        let loaded: HashMap<_, _> = (loaded.iter().map(|path| self.found.borrow()[path]))
            .map(|module| (module, self.modules.source(module)))
            .collect();
        let outlines: HashMap<_, _> =
            loaded.iter().map(|(id, own)| (*id, Outline::of(&own.text))).collect();
        let items: HashMap<_, _> =
            outlines.iter().map(|(id, own)| (*id, own.all_items())).collect();
        // wesl loads modules in a random order, which must not reach the output.
        let mut order: Vec<_> = self
            .found
            .borrow()
            .iter()
            .map(|(path, &id)| (id != ModuleId::ROOT, written(path), id))
            .collect();
        order.sort();
        let mut seen = HashSet::new();
        let order: Vec<_> = order
            .into_iter()
            .map(|(_, _, id)| id)
            .filter(|id| loaded.contains_key(id) && seen.insert(*id))
            .collect();
        let ranks: HashMap<_, _> = order.iter().zip(0..).collect();
        // The item of this kind that ends there. Only a symbol tells in which file to look.
        let part = |text: String, end: Option<usize>| {
            let linked = Outline::of(&text);
            let (kind, name) = (linked.items[0].kind, split_symbol(linked.name(&linked.items[0])));
            let files = name.map_or(order.clone(), |(module, _)| vec![module]);
            let origin = files.iter().find_map(|module| {
                let outline = &outlines[module];
                let is_it = |item: &&Item| {
                    item.kind == kind
                        && match end {
                            Some(end) => outline.bytes(&item.tokens).end == end,
                            None => outline
                                .words(item.keyword..item.tokens.end)
                                .eq(linked.words(0..linked.len())),
                        }
                };
                let item = items[module].iter().find(is_it)?;
                Some((*module, outline.bytes(&item.tokens), Described::of(outline, item)))
            });
            let (module, bytes, described) =
                origin.unwrap_or((files[0], 0..0, Described::default()));
            if loaded[&module].path == Path::new("<defines>") {
                self.modules.tested.borrow_mut().insert(described.name.clone());
            }
            let origin = Place { source: loaded[&module].clone(), bytes };
            (ranks[&module], Part { origin, described, text })
        };
        let directives = unit.global_directives.iter().map(|own| part(own.to_string(), None));
        let declarations = unit
            .global_declarations
            .iter()
            .filter(|own| !matches!(own.node(), GlobalDeclaration::Void));
        let declarations = declarations.map(|own| part(own.to_string(), Some(own.span().end)));
        let mut parts: Vec<_> = directives.chain(declarations).collect();
        parts
            .sort_by_cached_key(|(rank, part)| (*rank, part.origin.bytes.start, part.text.clone()));
        parts.into_iter().map(|(_, part)| part).collect()
    }

    fn problem(&self, error: wesl::Error) -> Problem {
        if let Some(problem) = self.failure.take() {
            return problem;
        }
        let Diagnostic { error, detail } = Diagnostic::from(error);
        let (message, word, help) = match &*error {
            wesl::Error::ResolveError(ResolveError::ModuleNotFound(path, _)) => (
                format!("there is no module {}", code(&written(path))),
                path.components.last().map_or(package_name(path), |name| Some(name)),
                self.advice_on_missing(path),
            ),
            wesl::Error::ImportError(ImportError::MissingDecl(path, name)) => (
                format!("{} has no item {}", code(&written(path)), code(name)),
                Some(&**name),
                match written(path) == CONSTANTS {
                    true => format!("give it a value with `.define({name:?}, \"...\")` or `-D`"),
                    false => "check its spelling, and any `@if` on it".into(),
                },
            ),
            other => (other.to_string(), None, String::new()),
        };
        let module = detail.module_path.and_then(|path| self.found.borrow().get(&path).copied());
        let place = match (word, module.zip(detail.span)) {
            (Some(word), _) => self.mention(word, module),
            (None, at) => at.map(|(module, span)| Place {
                source: self.modules.source(module),
                bytes: span.range(),
            }),
        };
        self.modules.problem("wesl", &message, place, &help)
    }

    /// Where a path has this word: in the likely module, or else in the last that was read.
    fn mention(&self, word: &str, likely: Option<ModuleId>) -> Option<Place> {
        let mut read: Vec<_> = self.found.borrow().values().copied().collect();
        read.sort();
        likely.into_iter().chain(read.into_iter().rev()).find_map(|module| {
            let source = self.modules.source(module);
            let outline = Outline::of(&source.text);
            let imports = outline.items.iter().filter(|item| item.kind == Kind::Import);
            let in_paths = (0..outline.len()).filter(|at| {
                outline.token(at.wrapping_sub(1)) == "::" || outline.token(at + 1) == "::"
            });
            let at = imports
                .flat_map(|item| item.tokens.clone())
                .chain(in_paths)
                .find(|at| outline.token(*at) == word)?;
            Some(Place { bytes: outline.bytes(&(at..at + 1)), source: source.clone() })
        })
    }

    fn advice_on_missing(&self, path: &ModulePath) -> String {
        let is_named =
            |name: &str| self.modules.settings.wgsl_packages.iter().any(|own| own.0 == name);
        match (package_name(path).filter(|name| !is_named(name)), self.candidates(path).first()) {
            (None, Some(file)) => format!("it would be the file {}", file.display()),
            (name, _) => format!(
                "say where the package is, with `.wgsl_package({:?}, \"...\")` or `--wgsl-package`",
                name.unwrap_or_default()
            ),
        }
    }
}
