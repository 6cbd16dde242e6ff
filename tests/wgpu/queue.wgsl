// The header has 20 bytes, and the least binding 32.
struct Queue { origin: vec4f, count: u32, items: array<u32> }
@group(0) @binding(0) var<storage, read_write> queue: Queue;
@compute @workgroup_size(1) fn main() { queue.items[0] = queue.count; }
