//! Whether a job is compiled, or the `.spv` beside its source stands in for it.
//!
//! A compiler that is at hand has the last word: if it rejects the source, the job has failed.

use super::{
    compilers::compile::Failure,
    job::Job,
    load::{Loader, Purpose},
    stored::{Stored, version_error},
};
use crate::{
    diagnostics::{Problem, Warning, WarningKind},
    model::Shader,
};

pub(super) fn compiled_or_stored(loader: &mut Loader<'_>) -> Result<Shader, Failure> {
    let Loader { job, workspace, stored, purpose, .. } = *loader;
    let frontend = job.language.frontend();
    if let Some(translation) = frontend.translate(job, workspace) {
        return Ok(loader.translated(translation)?);
    }
    for compiler in workspace.toolchain.compilers(frontend.tools()) {
        let compiler = compiler?;
        if !frontend.can_compile(compiler.tool, job) {
            continue;
        }
        if let Some(Ok(stored)) = stored {
            let is_better = frontend.prefers_stored(compiler.tool, &stored.module);
            if is_better && stored.staleness(job, workspace).is_none() {
                break;
            }
        }
        match loader.compile(&compiler) {
            Err(Failure::NoSpirv) => {}
            result => return result,
        }
    }
    match stored {
        Some(Ok(stored)) => Ok(stand_in(loader, stored)?),
        Some(Err(problem)) => Err(problem.clone().into()),
        None => Err(no_compiler(job, purpose).into()),
    }
}

/// Only a fresh record shows that the `.spv` is what a compiler would make.
fn stand_in(loader: &mut Loader<'_>, stored: &Stored) -> Result<Shader, Problem> {
    let Loader { job, workspace, .. } = *loader;
    let warnings = &mut loader.side.warnings;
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
    loader.with_stored(stored)
}

pub(super) fn no_compiler(job: &Job, purpose: Purpose) -> Problem {
    let (language, advice) = missing_compiler(job);
    let (neither, or_else) = match (purpose, &job.header) {
        (Purpose::Embed(_), None) => (", and no `.spv` lies beside it", ""),
        (Purpose::Embed(_), Some(_)) => (
            ", and no `.types` file lies beside it",
            ". Or run `shader-bindgen compile --types GLOB` where there is one, and keep the \
             files that it writes",
        ),
        (Purpose::Store, _) => ("", ""),
    };
    let message = format!("no compiler for {language} was found{neither}");
    Problem::new(&job.file.path, message, advice + or_else)
}

/// The job's language, and how to get a compiler for it.
fn missing_compiler(job: &Job) -> (&'static str, String) {
    let frontend = job.language.frontend();
    frontend.missing_compiler(job).unwrap_or_else(|| (frontend.name(), frontend.install_advice()))
}
