//! From files to what must be compiled: which are shaders, which are includes and which are stored.

mod forgotten;
mod source;

use super::{
    generics, headers,
    job::Job,
    parallel::parallel_map,
    scan::{LONGEST_MACRO_CHAIN, MOST_MACRO_TOKENS, Scan},
    stored::{SourceInputs, claim_spirv},
    wgsl,
    workspace::Workspace,
};
use crate::{
    config::{CompileSettings, Language, glob},
    diagnostics::{Problem, Warning, WarningKind, code, list},
    model::File,
};
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

pub(super) fn nothing_to_compile(first_source: &Path) -> Problem {
    let message = "no shaders found: a source without a stage counts as an include";
    Problem::new(first_source, message, forgotten::NAME_THE_STAGE)
}

#[derive(Default)]
pub(super) struct Plan {
    pub jobs: Vec<Job>,
    /// The `.spv` files that belong to no source.
    pub modules: Vec<File>,
    pub source_inputs: SourceInputs,
    pub problems: Vec<Problem>,
    pub warnings: Vec<Warning>,
    /// If it has nothing to compile, one of its problems says why.
    pub says_why_empty: bool,
    /// The sources that make no job, such as includes.
    pub stageless: Vec<(File, Arc<Scan>)>,
}

pub(super) fn plan(files: &[File], workspace: &Workspace<'_>) -> Plan {
    let is_wanted = |file: &&File| !workspace.settings.declarations_only || is_wgsl(file);
    let (wanted, unwanted): (Vec<_>, Vec<_>) = files.iter().partition(is_wanted);
    let (modules, sources): (Vec<_>, Vec<_>) =
        wanted.into_iter().partition(|file| file.name.is_spirv);
    let sources: Vec<_> = sources.into_iter().filter(|file| file.name.language.is_some()).collect();
    let planned = parallel_map(&sources, |file| source::jobs_of(file, workspace));

    let mut plan = Plan::default();
    plan.warnings.extend(without_declarations(&unwanted));
    let mut failures = Vec::new();
    for (&file, result) in sources.iter().zip(planned) {
        match result {
            Ok((jobs, scan)) => {
                plan.warnings.extend(generics::skipped(file, &scan, workspace.settings));
                if jobs.is_empty() {
                    plan.stageless.push((file.clone(), scan));
                }
                plan.jobs.extend(jobs);
            }
            Err(problem) => failures.push((file, problem)),
        }
    }
    let scans = plan.stageless.iter().map(|(_, scan)| scan);
    let included = Included::by(scans.chain(plan.jobs.iter().map(|job| &job.scan)), workspace);
    plan.jobs.retain(|job| !job.entry.is_inferred || !included.has(&job.file));
    // Files that only include each other are parts of nothing, so their errors stand.
    let outermost = plan.jobs.iter().filter(|job| !included.has(&job.file));
    let parts = Included::by(outermost.map(|job| &job.scan), workspace);
    failures.retain(|(file, _)| !parts.has(file));
    plan.problems = failures.into_iter().map(|(_, problem)| problem).collect();
    if plan.problems.is_empty() {
        plan.problems = unfound_functions(&sources, &plan.jobs, workspace.settings);
    }
    plan.modules = claim_spirv(&mut plan.jobs, modules.into_iter().cloned().collect());
    pass_over_parts(&mut plan, &parts, workspace);
    pass_over_optional_sources(&mut plan);
    plan.source_inputs = SourceInputs::of(&plan.jobs);
    if !plan.jobs.is_empty() || !plan.modules.is_empty() {
        let alone = plan.stageless.iter().filter(|(file, _)| !included.has(file));
        plan.warnings.extend(forgotten::sources(alone, &plan.modules));
    }
    let by_source = plan.jobs.chunk_by(|a, b| a.file.path == b.file.path);
    plan.warnings.extend(by_source.filter_map(forgotten::functions));
    add_headers(&mut plan, files, workspace);
    plan.warnings.extend(plan.jobs.iter().filter_map(|job| oversized_macros(&job.scan)));
    if plan.jobs.is_empty() && plan.modules.is_empty() && !plan.warnings.is_empty() {
        plan.problems.extend(plan.warnings.drain(..).map(|warning| warning.problem));
    }
    plan.says_why_empty = !plan.problems.is_empty();
    plan
}

fn is_wgsl(file: &File) -> bool {
    file.name.language == Some(Language::Wgsl) && !file.name.is_spirv
}

/// Names the files that `declarations_only` passes over.
fn without_declarations(files: &[&File]) -> Option<Warning> {
    let mut labels = files.iter().filter(|file| file.types.is_none()).map(|file| code(&file.label));
    let mut named: Vec<_> = labels.by_ref().take(3).collect();
    named.extend(labels.next().map(|_| "others".into()));
    let message = format!("`declarations_only` reads only WGSL and WESL, and not {}", list(&named));
    let help = "`exclude` what is in another language, or give it a builder of its own";
    let problem = Problem::in_settings(message, help);
    (!named.is_empty()).then(|| Warning::new(WarningKind::LeftOut, problem))
}

/// Whether a source makes no job.
#[cfg(feature = "reload")]
pub(super) fn is_stageless(file: &File, workspace: &Workspace<'_>) -> bool {
    source::jobs_of(file, workspace).is_ok_and(|(jobs, _)| jobs.is_empty())
}

/// The files that some sources include or import.
struct Included<'a> {
    real_paths: HashSet<PathBuf>,
    workspace: &'a Workspace<'a>,
}

impl<'a> Included<'a> {
    fn by<'s>(scans: impl Iterator<Item = &'s Arc<Scan>>, workspace: &'a Workspace<'a>) -> Self {
        let mut seen = HashSet::new();
        let files = scans.flat_map(|scan| scan.files.iter().skip(1));
        let distinct = files.filter(|file| seen.insert(file.id()));
        Self { real_paths: distinct.map(|file| file.state.real_path.clone()).collect(), workspace }
    }

    fn has(&self, file: &File) -> bool {
        let real_path = || self.workspace.disk().locate(&file.path);
        !self.real_paths.is_empty()
            && real_path().is_ok_and(|path| self.real_paths.contains(&*path))
    }
}

/// An include may be named like a shader. If a shader includes it, and it cannot be compiled alone
/// in any of its forms, it is only an include.
fn pass_over_parts(plan: &mut Plan, parts: &Included<'_>, workspace: &Workspace<'_>) {
    let suspects: Vec<_> = plan.jobs.iter().filter(|job| parts.has(&job.file)).collect();
    let is_shader = parallel_map(&suspects, |job| {
        job.has_spirv || job.entry.is_chosen || source::may_compile_alone(job, workspace)
    });
    let mut only_parts: HashSet<_> = suspects.iter().map(|job| job.file.path.clone()).collect();
    for (job, _) in suspects.iter().zip(is_shader).filter(|(_, is_shader)| *is_shader) {
        only_parts.remove(&job.file.path);
    }
    plan.jobs.retain(|job| {
        let is_part = only_parts.contains(&job.file.path);
        if is_part {
            plan.stageless.push((job.file.clone(), job.scan.clone()));
        }
        !is_part
    });
}

/// Beside other shaders, a file that only a missing feature reads may be meant for another tool.
fn pass_over_optional_sources(plan: &mut Plan) {
    let warning = |job: &Job| {
        let optional = job.language.optional_extension()?;
        if job.has_spirv || !job.file.path.extension()?.eq_ignore_ascii_case(optional) {
            return None;
        }
        let (language, advice) = wgsl::missing_compiler(job)?;
        let message = format!("no compiler for {language} was found, so it is passed over");
        let problem = Problem::new(&job.file.path, message, advice + ", or `exclude` the file");
        Some(Warning::new(WarningKind::NoCompiler, problem))
    };
    let warnings: Vec<_> = plan.jobs.iter().filter_map(warning).collect();
    if warnings.len() < plan.jobs.len() + plan.modules.len() {
        plan.jobs.retain(|job| warning(job).is_none());
        plan.warnings.extend(warnings);
    }
}

fn add_headers(plan: &mut Plan, files: &[File], workspace: &Workspace<'_>) {
    let has_all_types = |file: &File| workspace.settings.declarations_only && is_wgsl(file);
    let headers: Vec<_> =
        files.iter().filter(|file| file.types.is_some() && !has_all_types(file)).collect();
    let job_of = |file: &&File| {
        let file = &file.without_axes();
        let includer = headers::includer(file, &plan.jobs, workspace);
        let language = headers::language_of(file, includer, &plan.jobs)?;
        let unnamed = source::unnamed_job(file, language, workspace)?;
        source::check_limits(&unnamed, workspace)?;
        let job = headers::job_of(unnamed, includer)?;
        Ok(job.map(|job| source::without_doubt(job, workspace)))
    };
    for job in parallel_map(&headers, job_of) {
        match job {
            Ok(job) => plan.jobs.extend(job),
            Err(problem) => plan.problems.push(problem),
        }
    }
}

/// A glob passes over the files that lack its function, but one of them must have it.
fn unfound_functions(sources: &[&File], jobs: &[Job], settings: &CompileSettings) -> Vec<Problem> {
    let mut problems = Vec::new();
    for rule in settings.stage_entry_points.iter() {
        let function = &rule.value.1;
        let matches = |file: &File| glob::matches(&rule.key, &file.label);
        let Some(first) = sources.iter().find(|file| matches(file)) else { continue };
        if !jobs.iter().any(|job| matches(&job.file) && job.entry.function_or_main() == function) {
            let message = format!(
                "cannot find the entry function {} here, or in another file that matches {:?}",
                code(function),
                rule.key
            );
            let help = match first.name.language {
                Some(Language::Glsl) if function != "main" => "GLSL starts in `main`: name that",
                _ => "correct `.stage_entry_point(..)` or `--entry-point`",
            };
            problems.push(Problem::new(&first.path, message, help));
        }
    }
    problems
}

fn oversized_macros(scan: &Scan) -> Option<Warning> {
    let (first, others) = scan.oversized_macros.split_first()?;
    let mut message = format!(
        "{} is not generated: it goes through more than {LONGEST_MACRO_CHAIN} macros, or expands \
         to more than {MOST_MACRO_TOKENS} tokens",
        code(&first.definition.name)
    );
    if !others.is_empty() {
        message += &format!(", and so do {} more", others.len());
    }
    let help = "make one of the macros on the way a constant";
    let problem = Problem::new(&scan.files[first.place.file].path, message, help);
    Some(Warning::new(WarningKind::LeftOut, problem))
}
