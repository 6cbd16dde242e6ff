//! Renders to `target/bindless.png`. With `--opaque`, the tiles have no alpha test.

use example_bindless::{renderer, scene, shaders::tiles::Permutation};
use std::{env, error::Error, fs};

const PATH: &str = "target/bindless.png";

fn main() -> Result<(), Box<dyn Error>> {
    let permutation = Permutation { alpha_test: env::args().all(|own| own != "--opaque") };
    let gpu = renderer::open_device(false)?;
    let panels = renderer::render(&gpu, permutation)?;

    let row = |y| panels.iter().flat_map(move |panel| panel.chunks(scene::SIDE as usize).nth(y));
    let pixels: Vec<_> = (0..scene::SIDE as usize).flat_map(row).flatten().copied().collect();
    fs::create_dir_all("target")?;
    let width = scene::SIDE * panels.len() as u32;
    let mut encoder = png::Encoder::new(fs::File::create(PATH)?, width, scene::SIDE);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(pixels.as_flattened())?;
    println!("{} drew {PATH}", gpu.name);
    Ok(())
}
