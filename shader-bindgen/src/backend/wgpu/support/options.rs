/// The layouts of a pipeline. Another pipeline can be made on them, with [`Options::layouts`].
#[derive(Clone, Debug)]
pub struct Layouts {
    /// That of each bind group by its index, with an empty one for each gap.
    pub groups: Vec<::wgpu::BindGroupLayout>,
    /// The pipeline's.
    pub pipeline: ::wgpu::PipelineLayout,
}

/// What `Pipeline::with_options` uses in place of what `Pipeline::new` would choose or make.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    label: Option<&'a str>,
    cache: Option<&'a ::wgpu::PipelineCache>,
    layouts: Option<&'a Layouts>,
    spirv: Option<&'a [&'a [u32]]>,
    wgsl: Option<&'a [&'a str]>,
    vertex_module: Option<&'a ::wgpu::ShaderModule>,
    fragment_module: Option<&'a ::wgpu::ShaderModule>,
    compute_module: Option<&'a ::wgpu::ShaderModule>,
}

impl<'a> Options<'a> {
    /// With this label for the pipeline.
    #[must_use]
    pub const fn label(self, label: &'a str) -> Self {
        Self { label: Some(label), ..self }
    }

    /// With a pipeline cache.
    #[must_use]
    pub const fn cache(self, cache: &'a ::wgpu::PipelineCache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// On layouts that exist, such as the `layouts` of another `Pipeline` of the same type.
    #[must_use]
    pub const fn layouts(self, layouts: &'a Layouts) -> Self {
        Self { layouts: Some(layouts), ..self }
    }

    /// With other code for every stage that is embedded as SPIR-V, by the stage's `INDEX`.
    #[must_use]
    pub const fn spirv(self, code: &'a [&'a [u32]]) -> Self {
        Self { spirv: Some(code), ..self }
    }

    /// With other code for every stage that is embedded as WGSL, by the stage's `INDEX`.
    #[must_use]
    pub const fn wgsl(self, code: &'a [&'a str]) -> Self {
        Self { wgsl: Some(code), ..self }
    }

    /// With a shader module that is already made from the code of these stages.
    #[must_use]
    pub const fn module(
        mut self,
        stages: ::wgpu::ShaderStages,
        module: &'a ::wgpu::ShaderModule,
    ) -> Self {
        if stages.contains(::wgpu::ShaderStages::VERTEX) {
            self.vertex_module = Some(module);
        }
        if stages.contains(::wgpu::ShaderStages::FRAGMENT) {
            self.fragment_module = Some(module);
        }
        if stages.contains(::wgpu::ShaderStages::COMPUTE) {
            self.compute_module = Some(module);
        }
        self
    }

    pub(in super::super) fn spirv_or(&self, index: usize, embedded: &'a [u32]) -> &'a [u32] {
        self.spirv.map_or(embedded, |stages| stages[index])
    }

    pub(in super::super) fn wgsl_or(&self, index: usize, embedded: &'a str) -> &'a str {
        self.wgsl.map_or(embedded, |stages| stages[index])
    }

    pub(in super::super) fn layouts_or<const N: usize>(
        &self,
        device: &::wgpu::Device,
        create_groups: fn(&::wgpu::Device) -> [::wgpu::BindGroupLayout; N],
        create_pipeline: fn(
            &::wgpu::Device,
            &[::wgpu::BindGroupLayout; N],
        ) -> ::wgpu::PipelineLayout,
    ) -> Layouts {
        self.layouts.cloned().unwrap_or_else(|| {
            let groups = create_groups(device);
            Layouts { pipeline: create_pipeline(device, &groups), groups: groups.into() }
        })
    }
}
