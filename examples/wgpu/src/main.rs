//! Draws pillars on a tiled floor into a PNG file: `cargo run -p wgpu-example [FILE]`.
//! Built for wasm32, it draws them on a web page.

mod render;
mod scene;
mod target;

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

#[cfg(any(test, target_family = "wasm"))]
mod against_cpu;
#[cfg(target_family = "wasm")]
mod page;

#[cfg(target_family = "wasm")]
fn main() {
    page::start();
}

#[cfg(not(target_family = "wasm"))]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use std::{env, fs::File};
    let pixels = pollster::block_on(render::picture())?;
    let path = env::args().nth(1).unwrap_or("pillars.png".into());
    let mut encoder = png::Encoder::new(File::create(&path)?, target::WIDTH, target::HEIGHT);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(pixels.as_flattened())?;
    println!("drew {} pillars into {path}", scene::PILLARS);
    Ok(())
}
