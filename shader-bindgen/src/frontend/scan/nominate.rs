//! Which macros are worth asking the compiler about.

use super::{
    expressions::{Expansion, Expressions, Named},
    macros::{Defined, Macros},
    pieces::Definition,
    sources::SourceFile,
    types::{Place, ScannedTypes, is_matrix},
};
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

/// A `#define` that looks like a constant of any shape.
pub(crate) struct ConstantMacro {
    pub definition: Arc<Definition>,
    pub place: Place,
    pub expansion: Expansion,
    /// It is the last of several definitions that certainly differ.
    pub is_redefined: bool,
}

/// Those of the source's own module, in their order, and the names of all that have no parameters.
pub(super) fn constant_macros(
    macros: &Macros,
    types: &ScannedTypes,
    files: &[SourceFile],
) -> (Vec<ConstantMacro>, Vec<String>) {
    let mut live: Vec<_> =
        macros.by_name.iter().filter(|(_, found)| found.may_be_defined()).collect();
    if live.is_empty() {
        return Default::default();
    }
    live.sort_by_cached_key(|(name, found)| {
        (found.history.first().map(|first| first.position), *name)
    });
    let mut expressions = Expressions::new(macros, named(types));
    let mut constants = Vec::new();
    let mut names = Vec::new();
    for (name, found) in live {
        let is_plain = |defined: &&Defined| defined.definition.parameters.is_none();
        let is_in_source = found.history.iter().any(|defined| defined.position.is_some());
        let is_relevant = is_in_source || files.iter().any(|file| file.mentions(name));
        if !is_relevant || !found.history.iter().any(|defined| is_plain(&defined)) {
            continue;
        }
        names.push(name.clone());
        let is_redefined = found.is_surely_redefined();
        let earlier = if is_redefined { found.history.len() - 1 } else { 0 };
        for defined in found.history[earlier..].iter().filter(is_plain) {
            let Some(mut expansion) = expressions.expansion(&defined.definition) else { continue };
            // No source declares one from the command line, so none is missed.
            expansion.is_doubtful |= defined.position.is_none();
            let definition = defined.definition.clone();
            let place = Place { file: defined.file, mark: defined.mark, ..Place::default() };
            constants.push(ConstantMacro { definition, place, expansion, is_redefined });
        }
    }
    (constants, names)
}

/// What the names of constants and of their scopes stand for.
fn named(types: &ScannedTypes) -> HashMap<&str, Named> {
    let structs = types.all(|outline| &outline.structs);
    let structs: HashSet<_> = structs.filter_map(|(found, _)| found.path.last()).collect();
    let mut named = HashMap::new();
    for (found, _) in types.all(|outline| &outline.enums) {
        let scopes = found.scope.iter().chain(&found.name);
        named.extend(scopes.map(|scope| (scope.as_str(), Named::Scope)));
        named.extend(found.values.iter().map(|value| (&*value.name, Named::Scalar)));
    }
    for (found, _) in types.all(|outline| &outline.constants) {
        named.extend(found.scope.iter().map(|scope| (scope.as_str(), Named::Scope)));
        let ty = &found.ty;
        let has_parts = || {
            found.is_array
                || ty.is_numbers()
                || !ty.arguments.is_empty()
                || ty.path.last().is_some_and(|name| structs.contains(name))
        };
        let kind = if found.is_scalar || !has_parts() {
            Named::Scalar
        } else if is_matrix(ty.last()) {
            Named::Matrix
        } else {
            Named::Composite
        };
        named.insert(&*found.name, kind);
    }
    named
}
