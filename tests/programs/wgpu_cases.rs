// Runs the shaders of `tests/wgpu` on any version of wgpu, whose validation errors panic.
// Each case has a device with no features or limits but those that generated code names.

use shaders::{
    support::for_wgpu::{BufferRange, Options, ReadError, RenderState},
    *,
};
use wgpu::{BindingType, BufferUsages, Features, ShaderStages, TextureFormat, util::DeviceExt};

const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;

struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Gpu {
    fn new(
        adapter: &wgpu::Adapter,
        required_features: Features,
        required_limits: wgpu::Limits,
    ) -> Self {
        let wanted =
            wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).unwrap();
        Self { device, queue }
    }

    /// Of one texel, which has four bytes.
    fn texture(&self, format: TextureFormat, texel: [u8; 4]) -> wgpu::Texture {
        use wgpu::TextureUsages as Use;
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: Default::default(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: Use::TEXTURE_BINDING | Use::RENDER_ATTACHMENT | Use::COPY_SRC,
            view_formats: &[],
            #[cfg(not(older_wgpu))]
            texture_binding_view_dimension: None,
        };
        self.device.create_texture_with_data(&self.queue, &descriptor, Default::default(), &texel)
    }

    fn view(&self, format: TextureFormat, texel: [u8; 4]) -> wgpu::TextureView {
        self.texture(format, texel).create_view(&Default::default())
    }

    fn buffer(&self, size: usize, usage: BufferUsages) -> wgpu::Buffer {
        let contents = &vec![0; size];
        let descriptor = wgpu::util::BufferInitDescriptor { label: None, contents, usage };
        self.device.create_buffer_init(&descriptor)
    }

    fn compute(&self, record: impl FnOnce(&mut wgpu::ComputePass<'_>)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder.begin_compute_pass(&Default::default()));
        self.queue.submit([encoder.finish()]);
    }

    /// Returns the one pixel of each target that is there.
    fn draw(&self, slots: &[bool], record: impl FnOnce(&mut wgpu::RenderPass<'_>)) -> Vec<[u8; 4]> {
        let targets: Vec<_> = slots.iter().map(|_| self.texture(COLOUR, [0; 4])).collect();
        let views: Vec<_> =
            targets.iter().map(|own| own.create_view(&Default::default())).collect();
        let attachments = views.iter().zip(slots).map(|(view, is_there)| {
            is_there.then_some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &attachments.collect::<Vec<_>>(),
            ..Default::default()
        }));
        let drawn: Vec<_> = targets.iter().zip(slots).filter(|(_, is_there)| **is_there).collect();
        let buffer = &self.buffer(4 * drawn.len(), BufferUsages::COPY_DST | BufferUsages::COPY_SRC);
        for (index, (target, _)) in drawn.into_iter().enumerate() {
            let layout =
                wgpu::TexelCopyBufferLayout { offset: 4 * index as u64, ..Default::default() };
            let to = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(target.as_image_copy(), to, target.size());
        }
        self.queue.submit([encoder.finish()]);
        self.read(buffer)
    }

    fn read<T: bytemuck::Pod + Send>(&self, buffer: &wgpu::Buffer) -> Vec<T> {
        let (sender, receiver) = std::sync::mpsc::channel();
        let Self { device, queue } = self;
        wgpu::util::DownloadBuffer::read_buffer(device, queue, &buffer.slice(..), move |bytes| {
            sender.send(bytemuck::cast_slice(&bytes.unwrap()).to_vec()).unwrap();
        });
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        receiver.recv().unwrap()
    }
}

fn a_texture_without_a_sampler_need_not_filter(gpu @ Gpu { device, .. }: &Gpu) {
    use sum::for_wgpu::{Pipeline, Set0};
    let total = Set0::TOTAL.create_zeroed(device);
    let heights = &gpu.view(TextureFormat::R32Float, 2.5_f32.to_le_bytes());
    let (pipeline, group) = (Pipeline::new(device), Set0 { heights, total: total.range() });
    gpu.compute(|pass| {
        pipeline.set(pass, &group.create(device));
        pipeline.dispatch(pass, [1; 3]);
    });
    assert_eq!(gpu.read::<f32>(&total), [2.5]);
}

fn an_integer_texture_is_gathered(gpu @ Gpu { device, .. }: &Gpu) {
    use edges::for_wgpu::{Pipeline, Set0};
    let (pipeline, corners) = (Pipeline::new(device), Set0::CORNERS.create_zeroed(device));
    let group = Set0 {
        ids: &gpu.view(TextureFormat::R32Uint, 7_u32.to_le_bytes()),
        nearest: &device.create_sampler(&Default::default()),
        corners: corners.range(),
    };
    gpu.compute(|pass| {
        pipeline.set(pass, &group.create(device));
        pipeline.dispatch(pass, [1; 3]);
    });
    assert_eq!(gpu.read::<u32>(&corners), [7; 4]);
}

fn buffers_need_only_the_size_of_their_type(gpu @ Gpu { device, queue }: &Gpu) {
    use fade::for_wgpu::{Pipeline, Set0};
    let amount = gpu.buffer(4, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
    queue.write_buffer(&amount, 0, &0.5_f32.to_le_bytes());
    let (pipeline, out) = (Pipeline::new(device), Set0::OUT.create_zeroed(device));
    let group = Set0 { amount: BufferRange::whole(&amount), out: out.range() }.create(device);
    gpu.compute(|pass| {
        pipeline.set(pass, &group);
        pipeline.dispatch(pass, [1; 3]);
    });
    assert_eq!(gpu.read::<f32>(&out), [0.5]);

    // wgpu refuses a size that is too small.
    sizes::for_wgpu::Pipeline::new(device);
    let sizes = sizes::for_wgpu::SET0_ENTRIES.iter().map(|entry| match entry.ty {
        BindingType::Buffer { min_binding_size, .. } => min_binding_size.unwrap().get(),
        _ => 0,
    });
    assert_eq!(sizes.collect::<Vec<_>>(), [12, 8, 24, 40, 32, 16]);
}

fn a_short_tail_binds(gpu @ Gpu { device, queue: commands }: &Gpu) {
    use queue::for_wgpu::{Pipeline, Set0};
    for len in 0..5 {
        let size = queue::QUEUE.size_for(len).unwrap();
        assert_eq!((size, queue::Queue::size_for(len)), (20 + 4 * len, Some(size)));
        let plain = gpu.buffer(size.max(32), BufferUsages::STORAGE);
        let typed = Set0::QUEUE.create_zeroed(device, len);
        let with_tail = BufferRange::with_tail(&plain, 0, len as u32);
        for queue in [BufferRange::whole(&plain), with_tail, typed.range()] {
            Set0 { queue }.create(device);
        }
    }
    let header = queue::Queue { count: 9, ..queue::Queue::ZERO };
    let (pipeline, buffer) = (Pipeline::new(device), Set0::QUEUE.create(device, &header, &[1, 2]));
    buffer.write(commands, 1, &[3]);
    assert_eq!(gpu.read::<u32>(&buffer)[4..], [9, 1, 3, 0]);
    buffer.write_header(commands, &queue::Queue { count: 8, ..header });
    gpu.compute(|pass| {
        pipeline.set(pass, &Set0 { queue: buffer.range() }.create(device));
        pipeline.dispatch(pass, [1; 3]);
    });
    assert_eq!(gpu.read::<u32>(&buffer)[4..], [8, 8, 3, 0]);
}

/// The message with which some work panics.
fn refusal<T>(work: impl FnOnce() -> T) -> String {
    let cause = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).err().unwrap();
    *cause.downcast().unwrap()
}

fn a_shader_gets_the_length_that_was_given(gpu @ Gpu { device, .. }: &Gpu) {
    use lengths::for_wgpu::{Pipeline, Set0};
    let (pipeline, seen) = (Pipeline::new(device), Set0::SEEN.create_zeroed(device));
    let group = |list: BufferRange<'_, _>| Set0 { list, seen: seen.range() }.create(device);
    for len in [4, 5] {
        let list = Set0::LIST.create_zeroed(device, len);
        gpu.compute(|pass| {
            pipeline.set(pass, &group(list.range()));
            pipeline.dispatch(pass, [1; 3]);
        });
        assert_eq!(gpu.read::<u32>(&seen), [len as u32]);
    }

    let padded = tags::for_wgpu::Set1::LIST.create_zeroed(device, 3);
    let plain = gpu.buffer(64, BufferUsages::STORAGE);
    for message in [
        refusal(|| Set0::LIST.create_zeroed(device, 3)),
        refusal(|| group(padded.range())),
        refusal(|| group(BufferRange::with_tail(&plain, 0, 3))),
    ] {
        assert!(message.contains("length 3") && message.contains("would get 4"), "{message}");
    }
    let short = gpu.buffer(20, BufferUsages::STORAGE);
    let queue = BufferRange::whole(&short);
    let message = refusal(|| queue::for_wgpu::Set0 { queue }.create(device));
    assert!(message.contains("fewer than 32 bytes"), "{message}");
}

fn a_shared_sampler_filters_what_it_samples(gpu @ Gpu { device, .. }: &Gpu) {
    use photo::for_wgpu::{Pipeline, Set0, Set1};
    let linear =
        wgpu::SamplerDescriptor { mag_filter: wgpu::FilterMode::Linear, ..Default::default() };
    let shared = Set0 { soft: &device.create_sampler(&linear) }.create(device);
    let (pipeline, out) = (Pipeline::new(device), Set1::OUT.create_zeroed(device));
    let group =
        Set1 { photo: &gpu.view(COLOUR, [255, 0, 0, 255]), out: out.range() }.create(device);
    gpu.compute(|pass| {
        pipeline.set(pass, &shared, &group);
        pipeline.dispatch(pass, [1; 3]);
    });
    assert_eq!(gpu.read::<f32>(&out), [1.0, 0.0, 0.0, 1.0]);
}

fn the_dispatch_follows_the_overrides(gpu @ Gpu { device, .. }: &Gpu) {
    use double::{Overrides, for_wgpu::Set0};
    let narrow = Overrides { lanes: 32, gain: 3.0, ..Overrides::DEFAULT };
    let clamped = Overrides { clamped: true, ..Overrides::DEFAULT };
    for (overrides, expected) in [(Overrides::DEFAULT, 10.0), (narrow, 15.0), (clamped, 1.0)] {
        let pipeline = double::for_wgpu::Pipeline::new(device, &overrides);
        let (values, spare) =
            (Set0::VALUES.create(device, &[5.0; 128]), Set0::SPARE.create_zeroed(device));
        let group = Set0 { values: values.range(), spare: spare.range() }.create(device);
        gpu.compute(|pass| {
            pipeline.set(pass, &group);
            pipeline.dispatch(pass, [128, 1, 1]);
        });
        assert_eq!(gpu.read::<f32>(&values), [expected; 128]);
    }

    let overrides = fill::Overrides { lanes: 4, level: 0.25 };
    let pipeline = fill::for_wgpu::Pipeline::new(device, &overrides);
    let values = fill::for_wgpu::Set0::VALUES.create_zeroed(device, 12);
    gpu.compute(|pass| {
        pipeline.set(pass, &fill::for_wgpu::Set0 { values: values.range() }.create(device));
        pipeline.dispatch(pass, [5, 1, 1]);
    });
    assert_eq!(gpu.read::<f32>(&values), [&[0.25; 8][..], &[0.0; 4]].concat());
}

fn spirv_is_specialized(gpu @ Gpu { device, .. }: &Gpu) {
    use tuned::for_wgpu::{Pipeline, Set0};
    let specialization = tuned::Specialization { step: 3, negates: true, unused: 2.0 };
    let twice = tuned::Permutation { twice: true };
    let given = Pipeline::with_code(device, &[twice.stages().unwrap()[0].code], &specialization);
    for pipeline in [Pipeline::new(device, twice, &specialization), given] {
        let numbers = Set0::NUMBERS.create_zeroed(device, 4);
        gpu.compute(|pass| {
            pipeline.set(pass, &Set0 { numbers: numbers.range() }.create(device));
            tuned::START.set_immediates(pass, &tuned::Start { first: 10 });
            pipeline.dispatch(pass, [4, 1, 1]);
        });
        assert_eq!(gpu.read::<i32>(&numbers), [-20, -26, -32, -38]);
    }
}

fn a_key_picks_the_code(gpu @ Gpu { device, .. }: &Gpu) {
    use mode::for_wgpu::{Pipeline, Set0};
    for (half, expected) in [(false, 1.0), (true, 0.5)] {
        let pipeline = Pipeline::new(device, mode::Permutation { half });
        let out = Set0::OUT.create_zeroed(device);
        gpu.compute(|pass| {
            pipeline.set(pass, &Set0 { out: out.range() }.create(device));
            pipeline.dispatch(pass, [1; 3]);
        });
        assert_eq!(gpu.read::<f32>(&out), [expected]);
    }
}

fn one_group_serves_two_pipelines(gpu @ Gpu { device, .. }: &Gpu) {
    use sets::frame::{View, ViewFields, for_wgpu::Set0};
    // A corner's z becomes w, which the sky's corners otherwise lack.
    let to_clip = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0], [0.0; 4]];
    let view = Set0::VIEW.create(device, &View::new(ViewFields { to_clip, eye: [0.2, 0.4, 0.6] }));
    let frame = Set0 { view: view.range() }.create(device);
    let corners = [[-1.0, -1.0, 1.0], [3.0, -1.0, 1.0], [-1.0, 3.0, 1.0]];
    let corners = corners.map(|p| solid::vert::Vertex { p });
    let corners = solid::vert::for_wgpu::VERTEX_BUFFER_BUILDER.create(device, &corners);

    let tint = solid::for_wgpu::Set1::TINT.create_zeroed(device);
    tint.write(&gpu.queue, &solid::Tint { value: [1.0, 1.0, 0.0, 1.0] });
    let tint = solid::for_wgpu::Set1 { tint: tint.range() }.create(device);
    let stars = sky::for_wgpu::Set1 { stars: &gpu.view(COLOUR, [0, 0, 9, 0]) }.create(device);
    let only = |write_mask| [Some(wgpu::ColorTargetState { write_mask, ..COLOUR.into() })];
    let (state, overrides) = (RenderState::default, solid::Overrides { alpha: 0.8 });
    let solid =
        solid::for_wgpu::Pipeline::new(device, only(wgpu::ColorWrites::ALL), state(), &overrides);
    let sky = sky::for_wgpu::Pipeline::new(device, only(wgpu::ColorWrites::BLUE), state());
    let pixels = gpu.draw(&[true], |pass| {
        solid.set(pass, &frame, &tint);
        solid::vert::for_wgpu::set_vertex_buffers(pass, corners.range());
        pass.draw(0..3, 0..1);
        // Group 0 stays set.
        pass.set_pipeline(&sky.raw);
        stars.set(pass);
        pass.draw(0..3, 0..1);
    });
    assert_eq!(pixels, [[51, 102, 9, 204]]);
    let _: &sky::for_wgpu::BindGroup0 = &frame;
}

fn a_vertex_stage_does_not_see_what_it_never_writes(Gpu { device, .. }: &Gpu) {
    assert_eq!(tally::for_wgpu::SET0_ENTRIES[0].visibility, ShaderStages::FRAGMENT);
    tally::for_wgpu::Pipeline::new(device, [Some(COLOUR.into())], RenderState::default());
}

fn each_entry_point_has_a_layout_that_fits(gpu @ Gpu { device, .. }: &Gpu) {
    let (targets, state) = (|| [Some(COLOUR.into())], RenderState::default);
    let (colour, ids) =
        (&gpu.view(COLOUR, [1, 2, 3, 4]), &gpu.view(TextureFormat::R32Uint, [0; 4]));
    let (floats, integers) = (
        blit::show_colour::for_wgpu::Pipeline::new(device, targets(), state()),
        blit::show_ids::for_wgpu::Pipeline::new(device, targets(), state()),
    );
    gpu.draw(&[true], |pass| {
        floats.set(pass, &blit::show_colour::for_wgpu::Set0 { colour }.create(device));
        pass.draw(0..3, 0..1);
        integers.set(pass, &blit::show_ids::for_wgpu::Set0 { ids }.create(device));
        pass.draw(0..3, 0..1);
    });

    use choices::{
        for_wgpu::VertexStage, textured::for_wgpu as textured, tinted::for_wgpu as tinted,
    };
    let (level, tint) =
        (tinted::Set0::LEVEL.create_zeroed(device), tinted::Set1::TINT.create_zeroed(device));
    tinted::Pipeline::new(device, VertexStage::Cover, targets(), state());
    tinted::Set1 { tint: tint.range() }.create(device);
    // The group that they agree on is one type.
    let first = tinted::Set0 { level: level.range() }.create(device);
    let second = textured::Set1 { image: colour }.create(device);
    for (vertex, expected) in [(VertexStage::Cover, [1, 2, 3, 4]), (VertexStage::Miss, [0; 4])] {
        let pipeline = textured::Pipeline::new(device, vertex, targets(), state());
        let pixels = gpu.draw(&[true], |pass| {
            pipeline.set(pass, &first, &second);
            pass.draw(0..3, 0..1);
        });
        assert_eq!(pixels, [expected]);
    }
}

fn a_whole_render_pipeline_draws(gpu @ Gpu { device, queue }: &Gpu) {
    use crowd::{for_wgpu::*, vert, vert::for_wgpu::*};
    let targets = [Some(COLOUR.into()), Some(COLOUR.into())];
    let pipeline = Pipeline::new(device, targets, RenderState::default());
    let corners = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(|position| vert::Mesh { position });
    let corners = MESH_BUFFER_BUILDER.create(device, &corners);
    let instances = [([0.0; 2], 0.6), ([9.0; 2], 1.0)];
    let instances = instances.map(|(offset, blue)| vert::Instance { offset, blue });
    let instances = INSTANCE_BUFFER_BUILDER.create(device, &instances);
    let red = |value| crowd::Red::new(crowd::RedFields { value });
    let reds = Set1::RED.create_many(device, &[0.0, 1.0, 0.0].map(red));
    reds.write_at(queue, 2, &red(0.2));
    let group = Set1 { red: reds.range() }.create(device);
    for (index, red) in [(1, 255), (2, 51)] {
        let pixels = gpu.draw(&[true, false, true], |pass| {
            pipeline.set(pass, &group, [reds.offset(index)]);
            crowd::EXTRA.set_immediates(pass, &crowd::Extra { green: 0.4 });
            set_vertex_buffers(pass, corners.range(), instances.range());
            pass.draw(0..3, 0..2);
        });
        assert_eq!(pixels, [[red, 102, 153, 204], [204, 153, 102, red]]);
    }
}

fn a_binding_creates_its_texture(gpu @ Gpu { device, queue }: &Gpu) {
    use images::{look::for_wgpu as look, paint::for_wgpu as paint};
    use look::Set0;
    let faces = paint::Set0::FACES.also_for(&Set0::SKY).with_mip_level_count(2);
    #[cfg(not(older_wgpu))]
    assert_eq!(
        faces.descriptor([2, 2, 6]).texture_binding_view_dimension,
        Some(wgpu::TextureViewDimension::Cube)
    );
    let faces = faces.create(device, [2, 2, 6]);
    assert_eq!(faces.format(), TextureFormat::Rgba16Float);
    let ramp = Set0::RAMP.with_format(TextureFormat::R8Uint);
    let volume = Set0::VOLUME.with_format(TextureFormat::R8Sint).with_mip_level_count(3);
    let depth = Set0::DEPTH.with_format(TextureFormat::Depth24PlusStencil8).with_mip_level_count(2);
    let depth = depth.create(device, [8, 6]);
    let seen = Set0::SEEN.create_zeroed(device, 5);
    let inputs = Set0 {
        sky: &Set0::SKY.create_view(&faces),
        nearest: &device.create_sampler(&Default::default()),
        ramp: &ramp.create_with_data(device, queue, [3], &[5, 6, 7]).view,
        volume: &volume.create(device, [4, 5, 6]).view,
        layers: &Set0::LAYERS.with_format(COLOUR).create(device, [1, 1, 1]).view,
        skies: &Set0::SKIES.with_format(COLOUR).create(device, [1, 1, 3]).view,
        smoothed: &Set0::SMOOTHED.with_format(COLOUR).create(device, [1, 1]).view,
        depth: &depth.view,
        stencil: &Set0::STENCIL.create_level_view(&depth, 1),
        seen: seen.range(),
    };
    let (painter, looker) = (paint::Pipeline::new(device), look::Pipeline::new(device));
    gpu.compute(|pass| {
        painter.set(pass, &painter.create_group0(device, &paint::Set0 { faces: &faces.view }));
        painter.dispatch(pass, [2, 2, 6]);
        looker.set(pass, &looker.create_group0(device, &inputs));
        looker.dispatch(pass, [1; 3]);
    });
    // The face towards -Y is a cube's layer 3.
    let expected = [
        [3.5; 4],
        [7.0, 0.0, 0.0, 1.0],
        [4.0, 5.0, 6.0, 3.0],
        [1.0, 3.0, 4.0, 0.0],
        [8.0, 6.0, 4.0, 3.0],
    ];
    assert_eq!(seen.read(device, queue).unwrap(), expected);
}

fn a_buffer_is_read_as_its_type(gpu @ Gpu { device, queue }: &Gpu) {
    let header = queue::Queue { count: 9, ..queue::Queue::ZERO };
    for elements in [&[][..], &[1], &[1, 2, 3, 4, 5]] {
        let padded = queue::for_wgpu::Set0::QUEUE.create(device, &header, elements);
        assert_eq!(padded.read(device, queue), Ok((header, elements.to_vec())));
    }
    let empty = tags::for_wgpu::Set1::LIST.create_zeroed(device, 0);
    assert_eq!(empty.read(device, queue).unwrap().1, []);

    let tint = solid::Tint { value: [1.0, 2.0, 3.0, 4.0] };
    let uniform = solid::for_wgpu::Set1::TINT;
    assert_eq!(uniform.create(device, &tint).read(device, queue), Err(ReadError::NO_COPY_SOURCE));
    let tints = uniform.with_usage(BufferUsages::COPY_SRC).create_many(device, &[tint; 2]);
    tints.write(queue, &solid::Tint::ZERO);
    let second = BufferRange::<solid::Tint>::new(&tints, tints.offset(1).into());
    assert_eq!(second.read(device, queue), Ok(tint));

    let bytes = gpu.buffer(8, BufferUsages::COPY_SRC | BufferUsages::COPY_DST);
    queue.write_buffer(&bytes, 0, &[0, 1, 2, 3, 4, 5, 6, 7]);
    assert_eq!(BufferRange::slice(&bytes, 3, 2).read(device, queue), Ok(vec![3_u8, 4]));
    assert_eq!(BufferRange::<[u8]>::whole(&bytes).read(device, queue).unwrap().len(), 8);
    for range in [BufferRange::<[u32; 3]>::whole(&bytes), BufferRange::new(&bytes, 0)] {
        assert_eq!(range.read(device, queue), Err(ReadError::OUT_OF_BOUNDS));
    }

    let values = double::for_wgpu::Set0::VALUES.create(device, &[1.0, 2.0]);
    let (sender, receiver) = std::sync::mpsc::channel();
    values.read_async(device, queue, move |result| sender.send(result).unwrap());
    assert!(receiver.try_recv().is_err());
    // A later write is not seen.
    values.write(queue, 0, &[9.0]);
    assert_eq!(values.read(device, queue), Ok(vec![9.0, 2.0]));
    assert_eq!(receiver.try_recv(), Ok(Ok(vec![1.0, 2.0])));
}

fn a_pipeline_is_made_of_what_exists(gpu @ Gpu { device, queue }: &Gpu) {
    use mode::{Permutation, for_wgpu::*};
    let first = Pipeline::new(device, Permutation { half: false });
    let out = Set0::OUT.create_zeroed(device);
    let group = first.create_group0(device, &Set0 { out: out.range() });
    let halving = Permutation { half: true };
    let module = mode::comp::for_wgpu::create_shader_module_for(device, halving);
    let code = halving.wgsl().unwrap();
    let descriptor = wgpu::PipelineCacheDescriptor { label: None, data: None, fallback: true };
    // SAFETY: it is given no data.
    let cache = unsafe { device.create_pipeline_cache(&descriptor) };
    let base = Options::default().layouts(&first.layouts).cache(&cache);
    for (options, expected) in [
        (base.module(ShaderStages::COMPUTE, &module), 0.5),
        (base.module(ShaderStages::VERTEX_FRAGMENT, &module), 1.0),
        (base.wgsl(&code), 0.5),
    ] {
        let second = Pipeline::with_options(device, options, Permutation { half: false });
        assert_eq!(second.layouts.pipeline, first.layouts.pipeline);
        gpu.compute(|pass| {
            second.set(pass, &group);
            second.dispatch(pass, [1; 3]);
        });
        assert_eq!(out.read(device, queue).unwrap().value, expected);
    }

    // A module that lacks a stage's entry point serves the other stage, and wgpu names the label.
    let source = "@fragment fn show_colour() -> @location(0) vec4f { return vec4f(0.2); }";
    let module = blit::show_colour::for_wgpu::create_shader_module_from(device, source);
    let create = |stages| {
        let options = Options::default().label("my blit").module(stages, &module);
        let targets = [Some(COLOUR.into())];
        blit::show_colour::for_wgpu::Pipeline::with_options(
            device,
            options,
            targets,
            Default::default(),
        )
    };
    let pipeline = create(ShaderStages::FRAGMENT);
    let resources = blit::show_colour::for_wgpu::Set0 { colour: &gpu.view(COLOUR, [0; 4]) };
    let pixels = gpu.draw(&[true], |pass| {
        pipeline.set(pass, &pipeline.create_group0(device, &resources));
        pass.draw(0..3, 0..1);
    });
    assert_eq!(pixels, [[51; 4]]);
    let message = refusal(|| create(ShaderStages::VERTEX_FRAGMENT));
    assert!(message.contains("my blit"), "{message}");
}

fn the_named_features_are_enough(gpu @ Gpu { device, queue }: &Gpu) {
    let of_layout =
        Features::TEXTURE_BINDING_ARRAY | Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
    assert_eq!(needs::for_wgpu::FEATURES, of_layout | Features::SHADER_F16);
    needs::for_wgpu::Pipeline::new(device);
    // Three halves end in the middle of a word.
    let halves = needs::for_wgpu::Set1::HALVES.create_zeroed(device, 3);
    halves.write(queue, 0, &[1, 2, 3].map(support::F16::from_bits));
    assert_eq!(gpu.read::<u16>(&halves), [1, 2, 3, 0]);
    assert_eq!(halves.read(device, queue).unwrap(), [1, 2, 3].map(support::F16::from_bits));
}

fn the_named_limits_are_enough(adapter: &wgpu::Adapter) {
    use limits::{attrs, many, padded, slot, web, wide};
    let gpu_with = |limits| Gpu::new(adapter, Features::empty(), limits);
    let target = || [Some(COLOUR.into())];
    many::for_wgpu::Pipeline::new(&gpu_with(many::for_wgpu::LIMITS).device);
    padded::for_wgpu::Pipeline::new(&gpu_with(padded::for_wgpu::LIMITS).device);
    web::for_wgpu::Pipeline::new(
        &gpu_with(web::for_wgpu::LIMITS).device,
        target(),
        Default::default(),
    );
    assert_eq!(attrs::for_wgpu::LIMITS.max_vertex_attributes, 17);

    let gpu @ Gpu { device, .. } = &gpu_with(wide::for_wgpu::LIMITS);
    let pipeline = wide::for_wgpu::Pipeline::new(device, target(), Default::default());
    let table = wide::for_wgpu::Set4::TABLE.create_zeroed(device);
    let pixels = gpu.draw(&[false, false, false, false, true], |pass| {
        pipeline.set(pass, &wide::for_wgpu::Set4 { table: table.range() }.create(device));
        pass.draw(0..3, 0..1);
    });
    assert_eq!(pixels, [[51; 4]]);

    if cfg!(older_wgpu) && !slot::for_wgpu::LIMITS.check_limits(&adapter.limits()) {
        return;
    }
    let gpu @ Gpu { device, .. } = &gpu_with(slot::for_wgpu::LIMITS);
    let pipeline = slot::for_wgpu::Pipeline::new(device);
    let written = slot::for_wgpu::Set0::B.create_zeroed(device);
    gpu.compute(|pass| {
        pipeline.set(pass, &slot::for_wgpu::Set0 { b: written.range() }.create(device));
        pipeline.dispatch(pass, [1; 3]);
    });
    assert_eq!(gpu.read::<u32>(&written)[0], 1);
}

/// No Vulkan device has the feature, so no pipeline can be made here.
fn an_external_texture_has_its_own_type() {
    assert_eq!(video::for_wgpu::FEATURES, Features::EXTERNAL_TEXTURE);
    assert_eq!(video::for_wgpu::SET0_ENTRIES[0].ty, BindingType::ExternalTexture);
    let _: fn(video::for_wgpu::Set0<'_>) -> &wgpu::ExternalTexture = |set| set.frame;
}

fn main() {
    let instance = wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    // Before wgpu 29, no device has the binding number that `slot` needs.
    let for_all = wgpu::Limits { max_bindings_per_bind_group: 1000, ..for_wgpu::LIMITS };
    let plain = &Gpu::new(&adapter, Features::empty(), for_all.clone());
    assert!((sum::for_wgpu::FEATURES | tally::for_wgpu::FEATURES).is_empty());
    a_texture_without_a_sampler_need_not_filter(plain);
    an_integer_texture_is_gathered(plain);
    buffers_need_only_the_size_of_their_type(plain);
    a_short_tail_binds(plain);
    a_shader_gets_the_length_that_was_given(plain);
    a_shared_sampler_filters_what_it_samples(plain);
    the_dispatch_follows_the_overrides(plain);
    one_group_serves_two_pipelines(plain);
    a_vertex_stage_does_not_see_what_it_never_writes(plain);
    each_entry_point_has_a_layout_that_fits(plain);
    a_binding_creates_its_texture(plain);
    a_buffer_is_read_as_its_type(plain);
    let with_cache = mode::for_wgpu::FEATURES | Features::PIPELINE_CACHE;
    a_pipeline_is_made_of_what_exists(&Gpu::new(&adapter, with_cache, for_all));
    spirv_is_specialized(&Gpu::new(&adapter, tuned::for_wgpu::FEATURES, tuned::for_wgpu::LIMITS));
    a_key_picks_the_code(&Gpu::new(&adapter, mode::for_wgpu::FEATURES, mode::for_wgpu::LIMITS));
    a_whole_render_pipeline_draws(&Gpu::new(
        &adapter,
        crowd::for_wgpu::FEATURES,
        crowd::for_wgpu::LIMITS,
    ));
    the_named_features_are_enough(&Gpu::new(
        &adapter,
        needs::for_wgpu::FEATURES,
        needs::for_wgpu::LIMITS,
    ));
    the_named_limits_are_enough(&adapter);
    an_external_texture_has_its_own_type();
    println!("all cases passed");
}
