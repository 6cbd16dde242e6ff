// Shares its sampler with `tags`, whose integer texture has the place of `photo`.
@group(0) @binding(0) var soft: sampler;
@group(1) @binding(0) var photo: texture_2d<f32>;
@group(1) @binding(1) var<storage, read_write> out: vec4f;
@compute @workgroup_size(1) fn main() { out = textureSampleLevel(photo, soft, vec2f(0.5), 0.0); }
