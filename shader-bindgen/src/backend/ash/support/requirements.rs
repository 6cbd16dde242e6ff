/// One thing that a device must have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in super::super) struct Need {
    name: &'static CStr,
    kind: NeedKind,
    /// The version that makes it needless.
    until: u32,
}

/// A struct is known by its `sType`, and a member by its place, so that ash need not know either.
#[derive(Clone, Copy, Debug, PartialEq)]
enum NeedKind {
    Extension,
    /// Any of these members is true.
    Feature(i32, &'static [usize]),
    /// Any of these members has these bits.
    Property(i32, &'static [usize], u32),
}

impl Need {
    const fn extension(name: &'static CStr) -> Self {
        Self { name, kind: NeedKind::Extension, until: u32::MAX }
    }

    const fn feature(name: &'static CStr, s_type: i32, members: &'static [usize]) -> Self {
        Self { name, kind: NeedKind::Feature(s_type, members), until: u32::MAX }
    }

    const fn property(
        name: &'static CStr,
        s_type: i32,
        members: &'static [usize],
        bits: u32,
    ) -> Self {
        Self { name, kind: NeedKind::Property(s_type, members, bits), until: u32::MAX }
    }

    const fn until(self, version: u32) -> Self {
        Self { until: version, ..self }
    }

    fn name(&self) -> &'static str {
        self.name.to_str().unwrap_or_default()
    }
}

/// Any struct of features, or of properties that are all 32 bits wide.
#[repr(C)]
#[derive(Clone, Copy)]
struct AnyStruct {
    s_type: vk::StructureType,
    p_next: *mut ::core::ffi::c_void,
    members: [u32; 64],
}

// SAFETY: it starts as every struct in a chain does, and is longer than any that it stands for.
unsafe impl vk::ExtendsPhysicalDeviceFeatures2 for AnyStruct {}
unsafe impl vk::ExtendsPhysicalDeviceProperties2 for AnyStruct {}
unsafe impl vk::ExtendsDeviceCreateInfo for AnyStruct {}

impl AnyStruct {
    fn new(s_type: i32) -> Self {
        let s_type = vk::StructureType::from_raw(s_type);
        Self { s_type, p_next: ::core::ptr::null_mut(), members: [0; 64] }
    }

    unsafe fn features(instance: &Instance, device: vk::PhysicalDevice, s_type: i32) -> Self {
        let mut found = Self::new(s_type);
        if found.s_type == vk::StructureType::PHYSICAL_DEVICE_FEATURES_2 {
            let mut core = unsafe { instance.get_physical_device_features(device) };
            let core = core_members(&mut core);
            found.members[..core.len()].copy_from_slice(core);
        } else {
            let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut found);
            unsafe { instance.get_physical_device_features2(device, &mut all) };
        }
        found
    }

    unsafe fn properties(instance: &Instance, device: vk::PhysicalDevice, s_type: i32) -> Self {
        let mut found = Self::new(s_type);
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut found);
        unsafe { instance.get_physical_device_properties2(device, &mut all) };
        found
    }
}

/// The flags of a struct of features, from its first to its last.
macro_rules! members {
    ($features:expr, $ty:ty, $first:ident..=$last:ident) => {{
        let (start, last) =
            (::core::mem::offset_of!($ty, $first), ::core::mem::offset_of!($ty, $last));
        let features: *mut $ty = $features;
        // SAFETY: all members between these are `Bool32`s.
        unsafe {
            ::core::slice::from_raw_parts_mut(
                features.byte_add(start).cast::<u32>(),
                (last - start) / 4 + 1,
            )
        }
    }};
}

fn core_members(features: &mut vk::PhysicalDeviceFeatures) -> &mut [u32] {
    members!(features, vk::PhysicalDeviceFeatures, robust_buffer_access..=inherited_queries)
}

/// The Vulkan version, extensions and features that pipelines need.
#[derive(Clone, Debug, PartialEq)]
pub struct Requirements {
    version: u32,
    needs: Cow<'static, [Need]>,
}

impl Requirements {
    pub(in super::super) const fn new(version: u32, needs: &'static [Need]) -> Self {
        Self { version, needs: Cow::Borrowed(needs) }
    }

    /// Nothing but this version, such as `vk::API_VERSION_1_3`.
    pub const fn of_version(version: u32) -> Self {
        Self::new(version, &[])
    }

    /// All that either needs.
    #[must_use]
    pub fn and(&self, other: &Self) -> Self {
        let more = other.needs.iter().filter(|need| !self.needs.contains(need));
        let needs = self.needs.iter().chain(more).copied().collect();
        Self { version: self.version.max(other.version), needs }
    }

    /// The least version, for the device and for the instance's `api_version`.
    pub const fn version(&self) -> u32 {
        self.version
    }

    fn needs(&self) -> impl Iterator<Item = &Need> {
        self.needs.iter().filter(|need| need.until > self.version)
    }

    /// The device extensions.
    pub fn extensions(&self) -> impl Iterator<Item = &'static CStr> + '_ {
        self.needs().filter(|need| need.kind == NeedKind::Extension).map(|need| need.name)
    }

    /// The features, as the specification names them. Where any of several will do, their names
    /// are joined by "or".
    pub fn features(&self) -> impl Iterator<Item = &'static str> + '_ {
        self.needs().filter(|need| matches!(need.kind, NeedKind::Feature(..))).map(Need::name)
    }

    /// The names of all that a device lacks. If its version is too old, that is the only one.
    ///
    /// # Safety
    ///
    /// The device is the instance's, which was created for at least [`version`](Self::version).
    pub unsafe fn missing(
        &self,
        instance: &Instance,
        device: vk::PhysicalDevice,
    ) -> VkResult<Vec<&'static str>> {
        const VERSIONS: [&str; 5] =
            ["Vulkan 1.0", "Vulkan 1.1", "Vulkan 1.2", "Vulkan 1.3", "Vulkan 1.4"];
        if unsafe { instance.get_physical_device_properties(device) }.api_version < self.version {
            let name = VERSIONS.get(vk::api_version_minor(self.version) as usize);
            return Ok([*name.unwrap_or(&"a newer Vulkan")].into());
        }
        let extensions = unsafe { instance.enumerate_device_extension_properties(device) }?;
        let has_any = |found: AnyStruct, members: &[usize], bits| {
            members.iter().any(|&member| found.members[member] & bits == bits)
        };
        let has = |need: &Need| match need.kind {
            NeedKind::Extension => {
                extensions.iter().any(|own| own.extension_name_as_c_str().ok() == Some(need.name))
            }
            NeedKind::Feature(s_type, members) => {
                has_any(unsafe { AnyStruct::features(instance, device, s_type) }, members, vk::TRUE)
            }
            NeedKind::Property(s_type, members, bits) => {
                has_any(unsafe { AnyStruct::properties(instance, device, s_type) }, members, bits)
            }
        };
        Ok(self.needs().filter(|need| !has(need)).map(Need::name).collect())
    }

    /// The structs that enable all of it. Where any of several features will do, those that the
    /// device has are enabled.
    ///
    /// # Safety
    ///
    /// As [`missing`](Self::missing).
    pub unsafe fn enable(&self, instance: &Instance, device: vk::PhysicalDevice) -> Enabled {
        let extensions = self.extensions().collect();
        let mut enabled = Enabled { extensions, ..Enabled::default() };
        for need in self.needs() {
            let NeedKind::Feature(s_type, members) = need.kind else { continue };
            let offered = unsafe { AnyStruct::features(instance, device, s_type) }.members;
            // One that is missing is asked for all the same, so that creating the device fails.
            let has_none = members.iter().all(|&member| offered[member] == vk::FALSE);
            for &member in members.iter().filter(|&&member| has_none || offered[member] == vk::TRUE)
            {
                enabled.members(vk::StructureType::from_raw(s_type))[member] = vk::TRUE;
            }
        }
        enabled
    }
}

/// The extensions and features to create a device with. Add the app's own to its fields.
#[derive(Default)]
pub struct Enabled {
    /// The device extensions.
    pub extensions: Vec<&'static CStr>,
    /// The features of Vulkan 1.0.
    pub vulkan_1_0: vk::PhysicalDeviceFeatures,
    /// Those of Vulkan 1.1. Like the next two, it is chained only if a feature is set.
    pub vulkan_1_1: vk::PhysicalDeviceVulkan11Features<'static>,
    /// Those of Vulkan 1.2.
    pub vulkan_1_2: vk::PhysicalDeviceVulkan12Features<'static>,
    /// Those of Vulkan 1.3.
    pub vulkan_1_3: vk::PhysicalDeviceVulkan13Features<'static>,
    of_extensions: Vec<AnyStruct>,
    chain: Vec<AnyStruct>,
    names: Vec<*const ::core::ffi::c_char>,
}

impl Enabled {
    fn members(&mut self, s_type: vk::StructureType) -> &mut [u32] {
        match s_type {
            vk::StructureType::PHYSICAL_DEVICE_FEATURES_2 => core_members(&mut self.vulkan_1_0),
            vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_1_FEATURES => members!(
                &mut self.vulkan_1_1,
                vk::PhysicalDeviceVulkan11Features<'_>,
                storage_buffer16_bit_access..=shader_draw_parameters
            ),
            vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_2_FEATURES => members!(
                &mut self.vulkan_1_2,
                vk::PhysicalDeviceVulkan12Features<'_>,
                sampler_mirror_clamp_to_edge..=subgroup_broadcast_dynamic_id
            ),
            vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_3_FEATURES => members!(
                &mut self.vulkan_1_3,
                vk::PhysicalDeviceVulkan13Features<'_>,
                robust_image_access..=maintenance4
            ),
            _ => {
                let all = &mut self.of_extensions;
                let at = all.iter().position(|own| own.s_type == s_type).unwrap_or(all.len());
                all.extend((at == all.len()).then(|| AnyStruct::new(s_type.as_raw())));
                &mut all[at].members
            }
        }
    }

    /// Adds all of it to `info`, whose own chain may have the structs of other extensions.
    /// Panics if `info` has extensions or features already, which would be lost.
    pub fn apply<'a>(&'a mut self, info: vk::DeviceCreateInfo<'a>) -> vk::DeviceCreateInfo<'a> {
        let is_bare = info.enabled_extension_count == 0 && info.p_enabled_features.is_null();
        assert!(is_bare, "add the app's extensions and features to the fields of `Enabled`");
        self.chain = self.of_extensions.clone();
        for s_type in [
            vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
            vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
            vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        ] {
            let (mut copy, members) = (AnyStruct::new(s_type.as_raw()), self.members(s_type));
            copy.members[..members.len()].copy_from_slice(members);
            self.chain.extend(copy.members.contains(&vk::TRUE).then_some(copy));
        }
        self.extensions.sort();
        self.extensions.dedup();
        self.names = self.extensions.iter().map(|name| name.as_ptr()).collect();
        let info = info.enabled_extension_names(&self.names).enabled_features(&self.vulkan_1_0);
        self.chain.iter_mut().fold(info, |info, features| info.push_next(features))
    }
}

plain!(Enabled[] Enabled { extensions });
