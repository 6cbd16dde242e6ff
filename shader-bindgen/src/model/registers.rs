//! HLSL's registers, which Slang has too. Direct3D numbers each class apart, and Vulkan does not.

use super::Shader;
use spirv_reflect_core::{Descriptor, DescriptorKind};
use std::{
    collections::{BTreeSet, HashSet},
    sync::Arc,
};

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

impl Shader {
    /// Whether a descriptor's binding comes from its register, or else from the compiler.
    pub fn may_move(&self, descriptor: &Descriptor<'_>) -> bool {
        let FixedBindings::Of(fixed) = &self.declarations.fixed_bindings else { return false };
        let name = self.descriptor_name(descriptor);
        // A member of a struct or a block goes by its variable's attribute, or else by its own.
        !super::source_names::is_descriptor_heap(&name)
            && !name.split('.').any(|part| fixed.contains(part))
    }

    /// As much of [`FixedBindings::Of`] as is about its own descriptors.
    pub fn fixed_descriptors(&self) -> Option<BTreeSet<String>> {
        let FixedBindings::Of(fixed) = &self.declarations.fixed_bindings else { return None };
        let mut found = BTreeSet::new();
        let whole = self.with_unused.as_deref().unwrap_or(self);
        for descriptor in whole.module.descriptors() {
            let name = whole.descriptor_name(descriptor);
            found.extend(name.split('.').filter(|part| fixed.contains(*part)).map(Into::into));
        }
        Some(found)
    }

    fn descriptor_name(&self, descriptor: &Descriptor<'_>) -> String {
        match &*descriptor.name {
            "" => self.struct_name(descriptor.ty).into(),
            name => self.resource_name(name),
        }
    }
}
