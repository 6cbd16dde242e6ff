//! What the steps after the front end need to know of a shader's language.

use super::Declared;
use spirv_reflect_core::Scalar;

/// How a language's words for a matrix relate to SPIR-V's.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MatrixTerms {
    AsSpirv,
    /// Its rows are SPIR-V's columns.
    Swapped,
    Unknown,
}

/// What a resource's declaration says, and its SPIR-V does not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ResourceHints {
    pub compares_depth: bool,
    pub is_atomic: bool,
    /// A storage image with blue first, for which SPIR-V has no format.
    pub is_bgra: bool,
    /// A video frame, which is reflected as a 2D texture of floats.
    pub is_external: bool,
}

/// How a language spells things. A `.spv` without a source has one too, found from its header.
pub(crate) trait Dialect: Sync {
    fn scalar(&self, scalar: Scalar) -> String {
        scalar.to_string()
    }

    fn vector(&self, scalar: Scalar, lanes: u32) -> String;

    fn matrix(&self, scalar: Scalar, rows: u32, columns: u32) -> String;

    /// A member of type `element` inside arrays of these lengths, outermost first.
    fn declaration(&self, name: &str, element: String, lengths: &[Option<u64>]) -> String {
        let dimension = |length: &Option<u64>| length.map_or("[]".into(), |n| format!("[{n}]"));
        format!("{element} {name}{}", lengths.iter().map(dimension).collect::<String>())
    }

    fn matrix_terms(&self) -> MatrixTerms {
        MatrixTerms::AsSpirv
    }

    /// Whether a matrix among the vertex inputs holds rows, whatever order the source declares.
    fn always_feeds_rows(&self) -> bool {
        false
    }

    /// A struct's name without what the compiler adds; empty if the compiler made it up.
    fn struct_name<'n>(&self, compiled: &'n str) -> &'n str {
        compiled
    }

    /// A resource's name without what the compiler adds.
    fn resource_name<'n>(&self, compiled: &'n str) -> &'n str {
        compiled
    }

    /// Whether this struct may hold a matrix `m` as the vectors `m_col0`, `m_col1` and so on.
    fn splits_matrices(&self, _compiled_struct: &str) -> bool {
        false
    }

    /// The struct that a block is made of, where the compiler names the block after its variable.
    fn block_type<'d>(&self, _variable: &'d Declared) -> Option<&'d str> {
        None
    }

    fn resource_hints(&self, _variable: &Declared) -> ResourceHints {
        ResourceHints::default()
    }

    /// Whether resources may have Direct3D registers in place of bindings.
    fn has_registers(&self) -> bool {
        false
    }
}
