//! The build's steps from shaders to plans, run again.

use super::update::{PipelineCode, StageCode};
use crate::{
    Error, Event, Warning, WarningKind,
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
use std::{
    collections::HashMap,
    sync::mpsc::{self, Receiver},
};

/// What some shaders come to.
#[derive(Default)]
pub(super) struct Design {
    pub interface: Interface,
    pub code: HashMap<String, PipelineCode>,
    pub warnings: Vec<Warning>,
}

impl Design {
    pub fn of(
        mut shaders: Vec<&Shader>,
        scope: Scope,
        settings: &Settings,
        backends: &[Box<dyn Backend>],
    ) -> Result<Self, Error> {
        shaders.sort_by(|a, b| a.label.cmp(&b.label));
        // `strict` is applied to each pipeline later, so that its warnings stop no other.
        let (mut report, warnings) = collecting_report(&settings.reporting, false);
        let embedding = Embedding { folder: String::new(), checked_in: false };
        let moved = MovedShaders::default();
        let (draft, api_modules) = run::design(
            &shaders,
            &moved,
            scope,
            settings,
            backends,
            Some(&embedding),
            &mut report,
        )?;
        report.checkpoint()?;
        let pipelines = draft.plan.pipelines.iter().map(|pipeline| &pipeline.linked);
        let pipelines = pipelines.filter(|pipeline| pipeline.kind != PipelineKind::SharedSet);
        Ok(Self {
            code: pipelines
                .map(|pipeline| (pipeline.module.to_string(), code_of(pipeline)))
                .collect(),
            interface: Interface::of(&draft.plan, &api_modules),
            warnings: warnings.try_iter().collect(),
        })
    }

    /// Whether the two differ in nothing but code.
    pub fn has_rust_of(&self, other: &Self) -> bool {
        self.interface.modules == other.interface.modules && self.warnings == other.warnings
    }
}

/// A report, and the warnings that it passes on. A stored `.spv` is bound to be stale after an edit.
pub(super) fn collecting_report(
    settings: &ReportSettings,
    is_strict: bool,
) -> (Report, Receiver<Warning>) {
    let (sender, warnings) = mpsc::channel();
    let listener = Listener::new(move |event| {
        if let Event::Warning(warning) = event {
            let _ = sender.send(warning.clone());
        }
    });
    let allowed = settings.allowed.iter().copied().chain([WarningKind::StaleSpirv]).collect();
    (Report::new(listener, is_strict, allowed), warnings)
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
    let words = shader.spirv.as_deref().unwrap_or_default().chunks_exact(4);
    StageCode {
        spirv: words.map(|word| u32::from_le_bytes([word[0], word[1], word[2], word[3]])).collect(),
        wgsl: shader.wgsl.clone().unwrap_or_default(),
    }
}
