//! From source files to what must be compiled: a stage, an entry function and defines.

use super::{entries::entries, parallel::parallel, stored::claim_spirv};
use crate::{
    Language, WarningKind,
    collections::{IntoVec, PushAll, Set},
    config::{CompileSettings, Variant},
    diagnostics::Problem,
    diagnostics::Report,
    discover::{File, FileName},
    frontend::scanner::{self, Function, Scan, Sources},
    model::stages::StageNames,
};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

pub(super) const NAME_THE_STAGE: &str = "name the stage in the file's name, as in `x.frag.glsl` or `x.ps.hlsl`, or write \
    `[shader(\"vertex\")]` or `[shader(\"pixel\")]` before each entry function of HLSL and Slang, \
    or `#pragma shader_stage(fragment)` in GLSL";

/// One run of a compiler.
pub(super) struct Job {
    /// For a variant, the name has the variant's stem.
    pub file: File,
    pub language: Language,
    /// `None` where the compiler finds the entry points itself.
    pub stage: Option<&'static StageNames>,
    pub function: Option<String>,
    pub defines: Vec<(String, String)>,
    pub scan: Arc<Scan>,
    /// Where its `.spv` is, or would be written.
    pub spirv_path: PathBuf,
    pub has_spirv: bool,
}

impl Job {
    /// glslang's HLSL has no ray-tracing, task or mesh shaders.
    pub fn needs_dxc(&self) -> bool {
        self.language == Language::Hlsl && self.needs_spirv_1_4()
    }

    pub fn needs_spirv_1_4(&self) -> bool {
        self.stage
            .is_some_and(|stage| stage.is_ray_tracing() || matches!(stage.suffix, "task" | "mesh"))
    }
}

/// Returns the jobs, and the `.spv` files that belong to no source.
pub(super) fn plan_jobs(
    files: Vec<File>,
    settings: &CompileSettings,
    report: &mut Report,
) -> (Vec<Job>, Vec<File>) {
    let (mut modules, mut sources) = (Vec::new(), Vec::new());
    for file in files {
        if file.name.is_spirv { modules.push(file) } else { sources.push(file) }
    }
    let mut units = Vec::new();
    for file in &sources {
        units.push((file, None));
        for variant in file.rules(&settings.variants) {
            units.push((file, Some(variant)));
        }
    }
    let texts = Sources::default();
    let (mut jobs, mut scans) = (Vec::new(), Vec::new());
    for result in
        parallel(units.len(), &|index| jobs_of(units[index].0, units[index].1, &texts, settings))
    {
        match result {
            Ok((found, scan)) => {
                scans.push((found.is_empty(), scan));
                jobs.push_all(found);
            }
            Err(problem) => report.error(problem),
        }
    }
    let loose = claim_spirv(&mut jobs, modules);
    if !jobs.is_empty() || !loose.is_empty() {
        warn_of_missing_stages(&scans, &loose, report);
    }
    (jobs, loose)
}

/// A source without a stage is an include, but one that has an entry function, that nothing includes
/// and that has no `.spv` was meant to be compiled. `scans` says of each whether it lacks a stage.
fn warn_of_missing_stages(scans: &[(bool, Arc<Scan>)], modules: &[File], report: &mut Report) {
    let is_entry = |function: &Function| {
        let name = function.name.to_ascii_lowercase();
        name == "main" || function.looks_like_entry && StageNames::in_function_name(&name).is_some()
    };
    let suspects = scans
        .iter()
        .filter(|(lacks_stage, scan)| *lacks_stage && scan.functions.iter().any(is_entry))
        .into_vec();
    if suspects.is_empty() {
        return;
    }
    // Each file by its folder and stem.
    let key = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        real.with_file_name(FileName::parse(&name, false).stem).into_os_string()
    };
    let mut in_use = Set::default();
    for module in modules {
        in_use.add(key(&module.path));
    }
    for (_, scan) in scans {
        for include in scan.files.iter().skip(1) {
            in_use.add(key(&include.path));
        }
    }
    for (_, scan) in suspects {
        let path = &scan.files[0].path;
        if in_use.get(&key(path)).is_none() {
            let message = "it has an entry function but no stage, so it is not compiled";
            report.warn(WarningKind::NoStage, Problem::new(path, message, NAME_THE_STAGE));
        }
    }
}

/// `-DX=1` and `-Idir` among the extra flags mean the same to every compiler.
fn flag_values<'a>(settings: &'a CompileSettings, flag: &str) -> Vec<&'a str> {
    let (flags, mut values) = (&settings.tool_flags, Vec::new());
    for (at, (_, argument)) in flags.iter().enumerate() {
        match (argument.strip_prefix(flag), flags.get(at + 1)) {
            (None, _) | (Some(""), None) => {}
            (Some(""), Some((_, next))) => values.push(&**next),
            (Some(value), _) => values.push(value),
        }
    }
    values
}

fn jobs_of(
    file: &File,
    variant: Option<&Variant>,
    texts: &Sources,
    settings: &CompileSettings,
) -> Result<(Vec<Job>, Arc<Scan>), Problem> {
    let language = file.name.language.unwrap_or(Language::Glsl);
    let text = texts.read(&file.path, language)?;
    // Binary data can share an extension with a stage, as `.mesh` does.
    if text.text.trim_end_matches('\0').contains('\0') && !text.text.contains("main") {
        return Ok((Vec::new(), Arc::default()));
    }
    let mut defines = settings.defines.clone();
    for define in variant.map_or(&[][..], |variant| &variant.defines) {
        defines.retain(|(name, _)| *name != define.0);
        defines.push(define.clone());
    }
    let (mut all_defines, mut include_dirs) = (defines.clone(), settings.include_dirs.clone());
    for define in flag_values(settings, "-D") {
        let (name, value) = define.split_once('=').unwrap_or((define, "1"));
        all_defines.push((name.into(), value.into()));
    }
    for directory in flag_values(settings, "-I") {
        include_dirs.push(directory.into());
    }
    let scan = Arc::new(scanner::scan(texts, text, language, &include_dirs, &all_defines));

    let entries = entries(file, language, &scan, settings)?;
    let mut file = file.clone();
    let mut name = file.path.file_name().unwrap_or_default().to_owned();
    if let Some(variant) = variant {
        name =
            format!("{}{}", variant.name, &name.to_string_lossy()[file.name.stem.len()..]).into();
        file.name.stem.clone_from(&variant.name);
        if let (None, [(Some(stage), _)]) = (file.name.stage, &entries[..]) {
            name = format!("{}.{}", variant.name, stage.suffix).into();
        }
        let folder = file.label.rfind('/').map_or(0, |slash| slash + 1);
        file.variant_label = Some(format!("{}{}", &file.label[..folder], name.to_string_lossy()));
    }
    let several = entries.len() > 1;
    let jobs = entries.into_iter().map(|(stage, function)| {
        let mut name = name.clone();
        if several {
            name.push(format!(".{}", function.as_deref().unwrap_or("library")));
        }
        name.push(".spv");
        let (spirv_path, defines, scan) =
            (file.path.with_file_name(name), defines.clone(), scan.clone());
        Job {
            file: file.clone(),
            language,
            stage,
            function,
            defines,
            scan,
            spirv_path,
            has_spirv: false,
        }
    });
    Ok((jobs.into_vec(), scan))
}
