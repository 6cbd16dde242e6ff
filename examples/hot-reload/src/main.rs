//! Decides whether a reloaded shader still fits the structs that this program was built with.

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use shaders::glow;
use spirv_reflect_core::{Error, diff, pipeline_layout_hash, reflect};

/// The changes that forbid using `reloaded`; none if it fits.
fn objections(reloaded: &[u8]) -> Result<Vec<String>, Error> {
    let new = reflect(reloaded)?;
    if pipeline_layout_hash(new.entry_points().iter().map(|entry| (&new, entry)))
        == glow::LAYOUT_HASH
    {
        return Ok(Vec::new());
    }
    let old = reflect(bytemuck::cast_slice(glow::frag::SPIRV))?;
    Ok(diff(&old, &new).iter().filter(|change| change.breaking).map(ToString::to_string).collect())
}

fn main() -> Result<(), Error> {
    // An app would read these when its file watcher fires.
    println!("unchanged: {:?}", objections(include_bytes!("../shaders/glow.frag.spv"))?);
    println!("edited: {:?}", objections(include_bytes!("../edited.frag.spv"))?);
    Ok(())
}
