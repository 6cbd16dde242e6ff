// No sampler meets the texture, so an R32Float view binds.
@group(0) @binding(0) var heights: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> total: f32;
@compute @workgroup_size(1) fn main() { total = textureLoad(heights, vec2i(0), 0).x; }
