//! Following `#include`, `#if` and `#define` as far as their outcome is certain.

use super::{
    SourceFile, Sources,
    evaluate::{Number, evaluate},
    lex::{self, Kind, Span, Syntax},
};
use std::{
    collections::BTreeMap,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

/// A source with its includes, less what conditions rule out.
#[derive(Default)]
pub(super) struct Expanded {
    pub files: Vec<Arc<SourceFile>>,
    pub runs: Vec<Run>,
    pub macros: BTreeMap<String, Macro>,
    pub pragma_stage: Option<String>,
    pub has_version: bool,
}

/// Consecutive tokens of one file.
pub(super) struct Run {
    pub file: usize,
    pub tokens: Range<usize>,
    /// No condition around them depends on the compiler.
    pub certain: bool,
}

#[derive(Clone, Default)]
pub(super) struct Macro {
    /// `None` once undefined, and for a macro with parameters.
    body: Option<Vec<String>>,
    defined: bool,
    /// Whether it is defined, and as what, is known at this point.
    certain: bool,
    /// It has meant more than one thing.
    varies: bool,
    pub comments: String,
    /// A source defines or mentions it; it is not just another shader's setting.
    pub in_source: bool,
}

impl Expanded {
    /// The value of an expression, with macros that never vary.
    pub fn value(&self, tokens: &[&str], name: &dyn Fn(&str) -> Option<Number>) -> Option<Number> {
        let mut expanded = Vec::new();
        self.expand(tokens, false, 0, &mut expanded)?;
        evaluate(&expanded, name)
    }

    fn expand<'a>(
        &'a self,
        tokens: &[&'a str],
        may_vary: bool,
        depth: u32,
        into: &mut Vec<&'a str>,
    ) -> Option<()> {
        for token in tokens {
            match self.macros.get(*token) {
                _ if depth > 32 || into.len() > 256 => return None,
                Some(found) if !found.certain || found.varies && !may_vary => return None,
                Some(found) if found.defined => {
                    let body = found
                        .body
                        .as_ref()
                        .filter(|body| !body.is_empty())?
                        .iter()
                        .map(|t| &**t)
                        .collect::<Vec<_>>();
                    self.expand(&body, may_vary, depth + 1, into)?;
                }
                _ => into.push(token),
            }
        }
        Some(())
    }
}

pub(super) fn preprocess(
    sources: &Sources,
    file: Arc<SourceFile>,
    syntax: &Syntax,
    include_dirs: &[PathBuf],
    defines: &[(String, String)],
) -> Expanded {
    let mut state = Preprocessor {
        sources,
        syntax,
        include_dirs,
        out: Expanded::default(),
        stack: Vec::new(),
        once: Vec::new(),
        includes_left: 4096,
        missed_a_file: false,
    };
    for (name, value) in defines {
        let body = lex::lex(value, syntax)
            .into_iter()
            .map(|span| value[span.text].into())
            .collect::<Vec<_>>();
        let defined = Macro { body: Some(body), defined: true, certain: true, ..Macro::default() };
        state.out.macros.insert(name.clone(), defined);
    }
    state.file(file, true);
    for (name, _) in defines {
        let mentions = |file: &Arc<SourceFile>| {
            file.tokens.iter().any(|span| file.text[span.text.clone()] == **name)
        };
        if state.out.files.iter().any(mentions) {
            state.out.macros.entry(name.clone()).or_default().in_source = true;
        }
    }
    state.out
}

struct Preprocessor<'a> {
    sources: &'a Sources,
    syntax: &'a Syntax,
    include_dirs: &'a [PathBuf],
    out: Expanded,
    /// The files being read, outermost first.
    stack: Vec<usize>,
    once: Vec<usize>,
    includes_left: u32,
    /// An include was not found, so any name may be a macro.
    missed_a_file: bool,
}

/// One `#if` and its branches. `None` stands for "depends on the compiler".
struct Condition {
    outer: Option<bool>,
    taken: Option<bool>,
}

fn both(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(false) || b == Some(false) { Some(false) } else { a.and(b) }
}

impl Preprocessor<'_> {
    fn file(&mut self, file: Arc<SourceFile>, certain: bool) {
        let known = self.out.files.iter().position(|known| Arc::ptr_eq(known, &file));
        let index = known.unwrap_or(self.out.files.len());
        if known.is_none() {
            self.out.files.push(file.clone());
        } else if self.stack.contains(&index) || self.once.contains(&index) {
            return;
        }
        self.stack.push(index);
        let tokens: &[Span] = &file.tokens;
        let (mut active, mut conditions) = (certain.then_some(true), Vec::new());
        let (mut start, mut at) = (0, 0);
        while at <= tokens.len() {
            let is_directive = at < tokens.len() && matches!(tokens[at].kind, Kind::Directive);
            let is_import = self.syntax.has_imports
                && tokens.get(at).is_some_and(|span| {
                    matches!(&file.text[span.text.clone()], "import" | "__include")
                });
            if at < tokens.len() && !is_directive && !is_import {
                at += 1;
                continue;
            }
            if active != Some(false) {
                self.out.runs.push(Run {
                    file: index,
                    tokens: start..at,
                    certain: active.is_some(),
                });
            }
            let is_end = |span: &Span| {
                if is_import {
                    &file.text[span.text.clone()] == ";"
                } else {
                    span.kind == Kind::DirectiveEnd
                }
            };
            let line = &tokens[at..tokens[at..]
                .iter()
                .position(is_end)
                .map_or(tokens.len(), |length| at + length)];
            let words =
                line.iter().skip(1).map(|span| &file.text[span.text.clone()]).collect::<Vec<_>>();
            if is_directive
                && !self.condition(&words, &mut active, &mut conditions)
                && active != Some(false)
            {
                self.directive(&file, line, &words, active.is_some());
            } else if is_import && active != Some(false) {
                self.import(&file, &words.concat(), active.is_some());
            }
            at += line.len() + 1;
            start = at;
        }
        self.stack.pop();
    }

    /// Handles the directive if it is one of the `#if` family.
    fn condition(
        &self,
        words: &[&str],
        active: &mut Option<bool>,
        conditions: &mut Vec<Condition>,
    ) -> bool {
        let holds = match words {
            ["ifdef", name, ..] => self.is_defined(name),
            ["ifndef", name, ..] => self.is_defined(name).map(|defined| !defined),
            ["if" | "elif", expression @ ..] => self.holds(expression),
            ["else", ..] => Some(true),
            ["endif", ..] => {
                *active = conditions.pop().map_or(*active, |condition| condition.outer);
                return true;
            }
            _ => return false,
        };
        if words[0].starts_with("if") {
            conditions.push(Condition { outer: *active, taken: Some(false) });
        }
        if let Some(condition) = conditions.last_mut() {
            let untaken = condition.taken.map(|taken| !taken);
            *active = both(condition.outer, both(untaken, holds));
            condition.taken = both(untaken, holds.map(|holds| !holds)).map(|still| !still);
        }
        true
    }

    fn is_defined(&self, name: &str) -> Option<bool> {
        // Compilers define names such as `__HLSL_VERSION`, but no guard such as `__LIGHT_H__`.
        const PREDEFINED: &[&str] = &[
            "hlsl",
            "spirv",
            "slang",
            "shader",
            "version",
            "target",
            "dxc",
            "line",
            "file",
            "cplusplus",
        ];
        let reserved = name.strip_prefix("__").map(str::to_ascii_lowercase);
        match self.out.macros.get(name) {
            Some(found) => found.certain.then_some(found.defined),
            None if self.syntax.never_defined.contains(&name) => Some(false),
            None if self.missed_a_file
                || name == "VULKAN"
                || name.starts_with("GL_")
                || name.starts_with("SLANG_") =>
            {
                None
            }
            None if reserved
                .is_some_and(|name| PREDEFINED.iter().any(|start| name.starts_with(start))) =>
            {
                None
            }
            None => Some(false),
        }
    }

    fn holds(&self, mut words: &[&str]) -> Option<bool> {
        let mut tokens = Vec::new();
        while let [first, after @ ..] = words {
            words = after;
            tokens.push(match (*first, after) {
                ("defined", ["(", name, ")", rest @ ..] | [name, rest @ ..]) => {
                    words = rest;
                    if self.is_defined(name)? { "1" } else { "0" }
                }
                (other, _) => other,
            });
        }
        let mut expanded = Vec::new();
        self.out.expand(&tokens, true, 0, &mut expanded)?;
        evaluate(&expanded, &|name| {
            (self.is_defined(name) == Some(false)).then_some(Number::Bool(false))
        })?
        .is_true()
    }

    fn directive(&mut self, file: &SourceFile, line: &[Span], words: &[&str], certain: bool) {
        match words {
            ["version", ..] => self.out.has_version = true,
            ["pragma", "once", ..] => self.once.extend(self.stack.last().copied()),
            ["pragma", "shader_stage", "(", stage, ..] => {
                self.out.pragma_stage = Some((*stage).into())
            }
            [verb @ ("define" | "undef"), name, body @ ..] => {
                let defined = *verb == "define";
                let has_parameters =
                    body.first() == Some(&"(") && line[2].text.end == line[3].text.start;
                let body = (defined && !has_parameters)
                    .then(|| body.iter().map(|word| word.to_string()).collect::<Vec<_>>());
                let varies = self
                    .out
                    .macros
                    .get(*name)
                    .is_some_and(|old| old.varies || !old.certain || old.body != body);
                let comments = [&line[0].above, &line[line.len() - 1].after]
                    .map(|range| &file.text[range.clone()])
                    .join("\n");
                self.out.macros.insert(
                    (*name).into(),
                    Macro { body, defined, certain, varies, comments, in_source: true },
                );
            }
            ["include", first, ..] => {
                let target = file.text[line[2].text.start..line[line.len() - 1].text.end]
                    .trim_matches(['"', '<', '>']);
                let found = first
                    .starts_with(['"', '<'])
                    .then(|| self.find(file, target, *first != "<"))
                    .flatten();
                self.include(found, certain);
            }
            _ => {}
        }
    }

    fn import(&mut self, file: &SourceFile, name: &str, certain: bool) {
        let stem = match name.strip_prefix('"') {
            Some(quoted) => quoted.trim_end_matches('"').trim_end_matches(".slang").into(),
            None => name.replace('.', "/"),
        };
        let found = [stem.replace('_', "-"), stem]
            .iter()
            .find_map(|stem| self.find(file, &format!("{stem}.slang"), true));
        // A module is read once, and shares no macros with its importer but the builder's.
        let is_new = |path: &PathBuf| self.out.files.iter().all(|known| known.path != *path);
        if let Some(path) = found.filter(is_new) {
            let outer = std::mem::take(&mut self.out.macros);
            for (name, found) in &outer {
                if !found.in_source {
                    self.out.macros.insert(name.clone(), found.clone());
                }
            }
            self.include(Some(path), certain);
            let inner = std::mem::replace(&mut self.out.macros, outer);
            for (name, found) in &inner {
                if found.in_source {
                    let undefined = Macro { certain: true, ..Macro::default() };
                    self.out.macros.entry(name.clone()).or_insert(undefined).varies = true;
                }
            }
        }
    }

    fn find(&self, from: &SourceFile, target: &str, look_beside: bool) -> Option<PathBuf> {
        // `<x>` beside the includer is not what glslc reads, but the other compilers may.
        let beside = from.path.parent();
        let directories = self.include_dirs.iter().map(PathBuf::as_path);
        let candidates =
            beside.filter(|_| look_beside).into_iter().chain(directories).chain(beside);
        let target = target.replace('\\', "/");
        candidates.map(|directory: &Path| directory.join(&target)).find(|path| path.is_file())
    }

    fn include(&mut self, path: Option<PathBuf>, certain: bool) {
        let file = path.filter(|_| self.includes_left > 0 && self.stack.len() < 64);
        match file.and_then(|path| self.sources.read(&path, self.syntax).ok()) {
            Some(file) => {
                self.includes_left -= 1;
                self.file(file, certain);
            }
            None => self.missed_a_file = true,
        }
    }
}
