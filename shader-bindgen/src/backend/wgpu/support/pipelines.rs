/// What a render pipeline needs besides its targets, and its shaders cannot say.
#[derive(Clone, Debug, Default)]
pub struct RenderState {
    /// The topology and the culling.
    pub primitive: ::wgpu::PrimitiveState,
    /// The depth and stencil tests.
    pub depth_stencil: Option<::wgpu::DepthStencilState>,
    /// The number of samples.
    pub multisample: ::wgpu::MultisampleState,
    /// The views of multiview rendering: a mask, or in wgpu 27 a count.
    pub multiview: Option<::core::num::NonZeroU32>,
    /// Layouts of vertex buffers, in place of the vertex stage's `VERTEX_BUFFERS`.
    pub vertex_buffers: Option<&'static [support::VertexBuffer]>,
}

/// The values of overrides or specialization constants, by the keys that wgpu knows them by.
pub type Constants = Vec<(&'static str, f64)>;

/// A stage's code, with the function that makes its module. Only generated code names wgpu's kinds
/// of source, since each needs a cargo feature.
pub(in super::super) enum Code<'a> {
    Spirv(&'a [u32], fn(&::wgpu::Device, &[u32]) -> ::wgpu::ShaderModule),
    Wgsl(&'a str, fn(&::wgpu::Device, &str) -> ::wgpu::ShaderModule),
}

pub(in super::super) struct Stage<'a> {
    pub code: Code<'a>,
    pub entry_point: &'static str,
    pub constants: Constants,
}

impl Stage<'_> {
    fn options(&self) -> ::wgpu::PipelineCompilationOptions<'_> {
        ::wgpu::PipelineCompilationOptions { constants: &self.constants, ..Default::default() }
    }

    fn module(
        &self,
        device: &::wgpu::Device,
        existing: Option<&::wgpu::ShaderModule>,
    ) -> ::wgpu::ShaderModule {
        existing.cloned().unwrap_or_else(|| match self.code {
            Code::Spirv(code, create) => create(device, code),
            Code::Wgsl(code, create) => create(device, code),
        })
    }

    fn has_code_of(&self, other: &Self) -> bool {
        match (&self.code, &other.code) {
            (Code::Spirv(first, _), Code::Spirv(second, _)) => first == second,
            (Code::Wgsl(first, _), Code::Wgsl(second, _)) => first == second,
            _ => false,
        }
    }
}

pub(in super::super) fn compute_pipeline(
    device: &::wgpu::Device,
    options: &Options<'_>,
    label: &str,
    layouts: &Layouts,
    stage: Stage<'_>,
) -> ::wgpu::ComputePipeline {
    device.create_compute_pipeline(&::wgpu::ComputePipelineDescriptor {
        label: options.label.or(Some(label)),
        layout: Some(&layouts.pipeline),
        module: &stage.module(device, options.compute_module),
        entry_point: Some(stage.entry_point),
        compilation_options: stage.options(),
        cache: options.cache,
    })
}

pub(in super::super) fn render_pipeline(
    device: &::wgpu::Device,
    options: &Options<'_>,
    label: &str,
    layouts: &Layouts,
    (vertex, buffers): (Stage<'_>, &[support::VertexBuffer]),
    fragment: Option<(Stage<'_>, &[Option<::wgpu::ColorTargetState>])>,
    state: RenderState,
) -> ::wgpu::RenderPipeline {
    let vertex_module = vertex.module(device, options.vertex_module);
    let fragment = fragment.map(|(stage, targets)| {
        // The stages of one file share a module, unless the caller made it for one of them alone.
        let is_shared = options.vertex_module.is_none() && stage.has_code_of(&vertex);
        let existing = options.fragment_module.or(is_shared.then_some(&vertex_module));
        (stage.module(device, existing), stage, targets)
    });
    let fragment = fragment.as_ref().map(|(module, stage, targets)| ::wgpu::FragmentState {
        module,
        entry_point: Some(stage.entry_point),
        compilation_options: stage.options(),
        targets,
    });

    let buffers = state.vertex_buffers.unwrap_or(buffers);
    let attributes = buffers.iter().map(|buffer| buffer.attributes.iter().map(attribute).collect());
    let attributes: Vec<Vec<_>> = attributes.collect();
    let buffers = buffers.iter().zip(&attributes).map(|(buffer, all)| vertex_buffer(*buffer, all));
    let vertex = ::wgpu::VertexState {
        module: &vertex_module,
        entry_point: Some(vertex.entry_point),
        compilation_options: vertex.options(),
        buffers: &buffers.collect::<Vec<_>>(),
    };
    device.create_render_pipeline(&::wgpu::RenderPipelineDescriptor {
        label: options.label.or(Some(label)),
        layout: Some(&layouts.pipeline),
        cache: options.cache,
        ..render_descriptor(vertex, fragment, state)
    })
}

/// wgpu refuses a constant that the module lacks, as it may after optimisation.
pub(in super::super) fn declared_in(spirv: &[u32], values: &[(&'static str, f64)]) -> Constants {
    const DECORATE_WITH_ONE_VALUE: u32 = 4 << 16 | 71;
    const SPEC_ID: u32 = 1;
    let (mut rest, mut ids) = (&spirv[5..], Vec::new());
    while let Some(first) = rest.first() {
        if let [DECORATE_WITH_ONE_VALUE, _, SPEC_ID, id, ..] = *rest {
            ids.push(Ok(id));
        }
        rest = &rest[(first >> 16) as usize..];
    }
    values.iter().copied().filter(|(key, _)| ids.contains(&key.parse())).collect()
}

/// The value of a 16-bit float.
pub(in super::super) fn half(bits: u16) -> f64 {
    let (exponent, fraction) = (bits >> 10 & 31, u64::from(bits & 1023));
    let in_smallest_steps = match exponent {
        0 => fraction as f64,
        31 => f64::NAN,
        _ => ((1024 + fraction) << (exponent - 1)) as f64,
    };
    in_smallest_steps / f64::from(1 << 24) * if bits >> 15 == 0 { 1.0 } else { -1.0 }
}
