use shaders::{dialects::sprites, kinds, other, scene, support::for_wgpu::BufferRange};
use wgpu::{BufferUsages as Use, util::DeviceExt};

fn main() {
    // Without its own messenger, so that the validation layer prints. wgpu's own errors panic.
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let wanted = wgpu::DeviceDescriptor {
        required_features: wgpu::Features::IMMEDIATES,
        required_limits: adapter.limits(),
        ..Default::default()
    };
    let (device, queue) = &pollster::block_on(adapter.request_device(&wanted)).unwrap();
    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    };
    macro_rules! compute {
        ($($module:ident)::+) => {{
            use $($module)::+ as pipeline;
            let groups = pipeline::for_wgpu::create_bind_group_layouts(device);
            let created = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&pipeline::for_wgpu::create_pipeline_layout(device, &groups)),
                module: &pipeline::for_wgpu::create_shader_module(device),
                entry_point: Some(pipeline::ENTRY_POINT_NAME),
                compilation_options: Default::default(),
                cache: None,
            });
            (created, groups)
        }};
    }
    macro_rules! render {
        ($module:ident) => {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: Some(&$module::for_wgpu::create_pipeline_layout(
                    device,
                    &$module::for_wgpu::create_bind_group_layouts(device),
                )),
                vertex: wgpu::VertexState {
                    module: &$module::vert::for_wgpu::create_shader_module(device),
                    entry_point: Some($module::vert::ENTRY_POINT_NAME),
                    compilation_options: Default::default(),
                    buffers: $module::vert::for_wgpu::VERTEX_BUFFERS,
                },
                fragment: Some(wgpu::FragmentState {
                    module: &$module::frag::for_wgpu::create_shader_module(device),
                    entry_point: Some($module::frag::ENTRY_POINT_NAME),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::TextureFormat::Rgba8Unorm.into())],
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        };
    }
    let _ = (compute!(kinds), compute!(sprites::comp), render!(sprites));
    let ((fill, fill_groups), (copy, groups), draw) =
        (compute!(scene::comp), compute!(other), render!(scene));

    let mut words = vec![0_u32; scene::comp::MESH.size_for(3).unwrap() / 4];
    scene::comp::Corners::split_mut(bytemuck::cast_slice_mut(&mut words)).unwrap().0.count = 3;
    let mesh = buffer(bytemuck::cast_slice(&words), Use::STORAGE | Use::VERTEX);
    let offset = scene::FRAME
        .dynamic_offset(1, adapter.limits().min_uniform_buffer_offset_alignment.into())
        .unwrap();
    let frame = scene::Frame::new(scene::FrameFields {
        red: 0.2,
        m: [[0.0; 3], [0.0; 3], [0.0, 0.8, 0.0]],
    });
    let frames =
        buffer(&[&vec![0; offset as usize], bytemuck::bytes_of(&frame)].concat(), Use::UNIFORM);
    let (result, read_back) = (
        buffer(&[0; 4], Use::STORAGE | Use::COPY_SRC),
        buffer(&[0; 1280], Use::MAP_READ | Use::COPY_DST),
    );
    let texture = |side: u32, usage, texels: &[u8]| {
        let size = wgpu::Extent3d { width: side, height: side, depth_or_array_layers: 1 };
        let (dimension, format) = (wgpu::TextureDimension::D2, wgpu::TextureFormat::Rgba8Unorm);
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        device.create_texture_with_data(queue, &descriptor, Default::default(), texels)
    };
    let image = texture(1, wgpu::TextureUsages::TEXTURE_BINDING, &[0, 0, 153, 0])
        .create_view(&Default::default());
    let target = texture(
        4,
        wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        &[0; 64],
    );

    let fill_group = scene::comp::for_wgpu::Set0 { mesh: BufferRange::with_tail(&mesh, 0, 3) }
        .create_bind_group(device, &fill_groups[0]);
    let shared = other::for_wgpu::Set0 {
        frame: BufferRange::new(&frames, 0),
        result: BufferRange::whole(&result),
    }
    .create_bind_group(device, &groups[0]);
    let material = scene::for_wgpu::Set2 {
        image: &image,
        nearest: &device.create_sampler(&Default::default()),
    }
    .create_bind_group(device, &groups[2]);

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&fill);
    pass.set_bind_group(0, &fill_group, &[]);
    let values =
        scene::comp::Fill::new(scene::comp::FillFields { color: 102 << 8, scale: [0.0, 0.0, 2.0] });
    pass.set_immediates(scene::comp::FILL.offset, bytemuck::bytes_of(&values));
    pass.dispatch_workgroups(scene::comp::workgroups_for([3, 1, 1])[0], 1, 1);
    pass.set_pipeline(&copy);
    pass.set_bind_group(0, &shared, &[offset]);
    pass.set_bind_group(2, &material, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    let attachment = wgpu::RenderPassColorAttachment {
        view: &target.create_view(&Default::default()),
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    });
    pass.set_pipeline(&draw);
    pass.set_bind_group(0, &shared, &[offset]);
    pass.set_bind_group(2, &material, &[]);
    pass.set_vertex_buffer(0, mesh.slice(size_of::<scene::comp::Corners>() as u64..));
    pass.draw(0..3, 0..1);
    drop(pass);
    let layout =
        wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(256), rows_per_image: None };
    encoder.copy_texture_to_buffer(
        target.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &read_back, layout },
        target.size(),
    );
    encoder.copy_buffer_to_buffer(&result, 0, &read_back, 1024, 4);
    queue.submit([encoder.finish()]);

    read_back.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    let bytes = read_back.get_mapped_range(..).unwrap();
    // wgpu's y axis points up, so the triangle covers the bottom left.
    assert_eq!(
        (&bytes[768..772], &bytes[12..16], &bytes[1024..1028]),
        (&[51, 102, 153, 204][..], &[0; 4][..], &0.8_f32.to_le_bytes()[..])
    );
}
