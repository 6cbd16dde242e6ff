//! An instance, its messenger, and the physical device that is to be opened.

use ash::{Entry, Instance, ext::debug_utils, khr, vk};
use std::{
    ffi::{CStr, c_void},
    sync::Mutex,
};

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
            let entry = load().map_err(|error| format!("no Vulkan loader: {error}"))?;
            let (mut layers, mut extensions) = (Vec::new(), Vec::new());
            if validate {
                layers.push(c"VK_LAYER_KHRONOS_validation".as_ptr());
                extensions.push(debug_utils::NAME.as_ptr());
            }
            let mut flags = vk::InstanceCreateFlags::empty();
            let offered = entry.enumerate_instance_extension_properties(None).unwrap_or_default();
            // The loader hides MoltenVK from those who do not ask for it.
            if lists(&offered, khr::portability_enumeration::NAME) {
                flags |= vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
                extensions.push(khr::portability_enumeration::NAME.as_ptr());
            }
            // Under Vulkan 1.0, a device's portability subset depends on this.
            if lists(&offered, khr::get_physical_device_properties2::NAME) {
                extensions.push(khr::get_physical_device_properties2::NAME.as_ptr());
            }
            let application = vk::ApplicationInfo::default().api_version(version);
            let info = vk::InstanceCreateInfo::default()
                .flags(flags)
                .application_info(&application)
                .enabled_layer_names(&layers)
                .enabled_extension_names(&extensions);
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

/// macOS does not search the folders in which the Vulkan SDK and Homebrew put the loader.
unsafe fn load() -> Result<Entry, ash::LoadingError> {
    let mut entry = unsafe { Entry::load() };
    if cfg!(target_os = "macos") {
        for path in ["/usr/local/lib/libvulkan.1.dylib", "/opt/homebrew/lib/libvulkan.1.dylib"] {
            entry = entry.or_else(|error| unsafe { Entry::load_from(path) }.map_err(|_| error));
        }
    }
    entry
}

pub(crate) fn lists(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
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
