//! naga_oil's directives, for `declarations_only`.
//!
//! naga_oil's preprocessor is costly to build, and refuses a whole file for one define that only a
//! function's body tests.

use super::{
    files::{FileId, Files},
    library,
    link::link,
    module::{Declaration, Extension, Import, Module, define_advice},
    paths::{self, Paths},
    resolve::resolve,
};
use crate::{
    diagnostics::{Problem, code},
    frontend::wgsl::{
        compile::{messages::Source, program::Program},
        described::Described,
        outline::{Item, Outline},
    },
};
use std::{cmp::Ordering, collections::HashMap, ops::Range};

pub(super) fn program(
    files: &mut Files<'_>,
    defines: &[(String, String)],
) -> Result<Program, Problem> {
    let mut values: HashMap<_, _> = defines.iter().cloned().collect();
    let root = Outline::of(&files.source(FileId::ROOT).text);
    for tokens in directives(&root).filter(|tokens| root.token(tokens.start + 1) == "define") {
        let value = String::from_iter(root.words(tokens.start + 3..tokens.end));
        values.insert(root.token(tokens.start + 2).into(), value);
    }
    for value in values.values_mut() {
        *value = match value.strip_suffix('u') {
            Some(digits) if digits.parse::<u32>().is_ok() => digits.into(),
            _ if value.is_empty() => "true".into(),
            _ => continue,
        };
    }
    let parts = resolve(&mut Directives { values }, files)?;
    Ok(link(parts, files))
}

/// The tokens of each directive, from its `#` to the end of its line or of an import's braces.
fn directives(outline: &Outline<'_>) -> impl Iterator<Item = Range<usize>> {
    // `#use` is blade's, whose constants come from Rust.
    const NAMES: [&str; 9] =
        ["if", "ifdef", "ifndef", "else", "endif", "define", "define_import_path", "import", "use"];
    let starts_line = |at| at == 0 || outline.gap_before(at).contains('\n');
    let is_start = move |&at: &usize| {
        outline.token(at) == "#" && starts_line(at) && NAMES.contains(&outline.token(at + 1))
    };
    (0..outline.len()).filter(is_start).map(move |start| {
        let mut end = start + 2;
        while end < outline.len() && !starts_line(end) {
            end = outline.after_group(end);
        }
        start..end
    })
}

struct Directives {
    /// Those of the builder's defines, and of the root's own `#define`s.
    values: HashMap<String, String>,
}

/// An `#if` whose `#endif` is still to come.
struct OpenCondition {
    /// The token of its `#`.
    start: usize,
    is_live: bool,
    /// No later branch can be live.
    is_settled: bool,
    /// Why a branch could not be decided.
    fault: Option<Problem>,
}

/// A file once its directives are carried out.
struct LiveText {
    /// It has spaces for the directives and what they rule out, so every byte keeps its place.
    text: String,
    paths: Paths,
    /// The tokens of each `#if` that could not be decided, with all its branches.
    undecided: Vec<(Range<usize>, Problem)>,
}

impl Extension for Directives {
    fn read(&mut self, files: &mut Files<'_>, file: FileId) -> Result<Module, Problem> {
        let source = files.source(file).clone();
        let whole = Outline::of(&source.text);
        let LiveText { text, mut paths, undecided } = self.live_text(&whole, &source, files)?;
        let outline = Outline::of(&text);
        for (tokens, fault) in &undecided {
            // Another branch may have what the first lacks.
            let declares =
                |at| whole.token(at) == "struct" || whole.words(at..at + 2).eq(["@", "group"]);
            let counts = |at| whole.token(at) == "import" || file == FileId::ROOT && declares(at);
            if tokens.clone().any(counts) {
                return Err(fault.clone());
            }
        }
        let mut declarations = Vec::new();
        for item in outline.items.iter().filter(|item| !item.is_code()) {
            paths.note(&outline, item.tokens.clone(), str::to_string);
            let mut declaration = self.declaration(&outline, item, &source, files);
            let bytes = &declaration.origin.bytes;
            let overlaps = |other: Range<usize>| other.start < bytes.end && bytes.start < other.end;
            if let Some((_, fault)) = undecided.iter().find(|it| overlaps(whole.bytes(&it.0))) {
                declaration.fault = Some(fault.clone());
            }
            declarations.push(declaration);
        }
        Ok(Module {
            declarations,
            imports: paths.imports,
            includes: library::includes(files, file)?,
        })
    }

    fn find(
        &mut self,
        files: &mut Files<'_>,
        module: &str,
        from: FileId,
    ) -> Result<FileId, Problem> {
        library::module(files, module, from)
    }

    fn advice(&self, _: &Import) -> String {
        library::NO_ITEM.into()
    }
}

impl Directives {
    fn live_text(
        &self,
        outline: &Outline<'_>,
        source: &Source,
        files: &mut Files<'_>,
    ) -> Result<LiveText, Problem> {
        let mut live =
            LiveText { text: outline.text.into(), paths: Paths::default(), undecided: Vec::new() };
        let mut open: Vec<OpenCondition> = Vec::new();
        let mut done = 0;
        for tokens in directives(outline) {
            let bytes = outline.bytes(&tokens);
            if bytes.start < done {
                continue;
            }
            let words: Vec<_> = outline.words(tokens.start + 1..tokens.end).collect();
            files.tested_defines.extend(tested(&words).map(Into::into));
            let problem = |message: &str, help: &str| {
                files.problem(message, Some(source.place(bytes.clone())), help)
            };
            let is_live = open.last().is_none_or(|condition| condition.is_live);
            let start = if is_live { bytes.start } else { done };
            // A comment on the directive must not describe the next item.
            let rest = outline.text[bytes.end..].lines().next().unwrap_or("");
            done = bytes.end + if rest.trim_start().starts_with("//") { rest.len() } else { 0 };
            blank(&mut live.text, start..done);

            let unopened = || problem(&format!("this `#{}` follows no `#if`", words[0]), "");
            let (mut condition, test) = match words[0] {
                "if" | "ifdef" | "ifndef" => {
                    let start = tokens.start;
                    (
                        OpenCondition { start, is_live, is_settled: !is_live, fault: None },
                        &words[..],
                    )
                }
                "else" => (open.pop().ok_or_else(unopened)?, &words[1..]),
                "endif" => {
                    let OpenCondition { start, fault, .. } = open.pop().ok_or_else(unopened)?;
                    live.undecided.extend(fault.map(|fault| (start..tokens.end, fault)));
                    continue;
                }
                "import" if is_live => {
                    let names = paths::statement(words[1..].iter().copied());
                    for (name, path) in names.ok_or_else(|| problem("this is no import", ""))? {
                        live.paths.declare(name, path, false);
                    }
                    continue;
                }
                _ => continue,
            };
            condition.is_live = !condition.is_settled
                && self.holds(test).unwrap_or_else(|(message, help)| {
                    condition.fault = Some(problem(&message, &help));
                    true
                });
            condition.is_settled |= condition.is_live;
            open.push(condition);
        }
        if let Some(&OpenCondition { start, .. }) = open.last() {
            let place = source.place(outline.bytes(&(start..start + 2)));
            return Err(files.problem("this has no `#endif`", Some(place), ""));
        }
        // The braces of a `#{NAME}` would be taken for an item's.
        for at in (0..outline.len()).filter(|&at| outline.words(at..at + 2).eq(["#", "{"])) {
            for (brace, parenthesis) in [(at + 1, "("), (at + 3, ")")] {
                if matches!(outline.token(brace), "{" | "}") {
                    let bytes = outline.bytes(&(brace..brace + 1));
                    if &live.text[bytes.clone()] != " " {
                        live.text.replace_range(bytes, parenthesis);
                    }
                }
            }
        }
        Ok(live)
    }

    /// Decides the test of a branch. The error is a message and its help.
    fn holds(&self, test: &[&str]) -> Result<bool, (String, String)> {
        let unreadable = || {
            let help = "compare a define with a value of its type, as in `#if COUNT >= 2`";
            ("this condition cannot be decided".into(), help.into())
        };
        let (name, operator, other) = match *test {
            [] => return Ok(true),
            ["ifdef", name, ..] => return Ok(self.values.contains_key(name)),
            ["ifndef", name, ..] => return Ok(!self.values.contains_key(name)),
            ["if", name, operator, ref other @ ..] => (name, operator, other.concat()),
            _ => return Err(unreadable()),
        };
        let value = self.values.get(name);
        let value = value.ok_or((format!("{} is not defined", code(name)), define_advice(name)))?;
        let as_numbers = || Some(value.parse::<i64>().ok()?.cmp(&other.parse().ok()?));
        let as_flags = || Some(value.parse::<bool>().ok()?.cmp(&other.parse().ok()?));
        let is_met: fn(Ordering) -> bool = match operator {
            "==" => Ordering::is_eq,
            "!=" => Ordering::is_ne,
            "<" => Ordering::is_lt,
            "<=" => Ordering::is_le,
            ">" => Ordering::is_gt,
            ">=" => Ordering::is_ge,
            _ => return Err(unreadable()),
        };
        as_numbers().or_else(as_flags).map(is_met).ok_or_else(unreadable)
    }

    /// Gives an item of the live text, with each `#NAME` and `#(NAME)` replaced by its value.
    fn declaration(
        &self,
        outline: &Outline<'_>,
        item: &Item,
        source: &Source,
        files: &mut Files<'_>,
    ) -> Declaration {
        let bytes = outline.bytes(&item.tokens);
        let mut text = String::new();
        let mut copied = bytes.start;
        let mut fault = None;
        for at in item.tokens.clone().filter(|at| outline.token(*at) == "#") {
            let (name, length) = match outline.token(at + 1) {
                "(" => (outline.token(at + 2), 4),
                name => (name, 2),
            };
            let placeholder = outline.bytes(&(at..item.tokens.end.min(at + length)));
            files.tested_defines.insert(name.into());
            let Some(value) = self.values.get(name).filter(|_| placeholder.start >= copied) else {
                let message = format!("`#{name}` is neither a directive nor defined");
                let place = source.place(placeholder);
                fault = Some(files.problem(&message, Some(place), &define_advice(name)));
                break;
            };
            text.extend([&outline.text[copied..placeholder.start], value]);
            copied = placeholder.end;
        }
        text += &outline.text[copied..bytes.end];
        let described = Described::of(outline, item);
        Declaration {
            is_kept: outline.is_for_host(item),
            fault,
            ..Declaration::new(outline.name(item), text, source.place(bytes), described)
        }
    }
}

/// The define that a directive tests.
fn tested<'t>(words: &[&'t str]) -> Option<&'t str> {
    match *words.strip_prefix(&["else"]).unwrap_or(words) {
        ["if" | "ifdef" | "ifndef", name, ..] => Some(name),
        _ => None,
    }
}

fn blank(text: &mut String, bytes: Range<usize>) {
    let spaces = text[bytes.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
    let spaces = String::from_iter(spaces);
    text.replace_range(bytes, &spaces);
}
