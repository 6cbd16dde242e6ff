//! Which entry points form a pipeline, and which Rust module each gets.

use super::{Kind, Part, Pipeline};
use crate::{
    compile::Shader,
    discover::glob,
    error::Problem,
    names::{Case, Namespace},
    report::Report,
    stages::StageNames,
    text::code,
};
use spirv_reflect_core::Stage;
use std::{collections::BTreeMap, path::Path};

type Place = Vec<String>;

fn kind_of(stage: Option<Stage>) -> Kind {
    match stage.map(|stage| (stage, StageNames::of(stage))) {
        None => Kind::Library,
        Some((Stage::Compute, _) | (_, None)) => Kind::Compute,
        Some((_, Some(names))) if names.is_ray_tracing() => Kind::RayTracing,
        Some(_) => Kind::Graphics,
    }
}

fn parts_of(index: usize, shader: &Shader) -> Vec<Part> {
    let part = |entry, stage| Part { shader: index, entry, stage, module: Vec::new() };
    let entries = shader.module.entry_points();
    if entries.is_empty() {
        return vec![part(None, None)];
    }
    entries.iter().enumerate().map(|(entry, found)| part(Some(entry), Some(found.stage))).collect()
}

pub(super) fn group(shaders: &[Shader], report: &mut Report<'_>) -> Vec<Pipeline> {
    let mut places: BTreeMap<Place, Vec<Part>> = BTreeMap::new();
    for (index, shader) in shaders.iter().enumerate() {
        places.entry(shader.place.clone()).or_default().extend(parts_of(index, shader));
    }
    add_named_pipelines(&mut places, shaders, report);
    for place in places.keys().cloned().collect::<Vec<_>>() {
        for depth in 1..place.len() {
            places.entry(place[..depth].to_vec()).or_default();
        }
    }

    let mut children: BTreeMap<Place, Vec<String>> = BTreeMap::new();
    for (name, parent) in places.keys().filter_map(|place| place.split_last()) {
        children.entry(parent.to_vec()).or_default().push(name.clone());
    }
    // Parents come before their children, so each finds its own Rust path here.
    let mut paths: BTreeMap<Place, Vec<String>> = BTreeMap::new();
    let mut pipelines = Vec::new();
    for (place, parts) in [(Vec::new(), Vec::new())].into_iter().chain(places) {
        let path = paths.remove(&place).unwrap_or_default();
        let mut modules = Namespace::reserving(
            Case::Snake,
            if path.is_empty() { is_reserved_at_top } else { is_reserved },
        );
        let own = children.remove(&place).unwrap_or_default();
        let wanted: Vec<&str> =
            own.iter().map(|name| report.renamed(&path, name, Case::Snake)).collect();
        for (name, rust) in own.iter().zip(modules.take_all(&wanted)) {
            paths.insert(
                [&place[..], std::slice::from_ref(name)].concat(),
                [&path[..], &[rust]].concat(),
            );
        }
        pipelines.extend(pipelines_at(&path, parts, &mut modules, shaders, report));
    }
    pipelines
}

fn is_reserved_at_top(name: &str) -> bool {
    matches!(name, "support" | "types")
}

fn is_reserved(name: &str) -> bool {
    matches!(name, "support" | "for_ash" | "for_wgpu")
        || name.strip_prefix("set").is_some_and(|index| index.parse::<u32>().is_ok())
}

fn add_named_pipelines(
    places: &mut BTreeMap<Place, Vec<Part>>,
    shaders: &[Shader],
    report: &mut Report<'_>,
) {
    let same = |a: &Part, b: &Part| (a.shader, a.entry) == (b.shader, b.entry);
    let mut named: BTreeMap<Place, Vec<Part>> = BTreeMap::new();
    for (name, files) in &report.settings.pipelines {
        let parts =
            named.entry(name.replace("::", "/").split('/').map(Into::into).collect()).or_default();
        for wanted in files {
            let found = find_parts(wanted, shaders);
            if found.is_empty() {
                let help = "give a shader's path from the shader directory, such as \
                            \"post/blur.frag\", or \"file#entry\"";
                report.error(Problem::in_settings(
                    format!("the pipeline {} names {wanted:?}, which matches nothing", code(name)),
                    help,
                ));
            }
            for part in found {
                if !parts.iter().any(|known| same(known, &part)) {
                    parts.push(part);
                }
            }
        }
    }
    // A named pipeline takes the place of its stem's own, unless a shader would be lost.
    for (place, parts) in &named {
        let own = places.entry(place.clone()).or_default();
        own.retain(|old| {
            let is_replaced = parts.iter().any(|new| kind_of(new.stage) == kind_of(old.stage));
            if is_replaced && !named.values().flatten().any(|new| same(old, new)) {
                let message =
                    format!("the pipeline {} takes this shader's module", code(&place.join("::")));
                report.error(Problem::new(
                    &shaders[old.shader].path,
                    message,
                    "add the shader to a pipeline, or choose another name",
                ));
            }
            !is_replaced
        });
        own.extend(parts.iter().cloned());
    }
}

fn find_parts(wanted: &str, shaders: &[Shader]) -> Vec<Part> {
    let search = |file: &str, entry: Option<&str>, anywhere: bool| -> Vec<Part> {
        let rooted = format!("root/{}", file.trim_start_matches("./"));
        let is_wanted = |shader: &Shader| {
            let labels = [
                &*shader.label,
                shader.label.trim_end_matches(".spv"),
                &format!("{}.spv", shader.label),
            ];
            labels.iter().any(|label| {
                if anywhere {
                    glob::matches(file, label)
                } else {
                    glob::matches(&rooted, &format!("root/{label}"))
                }
            }) || anywhere
                && Path::new(file)
                    .canonicalize()
                    .is_ok_and(|path| shader.path.canonicalize().is_ok_and(|own| own == path))
        };
        let matching = shaders.iter().enumerate().filter(|(_, shader)| is_wanted(shader));
        let parts = matching.flat_map(|(index, shader)| parts_of(index, shader));
        parts
            .filter(|part| {
                entry.is_none_or(|name| {
                    part.entry_point(shaders).is_some_and(|own| own.name == name)
                })
            })
            .collect()
    };
    let readings =
        [Some((wanted, None)), wanted.rsplit_once('#').map(|(file, entry)| (file, Some(entry)))];
    let attempts = [false, true]
        .into_iter()
        .flat_map(|anywhere| readings.iter().flatten().map(move |reading| (*reading, anywhere)));
    attempts
        .map(|((file, entry), anywhere)| search(file, entry, anywhere))
        .find(|parts| !parts.is_empty())
        .unwrap_or_default()
}

/// The pipelines of one stem.
fn pipelines_at(
    path: &[String],
    mut parts: Vec<Part>,
    modules: &mut Namespace,
    shaders: &[Shader],
    report: &mut Report<'_>,
) -> Vec<Pipeline> {
    parts.sort_by_key(|part| part.stage);
    let mut wanted = Vec::new();
    for same_stage in parts.chunk_by(|a, b| a.stage == b.stage) {
        for part in same_stage {
            let name = match (part.stage, part.entry_point(shaders)) {
                (_, Some(entry)) if same_stage.len() > 1 && entry.name != "main" => &*entry.name,
                (Some(stage), _) => {
                    StageNames::of(stage).map_or(stage.name(), |names| names.suffix)
                }
                (None, _) => "library",
            };
            wanted.push(report.renamed(path, name, Case::Snake));
        }
    }
    let below = |parent: &[String], name: String| [parent, &[name]].concat();
    let has_graphics = parts.iter().any(|part| kind_of(part.stage) == Kind::Graphics);
    let mut pipelines: Vec<Pipeline> = Vec::new();
    for (mut part, name) in parts.into_iter().zip(modules.take_all(&wanted)) {
        part.module = below(path, name);
        match (kind_of(part.stage), pipelines.last_mut()) {
            (kind @ (Kind::Compute | Kind::Library), _) => {
                pipelines.push(Pipeline::new(kind, part.module.clone(), part))
            }
            (kind, Some(last)) if last.kind == kind => last.parts.push(part),
            (Kind::RayTracing, _) if has_graphics => {
                pipelines.push(Pipeline::new(
                    Kind::RayTracing,
                    below(path, modules.take("ray_tracing")),
                    part,
                ));
            }
            (kind, _) => pipelines.push(Pipeline::new(kind, path.to_vec(), part)),
        }
    }
    if let [only] = &mut pipelines[..] {
        only.is_reexported = only.module != path;
    }
    pipelines
}
