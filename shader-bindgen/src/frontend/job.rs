//! What one run of a compiler is asked to make.

use super::scanner::Scan;
use crate::{
    config::{Language, TargetEnv},
    model::{File, stages::StageNames},
};
use std::{path::PathBuf, sync::Arc};

/// Where a shader starts. Both parts are `None` where the compiler finds the entry points itself.
#[derive(Clone, Default)]
pub(crate) struct Entry {
    pub stage: Option<&'static StageNames>,
    pub function: Option<String>,
}

impl Entry {
    pub fn function_or_main(&self) -> &str {
        self.function.as_deref().unwrap_or("main")
    }

    pub fn is_ray_tracing(&self) -> bool {
        self.stage.is_some_and(StageNames::is_ray_tracing)
    }

    pub fn needs_spirv_1_4(&self) -> bool {
        self.is_ray_tracing() || self.stage.is_some_and(|s| matches!(s.suffix, "task" | "mesh"))
    }
}

/// One module to make from one source.
pub(crate) struct Job {
    /// For a variant, the name has the variant's stem.
    pub file: File,
    pub language: Language,
    pub entry: Entry,
    pub defines: Vec<(String, String)>,
    /// What the builder's `profile` says for this file.
    pub shader_model: Option<String>,
    pub scan: Arc<Scan>,
    /// Where its `.spv` is, or would be written.
    pub spirv_path: PathBuf,
    pub has_spirv: bool,
}

/// How the embedded SPIR-V is built.
#[derive(Clone, Copy, Default)]
pub(crate) struct Profile {
    pub optimize: bool,
    pub debug_info: bool,
}

/// What may differ between two runs of a compiler on one job.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub env: TargetEnv,
    /// The user chose `env`, so no other is tried.
    pub env_is_fixed: bool,
    pub profile: Profile,
}

impl Target {
    /// The same for the next version of SPIR-V, if that may be tried.
    pub fn newer(self) -> Option<Self> {
        let minor = self.env.spirv_minor_version();
        let env = *TargetEnv::ALL.iter().find(|env| env.spirv_minor_version() > minor)?;
        (!self.env_is_fixed).then_some(Self { env, ..self })
    }
}
