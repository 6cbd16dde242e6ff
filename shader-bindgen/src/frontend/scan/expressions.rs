//! Which macros look like constant expressions. Each that does not compile costs one more run of
//! the compiler.

use super::{
    lex::is_name,
    macros::Macros,
    pieces::{Definition, has_expression_shape},
    types::{is_matrix, is_vector, scalar_type},
};
use std::collections::HashMap;

/// The most tokens that a constant's macro may expand to.
pub(crate) const MOST_MACRO_TOKENS: usize = 100_000;

/// The longest chain of macros that a constant may go through.
pub(crate) const LONGEST_MACRO_CHAIN: usize = 1024;

/// What a name stands for, if it is no macro.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Named {
    /// A scalar constant or an enum's value.
    Scalar,
    Matrix,
    /// A constant vector, array or struct.
    Composite,
    /// A namespace, an enum, or a struct with constants.
    Scope,
}

/// What a macro expands to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Expansion {
    /// About how many tokens.
    size: usize,
    /// The length of its longest chain of macros.
    depth: usize,
    /// Its value need not be a scalar.
    pub is_composite: bool,
    pub has_matrix: bool,
    /// It has a word that only the compiler knows, and that need not be a constant.
    pub is_doubtful: bool,
    /// It names a macro that is certainly defined again with another text.
    pub names_redefined: bool,
}

impl Expansion {
    fn of(named: Named) -> Self {
        let has_matrix = named == Named::Matrix;
        Self {
            is_composite: has_matrix || named == Named::Composite,
            has_matrix,
            ..Self::default()
        }
    }

    /// Whether it is too much to ask a compiler about.
    pub(super) fn is_oversized(self) -> bool {
        self.size > MOST_MACRO_TOKENS || self.depth > LONGEST_MACRO_CHAIN
    }

    fn and(self, other: Self) -> Self {
        Self {
            size: self.size.saturating_add(other.size),
            depth: self.depth.max(other.depth),
            is_composite: self.is_composite || other.is_composite,
            has_matrix: self.has_matrix || other.has_matrix,
            is_doubtful: self.is_doubtful || other.is_doubtful,
            names_redefined: self.names_redefined || other.names_redefined,
        }
    }
}

pub(super) struct Expressions<'a> {
    macros: &'a Macros,
    named: HashMap<&'a str, Named>,
    /// Of each macro looked at.
    expansions: HashMap<&'a str, Option<Expansion>>,
}

impl<'a> Expressions<'a> {
    pub fn new(macros: &'a Macros, named: HashMap<&'a str, Named>) -> Self {
        Self { macros, named, expansions: HashMap::new() }
    }

    /// `None` unless it looks like a constant expression.
    pub fn expansion(&mut self, definition: &'a Definition) -> Option<Expansion> {
        if !has_expression_shape(&definition.body) {
            return None;
        }
        self.look_at_macros(&definition.body);
        self.of_definition(definition)
    }

    /// Fills `expansions` from the innermost macro outwards. A chain may be too long to recurse on.
    fn look_at_macros(&mut self, words: &'a [String]) {
        let mut pending: Vec<_> = words.iter().map(|word| (word.as_str(), false)).collect();
        while let Some((name, has_its_parts)) = pending.pop() {
            let Some(found) = self.macros.by_name.get(name) else { continue };
            let definitions = found.history.iter().map(|defined| &*defined.definition);
            if has_its_parts {
                let all = definitions.filter_map(|definition| self.of_definition(definition));
                let widest = all.reduce(|a, b| Expansion { size: a.size.max(b.size), ..a.and(b) });
                let names_redefined = found.is_surely_redefined();
                let itself = Expansion { names_redefined, ..Expansion::default() };
                self.expansions.insert(name, widest.map(|widest| widest.and(itself)));
            } else if !self.expansions.contains_key(name) {
                // A macro that leads back to itself finds this, and is no constant.
                self.expansions.insert(name, None);
                pending.push((name, true));
                let parts = definitions.flat_map(|definition| &definition.body);
                pending.extend(parts.map(|word| (word.as_str(), false)));
            }
        }
    }

    fn of_definition(&self, definition: &'a Definition) -> Option<Expansion> {
        let body = &definition.body;
        let parameters = definition.parameters.as_deref().unwrap_or_default();
        if !has_expression_shape(body) {
            return None;
        }
        let mut all = Expansion { size: body.len(), ..Expansion::default() };
        let mut factor = 1_usize;
        for (at, word) in body.iter().enumerate().filter(|(_, word)| !parameters.contains(word)) {
            let (part, copies) = match self.word(&body[..at], word, &body[at + 1..]) {
                Some(part) => (part, 1),
                None => self.inner_macro(word, is_next(&body[at + 1..], "("))?,
            };
            all = all.and(part);
            factor = factor.saturating_mul(copies);
        }
        Some(Expansion { size: all.size.saturating_mul(factor), depth: all.depth + 1, ..all })
    }

    /// `None` for a word that must be a macro to be part of a constant.
    fn word(&self, before: &[String], word: &'a String, after: &[String]) -> Option<Expansion> {
        let is_plain = !is_name(word)
            || matches!(word.as_str(), "true" | "false" | "sizeof")
            || before.ends_with(&["sizeof".into(), "(".into()])
            || is_next(after, "(") && FOLDED_FUNCTIONS.split(' ').any(|name| name == word);
        let is_lane = |lane: &String| lane.len() == 1 && "xyzwrgba".contains(lane.as_str());
        let named = match self.named.get(word.as_str()) {
            _ if is_plain => Named::Scalar,
            Some(Named::Composite) if matches!(after, [dot, lane, ..] if dot == "." && is_lane(lane)) => {
                Named::Scalar
            }
            Some(Named::Scope) if after.is_empty() => return None,
            Some(named) => *named,
            None if before.last().is_some_and(|dot| dot == ".") => Named::Scalar,
            None => self.type_of(word).filter(|_| !after.is_empty())?,
        };
        Some(Expansion::of(named))
    }

    /// The macro that a word names, and how often it repeats an argument.
    fn inner_macro(&self, name: &str, is_called: bool) -> Option<(Expansion, usize)> {
        let Some(found) = self.macros.by_name.get(name) else {
            // The compiler's own macros stay the same, unlike its line numbers.
            let is_possible = self.macros.is_defined(name).is_none() && name != "__LINE__";
            return is_possible
                .then_some((Expansion { size: 1, is_doubtful: true, ..Expansion::default() }, 1));
        };
        let definitions = || found.history.iter().map(|defined| &*defined.definition);
        if !is_called && definitions().all(|definition| definition.parameters.is_some()) {
            return None;
        }
        let uses = |definition: &'a Definition| {
            let count =
                |parameter| definition.body.iter().filter(|word| *word == parameter).count();
            definition.parameters.iter().flatten().map(count).max()
        };
        Some((
            (*self.expansions.get(name)?)?,
            definitions().filter_map(uses).max().unwrap_or(1).max(1),
        ))
    }

    /// What a value is whose type this word names, perhaps as a macro.
    fn type_of(&self, word: &'a str) -> Option<Named> {
        let words = self.possible_words(word)?;
        let of_type = |word: &&str| match *word {
            _ if is_matrix(word) => Some(Named::Matrix),
            _ if is_vector(word) => Some(Named::Composite),
            _ => (scalar_type(word).is_some()
                || OTHER_SCALARS.split(' ').any(|name| name == *word))
            .then_some(Named::Scalar),
        };
        words
            .into_iter()
            .filter_map(|word| of_type(&word))
            .max_by_key(|named| *named != Named::Scalar)
    }

    /// A word and all that it may stand for. `None` if that is more than the name of a type.
    fn possible_words(&self, word: &'a str) -> Option<Vec<&'a str>> {
        const MOST_WORDS: usize = 3;
        let mut words = Vec::new();
        let mut pending = vec![word];
        while let Some(word) = pending.pop() {
            if words.contains(&word) {
                continue;
            }
            if word == "(" || words.len() == MOST_WORDS {
                return None;
            }
            words.push(word);
            for defined in self.macros.by_name.get(word).iter().flat_map(|found| &found.history) {
                pending.extend(defined.definition.body.iter().map(String::as_str));
            }
        }
        Some(words)
    }
}

fn is_next(after: &[String], token: &str) -> bool {
    after.first().is_some_and(|next| next == token)
}

/// Scalar types whose width only a compiler knows, or that few have.
const OTHER_SCALARS: &str =
    "int8_t uint8_t int16_t uint16_t float16_t half dword min16int min16uint min16float";

/// Functions of which some compiler folds calls.
const FOLDED_FUNCTIONS: &str = "abs acos asfloat asin asint asuint atan atan2 ceil clamp cos cross \
    degrees distance dot exp exp2 floatBitsToInt floatBitsToUint floor frac fract intBitsToFloat \
    inversesqrt length lerp log log2 max min mix mod normalize pow radians round rsqrt sign sin \
    sqrt tan trunc uintBitsToFloat";
