//! The limits that a device must reach, where a pipeline takes more than every device has.

use super::needs::{CORE, Limit, Requirements};
use crate::{
    backend::stage_figures::locations,
    model::pipeline::{BindingSlot, Pipeline, PipelineStage},
};
use spirv_reflect_core::{DescriptorKind as Kind, ExecutionModeKind, Operand, Stage};

const INDEXING: &str = "DescriptorIndexingProperties";
const MESH: &str = "MeshShaderPropertiesEXT";
const PUSHING: &str = "PushDescriptorPropertiesKHR";

/// How the limits' names end, which descriptors they count, and how many of those any stage can have.
const DESCRIPTOR_CLASSES: [(&str, &[Kind], u64); 6] = [
    ("Samplers", &[Kind::Sampler, Kind::CombinedImageSampler], 16),
    ("UniformBuffers", &[Kind::UniformBuffer], 12),
    ("StorageBuffers", &[Kind::StorageBuffer], 4),
    (
        "SampledImages",
        &[Kind::SampledImage, Kind::CombinedImageSampler, Kind::UniformTexelBuffer],
        16,
    ),
    ("StorageImages", &[Kind::StorageImage, Kind::StorageTexelBuffer], 4),
    ("InputAttachments", &[Kind::InputAttachment], 4),
];

pub(super) fn add(pipeline: &Pipeline<'_>, all: &mut Requirements) {
    add_layout(pipeline, all);
    add_descriptor_counts(&pipeline.layout.slots, all);
    for stage in pipeline.stages.iter().flat_map(PipelineStage::forms) {
        add_stage(&stage, pipeline, all);
    }
}

/// `guaranteed` is what the specification's table of required limits gives for Vulkan 1.0.
pub(super) fn add_core(all: &mut Requirements, name: &str, guaranteed: u64, used: u64) {
    all.add_limit(Limit { owner: CORE, name, axis: None, guaranteed }, used);
}

fn add_layout(pipeline: &Pipeline<'_>, all: &mut Requirements) {
    let layout = &pipeline.layout;
    let sets = layout.slots.last().map_or(0, |slot| u64::from(slot.set) + 1);
    add_core(all, "maxBoundDescriptorSets", 4, sets);
    let pushed_bytes = layout.push_ranges.last().map_or(0, |range| range.end);
    add_core(all, "maxPushConstantsSize", 128, pushed_bytes);
    for slot in &layout.slots {
        match slot.kind {
            Kind::UniformBuffer => add_core(all, "maxUniformBufferRange", 1 << 14, slot.min_size),
            Kind::StorageBuffer => add_core(all, "maxStorageBufferRange", 1 << 27, slot.min_size),
            _ => {}
        }
    }
    let pushed = layout.slots.iter().filter(|slot| slot.options.is_pushed);
    let limit = Limit { owner: PUSHING, name: "maxPushDescriptors", axis: None, guaranteed: 32 };
    all.add_limit(limit, pushed.map(descriptors).sum());

    for input in &pipeline.vertex_inputs {
        add_core(all, "maxVertexInputBindings", 16, input.buffers.len() as u64);
        let attributes = input.buffers.iter().flat_map(|buffer| &buffer.attributes);
        let last = attributes.map(|attribute| u64::from(attribute.location)).max();
        add_core(all, "maxVertexInputAttributes", 16, last.map_or(0, |last| last + 1));
    }
}

fn descriptors(slot: &BindingSlot) -> u64 {
    slot.capacity().unwrap_or(0).into()
}

/// The core limits leave out the sets that are updated after binding. Their twins count all sets.
fn add_descriptor_counts(slots: &[BindingSlot], all: &mut Requirements) {
    let is_late =
        |set: &&[BindingSlot]| set.iter().any(|slot| slot.options.needs_update_after_bind());
    let early_sets = slots.chunk_by(|a, b| a.set == b.set).filter(|set| !is_late(set));
    let early: Vec<_> = early_sets.flatten().collect();
    add_counts(&early, CORE, "", all);
    if early.len() < slots.len() {
        add_counts(&slots.iter().collect::<Vec<_>>(), INDEXING, "UpdateAfterBind", all);
    }
}

fn add_counts(slots: &[&BindingSlot], owner: &'static str, infix: &str, all: &mut Requirements) {
    let mut add = |name: String, guaranteed, used| {
        all.add_limit(Limit { owner, name: &name, axis: None, guaranteed }, used);
    };
    let count = |is_counted: &dyn Fn(&BindingSlot) -> bool| -> u64 {
        slots.iter().copied().filter(|slot| is_counted(slot)).map(descriptors).sum()
    };
    let most_in_a_stage = |is_counted: &dyn Fn(&BindingSlot) -> bool| {
        let in_stage = |bit: u32| count(&|slot| slot.stages >> bit & 1 == 1 && is_counted(slot));
        (0..u32::BITS).map(in_stage).max().unwrap_or(0)
    };
    for (class, kinds, guaranteed) in DESCRIPTOR_CLASSES {
        let is_of_class = |slot: &BindingSlot| kinds.iter().any(|&kind| slot.holds(kind));
        add(
            format!("maxPerStageDescriptor{infix}{class}"),
            guaranteed,
            most_in_a_stage(&is_of_class),
        );
        // Every device has three stages, but only one of them has input attachments.
        let stages = if kinds == [Kind::InputAttachment] { 1 } else { 3 };
        add(format!("maxDescriptorSet{infix}{class}"), stages * guaranteed, count(&is_of_class));
    }
    for (class, kind, guaranteed) in
        [("Uniform", Kind::UniformBuffer, 8), ("Storage", Kind::StorageBuffer, 4)]
    {
        let dynamic = count(&|slot| slot.is_dynamic && slot.kind == kind);
        add(format!("maxDescriptorSet{infix}{class}BuffersDynamic"), guaranteed, dynamic);
    }
    let is_resource =
        |slot: &BindingSlot| !matches!(slot.kind, Kind::Sampler | Kind::AccelerationStructure);
    // A device may have as few as the sum of its limits for each kind.
    add(format!("maxPerStage{infix}Resources"), 40, most_in_a_stage(&is_resource));
}

fn add_stage(stage: &PipelineStage<'_>, pipeline: &Pipeline<'_>, all: &mut Requirements) {
    let Some(entry) = stage.entry else { return };
    // The app may choose a value that suits its device.
    let fixed = |operand: &Operand| {
        let mut constants = pipeline.specializations.iter().flat_map(|group| &group.constants);
        let is_free =
            constants.any(|constant| Some(constant.id) == operand.spec_id && !constant.is_frozen);
        if is_free { 1 } else { u64::from(operand.value) }
    };
    let mode = |kind: ExecutionModeKind| {
        let mode = entry.execution_modes.iter().find(|mode| mode.kind == kind);
        mode.and_then(|mode| mode.operands.first()).map_or(0, fixed)
    };
    let size = entry.workgroup_size.map(|axes| axes.each_ref().map(fixed)).unwrap_or_default();
    let vertices = mode(ExecutionModeKind::OUTPUT_VERTICES);
    let is_nv = stage.shader.module.extensions().iter().any(|name| name == "SPV_NV_mesh_shader");
    match entry.stage {
        Stage::Vertex => {
            add_core(all, "maxVertexOutputComponents", 64, 4 * locations(&entry.outputs))
        }
        Stage::TessellationControl => add_core(all, "maxTessellationPatchSize", 32, vertices),
        Stage::Geometry => {
            add_core(all, "maxGeometryOutputVertices", 256, vertices);
            add_core(all, "maxGeometryShaderInvocations", 32, mode(ExecutionModeKind::INVOCATIONS));
        }
        Stage::Fragment => {
            add_core(all, "maxFragmentInputComponents", 64, 4 * locations(&entry.inputs));
            add_core(all, "maxFragmentOutputAttachments", 4, locations(&entry.outputs));
        }
        Stage::Compute => add_workgroup(all, CORE, "Compute", [128, 128, 64], size),
        Stage::Task if !is_nv => add_workgroup(all, MESH, "Task", [128; 3], size),
        Stage::Mesh if !is_nv => {
            add_workgroup(all, MESH, "Mesh", [128; 3], size);
            let primitives =
                mode(ExecutionModeKind(spirv::ExecutionMode::OutputPrimitivesEXT as u32));
            for (name, used) in
                [("maxMeshOutputVertices", vertices), ("maxMeshOutputPrimitives", primitives)]
            {
                all.add_limit(Limit { owner: MESH, name, axis: None, guaranteed: 256 }, used);
            }
        }
        _ => {}
    }
}

fn add_workgroup(
    all: &mut Requirements,
    owner: &'static str,
    stage: &str,
    guaranteed: [u64; 3],
    size: [u64; 3],
) {
    let name = &format!("max{stage}WorkGroupSize");
    for (axis, guaranteed) in guaranteed.into_iter().enumerate() {
        all.add_limit(Limit { owner, name, axis: Some(axis), guaranteed }, size[axis]);
    }
    let name = &format!("max{stage}WorkGroupInvocations");
    let invocations = size.into_iter().fold(1, u64::saturating_mul);
    all.add_limit(Limit { owner, name, axis: None, guaranteed: 128 }, invocations);
}
