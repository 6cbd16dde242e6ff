//! What a build's app provides and its shaders rely on, in a form that outlives the plan.
//!
//! Each pipeline of a plan becomes a list of [`Part`]s, and [`compare`] alone decides whether the
//! app of one plan serves the code of another.

mod apis;
mod blocks;
mod compare;
mod constants;
mod part;
mod resources;
mod snapshot;
mod stages;

pub(crate) use compare::{Comparison, Moves, StageMatch, compare};
pub(crate) use part::Place;
pub(crate) use snapshot::{Recorder, Snapshot};

use crate::{
    config::ReloadSettings,
    diagnostics::{Warning, WarningKind},
    emit::AnyModule,
    hash::Hash,
    model::{
        pipeline::{Pipeline, PipelineKind, PipelineStage},
        plan::{PipelinePlan, Plan},
    },
};
use apis::ApiModules;
use part::Part;
use resources::Sharing;
use serde::{Deserialize, Serialize};
use stages::StageInterface;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Interface {
    /// By the paths of their modules. A file that `types` names counts as one.
    pub pipelines: BTreeMap<String, PipelineInterface>,
    /// Each file that `types` names, with its module.
    pub headers: Vec<(PathBuf, String)>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct PipelineInterface {
    pub sources: BTreeSet<PathBuf>,
    /// `None` if it has no stages.
    pub code_hash: Option<u64>,
    stages: Vec<StageInterface>,
    parts: Vec<Part>,
    /// The resources of all pipelines that share its sets or its layout.
    shared_parts: Vec<Part>,
    /// How often its stages disagree. A build may go on with some of that.
    disagreements: usize,
}

impl Interface {
    pub fn of(
        plan: &Plan<'_>,
        api_modules: &[AnyModule],
        warnings: &[Warning],
        settings: &ReloadSettings,
    ) -> Self {
        let sharing = Sharing::of(&plan.pipelines);
        let api_modules = ApiModules::of(api_modules);
        let mut interface = Self::default();
        for planned in &plan.pipelines {
            let pipeline = &planned.linked;
            if pipeline.kind == PipelineKind::SharedSet {
                continue;
            }
            let mut found = PipelineInterface::of(planned, &sharing, settings);
            let of_apis = api_modules.parts(pipeline, &found.parts, &found.shared_parts);
            found.parts.extend(of_apis);
            let is_here = |warning: &&Warning| {
                is_disagreement(warning)
                    && warning.file().is_some_and(|file| found.sources.contains(file))
            };
            found.disagreements =
                pipeline.mismatched_stages.len() + warnings.iter().filter(is_here).count();
            interface.pipelines.insert(pipeline.module.to_string(), found);
        }
        for header in &plan.headers {
            let shader = header.stages[0].shader;
            let module = header.module.to_string();
            // A pipeline may have the same module.
            let found = interface.pipelines.entry(module.clone()).or_default();
            found.sources.insert(shader.path.clone());
            found.parts.extend(constants::of_source(&header.stages[0], settings));
            found.parts.extend(blocks::standalone(header));
            interface.headers.push((shader.path.clone(), module));
        }
        interface
    }

    /// A pipeline may be named after its entry point. This gives each that seems to be new, and
    /// that has the files and stages of just one that seems to be gone, with that one's name.
    pub fn renamed_since(&self, built: &Self) -> Vec<(String, String)> {
        let mut renamed = Vec::new();
        for (name, pipeline) in &self.pipelines {
            if built.pipelines.contains_key(name) {
                continue;
            }
            let [gone, new] = [[built, self], [self, built]].map(|[here, there]| {
                let alike = here.pipelines.iter().filter(|(name, other)| {
                    other.has_stages_of(pipeline) && !there.pipelines.contains_key(*name)
                });
                alike.map(|(name, _)| name).collect::<Vec<_>>()
            });
            if let ([gone], [_]) = (&gone[..], &new[..]) {
                renamed.push((name.clone(), gone.to_string()));
            }
        }
        renamed
    }
}

impl PipelineInterface {
    fn of(planned: &PipelinePlan<'_>, sharing: &Sharing<'_>, settings: &ReloadSettings) -> Self {
        let pipeline = &planned.linked;
        let forms: Vec<_> = pipeline.stages.iter().flat_map(PipelineStage::forms).collect();
        let code = forms.iter().flat_map(|form| {
            [form.shader.spirv.as_deref(), form.shader.wgsl.as_deref().map(str::as_bytes)]
        });
        let (mut parts, shared_parts) = sharing.resources_of(pipeline);
        parts.push(whole(pipeline));
        parts.extend(blocks::without_bindings(pipeline));
        parts.extend(constants::set_by_the_app(pipeline));
        Self {
            sources: forms.iter().map(|form| form.shader.path.clone()).collect(),
            code_hash: Some(code.flatten().fold(Hash::NEW, Hash::add).0),
            stages: pipeline.stage_ids().map(|id| stages::of(planned, id, settings)).collect(),
            parts,
            shared_parts,
            disagreements: 0,
        }
    }

    fn has_stages_of(&self, other: &Self) -> bool {
        let kinds = self.stages.iter().map(|stage| &stage.kind);
        self.sources == other.sources && kinds.eq(other.stages.iter().map(|stage| &stage.kind))
    }
}

/// What the app numbers the pipeline's permutations and shader groups by.
fn whole(pipeline: &Pipeline<'_>) -> Part {
    let keys = pipeline.permutations.iter().map(|permutation| {
        permutation.values.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
    });
    let groups = pipeline.ray_tracing.groups.iter().map(|group| {
        let stages: Vec<_> = group.stages.iter().map(|id| id.0).collect();
        format!("{} {stages:?}", group.kind.name())
    });
    Part::used("the pipeline")
        .with("permutations", format!("({})", keys.collect::<Vec<_>>().join(", ")))
        .with("shader groups", format!("({})", groups.collect::<Vec<_>>().join(", ")))
}

pub(crate) fn is_disagreement(warning: &Warning) -> bool {
    use WarningKind::{BindingMismatch, PushConstantMismatch, StageInterface};
    matches!(warning.kind(), StageInterface | BindingMismatch | PushConstantMismatch)
}
