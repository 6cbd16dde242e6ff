// Group 0, which both materials share, and the lighting that follows from it.

struct Camera {
    to_clip: mat4x4f,
    eye: vec3f,
}

struct Sun {
    // Of length 1.
    towards: vec3f,
    ambient: f32,
    colour: vec3f,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<uniform> sun: Sun;

fn diffuse(normal: vec3f) -> vec3f {
    return sun.ambient + sun.colour * max(dot(normal, sun.towards), 0.0);
}

fn highlight(position: vec3f, normal: vec3f, sharpness: f32) -> vec3f {
    let halfway = normalize(normalize(camera.eye - position) + sun.towards);
    return sun.colour * pow(max(dot(normal, halfway), 0.0), sharpness);
}
