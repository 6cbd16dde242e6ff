// Two stages of each kind. The fragment stages have different kinds of resource on one binding.
@group(0) @binding(0) var<uniform> level: f32;
@group(1) @binding(0) var<uniform> tint: vec4f;
@group(1) @binding(0) var image: texture_2d<f32>;

fn corner(index: u32) -> vec2f { return vec2f(f32(index & 1), f32(index >> 1)) * 4.0 - 1.0; }

@vertex fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(corner(index), level, 1.0);
}
@vertex fn miss(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(corner(index) + 9.0, level, 1.0);
}
@fragment fn tinted() -> @location(0) vec4f { return tint; }
@fragment fn textured() -> @location(0) vec4f { return textureLoad(image, vec2i(0), 0); }
