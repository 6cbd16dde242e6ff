// Two fragment stages read binding 0 as different types, so each has a layout of its own.
@group(0) @binding(0) var colour: texture_2d<f32>;
@group(0) @binding(0) var ids: texture_2d<u32>;
@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
}
@fragment fn show_colour() -> @location(0) vec4f { return textureLoad(colour, vec2i(0), 0); }
@fragment fn show_ids() -> @location(0) vec4f { return vec4f(textureLoad(ids, vec2i(0), 0)); }
