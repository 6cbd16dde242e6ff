//! Descriptors as wgpu's binding types, and vertex formats by its names.

use super::usage::Reading;
use crate::model::vertex_format::Format;
use spirv_reflect_core::{DescriptorKind, Dimension, Image, ScalarKind};

/// Each `&str` is the name of a variant of the matching wgpu enum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum BindingType {
    Buffer {
        storage_read_only: Option<bool>,
        is_dynamic: bool,
        min_size: u64,
    },
    Sampler(&'static str),
    Texture {
        sample_type: &'static str,
        filterable: Option<bool>,
        dimension: &'static str,
        multisampled: bool,
    },
    StorageTexture {
        access: &'static str,
        format: &'static str,
        dimension: &'static str,
    },
    AccelerationStructure {
        returns_vertices: bool,
    },
    ExternalTexture,
}

/// What wgpu cannot bind, and how to write it instead.
pub(super) type Unbindable = (&'static str, &'static str);

/// By SPIR-V's `ImageFormat` number; empty where wgpu has none.
pub(in crate::backend) const FORMATS: [&str; 42] = [
    "",
    "Rgba32Float",
    "Rgba16Float",
    "R32Float",
    "Rgba8Unorm",
    "Rgba8Snorm",
    "Rg32Float",
    "Rg16Float",
    "Rg11b10Ufloat",
    "R16Float",
    "Rgba16Unorm",
    "Rgb10a2Unorm",
    "Rg16Unorm",
    "Rg8Unorm",
    "R16Unorm",
    "R8Unorm",
    "Rgba16Snorm",
    "Rg16Snorm",
    "Rg8Snorm",
    "R16Snorm",
    "R8Snorm",
    "Rgba32Sint",
    "Rgba16Sint",
    "Rgba8Sint",
    "R32Sint",
    "Rg32Sint",
    "Rg16Sint",
    "Rg8Sint",
    "R16Sint",
    "R8Sint",
    "Rgba32Uint",
    "Rgba16Uint",
    "Rgba8Uint",
    "R32Uint",
    "Rgb10a2Uint",
    "Rg32Uint",
    "Rg16Uint",
    "Rg8Uint",
    "R16Uint",
    "R8Uint",
    "R64Uint",
    "",
];

/// What only the builder, or the other bindings, can say of a binding.
#[derive(Clone, Copy, Default)]
pub(super) struct Circumstances {
    pub is_dynamic: bool,
    pub compares_depth: bool,
    /// A sampler may filter; a texture meets one that may.
    pub is_filtering: bool,
}

pub(super) fn binding_type(
    reading: &Reading,
    given: Circumstances,
) -> Result<BindingType, Unbindable> {
    let Circumstances { is_dynamic, is_filtering, .. } = given;
    let compares_depth = given.compares_depth || reading.hints.compares_depth;
    Ok(match (reading.kind, reading.image) {
        (DescriptorKind::UniformBuffer | DescriptorKind::StorageBuffer, _) => {
            let storage_read_only =
                (reading.kind == DescriptorKind::StorageBuffer).then_some(!reading.writes);
            BindingType::Buffer { storage_read_only, is_dynamic, min_size: reading.size }
        }
        (DescriptorKind::Sampler, _) if compares_depth => BindingType::Sampler("Comparison"),
        (DescriptorKind::Sampler, _) => {
            BindingType::Sampler(if is_filtering { "Filtering" } else { "NonFiltering" })
        }
        (DescriptorKind::SampledImage, _) if reading.hints.is_external => {
            BindingType::ExternalTexture
        }
        (DescriptorKind::SampledImage, Some(image)) => {
            let (sample_type, filterable) = match image.sampled_type.map(|scalar| scalar.kind) {
                Some(ScalarKind::Int) => ("Sint", None),
                Some(ScalarKind::Uint) => ("Uint", None),
                _ if image.depth == Some(true) || compares_depth => ("Depth", None),
                _ => ("Float", Some(!image.multisampled && is_filtering)),
            };
            BindingType::Texture {
                sample_type,
                filterable,
                dimension: dimension(&image)?,
                multisampled: image.multisampled,
            }
        }
        (DescriptorKind::StorageImage, Some(image)) => {
            let format = reading
                .hints
                .is_bgra
                .then_some("Bgra8Unorm")
                .or(FORMATS.get(image.format.0 as usize).copied().filter(|name| !name.is_empty()));
            let format = format.ok_or((
                "a storage image without a format that wgpu has",
                "declare one, as in `layout(rgba8)`",
            ))?;
            let access = match (reading.reads, reading.writes) {
                _ if reading.hints.is_atomic => "Atomic",
                (true, true) => "ReadWrite",
                (true, false) => "ReadOnly",
                (false, _) => "WriteOnly",
            };
            BindingType::StorageTexture { access, format, dimension: dimension(&image)? }
        }
        (DescriptorKind::AccelerationStructure, _) => {
            BindingType::AccelerationStructure { returns_vertices: reading.returns_vertices }
        }
        (DescriptorKind::CombinedImageSampler, _) => {
            let help = "give the texture and its sampler a binding each; in GLSL, declare a \
                        `texture2D` and a `sampler`, and write `texture(sampler2D(t, s), uv)`";
            return Err(("a combined image sampler", help));
        }
        (DescriptorKind::UniformTexelBuffer | DescriptorKind::StorageTexelBuffer, _) => {
            return Err(("a texel buffer", "use a storage buffer with a runtime array"));
        }
        (DescriptorKind::InputAttachment, _) => {
            return Err((
                "an input attachment",
                "bind it as a `texture2D` and read it with `texelFetch`",
            ));
        }
        _ => return Err(("of a kind that only Vulkan has", "use a plain texture or buffer")),
    })
}

impl BindingType {
    /// One that wgpu accepts for the shaders of both, if there is one.
    pub fn serving(self, other: Self) -> Option<Self> {
        use BindingType::{Buffer, StorageTexture};
        match (self, other) {
            (Buffer { storage_read_only, is_dynamic, min_size }, Buffer { min_size: size, .. }) => {
                let sized = |min_size| Buffer { storage_read_only, is_dynamic, min_size };
                (sized(size) == other).then(|| sized(min_size.max(size)))
            }
            (StorageTexture { format, dimension, .. }, _) if self != other => {
                let [write, both] = ["WriteOnly", "ReadWrite"].map(|access| StorageTexture {
                    access,
                    format,
                    dimension,
                });
                [[write, both], [both, write]].contains(&[self, other]).then_some(both)
            }
            _ => (self == other).then_some(self),
        }
    }

    /// Whether generated code creates what is bound to it.
    pub fn has_builder(self) -> bool {
        matches!(self, Self::Buffer { .. } | Self::Texture { .. } | Self::StorageTexture { .. })
    }

    pub fn is_writable(self) -> bool {
        match self {
            Self::Buffer { storage_read_only, .. } => storage_read_only == Some(false),
            Self::StorageTexture { access, .. } => access != "ReadOnly",
            _ => false,
        }
    }
}

fn dimension(image: &Image) -> Result<&'static str, Unbindable> {
    match (image.dimension, image.arrayed) {
        (Dimension::ONE, false) => Ok("D1"),
        (Dimension::TWO, false) => Ok("D2"),
        (Dimension::TWO, true) => Ok("D2Array"),
        (Dimension::THREE, false) => Ok("D3"),
        (Dimension::CUBE, false) => Ok("Cube"),
        (Dimension::CUBE, true) => Ok("CubeArray"),
        _ => Err(("a texture of a shape that wgpu lacks", "use a 2D texture or a 2D array")),
    }
}

/// The variant of `wgpu::VertexFormat`, if there is one.
pub(super) fn vertex_format(format: &Format) -> Option<String> {
    let Format { name, scalar, lanes, .. } = format;
    let exists = (*lanes != 3 || scalar.bits >= 32)
        && (scalar.bits < 64 || scalar.kind == ScalarKind::Float);
    exists.then(|| name[..1].to_ascii_uppercase() + &name[1..].replace("_bgra", "Bgra"))
}
