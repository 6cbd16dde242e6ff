//! The `for_wgpu` modules. `support/` holds no modules, but the text of `support::for_wgpu`.

mod advice;
pub(super) mod binding_types;
mod buffer_sizes;
#[cfg_attr(not(feature = "reload"), allow(dead_code))]
mod commitments;
mod emit;
mod features;
mod filtering;
mod groups;
mod items;
mod layouts;
mod older_wgsl;
mod pipelines;
mod plan;
#[cfg(feature = "wgsl")]
mod reader;
mod shaders;
mod stages;
mod usage;
mod versions;

use super::{Backend, api_modules::support_module};
use crate::{
    config::{ApiSettings, ReloadSettings, WgpuSettings},
    diagnostics::{Problem, Report},
    emit::AnyModule,
    model::{ApiSupport, plan::PipelinePlan},
};
use versions::{VERSIONS, Version};

struct Wgpu {
    version: &'static Version,
    /// Each pipeline gets `with_code`.
    is_reloadable: bool,
}

pub(super) fn enabled(
    apis: &ApiSettings,
    settings: &WgpuSettings,
    reloading: &ReloadSettings,
    report: &mut Report,
) -> Option<Box<dyn Backend>> {
    /// What `wgpu(true)` means, whichever versions follow.
    const DEFAULT_VERSION: u32 = 31;
    let major = settings.version.or(apis.wgpu.then_some(DEFAULT_VERSION))?;
    let version = Version::numbered(major).ok_or_else(|| {
        let oldest = VERSIONS[0].major;
        let newest = VERSIONS[VERSIONS.len() - 1].major;
        Problem::in_settings(
            format!("there is no code for wgpu {major}"),
            format!("give `wgpu_version` a major version from {oldest} to {newest}"),
        )
    });
    report
        .ok(version)
        .map(|version| Box::new(Wgpu { version, is_reloadable: reloading.is_wanted() }) as _)
}

impl Backend for Wgpu {
    fn plan(&self, pipelines: &[PipelinePlan<'_>], report: &mut Report) -> Vec<AnyModule> {
        plan::plan(pipelines, self.version, self.is_reloadable, report).finish()
    }

    fn support(&self, _: &[PipelinePlan<'_>]) -> ApiSupport {
        support_module("wgpu", format!("wgpu_{}", self.version.major), emit::support(self.version))
    }
}
