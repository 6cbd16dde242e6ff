struct Kernel { {{width: u32, height: u32|height: u32, width: u32|width : u32, height : u32,|width: u32, @align(16) height: u32}} }
const TAPS: u32 = {{5|2 + 3|7}};
{{@id(1)|@id(2)|@id(1u)}} override gain: f32 = {{1.0|2.0|1f}};
@group(1) @binding(0) var<uniform> kernel: Kernel;
@group(1) @binding(1) var<storage, read_write> texels: array<{{f32|f32 |vec2f}}>;
@group(1) @binding(2) var source: texture_2d<f32>;
@group(1) @binding(3) var smooth_sampler: sampler;
{{|// Blurs.|fn unused() {}|fn unused( }}
@compute @workgroup_size({{8, 8|8, 8, 1|16, 4}})
fn {{blur|blur |smear}}() {
    let texel = {{textureSampleLevel(source, smooth_sampler, vec2f(0), 0)|textureSampleLevel(source, smooth_sampler, vec2f(0.5), 1)|textureLoad(source, vec2(0), 0)}};
    texels[{{kernel.width|kernel.height|kernel.width * TAPS}}] *= texel.{{x|y|z|w}} * gain;
}
