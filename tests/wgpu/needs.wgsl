// Needs a feature for its code, and two for its layout.
enable f16;
enable wgpu_binding_array;
@group(0) @binding(0) var images: binding_array<texture_2d<f32>, 2>;
@group(1) @binding(0) var canvas: texture_storage_2d<rgba8unorm, read_write>;
@group(1) @binding(1) var<storage, read_write> halves: array<f16>;
@compute @workgroup_size(1) fn main() {
    let sum = textureLoad(images[1], vec2i(0), 0) + textureLoad(canvas, vec2i(0));
    textureStore(canvas, vec2i(0), sum * f32(halves[0]));
}
