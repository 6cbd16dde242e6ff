//! Drawing one pixel with wgpu.

use crate::{
    LIGHT,
    shaders::glow::for_wgpu::{BindGroup0, Pipeline, Set0},
};
use shader_bindgen::reload::PipelineCode;
use std::error::Error;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: Pipeline,
    group: BindGroup0,
}

impl Renderer {
    pub fn new() -> Result<Self, Box<dyn Error>> {
        let adapter =
            pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let pipeline = Pipeline::new(&device, [Some(FORMAT.into())], Default::default());
        let group = Set0 { light: Set0::LIGHT.create(&device, &LIGHT).range() }.create(&device);
        Ok(Self { device, queue, pipeline, group })
    }

    /// The bind group stays, since the new pipeline's layout is the same.
    pub fn take(&mut self, code: &PipelineCode) {
        let targets = [Some(FORMAT.into())];
        self.pipeline =
            Pipeline::with_code(&self.device, &code.wgsl(), targets, Default::default());
    }

    pub fn draw(&self) -> Result<[u8; 4], Box<dyn Error>> {
        let (target, mut encoder) =
            (self.target(), self.device.create_command_encoder(&Default::default()));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        self.pipeline.set(&mut pass, &self.group);
        pass.draw(0..3, 0..1);
        drop(pass);
        self.read(&target, encoder)
    }

    fn target(&self) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: Default::default(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }

    fn read(
        &self,
        target: &wgpu::Texture,
        mut encoder: wgpu::CommandEncoder,
    ) -> Result<[u8; 4], Box<dyn Error>> {
        let buffer = &self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4,
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let to = wgpu::TexelCopyBufferInfo { buffer, layout: Default::default() };
        encoder.copy_texture_to_buffer(target.as_image_copy(), to, target.size());
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(bytemuck::pod_read_unaligned(&buffer.get_mapped_range(..)?))
    }
}
