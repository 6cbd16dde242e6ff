//! From source files to what must be compiled: a stage, an entry function and defines.

use super::{entries::entries, parallel::parallel, stored::claim_spirv};
use crate::{
    Language,
    collections::{IntoVec, PushAll},
    discover::File,
    error::Problem,
    report::Report,
    settings::{Settings, Variant},
    source::{self, Scan, Sources},
    stages::StageNames,
};
use std::{path::PathBuf, sync::Arc};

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
pub(super) fn plan_jobs(files: Vec<File>, report: &mut Report<'_>) -> (Vec<Job>, Vec<File>) {
    let settings = report.settings;
    let (mut modules, mut sources) = (Vec::new(), Vec::new());
    for file in files {
        if file.name.is_spirv { modules.push(file) } else { sources.push(file) }
    }
    let mut units = Vec::new();
    for file in &sources {
        units.push((file, None));
        for (glob, variant) in file.rules(&settings.variants) {
            report.mark_matched(settings.variants.setting, glob);
            units.push((file, Some(variant)));
        }
    }
    let texts = Sources::default();
    let mut jobs = Vec::new();
    for result in
        parallel(units.len(), &|index| jobs_of(units[index].0, units[index].1, &texts, settings))
    {
        match result {
            Ok(found) => jobs.push_all(found),
            Err(problem) => report.error(problem),
        }
    }
    let loose = claim_spirv(&mut jobs, modules);
    (jobs, loose)
}

/// `-DX=1` and `-Idir` among the extra flags mean the same to every compiler.
fn flag_values<'a>(settings: &'a Settings, flag: &str) -> Vec<&'a str> {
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
    settings: &Settings,
) -> Result<Vec<Job>, Problem> {
    let language = file.name.language.unwrap_or(Language::Glsl);
    let text = texts.read(&file.path, language)?;
    // Binary data can share an extension with a stage, as `.mesh` does.
    if text.text.trim_end_matches('\0').contains('\0') && !text.text.contains("main") {
        return Ok(Vec::new());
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
    let scan = Arc::new(source::scan(texts, text, language, &include_dirs, &all_defines));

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
    Ok(jobs.into_vec())
}
