// Shares group 0 with solid.wgsl, whose fragment stage uses it too.
struct View { to_clip: mat4x4f, eye: vec3f }
@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var stars: texture_2d<f32>;
@vertex fn place(@location(0) p: vec3f) -> @builtin(position) vec4f { return view.to_clip * vec4f(p, 0.0); }
@fragment fn paint() -> @location(0) vec4f { return textureLoad(stars, vec2i(0), 0); }
