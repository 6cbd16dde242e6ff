//! The picture against one that is ray-cast on the CPU, from the same scene.

use crate::{
    scene,
    shaders::ripple::SIDE,
    target::{HEIGHT, SKY, WIDTH},
};
use glam::{Vec3, Vec4, vec2, vec3};
use std::f32::consts::TAU;

struct Block {
    centre: Vec3,
    half_size: Vec3,
    colour: fn(Vec3, Vec3) -> Vec3,
}

impl Block {
    /// The distance at which a ray enters it, and the normal there.
    fn hit(&self, eye: Vec3, direction: Vec3) -> Option<(f32, Vec3)> {
        let (middle, reach) = ((self.centre - eye) / direction, self.half_size / direction.abs());
        let (enters, leaves) = (middle - reach, middle + reach);
        let normal = -direction.signum() * Vec3::AXES[enters.max_position()];
        (enters.max_element() < leaves.min_element()).then_some((enters.max_element(), normal))
    }
}

fn blocks() -> Vec<Block> {
    let pillars = (0..scene::PILLARS).map(|index| {
        let ground = vec2((index % SIDE) as f32, (index / SIDE) as f32) - (SIDE - 1) as f32 / 2.0;
        let half = 0.6 + 0.45 * (TAU * ground.length() / scene::RIPPLE.wavelength).cos();
        Block {
            centre: vec3(ground.x, half, ground.y),
            half_size: vec3(0.3, half, 0.3),
            colour: glazed,
        }
    });
    let floor = scene::floor();
    let [centre, half_size] = [floor.centre, floor.half_size].map(Vec4::truncate);
    pillars.chain([Block { centre, half_size, colour: tiled }]).collect()
}

fn diffuse(normal: Vec3) -> Vec3 {
    let sun = scene::sun();
    sun.ambient + sun.colour * normal.dot(sun.towards).max(0.0)
}

fn glazed(position: Vec3, normal: Vec3) -> Vec3 {
    let (glaze, sun) = (scene::glaze(), scene::sun());
    let halfway = ((scene::camera().eye - position).normalize() + sun.towards).normalize();
    let shine = sun.colour * normal.dot(halfway).max(0.0).powf(glaze.sharpness);
    glaze.low.lerp(glaze.high, (position.y / 2.0).clamp(0.0, 1.0)) * diffuse(normal) + 0.3 * shine
}

fn tiled(position: Vec3, normal: Vec3) -> Vec3 {
    let [column, row] = [position.x, position.z].map(|along| along.rem_euclid(2.0) as usize % 2);
    let [red, green, blue, _] = scene::TILES[2 * row + column].map(f32::from);
    vec3(red, green, blue) / 255.0 * diffuse(normal)
}

#[test]
fn the_picture_is_what_rays_see() {
    assert_matches(&pollster::block_on(crate::render::picture()).unwrap());
}

/// Returns how closely.
pub fn assert_matches(pixels: &[[u8; 4]]) -> String {
    let (blocks, camera) = (blocks(), scene::camera());
    let (from_clip, mut wrong, mut covered, mut checked) = (camera.to_clip.inverse(), 0, 0, 0);
    for (index, pixel) in (0..).zip(pixels).step_by(7) {
        let at = vec2((index % WIDTH) as f32, (index / WIDTH) as f32) + 0.5;
        let clip = at / vec2(WIDTH as f32, HEIGHT as f32) * vec2(2.0, -2.0) + vec2(-1.0, 1.0);
        let direction = from_clip.project_point3(clip.extend(1.0)) - camera.eye;
        let hits = blocks.iter().filter_map(|own| Some((own, own.hit(camera.eye, direction)?)));
        let nearest = hits.min_by(|(_, a), (_, b)| a.0.total_cmp(&b.0));
        let colour = nearest.map(|(own, (distance, normal))| {
            (own.colour)(camera.eye + direction * distance, normal)
        });
        let expected = colour.unwrap_or(vec3(SKY.r as f32, SKY.g as f32, SKY.b as f32));
        let found = vec3(pixel[0].into(), pixel[1].into(), pixel[2].into());
        wrong += u32::from(!found.abs_diff_eq(expected.min(Vec3::ONE) * 255.0, 2.0));
        covered += u32::from(colour.is_some());
        checked += 1;
    }
    assert!(covered > checked / 3, "only {covered} of {checked} pixels show the scene");
    // A pixel on an edge may fall to either side.
    assert!(wrong < checked / 500, "{wrong} of {checked} pixels differ");
    format!("{wrong} of {checked} pixels differ from those that the CPU casts")
}
