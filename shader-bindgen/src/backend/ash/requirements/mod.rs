//! What a device must have for a pipeline: a Vulkan version, extensions, features and limits.

mod block_layouts;
mod code;
mod limits;
mod needs;
mod registry;
mod shaders;

pub(super) use needs::{CORE, Need, NeedKind, Requirements};

use crate::{
    diagnostics::{Problem, Report, WarningKind, code},
    model::pipeline::{BindingSlot, Pipeline, PipelineKind},
};
use spirv_reflect_core::{DescriptorKind, Stage};

pub(super) fn of_pipeline(pipeline: &Pipeline<'_>, report: &mut Report) -> Requirements {
    let mut all = Requirements::default();
    add_layout(pipeline, &mut all);
    limits::add(pipeline, &mut all);
    for (shader, name) in shaders::add(pipeline, &mut all) {
        let message = format!(
            "`REQUIREMENTS` leaves out {}, which Vulkan 1.4.341 does not list",
            code(&name)
        );
        let help = "enable what it needs yourself, or exclude the shader if it is not for Vulkan";
        report.warn(WarningKind::Unsupported, Problem::new(&shader.path, message, help));
    }
    all.trimmed()
}

/// It keeps what its own version makes needless, since single pipelines refer to that.
pub(super) fn of_all<'p>(pipelines: impl Iterator<Item = &'p Pipeline<'p>>) -> Requirements {
    use PipelineKind::{Compute, Graphics, RayTracing};
    let mut all = Requirements::default();
    // A shared set's slots are its members' too.
    for pipeline in
        pipelines.filter(|pipeline| matches!(pipeline.kind, Compute | Graphics | RayTracing))
    {
        add_layout(pipeline, &mut all);
        limits::add(pipeline, &mut all);
        shaders::add(pipeline, &mut all);
    }
    all
}

fn add_layout(pipeline: &Pipeline<'_>, all: &mut Requirements) {
    /// It becomes `ALL`, which needs no extension.
    const EVERY_STAGE: u32 = 0x3fff;
    let layout = &pipeline.layout;
    layout.slots.iter().for_each(|slot| add_slot(slot, all));
    // A layout may name stages that the pipeline lacks, but only those that the device knows.
    let present = pipeline.stage_flags(&pipeline.stage_ids().collect::<Vec<_>>());
    let named = layout
        .slots
        .iter()
        .map(|slot| slot.stages)
        .chain(layout.push_ranges.iter().map(|range| range.stages));
    let named = named.filter(|&stages| stages != EVERY_STAGE).fold(0, |all, stages| all | stages);
    let mesh = Stage::Task.vk_flag() | Stage::Mesh.vk_flag();
    let ray_tracing = EVERY_STAGE & !(Stage::RayGeneration.vk_flag() - 1);
    for (stages, extension) in
        [(mesh, "VK_EXT_mesh_shader"), (ray_tracing, "VK_KHR_ray_tracing_pipeline")]
    {
        if named & stages != 0 && present & stages == 0 {
            all.add(extension);
        }
    }
}

fn add_slot(slot: &BindingSlot, all: &mut Requirements) {
    let options = &slot.options;
    let needs = [
        (slot.kind == DescriptorKind::AccelerationStructure, "VK_KHR_acceleration_structure"),
        (slot.is_partially_bound, "descriptorBindingPartiallyBound"),
        (options.updates_while_pending, "descriptorBindingUpdateUnusedWhilePending"),
        (options.has_variable_count, "descriptorBindingVariableDescriptorCount"),
        (options.is_mutable(), "VK_EXT_mutable_descriptor_type mutableDescriptorType"),
        (options.is_pushed, "VK_KHR_push_descriptor"),
        (options.is_in_buffer, "VK_EXT_descriptor_buffer descriptorBuffer bufferDeviceAddress"),
        (options.is_in_buffer && options.is_pushed, "descriptorBufferPushDescriptors"),
    ];
    needs.into_iter().filter(|(applies, _)| *applies).for_each(|(_, words)| all.add(words));
    if options.needs_update_after_bind() {
        options
            .heap_kinds
            .iter()
            .chain([&slot.kind])
            .for_each(|&kind| all.add(update_after_bind(kind)));
    }
}

fn update_after_bind(kind: DescriptorKind) -> &'static str {
    use DescriptorKind as Kind;
    match kind {
        Kind::UniformBuffer => "descriptorBindingUniformBufferUpdateAfterBind",
        Kind::StorageBuffer => "descriptorBindingStorageBufferUpdateAfterBind",
        Kind::StorageImage => "descriptorBindingStorageImageUpdateAfterBind",
        Kind::UniformTexelBuffer => "descriptorBindingUniformTexelBufferUpdateAfterBind",
        Kind::StorageTexelBuffer => "descriptorBindingStorageTexelBufferUpdateAfterBind",
        Kind::AccelerationStructure => "descriptorBindingAccelerationStructureUpdateAfterBind",
        Kind::Tensor => "descriptorBindingStorageTensorUpdateAfterBind",
        _ => "descriptorBindingSampledImageUpdateAfterBind",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_has_its_feature_for_updates_after_binding() {
        use DescriptorKind::*;
        let kinds = [
            UniformBuffer,
            StorageBuffer,
            StorageImage,
            UniformTexelBuffer,
            StorageTexelBuffer,
            AccelerationStructure,
            Tensor,
            Sampler,
        ];
        assert_eq!(
            Requirements::of_words(&kinds.map(update_after_bind).join(" ")).needs.len(),
            kinds.len()
        );
    }
}
