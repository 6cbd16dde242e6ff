//! From any text to valid, distinct, stable Rust identifiers.
//!
//! Identifiers are ASCII, because rustc's lints against other scripts can only be allowed for a
//! whole crate. Which of two clashing names keeps the plain spelling depends on the names alone,
//! not on their order.

use std::{collections::HashSet, fmt::Write};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Case {
    Snake,
    Screaming,
    Camel,
}

/// Keywords of every edition that `r#` can escape.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// Keywords that `r#` cannot escape, and what generated code takes from the prelude.
const UNUSABLE: &[&str] = &[
    "crate",
    "self",
    "super",
    "Self",
    "Clone",
    "Copy",
    "Default",
    "Err",
    "From",
    "Into",
    "None",
    "Ok",
    "Option",
    "PartialEq",
    "Result",
    "Some",
];

pub(crate) fn is_keyword(name: &str) -> bool {
    KEYWORDS.binary_search(&name).is_ok()
}

/// The first of these names that is not empty.
pub(crate) fn first_named<const N: usize>(names: [&str; N]) -> &str {
    names.into_iter().find(|name| !name.is_empty()).unwrap_or_default()
}

fn ascii(name: &str) -> String {
    const ACCENTED: &str = "àáâãäåçèéêëìíîïñòóôõöøùúûüýÿ";
    const PLAIN: &[u8] = b"aaaaaaceeeeiiiinoooooouuuuyy";
    if name.is_ascii() {
        return name.into();
    }
    let mut out = String::new();
    for c in name.chars() {
        let lower = c.to_lowercase().next().unwrap_or(c);
        match ACCENTED.chars().position(|accented| accented == lower) {
            _ if c.is_ascii() => out.push(c),
            Some(index) if c == lower => out.push(PLAIN[index].into()),
            Some(index) => out.push(PLAIN[index].to_ascii_uppercase().into()),
            None if c == 'ß' => out.push_str("ss"),
            None if c.is_alphanumeric() => drop(write!(out, "_u{:04x}_", u32::from(c))),
            None => out.push('_'),
        }
    }
    out
}

/// A capital after a digit starts no word by itself. `heck` would make `tex2_d` of `tex2D`.
fn starts_word(bytes: &[u8], index: usize) -> bool {
    let previous = if index == 0 { b'_' } else { bytes[index - 1] };
    let next_is_lower = bytes.get(index + 1).is_some_and(u8::is_ascii_lowercase);
    !previous.is_ascii_alphanumeric()
        || bytes[index].is_ascii_uppercase() && (previous.is_ascii_lowercase() || next_is_lower)
}

impl Case {
    /// The name in this case. It may still be a keyword, or clash with another.
    pub fn convert(self, name: &str) -> String {
        let bytes = ascii(name).into_bytes();
        let mut out = String::new();
        for (index, byte) in bytes.iter().enumerate() {
            if !byte.is_ascii_alphanumeric() {
                continue;
            }
            let starts_word = starts_word(&bytes, index);
            let needs_underscore = match out.bytes().last() {
                None => byte.is_ascii_digit(),
                Some(last) if self == Case::Camel => {
                    starts_word && last.is_ascii_digit() && byte.is_ascii_digit()
                }
                Some(_) => starts_word,
            };
            if needs_underscore {
                out.push('_');
            }
            let is_upper = self == Case::Screaming || self == Case::Camel && starts_word;
            let letter =
                if is_upper { byte.to_ascii_uppercase() } else { byte.to_ascii_lowercase() };
            out.push(letter.into());
        }
        if out.is_empty() { self.convert("unnamed") } else { out }
    }
}

/// The names in use in one Rust namespace.
pub(crate) struct Namespace {
    case: Case,
    /// The names of generated items. Another that wants one gets a trailing underscore.
    reserved: Vec<&'static str>,
    /// `set0`, `set1` and so on are reserved too.
    has_sets: bool,
    taken: HashSet<String>,
}

impl Namespace {
    pub fn new(case: Case) -> Self {
        Self { case, reserved: Vec::new(), has_sets: false, taken: HashSet::new() }
    }

    /// For the modules at the top of the generated file, or for those in another module.
    pub fn of_modules(is_top: bool) -> Self {
        let mut modules = Self { has_sets: !is_top, ..Self::new(Case::Snake) };
        modules.reserve(&["support"]);
        modules.reserve(if is_top {
            &["types", "for_wgpu"]
        } else {
            &["for_ash", "for_sdl3", "for_wgpu"]
        });
        modules
    }

    pub fn reserve(&mut self, names: &[&'static str]) {
        self.reserved.extend(names);
    }

    fn is_reserved(&self, name: &str) -> bool {
        let is_set = || name.strip_prefix("set").is_some_and(|index| index.parse::<u32>().is_ok());
        self.reserved.contains(&name) || UNUSABLE.contains(&name) || self.has_sets && is_set()
    }

    fn wanted(&self, original: &str) -> String {
        let mut name = self.case.convert(original);
        if self.is_reserved(&name) {
            name.push('_');
        }
        name
    }

    pub fn has(&self, name: &str) -> bool {
        self.taken.contains(name) || self.is_reserved(name)
    }

    /// Takes the name only if it is free.
    pub fn take_if_free(&mut self, original: &str) -> Option<String> {
        let name = self.wanted(original);
        self.taken.insert(name.clone()).then_some(name)
    }

    /// Takes an identifier without converting it, numbered if need be.
    pub fn take_exact(&mut self, name: String) -> String {
        if self.taken.insert(name.clone()) { name } else { self.take(&name) }
    }

    pub fn take(&mut self, original: &str) -> String {
        self.take_all(&[original]).remove(0)
    }

    /// Gives each a name of its own. In a clash, one that needed no conversion wins, and the
    /// others are numbered in the order of their original spellings.
    pub fn take_all(&mut self, originals: &[impl AsRef<str>]) -> Vec<String> {
        let mut names: Vec<_> =
            originals.iter().map(|original| self.wanted(original.as_ref())).collect();
        let mut order: Vec<_> = (0..names.len()).collect();
        order.sort_by_key(|&index| {
            let name = &names[index];
            let original = originals[index].as_ref();
            (name, name.trim_end_matches('_') != original, original)
        });
        order.retain(|&index| !self.taken.insert(names[index].clone()));
        let mut base = String::new();
        let mut number = 1;
        for index in order {
            if names[index] != base {
                base = names[index].clone();
                number = 1;
            }
            let stem = base.trim_end_matches('_');
            let joint = if self.case == Case::Camel && !stem.ends_with(|c: char| c.is_ascii_digit())
            {
                ""
            } else {
                "_"
            };
            names[index] = loop {
                number += 1;
                let candidate = format!("{stem}{joint}{number}");
                if self.taken.insert(candidate.clone()) {
                    break candidate;
                }
            };
        }
        names
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_follow_rust() {
        for (original, snake, camel) in [
            ("fogColor", "fog_color", "FogColor"),
            ("UBOScene", "ubo_scene", "UboScene"),
            ("tex2D", "tex2d", "Tex2d"),
            ("$Global", "global", "Global"),
            ("_pad0", "pad0", "Pad0"),
            ("2d-blur", "_2d_blur", "_2dBlur"),
            ("größe", "grosse", "Grosse"),
            ("光", "u5149", "U5149"),
            ("_", "unnamed", "Unnamed"),
        ] {
            assert_eq!(
                (&*Case::Snake.convert(original), &*Case::Camel.convert(original)),
                (snake, camel)
            );
        }
    }

    #[test]
    fn clashes_do_not_depend_on_order() {
        let take = |originals: &[&str]| Namespace::new(Case::Snake).take_all(originals);
        assert_eq!(take(&["aB", "a_b", "a_b_2", "self"]), ["a_b_3", "a_b", "a_b_2", "self_"]);
        assert_eq!(take(&["self", "a_b_2", "a_b", "aB"]), ["self_", "a_b_2", "a_b", "a_b_3"]);
    }

    #[test]
    fn keywords_are_sorted_for_the_search() {
        assert!(KEYWORDS.is_sorted());
    }
}
