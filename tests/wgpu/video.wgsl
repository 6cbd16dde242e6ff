// Binding 0 is an external texture, which SPIR-V cannot express.
@group(0) @binding(0) var frame: texture_external;
@group(0) @binding(1) var smoothly: sampler;
@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return vec4f(f32(i)); }
@fragment fn show(@builtin(position) at: vec4f) -> @location(0) vec4f { return textureSampleBaseClampToEdge(frame, smoothly, at.xy); }
