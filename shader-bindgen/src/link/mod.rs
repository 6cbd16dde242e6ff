//! From shaders to pipelines: merged bindings, blocks and stages, and what they disagree on.

mod checks;
mod compiler_names;
mod groups;
mod import;
mod other_blocks;
mod push_constants;
mod resources;
pub(crate) mod shapes;
mod slots;
mod specialization;
mod spelling;
mod vertex_inputs;
mod vertices;

pub(crate) use compiler_names::stage_variable_name;
pub(crate) use push_constants::{PushBlock, PushRange};
pub(crate) use resources::Resource;
pub(crate) use slots::Slot;
pub(crate) use specialization::{SpecConstant, Specialization};
pub(crate) use vertices::{Attribute, VertexElement, VertexSource};

use crate::{collections::IntoVec, diagnostics::Report, model::Shader};
use import::Importer;
use shapes::{ShapeId, Shapes};
use spirv_reflect_core::{DescriptorKind, EntryPoint, Stage, TypeId, VariableId};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Graphics,
    Compute,
    RayTracing,
    /// A module without entry points.
    Library,
}

/// One entry point of a pipeline.
#[derive(Clone)]
pub(crate) struct Part {
    pub shader: usize,
    pub entry: Option<usize>,
    pub stage: Option<Stage>,
    /// The Rust module of its own items.
    pub module: Vec<String>,
}

impl Part {
    pub fn entry_point<'s>(&self, shaders: &'s [Shader]) -> Option<&'s EntryPoint<'static>> {
        Some(&shaders[self.shader].module.entry_points()[self.entry?])
    }

    pub fn stage_flag(&self) -> u32 {
        self.stage.map_or(0, Stage::vk_flag)
    }

    /// Whether a resource is this entry point's. In a module of several, one that nobody uses or
    /// lists is everybody's.
    fn has(&self, resource: VariableId, used_by_any: bool, shaders: &[Shader]) -> bool {
        let module = &shaders[self.shader].module;
        let Some(entry) = self.entry_point(shaders).filter(|_| module.entry_points().len() > 1)
        else {
            return true;
        };
        let lists = |entry: &EntryPoint<'_>| module.version() >= (1, 4) && entry.declares(resource);
        entry.uses(resource)
            || lists(entry)
            || !used_by_any && !module.entry_points().iter().any(lists)
    }
}

/// How a block reaches the shader, which decides how its size is rounded.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Usage {
    Uniform,
    Storage,
    Push,
    Record,
    Pointee,
    Vertex,
}

impl Usage {
    pub fn of_buffer(kind: DescriptorKind) -> Self {
        if kind == DescriptorKind::UniformBuffer { Self::Uniform } else { Self::Storage }
    }
}

pub(crate) struct Pipeline {
    pub kind: Kind,
    pub module: Vec<String>,
    /// The module above has nothing else, and re-exports this one's items.
    pub is_reexported: bool,
    /// In stage order.
    pub parts: Vec<Part>,
    pub shapes: Shapes,
    pub resources: Vec<Resource>,
    /// Sorted by set and binding.
    pub slots: Vec<Slot>,
    /// Sets whose layout cannot be stated, because a binding is missing or disputed.
    pub broken_sets: Vec<u32>,
    pub shares_layout: bool,
    pub push_blocks: Vec<PushBlock>,
    pub push_ranges: Vec<PushRange>,
    /// Blocks without a binding of their own, each with its part.
    pub other_blocks: Vec<(ShapeId, Usage, usize)>,
    pub specializations: Vec<Specialization>,
    pub vertex_sources: Vec<VertexSource>,
    /// Vertex stages whose inputs no buffer can feed.
    pub unfed_parts: Vec<usize>,
}

impl Pipeline {
    fn new(kind: Kind, module: Vec<String>, first: Part) -> Self {
        Self {
            kind,
            module,
            is_reexported: false,
            parts: vec![first],
            shapes: Shapes::default(),
            resources: Vec::new(),
            slots: Vec::new(),
            broken_sets: Vec::new(),
            shares_layout: false,
            push_blocks: Vec::new(),
            push_ranges: Vec::new(),
            other_blocks: Vec::new(),
            specializations: Vec::new(),
            vertex_sources: Vec::new(),
            unfed_parts: Vec::new(),
        }
    }

    /// Whether it has the stage that a pipeline of its kind cannot do without.
    pub fn is_complete(&self) -> bool {
        let starts = |stage| {
            matches!(stage, Stage::Vertex | Stage::Mesh | Stage::Compute | Stage::RayGeneration)
        };
        self.parts.iter().any(|part| part.stage.is_some_and(starts))
    }

    /// Whether a setting's key is the path of this pipeline's module, or of one that re-exports it.
    fn is_named(&self, key: &str) -> bool {
        let key = key.replace('/', "::").replace("r#", "");
        key == self.module.join("::")
            || self.is_reexported && key == self.module[..self.module.len() - 1].join("::")
    }

    pub fn stage_flags(&self, parts: &[usize]) -> u32 {
        parts.iter().fold(0, |flags, &part| flags | self.parts[part].stage_flag())
    }
}

/// One pipeline while it is linked.
struct Linker<'a, 'r> {
    pipeline: &'a mut Pipeline,
    shaders: &'a [Shader],
    report: &'a mut Report,
    settings: &'r crate::config::Settings,
    /// One for each distinct shader of the pipeline.
    importers: Vec<Importer<'a>>,
}

pub(crate) fn link(
    shaders: &[Shader],
    report: &mut Report,
    settings: &crate::config::Settings,
) -> Vec<Pipeline> {
    let mut pipelines = groups::group(shaders, report, settings);
    for pipeline in &mut pipelines {
        let mut linker = Linker { pipeline, shaders, report, settings, importers: Vec::new() };
        linker.link_resources();
        linker.link_push_constants();
        linker.link_other_blocks();
        linker.link_specialization();
        linker.link_vertices();
        linker.check_stage_interfaces();
        linker.check_limits();
    }
    slots::share_layouts(&mut pipelines, shaders, report, settings);
    pipelines
}

impl<'a> Linker<'a, '_> {
    fn shader(&self, part: usize) -> &'a Shader {
        &self.shaders[self.pipeline.parts[part].shader]
    }

    fn entry(&self, part: usize) -> Option<&'a EntryPoint<'static>> {
        self.pipeline.parts[part].entry_point(self.shaders)
    }

    /// The pipeline's parts, grouped by the shader that they are in.
    fn parts_by_shader(&self) -> Vec<Vec<usize>> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (index, part) in self.pipeline.parts.iter().enumerate() {
            match groups
                .iter_mut()
                .find(|group| self.pipeline.parts[group[0]].shader == part.shader)
            {
                Some(group) => group.push(index),
                None => groups.push(vec![index]),
            }
        }
        groups
    }

    fn parts_having(&self, parts: &[usize], resource: VariableId, used: bool) -> Vec<usize> {
        parts
            .iter()
            .copied()
            .filter(|&part| self.pipeline.parts[part].has(resource, used, self.shaders))
            .into_vec()
    }

    /// The index of the importer for a part's shader.
    fn importer(&mut self, part: usize) -> usize {
        let shader = self.shader(part);
        let known =
            self.importers.iter().position(|importer| std::ptr::eq(importer.shader, shader));
        known.unwrap_or_else(|| {
            self.importers.push(Importer::new(shader, self.settings.code.bool32));
            self.importers.len() - 1
        })
    }

    fn import(&mut self, part: usize, ty: TypeId, name: &str) -> Option<ShapeId> {
        let importer = self.importer(part);
        self.importers[importer].block(ty, name, &mut self.pipeline.shapes, self.report)
    }
}

fn or<'n>(name: &'n str, fallback: &'n str) -> &'n str {
    if name.is_empty() { fallback } else { name }
}
