//! The `for_ash` modules. `support.rs` is not a module, but the text of `support::for_ash`.

mod emit;
mod plan;

use super::{Backend, api_modules::support_module};
use crate::{
    config::ApiSettings,
    diagnostics::Report,
    emit::AnyModule,
    model::{Piece, plan::PipelinePlan},
};

struct Ash;

pub(super) fn enabled(settings: &ApiSettings) -> Option<Box<dyn Backend>> {
    settings.ash.then(|| Box::new(Ash) as _)
}

impl Backend for Ash {
    fn plan(&self, pipeline: &PipelinePlan<'_>, report: &mut Report) -> Vec<AnyModule> {
        plan::plan(pipeline, report).finish()
    }

    fn support(&self) -> Vec<Piece> {
        support_module("ash", [Piece::Text(include_str!("support.rs").into())])
    }
}
