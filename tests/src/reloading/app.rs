//! An app on a device, whose layouts, sets and buffers are made once from some modules.
//!
//! It fills each member, texture and vertex input with values that follow from its name. So two apps
//! draw alike only if each one's code finds everything under the name that it expects.

use ash::vk;
use headless_vulkan::{Buffer, Gpu, Target};
use spirv_reflect_core::{
    Descriptor, DescriptorKind, EntryPoint, Module, Scalar, ScalarKind, Stage, TypeId, TypeKind,
    reflect,
};
use std::{
    collections::{BTreeMap, btree_map::Entry},
    ffi::CString,
    hash::{DefaultHasher, Hash, Hasher},
};

const BUFFER_BYTES: usize = 256;
const PUSH_BYTES: usize = 16;
const COVERING_TRIANGLE: [[f32; 4]; 3] =
    [[-1.0, -1.0, 0.0, 1.0], [3.0, -1.0, 0.0, 1.0], [-1.0, 3.0, 0.0, 1.0]];

pub struct App<'gpu> {
    gpu: &'gpu Gpu,
    target: Target<'gpu>,
    stages: Vec<(vk::ShaderStageFlags, CString)>,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    push_constants: Vec<(vk::ShaderStageFlags, Vec<u8>)>,
    /// The defaults of the specialization constants, by their ids.
    constants: Vec<(u32, u32)>,
    /// Each attribute has a buffer of its own.
    vertices: Vec<(vk::VertexInputAttributeDescription, vk::Buffer)>,
    results: Option<Buffer<'gpu>>,
}

/// The modules among some that have a pipeline's stages, in the order in which those run.
pub fn stages_of(modules: &[Vec<u8>], is_compute: bool) -> Vec<(Stage, &[u8])> {
    let mut stages = Vec::new();
    for bytes in modules {
        let module = reflect(bytes).unwrap();
        stages.extend(module.entry_points().iter().map(|entry| (entry.stage, &bytes[..])));
    }
    stages.retain(|(stage, _)| (*stage == Stage::Compute) == is_compute);
    stages.sort();
    stages
}

fn random_for(name: &str) -> fastrand::Rng {
    let mut hasher = DefaultHasher::new();
    name.hash(&mut hasher);
    fastrand::Rng::with_seed(hasher.finish())
}

fn name_of(descriptor: &Descriptor<'_>, module: &Module<'_>) -> String {
    let block = module.as_struct(descriptor.ty).filter(|_| descriptor.name.is_empty());
    block.map_or(&descriptor.name, |block| &block.name).to_string()
}

fn fill(bytes: &mut [u8], name: &str, block: TypeId, module: &Module<'_>) {
    for place in module.walk(block) {
        let mut random = random_for(&format!("{name} {}", place.path));
        let mut put = |scalar: Scalar, offset: u32| {
            let value = match scalar.kind {
                ScalarKind::Float => random.f32().to_bits(),
                _ => random.u32(..4),
            };
            let start = place.offset.unwrap() as usize + offset as usize;
            bytes[start..start + 4].copy_from_slice(&value.to_le_bytes());
        };
        match module[place.ty].kind {
            TypeKind::Scalar(scalar) => put(scalar, 0),
            TypeKind::Vector(vector) => (0..vector.lanes).for_each(|at| put(vector.scalar, 4 * at)),
            TypeKind::Matrix(matrix) => {
                for index in 0..matrix.columns * matrix.rows {
                    let (column, row) = (index / matrix.rows, index % matrix.rows);
                    let (vector, lane) =
                        if matrix.row_major { (row, column) } else { (column, row) };
                    put(matrix.scalar, vector * matrix.stride.unwrap() + 4 * lane);
                }
            }
            _ => {}
        }
    }
}

/// What is on one binding of the set.
#[derive(Default)]
struct Slot {
    kind: vk::DescriptorType,
    stages: vk::ShaderStageFlags,
    buffer: vk::DescriptorBufferInfo,
    image: vk::DescriptorImageInfo,
}

impl<'gpu> App<'gpu> {
    /// The modules must have their names.
    pub fn new(gpu: &'gpu Gpu, stages: &[(Stage, &[u8])]) -> Self {
        let mut app = Self {
            gpu,
            target: Target::new(gpu, [4, 4]),
            stages: Vec::new(),
            layout: vk::PipelineLayout::null(),
            set: vk::DescriptorSet::null(),
            push_constants: Vec::new(),
            constants: Vec::new(),
            vertices: Vec::new(),
            results: None,
        };
        let mut slots = BTreeMap::new();
        for &(stage, bytes) in stages {
            let module = reflect(bytes).unwrap();
            let entry = module.entry_points().iter().find(|entry| entry.stage == stage).unwrap();
            let flags = vk::ShaderStageFlags::from_raw(stage.vk_flag());
            app.stages.push((flags, CString::new(&*entry.name).unwrap()));
            for descriptor in module.descriptors() {
                if entry.uses(descriptor.id) {
                    let slot: &mut Slot = slots.entry(descriptor.binding.unwrap()).or_default();
                    app.provide(descriptor, &module, slot);
                    slot.stages |= flags;
                }
            }
            for block in module.push_constants() {
                let mut bytes = vec![0; PUSH_BYTES];
                fill(&mut bytes, "push", block.ty, &module);
                app.push_constants.push((flags, bytes));
            }
            let constants = module.spec_constants().iter();
            app.constants.extend(constants.map(|found| (found.id, found.default_bits as u32)));
            if stage == Stage::Vertex {
                app.feed(entry);
            }
        }
        // What is only declared gets the bindings that are left.
        for &(stage, bytes) in stages {
            let module = reflect(bytes).unwrap();
            for descriptor in module.descriptors() {
                if let Entry::Vacant(vacant) = slots.entry(descriptor.binding.unwrap()) {
                    let slot = vacant.insert(Slot::default());
                    app.provide(descriptor, &module, slot);
                    slot.stages = vk::ShaderStageFlags::from_raw(stage.vk_flag());
                }
            }
        }
        app.create_set(&slots);
        app
    }

    fn provide(&mut self, descriptor: &Descriptor<'_>, module: &Module<'_>, slot: &mut Slot) {
        let name = name_of(descriptor, module);
        let kind = vk::DescriptorType::from_raw(descriptor.kind.vk_descriptor_type().unwrap());
        // A texture and a sampler may have one binding.
        let is_second = !slot.stages.is_empty() && slot.kind != kind;
        slot.kind = if is_second { vk::DescriptorType::COMBINED_IMAGE_SAMPLER } else { kind };
        slot.image.sampler = self.gpu.sampler();
        match descriptor.kind {
            DescriptorKind::Sampler => {}
            DescriptorKind::UniformBuffer | DescriptorKind::StorageBuffer => {
                let buffer = self.gpu.buffer(BUFFER_BYTES);
                slot.buffer = slot.buffer.buffer(buffer.handle).range(vk::WHOLE_SIZE);
                fill(buffer.bytes, &name, descriptor.ty, module);
                if name == "results" {
                    self.results = Some(buffer);
                }
            }
            _ => {
                let mut random = random_for(&name);
                let texels = [(); 4].map(|()| random.u32(..).to_le_bytes());
                slot.image.image_view = self.gpu.texture([2, 2], &texels).view;
                slot.image.image_layout = vk::ImageLayout::GENERAL;
            }
        }
    }

    fn feed(&mut self, entry: &EntryPoint<'_>) {
        for input in entry.inputs.iter().filter(|input| !input.is_built_in) {
            let mut random = random_for(&input.name);
            let values = match input.name.to_lowercase().contains("position") {
                true => COVERING_TRIANGLE,
                false => [(); 3].map(|()| [(); 4].map(|()| random.f32())),
            };
            let attribute = vk::VertexInputAttributeDescription::default()
                .binding(self.vertices.len() as u32)
                .location(input.io.location.unwrap())
                .format(vk::Format::from_raw(input.vk_format.unwrap()));
            self.vertices.push((attribute, self.gpu.upload(&values).handle));
        }
    }

    fn create_set(&mut self, slots: &BTreeMap<u32, Slot>) {
        let (gpu, device) = (self.gpu, &self.gpu.device);
        let mut bindings = Vec::new();
        // A pool cannot be empty.
        let mut sizes = vec![vk::DescriptorPoolSize::default().descriptor_count(1)];
        for (&number, slot) in slots {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(number);
            bindings.push(
                binding.descriptor_type(slot.kind).descriptor_count(1).stage_flags(slot.stages),
            );
            sizes.push(sizes[0].ty(slot.kind));
        }
        let range = vk::PushConstantRange::default().size(PUSH_BYTES as u32);
        let ranges: Vec<_> =
            self.push_constants.iter().map(|(stages, _)| range.stage_flags(*stages)).collect();
        // SAFETY: every handle is this device's.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let layouts = [gpu.keep(device.create_descriptor_set_layout(&info, None))];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts);
            self.layout =
                gpu.keep(device.create_pipeline_layout(&info.push_constant_ranges(&ranges), None));
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = gpu.keep(device.create_descriptor_pool(&info, None));
            self.set = gpu.allocate_sets(pool, &layouts)[0];
            for (&number, slot) in slots {
                let (buffers, images) = ([slot.buffer], [slot.image]);
                let write = vk::WriteDescriptorSet::default().dst_set(self.set).dst_binding(number);
                let write =
                    write.descriptor_type(slot.kind).buffer_info(&buffers).image_info(&images);
                device.update_descriptor_sets(&[write], &[]);
            }
        }
    }

    /// An optimiser drops the inputs that are not read, and the layer warns if they are fed.
    pub fn feed_only_the_inputs_of(&mut self, vertex_module: &[u8]) {
        let module = reflect(vertex_module).unwrap();
        let entries = module.entry_points().iter().filter(|entry| entry.stage == Stage::Vertex);
        let locations: Vec<_> =
            entries.flat_map(|entry| &entry.inputs).map(|input| input.io.location).collect();
        self.vertices.retain(|(attribute, _)| locations.contains(&Some(attribute.location)));
        for (binding, (attribute, _)) in (0..).zip(&mut self.vertices) {
            attribute.binding = binding;
        }
    }

    /// Draws or dispatches with a module for each stage, and returns the pixels or the results.
    pub fn run(&mut self, code: &[&[u32]]) -> Vec<u8> {
        let (gpu, device) = (self.gpu, &self.gpu.device);
        let constants = BTreeMap::from_iter(self.constants.iter().copied());
        let values: Vec<_> = constants.values().copied().collect();
        let entry = |(at, &constant_id): (u32, _)| vk::SpecializationMapEntry {
            constant_id,
            offset: 4 * at,
            size: 4,
        };
        let entries: Vec<_> = (0..).zip(constants.keys()).map(entry).collect();
        let constants = vk::SpecializationInfo::default().map_entries(&entries);
        let constants = constants.data(bytemuck::cast_slice(&values));
        let stages = self.stages.iter().zip(code).map(|((stage, name), words)| {
            let info = vk::ShaderModuleCreateInfo::default().code(words);
            // SAFETY: the validation layer is there to tell if the code is not valid.
            let module = gpu.keep(unsafe { device.create_shader_module(&info, None) });
            let info = vk::PipelineShaderStageCreateInfo::default().stage(*stage).name(name);
            info.module(module).specialization_info(&constants)
        });
        let stages: Vec<_> = stages.collect();
        let Some(before) = self.results.as_ref().map(|results| results.bytes.to_vec()) else {
            return self.draw(&stages);
        };
        let pipeline = gpu.compute_pipeline(stages[0], self.layout);
        gpu.run(|commands| {
            self.bind(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            // SAFETY: the buffer is recording.
            unsafe { device.cmd_dispatch(commands, 1, 1, 1) };
        });
        let results = self.results.as_mut().unwrap();
        let after = results.bytes.to_vec();
        results.bytes.copy_from_slice(&before);
        after
    }

    fn draw(&self, stages: &[vk::PipelineShaderStageCreateInfo<'_>]) -> Vec<u8> {
        let (attributes, buffers): (Vec<_>, Vec<_>) = self.vertices.iter().copied().unzip();
        let binding = |at| vk::VertexInputBindingDescription::default().binding(at).stride(16);
        let bindings: Vec<_> = (0..buffers.len() as u32).map(binding).collect();
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let pipeline = self.target.pipeline(stages, &input, self.layout);
        let pixels = self.target.draw([0.0; 4], |commands| {
            self.bind(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            // SAFETY: the buffer is recording, inside a render pass.
            unsafe {
                let device = &self.gpu.device;
                device.cmd_bind_vertex_buffers(commands, 0, &buffers, &vec![0; buffers.len()]);
                device.cmd_draw(commands, 3, 1, 0, 0);
            }
        });
        pixels.concat()
    }

    fn bind(&self, commands: vk::CommandBuffer, at: vk::PipelineBindPoint, pipeline: vk::Pipeline) {
        let device = &self.gpu.device;
        // SAFETY: the buffer is recording.
        unsafe {
            device.cmd_bind_pipeline(commands, at, pipeline);
            device.cmd_bind_descriptor_sets(commands, at, self.layout, 0, &[self.set], &[]);
            for (stages, bytes) in &self.push_constants {
                device.cmd_push_constants(commands, self.layout, *stages, 0, bytes);
            }
        }
    }
}
