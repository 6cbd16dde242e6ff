//! What naga makes of a job.

use crate::{
    diagnostics::{Problem, Warning},
    model::Shader,
};
use std::path::PathBuf;

/// A result, and what that depends on even if it is a failure.
pub(crate) struct Translation {
    pub result: Result<Translated, Problem>,
    pub imports: Vec<PathBuf>,
    /// Where a new file could change what an import means.
    pub folders: Vec<PathBuf>,
    /// The names that a define would have an effect on.
    pub tested_defines: Vec<String>,
}

pub(crate) struct Translated {
    /// It has its declarations and constants.
    pub shader: Shader,
    /// The module before any specialization.
    pub spirv: Vec<u8>,
    pub warnings: Vec<Warning>,
}
