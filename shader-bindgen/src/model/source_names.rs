//! The source's names, from those that a compiler wrote.
//!
//! These marks are unmistakable, and survive tools that drop a module's language, so they are
//! removed from every module. Those that depend on the language are its [`Dialect`](super::Dialect)'s.

use spirv_reflect_core::Struct;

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
