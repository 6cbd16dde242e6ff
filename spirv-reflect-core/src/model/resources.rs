//! What the host binds or uploads: descriptors, push constants, shader records, loose uniforms.

use super::types::{Access, ArrayLength, TypeId};
use alloc::{borrow::Cow, vec::Vec};

/// A global variable, by its SPIR-V result id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VariableId(pub(crate) u32);

impl VariableId {
    /// The variable that has this result id.
    pub const fn new(id: u32) -> Self {
        Self(id)
    }

    /// The result id, as `spirv-dis --raw-id` shows it.
    pub const fn get(self) -> u32 {
        self.0
    }
}

/// A resource that is bound through a descriptor set.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Descriptor<'a> {
    /// The variable.
    pub id: VariableId,
    /// The variable's name; empty if it has none, as a block without an instance name.
    pub name: Cow<'a, str>,
    /// Its set, if the module states one.
    pub set: Option<u32>,
    /// Its binding, if the module states one.
    pub binding: Option<u32>,
    /// What is bound.
    pub kind: DescriptorKind,
    /// The type of one descriptor: the block, image or sampler, without the arrays around it.
    pub ty: TypeId,
    /// The variable's type, arrays included.
    pub declared_type: TypeId,
    /// The array dimensions, outermost first; empty for a single descriptor.
    pub dimensions: Vec<ArrayLength>,
    /// The number of descriptors over all dimensions; `None` for an unbounded array.
    pub count: Option<u32>,
    /// What the shader may do with it.
    pub access: Access,
    /// Whether any entry point statically uses it.
    pub used: bool,
    /// Whether it takes part in a depth comparison, as the image or as the sampler.
    ///
    /// An image or sampler that reaches the comparison as a function's parameter is missed here.
    /// [`EntryPoint::samplings`](crate::EntryPoint::samplings) follows parameters.
    pub compares_depth: bool,
    /// Whether a function asks for the length of this buffer's runtime array, with `OpArrayLength`.
    ///
    /// If one asks through a pointer that is its parameter, this is true of every storage buffer.
    pub length_is_queried: bool,
    /// The index of an input attachment.
    pub input_attachment_index: Option<u32>,
    /// The buffer that counts this HLSL structured buffer's elements.
    pub counter: Option<VariableId>,
    /// The HLSL type, such as `structuredbuffer:<float4>`, if the compiler recorded it.
    pub user_type: Option<Cow<'a, str>>,
    /// The byte offset of an OpenGL atomic counter in its buffer.
    pub offset: Option<u32>,
}

/// The kinds of [`Descriptor`]. An HLSL `tbuffer` is a read-only storage buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum DescriptorKind {
    /// `sampler`, `SamplerState`.
    Sampler,
    /// `sampler2D`.
    CombinedImageSampler,
    /// `texture2D`, `Texture2D`.
    SampledImage,
    /// `image2D`, `RWTexture2D`.
    StorageImage,
    /// `samplerBuffer`, `Buffer`.
    UniformTexelBuffer,
    /// `imageBuffer`, `RWBuffer`.
    StorageTexelBuffer,
    /// A `uniform` block, `cbuffer`.
    UniformBuffer,
    /// A `buffer` block, `StructuredBuffer`; in either of SPIR-V's spellings.
    StorageBuffer,
    /// `subpassInput`.
    InputAttachment,
    /// A ray-tracing acceleration structure.
    AccelerationStructure,
    /// The weights of `SPV_QCOM_image_processing`.
    SampleWeightImage,
    /// A block-matching image of `SPV_QCOM_image_processing`.
    BlockMatchImage,
    /// A tensor of `SPV_ARM_tensors`.
    Tensor,
    /// OpenGL's `atomic_uint`, which Vulkan lacks.
    AtomicCounter,
    /// A bound variable of a type that this crate does not know.
    Unknown,
}

impl DescriptorKind {
    /// The `VkDescriptorType` name in lower case, without prefix or vendor suffix.
    pub const fn name(self) -> &'static str {
        self.vulkan().0
    }

    /// The `VkDescriptorType` value.
    pub const fn vk_descriptor_type(self) -> Option<i32> {
        self.vulkan().1
    }

    const fn vulkan(self) -> (&'static str, Option<i32>) {
        match self {
            Self::Sampler => ("sampler", Some(0)),
            Self::CombinedImageSampler => ("combined_image_sampler", Some(1)),
            Self::SampledImage => ("sampled_image", Some(2)),
            Self::StorageImage => ("storage_image", Some(3)),
            Self::UniformTexelBuffer => ("uniform_texel_buffer", Some(4)),
            Self::StorageTexelBuffer => ("storage_texel_buffer", Some(5)),
            Self::UniformBuffer => ("uniform_buffer", Some(6)),
            Self::StorageBuffer => ("storage_buffer", Some(7)),
            Self::InputAttachment => ("input_attachment", Some(10)),
            Self::AccelerationStructure => ("acceleration_structure", Some(1_000_150_000)),
            Self::SampleWeightImage => ("sample_weight_image", Some(1_000_440_000)),
            Self::BlockMatchImage => ("block_match_image", Some(1_000_440_001)),
            Self::Tensor => ("tensor", Some(1_000_460_000)),
            Self::AtomicCounter => ("atomic_counter", None),
            Self::Unknown => ("unknown", None),
        }
    }
}

/// A texture that is sampled with a sampler, where the two are separate descriptors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Sampling {
    /// The texture, or the array that holds it.
    pub texture: VariableId,
    /// The sampler, or the array that holds it.
    pub sampler: VariableId,
    /// Whether the sampling is a depth comparison.
    pub compares_depth: bool,
}

/// A push-constant block or a shader record.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Block<'a> {
    /// The variable.
    pub id: VariableId,
    /// The variable's name; empty if it has none.
    pub name: Cow<'a, str>,
    /// The block's type.
    pub ty: TypeId,
    /// The offset of its first member.
    pub offset: u32,
    /// Bytes from there to the end of its last member; `None` if an offset is missing.
    pub size: Option<u32>,
    /// Whether any entry point statically uses it.
    pub used: bool,
}

/// An OpenGL uniform outside any block.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LooseUniform<'a> {
    /// The variable.
    pub id: VariableId,
    /// The variable's name; empty if it has none.
    pub name: Cow<'a, str>,
    /// Its type as declared, usually without offsets.
    pub ty: TypeId,
    /// The same type, laid out as std140.
    pub std140_type: TypeId,
    /// Its uniform location.
    pub location: Option<u32>,
    /// Whether any entry point statically uses it.
    pub used: bool,
}

/// The heaps of `SPV_EXT_descriptor_heap`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Heap {
    /// Images, buffers and acceleration structures.
    Resource,
    /// Samplers.
    Sampler,
}

/// One way in which an entry point reads a descriptor heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct HeapAccess {
    /// The heap.
    pub heap: Heap,
    /// What it takes from there.
    pub kind: DescriptorKind,
    /// The image, sampler or block.
    pub ty: TypeId,
    /// Bytes between descriptors; `None` where the device decides.
    pub stride: Option<u32>,
}
