// Everything in the scene is an instance of one cube.

import package::frame::camera;

struct Corner {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
}

// The last lanes are unused: they make it the same in a storage buffer and a vertex buffer.
struct Placement {
    @location(2) centre: vec4f,
    @location(3) half_size: vec4f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
}

fn place(corner: Corner, placement: Placement) -> Surface {
    let position = placement.centre.xyz + placement.half_size.xyz * corner.position;
    return Surface(camera.to_clip * vec4f(position, 1.0), position, corner.normal);
}
