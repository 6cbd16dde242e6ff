//! HLSL.

use crate::{
    frontend::scan::Syntax,
    model::{Declared, Dialect, MatrixTerms, ResourceHints},
};
use spirv_reflect_core::{Scalar, ScalarKind};

pub(super) static SYNTAX: Syntax =
    Syntax { constants_are_static: true, has_registers: true, ..Syntax::C_LIKE };

pub(super) struct Hlsl;

impl Dialect for Hlsl {
    fn scalar(&self, scalar: Scalar) -> String {
        match (scalar.kind, scalar.bits) {
            (ScalarKind::Float, 16) => "half".into(),
            _ => scalar.to_string(),
        }
    }

    fn vector(&self, scalar: Scalar, lanes: u32) -> String {
        format!("{}{lanes}", self.scalar(scalar))
    }

    fn matrix(&self, scalar: Scalar, rows: u32, columns: u32) -> String {
        format!("{}{rows}x{columns}", self.scalar(scalar))
    }

    fn matrix_terms(&self) -> MatrixTerms {
        MatrixTerms::Swapped
    }

    fn always_feeds_rows(&self) -> bool {
        true
    }

    /// glslang names the block of `ConstantBuffer<T> x` after `x`.
    fn block_type<'d>(&self, variable: &'d Declared) -> Option<&'d str> {
        variable
            .type_words
            .last()
            .filter(|_| variable.has_word("ConstantBuffer"))
            .map(String::as_str)
    }

    fn resource_hints(&self, variable: &Declared) -> ResourceHints {
        let compares_depth = variable.has_word("SamplerComparisonState");
        ResourceHints { compares_depth, ..ResourceHints::default() }
    }

    fn has_registers(&self) -> bool {
        true
    }
}
