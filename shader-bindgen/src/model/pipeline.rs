//! A pipeline: its stages, and all that they declare, merged.

use super::{
    BindingOptions, ModulePath, RayTracing, ResourceHints, Shader,
    image_type::ImageType,
    shapes::{ShapeId, Shapes},
    vertex_format::Format,
};
use crate::config::AxisValue;
use spirv_reflect_core::{DescriptorKind, EntryPoint, Image, Scalar, Stage, Value};
use std::{collections::BTreeMap, ops::Index};

pub(crate) use super::stage_id::StageId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PipelineKind {
    Graphics,
    Compute,
    RayTracing,
    /// A module without entry points.
    Library,
    /// One descriptor set that pipelines share. Its stages are all of theirs, each with a module
    /// below the set's, and it has only that set's resources and slots.
    SharedSet,
    /// A file that `types` names. It has only standalone structs, and no API gets to see it.
    Header,
}

/// Why some stages are one pipeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Grouping {
    /// Their files or entry points are named alike.
    ByName,
    /// The user listed them.
    Chosen,
}

pub(crate) struct Pipeline<'s> {
    pub kind: PipelineKind,
    pub grouping: Grouping,
    pub module: ModulePath,
    /// The module above has nothing else, and re-exports this one's items.
    pub is_reexported: bool,
    /// In the order in which they run. Never empty.
    pub stages: Vec<PipelineStage<'s>>,
    pub shapes: Shapes,
    /// Sorted by [`Resource::place`].
    pub resources: Vec<Resource>,
    /// What it declares in the sets that it shares. Their items are the sets' own.
    pub shared_resources: Vec<Resource>,
    pub push_blocks: Vec<PushBlock>,
    pub unbound_blocks: Vec<UnboundBlock>,
    pub standalone: StandaloneStructs,
    pub layout: Layout,
    pub specializations: Vec<SpecializationGroup>,
    pub vertex_inputs: Vec<VertexInput>,
    /// Each stage that does not write what another reads, with that other. No API joins the two.
    pub mismatched_stages: Vec<[StageId; 2]>,
    pub ray_tracing: RayTracing,
    /// Empty unless a stage has permutations. The first has [`Self::stages`].
    pub permutations: Vec<Permutation<'s>>,
}

pub(crate) struct Permutation<'s> {
    pub values: Vec<AxisValue>,
    pub stages: Vec<PipelineStage<'s>>,
}

pub(crate) fn overlap(a: &[StageId], b: &[StageId]) -> bool {
    a.iter().any(|stage| b.contains(stage))
}

/// One entry point of a pipeline, or all of a library.
#[derive(Clone)]
pub(crate) struct PipelineStage<'s> {
    pub shader: &'s Shader,
    pub entry: Option<&'s EntryPoint<'static>>,
    /// Where its own items go.
    pub module: ModulePath,
}

impl<'s> PipelineStage<'s> {
    /// Itself, and then the same entry point in each other permutation of its shader.
    pub fn forms(&self) -> impl Iterator<Item = PipelineStage<'s>> {
        let others = self.shader.other_permutations.iter().map(|shader| self.in_shader(shader));
        [self.clone()].into_iter().chain(others)
    }

    /// The same entry point in a copy or a permutation of its shader.
    pub fn in_shader(&self, shader: &'s Shader) -> Self {
        let mut entries = shader.module.entry_points().iter();
        let entry = self.entry.and_then(|entry| {
            entries.find(|other| (other.stage, &other.name) == (entry.stage, &entry.name))
        });
        Self { shader, entry, module: self.module.clone() }
    }

    pub fn stage(&self) -> Option<Stage> {
        self.entry.map(|entry| entry.stage)
    }
}

impl<'s> Index<StageId> for Pipeline<'s> {
    type Output = PipelineStage<'s>;

    fn index(&self, id: StageId) -> &Self::Output {
        &self.stages[id.0]
    }
}

impl<'s> Pipeline<'s> {
    /// One that is not linked yet.
    pub fn new(kind: PipelineKind, module: ModulePath, first: PipelineStage<'s>) -> Self {
        Self {
            kind,
            grouping: Grouping::ByName,
            module,
            is_reexported: false,
            stages: vec![first],
            shapes: Shapes::default(),
            resources: Vec::new(),
            shared_resources: Vec::new(),
            push_blocks: Vec::new(),
            unbound_blocks: Vec::new(),
            standalone: StandaloneStructs::default(),
            layout: Layout::default(),
            specializations: Vec::new(),
            vertex_inputs: Vec::new(),
            mismatched_stages: Vec::new(),
            ray_tracing: RayTracing::default(),
            permutations: Vec::new(),
        }
    }

    pub fn stage_ids(&self) -> impl Iterator<Item = StageId> + use<> {
        (0..self.stages.len()).map(StageId)
    }

    /// Whether it has the stage that a pipeline of its kind cannot do without.
    pub fn is_complete(&self) -> bool {
        use Stage::{Compute, Mesh, RayGeneration, Vertex};
        self.kind != PipelineKind::SharedSet
            && self.stages.iter().any(|present| {
                matches!(present.stage(), Some(Vertex | Mesh | Compute | RayGeneration))
            })
    }

    /// With two of a stage, or both kinds of front end, we cannot tell which go together.
    pub fn is_ambiguous(&self) -> bool {
        let has = |stage| self.stages.iter().any(|present| present.stage() == Some(stage));
        self.stages.windows(2).any(|pair| pair[0].stage() == pair[1].stage())
            || has(Stage::Vertex) && has(Stage::Mesh)
    }

    /// Whether a setting's key is the path of this pipeline's module, or of one that re-exports it.
    pub fn is_named(&self, key: &str) -> bool {
        let key = key.replace('/', "::").replace("r#", "");
        key == self.module.to_string()
            || self.is_reexported && key == self.module.parent().to_string()
    }

    pub fn is_byte_buffer(&self, resource: &Resource) -> bool {
        let is_declared_so = |&id: &StageId| self[id].shader.is_byte_buffer(&resource.names[0]);
        resource.kind == DescriptorKind::StorageBuffer && resource.stages.iter().any(is_declared_so)
    }

    /// What its elements stand for, if it is a buffer of descriptor handles.
    pub fn handles_in(&self, resource: &Resource) -> Option<DescriptorKind> {
        let name = resource.names[0].rsplit('.').next()?;
        let mut stages = resource.stages.iter();
        stages.find_map(|&id| self[id].shader.types.handle_buffers.get(name).copied())
    }

    /// As `VkShaderStageFlags`.
    pub fn stage_flags(&self, stages: &[StageId]) -> u32 {
        stages.iter().filter_map(|&id| self[id].stage()).fold(0, |all, stage| all | stage.vk_flag())
    }

    /// The module of a stage, or else the pipeline's.
    pub fn module_of(&self, owner: Option<StageId>) -> &ModulePath {
        owner.map_or(&self.module, |id| &self[id].module)
    }
}

/// Something to bind, as one or more stages declare it.
pub(crate) struct Resource {
    /// Every name that it is declared under.
    pub names: Vec<String>,
    /// Every name that its block is declared under.
    pub block_names: Vec<String>,
    pub set: u32,
    pub binding: Option<u32>,
    pub kind: DescriptorKind,
    pub count: Option<u32>,
    /// See [`BindingSlot::indexed_length`].
    pub indexed_length: Option<u32>,
    pub is_array: bool,
    pub reads: bool,
    pub writes: bool,
    pub stages: Vec<StageId>,
    /// The stages that statically use it.
    pub users: Vec<StageId>,
    /// The stages disagree, so it belongs in its stage's module.
    pub is_disputed: bool,
    pub block: Option<Block>,
    /// Its binding comes from a register, which in Direct3D each stage numbers by itself.
    pub is_register: bool,
    pub image: Option<Image>,
    /// `None` also where its stages declare types that no one image has.
    pub image_type: Option<ImageType>,
    pub hints: ResourceHints,
    /// Its type, for a resource that is not a block.
    pub type_name: String,
    /// The slot that it would have, if it were alone on its binding.
    pub slot: Option<BindingSlot>,
    pub comment: Vec<String>,
}

impl Resource {
    /// Whether it is one of the arrays that a compiler lays over its descriptor heap.
    pub fn is_heap(&self) -> bool {
        super::source_names::is_descriptor_heap(&self.names[0])
    }

    /// Equal for resources on one binding. OpenGL numbers atomic counters apart from all else.
    pub fn place(&self) -> (bool, u32, Option<u32>) {
        (self.kind == DescriptorKind::AtomicCounter, self.set, self.binding)
    }
}

/// What a buffer holds.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub shape: ShapeId,
}

/// How a block reaches the shader, which decides how its size is rounded.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Usage {
    Uniform,
    Storage,
    Push,
    Record,
    Pointee,
    Vertex,
}

impl Usage {
    pub fn of_buffer(kind: DescriptorKind) -> Self {
        if kind == DescriptorKind::UniformBuffer { Self::Uniform } else { Self::Storage }
    }
}

/// A shader record, a loose uniform, or a buffer in a descriptor heap.
pub(crate) struct UnboundBlock {
    pub shape: ShapeId,
    pub usage: Usage,
    /// Never empty. The first is the one that its struct is named for.
    pub stages: Vec<StageId>,
}

/// The structs that no block holds. Their shapes are apart, so that they cannot resize a block's.
#[derive(Default)]
pub(crate) struct StandaloneStructs {
    pub shapes: Shapes,
    /// Each with its stride.
    pub roots: Vec<(ShapeId, Option<u64>)>,
}

/// What a pipeline layout is made from.
#[derive(Clone, Default)]
pub(crate) struct Layout {
    /// Sorted by set and binding.
    pub slots: Vec<BindingSlot>,
    /// Sets whose layout cannot be stated, because a binding is missing or disputed.
    pub broken_sets: Vec<u32>,
    /// In offset order.
    pub push_ranges: Vec<PushRange>,
    /// It also serves other pipelines.
    pub is_shared: bool,
    /// Of the pipelines that share all of it, the one by which they know each other.
    pub first_sharer: Option<ModulePath>,
    /// The module of each set that is shared on its own. That has its resources, and this its slots.
    pub shared_sets: BTreeMap<u32, ModulePath>,
}

/// One binding of a set layout, with what only the builder can say of it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BindingSlot {
    pub set: u32,
    pub binding: u32,
    /// A name for messages, and for pipelines that share it without declaring it.
    pub name: String,
    pub kind: DescriptorKind,
    /// `None` for an unbounded array, which [`Self::bound`] may then limit.
    pub count: Option<u32>,
    pub bound: Option<u32>,
    /// How much of an unbounded array is in reach, if every stage indexes it with constants only.
    pub indexed_length: Option<u32>,
    pub is_array: bool,
    /// As `VkShaderStageFlags`.
    pub stages: u32,
    pub reads: bool,
    pub writes: bool,
    pub is_dynamic: bool,
    pub is_partially_bound: bool,
    pub is_non_filtering: bool,
    pub hints: ResourceHints,
    pub image: Option<Image>,
    /// A buffer's size with one element in its runtime array, rounded up to its alignment.
    pub min_size: u64,
    pub options: BindingOptions,
}

impl BindingSlot {
    /// How many descriptors it holds, unless it is an array that nothing limits.
    pub fn capacity(&self) -> Option<u32> {
        self.count.or(self.bound)
    }

    /// Whether a resource of this kind can be on it.
    pub fn holds(&self, kind: DescriptorKind) -> bool {
        self.kind == kind || self.options.heap_kinds.contains(&kind)
    }

    /// A combined image sampler also serves a shader that declares only one half of it.
    pub fn holds_kind_of(&self, other: &Self) -> bool {
        use DescriptorKind::{CombinedImageSampler, SampledImage, Sampler};
        self.kind == other.kind
            || self.kind == CombinedImageSampler && matches!(other.kind, SampledImage | Sampler)
    }

    /// Whether one binding can serve for both.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let are_heaps = [self, other].iter().all(|slot| !slot.options.heap_kinds.is_empty());
        let are_bindless = self.options.is_bindless && other.options.is_bindless;
        (are_heaps || self.holds_kind_of(other) || other.holds_kind_of(self))
            && (are_bindless || self.count == other.count)
    }
}

pub(crate) struct PushBlock {
    pub names: Vec<String>,
    pub block_names: Vec<String>,
    /// Once linked, a struct that covers exactly `range`.
    pub shape: ShapeId,
    pub range: PushRange,
    pub stages: Vec<StageId>,
    /// Some stage reads it.
    pub is_used: bool,
    /// The stages disagree, so it belongs in its stage's module.
    pub is_disputed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PushRange {
    /// As `VkShaderStageFlags`.
    pub stages: u32,
    pub start: u64,
    pub end: u64,
}

impl PushRange {
    pub fn size(&self) -> u64 {
        self.end - self.start
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// The smallest range that covers both, for the stages of both.
    pub fn hull(self, other: Self) -> Self {
        let stages = self.stages | other.stages;
        Self { stages, start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

/// The constants that some stages are specialized with.
pub(crate) struct SpecializationGroup {
    /// Set where stages give one id different meanings, so that each has its own.
    pub owner: Option<StageId>,
    /// Sorted by id.
    pub constants: Vec<SpecConstant>,
}

#[derive(Clone)]
pub(crate) struct SpecConstant {
    pub id: u32,
    pub name: String,
    pub scalar: Scalar,
    pub value: Value,
    pub bits: u64,
    /// Generated code depends on its value.
    pub is_frozen: bool,
    pub comment: Vec<String>,
}

/// The buffers that feed a vertex stage, in the order of their slots.
pub(crate) struct VertexInput {
    pub stage: StageId,
    pub buffers: Vec<VertexSource>,
}

pub(crate) struct VertexSource {
    pub name: String,
    /// The source's struct that it holds whole, unless that is called `Vertex`. Its element has
    /// this name, and the buffer's too if they differ.
    pub struct_name: Option<String>,
    pub per_instance: bool,
    pub element: VertexElement,
    pub attributes: Vec<VertexAttribute>,
}

pub(crate) enum VertexElement {
    Generated(ShapeId),
    /// The path of the user's struct.
    Existing(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct VertexAttribute {
    pub location: u32,
    pub format: &'static Format,
    /// From the start of a generated struct, or of the user's field.
    pub offset: u64,
    pub field: Option<ExistingField>,
}

/// A field of the user's own vertex struct.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ExistingField {
    pub name: String,
    /// The size that it must have, where its type does not give the format.
    pub size: Option<u64>,
}
