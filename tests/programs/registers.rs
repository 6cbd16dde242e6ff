// Runs a shader whose registers `b0`, `t0` and `u0` would all be binding 0.

use ash::vk;
use headless_vulkan::Gpu;
use shaders::support::{
    PoolSizes,
    for_ash::{BufferRange, Options},
};

macro_rules! check {
    ($gpu:ident, $pipeline:ident) => {{
        use shaders::$pipeline::{Gain, for_ash, set0};
        let device = &$gpu.device;
        let gain = $gpu.upload(&[Gain { factor: 3.0, ..Gain::ZERO }]);
        let (source, result) = ($gpu.upload(&[1.0_f32, 2.0]), $gpu.upload(&[0.0_f32; 2]));
        let resources = for_ash::Set0 {
            gain: BufferRange::whole(gain.handle),
            source: BufferRange::whole(source.handle),
            result: BufferRange::whole(result.handle),
        };
        unsafe {
            let pipeline = for_ash::create_pipeline(device, Options::default()).unwrap();
            let sizes = PoolSizes::new().with(set0::POOL_SIZES, 1);
            let pool = $gpu.keep(sizes.create_pool(device, vk::DescriptorPoolCreateFlags::empty()));
            let set = pipeline.set_layout().create_set(device, pool, &resources.writes()).unwrap();
            $gpu.run(|commands| {
                pipeline.bind(device, commands);
                pipeline.bind_set(device, commands, set, &[]);
                device.cmd_dispatch(commands, 2, 1, 1);
            });
            pipeline.destroy(device);
        }
        assert_eq!(bytemuck::cast_slice::<u8, f32>(&source.bytes), [1.0, 2.0]);
        assert_eq!(bytemuck::cast_slice::<u8, f32>(&result.bytes), [3.0, 6.0]);
    }};
}

fn main() {
    let gpu = Gpu::new(true).unwrap();
    check!(gpu, hlsl);
    check!(gpu, slang);
    assert_eq!(gpu.finish(), [""; 0]);
}
