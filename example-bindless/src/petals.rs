//! A mesh shader makes a flower.

use crate::{
    scene,
    shaders::{
        petals,
        sets::frame::for_ash as frame,
        support::for_ash::{GraphicsState, Options},
    },
};
use ash::{Device, ext::mesh_shader, prelude::VkResult, vk};
use headless_vulkan::{Canvas, Gpu};

pub struct Petals {
    pipeline: petals::for_ash::Pipeline,
    loader: mesh_shader::Device,
}

impl Petals {
    pub unsafe fn new(gpu: &Gpu, frame: frame::Layout) -> VkResult<Self> {
        let state = GraphicsState::rendering(&[Canvas::FORMAT], vk::Format::UNDEFINED);
        let pipeline = unsafe {
            petals::for_ash::create_pipeline(&gpu.device, frame, &state, Options::default())
        }?;
        Ok(Self { pipeline, loader: mesh_shader::Device::new(&gpu.adapter.instance, &gpu.device) })
    }

    pub unsafe fn record(
        &self,
        gpu: &Gpu,
        commands: vk::CommandBuffer,
        frame: frame::Set,
        canvas: &Canvas<'_>,
    ) {
        let Self { pipeline, loader } = self;
        unsafe {
            canvas.render(commands, scene::BACKGROUND, || {
                pipeline.bind(&gpu.device, commands);
                pipeline.bind_set(&gpu.device, commands, frame, &[]);
                petals::FLOWER.push(&gpu.device, commands, pipeline.layout, &scene::FLOWER);
                loader.cmd_draw_mesh_tasks(commands, scene::PETALS, 1, 1);
            });
        }
    }

    pub unsafe fn destroy(self, device: &Device) {
        unsafe { self.pipeline.destroy(device) }
    }
}
