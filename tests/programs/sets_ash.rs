// Uses the shaders of `tests/vulkan/device`, on a device that has only what they require.

use ash::vk;
use headless_vulkan::{Adapter, Buffer, Gpu, Target};
use shaders::{
    support::{PoolSizes, for_ash::*},
    *,
};
use std::sync::{
    OnceLock,
    atomic::{AtomicU32, Ordering::Relaxed},
};

fn image(gpu: &Gpu, red: u8) -> Image {
    Image { view: gpu.texture([1, 1], &[[red, 0, 0, 0]]).view, layout: vk::ImageLayout::GENERAL }
}

fn pool(gpu: &Gpu, sizes: &[&[support::PoolSize]]) -> vk::DescriptorPool {
    let sizes = sizes.iter().fold(PoolSizes::new(), |all, own| all.with(own, 1));
    gpu.keep(unsafe { sizes.create_pool(&gpu.device, Default::default()) })
}

fn floats(buffer: &Buffer<'_>) -> Vec<f32> {
    bytemuck::cast_slice(buffer.bytes).to_vec()
}

static REAL: OnceLock<ash::DeviceFnV1_0> = OnceLock::new();
static CALLS: AtomicU32 = AtomicU32::new(0);

/// The device, with some of its functions replaced.
fn hooked(gpu: &Gpu, hook: impl FnOnce(&mut ash::DeviceFnV1_0)) -> ash::Device {
    let (device, mut table) =
        (&gpu.device, REAL.get_or_init(|| gpu.device.fp_v1_0().clone()).clone());
    hook(&mut table);
    CALLS.store(0, Relaxed);
    let (first, second, third) = (device.fp_v1_1(), device.fp_v1_2(), device.fp_v1_3());
    ash::Device::from_parts_1_3(
        device.handle(),
        table,
        first.clone(),
        second.clone(),
        third.clone(),
    )
}

unsafe extern "system" fn counted_update(
    device: vk::Device,
    count: u32,
    writes: *const vk::WriteDescriptorSet<'_>,
    copy_count: u32,
    copies: *const vk::CopyDescriptorSet<'_>,
) {
    CALLS.fetch_add(1, Relaxed);
    unsafe {
        (REAL.get().unwrap().update_descriptor_sets)(device, count, writes, copy_count, copies)
    }
}

/// Immutable samplers, a variable count, a dynamic offset, a batch, and a write after binding.
unsafe fn from_a_pool(gpu: &Gpu) {
    use pooled::for_ash::*;
    let device = &hooked(gpu, |table| table.update_descriptor_sets = counted_update);
    let stride = pooled::PICK.stride(gpu.limits.min_uniform_buffer_offset_alignment) as usize;
    let (picks, result) = (gpu.buffer(2 * stride), gpu.buffer(16));
    picks.bytes[stride] = 39;
    let samplers = Set2Samplers { nearest: gpu.sampler(), pair: [gpu.sampler(); 2] };
    let pool = pool(gpu, &[pooled::set0::POOL_SIZES, pooled::set2::POOL_SIZES]);
    let buffers =
        Set0 { pick: BufferRange::new(picks.handle, 0), result: BufferRange::whole(result.handle) };
    let images = Set2 { pair: &[image(gpu, 1), image(gpu, 2)], images: &[image(gpu, 3); 39] };
    let pipeline = create_pipeline(device, &samplers, Options::default()).unwrap();
    let first = pipeline.set_layout().create_set(device, pool, &[]).unwrap();
    let second = pipeline.set_layout().create_set_with_count(device, pool, 40, &[]).unwrap();
    let batch =
        [buffers.writes().map(|own| own.to(first)), images.writes().map(|own| own.to(second))];
    update_sets(device, batch.as_flattened());
    images.write(device, second.handle);
    assert_eq!(CALLS.load(Relaxed), 2);
    gpu.run(|commands| {
        pipeline.bind(device, commands);
        pipeline.bind_set(device, commands, first, &[stride as u32]);
        pipeline.bind_set(device, commands, second, &[]);
        device.cmd_dispatch(commands, 1, 1, 1);
        second.update(device, &[Set2::IMAGES.element(39, image(gpu, 4))]);
    });
    assert_eq!(floats(&result), [4.0, 1.0, 2.0, 39.0]);
    pipeline.destroy(device);
    gpu.keep(create_pipeline_layout(device, &gpu.keep(create_set_layouts(device, &samplers))));
}

fn pair(gpu: &Gpu, reds: [u8; 2]) -> [CombinedImageSampler; 2] {
    reds.map(|red| image(gpu, red)).map(|Image { view, layout }| CombinedImageSampler {
        view,
        layout,
        sampler: gpu.sampler(),
    })
}

/// Also that an array with a variable count gets its bound by default.
unsafe fn by_pushing(gpu: &Gpu) {
    use pushed::for_ash::*;
    let (device, result) = (&gpu.device, gpu.buffer(16));
    let loader = ash::khr::push_descriptor::Device::new(&gpu.adapter.instance, device);
    let pick = BufferRange::new(gpu.upload(&[2_u32, 0, 0, 0]).handle, 0);
    let images =
        Set2 { nearest: gpu.sampler(), pair: &pair(gpu, [5, 6]), images: &[image(gpu, 7); 3] };
    let (pipeline, pool) = (
        create_pipeline(device, Options::default()).unwrap(),
        pool(gpu, &[pushed::set2::POOL_SIZES]),
    );
    let set = pipeline.set_layout().create_set(device, pool, &images.writes()).unwrap();
    gpu.run(|commands| {
        pipeline.bind(device, commands);
        pipeline.push_set(
            &loader,
            commands,
            &Set0 { pick, result: BufferRange::whole(result.handle) }.writes(),
        );
        pipeline.bind_set(device, commands, set, &[]);
        device.cmd_dispatch(commands, 1, 1, 1);
    });
    assert_eq!(floats(&result), [7.0, 5.0, 6.0, 2.0]);
    pipeline.destroy(device);
}

unsafe fn from_a_buffer(gpu: &Gpu) {
    use buffered::for_ash::*;
    let (device, result) = (&gpu.device, gpu.buffer(16));
    let buffers =
        DescriptorBuffers::new(&gpu.adapter.instance, gpu.adapter.physical, device, false);
    let pipeline = create_pipeline(device, Options::default()).unwrap();
    let (first, second) = (pipeline.set_layout::<Set0Type>(), pipeline.set_layout::<Set2Type>());
    let (offset, usage) = (buffers.stride(first), first.buffer_usage() | second.buffer_usage());
    let home = gpu.buffer_for((offset + buffers.stride(second)) as usize, usage);
    let pick = AddressRange::new(gpu.upload(&[5_u32, 0, 0, 0]).address);
    buffers.write(
        first,
        home.bytes,
        &Set0 { pick, result: AddressRange::new(result.address) }.writes(),
    );
    let images = Set2 { nearest: gpu.sampler(), pair: &pair(gpu, [8, 9]), images: &[] };
    buffers.write(second, &mut home.bytes[offset as usize..], &images.writes());
    buffers.write(
        second,
        &mut home.bytes[offset as usize..],
        &[Set2::IMAGES.element(5, image(gpu, 10))],
    );
    gpu.run(|commands| {
        let info = vk::DescriptorBufferBindingInfoEXT::default().address(home.address).usage(usage);
        buffers.loader.cmd_bind_descriptor_buffers(commands, &[info]);
        pipeline.bind(device, commands);
        pipeline.bind_set_in_buffer(&buffers, commands, first, 0, 0);
        pipeline.bind_set_in_buffer(&buffers, commands, second, 0, offset);
        device.cmd_dispatch(commands, 1, 1, 1);
    });
    assert_eq!(floats(&result), [10.0, 8.0, 9.0, 5.0]);
    pipeline.destroy(device);
}

unsafe fn from_slangs_heap(gpu: &Gpu) {
    use heap::for_ash::*;
    let kinds = SET0_BINDINGS.map(|own| (own.descriptor_type, own.descriptor_count));
    assert_eq!(kinds, [(vk::DescriptorType::SAMPLER, 100), (vk::DescriptorType::MUTABLE_EXT, 100)]);
    let (device, result) = (&gpu.device, gpu.buffer(4));
    let writes = [
        Set0::STORAGE_BUFFERS.element(7, BufferRange::whole(result.handle)),
        Set0::SAMPLED_IMAGES.element(99, image(gpu, 11)),
        Set0::SAMPLERS.element(3, gpu.sampler()),
    ];
    let (pipeline, pool) = (
        create_pipeline(device, Options::default()).unwrap(),
        pool(gpu, &[heap::set0::POOL_SIZES]),
    );
    let set = pipeline.set_layout().create_set(device, pool, &writes).unwrap();
    gpu.run(|commands| {
        pipeline.bind(device, commands);
        pipeline.bind_set(device, commands, set, &[]);
        let handles = heap::Handles {
            result: support::StorageBufferHandle::new(7),
            image: support::SampledImageHandle::new(99),
            how: support::SamplerHandle::new(3),
        };
        heap::HANDLES.push(device, commands, pipeline.layout, &handles);
        device.cmd_dispatch(commands, 1, 1, 1);
    });
    assert_eq!(floats(&result), [11.0]);
    pipeline.destroy(device);
}

/// Destroying a pipeline leaves the shared layout alone.
unsafe fn one_set_for_two_pipelines(gpu: &Gpu) {
    use {sets::frame::for_ash as frame, share_one_set::*};
    let device = &gpu.device;
    let layout = frame::create_layout(device).unwrap();
    bake::for_ash::create_pipeline(device, layout, Options::default()).unwrap().destroy(device);
    let resources = blur::for_ash::Set0 { frame: BufferRange::new(gpu.buffer(16).handle, 0) };
    let set: frame::Set =
        layout.create_set(device, pool(gpu, &[frame::POOL_SIZES]), &resources.writes()).unwrap();
    let pipeline = blur::for_ash::create_pipeline(device, layout, Options::default()).unwrap();
    gpu.run(|commands| pipeline.bind_set(device, commands, set, &[]));
    pipeline.destroy(device);
    layout.destroy(device);
}

/// Also wider stages, and code that is handed in.
unsafe fn workgroups_follow_the_specialized_size(gpu: &Gpu) {
    use count::for_ash::*;
    let constants = count::Specialization { workgroup_size_x: 64 };
    assert_eq!(count::specialized_workgroups_for(&constants, [100, 1, 1]), [2, 1, 1]);
    assert_eq!(SET0_BINDINGS[0].stage_flags, vk::ShaderStageFlags::ALL);
    assert_eq!(
        PUSH_CONSTANT_RANGES[0].stage_flags,
        vk::ShaderStageFlags::COMPUTE | vk::ShaderStageFlags::VERTEX
    );
    let (device, result, words) = (&gpu.device, gpu.buffer(4), count::SPIRV.to_vec());
    let modules = [&words[..]];
    let options = Options::default().specialization(constants).code(Code::Modules(&modules));
    let (pipeline, pool) =
        (create_pipeline(device, options).unwrap(), pool(gpu, &[count::set0::POOL_SIZES]));
    let write = Set0::RESULT.write(BufferRange::whole(result.handle));
    let set = pipeline.set_layout().create_set(device, pool, &[write]).unwrap();
    gpu.run(|commands| {
        pipeline.bind(device, commands);
        pipeline.bind_set(device, commands, set, &[]);
        count::STEP.push(device, commands, pipeline.layout, &count::Step { by: 1 });
        device.cmd_dispatch(commands, pipeline.workgroups_for([100, 1, 1])[0], 1, 1);
    });
    assert_eq!(result.bytes[0], 128);
    pipeline.destroy(device);
}

unsafe fn the_app_chooses_a_length(gpu: &Gpu) {
    use taps::for_ash::*;
    let device = &gpu.device;
    let result = gpu.buffer(4);
    // The header, and then more elements than the shader's default.
    let kernel = gpu.upload(&[[10.0_f32; 4], [1.0; 4], [2.0; 4], [3.0; 4], [4.0; 4], [5.0; 4]]);
    assert_eq!(taps::KERNEL.size_for(5), Some(kernel.bytes.len()));
    let options = Options::default().specialization(taps::Specialization { taps: 5 });
    let pipeline = create_pipeline(device, options).unwrap();
    let writes = [
        Set0::KERNEL.write(BufferRange::with_tail(kernel.handle, 0, 5)),
        Set0::RESULT.write(BufferRange::whole(result.handle)),
    ];
    let pool = pool(gpu, &[taps::set0::POOL_SIZES]);
    let set = pipeline.set_layout().create_set(device, pool, &writes).unwrap();
    gpu.run(|commands| {
        pipeline.bind(device, commands);
        pipeline.bind_set(device, commands, set, &[]);
        device.cmd_dispatch(commands, 1, 1, 1);
    });
    assert_eq!(floats(&result), [150.0]);
    pipeline.destroy(device);
}

unsafe fn a_default_is_what_the_shader_constructs(gpu: &Gpu) {
    use tone::for_ash::*;
    let device = &gpu.device;
    let result = gpu.buffer(16);
    let pipeline = create_pipeline(device, Options::default()).unwrap();
    let writes = [
        Set0::TONE.write(BufferRange::new(gpu.upload(&[tone::Tone::default()]).handle, 0)),
        Set0::AGREES.write(BufferRange::whole(result.handle)),
    ];
    let pool = pool(gpu, &[tone::set0::POOL_SIZES]);
    let set = pipeline.set_layout().create_set(device, pool, &writes).unwrap();
    gpu.run(|commands| {
        pipeline.bind(device, commands);
        pipeline.bind_set(device, commands, set, &[]);
        device.cmd_dispatch(commands, 1, 1, 1);
    });
    assert_eq!(floats(&result), [1.0; 4]);
    pipeline.destroy(device);
}

unsafe fn each_stage_gets_its_own_constants(gpu: &Gpu) {
    use two::{for_ash::*, frag, vert};
    let (device, target) = (&gpu.device, Target::new(gpu, [1, 1]));
    let draw = |pipeline| {
        target.draw([0.0; 4], |commands| {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            device.cmd_draw(commands, 3, 1, 0, 0);
        })[0]
    };
    let both = Specializations {
        vert: vert::Specialization { count: 9 },
        frag: frag::Specialization { gain: 0.2 },
    };
    let state = GraphicsState::render_pass(target.pass, 0, 1);
    let whole = create_pipeline(device, &state, Options::default().specialization(both)).unwrap();
    assert_eq!(draw(whole.handle), [9, 51, 0, 255]);

    let (modules, data) =
        (gpu.keep(create_shader_modules(device)), (both.vert.data(), both.frag.data()));
    let infos =
        (vert::for_ash::specialization_info(&data.0), frag::for_ash::specialization_info(&data.1));
    let from = |stages: [_; 2]| draw(target.pipeline(&stages, &Default::default(), whole.layout));
    assert_eq!(
        from(specialized_stages(&modules, [Some(&infos.0), Some(&infos.1)])),
        [9, 51, 0, 255]
    );
    assert_eq!(from(stages(&modules, Some(&infos.1))), [4, 51, 0, 255]);
    whole.destroy(device);
}

/// The validation layer compares each view with the shader's declaration.
unsafe fn images_are_made_from_their_bindings(gpu: &Gpu) {
    use images::{for_ash::*, *};
    use support::{AnyFormat, ImageBinding, SampleType};
    use vk::{Format, ImageAspectFlags as Aspect};
    let (device, result) = (&gpu.device, gpu.buffer(16));
    let (layout, no_more) = (vk::ImageLayout::GENERAL, vk::ImageUsageFlags::empty());
    let sampled = |binding: ImageBinding<AnyFormat>, size, format, aspects| {
        let info = binding.image_info(size, format, no_more);
        let image = gpu.image_from(&info, |image, info| binding.view_info(image, info));
        gpu.make_general(image.handle, aspects);
        Image { view: image.view, layout }
    };
    let (color, depth) = (Format::R8G8B8A8_UNORM, Format::D32_SFLOAT_S8_UINT);
    let shadows = sampled(SHADOWS, [1, 1, 5], depth, Aspect::DEPTH | Aspect::STENCIL).view;
    let resources = Set0 {
        result: BufferRange::whole(result.handle),
        rows: sampled(ROWS, [4, 1, 2], color, Aspect::COLOR),
        volume: sampled(VOLUME, [1, 1, 3], Format::R8_SINT, Aspect::COLOR),
        sky: sampled(SKY, [7, 7, 1], color, Aspect::COLOR),
        probes: sampled(PROBES, [1, 1, 12], color, Aspect::COLOR),
        edges: sampled(EDGES, [1, 1, 1], color, Aspect::COLOR),
        shadows: CombinedImageSampler { view: shadows, layout, sampler: gpu.sampler() },
        stencil: sampled(STENCIL, [9, 1, 1], depth, Aspect::DEPTH | Aspect::STENCIL),
    };
    let types = [SKY, SHADOWS, VOLUME, STENCIL].map(|binding| binding.image.sample_type);
    assert_eq!(types, [SampleType::Float, SampleType::Depth, SampleType::Sint, SampleType::Uint]);
    assert_eq!(OF_RGBA16F.format().to_vk(), Format::R16G16B16A16_SFLOAT);

    let pipeline = create_pipeline(device, Options::default()).unwrap();
    let pool = pool(gpu, &[set0::POOL_SIZES, set1::POOL_SIZES]);
    let first = pipeline.set_layout().create_set(device, pool, &resources.writes()).unwrap();
    let second = pipeline.set_layout::<Set1Type>().create_set(device, pool, &[]).unwrap();
    for binding in set1::BINDINGS {
        let mut storage = OF_R32F;
        storage.image = binding.image.unwrap();
        let info = storage.image_info([1; 3], no_more);
        let image = gpu.image_from(&info, |image, info| storage.view_info(image, info));
        gpu.make_general(image.handle, Aspect::COLOR);
        let infos =
            [vk::DescriptorImageInfo::default().image_view(image.view).image_layout(layout)];
        let write = vk::WriteDescriptorSet::default()
            .dst_set(second.handle)
            .dst_binding(binding.binding)
            .descriptor_type(binding.kind.to_vk());
        device.update_descriptor_sets(&[write.image_info(&infos)], &[]);
    }
    gpu.run(|commands| {
        pipeline.bind(device, commands);
        pipeline.bind_set(device, commands, first, &[]);
        pipeline.bind_set(device, commands, second, &[]);
        device.cmd_dispatch(commands, 1, 1, 1);
    });
    assert_eq!(bytemuck::cast_slice::<_, u32>(result.bytes), [32, 27, 54, 9]);
    pipeline.destroy(device);
}

/// A set outlives the pipeline that it was made for, as long as one on the same layouts is left.
unsafe fn pipelines_on_one_layout(gpu: &Gpu) {
    use count::for_ash::*;
    let (device, result) = (&gpu.device, gpu.buffer(4));
    let sized = |workgroup_size_x| {
        Options::default().specialization(count::Specialization { workgroup_size_x })
    };
    let first = create_pipeline(device, sized(2)).unwrap();
    let pool = pool(gpu, &[count::set0::POOL_SIZES]);
    let set = first.set_layout().create_set(device, pool, &[]).unwrap();
    let invocations = |pipeline: &Pipeline| {
        let before = result.bytes[0];
        set.update(device, &[Set0::RESULT.write(BufferRange::whole(result.handle))]);
        gpu.run(|commands| {
            pipeline.bind(device, commands);
            pipeline.bind_set(device, commands, set, &[]);
            count::STEP.push(device, commands, pipeline.layout, &count::Step { by: 1 });
            device.cmd_dispatch(commands, pipeline.workgroups_for([4, 1, 1])[0], 1, 1);
        });
        std::ptr::read_volatile(&result.bytes[0]) - before
    };
    let mut second = first.create_another(device, (), sized(3)).unwrap();
    assert_eq!(invocations(&first), 4);
    first.destroy(device);
    assert_eq!(invocations(&second), 6);
    second.recreate(device, (), sized(7)).unwrap();
    assert_eq!(invocations(&second), 7);
    let refusing = hooked(gpu, |table| table.create_compute_pipelines = no_pipeline);
    assert!(second.recreate(&refusing, (), sized(9)).is_err());
    assert_eq!(invocations(&second), 7);
    second.destroy(device);
}

/// The shader writes only the first of two attachments.
unsafe fn the_default_state_is_valid(gpu: &Gpu) {
    let (colors, depth) = ([vk::Format::R8G8B8A8_UNORM; 2], vk::Format::D32_SFLOAT_S8_UINT);
    let formats = |depth| {
        let rendering = GraphicsState::rendering(&[], depth).rendering;
        [rendering.depth_attachment_format, rendering.stencil_attachment_format]
    };
    assert_eq!(formats(depth), [depth; 2]);
    assert_eq!(formats(vk::Format::D32_SFLOAT), [vk::Format::D32_SFLOAT, vk::Format::UNDEFINED]);
    assert_eq!(formats(vk::Format::S8_UINT), [vk::Format::UNDEFINED, vk::Format::S8_UINT]);
    let base = GraphicsState::rendering(&colors, depth);
    let mut pipeline =
        two::for_ash::create_pipeline(&gpu.device, &base, Options::default()).unwrap();
    let state = GraphicsState { dynamic: &[vk::DynamicState::STENCIL_REFERENCE], ..base };
    pipeline.recreate(&gpu.device, &state, Options::default()).unwrap();
    pipeline.destroy(&gpu.device);
}

unsafe extern "system" fn only_the_subset(
    _: vk::PhysicalDevice,
    _: *const std::ffi::c_char,
    count: *mut u32,
    extensions: *mut vk::ExtensionProperties,
) -> vk::Result {
    count.write(1);
    if !extensions.is_null() {
        let subset =
            vk::ExtensionProperties::default().extension_name(c"VK_KHR_portability_subset");
        extensions.write(subset.unwrap());
    }
    vk::Result::SUCCESS
}

unsafe fn a_portability_subset_is_enabled(Adapter { instance, physical, .. }: &Adapter) {
    let mut table = instance.fp_v1_0().clone();
    table.enumerate_device_extension_properties = only_the_subset;
    let (first, third) = (instance.fp_v1_1().clone(), instance.fp_v1_3().clone());
    let portable = ash::Instance::from_parts_1_3(instance.handle(), table, first, third);
    let enabled = Requirements::of_version(vk::API_VERSION_1_0).enable(&portable, *physical);
    assert_eq!(enabled.extensions, [c"VK_KHR_portability_subset"]);
}

/// A function of the device that fails from its call with this number on.
macro_rules! failing {
    ($gpu:expr, $name:ident, $info:ident, $handle:ident, $from:literal) => {{
        unsafe extern "system" fn create(
            device: vk::Device,
            info: *const vk::$info<'_>,
            allocator: *const vk::AllocationCallbacks<'_>,
            made: *mut vk::$handle,
        ) -> vk::Result {
            match CALLS.fetch_add(1, Relaxed) + 1 {
                ..$from => unsafe { (REAL.get().unwrap().$name)(device, info, allocator, made) },
                _ => vk::Result::ERROR_OUT_OF_HOST_MEMORY,
            }
        }
        hooked($gpu, |table| table.$name = create)
    }};
}

unsafe extern "system" fn no_pipeline(
    _: vk::Device,
    _: vk::PipelineCache,
    _: u32,
    _: *const vk::ComputePipelineCreateInfo<'_>,
    _: *const vk::AllocationCallbacks<'_>,
    made: *mut vk::Pipeline,
) -> vk::Result {
    unsafe { made.write(vk::Pipeline::null()) };
    vk::Result::ERROR_OUT_OF_HOST_MEMORY
}

/// The validation layer names whatever outlives the device.
unsafe fn a_failure_leaks_nothing(gpu: &Gpu) {
    let expected = Some(vk::Result::ERROR_OUT_OF_HOST_MEMORY);
    let fail = |device| {
        assert_eq!(pushed::for_ash::create_pipeline(&device, Options::default()).err(), expected)
    };
    fail(failing!(
        gpu,
        create_descriptor_set_layout,
        DescriptorSetLayoutCreateInfo,
        DescriptorSetLayout,
        3
    ));
    fail(failing!(gpu, create_pipeline_layout, PipelineLayoutCreateInfo, PipelineLayout, 1));
    fail(hooked(gpu, |table| table.create_compute_pipelines = no_pipeline));
    let device = failing!(gpu, create_shader_module, ShaderModuleCreateInfo, ShaderModule, 2);
    let state = GraphicsState::render_pass(vk::RenderPass::null(), 0, 1);
    assert_eq!(two::for_ash::create_pipeline(&device, &state, Options::default()).err(), expected);
}

fn main() {
    let needed = REQUIREMENTS.and(&Requirements::DYNAMIC_RENDERING);
    let adapter = Adapter::new(true, needed.version()).unwrap();
    unsafe {
        a_portability_subset_is_enabled(&adapter);
        assert_eq!(needed.missing(&adapter.instance, adapter.physical).unwrap(), [""; 0]);
        let mut enabled = needed.enable(&adapter.instance, adapter.physical);
        // The app chains three structs that the shaders need too.
        let lines = vk::PhysicalDeviceFeatures::default().fill_mode_non_solid(true);
        let mut core = vk::PhysicalDeviceFeatures2::default().features(lines);
        let mut later = vk::PhysicalDeviceVulkan12Features::default().timeline_semaphore(true);
        let mut buffers = vk::PhysicalDeviceDescriptorBufferFeaturesEXT::default();
        let info = vk::DeviceCreateInfo::default().push_next(&mut core).push_next(&mut later);
        let gpu = Gpu::open(adapter, enabled.apply(info.push_next(&mut buffers))).unwrap();
        assert_eq!([core.features.fill_mode_non_solid, core.features.independent_blend], [1, 1]);
        assert_eq!([later.timeline_semaphore, later.buffer_device_address], [1, 1]);
        assert_eq!([buffers.descriptor_buffer, buffers.descriptor_buffer_capture_replay], [1, 0]);
        from_a_pool(&gpu);
        by_pushing(&gpu);
        from_a_buffer(&gpu);
        from_slangs_heap(&gpu);
        one_set_for_two_pipelines(&gpu);
        workgroups_follow_the_specialized_size(&gpu);
        the_app_chooses_a_length(&gpu);
        a_default_is_what_the_shader_constructs(&gpu);
        each_stage_gets_its_own_constants(&gpu);
        images_are_made_from_their_bindings(&gpu);
        pipelines_on_one_layout(&gpu);
        the_default_state_is_valid(&gpu);
        a_failure_leaks_nothing(&gpu);
        assert_eq!(gpu.finish(), Vec::<String>::new());
    }
}
