//! Prints the uniform blocks' bytes, then renders to the PNG file given, or `target/example.png`.

use example_app::{
    render::render,
    scene,
    shaders::{lit, support::Buffer},
};
use headless_vulkan::Gpu;
use std::{env, error::Error, fmt::Debug, fs, path::PathBuf};

/// The types tie each value to its binding: another block's struct would not compile.
fn show<T: bytemuck::Pod + Debug>(to: Buffer<T>, value: &T) {
    println!("set {}, binding {}, {} bytes: {value:?}", to.set, to.binding, to.size());
    for (row, bytes) in to.bytes(value).chunks(16).enumerate() {
        println!("{:>5}  {bytes:02x?}", row * 16);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    show(lit::CAMERA, &scene::camera());
    show(lit::LIGHTING, &scene::LIGHTING);

    let gpu = match Gpu::new(false) {
        Ok(gpu) => gpu,
        Err(cause) => {
            println!("Nothing is drawn: {cause}.");
            println!(
                "Install your GPU's Vulkan driver, or a software one: `apt install libvulkan1 mesa-vulkan-drivers`."
            );
            return Ok(());
        }
    };
    let path = env::args_os().nth(1).map_or("target/example.png".into(), PathBuf::from);
    let frame = render(&gpu);

    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut encoder = png::Encoder::new(fs::File::create(&path)?, scene::SIZE[0], scene::SIZE[1]);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(frame.pixels.as_flattened())?;
    println!("{} drew {} particles into {}", gpu.name, frame.particles.len(), path.display());
    Ok(())
}
