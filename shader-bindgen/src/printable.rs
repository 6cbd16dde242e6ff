//! Keeping text from shaders and file names from acting on a terminal, cargo or rustc.

use std::fmt::Write;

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
