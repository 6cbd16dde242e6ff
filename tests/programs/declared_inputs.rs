//! Meshes of the sources' own structs, and dispatches of as many workgroups as the pipelines count.

use headless_vulkan::{Gpu, Target};
use shaders::{
    support::for_ash::{BufferRange, Options},
    *,
};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

/// The pixel of a card whose matrix has a 1 as the second lane of its first stored vector.
macro_rules! pixel {
    ($gpu:expr, $card:ident) => {{
        use $card::{for_ash, vert};
        let device = &$gpu.device;
        let target = Target::new($gpu, [1, 1]);
        let places = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]];
        let corners = $gpu.upload(&places.map(|place| vert::Corner { tint: [9.0; 4], place }));
        assert_eq!(vert::OTHER_INPUTS_BUFFER.stride, 20);
        let others = $gpu.upload(&[[9.0_f32, 0.0, 1.0, 0.0, 0.0]; 3]);
        let layout = $gpu.keep(for_ash::create_pipeline_layout(device, &[]));
        let stages = for_ash::stages(&$gpu.keep(for_ash::create_shader_modules(device)), None);
        let pipeline = target.pipeline(&stages, &vert::for_ash::vertex_input_state(), layout);
        target.draw([0.0; 4], |commands| {
            device.cmd_bind_vertex_buffers(commands, 0, &[corners.handle, others.handle], &[0, 0]);
            device.cmd_bind_pipeline(commands, ash::vk::PipelineBindPoint::GRAPHICS, pipeline);
            device.cmd_draw(commands, 3, 1, 0, 0);
        })[0]
    }};
}

/// How many invocations run when 256 are asked for.
macro_rules! invocations {
    ($gpu:expr, $shader:ident, $options:expr) => {{
        let device = &$gpu.device;
        let count = $gpu.upload(&[0_u32]);
        let pipeline = $shader::for_ash::create_pipeline(device, $options).unwrap();
        let sizes = support::PoolSizes::new().with($shader::set0::POOL_SIZES, 1);
        let pool = $gpu.keep(sizes.create_pool(device, Default::default()));
        let write = $shader::for_ash::Set0::COUNT.write(BufferRange::whole(count.handle));
        let set = pipeline.set_layout().create_set(device, pool, &[write]).unwrap();
        $gpu.run(|commands| {
            pipeline.bind(device, commands);
            pipeline.bind_set(device, commands, set, &[]);
            device.cmd_dispatch(commands, pipeline.workgroups_for([256, 1, 1])[0], 1, 1);
        });
        pipeline.destroy(device);
        bytemuck::pod_read_unaligned::<u32>(&count.bytes[..4])
    }};
}

fn main() {
    let gpu = Gpu::new(true).unwrap();
    // SAFETY: every handle is this device's, and lives as long as it does.
    unsafe {
        assert_eq!(
            [pixel!(&gpu, columns), pixel!(&gpu, rows), pixel!(&gpu, dxc)],
            [GREEN, RED, RED]
        );

        let narrow = Options::default().specialization(twice::Specialization { width: 16 });
        assert_eq!(invocations!(gpu, twice, Options::default()), 256);
        assert_eq!(invocations!(gpu, twice, narrow), 256);
        assert_eq!(invocations!(gpu, lanes, Options::default()), 256);
    }
    assert_eq!(lanes::workgroups_for([256, 1, 1]), [4, 1, 1]);
    // Without specialization data, the device takes the defaults in the code.
    const SPEC_CONSTANT: u32 = 4 << 16 | 50;
    let defaults = twice::SPIRV.windows(4).filter(|words| words[0] == SPEC_CONSTANT);
    assert!(defaults.map(|words| words[3]).all(|default| default == 64));

    let mut messages = gpu.finish();
    messages.retain(|message| !message.ends_with("not consumed by vertex shader."));
    assert_eq!(messages, [""; 0]);
}
