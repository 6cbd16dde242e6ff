impl support::Stages {
    /// As ash's type. All stages are `ALL`, which is valid without their extensions.
    pub const fn to_vk(self) -> vk::ShaderStageFlags {
        const EVERY_STAGE: u32 = 0x3fff;
        match self.bits() {
            EVERY_STAGE => vk::ShaderStageFlags::ALL,
            bits => vk::ShaderStageFlags::from_raw(bits),
        }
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
    /// Creates a descriptor pool of this size, with these flags and those that its sets need.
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
        let flags = match self.sizes().iter().any(|size| size.is_updated_after_bind) {
            true => flags | vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND,
            false => flags,
        };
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
