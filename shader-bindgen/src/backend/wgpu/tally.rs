//! How much of each limit a pipeline takes, counted as wgpu-core's validation counts it.

use super::{
    binding_types::BindingType,
    groups::STAGES,
    items::{Entry, Group, Layout},
    limits::*,
    usage::places,
    versions::Version,
};
use crate::{
    backend::stage_figures::locations,
    config::Limits as Target,
    diagnostics::code,
    model::{
        Shader,
        pipeline::{Pipeline, PipelineStage, StageId, VertexElement},
        plan::PipelinePlan,
        shapes::Role,
        types::Ty,
    },
};
use spirv::{BuiltIn, ExecutionMode};
use spirv_reflect_core::{EntryPoint, Module, Stage, StageVariable, TypeId, TypeKind};
use std::collections::BTreeMap;

/// The most that a pipeline takes of one limit.
pub(super) struct Figure<'p> {
    pub amount: u64,
    pub shader: &'p Shader,
    /// What takes that much, if the amount alone does not tell.
    pub cause: Option<String>,
}

pub(super) struct Tally<'p> {
    version: &'static Version,
    pipeline: &'p PipelinePlan<'p>,
    stages: &'p [StageId],
    /// Those that exceed WebGL2's limits, which are the lowest.
    pub figures: BTreeMap<Limit, Figure<'p>>,
    pub limits: Limits,
}

impl<'p> Tally<'p> {
    /// For some of the pipeline's stages, of which there is at least one.
    pub fn new(
        version: &'static Version,
        pipeline: &'p PipelinePlan<'p>,
        stages: &'p [StageId],
    ) -> Self {
        Self { version, pipeline, stages, figures: BTreeMap::new(), limits: Limits::default() }
    }

    fn count(&mut self, limit: Limit, amount: u64, shader: &'p Shader, cause: Option<String>) {
        let known = self.figures.get(&limit).map_or(limit.of(Target::WebGl2), |old| old.amount);
        if amount > known {
            self.figures.insert(limit, Figure { amount, shader, cause });
            self.raise(limit.name, amount);
        }
    }

    /// Raises a limit that no browser's check needs, since a feature or another limit stands for it.
    fn raise(&mut self, name: &'static str, amount: u64) {
        self.limits.raise(self.version, name, amount);
    }

    /// Likewise, where WebGL2 has some.
    fn raise_beyond(&mut self, name: &'static str, webgl2: u64, amount: u64) {
        if amount > webgl2 {
            self.raise(name, amount);
        }
    }

    /// The shader of the first stage among these `VkShaderStageFlags`, or else of the first of all.
    fn shader_among(&self, flags: u32) -> &'p Shader {
        let linked = &self.pipeline.linked;
        let found = self.stages.iter().find(|&&id| linked.stage_flags(&[id]) & flags != 0);
        linked[*found.unwrap_or(&self.stages[0])].shader
    }

    pub fn add_groups(&mut self, groups: &[&Group]) {
        let entries: Vec<_> = groups.iter().flat_map(|group| &group.entries).collect();
        for group in groups {
            group.entries.iter().for_each(|entry| self.add_entry(group.index, entry));
        }
        for (limit, is_storage) in [(DYNAMIC_UNIFORMS, false), (DYNAMIC_STORAGE, true)] {
            let dynamic = groups.iter().flat_map(|group| group.dynamic_entries());
            let of_kind = dynamic.filter(|entry| is_storage_buffer(entry.ty) == is_storage);
            self.count(limit, of_kind.count() as u64, self.shader_among(0), None);
        }
        for stage in STAGES {
            let seen = entries.iter().filter(|entry| entry.visibility & stage.vk_flag() != 0);
            self.add_visible(stage, &seen.copied().collect::<Vec<_>>());
        }
    }

    fn add_entry(&mut self, group: u32, entry: &Entry) {
        let shader = self.shader_among(entry.visibility);
        let cause = |what: String| Some(format!("{} {what}", code(&entry.name)));
        self.count(GROUPS, u64::from(group) + 1, shader, cause(format!("is in group {group}")));
        let binding = u64::from(entry.binding);
        self.count(BINDINGS, binding + 1, shader, cause(format!("is on binding {binding}")));
        match entry.ty {
            BindingType::Buffer { storage_read_only, min_size, .. } => {
                let limit = if storage_read_only.is_some() { STORAGE_SIZE } else { UNIFORM_SIZE };
                // The app chooses how long a storage buffer is, so it gets what every device has.
                let free = if limit == STORAGE_SIZE { limit.of(Target::WebGpu) } else { 0 };
                self.raise(limit.name, free);
                if min_size > free {
                    self.count(limit, min_size, shader, cause("has that size".into()));
                }
                self.raise_beyond("max_buffer_size", 256 << 20, min_size);
            }
            BindingType::AccelerationStructure { .. } => {
                self.limits.presets.insert("using_minimum_supported_acceleration_structure_values");
            }
            _ => {}
        }
    }

    /// For the entries that one stage sees, whether or not it uses them.
    fn add_visible(&mut self, stage: Stage, entries: &[&Entry]) {
        use BindingType::*;
        let singles = |is_counted: fn(BindingType) -> bool| {
            entries.iter().filter(|it| it.array.is_none() && is_counted(it.ty)).count() as u64
        };
        let elements = |is_counted: fn(BindingType) -> bool| -> u64 {
            let arrays = entries.iter().filter(|it| is_counted(it.ty)).filter_map(|it| it.array);
            arrays.map(|array| u64::from(array.count)).sum()
        };
        let is_sampler = |ty| matches!(ty, Sampler(_));
        let is_scene = |ty| matches!(ty, AccelerationStructure { .. });
        let external = singles(|ty| ty == ExternalTexture);
        let uniforms =
            singles(|ty| matches!(ty, Buffer { storage_read_only: None, .. })) + external;
        let storage_buffers = singles(is_storage_buffer);
        let storage_textures = singles(|ty| matches!(ty, StorageTexture { .. }));
        for (limit, amount) in [
            (TEXTURES, singles(|ty| matches!(ty, Texture { .. })) + 4 * external),
            (SAMPLERS, singles(is_sampler) + external),
            (UNIFORM_BUFFERS, uniforms),
            (STORAGE_BUFFERS, storage_buffers),
            (STORAGE_TEXTURES, storage_textures),
        ] {
            self.count(limit, amount, self.shader_among(stage.vk_flag()), None);
        }
        for (name, amount) in [
            ("max_acceleration_structures_per_shader_stage", singles(is_scene)),
            ("max_binding_array_elements_per_shader_stage", elements(|_| true)),
            ("max_binding_array_sampler_elements_per_shader_stage", elements(is_sampler)),
            (
                "max_binding_array_acceleration_structure_elements_per_shader_stage",
                elements(is_scene),
            ),
        ] {
            self.raise(name, amount);
        }
        let mut buffers = uniforms + storage_buffers + singles(is_scene);
        if stage == Stage::Vertex {
            self.raise("max_storage_buffers_in_vertex_stage", storage_buffers);
            self.raise("max_storage_textures_in_vertex_stage", storage_textures);
            buffers += self.most_vertex_buffers();
        } else if stage == Stage::Fragment {
            self.raise("max_storage_buffers_in_fragment_stage", storage_buffers);
            self.raise("max_storage_textures_in_fragment_stage", storage_textures);
        }
        self.raise_beyond("max_buffers_and_acceleration_structures_per_shader_stage", 19, buffers);
    }

    fn most_vertex_buffers(&self) -> u64 {
        let inputs = self.pipeline.linked.vertex_inputs.iter();
        let inputs = inputs.filter(|input| self.stages.contains(&input.stage));
        inputs.map(|input| input.buffers.len() as u64).max().unwrap_or(0)
    }

    pub fn add_layout(&mut self, layout: &Layout) {
        self.add_groups(&layout.groups.iter().flatten().map(|group| &**group).collect::<Vec<_>>());
        self.raise("max_immediate_size", layout.immediate_size);
        let slots = layout.groups.len() as u64 + self.most_vertex_buffers();
        self.raise_beyond("max_bind_groups_plus_vertex_buffers", 24, slots);
        self.stages.iter().for_each(|&id| self.add_vertex_buffers(id));
    }

    fn add_vertex_buffers(&mut self, id: StageId) {
        let linked = &self.pipeline.linked;
        let Some(input) = linked.vertex_inputs.iter().find(|input| input.stage == id) else {
            return;
        };
        let shader = linked[id].shader;
        self.count(VERTEX_BUFFERS, input.buffers.len() as u64, shader, None);
        for buffer in &input.buffers {
            for attribute in &buffer.attributes {
                let location = u64::from(attribute.location);
                let cause = format!("it has an input at location {location}");
                self.count(ATTRIBUTES, location + 1, shader, Some(cause));
            }
            let cause = format!("the buffer {} has that stride", code(&buffer.name));
            self.count(STRIDE, stride(&buffer.element, linked).unwrap_or(0), shader, Some(cause));
        }
        let planned = self.pipeline.stages[id.0].vertex_buffers.iter().flatten();
        let foreign = planned.filter(|buffer| matches!(buffer.element, Ty::Foreign(_)));
        let paths = foreign.map(|buffer| linked[id].module.item(&buffer.name));
        self.limits.foreign_buffers.extend(paths);
    }

    /// For one permutation of a stage.
    pub fn add_code(&mut self, stage: &PipelineStage<'p>, workgroup_memory: u64) {
        let shader = stage.shader;
        let Some(entry) = stage.entry else { return };
        // wgpu holds every variable of a module against this, whichever entry point uses it.
        for (descriptor, (group, _)) in places(shader) {
            let name = code(&shader.resource_name(&descriptor.name));
            let cause = format!("{name} is in group {group}");
            self.count(GROUPS, u64::from(group) + 1, shader, Some(cause));
        }
        if entry.inputs.iter().any(|input| is_built_in(input, BuiltIn::ViewIndex)) {
            self.raise("max_multiview_view_count", 2);
        }
        match entry.stage {
            Stage::Vertex => {
                let clipped = clip_distances(&shader.module, &entry.outputs).div_ceil(4);
                self.add_varyings(shader, &entry.outputs, locations(&entry.outputs) + clipped);
            }
            Stage::Fragment => {
                let taken = entry.inputs.iter().map(variables_taken).sum();
                self.add_varyings(shader, &entry.inputs, locations(&entry.inputs).max(taken));
                self.count(ATTACHMENTS, locations(&entry.outputs), shader, None);
            }
            Stage::Compute => {
                self.add_workgroup(shader, entry);
                self.count(WORKGROUP_MEMORY, workgroup_memory, shader, None);
            }
            Stage::Task | Stage::Mesh if self.version.lacks("wgpu_mesh_shader").is_none() => {
                self.add_mesh_stage(entry);
                self.raise(WORKGROUP_MEMORY.name, workgroup_memory);
            }
            _ => {}
        }
    }

    fn add_varyings(&mut self, shader: &'p Shader, all: &[StageVariable<'_>], variables: u64) {
        self.count(VARIABLES, variables, shader, None);
        // Until wgpu counted variables, it counted their components.
        if self.version.lacks(VARIABLES.name).is_some() {
            let slots = all.iter().filter_map(|variable| shader.module.location_slots(variable));
            let components = slots.flatten().map(|slot| u64::from(slot.lanes)).sum();
            self.count(COMPONENTS, components, shader, None);
        }
    }

    fn add_workgroup(&mut self, shader: &'p Shader, entry: &EntryPoint<'_>) {
        let limits = [SIZE_X, SIZE_Y, SIZE_Z, INVOCATIONS];
        self.raise("max_compute_workgroups_per_dimension", 65535);
        // Where the app chooses the size, it may take any that every device has.
        if shader.overrides.workgroups.iter().any(|(name, _)| *name == entry.name) {
            limits.iter().for_each(|limit| self.raise(limit.name, limit.of(Target::WebGpu)));
        }
        // Without a default, the size that was reflected is made up.
        if !shader.open_workgroups.iter().any(|name| *name == entry.name) {
            for (limit, amount) in limits.into_iter().zip(axes_and_product(entry)) {
                self.count(limit, amount, shader, None);
            }
        }
    }

    fn add_mesh_stage(&mut self, entry: &EntryPoint<'_>) {
        self.limits.presets.insert("using_recommended_minimum_mesh_shader_values");
        let mode = |kind: ExecutionMode| {
            let mode = entry.execution_modes.iter().find(|mode| mode.kind.0 == kind as u32);
            mode.and_then(|mode| mode.operands.first()).map_or(0, |operand| operand.value.into())
        };
        let [x, y, z, product] = axes_and_product(entry);
        let [per_axis, in_all] = match entry.stage {
            Stage::Task => {
                ["max_task_invocations_per_dimension", "max_task_invocations_per_workgroup"]
            }
            _ => ["max_mesh_invocations_per_dimension", "max_mesh_invocations_per_workgroup"],
        };
        self.raise(per_axis, x.max(y).max(z));
        self.raise(in_all, product);
        self.raise("max_mesh_output_vertices", mode(ExecutionMode::OutputVertices));
        self.raise("max_mesh_output_primitives", mode(ExecutionMode::OutputPrimitivesEXT));
    }
}

fn is_storage_buffer(ty: BindingType) -> bool {
    matches!(ty, BindingType::Buffer { storage_read_only: Some(_), .. })
}

pub(super) fn is_built_in(variable: &StageVariable<'_>, wanted: BuiltIn) -> bool {
    variable.io.built_in.is_some_and(|built_in| built_in.0 == wanted as u32)
}

/// `None` for a struct of the user's.
fn stride(element: &VertexElement, pipeline: &Pipeline<'_>) -> Option<u64> {
    let VertexElement::Generated(shape) = element else { return None };
    match pipeline.shapes.as_struct(*shape)?.role {
        Role::Vertex { stride } => Some(stride),
        _ => None,
    }
}

fn axes_and_product(entry: &EntryPoint<'_>) -> [u64; 4] {
    let [x, y, z] = entry.workgroup_size.map_or([1; 3], |axes| axes.map(|it| u64::from(it.value)));
    [x, y, z, x.saturating_mul(y).saturating_mul(z)]
}

/// Some of a fragment stage's built-in inputs count as variables between the stages too.
fn variables_taken(input: &StageVariable<'_>) -> u64 {
    match input.io.built_in {
        None => input.locations.into(),
        Some(_) if is_built_in(input, BuiltIn::FragCoord) => 0,
        Some(_) if is_built_in(input, BuiltIn::BaryCoordKHR) => 3,
        Some(_) if is_built_in(input, BuiltIn::BaryCoordNoPerspKHR) => 3,
        Some(_) => 1,
    }
}

/// glslang gives every vertex stage a block with one, so a block's counts only with the capability.
fn clip_distances(module: &Module<'_>, outputs: &[StageVariable<'_>]) -> u64 {
    let length = |ty: TypeId| match &module[ty].kind {
        TypeKind::Array(array) => array.length.get().map_or(0, u64::from),
        _ => 0,
    };
    let is_used = module.capabilities().iter().any(|found| found.to_string() == "ClipDistance");
    let blocks =
        outputs.iter().filter_map(|output| module.as_struct(output.ty)).filter(|_| is_used);
    let members = blocks.flat_map(|block| &block.members).map(|it| (it.io.built_in, it.ty));
    let all = outputs.iter().map(|output| (output.io.built_in, output.ty)).chain(members);
    let is_clip =
        |built_in: spirv_reflect_core::BuiltIn| built_in.0 == BuiltIn::ClipDistance as u32;
    all.filter(|(built_in, _)| built_in.is_some_and(is_clip)).map(|(_, ty)| length(ty)).sum()
}
