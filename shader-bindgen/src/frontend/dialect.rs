//! Each language's [`Dialect`], and which one a module speaks.

use crate::{
    Language,
    model::{Declared, Dialect, MatrixTerms, ResourceHints},
};
use spirv_reflect_core::{Module, Scalar, ScalarKind, SourceLanguage};

pub(super) fn dialect(module: &Module<'_>, language: Option<Language>) -> &'static dyn Dialect {
    match (module.source_language(), module.generator().name(), language) {
        (SourceLanguage::GLSL | SourceLanguage::ESSL, ..) => &Glsl,
        (SourceLanguage::SLANG, ..) | (_, Some("Slang"), _) => &Slang,
        (SourceLanguage::HLSL, ..) | (_, Some("DXC"), _) => &Hlsl,
        (SourceLanguage::WGSL, ..) | (_, Some("naga" | "Tint"), _) => &Wgsl,
        (.., Some(Language::Glsl)) => &Glsl,
        (.., Some(Language::Hlsl | Language::Slang)) => &Hlsl,
        _ => &Unknown,
    }
}

struct Glsl;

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

struct Hlsl;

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

    fn shared_binding_advice(&self) -> &'static str {
        "in Vulkan, HLSL's `b0`, `t0`, `s0` and `u0` are all binding 0: number the registers of a \
         space apart, or write `[[vk::binding(1)]]`. Or, with `.tool_flag(..)`, pass \
         `-ftexture-binding-base` and its kin to glslc, `--shift-texture-binding` to glslang or \
         `-fvk-t-shift` to dxc; without registers, `--auto-map-bindings` to glslang"
    }
}

/// HLSL's words, and names of its own making.
struct Slang;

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

    fn shared_binding_advice(&self) -> &'static str {
        Hlsl.shared_binding_advice()
    }
}

struct Wgsl;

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

/// A module that has lost its language, as after `glslc -O`. It may have been HLSL.
struct Unknown;

impl Dialect for Unknown {
    fn vector(&self, scalar: Scalar, lanes: u32) -> String {
        Glsl.vector(scalar, lanes)
    }

    fn matrix(&self, scalar: Scalar, rows: u32, columns: u32) -> String {
        Glsl.matrix(scalar, rows, columns)
    }

    fn matrix_terms(&self) -> MatrixTerms {
        MatrixTerms::Unknown
    }

    fn shared_binding_advice(&self) -> &'static str {
        Hlsl.shared_binding_advice()
    }
}
