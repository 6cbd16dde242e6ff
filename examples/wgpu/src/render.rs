//! One frame: a compute pass places the pillars, then each material draws its boxes.

use crate::{
    scene,
    shaders::{
        for_wgpu, glazed, ripple,
        sets::frame,
        support::for_wgpu::{Buffer, RenderState},
        tiled,
    },
    target::{self, Target},
};
use std::error::Error;
use wgpu::{CommandEncoder, Device, Queue};

pub async fn picture() -> Result<Vec<[u8; 4]>, Box<dyn Error>> {
    let adapter = wgpu::Instance::default().request_adapter(&Default::default()).await?;
    let wanted = wgpu::DeviceDescriptor {
        required_features: for_wgpu::FEATURES,
        required_limits: for_wgpu::LIMITS,
        ..Default::default()
    };
    let (device, queue) = &adapter.request_device(&wanted).await?;

    let target = Target::new(device);
    let mut encoder = device.create_command_encoder(&Default::default());
    let pillars = place_pillars(device, &mut encoder);
    draw(device, queue, &mut target.begin_pass(&mut encoder), &pillars);
    queue.submit([encoder.finish()]);
    target.read(device, queue).await
}

fn place_pillars(device: &Device, encoder: &mut CommandEncoder) -> Buffer<[ripple::Placement]> {
    use ripple::for_wgpu::{Pipeline, Set0};
    let also_vertices = Set0::PILLARS.with_usage(wgpu::BufferUsages::VERTEX);
    let pillars = also_vertices.create_zeroed(device, scene::PILLARS as usize);
    let pipeline = Pipeline::new(device, &scene::RIPPLE);

    let pass = &mut encoder.begin_compute_pass(&Default::default());
    pipeline.set(pass, &pipeline.create_group0(device, &Set0 { pillars: pillars.range() }));
    pipeline.dispatch(pass, [ripple::SIDE, ripple::SIDE, 1]);
    pillars
}

fn draw(
    device: &Device,
    queue: &Queue,
    pass: &mut wgpu::RenderPass<'_>,
    pillars: &Buffer<[ripple::Placement]>,
) {
    let (frame, corners) = (frame_group(device), scene::cube());
    let cube = glazed::vert::for_wgpu::CORNER_BUFFER_BUILDER.create(device, &corners);
    let floor = tiled::vert::for_wgpu::PLACEMENT_BUFFER_BUILDER.create(device, &[scene::floor()]);
    let (targets, corners) = ([Some(target::COLOUR.into())], 0..corners.len() as u32);

    let pipeline = glazed::for_wgpu::Pipeline::new(device, targets.clone(), solid());
    pipeline.set(pass, &frame, &glazed_group(device));
    glazed::vert::for_wgpu::set_vertex_buffers(pass, cube.range(), pillars.range().cast());
    pass.draw(corners.clone(), 0..scene::PILLARS);

    let pipeline = tiled::for_wgpu::Pipeline::new(device, targets, solid());
    pipeline.set(pass, &frame, &tiled_group(device, queue));
    tiled::vert::for_wgpu::set_vertex_buffers(pass, cube.range(), floor.range());
    pass.draw(corners, 0..1);
}

fn solid() -> RenderState {
    RenderState {
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: target::DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        ..Default::default()
    }
}

fn frame_group(device: &Device) -> frame::for_wgpu::BindGroup0 {
    use frame::for_wgpu::Set0;
    let camera = Set0::CAMERA.create(device, &scene::camera());
    let sun = Set0::SUN.create(device, &scene::sun());
    Set0 { camera: camera.range(), sun: sun.range() }.create(device)
}

fn glazed_group(device: &Device) -> glazed::for_wgpu::BindGroup1 {
    use glazed::for_wgpu::Set1;
    Set1 { glaze: Set1::GLAZE.create(device, &scene::glaze()).range() }.create(device)
}

fn tiled_group(device: &Device, queue: &Queue) -> tiled::for_wgpu::BindGroup1 {
    use tiled::for_wgpu::Set1;
    use wgpu::AddressMode::Repeat;
    let texels = scene::TILES.as_flattened();
    let tiles =
        Set1::TILES.with_format(target::COLOUR).create_with_data(device, queue, [2, 2], texels);
    let repeating = &device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: Repeat,
        address_mode_v: Repeat,
        ..Default::default()
    });
    Set1 { tiles: &tiles.view, repeating }.create(device)
}
