//! Which names are worth asking the compiler about, and what is certain of them without one.

use super::{
    evaluate::{Number, evaluate, scalar_type},
    macros::{Macro, Macros, Mark, expand},
    outline::{Initialized, Outline},
    pieces::{Definition, depth_change},
    preprocess::{Expanded, ModuleId, Run},
    syntax::Syntax,
};
use spirv_reflect_core::{Scalar, Value};
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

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

/// Returns the nominees, and the names of all constants and plain macros.
pub(super) fn nominate(
    expanded: &Expanded,
    outlines: &[(&[Run], Arc<Outline>)],
    syntax: &Syntax,
) -> (Vec<Nominee>, Vec<String>) {
    let (nominees, names, values, sizes) = Default::default();
    let mut nominator = Nominator { expanded, syntax, nominees, names, values, sizes };
    for (runs, outline) in outlines {
        for variable in &outline.initialized {
            let is_struct =
                |name: &str| outlines.iter().any(|(_, o)| o.declared.contains_key(name));
            nominator.variable(variable, &runs[variable.run], &is_struct);
        }
    }
    let mut macros: Vec<_> = nominator.source_macros().by_name.iter().collect();
    macros.sort_by_key(|(name, found)| (found.history.first().map(|first| first.position), *name));
    for (name, found) in macros.into_iter().filter(|(_, found)| found.may_be_defined()) {
        nominator.plain_macro(name, found);
    }
    (nominator.nominees, nominator.names)
}

struct Nominator<'a> {
    expanded: &'a Expanded,
    syntax: &'a Syntax,
    nominees: Vec<Nominee>,
    names: Vec<String>,
    /// The scalar constants so far, each with its module and its certain value.
    values: HashMap<&'a str, Vec<(ModuleId, Option<Number>)>>,
    /// Of each macro looked at: about how long it expands to, if that is to an expression.
    sizes: HashMap<&'a str, Option<usize>>,
}

impl<'a> Nominator<'a> {
    fn source_macros(&self) -> &'a Macros {
        &self.expanded.macros[ModuleId::SOURCE.0]
    }

    fn variable(&mut self, variable: &'a Initialized, run: &Run, is_struct: &dyn Fn(&str) -> bool) {
        let words =
            possible_words(&variable.declared.type_words, &self.expanded.macros[run.module.0]);
        let has = |word| words.contains(word);
        let is_static = has("static") || !self.syntax.constants_are_static;
        if !(has("const") && is_static || has("constexpr")) {
            return;
        }
        self.names.push(variable.name.clone());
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
        self.nominees.push(Nominee {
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

    fn plain_macro(&mut self, name: &'a str, found: &'a Macro) {
        let in_source = found.history.iter().any(|defined| defined.position.is_some());
        let is_mentioned = || self.expanded.files.iter().any(|file| file.mentions(name));
        let is_plain = found.history.iter().any(|defined| defined.definition.parameters.is_none());
        if !is_plain || !(in_source || is_mentioned()) {
            return;
        }
        self.names.push(name.into());
        for defined in found.history.iter().filter(|_| !found.is_surely_redefined()) {
            let definition = &*defined.definition;
            if definition.parameters.is_none() && self.expression_size(definition, 0).is_some() {
                self.nominees.push(Nominee {
                    name: name.into(),
                    comment: definition.comment.clone(),
                    module: ModuleId::SOURCE,
                    macro_body: Some(definition.body.join(" ")),
                    mark: defined.mark,
                    certain: found.sole_definition().and_then(|sole| self.certain_macro(sole)),
                });
            }
        }
    }

    /// A macro has no type of its own, so it is enough that its readings have the same bits.
    fn certain_macro(&self, definition: &Definition) -> Option<(Scalar, Value)> {
        let values = self.readings(&definition.body, ModuleId::SOURCE, usize::MAX)?;
        let (scalar, value) = values.first()?.value()?;
        let is_same = |other: &Number| other.convert(scalar) == values[0].convert(scalar);
        values.iter().all(is_same).then_some((scalar, value))
    }

    /// About how many tokens a macro expands to, if they look like a constant expression.
    /// Each that does not compile costs one more run of the compiler.
    fn expression_size(&mut self, definition: &'a Definition, depth: u32) -> Option<usize> {
        const LONGEST: usize = 100_000;
        let (body, parameters) =
            (&definition.body, definition.parameters.as_deref().unwrap_or_default());
        if depth > 64 || !has_expression_shape(body) {
            return None;
        }
        let (mut size, mut factor) = (body.len(), 1_usize);
        for (at, word) in body.iter().enumerate() {
            let is_called = body.get(at + 1).is_some_and(|next| next == "(");
            let is_known = !word.starts_with(|c: char| c.is_alphabetic() || c == '_')
                || matches!(word.as_str(), "true" | "false")
                || parameters.contains(word)
                || self.values.contains_key(word.as_str())
                || self.is_part_of_scalar_path(body, at)
                || at + 1 < body.len() && self.is_type(word)
                || is_called && FOLDED_FUNCTIONS.split(' ').any(|function| function == word);
            if !is_known {
                let (inner_size, copies) = self.macro_size(word, is_called, depth)?;
                (size, factor) = (size + inner_size, factor.checked_mul(copies)?);
            }
        }
        size.checked_mul(factor).filter(|size| *size <= LONGEST)
    }

    /// Whether a word belongs to `SIZE.x`, where `SIZE` is a constant, or to `sizeof(T)`.
    fn is_part_of_scalar_path(&self, body: &[String], at: usize) -> bool {
        let words: Vec<_> = body[at.saturating_sub(2)..at].iter().map(String::as_str).collect();
        let is_lane = |word: &String| word.len() == 1 && "xyzwrgba".contains(word.as_str());
        match (&words[..], &body[at..]) {
            ([.., "."], [lane, ..]) => is_lane(lane),
            (_, [vector, dot, ..]) if dot == "." => self.names.contains(vector),
            (["sizeof", "("], _) => true,
            (_, [word, ..]) => word == "sizeof",
            _ => false,
        }
    }

    /// The size of the macro that a word names, and how often it repeats an argument.
    fn macro_size(&mut self, name: &'a str, is_called: bool, depth: u32) -> Option<(usize, usize)> {
        let macros = self.source_macros();
        let Some(found) = macros.by_name.get(name) else {
            // The compiler's own macros stay the same, unlike its line numbers.
            return (macros.is_defined(name).is_none() && name != "__LINE__").then_some((1, 1));
        };
        let definitions = || found.history.iter().map(|defined| &*defined.definition);
        if found.is_surely_redefined()
            || !is_called && definitions().all(|d| d.parameters.is_some())
        {
            return None;
        }
        if !self.sizes.contains_key(name) {
            self.sizes.insert(name, None);
            let size =
                definitions().filter_map(|inner| self.expression_size(inner, depth + 1)).max();
            self.sizes.insert(name, size);
        }
        let uses = |definition: &'a Definition| {
            let count =
                |parameter| definition.body.iter().filter(|word| *word == parameter).count();
            definition.parameters.iter().flatten().map(count).max()
        };
        Some((self.sizes[name]?, definitions().filter_map(uses).max().unwrap_or(1).max(1)))
    }

    fn is_type(&self, word: &'a String) -> bool {
        let words = possible_words(std::slice::from_ref(word), self.source_macros());
        let is_scalar = |word: &&str| {
            scalar_type(word).is_some() || OTHER_SCALARS.split(' ').any(|other| other == *word)
        };
        words.len() <= 3 && words.iter().any(is_scalar)
    }
}

/// Scalar types whose arithmetic only a compiler knows.
const OTHER_SCALARS: &str =
    "int8_t uint8_t int16_t uint16_t float16_t half dword min16int min16uint min16float";

/// Functions of which some compiler folds calls.
const FOLDED_FUNCTIONS: &str = "abs acos asfloat asin asint asuint atan atan2 ceil clamp cos \
    degrees exp exp2 floatBitsToInt floatBitsToUint floor frac fract intBitsToFloat inversesqrt \
    lerp log log2 max min mix mod pow radians round rsqrt sign sin sqrt tan trunc uintBitsToFloat";

/// These words, and all that the macros among them may stand for.
fn possible_words<'a>(words: &'a [String], macros: &'a Macros) -> HashSet<&'a str> {
    let (mut pending, mut found): (Vec<&String>, _) = (words.iter().collect(), HashSet::new());
    while let Some(word) = pending.pop() {
        if let (true, Some(inner)) = (found.insert(word.as_str()), macros.by_name.get(word)) {
            pending.extend(inner.history.iter().flat_map(|defined| &defined.definition.body));
        }
    }
    found
}

/// Such as `vec3`, `dmat4x2`, `float4x4` and `uint16_t2`.
pub(super) fn is_vector(type_name: &str) -> bool {
    let element = type_name.trim_end_matches(['1', '2', '3', '4', 'x']);
    let has_shape = element.len() < type_name.len();
    has_shape
        && (element.ends_with("vec")
            || element.ends_with("mat")
            || element == "half"
            || scalar_type(element).is_some())
}

fn has_expression_shape(body: &[String]) -> bool {
    const OPERATORS: &str = "+ - ~ ! ( ) * / % << >> < > <= >= == != & | ^ && || ? : .";
    let is_operand = |word: &str| word.contains(char::is_alphanumeric) && !word.starts_with('"');
    let (Some(first), Some(last)) = (body.first(), body.last()) else { return false };
    let step = |depth: i32, word: &String| {
        let is_allowed = is_operand(word)
            || word == "," && depth > 0
            || OPERATORS.split(' ').any(|own| own == word);
        Some(depth + depth_change(word)).filter(|depth| is_allowed && *depth >= 0)
    };
    (is_operand(first) || matches!(first.as_str(), "(" | "+" | "-" | "~" | "!"))
        && (is_operand(last) || last == ")")
        && !body.windows(2).any(|pair| is_operand(&pair[0]) && is_operand(&pair[1]))
        && body.iter().try_fold(0, step) == Some(0)
}
