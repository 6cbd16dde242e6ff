//! Which names are worth asking the compiler about, and what is certain of them without one.

use super::{
    evaluate::{Number, evaluate, scalar_type},
    expressions::{Expansion, Expressions, Named, is_matrix, is_vector, possible_words},
    macros::{Defined, Macro, Mark, expand},
    outline::{Initialized, Outline},
    pieces::Definition,
    preprocess::{Expanded, ModuleId, Run},
    syntax::Syntax,
    types::Place,
};
use spirv_reflect_core::{Scalar, Value};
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
    /// What every compiler would answer, where that is beyond doubt.
    pub certain: Option<(Scalar, Value)>,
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
    let (found, values) = Default::default();
    let mut nominator = Nominator { expanded, syntax, found, values };
    for (runs, outline) in outlines {
        for variable in &outline.initialized {
            let is_struct =
                |name: &str| outlines.iter().any(|(_, o)| o.declared.contains_key(name));
            nominator.variable(variable, &runs[variable.run], &is_struct);
        }
    }
    let (source_macros, mut named) = (&expanded.macros[ModuleId::SOURCE.0], named(outlines));
    named.extend(nominator.values.keys().map(|name| (*name, Named::Scalar)));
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
    /// The scalar constants so far, each with its module and its certain value.
    values: HashMap<&'a str, Vec<(ModuleId, Option<Number>)>>,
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
        let number = self.certain_variable(variable, run);
        self.values.entry(&variable.name).or_default().push((run.module, number));
        let file = &self.expanded.files[run.file];
        let offset = file.tokens[file.code(run.piece).tokens.start].text.start;
        self.found.nominees.push(Nominee {
            name: variable.name.clone(),
            comment: variable.declared.comment.clone(),
            module: run.module,
            macro_body: None,
            mark: (!run.is_certain).then_some(Mark { file: run.file, offset }),
            certain: number.and_then(Number::value),
        });
    }

    fn certain_variable(&self, variable: &Initialized, run: &Run) -> Option<Number> {
        const HARMLESS: [&str; 9] = [
            "const", "static", "public", "internal", "private", "export", "highp", "mediump",
            "lowp",
        ];
        let (type_name, qualifiers) = variable.declared.type_words.split_last()?;
        let macros = &self.expanded.macros[run.module.0];
        let is_plain = variable.is_certain
            && !variable.is_decorated
            && qualifiers.iter().all(|word| HARMLESS.contains(&word.as_str()))
            && !macros.by_name.contains_key(type_name);
        let values =
            self.readings(&variable.initializer, run.module, run.position).filter(|_| is_plain)?;
        let mut values = values.into_iter().map(|value| match scalar_type(type_name) {
            Some(scalar) => value.convert(scalar),
            None => (type_name == "const" && self.syntax.types_follow_names).then_some(value),
        });
        let first = values.next()?;
        first.filter(|_| values.all(|other| other == first))
    }

    /// An expression's value under each way of reading literals, at some place in a module.
    fn readings(
        &self,
        expression: &[String],
        module: ModuleId,
        position: usize,
    ) -> Option<Vec<Number>> {
        let macros = &self.expanded.macros[module.0];
        let tokens: Vec<_> = expression.iter().map(String::as_str).collect();
        let tokens = expand(&tokens, &|word| match macros.by_name.get(word) {
            Some(found) if found.history.iter().any(|old| old.position <= Some(position)) => {
                let definition =
                    found.sole_definition().filter(|sole| sole.parameters.is_none())?;
                Some(Some(&definition.body))
            }
            _ => (!macros.is_in_flags(word) || !word.starts_with(char::is_alphabetic))
                .then_some(None),
        })?;
        let constant = |name: &str| self.certain_constant(name, module);
        self.syntax
            .literals
            .iter()
            .map(|literals| evaluate(&tokens, *literals, &constant))
            .collect()
    }

    /// A module's own constant, or else one on which all other modules agree.
    fn certain_constant(&self, name: &str, module: ModuleId) -> Option<Number> {
        let all = self.values.get(name)?;
        let has_own = all.iter().any(|(owner, _)| *owner == module);
        let mut values = all.iter().filter(|(owner, _)| !has_own || *owner == module);
        let first = values.next()?.1;
        first.filter(|_| values.all(|(_, other)| *other == first))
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
                    certain: found.sole_definition().and_then(|sole| self.certain_macro(sole)),
                });
            }
            // No source declares one from the command line, so none is missed.
            expansion.is_doubtful |= position.is_none();
            let (definition, place) =
                (definition.clone(), Place { file, mark, ..Place::default() });
            self.found.macros.push(ConstantMacro { definition, place, expansion, is_redefined });
        }
    }

    /// A macro has no type of its own, so it is enough that its readings have the same bits.
    fn certain_macro(&self, definition: &Definition) -> Option<(Scalar, Value)> {
        let values = self.readings(&definition.body, ModuleId::SOURCE, usize::MAX)?;
        let (scalar, value) = values.first()?.value()?;
        let is_same = |other: &Number| other.convert(scalar) == values[0].convert(scalar);
        values.iter().all(is_same).then_some((scalar, value))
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
