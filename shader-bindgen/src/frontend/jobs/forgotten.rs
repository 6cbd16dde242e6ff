//! Entry functions that were meant to be compiled, and that no job starts in.

use crate::{
    diagnostics::{Problem, Warning, WarningKind, code, list},
    frontend::{
        job::Job,
        scan::{Function, Scan},
    },
    model::{File, stages::StageNames},
};
use std::{collections::HashSet, sync::Arc};

pub(super) const NAME_THE_STAGE: &str = "name the stage in the file's name, as in `x.frag.glsl` or \
    `x.ps.hlsl`, or write `[shader(\"vertex\")]` or `[shader(\"pixel\")]` before each entry \
    function of HLSL and Slang, or `#pragma shader_stage(fragment)` in GLSL. \
    `.stage_entry_point(..)` or `--entry-point` does the same by glob";

/// A source without a stage is an include. But if nothing includes it, and it has an entry function
/// and no `.spv` among `modules`, it was meant to be compiled.
pub(super) fn sources<'a>(
    never_included: impl Iterator<Item = &'a (File, Arc<Scan>)>,
    modules: &[File],
) -> Vec<Warning> {
    let stem = |file: &File| {
        let real_path = file.path.canonicalize().unwrap_or_else(|_| file.path.clone());
        real_path.with_file_name(&file.name.stem)
    };
    let mut stored_stems = None;
    let mut warnings = Vec::new();
    for (file, scan) in never_included {
        if !scan.functions().any(|function| is_entry(function, file)) {
            continue;
        }
        let stored: &HashSet<_> =
            stored_stems.get_or_insert_with(|| modules.iter().map(stem).collect());
        if !stored.contains(&stem(file)) {
            let message = "it has an entry function but no stage, so it is not compiled";
            let problem = Problem::new(&file.path, message, NAME_THE_STAGE);
            warnings.push(Warning::new(WarningKind::NoStage, problem));
        }
    }
    warnings
}

/// Names the entry functions that a source has besides those of its jobs, unless the user or the
/// compiler has picked those.
pub(super) fn functions(jobs: &[Job]) -> Option<Warning> {
    if jobs.iter().any(|job| job.entry.is_chosen || job.entry.function.is_none()) {
        return None;
    }
    let Job { file, scan, entry, .. } = jobs.first()?;
    // A file that is named for one stage may well hold the functions of others.
    let is_for_any_stage =
        entry.is_inferred || scan.functions().any(|function| function.stage.is_some());
    let is_forgotten = |function: &&Function| {
        function.stage.is_none()
            && (function.has_threads || is_for_any_stage && is_entry(function, file))
            && jobs.iter().all(|job| job.entry.function_or_main() != function.name)
            // Nothing calls it, and no attribute names it.
            && scan.files[0].text.matches(&function.name).count() == 1
    };
    let all = scan.types.all(|outline| &outline.functions);
    let live_in_source = all.filter_map(|(function, places)| {
        let place = places[function.run];
        (place.file == 0 && place.mark.is_none()).then_some(function)
    });
    let names: Vec<_> =
        live_in_source.filter(is_forgotten).map(|function| code(&function.name)).collect();
    (!names.is_empty()).then(|| {
        let message = format!("no shader is made of {}, for lack of a stage", list(&names));
        let help = "keep the stage out of the file's name, and write an attribute such as \
            `[shader(\"compute\")]` before each entry function. Or list them with \
            `.stage_entry_point(..)` or `--entry-point`";
        Warning::new(WarningKind::LeftOut, Problem::new(&file.path, message, help))
    })
}

fn is_entry(function: &Function, file: &File) -> bool {
    let name = function.name.to_ascii_lowercase();
    let last_word = name.rsplit_once('_').and_then(|(_, word)| StageNames::parse(word));
    let names_a_stage = StageNames::in_function_name(&name).or(last_word).is_some()
        || file.name.stage_in_stem().is_some();
    name == "main" || function.looks_like_entry && names_a_stage
}
