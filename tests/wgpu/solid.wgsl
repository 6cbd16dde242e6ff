// Shares group 0 with sky.wgsl. Group 1 differs.
struct View { to_clip: mat4x4f, eye: vec3f }
override alpha: f32 = 0.0;
@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var<uniform> tint: vec4f;
@vertex fn place(@location(0) p: vec3f) -> @builtin(position) vec4f { return view.to_clip * vec4f(p, 1.0); }
@fragment fn paint() -> @location(0) vec4f { return tint * vec4f(view.eye, alpha); }
