//! naga_oil's `#import` and `#ifdef`.
//!
//! Only its preprocessor runs. Its composer would pass each module through another version of
//! naga and write it out again, which loses comments, untyped constants and some names.

mod library;
mod module;
mod preprocess;

use super::{Part, symbol};
use crate::{
    diagnostics::{Problem, code},
    frontend::wgsl::{
        modules::{ModuleId, Modules},
        scopes::Role,
    },
};
use library::{Library, import_path};
use module::{Declaration, Module};
use preprocess::{Defines, Preprocessed, mention};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    rc::Rc,
};

/// A module, and a declaration's place in it.
type DeclarationId = (ModuleId, usize);

pub(super) fn parts(
    modules: &Modules<'_>,
    defines: &[(String, String)],
) -> Result<Vec<Part>, Problem> {
    let defines = Defines::new(defines, &modules.source(ModuleId::ROOT).text);
    let (loaded, imports, included, replacements, reached, pending) = Default::default();
    let library = Library::new(modules);
    let mut resolver = Resolver {
        modules,
        library,
        defines,
        loaded,
        imports,
        included,
        replacements,
        reached,
        pending,
    };
    resolver.load(ModuleId::ROOT)?;
    let mut parts = BTreeMap::new();
    while let Some(id) = resolver.pending.pop() {
        parts.insert(id, resolver.part(id)?);
    }
    let mut parts: Vec<_> = parts.into_values().collect();
    let automatic = parts.iter_mut().filter(|part| part.text.contains("@binding(auto)"));
    for (index, part) in automatic.enumerate() {
        part.text = part.text.replace("@binding(auto)", &format!("@binding({index})"));
    }
    Ok(parts)
}

struct Resolver<'a> {
    modules: &'a Modules<'a>,
    library: Library<'a>,
    defines: Defines,
    loaded: HashMap<ModuleId, Rc<Module>>,
    /// By importer and path.
    imports: HashMap<(ModuleId, String), ModuleId>,
    /// Files that are imported whole and have no import path. They see the root's names and each
    /// other's, as if their text were included.
    included: BTreeSet<ModuleId>,
    /// Each `virtual fn` that the root has an `override fn` for.
    replacements: HashMap<DeclarationId, DeclarationId>,
    reached: BTreeSet<DeclarationId>,
    pending: Vec<DeclarationId>,
}

impl Resolver<'_> {
    fn load(&mut self, id: ModuleId) -> Result<Rc<Module>, Problem> {
        if let Some(known) = self.loaded.get(&id) {
            return Ok(known.clone());
        }
        let module = Rc::new(Module::new(Preprocessed::of(id, self.modules, &self.defines)?));
        self.loaded.insert(id, module.clone());
        for name in &module.whole_imports {
            let found = self.library.find(name, id)?;
            let found = found.filter(|own| import_path(&self.modules.source(*own).text).is_none());
            if let Some(found) = found.filter(|own| self.included.insert(*own)) {
                self.included.extend([ModuleId::ROOT, id]);
                self.load(found)?;
            }
        }
        for (index, own) in module.declarations.iter().enumerate() {
            if id == ModuleId::ROOT || own.name.is_empty() {
                self.reach((id, index));
            }
            if let Some(replaced) = &own.replaces {
                self.replace(replaced, (id, index))?;
            }
        }
        Ok(module)
    }

    fn reach(&mut self, id: DeclarationId) {
        self.pending.extend(self.reached.insert(id).then_some(id));
    }

    fn replace(&mut self, word: &str, replacement: DeclarationId) -> Result<(), Problem> {
        let module = self.loaded[&replacement.0].clone();
        let failed = |message| {
            let place = module.declarations[replacement.1].origin.clone();
            self.modules.problem("naga_oil", message, Some(place), "")
        };
        let (not_root, not_virtual) = (
            failed("an `override fn` must be in the file that has the entry points"),
            failed("this overrides no imported `virtual fn`"),
        );
        match self.resolve(word, replacement.0)? {
            _ if replacement.0 != ModuleId::ROOT => Err(not_root),
            Some(base) if self.loaded[&base.0].declarations[base.1].is_virtual => {
                self.replacements.insert(base, replacement);
                Ok(())
            }
            _ => Err(not_virtual),
        }
    }

    /// What an outer word of a module names. `None` for a keyword, or what is predeclared.
    fn resolve(&mut self, word: &str, from: ModuleId) -> Result<Option<DeclarationId>, Problem> {
        let module = self.loaded[&from].clone();
        let import = module.preprocessed.import_of(word).filter(|_| module.find(word).is_none());
        let Some((path, name)) = import else {
            let others = self.included.iter().filter(|_| self.included.contains(&from));
            let mut visible = [&from].into_iter().chain(others);
            return Ok(visible.find_map(|id| Some((*id, self.loaded.get(id)?.find(word)?))));
        };
        let failed = |message: String, word: &str, help: &str| {
            self.modules.problem(
                "naga_oil",
                &message,
                mention(&module.preprocessed.source, word),
                help,
            )
        };
        let key = (from, path.to_string());
        let id = match self.imports.get(&key) {
            Some(known) => *known,
            None => self.library.find(path, from)?.ok_or_else(|| {
                let help = "add the folder of its file with `.include_dir(..)` or `-I`";
                let last = path.rsplit("::").next().unwrap_or(path);
                failed(format!("there is no module {}", code(path)), last, help)
            })?,
        };
        self.imports.insert(key, id);
        let modules = self.modules;
        let index = self.load(id)?.find(name).ok_or_else(|| {
            let message = format!("{} has no item {}", code(path), code(name));
            let help = "check its spelling, and any `#ifdef` around it";
            modules.problem("naga_oil", &message, mention(&module.preprocessed.source, name), help)
        })?;
        Ok(Some((id, index)))
    }

    fn symbol_of(&self, (module, index): DeclarationId) -> String {
        symbol(module, &self.loaded[&module].declarations[index].name)
    }

    fn part(&mut self, id: DeclarationId) -> Result<Part, Problem> {
        let module = self.loaded[&id.0].clone();
        let own: &Declaration = &module.declarations[id.1];
        if let Some((name, place)) = &own.undefined {
            let message =
                format!("{} is neither a directive nor defined", code(&format!("#{name}")));
            let help = format!("give it a value with `.define({name:?}, \"...\")` or `-D`");
            return Err(self.modules.problem("naga_oil", &message, Some(place.clone()), &help));
        }
        let mut text = String::new();
        for token in &own.tokens {
            let named = match token.role {
                _ if token.is_name => Some(id),
                Role::Outer => self.resolve(&token.text, id.0)?,
                _ => None,
            };
            let replaced = named.and_then(|base| self.replacements.get(&base).copied());
            let named = replaced.filter(|new| *new != id && !token.is_name).or(named);
            named.into_iter().for_each(|named| self.reach(named));
            text += &token.gap;
            text += &named.map_or_else(|| token.text.clone(), |named| self.symbol_of(named));
        }
        Ok(Part { text, origin: own.origin.clone(), described: own.described.clone() })
    }
}
