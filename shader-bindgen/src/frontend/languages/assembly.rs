//! SPIR-V assembly, by spirv-as.

use super::{EntryClues, Frontend, glsl::Glsl};
use crate::{
    config::Tool,
    diagnostics::Problem,
    frontend::{
        job::{Entry, Job, Target},
        scan::Syntax,
    },
    model::{Dialect, MatrixTerms},
};
use spirv_reflect_core::Scalar;

pub(super) struct Assembly;

impl Frontend for Assembly {
    fn name(&self) -> &'static str {
        "SPIR-V assembly"
    }

    fn extension(&self) -> &'static str {
        "spvasm"
    }

    fn syntax(&self) -> &'static Syntax {
        &Syntax { is_scanned: false, has_preprocessor: false, ..Syntax::C_LIKE }
    }

    fn entries(&self, _clues: &EntryClues<'_>) -> Result<Vec<Entry>, Problem> {
        Ok(vec![Entry::default()])
    }

    fn tools(&self) -> &'static [&'static [Tool]] {
        &[&[Tool::SpirvAs]]
    }

}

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
