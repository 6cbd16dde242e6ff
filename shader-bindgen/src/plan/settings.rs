//! The settings that planning reads.

use super::embed::Embedding;
use crate::config::{Apis, CodeSettings, EngineSettings, NameSettings};

#[derive(Clone, Copy)]
pub(crate) struct PlanSettings<'a> {
    pub names: &'a NameSettings,
    pub code: &'a CodeSettings,
    pub engine: &'a EngineSettings,
    /// Without one, no shader's code is embedded.
    pub embedding: Option<&'a Embedding>,
    pub apis: Apis,
    /// Each pipeline gets a constant by which the reloader knows it.
    pub names_pipelines: bool,
}
