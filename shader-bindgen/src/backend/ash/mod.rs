//! The `for_ash` modules. The files in `support/` are no modules, but the text of `support::for_ash`.

mod checks;
mod emit;
mod plan;
mod requirements;

use super::Backend;
use crate::{
    config::ApiSettings,
    diagnostics::Report,
    emit::AnyModule,
    model::{
        ApiSupport, Piece, SupportPart,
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

    fn support(&self, pipelines: &[PipelinePlan<'_>]) -> ApiSupport {
        let any = |test: fn(&Pipeline<'_>) -> bool| {
            pipelines.iter().any(|pipeline| test(&pipeline.linked))
        };
        let part = |name: &str, is_used, texts: &[&str]| SupportPart {
            name: name.into(),
            is_used,
            pieces: texts.iter().map(|&text| Piece::Text(text.into())).collect(),
        };
        let always = [
            include_str!("support/common.rs"),
            include_str!("support/descriptors.rs"),
            include_str!("support/conversions.rs"),
            include_str!("support/writes.rs"),
            include_str!("support/sets.rs"),
            include_str!("support/pieces.rs"),
            include_str!("support/pipelines.rs"),
            include_str!("support/creation.rs"),
            include_str!("support/requirements.rs"),
        ];
        let mut common = part("ash", true, &always);
        common.pieces.push(Piece::Items(emit::dynamic_rendering()));
        // rustc is spared what no pipeline can use.
        let optional = [
            ("ash_images", any(plan::has_images), include_str!("support/images.rs")),
            (
                "ash_graphics",
                any(|pipeline| pipeline.kind == PipelineKind::Graphics),
                include_str!("support/graphics.rs"),
            ),
            (
                "ash_ray_tracing",
                any(|pipeline| pipeline.kind == PipelineKind::RayTracing),
                include_str!("support/ray_tracing.rs"),
            ),
            ("ash_owners", any(plan::has_clashing_constants), include_str!("support/owners.rs")),
            (
                "ash_push_descriptors",
                any(plan::pushes_descriptors),
                include_str!("support/push_descriptors.rs"),
            ),
            (
                "ash_descriptor_buffers",
                any(plan::uses_descriptor_buffers),
                include_str!("support/descriptor_buffers.rs"),
            ),
        ];
        let optional = optional.map(|(name, is_used, text)| part(name, is_used, &[text]));
        let all = requirements::of_all(pipelines.iter().map(|pipeline| &pipeline.linked));
        ApiSupport {
            api: "ash",
            parts: [common].into_iter().chain(optional).collect(),
            own: vec![Piece::Items(emit::union_of_requirements(&all))],
        }
    }
}
