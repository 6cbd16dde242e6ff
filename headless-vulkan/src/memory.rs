//! Buffers that the host can see, and images.

use crate::Gpu;
use ash::vk;

/// A zeroed buffer for any common use, mapped for as long as it lives.
pub struct Buffer<'gpu> {
    pub handle: vk::Buffer,
    /// 0 on a device without buffer addresses.
    pub address: u64,
    pub bytes: &'gpu mut [u8],
}

#[derive(Clone, Copy)]
pub struct Image {
    pub handle: vk::Image,
    pub view: vk::ImageView,
}

pub(crate) fn whole_image(size: [u32; 2]) -> vk::BufferImageCopy {
    let layers = vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .layer_count(1);
    vk::BufferImageCopy::default().image_subresource(layers).image_extent(vk::Extent3D {
        width: size[0],
        height: size[1],
        depth: 1,
    })
}

fn first_level(aspect: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1)
}

impl Gpu {
    fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        wanted: vk::MemoryPropertyFlags,
        flags: vk::MemoryAllocateFlags,
    ) -> vk::DeviceMemory {
        let fits = |index: &u32| {
            needs.memory_type_bits >> index & 1 == 1
                && self.memory.memory_types[*index as usize].property_flags.contains(wanted)
        };
        let index =
            (0..self.memory.memory_type_count).find(fits).expect("Vulkan guarantees such memory");
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(flags);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(index)
            .push_next(&mut flags);
        // SAFETY: the size and type are the driver's own.
        self.keep(unsafe { self.device.allocate_memory(&info, None) })
    }

    pub fn buffer(&self, size: usize) -> Buffer<'_> {
        self.buffer_for(size, vk::BufferUsageFlags::empty())
    }

    /// A buffer that also has this usage.
    pub fn buffer_for(&self, size: usize, special: vk::BufferUsageFlags) -> Buffer<'_> {
        type Usage = vk::BufferUsageFlags;
        let (device, has_address) = (&self.device, self.features.buffer_device_address == vk::TRUE);
        let (address_usage, flags) = if has_address {
            (Usage::SHADER_DEVICE_ADDRESS, vk::MemoryAllocateFlags::DEVICE_ADDRESS)
        } else {
            Default::default()
        };
        let usage = Usage::UNIFORM_BUFFER
            | Usage::STORAGE_BUFFER
            | Usage::VERTEX_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | Usage::INDIRECT_BUFFER
            | self.buffer_usage
            | special;
        // SAFETY: the memory is new, and stays mapped while `self` is borrowed.
        unsafe {
            let handle = self.keep(device.create_buffer(
                &vk::BufferCreateInfo::default().size(size as u64).usage(usage | address_usage),
                None,
            ));
            let visible =
                vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory =
                self.allocate(device.get_buffer_memory_requirements(handle), visible, flags);
            device.bind_buffer_memory(handle, memory, 0).unwrap();
            let start = device
                .map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())
                .unwrap()
                .cast::<u8>();
            start.write_bytes(0, size);
            let address = if has_address {
                device.get_buffer_device_address(
                    &vk::BufferDeviceAddressInfo::default().buffer(handle),
                )
            } else {
                0
            };
            Buffer { handle, address, bytes: std::slice::from_raw_parts_mut(start, size) }
        }
    }

    pub fn upload<T: bytemuck::Pod>(&self, values: &[T]) -> Buffer<'_> {
        let buffer = self.buffer(size_of_val(values));
        buffer.bytes.copy_from_slice(bytemuck::cast_slice(values));
        buffer
    }

    pub(crate) fn image(
        &self,
        format: vk::Format,
        size: [u32; 2],
        usage: vk::ImageUsageFlags,
        aspect: vk::ImageAspectFlags,
    ) -> Image {
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(whole_image(size).image_extent)
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage);
        self.image_from(&info, |image, _| {
            vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .subresource_range(first_level(aspect))
        })
    }

    /// An image with its memory, and the view that `view_info` describes.
    pub fn image_from(
        &self,
        info: &vk::ImageCreateInfo<'_>,
        view_info: impl FnOnce(vk::Image, &vk::ImageCreateInfo<'_>) -> vk::ImageViewCreateInfo<'static>,
    ) -> Image {
        let device = &self.device;
        // SAFETY: the image and its memory are new.
        unsafe {
            let handle = self.keep(device.create_image(info, None));
            let needs = device.get_image_memory_requirements(handle);
            let memory = self.allocate(needs, Default::default(), Default::default());
            device.bind_image_memory(handle, memory, 0).unwrap();
            let view = self.keep(device.create_image_view(&view_info(handle, info), None));
            Image { handle, view }
        }
    }

    /// Puts all of a new image, which has these aspects, into the `GENERAL` layout.
    pub fn make_general(&self, image: vk::Image, aspects: vk::ImageAspectFlags) {
        let range = first_level(aspects)
            .level_count(vk::REMAINING_MIP_LEVELS)
            .layer_count(vk::REMAINING_ARRAY_LAYERS);
        let barrier = vk::ImageMemoryBarrier::default()
            .image(image)
            .new_layout(vk::ImageLayout::GENERAL)
            .subresource_range(range);
        let (all, flags) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::DependencyFlags::empty());
        // SAFETY: the buffer is recording, and the image is new.
        self.run(|commands| unsafe {
            self.device.cmd_pipeline_barrier(commands, all, all, flags, &[], &[], &[barrier]);
        });
    }

    /// An RGBA texture in the `GENERAL` layout.
    pub fn texture(&self, size: [u32; 2], texels: &[[u8; 4]]) -> Image {
        let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
        let image =
            self.image(vk::Format::R8G8B8A8_UNORM, size, usage, vk::ImageAspectFlags::COLOR);
        self.fill(image, size, texels);
        image
    }

    /// Copies texels into a new RGBA image, and leaves it in the `GENERAL` layout.
    pub fn fill(&self, image: Image, size: [u32; 2], texels: &[[u8; 4]]) {
        let (color, receiving) =
            (vk::ImageAspectFlags::COLOR, vk::ImageLayout::TRANSFER_DST_OPTIMAL);
        let staging = self.upload(texels);
        let barrier = vk::ImageMemoryBarrier::default()
            .image(image.handle)
            .new_layout(receiving)
            .dst_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .subresource_range(first_level(color));
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        // SAFETY: the buffer is recording, and the sizes agree.
        self.run(|commands| unsafe {
            let transition = |barrier| {
                let flags = vk::DependencyFlags::empty();
                self.device.cmd_pipeline_barrier(commands, all, all, flags, &[], &[], &[barrier]);
            };
            transition(barrier);
            self.device.cmd_copy_buffer_to_image(
                commands,
                staging.handle,
                image.handle,
                receiving,
                &[whole_image(size)],
            );
            let written = barrier
                .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
                .old_layout(receiving)
                .new_layout(vk::ImageLayout::GENERAL);
            transition(written);
        });
    }

    /// A sampler that takes the nearest texel.
    pub fn sampler(&self) -> vk::Sampler {
        // SAFETY: the default settings are valid.
        self.keep(unsafe { self.device.create_sampler(&vk::SamplerCreateInfo::default(), None) })
    }
}
