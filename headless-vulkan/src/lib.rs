//! A Vulkan device without a window, for the example and the tests. It knows nothing of shaders.
//!
//! Everything is kept until the [`Gpu`] goes, every submission is waited for, and driver errors
//! panic: right for a short program, and not for an engine.

mod acceleration;
mod adapter;
mod canvas;
mod memory;
mod target;

pub use acceleration::{Geometry, Instance};
pub use adapter::Adapter;
pub use canvas::Canvas;
pub use memory::{Buffer, Image};
pub use target::Target;

use ash::{Device, khr, vk};
use std::{cell::RefCell, ffi::CStr};

/// A handle that the [`Gpu`] can destroy.
pub trait Owned: Copy + 'static {
    /// # Safety
    ///
    /// The device made it, and no longer uses it.
    unsafe fn destroy(self, device: &Device);
}

macro_rules! owned {
    ($($handle:ident $destroy:ident)*) => {$(
        impl Owned for vk::$handle {
            unsafe fn destroy(self, device: &Device) {
                unsafe { device.$destroy(self, None) }
            }
        }
    )*};
}

owned! {
    Buffer destroy_buffer
    CommandPool destroy_command_pool
    DescriptorPool destroy_descriptor_pool
    DescriptorSetLayout destroy_descriptor_set_layout
    DeviceMemory free_memory
    Framebuffer destroy_framebuffer
    Image destroy_image
    ImageView destroy_image_view
    Pipeline destroy_pipeline
    PipelineLayout destroy_pipeline_layout
    RenderPass destroy_render_pass
    Sampler destroy_sampler
    ShaderModule destroy_shader_module
}

impl<T: Owned, const N: usize> Owned for [T; N] {
    unsafe fn destroy(self, device: &Device) {
        self.into_iter().for_each(|handle| unsafe { handle.destroy(device) });
    }
}

type Cleanup = Box<dyn FnOnce(&Device)>;

/// A device with one queue.
pub struct Gpu {
    pub device: Device,
    pub name: String,
    pub limits: vk::PhysicalDeviceLimits,
    /// Those that are enabled.
    pub features: vk::PhysicalDeviceVulkan12Features<'static>,
    /// What its extensions add to the usage of every buffer.
    buffer_usage: vk::BufferUsageFlags,
    memory: vk::PhysicalDeviceMemoryProperties,
    cleanup: RefCell<Vec<Cleanup>>,
    pub adapter: Adapter,
}

impl Gpu {
    /// A Vulkan 1.2 device with all its core features.
    pub fn new(validate: bool) -> Result<Self, String> {
        let adapter = Adapter::new(validate, vk::API_VERSION_1_2)?;
        let mut features_1_1 = vk::PhysicalDeviceVulkan11Features::default();
        let mut features_1_2 = vk::PhysicalDeviceVulkan12Features::default();
        let mut all = vk::PhysicalDeviceFeatures2::default()
            .push_next(&mut features_1_1)
            .push_next(&mut features_1_2);
        // SAFETY: the features are the device's own.
        unsafe {
            adapter.instance.get_physical_device_features2(adapter.physical, &mut all);
            let offered = adapter.instance.enumerate_device_extension_properties(adapter.physical);
            let subset = [khr::portability_subset::NAME.as_ptr()];
            let mut info = vk::DeviceCreateInfo::default().push_next(&mut all);
            if adapter::lists(&offered.unwrap_or_default(), khr::portability_subset::NAME) {
                info = info.enabled_extension_names(&subset);
            }
            Self::open(adapter, info)
        }
    }

    /// A device with the extensions and features of `info`.
    ///
    /// # Safety
    ///
    /// `info` is valid for the adapter, but for its queues.
    pub unsafe fn open(adapter: Adapter, info: vk::DeviceCreateInfo<'_>) -> Result<Self, String> {
        let Adapter { instance, physical, family, .. } = &adapter;
        let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(*family);
        let queues = [queue.queue_priorities(&[1.0])];
        unsafe {
            let device = instance.create_device(*physical, &info.queue_create_infos(&queues), None);
            let properties = instance.get_physical_device_properties(*physical);
            Ok(Self {
                device: device.map_err(|error| error.to_string())?,
                name: properties
                    .device_name_as_c_str()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into(),
                limits: properties.limits,
                features: features_in(&info),
                buffer_usage: buffer_usage_for(&info),
                memory: instance.get_physical_device_memory_properties(*physical),
                cleanup: RefCell::default(),
                adapter,
            })
        }
    }

    /// Unwraps what this device has just created, and destroys it later.
    pub fn keep<T: Owned>(&self, created: ash::prelude::VkResult<T>) -> T {
        let handle = created.expect("the driver refused");
        // SAFETY: all work is waited for before cleaning up.
        self.defer(move |device| unsafe { handle.destroy(device) });
        handle
    }

    /// Runs this before all that was kept earlier is destroyed.
    pub fn defer(&self, destroy: impl FnOnce(&Device) + 'static) {
        self.cleanup.borrow_mut().push(Box::new(destroy));
    }

    /// Destroys all that was made so far.
    pub fn clear(&mut self) {
        self.cleanup.take().into_iter().rev().for_each(|destroy| destroy(&self.device));
    }

    /// Destroys the device, and returns what the validation layer has said.
    pub fn finish(self) -> Vec<String> {
        drop(self);
        std::mem::take(&mut adapter::MESSAGES.lock().unwrap())
    }

    /// One set for each layout.
    pub fn allocate_sets(
        &self,
        pool: vk::DescriptorPool,
        layouts: &[vk::DescriptorSetLayout],
    ) -> Vec<vk::DescriptorSet> {
        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(layouts);
        // SAFETY: the handles are this device's.
        unsafe { self.device.allocate_descriptor_sets(&info) }.expect("the pool is too small")
    }

    pub fn compute_pipeline(
        &self,
        stage: vk::PipelineShaderStageCreateInfo<'_>,
        layout: vk::PipelineLayout,
    ) -> vk::Pipeline {
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        // SAFETY: the handles are this device's.
        let created = unsafe {
            self.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
        };
        self.keep(created.map(|all| all[0]).map_err(|(_, error)| error))
    }

    /// Makes all that was written so far visible to all that follows.
    pub fn barrier(&self, commands: vk::CommandBuffer) {
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(
                vk::AccessFlags::MEMORY_READ
                    | vk::AccessFlags::MEMORY_WRITE
                    | vk::AccessFlags::HOST_READ,
            );
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        let after = all | vk::PipelineStageFlags::HOST;
        // SAFETY: the buffer is recording.
        unsafe {
            self.device.cmd_pipeline_barrier(
                commands,
                all,
                after,
                vk::DependencyFlags::empty(),
                &[barrier],
                &[],
                &[],
            )
        };
    }

    /// Records commands, runs them and waits.
    pub fn run(&self, record: impl FnOnce(vk::CommandBuffer)) {
        let device = &self.device;
        // SAFETY: the command buffer is new, and used by this call alone.
        unsafe {
            let pool = self.keep(device.create_command_pool(
                &vk::CommandPoolCreateInfo::default().queue_family_index(self.adapter.family),
                None,
            ));
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let buffers = device.allocate_command_buffers(&info).unwrap();
            device
                .begin_command_buffer(buffers[0], &vk::CommandBufferBeginInfo::default())
                .unwrap();
            record(buffers[0]);
            self.barrier(buffers[0]);
            device.end_command_buffer(buffers[0]).unwrap();
            let queue = device.get_device_queue(self.adapter.family, 0);
            device
                .queue_submit(
                    queue,
                    &[vk::SubmitInfo::default().command_buffers(&buffers)],
                    vk::Fence::null(),
                )
                .unwrap();
            device.queue_wait_idle(queue).unwrap();
        }
    }
}

unsafe fn features_in(
    info: &vk::DeviceCreateInfo<'_>,
) -> vk::PhysicalDeviceVulkan12Features<'static> {
    let mut next = info.p_next.cast::<vk::BaseInStructure<'_>>();
    while let Some(own) = unsafe { next.as_ref() } {
        if own.s_type == vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_2_FEATURES {
            let p_next = std::ptr::null_mut();
            return vk::PhysicalDeviceVulkan12Features { p_next, ..unsafe { *next.cast() } };
        }
        next = own.p_next;
    }
    Default::default()
}

unsafe fn buffer_usage_for(info: &vk::DeviceCreateInfo<'_>) -> vk::BufferUsageFlags {
    type Usage = vk::BufferUsageFlags;
    let usage = |index| match unsafe { CStr::from_ptr(*info.pp_enabled_extension_names.add(index)) }
    {
        name if name == khr::ray_tracing_pipeline::NAME => Usage::SHADER_BINDING_TABLE_KHR,
        name if name == khr::acceleration_structure::NAME => {
            Usage::ACCELERATION_STRUCTURE_STORAGE_KHR
                | Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR
        }
        _ => Usage::empty(),
    };
    (0..info.enabled_extension_count as usize).map(usage).fold(Usage::empty(), |all, own| all | own)
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.clear();
        // SAFETY: all that the device made is gone.
        unsafe { self.device.destroy_device(None) };
    }
}
