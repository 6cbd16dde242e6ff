//! The code for graphics APIs. Each has a folder with its checks, plan, emitter and support text.

mod api_modules;
mod ash;
mod wgpu;

use crate::{
    config::Settings,
    diagnostics::Report,
    emit::AnyModule,
    model::{
        Piece,
        plan::{PipelinePlan, Plan},
    },
};

pub(crate) trait Backend {
    /// This API's modules below the pipelines', of which shared sets come first.
    /// What it cannot express, it reports and leaves out.
    fn plan(&self, pipelines: &[PipelinePlan<'_>], report: &mut Report) -> Vec<AnyModule>;

    /// Its module in `support`.
    fn support(&self, pipelines: &[PipelinePlan<'_>]) -> Vec<Piece>;
}

/// The back ends that the user has asked for.
pub(crate) fn enabled(settings: &Settings, report: &mut Report) -> Vec<Box<dyn Backend>> {
    let each = [
        ash::enabled(&settings.apis),
        wgpu::enabled(&settings.apis, &settings.wgpu, &settings.reloading, report),
    ];
    each.into_iter().flatten().collect()
}

pub(crate) fn plan(
    backends: &[Box<dyn Backend>],
    plan: &Plan<'_>,
    report: &mut Report,
) -> Vec<AnyModule> {
    backends.iter().flat_map(|backend| backend.plan(&plan.pipelines, report)).collect()
}
