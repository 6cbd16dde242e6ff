//! The formats that feed vertex inputs.

use spirv_reflect_core::{Scalar, ScalarKind};
use std::sync::OnceLock;

#[derive(Debug, PartialEq)]
pub(crate) struct Format {
    /// As [`VertexBuffer::format`](crate::VertexBuffer::format) takes it.
    pub name: String,
    /// The `VkFormat` name without its prefix, and its value.
    pub vulkan: (String, i32),
    /// How Rust holds it.
    pub scalar: Scalar,
    pub lanes: u32,
    /// What the shader sees.
    pub feeds: ScalarKind,
}

impl Format {
    pub fn all() -> &'static [Format] {
        static ALL: OnceLock<Vec<Format>> = OnceLock::new();
        ALL.get_or_init(table)
    }

    pub fn named(name: &str) -> Option<&'static Format> {
        let name = name.to_ascii_lowercase().replace('-', "_");
        Self::all().iter().find(|format| format.name == name)
    }

    /// The format that holds these lanes unchanged.
    pub fn exact(scalar: Scalar, lanes: u32) -> Option<&'static Format> {
        let value = scalar.vk_format(lanes)?;
        Self::all().iter().find(|format| format.vulkan.1 == value)
    }

    /// The Rust type of a lane as the shader sees it, unless that is 64 bits wide.
    pub fn lane_type(&self) -> &'static str {
        match self.feeds {
            ScalarKind::Float => "f32",
            ScalarKind::Int => "i32",
            _ => "u32",
        }
    }

    pub fn size(&self) -> u64 {
        u64::from(self.scalar.size() * self.lanes)
    }
}

fn table() -> Vec<Format> {
    use ScalarKind::{Float, Int, Uint};
    // Each normalised format lies four below its integer twin.
    let classes = [
        ("unorm", "UNORM", Uint, Float, -4),
        ("snorm", "SNORM", Int, Float, -4),
        ("uint", "UINT", Uint, Uint, 0),
        ("sint", "SINT", Int, Int, 0),
        ("float", "SFLOAT", Float, Float, 0),
    ];
    let mut formats = Vec::new();
    for bits in [8, 16, 32, 64] {
        for lanes in 1..=4 {
            for (class, suffix, stored, feeds, distance) in classes {
                let scalar = Scalar::new(stored, bits);
                let Some(value) = scalar.vk_format(lanes).filter(|_| distance == 0 || bits <= 16)
                else {
                    continue;
                };
                let name = if lanes == 1 {
                    format!("{class}{bits}")
                } else {
                    format!("{class}{bits}x{lanes}")
                };
                let channels: String =
                    "RGBA".chars().take(lanes as usize).map(|c| format!("{c}{bits}")).collect();
                let vulkan = (format!("{channels}_{suffix}"), value + distance);
                formats.push(Format { name, vulkan, scalar, lanes, feeds });
            }
        }
    }
    for (name, vulkan, value, bits, lanes) in [
        ("unorm8x4_bgra", "B8G8R8A8_UNORM", 44, 8, 4),
        ("unorm10_10_10_2", "A2B10G10R10_UNORM_PACK32", 64, 32, 1),
        ("snorm10_10_10_2", "A2B10G10R10_SNORM_PACK32", 65, 32, 1),
    ] {
        let vulkan = (vulkan.into(), value);
        let scalar = Scalar::new(Uint, bits);
        formats.push(Format { name: name.into(), vulkan, scalar, lanes, feeds: Float });
    }
    formats
}
