//! GLSL.

use crate::{frontend::scan::Syntax, model::Dialect};
use spirv_reflect_core::Scalar;

pub(super) static SYNTAX: Syntax = Syntax::C_LIKE;

pub(super) struct Glsl;

impl Dialect for Glsl {
    fn vector(&self, scalar: Scalar, lanes: u32) -> String {
        format!("{}vec{lanes}", scalar.glsl_prefix())
    }

    fn matrix(&self, scalar: Scalar, rows: u32, columns: u32) -> String {
        let prefix = scalar.glsl_prefix();
        if rows == columns {
            format!("{prefix}mat{columns}")
        } else {
            format!("{prefix}mat{columns}x{rows}")
        }
    }
}
