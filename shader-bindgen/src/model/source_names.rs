//! The source's names, from those that a compiler wrote.
//!
//! These marks are unmistakable, and survive tools that drop a module's language, so they are
//! removed from every module. Those that depend on the language are its [`Dialect`](super::Dialect)'s.

use super::Shader;
use spirv_reflect_core::{Struct, TypeId};

/// A struct that a compiler has put round one value, as its member `data`.
#[derive(Clone, Copy)]
pub(crate) enum Wrapper {
    Array,
    /// The value is an array of the matrix's rows or columns.
    Matrix {
        rows: bool,
    },
}

impl Wrapper {
    pub fn of(found: &Struct<'_>) -> Option<Self> {
        if found.name.starts_with("_MatrixStorage_") {
            return Some(Self::Matrix { rows: !found.name.contains("_ColMajor") });
        }
        found.name.starts_with("_Array_").then_some(Self::Array)
    }
}

impl Shader {
    /// The source's name for a struct; empty for another type, or one that the compiler made up.
    pub fn struct_name(&self, ty: TypeId) -> &str {
        const BLOCK_KINDS: [&str; 6] = [
            "ConstantBuffer.",
            "PushConstant.",
            "TextureBuffer.",
            "ShaderRecordBufferEXT.",
            "ShaderRecordBufferKHR.",
            "ShaderRecordBufferNV.",
        ];
        let compiled = self.module.as_struct(ty).map_or("", |found| &found.name);
        match compiled.strip_prefix("type.") {
            Some("ACSBuffer.counter") => "Counter",
            Some(rest) => {
                BLOCK_KINDS.iter().find_map(|kind| rest.strip_prefix(kind)).unwrap_or(rest)
            }
            None => self.dialect.struct_name(compiled),
        }
    }

    /// The name under which the source declares a struct's members; empty for loose uniforms.
    pub fn owner_in_source<'a>(&'a self, struct_name: &'a str) -> &'a str {
        if matches!(struct_name, "$Global" | "$Globals" | "GlobalParams" | "gl_DefaultUniformBlock")
        {
            return "";
        }
        let variable = self.declarations.variable(struct_name);
        variable.and_then(|variable| self.dialect.block_type(variable)).unwrap_or(struct_name)
    }

    /// The source's name for a resource; a counter's is its buffer's and `counter`.
    pub fn resource_name(&self, compiled: &str) -> String {
        match compiled.strip_prefix("counter.var.").or(compiled.strip_suffix("@count")) {
            Some(buffer) => format!("{buffer}.counter"),
            None => self.dialect.resource_name(compiled).into(),
        }
    }

    /// The comment on a top-level variable or constant.
    pub fn variable_comment(&self, name: &str) -> Vec<String> {
        self.declarations.variable(name).map(|found| found.comment.clone()).unwrap_or_default()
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

/// Whether a resource is a view of one of HLSL's heaps, or of that behind Slang's `DescriptorHandle`.
pub(super) fn is_descriptor_heap(name: &str) -> bool {
    matches!(name, "__slang_resource_heap" | "ResourceDescriptorHeap" | "SamplerDescriptorHeap")
}

/// Whether a resource or block is made of `uniform` parameters, and so is one entry point's alone.
pub(crate) fn is_entry_parameter(compiled: &str) -> bool {
    compiled.split('.').next() == Some("entryPointParams")
}
