//! Ray-tracing pipelines: those that folders form, their stages' names, and their groups.

mod folders;
mod names;
mod shader_groups;

pub(super) use folders::add_folder_pipelines;
pub(super) use names::stage_names;
pub(super) use shader_groups::shader_groups;
