//! The `for_ash` modules. The files in `support/` are no modules, but the text of `support::for_ash`.

mod checks;
mod emit;
mod plan;
mod requirements;

use super::{Backend, api_modules::support_module};
use crate::{
    config::ApiSettings,
    diagnostics::Report,
    emit::AnyModule,
    model::{
        Piece,
        pipeline::{Pipeline, PipelineKind},
        plan::PipelinePlan,
    },
};

struct Ash;

pub(super) fn enabled(settings: &ApiSettings) -> Option<Box<dyn Backend>> {
    settings.ash.then(|| Box::new(Ash) as _)
}

impl Backend for Ash {
    fn plan(&self, pipelines: &[PipelinePlan<'_>], report: &mut Report) -> Vec<AnyModule> {
        let mut modules = Vec::new();
        for pipeline in
            pipelines.iter().filter(|pipeline| pipeline.linked.kind != PipelineKind::Library)
        {
            checks::check(&pipeline.linked, report);
            modules.extend(match pipeline.linked.kind {
                PipelineKind::SharedSet => plan::shared_set(pipeline, report).finish(),
                _ => plan::pipeline(pipeline, report).finish(),
            });
        }
        modules
    }

    fn support(&self, pipelines: &[PipelinePlan<'_>]) -> Vec<Piece> {
        let any = |test: fn(&Pipeline<'_>) -> bool| {
            pipelines.iter().any(|pipeline| test(&pipeline.linked))
        };
        // rustc is spared what no pipeline can use.
        let texts = [
            (true, include_str!("support/common.rs")),
            (true, include_str!("support/descriptors.rs")),
            (true, include_str!("support/conversions.rs")),
            (any(plan::has_images), include_str!("support/images.rs")),
            (true, include_str!("support/writes.rs")),
            (true, include_str!("support/sets.rs")),
            (true, include_str!("support/pieces.rs")),
            (true, include_str!("support/pipelines.rs")),
            (true, include_str!("support/creation.rs")),
            (
                any(|pipeline| pipeline.kind == PipelineKind::Graphics),
                include_str!("support/graphics.rs"),
            ),
            (
                any(|pipeline| pipeline.kind == PipelineKind::RayTracing),
                include_str!("support/ray_tracing.rs"),
            ),
            (any(plan::has_clashing_constants), include_str!("support/owners.rs")),
            (any(plan::pushes_descriptors), include_str!("support/push_descriptors.rs")),
            (any(plan::uses_descriptor_buffers), include_str!("support/descriptor_buffers.rs")),
            (true, include_str!("support/requirements.rs")),
        ];
        let texts = texts.into_iter().filter(|(is_used, _)| *is_used);
        let all = requirements::of_all(pipelines.iter().map(|pipeline| &pipeline.linked));
        let union = Piece::Items(emit::union_of_requirements(&all));
        support_module("ash", texts.map(|(_, text)| Piece::Text(text.into())).chain([union]))
    }
}
