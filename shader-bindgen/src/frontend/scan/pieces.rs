//! A file as directives and the code between them.

use super::{
    lex::{Kind, Span, comment_lines},
    syntax::Syntax,
};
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
    /// What follows `#include`: a name in its quotes or brackets, or a macro.
    Include(String),
    Import(String),
    PragmaOnce,
    PragmaStage(String),
    Version,
}

#[derive(Clone, Default)]
pub(super) struct Code {
    pub tokens: Range<usize>,
    /// Brackets opened less brackets closed.
    pub depth_change: i32,
    pub ends_statement: bool,
}

#[derive(Default)]
pub(crate) struct Definition {
    pub name: String,
    pub parameters: Option<Vec<String>>,
    pub body: Vec<String>,
    pub comment: Vec<String>,
    /// Where its `#` stands.
    pub offset: usize,
}

pub(super) fn split(text: &str, tokens: &[Span], syntax: &Syntax) -> Vec<Piece> {
    let word = |span: &Span| &text[span.text.clone()];
    let keywords = syntax.imports.as_ref().map_or(&[][..], |imports| imports.keywords);
    let (mut pieces, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(first) = tokens.get(at) {
        let is_directive = first.kind == Kind::Directive;
        if !is_directive && !keywords.contains(&word(first)) {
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
        pieces.extend(code(text, tokens, start..at - modifiers));
        pieces.extend(match is_directive {
            true => directive(text, line),
            false => Some(Piece::Import(line[1..].iter().map(word).collect())),
        });
        at = tokens.len().min(at + line.len() + 1);
        start = at;
    }
    pieces.extend(code(text, tokens, start..at));
    pieces
}

fn code(text: &str, all: &[Span], tokens: Range<usize>) -> Option<Piece> {
    let words = all[tokens.clone()].iter().map(|span| &text[span.text.clone()]);
    let ends_statement = matches!(words.clone().next_back()?, ";" | "}");
    Some(Piece::Code(Code { tokens, depth_change: words.map(depth_change).sum(), ends_statement }))
}

pub(super) fn depth_change(token: &str) -> i32 {
    match token.as_bytes() {
        [b'(' | b'[' | b'{'] => 1,
        [b')' | b']' | b'}'] => -1,
        _ => 0,
    }
}

fn directive(text: &str, line: &[Span]) -> Option<Piece> {
    let words: Vec<_> = line[1..].iter().map(|span| &text[span.text.clone()]).collect();
    Some(match words[..] {
        ["ifdef", name, ..] => Piece::If(owned(&["defined", name])),
        ["ifndef", name, ..] => Piece::If(owned(&["!", "defined", name])),
        ["if", ..] => Piece::If(owned(&words[1..])),
        ["elif", ..] => Piece::ElseIf(owned(&words[1..])),
        ["else", ..] => Piece::ElseIf(owned(&["1"])),
        ["endif", ..] => Piece::EndIf,
        ["define", _, ..] => Piece::Define(Arc::new(definition(text, line, &words[1..]))),
        ["undef", name, ..] => Piece::Undef(name.into()),
        ["include", _, ..] => {
            Piece::Include(text[line[2].text.start..line.last()?.text.end].into())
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
    let is_name = |word: &String| word != ",";
    Definition {
        name: words[0].into(),
        parameters: close
            .map(|close| owned(&words[2..close]).into_iter().filter(is_name).collect()),
        body: owned(&words[close.unwrap_or(0) + 1..]),
        comment: comment_lines(&comments.join("\n")),
        offset: line[0].text.start,
    }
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
    let condition = condition.iter().filter(|word| !matches!(word.as_str(), "(" | ")"));
    condition.eq(["!", "defined", &defined.name]).then(|| defined.name.clone())
}

/// The name in `"name"` or `<name>`.
pub(super) fn included_name(target: &str) -> Option<String> {
    let name = target.strip_prefix(['"', '<'])?.split(['"', '>']).next()?;
    Some(name.replace('\\', "/"))
}

pub(super) fn include_names(pieces: &[Piece], syntax: &Syntax) -> Vec<String> {
    let names = |piece: &Piece| match (piece, &syntax.imports) {
        (Piece::Include(target), _) => included_name(target).into_iter().collect(),
        (Piece::Define(defined), _) => included_name(&defined.body.concat()).into_iter().collect(),
        (Piece::Import(name), Some(imports)) => {
            let extensions = [imports.source_extension, imports.binary_extension];
            let files = |stem: &String| extensions.map(|extension| format!("{stem}.{extension}"));
            (imports.stems)(name).iter().flat_map(files).collect()
        }
        _ => Vec::new(),
    };
    pieces.iter().flat_map(names).collect()
}
