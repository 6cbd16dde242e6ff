//! Settings that are pasted into generated code must be what they claim to be.
//!
//! Only paths and arrays can name plain data, so this reads just those. `syn::Type` would triple
//! what `syn` costs a user's build.

use crate::{error::Problem, names::is_keyword, report::Report};
use proc_macro2::{Ident, Literal};
use syn::{
    Token,
    parse::{ParseStream, Parser},
};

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
    if let Err(error) = parse(ty, text) {
        report.error(Problem::in_settings(
            format!("{text:?} is not a Rust path or array type: {error}"),
            "give a path that works anywhere in your crate, such as \"crate::Light\"",
        ));
    }
}

fn parse(parser: fn(ParseStream<'_>) -> syn::Result<()>, text: &str) -> syn::Result<()> {
    parser.parse_str(text)
}

/// A name, a tuple's index, or several of these with dots between.
fn is_field(text: &str) -> bool {
    let name = |input: ParseStream<'_>| input.parse::<Ident>().map(drop);
    let is_index = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    is_keyword(text) || text.split('.').all(|part| is_index(part) || parse(name, part).is_ok())
}

fn ty(input: ParseStream<'_>) -> syn::Result<()> {
    if !input.peek(syn::token::Bracket) {
        return path(input);
    }
    let inside;
    syn::bracketed!(inside in input);
    ty(&inside)?;
    inside.parse::<Token![;]>()?;
    argument(&inside)
}

fn path(input: ParseStream<'_>) -> syn::Result<()> {
    input.parse::<Option<Token![::]>>()?;
    if input.parse::<Option<Token![crate]>>()?.is_none()
        && input.parse::<Option<Token![super]>>()?.is_none()
    {
        input.parse::<Ident>()?;
    }
    if input.peek(Token![::]) {
        return path(input);
    }
    let mut has_more = input.parse::<Option<Token![<]>>()?.is_some();
    while has_more {
        argument(input)?;
        has_more = input.parse::<Option<Token![,]>>()?.is_some();
        if !has_more {
            input.parse::<Token![>]>()?;
        }
    }
    Ok(())
}

/// A type, or a constant as a number or a path.
fn argument(input: ParseStream<'_>) -> syn::Result<()> {
    if input.peek(syn::LitInt) { input.parse::<Literal>().map(drop) } else { ty(input) }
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
            assert!(parse(ty, text).is_ok(), "{text}");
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
            assert!(parse(ty, text).is_err(), "{text}");
        }
    }

    #[test]
    fn fields_are_names_or_indices() {
        assert!(["a", "type", "r#type", "0", "a.0.b"].into_iter().all(is_field));
        assert!(!["", "a.", "a b", "a()", "a.type", "self"].into_iter().any(is_field));
    }
}
