//! What is drawn, as the shaders' own structs.

use crate::shaders::{lit, particles};
use glam::{Mat3, Mat4, Vec3};

pub const SIZE: [u32; 2] = [880, 440];
pub const BACKGROUND: [f32; 4] = [0.06, 0.07, 0.1, 1.0];
pub const TICKS: u32 = 40;
pub const TICK: particles::Tick = particles::Tick { seconds: 0.02 };
pub const SWARM: particles::Swarm = particles::Swarm { attractor: [0.0, 0.2, 0.0], pull: 1.5 };
pub const SPECIALIZATION: lit::Specialization = lit::Specialization { shininess: 40.0 };
pub const TEXTURE_SIZE: u32 = 4;

pub const LIGHTING: lit::Lighting = lit::Lighting::new(lit::LightingFields {
    ambient: [0.05, 0.06, 0.09],
    lights: [
        lit::Light::new(lit::LightFields {
            position: [0.0, 1.5, 0.0],
            radius: 4.0,
            color: [3.0, 2.4, 1.6],
        }),
        lit::Light::new(lit::LightFields {
            position: [-8.0, 5.0, 8.0],
            radius: 10.0,
            color: [0.7, 0.9, 1.5],
        }),
        lit::Light::new(lit::LightFields {
            position: [9.0, 1.0, 7.0],
            radius: 7.0,
            color: [1.4, 0.7, 0.6],
        }),
    ],
});

pub fn camera() -> lit::Camera {
    let eye = Vec3::new(0.0, 5.0, 11.0);
    let view = glam::camera::rh::view::look_at_mat4(eye, Vec3::new(0.0, -0.7, 0.0), Vec3::Y);
    let projection: Mat4 = glam::camera::rh::proj::vulkan::perspective(
        0.62,
        SIZE[0] as f32 / SIZE[1] as f32,
        1.0,
        40.0,
    );
    lit::Camera::new(lit::CameraFields {
        world_to_clip: (projection * view).to_cols_array_2d(),
        eye: eye.into(),
        exposure: 1.2,
        grade: [[1.0, 0.06, 0.0], [0.0, 0.95, 0.04], [0.1, 0.0, 1.05]],
    })
}

pub fn draw() -> lit::Draw {
    let spin = Mat3::from_rotation_y(0.6) * Mat3::from_rotation_x(0.35);
    lit::Draw::new(lit::DrawFields { spin: spin.to_cols_array_2d() })
}

/// Three spiral arms, set circling.
pub fn particles() -> Vec<particles::Particle> {
    let particle = |index: u32| {
        let along = (index / 3) as f32 / 26.0;
        let angle = (index % 3) as f32 * std::f32::consts::TAU / 3.0 + along * 4.2;
        let outward = Vec3::new(angle.cos(), 0.0, angle.sin());
        let (radius, wave) = (0.7 + 5.2 * along, (index as f32 * 0.8).sin());
        particles::Particle::new(particles::ParticleFields {
            center: (outward * (radius + 0.35 * wave)).into(),
            size: 0.1 + 0.22 * along,
            velocity: (outward.cross(Vec3::Y) * radius * 1.2 + Vec3::Y * 0.4 * wave).into(),
            color: [[1.0, 0.3, 0.1], [0.1, 0.7, 0.6], [0.45, 0.35, 1.0]][index as usize % 3],
        })
    };
    (0..78).map(particle).collect()
}

/// Twelve triangles.
pub fn cube() -> Vec<lit::vert::Vertex> {
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let face = |index: usize| {
        let [axis, across, up] = [0, 1, 2].map(|turn| Vec3::AXES[(index + turn) % 3]);
        let normal = if index < 3 { axis } else { -axis };
        corners.map(|uv: [f32; 2]| {
            let position = normal + across * (uv[0] * 2.0 - 1.0) + up * (uv[1] * 2.0 - 1.0);
            lit::vert::Vertex { position: position.into(), normal: normal.into(), uv }
        })
    };
    (0..6).flat_map(face).collect()
}

/// A chequerboard.
pub fn texels() -> Vec<[u8; 4]> {
    let texel = |index| {
        [[255; 4], [120, 120, 120, 255]][(index % TEXTURE_SIZE + index / TEXTURE_SIZE) as usize % 2]
    };
    (0..TEXTURE_SIZE * TEXTURE_SIZE).map(texel).collect()
}
