//! Tokens of the C-like shading languages, with comments attached to them.

use super::syntax::Syntax;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Word,
    Number,
    Text,
    Symbol,
    /// The `#` that starts a directive.
    Directive,
    /// The end of a directive's line.
    DirectiveEnd,
}

/// A token, as byte ranges of its file.
#[derive(Clone)]
pub(crate) struct Span {
    pub kind: Kind,
    pub text: Range<usize>,
    /// The comments directly above it.
    pub above: Range<usize>,
    /// The comment after it on its line.
    pub after: Range<usize>,
}

pub(crate) fn lex(text: &str, syntax: &Syntax) -> Vec<Span> {
    let mut spans = Vec::new();
    for_each_token(text, syntax, |span| spans.push(span));
    spans
}

/// Keeps no token, so that a text of any size can be searched.
pub(super) fn for_each_token(text: &str, syntax: &Syntax, mut visit: impl FnMut(Span)) {
    let bytes = text.as_bytes();
    // A token waits here for the comment after it.
    let mut last: Option<Span> = None;
    let mut above = 0..0;
    let mut in_directive = false;
    let mut starts_line = true;
    // Line ends since the last token or comment.
    let mut breaks = 1;
    let mut has_endless_comment = false;
    let mut at = 0;
    while at <= bytes.len() {
        let start = at;
        let mut found = None;
        match bytes[at..] {
            [b' ' | b'\t' | 0x0b | 0x0c, ..] => at += 1,
            // Text from a web page has no-break spaces, which DXC takes for plain ones.
            [b'\\', b'\n', ..] | [0xc2, 0xa0, ..] => at += 2,
            [b'\n', ..] | [] => {
                if in_directive {
                    let kind = Kind::DirectiveEnd;
                    found = Some(Span { kind, text: at..at, above: 0..0, after: 0..0 });
                }
                at += 1;
                breaks += 1;
                in_directive = false;
                starts_line = true;
            }
            // Such a comment must not hide an entry point, or no compiler would report it.
            [b'/', b'*', ..] if has_endless_comment => at += 2,
            [b'/', b'/' | b'*', ..] => {
                let Some(end) = comment_end(bytes, start, syntax) else {
                    has_endless_comment = true;
                    continue;
                };
                at = end;
                match &mut last {
                    Some(last) if breaks == 0 && above.is_empty() => last.after = start..at,
                    _ if above.is_empty() || breaks > 1 => above = start..at,
                    _ => above.end = at,
                }
                breaks = 0;
            }
            _ => {
                let (kind, length) = token(&bytes[at..], starts_line, syntax);
                at += length;
                let comments = if breaks > 1 { 0..0 } else { above };
                found = Some(Span { kind, text: start..at, above: comments, after: 0..0 });
                in_directive |= matches!(kind, Kind::Directive);
                above = 0..0;
                breaks = 0;
                starts_line = false;
            }
        }
        if let Some(finished) = found.and_then(|span| last.replace(span)) {
            visit(finished);
        }
    }
    if let Some(last) = last {
        visit(last);
    }
}

/// The kind and length of the token that starts `bytes`.
fn token(bytes: &[u8], starts_line: bool, syntax: &Syntax) -> (Kind, usize) {
    match *bytes {
        [b'#', ..] if starts_line && syntax.has_preprocessor => (Kind::Directive, 1),
        [b'#', b'#', ..] if syntax.has_preprocessor => (Kind::Symbol, 2),
        [b'"', ..] => (Kind::Text, quoted_length(bytes)),
        // Any other apostrophe is prose, in an `#error` or in dead text.
        [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..] if bytes[1] != b'\n' => {
            (Kind::Text, quoted_length(bytes))
        }
        [b'R', b'"', ..] => raw_string_length(bytes).map_or((Kind::Word, 1), |n| (Kind::Text, n)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(bytes)),
        [first, ..] if is_in_word(first) => {
            let mut length = 1;
            while length < bytes.len()
                && is_in_word(bytes[length])
                && !matches!(bytes[length..], [0xc2, 0xa0, ..])
            {
                length += 1;
            }
            (Kind::Word, length)
        }
        [b'<' | b'>' | b'=' | b'!', b'=', ..] => (Kind::Symbol, 2),
        [first @ (b'<' | b'>' | b'&' | b'|' | b':' | b'+' | b'-'), second, ..]
            if first == second =>
        {
            (Kind::Symbol, 2)
        }
        _ => (Kind::Symbol, 1),
    }
}

fn is_in_word(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 0x80..)
}

fn number_length(bytes: &[u8]) -> usize {
    let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let mut length = 1;
    loop {
        match bytes[length - 1..] {
            [b'e' | b'E', b'+' | b'-', ..] if !is_hex => {}
            [_, b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'.', ..] => {}
            _ => return length,
        }
        length += 1;
    }
}

/// A string or a character, which ends with its line at the latest.
fn quoted_length(bytes: &[u8]) -> usize {
    let mut length = 1;
    loop {
        match bytes[length..] {
            [] | [b'\n', ..] => return length,
            [b'\\', _, ..] => length += 2,
            [quote, ..] if quote == bytes[0] => return length + 1,
            _ => length += 1,
        }
    }
}

/// `R"tag(text)tag"`. One without an end takes the rest of the file.
fn raw_string_length(bytes: &[u8]) -> Option<usize> {
    const LONGEST_TAG: usize = 16;
    let rest = &bytes[2..];
    let tag_length =
        rest.iter().take(LONGEST_TAG + 1).position(|byte| b"()\" \n".contains(byte))?;
    if rest[tag_length] != b'(' {
        return None;
    }
    let end = [b")", &rest[..tag_length], b"\""].concat();
    let found = bytes.windows(end.len()).position(|window| window == end);
    Some(found.map_or(bytes.len(), |at| at + end.len()))
}

/// How a token changes the number of open brackets.
pub(super) fn depth_change(token: &str) -> i32 {
    match token.as_bytes() {
        [b'(' | b'[' | b'{'] => 1,
        [b')' | b']' | b'}'] => -1,
        _ => 0,
    }
}

/// Whether the braces after this keyword hold declarations, unlike those of a function.
pub(super) fn starts_type_or_block(token: &str) -> bool {
    matches!(token, "struct" | "class" | "enum" | "namespace")
        || matches!(token, "buffer" | "uniform" | "cbuffer" | "tbuffer")
}

pub(crate) fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

fn comment_end(bytes: &[u8], start: usize, syntax: &Syntax) -> Option<usize> {
    let nests = !syntax.has_preprocessor;
    let mut at = start + 2;
    if bytes[start + 1] == b'/' {
        while at < bytes.len() && (bytes[at] != b'\n' || bytes[at - 1] == b'\\' && !nests) {
            at += 1;
        }
        return Some(at);
    }
    let mut depth = 1;
    while at + 1 < bytes.len() {
        match (bytes[at], bytes[at + 1]) {
            (b'*', b'/') if depth == 1 => return Some(at + 2),
            (b'*', b'/') => (depth, at) = (depth - 1, at + 1),
            (b'/', b'*') if nests => (depth, at) = (depth + 1, at + 1),
            _ => {}
        }
        at += 1;
    }
    None
}

/// The lines of some comments, without their markers, and without rulers such as `// -----`.
pub(crate) fn comment_lines(comments: &str) -> Vec<String> {
    let lines = comments.lines().map(|line| {
        let line = line.trim();
        let line = line.strip_suffix("*/").map_or(line, |rest| rest.trim_end_matches('*'));
        let text = line.trim_start_matches(['/', '*']);
        let text = if text.len() < line.len() { text.trim_start_matches(['!', '<']) } else { text };
        if text.contains(char::is_alphanumeric) { text.trim() } else { "" }
    });
    lines.collect::<Vec<_>>().join("\n").trim().lines().map(Into::into).collect::<Vec<_>>()
}
