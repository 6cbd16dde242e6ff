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

impl Span {
    fn new(kind: Kind, text: Range<usize>, above: Range<usize>) -> Self {
        Self { kind, text, above, after: 0..0 }
    }
}

pub(crate) fn lex(text: &str, syntax: &Syntax) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut spans: Vec<Span> = Vec::new();
    let (mut at, mut above, mut in_directive, mut starts_line) = (0, 0..0, false, true);
    // Line ends since the last token or comment.
    let mut breaks = 1;
    loop {
        let start = at;
        match bytes[at..] {
            [b' ' | b'\t' | 0x0b | 0x0c, ..] => at += 1,
            [b'\\', b'\n', ..] => at += 2,
            [b'\n', ..] | [] => {
                spans.extend(in_directive.then(|| Span::new(Kind::DirectiveEnd, at..at, 0..0)));
                if at == bytes.len() {
                    return spans;
                }
                (at, breaks, in_directive, starts_line) = (at + 1, breaks + 1, false, true);
            }
            [b'/', b'/' | b'*', ..] => {
                at = comment_end(bytes, start, syntax);
                match spans.last_mut() {
                    Some(last) if breaks == 0 && above.is_empty() => last.after = start..at,
                    _ if above.is_empty() || breaks > 1 => above = start..at,
                    _ => above.end = at,
                }
                breaks = 0;
            }
            _ => {
                let (kind, length) = token(&bytes[at..], starts_line && syntax.has_preprocessor);
                at += length;
                in_directive |= kind == Kind::Directive;
                spans.push(Span::new(kind, start..at, if breaks > 1 { 0..0 } else { above }));
                (above, breaks, starts_line) = (0..0, 0, false);
            }
        }
    }
}

/// The kind and length of the token that starts `bytes`.
fn token(bytes: &[u8], may_be_directive: bool) -> (Kind, usize) {
    const PAIRS: [&[u8]; 11] =
        [b"<<", b">>", b"<=", b">=", b"==", b"!=", b"&&", b"||", b"::", b"++", b"--"];
    // Each test sees a byte and the one before it.
    let length = |goes_on: &dyn Fn(u8, u8) -> bool| {
        1 + bytes.windows(2).take_while(|pair| goes_on(pair[0], pair[1])).count()
    };
    let in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80;
    match *bytes {
        [b'#', ..] if may_be_directive => (Kind::Directive, 1),
        [b'"', ..] => {
            let open = length(&|_, byte| byte != b'"' && byte != b'\n');
            (Kind::Text, open + usize::from(bytes.get(open) == Some(&b'"')))
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
            let in_number = |before: u8, byte: u8| {
                let is_sign = matches!((before, byte), (b'e' | b'E', b'+' | b'-')) && !is_hex;
                byte.is_ascii_alphanumeric() || byte == b'.' || is_sign
            };
            (Kind::Number, length(&in_number))
        }
        [first, ..] if in_word(first) => (Kind::Word, length(&|_, byte| in_word(byte))),
        _ => (Kind::Symbol, 1 + usize::from(PAIRS.iter().any(|pair| bytes.starts_with(pair)))),
    }
}

fn comment_end(bytes: &[u8], start: usize, syntax: &Syntax) -> usize {
    let (mut at, nests) = (start + 2, !syntax.has_preprocessor);
    if bytes[start + 1] == b'/' {
        while at < bytes.len() && (bytes[at] != b'\n' || bytes[at - 1] == b'\\' && !nests) {
            at += 1;
        }
        return at;
    }
    let mut depth = 1;
    while at + 1 < bytes.len() {
        match (bytes[at], bytes[at + 1]) {
            (b'*', b'/') if depth == 1 => return at + 2,
            (b'*', b'/') => (depth, at) = (depth - 1, at + 1),
            (b'/', b'*') if nests => (depth, at) = (depth + 1, at + 1),
            _ => {}
        }
        at += 1;
    }
    bytes.len()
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
