//! The example's frame, against the same simulation and a ray tracer on the CPU.

use example_app::{render::render, scene, shaders::particles::Particle};
use glam::{Mat3, Mat4, Vec3};
use headless_vulkan::Gpu;

fn simulate(mut particle: Particle) -> Particle {
    let (mut center, mut velocity) = (Vec3::from(particle.center), Vec3::from(particle.velocity));
    for _ in 0..scene::TICKS {
        velocity +=
            (Vec3::from(scene::SWARM.attractor) - center) * scene::SWARM.pull * scene::TICK.seconds;
        center += velocity * scene::TICK.seconds;
    }
    (particle.center, particle.velocity) = (center.into(), velocity.into());
    particle
}

fn mat3(columns: [example_app::shaders::support::Padded<[f32; 3], 4>; 3]) -> Mat3 {
    Mat3::from_cols_array_2d(&columns.map(|column| *column))
}

/// The colour of the nearest cube under a pixel.
fn trace(x: u32, y: u32, particles: &[Particle]) -> Option<Vec3> {
    let (camera, spin) = (scene::camera(), mat3(scene::draw().spin));
    let [across, down] =
        [(x, 0), (y, 1)].map(|(at, axis)| (at as f32 + 0.5) / scene::SIZE[axis] as f32 * 2.0 - 1.0);
    let eye = Vec3::from(camera.eye);
    let ray = Mat4::from_cols_array_2d(&camera.world_to_clip)
        .inverse()
        .project_point3(Vec3::new(across, down, 0.5))
        - eye;
    let hits = particles.iter().filter_map(|particle| {
        let [from, along] = [eye - Vec3::from(particle.center), ray]
            .map(|world| spin.transpose() * world / particle.size);
        let (a, b) = ((-Vec3::ONE - from) / along, (Vec3::ONE - from) / along);
        let enters = a.min(b).max_element();
        (enters < a.max(b).min_element()).then(|| (enters, from + along * enters, particle))
    });
    let (distance, local, particle) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;

    let axis = local.abs().max_position();
    let [u, v] = [1, 2].map(|turn| {
        (((local[(axis + turn) % 3] + 1.0) / 2.0 * scene::TEXTURE_SIZE as f32) as u32)
            .min(scene::TEXTURE_SIZE - 1)
    });
    let base = Vec3::from(particle.color)
        * f32::from(scene::texels()[(v * scene::TEXTURE_SIZE + u) as usize][0])
        / 255.0;
    let (position, normal) = (eye + ray * distance, spin * Vec3::AXES[axis] * local[axis].signum());
    let mut sum = base * Vec3::from(scene::LIGHTING.ambient);
    for light in scene::LIGHTING.lights {
        let to_light = Vec3::from(light.position) - position;
        let falloff = 1.0 / (1.0 + to_light.length_squared() / light.radius.powi(2));
        let halfway = (to_light.normalize() - ray.normalize()).normalize();
        let highlight = normal.dot(halfway).max(0.0).powf(scene::SPECIALIZATION.shininess);
        sum += Vec3::from(light.color)
            * falloff
            * normal.dot(to_light.normalize()).max(0.0)
            * (base + 0.5 * highlight);
    }
    Some((1.0 - (-camera.exposure * (mat3(camera.grade) * sum)).exp()).powf(0.5))
}

#[test]
fn particles_and_pixels_match_the_cpu() {
    let gpu = match Gpu::new(true) {
        Ok(gpu) => gpu,
        Err(cause) => {
            assert!(std::env::var_os("CI").is_none(), "{cause}");
            return drop(std::io::Write::write_all(
                &mut std::io::stderr(),
                format!("skipped: {cause}\n").as_bytes(),
            ));
        }
    };
    let frame = render(&gpu);
    assert_eq!(gpu.finish(), Vec::<String>::new());

    let expected: Vec<Particle> = scene::particles().into_iter().map(simulate).collect();
    for (found, expected) in frame.particles.iter().zip(&expected) {
        assert!(
            Vec3::from(found.center).abs_diff_eq(expected.center.into(), 1e-4),
            "{found:?} is not {expected:?}"
        );
    }

    let (mut on_cubes, mut wrong) = (0, 0);
    for (x, y) in (0..scene::SIZE[1])
        .step_by(5)
        .flat_map(|y| (0..scene::SIZE[0]).step_by(5).map(move |x| (x, y)))
    {
        let traced = trace(x, y, &expected);
        let color = traced.unwrap_or(Vec3::from_slice(&scene::BACKGROUND));
        let pixel = frame.pixels[(y * scene::SIZE[0] + x) as usize].map(f32::from);
        on_cubes += u32::from(traced.is_some());
        wrong += u32::from(!Vec3::from_slice(&pixel).abs_diff_eq(color * 255.0, 2.0));
    }
    // Rasteriser and ray may fall on either side of an edge.
    assert!(on_cubes > 2000 && wrong * 100 < on_cubes, "{wrong} of {on_cubes} pixels differ");
}
