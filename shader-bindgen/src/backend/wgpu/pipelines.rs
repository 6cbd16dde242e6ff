//! Whole pipelines: which stages go together, and what creating one takes.

use super::{
    items::{
        CodeForm, Constants, Fragment, Layout, Parameter, PipelineStages, StageCall, VertexChoice,
        VertexVariant, WholePipeline, WorkgroupSize, for_wgpu,
    },
    stages::{StageItems, permutation},
};
use crate::{
    model::{
        ModulePath,
        pipeline::{Pipeline, PipelineStage, StageId},
        plan::PipelinePlan,
    },
    names::{Case, Namespace},
};
use spirv_reflect_core::Stage;
use std::rc::Rc;

/// Stages that wgpu can make one pipeline of. A file may have several of a kind.
pub(super) struct Choice<'p> {
    /// The pipeline's module, or that of the stage which sets this choice apart.
    pub home: &'p ModulePath,
    /// The compute stage, or the vertex stages of which the user picks one.
    first: Vec<StageId>,
    fragment: Option<StageId>,
    /// Each of its vertex stages feeds its fragment stage.
    is_joined: bool,
}

impl<'p> Choice<'p> {
    /// `mismatched` has each vertex stage with a fragment stage that it does not feed.
    pub fn all(pipeline: &'p Pipeline<'_>, mismatched: &[[StageId; 2]]) -> Vec<Self> {
        let of_kind = |wanted: &[Stage]| -> Vec<_> {
            let is_wanted =
                |&id: &_| pipeline[id].stage().is_some_and(|kind| wanted.contains(&kind));
            pipeline.stage_ids().filter(is_wanted).collect()
        };
        let first = of_kind(&[Stage::Vertex, Stage::Compute]);
        let fragments = of_kind(&[Stage::Fragment]);
        let home_of = |id: StageId| &pipeline[id].module;
        let fragment = fragments.first().copied();
        let new = |home, first: Vec<StageId>, fragment: Option<StageId>| {
            let is_apart = |&[writer, reader]: &[StageId; 2]| {
                first.contains(&writer) && fragment == Some(reader)
            };
            let is_joined = !mismatched.iter().any(is_apart);
            Self { home, first, fragment, is_joined }
        };
        match (first.len(), fragments.len()) {
            (0, _) => Vec::new(),
            (1, 0..=1) => vec![new(&pipeline.module, first, fragment)],
            (_, 0..=1) => first.iter().map(|&id| new(home_of(id), vec![id], fragment)).collect(),
            _ => {
                let choice = |fragment| {
                    let feeds = |&id: &StageId| !mismatched.contains(&[id, fragment]);
                    let feeding: Vec<_> = first.iter().copied().filter(feeds).collect();
                    // One that nothing feeds still gets its layout.
                    let first = if feeding.is_empty() { first.clone() } else { feeding };
                    new(home_of(fragment), first, Some(fragment))
                };
                fragments.into_iter().map(choice).collect()
            }
        }
    }

    pub fn stages(&self) -> Vec<StageId> {
        self.first.iter().copied().chain(self.fragment).collect()
    }

    /// The module of its `VertexStage`. The choices that offer every vertex stage share one.
    pub fn vertex_home(&self, pipeline: &'p Pipeline<'_>) -> &'p ModulePath {
        let vertices = pipeline.stages.iter().filter(|stage| stage.stage() == Some(Stage::Vertex));
        if vertices.count() == self.first.len() { &pipeline.module } else { self.home }
    }

    /// The variants of `VertexStage`, if the user has to pick one.
    pub fn vertex_variants(&self, pipeline: &Pipeline<'_>) -> Option<Vec<VertexVariant>> {
        let stages = self.first.iter().map(|&id| &pipeline[id]);
        let wanted: Vec<_> = stages.clone().map(|stage| stage.module.name()).collect();
        let names = Namespace::new(Case::Camel).take_all(&wanted);
        let variants = stages.zip(names).map(|(stage, name)| VertexVariant {
            name,
            entry_point: stage.entry.map(|entry| entry.name.to_string()).unwrap_or_default(),
        });
        (self.first.len() > 1).then(|| variants.collect())
    }

    /// `None` if a stage has no code, or inputs that wgpu cannot feed, or if no key picks the code.
    pub fn plan(
        &self,
        pipeline: &PipelinePlan<'_>,
        items: &[StageItems],
        layout: Rc<Layout>,
        is_reloadable: bool,
    ) -> Option<WholePipeline> {
        let linked = &pipeline.linked;
        if !self.is_joined {
            return None;
        }
        let is_usable = |id: &StageId| {
            items[id.0].module.is_some()
                && (linked[*id].stage() != Some(Stage::Vertex)
                    || items[id.0].vertex_buffers.is_some())
        };
        let permutation = permutation(pipeline);
        if !self.stages().iter().all(is_usable) || permutation != pipeline.permutation {
            return None;
        }
        let first = self.first[0];
        let mut calls = Calls { pipeline: linked, items, parameters: Vec::new() };
        let stages = match linked[first].stage() {
            Some(Stage::Compute) => PipelineStages::Compute {
                stage: calls.of(first),
                workgroup_size: workgroup_size(pipeline, first),
            },
            _ => PipelineStages::Render {
                vertex: self.vertex(&mut calls),
                fragment: self
                    .fragment
                    .map(|id| Fragment { stage: calls.of(id), targets: targets(pipeline, id) }),
            },
        };
        let given = self.stages().into_iter().filter(|_| is_reloadable);
        Some(WholePipeline {
            code_forms: given.map(|id| code_form(&linked[id])).collect(),
            layout,
            parameters: calls.parameters,
            permutation,
            stages,
        })
    }

    fn vertex(&self, calls: &mut Calls<'_>) -> VertexChoice {
        let Some(variants) = self.vertex_variants(calls.pipeline) else {
            return VertexChoice::Only(calls.of(self.first[0]));
        };
        let ty = for_wgpu(self.vertex_home(calls.pipeline)).item("VertexStage");
        let arms = variants
            .into_iter()
            .zip(&self.first)
            .map(|(variant, &id)| (variant.name, calls.of(id)));
        VertexChoice::OneOf(ty, arms.collect())
    }
}

fn code_form(stage: &PipelineStage<'_>) -> CodeForm {
    if stage.shader.wgsl.is_some() { CodeForm::Wgsl } else { CodeForm::Spirv }
}

/// Gathers the parameters that a pipeline's stages need.
struct Calls<'p> {
    pipeline: &'p Pipeline<'p>,
    items: &'p [StageItems],
    parameters: Vec<Parameter>,
}

impl Calls<'_> {
    fn of(&mut self, id: StageId) -> StageCall {
        let stage = &self.pipeline[id];
        let parameter = self.items[id.0].constants.as_ref().map(|constants| {
            let (name, ty) = match constants {
                Constants::Overrides(ty) => ("overrides".into(), ty),
                Constants::Specialization { ty, .. } if ty.module == self.pipeline.module => {
                    ("specialization".into(), ty)
                }
                Constants::Specialization { ty, .. } => {
                    (format!("{}_specialization", ty.module.name()), ty)
                }
            };
            Parameter { name, ty: ty.clone() }
        });
        self.parameters.extend(parameter.clone().filter(|new| !self.parameters.contains(new)));
        StageCall {
            module: stage.module.clone(),
            form: code_form(stage),
            constants: parameter.map(|parameter| parameter.name),
            is_permuted: !self.pipeline.permutations.is_empty(),
        }
    }
}

/// `None` where generated code cannot know it.
fn workgroup_size(pipeline: &PipelinePlan<'_>, id: StageId) -> Option<WorkgroupSize> {
    let stage = &pipeline.linked[id];
    let plan = &pipeline.stages[id.0];
    let mut overridden = stage.shader.overrides.workgroups.iter();
    if overridden.any(|(name, _)| stage.entry.is_some_and(|entry| entry.name == **name)) {
        return plan.overrides.as_ref()?.workgroup_size.as_ref().map(|_| WorkgroupSize::Computed);
    }
    plan.workgroup.as_ref().map(|_| WorkgroupSize::Fixed)
}

fn targets(pipeline: &PipelinePlan<'_>, fragment: StageId) -> Vec<bool> {
    /// No device has this many.
    const MOST_TARGETS: u32 = 64;
    let outputs = pipeline.stages[fragment.0].outputs.as_deref().unwrap_or_default();
    let count = outputs.last().map_or(0, |last| last.location.min(MOST_TARGETS) + 1);
    (0..count).map(|location| outputs.iter().any(|output| output.location == location)).collect()
}
