//! Which source each `.spv` was made from, as far as its name tells.

use crate::{
    frontend::{job::Job, spirv_file},
    model::{File, stages::StageNames},
};
use spirv_reflect_core::Stage;
use std::{collections::HashMap, path::PathBuf};

/// Gives each job the `.spv` file that was made from its source, and returns those of no source.
pub(in crate::frontend) fn claim_spirv(jobs: &mut [Job], mut modules: Vec<File>) -> Vec<File> {
    if modules.is_empty() {
        return modules;
    }
    let by_path: HashMap<_, _> =
        jobs.iter().enumerate().map(|(at, job)| (job.spirv_path.clone(), at)).collect();
    let mut by_stem: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, job) in jobs.iter().enumerate() {
        by_stem.entry(stem_and_stage(&job.file).0).or_default().push(index);
    }
    modules.retain(|module| {
        if let Some(&owner) = by_path.get(&module.path) {
            jobs[owner].has_spirv = true;
            return false;
        }
        let candidates = by_stem.get(&stem_and_stage(module).0);
        !candidates.is_some_and(|candidates| claim_by_name(module, candidates, jobs))
    });
    modules
}

/// Whether a `.spv` under another name than we would give it belongs to a job with its stem.
fn claim_by_name(module: &File, candidates: &[usize], jobs: &mut [Job]) -> bool {
    let named = stem_and_stage(module).1;
    let stage_of =
        |job: &Job| stem_and_stage(&job.file).1.or(job.entry.stage.map(|names| names.stage));
    let owners =
        candidates.iter().copied().filter(|&at| named.is_none() || stage_of(&jobs[at]) == named);
    let owners: Vec<_> = owners.collect();
    let actual = stages_in(module);
    let fits = |job: &Job| {
        let stages: Vec<_> = stage_of(job).into_iter().chain(marked_stages(job)).collect();
        stages.is_empty() || actual.iter().all(|stage| stages.contains(stage))
    };
    match owners[..] {
        [owner] if fits(&jobs[owner]) => {
            let job = &mut jobs[owner];
            if !job.has_spirv && !job.spirv_path.exists() {
                job.spirv_path = module.path.clone();
                job.has_spirv = true;
            }
            true
        }
        // A source of many stages, such as `x.slang`, covers `x.vert.spv` without standing on it.
        _ => candidates.iter().any(|&at| {
            marked_stages(&jobs[at]).any(|stage| Some(stage) == named) && fits(&jobs[at])
        }),
    }
}

/// Its folder and stem, and the stage that its name gives.
fn stem_and_stage(file: &File) -> (PathBuf, Option<Stage>) {
    let (stem, stage) = match file.name.stage_in_stem() {
        Some((stem, stage)) => (stem, Some(stage)),
        None => (&*file.name.stem, file.name.stage),
    };
    (file.path.with_file_name(format!("{stem}.")), stage.map(|names| names.stage))
}

fn marked_stages(job: &Job) -> impl Iterator<Item = Stage> {
    job.scan
        .functions()
        .filter_map(|function| Some(StageNames::parse(function.stage.as_deref()?)?.stage))
}

/// None if it cannot be read.
fn stages_in(file: &File) -> Vec<Stage> {
    let module =
        spirv_file::read(&file.path).and_then(|bytes| spirv_file::reflect(&file.path, &bytes));
    module.iter().flat_map(|module| module.entry_points()).map(|entry| entry.stage).collect()
}
