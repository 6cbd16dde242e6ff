//! The code for graphics APIs. Each has a folder with its checks, plan, emitter and support text.

mod api_modules;
mod ash;
mod bevy;
mod contract;
mod sdl3;
mod stage_figures;
mod wgpu;

pub(crate) use contract::Backend;

use crate::{config::Settings, diagnostics::Report, emit::AnyModule, model::plan::Plan};

/// The back ends that the user has asked for.
pub(crate) fn enabled(settings: &Settings, report: &mut Report) -> Vec<Box<dyn Backend>> {
    let each = [
        ash::enabled(&settings.apis),
        bevy::enabled(&settings.engine),
        sdl3::enabled(&settings.apis, settings.compiling.target_env),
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
