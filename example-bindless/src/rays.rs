//! Rays find a floor of triangles and procedural balls. Each has a record of its own.

use crate::{
    scene,
    shaders::{
        rays::ray_tracing::{Camera, for_ash as api},
        sets::frame::for_ash as frame,
        support::for_ash::{Image, Options, Regions, ShaderBindingTable},
    },
};
use ash::{
    Device,
    khr::{push_descriptor, ray_tracing_pipeline},
    prelude::VkResult,
    vk,
};
use headless_vulkan::{Canvas, Geometry, Gpu, Instance};

pub struct Rays {
    pipeline: api::Pipeline,
    loader: ray_tracing_pipeline::Device,
    regions: Regions,
    scene: vk::AccelerationStructureKHR,
}

impl Rays {
    pub unsafe fn new(gpu: &Gpu, frame: frame::Layout) -> VkResult<Self> {
        let (instance, physical) = (&gpu.adapter.instance, gpu.adapter.physical);
        let loader = ray_tracing_pipeline::Device::new(instance, &gpu.device);
        // Shadow rays start in the ray-generation shader too.
        let depth = 1;
        let pipeline = unsafe {
            api::create_pipeline(&gpu.device, frame, &loader, depth, Options::default())
        }?;
        let mut table = unsafe { ShaderBindingTable::new(instance, physical, &loader, &pipeline) }?;
        let sky_record = table.add(api::SKY_MISS, &scene::SKY);
        table.add(api::CAMERA_RAY_GENERATION, &Camera { eye: scene::EYE, sky_record });
        let scene = build_scene(gpu, &mut table);
        let buffer = gpu.buffer(table.size());
        Ok(Self { pipeline, loader, regions: table.write(buffer.bytes, buffer.address), scene })
    }

    pub unsafe fn record(
        &self,
        gpu: &Gpu,
        commands: vk::CommandBuffer,
        frame: frame::Set,
        canvas: &Canvas<'_>,
    ) {
        let pusher = push_descriptor::Device::new(&gpu.adapter.instance, &gpu.device);
        let picture = Image { view: canvas.image.view, layout: Canvas::LAYOUT };
        unsafe {
            self.pipeline.bind(&gpu.device, commands);
            self.pipeline.bind_set(&gpu.device, commands, frame, &[]);
            self.pipeline.push_set(
                &pusher,
                commands,
                &api::Set1 { scene: self.scene, picture }.writes(),
            );
            self.regions.trace(&self.loader, commands, [scene::SIDE, scene::SIDE, 1]);
        }
    }

    pub unsafe fn destroy(self, device: &Device) {
        unsafe { self.pipeline.destroy(device) }
    }
}

/// Adds a hit record for each instance.
fn build_scene(
    gpu: &Gpu,
    table: &mut ShaderBindingTable<api::PipelineType>,
) -> vk::AccelerationStructureKHR {
    let corner = |x: f32, z: f32| [x * scene::FLOOR_REACH, 0.0, z * scene::FLOOR_REACH];
    let floor = [1.0, -1.0].map(|side| [corner(-1.0, -1.0), corner(side, -side), corner(1.0, 1.0)]);
    let record = table.add(api::FLOOR_HIT, &scene::FLOOR);
    let mut instances = vec![Instance { geometry: Geometry::Triangles(&floor), record }];

    let balls = scene::balls();
    let boxes = balls
        .map(|ball| [[-ball.radius, ball.radius].map(|reach| ball.center.map(|own| own + reach))]);
    for (ball, bounds) in balls.iter().zip(&boxes) {
        instances.push(Instance {
            geometry: Geometry::Boxes(bounds),
            record: table.add(api::BALL_HIT, ball),
        });
    }
    gpu.scene(&instances)
}
