//! Rust's types for scalars, and the math libraries' for vectors and matrices.

use crate::{
    config::{CodeSettings, Math},
    model::{
        items::{Digits, Literal},
        shapes::Shape,
        types::{BOOL32, F16, HALF, MathType},
    },
};
use spirv_reflect_core::{Scalar, ScalarKind, Value};

/// The path of a scalar's type in a buffer.
pub(super) fn scalar_type(scalar: Scalar, settings: &CodeSettings) -> &'static str {
    match (scalar.kind, scalar.bits) {
        (ScalarKind::Bool, _) => BOOL32,
        (ScalarKind::Float, 16) if settings.half => HALF,
        (ScalarKind::Float, 16) => F16,
        _ => primitive(scalar),
    }
}

pub(super) fn primitive(scalar: Scalar) -> &'static str {
    match (scalar.kind, scalar.bits) {
        (ScalarKind::Float, 32) => "f32",
        (ScalarKind::Float, 64) => "f64",
        (ScalarKind::Int, ..=8) => "i8",
        (ScalarKind::Int, ..=16) => "i16",
        (ScalarKind::Int, ..=32) => "i32",
        (ScalarKind::Int, _) => "i64",
        (_, ..=8) => "u8",
        (_, ..=16) => "u16",
        (_, ..=32) => "u32",
        _ => "u64",
    }
}

/// `bits` are the value's, for a float that has no literal.
pub(super) fn literal(scalar: Scalar, value: Value, bits: u64, settings: &CodeSettings) -> Literal {
    let digits = match (value, scalar.bits) {
        (Value::Float(value), 64) if value.is_finite() => Digits::Plain(format!("{value:?}")),
        (Value::Float(value), 32) if value.is_finite() => {
            Digits::Plain(format!("{:?}", value as f32))
        }
        (Value::Float(_), 16 | 32 | 64) => Digits::Bits(bits),
        (Value::Float(_), _) => Digits::Plain(bits.to_string()),
        (other, _) => Digits::Plain(other.to_string()),
    };
    let ty = if scalar.kind == ScalarKind::Bool { "bool" } else { scalar_type(scalar, settings) };
    Literal { ty, digits }
}

/// The library's type for the same value, however memory holds it, and its scalar.
pub(super) fn math_type(library: Math, shape: &Shape) -> Option<(MathType, Scalar)> {
    let (scalar, lanes, matrix) = match *shape {
        Shape::Vector { scalar, lanes } => (scalar, lanes, None),
        // Without the source language, either order may mean rows or columns.
        Shape::Matrix(matrix) if matrix.in_source_terms => {
            (matrix.scalar, matrix.lanes, Some(matrix))
        }
        _ => return None,
    };
    let is_float = scalar.kind == ScalarKind::Float && scalar.bits >= 32;
    let is_number = is_float || matches!(scalar.kind, ScalarKind::Int | ScalarKind::Uint);
    let vectors = matrix.map(|matrix| matrix.vectors);
    let has_rows = matrix.is_some_and(|matrix| matrix.rows);
    if !is_number || ![lanes, vectors.unwrap_or(2)].iter().all(|count| (2..=4).contains(count)) {
        return None;
    }
    let lane = primitive(scalar);
    let prefix = scalar.glsl_prefix().to_ascii_uppercase();
    let order = if has_rows { "Row" } else { "Column" };
    let path = match (library, matrix.map(|matrix| matrix.rows_and_columns())) {
        (Math::Glam, None) => format!("::glam::{prefix}Vec{lanes}"),
        (Math::Glam, Some((rows, columns))) if is_float && rows == columns => {
            format!("::glam::{prefix}Mat{lanes}")
        }
        (Math::Glam, Some(_)) => return None,
        (Math::Mint, None) => format!("::mint::Vector{lanes}<{lane}>"),
        (Math::Mint, Some((rows, columns))) if rows == columns => {
            format!("::mint::{order}Matrix{rows}<{lane}>")
        }
        (Math::Mint, Some((rows, columns))) => {
            format!("::mint::{order}Matrix{rows}x{columns}<{lane}>")
        }
        (Math::Nalgebra, None) => format!("::nalgebra::SVector<{lane}, {lanes}>"),
        (Math::Nalgebra, Some((rows, columns))) => {
            format!("::nalgebra::SMatrix<{lane}, {rows}, {columns}>")
        }
    };
    // Only mint has row matrices.
    let is_transposed = has_rows && library != Math::Mint;
    Some((MathType { library, path, lanes, vectors, is_transposed }, scalar))
}

/// Its largest alignment on any target. glam's SIMD types take 16 bytes.
pub(super) fn math_alignment(math: &MathType, scalar: Scalar) -> u64 {
    let is_simd = math.library == Math::Glam
        && primitive(scalar) == "f32"
        && (math.lanes == 4 || math.vectors == Some(2));
    if is_simd { 16 } else { scalar.size().into() }
}
