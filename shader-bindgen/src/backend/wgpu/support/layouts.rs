pub(in super::super) fn create_layout(
    device: &::wgpu::Device,
    label: &str,
    entries: &[::wgpu::BindGroupLayoutEntry],
) -> ::wgpu::BindGroupLayout {
    device.create_bind_group_layout(&::wgpu::BindGroupLayoutDescriptor {
        label: Some(label),
        entries,
    })
}

pub(in super::super) fn empty_group(device: &::wgpu::Device, label: &str) -> ::wgpu::BindGroup {
    let (layout, label) = (&create_layout(device, label, &[]), Some(label));
    device.create_bind_group(&::wgpu::BindGroupDescriptor { label, layout, entries: &[] })
}

pub(in super::super) const fn attributes<const N: usize>(
    buffer: support::VertexBuffer,
) -> [::wgpu::VertexAttribute; N] {
    let format = ::wgpu::VertexFormat::Float32;
    let mut all = [::wgpu::VertexAttribute { format, offset: 0, shader_location: 0 }; N];
    let mut index = 0;
    while index < N {
        all[index] = attribute(&buffer.attributes[index]);
        index += 1;
    }
    all
}

const fn attribute(ours: &support::VertexAttribute) -> ::wgpu::VertexAttribute {
    let format = ours.format.to_wgpu().expect("wgpu lacks the format of a vertex field");
    ::wgpu::VertexAttribute { format, offset: ours.offset as u64, shader_location: ours.location }
}

pub(in super::super) const fn vertex_buffer(
    buffer: support::VertexBuffer,
    attributes: &[::wgpu::VertexAttribute],
) -> VertexSlot<'_> {
    let step_mode = match buffer.per_instance {
        true => ::wgpu::VertexStepMode::Instance,
        false => ::wgpu::VertexStepMode::Vertex,
    };
    let array_stride = buffer.stride as u64;
    vertex_slot(::wgpu::VertexBufferLayout { array_stride, step_mode, attributes })
}

/// The largest of `least` and the buffers' strides.
pub(in super::super) const fn widest(least: u32, buffers: &[support::VertexBuffer]) -> u32 {
    let (mut most, mut index) = (least, 0);
    while index < buffers.len() {
        if buffers[index].stride > most {
            most = buffers[index].stride;
        }
        index += 1;
    }
    most
}
