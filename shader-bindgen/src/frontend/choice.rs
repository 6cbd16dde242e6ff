//! Whether a job is compiled, or the `.spv` beside its source stands in for it.
//!
//! A compiler that is at hand has the last word: if it rejects the source, the job has failed.

use super::{
    ask::drops_unused,
    compilers,
    job::Job,
    stored::{Stored, version_error},
    workspace::Workspace,
};
use crate::{
    config::Tool,
    diagnostics::{Problem, Warning, WarningKind},
};

/// Whether a `.spv` that is not stale is better than what this tool would make.
pub(super) fn prefers_stored(
    tool: Tool,
    job: &Job,
    stored: &Stored,
    workspace: &Workspace<'_>,
) -> bool {
    compilers::prefers_stored(tool, job, &stored.module)
        && stored.staleness(job, workspace).is_none()
}

/// What there is against using a `.spv` for its source. Only a fresh record shows that it is what a
/// compiler would make.
pub(super) fn stand_in_warnings(
    job: &Job,
    stored: &Stored,
    workspace: &Workspace<'_>,
) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let staleness = stored.staleness(job, workspace);
    if stored.record().is_none() || staleness.is_some() {
        let (language, advice) = missing_compiler(job);
        let message = format!(
            "no compiler for {language} was found, so the `.spv` beside each source is used, and \
             edits to the sources have no effect"
        );
        warnings.push(Warning::new(WarningKind::NoCompiler, Problem::in_settings(message, advice)));
    }
    if let Some(problem) = staleness {
        warnings.push(Warning::denied(WarningKind::StaleSpirv, problem));
    }
    if job.header.is_none() {
        warnings.extend(version_error(&job.spirv_path, &stored.module, workspace.settings));
    }
    let has_resources = stored.record().is_some_and(|record| record.answers.resources.is_some());
    if workspace.settings.keep_unused && drops_unused(job) && !has_resources {
        let message = "it was stored without its unused resources, so they cannot be kept";
        let help = "store it again with `shader-bindgen compile --keep-unused`";
        let problem = Problem::new(&job.spirv_path, message, help);
        warnings.push(Warning::new(WarningKind::Unsupported, problem));
    }
    warnings
}

/// The error for a job that nothing can make. `may_stand_in` says that a stored file would do.
pub(super) fn no_compiler(job: &Job, may_stand_in: bool) -> Problem {
    let (language, advice) = missing_compiler(job);
    let (neither, or_else) = match (may_stand_in, &job.header) {
        (false, _) => ("", ""),
        (true, None) => (", and no `.spv` lies beside it", ""),
        (true, Some(_)) => (
            ", and no `.types` file lies beside it",
            ". Or run `shader-bindgen compile --types GLOB` where there is one, and keep the \
             files that it writes",
        ),
    };
    let message = format!("no compiler for {language} was found{neither}");
    Problem::new(&job.file.path, message, advice + or_else)
}

/// The job's language, and how to get a compiler for it.
fn missing_compiler(job: &Job) -> (&'static str, String) {
    let built_in = super::wgsl::missing_compiler(job);
    built_in.unwrap_or_else(|| (job.language.name(), compilers::install_advice(job.language)))
}
