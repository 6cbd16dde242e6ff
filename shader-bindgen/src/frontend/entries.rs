//! Which stages a source has, and which function each starts in.

use crate::{
    Language,
    collections::IntoVec,
    config::CompileSettings,
    diagnostics::Problem,
    diagnostics::code,
    discover::File,
    frontend::scanner::{Function, Scan},
    model::stages::StageNames,
};

type Entry = (Option<&'static StageNames>, Option<String>);

/// The stages and entry functions of a source. An include has none.
pub(super) fn entries(
    file: &File,
    language: Language,
    scan: &Scan,
    settings: &CompileSettings,
) -> Result<Vec<Entry>, Problem> {
    let stage_named = |word: &str| {
        let help = "use a stage such as `vertex`, `fragment` or `compute`";
        StageNames::parse(word).ok_or_else(|| {
            Problem::new(&file.path, format!("{} is not a shader stage", code(word)), help)
        })
    };
    let mut listed = Vec::new();
    for (stage, function) in file.rules(&settings.stage_entry_points) {
        let stage = stage_named(stage)?;
        listed.push((Some(stage), Some(entry_function(file, stage, Some(function), scan)?)));
    }
    let marked = scan.functions.iter().filter(|function| function.stage.is_some()).into_vec();
    let wanted = file.rules(&settings.entry_points).last();
    let has_main = scan.functions.iter().any(|function| function.name == "main");
    let by_profile = file
        .rules(&settings.profiles)
        .last()
        .and_then(|profile| StageNames::parse(profile.split('_').next()?));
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
                    StageNames::in_function_name(&function.name)
                        .is_some_and(|named| named.stage == stage.stage)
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
