//! Joining parts into one text, under their own names wherever that keeps their meaning.

use super::{
    files::{FileId, Files},
    resolve::{NeededItem, Symbol},
};
use crate::frontend::wgsl::{compile::program::Program, outline::Kind, scopes::Role};
use std::collections::{HashMap, HashSet};

/// The root's parts must precede the others.
pub(super) fn link(mut parts: Vec<NeededItem>, files: &Files<'_>) -> Program {
    // WGSL wants its directives first.
    parts.sort_by_key(|part| part.kind != Kind::Directive);
    let names = names(&parts, files);
    let mut program = Program::default();
    let mut unnamed = HashSet::new();
    for NeededItem { symbol, declaration, kind, references, .. } in &parts {
        let mut text = String::new();
        let mut copied = 0;
        for (bytes, named) in references {
            text.extend([&declaration.text[copied..bytes.start], &names[named].in_text]);
            copied = bytes.end;
        }
        text += &declaration.text[copied..];
        match names.get(symbol) {
            Some(Name { in_text, in_rust }) => {
                let mut described = declaration.described.clone();
                described.name = if *kind == Kind::Function { in_text } else { in_rust }.clone();
                program.items.insert(in_text.clone(), described);
            }
            // Several files may have one directive.
            None if !unnamed.insert(text.clone()) => continue,
            None => {}
        }
        let start = program.text.len();
        program.origins.push((start..start + text.len(), declaration.origin.clone()));
        program.text.extend([&text, "\n\n"]);
    }
    program
}

struct Name {
    in_text: String,
    in_rust: String,
}

fn names<'p>(parts: &'p [NeededItem], files: &Files<'_>) -> HashMap<&'p Symbol, Name> {
    let mut named: Vec<_> = parts.iter().filter(|part| !part.symbol.name.is_empty()).collect();
    // Those with the best claim to a name come first.
    named.sort_by_key(|part| (!part.is_entry_point, part.kind == Kind::Function));
    let hidden: HashSet<_> = parts.iter().flat_map(hidden_by_locals).collect();
    let predeclared: HashSet<_> = parts.iter().flat_map(|part| words(part, Role::Outer)).collect();
    let all_words = parts.iter().flat_map(|part| &part.words).map(|(word, _)| word);
    let all_words: HashSet<_> = all_words.chain(named.iter().map(|it| &it.symbol.name)).collect();
    let mut counts: HashMap<_, u32> = HashMap::new();
    for part in named.iter().filter(|part| part.kind != Kind::Function) {
        *counts.entry(&part.symbol.name).or_default() += 1;
    }

    let mut names = HashMap::new();
    let mut taken = HashSet::new();
    for NeededItem { symbol, is_entry_point, .. } in named {
        let name = &symbol.name;
        // No import is preferred to another, so that their order cannot change a name.
        let gives_way = symbol.file != FileId::ROOT && counts.get(name).is_some_and(|n| *n > 1);
        let is_safe = *is_entry_point || !hidden.contains(symbol) && !predeclared.contains(name);
        // A second declaration gets the name of the first, so that naga points at it.
        names.entry(symbol).or_insert_with(|| {
            let in_text = if is_safe && !gives_way && !taken.contains(name) {
                name.clone()
            } else {
                qualified(symbol, files, |name| taken.contains(name) || all_words.contains(name))
            };
            taken.insert(in_text.clone());
            Name { in_rust: if gives_way { &in_text } else { name }.clone(), in_text }
        });
    }
    names
}

fn words(part: &NeededItem, role: Role) -> impl Iterator<Item = &String> {
    part.words.iter().filter(move |(_, found)| *found == role).map(|(word, _)| word)
}

/// The symbols that a part uses, and for whose names it has a local too.
fn hidden_by_locals(part: &NeededItem) -> impl Iterator<Item = &Symbol> {
    let locals: HashSet<_> = words(part, Role::Local).collect();
    part.references.iter().map(|(_, symbol)| symbol).filter(move |it| locals.contains(&it.name))
}

/// Its file's stem and its name, numbered if need be.
fn qualified(symbol: &Symbol, files: &Files<'_>, is_taken: impl Fn(&String) -> bool) -> String {
    let stem = files.source(symbol.file).path.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
    let stem = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let base = format!("{}_{}", if stem.is_empty() { "module" } else { &stem }, symbol.name);
    let mut name = base.clone();
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("{base}_{number}");
    }
    name
}
