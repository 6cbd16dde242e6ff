//! Which macros look like constant expressions. Each that does not compile costs one more run of
//! the compiler.

use super::{
    macros::Macros,
    pieces::{Definition, depth_change},
};
use spirv_reflect_core::{Scalar, ScalarKind};
use std::collections::{HashMap, HashSet};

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

    fn and(self, other: Self) -> Self {
        Self {
            size: self.size + other.size,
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
        self.nested(definition, 0)
    }

    fn nested(&mut self, definition: &'a Definition, depth: u32) -> Option<Expansion> {
        const LONGEST: usize = 100_000;
        let (body, parameters) =
            (&definition.body, definition.parameters.as_deref().unwrap_or_default());
        if depth > 64 || !has_expression_shape(body) {
            return None;
        }
        let (mut all, mut factor) =
            (Expansion { size: body.len(), ..Expansion::default() }, 1_usize);
        for (at, word) in body.iter().enumerate().filter(|(_, word)| !parameters.contains(word)) {
            let (own, copies) = match self.word(&body[..at], word, &body[at + 1..]) {
                Some(own) => (own, 1),
                None => self.inner_macro(word, is_next(&body[at + 1..], "("), depth)?,
            };
            (all, factor) = (all.and(own), factor.checked_mul(copies)?);
        }
        let size = all.size.checked_mul(factor).filter(|size| *size <= LONGEST)?;
        Some(Expansion { size, ..all })
    }

    /// `None` for a word that must be a macro to be part of a constant.
    fn word(&self, before: &[String], word: &'a String, after: &[String]) -> Option<Expansion> {
        let is_plain = !word.starts_with(|c: char| c.is_alphabetic() || c == '_')
            || matches!(word.as_str(), "true" | "false" | "sizeof")
            || before.ends_with(&["sizeof".into(), "(".into()])
            || is_next(after, "(") && FOLDED_FUNCTIONS.split(' ').any(|own| own == word);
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
    fn inner_macro(
        &mut self,
        name: &'a str,
        is_called: bool,
        depth: u32,
    ) -> Option<(Expansion, usize)> {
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
        if !self.expansions.contains_key(name) {
            self.expansions.insert(name, None);
            let all = definitions().filter_map(|inner| self.nested(inner, depth + 1));
            let widest = all.reduce(|a, b| Expansion { size: a.size.max(b.size), ..a.and(b) });
            let own =
                Expansion { names_redefined: found.is_surely_redefined(), ..Expansion::default() };
            self.expansions.insert(name, widest.map(|widest| widest.and(own)));
        }
        let uses = |definition: &'a Definition| {
            let count =
                |parameter| definition.body.iter().filter(|word| *word == parameter).count();
            definition.parameters.iter().flatten().map(count).max()
        };
        Some((self.expansions[name]?, definitions().filter_map(uses).max().unwrap_or(1).max(1)))
    }

    /// What a value is whose type this word names, perhaps as a macro.
    fn type_of(&self, word: &'a String) -> Option<Named> {
        let words = possible_words(std::slice::from_ref(word), self.macros);
        let of_type = |word: &&str| match *word {
            _ if is_matrix(word) => Some(Named::Matrix),
            _ if is_vector(word) => Some(Named::Composite),
            _ => (scalar_type(word).is_some() || OTHER_SCALARS.split(' ').any(|own| own == *word))
                .then_some(Named::Scalar),
        };
        // The words of a macro that makes a value, such as `vec3(1)`, name a type too.
        let is_type = words.len() <= 3 && !words.contains("(");
        words
            .iter()
            .filter_map(of_type)
            .max_by_key(|named| *named != Named::Scalar)
            .filter(|_| is_type)
    }
}

fn is_next(after: &[String], token: &str) -> bool {
    after.first().is_some_and(|next| next == token)
}

/// The scalar type that a word names in GLSL, HLSL, Slang or WGSL.
pub(super) fn scalar_type(word: &str) -> Option<Scalar> {
    let (kind, bits) = match word {
        "bool" => (ScalarKind::Bool, 32),
        "int" | "int32_t" | "i32" => (ScalarKind::Int, 32),
        "uint" | "uint32_t" | "u32" => (ScalarKind::Uint, 32),
        "int64_t" | "i64" => (ScalarKind::Int, 64),
        "uint64_t" | "u64" => (ScalarKind::Uint, 64),
        "float" | "float32_t" | "f32" => (ScalarKind::Float, 32),
        "double" | "float64_t" | "f64" => (ScalarKind::Float, 64),
        _ => return None,
    };
    Some(Scalar::new(kind, bits))
}

/// Scalar types whose width only a compiler knows, or that few have.
const OTHER_SCALARS: &str =
    "int8_t uint8_t int16_t uint16_t float16_t half dword min16int min16uint min16float";

/// Functions of which some compiler folds calls.
const FOLDED_FUNCTIONS: &str = "abs acos asfloat asin asint asuint atan atan2 ceil clamp cos cross \
    degrees distance dot exp exp2 floatBitsToInt floatBitsToUint floor frac fract intBitsToFloat \
    inversesqrt length lerp log log2 max min mix mod normalize pow radians round rsqrt sign sin \
    sqrt tan trunc uintBitsToFloat";

/// These words, and all that the macros among them may stand for.
pub(super) fn possible_words<'a>(words: &'a [String], macros: &'a Macros) -> HashSet<&'a str> {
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

/// As HLSL and Slang write one, such as `int2x3`.
pub(crate) fn is_matrix(type_name: &str) -> bool {
    type_name == "matrix"
        || is_vector(type_name) && matches!(type_name.as_bytes(), [.., b'x', b'1'..=b'4'])
}

fn has_expression_shape(body: &[String]) -> bool {
    const OPERATORS: &str = "+ - ~ ! ( ) [ ] * / % << >> < > <= >= == != & | ^ && || ? : :: .";
    let is_operand = |word: &str| word.contains(char::is_alphanumeric) && !word.starts_with('"');
    let (Some(first), Some(last)) = (body.first(), body.last()) else { return false };
    let step = |depth: i32, word: &String| {
        let is_allowed = is_operand(word)
            || word == "," && depth > 0
            || OPERATORS.split(' ').any(|own| own == word);
        Some(depth + depth_change(word)).filter(|depth| is_allowed && *depth >= 0)
    };
    (is_operand(first) || matches!(first.as_str(), "(" | "+" | "-" | "~" | "!"))
        && (is_operand(last) || matches!(last.as_str(), ")" | "]"))
        && !body.windows(2).any(|pair| is_operand(&pair[0]) && is_operand(&pair[1]))
        && body.iter().try_fold(0, step) == Some(0)
}
