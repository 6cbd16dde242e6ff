//! The `.spv` files among the shaders, and whether they are stale.

mod claim;
mod modules;
pub(super) mod record;
mod refresh;

pub(super) use claim::claim_spirv;
pub(super) use modules::{SourceInputs, load_module};
pub(crate) use refresh::Refresh;
pub(super) use refresh::{Made, refresh};

use super::{
    job::Job,
    spirv_file,
    stored::record::{Record, RecordFile},
    workspace::Workspace,
};
use crate::{
    config::CompileSettings,
    diagnostics::{Problem, Warning, WarningKind},
};
use spirv_reflect_core::Module;
use std::path::Path;

const UPDATE_IT: &str =
    "update it with `shader-bindgen compile` or `Builder::refresh_spirv`, or delete it";

/// The `.spv` that a job has claimed.
pub(super) struct Stored {
    pub spirv: Vec<u8>,
    pub module: Module<'static>,
    /// The error is for a record that says nothing about this module.
    record: Result<Option<Record>, Problem>,
}

impl Stored {
    pub fn read(job: &Job, record_file: RecordFile) -> Result<Self, Problem> {
        let path = &job.spirv_path;
        let mut spirv = spirv_file::read(path)?;
        let mut module = spirv_file::reflect(path, &spirv)?;
        let record = matching_record(path, &spirv, record_file);
        if let Some(mended) = job.language.frontend().mend(job, &module, &spirv) {
            module = spirv_file::reflect(path, &mended)?;
            spirv = mended;
        }
        Ok(Self { spirv, module, record })
    }

    pub fn record(&self) -> Option<&Record> {
        self.record.as_ref().ok()?.as_ref()
    }

    /// What its record has against using it for this job. Without a record, that is nothing.
    pub fn staleness(&self, job: &Job, workspace: &Workspace<'_>) -> Option<Problem> {
        if let Err(problem) = &self.record {
            return Some(problem.clone());
        }
        let change = self.record()?.change(job, workspace)?;
        Some(older_than_source(&job.spirv_path, &change))
    }
}

fn matching_record(
    path: &Path,
    spirv: &[u8],
    record_file: RecordFile,
) -> Result<Option<Record>, Problem> {
    let (cause, help) = match record_file {
        RecordFile::Missing => return Ok(None),
        RecordFile::Read(record) if record.is_of(spirv) => return Ok(Some(*record)),
        RecordFile::Read(_) => (
            "the record beside it is that of another module",
            "delete its `.record` if another tool made this file. If not, delete both, and run \
             `shader-bindgen compile`",
        ),
        RecordFile::UnknownVersion => (
            "its record has a format that this version does not know",
            "update shader-bindgen, or run this version's `shader-bindgen compile`",
        ),
    };
    Err(Problem::new(path, format!("{cause}, so nothing shows whether it is stale"), help))
}

/// The error for embedding a file that is of a later SPIR-V than `target_env` has.
pub(super) fn version_error(
    path: &Path,
    module: &Module<'_>,
    settings: &CompileSettings,
) -> Option<Warning> {
    let minor = module.version().1;
    let target = settings.target_env.filter(|target| target.spirv_minor_version() < minor)?;
    let target = target.keyword();
    let message = format!("it is SPIR-V 1.{minor}, which {target} does not have");
    let help = format!("compile it again with `--target-env {target}`, or raise `target_env`");
    Some(Warning::denied(WarningKind::VersionTooLow, Problem::new(path, message, help)))
}

fn older_than_source(spirv_path: &Path, change: &str) -> Problem {
    Problem::new(spirv_path, format!("it is older than its source: {change}"), UPDATE_IT)
}

pub(super) fn other_interface(spirv_path: &Path, details: &str) -> Problem {
    let message = format!("it has another interface than its source\n{details}");
    Problem::new(spirv_path, message, UPDATE_IT)
}
