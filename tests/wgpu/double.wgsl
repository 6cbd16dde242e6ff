// With 32 lanes, 128 items need 4 workgroups. Binding 1 is unused, and stays.
override lanes: u32 = 64;
override gain: f32 = 2.0;
@id(7) override clamped: bool = false;
@group(0) @binding(0) var<storage, read_write> values: array<f32>;
@group(0) @binding(1) var<uniform> spare: vec4f;
@compute @workgroup_size(lanes) fn main(@builtin(global_invocation_id) id: vec3u) {
    values[id.x] = select(values[id.x] * gain, 1.0, clamped);
}
