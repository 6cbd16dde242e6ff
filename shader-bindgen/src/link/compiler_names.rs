//! Undoing what compilers add to names.

use crate::model::{Dialect, Shader};

/// The source's name for a struct; empty if the compiler made it up.
pub(super) fn struct_name<'n>(name: &'n str, shader: &Shader) -> &'n str {
    if let Some(rest) = name.strip_prefix("type.") {
        let wrappers = [
            "ConstantBuffer.",
            "PushConstant.",
            "TextureBuffer.",
            "ShaderRecordBufferEXT.",
            "ShaderRecordBufferKHR.",
            "ShaderRecordBufferNV.",
        ];
        return match rest {
            "ACSBuffer.counter" => "Counter",
            _ => wrappers.iter().find_map(|wrapper| rest.strip_prefix(wrapper)).unwrap_or(rest),
        };
    }
    if shader.is_from_slang() {
        let layouts = ["_std140", "_std430", "_natural", "_default", "_scalar", "_c"];
        let name = layouts.iter().find_map(|layout| name.strip_suffix(layout)).unwrap_or(name);
        return if name.starts_with("cbuffer_") && name.ends_with("_t") {
            ""
        } else {
            name.trim_start_matches("SLANG_ParameterGroup_")
        };
    }
    if shader.dialect == Dialect::Wgsl {
        name.strip_prefix("std140_").unwrap_or(name)
    } else {
        name
    }
}

/// Whether a block holds uniforms that the source declares outside any block.
pub(super) fn holds_loose_uniforms(struct_name: &str) -> bool {
    matches!(struct_name, "$Global" | "$Globals" | "GlobalParams" | "gl_DefaultUniformBlock")
}

/// The source's name for a resource; a counter's is its buffer's and `counter`.
pub(super) fn resource_name(name: &str, shader: &Shader) -> String {
    let counted = name.strip_prefix("counter.var.").or(name.strip_suffix("@count"));
    match (counted, name.strip_suffix(".elements")) {
        (Some(buffer), _) => format!("{buffer}.counter"),
        (_, Some(buffer)) if shader.is_from_slang() => buffer.into(),
        _ => name.into(),
    }
}

/// The source's name for a stage variable, without the parameter or result that it is a field of.
pub(crate) fn stage_variable_name(name: &str) -> &str {
    match name.strip_prefix("in.var.").or(name.strip_prefix("out.var.")) {
        Some(semantic) => semantic,
        None if name.starts_with("@entryPointOutput") || name.starts_with("entryPointParam_") => {
            name.split_once('.').map_or("", |(_, field)| field)
        }
        None => name.split_once('.').map_or(name, |(_, field)| field),
    }
}
