//! The builder's Vulkan settings, as they apply to one binding.

use crate::{
    config::{Rules, VulkanSettings, glob, stage_flags},
    model::{
        BindingOptions,
        pipeline::{BindingSlot, Pipeline, PipelineKind},
    },
};
use spirv_reflect_core::DescriptorKind::{CombinedImageSampler, Sampler};

/// `spellings` are the names that a setting may know the slot's resource by.
pub(super) fn apply(
    slot: &mut BindingSlot,
    spellings: &[String],
    pipeline: &Pipeline<'_>,
    settings: &VulkanSettings,
) {
    let module = &pipeline.module;
    let is_in = |rules: &Rules<()>| rules.select(module, spellings).is_some();
    let bindless = slot.is_array.then(|| settings.bindless.select(module, spellings)).flatten();
    if let Some(&count) = bindless {
        slot.is_partially_bound = true;
        slot.bound = Some(count);
        // A layout may have more descriptors than the shader declares.
        slot.count = slot.count.map(|declared| declared.max(count));
    }
    let path = module.join("/");
    let is_match = |key: &str| glob::matches(&key.replace("::", "/").replace("r#", ""), &path);
    slot.stages |= wider_stages(spellings, pipeline, settings);
    slot.options = BindingOptions {
        is_bindless: bindless.is_some(),
        updates_after_bind: is_in(&settings.updated_after_bind),
        updates_while_pending: is_in(&settings.updated_while_pending),
        has_variable_count: slot.is_array && is_in(&settings.variable_counts),
        has_immutable_samplers: matches!(slot.kind, Sampler | CombinedImageSampler)
            && is_in(&settings.immutable_samplers),
        is_pushed: is_pushed(slot.set, pipeline, &settings.pushed_sets),
        is_in_buffer: !settings.descriptor_buffers.matching(is_match).is_empty(),
        heap_kinds: std::mem::take(&mut slot.options.heap_kinds),
    };
}

/// The stages that the builder adds to those that declare an item.
pub(super) fn wider_stages(
    spellings: &[String],
    pipeline: &Pipeline<'_>,
    settings: &VulkanSettings,
) -> u32 {
    let words = settings.visibilities.select(&pipeline.module, spellings).into_iter().flatten();
    words.filter_map(|word| stage_flags(word)).fold(0, |all, flags| all | flags)
}

fn is_pushed(set: u32, pipeline: &Pipeline<'_>, rules: &Rules<()>) -> bool {
    let module = &pipeline.module;
    rules.select(module, &[format!("set{set}")]).is_some()
        || pipeline.kind == PipelineKind::SharedSet
            && rules.select(&module.parent(), &[module.name()]).is_some()
}
