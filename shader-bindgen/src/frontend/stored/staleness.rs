//! A `.spv` with its record, and whether it is stale.

use super::record::{Record, RecordFile};
use crate::{
    config::CompileSettings,
    diagnostics::{Problem, Warning, WarningKind},
    frontend::{ask::Answers, compilers, job::Job, spirv_file, workspace::Workspace},
};
use spirv_reflect_core::{Change, Module, diff, reflect};
use std::path::Path;

const UPDATE_IT: &str =
    "update it with `shader-bindgen compile` or `Builder::refresh_spirv`, or delete it";

/// The `.spv` that a job has claimed.
pub(in crate::frontend) struct Stored {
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
        if let Some(mended) = compilers::mend(job, &module, &spirv) {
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

/// Warns of a `.spv` that is behind what was just compiled from its source.
pub(in crate::frontend) fn compare(
    stored: &Result<Stored, Problem>,
    job: &Job,
    workspace: &Workspace<'_>,
    compiled: &[u8],
    answers: &Answers,
    is_same_code: impl FnOnce(&[u8]) -> bool,
) -> Option<Warning> {
    const MOST_CHANGES: usize = 8;
    let warning = |problem| Warning::new(WarningKind::StaleSpirv, problem);
    let other_interface = |details: &str| {
        let message = format!("it has another interface than its source\n{details}");
        warning(Problem::new(&job.spirv_path, message, UPDATE_IT))
    };
    let stored = match stored {
        Ok(stored) => stored,
        Err(problem) => return Some(other_interface(&problem.message)),
    };
    let changes = reflect(compiled).map_or(Vec::new(), |new| diff(&stored.module, &new));
    if !changes.is_empty() {
        let lines: Vec<_> = changes.iter().take(MOST_CHANGES).map(Change::to_string).collect();
        return Some(other_interface(&lines.join("\n")));
    }
    let problem = stored.staleness(job, workspace)?;
    // An edit to a comment leaves the `.spv` as good as new.
    let has_answers = stored.record().is_some_and(|record| record.answers.agree_with(answers));
    if has_answers && is_same_code(&stored.spirv) { None } else { Some(warning(problem)) }
}

/// The record of a module. The error is for one that says nothing about it.
pub(super) fn matching_record(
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
pub(in crate::frontend) fn version_error(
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

pub(super) fn older_than_source(spirv_path: &Path, change: &str) -> Problem {
    Problem::new(spirv_path, format!("it is older than its source: {change}"), UPDATE_IT)
}
