//! The `for_sdl3` modules. `support/` holds no modules, but the text of `support::for_sdl3`.
//!
//! SDL makes each stage by itself, so each has a module and a graphics pipeline has none.

mod checks;
mod classes;
mod items;
mod samplers;
mod slots;
mod vertices;

use super::{
    Backend,
    api_modules::{ApiModules, support_module},
};
use crate::{
    config::{ApiSettings, TargetEnv},
    diagnostics::Report,
    emit::AnyModule,
    model::{
        ApiSupport, Piece,
        pipeline::{Pipeline, PipelineKind, PipelineStage, StageId},
        plan::PipelinePlan,
    },
};
use items::StageItems;

struct Sdl3 {
    target: Option<TargetEnv>,
}

pub(super) fn enabled(apis: &ApiSettings, target: Option<TargetEnv>) -> Option<Box<dyn Backend>> {
    apis.sdl3.then(|| Box::new(Sdl3 { target }) as _)
}

fn stages(pipeline: &Pipeline<'_>) -> impl Iterator<Item = StageId> {
    let has_stages = pipeline.kind != PipelineKind::SharedSet;
    let can_run =
        |stage: &PipelineStage<'_>| stage.entry.is_some() && stage.shader.opengl.is_none();
    pipeline.stage_ids().filter(move |&id| has_stages && can_run(&pipeline[id]))
}

impl Backend for Sdl3 {
    fn check(&self, pipeline: &Pipeline<'_>, report: &mut Report) {
        stages(pipeline).for_each(|id| checks::report(pipeline, id, self.target, report));
    }

    fn plan(&self, pipelines: &[PipelinePlan<'_>], _: &mut Report) -> Vec<AnyModule> {
        let mut modules = ApiModules::new("sdl3");
        for pipeline in pipelines {
            let linked = &pipeline.linked;
            for id in stages(linked) {
                if let Ok(slots) = checks::slots_or_refusals(linked, id) {
                    let items = StageItems::new(pipeline, id, &slots);
                    modules.below(&linked[id].module).items.push(items);
                }
            }
        }
        modules.finish()
    }

    fn support(&self, _: &[PipelinePlan<'_>]) -> ApiSupport {
        let text = Piece::Text(include_str!("support/stages.rs").into());
        support_module("sdl3", "sdl3".into(), [text, Piece::Items(vertices::format_function())])
    }
}
