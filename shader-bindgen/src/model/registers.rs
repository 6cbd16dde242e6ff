//! HLSL's registers, which Slang has too. Direct3D numbers each class apart, and Vulkan does not.

use spirv_reflect_core::{Descriptor, DescriptorKind};
use std::{collections::HashSet, sync::Arc};

/// In the order in which they have a claim to their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
        let class = match descriptor.kind {
            DescriptorKind::UniformBuffer => RegisterClass::B,
            DescriptorKind::Sampler => RegisterClass::S,
            DescriptorKind::StorageImage | DescriptorKind::StorageTexelBuffer => RegisterClass::U,
            DescriptorKind::StorageBuffer if descriptor.access.write => RegisterClass::U,
            _ => RegisterClass::T,
        };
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
