//! The top-level declarations of a source: structs, blocks, variables, constants and functions.

use super::{
    evaluate::{Number, scalar_type},
    lex::{Kind, Span, Syntax, comment_lines},
    preprocess::Expanded,
};
use crate::model::{Constant, Declarations, Declared};
use std::collections::HashMap;

#[derive(Clone)]
pub(crate) struct Function {
    pub name: String,
    /// The argument of its `[shader("...")]`, or its WGSL stage attribute.
    pub stage: Option<String>,
    /// It has a semantic or an attribute that only entry functions have.
    pub looks_like_entry: bool,
}

#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    span: &'a Span,
    file_text: &'a str,
    certain: bool,
}

fn comment(first: &Token<'_>, last: &Token<'_>) -> Vec<String> {
    let (above, after) =
        (&first.file_text[first.span.above.clone()], &last.file_text[last.span.after.clone()]);
    if above.is_empty() && after.is_empty() {
        Vec::new()
    } else {
        comment_lines(&format!("{above}\n{after}"))
    }
}

/// The length of the bracketed group that starts `tokens`.
fn group_length(tokens: &[Token<'_>]) -> usize {
    let (mut depth, mut length) = (0, 0);
    while length < tokens.len() {
        match tokens[length].text.as_bytes() {
            [b'(' | b'[' | b'{'] => depth += 1,
            [b')' | b']' | b'}'] => depth -= 1,
            _ => {}
        }
        length += 1;
        if depth <= 0 {
            break;
        }
    }
    length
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

pub(super) fn read(expanded: &Expanded, syntax: &Syntax) -> (Declarations, Vec<Function>) {
    let mut tokens = Vec::new();
    for run in &expanded.runs {
        let file = &expanded.files[run.file];
        for span in &file.tokens[run.tokens.clone()] {
            tokens.push(Token {
                text: &file.text[span.text.clone()],
                span,
                file_text: &file.text,
                certain: run.certain,
            });
        }
    }
    let mut reader = Reader {
        expanded,
        syntax,
        declarations: Declarations::default(),
        functions: Vec::new(),
        values: HashMap::new(),
    };
    reader.statements(&tokens, None);
    for (name, found) in expanded.macros.iter().filter(|(_, found)| found.in_source) {
        let value = expanded
            .value(&[name], &|word| reader.values.get(word).copied().filter(|_| word != name));
        if let Some((scalar, value)) = value.and_then(Number::value) {
            reader.declarations.constants.push(Constant {
                name: name.clone(),
                scalar,
                value,
                comment: comment_lines(&found.comments),
            });
        }
    }
    (reader.declarations, reader.functions)
}

struct Reader<'a> {
    expanded: &'a Expanded,
    syntax: &'a Syntax,
    declarations: Declarations,
    functions: Vec<Function>,
    values: HashMap<String, Number>,
}

impl Reader<'_> {
    /// Reads the top level, or the body of the struct `owner`.
    fn statements(&mut self, mut tokens: &[Token<'_>], owner: Option<&str>) {
        let ends_at_comma = self.syntax.types_follow_names && owner.is_some();
        while !tokens.is_empty() {
            let (mut end, mut angles, mut initialized) = (0, 0, false);
            while end < tokens.len() {
                match tokens[end].text {
                    ";" => break,
                    "{" if !initialized => break,
                    "," if ends_at_comma && angles <= 0 => break,
                    "=" => initialized = true,
                    "<" => angles += 1,
                    ">" => angles -= 1,
                    ">>" => angles -= 2,
                    _ => {}
                }
                end += group_length(&tokens[end..]);
            }
            let (head, rest) = tokens.split_at(end);
            let (closer, after) = rest.split_at(group_length(rest));
            match (closer, owner) {
                _ if head.is_empty() => {}
                ([open, body @ .., _], None) => self.braced(head, open, body),
                ([_, _, ..], Some(_)) => {}
                _ => self.declaration(head, &tokens[(end).min(tokens.len() - 1)], owner),
            }
            tokens = after;
        }
    }

    /// A struct, a block or a function.
    fn braced(&mut self, head: &[Token<'_>], open: &Token<'_>, body: &[Token<'_>]) {
        let outer = outermost(head);
        let named = outer.split(|token| token.text == ":").next().unwrap_or_default();
        let is_keyword = |token: &Token<'_>| {
            matches!(token.text, "struct" | "uniform" | "buffer" | "cbuffer" | "tbuffer")
        };
        if let (true, Some(name)) =
            (named.iter().any(is_keyword), named.last().filter(|last| last.span.kind == Kind::Word))
        {
            self.declarations.declared.insert(
                name.text.into(),
                Declared { comment: comment(&head[0], open), type_words: Vec::new() },
            );
            return self.statements(body, Some(name.text));
        }
        let call = |pair: &&[Token<'_>]| pair[0].span.kind == Kind::Word && pair[1].text == "(";
        let after_fn = named
            .iter()
            .position(|token| token.text == "fn")
            .filter(|_| self.syntax.types_follow_names);
        let name = match after_fn {
            Some(keyword) => named.get(keyword + 1),
            None => named.windows(2).rfind(call).map(|pair| &pair[0]),
        };
        let Some(name) = name else { return };
        let words = head.iter().map(|token| token.text).collect::<Vec<_>>();
        let stage = (0..words.len()).find_map(|at| match words[at..] {
            ["shader", "(", stage, ..] if stage.starts_with('"') => Some(stage.trim_matches('"')),
            ["@", stage, ..] if crate::model::stages::StageNames::parse(stage).is_some() => {
                Some(stage)
            }
            _ => None,
        });
        let looks_like_entry = words
            .iter()
            .any(|word| matches!(*word, ":" | "numthreads" | "maxvertexcount" | "domain"));
        self.functions.push(Function {
            name: name.text.into(),
            stage: stage.map(Into::into),
            looks_like_entry,
        });
    }

    /// Variables or members, up to their `;`.
    fn declaration(&mut self, head: &[Token<'_>], last: &Token<'_>, owner: Option<&str>) {
        let outer = outermost(head);
        let words = |tokens: &[Token<'_>]| -> Vec<String> {
            tokens
                .iter()
                .filter(|token| token.span.kind == Kind::Word)
                .map(|token| token.text.into())
                .collect::<Vec<_>>()
        };
        let mut angles = 0;
        let declarators = outer.split(|token| {
            angles += match token.text {
                "<" => 1,
                ">" => -1,
                ">>" => -2,
                _ => 0,
            };
            token.text == "," && angles <= 0
        });
        let mut shared_type: Option<Vec<String>> = None;
        for declarator in declarators {
            let left = declarator.split(|token| token.text == "=").next().unwrap_or_default();
            let (before, after) = left
                .split_at(left.iter().position(|token| token.text == ":").unwrap_or(left.len()));
            let mut type_words = words(before);
            let Some(name) = type_words.pop() else { continue };
            if self.syntax.types_follow_names {
                type_words.extend(words(after));
            }
            let declared = Declared {
                comment: comment(&head[0], last),
                type_words: shared_type.get_or_insert(type_words).clone(),
            };
            if let (None, Some(equals)) = (owner, declarator.get(left.len())) {
                let is_array = left
                    .iter()
                    .skip_while(|token| token.text != name)
                    .any(|token| token.text == "[");
                let start = head
                    .iter()
                    .position(|token| std::ptr::eq(token.span, equals.span))
                    .map_or(head.len(), |at| at + 1);
                if !is_array
                    && head.iter().all(|token| token.certain && token.text != "constant_id")
                {
                    self.constant(&name, &declared, head, start);
                }
            }
            self.declarations.declared.insert(format!("{}.{name}", owner.unwrap_or("")), declared);
        }
    }

    /// Records a scalar constant whose initializer starts at `head[start]`.
    fn constant(&mut self, name: &str, declared: &Declared, head: &[Token<'_>], start: usize) {
        // Without `static`, HLSL's `const` is a uniform. Slang's `extern` is set when linking.
        let has_attribute = head[0].text == "[";
        if !declared.has_word("const")
            || self.syntax.constants_are_static && !declared.has_word("static")
            || declared.has_word("extern")
            || has_attribute
        {
            return;
        }
        let mut end = start;
        while end < head.len() && head[end].text != "," {
            end += group_length(&head[end..]);
        }
        let initializer = head[start..end].iter().map(|token| token.text).collect::<Vec<_>>();
        let Some(value) = self.expanded.value(&initializer, &|word| self.values.get(word).copied())
        else {
            return;
        };
        let value = match declared.type_words.last().map(|word| (word, scalar_type(word))) {
            Some((_, Some(scalar))) => value.convert(scalar),
            Some((word, None)) if word == "const" && self.syntax.types_follow_names => Some(value),
            _ => None,
        };
        if let Some((number, (scalar, value))) =
            value.and_then(|number| Some((number, number.value()?)))
        {
            self.values.insert(name.into(), number);
            self.declarations.constants.push(Constant {
                name: name.into(),
                scalar,
                value,
                comment: declared.comment.clone(),
            });
        }
    }
}
