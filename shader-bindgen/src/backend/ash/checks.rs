//! Settings that Vulkan forbids together.

use super::plan::uses_descriptor_buffers;
use crate::{
    diagnostics::{Problem, Report, code},
    model::pipeline::{BindingSlot, Pipeline},
};
use spirv_reflect_core::{DescriptorKind, Stage};

pub(super) fn check(pipeline: &Pipeline<'_>, report: &mut Report) {
    let sets: Vec<_> = pipeline.layout.slots.chunk_by(|a, b| a.set == b.set).collect();
    let mut error = |set: &[BindingSlot], fault: String, help: &str| {
        let module = code(&pipeline.module.to_string());
        let message = format!("set {} of {module} is not valid in Vulkan: {fault}", set[0].set);
        report.error(Problem::new(&pipeline.stages[0].shader.path, message, help));
    };
    // A shared set is checked once, on its own.
    for set in sets.iter().filter(|set| !pipeline.layout.shared_sets.contains_key(&set[0].set)) {
        for slot in *set {
            if let Some((fault, help)) = fault_of(slot, set) {
                error(set, format!("{} {fault}", code(&slot.name)), help);
            }
        }
    }
    let mut pushed = sets.iter().filter(|set| set.iter().any(|slot| slot.options.is_pushed));
    if let (Some(first), Some(second)) = (pushed.next(), pushed.next()) {
        let fault = format!("set {} is pushed too, and only one can be", first[0].set);
        error(second, fault, "name only one of them in `push_descriptors`");
    }
    let is_in_buffer = |set: &[BindingSlot]| set.iter().any(|slot| slot.options.is_in_buffer);
    if let Some(set) =
        sets.iter().find(|set| uses_descriptor_buffers(pipeline) && !is_in_buffer(set))
    {
        let fault = "it comes from a pool, and another of its sets from a descriptor buffer";
        let help =
            "name all pipelines that share a set or a layout in `descriptor_buffers`, or none";
        error(set, fault.into(), help);
    }
}

/// What is wrong with a binding of this set, and what to do about it.
fn fault_of(slot: &BindingSlot, set: &[BindingSlot]) -> Option<(&'static str, &'static str)> {
    let options = &slot.options;
    let is_pushed = set.iter().any(|other| other.options.is_pushed);
    let is_in_buffer = set.iter().any(|other| other.options.is_in_buffer);
    let is_late = options.needs_update_after_bind();
    let has_late = set.iter().any(|other| other.options.needs_update_after_bind());
    let is_attachment = slot.kind == DescriptorKind::InputAttachment;
    let faults = [
        (
            slot.is_dynamic && has_late,
            "is a dynamic buffer, in a set that is updated after binding",
            "move it to another set than what `bindless` or `update_after_bind` names",
        ),
        (
            slot.is_dynamic && (is_pushed || is_in_buffer),
            "is a dynamic buffer, in a set that is pushed or in a descriptor buffer",
            "drop `dynamic_buffer`, and put the offset into the descriptor",
        ),
        (
            options.has_variable_count && slot.is_dynamic,
            "is a dynamic buffer with a variable count",
            "drop `dynamic_buffer` or `variable_count`",
        ),
        (
            options.has_variable_count && set.iter().any(|other| other.binding > slot.binding),
            "has a variable count, but is not the last binding",
            "give it the set's highest binding, or drop `variable_count`",
        ),
        (
            is_pushed && (is_late || options.updates_while_pending || options.has_variable_count),
            "is pushed, so it can neither be updated later nor have a variable count",
            "move it to another set than the one that `push_descriptors` names",
        ),
        (
            is_pushed && options.is_mutable(),
            "is pushed, and holds several kinds of descriptor",
            "name another set in `push_descriptors`",
        ),
        (
            is_in_buffer && is_late,
            "is in a descriptor buffer, which has no flag for updates after binding",
            "drop `update_after_bind`: a descriptor buffer allows such updates anyway",
        ),
        (
            is_attachment && is_late,
            "is an input attachment, which cannot be updated after binding",
            "do not name it in `bindless` or `update_after_bind`",
        ),
        (
            is_attachment && slot.stages != Stage::Fragment.vk_flag(),
            "is an input attachment, which only the fragment stage can see",
            "do not name it in `visible_to`",
        ),
        (
            options.has_immutable_samplers && options.is_mutable(),
            "has immutable samplers, and holds several kinds of descriptor",
            "do not name it in `immutable_sampler`",
        ),
        (
            options.is_bindless && slot.count > slot.bound,
            "is declared with more elements than `bindless` gives it",
            "give `bindless` at least the declared length",
        ),
    ];
    faults.into_iter().find(|(applies, ..)| *applies).map(|(_, fault, help)| (fault, help))
}
