//! The macros of one module, and what conditions on them are certain to give.

use super::{conditions, lex::depth_change, lex::is_name, pieces::Definition, types::Mark};
use crate::hash::Hash;
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

/// One `#define` that may have been live, or a definition on the command line.
pub(super) struct Defined {
    pub definition: Arc<Definition>,
    /// An index into the scan's files.
    pub file: usize,
    /// `None` if it is certain.
    pub mark: Option<Mark>,
    /// How many runs of code came before it. `None` on the command line.
    pub position: Option<usize>,
}

#[derive(Default)]
pub(super) struct Macro {
    pub history: Vec<Defined>,
    is_defined: Option<bool>,
    /// What it may stand for now.
    pub candidates: Vec<Arc<Definition>>,
    /// It certainly stands for its only candidate.
    pub is_certain: bool,
}

impl Macro {
    pub fn is_surely_redefined(&self) -> bool {
        let certain = self.history.iter().filter(|defined| defined.mark.is_none());
        let mut bodies = certain.map(|defined| &defined.definition.body);
        bodies.next().is_some_and(|first| bodies.any(|body| body != first))
    }

    pub fn may_declare(&self) -> bool {
        self.candidates.iter().any(|definition| definition.may_declare)
    }

    pub fn may_be_defined(&self) -> bool {
        self.is_defined != Some(false)
    }
}

#[derive(Default)]
pub(super) struct Macros {
    pub by_name: HashMap<String, Macro>,
    /// Flags of the compiler that we do not read. Any name in them may be a macro.
    unread_flags: Vec<String>,
    missed_a_file: bool,
    /// Some macro joins tokens with `##`, so that a value may become part of a name.
    pub has_pasting: bool,
    /// Some macro leaves a bracket open, or closes one that it has not opened.
    pub has_unbalanced: bool,
    /// Of all that has happened to the macros that may declare something, if there are any.
    declaring_hash: Option<Hash>,
    /// The same for all macros.
    whole_hash: u64,
}

impl Macros {
    pub fn new(unread_flags: Vec<String>) -> Self {
        Self { unread_flags, ..Self::default() }
    }

    /// The names that may stand for one thing at the end of the module, and for another before it.
    pub fn changing_names(&self) -> HashSet<&str> {
        let is_redefined = |found: &Macro| {
            let mut bodies = found.history.iter().map(|defined| &defined.definition.body);
            // Definitions that are all under conditions are taken for alternatives.
            found.history.iter().any(|defined| defined.mark.is_none())
                && bodies.next().is_some_and(|first| bodies.any(|body| body != first))
        };
        let redefined = self.by_name.iter().filter(|(_, found)| is_redefined(found));
        let mut names: HashSet<_> = redefined.map(|(name, _)| name.as_str()).collect();
        let mut count = 0;
        while names.len() > count {
            count = names.len();
            for (name, found) in &self.by_name {
                let mut words = found.history.iter().flat_map(|defined| &defined.definition.body);
                if words.any(|word| names.contains(word.as_str())) {
                    names.insert(name);
                }
            }
        }
        names
    }

    pub fn is_in_flags(&self, name: &str) -> bool {
        self.unread_flags.iter().any(|flag| flag.contains(name))
    }

    pub fn define(&mut self, defined: Defined) {
        let definition = defined.definition.clone();
        let is_certain = defined.mark.is_none();
        if definition.may_declare {
            let body = &definition.body;
            self.has_pasting |= body.iter().any(|token| token == "##");
            self.has_unbalanced |= body.iter().map(|token| depth_change(token)).sum::<i32>() != 0;
        }
        let found = self.by_name.entry(definition.name.clone()).or_default();
        let declares = definition.may_declare || found.may_declare();
        let event = definition.hash ^ u64::from(is_certain);
        found.is_defined = (is_certain || found.is_defined == Some(true)).then_some(true);
        found.is_certain = is_certain;
        if is_certain {
            found.candidates.clear();
        }
        found.candidates.push(definition);
        found.history.push(defined);
        self.note(event, declares);
    }

    pub fn undefine(&mut self, name: &str, is_certain: bool) {
        let is_undefined = is_certain || self.is_defined(name) == Some(false);
        let found = self.by_name.entry(name.into()).or_default();
        let declares = found.may_declare();
        found.is_defined = is_undefined.then_some(false);
        found.is_certain = false;
        if is_certain {
            found.candidates.clear();
        }
        self.note(Hash::NEW.add(name.as_bytes()).0 ^ u64::from(is_certain), declares);
    }

    /// After a file that we could not read, any name may be a macro. If the compiler is certain
    /// to have read it, it may also have changed those that we know.
    pub fn miss_a_file(&mut self, is_certain: bool) {
        self.missed_a_file = true;
        if is_certain {
            for found in self.by_name.values_mut() {
                found.is_defined = None;
                found.is_certain = false;
            }
            self.note(0, self.declaring_hash.is_some());
        }
    }

    fn note(&mut self, event: u64, declares: bool) {
        self.whole_hash = Hash(self.whole_hash).add_number(event).0;
        if declares {
            self.declaring_hash = Some(self.declaring_hash.unwrap_or(Hash::NEW).add_number(event));
        }
    }

    /// The same wherever some code would expand alike. `None` if there is nothing to expand.
    pub fn state(&self) -> Option<u64> {
        let declaring = self.declaring_hash?;
        Some(if self.has_pasting { self.whole_hash } else { declaring.0 })
    }

    /// `None` if that depends on the compiler.
    pub fn is_defined(&self, name: &str) -> Option<bool> {
        match self.by_name.get(name) {
            Some(found) => found.is_defined,
            None if self.missed_a_file || self.is_in_flags(name) || may_be_predefined(name) => None,
            None => Some(false),
        }
    }

    /// What a macro without parameters is certain to stand for now.
    pub fn body(&self, name: &str) -> Option<&[String]> {
        let current =
            self.by_name.get(name).filter(|found| found.is_certain)?.candidates.first()?;
        current.parameters.is_none().then_some(&current.body)
    }

    /// Whether the condition of an `#if` holds. `None` if that depends on the compiler.
    pub fn holds(&self, condition: &[String]) -> Option<bool> {
        let words: Vec<_> = condition.iter().map(String::as_str).collect();
        let mut rest = &words[..];
        let mut tokens = Vec::new();
        while let [first, after @ ..] = rest {
            rest = after;
            tokens.push(match (*first, after) {
                ("defined", ["(", name, ")", later @ ..] | [name, later @ ..]) => {
                    rest = later;
                    if self.is_defined(name)? { "1" } else { "0" }
                }
                (other, _) => other,
            });
        }
        conditions::holds(&self.expand(&tokens)?)
    }

    /// Replaces macros without parameters, and other names by 0. Gives up on doubt, and on
    /// anything long or circular.
    fn expand<'a>(&'a self, tokens: &[&'a str]) -> Option<Vec<&'a str>> {
        let mut pending: Vec<&str> = tokens.iter().rev().copied().collect();
        let mut expanded = Vec::new();
        for _ in 0..1024 {
            match pending.pop() {
                None => return Some(expanded),
                // To DXC `true` is 1, and to the others a name like any other.
                Some("true") => return None,
                Some(name) if is_name(name) => match self.is_defined(name)? {
                    true => pending.extend(self.body(name)?.iter().rev().map(String::as_str)),
                    false => expanded.push("0"),
                },
                Some(token) => expanded.push(token),
            }
        }
        None
    }
}

/// Compilers define names such as `__HLSL_VERSION`, but no guard such as `__LIGHT_H__`.
fn may_be_predefined(name: &str) -> bool {
    const STARTS: &str =
        "hlsl spirv slang shader version target dxc line file counter clang llvm has_ stdc gnuc";
    let reserved = name.strip_prefix("__").map(str::to_ascii_lowercase);
    name == "VULKAN"
        || name.starts_with("GL_")
        || name.starts_with("SLANG_")
        || reserved.is_some_and(|name| STARTS.split(' ').any(|start| name.starts_with(start)))
}
