/// Implemented by the type that stands for one descriptor set, such as `Set0Type`.
pub trait SetType {
    /// Where its descriptors are: [`InPool`], [`Pushed`] or [`InBuffer`].
    type Home;
    /// The samplers that are part of its layout, or `()`.
    type Samplers: ImmutableSamplers;
    /// What its layout is made from.
    const INFO: SetInfo;
}

/// Sets of this kind are allocated from a descriptor pool.
#[derive(Debug)]
pub enum InPool {}

/// Sets of this kind are pushed into the command buffer.
#[derive(Debug)]
pub enum Pushed {}

/// Sets of this kind are bytes in a descriptor buffer.
#[derive(Debug)]
pub enum InBuffer {}

/// The samplers that are part of a set's layout.
pub trait ImmutableSamplers {
    /// One for each descriptor of this binding, or none.
    fn of_binding(&self, binding: u32) -> &[vk::Sampler];
}

impl ImmutableSamplers for () {
    fn of_binding(&self, _: u32) -> &[vk::Sampler] {
        &[]
    }
}

/// What a set's layout is made from.
#[derive(Clone, Copy)]
pub struct SetInfo {
    /// The set's number.
    pub index: u32,
    /// The layout's flags.
    pub flags: vk::DescriptorSetLayoutCreateFlags,
    /// Its bindings, in order.
    pub bindings: &'static [vk::DescriptorSetLayoutBinding<'static>],
    /// The flags of each binding; empty if none has any.
    pub binding_flags: &'static [vk::DescriptorBindingFlags],
    /// The types that each binding can take if it is mutable; empty if none is.
    pub mutable_types: &'static [&'static [vk::DescriptorType]],
    pub(in super::super) _private: (),
}

impl SetInfo {
    pub(in super::super) const EMPTY: Self = Self {
        index: 0,
        flags: vk::DescriptorSetLayoutCreateFlags::empty(),
        bindings: &[],
        binding_flags: &[],
        mutable_types: &[],
        _private: (),
    };

    /// The bound of its last binding, if that has a variable count.
    fn variable_bound(&self) -> Option<u32> {
        let variable = vk::DescriptorBindingFlags::VARIABLE_DESCRIPTOR_COUNT;
        match (self.bindings, self.binding_flags) {
            ([.., last], [.., flags]) if flags.contains(variable) => Some(last.descriptor_count),
            _ => None,
        }
    }

    fn dynamic_buffers(&self) -> usize {
        type Type = vk::DescriptorType;
        let mut count = 0;
        for binding in self.bindings {
            let kind = binding.descriptor_type;
            if kind == Type::UNIFORM_BUFFER_DYNAMIC || kind == Type::STORAGE_BUFFER_DYNAMIC {
                count += binding.descriptor_count as usize;
            }
        }
        count
    }

    unsafe fn create(
        &self,
        device: &Device,
        samplers: &dyn ImmutableSamplers,
    ) -> VkResult<vk::DescriptorSetLayout> {
        let mut bindings = self.bindings.to_vec();
        for binding in &mut bindings {
            let samplers = samplers.of_binding(binding.binding);
            if !samplers.is_empty() {
                binding.p_immutable_samplers = samplers.as_ptr();
            }
        }
        let mut lists = Vec::new();
        for types in self.mutable_types {
            lists.push(vk::MutableDescriptorTypeListEXT::default().descriptor_types(types));
        }
        let mut mutable =
            vk::MutableDescriptorTypeCreateInfoEXT::default().mutable_descriptor_type_lists(&lists);
        let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default()
            .binding_flags(self.binding_flags);
        let info = vk::DescriptorSetLayoutCreateInfo::default().flags(self.flags);
        let info = if self.binding_flags.is_empty() { info } else { info.push_next(&mut flags) };
        let info = if lists.is_empty() { info } else { info.push_next(&mut mutable) };
        unsafe { device.create_descriptor_set_layout(&info.bindings(&bindings), None) }
    }
}

/// Where a pipeline layout gets one of its set layouts.
pub(in super::super) enum SetSource<'a> {
    Own(SetInfo, &'a dyn ImmutableSamplers),
    Shared(vk::DescriptorSetLayout),
}

impl<'a> SetSource<'a> {
    pub(in super::super) fn own<S: SetType>(samplers: &'a S::Samplers) -> Self {
        Self::Own(S::INFO, samplers)
    }

    pub(in super::super) fn gap(flags: vk::DescriptorSetLayoutCreateFlags) -> Self {
        Self::Own(SetInfo { flags, ..SetInfo::EMPTY }, &())
    }

    unsafe fn layout(&self, device: &Device) -> VkResult<vk::DescriptorSetLayout> {
        match self {
            Self::Own(info, samplers) => unsafe { info.create(device, *samplers) },
            Self::Shared(layout) => Ok(*layout),
        }
    }
}

/// The layout of sets of the type `S`.
pub struct SetLayout<S> {
    /// Vulkan's object.
    pub handle: vk::DescriptorSetLayout,
    set: PhantomData<fn(S)>,
}

impl<S: SetType> SetLayout<S> {
    /// Creates the layout.
    ///
    /// # Safety
    ///
    /// As [`Device::create_descriptor_set_layout`].
    pub unsafe fn new(device: &Device, samplers: &S::Samplers) -> VkResult<Self> {
        unsafe { S::INFO.create(device, samplers) }.map(Self::from_handle)
    }

    /// Gives the type to a layout that was made in another way, with the same bindings.
    pub const fn from_handle(handle: vk::DescriptorSetLayout) -> Self {
        Self { handle, set: PhantomData }
    }

    /// Destroys the layout.
    ///
    /// # Safety
    ///
    /// As [`Device::destroy_descriptor_set_layout`]. One from [`Pipeline::set_layout`] is not the
    /// caller's to destroy.
    pub unsafe fn destroy(self, device: &Device) {
        unsafe { device.destroy_descriptor_set_layout(self.handle, None) }
    }
}

impl<S: SetType<Home = InPool>> SetLayout<S> {
    /// Allocates a set and applies `writes` to it. An array with a variable count gets its bound.
    ///
    /// # Safety
    ///
    /// As [`Device::allocate_descriptor_sets`] and [`Device::update_descriptor_sets`].
    pub unsafe fn create_set(
        self,
        device: &Device,
        pool: vk::DescriptorPool,
        writes: &[Write<'_, S>],
    ) -> VkResult<Set<S>> {
        unsafe { self.allocate(device, pool, S::INFO.variable_bound(), writes) }
    }

    /// As [`create_set`](Self::create_set), with this length for the array with a variable count.
    /// Panics if there is no such array, or its bound is lower.
    ///
    /// # Safety
    ///
    /// As `create_set`.
    pub unsafe fn create_set_with_count(
        self,
        device: &Device,
        pool: vk::DescriptorPool,
        count: u32,
        writes: &[Write<'_, S>],
    ) -> VkResult<Set<S>> {
        let bound = S::INFO.variable_bound().expect("the set has no array with a variable count");
        assert!(count <= bound, "the array has at most {bound} descriptors");
        unsafe { self.allocate(device, pool, Some(count), writes) }
    }

    unsafe fn allocate(
        self,
        device: &Device,
        pool: vk::DescriptorPool,
        count: Option<u32>,
        writes: &[Write<'_, S>],
    ) -> VkResult<Set<S>> {
        let layouts = [self.handle];
        let mut counts = vk::DescriptorSetVariableDescriptorCountAllocateInfo::default()
            .descriptor_counts(count.as_slice());
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
        let info = if count.is_some() { info.push_next(&mut counts) } else { info };
        let handle = unsafe { device.allocate_descriptor_sets(&info.set_layouts(&layouts)) }?[0];
        unsafe { write(device, handle, writes) };
        Ok(Set::from_handle(handle))
    }
}

/// A descriptor set of the type `S`. It goes when its pool does.
pub struct Set<S> {
    /// Vulkan's object.
    pub handle: vk::DescriptorSet,
    set: PhantomData<fn(S)>,
}

impl<S: SetType<Home = InPool>> Set<S> {
    /// Gives the type to a set that was allocated in another way, with the same bindings.
    pub const fn from_handle(handle: vk::DescriptorSet) -> Self {
        Self { handle, set: PhantomData }
    }

    /// Applies these writes, in one `vkUpdateDescriptorSets`.
    ///
    /// # Safety
    ///
    /// As [`Device::update_descriptor_sets`].
    pub unsafe fn update(self, device: &Device, writes: &[Write<'_, S>]) {
        unsafe { write(device, self.handle, writes) }
    }
}

plain!(SetInfo[] SetInfo { index });
plain!(Copy, SetLayout[S] SetLayout<S> { handle });
plain!(Copy, Set[S] Set<S> { handle });
