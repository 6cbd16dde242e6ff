//! The figures of a stage's code that every API holds against its limits.

use spirv::{Op, StorageClass};
use spirv_reflect_core::{StageVariable, raw::instructions};
use std::collections::HashMap;

/// The first location after all that these variables take.
pub(super) fn locations(variables: &[StageVariable<'_>]) -> u64 {
    let end = |variable: &StageVariable<'_>| {
        Some(u64::from(variable.io.location?) + u64::from(variable.locations))
    };
    variables.iter().filter_map(end).max().unwrap_or(0)
}

/// How an API measures the memory that the invocations of a workgroup share.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Packing {
    /// Without padding, which is the least that any Vulkan driver can take.
    Tight,
    /// By WGSL's alignments, and with each variable rounded up to 16 bytes.
    WebGpu,
}

#[derive(Clone, Copy)]
struct Extent {
    size: u64,
    alignment: u64,
}

impl Extent {
    fn aligned(self, offset: u64) -> u64 {
        offset.checked_next_multiple_of(self.alignment).unwrap_or(offset)
    }

    fn times(self, count: u64) -> Self {
        Self { size: self.aligned(self.size).saturating_mul(count), ..self }
    }

    fn then(self, member: Self) -> Self {
        let size = member.aligned(self.size).saturating_add(member.size);
        Self { size, alignment: self.alignment.max(member.alignment) }
    }
}

/// For all of a module's entry points together. It counts no variable that nothing uses, and one
/// element where the app chooses a length.
pub(super) fn workgroup_bytes(spirv: &[u8], packing: Packing) -> u64 {
    let whole = |size: u64, alignment: u64| Extent {
        size,
        alignment: if packing == Packing::Tight { 1 } else { alignment.max(1) },
    };
    let empty = whole(0, 1);
    // A pointer type has its pointee's extent here, unless it is an address.
    let mut extents: HashMap<u32, Extent> = HashMap::new();
    let mut constants = HashMap::new();
    let mut variables = HashMap::new();
    let mut variables_overlap = false;
    let mut instructions = instructions(spirv);
    for instruction in instructions.by_ref() {
        let extent_of = |id: &u32| extents.get(id).copied().unwrap_or(empty);
        let (id, extent) = match (instruction.op(), &instruction.operands[..]) {
            (Some(Op::TypeBool), &[id]) => (id, whole(4, 4)),
            (Some(Op::TypeInt | Op::TypeFloat), &[id, bits, ..]) => {
                (id, whole((bits / 8).into(), (bits / 8).into()))
            }
            (Some(Op::TypeVector), &[id, scalar, lanes]) => {
                let bytes = |lanes: u64| extent_of(&scalar).times(lanes).size;
                (id, whole(bytes(lanes.into()), bytes(u64::from(lanes).next_power_of_two())))
            }
            (Some(Op::TypeMatrix), &[id, column, count]) => {
                (id, extent_of(&column).times(count.into()))
            }
            (Some(Op::TypeArray), &[id, element, length]) => {
                (id, extent_of(&element).times(constants.get(&length).copied().unwrap_or(1)))
            }
            (Some(Op::TypeStruct), [id, members @ ..]) => {
                (*id, members.iter().map(extent_of).fold(empty, Extent::then).times(1))
            }
            (Some(Op::TypePointer), &[id, class, pointee]) => {
                let is_shared = class == StorageClass::Workgroup as u32;
                (id, if is_shared { extent_of(&pointee) } else { whole(8, 8) })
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
                    variables.insert(id, whole(0, 16).aligned(extent_of(&pointer).size));
                }
                continue;
            }
            (Some(Op::Function), _) => break,
            _ => continue,
        };
        extents.insert(id, extent);
    }
    let mut used = Vec::new();
    for instruction in instructions {
        let is_atomic = |op| (Op::AtomicLoad as u32..=Op::AtomicXor as u32).contains(&(op as u32));
        let pointers = match instruction.op() {
            Some(Op::Store | Op::AtomicStore) => instruction.operands.get(..1),
            Some(Op::CopyMemory) => instruction.operands.get(..2),
            Some(Op::FunctionCall) => instruction.operands.get(3..),
            Some(Op::Load | Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject) => {
                instruction.operands.get(2..3)
            }
            Some(op) if is_atomic(op) || op == Op::AtomicFAddEXT => instruction.operands.get(2..3),
            _ => None,
        };
        used.extend(pointers.into_iter().flatten().filter_map(|id| variables.remove(id)));
    }
    used.into_iter().fold(0, if variables_overlap { u64::max } else { u64::saturating_add })
}
