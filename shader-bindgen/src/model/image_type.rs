//! What a shader requires of the image behind a binding.

use super::ResourceHints;
use spirv_reflect_core::{Descriptor, DescriptorKind, Dimension, Image, ScalarKind};

/// The fields of `support::ImageType`. Each enum's variants have the names of its twin there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ImageType {
    pub dimension: ViewDimension,
    pub sample_type: SampleType,
    pub multisampled: bool,
    /// The name of a constant of `support::Format`.
    pub format: Option<&'static str>,
    pub input_attachment_index: Option<u32>,
    pub usage: ImageUsage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ViewDimension {
    D1,
    D2,
    D3,
    Cube,
    D1Array,
    D2Array,
    CubeArray,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SampleType {
    Float,
    Depth,
    Sint,
    Uint,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ImageUsage {
    Sampled,
    Storage,
    InputAttachment,
}

/// The `VkFormat` of each SPIR-V `ImageFormat`, from number 1 on.
#[rustfmt::skip]
const STORAGE_FORMATS: [&str; 41] = [
    "R32G32B32A32_SFLOAT", "R16G16B16A16_SFLOAT", "R32_SFLOAT", "R8G8B8A8_UNORM", "R8G8B8A8_SNORM",
    "R32G32_SFLOAT", "R16G16_SFLOAT", "B10G11R11_UFLOAT_PACK32", "R16_SFLOAT",
    "R16G16B16A16_UNORM", "A2B10G10R10_UNORM_PACK32", "R16G16_UNORM", "R8G8_UNORM", "R16_UNORM", "R8_UNORM",
    "R16G16B16A16_SNORM", "R16G16_SNORM", "R8G8_SNORM", "R16_SNORM", "R8_SNORM",
    "R32G32B32A32_SINT", "R16G16B16A16_SINT", "R8G8B8A8_SINT", "R32_SINT",
    "R32G32_SINT", "R16G16_SINT", "R8G8_SINT", "R16_SINT", "R8_SINT",
    "R32G32B32A32_UINT", "R16G16B16A16_UINT", "R8G8B8A8_UINT", "R32_UINT", "A2B10G10R10_UINT_PACK32",
    "R32G32_UINT", "R16G16_UINT", "R8G8_UINT", "R16_UINT", "R8_UINT",
    "R64_UINT", "R64_SINT",
];

/// The storage formats that feed no vertex input, with their `VkFormat` values.
pub(crate) const IMAGE_ONLY_FORMATS: [(&str, i32); 2] =
    [("A2B10G10R10_UINT_PACK32", 68), ("B10G11R11_UFLOAT_PACK32", 122)];

impl ImageType {
    /// `None` for a texel buffer, a video frame, and all else that no plain image view serves.
    pub fn of(descriptor: &Descriptor<'_>, image: Image, hints: ResourceHints) -> Option<Self> {
        use DescriptorKind as Kind;
        let usage = match descriptor.kind {
            _ if hints.is_external => return None,
            Kind::SampledImage | Kind::CombinedImageSampler => ImageUsage::Sampled,
            Kind::StorageImage => ImageUsage::Storage,
            Kind::InputAttachment => ImageUsage::InputAttachment,
            _ => return None,
        };
        let dimension = match (image.dimension, image.arrayed) {
            (Dimension::ONE, false) => ViewDimension::D1,
            (Dimension::ONE, true) => ViewDimension::D1Array,
            (Dimension::TWO | Dimension::SUBPASS_DATA, false) => ViewDimension::D2,
            (Dimension::TWO, true) => ViewDimension::D2Array,
            (Dimension::THREE, false) => ViewDimension::D3,
            (Dimension::CUBE, false) => ViewDimension::Cube,
            (Dimension::CUBE, true) => ViewDimension::CubeArray,
            _ => return None,
        };
        let sample_type = match image.sampled_type.map(|scalar| scalar.kind) {
            Some(ScalarKind::Int) => SampleType::Sint,
            Some(ScalarKind::Uint) => SampleType::Uint,
            _ if image.depth == Some(true) => SampleType::Depth,
            _ => SampleType::Float,
        };
        let format = match image.format.0 as usize {
            _ if usage != ImageUsage::Storage => None,
            _ if hints.is_bgra => Some("B8G8R8A8_UNORM"),
            0 => None,
            number => Some(*STORAGE_FORMATS.get(number - 1)?),
        };
        Some(Self {
            dimension,
            sample_type,
            multisampled: image.multisampled,
            format,
            input_attachment_index: descriptor.input_attachment_index,
            usage,
        })
    }

    /// The type of an image that a shader also compares depth with.
    pub fn compared(self) -> Self {
        match (self.sample_type, self.usage) {
            (SampleType::Float, ImageUsage::Sampled) => {
                Self { sample_type: SampleType::Depth, ..self }
            }
            _ => self,
        }
    }

    /// The type of an image that serves both, if there is one.
    pub fn serving(self, other: Self) -> Option<Self> {
        let narrowed = |image: Self, by: Self| {
            let image = if by.sample_type == SampleType::Depth { image.compared() } else { image };
            Self { format: image.format.or(by.format), ..image }
        };
        let both = narrowed(self, other);
        (both == narrowed(other, self)).then_some(both)
    }
}
