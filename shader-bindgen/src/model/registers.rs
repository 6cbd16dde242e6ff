//! HLSL's registers, which Slang has too. Direct3D numbers each class apart, and Vulkan does not.

use spirv_reflect_core::{Descriptor, DescriptorKind};
use std::{collections::HashSet, sync::Arc};

/// In the order in which they have a claim to their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum RegisterClass {
    /// Constant buffers.
    B,
    /// Textures, and buffers that are only read.
    T,
    /// What the shader may write.
    U,
    /// Samplers.
    S,
}

impl RegisterClass {
    pub fn of(kind: DescriptorKind, is_writable: bool) -> Self {
        match kind {
            DescriptorKind::UniformBuffer => Self::B,
            DescriptorKind::Sampler => Self::S,
            DescriptorKind::StorageImage | DescriptorKind::StorageTexelBuffer => Self::U,
            DescriptorKind::StorageBuffer if is_writable => Self::U,
            _ => Self::T,
        }
    }
}

/// Where a compiler has put a descriptor, and its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Register {
    pub set: u32,
    pub number: u32,
    pub class: RegisterClass,
}

impl Register {
    /// An optimised module has lost its names, so this is what identifies a descriptor in it.
    pub fn of(descriptor: &Descriptor<'_>) -> Option<Self> {
        let class = RegisterClass::of(descriptor.kind, descriptor.access.write);
        Some(Self { set: descriptor.set.unwrap_or(0), number: descriptor.binding?, class })
    }
}

/// The resources whose Vulkan bindings the user has written or shifted.
#[derive(Clone, Default)]
pub(crate) enum FixedBindings {
    /// Also where the language has no registers, or the source is not known.
    #[default]
    All,
    /// Those whose names are among these words.
    Of(Arc<HashSet<String>>),
}
