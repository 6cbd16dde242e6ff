//! The whole path, down to Rust that `syn` parses.
#![no_main]

mod mutate;

use shader_bindgen::{Builder, Math};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if spirv_reflect_core::reflect(bytes).is_err() {
        return;
    }
    let path = std::env::temp_dir().join(format!("fuzz-{}.spv", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    let choice = bytes.len() / 4;
    let builder = Builder::new(path)
        .on_event(|_| {})
        .ash(choice & 1 == 0)
        .wgpu(choice & 2 == 0)
        .derive_pod(choice & 4 == 0);
    let math = [Math::Glam, Math::Mint, Math::Nalgebra].get(choice % 5);
    if let Ok(rust) =
        math.into_iter().fold(builder, |builder, math| builder.math(*math)).generate_string()
    {
        // What follows is mostly fixed text.
        let (varying, _) = rust.rsplit_once("\n/// Types that the generated modules").unwrap();
        syn::parse_file(varying).unwrap();
    }
});
