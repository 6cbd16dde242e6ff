//! The image that is drawn into, in place of a window. Nothing here depends on the shaders.

use std::error::Error;
use wgpu::{BufferUsages, Device, TextureFormat, TextureUsages};

/// A row of these pixels is as aligned as a copy wants.
pub const WIDTH: u32 = 640;
pub const HEIGHT: u32 = 400;
pub const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const SKY: wgpu::Color = wgpu::Color { r: 0.08, g: 0.1, b: 0.14, a: 1.0 };

pub struct Target {
    colour: wgpu::Texture,
    depth: wgpu::Texture,
}

impl Target {
    pub fn new(device: &Device) -> Self {
        let create = |format| device.create_texture(&describe(format));
        Self { colour: create(COLOUR), depth: create(DEPTH) }
    }

    pub fn begin_pass<'e>(&self, encoder: &'e mut wgpu::CommandEncoder) -> wgpu::RenderPass<'e> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.colour.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: cleared_to(SKY),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth.create_view(&Default::default()),
                depth_ops: Some(cleared_to(1.0)),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    pub async fn read(
        &self,
        device: &Device,
        queue: &wgpu::Queue,
    ) -> Result<Vec<[u8; 4]>, Box<dyn Error>> {
        let row = WIDTH * size_of::<[u8; 4]>() as u32;
        let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("pixels"),
            size: (row * HEIGHT).into(),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            self.colour.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            self.colour.size(),
        );
        queue.submit([encoder.finish()]);
        let (sender, mapped) = futures_channel::oneshot::channel();
        buffer.map_async(wgpu::MapMode::Read, .., |result| drop(sender.send(result)));
        // A browser cannot be waited for, and calls back from its event loop.
        if cfg!(not(target_family = "wasm")) {
            device.poll(wgpu::PollType::wait_indefinitely())?;
        }
        mapped.await??;
        Ok(bytemuck::cast_slice(&buffer.get_mapped_range(..)?).to_vec())
    }
}

fn cleared_to<V>(value: V) -> wgpu::Operations<V> {
    wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Store }
}

fn describe(format: TextureFormat) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}
