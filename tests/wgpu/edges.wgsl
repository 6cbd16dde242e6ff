// A sampler that meets an integer texture does not filter.
@group(0) @binding(0) var ids: texture_2d<u32>;
@group(0) @binding(1) var nearest: sampler;
@group(0) @binding(2) var<storage, read_write> corners: vec4u;
@compute @workgroup_size(1) fn main() { corners = textureGather(0, ids, nearest, vec2f(0.5)); }
