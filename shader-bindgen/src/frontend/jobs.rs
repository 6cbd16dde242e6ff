//! From source files to what must be compiled: a stage, an entry function and defines.

use super::{
    job::{Entry, Job},
    languages::EntryClues,
    scanner::{self, Function, Scan, Sources},
    stored::claim_spirv,
};
use crate::{
    config::{CompileSettings, Language, Variant},
    diagnostics::{Problem, Report, WarningKind},
    model::{File, stages::StageNames},
    toolchain::parallel_map,
};
use std::{
    collections::HashSet,
    ffi::OsString,
    iter,
    path::{Path, PathBuf},
    sync::Arc,
};

const NAME_THE_STAGE: &str = "name the stage in the file's name, as in `x.frag.glsl` or \
    `x.ps.hlsl`, or write `[shader(\"vertex\")]` or `[shader(\"pixel\")]` before each entry \
    function of HLSL and Slang, or `#pragma shader_stage(fragment)` in GLSL";

pub(super) fn nothing_to_compile(first_source: &Path) -> Problem {
    let message = "no shaders found: a source without a stage counts as an include";
    Problem::new(first_source, message, NAME_THE_STAGE)
}

/// Returns the jobs, and the `.spv` files that belong to no source.
pub(super) fn plan_jobs(
    files: &[File],
    settings: &CompileSettings,
    report: &mut Report,
) -> (Vec<Job>, Vec<File>) {
    let (modules, sources): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.name.is_spirv);
    let variants = |file: &File| file.rules(&settings.variants).into_iter().map(Some);
    let units: Vec<_> = (sources.into_iter())
        .flat_map(|file| iter::once(None).chain(variants(file)).map(move |variant| (file, variant)))
        .collect();
    let texts = Sources::default();
    let planned = parallel_map(&units, |(file, variant)| jobs_of(file, *variant, &texts, settings));

    let (mut jobs, mut includes) = (Vec::new(), Vec::new());
    for ((file, _), result) in units.iter().zip(planned) {
        let Some((found, scan)) = report.ok(result) else { continue };
        includes.extend(found.is_empty().then_some((*file, scan)));
        jobs.extend(found);
    }
    let loose = claim_spirv(&mut jobs, modules.into_iter().cloned().collect());
    if !jobs.is_empty() || !loose.is_empty() {
        for file in forgotten_sources(&includes, &jobs, &loose) {
            let message = "it has an entry function but no stage, so it is not compiled";
            report.warn(WarningKind::NoStage, Problem::new(&file.path, message, NAME_THE_STAGE));
        }
    }
    (jobs, loose)
}

/// A source without a stage is an include. But one that has an entry function, that nothing
/// includes and that has no `.spv` was meant to be compiled.
fn forgotten_sources<'a>(
    stageless: &[(&'a File, Arc<Scan>)],
    jobs: &[Job],
    modules: &[File],
) -> Vec<&'a File> {
    let is_entry = |function: &Function| {
        let name = function.name.to_ascii_lowercase();
        name == "main" || function.looks_like_entry && StageNames::in_function_name(&name).is_some()
    };
    let suspects = stageless.iter().filter(|(_, scan)| scan.functions().any(is_entry));
    let mut suspects: Vec<&File> = suspects.map(|(file, _)| *file).collect();
    if !suspects.is_empty() {
        let real = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
        let stem = |file: &File| real(&file.path).with_file_name(&file.name.stem);
        let scans = stageless.iter().map(|(_, scan)| scan).chain(jobs.iter().map(|job| &job.scan));
        let included: HashSet<_> =
            scans.flat_map(|scan| scan.files.iter().skip(1)).map(|file| real(&file.path)).collect();
        let compiled: HashSet<_> = modules.iter().map(stem).collect();
        suspects.retain(|file| {
            !included.contains(&real(&file.path)) && !compiled.contains(&stem(file))
        });
    }
    suspects
}

/// `-DX=1` and `-Idir` among the extra flags mean the same to every compiler.
fn flag_values<'a>(settings: &'a CompileSettings, flag: &str) -> Vec<&'a str> {
    let flags = &settings.tool_flags;
    let value = |at: usize| match flags[at].1.strip_prefix(flag)? {
        "" => Some(&*flags.get(at + 1)?.1),
        value => Some(value),
    };
    (0..flags.len()).filter_map(value).collect()
}

fn jobs_of(
    source: &File,
    variant: Option<&Variant>,
    texts: &Sources,
    settings: &CompileSettings,
) -> Result<(Vec<Job>, Arc<Scan>), Problem> {
    let language = source.name.language.unwrap_or(Language::OF_STAGE_FILES);
    let syntax = language.frontend().syntax();
    let text = texts.read(&source.path, syntax)?;
    // Binary data can share an extension with a stage, as `.mesh` does.
    if text.text.trim_end_matches('\0').contains('\0') && !text.text.contains("main") {
        return Ok((Vec::new(), Arc::default()));
    }
    let defines = defines(settings, variant);
    let (mut all_defines, mut include_dirs) = (defines.clone(), settings.include_dirs.clone());
    for define in flag_values(settings, "-D") {
        let (name, value) = define.split_once('=').unwrap_or((define, "1"));
        all_defines.push((name.into(), value.into()));
    }
    include_dirs.extend(flag_values(settings, "-I").into_iter().map(PathBuf::from));
    let scan = Arc::new(scanner::scan(texts, text, syntax, &include_dirs, &all_defines));

    let entries = language.frontend().entries(&EntryClues::gather(source, &scan, settings)?)?;
    let (file, name) = named_for(source, variant, &entries);
    let job = |entry: &Entry| Job {
        file: file.clone(),
        language,
        entry: entry.clone(),
        defines: defines.clone(),
        shader_model: source.rules(&settings.profiles).pop().cloned(),
        scan: scan.clone(),
        spirv_path: source.path.with_file_name(spirv_name(&name, entry, entries.len())),
        has_spirv: false,
    };
    Ok((entries.iter().map(job).collect(), scan))
}

fn defines(settings: &CompileSettings, variant: Option<&Variant>) -> Vec<(String, String)> {
    let mut defines = settings.defines.clone();
    for define in variant.iter().flat_map(|variant| &variant.defines) {
        defines.retain(|(name, _)| *name != define.0);
        defines.push(define.clone());
    }
    defines
}

/// The file as a variant sees it, and the file name that it goes by.
fn named_for(source: &File, variant: Option<&Variant>, entries: &[Entry]) -> (File, OsString) {
    let own_name = source.path.file_name().unwrap_or_default();
    let Some(variant) = variant else { return (source.clone(), own_name.into()) };
    let name = match (source.name.stage, entries) {
        (None, [Entry { stage: Some(stage), .. }]) => format!("{}.{}", variant.name, stage.suffix),
        _ => variant.name.clone() + &own_name.to_string_lossy()[source.name.stem.len()..],
    };
    let folder = &source.label[..source.label.rfind('/').map_or(0, |slash| slash + 1)];
    let mut file = File { variant_label: Some(format!("{folder}{name}")), ..source.clone() };
    file.name.stem.clone_from(&variant.name);
    (file, name.into())
}

fn spirv_name(source_name: &OsString, entry: &Entry, entry_count: usize) -> OsString {
    let mut name = source_name.clone();
    if entry_count > 1 {
        name.push(format!(".{}", entry.function_or_main()));
    }
    name.push(".spv");
    name
}
