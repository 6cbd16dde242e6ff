//! Following imports from the root. Each file is read once, and each declaration visited once.

use super::{
    files::{Cause, FileId, Files, Omission},
    module::{Declaration, Extension, Import, Module},
};
use crate::{
    diagnostics::{Problem, code, list},
    frontend::wgsl::{
        compile::limits::MOST_PUBLISHERS,
        outline::{Kind, Outline},
        scopes::{Role, roles},
    },
};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    mem,
    ops::Range,
    rc::Rc,
};

/// A top-level name, and the file that declares it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Symbol {
    pub file: FileId,
    pub name: String,
}

/// A declaration that the shader needs.
pub(super) struct NeededItem {
    pub symbol: Symbol,
    pub declaration: Declaration,
    pub kind: Kind,
    pub is_entry_point: bool,
    /// The bytes of its text that name top-level items, itself included.
    pub references: Vec<(Range<usize>, Symbol)>,
    /// Its other tokens.
    pub words: Vec<(String, Role)>,
}

/// Gives the parts of each file in their order, and the files in the order in which they were found.
pub(super) fn resolve(
    extension: &mut dyn Extension,
    files: &mut Files<'_>,
) -> Result<Vec<NeededItem>, Problem> {
    let mut resolver = Resolver { extension, files, seen: Seen::default(), pending: Vec::new() };
    resolver.load(FileId::ROOT)?;
    let mut parts = BTreeMap::new();
    let mut failed = Vec::new();
    while let Some((file, index)) = resolver.pending.pop() {
        let has_name = !resolver.seen.modules[&file].declarations[index].name.is_empty();
        match resolver.part(file, index) {
            Ok(part) => drop(parts.insert((file, index), part)),
            Err(problem) if resolver.files.is_declarations_only && has_name => {
                let lacks_bevy_library = mem::take(&mut resolver.files.lacks_bevy_library);
                failed.push(((file, index), Cause { problem, lacks_bevy_library }));
            }
            Err(problem) => return Err(problem),
        }
    }
    resolver.files.omissions = remove_users(failed, &mut parts, &resolver.seen);
    Ok(parts.into_values().collect())
}

/// Removes the parts that need a declaration which has failed. Returns all that the root has lost.
fn remove_users(
    mut failed: Vec<((FileId, usize), Cause)>,
    parts: &mut BTreeMap<(FileId, usize), NeededItem>,
    seen: &Seen,
) -> Vec<Omission> {
    let mut users: HashMap<Symbol, Vec<_>> = HashMap::new();
    for (key, part) in parts.iter().filter(|_| !failed.is_empty()) {
        for (_, symbol) in &part.references {
            users.entry(symbol.clone()).or_default().push(*key);
        }
    }
    let mut omissions = BTreeMap::new();
    while let Some(((file, index), cause)) = failed.pop() {
        let Declaration { name, text, .. } = &seen.modules[&file].declarations[index];
        for user in users.remove(&Symbol { file, name: name.clone() }).unwrap_or_default() {
            failed.extend(parts.remove(&user).map(|_| (user, cause.clone())));
        }
        if file == FileId::ROOT {
            let kind = Outline::of(text).items[0].kind;
            omissions.insert(index, Omission { name: name.clone(), kind, cause });
        }
    }
    omissions.into_values().collect()
}

struct Resolver<'r, 'a> {
    extension: &'r mut dyn Extension,
    files: &'r mut Files<'a>,
    seen: Seen,
    /// The declarations that are reached and not yet visited, each as an index in its module.
    pending: Vec<(FileId, usize)>,
}

#[derive(Default)]
struct Seen {
    modules: HashMap<FileId, Rc<Module>>,
    /// The indices of the declarations of each symbol. naga refuses it if there are several.
    symbols: HashMap<Symbol, Vec<usize>>,
    /// The file that each importer means by a module's path.
    imported: HashMap<(FileId, String), FileId>,
    /// The files that see each other's names.
    included: BTreeSet<FileId>,
    /// The root's `override fn` for each `virtual fn` that has one.
    replacements: HashMap<Symbol, Symbol>,
    reached: HashSet<(FileId, usize)>,
}

impl Resolver<'_, '_> {
    fn load(&mut self, file: FileId) -> Result<Rc<Module>, Problem> {
        if let Some(known) = self.seen.modules.get(&file) {
            return Ok(known.clone());
        }
        let module = Rc::new(self.extension.read(self.files, file)?);
        self.seen.modules.insert(file, module.clone());
        for (index, declaration) in module.declarations.iter().enumerate() {
            let symbol = Symbol { file, name: declaration.name.clone() };
            self.seen.symbols.entry(symbol).or_default().push(index);
        }
        for &included in &module.includes {
            self.seen.included.extend([FileId::ROOT, file, included]);
            self.load(included)?;
        }
        for (index, declaration) in module.declarations.iter().enumerate() {
            if declaration.name.is_empty() || file == FileId::ROOT && declaration.is_kept {
                self.reach(file, index);
            }
            if let Some(replaced) = &declaration.replaces {
                self.replace(replaced, file, declaration)?;
            }
        }
        Ok(module)
    }

    fn reach(&mut self, file: FileId, index: usize) {
        if self.seen.reached.insert((file, index)) {
            self.pending.push((file, index));
        }
    }

    fn replace(&mut self, word: &str, file: FileId, new: &Declaration) -> Result<(), Problem> {
        let base = self.meaning(word, file)?.filter(|base| {
            self.seen.modules[&base.file].declarations[self.seen.symbols[base][0]].is_virtual
        });
        let message = match base {
            _ if file != FileId::ROOT => {
                "an `override fn` must be in the file that has the entry points"
            }
            None => "this overrides no imported `virtual fn`",
            Some(base) => {
                self.seen.replacements.insert(base, Symbol { file, name: new.name.clone() });
                return Ok(());
            }
        };
        Err(self.files.problem(message, Some(new.origin.clone()), ""))
    }

    fn declared(&self, file: FileId, name: &str) -> Option<Symbol> {
        Some(Symbol { file, name: name.into() }).filter(|it| self.seen.symbols.contains_key(it))
    }

    /// What an outer word or a path names in a file. A keyword or a predeclared name has no symbol.
    fn meaning(&mut self, word: &str, file: FileId) -> Result<Option<Symbol>, Problem> {
        if let Some(symbol) = self.declared(file, word) {
            Ok(Some(symbol))
        } else if let Some(import) = self.seen.modules[&file].imports.get(word) {
            self.follow(import.clone(), file).map(Some)
        } else if self.seen.included.contains(&file) {
            Ok(self.seen.included.iter().find_map(|other| self.declared(*other, word)))
        } else {
            Ok(None)
        }
    }

    /// Follows an import through the modules that publish it, to its declaration.
    fn follow(&mut self, mut import: Import, mut from: FileId) -> Result<Symbol, Problem> {
        let mut passed = Vec::new();
        loop {
            let file = self.file_of(&import.module, from)?;
            let module = self.load(file)?;
            if let Some(symbol) = self.declared(file, &import.item) {
                return Ok(symbol);
            }
            let item = code(&import.item);
            let path = code(&format!("{}::{}", import.module, import.item));
            let (message, help) = match module.imports.get(&import.item) {
                None => {
                    let message = format!("{} has no item {item}", code(&import.module));
                    (message, self.extension.advice(&import))
                }
                Some(next) if !next.is_published => {
                    let message = format!("{} only imports {item}", code(&import.module));
                    (message, "write `@publish import` there to pass it on".into())
                }
                Some(_) if passed.contains(&path) => {
                    let message = format!("the imports go in a circle through {}", list(&passed));
                    (message, "declare the item in one of them".into())
                }
                Some(_) if passed.len() == MOST_PUBLISHERS => {
                    let message = format!("{item} is passed on more than {MOST_PUBLISHERS} times");
                    (message, "import it from the module that declares it".into())
                }
                Some(next) => {
                    passed.push(path);
                    (import, from) = (next.clone(), file);
                    continue;
                }
            };
            let place = self.files.source(from).mention(&import.item);
            return Err(self.files.problem(&message, place, &help));
        }
    }

    fn file_of(&mut self, module: &str, from: FileId) -> Result<FileId, Problem> {
        let key = (from, module.to_string());
        if let Some(known) = self.seen.imported.get(&key) {
            return Ok(*known);
        }
        let file = self.extension.find(self.files, module, from)?;
        self.seen.imported.insert(key, file);
        Ok(file)
    }

    fn part(&mut self, file: FileId, index: usize) -> Result<NeededItem, Problem> {
        let declaration = self.seen.modules[&file].declarations[index].clone();
        if let Some(fault) = declaration.fault {
            return Err(fault);
        }
        let symbol = Symbol { file, name: declaration.name.clone() };
        let outline = Outline::of(&declaration.text);
        let item = &outline.items[0];
        let mut references = Vec::new();
        let mut words = Vec::new();
        for (at, role) in roles(&outline, item) {
            let path = outline.path(at);
            let named = match role {
                _ if item.name == Some(at) => Some(symbol.clone()),
                Role::Outer => {
                    self.used_by(&symbol, &String::from_iter(outline.words(path.clone())))?
                }
                _ => None,
            };
            match named {
                Some(named) => references.push((outline.bytes(&path), named)),
                None => words.push((outline.token(at).into(), role)),
            }
        }
        let kind = item.kind;
        let is_entry_point = file == FileId::ROOT && outline.is_entry_point(item);
        Ok(NeededItem { symbol, declaration, kind, is_entry_point, references, words })
    }

    /// Reaches what a declaration names. An `override fn` can still call the function it replaces.
    fn used_by(&mut self, user: &Symbol, word: &str) -> Result<Option<Symbol>, Problem> {
        let Some(named) = self.meaning(word, user.file)? else { return Ok(None) };
        let replacement = self.seen.replacements.get(&named).filter(|new| *new != user);
        let named = replacement.cloned().unwrap_or(named);
        for index in self.seen.symbols[&named].clone() {
            self.reach(named.file, index);
        }
        Ok(Some(named))
    }
}
