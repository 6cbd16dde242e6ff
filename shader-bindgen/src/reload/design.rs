//! The build's steps from shaders to plans, run again.

use super::update::{PipelineCode, StageCode};
use crate::{
    Error, Warning, WarningKind,
    backend::Backend,
    config::{ReportSettings, Settings},
    diagnostics::{Listener, Report},
    interface::Interface,
    link::MovedShaders,
    model::{
        Shader,
        pipeline::{Pipeline, PipelineKind, PipelineStage},
    },
    plan::Embedding,
    run::{self, Scope},
};
use spirv_reflect_core::raw;
use std::collections::HashMap;

/// What some shaders come to.
#[derive(Default)]
pub(super) struct Design {
    pub interface: Interface,
    pub code: HashMap<String, PipelineCode>,
    pub warnings: Vec<Warning>,
}

impl Design {
    /// Its pipelines have the names that they have in `built`.
    pub fn of(
        mut shaders: Vec<&Shader>,
        scope: Scope,
        settings: &Settings,
        backends: &[Box<dyn Backend>],
        built: &Interface,
    ) -> Result<Self, Error> {
        shaders.sort_by(|a, b| a.label.cmp(&b.label));
        // `strict` is applied to each pipeline later, so that its warnings stop no other.
        let mut report = quiet_report(&settings.reporting, false);
        let embedding = Some(&Embedding { folder: String::new(), checked_in: false });
        let moved = MovedShaders::default();
        let (draft, api_modules) =
            run::design(&shaders, &moved, scope, settings, backends, embedding, &mut report)?;
        report.checkpoint()?;
        let warnings = report.warnings;
        let mut interface =
            Interface::of(&draft.plan, &api_modules, &warnings, &settings.reloading);
        let pipelines = draft.plan.pipelines.iter().map(|pipeline| &pipeline.linked);
        let mut code: HashMap<_, _> = pipelines
            .filter(|pipeline| pipeline.kind != PipelineKind::SharedSet)
            .map(|pipeline| (pipeline.module.to_string(), code_of(pipeline)))
            .collect();
        for (name, built_name) in interface.renamed_since(built) {
            let pipeline = interface.pipelines.remove(&name).unwrap_or_default();
            interface.pipelines.insert(built_name.clone(), pipeline);
            let of_pipeline = code.remove(&name).unwrap_or_default();
            code.insert(built_name, of_pipeline);
        }
        Ok(Self { interface, code, warnings })
    }
}

/// One that only collects. A stored `.spv` is bound to be stale after an edit.
pub(super) fn quiet_report(settings: &ReportSettings, is_strict: bool) -> Report {
    let allowed = settings.allowed.iter().copied().chain([WarningKind::StaleSpirv]).collect();
    Report::new(Listener::new(|_| {}), is_strict, allowed)
}

fn code_of(pipeline: &Pipeline<'_>) -> PipelineCode {
    let of_stages = |stages: &[PipelineStage<'_>]| stages.iter().map(stage_code).collect();
    let permutations = match &pipeline.permutations[..] {
        [] => [of_stages(&pipeline.stages)].into(),
        all => all.iter().map(|permutation| of_stages(&permutation.stages)).collect(),
    };
    PipelineCode { permutations, index: 0 }
}

fn stage_code(PipelineStage { shader, .. }: &PipelineStage<'_>) -> StageCode {
    StageCode {
        spirv: raw::words(shader.spirv.as_deref().unwrap_or_default()).collect(),
        wgsl: shader.wgsl.clone().unwrap_or_default(),
    }
}
