//! Entry points, their stage variables and their execution modes.

use super::{
    codes::ExecutionModeKind,
    constants::ExpressionId,
    functions::FunctionId,
    io::Io,
    resources::{HeapAccess, Sampling, VariableId},
    types::TypeId,
};
use alloc::{borrow::Cow, vec::Vec};

/// A shader that a pipeline can run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EntryPoint<'a> {
    /// The name that the API asks for.
    pub name: Cow<'a, str>,
    /// Its stage.
    pub stage: Stage,
    /// Its execution modes.
    pub execution_modes: Vec<ExecutionMode>,
    /// The size of a workgroup along x, y and z, in whichever way the module spells it.
    pub workgroup_size: Option<[Operand; 3]>,
    /// The inputs that it declares, built-ins included.
    pub inputs: Vec<StageVariable<'a>>,
    /// The outputs that it declares, built-ins included.
    pub outputs: Vec<StageVariable<'a>>,
    /// What it takes from descriptor heaps.
    pub heap_accesses: Vec<HeapAccess>,
    /// Which textures it samples or gathers from with which samplers, sorted and without repeats.
    ///
    /// They are followed through parameters, results and local variables. Where the shader chooses
    /// among several, each is listed. Fetching a texel or asking for a size is no sampling.
    pub samplings: Vec<Sampling>,
    /// Sorted. `None` before SPIR-V 1.4, where entry points do not list resources.
    pub(crate) listed_resources: Option<Vec<VariableId>>,
    /// Sorted.
    pub(crate) used: Vec<VariableId>,
    /// Its own function, and all that it reaches, sorted.
    pub(crate) functions: Vec<FunctionId>,
}

impl<'a> EntryPoint<'a> {
    /// Whether any function that it reaches refers to this resource, stage variable, incoming ray
    /// payload, hit attribute or incoming callable data.
    pub fn uses(&self, variable: VariableId) -> bool {
        self.used.binary_search(&variable).is_ok()
    }

    /// The stage variables that the host provides for: a vertex stage's inputs, or a fragment
    /// stage's outputs.
    pub fn host_variables(&self) -> &[StageVariable<'a>] {
        match self.stage {
            Stage::Vertex => &self.inputs,
            Stage::Fragment => &self.outputs,
            _ => &[],
        }
    }

    /// The execution modes that say which primitives it takes or makes, such as `InputLines`, sorted.
    pub fn primitives(&self) -> Vec<ExecutionModeKind> {
        let kinds = self.execution_modes.iter().map(|mode| mode.kind);
        let mut found: Vec<_> =
            kinds.filter(|kind| kind.is_input_primitive() || kind.is_output_primitive()).collect();
        found.sort();
        found
    }

    /// Whether it declares this descriptor, block or loose uniform.
    ///
    /// From SPIR-V 1.4 on, an entry point lists its resources. Before, all in the module count.
    pub fn declares(&self, resource: VariableId) -> bool {
        self.listed_resources.as_ref().is_none_or(|listed| listed.binary_search(&resource).is_ok())
    }
}

/// An input or output of an entry point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StageVariable<'a> {
    /// The variable.
    pub id: VariableId,
    /// Its name; empty if it has none.
    pub name: Cow<'a, str>,
    /// Its type, without the per-vertex or per-primitive array.
    pub ty: TypeId,
    /// The array around `ty`, in stages that see several vertices or primitives.
    pub per_vertex_array: Option<TypeId>,
    /// Its decorations. A block's are often on its [members](crate::Member::io).
    pub io: Io<'a>,
    /// Whether it is a built-in or a block of built-ins.
    pub is_built_in: bool,
    /// How many locations it takes; 0 for built-ins.
    pub locations: u32,
    /// The `VkFormat` of its scalars, vectors or matrix columns; `None` for structs.
    pub vk_format: Option<i32>,
    /// Whether the entry point statically uses it.
    pub used: bool,
}

/// A setting of an entry point, such as `OutputVertices 3`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExecutionMode {
    /// What it sets.
    pub kind: ExecutionModeKind,
    /// Its operands. Ids are replaced by their constants' values.
    pub operands: Vec<Operand>,
}

/// A number that specialization may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Operand {
    /// Its value. An id that is not a known integer constant stands as itself.
    pub value: u32,
    /// The specialization id, if it is a specialization constant.
    pub spec_id: Option<u32>,
    pub(crate) expression: Option<ExpressionId>,
}

/// A pipeline stage. The `NV` and `EXT` mesh stages count as the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Vertex.
    Vertex,
    /// Tessellation control; HLSL's hull.
    TessellationControl,
    /// Tessellation evaluation; HLSL's domain.
    TessellationEvaluation,
    /// Geometry.
    Geometry,
    /// Task; HLSL's amplification.
    Task,
    /// Mesh.
    Mesh,
    /// Fragment; HLSL's pixel.
    Fragment,
    /// Compute.
    Compute,
    /// Ray generation.
    RayGeneration,
    /// Ray miss.
    Miss,
    /// Ray closest hit.
    ClosestHit,
    /// Ray any hit.
    AnyHit,
    /// Ray intersection.
    Intersection,
    /// Callable.
    Callable,
    /// An OpenCL kernel.
    Kernel,
    /// Any other execution model, by its number.
    Other(u32),
}

impl Stage {
    pub(crate) fn from_execution_model(number: u32) -> Self {
        use spirv::ExecutionModel as Model;
        match Model::from_u32(number) {
            Some(Model::Vertex) => Self::Vertex,
            Some(Model::TessellationControl) => Self::TessellationControl,
            Some(Model::TessellationEvaluation) => Self::TessellationEvaluation,
            Some(Model::Geometry) => Self::Geometry,
            Some(Model::Fragment) => Self::Fragment,
            Some(Model::GLCompute) => Self::Compute,
            Some(Model::Kernel) => Self::Kernel,
            Some(Model::TaskNV | Model::TaskEXT) => Self::Task,
            Some(Model::MeshNV | Model::MeshEXT) => Self::Mesh,
            Some(Model::RayGenerationKHR) => Self::RayGeneration,
            Some(Model::IntersectionKHR) => Self::Intersection,
            Some(Model::AnyHitKHR) => Self::AnyHit,
            Some(Model::ClosestHitKHR) => Self::ClosestHit,
            Some(Model::MissKHR) => Self::Miss,
            Some(Model::CallableKHR) => Self::Callable,
            _ => Self::Other(number),
        }
    }

    /// Its name in snake case, such as `closest_hit`.
    pub const fn name(self) -> &'static str {
        self.vulkan().0
    }

    /// Its `VkShaderStageFlagBits` value; 0 for stages that Vulkan lacks.
    pub const fn vk_flag(self) -> u32 {
        self.vulkan().1
    }

    const fn vulkan(self) -> (&'static str, u32) {
        match self {
            Self::Vertex => ("vertex", 0x1),
            Self::TessellationControl => ("tessellation_control", 0x2),
            Self::TessellationEvaluation => ("tessellation_evaluation", 0x4),
            Self::Geometry => ("geometry", 0x8),
            Self::Fragment => ("fragment", 0x10),
            Self::Compute => ("compute", 0x20),
            Self::Task => ("task", 0x40),
            Self::Mesh => ("mesh", 0x80),
            Self::RayGeneration => ("ray_generation", 0x100),
            Self::AnyHit => ("any_hit", 0x200),
            Self::ClosestHit => ("closest_hit", 0x400),
            Self::Miss => ("miss", 0x800),
            Self::Intersection => ("intersection", 0x1000),
            Self::Callable => ("callable", 0x2000),
            Self::Kernel => ("kernel", 0),
            Self::Other(_) => ("unknown", 0),
        }
    }
}
