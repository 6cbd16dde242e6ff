/// Implemented by the `PipelineType` of each pipeline that has a `create_pipeline`.
pub trait HasRecipe {
    /// What its kind of pipeline is made with: `()` for compute, a `&GraphicsState`, or for ray
    /// tracing a pair of the extension's loader and the recursion depth.
    type State<'a>: State;
    /// Its specialization constants, or `()`.
    type Constants;
    #[doc(hidden)]
    const RECIPE: Recipe;
    #[doc(hidden)]
    fn specialize(_: &Self::Constants, _: &mut Specialized) {}
}

/// What a pipeline's shaders say of it.
#[doc(hidden)]
#[allow(missing_debug_implementations)]
pub struct Recipe {
    pub stages: &'static [Stage],
    pub push_ranges: &'static [vk::PushConstantRange],
    pub flags: vk::PipelineCreateFlags,
    pub workgroup_size: Option<[u32; 3]>,
    /// `None` without a vertex stage.
    pub vertex_buffers: Option<&'static [support::VertexBuffer]>,
    pub outputs: &'static [support::FragmentOutput],
    pub groups: &'static [vk::RayTracingShaderGroupCreateInfoKHR<'static>],
}

impl Recipe {
    pub(in super::super) const EMPTY: Self = Self {
        stages: &[],
        push_ranges: &[],
        flags: vk::PipelineCreateFlags::empty(),
        workgroup_size: None,
        vertex_buffers: None,
        outputs: &[],
        groups: &[],
    };
}

/// What follows from a pipeline's specialization constants.
#[doc(hidden)]
#[allow(missing_debug_implementations)]
pub struct Specialized {
    /// The map entries and the data of each stage.
    stages: Vec<(&'static [vk::SpecializationMapEntry], Vec<u8>)>,
    pub workgroup_size: Option<[u32; 3]>,
}

impl Specialized {
    pub(in super::super) fn give(
        &mut self,
        stages: &[usize],
        entries: &'static [vk::SpecializationMapEntry],
        data: &[u8],
    ) {
        for &stage in stages {
            self.stages[stage] = (entries, data.to_vec());
        }
    }
}

/// What every kind of pipeline is made from.
#[doc(hidden)]
#[allow(missing_debug_implementations)]
pub struct Parts<'a> {
    recipe: &'a Recipe,
    stages: &'a [vk::PipelineShaderStageCreateInfo<'a>],
    layout: vk::PipelineLayout,
    flags: vk::PipelineCreateFlags,
    cache: vk::PipelineCache,
}

type Created = Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>;

/// What one kind of pipeline is made with, besides its [`Options`].
pub trait State {
    #[doc(hidden)]
    const BIND_POINT: vk::PipelineBindPoint;
    #[doc(hidden)]
    unsafe fn create(self, device: &Device, parts: &Parts<'_>) -> Created;
}

impl State for () {
    const BIND_POINT: vk::PipelineBindPoint = vk::PipelineBindPoint::COMPUTE;

    unsafe fn create(self, device: &Device, parts: &Parts<'_>) -> Created {
        let info = vk::ComputePipelineCreateInfo::default().stage(parts.stages[0]);
        let info = info.layout(parts.layout).flags(parts.flags);
        unsafe { device.create_compute_pipelines(parts.cache, &[info], None) }
    }
}

impl<P: HasRecipe> Pipeline<P> {
    /// After a failure, all that was made is gone again.
    pub(in super::super) unsafe fn create(
        device: &Device,
        sets: &[SetSource<'_>],
        state: P::State<'_>,
        options: Options<'_, P::Constants>,
    ) -> VkResult<Self> {
        let mut layouts = Self {
            handle: vk::Pipeline::null(),
            layout: vk::PipelineLayout::null(),
            bind_point: <P::State<'_>>::BIND_POINT,
            set_layouts: Arc::default(),
            workgroup_size: None,
            pipeline: PhantomData,
        };
        let made = match unsafe { layouts.create_layouts(device, sets) } {
            Ok(()) => unsafe { layouts.create_another(device, state, options) },
            Err(error) => Err(error),
        };
        unsafe { layouts.destroy(device) };
        made
    }

    unsafe fn create_layouts(&mut self, device: &Device, sets: &[SetSource<'_>]) -> VkResult<()> {
        let mut handles = Vec::new();
        for set in sets {
            let handle = unsafe { set.layout(device) }?;
            Arc::make_mut(&mut self.set_layouts).push((handle, matches!(set, SetSource::Own(..))));
            handles.push(handle);
        }
        self.layout = unsafe { create_pipeline_layout(device, &handles, P::RECIPE.push_ranges) }?;
        Ok(())
    }

    /// Creates another pipeline on this one's layouts, so that the same sets serve both. It takes
    /// no state, constants or code from this one. The two can be destroyed in any order.
    ///
    /// # Safety
    ///
    /// As `create_pipeline`, with the device that made this pipeline.
    pub unsafe fn create_another(
        &self,
        device: &Device,
        state: P::State<'_>,
        options: Options<'_, P::Constants>,
    ) -> VkResult<Self> {
        let recipe = &P::RECIPE;
        let mut specialized = Specialized {
            stages: alloc::vec![Default::default(); recipe.stages.len()],
            workgroup_size: recipe.workgroup_size,
        };
        P::specialize(&options.constants, &mut specialized);
        let mut values = Vec::new();
        for (entries, data) in &specialized.stages {
            values.push(vk::SpecializationInfo::default().map_entries(entries).data(data));
        }
        let (stages, code) = options.code.in_place_of(recipe.stages);
        let mut modules = alloc::vec![vk::ShaderModule::null(); stages.len()];
        unsafe { fill_modules(device, stages, code, &mut modules) }?;
        let mut infos = Vec::new();
        for index in 0..stages.len() {
            let has_values = values[index].map_entry_count > 0;
            infos.push(stage_info(
                &stages[index],
                modules[index],
                has_values.then_some(&values[index]),
            ));
        }
        let flags = recipe.flags | options.flags;
        let parts =
            Parts { recipe, stages: &infos, layout: self.layout, flags, cache: options.cache };
        let created = unsafe { state.create(device, &parts) };
        unsafe { destroy_modules(device, &modules) };
        let handle = match created {
            Ok(handles) => handles[0],
            Err((_, error)) => return Err(error),
        };
        let set_layouts = self.set_layouts.clone();
        Ok(Self { handle, set_layouts, workgroup_size: specialized.workgroup_size, ..*self })
    }

    /// Replaces the pipeline with [another](Self::create_another), and waits for the device to be
    /// idle before it destroys the old one. Sets stay valid. After an error, nothing has changed.
    ///
    /// # Safety
    ///
    /// As `create_another` and [`Device::device_wait_idle`]. Commands that were recorded with the
    /// old pipeline must not be submitted afterwards.
    pub unsafe fn recreate(
        &mut self,
        device: &Device,
        state: P::State<'_>,
        options: Options<'_, P::Constants>,
    ) -> VkResult<()> {
        let mut spare = unsafe { self.create_another(device, state, options) }?;
        let waited = unsafe { device.device_wait_idle() };
        if waited.is_ok() {
            ::core::mem::swap(self, &mut spare);
        }
        unsafe { spare.destroy(device) };
        waited
    }
}

impl<'a> Code<'a> {
    /// The stages, and the code that replaces theirs, if any does.
    fn in_place_of(self, embedded: &'a [Stage]) -> (&'a [Stage], &'a [&'a [u32]]) {
        let (stages, code, mut fits): (_, &[&[u32]], _) = match self {
            Self::Embedded => (embedded, &[], true),
            Self::Stages(stages) => (stages, &[], stages.len() == embedded.len()),
            Self::Modules(code) => (embedded, code, code.len() == embedded.len()),
        };
        for index in 0..embedded.len() {
            fits = fits && stages[index].stage == embedded[index].stage;
        }
        assert!(fits, "the code is not for this pipeline's stages");
        (stages, code)
    }
}
