//! One vertex buffer and one descriptor set, bound once, for the two passes of `trees/mesh`.

use ash::vk;
use headless_vulkan::{Gpu, Target};
use shaders::{depth, lit, lit::vert::MeshVertex, support};

const TEXELS: [[u8; 4]; 2] = [[255, 0, 0, 255], [0, 255, 0, 255]];

/// Two triangles over all rows, from one x to another, which show one texel.
fn band([left, right]: [f32; 2], z: f32, u: f32) -> [MeshVertex; 6] {
    let corners =
        [[left, -1.0], [right, -1.0], [left, 1.0], [left, 1.0], [right, -1.0], [right, 1.0]];
    corners.map(|[x, y]| MeshVertex { pos: [x, y, z], normal: [9.0; 3], uv: [u, 0.5] })
}

fn main() {
    let gpu = Gpu::new(true).unwrap();
    let (device, target) = (&gpu.device, Target::new(&gpu, [4, 1]));
    // The first band only hides the second pixel of those behind it.
    let bands =
        [band([-0.5, 0.0], 0.1, 0.0), band([-1.0, 0.5], 0.5, 0.25), band([0.5, 1.0], 0.5, 0.75)];
    let mesh = gpu.upload(bands.as_flattened());
    let identity =
        core::array::from_fn(|row| core::array::from_fn(|column| f32::from(row == column)));
    let uniforms = gpu.upload(&[lit::Scene { view_proj: identity }]);
    let (texture, graphics) = (gpu.texture([2, 1], &TEXELS), vk::PipelineBindPoint::GRAPHICS);
    // SAFETY: every handle is this device's, and lives as long as it does.
    let pixels = unsafe {
        let set_layouts = gpu.keep(lit::for_ash::create_set_layouts(device));
        let lit_layout = gpu.keep(lit::for_ash::create_pipeline_layout(device, &set_layouts));
        let stages =
            lit::for_ash::stages(&gpu.keep(lit::for_ash::create_shader_modules(device)), None);
        let lit_pass =
            target.pipeline(&stages, &lit::vert::for_ash::vertex_input_state(), lit_layout);
        let own_layouts = gpu.keep(depth::for_ash::create_set_layouts(device));
        let depth_layout = gpu.keep(depth::for_ash::create_pipeline_layout(device, &own_layouts));
        let stages =
            depth::for_ash::stages(&gpu.keep(depth::for_ash::create_shader_modules(device)), None);
        let depth_pass =
            target.pipeline(&stages, &depth::vert::for_ash::vertex_input_state(), depth_layout);

        let sizes = support::PoolSizes::new().with(lit::set0::POOL_SIZES, 1);
        let pool = gpu.keep(sizes.create_pool(device, Default::default()));
        let sets = gpu.allocate_sets(pool, &set_layouts);
        let scene = support::for_ash::BufferRange::new(uniforms.handle, 0);
        let scene_albedo =
            support::for_ash::Image { view: texture.view, layout: vk::ImageLayout::GENERAL };
        lit::for_ash::Set0 { scene, scene_albedo, scene_how: gpu.sampler() }.write(device, sets[0]);
        target.draw([0.0; 4], |commands| {
            device.cmd_bind_vertex_buffers(commands, 0, &[mesh.handle], &[0]);
            device.cmd_bind_descriptor_sets(commands, graphics, depth_layout, 0, &sets, &[]);
            device.cmd_bind_pipeline(commands, graphics, depth_pass);
            device.cmd_draw(commands, 6, 1, 0, 0);
            device.cmd_bind_pipeline(commands, graphics, lit_pass);
            device.cmd_draw(commands, 12, 1, 6, 0);
        })
    };
    assert_eq!(pixels, [TEXELS[0], [0; 4], TEXELS[0], TEXELS[1]]);
    // An attribute that the shader does not read is valid, and gets a note on performance.
    let mut messages = gpu.finish();
    messages.retain(|message| !message.ends_with("not consumed by vertex shader."));
    assert_eq!(messages, [""; 0]);
}
