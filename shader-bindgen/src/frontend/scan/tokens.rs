//! Code as the parser sees it: tokens whose brackets are matched.

use super::{
    lex::{Kind, Span, comment_lines, depth_change},
    types::Fault,
};

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub span: &'a Span,
    /// The text that `span` is a range of.
    pub whole_text: &'a str,
    /// Which of the outline's runs holds it.
    pub run: usize,
    /// For an opening bracket, the number of tokens of its whole group. Otherwise 1.
    pub length: usize,
}

impl<'a> Token<'a> {
    pub fn new(whole_text: &'a str, span: &'a Span, run: usize) -> Self {
        Self { text: &whole_text[span.text.clone()], span, whole_text, run, length: 1 }
    }

    pub fn is_word(&self) -> bool {
        matches!(self.span.kind, Kind::Word)
    }

    pub fn fault(&self, cause: String) -> Fault {
        Fault { run: self.run, offset: self.span.text.start, cause }
    }
}

/// Gives each opening bracket its length, and returns the first that has no partner.
pub(super) fn match_brackets(tokens: &mut [Token<'_>]) -> Option<Fault> {
    let mut open: Vec<usize> = Vec::new();
    let mut fault = None;
    for at in 0..tokens.len() {
        let token = tokens[at];
        match depth_change(token.text) {
            1 => open.push(at),
            -1 => match open.last().map(|&start| (start, tokens[start].text, token.text)) {
                Some((start, "(", ")") | (start, "[", "]") | (start, "{", "}")) => {
                    tokens[start].length = at - start + 1;
                    open.pop();
                }
                Some(_) => break,
                None => {
                    fault = fault.or(Some(token.fault(format!("`{}` closes nothing", token.text))))
                }
            },
            _ => {}
        }
    }
    let unclosed = open.last().map(|&start| &tokens[start]);
    fault.or(unclosed.map(|token| token.fault(format!("`{}` is not closed", token.text))))
}

/// The tokens outside all brackets. A group stands as its opening bracket.
pub(super) fn outermost<'a>(mut tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut outer = Vec::new();
    while let Some(first) = tokens.first() {
        outer.push(*first);
        tokens = &tokens[first.length..];
    }
    outer
}

/// What is between the bracket that starts `tokens` and its partner.
pub(super) fn inside<'a, 't>(tokens: &'a [Token<'t>]) -> &'a [Token<'t>] {
    tokens.first().and_then(|open| tokens.get(1..open.length - 1)).unwrap_or_default()
}

pub(super) fn before<'a, 't>(tokens: &'a [Token<'t>], end: &str) -> &'a [Token<'t>] {
    &tokens[..tokens.iter().position(|token| token.text == end).unwrap_or(tokens.len())]
}

pub(super) fn angle_change(token: &Token<'_>) -> i32 {
    match token.text.as_bytes() {
        [b'<'] => 1,
        [b'>'] => -1,
        [b'>', b'>'] => -2,
        _ => 0,
    }
}

/// The comments above one token and after another.
pub(super) fn comment(first: &Token<'_>, last: &Token<'_>) -> Vec<String> {
    let above = &first.whole_text[first.span.above.clone()];
    let after = &last.whole_text[last.span.after.clone()];
    if above.is_empty() && after.is_empty() {
        return Vec::new();
    }
    comment_lines(&format!("{above}\n{after}"))
}
