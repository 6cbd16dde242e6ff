//! Tokens of the C-like shading languages, with comments attached to them.

use std::ops::Range;

/// Where a language departs from C.
pub(crate) struct Syntax {
    pub is_scanned: bool,
    /// Without one, comments nest and a backslash does not continue a line.
    pub has_preprocessor: bool,
    pub has_imports: bool,
    /// `name: Type`, with `fn` before functions and commas between members.
    pub types_follow_names: bool,
    /// A `const` without `static` is a uniform.
    pub constants_are_static: bool,
    /// Reserved names that its compilers do not define.
    pub never_defined: &'static [&'static str],
}

impl Syntax {
    pub const C_LIKE: Self = Self {
        is_scanned: true,
        has_preprocessor: true,
        has_imports: false,
        types_follow_names: false,
        constants_are_static: false,
        never_defined: &[],
    };
}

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

const PAIRS: &[[u8; 2]] =
    &[*b"<<", *b">>", *b"<=", *b">=", *b"==", *b"!=", *b"&&", *b"||", *b"::", *b"++", *b"--"];

pub(crate) fn lex(text: &str, syntax: &Syntax) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut spans: Vec<Span> = Vec::with_capacity(bytes.len() / 4);
    let (mut at, mut above, mut in_directive) = (0, 0..0, false);
    // Line ends since the last token or comment.
    let mut breaks = 1;
    while at < bytes.len() {
        let (start, next) = (at, if at + 1 < bytes.len() { bytes[at + 1] } else { 0 });
        at += 1;
        let kind = match bytes[start] {
            b' ' | b'\t' => continue,
            b'\\' if next == b'\n' => {
                at += 1;
                continue;
            }
            b'\n' => {
                breaks += 1;
                if in_directive {
                    spans.push(Span {
                        kind: Kind::DirectiveEnd,
                        text: start..start,
                        above: 0..0,
                        after: 0..0,
                    });
                }
                in_directive = false;
                continue;
            }
            b'/' if next == b'/' || next == b'*' => {
                at = comment_end(bytes, start, syntax);
                match spans.last_mut() {
                    Some(last) if breaks == 0 && above.is_empty() => last.after = start..at,
                    _ => {
                        above =
                            if above.is_empty() || breaks > 1 { start..at } else { above.start..at }
                    }
                }
                breaks = 0;
                continue;
            }
            b'#' if !in_directive && syntax.has_preprocessor => {
                in_directive = true;
                Kind::Directive
            }
            b'"' => {
                while at < bytes.len() && bytes[at] != b'"' && bytes[at] != b'\n' {
                    at += 1;
                }
                at += usize::from(bytes.get(at) == Some(&b'"'));
                Kind::Text
            }
            first @ (b'0'..=b'9' | b'.') if first != b'.' || next.is_ascii_digit() => {
                let is_hex = first == b'0' && next | 0x20 == b'x';
                while at < bytes.len()
                    && (matches!(bytes[at], b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'.')
                        || matches!(bytes[at], b'+' | b'-')
                            && bytes[at - 1] | 0x20 == b'e'
                            && !is_hex)
                {
                    at += 1;
                }
                Kind::Number
            }
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.. => {
                while at < bytes.len()
                    && matches!(bytes[at], b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80..)
                {
                    at += 1;
                }
                Kind::Word
            }
            first => {
                if matches!(next, b'<' | b'>' | b'=' | b'&' | b'|' | b':' | b'+' | b'-')
                    && PAIRS.contains(&[first, next])
                {
                    at += 1;
                }
                Kind::Symbol
            }
        };
        spans.push(Span {
            kind,
            text: start..at,
            above: if breaks > 1 { 0..0 } else { above },
            after: 0..0,
        });
        (above, breaks) = (0..0, 0);
    }
    if in_directive {
        spans.push(Span { kind: Kind::DirectiveEnd, text: at..at, above: 0..0, after: 0..0 });
    }
    spans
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
