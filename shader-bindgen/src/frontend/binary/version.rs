//! The version of SPIR-V that a module needs. glslang and spirv-as write whichever they are told.

use spirv::{Op, StorageClass};
use spirv_reflect_core::raw::{Instruction, instructions};
use std::{collections::HashSet, ops::RangeInclusive};

/// Capabilities by number, the minor version that took them in, and the ends of the names of the
/// extensions that give them earlier. From the SPIR-V grammar.
const CAPABILITIES: &[(RangeInclusive<u32>, u8, &[&str])] = &[
    (61..=68, 3, &[]),
    (69..=70, 5, &[]),
    (71..=71, 6, &[]),
    (4427..=4427, 3, &["shader_draw_parameters"]),
    (4433..=4436, 3, &["16bit_storage"]),
    (4437..=4437, 3, &["device_group"]),
    (4439..=4439, 3, &["multiview"]),
    (4441..=4442, 3, &["variable_pointers"]),
    (4448..=4450, 5, &["8bit_storage"]),
    (4464..=4468, 4, &["float_controls"]),
    (5301..=5312, 5, &["descriptor_indexing"]),
    (5345..=5346, 5, &["vulkan_memory_model"]),
    (5347..=5347, 5, &["physical_storage_buffer"]),
    (5379..=5379, 6, &["demote_to_helper_invocation"]),
    (6016..=6019, 6, &["integer_dot_product"]),
    // `GroupNonUniformRotateKHR` implies `GroupNonUniform`.
    (6026..=6026, 3, &[]),
];

/// Extensions that build on a later version than 1.0.
const EXTENSIONS: &[(&str, u8)] = &[
    ("vulkan_memory_model", 3),
    ("cooperative_matrix_conversion", 3),
    ("EXT_mesh_shader", 4),
    ("shader_invocation_reorder", 4),
    ("KHR_opacity_micromap", 4),
    ("workgroup_memory_explicit_layout", 4),
    ("cluster_acceleration_structure", 4),
    ("linear_swept_spheres", 4),
    ("image_processing", 4),
    ("image_processing2", 4),
];

pub(crate) fn needed_minor_version(spirv: &[u8]) -> u8 {
    let all: Vec<_> = instructions(spirv).collect();
    let with_op = |op| all.iter().filter(move |instruction| instruction.op() == Some(op));
    let extensions: Vec<_> = with_op(Op::Extension).map(|found| found.string(0).0).collect();
    let has = |end: &str| extensions.iter().any(|name| name.ends_with(end));
    let interface: HashSet<_> =
        with_op(Op::EntryPoint).flat_map(|entry| entry.string(2).1).collect();
    let by_extension = EXTENSIONS.iter().filter(|(end, _)| has(end)).map(|(_, minor)| *minor);
    let by_instruction = all.iter().map(|instruction| requirement(instruction, &interface));
    let unmet = by_instruction.filter(|(_, ends)| !ends.iter().any(|end| has(end)));
    unmet.map(|(minor, _)| minor).chain(by_extension).max().unwrap_or(0)
}

/// The minor version that an instruction needs unless the module has one of some extensions.
fn requirement(
    instruction: &Instruction,
    interface: &HashSet<&u32>,
) -> (u8, &'static [&'static str]) {
    let is_io = |class| class == StorageClass::Input as u32 || class == StorageClass::Output as u32;
    match (instruction.op(), &instruction.operands[..]) {
        (Some(Op::Capability), [number]) => {
            let found = CAPABILITIES.iter().find(|(numbers, ..)| numbers.contains(number));
            found.map_or((0, &[]), |(_, minor, extensions)| (*minor, extensions))
        }
        (Some(Op::TypePointer), [_, class, _]) if *class == StorageClass::StorageBuffer as u32 => {
            (3, &["storage_buffer_storage_class", "variable_pointers"])
        }
        (Some(Op::Variable), [_, id, class, ..]) if interface.contains(id) && !is_io(*class) => {
            (4, &[])
        }
        (Some(Op::ModuleProcessed), _) => (1, &[]),
        (Some(Op::ExecutionModeId), _) => (2, &[]),
        (Some(Op::DecorateId), _) => (2, &["hlsl_functionality1"]),
        (Some(Op::CopyLogical | Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff), _) => (4, &[]),
        (Some(Op::DecorateString | Op::MemberDecorateString), _) => {
            (4, &["decorate_string", "hlsl_functionality1"])
        }
        (Some(Op::TerminateInvocation), _) => (6, &["terminate_invocation"]),
        _ => (0, &[]),
    }
}

#[cfg(test)]
mod tests {
    use super::{super::assemble, *};

    #[test]
    fn an_extension_can_lower_the_version_and_raise_it() {
        let capability = (Op::Capability, &[spirv::Capability::VulkanMemoryModel as u32][..], "");
        let extension = (Op::Extension, &[][..], "SPV_KHR_vulkan_memory_model");
        assert_eq!(needed_minor_version(&assemble(&[])), 0);
        assert_eq!(needed_minor_version(&assemble(&[capability])), 5);
        assert_eq!(needed_minor_version(&assemble(&[capability, extension])), 3);
    }
}
