//! The `for_wgpu` modules. `support.rs` is not a module, but the text of `support::for_wgpu`.

mod binding_types;
mod emit;
mod plan;

use super::{Backend, api_modules::support_module};
use crate::{
    config::ApiSettings,
    diagnostics::Report,
    emit::AnyModule,
    model::{Piece, plan::PipelinePlan},
};

struct Wgpu;

pub(super) fn enabled(settings: &ApiSettings) -> Option<Box<dyn Backend>> {
    settings.wgpu.then(|| Box::new(Wgpu) as _)
}

impl Backend for Wgpu {
    fn plan(&self, pipeline: &PipelinePlan<'_>, report: &mut Report) -> Vec<AnyModule> {
        plan::plan(pipeline, report).finish()
    }

    fn support(&self, _: &[PipelinePlan<'_>]) -> Vec<Piece> {
        let text = Piece::Text(include_str!("support.rs").into());
        support_module("wgpu", [text, Piece::Items(emit::vertex_formats())])
    }

    /// Its SPIR-V reader refuses the line information that glslang writes.
    fn takes_debug_info(&self) -> bool {
        false
    }
}
