//! The items of the `for_wgpu` modules, as plain data.

use super::{
    binding_types::BindingType, buffer_sizes::RuntimeArray, limits::Limits,
    older_wgsl::Replacements, versions::Version,
};
use crate::model::{ItemPath, ModulePath, types::Ty};
use std::{collections::BTreeSet, rc::Rc};

#[derive(Debug, PartialEq)]
pub(super) enum WgpuItem {
    Group(Rc<Group>),
    /// The re-export of a group's items.
    SharedGroup(Rc<Group>),
    GroupLayouts(Rc<Layout>),
    PipelineLayout(Rc<Layout>),
    /// By this version's names.
    Features(Vec<&'static str>),
    Limits(Limits),
    Pipeline(WholePipeline),
    /// The vertex stages to choose from.
    VertexStages(Vec<VertexVariant>),
    ShaderModule(ShaderModule),
    Constants(Constants),
    VertexBuffers(VertexBuffers),
}

/// A module's own `for_wgpu`.
pub(super) fn for_wgpu(parent: &ModulePath) -> ModulePath {
    parent.child("for_wgpu")
}

#[derive(Debug, PartialEq)]
pub(super) struct Group {
    pub index: u32,
    /// The module whose `for_wgpu` defines it.
    pub home: ModulePath,
    pub label: String,
    pub entries: Vec<Entry>,
}

impl Group {
    pub fn dynamic_entries(&self) -> impl Iterator<Item = &Entry> {
        let all = self.entries.iter();
        all.filter(|entry| matches!(entry.ty, BindingType::Buffer { is_dynamic: true, .. }))
    }

    /// An array of bindings and a uniform or dynamic buffer, which wgpu refuses in one group.
    pub fn clash(&self) -> Option<[&Entry; 2]> {
        let is_plain_buffer = |entry: &&Entry| {
            matches!(entry.ty, BindingType::Buffer { storage_read_only, is_dynamic, .. }
                if storage_read_only.is_none() || is_dynamic)
        };
        let array = self.entries.iter().find(|entry| entry.array.is_some())?;
        Some([array, self.entries.iter().find(is_plain_buffer)?])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry {
    pub binding: u32,
    /// The shader's name for it.
    pub name: String,
    pub field: String,
    pub ty: BindingType,
    /// No one type serves all the stages that use it.
    pub is_disputed: bool,
    /// As `VkShaderStageFlags`.
    pub visibility: u32,
    pub array: Option<EntryArray>,
    /// What a buffer holds. `None` stands for bytes.
    pub contents: Option<Ty>,
    /// The name of the constant that creates its buffers or textures.
    pub builder: Option<String>,
    /// A buffer's runtime array, if a stage asks for its length.
    pub queried_array: Option<RuntimeArray>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct EntryArray {
    pub count: u32,
    /// A bind group may give it fewer.
    pub is_open: bool,
    pub is_partially_bound: bool,
}

#[derive(Debug, PartialEq)]
pub(super) struct Layout {
    pub version: &'static Version,
    pub label: String,
    /// Up to the last, with `None` for a gap.
    pub groups: Vec<Option<Rc<Group>>>,
    pub immediate_size: u64,
    /// The constant that lists the same bytes by stage.
    pub push_ranges: ItemPath,
}

impl Layout {
    /// The gaps that this version wants an empty bind group in.
    pub fn gaps_to_fill(&self) -> impl Iterator<Item = usize> {
        let indices = 0..self.groups.len();
        indices.filter(|&index| self.groups[index].is_none() && !self.version.has_optional_groups)
    }
}

#[derive(Debug, PartialEq)]
pub(super) struct WholePipeline {
    pub layout: Rc<Layout>,
    /// The structs of constants that it takes.
    pub parameters: Vec<Parameter>,
    pub permutation: Option<ItemPath>,
    pub stages: PipelineStages,
    /// The forms in which `with_code` takes its stages' code. None if it has no such function.
    pub code_forms: BTreeSet<CodeForm>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum CodeForm {
    Spirv,
    Wgsl,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Parameter {
    pub name: String,
    pub ty: ItemPath,
}

#[derive(Debug, PartialEq)]
pub(super) enum PipelineStages {
    Compute { stage: StageCall, workgroup_size: Option<WorkgroupSize> },
    Render { vertex: VertexChoice, fragment: Option<Fragment> },
}

#[derive(Debug, PartialEq)]
pub(super) enum WorkgroupSize {
    Fixed,
    /// It follows the stage's constants.
    Computed,
}

#[derive(Debug, PartialEq)]
pub(super) enum VertexChoice {
    Only(StageCall),
    /// The enum, and the stage of each variant.
    OneOf(ItemPath, Vec<(String, StageCall)>),
}

#[derive(Debug, PartialEq)]
pub(super) struct VertexVariant {
    pub name: String,
    pub entry_point: String,
}

#[derive(Debug, PartialEq)]
pub(super) struct Fragment {
    pub stage: StageCall,
    /// For each location up to the last, whether it has an output.
    pub targets: Vec<bool>,
}

#[derive(Debug, PartialEq)]
pub(super) struct StageCall {
    pub module: ModulePath,
    pub form: CodeForm,
    /// The parameter that has its constants.
    pub constants: Option<String>,
    pub is_permuted: bool,
}

#[derive(Debug, PartialEq)]
pub(super) struct ShaderModule {
    pub label: String,
    /// `None` for SPIR-V.
    pub wgsl: Option<Replacements>,
    /// The key that picks other code for it.
    pub permutation: Option<ItemPath>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Constants {
    Overrides(ItemPath),
    Specialization { ty: ItemPath, values: Vec<SpecializedValue>, permutation: Option<ItemPath> },
}

#[derive(Debug, PartialEq)]
pub(super) struct SpecializedValue {
    pub key: String,
    pub field: String,
    pub conversion: ToF64,
}

#[derive(Debug, PartialEq)]
pub(super) enum ToF64 {
    Cast,
    FromBool,
    FromHalfBits,
}

#[derive(Debug, PartialEq)]
pub(super) struct VertexBuffers {
    pub are_optional: bool,
    pub buffers: Vec<VertexBuffer>,
}

#[derive(Debug, PartialEq)]
pub(super) struct VertexBuffer {
    /// The constant that describes it.
    pub layout: ItemPath,
    pub attributes: usize,
    pub element: Ty,
    /// Its name as a parameter.
    pub parameter: String,
    /// The name of the constant that creates such buffers.
    pub builder: String,
    pub label: String,
}
