//! Variables that are bound through descriptor sets.

use super::{annotations::Decorations, definitions::Definitions};
use crate::{
    binary::{Instruction, numbers::op},
    error::{ErrorKind, Result},
    model::{
        Access, ArrayLength, Descriptor, DescriptorKind, Dimension, Member, StorageClass, TypeId,
        TypeKind, VariableId,
    },
};
use alloc::{collections::BTreeMap, string::String, vec::Vec};

/// `None` for plain data outside a buffer.
pub(super) fn descriptor_kind(
    class: StorageClass,
    ty: &TypeKind<'_>,
    decorations: &Decorations<'_>,
) -> Option<DescriptorKind> {
    Some(match (class, ty) {
        (StorageClass::ATOMIC_COUNTER, _) => DescriptorKind::AtomicCounter,
        (StorageClass::STORAGE_BUFFER, _) => DescriptorKind::StorageBuffer,
        (StorageClass::UNIFORM, TypeKind::Struct(block)) if block.is_buffer_block => {
            DescriptorKind::StorageBuffer
        }
        (StorageClass::UNIFORM, _) => DescriptorKind::UniformBuffer,
        (_, TypeKind::HeapBuffer(StorageClass::UNIFORM)) => DescriptorKind::UniformBuffer,
        (_, TypeKind::HeapBuffer(_)) => DescriptorKind::StorageBuffer,
        (_, TypeKind::Sampler) => DescriptorKind::Sampler,
        (_, TypeKind::AccelerationStructure) => DescriptorKind::AccelerationStructure,
        (_, TypeKind::Image(_)) if decorations.weight_image => DescriptorKind::SampleWeightImage,
        (_, TypeKind::Image(_)) if decorations.block_match_image => DescriptorKind::BlockMatchImage,
        (_, TypeKind::Image(image)) => match (image.dimension, image.storage) {
            (Dimension::SUBPASS_DATA, _) => DescriptorKind::InputAttachment,
            (Dimension::BUFFER, true) => DescriptorKind::StorageTexelBuffer,
            (Dimension::BUFFER, false) => DescriptorKind::UniformTexelBuffer,
            (_, true) => DescriptorKind::StorageImage,
            (_, false) => DescriptorKind::SampledImage,
        },
        (_, TypeKind::SampledImage(image)) => match image.dimension {
            Dimension::BUFFER => DescriptorKind::UniformTexelBuffer,
            _ => DescriptorKind::CombinedImageSampler,
        },
        (_, TypeKind::Other(op::TypeTensorARM)) => DescriptorKind::Tensor,
        (_, TypeKind::Other(_)) => DescriptorKind::Unknown,
        _ => return None,
    })
}

pub(super) fn descriptor<'a>(
    ids: &Definitions<'a>,
    kind: DescriptorKind,
    declared_type: TypeId,
    decorations: &Decorations<'a>,
    variable: &Instruction<'_>,
) -> Result<Descriptor<'a>> {
    let [_, id] = variable.operands()?;
    let (mut ty, mut dimensions) = (declared_type, Vec::new());
    while let TypeKind::Array(array) = &ids.types[ty].kind {
        dimensions.push(array.length);
        ty = array.element;
    }
    let members = match ids.types.as_struct(ty) {
        Some(block) if kind == DescriptorKind::StorageBuffer => &block.members[..],
        _ => &[],
    };
    ids.budget.spend(dimensions.len() + members.len(), variable.word_offset())?;
    Ok(Descriptor {
        id: VariableId(id),
        set: decorations.set,
        binding: decorations.binding,
        kind,
        ty,
        declared_type,
        count: count(&dimensions).map_err(|kind| variable.error(kind))?,
        dimensions,
        access: access(kind, decorations.access(), members),
        used: false,
        compares_depth: false,
        length_is_queried: false,
        input_attachment_index: decorations.input_attachment_index,
        counter: decorations.counter_buffer.map(VariableId),
        offset: decorations.offset,
        name: decorations.name.clone(),
        user_type: decorations.user_type.clone(),
    })
}

/// `None` if a dimension has no length.
fn count(dimensions: &[ArrayLength]) -> Result<Option<u32>, ErrorKind> {
    let mut count = 1_u32;
    for dimension in dimensions {
        let Some(length) = dimension.get() else { return Ok(None) };
        let product = count.checked_mul(length);
        count = product.ok_or(ErrorKind::LimitExceeded("2^32 descriptors in an array"))?;
    }
    Ok(Some(count))
}

fn access(kind: DescriptorKind, declared: Access, members: &[Member<'_>]) -> Access {
    match kind {
        DescriptorKind::StorageBuffer if !members.is_empty() => Access {
            read: declared.read && members.iter().any(|member| member.access.read),
            write: declared.write && members.iter().any(|member| member.access.write),
        },
        DescriptorKind::StorageBuffer
        | DescriptorKind::StorageImage
        | DescriptorKind::StorageTexelBuffer
        | DescriptorKind::AtomicCounter
        | DescriptorKind::Tensor
        | DescriptorKind::Unknown => declared,
        _ => Access { read: true, write: false },
    }
}

/// Finds counters by each compiler's naming, since the decoration for them is rarely there.
pub(super) fn link_counters(descriptors: &mut [Descriptor<'_>]) {
    let is_storage = |descriptor: &Descriptor<'_>| descriptor.kind == DescriptorKind::StorageBuffer;
    if !descriptors.iter().any(is_storage) {
        return;
    }
    let counters: BTreeMap<String, VariableId> = (descriptors.iter())
        .filter(|descriptor| is_storage(descriptor))
        .filter_map(|counter| Some((counted_buffer(&counter.name)?.into(), counter.id)))
        .collect();
    for buffer in descriptors.iter_mut().filter(|d| is_storage(d) && d.counter.is_none()) {
        let name = buffer.name.strip_suffix(".elements").unwrap_or(&buffer.name);
        buffer.counter = counters.get(name).copied();
    }
}

/// The name of the buffer that a counter of this name belongs to, under DXC, glslang or Slang.
fn counted_buffer(counter: &str) -> Option<&str> {
    (counter.strip_prefix("counter.var."))
        .or_else(|| counter.strip_suffix("@count"))
        .or_else(|| counter.strip_suffix(".counter"))
}
