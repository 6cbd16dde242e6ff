// naga splits two-row matrices in uniform buffers into columns.
const MAX_SPRITES = 4u;

// Seen by both stages.
struct View { zoom: mat3x2<f32>, @align(16) turns: array<mat2x2<f32>, MAX_SPRITES>, @size(48) time: f32 }
struct Sprite { center: vec3<f32>, tint: vec4<f32> }

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> gain: f32;
@group(0) @binding(2) var<storage> sprites: array<Sprite>;
@group(1) @binding(0) var<storage, read_write> counts: array<atomic<u32>, 64>;

@vertex fn place(@location(0) corner: vec2<f32>) -> @builtin(position) vec4<f32> {
    return vec4(view.turns[1] * corner + view.zoom * sprites[0].center, 0.0, 1.0);
}
@fragment fn shade() -> @location(0) vec4<f32> { return vec4(gain * view.time); }
@compute @workgroup_size(8, 4) fn count() { atomicAdd(&counts[0], 1u); }
