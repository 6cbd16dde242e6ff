//! How WGSL spells types, and what naga does to its names.

use crate::model::{Declared, Dialect, ResourceHints};
use spirv_reflect_core::{Scalar, ScalarKind};

pub(crate) struct Wgsl;

impl Dialect for Wgsl {
    fn scalar(&self, scalar: Scalar) -> String {
        match scalar.kind {
            ScalarKind::Float => format!("f{}", scalar.bits),
            ScalarKind::Int => format!("i{}", scalar.bits),
            ScalarKind::Uint => format!("u{}", scalar.bits),
            _ => scalar.to_string(),
        }
    }

    fn vector(&self, scalar: Scalar, lanes: u32) -> String {
        format!("vec{lanes}<{}>", self.scalar(scalar))
    }

    fn matrix(&self, scalar: Scalar, rows: u32, columns: u32) -> String {
        format!("mat{columns}x{rows}<{}>", self.scalar(scalar))
    }

    fn declaration(&self, name: &str, element: String, lengths: &[Option<u64>]) -> String {
        let ty = lengths.iter().rfold(element, |inner, length| match length {
            Some(length) => format!("array<{inner}, {length}>"),
            None => format!("array<{inner}>"),
        });
        format!("{name}: {ty}")
    }

    fn struct_name<'n>(&self, compiled: &'n str) -> &'n str {
        compiled.strip_prefix("std140_").unwrap_or(compiled)
    }

    /// naga does so with two-row matrices in uniform buffers.
    fn splits_matrices(&self, compiled_struct: &str) -> bool {
        compiled_struct.starts_with("std140_")
    }

    fn resource_hints(&self, variable: &Declared) -> ResourceHints {
        ResourceHints {
            compares_depth: variable.has_word("sampler_comparison"),
            is_atomic: variable.has_word("atomic"),
            is_bgra: variable.has_word("bgra8unorm"),
            is_external: variable.has_word("texture_external"),
        }
    }
}
