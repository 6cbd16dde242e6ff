//! What a person at an editor would do.

use std::{fs, io};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/glow.wgsl");

pub struct Edit {
    pub summary: &'static str,
    replacements: &'static [(&'static str, &'static str)],
    /// What is drawn after it.
    pub pixel: [u8; 4],
}

/// Each starts from the shader as it was built. The second and the third would draw green if they
/// were taken up.
pub const EDITS: &[Edit] = &[
    Edit {
        summary: "a shader that swaps red and blue",
        replacements: &[(".rgb", ".bgr")],
        pixel: [0, 51, 255, 255],
    },
    Edit {
        summary: "a shader with a typo",
        replacements: &[(".rgb", ".brg"), ("light.radius", "light.radios")],
        pixel: [0, 51, 255, 255],
    },
    Edit {
        summary: "a shader whose struct has one more member",
        replacements: &[(".rgb", ".brg"), ("    radius:", "    falloff: f32,\n    radius:")],
        pixel: [0, 51, 255, 255],
    },
    Edit { summary: "the shader as it was", replacements: &[], pixel: [255, 51, 0, 255] },
];

/// The shader's text, which is put back when this is dropped.
pub struct ShaderFile(String);

impl ShaderFile {
    pub fn open() -> io::Result<Self> {
        fs::read_to_string(PATH).map(Self)
    }

    pub fn save_with(&self, edit: &Edit) -> io::Result<()> {
        let replace = |text: String, (old, new): &(&str, &str)| text.replace(old, new);
        fs::write(PATH, edit.replacements.iter().fold(self.0.clone(), replace))
    }
}

impl Drop for ShaderFile {
    fn drop(&mut self) {
        let _ = fs::write(PATH, &self.0);
    }
}
