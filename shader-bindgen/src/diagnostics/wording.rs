//! Wording for messages and docs.

use std::{fmt::Write, path::Path};

/// Control characters, and marks that hide or reorder text.
fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{feff}' | '\u{200b}'..='\u{200f}')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text on one line, with what a terminal or rustc would act on spelled out.
pub(crate) fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => out.push(' '),
            c if is_unprintable(c) => drop(write!(out, "{}", c.escape_default())),
            c => out.push(c),
        }
    }
    out
}

/// The text between backticks, for a message or for rustdoc.
pub(crate) fn code(text: &str) -> String {
    const LONGEST: usize = 200;
    let (shown, rest) =
        text.split_at(text.char_indices().nth(LONGEST).map_or(text.len(), |(at, _)| at));
    let shown = if shown.is_empty() { "?".into() } else { printable(shown).replace('`', "'") };
    format!("`{shown}{}`", if rest.is_empty() { "" } else { "..." })
}

/// One line of a comment as Markdown that shows it unchanged: never code, a link or HTML.
pub(crate) fn markdown(line: &str) -> String {
    let mut out = String::new();
    for (index, c) in printable(line).trim().char_indices() {
        let starts_block = index == 0 && matches!(c, '#' | '-' | '+' | '=');
        let numbers_list =
            matches!(c, '.' | ')') && index > 0 && out.bytes().all(|b| b.is_ascii_digit());
        if starts_block
            || numbers_list
            || matches!(c, '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '~' | '&' | '|')
        {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn list(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} and {last}", rest.join(", ")),
    }
}

/// `1 byte`, `2 bytes`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The line that tells a waiting user of a slow compiler.
pub(crate) fn still_running(file: &Path, tool: &str, seconds: u64) -> String {
    printable(&format!("{}: {tool} has been running for {seconds} s", file.display())) + "\n"
}
