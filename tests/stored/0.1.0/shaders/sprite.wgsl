const LAYERS: u32 = 6;
// Where a sprite stands.
struct Pose { at: vec2f, size: f32 }
@group(0) @binding(0) var<uniform> pose: Pose;
@vertex fn place(@location(0) corner: vec2f) -> @builtin(position) vec4f {
    return vec4f(corner * pose.size + pose.at, 0.0, 1.0);
}
@fragment fn paint() -> @location(0) vec4f { return vec4f(1.0); }
