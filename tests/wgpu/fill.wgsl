// Neither override has a default.
override lanes: u32;
override level: f32;
@group(0) @binding(0) var<storage, read_write> values: array<f32>;
@compute @workgroup_size(lanes) fn main(@builtin(global_invocation_id) id: vec3u) { values[id.x] = level; }
