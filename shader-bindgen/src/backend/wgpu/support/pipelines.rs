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

pub(in super::super) struct Stage {
    pub module: ::wgpu::ShaderModule,
    pub entry_point: &'static str,
    pub constants: Constants,
}

impl Stage {
    fn options(&self) -> ::wgpu::PipelineCompilationOptions<'_> {
        ::wgpu::PipelineCompilationOptions { constants: &self.constants, ..Default::default() }
    }
}

pub(in super::super) fn compute_pipeline(
    device: &::wgpu::Device,
    label: &str,
    layout: &::wgpu::PipelineLayout,
    stage: Stage,
) -> ::wgpu::ComputePipeline {
    device.create_compute_pipeline(&::wgpu::ComputePipelineDescriptor {
        label: Some(label),
        layout: Some(layout),
        module: &stage.module,
        entry_point: Some(stage.entry_point),
        compilation_options: stage.options(),
        cache: None,
    })
}

pub(in super::super) fn render_pipeline(
    device: &::wgpu::Device,
    label: &str,
    layout: &::wgpu::PipelineLayout,
    (vertex, buffers): (Stage, &[support::VertexBuffer]),
    fragment: Option<(Stage, &[Option<::wgpu::ColorTargetState>])>,
    state: RenderState,
) -> ::wgpu::RenderPipeline {
    let buffers = state.vertex_buffers.unwrap_or(buffers);
    let convert = |own: &support::VertexBuffer| own.attributes.iter().map(attribute).collect();
    let attributes: Vec<Vec<_>> = buffers.iter().map(convert).collect();
    let buffers = buffers.iter().zip(&attributes).map(|(own, all)| vertex_buffer(*own, all));
    let fragment = fragment.as_ref().map(|(stage, targets)| ::wgpu::FragmentState {
        module: &stage.module,
        entry_point: Some(stage.entry_point),
        compilation_options: stage.options(),
        targets,
    });
    let vertex = ::wgpu::VertexState {
        module: &vertex.module,
        entry_point: Some(vertex.entry_point),
        compilation_options: vertex.options(),
        buffers: &buffers.collect::<Vec<_>>(),
    };
    device.create_render_pipeline(&render_descriptor(label, layout, vertex, fragment, state))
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
