@group(0) @binding(0) var soft: sampler;
@group(1) @binding(0) var tags: texture_2d<u32>;
// Has the struct of `lengths`, and never asks for its length.
struct List { tint: vec4f, items: array<u32> }
@group(1) @binding(1) var<storage, read_write> list: List;
@compute @workgroup_size(1) fn main() { list.items[0] = textureLoad(tags, vec2u(), 0).x; }
