//! The settings that linking reads.

use crate::config::{
    Apis, CodeSettings, NameSettings, PipelineSettings, TargetEnv, VulkanSettings,
};

#[derive(Clone, Copy)]
pub(crate) struct LinkSettings<'a> {
    pub pipelines: &'a PipelineSettings,
    pub vulkan: &'a VulkanSettings,
    pub names: &'a NameSettings,
    pub apis: Apis,
    pub code: &'a CodeSettings,
    /// Each stage has all that its source declares.
    pub keeps_unused: bool,
    /// The version whose guarantees pipelines are checked against.
    pub target: Option<TargetEnv>,
    /// Only a browser's limits count, and the code for wgpu checks those.
    pub is_for_browsers: bool,
    /// Only some of the shaders are given, so settings may name pipelines that are not there.
    pub is_partial: bool,
}
