//! The items of generated modules, as plain data.

use super::types::Ty;
use crate::{
    link::{Attribute, PushRange},
    model::vertex_format::Format,
};
use spirv_reflect_core::{DescriptorKind, Scalar, Stage, Value};

/// An item in some module.
#[derive(Clone)]
pub(crate) struct ItemPath {
    pub module: Vec<String>,
    pub name: String,
}

pub(crate) enum Item {
    /// A struct's definition, or its re-export where an equal one came first.
    Struct(usize),
    /// Another name for a struct.
    Alias {
        name: String,
        target: usize,
    },
    Conversion(Conversion),
    /// All items of a child module.
    Reexport(String),
    Constant {
        name: String,
        docs: Vec<String>,
        scalar: Scalar,
        value: Value,
        bits: u64,
    },
    Binding {
        name: String,
        docs: Vec<String>,
        value: Binding,
        contents: Option<(Ty, u64)>,
    },
    PushConstant {
        name: String,
        docs: Vec<String>,
        ty: Ty,
        range: Range,
    },
    Set(Set),
    Pipeline {
        hash: u64,
        ranges: Vec<Range>,
        stages: Option<Vec<Vec<String>>>,
    },
    Stage(StagePlan),
    Workgroup {
        size: [u32; 3],
        specialized: Option<(ItemPath, [Option<String>; 3])>,
    },
    VertexBuffers(Vec<VertexBuffer>),
    Outputs(Vec<Output>),
    Specialization(Specialization),
    Ash(super::backends::AshItem),
    Wgpu(super::backends::WgpuItem),
}

pub(crate) struct Conversion {
    pub from: usize,
    pub to: usize,
    /// The source's field, the target's field, and the way between.
    pub fields: Vec<(String, String, Step)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Step {
    Keep,
    /// `From`, on structs inside this many arrays.
    Convert {
        arrays: u32,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Binding {
    pub set: u32,
    pub binding: u32,
    pub kind: DescriptorKind,
    pub is_dynamic: bool,
    /// 0 for an unbounded array that the builder gave no bound.
    pub count: u32,
    pub stages: u32,
    pub reads: bool,
    pub writes: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Range {
    pub stages: u32,
    pub offset: u64,
    pub size: u64,
}

impl From<PushRange> for Range {
    fn from(range: PushRange) -> Self {
        Self { stages: range.stages, offset: range.start, size: range.end - range.start }
    }
}

pub(crate) struct Set {
    pub index: u32,
    /// Each with the constant that equals it, and whether that is a `Buffer`.
    pub bindings: Vec<(Binding, Option<(ItemPath, bool)>)>,
    /// One binding for each kind, with the total count.
    pub pool_sizes: Vec<Binding>,
}

pub(crate) struct StagePlan {
    pub index: usize,
    /// `None` for a library.
    pub entry: Option<(Stage, String)>,
    pub spirv: Option<Code>,
    pub wgsl: Option<Code>,
}

pub(crate) enum Code {
    /// A path from the generated file.
    File(String),
    /// The module that already embeds it.
    SameAs(Vec<String>),
}

pub(crate) struct VertexBuffer {
    pub name: String,
    pub binding: usize,
    pub per_instance: bool,
    pub element: Ty,
    pub attributes: Vec<Attribute>,
}

pub(crate) struct Output {
    pub name: String,
    pub docs: Vec<String>,
    pub location: u32,
    pub index: u32,
    pub format: &'static Format,
}

pub(crate) struct Specialization {
    pub entries: Vec<SpecEntry>,
    pub size: u64,
}

pub(crate) struct SpecEntry {
    /// A field, or a constant if it is frozen.
    pub name: String,
    pub is_frozen: bool,
    pub docs: Vec<String>,
    pub id: u32,
    pub offset: u64,
    pub scalar: Scalar,
    pub value: Value,
    pub bits: u64,
}
