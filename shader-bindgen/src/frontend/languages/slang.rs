//! Slang.

use super::{entries::EntryClues, hlsl::Hlsl};
use crate::{
    diagnostics::Problem,
    frontend::{
        job::Entry,
        scan::{Imports, Syntax},
    },
    model::{Declared, Dialect, MatrixTerms, ResourceHints},
};
use spirv_reflect_core::Scalar;

pub(super) static SYNTAX: Syntax = Syntax {
    constants_are_static: true,
    has_registers: true,
    imports: Some(Imports {
        keywords: &["import", "__import", "__include"],
        stems,
        source_extension: "slang",
        binary_extension: "slang-module",
    }),
    ..Syntax::C_LIKE
};

pub(super) struct Slang;

/// slangc finds the marked functions itself, unless one is generic or the user chose among them.
pub(super) fn entries(clues: &EntryClues<'_>) -> Result<Vec<Entry>, Problem> {
    if let Some(entries) = clues.beside_generics() {
        return entries;
    }
    let is_chosen = clues.chosen_function.is_some() || !clues.listed.is_empty();
    if clues.has_marked_functions() && !is_chosen {
        return Ok(vec![Entry::default()]);
    }
    clues.by_function()
}

/// `import a.b_c` finds `a/b_c` or else `a/b-c`.
fn stems(name: &str) -> Vec<String> {
    let stem = match name.strip_prefix('"') {
        Some(quoted) => quoted.trim_end_matches('"').trim_end_matches(".slang").into(),
        None => name.replace('.', "/"),
    };
    let mut stems = vec![stem.clone(), stem.replace('_', "-")];
    stems.dedup();
    stems
}

/// HLSL's words, and names of its own making.
impl Dialect for Slang {
    fn scalar(&self, scalar: Scalar) -> String {
        Hlsl.scalar(scalar)
    }

    fn vector(&self, scalar: Scalar, lanes: u32) -> String {
        Hlsl.vector(scalar, lanes)
    }

    fn matrix(&self, scalar: Scalar, rows: u32, columns: u32) -> String {
        Hlsl.matrix(scalar, rows, columns)
    }

    fn matrix_terms(&self) -> MatrixTerms {
        MatrixTerms::Swapped
    }

    fn struct_name<'n>(&self, compiled: &'n str) -> &'n str {
        let layouts = ["_std140", "_std430", "_natural", "_default", "_scalar", "_c"];
        let name =
            layouts.iter().find_map(|layout| compiled.strip_suffix(layout)).unwrap_or(compiled);
        if name.starts_with("cbuffer_") && name.ends_with("_t") {
            return "";
        }
        name.trim_start_matches("SLANG_ParameterGroup_")
    }

    fn resource_name<'n>(&self, compiled: &'n str) -> &'n str {
        compiled.strip_suffix(".elements").unwrap_or(compiled)
    }

    fn block_type<'d>(&self, variable: &'d Declared) -> Option<&'d str> {
        Hlsl.block_type(variable)
    }

    fn resource_hints(&self, variable: &Declared) -> ResourceHints {
        Hlsl.resource_hints(variable)
    }

    fn has_registers(&self) -> bool {
        true
    }
}
