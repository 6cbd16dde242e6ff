//! Generic entry points, which are compiled only with the arguments that the user gives them.

use super::{job::Job, scan::Scan};
use crate::{
    config::CompileSettings,
    diagnostics::{Problem, Warning, WarningKind, code},
    model::File,
};

/// `run` for `run<Square>`.
pub(super) fn without_arguments(function: &str) -> &str {
    function.split('<').next().unwrap_or(function).trim_end()
}

/// `run_Square` for `run<Square>`, which not every file system could hold.
pub(super) fn for_file_name(function: &str) -> String {
    if without_arguments(function) == function {
        return function.into();
    }
    let words = function.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// The function with its arguments, if it has any.
pub(super) fn instance(job: &Job) -> Option<String> {
    job.entry.function.clone().filter(|function| without_arguments(function) != function)
}

/// One warning for each generic entry point of a source, unless the user has chosen its entries.
pub(super) fn skipped(file: &File, scan: &Scan, settings: &CompileSettings) -> Vec<Warning> {
    let all = scan.types.all(|outline| &outline.generic_entries);
    let in_source = all.filter(|(found, places)| places[found.run].file == 0);
    let is_chosen = || {
        !file.rules(&settings.entry_points).is_empty()
            || !file.rules(&settings.stage_entry_points).is_empty()
    };
    let warnings = in_source.filter(|_| !is_chosen()).map(|(found, _)| {
        let label = &file.label;
        let stage = &found.stage;
        let function = format!("{}<{}>", found.name, found.parameters.join(", "));
        let message =
            format!("the entry point {} is generic, so it is not compiled", code(&function));
        let help = format!(
            "put its arguments in `.stage_entry_point({label:?}, {stage:?}, {function:?})` or \
             `--entry-point '{label}={stage}:{function}'`"
        );
        Warning::new(WarningKind::NotGenerated, Problem::new(&file.path, message, help))
    });
    warnings.collect()
}
