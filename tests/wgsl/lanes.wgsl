const LANES: u32 = 8u * 8u;
const UP: vec3f = vec3f(0.0, 1.0, 0.0);
const SLOTS = max(4u, 6u);
@group(0) @binding(0) var<storage, read_write> out: vec3f;
@compute @workgroup_size(LANES) fn main() { out = UP * f32(SLOTS); }
