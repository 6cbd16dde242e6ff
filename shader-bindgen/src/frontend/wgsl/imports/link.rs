//! Joining parts into one text, under their own names wherever that keeps their meaning.

use super::{Part, split_symbol};
use crate::frontend::wgsl::{
    modules::{ModuleId, Modules},
    outline::{Kind, Outline},
    program::{Described, Program},
    scopes::{Role, roles},
};
use std::collections::{HashMap, HashSet};

/// A part that declares a symbol.
struct Global<'t> {
    symbol: &'t str,
    module: ModuleId,
    name: &'t str,
    is_function: bool,
    is_entry_point: bool,
}

pub(super) fn link(parts: &[Part], modules: &Modules<'_>) -> Program {
    let parts = in_order(parts);
    let outlines: Vec<_> = parts.iter().map(|(_, outline)| outline).collect();
    let (globals, mut program) = (globals(&outlines), Program::default());
    let names = Names::choose(&globals, &outlines, modules);
    for (part, outline) in &parts {
        let start = program.text.len();
        program.text +=
            &outline.respelled(|at| names.in_text.get(outline.token(at)).map(|name| &**name));
        program.origins.push((start..program.text.len(), part.origin.clone()));
        program.text += "\n\n";
        let symbol = outline.name(&outline.items[0]);
        if let Some(name) = names.in_rust.get(symbol) {
            let described = Described { name: name.clone(), ..part.described.clone() };
            program.items.insert(names.in_text[symbol].clone(), described);
        }
    }
    program
}

/// Directives first, as WGSL demands. What is reached by several paths stands once.
fn in_order(parts: &[Part]) -> Vec<(&Part, Outline<'_>)> {
    let mut seen = HashSet::new();
    let distinct = parts.iter().filter(|part| seen.insert(&part.text));
    let mut parts: Vec<_> = distinct.map(|part| (part, Outline::of(&part.text))).collect();
    parts.retain(|(_, outline)| !outline.items.is_empty());
    parts.sort_by_key(|(_, outline)| outline.items[0].kind != Kind::Directive);
    parts
}

/// Those with the best claim to a name come first. The root's parts precede the others.
fn globals<'t>(outlines: &[&Outline<'t>]) -> Vec<Global<'t>> {
    let global = |outline: &&Outline<'t>| {
        let item = &outline.items[0];
        let (symbol, is_function) = (outline.name(item), item.kind == Kind::Function);
        let (module, name) = split_symbol(symbol)?;
        let is_entry_point =
            module == ModuleId::ROOT && outline.has_stage(item.tokens.start..item.keyword);
        Some(Global { symbol, module, name, is_function, is_entry_point })
    };
    let mut globals: Vec<_> = outlines.iter().filter_map(global).collect();
    globals.sort_by_key(|own| (!own.is_entry_point, own.is_function));
    globals
}

/// By symbol.
#[derive(Default)]
struct Names<'t> {
    in_text: HashMap<&'t str, String>,
    /// Functions have none.
    in_rust: HashMap<&'t str, String>,
}

impl<'t> Names<'t> {
    fn choose(globals: &[Global<'t>], outlines: &[&Outline<'t>], modules: &Modules<'_>) -> Self {
        let (mut names, mut taken) = (Self::default(), HashSet::new());
        let captured = captured(outlines);
        let words = outlines.iter().flat_map(|outline| outline.words(0..outline.len()));
        let words: HashSet<_> = words.chain(globals.iter().map(|own| own.name)).collect();
        let mut counts: HashMap<_, u32> = HashMap::new();
        for own in globals.iter().filter(|own| !own.is_function) {
            *counts.entry(own.name).or_default() += 1;
        }
        for own in globals {
            if names.in_text.contains_key(own.symbol) {
                // A second declaration of it, which naga will point at.
                continue;
            }
            // No import is preferred to another, so that their order cannot change a name.
            let gives_way = own.module != ModuleId::ROOT
                && counts.get(own.name).is_some_and(|count| *count > 1);
            let is_safe = own.is_entry_point
                || !captured.contains(own.symbol) && !captured.contains(own.name);
            let name = match is_safe && !gives_way && !taken.contains(own.name) {
                true => own.name.to_string(),
                false => {
                    qualified(own, modules, |name| taken.contains(name) || words.contains(name))
                }
            };
            if !own.is_function {
                names
                    .in_rust
                    .insert(own.symbol, if gives_way { name.clone() } else { own.name.into() });
            }
            taken.insert(name.clone());
            names.in_text.insert(own.symbol, name);
        }
        names
    }
}

/// The symbols whose names a local would hide, and the words that no item may take because they
/// mean something predeclared, or nothing.
fn captured<'t>(outlines: &[&Outline<'t>]) -> HashSet<&'t str> {
    let mut captured = HashSet::new();
    for outline in outlines {
        let item = &outline.items[0];
        let words: Vec<_> = outline.words(item.tokens.clone()).zip(roles(outline, item)).collect();
        let with = |role| words.iter().filter(move |own| own.1 == role).map(|own| own.0);
        let locals: HashSet<_> = with(Role::Local).collect();
        let is_captured =
            |word: &&str| split_symbol(word).is_none_or(|(_, name)| locals.contains(name));
        captured.extend(with(Role::Outer).filter(is_captured));
    }
    captured
}

/// Its file's stem and its name, numbered if need be.
fn qualified(own: &Global<'_>, modules: &Modules<'_>, is_taken: impl Fn(&str) -> bool) -> String {
    let path = modules.source(own.module).path;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
    let stem = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let base = format!("{}_{}", if stem.is_empty() { "module" } else { &stem }, own.name);
    let (mut name, mut number) = (base.clone(), 1);
    while is_taken(&name) {
        number += 1;
        name = format!("{base}_{number}");
    }
    name
}
