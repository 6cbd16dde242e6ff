//! The `for_wgpu` modules. `support/` holds no modules, but the text of `support::for_wgpu`.

mod advice;
pub(super) mod binding_types;
mod browser;
mod buffer_sizes;
#[cfg_attr(not(feature = "reload"), allow(dead_code))]
mod commitments;
mod emit;
mod features;
mod filtering;
mod groups;
mod interfaces;
mod items;
mod layouts;
mod limits;
mod older_wgsl;
mod pipelines;
mod plan;
#[cfg(feature = "wgsl")]
mod reader;
mod shaders;
mod stages;
mod std140;
mod tally;
mod usage;
mod verdict;
mod versions;

use super::{Backend, api_modules::support_module};
use crate::{
    config::{ApiSettings, ReloadSettings, WgpuSettings},
    diagnostics::{Problem, Report},
    emit::AnyModule,
    model::{ApiSupport, plan::PipelinePlan},
};
use plan::Setup;
use versions::{VERSIONS, Version};

struct Wgpu {
    setup: Setup,
    adds_code: bool,
}

pub(super) fn enabled(
    apis: &ApiSettings,
    settings: &WgpuSettings,
    reloading: &ReloadSettings,
    report: &mut Report,
) -> Option<Box<dyn Backend>> {
    /// What `wgpu(true)` means, whichever versions follow.
    const DEFAULT_VERSION: u32 = 31;
    let adds_code = apis.wgpu || settings.version.is_some();
    if !adds_code && settings.limits.is_none() {
        return None;
    }
    let major = settings.version.unwrap_or(DEFAULT_VERSION);
    let version = Version::numbered(major).ok_or_else(|| {
        let oldest = VERSIONS[0].major;
        let newest = VERSIONS[VERSIONS.len() - 1].major;
        Problem::in_settings(
            format!("there is no code for wgpu {major}"),
            format!("give `wgpu_version` a major version from {oldest} to {newest}"),
        )
    });
    let setup = Setup {
        version: report.ok(version)?,
        is_reloadable: reloading.is_wanted(),
        is_only_api: !apis.ash && !apis.sdl3,
        target: settings.limits,
    };
    Some(Box::new(Wgpu { setup, adds_code }))
}

impl Backend for Wgpu {
    fn plan(&self, pipelines: &[PipelinePlan<'_>], report: &mut Report) -> Vec<AnyModule> {
        let modules = plan::plan(pipelines, self.setup, report);
        if self.adds_code { modules.finish() } else { Vec::new() }
    }

    fn adds_code(&self) -> bool {
        self.adds_code
    }

    fn support(&self, _: &[PipelinePlan<'_>]) -> ApiSupport {
        let version = self.setup.version;
        support_module("wgpu", format!("wgpu_{}", version.major), emit::support(version))
    }
}
