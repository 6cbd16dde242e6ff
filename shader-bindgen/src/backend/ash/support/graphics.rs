/// What a graphics pipeline's shaders cannot know.
///
/// It starts as filled triangle lists, without culling, multisampling, a depth test or blending.
/// The viewport and the scissor are always dynamic.
#[derive(Clone, Copy)]
pub struct GraphicsState<'a> {
    /// Other buffers than the vertex stage's `VERTEX_BUFFERS`.
    pub vertex_buffers: Option<&'a [support::VertexBuffer]>,
    /// With tessellation, the topology is a list of patches whatever this says.
    pub input_assembly: vk::PipelineInputAssemblyStateCreateInfo<'a>,
    /// Patches start with three control points.
    pub tessellation: vk::PipelineTessellationStateCreateInfo<'a>,
    /// Culling, polygon mode and depth bias.
    pub rasterization: vk::PipelineRasterizationStateCreateInfo<'a>,
    /// The number of samples, and coverage.
    pub multisample: vk::PipelineMultisampleStateCreateInfo<'a>,
    /// The depth and stencil tests.
    pub depth_stencil: vk::PipelineDepthStencilStateCreateInfo<'a>,
    /// One for each colour attachment. With `None`, those that the shader has an output for are
    /// overwritten.
    pub blend: Option<&'a [vk::PipelineColorBlendAttachmentState]>,
    /// More state that commands set.
    pub dynamic: &'a [vk::DynamicState],
    /// The formats and views for dynamic rendering. A render pass ignores them.
    pub rendering: vk::PipelineRenderingCreateInfo<'a>,
    pass: Option<(vk::RenderPass, u32, u32)>,
}

impl<'a> GraphicsState<'a> {
    /// For dynamic rendering, which needs [`Requirements::DYNAMIC_RENDERING`]. `depth` is
    /// `UNDEFINED` if there is no depth attachment.
    pub fn rendering(colors: &'a [vk::Format], depth: vk::Format) -> Self {
        let rendering = vk::PipelineRenderingCreateInfo::default();
        Self {
            vertex_buffers: None,
            input_assembly: vk::PipelineInputAssemblyStateCreateInfo::default()
                .topology(vk::PrimitiveTopology::TRIANGLE_LIST),
            tessellation: vk::PipelineTessellationStateCreateInfo::default()
                .patch_control_points(3),
            rasterization: vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0),
            multisample: vk::PipelineMultisampleStateCreateInfo::default()
                .rasterization_samples(vk::SampleCountFlags::TYPE_1),
            depth_stencil: vk::PipelineDepthStencilStateCreateInfo::default(),
            blend: None,
            dynamic: &[],
            rendering: rendering.color_attachment_formats(colors).depth_attachment_format(depth),
            pass: None,
        }
    }

    /// For a subpass of a render pass, which has this many colour attachments.
    pub fn render_pass(pass: vk::RenderPass, subpass: u32, colors: u32) -> Self {
        Self { pass: Some((pass, subpass, colors)), ..Self::rendering(&[], vk::Format::UNDEFINED) }
    }

    /// With a depth test that also writes.
    #[must_use]
    pub fn depth_test(self, compare: vk::CompareOp) -> Self {
        let tested = self.depth_stencil.depth_test_enable(true).depth_compare_op(compare);
        Self { depth_stencil: tested.depth_write_enable(true), ..self }
    }

    fn attachments(
        &self,
        outputs: &[support::FragmentOutput],
    ) -> Cow<'a, [vk::PipelineColorBlendAttachmentState]> {
        let count = match self.pass {
            Some((.., colors)) => colors,
            None => self.rendering.color_attachment_count,
        };
        let opaque = |location| {
            let state = vk::PipelineColorBlendAttachmentState::default();
            let is_written = outputs.iter().any(|output| output.location == location);
            if is_written { state.color_write_mask(vk::ColorComponentFlags::RGBA) } else { state }
        };
        self.blend.map_or_else(|| (0..count).map(opaque).collect(), Cow::Borrowed)
    }

    /// The viewport state, and all that is dynamic.
    fn dynamic_states(&self) -> (vk::PipelineViewportStateCreateInfo<'a>, Vec<vk::DynamicState>) {
        type State = vk::DynamicState;
        let mut all = self.dynamic.to_vec();
        let mut count = |one: State, counted: State| {
            let is_counted = all.contains(&counted);
            all.extend((!is_counted && !all.contains(&one)).then_some(one));
            u32::from(!is_counted)
        };
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewport_count(count(State::VIEWPORT, State::VIEWPORT_WITH_COUNT))
            .scissor_count(count(State::SCISSOR, State::SCISSOR_WITH_COUNT));
        (viewport, all)
    }
}

plain!(GraphicsState[] GraphicsState<'_> { pass });

fn vertex_descriptions(
    buffers: &[support::VertexBuffer],
) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    let attributes =
        buffers.iter().flat_map(|&support::VertexBuffer { binding, attributes, .. }| {
            attributes.iter().map(
                move |&support::VertexAttribute { location, format, offset, .. }| {
                    vk::VertexInputAttributeDescription {
                        location,
                        binding,
                        format: format.to_vk(),
                        offset,
                    }
                },
            )
        });
    (buffers.chunks(1).flat_map(vertex_bindings::<1>).collect(), attributes.collect())
}

impl Recipe<'_> {
    /// `vertex_buffers` is `None` for a mesh pipeline.
    pub(in super::super) unsafe fn graphics<P>(
        &self,
        device: &Device,
        state: &GraphicsState<'_>,
        vertex_buffers: Option<&[support::VertexBuffer]>,
        outputs: &[support::FragmentOutput],
    ) -> VkResult<Pipeline<P>> {
        let assembly = match self
            .stages
            .iter()
            .any(|own| own.stage == support::Stages::TESSELLATION_CONTROL)
        {
            true => state.input_assembly.topology(vk::PrimitiveTopology::PATCH_LIST),
            false => state.input_assembly,
        };
        let (attachments, (viewport, dynamic)) =
            (state.attachments(outputs), state.dynamic_states());
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let buffers = state.vertex_buffers.or(vertex_buffers).unwrap_or_default();
        let (bindings, attributes) = vertex_descriptions(buffers);
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let create: Create<'_> = &|stages, layout, flags| {
            let mut rendering = state.rendering;
            let mut info = vk::GraphicsPipelineCreateInfo::default()
                .flags(flags)
                .stages(stages)
                .layout(layout)
                .tessellation_state(&state.tessellation)
                .viewport_state(&viewport)
                .rasterization_state(&state.rasterization)
                .multisample_state(&state.multisample)
                .depth_stencil_state(&state.depth_stencil)
                .color_blend_state(&blend)
                .dynamic_state(&dynamic);
            if vertex_buffers.is_some() {
                info = info.vertex_input_state(&input).input_assembly_state(&assembly);
            }
            let info = match state.pass {
                Some((pass, subpass, _)) => info.render_pass(pass).subpass(subpass),
                None => info.push_next(&mut rendering),
            };
            unsafe { device.create_graphics_pipelines(self.options.cache, &[info], None) }
        };
        unsafe { self.create(device, vk::PipelineBindPoint::GRAPHICS, create) }.map(typed)
    }
}
