/// A part of a buffer that holds a `T`, by its device address, as a descriptor buffer takes it.
#[repr(transparent)]
pub struct AddressRange<T: ?Sized> {
    raw: (u64, u64, vk::Format),
    contents: PhantomData<fn(&T)>,
}

impl<T: ?Sized> AddressRange<T> {
    /// `size` bytes from `address` on.
    pub const fn from_bytes(address: vk::DeviceAddress, size: u64) -> Self {
        Self { raw: (address, size, vk::Format::UNDEFINED), contents: PhantomData }
    }
}

impl<T> AddressRange<T> {
    /// One `T`.
    pub const fn new(address: vk::DeviceAddress) -> Self {
        Self::from_bytes(address, size_of::<T>() as u64)
    }
}

impl<E> AddressRange<[E]> {
    /// `len` elements.
    pub const fn slice(address: vk::DeviceAddress, len: u32) -> Self {
        Self::from_bytes(address, size_of::<E>() as u64 * len as u64)
    }
}

impl<H, E> AddressRange<Tail<H, E>> {
    /// A header and `len` elements.
    pub const fn with_tail(address: vk::DeviceAddress, len: u32) -> Self {
        Self::from_bytes(address, size_of::<H>() as u64 + size_of::<E>() as u64 * len as u64)
    }
}

/// The contents of a texel buffer, as a descriptor buffer takes them.
#[repr(transparent)]
pub struct TexelRange((u64, u64, vk::Format));

impl TexelRange {
    /// `size` bytes of this format from `address` on.
    pub const fn new(address: vk::DeviceAddress, size: u64, format: vk::Format) -> Self {
        Self((address, size, format))
    }
}

macro_rules! by_address {
    ([$($generics:tt)*] $ty:ty, $field:tt) => {
        impl<$($generics)*> Descriptor for $ty {
            fn raw(self) -> RawDescriptor {
                RawDescriptor::Address(self.$field)
            }

            fn slice(all: &[Self]) -> Descriptors<'_> {
                // SAFETY: the struct is transparent.
                Descriptors::Addresses(unsafe { ::core::slice::from_raw_parts(all.as_ptr().cast(), all.len()) })
            }
        }
    };
}

by_address!([T: ?Sized] AddressRange<T>, raw);
by_address!([] TexelRange, 0);

/// Puts sets into descriptor buffers, at a device's sizes.
#[derive(Clone)]
pub struct DescriptorBuffers {
    /// The extension's functions.
    pub loader: ::ash::ext::descriptor_buffer::Device,
    properties: vk::PhysicalDeviceDescriptorBufferPropertiesEXT<'static>,
    is_robust: bool,
}

impl DescriptorBuffers {
    /// `is_robust` says whether the device was created with `robustBufferAccess`.
    ///
    /// # Safety
    ///
    /// The device was made from `physical`, with the extension.
    pub unsafe fn new(
        instance: &Instance,
        physical: vk::PhysicalDevice,
        device: &Device,
        is_robust: bool,
    ) -> Self {
        let mut properties = vk::PhysicalDeviceDescriptorBufferPropertiesEXT::default();
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut properties);
        unsafe { instance.get_physical_device_properties2(physical, &mut all) };
        let loader = ::ash::ext::descriptor_buffer::Device::new(instance, device);
        Self { loader, properties, is_robust }
    }

    /// The bytes that one set takes, rounded up so that another can follow it.
    ///
    /// # Safety
    ///
    /// The layout is this device's.
    pub unsafe fn stride<S: SetType<Home = InBuffer>>(&self, layout: SetLayout<S>) -> u64 {
        let size = unsafe { self.loader.get_descriptor_set_layout_size(layout.handle) };
        support::aligned_stride(size, self.properties.descriptor_buffer_offset_alignment)
    }

    /// Writes descriptors into the bytes of one set. Panics if those are too few.
    ///
    /// # Safety
    ///
    /// As `vkGetDescriptorEXT`.
    pub unsafe fn write<S: SetType<Home = InBuffer>>(
        &self,
        layout: SetLayout<S>,
        set: &mut [u8],
        writes: &[Write<'_, S>],
    ) {
        for write in writes {
            let at = S::INFO.bindings.partition_point(|binding| binding.binding < write.at.binding);
            let kinds = S::INFO.mutable_types.get(at).copied().unwrap_or_default();
            let offset = unsafe {
                self.loader
                    .get_descriptor_set_layout_binding_offset(layout.handle, write.at.binding)
            };
            let write = write.to_handle(vk::DescriptorSet::null()).write;
            unsafe { self.write_binding(&mut set[offset as usize..], write, kinds) };
        }
    }

    /// `mutable` has the kinds of a mutable binding, whose elements are as large as the largest.
    unsafe fn write_binding(
        &self,
        bytes: &mut [u8],
        write: Write<'_, ()>,
        mutable: &[vk::DescriptorType],
    ) {
        let kind = write.at.kind.to_vk();
        let size = self.size_of(kind);
        let stride = mutable.iter().map(|&kind| self.size_of(kind)).max().unwrap_or(size);
        // Some devices keep all images of an array first, and then all its samplers.
        let is_split = kind == vk::DescriptorType::COMBINED_IMAGE_SAMPLER
            && mutable.is_empty()
            && write.at.count > 1
            && self.properties.combined_image_sampler_descriptor_single_array == vk::FALSE;
        let mut scratch = Scratch::new();
        let values = (0..write.count as usize).map(|index| write.values.get(index));
        for (element, value) in (write.first as usize..).zip(values) {
            if !is_split {
                unsafe { self.get(kind, value, &mut bytes[element * stride..][..size]) };
                continue;
            }
            let both = scratch.take(size);
            unsafe { self.get(kind, value, both) };
            let (image, rest) = both.split_at(self.properties.sampled_image_descriptor_size);
            let sampler = &rest[..self.properties.sampler_descriptor_size];
            let samplers = write.at.count as usize * image.len();
            bytes[element * image.len()..][..image.len()].copy_from_slice(image);
            bytes[samplers + element * sampler.len()..][..sampler.len()].copy_from_slice(sampler);
        }
    }

    unsafe fn get(&self, kind: vk::DescriptorType, value: RawDescriptor, bytes: &mut [u8]) {
        let range;
        // All members of the union that take one struct are the same pointer.
        let data = match &value {
            RawDescriptor::Image(info) if kind == vk::DescriptorType::SAMPLER => {
                vk::DescriptorDataEXT { p_sampler: &info.sampler }
            }
            RawDescriptor::Image(info) => vk::DescriptorDataEXT { p_sampled_image: info },
            RawDescriptor::Address((address, ..))
                if kind == vk::DescriptorType::ACCELERATION_STRUCTURE_KHR =>
            {
                vk::DescriptorDataEXT { acceleration_structure: *address }
            }
            &RawDescriptor::Address((address, size, format)) => {
                range = vk::DescriptorAddressInfoEXT::default()
                    .address(address)
                    .range(size)
                    .format(format);
                vk::DescriptorDataEXT { p_storage_buffer: &range }
            }
            _ => panic!("a descriptor buffer takes addresses in place of these handles"),
        };
        unsafe {
            self.loader
                .get_descriptor(&vk::DescriptorGetInfoEXT::default().ty(kind).data(data), bytes)
        }
    }

    fn size_of(&self, kind: vk::DescriptorType) -> usize {
        type Type = vk::DescriptorType;
        let sizes = &self.properties;
        match (kind, self.is_robust) {
            (Type::SAMPLER, _) => sizes.sampler_descriptor_size,
            (Type::COMBINED_IMAGE_SAMPLER, _) => sizes.combined_image_sampler_descriptor_size,
            (Type::STORAGE_IMAGE, _) => sizes.storage_image_descriptor_size,
            (Type::INPUT_ATTACHMENT, _) => sizes.input_attachment_descriptor_size,
            (Type::ACCELERATION_STRUCTURE_KHR, _) => sizes.acceleration_structure_descriptor_size,
            (Type::UNIFORM_BUFFER, false) => sizes.uniform_buffer_descriptor_size,
            (Type::UNIFORM_BUFFER, true) => sizes.robust_uniform_buffer_descriptor_size,
            (Type::STORAGE_BUFFER, false) => sizes.storage_buffer_descriptor_size,
            (Type::STORAGE_BUFFER, true) => sizes.robust_storage_buffer_descriptor_size,
            (Type::UNIFORM_TEXEL_BUFFER, false) => sizes.uniform_texel_buffer_descriptor_size,
            (Type::UNIFORM_TEXEL_BUFFER, true) => sizes.robust_uniform_texel_buffer_descriptor_size,
            (Type::STORAGE_TEXEL_BUFFER, false) => sizes.storage_texel_buffer_descriptor_size,
            (Type::STORAGE_TEXEL_BUFFER, true) => sizes.robust_storage_texel_buffer_descriptor_size,
            _ => sizes.sampled_image_descriptor_size,
        }
    }
}

impl<S: SetType<Home = InBuffer>> SetLayout<S> {
    /// The usage that a buffer needs to hold such sets.
    pub fn buffer_usage(self) -> vk::BufferUsageFlags {
        type Usage = vk::BufferUsageFlags;
        let (samplers, resources) =
            (Usage::SAMPLER_DESCRIPTOR_BUFFER_EXT, Usage::RESOURCE_DESCRIPTOR_BUFFER_EXT);
        let kinds = S::INFO.bindings.iter().map(|binding| &binding.descriptor_type);
        let usages =
            kinds.chain(S::INFO.mutable_types.iter().copied().flatten()).map(|kind| match *kind {
                vk::DescriptorType::SAMPLER => samplers,
                vk::DescriptorType::COMBINED_IMAGE_SAMPLER => samplers | resources,
                _ => resources,
            });
        usages.fold(Usage::SHADER_DEVICE_ADDRESS, |all, usage| all | usage)
    }
}

impl<P> Pipeline<P> {
    /// Records that the set with this layout is at `offset` in one of the bound descriptor buffers.
    ///
    /// # Safety
    ///
    /// As `vkCmdSetDescriptorBufferOffsetsEXT`.
    pub unsafe fn bind_set_in_buffer<S: SetType<Home = InBuffer>>(
        &self,
        buffers: &DescriptorBuffers,
        commands: vk::CommandBuffer,
        _layout: SetLayout<S>,
        buffer_index: u32,
        offset: u64,
    ) where
        P: HasSet<S>,
    {
        let (point, index) = (self.bind_point, S::INFO.index);
        unsafe {
            buffers.loader.cmd_set_descriptor_buffer_offsets(
                commands,
                point,
                self.layout,
                index,
                &[buffer_index],
                &[offset],
            );
        }
    }
}

plain!(Copy, AddressRange[T: ?Sized] AddressRange<T> {});
plain!(Copy, TexelRange[] TexelRange {});
plain!(DescriptorBuffers[] DescriptorBuffers { is_robust });
