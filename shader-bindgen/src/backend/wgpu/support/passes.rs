/// A compute pass, a render pass or a render bundle's encoder. A wrapper of yours may be one too.
pub trait Pass {
    /// Sets a bind group.
    fn bind_group(&mut self, index: u32, group: &::wgpu::BindGroup, offsets: &[u32]);

    /// Sets immediate data. Only wgpu 27, whose push constants these are, needs the stages.
    fn immediates(&mut self, stages: ::wgpu::ShaderStages, offset: u32, bytes: &[u8]);
}

/// A render pass, or the encoder of a render bundle that borrows what it is given for `'a`.
pub trait DrawPass<'a>: Pass {
    /// Sets the pipeline.
    fn pipeline(&mut self, pipeline: &'a ::wgpu::RenderPipeline);

    /// Sets a vertex buffer.
    fn vertex_buffer(&mut self, slot: u32, buffer: ::wgpu::BufferSlice<'a>);
}

impl<'a> DrawPass<'a> for ::wgpu::RenderPass<'_> {
    fn pipeline(&mut self, pipeline: &'a ::wgpu::RenderPipeline) {
        self.set_pipeline(pipeline);
    }

    fn vertex_buffer(&mut self, slot: u32, buffer: ::wgpu::BufferSlice<'a>) {
        self.set_vertex_buffer(slot, buffer);
    }
}

impl<'a> DrawPass<'a> for ::wgpu::RenderBundleEncoder<'a> {
    fn pipeline(&mut self, pipeline: &'a ::wgpu::RenderPipeline) {
        self.set_pipeline(pipeline);
    }

    fn vertex_buffer(&mut self, slot: u32, buffer: ::wgpu::BufferSlice<'a>) {
        self.set_vertex_buffer(slot, buffer);
    }
}

impl<T: Pod> support::PushConstant<T> {
    /// Sets these immediates in a pass of wgpu's, after its pipeline.
    pub fn set_immediates(self, pass: &mut impl Pass, value: &T) {
        pass.immediates(self.stages.to_wgpu(), self.offset, self.bytes(value));
    }
}

impl support::Stages {
    /// Those of them that wgpu has.
    pub fn to_wgpu(self) -> ::wgpu::ShaderStages {
        let all = [
            (Self::VERTEX, ::wgpu::ShaderStages::VERTEX),
            (Self::TASK, ::wgpu::ShaderStages::TASK),
            (Self::MESH, ::wgpu::ShaderStages::MESH),
            (Self::FRAGMENT, ::wgpu::ShaderStages::FRAGMENT),
            (Self::COMPUTE, ::wgpu::ShaderStages::COMPUTE),
        ];
        let present = all.into_iter().filter(|(ours, _)| self.contains(*ours));
        present.fold(::wgpu::ShaderStages::NONE, |all, (_, theirs)| all | theirs)
    }
}
