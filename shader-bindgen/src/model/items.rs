//! The items of generated modules, as plain data.

use super::{
    ItemPath, ModulePath,
    enums::EnumPlan,
    image_type::ImageType,
    overrides::{OverridesPlan, StageOverrides},
    pipeline::{BindingSlot, PushRange, VertexAttribute},
    types::{StructPlan, Ty},
    values::Nested,
    vertex_format::Format,
};
use spirv_reflect_core::{DescriptorKind, Stage};
use std::rc::Rc;

pub(crate) use super::{
    path::Code,
    values::{Digits, Literal},
};

#[derive(Debug, PartialEq)]
pub(crate) enum Item {
    Struct(Rc<StructPlan>),
    /// The re-export of an equal struct that came first.
    SharedStruct(Rc<StructPlan>),
    /// Another name for a struct.
    Alias {
        name: String,
        docs: String,
        target: ItemPath,
    },
    Enum(Rc<EnumPlan>),
    Conversion(Conversion),
    /// All items of a child module.
    Reexport(String),
    /// The re-export of an equal enum, or of an item or a module of a shared set.
    Import(ItemPath),
    Constant {
        name: String,
        docs: Vec<String>,
        value: Literal,
    },
    Binding(BindingConstant),
    PushConstant {
        name: String,
        docs: Vec<String>,
        ty: Ty,
        range: PushRange,
    },
    Set(Rc<SetPlan>),
    /// `stages` has their modules, if all have code.
    Pipeline {
        ranges: Vec<PushRange>,
        stages: Option<Vec<ModulePath>>,
    },
    Stage(Rc<StagePlan>),
    Specialization(Rc<Specialization>),
    Permutations(super::permutations::PermutationsPlan),
    Overrides(Rc<OverridesPlan>),
    /// A constant of any shape.
    Values {
        name: String,
        docs: Vec<String>,
        value: Nested<Literal>,
    },
}

/// `From` between two layouts of one struct.
#[derive(Debug, PartialEq)]
pub(crate) struct Conversion {
    pub from: Rc<StructPlan>,
    pub to: Rc<StructPlan>,
    /// One for each member.
    pub steps: Vec<ConversionStep>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ConversionStep {
    Keep,
    /// `From`, on structs inside this many arrays.
    Convert {
        arrays: u32,
    },
}

#[derive(Debug, PartialEq)]
pub(crate) struct BindingConstant {
    pub name: String,
    pub docs: Vec<String>,
    pub value: Binding,
    /// What a buffer holds.
    pub contents: Option<Ty>,
}

/// The fields of `support::Binding`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Binding {
    pub set: u32,
    pub binding: u32,
    pub kind: DescriptorKind,
    pub is_dynamic: bool,
    /// Each descriptor may be of another kind, of which `kind` is one.
    pub is_mutable: bool,
    /// 0 for an unbounded array that the builder gave no bound.
    pub count: u32,
    pub stages: u32,
    pub reads: bool,
    pub writes: bool,
    pub image: Option<ImageType>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct SetPlan {
    pub index: u32,
    /// The module `sets::NAME`, if the set is shared. Its members then have this very plan.
    pub shared_in: Option<ModulePath>,
    pub bindings: Vec<SetBinding>,
    /// No binding is an unbounded array that still lacks a length.
    pub has_counts: bool,
    /// One binding for each kind, with the total count.
    pub pool_sizes: Vec<Binding>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SetBinding {
    pub slot: BindingSlot,
    pub value: Binding,
    /// The constant that equals `value`, and whether that is a `Buffer` or an `ImageBinding`.
    pub constant: Option<(ItemPath, bool)>,
    /// Its name in a struct that has a field for each binding.
    pub field: String,
    /// This pipeline declares it, rather than only one that shares the layout.
    pub is_declared: bool,
    /// What a buffer holds. `None` stands for bytes.
    pub contents: Option<Ty>,
    /// The size of the contents, if they are one struct.
    pub struct_size: Option<u64>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct StagePlan {
    pub index: usize,
    /// `None` for a library.
    pub entry: Option<(Stage, String)>,
    pub spirv: Option<Code>,
    /// The source, for an API that compiles it itself.
    pub wgsl: Option<Code>,
    /// Those that it declares, unless the set of one has no `BINDINGS`.
    pub bindings: Option<StageBindings>,
    pub workgroup: Option<Workgroup>,
    pub overrides: Option<StageOverrides>,
    /// For a vertex stage whose inputs can be fed.
    pub vertex_buffers: Option<Vec<VertexBufferPlan>>,
    /// For a fragment stage.
    pub outputs: Option<Vec<FragmentOutput>>,
    /// What a ray-tracing stage reads from its record in the shader binding table.
    pub record: Option<Ty>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum StageBindings {
    /// All of one set, whose list has this path.
    OfSet(ItemPath),
    Listed(Vec<SetBinding>),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Workgroup {
    pub size: [u32; 3],
    /// The struct of specialization constants, and its field for each axis that has one.
    pub specialized: Option<(ItemPath, [Option<String>; 3])>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct VertexBufferPlan {
    pub name: String,
    pub binding: usize,
    pub per_instance: bool,
    pub element: Ty,
    pub attributes: Vec<VertexAttribute>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct FragmentOutput {
    pub name: String,
    pub docs: Vec<String>,
    pub location: u32,
    pub index: u32,
    pub format: &'static Format,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Specialization {
    pub module: ModulePath,
    pub entries: Vec<SpecEntry>,
    pub size: u64,
}

#[derive(Debug, PartialEq)]
pub(crate) struct SpecEntry {
    /// A field, or a constant if it is frozen.
    pub name: String,
    pub is_frozen: bool,
    pub docs: Vec<String>,
    pub id: u32,
    pub offset: u64,
    pub size: u32,
    pub default: Literal,
}
