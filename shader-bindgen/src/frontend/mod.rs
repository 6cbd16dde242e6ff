//! From files to reflected shaders.
//!
//! The scanner reads each source, and its language says which jobs to make of it. A job is
//! compiled, or found in the cache, and a probe asks the compiler what its SPIR-V does not tell.
//! Without a compiler, the `.spv` beside the source and its record stand in for both.

mod ask;
mod binary;
mod choice;
pub(crate) mod compilers;
pub(crate) mod discover;
mod disk;
mod failed_permutations;
mod generics;
mod headers;
mod idle_defines;
mod job;
mod jobs;
mod languages;
mod load;
mod memo;
mod opengl;
pub(crate) mod parallel;
pub(crate) mod permutations;
#[cfg(feature = "reload")]
pub(crate) mod reuse;
mod scan;
mod shader;
mod spirv_file;
mod stored;
mod wgsl;
mod workspace;

pub(crate) use job::Profile;
pub(crate) use stored::Refresh;
#[cfg(feature = "reload")]
pub(crate) use wgsl::rename::rename_functions as rename_wgsl_functions;

use crate::{
    config::{CompileSettings, InputSettings},
    diagnostics::{Event, Report, Warning, WarningKind},
    frontend::{compilers::Scratch, parallel::parallel_map},
    model::{File, Shader},
};
use jobs::Plan;
use load::{Loaded, Purpose};
use std::{
    collections::HashSet,
    mem,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
};
use workspace::Workspace;

/// Every shader, in the order of its label.
pub(crate) fn load_shaders(
    files: Vec<File>,
    settings: &CompileSettings,
    profile: Profile,
    report: &mut Report,
) -> Vec<Shader> {
    let (plan, loaded) = run_jobs(&files, settings, Purpose::Embed(profile), report);
    if plan.jobs.is_empty() && plan.modules.is_empty() && !plan.says_why_empty {
        report.extend(files.first().map(|file| jobs::nothing_to_compile(&file.path)));
    }
    let workspace = Workspace::new(settings, report.listener.clone());
    let load = |file: &File| load::load_module(file, &plan.source_inputs, profile, &workspace);
    let mut modules = parallel_map(&plan.modules, load);
    pass_on(Vec::new(), &mut modules, report);
    let results = loaded.into_iter().chain(modules).map(|loaded| loaded.shader);
    let mut shaders: Vec<_> = results.filter_map(|shader| report.ok(shader)).collect();
    shaders.sort_by(|a, b| a.label.cmp(&b.label));
    shaders
}

/// What to write and remove, so that each source has its plain SPIR-V and its record beside it.
/// `searched` has the real paths of the folders in which the files were found.
pub(crate) fn compile_sources(
    files: Vec<File>,
    searched: &HashSet<PathBuf>,
    input: &InputSettings,
    settings: &CompileSettings,
    report: &mut Report,
) -> Refresh {
    // The files on disk keep the source's own defaults.
    let specializations = Default::default();
    let settings =
        CompileSettings { specializations, declarations_only: false, ..settings.clone() };
    let (plan, loaded) = run_jobs(&files, &settings, Purpose::Store, report);
    let mut made = Vec::new();
    for (job, Loaded { shader, side }) in plan.jobs.into_iter().zip(loaded) {
        if let Some((spirv, record)) =
            report.ok(shader).and_then(|shader| shader.spirv).zip(side.record)
        {
            made.push(stored::Made { job, spirv, record });
        }
    }
    stored::refresh(&made, &files, searched, input, report)
}

/// Reports all but the jobs' errors.
fn run_jobs(
    files: &[File],
    settings: &CompileSettings,
    purpose: Purpose,
    report: &mut Report,
) -> (Plan, Vec<Loaded>) {
    let attempt = || attempt(files, &Workspace::new(settings, report.listener.clone()), purpose);
    let (mut plan, mut loaded) = attempt();
    // A file that was saved meanwhile may have changed any job, so all are planned again.
    for _ in 0..3 {
        if loaded.iter().any(|job| job.side.is_unsettled) {
            (plan, loaded) = attempt();
        }
    }
    report.extend(plan.problems.drain(..));
    plan.warnings.extend(idle_defines::warnings(&plan.jobs, &loaded, settings));
    pass_on(mem::take(&mut plan.warnings), &mut loaded, report);
    failed_permutations::name(&plan.jobs, &mut loaded);
    skip_failed_inferences(&mut plan, &mut loaded, report);
    (plan, loaded)
}

/// Tells what the results depend on, and reports their warnings after the given ones.
fn pass_on(mut warnings: Vec<Warning>, loaded: &mut [Loaded], report: &mut Report) {
    tell_paths(loaded.iter().flat_map(|job| &job.side.paths), report);
    warnings.extend(loaded.iter_mut().flat_map(|job| job.side.warnings.drain(..)));
    for warning in ask::without_repeats(warnings) {
        report.pass_on(warning);
    }
}

/// A source that only `[numthreads]` marks may be a template that needs defines. Beside shaders
/// that compile, its failure is a warning.
fn skip_failed_inferences(plan: &mut Plan, loaded: &mut Vec<Loaded>, report: &mut Report) {
    if plan.modules.is_empty() && loaded.iter().all(|job| job.shader.is_err()) {
        return;
    }
    for (job, result) in mem::take(&mut plan.jobs).into_iter().zip(mem::take(loaded)) {
        match result.shader {
            Err(mut problem) if job.may_be_template() => {
                let lead =
                    "it has `[numthreads]` but no stage, and does not compile, so it is left out\n";
                problem.message.insert_str(0, lead);
                report.warn(WarningKind::NoStage, problem);
            }
            _ => {
                plan.jobs.push(job);
                loaded.push(result);
            }
        }
    }
}

fn attempt(files: &[File], workspace: &Workspace<'_>, purpose: Purpose) -> (Plan, Vec<Loaded>) {
    workspace.take_texts(files);
    let plan = jobs::plan(files, workspace);
    let done = AtomicUsize::new(0);
    if !plan.jobs.is_empty() {
        Scratch::clear_abandoned(workspace.cache_dir.as_deref());
    }
    let loaded = parallel_map(&plan.jobs, |job| {
        let loaded = load::load(job, None, purpose, workspace);
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        let total = plan.jobs.len();
        workspace.listener.tell(Event::Progress { file: &job.file.path, done, total });
        loaded
    });
    (plan, loaded)
}

/// To cargo a missing path has always changed, so its parent stands for it. A folder that holds
/// the working directory is left out: it is the package or the workspace, not a folder of shaders.
fn tell_paths<'a>(paths: impl Iterator<Item = &'a PathBuf>, report: &mut Report) {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    let mut told = HashSet::new();
    for path in paths.filter(|path| told.insert(*path)) {
        report.inputs.push(path.clone());
        let existing =
            path.ancestors().take(2).find_map(|path| Some((path, path.canonicalize().ok()?)));
        if let Some((path, _)) = existing.filter(|(_, real)| !here.starts_with(real)) {
            report.listener.tell(Event::ReadsPath(path));
        }
    }
}
