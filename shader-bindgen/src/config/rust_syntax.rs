//! Settings that are pasted into generated code must be what they claim to be.

use super::Settings;
use crate::{diagnostics::Problem, names::is_keyword};

impl Settings {
    /// One for each type, derive or field that is not valid Rust.
    pub fn syntax_problems(&self) -> Vec<Problem> {
        let buffers = || self.pipelines.vertex_buffers.iter().map(|rule| &rule.value);
        let mapped = self.code.mapped_structs.iter().chain(self.code.mapped_fields.iter());
        let types =
            mapped.map(|rule| &rule.value).chain(buffers().flat_map(|buffer| &buffer.existing));
        let bad_types = types.filter(|text| !is_plain_type(text));
        let bad_derives = self.code.derives.iter().filter(|text| !is_derive(text));
        let bad_paths = bad_types.chain(bad_derives).map(|text| {
            Problem::in_settings(
                format!("{text:?} is not a Rust type or path that can name plain data"),
                "give a path that works anywhere in your crate, such as \"crate::Light\"",
            )
        });
        let fields = buffers().flat_map(|buffer| &buffer.fields);
        let bad_fields = fields.filter(|(_, text)| !is_field(text)).map(|(_, text)| {
            let help = "give a field's name, such as \"position\"";
            Problem::in_settings(format!("{text:?} is not a Rust field"), help)
        });
        bad_paths.chain(bad_fields).collect()
    }
}

/// Only paths and arrays can name plain data, and `self` would mean another module in each place.
fn is_plain_type(text: &str) -> bool {
    match syn::parse_str(text) {
        Ok(syn::Type::Path(ty)) => {
            !ty.path.segments.iter().any(|part| part.ident == "self" || part.ident == "Self")
        }
        Ok(syn::Type::Array(_)) => true,
        _ => false,
    }
}

fn is_derive(text: &str) -> bool {
    syn::parse::Parser::parse_str(syn::Path::parse_mod_style, text).is_ok()
}

/// A name, a tuple's index, or several of these with dots between.
fn is_field(text: &str) -> bool {
    is_keyword(text) || text.split('.').all(|part| syn::parse_str::<syn::Member>(part).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_and_arrays_pass_and_code_does_not() {
        let good = ["u8", "::na::SMatrix<f32, 3, N>", "[[A<B<u8>>; 4]; crate::N]", "r#type::X"];
        for text in good {
            assert!(is_plain_type(text), "{text}");
        }
        for text in ["", "a b", "A; fn x() {}", "A<B", "A::", "[u8]", "fn", "&u8", "self::A", "(A"]
        {
            assert!(!is_plain_type(text), "{text}");
        }
        assert!(is_derive("::serde::Serialize") && !is_derive("[u8; 4]") && !is_derive("A, B"));
    }

    #[test]
    fn fields_are_names_or_indices() {
        assert!(["a", "type", "r#type", "0", "a.0.b"].into_iter().all(is_field));
        assert!(!["", "a.", "a b", "a()", "a.type", "self"].into_iter().any(is_field));
    }
}
