// A buffer of 4 bytes binds.
@group(0) @binding(0) var<uniform> amount: f32;
@group(0) @binding(1) var<storage, read_write> out: f32;
@compute @workgroup_size(1) fn main() { out = amount; }
