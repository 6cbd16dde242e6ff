//! Scales some numbers with a WGSL compute shader.

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use shaders::{scale, support::for_wgpu::BufferRange};
use wgpu::{BufferUsages, util::DeviceExt};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = &pollster::block_on(adapter.request_device(&Default::default()))?;
    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    };

    let numbers = [0.0_f32, 1.0, 2.0, 3.0];
    let settings = buffer(
        scale::SETTINGS.bytes(&scale::Settings { offset: [0.0; 3], factor: 3.0 }),
        BufferUsages::UNIFORM,
    );
    let values =
        buffer(scale::VALUES.bytes(&numbers), BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let result =
        buffer(scale::VALUES.bytes(&numbers), BufferUsages::MAP_READ | BufferUsages::COPY_DST);

    let layouts = scale::for_wgpu::create_bind_group_layouts(device);
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&scale::for_wgpu::create_pipeline_layout(device, &layouts)),
        module: &scale::for_wgpu::create_shader_module(device),
        entry_point: Some(scale::ENTRY_POINT_NAME),
        compilation_options: Default::default(),
        cache: None,
    });
    let set = scale::for_wgpu::Set0 {
        settings: BufferRange::new(&settings, 0),
        values: BufferRange::whole(&values),
    };

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(
        scale::set0::INDEX,
        &set.create_bind_group(device, &layouts[scale::set0::INDEX as usize]),
        &[],
    );
    let [x, y, z] = scale::workgroups_for([numbers.len() as u32, 1, 1]);
    pass.dispatch_workgroups(x, y, z);
    drop(pass);
    encoder.copy_buffer_to_buffer(&values, 0, &result, 0, None);
    queue.submit([encoder.finish()]);

    result.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    println!("{:?}", bytemuck::cast_slice::<u8, f32>(&result.get_mapped_range(..)?));
    Ok(())
}
