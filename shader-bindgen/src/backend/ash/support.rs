use super::super::support::{self, Binding, PoolSizes, PushConstant, Stage, Tail};
use ::ash::{Device, prelude::VkResult, vk};
use ::core::marker::PhantomData;

/// A part of a buffer that holds a `T`.
pub struct BufferRange<T: ?Sized> {
    info: vk::DescriptorBufferInfo,
    contents: PhantomData<fn(&T)>,
}

impl<T: ?Sized> BufferRange<T> {
    /// `size` bytes from `offset` on.
    pub const fn from_bytes(buffer: vk::Buffer, offset: u64, size: u64) -> Self {
        Self {
            info: vk::DescriptorBufferInfo { buffer, offset, range: size },
            contents: PhantomData,
        }
    }

    /// The whole buffer.
    pub const fn whole(buffer: vk::Buffer) -> Self {
        Self::from_bytes(buffer, 0, vk::WHOLE_SIZE)
    }

    /// The range as Vulkan takes it.
    pub const fn info(self) -> vk::DescriptorBufferInfo {
        self.info
    }
}

impl<T> BufferRange<T> {
    /// One `T` at `offset`.
    pub const fn new(buffer: vk::Buffer, offset: u64) -> Self {
        Self::from_bytes(buffer, offset, size_of::<T>() as u64)
    }
}

impl<E> BufferRange<[E]> {
    /// `len` elements at `offset`.
    pub const fn slice(buffer: vk::Buffer, offset: u64, len: u32) -> Self {
        Self::from_bytes(buffer, offset, size_of::<E>() as u64 * len as u64)
    }
}

impl<H, E> BufferRange<Tail<H, E>> {
    /// A header and `len` elements at `offset`.
    pub const fn with_tail(buffer: vk::Buffer, offset: u64, len: u32) -> Self {
        Self::from_bytes(buffer, offset, size_of::<H>() as u64 + size_of::<E>() as u64 * len as u64)
    }
}

impl<T: ?Sized> Clone for BufferRange<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for BufferRange<T> {}

impl<T: ?Sized> ::core::fmt::Debug for BufferRange<T> {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        let vk::DescriptorBufferInfo { buffer, offset, range } = &self.info;
        support::debug(f, "BufferRange", &[("buffer", buffer), ("offset", offset), ("size", range)])
    }
}

/// An image for a sampled-image, storage-image or input-attachment binding.
#[derive(Clone, Copy, Debug)]
pub struct Image {
    /// The view.
    pub view: vk::ImageView,
    /// The layout that it will be in.
    pub layout: vk::ImageLayout,
}

/// An image and its sampler.
#[derive(Clone, Copy, Debug)]
pub struct CombinedImageSampler {
    /// The view.
    pub view: vk::ImageView,
    /// The layout that it will be in.
    pub layout: vk::ImageLayout,
    /// The sampler.
    pub sampler: vk::Sampler,
}

/// What a binding can be given.
pub(in super::super) trait Descriptor: Copy {
    type Info: Copy + Default;
    fn info(self) -> Self::Info;
    unsafe fn update(device: &Device, write: vk::WriteDescriptorSet<'_>, infos: &[Self::Info]);
}

macro_rules! descriptor {
    ([$($generics:tt)*] $ty:ty, $info:ty, $attach:ident, |$this:ident| $convert:expr) => {
        impl<$($generics)*> Descriptor for $ty {
            type Info = $info;

            fn info(self) -> $info {
                let $this = self;
                $convert
            }

            unsafe fn update(device: &Device, write: vk::WriteDescriptorSet<'_>, infos: &[$info]) {
                unsafe { device.update_descriptor_sets(&[write.$attach(infos)], &[]) }
            }
        }
    };
}

descriptor!([T: ?Sized] BufferRange<T>, vk::DescriptorBufferInfo, buffer_info, |range| range.info);
descriptor!([] vk::BufferView, vk::BufferView, texel_buffer_view, |view| view);
descriptor!([] vk::Sampler, vk::DescriptorImageInfo, image_info, |sampler| {
    vk::DescriptorImageInfo::default().sampler(sampler)
});
descriptor!([] Image, vk::DescriptorImageInfo, image_info, |image| {
    vk::DescriptorImageInfo::default().image_view(image.view).image_layout(image.layout)
});
descriptor!([] CombinedImageSampler, vk::DescriptorImageInfo, image_info, |both| {
    Image { view: both.view, layout: both.layout }.info().sampler(both.sampler)
});

impl Descriptor for vk::AccelerationStructureKHR {
    type Info = Self;

    fn info(self) -> Self {
        self
    }

    unsafe fn update(device: &Device, write: vk::WriteDescriptorSet<'_>, infos: &[Self]) {
        let mut structures = vk::WriteDescriptorSetAccelerationStructureKHR::default()
            .acceleration_structures(infos);
        let write = write.descriptor_count(infos.len() as u32).push_next(&mut structures);
        unsafe { device.update_descriptor_sets(&[write], &[]) }
    }
}

/// Writes elements `first..` of a binding, a few at a time so that nothing is allocated.
pub(in super::super) unsafe fn write<D: Descriptor>(
    device: &Device,
    set: vk::DescriptorSet,
    at: Binding,
    first: u32,
    descriptors: &[D],
) {
    const BATCH: usize = 32;
    let fits = u64::from(first) + descriptors.len() as u64 <= at.count.into();
    assert!(fits, "binding {} has only {} descriptors", at.binding, at.count);
    for (index, batch) in descriptors.chunks(BATCH).enumerate() {
        let mut infos = [D::Info::default(); BATCH];
        infos.iter_mut().zip(batch).for_each(|(info, descriptor)| *info = descriptor.info());
        let write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(at.binding)
            .dst_array_element(first + (index * BATCH) as u32)
            .descriptor_type(at.kind.to_vk());
        unsafe { D::update(device, write, &infos[..batch.len()]) };
    }
}

impl support::Stages {
    /// As ash's type.
    pub const fn to_vk(self) -> vk::ShaderStageFlags {
        vk::ShaderStageFlags::from_raw(self.bits())
    }
}

impl support::DescriptorKind {
    /// As ash's type.
    pub const fn to_vk(self) -> vk::DescriptorType {
        vk::DescriptorType::from_raw(self.raw())
    }
}

impl support::Format {
    /// As ash's type.
    pub const fn to_vk(self) -> vk::Format {
        vk::Format::from_raw(self.raw())
    }
}

impl<T: ::bytemuck::Pod> PushConstant<T> {
    /// Records `vkCmdPushConstants` with this block's stages and offset.
    ///
    /// # Safety
    ///
    /// As [`Device::cmd_push_constants`].
    pub unsafe fn push(
        self,
        device: &Device,
        commands: vk::CommandBuffer,
        layout: vk::PipelineLayout,
        value: &T,
    ) {
        let (stages, bytes) = (self.stages.to_vk(), ::bytemuck::bytes_of(value));
        unsafe { device.cmd_push_constants(commands, layout, stages, self.offset, bytes) }
    }
}

impl PoolSizes {
    /// Creates a descriptor pool of this size.
    ///
    /// # Safety
    ///
    /// As [`Device::create_descriptor_pool`].
    ///
    /// # Errors
    ///
    /// The driver's.
    pub unsafe fn create_pool(
        &self,
        device: &Device,
        flags: vk::DescriptorPoolCreateFlags,
    ) -> VkResult<vk::DescriptorPool> {
        let sizes = pool_sizes::<{ Self::KINDS }>(&self.sizes);
        let info = vk::DescriptorPoolCreateInfo::default()
            .flags(flags)
            .max_sets(self.max_sets)
            .pool_sizes(&sizes[..self.len]);
        unsafe { device.create_descriptor_pool(&info, None) }
    }
}

/// Defines a `const fn` from a slice of ours to an array of ash's.
macro_rules! convert {
    ($name:ident($item:ident: $from:ty) -> $to:ty { $($fields:tt)* }) => {
        pub(in super::super) const fn $name<const N: usize>(items: &[$from]) -> [$to; N] {
            type To = $to;
            // SAFETY: these structs hold only numbers and raw pointers.
            let (mut converted, mut index) = (unsafe { ::core::mem::zeroed::<[To; N]>() }, 0);
            while index < N {
                let $item = items[index];
                converted[index] = To { $($fields)* };
                index += 1;
            }
            converted
        }
    };
}

convert!(layout_bindings(at: Binding) -> vk::DescriptorSetLayoutBinding<'static> {
    binding: at.binding,
    descriptor_type: at.kind.to_vk(),
    descriptor_count: at.count,
    stage_flags: at.stages.to_vk(),
    p_immutable_samplers: ::core::ptr::null(),
    _marker: PhantomData,
});
convert!(pool_sizes(size: support::PoolSize) -> vk::DescriptorPoolSize {
    ty: size.kind.to_vk(),
    descriptor_count: size.count,
});
convert!(push_constant_ranges(range: support::PushConstantRange) -> vk::PushConstantRange {
    stage_flags: range.stages.to_vk(),
    offset: range.offset,
    size: range.size,
});
convert!(map_entries(entry: support::SpecializationEntry) -> vk::SpecializationMapEntry {
    constant_id: entry.id,
    offset: entry.offset,
    size: entry.size as usize,
});
convert!(vertex_bindings(buffer: support::VertexBuffer) -> vk::VertexInputBindingDescription {
    binding: buffer.binding,
    stride: buffer.stride,
    input_rate: vk::VertexInputRate::from_raw(buffer.per_instance as i32),
});

pub(in super::super) const fn vertex_attributes<const N: usize>(
    buffers: &[support::VertexBuffer],
) -> [vk::VertexInputAttributeDescription; N] {
    type Attribute = vk::VertexInputAttributeDescription;
    let unset = Attribute { location: 0, binding: 0, format: vk::Format::UNDEFINED, offset: 0 };
    let (mut all, mut count, mut buffer, mut index) = ([unset; N], 0, 0, 0);
    while count < N {
        let support::VertexBuffer { binding, attributes, .. } = buffers[buffer];
        if index == attributes.len() {
            (buffer, index) = (buffer + 1, 0);
            continue;
        }
        let support::VertexAttribute { location, format, offset, .. } = attributes[index];
        all[count] = Attribute { location, binding, format: format.to_vk(), offset };
        (count, index) = (count + 1, index + 1);
    }
    all
}

/// Creates `N` objects, or destroys those made and returns the error.
fn create_all<T: Copy + Default, const N: usize>(
    create: impl Fn(usize) -> VkResult<T>,
    destroy: impl Fn(T),
) -> VkResult<[T; N]> {
    let mut all = [T::default(); N];
    for index in 0..N {
        all[index] =
            create(index).inspect_err(|_| all[..index].iter().for_each(|made| destroy(*made)))?;
    }
    Ok(all)
}

pub(in super::super) unsafe fn create_set_layouts<const N: usize>(
    device: &Device,
    sets: [(&[vk::DescriptorSetLayoutBinding<'_>], &[vk::DescriptorBindingFlags]); N],
) -> VkResult<[vk::DescriptorSetLayout; N]> {
    let create = |index: usize| {
        let (bindings, flags) = sets[index];
        let mut with_flags =
            vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(flags);
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
        let info = if flags.is_empty() { info } else { info.push_next(&mut with_flags) };
        unsafe { device.create_descriptor_set_layout(&info, None) }
    };
    create_all(create, |layout| unsafe { device.destroy_descriptor_set_layout(layout, None) })
}

pub(in super::super) unsafe fn create_pipeline_layout(
    device: &Device,
    set_layouts: &[vk::DescriptorSetLayout],
    ranges: &[vk::PushConstantRange],
) -> VkResult<vk::PipelineLayout> {
    let info = vk::PipelineLayoutCreateInfo::default().set_layouts(set_layouts);
    unsafe { device.create_pipeline_layout(&info.push_constant_ranges(ranges), None) }
}

pub(in super::super) unsafe fn create_shader_modules<const N: usize>(
    device: &Device,
    stages: &[Stage],
) -> VkResult<[vk::ShaderModule; N]> {
    let create = |index: usize| {
        let info = vk::ShaderModuleCreateInfo::default().code(stages[index].code);
        unsafe { device.create_shader_module(&info, None) }
    };
    create_all(create, |module| unsafe { device.destroy_shader_module(module, None) })
}

pub(in super::super) fn stages<'a, const N: usize>(
    stages: &[Stage],
    modules: &[vk::ShaderModule; N],
    specialization: Option<&'a vk::SpecializationInfo<'a>>,
) -> [vk::PipelineShaderStageCreateInfo<'a>; N] {
    ::core::array::from_fn(|index| {
        let Stage { stage, entry_point, .. } = stages[index];
        let info = vk::PipelineShaderStageCreateInfo::default().stage(stage.to_vk());
        let info = info.module(modules[index]).name(entry_point);
        specialization.map_or(info, |values| info.specialization_info(values))
    })
}

type Group = vk::RayTracingShaderGroupCreateInfoKHR<'static>;

pub(in super::super) const fn general_group(stage: u32) -> Group {
    let unused = vk::SHADER_UNUSED_KHR;
    let group = hit_group(unused, unused, unused);
    Group { ty: vk::RayTracingShaderGroupTypeKHR::GENERAL, general_shader: stage, ..group }
}

pub(in super::super) const fn hit_group(
    closest_hit: u32,
    any_hit: u32,
    intersection: u32,
) -> Group {
    Group {
        s_type: vk::StructureType::RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
        p_next: ::core::ptr::null(),
        ty: match intersection {
            vk::SHADER_UNUSED_KHR => vk::RayTracingShaderGroupTypeKHR::TRIANGLES_HIT_GROUP,
            _ => vk::RayTracingShaderGroupTypeKHR::PROCEDURAL_HIT_GROUP,
        },
        general_shader: vk::SHADER_UNUSED_KHR,
        closest_hit_shader: closest_hit,
        any_hit_shader: any_hit,
        intersection_shader: intersection,
        p_shader_group_capture_replay_handle: ::core::ptr::null(),
        _marker: PhantomData,
    }
}
