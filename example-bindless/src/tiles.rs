//! A compute pass culls tiles through device addresses, and an indirect draw shows the rest.

use crate::{
    scene,
    shaders::{
        cull,
        sets::frame::for_ash as frame,
        support::{
            DevicePtr,
            for_ash::{Code, GraphicsState, Options},
        },
        tiles,
    },
};
use ash::{Device, prelude::VkResult, vk};
use headless_vulkan::{Canvas, Gpu};

pub struct Tiles {
    cull: cull::for_ash::Pipeline,
    draw: tiles::for_ash::Pipeline,
}

impl Tiles {
    pub unsafe fn new(
        gpu: &Gpu,
        frame: frame::Layout,
        permutation: tiles::Permutation,
    ) -> VkResult<Self> {
        let culling =
            Options::default().specialization(cull::Specialization { workgroup_size_x: 32 });
        let stages = permutation.stages().expect("no permutation is excluded");
        let drawing = Options::default().code(Code::Stages(&stages));
        let mut state = GraphicsState::rendering(&[Canvas::FORMAT], vk::Format::UNDEFINED);
        state.input_assembly.topology = vk::PrimitiveTopology::TRIANGLE_STRIP;
        unsafe {
            Ok(Self {
                cull: cull::for_ash::create_pipeline(&gpu.device, frame, culling)?,
                draw: tiles::for_ash::create_pipeline(&gpu.device, frame, &state, drawing)?,
            })
        }
    }

    pub unsafe fn record(
        &self,
        gpu: &Gpu,
        commands: vk::CommandBuffer,
        frame: frame::Set,
        canvas: &Canvas<'_>,
    ) {
        let (device, all) = (&gpu.device, scene::tiles());
        let draw = gpu.upload(&[cull::Draw { vertices: 4, ..cull::Draw::ZERO }]);
        let job = cull::Job::new(cull::JobFields {
            source: DevicePtr::new(gpu.upload(&all).address),
            visible: DevicePtr::new(gpu.buffer(size_of_val(&*all)).address),
            draw: DevicePtr::new(draw.address),
            count: all.len() as u32,
        });
        let batch = tiles::Batch { visible: DevicePtr::new(job.visible.address()) };
        let [x, y, z] = self.cull.workgroups_for([job.count, 1, 1]);
        unsafe {
            self.cull.bind(device, commands);
            self.cull.bind_set(device, commands, frame, &[]);
            cull::JOB.push(device, commands, self.cull.layout, &job);
            device.cmd_dispatch(commands, x, y, z);
            gpu.barrier(commands);
            canvas.render(commands, scene::BACKGROUND, || {
                self.draw.bind(device, commands);
                self.draw.bind_set(device, commands, frame, &[]);
                tiles::BATCH.push(device, commands, self.draw.layout, &batch);
                device.cmd_draw_indirect(
                    commands,
                    draw.handle,
                    0,
                    1,
                    size_of::<cull::Draw>() as u32,
                );
            });
        }
    }

    pub unsafe fn destroy(self, device: &Device) {
        unsafe { self.cull.destroy(device) };
        unsafe { self.draw.destroy(device) };
    }
}
