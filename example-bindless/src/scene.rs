//! What is drawn, as the shaders' own structs.

use crate::shaders::{cull, petals, rays::ray_tracing as rays, sets::frame};
use glam::Vec3;

/// Of each square panel, in pixels.
pub const SIDE: u32 = 288;
pub const BACKGROUND: [f32; 4] = [0.06, 0.07, 0.1, 1.0];
pub const TEXTURE_SIDE: u32 = 4;
pub const TINTS: [[u8; 3]; 4] = [[250, 110, 60], [50, 190, 170], [140, 120, 250], [240, 220, 170]];

pub const FRAME: frame::Frame = frame::Frame { sun: [0.48, 0.8, 0.36], reach: 0.9 };
pub const PETALS: u32 = 12;
pub const FLOWER: petals::Flower =
    petals::Flower { petal_size: [0.8, 0.26], hub: 0.15, texture_count: TINTS.len() as u32 };
pub const EYE: [f32; 3] = [0.0, 2.4, 6.0];
pub const SKY: rays::Sky = rays::Sky::new(rays::SkyFields { color: [0.45, 0.65, 0.9] });
pub const FLOOR: rays::Floor = rays::Floor { texture_index: 3, repeats: 0.25 };
/// The floor reaches this far from the origin along x and z.
pub const FLOOR_REACH: f32 = 5.0;

/// A chequerboard in one tint, whose corners are transparent.
pub fn texels(texture: usize) -> Vec<[u8; 4]> {
    let texel = |index: u32| {
        let (x, y) = (index % TEXTURE_SIDE, index / TEXTURE_SIDE);
        let [r, g, b] = TINTS[texture].map(|own| if (x + y) % 2 == 0 { own } else { own / 3 * 2 });
        let is_corner = [x, y].iter().all(|&along| along == 0 || along == TEXTURE_SIDE - 1);
        [r, g, b, if is_corner { 0 } else { 255 }]
    };
    (0..TEXTURE_SIDE * TEXTURE_SIDE).map(texel).collect()
}

/// A grid of nine by nine.
pub fn tiles() -> Vec<cull::Tile> {
    let tile = |index: u32| cull::Tile {
        center: [index % 9, index / 9].map(|along| (along as f32 - 4.0) * 2.0 / 9.0),
        side: 1.75 / 9.0,
        texture_index: (index % 9 + index / 9) % TINTS.len() as u32,
    };
    (0..81).map(tile).collect()
}

/// They rest on the floor.
pub fn balls() -> [rays::Ball; 3] {
    let ball = |x, z, radius, tint: usize| {
        let color = (Vec3::from(TINTS[tint].map(f32::from)) / 255.0).into();
        rays::Ball::new(rays::BallFields { center: [x, radius, z], radius, color })
    };
    [ball(-1.2, 0.0, 1.0, 0), ball(1.3, -0.4, 0.8, 1), ball(0.4, 1.8, 0.5, 2)]
}
