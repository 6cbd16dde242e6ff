struct Light {
    colour: vec3f,
    radius: f32,
}

@group(0) @binding(0) var<uniform> light: Light;

// One triangle that covers the target.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1) * 4 - 1, f32(index & 2) * 2 - 1, 0, 1);
}

@fragment
fn shade(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let is_lit = length(at.xy) < light.radius;
    return vec4f(light.colour.rgb * f32(is_lit), 1);
}
