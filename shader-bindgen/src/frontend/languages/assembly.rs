//! SPIR-V assembly.

use super::glsl::Glsl;
use crate::{
    frontend::scan::Syntax,
    model::{Dialect, MatrixTerms},
};
use spirv_reflect_core::Scalar;

pub(super) static SYNTAX: Syntax =
    Syntax { is_scanned: false, has_preprocessor: false, ..Syntax::C_LIKE };

pub(super) struct Assembly;

/// Also that of a module that has lost its language, as after `glslc -O`. It may have been HLSL.
impl Dialect for Assembly {
    fn vector(&self, scalar: Scalar, lanes: u32) -> String {
        Glsl.vector(scalar, lanes)
    }

    fn matrix(&self, scalar: Scalar, rows: u32, columns: u32) -> String {
        Glsl.matrix(scalar, rows, columns)
    }

    fn matrix_terms(&self) -> MatrixTerms {
        MatrixTerms::Unknown
    }
}
