//! From source files to what must be compiled: a stage, an entry function and defines.

use super::parallel;
use crate::{
    Language,
    collections::{IntoVec, Map, PushAll},
    discover::{File, FileName},
    error::Problem,
    report::Report,
    settings::{Settings, Variant},
    source::{self, Function, Scan, Sources},
    stages::StageNames,
    text::code,
};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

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
    let (modules, sources): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| file.name.is_spirv);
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
fn flag_values<'a>(settings: &'a Settings, flag: &'a str) -> impl Iterator<Item = &'a str> {
    let flags = &settings.tool_flags;
    (0..flags.len()).filter_map(move |at| match flags[at].1.strip_prefix(flag)? {
        "" => flags.get(at + 1).map(|(_, value)| &**value),
        value => Some(value),
    })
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
    for define in variant.iter().flat_map(|variant| &variant.defines) {
        defines.retain(|(name, _)| *name != define.0);
        defines.push(define.clone());
    }
    let by_flag =
        flag_values(settings, "-D").map(|define| define.split_once('=').unwrap_or((define, "1")));
    let all_defines: Vec<_> = defines
        .iter()
        .cloned()
        .chain(by_flag.map(|(name, value)| (name.into(), value.into())))
        .into_vec();
    let include_dirs = settings
        .include_dirs
        .iter()
        .cloned()
        .chain(flag_values(settings, "-I").map(PathBuf::from))
        .into_vec();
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

type Entry = (Option<&'static StageNames>, Option<String>);

/// The stages and entry functions of a source. An include has none.
fn entries(
    file: &File,
    language: Language,
    scan: &Scan,
    settings: &Settings,
) -> Result<Vec<Entry>, Problem> {
    let stage_named = |word: &str| {
        let help = "use a stage such as `vertex`, `fragment` or `compute`";
        StageNames::parse(word).ok_or_else(|| {
            Problem::new(&file.path, format!("{} is not a shader stage", code(word)), help)
        })
    };
    let mut listed = Vec::new();
    for (_, (stage, function)) in file.rules(&settings.stage_entry_points) {
        let stage = stage_named(stage)?;
        listed.push((Some(stage), Some(entry_function(file, stage, Some(function), scan)?)));
    }
    let marked = scan.functions.iter().filter(|function| function.stage.is_some()).into_vec();
    let wanted = file.rules(&settings.entry_points).last().map(|(_, function)| function);
    let has_main = scan.functions.iter().any(|function| function.name == "main");
    let by_profile = file
        .rules(&settings.profiles)
        .last()
        .and_then(|(_, profile)| StageNames::parse(profile.split('_').next()?));
    let stage = match &scan.pragma_stage {
        Some(word) => Some(stage_named(word)?),
        None => file.name.stage.or(by_profile).or(file
            .name
            .stage_in_stem()
            .filter(|_| has_main)
            .map(|found| found.1)),
    };
    Ok(match (language, stage) {
        (Language::Assembly, _) => vec![(None, None)],
        (Language::Glsl, Some(stage)) => vec![(Some(stage), None)],
        (Language::Hlsl | Language::Slang, _) if !listed.is_empty() => listed,
        (Language::Wgsl, _) if !marked.is_empty() => vec![(None, None)],
        (Language::Slang, _) if !marked.is_empty() && wanted.is_none() => vec![(None, None)],
        (Language::Hlsl | Language::Slang, Some(stage)) => {
            vec![(Some(stage), Some(entry_function(file, stage, wanted, scan)?))]
        }
        (Language::Hlsl | Language::Slang, None) => {
            let mut found: Vec<Entry> = Vec::new();
            for function in marked
                .iter()
                .filter(|function| wanted.is_none_or(|wanted| *wanted == function.name))
            {
                let stage = stage_named(function.stage.as_deref().unwrap_or_default())?;
                // DXC puts all of a file's ray-tracing stages into one module.
                if !(stage.is_ray_tracing()
                    && found.iter().any(|(known, _)| known.is_some_and(StageNames::is_ray_tracing)))
                {
                    found.push((Some(stage), Some(function.name.clone())));
                }
            }
            found
        }
        _ => Vec::new(),
    })
}

/// glslang only warns of a missing entry function and writes an empty shader, so we check.
fn entry_function(
    file: &File,
    stage: &StageNames,
    wanted: Option<&String>,
    scan: &Scan,
) -> Result<String, Problem> {
    let is_stage =
        |word: &str| StageNames::parse(word).is_some_and(|named| named.stage == stage.stage);
    let only = |test: &dyn Fn(&Function) -> bool| {
        let mut names = scan
            .functions
            .iter()
            .filter(|function| test(function))
            .map(|function| function.name.clone());
        names.next().filter(|first| names.all(|other| other == *first))
    };
    let found = match wanted {
        // A macro may declare it, out of our sight.
        Some(wanted) => {
            scan.files.iter().any(|file| file.text.contains(wanted)).then(|| wanted.clone())
        }
        None => only(&|function| function.stage.as_deref().is_some_and(is_stage))
            .or_else(|| only(&|function| function.name == "main"))
            .or_else(|| {
                only(&|function| {
                    is_stage(
                        function.name.to_ascii_lowercase().replace("main", "").trim_matches('_'),
                    )
                })
            })
            .or_else(|| only(&|function| function.looks_like_entry))
            .or_else(|| only(&|_| true)),
    };
    found.ok_or_else(|| {
        let message = format!(
            "cannot find the entry function {}",
            code(wanted.map_or("main", |wanted| wanted))
        );
        Problem::new(
            &file.path,
            message,
            format!("name it with `.entry_point({:?}, \"...\")` or `--entry-point`", file.label),
        )
    })
}

/// Gives each job the `.spv` files that were made from its source, and returns the others.
fn claim_spirv(jobs: &mut [Job], modules: Vec<File>) -> Vec<File> {
    // Both sides are known by folder, stem and stage.
    let key = |path: &Path, name: &FileName, stage: Option<&'static StageNames>| {
        let (stem, stage) = name
            .stage_in_stem()
            .map_or((&*name.stem, name.stage.or(stage)), |(stem, stage)| (stem, Some(stage)));
        (path.with_file_name(format!("{stem}.")).into_os_string(), stage.map(|stage| stage.suffix))
    };
    let mut by_path = Map::default();
    let mut by_name: Map<_, Vec<usize>> = Map::default();
    for (index, job) in jobs.iter().enumerate() {
        by_path.insert(job.spirv_path.clone().into_os_string(), index);
        let (stem, stage) = key(&job.file.path, &job.file.name, job.stage);
        if stage.is_some() {
            by_name.get_or_insert((stem.clone(), None), Vec::new()).push(index);
        }
        by_name.get_or_insert((stem, stage), Vec::new()).push(index);
    }
    let mut loose = Vec::new();
    for module in modules {
        let exact = by_path.get(module.path.as_os_str()).copied();
        let (stem, stage) = key(&module.path, &module.name, None);
        // A source of many stages, such as `x.slang`, covers `x.vert.spv` without standing on it.
        let covered = by_name.get(&(stem.clone(), None)).is_some_and(|owners| {
            owners.iter().any(|&owner| {
                let functions = jobs[owner].scan.functions.iter();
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
