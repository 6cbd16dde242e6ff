// A matte material whose texture repeats along the ground.

import package::boxes::{Corner, Placement, Surface, place};
import package::frame::diffuse;

@group(1) @binding(0) var tiles: texture_2d<f32>;
@group(1) @binding(1) var repeating: sampler;

@vertex
fn vertex(corner: Corner, placement: Placement) -> Surface {
    return place(corner, placement);
}

@fragment
fn fragment(surface: Surface) -> @location(0) vec4f {
    let colour = textureSample(tiles, repeating, surface.position.xz / 2.0).rgb;
    return vec4f(colour * diffuse(surface.normal), 1.0);
}
