//! The code for graphics APIs. Each has a folder with its checks, plan, emitter and support text.

mod api_modules;
mod ash;
mod wgpu;

use crate::{
    config::ApiSettings,
    diagnostics::Report,
    emit::AnyModule,
    model::{
        Piece,
        pipeline::PipelineKind,
        plan::{PipelinePlan, Plan},
    },
};

pub(crate) trait Backend {
    /// This API's modules below a pipeline's. What it cannot express, it reports and leaves out.
    fn plan(&self, pipeline: &PipelinePlan<'_>, report: &mut Report) -> Vec<AnyModule>;

    /// Likewise for a shared set, which comes before its members.
    fn plan_shared_set(&self, _set: &PipelinePlan<'_>, _report: &mut Report) -> Vec<AnyModule> {
        Vec::new()
    }

    /// Its module in `support`.
    fn support(&self, pipelines: &[PipelinePlan<'_>]) -> Vec<Piece>;

    /// Whether it takes SPIR-V with the debug information that compilers write.
    fn takes_debug_info(&self) -> bool {
        true
    }
}

/// The back ends that the user has asked for.
pub(crate) fn enabled(settings: &ApiSettings) -> Vec<Box<dyn Backend>> {
    [ash::enabled, wgpu::enabled].iter().filter_map(|enabled| enabled(settings)).collect()
}

pub(crate) fn plan(
    backends: &[Box<dyn Backend>],
    plan: &Plan<'_>,
    report: &mut Report,
) -> Vec<AnyModule> {
    let mut modules = Vec::new();
    for pipeline in &plan.pipelines {
        modules.extend(backends.iter().flat_map(|backend| match pipeline.linked.kind {
            PipelineKind::Library => Vec::new(),
            PipelineKind::SharedSet => backend.plan_shared_set(pipeline, report),
            _ => backend.plan(pipeline, report),
        }));
    }
    modules
}
