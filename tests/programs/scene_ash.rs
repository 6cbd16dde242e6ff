use ash::vk;
use headless_vulkan::{Gpu, Target};
use shaders::{
    other, scene,
    support::{PoolSizes, for_ash::*},
};

fn main() {
    let gpu = Gpu::new(true).unwrap();
    let (device, alignment) = (&gpu.device, gpu.limits.min_uniform_buffer_offset_alignment);
    let (compute, graphics) = (vk::PipelineBindPoint::COMPUTE, vk::PipelineBindPoint::GRAPHICS);
    let mesh = gpu.buffer(scene::comp::MESH.size_for(3).unwrap());
    scene::comp::Corners::split_mut(mesh.bytes).unwrap().0.count = 3;
    // The second of two frames that share a buffer.
    let (frames, offset) = (
        gpu.buffer(2 * scene::FRAME.stride(alignment) as usize),
        scene::FRAME.dynamic_offset(1, alignment).unwrap(),
    );
    let frame: other::Frame = scene::Frame::new(scene::FrameFields {
        red: 0.2,
        m: [[0.0; 3], [0.0; 3], [0.0, 0.8, 0.0]],
    });
    frames.bytes[offset as usize..][..size_of_val(&frame)]
        .copy_from_slice(bytemuck::bytes_of(&frame));
    let result = gpu.upload(&[other::Out::ZERO]);
    let sizes = PoolSizes::new()
        .with(scene::comp::set0::POOL_SIZES, 1)
        .with(scene::set0::POOL_SIZES, 1)
        .with(&[], 1)
        .with(scene::set2::POOL_SIZES, 1);

    let pixels = unsafe {
        let pool = gpu.keep(sizes.create_pool(device, Default::default()));
        macro_rules! create {
            ($($api:ident)::+) => {{
                let sets = gpu.keep($($api)::+::create_set_layouts(device));
                (sets, gpu.keep($($api)::+::create_pipeline_layout(device, &sets)), $($api)::+::stages(&gpu.keep($($api)::+::create_shader_modules(device)), None))
            }};
        }
        let (fill_layouts, fill_layout, [fill_stage]) = create!(scene::comp::for_ash);
        let (_, other_layout, [other_stage]) = create!(other::for_ash);
        let (layouts, layout, stages) = create!(scene::for_ash);

        let (fill_sets, sets) =
            (gpu.allocate_sets(pool, &fill_layouts), gpu.allocate_sets(pool, &layouts));
        scene::comp::for_ash::Set0 { mesh: BufferRange::with_tail(mesh.handle, 0, 3) }
            .write(device, fill_sets[0]);
        scene::for_ash::Set0 { frame: BufferRange::new(frames.handle, 0) }.write(device, sets[0]);
        other::for_ash::Set0::write_result(device, sets[0], BufferRange::whole(result.handle));
        let image = Image {
            view: gpu.texture([1, 1], &[[0, 0, 153, 0]]).view,
            layout: vk::ImageLayout::GENERAL,
        };
        scene::for_ash::Set2 { image, nearest: gpu.sampler() }.write(device, sets[2]);

        gpu.run(|commands| {
            device.cmd_bind_pipeline(
                commands,
                compute,
                gpu.compute_pipeline(fill_stage, fill_layout),
            );
            device.cmd_bind_descriptor_sets(commands, compute, fill_layout, 0, &fill_sets, &[]);
            let fill = scene::comp::Fill::new(scene::comp::FillFields {
                color: 102 << 8,
                scale: [0.0, 0.0, 2.0],
            });
            scene::comp::FILL.push(device, commands, fill_layout, &fill);
            device.cmd_dispatch(commands, scene::comp::workgroups_for([3, 1, 1])[0], 1, 1);
            device.cmd_bind_pipeline(
                commands,
                compute,
                gpu.compute_pipeline(other_stage, other_layout),
            );
            device.cmd_bind_descriptor_sets(commands, compute, other_layout, 0, &sets, &[offset]);
            device.cmd_dispatch(commands, 1, 1, 1);
        });
        let target = Target::new(&gpu, [4, 4]);
        let pipeline =
            target.pipeline(&stages, &scene::vert::for_ash::vertex_input_state(), layout);
        target.draw([0.0; 4], |commands| {
            device.cmd_bind_pipeline(commands, graphics, pipeline);
            device.cmd_bind_descriptor_sets(commands, graphics, layout, 0, &sets, &[offset]);
            device.cmd_bind_vertex_buffers(
                commands,
                0,
                &[mesh.handle],
                &[size_of::<scene::comp::Corners>() as u64],
            );
            device.cmd_draw(commands, 3, 1, 0, 0);
        })
    };
    assert_eq!(
        (pixels[0], pixels[15], bytemuck::from_bytes::<other::Out>(result.bytes).copy),
        ([51, 102, 153, 204], [0; 4], 0.8)
    );
    assert_eq!(gpu.finish(), Vec::<String>::new());
}
