//! A shader's binding in WGSL's words, which `support/layouts.rs` also finds for Bevy's.

use crate::{
    backend::wgpu::binding_types::FORMATS,
    model::{
        image_type::{ImageType, SampleType, ViewDimension},
        items::SetBinding,
        pipeline::{BindingSlot, Pipeline},
    },
};
use spirv_reflect_core::DescriptorKind;

pub(super) struct Declared {
    pub binding: u32,
    pub name: String,
    pub ty: String,
    /// The least and the greatest size that the right Rust type gives a buffer.
    pub sizes: Option<[u64; 2]>,
}

impl Declared {
    pub fn of(SetBinding { slot, value, .. }: &SetBinding, pipeline: &Pipeline<'_>) -> Self {
        let ty = match (slot.kind, value.image) {
            _ if slot.hints.is_external => "texture_external".into(),
            (DescriptorKind::UniformBuffer, _) => "var<uniform>".into(),
            (DescriptorKind::StorageBuffer, _) if slot.writes => "var<storage, read_write>".into(),
            (DescriptorKind::StorageBuffer, _) => "var<storage, read>".into(),
            (DescriptorKind::Sampler, _) if slot.hints.compares_depth => {
                "sampler_comparison".into()
            }
            (DescriptorKind::SampledImage, Some(image)) => texture(image),
            (DescriptorKind::StorageImage, Some(image)) => storage_texture(image, slot),
            (kind, _) => kind.name().into(),
        };
        Self {
            binding: slot.binding,
            name: slot.name.clone(),
            ty: if slot.is_array { format!("binding_array<{ty}>") } else { ty },
            sizes: sizes(slot, pipeline),
        }
    }
}

fn sizes(slot: &BindingSlot, pipeline: &Pipeline<'_>) -> Option<[u64; 2]> {
    let mut resources = pipeline.resources.iter();
    let resource = resources.find(|it| it.set == slot.set && it.binding == Some(slot.binding))?;
    let shape = resource.block?.shape;
    let shapes = &pipeline.shapes;
    let one_element = shapes.runtime_array(shape).map_or(0, |array| array.stride);
    let end = shapes.strided_extent(shape) + one_element;
    let most = end.max(shapes.stated_size(shape));
    let most = most.next_multiple_of(shapes.measures(shape).std430_alignment);
    // encase gives a bare `vec3f` 12 bytes, and so an array of them at the least.
    let least = match shapes.runtime_array(shape) {
        Some(array) => end - array.stride + shapes.strided_extent(array.element),
        None => end.max(shapes.stated_size(shape)),
    };
    Some([least, most])
}

fn dimension(image: ImageType) -> &'static str {
    match image.dimension {
        ViewDimension::D1 => "1d",
        ViewDimension::D1Array => "1d_array",
        ViewDimension::D2 if image.multisampled => "multisampled_2d",
        ViewDimension::D2 => "2d",
        ViewDimension::D2Array => "2d_array",
        ViewDimension::D3 => "3d",
        ViewDimension::Cube => "cube",
        ViewDimension::CubeArray => "cube_array",
    }
}

fn texture(image: ImageType) -> String {
    let dimension = dimension(image);
    match image.sample_type {
        SampleType::Depth => format!("texture_depth_{dimension}"),
        SampleType::Float => format!("texture_{dimension}<f32>"),
        SampleType::Sint => format!("texture_{dimension}<i32>"),
        SampleType::Uint => format!("texture_{dimension}<u32>"),
    }
}

fn storage_texture(image: ImageType, slot: &BindingSlot) -> String {
    let stated = slot.image.and_then(|image| FORMATS.get(image.format.0 as usize));
    let format = if slot.hints.is_bgra { "Bgra8Unorm" } else { stated.copied().unwrap_or("") };
    let access = match (slot.reads, slot.writes) {
        _ if slot.hints.is_atomic => "atomic",
        (true, true) => "read_write",
        (true, false) => "read",
        (false, _) => "write",
    };
    format!("texture_storage_{}<{}, {access}>", dimension(image), format.to_ascii_lowercase())
}
