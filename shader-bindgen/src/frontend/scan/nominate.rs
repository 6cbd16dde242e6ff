//! Which names are worth asking the compiler about.

use super::{
    expressions::{
        Expansion, Expressions, Named, is_matrix, is_vector, possible_words, scalar_type,
    },
    macros::{Defined, Macro, Mark},
    outline::{Initialized, Outline},
    pieces::Definition,
    preprocess::{Expanded, ModuleId, Run},
    syntax::Syntax,
    types::Place,
};
use std::{collections::HashMap, sync::Arc};

/// A declaration or `#define` that may give a name a scalar value.
#[derive(Clone, Default)]
pub(crate) struct Nominee {
    pub name: String,
    pub comment: Vec<String>,
    pub module: ModuleId,
    /// For a macro, its text. That is empty if only the compiler knows it.
    pub macro_body: Option<String>,
    /// `None` if it is certainly live.
    pub mark: Option<Mark>,
}

/// A `#define` that looks like a constant of any shape.
pub(crate) struct ConstantMacro {
    pub definition: Arc<Definition>,
    pub place: Place,
    pub expansion: Expansion,
    /// It is the last of several definitions that certainly differ.
    pub is_redefined: bool,
}

#[derive(Default)]
pub(super) struct Nominated {
    pub nominees: Vec<Nominee>,
    pub macros: Vec<ConstantMacro>,
    /// Of all constants and plain macros.
    pub names: Vec<String>,
}

pub(super) fn nominate(
    expanded: &Expanded,
    outlines: &[(&[Run], Arc<Outline>)],
    syntax: &Syntax,
) -> Nominated {
    let mut nominator =
        Nominator { expanded, syntax, found: Nominated::default(), scalars: Vec::new() };
    for (runs, outline) in outlines {
        for variable in &outline.initialized {
            let is_struct =
                |name: &str| outlines.iter().any(|(_, o)| o.declared.contains_key(name));
            nominator.variable(variable, &runs[variable.run], &is_struct);
        }
    }
    let (source_macros, mut named) = (&expanded.macros[ModuleId::SOURCE.0], named(outlines));
    named.extend(nominator.scalars.iter().map(|name| (*name, Named::Scalar)));
    let expressions = &mut Expressions::new(source_macros, named);
    let mut macros: Vec<_> = source_macros.by_name.iter().collect();
    macros.sort_by_key(|(name, found)| (found.history.first().map(|first| first.position), *name));
    for (name, found) in macros.into_iter().filter(|(_, found)| found.may_be_defined()) {
        nominator.plain_macro(name, found, expressions);
    }
    nominator.found
}

struct Nominator<'a> {
    expanded: &'a Expanded,
    syntax: &'a Syntax,
    found: Nominated,
    /// The names of the scalar constants so far.
    scalars: Vec<&'a str>,
}

impl<'a> Nominator<'a> {
    fn variable(&mut self, variable: &'a Initialized, run: &Run, is_struct: &dyn Fn(&str) -> bool) {
        let words =
            possible_words(&variable.declared.type_words, &self.expanded.macros[run.module.0]);
        let has = |word| words.contains(word);
        let is_static = has("static") || !self.syntax.constants_are_static;
        if !(has("const") && is_static || has("constexpr")) {
            return;
        }
        self.found.names.push(variable.name.clone());
        let type_name = variable.declared.type_words.last().map_or("", String::as_str);
        let is_aggregate =
            scalar_type(type_name).is_none() && (is_vector(type_name) || is_struct(type_name));
        if variable.is_array || is_aggregate || has("vector") || has("matrix") || has("array") {
            return;
        }
        self.scalars.push(&variable.name);
        let file = &self.expanded.files[run.file];
        let offset = file.tokens[file.code(run.piece).tokens.start].text.start;
        self.found.nominees.push(Nominee {
            name: variable.name.clone(),
            comment: variable.declared.comment.clone(),
            module: run.module,
            macro_body: None,
            mark: (!run.is_certain).then_some(Mark { file: run.file, offset }),
        });
    }

    fn plain_macro(&mut self, name: &str, found: &'a Macro, expressions: &mut Expressions<'a>) {
        let in_source = found.history.iter().any(|defined| defined.position.is_some());
        let is_mentioned = || self.expanded.files.iter().any(|file| file.mentions(name));
        let is_plain = found.history.iter().any(|defined| defined.definition.parameters.is_none());
        if !is_plain || !(in_source || is_mentioned()) {
            return;
        }
        self.found.names.push(name.into());
        let is_redefined = found.is_surely_redefined();
        let earlier = if is_redefined { found.history.len() - 1 } else { 0 };
        for &Defined { ref definition, file, mark, position } in &found.history[earlier..] {
            let is_plain = definition.parameters.is_none();
            let Some(mut expansion) = is_plain.then(|| expressions.expansion(definition)).flatten()
            else {
                continue;
            };
            if !(is_redefined || expansion.names_redefined || expansion.is_composite) {
                self.found.nominees.push(Nominee {
                    name: name.into(),
                    comment: definition.comment.clone(),
                    module: ModuleId::SOURCE,
                    macro_body: Some(definition.body.join(" ")),
                    mark,
                });
            }
            // No source declares one from the command line, so none is missed.
            expansion.is_doubtful |= position.is_none();
            let (definition, place) =
                (definition.clone(), Place { file, mark, ..Place::default() });
            self.found.macros.push(ConstantMacro { definition, place, expansion, is_redefined });
        }
    }
}

/// What the names of constants and of their scopes stand for.
fn named<'a>(outlines: &'a [(&[Run], Arc<Outline>)]) -> HashMap<&'a str, Named> {
    let mut named = HashMap::new();
    for types in outlines.iter().map(|(_, outline)| &outline.types) {
        for found in &types.enums {
            let scopes = found.scope.iter().chain(&found.name);
            named.extend(scopes.map(|scope| (scope.as_str(), Named::Scope)));
            named.extend(found.values.iter().map(|value| (&*value.name, Named::Scalar)));
        }
        for found in &types.constants {
            named.extend(found.scope.iter().map(|scope| (scope.as_str(), Named::Scope)));
            let kind = match found.is_scalar {
                true => Named::Scalar,
                false if is_matrix(found.ty.last()) => Named::Matrix,
                false => Named::Composite,
            };
            named.insert(&*found.name, kind);
        }
    }
    named
}
