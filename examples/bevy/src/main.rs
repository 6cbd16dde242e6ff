//! A compute shader colours some cells, and a material draws them as stripes. The app has no
//! window: it reads its pixels back, and ends once they are those that the CPU expects.

mod compute;
#[cfg(test)]
mod tests;

use bevy::{
    app::ScheduleRunnerPlugin,
    camera::RenderTarget,
    diagnostic::FrameCount,
    prelude::*,
    render::{
        gpu_readback::{Readback, ReadbackComplete},
        render_resource::{AsBindGroup, TextureFormat, TextureUsages},
        storage::ShaderBuffer,
    },
    shader::ShaderRef,
    sprite_render::{Material2d, Material2dPlugin},
    window::ExitCondition,
};
use compute::RampInputs;
use shaders::{
    cell::{CELL_COUNT, Cell},
    ramp::{Ramp, RampFields},
    stripes::{Look, LookFields},
};
use std::time::Duration;

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct Stripes {
    #[uniform(0)]
    look: shaders::stripes::Look,
    #[storage(1, read_only)]
    cells: Handle<ShaderBuffer>,
    #[texture(2)]
    #[sampler(3)]
    paper: Option<Handle<Image>>,
}

impl Material2d for Stripes {
    fn fragment_shader() -> ShaderRef {
        "shaders/stripes.wgsl".into()
    }
}

/// The image's width and height. A row then needs no padding when it is read back.
const SIDE: u32 = 64;
const LAST_FRAME: u32 = 300;

const LOOK: Look = Look::new(LookFields { gain: 0.8, tint: Vec3::new(0.1, 0.05, 0.2) });
const RAMP: Ramp =
    Ramp::new(RampFields { start: Vec3::new(0.9, 0.1, 0.3), step: Vec3::new(-0.25, 0.2, 0.1) });
const BRIGHTNESSES: [f32; CELL_COUNT as usize] = [1.0, 0.5, 0.75, 0.9];

fn main() -> AppExit {
    let windows =
        WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(windows), ScheduleRunnerPlugin::run_loop(Duration::ZERO)))
        .add_plugins((Material2dPlugin::<Stripes>::default(), compute::plugin))
        .add_systems(Startup, set_up)
        .add_systems(Update, apply_looks)
        .run()
}

fn set_up(
    mut commands: Commands,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<Stripes>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let cells = BRIGHTNESSES.map(|brightness| Cell { brightness, ..default() });
    let cells = buffers.add(ShaderBuffer::from(cells.to_vec()));
    commands.insert_resource(RampInputs { ramp: RAMP, cells: cells.clone() });

    let material = materials.add(Stripes { look: default(), cells, paper: None });
    let square = meshes.add(Rectangle::from_length(SIDE as f32));
    commands.spawn((Mesh2d(square), MeshMaterial2d(material), LOOK));

    let mut image = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
    image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    let image = images.add(image);
    commands.spawn((Camera2d, RenderTarget::from(image.clone()), Msaa::Off));
    commands.spawn(Readback::texture(image)).observe(check_pixels);
}

/// `Look` is a component, as well as the shader's uniform.
fn apply_looks(
    changed: Query<(&Look, &MeshMaterial2d<Stripes>), Changed<Look>>,
    mut materials: ResMut<Assets<Stripes>>,
) {
    for (look, material) in &changed {
        if let Some(mut material) = materials.get_mut(material) {
            material.look = *look;
        }
    }
}

fn expected_pixel(x: u32) -> [u8; 4] {
    let index = x * CELL_COUNT / SIDE;
    let color = (RAMP.start + RAMP.step * index as f32) * BRIGHTNESSES[index as usize];
    Srgba::from(LinearRgba::from_vec3(color * LOOK.gain + LOOK.tint)).to_u8_array()
}

fn check_pixels(
    image: On<ReadbackComplete>,
    frame: Res<FrameCount>,
    mut exit: MessageWriter<AppExit>,
) {
    let is_wrong = |&(index, pixel): &(u32, &[u8])| {
        pixel.iter().zip(expected_pixel(index % SIDE)).any(|(found, ours)| found.abs_diff(ours) > 1)
    };
    match (0..).zip(image.data.chunks(4)).find(is_wrong) {
        None => {
            println!("All {} pixels are right.", image.data.len() / 4);
            exit.write(AppExit::Success);
        }
        Some((index, pixel)) if frame.0 > LAST_FRAME => {
            eprintln!("Pixel {index} is {pixel:?}, and not {:?}.", expected_pixel(index % SIDE));
            exit.write(AppExit::error());
        }
        // The first frames are drawn before the shaders have loaded.
        Some(_) => {}
    }
}
