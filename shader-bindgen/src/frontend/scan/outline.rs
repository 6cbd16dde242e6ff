//! The top-level declarations in some code: structs, blocks, variables and functions.
//!
//! An outline depends on no macro, so all sources that include a header share its outlines.

mod type_names;
mod types;

use super::{
    lex::{Kind, Span, comment_lines},
    pieces::depth_change,
    preprocess::Run,
    sources::SourceFile,
    syntax::Syntax,
    types::TypeOutline,
};
use crate::model::{Declared, stages::StageNames};
use std::{collections::HashMap, ptr, sync::Arc};

#[derive(Default)]
pub(super) struct Outline {
    /// A layer of [`Declarations`](crate::model::Declarations).
    pub declared: Arc<HashMap<String, Declared>>,
    pub functions: Vec<Function>,
    pub initialized: Vec<Initialized>,
    pub types: TypeOutline,
    /// The tokens of each statement outside functions, up to its `;` or its body.
    pub heads: Vec<Vec<String>>,
}

pub(crate) struct Function {
    pub name: String,
    /// The argument of its `[shader("...")]`, or its WGSL stage attribute.
    pub stage: Option<String>,
    /// It has a semantic or an attribute that only entry functions have.
    pub looks_like_entry: bool,
    /// The size of its workgroups is stated.
    pub has_threads: bool,
    /// It says which primitives it makes.
    pub has_topology: bool,
    /// The tokens between its parentheses.
    pub parameters: Vec<String>,
}

/// A top-level variable with an initializer, which may be a constant.
pub(super) struct Initialized {
    pub name: String,
    pub declared: Declared,
    pub is_array: bool,
    /// Which of the outline's runs holds its `=`.
    pub run: usize,
}

#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    span: &'a Span,
    file_text: &'a str,
    run: usize,
}

pub(super) fn read(runs: &[Run], files: &[SourceFile], syntax: &Syntax) -> Outline {
    let mut tokens = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let (file, file_text) = (&files[run.file], &*files[run.file].text);
        let spans = file.tokens[file.code(run.piece).tokens].iter();
        tokens.extend(spans.map(|span| Token {
            text: &file_text[span.text.clone()],
            span,
            file_text,
            run: index,
        }));
    }
    let mut reader = Reader { syntax, declared: HashMap::new(), outline: Outline::default() };
    reader.statements(&tokens, None);
    Outline {
        declared: Arc::new(reader.declared),
        types: types::read(&tokens, syntax),
        heads: if syntax.has_registers { heads(&tokens) } else { Vec::new() },
        ..reader.outline
    }
}

fn heads(mut tokens: &[Token<'_>]) -> Vec<Vec<String>> {
    let mut heads = Vec::new();
    while !tokens.is_empty() {
        let length =
            tokens.iter().take_while(|token| !matches!(token.text, ";" | "{" | "}")).count();
        let (head, rest) = tokens.split_at(length);
        heads.push(head.iter().map(|token| token.text.into()).collect());
        // These may hold resources, and other bodies do not.
        let is_entered = head.iter().any(|token| matches!(token.text, "namespace" | "cbuffer"));
        tokens = &rest[if is_entered { rest.len().min(1) } else { group_length(rest) }..];
    }
    heads
}

fn comment(first: &Token<'_>, last: &Token<'_>) -> Vec<String> {
    let above = &first.file_text[first.span.above.clone()];
    comment_lines(&format!("{above}\n{}", &last.file_text[last.span.after.clone()]))
}

/// The length of the token or bracketed group that starts `tokens`.
fn group_length(tokens: &[Token<'_>]) -> usize {
    let mut depth = 0;
    let last = tokens.iter().position(|token| {
        depth += depth_change(token.text);
        depth <= 0
    });
    last.map_or(tokens.len(), |last| last + 1)
}

/// The token or bracketed group that one of these tokens starts.
fn group_at<'a, 'b>(tokens: &'a [Token<'b>], start: &Token<'_>) -> &'a [Token<'b>] {
    let at = tokens.iter().position(|token| ptr::eq(token.span, start.span));
    let rest = &tokens[at.unwrap_or(tokens.len())..];
    &rest[..group_length(rest)]
}

/// The tokens outside all brackets. A group stands as its opening bracket.
fn outermost<'a>(mut tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut outer = Vec::new();
    while let Some(first) = tokens.first() {
        outer.push(*first);
        tokens = &tokens[group_length(tokens)..];
    }
    outer
}

fn angle_change(token: &Token<'_>) -> i32 {
    match token.text {
        "<" => 1,
        ">" => -1,
        ">>" => -2,
        _ => 0,
    }
}

fn before<'a, 'b>(tokens: &'a [Token<'b>], end: &str) -> &'a [Token<'b>] {
    tokens.split(|token| token.text == end).next().unwrap_or_default()
}

fn words(tokens: &[Token<'_>]) -> Vec<String> {
    let words = tokens.iter().filter(|token| token.span.kind == Kind::Word);
    words.map(|token| token.text.into()).collect()
}

struct Reader<'a> {
    syntax: &'a Syntax,
    declared: HashMap<String, Declared>,
    outline: Outline,
}

impl Reader<'_> {
    /// Reads the top level, or the body of the struct `owner`.
    fn statements(&mut self, mut tokens: &[Token<'_>], owner: Option<&str>) {
        let ends_at_comma = self.syntax.types_follow_names && owner.is_some();
        while let Some(last) = tokens.last() {
            let (head, rest) = tokens.split_at(head_length(tokens, ends_at_comma));
            let (closer, after) = rest.split_at(group_length(rest));
            match (closer, owner) {
                _ if head.is_empty() => {}
                ([open, body @ .., _], None) => self.braced(head, open, body),
                ([_, _, ..], Some(_)) => {}
                _ => self.declaration(head, closer.first().unwrap_or(last), owner),
            }
            tokens = after;
        }
    }

    /// A struct, a block or a function.
    fn braced(&mut self, head: &[Token<'_>], open: &Token<'_>, body: &[Token<'_>]) {
        const KEYWORDS: [&str; 5] = ["struct", "uniform", "buffer", "cbuffer", "tbuffer"];
        let outer = outermost(head);
        let named = before(&outer, ":");
        let has_members = named.iter().any(|token| KEYWORDS.contains(&token.text));
        match named.last().filter(|last| has_members && last.span.kind == Kind::Word) {
            Some(name) => {
                let declared = Declared { comment: comment(&head[0], open), ..Declared::default() };
                self.declared.insert(name.text.into(), declared);
                self.statements(body, Some(name.text));
            }
            None => self.outline.functions.extend(function(head, named, self.syntax)),
        }
    }

    /// Variables or members, up to their `;`.
    fn declaration(&mut self, head: &[Token<'_>], last: &Token<'_>, owner: Option<&str>) {
        let outer = outermost(head);
        let (mut angles, mut in_initializer) = (0, false);
        let declarators = outer.split(|token| {
            // In an initializer `<` compares, but WGSL writes types there too.
            in_initializer |= token.text == "=" && !self.syntax.types_follow_names;
            angles += if in_initializer { 0 } else { angle_change(token) };
            token.text == "," && angles <= 0
        });
        let (mut shared_type, declarators) = (None, declarators.collect::<Vec<_>>());
        for declarator in declarators {
            let left = before(declarator, "=");
            let mut type_words = words(before(left, ":"));
            let Some(name) = type_words.pop() else { continue };
            if self.syntax.types_follow_names {
                type_words.extend(words(&left[before(left, ":").len()..]));
            }
            let type_words = shared_type.get_or_insert(type_words).clone();
            let brackets = left.iter().skip_while(|token| token.text != name).nth(1);
            let is_unsized = brackets.is_some_and(|open| matches!(group_at(head, open), [_, _]));
            let declared = Declared { comment: comment(&head[0], last), type_words, is_unsized };
            if let (None, Some(equals)) = (owner, declarator.get(left.len())) {
                let mut after_name = left.iter().skip_while(|token| token.text != name);
                self.outline.initialized.push(Initialized {
                    is_array: after_name.any(|token| token.text == "["),
                    name: name.clone(),
                    declared: declared.clone(),
                    run: equals.run,
                });
            }
            self.declared.insert(format!("{}.{name}", owner.unwrap_or("")), declared);
        }
    }
}

/// How many tokens come before a statement's `;` or its body.
fn head_length(tokens: &[Token<'_>], ends_at_comma: bool) -> usize {
    let (mut end, mut angles, mut is_initialized) = (0, 0, false);
    while let Some(token) = tokens.get(end) {
        match token.text {
            ";" => break,
            "{" if !is_initialized => break,
            "," if ends_at_comma && angles <= 0 => break,
            "=" => is_initialized = true,
            _ => angles += angle_change(token),
        }
        end += group_length(&tokens[end..]);
    }
    end
}

/// `named` is the outermost tokens of `head`, up to any semantic.
fn function(head: &[Token<'_>], named: &[Token<'_>], syntax: &Syntax) -> Option<Function> {
    let is_call = |pair: &&[Token<'_>]| pair[0].span.kind == Kind::Word && pair[1].text == "(";
    let name = match named.iter().position(|token| token.text == "fn") {
        Some(keyword) if syntax.types_follow_names => named.get(keyword + 1)?,
        _ => &named.windows(2).rfind(is_call)?[0],
    };
    let words: Vec<_> = head.iter().map(|token| token.text).collect();
    let stage = (0..words.len()).find_map(|at| match words[at..] {
        ["shader", "(", stage, ..] if stage.starts_with('"') => Some(stage.trim_matches('"')),
        ["@", stage, ..] if StageNames::parse(stage).is_some() => Some(stage),
        _ => None,
    });
    let is_telling =
        |word: &&str| matches!(*word, ":" | "numthreads" | "maxvertexcount" | "domain");
    let looks_like_entry = words.iter().any(is_telling);
    let has = |attribute: &str| words.iter().any(|word| word.eq_ignore_ascii_case(attribute));
    let open = named.iter().skip_while(|token| !ptr::eq(token.span, name.span)).nth(1);
    let parameters = match open.map(|open| group_at(head, open)) {
        Some([_, inside @ .., _]) => inside.iter().map(|token| token.text.into()).collect(),
        _ => Vec::new(),
    };
    Some(Function {
        name: name.text.into(),
        stage: stage.map(Into::into),
        looks_like_entry,
        has_threads: has("numthreads"),
        has_topology: has("outputtopology"),
        parameters,
    })
}
