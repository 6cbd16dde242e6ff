//! What is drawn, in the shaders' own types.

use crate::{
    shaders::{
        glazed::{
            Glaze, GlazeFields,
            vert::{Corner, Placement},
        },
        ripple::{Overrides, SIDE},
        sets::frame::{Camera, CameraFields, Sun, SunFields},
    },
    target::{HEIGHT, WIDTH},
};
use glam::{
    Vec3,
    camera::rh::{proj::directx::perspective, view::look_at_mat4},
    vec3, vec4,
};

pub const PILLARS: u32 = SIDE * SIDE;
pub const RIPPLE: Overrides = Overrides { lanes: 4, wavelength: 4.5 };

/// A texture of two texels by two.
pub const TILES: [[u8; 4]; 4] = [LIGHT_TILE, DARK_TILE, DARK_TILE, LIGHT_TILE];
const LIGHT_TILE: [u8; 4] = [200, 196, 188, 255];
const DARK_TILE: [u8; 4] = [110, 112, 120, 255];

pub fn camera() -> Camera {
    let eye = vec3(8.0, 8.5, 11.5);
    let projection = perspective(0.7, WIDTH as f32 / HEIGHT as f32, 1.0, 50.0);
    let to_clip = projection * look_at_mat4(eye, vec3(0.0, -0.6, 0.0), Vec3::Y);
    Camera::new(CameraFields { to_clip, eye })
}

pub fn sun() -> Sun {
    let towards = vec3(-0.2, 0.8, 0.55).normalize();
    Sun::new(SunFields { towards, ambient: 0.35, colour: vec3(0.8, 0.75, 0.65) })
}

pub fn glaze() -> Glaze {
    let (low, high) = (vec3(0.05, 0.3, 0.7), vec3(1.0, 0.55, 0.15));
    Glaze::new(GlazeFields { low, high, sharpness: 8.0 })
}

pub fn floor() -> Placement {
    Placement { centre: vec4(0.0, -0.2, 0.0, 0.0), half_size: vec4(5.5, 0.2, 5.5, 0.0) }
}

/// The triangles of a cube from -1 to 1, anticlockwise from outside.
pub fn cube() -> Vec<Corner> {
    let face = |normal: Vec3| {
        let across = vec3(normal.z, normal.x, normal.y);
        let up = normal.cross(across);
        let square = [(-1., -1.), (1., -1.), (1., 1.), (-1., -1.), (1., 1.), (-1., 1.)];
        square.map(|(x, y)| {
            let position: Vec3 = normal + across * x + up * y;
            Corner { position, normal }
        })
    };
    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).flat_map(face).collect()
}
