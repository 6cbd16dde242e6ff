//! Settings that are pasted into generated code must be what they claim to be.
//!
//! Only paths and arrays can name plain data, so this reads just those. `syn` would add a sixth
//! to a user's clean build for it.

use crate::{collections::IntoVec, error::Problem, names::is_keyword, report::Report};
use proc_macro2::{Delimiter, Ident, Spacing, TokenStream, TokenTree};

pub(crate) fn check_settings(report: &mut Report<'_>) {
    let settings = report.settings;
    for rules in [&settings.mapped_structs, &settings.mapped_fields] {
        rules.entries.iter().for_each(|(_, ty)| check_type(ty, report));
    }
    settings.derives.iter().for_each(|path| check_type(path, report));
    for (_, buffer) in &settings.vertex_buffers.entries {
        buffer.existing.iter().for_each(|ty| check_type(ty, report));
        for (_, field) in &buffer.fields {
            if !is_field(field) {
                report.error(Problem::in_settings(
                    format!("{field:?} is not a Rust field"),
                    "give a field's name, such as \"position\"",
                ));
            }
        }
    }
}

fn check_type(text: &str, report: &mut Report<'_>) {
    if !is_type(text) {
        report.error(Problem::in_settings(
            format!("{text:?} is not a Rust type or path that can name plain data"),
            "give a path that works anywhere in your crate, such as \"crate::Light\"",
        ));
    }
}

fn tokens(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().into_vec()
}

fn is_type(text: &str) -> bool {
    matches!(after_type(&tokens(text.parse().unwrap_or_default())), Some([]))
}

/// A name, a tuple's index, or several of these with dots between.
fn is_field(text: &str) -> bool {
    let is_part = |part: &str| match &tokens(part.parse().unwrap_or_default())[..] {
        [TokenTree::Ident(name)] => is_name(name) && name != "crate" && name != "super",
        _ => !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()),
    };
    is_keyword(text) || text.split('.').all(is_part)
}

fn is_name(word: &Ident) -> bool {
    let word = word.to_string();
    !is_keyword(&word) && !matches!(&*word, "_" | "self" | "Self")
}

// Each of these returns what follows its piece of syntax, or `None` if that is not there.

fn after_symbol(tokens: &[TokenTree], symbol: char) -> Option<&[TokenTree]> {
    match tokens {
        [TokenTree::Punct(found), rest @ ..] if found.as_char() == symbol => Some(rest),
        _ => None,
    }
}

fn after_colons(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    match tokens {
        [TokenTree::Punct(first), ..] if first.spacing() == Spacing::Joint => {
            after_symbol(after_symbol(tokens, ':')?, ':')
        }
        _ => None,
    }
}

fn after_type(input: &[TokenTree]) -> Option<&[TokenTree]> {
    match input {
        [TokenTree::Group(array), rest @ ..] if array.delimiter() == Delimiter::Bracket => {
            let inside = tokens(array.stream());
            after_argument(after_symbol(after_type(&inside)?, ';')?)?.is_empty().then_some(rest)
        }
        _ => after_path(after_colons(input).unwrap_or(input)),
    }
}

fn after_path(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let [TokenTree::Ident(name), rest @ ..] = tokens else { return None };
    match (after_colons(rest), after_symbol(rest, '<')) {
        _ if !is_name(name) => None,
        (Some(rest), _) => after_path(rest),
        (_, Some(mut rest)) => loop {
            rest = after_argument(rest)?;
            match after_symbol(rest, ',') {
                Some(more) => rest = more,
                None => return after_symbol(rest, '>'),
            }
        },
        _ => Some(rest),
    }
}

/// A type, or a constant as a number or a path.
fn after_argument(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    match tokens {
        [TokenTree::Literal(number), rest @ ..] => {
            number.to_string().parse::<u64>().ok().map(|_| rest)
        }
        _ => after_type(tokens),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_and_arrays_pass_and_code_does_not() {
        for text in [
            "u8",
            "crate::a::B",
            "::na::SMatrix<f32, 3, N>",
            "[[A<B<u8>>; 4]; crate::N]",
            "r#type::X",
        ] {
            assert!(is_type(text), "{text}");
        }
        for text in [
            "",
            "a b",
            "A; fn x() {}",
            "A<",
            "A<B",
            "A::",
            "[u8]",
            "[u8; 4 4]",
            "fn",
            "&u8",
            "A>",
            "(A",
        ] {
            assert!(!is_type(text), "{text}");
        }
    }

    #[test]
    fn fields_are_names_or_indices() {
        assert!(["a", "type", "r#type", "0", "a.0.b"].into_iter().all(is_field));
        assert!(!["", "a.", "a b", "a()", "a.type", "self"].into_iter().any(is_field));
    }
}
