//! A compute pass moves particles, and a graphics pass draws each as a lit, textured cube.
//! No set, binding, location, offset, stride, format or workgroup size is typed by hand.

pub mod render;
pub mod scene;

pub mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}
