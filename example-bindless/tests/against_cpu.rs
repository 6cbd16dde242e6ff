//! The example's panels, against the same pictures computed on the CPU.

use example_bindless::{renderer, scene, shaders::tiles::Permutation};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use std::{f32::consts::TAU, io::Write};

fn texel(texture: u32, uv: Vec2) -> Vec4 {
    let at =
        (uv.rem_euclid(Vec2::ONE) * scene::TEXTURE_SIDE as f32).as_uvec2() % scene::TEXTURE_SIDE;
    let texel = scene::texels(texture as usize)[(at.y * scene::TEXTURE_SIDE + at.x) as usize];
    Vec4::from(texel.map(f32::from)) / 255.0
}

fn inside(uv: Vec2) -> Option<Vec2> {
    (uv.min_element() > 0.0 && uv.max_element() < 1.0).then_some(uv)
}

fn tile(at: Vec2, has_alpha_test: bool) -> Option<Vec3> {
    let kept = scene::tiles()
        .into_iter()
        .filter(|own| Vec2::from(own.center).length() < scene::FRAME.reach);
    let mut colors = kept.filter_map(|own| {
        Some(texel(own.texture_index, inside((at - Vec2::from(own.center)) / own.side + 0.5)?))
    });
    colors.find(|color| !has_alpha_test || color.w > 0.5).map(Vec4::xyz)
}

fn petal(at: Vec2) -> Option<Vec3> {
    (0..scene::PETALS).find_map(|index| {
        let turned = Vec2::from_angle(-TAU * index as f32 / scene::PETALS as f32).rotate(at);
        let local = (turned - Vec2::X * scene::FLOWER.hub) / Vec2::from(scene::FLOWER.petal_size);
        let uv = inside(Vec2::new(local.x + local.y, local.x - local.y))?;
        Some(texel(index % scene::FLOWER.texture_count, uv).xyz())
    })
}

/// The distance, normal and colour of the nearest surface.
fn nearest(from: Vec3, along: Vec3) -> Option<(f32, Vec3, Vec3)> {
    let balls = scene::balls().into_iter().map(|ball| {
        let to_center = Vec3::from(ball.center) - from;
        let aside = to_center.reject_from(along).length_squared();
        let distance = to_center.dot(along) - (ball.radius.powi(2) - aside).sqrt();
        (distance, (along * distance - to_center) / ball.radius, ball.color.into())
    });
    let distance = -from.y / along.y;
    let at = (from + along * distance).xz();
    let floor = (at.abs().max_element() < scene::FLOOR_REACH).then(|| {
        (distance, Vec3::Y, texel(scene::FLOOR.texture_index, at * scene::FLOOR.repeats).xyz())
    });
    balls.chain(floor).filter(|hit| hit.0 > 0.001).min_by(|a, b| a.0.total_cmp(&b.0))
}

fn traced(at: Vec2) -> Option<Vec3> {
    let (eye, sun) = (Vec3::from(scene::EYE), Vec3::from(scene::FRAME.sun));
    let ray = Vec3::new(at.x, -at.y - 0.6, -2.0).normalize();
    let (distance, normal, color) = nearest(eye, ray)?;
    let is_lit = nearest(eye + ray * distance, sun).is_none();
    Some(color * (0.3 + f32::from(is_lit) * 0.7 * normal.dot(sun).max(0.0)))
}

#[track_caller]
fn assert_shows(pixels: &[[u8; 4]], background: &[f32], expected: impl Fn(Vec2) -> Option<Vec3>) {
    let (mut covered, mut wrong) = (0, 0);
    for index in (0..scene::SIDE * scene::SIDE).step_by(5) {
        let center = Vec2::new((index % scene::SIDE) as f32, (index / scene::SIDE) as f32) + 0.5;
        let color = expected(center / scene::SIDE as f32 * 2.0 - 1.0);
        covered += u32::from(color.is_some());
        let color = color.unwrap_or(Vec3::from_slice(background)) * 255.0;
        wrong += u32::from(
            !Vec3::from_slice(&pixels[index as usize].map(f32::from)).abs_diff_eq(color, 2.0),
        );
    }
    // A pixel's centre may fall on either side of an edge.
    assert!(covered > 3000 && wrong * 200 < covered, "{wrong} of {covered} pixels differ");
}

#[test]
fn pixels_match_the_cpu_and_the_validation_layer_is_silent() {
    let gpu = match renderer::open_device(true) {
        Ok(gpu) => gpu,
        Err(cause) => {
            assert!(std::env::var_os("CI").is_none(), "{cause}");
            return drop(writeln!(std::io::stderr(), "skipped: {cause}"));
        }
    };
    let frames =
        [true, false].map(|alpha_test| renderer::render(&gpu, Permutation { alpha_test }).unwrap());
    assert_eq!(gpu.finish(), Vec::<String>::new());

    let [[tested, petals, rays], [opaque, ..]] = &frames;
    assert_shows(tested, &scene::BACKGROUND, |at| tile(at, true));
    assert_shows(opaque, &scene::BACKGROUND, |at| tile(at, false));
    assert_shows(petals, &scene::BACKGROUND, petal);
    assert_shows(rays, &scene::SKY.color, traced);
}
