//! Three passes share one set with a bindless array of textures: tiles that a compute shader has
//! culled, a flower from a mesh shader, and a ray-traced scene.
//!
//! No set, binding, offset, stride, count of descriptors or feature name is typed by hand.

mod petals;
mod rays;
pub mod renderer;
pub mod scene;
mod tiles;

pub mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}
