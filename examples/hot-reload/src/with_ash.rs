//! Drawing one pixel with ash.

use crate::{
    LIGHT,
    shaders::{
        glow::{self, for_ash as api},
        support::{
            PoolSizes,
            for_ash::{BufferRange, Code, GraphicsState, Options, Set},
        },
    },
};
use ash::{prelude::VkResult, vk};
use headless_vulkan::{Gpu, Target};
use shader_bindgen::reload::PipelineCode;
use std::mem::ManuallyDrop;

pub struct Renderer<'gpu> {
    gpu: &'gpu Gpu,
    target: Target<'gpu>,
    pipeline: ManuallyDrop<api::Pipeline>,
    set: Set<api::Set0Type>,
}

// SAFETY, for all blocks: every handle is this device's, and the device is idle between draws.
impl<'gpu> Renderer<'gpu> {
    pub fn new(gpu: &'gpu Gpu) -> VkResult<Self> {
        let (device, target) = (&gpu.device, Target::new(gpu, [1, 1]));
        let pipeline =
            unsafe { api::create_pipeline(device, &state(&target), Options::default()) }?;
        let resources = api::Set0 { light: BufferRange::new(gpu.upload(&[LIGHT]).handle, 0) };
        let (sizes, flags) = (
            PoolSizes::new().with(glow::set0::POOL_SIZES, 1),
            vk::DescriptorPoolCreateFlags::empty(),
        );
        let pool = gpu.keep(unsafe { sizes.create_pool(device, flags) });
        let set = unsafe { pipeline.set_layout().create_set(device, pool, &resources.writes()) }?;
        Ok(Self { gpu, target, pipeline: ManuallyDrop::new(pipeline), set })
    }

    /// The descriptor set stays, since the new pipeline is on the same layouts.
    pub fn take(&mut self, code: &PipelineCode) -> VkResult<()> {
        let modules = code.spirv();
        let options = Options::default().code(Code::Modules(&modules));
        unsafe { self.pipeline.recreate(&self.gpu.device, &state(&self.target), options) }
    }

    pub fn draw(&self) -> [u8; 4] {
        let device = &self.gpu.device;
        self.target.draw([0.0; 4], |commands| unsafe {
            self.pipeline.bind(device, commands);
            self.pipeline.bind_set(device, commands, self.set, &[]);
            device.cmd_draw(commands, 3, 1, 0, 0);
        })[0]
    }
}

impl Drop for Renderer<'_> {
    fn drop(&mut self) {
        unsafe { ManuallyDrop::take(&mut self.pipeline).destroy(&self.gpu.device) };
    }
}

fn state(target: &Target<'_>) -> GraphicsState<'static> {
    GraphicsState::render_pass(target.pass, 0, 1).depth_test(vk::CompareOp::LESS)
}
