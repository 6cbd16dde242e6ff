use ::core::{ffi::CStr, fmt, marker::PhantomData};
use ::sdl3::gpu;

/// Some code, with all that SDL must be told of it.
#[derive(Clone, Copy)]
pub struct Program<'a, I> {
    code: Code<'a>,
    entry_point: &'a CStr,
    info: I,
}

#[derive(Clone, Copy)]
enum Code<'a> {
    Spirv(&'a [u32]),
    Other(gpu::ShaderFormat, &'a [u8]),
}

/// What a vertex or fragment shader is made from.
pub type Shader<'a> = Program<'a, ShaderInfo>;

/// What a compute pipeline is made from.
pub type ComputePipeline<'a> = Program<'a, ComputeInfo>;

/// The stage and the counts of `SDL_GPUShaderCreateInfo`.
#[derive(Clone, Copy, Debug)]
pub struct ShaderInfo {
    pub(in super::super) stage: gpu::ShaderStage,
    pub(in super::super) num_samplers: u32,
    pub(in super::super) num_storage_textures: u32,
    pub(in super::super) num_storage_buffers: u32,
    pub(in super::super) num_uniform_buffers: u32,
}

/// The counts of `SDL_GPUComputePipelineCreateInfo`.
#[derive(Clone, Copy, Debug)]
pub struct ComputeInfo {
    pub(in super::super) num_samplers: u32,
    pub(in super::super) num_readonly_storage_textures: u32,
    pub(in super::super) num_readonly_storage_buffers: u32,
    pub(in super::super) num_readwrite_storage_textures: u32,
    pub(in super::super) num_readwrite_storage_buffers: u32,
    pub(in super::super) num_uniform_buffers: u32,
    pub(in super::super) thread_count: [u32; 3],
}

impl<'a, I> Program<'a, I> {
    pub(in super::super) const fn new(stage: super::Stage, info: I) -> Self {
        Self { code: Code::Spirv(stage.code), entry_point: stage.entry_point, info }
    }

    /// The same with other SPIR-V: a permutation's, or what a reloader has found to fit.
    #[must_use]
    pub fn with_spirv(self, spirv: &'a [u32]) -> Self {
        Self { code: Code::Spirv(spirv), ..self }
    }

    /// The same with a translation of its SPIR-V, such as SDL_shadercross makes.
    #[must_use]
    pub fn with_code(self, format: gpu::ShaderFormat, code: &'a [u8], entry: &'a CStr) -> Self {
        Self { code: Code::Other(format, code), entry_point: entry, ..self }
    }

    fn format_and_bytes(&self) -> (gpu::ShaderFormat, &'a [u8]) {
        match self.code {
            Code::Spirv(words) => (gpu::ShaderFormat::SPIRV, ::bytemuck::cast_slice(words)),
            Code::Other(format, bytes) => (format, bytes),
        }
    }
}

impl<I: fmt::Debug> fmt::Debug for Program<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Program").field(&self.entry_point).field(&self.info).finish()
    }
}

impl Shader<'_> {
    /// Creates the shader, with every count.
    pub fn create(&self, device: &gpu::Device) -> Result<gpu::Shader, ::sdl3::Error> {
        let (format, bytes) = self.format_and_bytes();
        device
            .create_shader()
            .with_code(format, bytes, self.info.stage)
            .with_entrypoint(self.entry_point)
            .with_samplers(self.info.num_samplers)
            .with_storage_textures(self.info.num_storage_textures)
            .with_storage_buffers(self.info.num_storage_buffers)
            .with_uniform_buffers(self.info.num_uniform_buffers)
            .build()
    }
}

impl ComputePipeline<'_> {
    /// Creates the pipeline, with every count and the size of a workgroup.
    pub fn create(&self, device: &gpu::Device) -> Result<gpu::ComputePipeline, ::sdl3::Error> {
        let (format, bytes) = self.format_and_bytes();
        let [x, y, z] = self.info.thread_count;
        device
            .create_compute_pipeline()
            .with_code(format, bytes)
            .with_entrypoint(self.entry_point)
            .with_samplers(self.info.num_samplers)
            .with_readonly_storage_textures(self.info.num_readonly_storage_textures)
            .with_readonly_storage_buffers(self.info.num_readonly_storage_buffers)
            .with_readwrite_storage_textures(self.info.num_readwrite_storage_textures)
            .with_readwrite_storage_buffers(self.info.num_readwrite_storage_buffers)
            .with_uniform_buffers(self.info.num_uniform_buffers)
            .with_thread_count(x, y, z)
            .build()
    }
}

/// A texture or a storage buffer of one stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resource {
    /// Its number among the stage's resources of its kind.
    pub slot: u32,
    _private: (),
}

impl Resource {
    pub(in super::super) const fn new(slot: u32) -> Self {
        Self { slot, _private: () }
    }
}

/// A uniform buffer of one stage, which holds a `T`.
pub struct Uniform<T: ?Sized> {
    /// Its number among the stage's uniform buffers.
    pub slot: u32,
    stage: super::Stages,
    contents: PhantomData<fn(&T)>,
}

impl<T: ?Sized> Uniform<T> {
    pub(in super::super) const fn new(stage: super::Stages, slot: u32) -> Self {
        Self { slot, stage, contents: PhantomData }
    }
}

impl<T: ::bytemuck::Pod> Uniform<T> {
    /// Sets its value for the draws or dispatches that follow in a command buffer.
    pub fn push(self, commands: &gpu::CommandBuffer, value: &T) {
        match self.stage {
            super::Stages::VERTEX => commands.push_vertex_uniform_data(self.slot, value),
            super::Stages::FRAGMENT => commands.push_fragment_uniform_data(self.slot, value),
            _ => commands.push_compute_uniform_data(self.slot, value),
        }
    }
}

impl<T: ?Sized> Clone for Uniform<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Uniform<T> {}

impl<T: ?Sized> fmt::Debug for Uniform<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Uniform").field("slot", &self.slot).field("stage", &self.stage).finish()
    }
}

/// What a graphics pipeline must be told of a stage's vertex buffers.
#[derive(Clone)]
pub struct VertexInput<const BUFFERS: usize, const ATTRIBUTES: usize> {
    /// One for each buffer, by slot.
    pub buffers: [gpu::VertexBufferDescription; BUFFERS],
    /// Those of all buffers.
    pub attributes: [gpu::VertexAttribute; ATTRIBUTES],
}

impl<const BUFFERS: usize, const ATTRIBUTES: usize> VertexInput<BUFFERS, ATTRIBUTES> {
    pub(in super::super) fn new(layouts: &[super::VertexBuffer]) -> Self {
        let buffers = ::core::array::from_fn(|index| {
            let rate = match layouts[index].per_instance {
                true => gpu::VertexInputRate::Instance,
                false => gpu::VertexInputRate::Vertex,
            };
            gpu::VertexBufferDescription::new()
                .with_slot(layouts[index].binding)
                .with_pitch(layouts[index].stride)
                .with_input_rate(rate)
        });
        let mut all = layouts.iter().flat_map(|layout| {
            layout.attributes.iter().map(|attribute| {
                gpu::VertexAttribute::new()
                    .with_buffer_slot(layout.binding)
                    .with_location(attribute.location)
                    .with_format(element_format(attribute.format))
                    .with_offset(attribute.offset)
            })
        });
        Self { buffers, attributes: ::core::array::from_fn(|_| all.next().unwrap_or_default()) }
    }

    /// For `with_vertex_input_state`.
    pub fn state(&self) -> gpu::VertexInputState<'_> {
        gpu::VertexInputState::new()
            .with_vertex_buffer_descriptions(&self.buffers)
            .with_vertex_attributes(&self.attributes)
    }
}

impl<const BUFFERS: usize, const ATTRIBUTES: usize> fmt::Debug
    for VertexInput<BUFFERS, ATTRIBUTES>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VertexInput").finish_non_exhaustive()
    }
}

/// Stops the build if a field of the app's own vertex struct has a format that SDL lacks.
pub(in super::super) const fn check_formats(mut layouts: &[super::VertexBuffer]) {
    while let [layout, later_layouts @ ..] = layouts {
        let mut attributes = layout.attributes;
        while let [attribute, later @ ..] = attributes {
            element_format(attribute.format);
            attributes = later;
        }
        layouts = later_layouts;
    }
}
