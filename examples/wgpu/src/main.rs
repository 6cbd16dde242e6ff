//! Draws pillars on a tiled floor into a PNG file: `cargo run -p wgpu-example [FILE]`.

mod render;
mod scene;
mod target;

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

#[cfg(test)]
mod against_cpu;

use std::{env, error::Error, fs::File};

fn main() -> Result<(), Box<dyn Error>> {
    let pixels = render::picture()?;
    let path = env::args().nth(1).unwrap_or("pillars.png".into());
    let mut encoder = png::Encoder::new(File::create(&path)?, target::WIDTH, target::HEIGHT);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(pixels.as_flattened())?;
    println!("drew {} pillars into {path}", scene::PILLARS);
    Ok(())
}
