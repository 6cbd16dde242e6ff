//! Which `.spv` files were made from which sources.

use super::job::Job;
use crate::model::{File, FileName, stages::StageNames};
use std::{collections::HashMap, path::Path};

/// Gives each job the `.spv` files that were made from its source, and returns the others.
pub(super) fn claim_spirv(jobs: &mut [Job], modules: Vec<File>) -> Vec<File> {
    // Both sides are known by folder, stem and stage.
    let key = |path: &Path, name: &FileName, stage: Option<&'static StageNames>| {
        let (stem, stage) = name
            .stage_in_stem()
            .map_or((&*name.stem, name.stage.or(stage)), |(stem, stage)| (stem, Some(stage)));
        (path.with_file_name(format!("{stem}.")).into_os_string(), stage.map(|stage| stage.suffix))
    };
    let mut by_path = HashMap::new();
    let mut by_name: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, job) in jobs.iter().enumerate() {
        by_path.insert(job.spirv_path.clone().into_os_string(), index);
        let (stem, stage) = key(&job.file.path, &job.file.name, job.entry.stage);
        if stage.is_some() {
            by_name.entry((stem.clone(), None)).or_default().push(index);
        }
        by_name.entry((stem, stage)).or_default().push(index);
    }
    let mut loose = Vec::new();
    for module in modules {
        let exact = by_path.get(module.path.as_os_str()).copied();
        let (stem, stage) = key(&module.path, &module.name, None);
        // A source of many stages, such as `x.slang`, covers `x.vert.spv` without standing on it.
        let covered = by_name.get(&(stem.clone(), None)).is_some_and(|owners| {
            owners.iter().any(|&owner| {
                let functions = jobs[owner].scan.functions();
                let mut stages =
                    functions.filter_map(|function| StageNames::parse(function.stage.as_deref()?));
                stages.any(|own| Some(own.suffix) == stage)
            })
        });
        match (exact, by_name.get(&(stem, stage)).map(Vec::as_slice)) {
            (Some(owner), _) => {
                (jobs[owner].spirv_path, jobs[owner].has_spirv) = (module.path, true)
            }
            (None, Some(&[owner]))
                if !jobs[owner].has_spirv && !jobs[owner].spirv_path.exists() =>
            {
                (jobs[owner].spirv_path, jobs[owner].has_spirv) = (module.path, true);
            }
            (None, Some(&[_])) => {}
            _ if covered => {}
            _ => loose.push(module),
        }
    }
    loose
}
