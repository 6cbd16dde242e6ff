//! Instructions other than `OpFunctionCall` that name a function.

use crate::binary::{
    Instruction,
    numbers::{LAST_CORE_OPCODE, op},
};
use core::ops::Range;
use spirv::MemoryAccess;

/// The operands that may be the id of a function that the instruction runs.
///
/// Known instructions leave their literals out, since a literal may equal a function's id.
pub(super) fn callback_operands(instruction: &Instruction<'_>) -> Range<usize> {
    let end = instruction.operand_count();
    match instruction.opcode {
        op::EnqueueKernel..=op::GetKernelPreferredWorkGroupSizeMultiple
        | op::GetKernelLocalSizeForSubgroupCount
        | op::GetKernelMaxNumSubgroups => 2..end,
        ..=LAST_CORE_OPCODE => 0..0,
        op::TaskSequenceCreateALTERA => 2..3,
        op::CooperativeMatrixPerElementOpNV => 3..4,
        op::CooperativeMatrixReduceNV => 4..5,
        // The memory operands come first, and then the mask of the addressing operands.
        op::CooperativeMatrixLoadTensorNV => {
            5 + memory_operand_words(instruction.operand(5)) + 1..end
        }
        opcode if spirv::Op::from_u32(opcode.into()).is_none() => 0..end,
        _ => 0..0,
    }
}

/// The words that a mask of memory operands takes, with its arguments.
fn memory_operand_words(mask: Option<u32>) -> usize {
    let with_argument = MemoryAccess::ALIGNED
        | MemoryAccess::MAKE_POINTER_AVAILABLE
        | MemoryAccess::MAKE_POINTER_VISIBLE
        | MemoryAccess::ALIAS_SCOPE_INTEL_MASK
        | MemoryAccess::NO_ALIAS_INTEL_MASK;
    1 + (mask.unwrap_or(0) & with_argument.bits()).count_ones() as usize
}
