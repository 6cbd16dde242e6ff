//! The two passes.

use crate::{
    scene,
    shaders::{
        lit, particles,
        support::{
            PoolSizes,
            for_ash::{BufferRange, CombinedImageSampler, GraphicsState, Options},
        },
    },
};
use ash::{prelude::VkResult, vk};
use headless_vulkan::{Buffer, Gpu, Target};

pub struct Frame {
    /// Where the compute pass left them.
    pub particles: Vec<particles::Particle>,
    pub pixels: Vec<[u8; 4]>,
}

pub fn render(gpu: &Gpu) -> Frame {
    let sizes = PoolSizes::new()
        .with(particles::set0::POOL_SIZES, 1)
        .with(lit::set0::POOL_SIZES, 1)
        .with(lit::set1::POOL_SIZES, 1);
    let start = scene::particles();
    let count = start.len() as u32;
    let swarm = gpu.buffer(particles::SWARM.size_for(start.len()).expect("the swarm is small"));
    let (header, elements) =
        particles::Swarm::split_mut(swarm.bytes).expect("mapped memory is aligned");
    *header = scene::SWARM;
    elements.copy_from_slice(&start);

    // SAFETY: every handle is this device's, and lives as long as it does.
    let pixels = unsafe {
        let pool = gpu.keep(sizes.create_pool(&gpu.device, vk::DescriptorPoolCreateFlags::empty()));
        simulate(gpu, pool, &swarm, count).and_then(|()| draw(gpu, pool, &swarm, count))
    };
    let (_, moved) = particles::Swarm::split(swarm.bytes).expect("mapped memory is aligned");
    Frame { particles: moved.to_vec(), pixels: pixels.expect("the driver refused") }
}

unsafe fn simulate(
    gpu: &Gpu,
    pool: vk::DescriptorPool,
    swarm: &Buffer<'_>,
    count: u32,
) -> VkResult<()> {
    use particles::for_ash as api;
    let device = &gpu.device;
    let resources = api::Set0 { swarm: BufferRange::with_tail(swarm.handle, 0, count) };
    unsafe {
        let pipeline = api::create_pipeline(device, Options::default())?;
        let set = pipeline.set_layout().create_set(device, pool, &resources.writes())?;
        let [x, y, z] = pipeline.workgroups_for([count, 1, 1]);
        gpu.run(|commands| {
            pipeline.bind(device, commands);
            pipeline.bind_set(device, commands, set, &[]);
            particles::TICK.push(device, commands, pipeline.layout, &scene::TICK);
            for _ in 0..scene::TICKS {
                device.cmd_dispatch(commands, x, y, z);
                gpu.barrier(commands);
            }
        });
        pipeline.destroy(device);
    }
    Ok(())
}

/// The shader gives the texture's shape and usage, and leaves its format to us.
fn albedo(gpu: &Gpu) -> vk::ImageView {
    let (side, format) = (scene::TEXTURE_SIZE, vk::Format::R8G8B8A8_UNORM);
    let info = lit::ALBEDO.image_info([side, side, 1], format, vk::ImageUsageFlags::TRANSFER_DST);
    let image = gpu.image_from(&info, |image, info| lit::ALBEDO.view_info(image, info));
    gpu.fill(image, [side; 2], &scene::texels());
    image.view
}

unsafe fn draw(
    gpu: &Gpu,
    pool: vk::DescriptorPool,
    swarm: &Buffer<'_>,
    count: u32,
) -> VkResult<Vec<[u8; 4]>> {
    use lit::{for_ash as api, vert};
    let (device, target, cube) = (&gpu.device, Target::new(gpu, scene::SIZE), scene::cube());
    let frame = api::Set0 {
        camera: BufferRange::new(gpu.upload(&[scene::camera()]).handle, 0),
        lighting: BufferRange::new(gpu.upload(&[scene::LIGHTING]).handle, 0),
    };
    let view = albedo(gpu);
    let (layout, sampler) = (vk::ImageLayout::GENERAL, gpu.sampler());
    let material = api::Set1 { albedo: CombinedImageSampler { view, layout, sampler } };
    let buffers = [
        (vert::VERTEX_BUFFER, gpu.upload(&cube).handle, 0),
        (vert::INSTANCE_BUFFER, swarm.handle, size_of::<particles::Swarm>() as u64),
    ];
    let state = GraphicsState::render_pass(target.pass, 0, 1).depth_test(vk::CompareOp::LESS);
    let options = Options::default().specialization(scene::SPECIALIZATION);
    unsafe {
        let pipeline = api::create_pipeline(device, &state, options)?;
        let frame = pipeline.set_layout().create_set(device, pool, &frame.writes())?;
        let material = pipeline.set_layout().create_set(device, pool, &material.writes())?;
        let pixels = target.draw(scene::BACKGROUND, |commands| {
            pipeline.bind(device, commands);
            pipeline.bind_set(device, commands, frame, &[]);
            pipeline.bind_set(device, commands, material, &[]);
            for (slot, buffer, offset) in buffers {
                device.cmd_bind_vertex_buffers(commands, slot.binding, &[buffer], &[offset]);
            }
            lit::DRAW.push(device, commands, pipeline.layout, &scene::draw());
            device.cmd_draw(commands, cube.len() as u32, count, 0, 0);
        });
        pipeline.destroy(device);
        Ok(pixels)
    }
}
