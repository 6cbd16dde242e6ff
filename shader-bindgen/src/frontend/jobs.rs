//! From source files to what must be compiled: a stage, an entry function and defines.

use super::{
    generics, headers,
    job::{Entry, Job},
    languages::EntryClues,
    parallel::parallel_map,
    scan::{Function, Scan},
    stored::{SourceInputs, claim_spirv},
    workspace::Workspace,
};
use crate::{
    config::{CompileSettings, Language, Tool, glob},
    diagnostics::{Problem, Warning, WarningKind, code},
    model::{File, stages::StageNames},
};
use std::{
    collections::HashSet,
    ffi::OsString,
    path::{Path, PathBuf},
    sync::Arc,
};

const NAME_THE_STAGE: &str = "name the stage in the file's name, as in `x.frag.glsl` or \
    `x.ps.hlsl`, or write `[shader(\"vertex\")]` or `[shader(\"pixel\")]` before each entry \
    function of HLSL and Slang, or `#pragma shader_stage(fragment)` in GLSL. \
    `.stage_entry_point(..)` or `--entry-point` does the same by glob";

pub(super) fn nothing_to_compile(first_source: &Path) -> Problem {
    let message = "no shaders found: a source without a stage counts as an include";
    Problem::new(first_source, message, NAME_THE_STAGE)
}

#[derive(Default)]
pub(super) struct Plan {
    pub jobs: Vec<Job>,
    /// The `.spv` files that belong to no source.
    pub modules: Vec<File>,
    pub source_inputs: SourceInputs,
    pub problems: Vec<Problem>,
    pub warnings: Vec<Warning>,
    /// It has nothing to compile, and one of its problems says why.
    pub says_why_empty: bool,
    /// The sources that make no job, such as includes.
    #[cfg_attr(not(feature = "reload"), allow(dead_code))]
    pub stageless: Vec<(File, Arc<Scan>)>,
}

pub(super) fn plan(files: &[File], workspace: &Workspace<'_>) -> Plan {
    let (modules, sources): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.name.is_spirv);
    let sources: Vec<_> = sources.into_iter().filter(|file| file.name.language.is_some()).collect();
    let planned = parallel_map(&sources, |file| jobs_of(file, workspace));

    let (mut plan, mut stageless) = (Plan::default(), Vec::new());
    for (file, result) in sources.iter().zip(planned) {
        let scan = result.iter().map(|(_, scan)| scan);
        plan.warnings
            .extend(scan.flat_map(|scan| generics::skipped(file, scan, workspace.settings)));
        match result {
            Ok((jobs, scan)) if jobs.is_empty() => stageless.push((*file, scan)),
            Ok((jobs, _)) => plan.jobs.extend(jobs),
            Err(problem) => plan.problems.push(problem),
        }
    }
    let included = included_files(&stageless, &plan.jobs);
    plan.jobs.retain(|job| !job.entry.is_inferred || !included.contains(&real(&job.file.path)));
    if plan.problems.is_empty() {
        plan.problems = unfound_functions(&sources, &plan.jobs, workspace.settings);
    }
    plan.modules = claim_spirv(&mut plan.jobs, modules.into_iter().cloned().collect());
    pass_over_optional_sources(&mut plan);
    plan.source_inputs = SourceInputs::of(&plan.jobs);
    if !plan.jobs.is_empty() || !plan.modules.is_empty() {
        let message = "it has an entry function but no stage, so it is not compiled";
        let warning = |file: &File| {
            Warning::new(WarningKind::NoStage, Problem::new(&file.path, message, NAME_THE_STAGE))
        };
        plan.warnings.extend(
            forgotten_sources(&stageless, &included, &plan.modules).into_iter().map(warning),
        );
    }
    plan.stageless = stageless.into_iter().map(|(file, scan)| (file.clone(), scan)).collect();
    add_headers(&mut plan, files, workspace);
    if plan.jobs.is_empty() && plan.modules.is_empty() && !plan.warnings.is_empty() {
        plan.problems.extend(plan.warnings.drain(..).map(|warning| warning.problem));
        plan.says_why_empty = true;
    }
    plan
}

/// Beside other shaders, a file that only a missing feature reads may be meant for another tool.
fn pass_over_optional_sources(plan: &mut Plan) {
    let warning = |job: &Job| {
        let frontend = job.language.frontend();
        let is_optional =
            job.file.path.extension()?.eq_ignore_ascii_case(frontend.optional_extension()?);
        let (language, advice) =
            frontend.missing_compiler(job).filter(|_| is_optional && !job.has_spirv)?;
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
    let headers: Vec<_> = files.iter().filter(|file| file.types.is_some()).collect();
    let job_of = |file: &&File| {
        let file = &file.without_axes();
        let includer = headers::includer(file, &plan.jobs, workspace);
        let language = headers::language_of(file, includer, &plan.jobs)?;
        headers::job_of(unnamed_job(file, language, workspace)?, includer)
    };
    for job in parallel_map(&headers, job_of) {
        match job {
            Ok(job) => plan.jobs.extend(job),
            Err(problem) => plan.problems.push(problem),
        }
    }
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// By their real paths.
fn included_files(stageless: &[(&File, Arc<Scan>)], jobs: &[Job]) -> HashSet<PathBuf> {
    let scans = stageless.iter().map(|(_, scan)| scan).chain(jobs.iter().map(|job| &job.scan));
    let files = scans.flat_map(|scan| scan.files.iter().skip(1));
    let paths: HashSet<_> = files.map(|file| &file.path).collect();
    paths.into_iter().map(|path| real(path)).collect()
}

/// A glob passes over the files that lack its function, but one of them must have it.
fn unfound_functions(sources: &[&File], jobs: &[Job], settings: &CompileSettings) -> Vec<Problem> {
    let unfound = settings.stage_entry_points.iter().filter_map(|rule| {
        let (function, matches) =
            (&rule.value.1, |file: &File| glob::matches(&rule.key, &file.label));
        let first = sources.iter().find(|file| matches(file))?;
        let message = format!(
            "cannot find the entry function {} here, or in another file that matches {:?}",
            code(function),
            rule.key
        );
        let is_found = jobs
            .iter()
            .any(|job| matches(&job.file) && job.entry.function.as_ref() == Some(function));
        let help = "correct `.stage_entry_point(..)` or `--entry-point`";
        (!is_found).then(|| Problem::new(&first.path, message, help))
    });
    unfound.collect()
}

/// A source without a stage is an include. But one that has an entry function, that nothing
/// includes and that has no `.spv` was meant to be compiled.
fn forgotten_sources<'a>(
    stageless: &[(&'a File, Arc<Scan>)],
    included: &HashSet<PathBuf>,
    modules: &[File],
) -> Vec<&'a File> {
    let is_entry = |function: &Function, file: &File| {
        let name = function.name.to_ascii_lowercase();
        let last_word = name.rsplit_once('_').and_then(|(_, word)| StageNames::parse(word));
        let names_a_stage = StageNames::in_function_name(&name).or(last_word).is_some()
            || file.name.stage_in_stem().is_some();
        // In WGSL, only an attribute makes an entry point.
        file.name.language != Some(Language::Wgsl)
            && (name == "main" || function.looks_like_entry && names_a_stage)
    };
    let suspects =
        stageless.iter().filter(|(file, scan)| scan.functions().any(|own| is_entry(own, file)));
    let mut suspects: Vec<&File> = suspects.map(|(file, _)| *file).collect();
    if !suspects.is_empty() {
        let stem = |file: &File| real(&file.path).with_file_name(&file.name.stem);
        let compiled: HashSet<_> = modules.iter().map(stem).collect();
        suspects.retain(|file| {
            !included.contains(&real(&file.path)) && !compiled.contains(&stem(file))
        });
    }
    suspects
}

/// The tool that is likely to compile a language, if the user gave it flags.
fn tool_with_flags(source: &File, language: Language, workspace: &Workspace<'_>) -> Option<Tool> {
    let ranks = language.frontend().tools();
    let has_flags = |tool: &Tool| !workspace.user_flags(*tool, source).is_empty();
    let first = ranks.concat().into_iter().find(has_flags)?;
    let installed = workspace.toolchain.compilers(ranks).find_map(Result::ok);
    Some(installed.map_or(first, |compiler| compiler.tool)).filter(has_flags)
}

/// Whether a source makes no job.
#[cfg(feature = "reload")]
pub(super) fn is_stageless(source: &File, workspace: &Workspace<'_>) -> bool {
    jobs_of(source, workspace).is_ok_and(|(jobs, _)| jobs.is_empty())
}

fn jobs_of(source: &File, workspace: &Workspace<'_>) -> Result<(Vec<Job>, Arc<Scan>), Problem> {
    let language = source.name.language.unwrap_or(Language::OF_STAGE_FILES);
    let text = workspace.read(&source.path, language.frontend().syntax())?;
    // Binary data can share an extension with a stage, as `.mesh` does.
    if text.text.trim_end_matches('\0').contains('\0') && !text.text.contains("main") {
        return Ok((Vec::new(), Arc::default()));
    }
    let unnamed = unnamed_job(source, language, workspace)?;
    let clues = EntryClues::gather(source, &unnamed.scan, workspace.settings)?;
    let entries = language.frontend().entries(&clues)?;
    let only_stage = if let [entry] = &entries[..] { entry.stage } else { None };
    let (file, name) = source.renamed(only_stage);
    let job = |entry: &Entry| {
        let spirv_path = source.path.with_file_name(spirv_name(&name, entry, entries.len()));
        Job {
            file: file.clone(),
            entry: entry.clone(),
            default_spirv_path: spirv_path.clone(),
            spirv_path,
            ..unnamed.clone()
        }
    };
    Ok((entries.iter().map(job).collect(), unnamed.scan))
}

/// A scanned source, still without its entry and its `.spv`.
fn unnamed_job(
    source: &File,
    language: Language,
    workspace: &Workspace<'_>,
) -> Result<Job, Problem> {
    let (settings, syntax) = (workspace.settings, language.frontend().syntax());
    let (defines, scanned_for) =
        (source.own.defines_over(&settings.defines), tool_with_flags(source, language, workspace));
    let options = workspace.scan_options(scanned_for, source, syntax, &defines);
    Ok(Job {
        file: source.clone(),
        language,
        entry: Entry::default(),
        defines,
        shader_model: source.rules(&settings.profiles).pop().cloned(),
        scanned_for,
        scan: workspace.scan(&workspace.read(&source.path, syntax)?, &options),
        options,
        spirv_path: PathBuf::new(),
        default_spirv_path: PathBuf::new(),
        has_spirv: false,
        header: None,
    })
}

fn spirv_name(source_name: &OsString, entry: &Entry, entry_count: usize) -> OsString {
    let mut name = source_name.clone();
    if entry_count > 1 {
        name.push(format!(".{}", generics::for_file_name(entry.function_or_main())));
    }
    name.push(".spv");
    name
}
