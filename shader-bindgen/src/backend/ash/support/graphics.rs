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
    /// Where it draws, unless it uses dynamic rendering.
    pub subpass: Option<Subpass>,
}

/// A subpass of a render pass.
#[derive(Clone, Copy)]
pub struct Subpass {
    /// The render pass.
    pub pass: vk::RenderPass,
    /// The subpass's place in it.
    pub index: u32,
    /// How many colour attachments the subpass has.
    pub colors: u32,
}

impl<'a> GraphicsState<'a> {
    /// For dynamic rendering, which needs [`Requirements::DYNAMIC_RENDERING`]. `depth` is
    /// `UNDEFINED` if there is no depth attachment. If it has a stencil, it is also the stencil
    /// attachment's format.
    pub fn rendering(colors: &'a [vk::Format], depth: vk::Format) -> Self {
        let mut rendering =
            vk::PipelineRenderingCreateInfo::default().color_attachment_formats(colors);
        if has_depth(depth) {
            rendering.depth_attachment_format = depth;
        }
        if has_stencil(depth) {
            rendering.stencil_attachment_format = depth;
        }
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
            rendering,
            subpass: None,
        }
    }

    /// For a subpass of a render pass, which has this many colour attachments.
    pub fn render_pass(pass: vk::RenderPass, subpass: u32, colors: u32) -> Self {
        let subpass = Some(Subpass { pass, index: subpass, colors });
        Self { subpass, ..Self::rendering(&[], vk::Format::UNDEFINED) }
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
    ) -> Vec<vk::PipelineColorBlendAttachmentState> {
        if let Some(given) = self.blend {
            return given.to_vec();
        }
        let count = match self.subpass {
            Some(subpass) => subpass.colors,
            None => self.rendering.color_attachment_count,
        };
        let mut all = alloc::vec![vk::PipelineColorBlendAttachmentState::default(); count as usize];
        for output in outputs {
            if output.location < count {
                all[output.location as usize].color_write_mask = vk::ColorComponentFlags::RGBA;
            }
        }
        all
    }

    /// The viewport state, and all that is dynamic.
    fn dynamic_states(&self) -> (vk::PipelineViewportStateCreateInfo<'a>, Vec<vk::DynamicState>) {
        type State = vk::DynamicState;
        let mut all = self.dynamic.to_vec();
        let mut count = |one: State, counted: State| {
            let is_counted = all.contains(&counted);
            if !is_counted && !all.contains(&one) {
                all.push(one);
            }
            if is_counted { 0 } else { 1 }
        };
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewport_count(count(State::VIEWPORT, State::VIEWPORT_WITH_COUNT))
            .scissor_count(count(State::SCISSOR, State::SCISSOR_WITH_COUNT));
        (viewport, all)
    }
}

plain!(Subpass[] Subpass { pass, index, colors });
plain!(GraphicsState[] GraphicsState<'_> { subpass });

fn vertex_descriptions(
    buffers: &[support::VertexBuffer],
) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
    for &buffer in buffers {
        let [description] = vertex_bindings(&[buffer]);
        bindings.push(description);
        for &support::VertexAttribute { location, format, offset, .. } in buffer.attributes {
            let (binding, format) = (buffer.binding, format.to_vk());
            attributes.push(vk::VertexInputAttributeDescription {
                location,
                binding,
                format,
                offset,
            });
        }
    }
    (bindings, attributes)
}

impl State for &GraphicsState<'_> {
    const BIND_POINT: vk::PipelineBindPoint = vk::PipelineBindPoint::GRAPHICS;

    unsafe fn create(self, device: &Device, parts: &Parts<'_>) -> Created {
        let recipe = parts.recipe;
        let mut assembly = self.input_assembly;
        for stage in recipe.stages {
            if stage.stage == support::Stages::TESSELLATION_CONTROL {
                assembly.topology = vk::PrimitiveTopology::PATCH_LIST;
            }
        }
        let attachments = self.attachments(recipe.outputs);
        let (viewport, dynamic) = self.dynamic_states();
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let buffers = self.vertex_buffers.or(recipe.vertex_buffers).unwrap_or_default();
        let (bindings, attributes) = vertex_descriptions(buffers);
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let mut rendering = self.rendering;
        let mut info = vk::GraphicsPipelineCreateInfo::default()
            .flags(parts.flags)
            .stages(parts.stages)
            .layout(parts.layout)
            .tessellation_state(&self.tessellation)
            .viewport_state(&viewport)
            .rasterization_state(&self.rasterization)
            .multisample_state(&self.multisample)
            .depth_stencil_state(&self.depth_stencil)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic);
        if recipe.vertex_buffers.is_some() {
            info = info.vertex_input_state(&input).input_assembly_state(&assembly);
        }
        let info = match self.subpass {
            Some(subpass) => info.render_pass(subpass.pass).subpass(subpass.index),
            None => info.push_next(&mut rendering),
        };
        unsafe { device.create_graphics_pipelines(parts.cache, &[info], None) }
    }
}
