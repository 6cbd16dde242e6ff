// Uses `output/apis.rs`, which has ash, wgpu and glam.

use super::shaders::*;
use ash::vk;
use wgpu::{BindingType, BufferBindingType, SamplerBindingType, TextureSampleType};

fn with_glam() {
    let matrix = glam::Mat3::from_cols_array(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]);
    let fields = forward::ViewFields {
        clip: glam::Mat4::IDENTITY,
        normals: matrix,
        tint: matrix,
        ..forward::View::ZERO.into()
    };
    let view = forward::View::new(fields);
    let floats: &[f32] = bytemuck::cast_slice(bytemuck::bytes_of(&view));
    assert_eq!(
        (&floats[16..20], &floats[28..32]),
        (&[1.0, 2.0, 3.0, 0.0][..], &[1.0, 4.0, 7.0, 0.0][..])
    );
    assert_eq!(forward::ViewFields::from(view), fields);
}

fn with_ash() {
    let [view] = forward::for_ash::SET0_BINDINGS;
    assert_eq!((view.binding, view.descriptor_count), (0, 1));
    assert_eq!(view.descriptor_type, vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC);
    assert_eq!(view.stage_flags, vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT);
    assert_eq!(forward::for_ash::PUSH_CONSTANT_RANGES.map(|it| (it.offset, it.size)), [(0, 12)]);
    assert_eq!(forward::vert::for_ash::VERTEX_ATTRIBUTES.map(|it| it.offset), [0, 12, 28, 36]);
    assert_eq!(forward::vert::for_ash::vertex_input_state().vertex_binding_description_count, 1);
    let stages = forward::for_ash::stages(&[vk::ShaderModule::null(); 2], None);
    assert_eq!(
        stages.map(|it| it.stage),
        [vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT]
    );

    let none = vk::DescriptorBindingFlags::empty();
    assert_eq!(
        post::mix::for_ash::SET0_BINDING_FLAGS,
        [vk::DescriptorBindingFlags::PARTIALLY_BOUND, none, none]
    );
    assert_eq!(post::mix::for_ash::SET0_BINDINGS.map(|it| it.descriptor_count), [16, 1, 1]);
    let range =
        support::for_ash::BufferRange::<support::Tail<flock::Flock, flock::Bird>>::with_tail(
            vk::Buffer::null(),
            64,
            2,
        );
    assert_eq!((range.info().offset, range.info().range), (64, 80));
    assert_eq!(
        flock::for_ash::specialization_info(&flock::Specialization::DEFAULT.data()).map_entry_count,
        4
    );

    use rays::trace::{for_ash as trace, rchit};
    let hit = trace::RAY_TRACING_GROUPS[trace::HIT_GROUPS.start as usize];
    assert_eq!((hit.closest_hit_shader, trace::MISS_GROUPS), (rchit::INDEX as u32, 1..2));
}

fn with_wgpu() {
    let view = forward::for_wgpu::SET0_ENTRIES[0];
    assert_eq!(view.visibility, wgpu::ShaderStages::VERTEX_FRAGMENT);
    assert_eq!(
        view.ty,
        BindingType::Buffer {
            ty: BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(304)
        }
    );
    let texture = |sample_type| BindingType::Texture {
        sample_type,
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let types: Vec<_> = forward::for_wgpu::SET1_ENTRIES.iter().map(|entry| entry.ty).collect();
    assert_eq!(
        types,
        [
            texture(TextureSampleType::Float { filterable: false }),
            BindingType::Sampler(SamplerBindingType::NonFiltering),
            texture(TextureSampleType::Depth),
            BindingType::Sampler(SamplerBindingType::Comparison),
        ]
    );
    let buffer = sprite::vert::for_wgpu::VERTEX_BUFFERS[0].as_ref().unwrap();
    assert_eq!(
        (buffer.array_stride, buffer.attributes[0].format),
        (8, wgpu::VertexFormat::Float32x2)
    );
}

pub fn main() {
    with_glam();
    with_ash();
    with_wgpu();
}
