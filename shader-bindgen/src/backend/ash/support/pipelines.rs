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
    pub(in super::super) constants: C,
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

    pub(in super::super) fn without_constants(&self) -> Options<'a> {
        Options { constants: (), code: self.code, cache: self.cache, flags: self.flags }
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
    /// Each with whether it is the pipeline's own.
    set_layouts: Vec<(vk::DescriptorSetLayout, bool)>,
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

    /// Destroys all that was created for it.
    ///
    /// # Safety
    ///
    /// As [`Device::destroy_pipeline`].
    pub unsafe fn destroy(self, device: &Device) {
        unsafe { device.destroy_pipeline(self.handle, None) };
        unsafe { device.destroy_pipeline_layout(self.layout, None) };
        for (layout, _) in self.set_layouts.into_iter().filter(|(_, is_own)| *is_own) {
            unsafe { device.destroy_descriptor_set_layout(layout, None) };
        }
    }
}

plain!(Options[C: ::core::fmt::Debug] Options<'_, C> { constants, cache });
plain!(Pipeline[P] Pipeline<P> { handle, layout });

/// What a pipeline's shaders say of it, and what the caller has added.
pub(in super::super) struct Recipe<'a> {
    pub stages: &'a [Stage],
    pub sets: &'a [SetSource<'a>],
    pub push_ranges: &'a [vk::PushConstantRange],
    /// One for each stage, or none.
    pub specializations: &'a [Option<vk::SpecializationInfo<'a>>],
    pub workgroup_size: Option<[u32; 3]>,
    pub flags: vk::PipelineCreateFlags,
    pub options: Options<'a>,
}

type StageInfos<'a> = &'a [vk::PipelineShaderStageCreateInfo<'a>];
type Created = Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>;
type Create<'a> =
    &'a dyn Fn(StageInfos<'_>, vk::PipelineLayout, vk::PipelineCreateFlags) -> Created;

impl Recipe<'_> {
    pub(in super::super) unsafe fn compute<P>(&self, device: &Device) -> VkResult<Pipeline<P>> {
        let create: Create<'_> = &|stages, layout, flags| {
            let info = vk::ComputePipelineCreateInfo::default().stage(stages[0]).layout(layout);
            unsafe {
                device.create_compute_pipelines(self.options.cache, &[info.flags(flags)], None)
            }
        };
        unsafe { self.create(device, vk::PipelineBindPoint::COMPUTE, create) }.map(typed)
    }

    /// Each stage with its code.
    fn code(&self) -> Vec<(&Stage, &[u32])> {
        let (stages, modules) = match self.options.code {
            Code::Embedded => (self.stages, None),
            Code::Stages(stages) => (stages, None),
            Code::Modules(modules) => (self.stages, Some(modules)),
        };
        let fits = stages.iter().map(|own| own.stage).eq(self.stages.iter().map(|own| own.stage))
            && modules.is_none_or(|modules| modules.len() == stages.len());
        assert!(fits, "the code is not for this pipeline's stages");
        let code = |at: usize| modules.map_or(stages[at].code, |modules| modules[at]);
        stages.iter().enumerate().map(|(at, stage)| (stage, code(at))).collect()
    }

    /// After a failure, all that was made is gone again. The modules go in any case.
    unsafe fn create(
        &self,
        device: &Device,
        bind_point: vk::PipelineBindPoint,
        create: Create<'_>,
    ) -> VkResult<Pipeline<()>> {
        let (handle, layout, set_layouts, pipeline) = Default::default();
        let workgroup_size = self.workgroup_size;
        let mut made =
            Pipeline { handle, layout, bind_point, set_layouts, workgroup_size, pipeline };
        let mut modules = Vec::new();
        let result = unsafe { self.fill(device, &mut made, &mut modules, create) };
        modules
            .into_iter()
            .for_each(|module| unsafe { device.destroy_shader_module(module, None) });
        if let Err(error) = result {
            unsafe { made.destroy(device) };
            return Err(error);
        }
        Ok(made)
    }

    unsafe fn fill(
        &self,
        device: &Device,
        made: &mut Pipeline<()>,
        modules: &mut Vec<vk::ShaderModule>,
        create: Create<'_>,
    ) -> VkResult<()> {
        let (code, mut stages) = (self.code(), Vec::new());
        for set in self.sets {
            let layout = unsafe { set.layout(device) }?;
            made.set_layouts.push((layout, matches!(set, SetSource::Own(..))));
        }
        let set_layouts: Vec<_> = made.set_layouts.iter().map(|(layout, _)| *layout).collect();
        made.layout = unsafe { create_pipeline_layout(device, &set_layouts, self.push_ranges) }?;
        for (at, (stage, words)) in code.into_iter().enumerate() {
            let info = vk::ShaderModuleCreateInfo::default().code(words);
            modules.push(unsafe { device.create_shader_module(&info, None) }?);
            let values = self.specializations.get(at).and_then(Option::as_ref);
            stages.push(stage_info(stage, modules[at], values));
        }
        let created = create(&stages, made.layout, self.flags | self.options.flags);
        made.handle = created.map_err(|(_, error)| error)?[0];
        Ok(())
    }
}

fn typed<P>(made: Pipeline<()>) -> Pipeline<P> {
    let Pipeline { handle, layout, bind_point, set_layouts, workgroup_size, .. } = made;
    Pipeline { handle, layout, bind_point, set_layouts, workgroup_size, pipeline: PhantomData }
}
