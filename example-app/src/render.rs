//! The two passes.

use crate::{
    scene,
    shaders::{
        lit, particles,
        support::{
            PoolSizes,
            for_ash::{BufferRange, CombinedImageSampler},
        },
    },
};
use ash::vk;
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
    let swarm = gpu.buffer(particles::SWARM.size_for(start.len()).expect("the swarm is small"));
    let (header, elements) =
        particles::Swarm::split_mut(swarm.bytes).expect("mapped memory is aligned");
    *header = scene::SWARM;
    elements.copy_from_slice(&start);

    // SAFETY: every handle is this device's, and lives as long as it does.
    let pixels = unsafe {
        let pool = gpu.keep(sizes.create_pool(&gpu.device, vk::DescriptorPoolCreateFlags::empty()));
        simulate(gpu, pool, &swarm, start.len() as u32);
        draw(gpu, pool, &swarm, start.len() as u32)
    };
    let (_, moved) = particles::Swarm::split(swarm.bytes).expect("mapped memory is aligned");
    Frame { particles: moved.to_vec(), pixels }
}

unsafe fn simulate(gpu: &Gpu, pool: vk::DescriptorPool, swarm: &Buffer<'_>, count: u32) {
    use particles::for_ash as api;
    let (device, compute) = (&gpu.device, vk::PipelineBindPoint::COMPUTE);
    unsafe {
        let set_layouts = gpu.keep(api::create_set_layouts(device));
        let layout = gpu.keep(api::create_pipeline_layout(device, &set_layouts));
        let [stage] = api::stages(&gpu.keep(api::create_shader_modules(device)), None);
        let pipeline = gpu.compute_pipeline(stage, layout);

        let sets = gpu.allocate_sets(pool, &set_layouts);
        api::Set0 { swarm: BufferRange::with_tail(swarm.handle, 0, count) }
            .write(device, sets[particles::set0::INDEX as usize]);

        let [x, y, z] = particles::workgroups_for([count, 1, 1]);
        gpu.run(|commands| {
            device.cmd_bind_pipeline(commands, compute, pipeline);
            device.cmd_bind_descriptor_sets(
                commands,
                compute,
                layout,
                particles::set0::INDEX,
                &sets,
                &[],
            );
            particles::TICK.push(device, commands, layout, &scene::TICK);
            for _ in 0..scene::TICKS {
                device.cmd_dispatch(commands, x, y, z);
                gpu.barrier(commands);
            }
        });
    }
}

unsafe fn draw(
    gpu: &Gpu,
    pool: vk::DescriptorPool,
    swarm: &Buffer<'_>,
    count: u32,
) -> Vec<[u8; 4]> {
    use lit::for_ash as api;
    let (device, graphics) = (&gpu.device, vk::PipelineBindPoint::GRAPHICS);
    let (target, cube) = (Target::new(gpu, scene::SIZE), scene::cube());
    let texture = gpu.texture([scene::TEXTURE_SIZE; 2], &scene::texels());
    unsafe {
        let set_layouts = gpu.keep(api::create_set_layouts(device));
        let layout = gpu.keep(api::create_pipeline_layout(device, &set_layouts));
        let constants = scene::SPECIALIZATION.data();
        let specialization = api::specialization_info(&constants);
        let stages =
            api::stages(&gpu.keep(api::create_shader_modules(device)), Some(&specialization));
        let pipeline = target.pipeline(&stages, &lit::vert::for_ash::vertex_input_state(), layout);

        let sets = gpu.allocate_sets(pool, &set_layouts);
        let frame = api::Set0 {
            camera: BufferRange::new(gpu.upload(&[scene::camera()]).handle, 0),
            lighting: BufferRange::new(gpu.upload(&[scene::LIGHTING]).handle, 0),
        };
        frame.write(device, sets[lit::set0::INDEX as usize]);
        let albedo = CombinedImageSampler {
            view: texture.view,
            layout: vk::ImageLayout::GENERAL,
            sampler: gpu.sampler(),
        };
        api::Set1 { albedo }.write(device, sets[lit::set1::INDEX as usize]);

        let (vertices, first_particle) = (gpu.upload(&cube), size_of::<particles::Swarm>() as u64);
        target.draw(scene::BACKGROUND, |commands| {
            device.cmd_bind_pipeline(commands, graphics, pipeline);
            device.cmd_bind_descriptor_sets(
                commands,
                graphics,
                layout,
                lit::set0::INDEX,
                &sets,
                &[],
            );
            device.cmd_bind_vertex_buffers(
                commands,
                lit::vert::VERTEX_BUFFER.binding,
                &[vertices.handle],
                &[0],
            );
            device.cmd_bind_vertex_buffers(
                commands,
                lit::vert::INSTANCE_BUFFER.binding,
                &[swarm.handle],
                &[first_particle],
            );
            lit::DRAW.push(device, commands, layout, &scene::draw());
            device.cmd_draw(commands, cube.len() as u32, count, 0, 0);
        })
    }
}
