type GroupInfo = vk::RayTracingShaderGroupCreateInfoKHR<'static>;

pub(in super::super) const fn general_group(stage: u32) -> GroupInfo {
    let unused = vk::SHADER_UNUSED_KHR;
    let group = hit_group(unused, unused, unused);
    GroupInfo { ty: vk::RayTracingShaderGroupTypeKHR::GENERAL, general_shader: stage, ..group }
}

pub(in super::super) const fn hit_group(
    closest_hit: u32,
    any_hit: u32,
    intersection: u32,
) -> GroupInfo {
    GroupInfo {
        s_type: vk::StructureType::RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
        p_next: ::core::ptr::null(),
        ty: match intersection {
            vk::SHADER_UNUSED_KHR => vk::RayTracingShaderGroupTypeKHR::TRIANGLES_HIT_GROUP,
            _ => vk::RayTracingShaderGroupTypeKHR::PROCEDURAL_HIT_GROUP,
        },
        general_shader: vk::SHADER_UNUSED_KHR,
        closest_hit_shader: closest_hit,
        any_hit_shader: any_hit,
        intersection_shader: intersection,
        p_shader_group_capture_replay_handle: ::core::ptr::null(),
        _marker: PhantomData,
    }
}

/// The extension's loader, and the deepest recursion of rays.
impl State for (&::ash::khr::ray_tracing_pipeline::Device, u32) {
    const BIND_POINT: vk::PipelineBindPoint = vk::PipelineBindPoint::RAY_TRACING_KHR;

    unsafe fn create(self, _: &Device, parts: &Parts<'_>) -> Created {
        let (loader, max_recursion_depth) = self;
        let info = vk::RayTracingPipelineCreateInfoKHR::default()
            .flags(parts.flags)
            .layout(parts.layout)
            .stages(parts.stages)
            .groups(parts.recipe.groups)
            .max_pipeline_ray_recursion_depth(max_recursion_depth);
        let at_once = vk::DeferredOperationKHR::null();
        unsafe { loader.create_ray_tracing_pipelines(at_once, parts.cache, &[info], None) }
    }
}

/// Implemented by the `PipelineType` of a ray-tracing pipeline.
pub trait HasGroups {
    /// The length of its `RAY_TRACING_GROUPS`.
    const GROUPS: u32;
}

/// A part of a shader binding table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in super::super) enum Region {
    RayGeneration,
    Miss,
    Hit,
    Callable,
}

/// A shader group of the pipeline `P`, whose shaders read an `R` from their record.
pub struct Group<P, R: ?Sized> {
    /// Its place in `RAY_TRACING_GROUPS`.
    pub index: u32,
    region: Region,
    types: PhantomData<fn(P, &R)>,
}

impl<P, R: ?Sized> Group<P, R> {
    pub(in super::super) const fn new(region: Region, index: u32) -> Self {
        Self { index, region, types: PhantomData }
    }
}

/// What follows a group's handle in its record.
pub trait Record {
    /// As the shader reads it.
    fn bytes(&self) -> &[u8];
}

impl<T: ::bytemuck::Pod> Record for T {
    fn bytes(&self) -> &[u8] {
        ::bytemuck::bytes_of(self)
    }
}

impl<T: ::bytemuck::Pod> Record for [T] {
    fn bytes(&self) -> &[u8] {
        ::bytemuck::cast_slice(self)
    }
}

/// Lays out records for the pipeline `P`, at a device's sizes and alignments.
pub struct ShaderBindingTable<P> {
    handles: Vec<u8>,
    handle_size: usize,
    handle_alignment: usize,
    base_alignment: usize,
    max_stride: usize,
    /// By region, each with its handle in front.
    records: [Vec<Vec<u8>>; 4],
    pipeline: PhantomData<fn(P)>,
}

impl<P: HasGroups> ShaderBindingTable<P> {
    /// An empty table.
    ///
    /// # Safety
    ///
    /// The pipeline and the loader belong to a device that was made from `physical`.
    pub unsafe fn new(
        instance: &Instance,
        physical: vk::PhysicalDevice,
        loader: &::ash::khr::ray_tracing_pipeline::Device,
        pipeline: &Pipeline<P>,
    ) -> VkResult<Self> {
        let mut properties = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR::default();
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut properties);
        unsafe { instance.get_physical_device_properties2(physical, &mut all) };
        let size = (P::GROUPS * properties.shader_group_handle_size) as usize;
        let handles = unsafe {
            loader.get_ray_tracing_shader_group_handles(pipeline.handle, 0, P::GROUPS, size)
        };
        Ok(Self::from_handles(&properties, handles?))
    }

    /// An empty table, from the handles of all groups. Panics if they are too few or too many.
    pub fn from_handles(
        properties: &vk::PhysicalDeviceRayTracingPipelinePropertiesKHR<'_>,
        handles: Vec<u8>,
    ) -> Self {
        let handle_size = properties.shader_group_handle_size as usize;
        assert!(handles.len() == P::GROUPS as usize * handle_size, "each group needs a handle");
        Self {
            handles,
            handle_size,
            handle_alignment: properties.shader_group_handle_alignment as usize,
            base_alignment: properties.shader_group_base_alignment as usize,
            max_stride: properties.max_shader_group_stride as usize,
            records: Default::default(),
            pipeline: PhantomData,
        }
    }

    /// Adds a record, and returns its index among those of its kind: an instance's record offset,
    /// or a ray's miss index. Panics if it is longer than the device allows.
    pub fn add<R: Record + ?Sized>(&mut self, group: Group<P, R>, record: &R) -> u32 {
        let handle = &self.handles[group.index as usize * self.handle_size..][..self.handle_size];
        let record = [handle, record.bytes()].concat();
        let fits = record.len().next_multiple_of(self.handle_alignment) <= self.max_stride;
        assert!(fits, "the device allows {} bytes for a handle and its record", self.max_stride);
        let region = &mut self.records[group.region as usize];
        region.push(record);
        region.len() as u32 - 1
    }

    /// The stride and size of a region. Any ray-generation record can be the start of one.
    fn measure(&self, region: usize) -> (usize, usize) {
        let starts_regions = region == Region::RayGeneration as usize;
        let alignment = if starts_regions { self.base_alignment } else { self.handle_alignment };
        let longest = self.records[region].iter().map(Vec::len).max().unwrap_or(0);
        let stride = longest.next_multiple_of(alignment.max(self.handle_alignment));
        (stride, stride * self.records[region].len())
    }

    /// The bytes that its buffer needs, whatever that buffer's address is.
    pub fn size(&self) -> usize {
        let sizes =
            (0..4).map(|region| self.measure(region).1.next_multiple_of(self.base_alignment));
        sizes.sum::<usize>() + self.base_alignment - 1
    }

    /// Fills the bytes of a buffer that has this address, and the usage `SHADER_BINDING_TABLE_KHR`.
    /// Panics if they are fewer than [`size`](Self::size), or there is no ray-generation record.
    pub fn write(&self, bytes: &mut [u8], address: vk::DeviceAddress) -> Regions {
        assert!(bytes.len() >= self.size(), "the table needs {} bytes", self.size());
        assert!(!self.records[0].is_empty(), "the table has no ray-generation record");
        bytes[..self.size()].fill(0);
        let mut free = address;
        let [generation, miss, hit, callable] = [0, 1, 2, 3].map(|region| {
            let (start, (stride, size)) =
                (free.next_multiple_of(self.base_alignment as u64), self.measure(region));
            for (index, record) in self.records[region].iter().enumerate() {
                bytes[(start - address) as usize + index * stride..][..record.len()]
                    .copy_from_slice(record);
            }
            free = start + size as u64;
            let device_address = if size == 0 { 0 } else { start };
            vk::StridedDeviceAddressRegionKHR {
                device_address,
                stride: stride as u64,
                size: size as u64,
            }
        });
        Regions {
            ray_generation: generation.size(generation.stride),
            miss,
            hit,
            callable,
            generation,
        }
    }
}

/// Where a shader binding table's records are, as `vkCmdTraceRaysKHR` takes it.
#[derive(Clone, Copy)]
pub struct Regions {
    /// One ray-generation record, which starts as the first.
    pub ray_generation: vk::StridedDeviceAddressRegionKHR,
    /// The miss records.
    pub miss: vk::StridedDeviceAddressRegionKHR,
    /// The hit records.
    pub hit: vk::StridedDeviceAddressRegionKHR,
    /// The callable records.
    pub callable: vk::StridedDeviceAddressRegionKHR,
    /// All ray-generation records.
    generation: vk::StridedDeviceAddressRegionKHR,
}

impl Regions {
    /// With another ray-generation record, by its index. Panics if there is none.
    #[must_use]
    pub fn with_ray_generation(self, index: u32) -> Self {
        let offset = u64::from(index) * self.generation.stride;
        assert!(offset < self.generation.size, "there is no ray-generation record {index}");
        let address = self.generation.device_address + offset;
        Self { ray_generation: self.ray_generation.device_address(address), ..self }
    }

    /// Records the launch of this many rays along each axis.
    ///
    /// # Safety
    ///
    /// As `vkCmdTraceRaysKHR`.
    pub unsafe fn trace(
        &self,
        loader: &::ash::khr::ray_tracing_pipeline::Device,
        commands: vk::CommandBuffer,
        [x, y, z]: [u32; 3],
    ) {
        let Self { ray_generation, miss, hit, callable, .. } = self;
        unsafe { loader.cmd_trace_rays(commands, ray_generation, miss, hit, callable, x, y, z) }
    }
}

plain!(Copy, Group[P, R: ?Sized] Group<P, R> { index, region });
plain!(ShaderBindingTable[P] ShaderBindingTable<P> { records });
plain!(Regions[] Regions {});
