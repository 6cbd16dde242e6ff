//! A file as directives and the code between them.

use super::{
    lex::{Kind, Span, comment_lines, depth_change, is_name},
    syntax::Syntax,
};
use crate::hash::Hash;
use std::{ops::Range, sync::Arc};

pub(super) enum Piece {
    Code(Code),
    /// `#ifdef X` stands as `defined X`.
    If(Vec<String>),
    /// `#else` stands as `1`.
    ElseIf(Vec<String>),
    EndIf,
    Define(Arc<Definition>),
    Undef(String),
    /// What follows `#include`, which is a quoted name or a macro, and where that stands.
    Include(String, usize),
    Import(String),
    PragmaOnce,
    PragmaStage(String),
    Version,
}

#[derive(Clone)]
pub(super) struct Code {
    pub tokens: Range<usize>,
    /// Brackets opened less brackets closed.
    pub depth_change: i32,
    pub ends_statement: bool,
}

impl Code {
    /// `None` if there are no tokens.
    pub fn new(text: &str, all: &[Span], tokens: Range<usize>) -> Option<Self> {
        let words = all[tokens.clone()].iter().map(|span| &text[span.text.clone()]);
        let ends_statement = matches!(words.clone().next_back()?, ";" | "}");
        Some(Self { tokens, depth_change: words.map(depth_change).sum(), ends_statement })
    }
}

pub(crate) struct Definition {
    pub name: String,
    /// `...` stands as `__VA_ARGS__`.
    pub parameters: Option<Vec<String>>,
    pub body: Vec<String>,
    pub comment: Vec<String>,
    /// Where its `#` stands.
    pub offset: usize,
    /// It is no include guard and no plain value, so it may be part of a declaration.
    pub(super) may_declare: bool,
    /// Of its name, parameters and body.
    pub(super) hash: u64,
}

impl Definition {
    pub(super) fn new(name: &str, parameters: Option<Vec<String>>, body: Vec<String>) -> Self {
        let is_value = has_expression_shape(&body) && !is_name(&body[0]);
        let hash = Hash::NEW.add(format!("{name}{parameters:?}{}", body.join(" ")).as_bytes()).0;
        let name = name.into();
        Self {
            name,
            parameters,
            body,
            comment: Vec::new(),
            offset: 0,
            may_declare: !is_value,
            hash,
        }
    }
}

pub(super) fn has_expression_shape(body: &[String]) -> bool {
    const OPERATORS: [&str; 28] = [
        "(", ")", "+", "-", "*", "/", "<<", ">>", "~", "!", "[", "]", "%", "<", ">", "<=", ">=",
        "==", "!=", "&", "|", "^", "&&", "||", "?", ":", "::", ".",
    ];
    let is_operand = |word: &str| {
        word.starts_with('\'') || word.contains(char::is_alphanumeric) && !word.ends_with('"')
    };
    let (Some(first), Some(last)) = (body.first(), body.last()) else { return false };
    let step = |depth: i32, word: &String| {
        let is_allowed =
            is_operand(word) || word == "," && depth > 0 || OPERATORS.contains(&word.as_str());
        Some(depth + depth_change(word)).filter(|depth| is_allowed && *depth >= 0)
    };
    (is_operand(first) || matches!(first.as_str(), "(" | "+" | "-" | "~" | "!"))
        && (is_operand(last) || matches!(last.as_str(), ")" | "]"))
        && !body.windows(2).any(|pair| is_operand(&pair[0]) && is_operand(&pair[1]))
        && body.iter().try_fold(0, step) == Some(0)
}

pub(super) fn split(text: &str, tokens: &[Span], syntax: &Syntax) -> Vec<Piece> {
    let word = |span: &Span| &text[span.text.clone()];
    let keywords = syntax.imports.as_ref().map_or(&[][..], |imports| imports.keywords);
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut at = 0;
    while let Some(first) = tokens.get(at) {
        let is_directive = first.kind == Kind::Directive;
        // A variable may be called `import` too.
        let is_import = keywords.contains(&word(first))
            && tokens.get(at + 1).is_some_and(|next| matches!(next.kind, Kind::Word | Kind::Text));
        if !is_directive && !is_import {
            at += 1;
            continue;
        }
        let is_end = |span: &&Span| match is_directive {
            true => span.kind == Kind::DirectiveEnd,
            false => word(span) == ";",
        };
        let line = &tokens[at..at + tokens[at..].iter().take_while(|span| !is_end(span)).count()];
        // The modifiers of an import, such as `__exported`, belong to no declaration.
        let in_statement = |span: &&Span| !is_directive && span.kind == Kind::Word;
        let modifiers = tokens[start..at].iter().rev().take_while(in_statement).count();
        pieces.extend(Code::new(text, tokens, start..at - modifiers).map(Piece::Code));
        if is_directive {
            pieces.extend(directive(text, line, pieces.last()));
        } else {
            pieces.push(Piece::Import(line[1..].iter().map(word).collect()));
        }
        at = tokens.len().min(at + line.len() + 1);
        start = at;
    }
    pieces.extend(Code::new(text, tokens, start..at).map(Piece::Code));
    pieces
}

fn directive(text: &str, line: &[Span], previous: Option<&Piece>) -> Option<Piece> {
    let words: Vec<_> = line[1..].iter().map(|span| &text[span.text.clone()]).collect();
    Some(match words[..] {
        ["ifdef", name, ..] => Piece::If(owned(&["defined", name])),
        ["ifndef", name, ..] => Piece::If(owned(&["!", "defined", name])),
        ["if", ..] => Piece::If(owned(&words[1..])),
        ["elif", ..] => Piece::ElseIf(owned(&words[1..])),
        ["else", ..] => Piece::ElseIf(owned(&["1"])),
        ["endif", ..] => Piece::EndIf,
        ["define", name, ..] => {
            let mut found = definition(text, line, &words[1..]);
            let is_guard =
                matches!(previous, Some(Piece::If(test)) if asks_if_undefined(test, name));
            found.may_declare &= !(is_guard && words.len() == 2);
            Piece::Define(Arc::new(found))
        }
        ["undef", name, ..] => Piece::Undef(name.into()),
        ["include", _, ..] => {
            let start = line[2].text.start;
            Piece::Include(text[start..line.last()?.text.end].into(), start)
        }
        ["pragma", "once", ..] => Piece::PragmaOnce,
        ["pragma", "shader_stage", "(", stage, ..] => Piece::PragmaStage(stage.into()),
        ["version", ..] => Piece::Version,
        _ => return None,
    })
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| word.to_string()).collect()
}

/// `words` start at the macro's name.
fn definition(text: &str, line: &[Span], words: &[&str]) -> Definition {
    let has_parameters = words.get(1) == Some(&"(") && line[2].text.end == line[3].text.start;
    let close = words.iter().position(|word| *word == ")").filter(|_| has_parameters);
    let comments = [&line[0].above, &line[line.len() - 1].after].map(|range| &text[range.clone()]);
    let parameter = |tokens: &[&str]| match *tokens {
        [] => None,
        [".", ..] => Some("__VA_ARGS__".into()),
        [name, ..] => Some(name.into()),
    };
    let parameters = close
        .map(|close| words[2..close].split(|word| *word == ",").filter_map(parameter).collect());
    Definition {
        comment: comment_lines(&comments.join("\n")),
        offset: line[0].text.start,
        ..Definition::new(words[0], parameters, owned(&words[close.unwrap_or(0) + 1..]))
    }
}

fn asks_if_undefined(condition: &[String], name: &str) -> bool {
    let words = condition.iter().filter(|word| !matches!(word.as_str(), "(" | ")"));
    words.eq(["!", "defined", name])
}

/// The macro of an `#ifndef` that defines it and encloses the whole file.
pub(super) fn guard(pieces: &[Piece]) -> Option<String> {
    let [Piece::If(condition), Piece::Define(defined), inner @ .., Piece::EndIf] = pieces else {
        return None;
    };
    let stays_inside = |depth: u32, piece: &Piece| match piece {
        Piece::If(_) => Some(depth + 1),
        Piece::EndIf => depth.checked_sub(1),
        Piece::ElseIf(_) => (depth > 0).then_some(depth),
        _ => Some(depth),
    };
    inner.iter().try_fold(0, stays_inside)?;
    asks_if_undefined(condition, &defined.name).then(|| defined.name.clone())
}

/// The name in `"name"` or `<name>`.
pub(super) fn included_name(target: &str) -> Option<String> {
    let name = target.strip_prefix(['"', '<'])?.split(['"', '>']).next()?;
    Some(name.replace('\\', "/"))
}

/// The name in each `__has_include(..)`.
fn tested_names(tokens: &[String]) -> impl Iterator<Item = String> {
    let tests = tokens.split(|token| token.starts_with("__has_include")).skip(1);
    tests.filter_map(|test| included_name(test.concat().strip_prefix('(')?))
}

pub(super) fn include_names(pieces: &[Piece], syntax: &Syntax) -> Vec<String> {
    let names = |piece: &Piece| match (piece, &syntax.imports) {
        (Piece::Include(target, _), _) => included_name(target).into_iter().collect(),
        (Piece::If(condition) | Piece::ElseIf(condition), _) => tested_names(condition).collect(),
        (Piece::Define(defined), _) => {
            tested_names(&defined.body).chain(included_name(&defined.body.concat())).collect()
        }
        (Piece::Import(name), Some(imports)) => {
            let extensions = [imports.source_extension, imports.binary_extension];
            let files = |stem: &String| extensions.map(|extension| format!("{stem}.{extension}"));
            (imports.stems)(name).iter().flat_map(files).collect()
        }
        _ => Vec::new(),
    };
    pieces.iter().flat_map(names).collect()
}
