//! No modules import each other in a circle, so each can be read after those that it builds on.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};
use syn::{ItemUse, UseTree};

/// Such as `["crate", "frontend", "jobs"]`.
type ItemPath = Vec<String>;
type Graph = BTreeMap<ItemPath, BTreeSet<ItemPath>>;

const DEFINING_WORDS: [&str; 8] =
    ["const", "enum", "fn", "macro_rules", "static", "struct", "trait", "type"];

#[derive(Default)]
struct Module {
    /// What each name stands for that a `use` brings in.
    imports: BTreeMap<String, ItemPath>,
    /// The paths in its code and in its private `use` lines. To re-export an item is not to need it.
    needs: BTreeSet<ItemPath>,
    /// Paths to anything else are in quoted code, which is the user's to resolve.
    defined: BTreeSet<String>,
}

#[derive(Default)]
struct Crate(BTreeMap<ItemPath, Module>);

impl Crate {
    fn read(&mut self, path: ItemPath, file: &Path) {
        let text = fs::read_to_string(file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let mut module = Module::default();
        // Parsing whole files would take seconds, so this relies on their being formatted.
        let mut lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
        while let Some(line) = lines.next() {
            let bare = line.strip_prefix("pub").map_or(line, |rest| {
                rest.find(" use ").or(rest.find(" mod ")).map_or(line, |start| &rest[start + 1..])
            });
            if bare.starts_with("use ") {
                let mut whole = bare.to_string();
                while !whole.ends_with(';') {
                    whole += lines.next().unwrap();
                }
                let tree = syn::parse_str::<ItemUse>(&whole).unwrap().tree;
                for (name, target) in leaves(&tree, Vec::new()) {
                    if bare == line {
                        module.needs.insert(target.clone());
                    }
                    module.imports.insert(name, target);
                }
            } else if let Some(name) =
                bare.strip_prefix("mod ").and_then(|rest| rest.strip_suffix(';'))
            {
                let is_root = file.ends_with("mod.rs") || file.ends_with("lib.rs");
                let stem = file.with_extension("");
                let start = if is_root { file.with_file_name(name) } else { stem.join(name) };
                let files = [start.with_extension("rs"), start.join("mod.rs")];
                if let Some(file) = files.iter().find(|file| file.exists()) {
                    self.read([&path[..], &[name.into()]].concat(), file);
                }
            } else {
                let words = line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
                let mut previous = "";
                for word in words.filter(|word| !word.is_empty()) {
                    if DEFINING_WORDS.contains(&previous) {
                        module.defined.insert(word.trim_end_matches(':').into());
                    } else if word.contains("::") || word.starts_with(char::is_uppercase) {
                        module.needs.insert(word.split("::").map(Into::into).collect());
                    }
                    previous = word;
                }
            }
        }
        self.0.insert(path, module);
    }

    /// The module that defines what a path names, or `None` if that is in another crate.
    fn home(&self, from: &[String], path: &[String]) -> Option<ItemPath> {
        let mut current = from.to_vec();
        for (index, name) in path.iter().enumerate() {
            let child = [&current[..], &path[index..=index]].concat();
            let module = self.0.get(&current)?;
            match name.as_str() {
                "crate" => current.truncate(1),
                "super" => _ = current.pop(),
                "self" => {}
                _ if self.0.contains_key(&child) => current = child,
                _ => {
                    return match module.imports.get(name).filter(|target| target[0] != *name) {
                        Some(target) => self.home(&current, &[target, &path[index + 1..]].concat()),
                        None => module.defined.contains(name).then_some(current),
                    };
                }
            }
        }
        // A whole module is needed only through the paths into it.
        None
    }

    /// What needs what, with each path cut to a depth, so that a folder counts as one.
    fn graph(&self, depth: usize) -> Graph {
        let cut = |path: &[String]| -> ItemPath {
            // `Builder` holds the groups of options, and each group adds its methods to `Builder`.
            let is_config = path.get(1).is_some_and(|folder| folder == "config");
            path.iter().take(if is_config { 2 } else { depth }).cloned().collect()
        };
        let mut graph = Graph::new();
        for (path, module) in self.0.iter().filter(|(path, _)| path[path.len() - 1] != "tests") {
            let homes = module.needs.iter().filter_map(|needed| self.home(path, needed));
            let others = homes.map(|home| cut(&home)).filter(|home| *home != cut(path));
            graph.entry(cut(path)).or_default().extend(others);
        }
        graph
    }
}

/// Each name that a `use` line brings in, with its path.
fn leaves(tree: &UseTree, start: ItemPath) -> Vec<(String, ItemPath)> {
    let with = |name: &syn::Ident| [&start[..], &[name.to_string()]].concat();
    match tree {
        UseTree::Path(path) => leaves(&path.tree, with(&path.ident)),
        UseTree::Name(leaf) if leaf.ident == "self" => {
            vec![(start[start.len() - 1].clone(), start)]
        }
        UseTree::Name(leaf) => vec![(leaf.ident.to_string(), with(&leaf.ident))],
        UseTree::Rename(leaf) => vec![(leaf.rename.to_string(), with(&leaf.ident))],
        UseTree::Glob(_) => vec![("*".into(), [&start[..], &["*".into()]].concat())],
        UseTree::Group(group) => {
            group.items.iter().flat_map(|item| leaves(item, start.clone())).collect()
        }
    }
}

/// Each import that is part of a circle.
fn imports_in_circles(graph: &Graph) -> Vec<String> {
    let reaches = |from, goal| {
        let mut seen = BTreeSet::new();
        let mut pending = vec![from];
        while let Some(module) = pending.pop() {
            if seen.insert(module) {
                pending.extend(graph.get(module).into_iter().flatten());
            }
        }
        seen.contains(goal)
    };
    let imports = graph.iter().flat_map(|(from, all)| all.iter().map(move |to| (from, to)));
    let circular = imports.filter(|(from, to)| reaches(*to, *from));
    circular
        .map(|(from, to)| format!("{} -> {}", from[1..].join("::"), to[1..].join("::")))
        .collect()
}

#[test]
fn no_files_and_no_top_folders_import_each_other_in_a_circle() {
    let mut found = Vec::new();
    for name in ["spirv-reflect-core", "shader-bindgen"] {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name).join("src/lib.rs");
        let mut modules = Crate::default();
        modules.read(vec!["crate".into()], &root);
        for depth in [2, usize::MAX] {
            let graph = modules.graph(depth);
            assert!(graph.values().flatten().count() > 5, "the imports of {name} were not read");
            found.extend(imports_in_circles(&graph));
        }
    }
    assert!(found.is_empty(), "these imports form circles:\n{}", found.join("\n"));
}
