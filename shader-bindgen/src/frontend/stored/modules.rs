//! The `.spv` files that no job stands on: a user's own, and stored ones whose source is not read.

use super::{
    record::{self, Record},
    staleness::{matching_record, older_than_source, version_error},
};
use crate::{
    diagnostics::{Problem, Warning, WarningKind},
    frontend::{
        ask,
        job::{Job, Profile},
        spirv_file,
        workspace::Workspace,
    },
    model::{File, FixedBindings, Shader},
};
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

/// The input folders from which a build compiles sources. Any other holds shipped `.spv` files,
/// whose sources are not expected to be there.
#[derive(Default)]
pub(in crate::frontend) struct SourceInputs(HashSet<PathBuf>);

impl SourceInputs {
    pub fn of(jobs: &[Job]) -> Self {
        let on_disk = jobs.iter().filter(|job| job.header.is_none() && job.file.text.is_none());
        Self(on_disk.map(|job| job.file.input_folder().into()).collect())
    }
}

/// Adds the files on which the result depends to `paths`.
pub(in crate::frontend) fn read_module(
    file: &File,
    source_inputs: &SourceInputs,
    profile: Profile,
    workspace: &Workspace<'_>,
    warnings: &mut Vec<Warning>,
    paths: &mut Vec<PathBuf>,
) -> Result<Shader, Problem> {
    let record_path = record::path_beside(&file.path);
    if record_path.exists() {
        paths.push(record_path);
    }
    let spirv = spirv_file::read(&file.path)?;
    let record = matching_record(&file.path, &spirv, Record::read(&file.path)?);
    let staleness = match &record {
        Ok(Some(record)) => staleness(file, record, source_inputs, workspace, paths),
        Ok(None) => None,
        Err(problem) => Some(problem.clone()),
    };
    if let Some(problem) = staleness {
        warnings.push(Warning::denied(WarningKind::StaleSpirv, problem));
    }
    let stripped = profile.stripped(&spirv);
    let mut shader = Shader::new(file, spirv, stripped, workspace.settings)?;
    // Bindings and vertex buffers must be those that the source would give.
    if let Ok(Some(record)) = record {
        if let Some(fixed) = record.fixed_bindings {
            shader.declarations.fixed_bindings =
                FixedBindings::Of(Arc::new(fixed.into_iter().collect()));
        }
        ask::add_unused(&mut shader, file, &record.answers, workspace.settings)?;
    }
    warnings.extend(version_error(&file.path, &shader.module, workspace.settings));
    Ok(shader)
}

/// Adds the files that it compares to `compared`.
fn staleness(
    file: &File,
    record: &Record,
    source_inputs: &SourceInputs,
    workspace: &Workspace<'_>,
    compared: &mut Vec<PathBuf>,
) -> Option<Problem> {
    let source = record.source_of(&file.path);
    if workspace.disk().locate(&source).is_ok() {
        let change = record.change_of_text(&source, workspace, compared)?;
        return Some(older_than_source(&file.path, &change));
    }
    source_inputs.0.contains(file.input_folder()).then(|| source_is_gone(&file.path, &source))
}

fn source_is_gone(spirv_path: &Path, source: &Path) -> Problem {
    let message = format!("its source {} was renamed or removed", source.display());
    let help = "delete it and its `.record`. To keep it as a shader without a source, delete only \
        the record";
    Problem::new(spirv_path, message, help)
}
