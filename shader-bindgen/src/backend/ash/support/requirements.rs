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
    /// The number at this offset in a struct of properties, or else in the core limits, is at least
    /// the last value.
    Limit(Option<i32>, usize, u32),
}

impl Need {
    pub(in super::super) const fn extension(name: &'static CStr) -> Self {
        Self { name, kind: NeedKind::Extension, until: u32::MAX }
    }

    pub(in super::super) const fn feature(
        name: &'static CStr,
        s_type: i32,
        members: &'static [usize],
    ) -> Self {
        Self { name, kind: NeedKind::Feature(s_type, members), until: u32::MAX }
    }

    pub(in super::super) const fn property(
        name: &'static CStr,
        s_type: i32,
        members: &'static [usize],
        bits: u32,
    ) -> Self {
        Self { name, kind: NeedKind::Property(s_type, members, bits), until: u32::MAX }
    }

    pub(in super::super) const fn limit(
        name: &'static CStr,
        s_type: Option<vk::StructureType>,
        offset: usize,
        least: u32,
    ) -> Self {
        let s_type = if let Some(s_type) = s_type { Some(s_type.as_raw()) } else { None };
        Self { name, kind: NeedKind::Limit(s_type, offset, least), until: u32::MAX }
    }

    /// Whether another need asks for more of the same limit.
    fn is_below_one_of(&self, others: &[Self]) -> bool {
        let NeedKind::Limit(s_type, offset, least) = self.kind else { return false };
        for other in others {
            if let NeedKind::Limit(other_type, other_offset, more) = other.kind {
                if s_type == other_type && offset == other_offset && least < more {
                    return true;
                }
            }
        }
        false
    }

    pub(in super::super) const fn until(self, version: u32) -> Self {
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

    fn has_any(&self, members: &[usize], bits: u32) -> bool {
        members.iter().any(|&member| self.members[member] & bits == bits)
    }

    /// Turns these features on in the chain's struct of the same type. Returns whether it has one.
    unsafe fn merge_into(&self, mut link: *mut Self) -> bool {
        // A link may be shorter than `Self`, so only single members are touched.
        unsafe {
            while !link.is_null() && (*link).s_type != self.s_type {
                link = (*link).p_next.cast();
            }
            if link.is_null() {
                return false;
            }
            let members = link.byte_add(::core::mem::offset_of!(Self, members)).cast::<u32>();
            for index in 0..self.members.len() {
                if self.members[index] == vk::TRUE {
                    members.add(index).write(vk::TRUE);
                }
            }
        }
        true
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

fn lists(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str().ok() == Some(name))
}

/// The Vulkan version, extensions, features and limits that pipelines need.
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
        let mut needs = self.needs.to_vec();
        for need in &*other.needs {
            if !needs.contains(need) {
                needs.push(*need);
            }
        }
        Self { version: self.version.max(other.version), needs: Cow::Owned(needs) }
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
        let properties = unsafe { instance.get_physical_device_properties(device) };
        if properties.api_version < self.version {
            let name = VERSIONS.get(vk::api_version_minor(self.version) as usize);
            return Ok([*name.unwrap_or(&"a newer Vulkan")].into());
        }
        let extensions = unsafe { instance.enumerate_device_extension_properties(device) }?;
        let mut missing = Vec::new();
        for need in self.needs() {
            let is_met = match need.kind {
                NeedKind::Extension => lists(&extensions, need.name),
                NeedKind::Feature(s_type, members) => {
                    unsafe { AnyStruct::features(instance, device, s_type) }
                        .has_any(members, vk::TRUE)
                }
                NeedKind::Property(s_type, members, bits) => {
                    unsafe { AnyStruct::properties(instance, device, s_type) }
                        .has_any(members, bits)
                }
                NeedKind::Limit(None, offset, least) => {
                    let limits = &raw const properties.limits;
                    // SAFETY: the offset is that of a `u32` among the limits.
                    least <= unsafe { limits.byte_add(offset).cast::<u32>().read() }
                }
                NeedKind::Limit(Some(s_type), offset, least) => {
                    let found = unsafe { AnyStruct::properties(instance, device, s_type) };
                    least
                        <= found.members[(offset - ::core::mem::offset_of!(AnyStruct, members)) / 4]
                }
            };
            if !is_met && !need.is_below_one_of(&self.needs) {
                missing.push(need.name());
            }
        }
        Ok(missing)
    }

    /// The structs that enable all of it. Where any of several features will do, those that the
    /// device has are enabled. So is `VK_KHR_portability_subset`, which Vulkan requires of a device
    /// that offers it.
    ///
    /// # Safety
    ///
    /// As [`missing`](Self::missing).
    pub unsafe fn enable(&self, instance: &Instance, device: vk::PhysicalDevice) -> Enabled {
        let mut extensions: Vec<_> = self.extensions().collect();
        let offered = unsafe { instance.enumerate_device_extension_properties(device) };
        if lists(&offered.unwrap_or_default(), vk::KHR_PORTABILITY_SUBSET_NAME) {
            extensions.push(vk::KHR_PORTABILITY_SUBSET_NAME);
        }
        let mut enabled = Enabled { extensions, ..Enabled::default() };
        for need in self.needs() {
            let NeedKind::Feature(s_type, members) = need.kind else { continue };
            let offered = unsafe { AnyStruct::features(instance, device, s_type) };
            for &member in members {
                // One that is missing is asked for all the same, so that creating the device fails.
                if offered.members[member] == vk::TRUE || !offered.has_any(members, vk::TRUE) {
                    enabled.members(offered.s_type)[member] = vk::TRUE;
                }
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
                let at = all.iter().position(|known| known.s_type == s_type).unwrap_or(all.len());
                if at == all.len() {
                    all.push(AnyStruct::new(s_type.as_raw()));
                }
                &mut all[at].members
            }
        }
    }

    /// Adds all of it to `info`. Where the chain of `info` has a struct of features that is needed
    /// here too, the needed features are turned on in that struct.
    /// Panics if `info` has extensions or features in its own fields, which would be lost.
    pub fn apply<'a>(&'a mut self, mut info: vk::DeviceCreateInfo<'a>) -> vk::DeviceCreateInfo<'a> {
        let is_bare = info.enabled_extension_count == 0 && info.p_enabled_features.is_null();
        assert!(is_bare, "add the app's extensions and features to the fields of `Enabled`");
        self.chain = self.of_extensions.clone();
        for s_type in [
            vk::StructureType::PHYSICAL_DEVICE_FEATURES_2,
            vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
            vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
            vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        ] {
            let (mut copy, members) = (AnyStruct::new(s_type.as_raw()), self.members(s_type));
            copy.members[..members.len()].copy_from_slice(members);
            if copy.members.contains(&vk::TRUE) {
                self.chain.push(copy);
            }
        }
        self.extensions.sort();
        self.extensions.dedup();
        self.names.clear();
        for name in &self.extensions {
            self.names.push(name.as_ptr());
        }
        for features in &mut self.chain {
            // SAFETY: `push_next` has borrowed each struct of the chain mutably, for as long as `info`.
            if unsafe { features.merge_into(info.p_next.cast_mut().cast()) } {
                continue;
            }
            info = match features.s_type {
                vk::StructureType::PHYSICAL_DEVICE_FEATURES_2 => {
                    info.enabled_features(&self.vulkan_1_0)
                }
                _ => info.push_next(features),
            };
        }
        info.enabled_extension_names(&self.names)
    }
}

plain!(Enabled[] Enabled { extensions });
