//! From one source to its jobs: a stage, an entry function and defines.

use crate::{
    config::{Language, Tool, glob},
    diagnostics::Problem,
    frontend::{
        compilers::{
            self,
            compile::{Compilation, Request, RunError},
        },
        generics,
        job::{Entry, Job, Profile},
        languages::EntryClues,
        scan::{Scan, SourceModule, is_large_data},
        wgsl,
        workspace::Workspace,
    },
    model::File,
};
use std::{ffi::OsString, path::PathBuf, sync::Arc};

/// An include has no jobs.
pub(super) fn jobs_of(
    source: &File,
    workspace: &Workspace<'_>,
) -> Result<(Vec<Job>, Arc<Scan>), Problem> {
    let language = source.name.language.unwrap_or(Language::OF_STAGE_FILES);
    let syntax = language.syntax();
    let has_stage = may_be_given_a_stage(source, workspace);
    let may_bring_entry = |name: &str| include_may_hold_entry(name, source, language, workspace);
    let is_data =
        source.text.is_none() && is_large_data(&source.path, has_stage, syntax, may_bring_entry);
    if is_data || workspace.read(&source.path, syntax)?.is_binary() {
        return Ok(Default::default());
    }
    let unnamed = unnamed_job(source, language, workspace)?;
    let scan = unnamed.scan.clone();
    let mut jobs = if scan.is_settled() {
        with_entries(&unnamed, workspace)?
    } else if has_stage || scan.files.iter().any(|file| file.may_hold_entry()) {
        check_limits(&unnamed, workspace)?;
        confirmed_jobs(&unnamed, workspace)?
    } else {
        Vec::new()
    };

    let only_stage = if let [job] = &jobs[..] { job.entry.stage } else { None };
    let (file, name) = source.renamed(only_stage);
    let has_several = jobs.len() > 1;
    for job in &mut jobs {
        job.file = file.clone();
        job.spirv_path = source.path.with_file_name(spirv_name(&name, &job.entry, has_several));
        job.default_spirv_path = job.spirv_path.clone();
    }
    Ok((jobs, scan))
}

/// Whether its name or a setting may make a shader of a source whose text does not.
fn may_be_given_a_stage(source: &File, workspace: &Workspace<'_>) -> bool {
    let settings = workspace.settings;
    source.name.stage.is_some()
        || source.name.stage_in_stem().is_some()
        || settings.declarations_only
        || !source.rules(&settings.profiles).is_empty()
        || settings.stage_entry_points.iter().any(|rule| glob::matches(&rule.key, &source.label))
}

/// True too if the include is not beside the source, or cannot be followed.
fn include_may_hold_entry(
    name: &str,
    source: &File,
    language: Language,
    workspace: &Workspace<'_>,
) -> bool {
    let include = File { path: source.path.with_file_name(name), ..source.clone() };
    let Ok(Job { scan, .. }) = unnamed_job(&include, language, workspace) else { return true };
    scan.lost_track || scan.files.iter().any(|file| file.may_hold_entry())
}

/// A scanned source, still without its entry and its `.spv`.
pub(super) fn unnamed_job(
    source: &File,
    language: Language,
    workspace: &Workspace<'_>,
) -> Result<Job, Problem> {
    let settings = workspace.settings;
    let syntax = language.syntax();
    let defines = source.compilation.defines_over(&settings.defines);
    let scanned_for = tool_with_flags(source, language, workspace);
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
        is_declarations_only: settings.declarations_only && language == Language::Wgsl,
    })
}

/// The tool that will compile a language, if one is installed.
fn installed_tool(language: Language, workspace: &Workspace<'_>) -> Option<Tool> {
    workspace.toolchain.compilers_for(language).find_map(Result::ok).map(|compiler| compiler.tool)
}

/// The tool that is likely to compile a language, if the user gave it flags.
fn tool_with_flags(source: &File, language: Language, workspace: &Workspace<'_>) -> Option<Tool> {
    let has_flags = |tool: &Tool| !workspace.user_flags(*tool, source).is_empty();
    let first = compilers::tools(language).concat().into_iter().find(has_flags)?;
    Some(installed_tool(language, workspace).unwrap_or(first)).filter(has_flags)
}

/// Refuses a source on which its compiler would not end.
pub(super) fn check_limits(job: &Job, workspace: &Workspace<'_>) -> Result<(), Problem> {
    let is_glslang = |_: &&Problem| {
        matches!(installed_tool(job.language, workspace), Some(Tool::Glslc | Tool::Glslang))
    };
    let cycle = job.scan.pragma_once_cycle.as_ref().filter(is_glslang);
    job.scan.past_limit.as_ref().or(cycle).cloned().map_or(Ok(()), Err)
}

/// A job for each entry that a job's scan shows.
fn with_entries(job: &Job, workspace: &Workspace<'_>) -> Result<Vec<Job>, Problem> {
    let clues = EntryClues::gather(&job.file, &job.scan, workspace.settings)?;
    let entries = job.language.entries(&clues)?;
    Ok(entries.into_iter().map(|entry| Job { entry, ..job.clone() }).collect())
}

/// The jobs of a source that is in doubt. Its preprocessed text may differ from stage to stage, so
/// each entry must be found in the text for its own.
fn confirmed_jobs(unnamed: &Job, workspace: &Workspace<'_>) -> Result<Vec<Job>, Problem> {
    let mut candidates = with_entries(unnamed, workspace).unwrap_or_default();
    let first = without_doubt(candidates.first().unwrap_or(unnamed).clone(), workspace);
    let shown = with_entries(&first, workspace);
    let is_empty = !shown.as_ref().is_ok_and(|jobs| !jobs.is_empty());
    if is_empty && unnamed.scan.check().is_err() {
        // The entry function may be in the part that could not be read.
        first.scan.check()?;
    }
    for job in shown? {
        if candidates.iter().all(|known| known.entry != job.entry) {
            candidates.push(Job { entry: job.entry, ..unnamed.clone() });
        }
    }
    let mut jobs = Vec::new();
    for candidate in candidates {
        let is_first = candidate.entry == first.entry;
        let job = if is_first { first.clone() } else { without_doubt(candidate, workspace) };
        if with_entries(&job, workspace)?.iter().any(|found| found.entry == job.entry) {
            jobs.push(job);
        }
    }
    Ok(jobs)
}

/// Scans each module that is in doubt again, from the compiler's preprocessed text. A failure is
/// kept for [`Scan::check`]. Without a compiler, the scanner's own reading stands.
pub(super) fn without_doubt(mut job: Job, workspace: &Workspace<'_>) -> Job {
    if job.scan.is_settled() {
        return job;
    }
    let Some(Ok(compiler)) = workspace.toolchain.compilers_for(job.language).next() else {
        return job;
    };
    let mut options = job.options.clone();
    for module in job.scan.modules.iter().filter(|module| module.is_in_doubt) {
        let alone = module_alone(module, &job, workspace);
        let compilation = Compilation { compiler: &compiler, job: &alone, workspace };
        let result = compilation.preprocess(compilation.first_target(Profile::default()), &[]);
        let text = result.map(|found| found.text.into()).map_err(RunError::into_problem);
        options.preprocessed.insert(job.scan.files[module.file].path.clone(), text);
    }
    job.scan = workspace.scan(&job.scan.files[0], &options);
    job.options = options;
    job
}

/// A preprocessor leaves imports as they are, so an imported module needs a run of its own.
fn module_alone(module: &SourceModule, job: &Job, workspace: &Workspace<'_>) -> Job {
    if module.importer.is_none() {
        return job.clone();
    }
    let source = &job.scan.files[module.file];
    Job {
        file: File { path: source.path.clone(), ..job.file.clone() },
        entry: Entry::default(),
        scan: workspace.scan(source, &job.options),
        header: None,
        ..job.clone()
    }
}

/// False if the compiler refuses it, and if there is neither a compiler nor a `.spv` to ask.
pub(super) fn may_compile_alone(job: &Job, workspace: &Workspace<'_>) -> bool {
    if let Some(translation) = wgsl::translate(job, workspace) {
        return translation.result.is_ok();
    } else if job.language == Language::Glsl
        && !job.scan.has_version
        && job.options.unread_flags.is_empty()
    {
        return false;
    }
    match workspace.toolchain.compilers_for(job.language).next() {
        Some(Ok(compiler)) => {
            let compilation = Compilation { compiler: &compiler, job, workspace };
            // A compiler that was killed has refused nothing, and only a bare run tells which it was.
            let target = compilation.first_target(Profile::default());
            let request = Request { target, edits: &[], flags: &[] };
            compilation.compile(Profile::default()).is_ok()
                || !matches!(compilation.compile_text(request), Err(RunError::Rejected(_)))
        }
        Some(Err(_)) => true,
        None => false,
    }
}

fn spirv_name(source_name: &OsString, entry: &Entry, has_several: bool) -> OsString {
    let mut name = source_name.clone();
    if has_several {
        // Each stage of a GLSL source starts in `main`.
        let label = entry.function.as_deref().or(entry.stage.map(|stage| stage.suffix));
        name.push(format!(".{}", generics::for_file_name(label.unwrap_or("main"))));
    }
    name.push(".spv");
    name
}
