/// A SPIR-V module without its line numbers, which wgpu refuses outside a function's blocks.
pub(in super::super) fn without_lines(spirv: &[u32]) -> Vec<u32> {
    const OP_LINE: u32 = 8;
    const OP_NO_LINE: u32 = 317;
    let (header, mut rest) = spirv.split_at(spirv.len().min(5));
    let mut kept = header.to_vec();
    while let Some(&first) = rest.first() {
        let (instruction, after) = rest.split_at((first as usize >> 16).clamp(1, rest.len()));
        if !matches!(first & 0xffff, OP_LINE | OP_NO_LINE) {
            kept.extend_from_slice(instruction);
        }
        rest = after;
    }
    kept
}
