//! How much memory the invocations of a workgroup share.

use spirv::{Op, StorageClass};
use spirv_reflect_core::raw::instructions;
use std::collections::HashMap;

/// The least that any driver can take for a module of one entry point: no padding, no variable that
/// nothing uses, and one element where the app chooses a length.
pub(super) fn least_bytes(spirv: &[u8]) -> u64 {
    // A pointer type has its pointee's size here, unless it is an address.
    let mut sizes: HashMap<u32, u64> = HashMap::new();
    let mut constants = HashMap::new();
    let mut variables = HashMap::new();
    let mut variables_overlap = false;
    let mut instructions = instructions(spirv);
    for instruction in instructions.by_ref() {
        let size_of = |id: &u32| sizes.get(id).copied().unwrap_or(0);
        let (id, size) = match (instruction.op(), &instruction.operands[..]) {
            (Some(Op::TypeBool), &[id]) => (id, 4),
            (Some(Op::TypeInt | Op::TypeFloat), &[id, bits, ..]) => (id, u64::from(bits / 8)),
            (Some(Op::TypeVector | Op::TypeMatrix), &[id, part, count]) => {
                (id, size_of(&part).saturating_mul(count.into()))
            }
            (Some(Op::TypeArray), &[id, element, length]) => {
                let length = constants.get(&length).copied().unwrap_or(1);
                (id, size_of(&element).saturating_mul(length))
            }
            (Some(Op::TypeStruct), [id, members @ ..]) => {
                (*id, members.iter().map(size_of).fold(0, u64::saturating_add))
            }
            (Some(Op::TypePointer), &[id, class, pointee]) => {
                (id, if class == StorageClass::Workgroup as u32 { size_of(&pointee) } else { 8 })
            }
            (Some(Op::Constant), &[_, id, value, ..]) => {
                constants.insert(id, u64::from(value));
                continue;
            }
            (Some(Op::Capability), &[capability]) => {
                variables_overlap |=
                    capability == spirv::Capability::WorkgroupMemoryExplicitLayoutKHR as u32;
                continue;
            }
            (Some(Op::Variable), &[pointer, id, class, ..]) => {
                if class == StorageClass::Workgroup as u32 {
                    variables.insert(id, size_of(&pointer));
                }
                continue;
            }
            (Some(Op::Function), _) => break,
            _ => continue,
        };
        sizes.insert(id, size);
    }
    let mut used = Vec::new();
    for instruction in instructions {
        let pointer = match instruction.op() {
            Some(Op::Store | Op::AtomicStore) => instruction.operands.first(),
            Some(Op::Load | Op::AccessChain | Op::InBoundsAccessChain) => {
                instruction.operands.get(2)
            }
            _ => None,
        };
        used.extend(pointer.and_then(|id| variables.remove(id)));
    }
    used.into_iter().fold(0, if variables_overlap { u64::max } else { u64::saturating_add })
}
