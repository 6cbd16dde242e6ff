//! A Vulkan device without a window, for the example and the tests. It knows nothing of shaders.
//!
//! Everything is kept until the [`Gpu`] goes, every submission is waited for, and driver errors
//! panic: right for a short program, and not for an engine.

mod memory;
mod target;

pub use memory::{Buffer, Image};
pub use target::Target;

use ash::{Device, Entry, Instance, ext::debug_utils, vk};
use std::{
    cell::RefCell,
    ffi::{CStr, c_void},
    sync::Mutex,
};

/// What the validation layer has said, in this whole process.
static MESSAGES: Mutex<Vec<String>> = Mutex::new(Vec::new());

unsafe extern "system" fn record(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the loader passes a valid message.
    let text = unsafe { (*data).message_as_c_str() }.unwrap_or_default();
    MESSAGES.lock().unwrap().push(text.to_string_lossy().into_owned());
    vk::FALSE
}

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

/// A Vulkan 1.2 device with all its core features.
pub struct Gpu {
    pub device: Device,
    pub name: String,
    pub limits: vk::PhysicalDeviceLimits,
    pub features: vk::PhysicalDeviceVulkan12Features<'static>,
    memory: vk::PhysicalDeviceMemoryProperties,
    family: u32,
    cleanup: RefCell<Vec<Cleanup>>,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    instance: Instance,
    entry: Entry,
}

impl Gpu {
    /// Prefers a real GPU. With `validate`, the validation layer must be installed.
    pub fn new(validate: bool) -> Result<Self, String> {
        // SAFETY: each call follows the Vulkan specification's rules for creating a device.
        unsafe {
            let entry = Entry::load().map_err(|error| format!("no Vulkan loader: {error}"))?;
            let (layers, extensions) =
                ([c"VK_LAYER_KHRONOS_validation".as_ptr()], [debug_utils::NAME.as_ptr()]);
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let info = if validate {
                info.enabled_layer_names(&layers).enabled_extension_names(&extensions)
            } else {
                info
            };
            let instance = entry
                .create_instance(&info, None)
                .map_err(|error| format!("no Vulkan instance: {error}"))?;
            let Some((physical, family)) = choose_device(&instance) else {
                instance.destroy_instance(None);
                return Err("no Vulkan 1.2 device".into());
            };
            let messenger = validate.then(|| {
                type Severity = vk::DebugUtilsMessageSeverityFlagsEXT;
                type Kind = vk::DebugUtilsMessageTypeFlagsEXT;
                let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                    .message_severity(Severity::WARNING | Severity::ERROR)
                    .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
                    .pfn_user_callback(Some(record));
                debug_utils::Instance::new(&entry, &instance)
                    .create_debug_utils_messenger(&info, None)
                    .unwrap()
            });

            let mut features_1_1 = vk::PhysicalDeviceVulkan11Features::default();
            let mut features_1_2 = vk::PhysicalDeviceVulkan12Features::default();
            let mut all = vk::PhysicalDeviceFeatures2::default()
                .push_next(&mut features_1_1)
                .push_next(&mut features_1_2);
            instance.get_physical_device_features2(physical, &mut all);
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&[1.0])];
            let info =
                vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut all);
            let device =
                instance.create_device(physical, &info, None).map_err(|error| error.to_string())?;
            let properties = instance.get_physical_device_properties(physical);
            Ok(Self {
                device,
                name: properties
                    .device_name_as_c_str()
                    .map(CStr::to_string_lossy)
                    .unwrap_or_default()
                    .into_owned(),
                limits: properties.limits,
                features: vk::PhysicalDeviceVulkan12Features {
                    p_next: std::ptr::null_mut(),
                    ..features_1_2
                },
                memory: instance.get_physical_device_memory_properties(physical),
                family,
                cleanup: RefCell::default(),
                messenger,
                instance,
                entry,
            })
        }
    }

    /// Unwraps what this device has just created, and destroys it later.
    pub fn keep<T: Owned>(&self, created: ash::prelude::VkResult<T>) -> T {
        let handle = created.expect("the driver refused");
        // SAFETY: all work is waited for before cleaning up.
        self.cleanup.borrow_mut().push(Box::new(move |device| unsafe { handle.destroy(device) }));
        handle
    }

    /// Destroys all that was made so far.
    pub fn clear(&mut self) {
        self.cleanup.take().into_iter().rev().for_each(|destroy| destroy(&self.device));
    }

    /// Destroys the device, and returns what the validation layer has said.
    pub fn finish(self) -> Vec<String> {
        drop(self);
        std::mem::take(&mut MESSAGES.lock().unwrap())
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
                &vk::CommandPoolCreateInfo::default().queue_family_index(self.family),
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
            let queue = device.get_device_queue(self.family, 0);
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

unsafe fn choose_device(instance: &Instance) -> Option<(vk::PhysicalDevice, u32)> {
    let properties = |physical| unsafe { instance.get_physical_device_properties(physical) };
    let mut all = unsafe { instance.enumerate_physical_devices() }.ok()?;
    all.retain(|physical| properties(*physical).api_version >= vk::API_VERSION_1_2);
    all.sort_by_key(|physical| properties(*physical).device_type == vk::PhysicalDeviceType::CPU);
    all.into_iter().find_map(|physical| {
        let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
        let family = families.iter().position(|family| {
            family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
        })?;
        Some((physical, family as u32))
    })
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.clear();
        // SAFETY: all that the device made is gone.
        unsafe {
            self.device.destroy_device(None);
            if let Some(messenger) = self.messenger {
                debug_utils::Instance::new(&self.entry, &self.instance)
                    .destroy_debug_utils_messenger(messenger, None);
            }
            self.instance.destroy_instance(None);
        }
    }
}
