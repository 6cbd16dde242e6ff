//! What a module's instructions need, although compilers declare no capability for it.

use super::needs::Requirements;
use spirv::{Op, StorageClass};
use spirv_reflect_core::raw::instructions;
use spirv_reflect_core::{DescriptorKind, Module};
use std::collections::{HashMap, HashSet};

/// `module` is the reflection of `spirv`.
pub(super) fn add(spirv: &[u8], module: &Module<'_>, all: &mut Requirements) {
    let arrays = module.descriptors().iter().filter(|descriptor| !descriptor.dimensions.is_empty());
    let arrays: HashMap<_, _> = arrays.map(|array| (array.id.get(), array.kind)).collect();
    let mut constants = HashSet::new();
    let mut float_widths = HashMap::new();
    for instruction in instructions(spirv) {
        match (instruction.op(), &instruction.operands[..]) {
            (Some(Op::TypeFloat), &[id, width, ..]) => _ = float_widths.insert(id, width),
            (
                Some(Op::Constant | Op::ConstantNull | Op::SpecConstant | Op::SpecConstantOp),
                &[_, id, ..],
            ) => {
                constants.insert(id);
            }
            (Some(Op::AccessChain | Op::InBoundsAccessChain), &[_, _, base, index, ..])
                if !constants.contains(&index) =>
            {
                all.add(arrays.get(&base).map_or("", |&kind| dynamic_indexing(kind)));
            }
            (Some(Op::Variable), &[_, _, class, _initializer])
                if class == StorageClass::Workgroup as u32 =>
            {
                all.add("shaderZeroInitializeWorkgroupMemory");
            }
            (Some(Op::AtomicLoad | Op::AtomicExchange), &[ty, ..]) => {
                all.add(float_widths.get(&ty).map_or("", |&width| float_atomics(width)));
            }
            _ => {}
        }
    }
}

fn dynamic_indexing(kind: DescriptorKind) -> &'static str {
    use DescriptorKind as Kind;
    match kind {
        Kind::UniformBuffer => "shaderUniformBufferArrayDynamicIndexing",
        Kind::StorageBuffer => "shaderStorageBufferArrayDynamicIndexing",
        Kind::StorageImage => "shaderStorageImageArrayDynamicIndexing",
        Kind::Sampler | Kind::SampledImage | Kind::CombinedImageSampler => {
            "shaderSampledImageArrayDynamicIndexing"
        }
        // The others have capabilities that compilers do declare.
        _ => "",
    }
}

fn float_atomics(width: u32) -> &'static str {
    match width {
        32 => {
            "VK_EXT_shader_atomic_float shaderBufferFloat32Atomics|shaderSharedFloat32Atomics|shaderImageFloat32Atomics"
        }
        64 => "VK_EXT_shader_atomic_float shaderBufferFloat64Atomics|shaderSharedFloat64Atomics",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_is_in_the_registry() {
        use DescriptorKind::*;
        let indexing =
            [UniformBuffer, StorageBuffer, StorageImage, Sampler].map(dynamic_indexing).join(" ");
        assert_eq!(Requirements::of_words(&indexing).needs.len(), 4);
        assert_eq!(Requirements::of_words(&[32, 64].map(float_atomics).join(" ")).needs.len(), 3);
    }
}
