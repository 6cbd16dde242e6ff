//! Which vectors and matrices each math library has, and where they fit.

use super::types::MathType;
use crate::{Math, link::shapes::Shape};
use spirv_reflect_core::ScalarKind;

impl MathType {
    /// The library's type for the same value, however memory holds it.
    pub(super) fn of(library: Math, shape: &Shape) -> Option<Self> {
        let found = match *shape {
            Shape::Vector { scalar, lanes } => {
                Self { library, scalar, lanes, vectors: None, rows: false }
            }
            // Without the source language, `RowMajor` may as well be HLSL's columns.
            Shape::Matrix(matrix) if matrix.in_source_terms || !matrix.rows => Self {
                library,
                scalar: matrix.scalar,
                lanes: matrix.lanes,
                vectors: Some(matrix.vectors),
                rows: matrix.rows,
            },
            _ => return None,
        };
        let is_float = found.scalar.kind == ScalarKind::Float && found.scalar.bits >= 32;
        let is_number = is_float || matches!(found.scalar.kind, ScalarKind::Int | ScalarKind::Uint);
        let exists = match found.vectors {
            None => true,
            Some(vectors) if library == Math::Glam => is_float && vectors == found.lanes,
            Some(vectors) => (2..=4).contains(&vectors),
        };
        (exists && is_number && (2..=4).contains(&found.lanes)).then_some(found)
    }

    /// Its largest alignment on any target. glam's SIMD types take 16 bytes.
    pub(super) fn alignment(&self) -> u64 {
        let is_simd = self.library == Math::Glam
            && (self.scalar.kind, self.scalar.bits) == (ScalarKind::Float, 32)
            && (self.lanes == 4 || self.vectors == Some(2));
        if is_simd { 16 } else { self.scalar.size().into() }
    }

    /// Whether it stores its numbers as the shader does, padding aside. Only mint has row matrices.
    pub(crate) fn has_shader_order(&self) -> bool {
        !self.rows || self.library == Math::Mint
    }
}
