//! Settings that are pasted into generated code must be what they claim to be.

use super::Settings;
use crate::{diagnostics::Problem, names::is_keyword};

/// The crates that `crate_path` can move.
const CRATES: [&str; 10] =
    ["ash", "bevy", "bytemuck", "encase", "glam", "half", "mint", "nalgebra", "sdl3", "wgpu"];

/// The path of a module in a form that no generated name can hide.
pub(super) fn from_root(path: &str) -> String {
    let path = path.trim();
    let is_rooted = matches!(path.split("::").next(), Some("" | "crate"));
    if is_rooted { path.into() } else { format!("::{path}") }
}

impl Settings {
    /// One for each type, derive or field that is not valid Rust.
    pub fn syntax_problems(&self) -> Vec<Problem> {
        let buffers = || self.pipelines.vertex_buffers.iter().map(|rule| &rule.value);
        let mapped = self.code.mapped_structs.iter().chain(self.code.mapped_fields.iter());
        let types =
            mapped.map(|rule| &rule.value).chain(buffers().flat_map(|buffer| &buffer.existing));
        let bad_types = types.filter(|text| !is_plain_type(text));
        let bad_derives = self.derives().filter(|text| !is_derive(text));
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
        bad_paths.chain(bad_fields).chain(self.engine_problems()).collect()
    }

    fn derives(&self) -> impl Iterator<Item = &String> {
        self.code.derives.iter().chain(self.code.struct_derives.iter().map(|rule| &rule.value))
    }

    fn engine_problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for name in self.code.crate_paths.keys().filter(|name| !CRATES.contains(&name.as_str())) {
            let message = format!("`crate_path` names {name:?}, which generated code does not use");
            let help = format!("give one of {}", CRATES.join(", "));
            problems.push(Problem::in_settings(message, help));
        }
        let modules = self.code.crate_paths.values().chain(&self.engine.support);
        for path in modules.filter(|path| !is_module(path)) {
            let message = format!("{:?} is not the path of a module", path.trim_start_matches(':'));
            let help = "start it with a crate's name or with `crate`, as in \"engine::glam\"";
            problems.push(Problem::in_settings(message, help));
        }
        for path in self.derives().filter(|path| path.ends_with("ShaderType")) {
            let message = format!("{path:?} cannot be derived for structs that hold their padding");
            let help = "set `encase(true)` or `--encase` instead, which implements it";
            problems.push(Problem::in_settings(message, help));
        }
        problems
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

/// `self` and `super` would mean another module in each place.
fn is_module(text: &str) -> bool {
    let is_relative = |part: &syn::PathSegment| part.ident == "self" || part.ident == "super";
    let path = syn::parse::Parser::parse_str(syn::Path::parse_mod_style, text);
    // A comment would hide the rest of its line.
    !text.contains(['/', '\n']) && path.is_ok_and(|path| !path.segments.iter().any(is_relative))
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
