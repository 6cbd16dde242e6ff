/// Implemented by a pipeline's `PipelineType` for the type of each set in its layout.
pub trait HasSet<S: SetType> {}

/// The SPIR-V that a pipeline is made from. It must have the interface of the embedded code.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Code<'a> {
    /// The pipeline's `STAGES`.
    #[default]
    Embedded,
    /// Other stages in their place, such as a permutation's.
    Stages(&'a [Stage]),
    /// A module for each stage, by the stage's `INDEX`.
    Modules(&'a [&'a [u32]]),
}

/// What any pipeline can be made with. `C` holds its specialization constants.
#[derive(Clone, Copy, Default)]
pub struct Options<'a, C = ()> {
    constants: C,
    code: Code<'a>,
    cache: vk::PipelineCache,
    flags: vk::PipelineCreateFlags,
}

impl<'a, C> Options<'a, C> {
    /// With these values in place of the shaders' defaults.
    #[must_use]
    pub fn specialization(self, constants: C) -> Self {
        Self { constants, ..self }
    }

    /// With this code in place of the embedded.
    #[must_use]
    pub fn code(self, code: Code<'a>) -> Self {
        Self { code, ..self }
    }

    /// With a pipeline cache.
    #[must_use]
    pub fn cache(self, cache: vk::PipelineCache) -> Self {
        Self { cache, ..self }
    }

    /// With these flags, besides those that its sets need.
    #[must_use]
    pub fn flags(self, flags: vk::PipelineCreateFlags) -> Self {
        Self { flags, ..self }
    }
}

/// A pipeline of the type `P`, with its layout and the layouts of the sets that it does not share.
#[must_use = "it leaks unless it is destroyed"]
pub struct Pipeline<P> {
    /// Vulkan's object.
    pub handle: vk::Pipeline,
    /// Its layout.
    pub layout: vk::PipelineLayout,
    /// Where it is bound.
    pub bind_point: vk::PipelineBindPoint,
    /// Each with whether it was made for the pipeline. All pipelines on these layouts hold the list.
    set_layouts: Arc<Vec<(vk::DescriptorSetLayout, bool)>>,
    workgroup_size: Option<[u32; 3]>,
    pipeline: PhantomData<fn(P)>,
}

impl<P> Pipeline<P> {
    /// The layout of one of its sets, which stays the pipeline's.
    pub fn set_layout<S: SetType>(&self) -> SetLayout<S>
    where
        P: HasSet<S>,
    {
        SetLayout::from_handle(self.set_layouts[S::INFO.index as usize].0)
    }

    /// How many workgroups cover these invocations, at the size that the pipeline was made with.
    /// Panics unless it starts with a compute, task or mesh stage.
    pub fn workgroups_for(&self, items: [u32; 3]) -> [u32; 3] {
        support::workgroups_for(self.workgroup_size.expect("it has no workgroups"), items)
    }

    /// Records the binding of the pipeline.
    ///
    /// # Safety
    ///
    /// As [`Device::cmd_bind_pipeline`].
    pub unsafe fn bind(&self, device: &Device, commands: vk::CommandBuffer) {
        unsafe { device.cmd_bind_pipeline(commands, self.bind_point, self.handle) }
    }

    /// Records the binding of a set at its number. Panics unless each dynamic buffer has an offset.
    ///
    /// # Safety
    ///
    /// As [`Device::cmd_bind_descriptor_sets`].
    pub unsafe fn bind_set<S: SetType<Home = InPool>>(
        &self,
        device: &Device,
        commands: vk::CommandBuffer,
        set: Set<S>,
        dynamic_offsets: &[u32],
    ) where
        P: HasSet<S>,
    {
        let (index, needed) = (S::INFO.index, S::INFO.dynamic_buffers());
        assert!(dynamic_offsets.len() == needed, "set {index} needs {needed} dynamic offsets");
        let (point, layout, sets) = (self.bind_point, self.layout, [set.handle]);
        unsafe {
            device.cmd_bind_descriptor_sets(commands, point, layout, index, &sets, dynamic_offsets)
        }
    }

    /// Destroys the pipeline, and its layouts unless another pipeline is still on them.
    ///
    /// # Safety
    ///
    /// As [`Device::destroy_pipeline`].
    pub unsafe fn destroy(self, device: &Device) {
        unsafe { device.destroy_pipeline(self.handle, None) };
        let Some(set_layouts) = Arc::into_inner(self.set_layouts) else { return };
        unsafe { device.destroy_pipeline_layout(self.layout, None) };
        for (layout, is_ours) in set_layouts {
            if is_ours {
                unsafe { device.destroy_descriptor_set_layout(layout, None) };
            }
        }
    }
}

plain!(Options[C: ::core::fmt::Debug] Options<'_, C> { constants, cache });
plain!(Pipeline[P] Pipeline<P> { handle, layout });
