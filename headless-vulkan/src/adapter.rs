//! An instance, its messenger, and the physical device that is to be opened.

use ash::{Entry, Instance, ext::debug_utils, vk};
use std::{ffi::c_void, sync::Mutex};

/// What the validation layer has said, in this whole process.
pub(crate) static MESSAGES: Mutex<Vec<String>> = Mutex::new(Vec::new());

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

pub struct Adapter {
    pub instance: Instance,
    pub physical: vk::PhysicalDevice,
    pub(crate) family: u32,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    entry: Entry,
}

impl Adapter {
    /// Prefers a real GPU. With `validate`, the validation layer must be installed.
    pub fn new(validate: bool, version: u32) -> Result<Self, String> {
        // SAFETY: each call follows the Vulkan specification's rules for creating an instance.
        unsafe {
            let entry = Entry::load().map_err(|error| format!("no Vulkan loader: {error}"))?;
            let (layers, extensions) =
                ([c"VK_LAYER_KHRONOS_validation".as_ptr()], [debug_utils::NAME.as_ptr()]);
            let application = vk::ApplicationInfo::default().api_version(version);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let info = if validate {
                info.enabled_layer_names(&layers).enabled_extension_names(&extensions)
            } else {
                info
            };
            let instance = entry
                .create_instance(&info, None)
                .map_err(|error| format!("no Vulkan instance: {error}"))?;
            let Some((physical, family)) = choose_device(&instance, version) else {
                instance.destroy_instance(None);
                return Err(format!("no Vulkan 1.{} device", vk::api_version_minor(version)));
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

            Ok(Self { instance, physical, family, messenger, entry })
        }
    }
}

unsafe fn choose_device(instance: &Instance, version: u32) -> Option<(vk::PhysicalDevice, u32)> {
    let properties = |physical| unsafe { instance.get_physical_device_properties(physical) };
    let mut all = unsafe { instance.enumerate_physical_devices() }.ok()?;
    all.retain(|physical| properties(*physical).api_version >= version);
    all.sort_by_key(|physical| properties(*physical).device_type == vk::PhysicalDeviceType::CPU);
    all.into_iter().find_map(|physical| {
        let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
        let family = families.iter().position(|family| {
            family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
        })?;
        Some((physical, family as u32))
    })
}

impl Drop for Adapter {
    fn drop(&mut self) {
        // SAFETY: a device holds its adapter until it is gone.
        unsafe {
            if let Some(messenger) = self.messenger {
                debug_utils::Instance::new(&self.entry, &self.instance)
                    .destroy_debug_utils_messenger(messenger, None);
            }
            self.instance.destroy_instance(None);
        }
    }
}
