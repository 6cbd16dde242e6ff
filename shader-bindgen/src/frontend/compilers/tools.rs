//! Which compiler is which, and what to know when choosing among them.

use super::{
    driver::Driver,
    dxc::{self, Dxc},
    glslang::Glslang,
    glslc::Glslc,
    programs::tools,
    slangc::Slangc,
    spirv_as::SpirvAs,
};
use crate::{
    config::{Language, Tool},
    diagnostics::{Problem, Warning, WarningKind},
    frontend::job::Job,
};
use spirv_reflect_core::Module;

pub(super) fn driver(tool: Tool) -> &'static dyn Driver {
    match tool {
        Tool::Glslc => &Glslc,
        Tool::Glslang => &Glslang,
        Tool::Dxc => &Dxc,
        Tool::Slangc => &Slangc,
        Tool::SpirvAs => &SpirvAs,
    }
}

/// Whether glslang, or glslc, compiles HLSL in DXC's place.
pub(super) fn stands_in_for_dxc(tool: Tool, job: &Job) -> bool {
    job.language == Language::Hlsl && tool != Tool::Dxc
}

/// glslang's HLSL has no ray-tracing, task or mesh shaders.
pub(in crate::frontend) fn can_compile(tool: Tool, job: &Job) -> bool {
    !(stands_in_for_dxc(tool, job) && job.entry.needs_spirv_1_4())
}

/// Whether a source's `.spv`, unless it is stale, is better than what this tool would make.
/// glslang would give other names and layouts than DXC did.
pub(in crate::frontend) fn prefers_stored(tool: Tool, job: &Job, stored: &Module<'_>) -> bool {
    stands_in_for_dxc(tool, job) && stored.generator().name() == Some("DXC")
}

/// What the user should know when this tool compiles the job.
pub(in crate::frontend) fn caveat(tool: Tool, job: &Job) -> Option<Warning> {
    if !stands_in_for_dxc(tool, job) {
        return None;
    }
    let program = tool.keyword();
    let message = format!(
        "dxc was not found, so {program} compiles HLSL; the two pack some blocks differently"
    );
    let problem = Problem::in_settings(message, Tool::Dxc.install_advice());
    Some(Warning::new(WarningKind::HlslWithoutDxc, problem))
}

/// How to get the best compiler for a language.
pub(in crate::frontend) fn install_advice(language: Language) -> String {
    tools(language).concat().first().map_or(String::new(), |tool| tool.install_advice())
}

/// A compiled or stored module as the job meant it, if the compiler made it otherwise.
pub(in crate::frontend) fn mend(job: &Job, module: &Module<'_>, spirv: &[u8]) -> Option<Vec<u8>> {
    let is_library = job.language == Language::Hlsl && job.entry.is_ray_tracing();
    is_library.then(|| dxc::wanted_part_of_library(job, module, spirv))
}
