// Each kind of binding that wgpu checks against the shader.
struct Counted { total: vec4<f32>, items: array<f32> }
@group(0) @binding(0) var shadow: texture_depth_2d;
@group(0) @binding(1) var compare: sampler_comparison;
@group(0) @binding(2) var ids: texture_2d_array<u32>;
@group(0) @binding(3) var samples: texture_multisampled_2d<f32>;
@group(0) @binding(4) var painted: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(5) var<storage> counted: Counted;

@compute @workgroup_size(1) fn main() {
    let lit = textureSampleCompareLevel(shadow, compare, vec2(0.0), 0.5) + f32(textureLoad(ids, vec2(0), 0, 0).x);
    textureStore(painted, vec2(0), textureLoad(samples, vec2(0), 0) * lit * counted.items[0]);
}
