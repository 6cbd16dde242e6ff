//! What glslang, and so glslc, leaves out of HLSL that DXC heeds.
//!
//! Each fault is confirmed by the module, so a declaration that a shader does not use is none.

mod attributes;
mod matrix_orders;
mod push_constants;

pub(super) use matrix_orders::may_state_an_order;

use crate::{
    config::Tool,
    diagnostics::{Problem, code},
    frontend::{
        job::{Edit, Job},
        languages::semantics,
    },
};
use spirv_reflect_core::Module;

/// What says the same in glslang's own way.
pub(super) fn amendments(job: &Job) -> Vec<Edit> {
    [push_constants::amendments(job), attributes::image_formats(job)].concat()
}

/// `said` is what the compiler printed. `preprocessed` is needed if [`may_state_an_order`].
pub(super) fn check(
    tool: Tool,
    job: &Job,
    module: &Module<'_>,
    said: &str,
    preprocessed: &str,
) -> Result<(), Problem> {
    let ignored = attributes::ignored(job, module, said)
        .or_else(|| ignored_system_value(job, module))
        .or_else(|| matrix_orders::ignored(job, module, preprocessed));
    let Some((what, remedy)) = ignored else { return push_constants::check(tool, job, module) };
    let message =
        format!("{} ignores {what}, so it compiles another shader than DXC does", tool.keyword());
    let help = format!("{remedy}. Or, {}", Tool::Dxc.install_advice());
    Err(Problem::new(&job.file.path, message, help))
}

/// glslang takes a system value that it does not know for an ordinary input or output.
fn ignored_system_value(job: &Job, module: &Module<'_>) -> Option<(String, &'static str)> {
    // DXC knows others too, but makes ordinary variables of them in some stages.
    const UNKNOWN: [&str; 6] = [
        "SV_Barycentrics",
        "SV_InnerCoverage",
        "SV_ShadingRate",
        "SV_StartInstanceLocation",
        "SV_StartVertexLocation",
        "SV_ViewID",
    ];
    let entry = module.entry_points().first()?;
    let semantics = semantics::find(&job.scan, module);
    let plain = entry.inputs.iter().chain(&entry.outputs).filter(|variable| !variable.is_built_in);
    let semantic = plain
        .filter_map(|variable| semantics.get(&variable.id))
        .find(|semantic| UNKNOWN.iter().any(|name| name.eq_ignore_ascii_case(&semantic.name)))?;
    Some((format!("the system value {}", code(&semantic.name)), "do without it"))
}
