// Stands a square of pillars on the ground, as high as a wave from its middle.

import package::boxes::Placement;

// The pillars along one side.
const SIDE: u32 = 9;

// The invocations along one side of a workgroup.
override lanes: u32 = 8;
override wavelength: f32;

@group(0) @binding(0) var<storage, read_write> pillars: array<Placement>;

@compute @workgroup_size(lanes, lanes)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= vec2(SIDE)) {
        return;
    }
    let ground = vec2f(id.xy) - f32(SIDE - 1) / 2.0;
    let half_height = 0.6 + 0.45 * cos(radians(360.0) * length(ground) / wavelength);
    let centre = vec4f(ground.x, half_height, ground.y, 0.0);
    pillars[id.y * SIDE + id.x] = Placement(centre, vec4f(0.3, half_height, 0.3, 0.0));
}
