// A shiny material whose colour changes with height.

import package::boxes::{Corner, Placement, Surface, place};
import package::frame::{diffuse, highlight};

struct Glaze {
    low: vec3f,
    sharpness: f32,
    high: vec3f,
}

@group(1) @binding(0) var<uniform> glaze: Glaze;

@vertex
fn vertex(corner: Corner, placement: Placement) -> Surface {
    return place(corner, placement);
}

@fragment
fn fragment(surface: Surface) -> @location(0) vec4f {
    let colour = mix(glaze.low, glaze.high, saturate(surface.position.y / 2.0));
    let shine = highlight(surface.position, surface.normal, glaze.sharpness);
    return vec4f(colour * diffuse(surface.normal) + 0.3 * shine, 1.0);
}
