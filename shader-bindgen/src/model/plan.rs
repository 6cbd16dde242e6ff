//! All that the generated file holds, before it is tokens.

use super::{
    ModulePath,
    items::{Item, SetPlan, Specialization, StagePlan},
    overrides::OverridesPlan,
    pipeline::Pipeline,
    types::{Derives, Ty},
    vertex_format::Format,
};
use spirv_reflect_core::DescriptorKind;
use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

pub(crate) struct Plan<'s> {
    /// In the order of their paths, so that each follows its parent.
    pub modules: Vec<Module<Item>>,
    pub support: SupportPlan,
    pub pipelines: Vec<PipelinePlan<'s>>,
    /// The files that `types` names.
    #[cfg_attr(not(feature = "reload"), allow(dead_code))]
    pub headers: Vec<Pipeline<'s>>,
    pub embedded: Vec<EmbeddedFile>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Module<I> {
    pub path: ModulePath,
    pub docs: Vec<String>,
    pub items: Vec<I>,
}

/// A pipeline with the items that a graphics API's code builds on.
pub(crate) struct PipelinePlan<'s> {
    pub linked: Pipeline<'s>,
    /// What each of the linked pipeline's resources holds, if it is a buffer.
    pub contents: Vec<Option<Ty>>,
    /// The names of each one's constants.
    pub constants: Vec<Vec<String>>,
    /// Those that have bindings and are not broken.
    pub sets: Vec<Rc<SetPlan>>,
    /// One for each of the linked pipeline's, but none for a shared set.
    pub stages: Vec<Rc<StagePlan>>,
    pub specializations: Vec<Rc<Specialization>>,
    pub overrides: Option<Rc<OverridesPlan>>,
    /// The type of the key that picks one of its permutations.
    pub permutation: Option<super::ItemPath>,
    /// Every stage's SPIR-V is embedded.
    pub has_code: bool,
}

/// A file that generated code includes. Its name ends in a hash.
pub(crate) struct EmbeddedFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// What the `support` module needs besides its fixed text.
#[derive(Debug, PartialEq)]
pub(crate) struct SupportPlan {
    /// The path of another output's `support`, whose parts this one uses.
    pub shared: Option<String>,
    /// It has the parts that no pipeline uses too.
    pub is_full: bool,
    pub derives_pod: bool,
    pub has_encase: bool,
    /// If it stands in for bytemuck, the math library's types that are in use.
    pub plain_math_types: Option<BTreeSet<String>>,
    /// Each kind of descriptor handle that is in use, with what its type derives.
    pub handles: BTreeMap<DescriptorKind, Derives>,
    /// serde is derived, and some array is one that it has no impl for.
    pub adapts_arrays_to_serde: bool,
    /// What each of its data types derives, by the type's name.
    pub derives: Vec<(&'static str, Derives)>,
    /// The user's derives reach a type such as `Bool32`, so another output's would not do.
    pub derives_for_values: bool,
    /// Each instance of `Padded` that must be made `Pod`, with its size.
    pub padded: Vec<(Ty, u64)>,
    /// The field types that can feed a vertex input, if a vertex buffer reads the user's struct.
    pub vertex_fields: Vec<(Ty, &'static Format)>,
    /// Each size that a stage's workgroups have.
    pub workgroup_sizes: BTreeSet<[u32; 3]>,
}
