//! Draws with ash and with wgpu while its shader is edited: `cargo run -p hot-reload`.
//!
//! It makes the edits itself, and prints a pixel after each. With `--by-hand` it waits for yours.

mod edits;
mod with_ash;
mod with_wgpu;

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use edits::{EDITS, ShaderFile};
use shader_bindgen::reload::Reloader;
use shaders::glow;
use std::{env, error::Error, thread, time::Duration};

const LIGHT: glow::Light = glow::Light { colour: [1.0, 0.2, 0.0], radius: 8.0 };

struct App<'gpu> {
    reloader: Reloader,
    ash: with_ash::Renderer<'gpu>,
    wgpu: with_wgpu::Renderer,
}

impl App<'_> {
    /// Runs the frame loop until there is news, and returns the pixel that each API then draws.
    fn run_until_an_update(&mut self) -> Result<[[u8; 4]; 2], Box<dyn Error>> {
        loop {
            let mut has_news = false;
            for update in self.reloader.poll() {
                println!("{update}");
                if let Some(code) = update.code_for(glow::PIPELINE_NAME) {
                    self.ash.take(code)?;
                    self.wgpu.take(code);
                }
                has_news = true;
            }
            let pixels = self.draw()?;
            if has_news {
                return Ok(pixels);
            }
            thread::sleep(Duration::from_millis(16));
        }
    }

    fn draw(&self) -> Result<[[u8; 4]; 2], Box<dyn Error>> {
        Ok([self.ash.draw(), self.wgpu.draw()?])
    }
}

fn show([ash, wgpu]: [[u8; 4]; 2]) {
    println!("ash draws {ash:?}, and wgpu {wgpu:?}\n");
}

fn main() -> Result<(), Box<dyn Error>> {
    let gpu = headless_vulkan::Gpu::new(false)?;
    let mut app = App {
        reloader: Reloader::new(shaders::RELOAD)?,
        ash: with_ash::Renderer::new(&gpu)?,
        wgpu: with_wgpu::Renderer::new()?,
    };
    show(app.draw()?);
    if shaders::RELOAD.is_empty() {
        println!("A release build does not reload.");
        return Ok(());
    }
    while env::args().any(|argument| argument == "--by-hand") {
        show(app.run_until_an_update()?);
    }
    let file = ShaderFile::open()?;
    for edit in EDITS {
        println!("Saving {}.", edit.summary);
        file.save_with(edit)?;
        let pixels = app.run_until_an_update()?;
        show(pixels);
        assert_eq!(pixels, [edit.pixel; 2]);
    }
    Ok(())
}
