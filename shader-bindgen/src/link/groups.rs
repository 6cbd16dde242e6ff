//! Which entry points form a pipeline, and which Rust module each gets.

use super::{Kind, Part, Pipeline};
use crate::{
    collections::{IntoVec, Map, PushAll, sort_by},
    config::glob,
    diagnostics::Problem,
    diagnostics::Report,
    diagnostics::code,
    model::Shader,
    model::stages::StageNames,
    names::{Case, Namespace},
};
use spirv_reflect_core::Stage;
use std::path::Path;

/// Folders and a stem, as the files spell them.
type Place = Vec<String>;
type Places = Map<Place, Vec<Part>>;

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
    entries.iter().enumerate().map(|(entry, found)| part(Some(entry), Some(found.stage))).into_vec()
}

pub(super) fn group(
    shaders: &[Shader],
    report: &mut Report,
    settings: &crate::config::Settings,
) -> Vec<Pipeline> {
    let mut places = Places::default();
    places.insert(Vec::new(), Vec::new());
    for (index, shader) in shaders.iter().enumerate() {
        parts_at(&mut places, &shader.place).append(&mut parts_of(index, shader));
    }
    add_named_pipelines(&mut places, shaders, report, settings);
    let mut places = places.into_entries();
    sort_by(&mut places, &|a, b| a.0.cmp(&b.0));
    let mut pipelines = Vec::new();
    add_tree(&places, &[], shaders, report, settings, &mut pipelines);
    pipelines
}

/// The parts at a place, which is added with the folders above it if it is new.
fn parts_at<'p>(places: &'p mut Places, place: &[String]) -> &'p mut Vec<Part> {
    for depth in 1..place.len() {
        places.get_or_insert(place[..depth].to_vec(), Vec::new());
    }
    places.get_or_insert(place.to_vec(), Vec::new())
}

/// Adds the pipelines of `tree`, which is one place and then all below it, in the module `path`.
fn add_tree(
    tree: &[(Place, Vec<Part>)],
    path: &[String],
    shaders: &[Shader],
    report: &mut Report,
    settings: &crate::config::Settings,
    pipelines: &mut Vec<Pipeline>,
) {
    let depth = path.len();
    let (mut children, mut wanted) = (Vec::new(), Vec::new());
    for child in tree[1..].chunk_by(|a, b| a.0[depth] == b.0[depth]) {
        children.push(child);
        wanted.push(settings.names.renamed(path, &child[0].0[depth], Case::Snake));
    }
    let mut modules = Namespace::reserving(
        Case::Snake,
        if depth == 0 { is_reserved_at_top } else { is_reserved },
    );
    let names = modules.take_all(&wanted);
    pipelines.append(&mut pipelines_at(path, tree[0].1.clone(), &mut modules, shaders, settings));
    for (index, child) in children.iter().enumerate() {
        add_tree(child, &below(path, &names[index]), shaders, report, settings, pipelines);
    }
}

fn below(parent: &[String], name: &str) -> Vec<String> {
    let mut path = parent.to_vec();
    path.push(name.into());
    path
}

fn is_reserved_at_top(name: &str) -> bool {
    matches!(name, "support" | "types")
}

fn is_reserved(name: &str) -> bool {
    matches!(name, "support" | "for_ash" | "for_wgpu")
        || name.strip_prefix("set").is_some_and(|index| index.parse::<u32>().is_ok())
}

fn add_named_pipelines(
    places: &mut Places,
    shaders: &[Shader],
    report: &mut Report,
    settings: &crate::config::Settings,
) {
    let same = |a: &Part, b: &Part| (a.shader, a.entry) == (b.shader, b.entry);
    let mut named = Places::default();
    for (name, files) in &settings.pipelines.named {
        let place = name.replace("::", "/").split('/').map(Into::into).into_vec();
        let parts = named.get_or_insert(place, Vec::new());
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
    for (place, parts) in named.entries() {
        let own = parts_at(places, place);
        own.retain(|old| {
            let is_replaced = parts.iter().any(|new| kind_of(new.stage) == kind_of(old.stage));
            if is_replaced
                && !named.entries().iter().any(|(_, all)| all.iter().any(|new| same(old, new)))
            {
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
        own.push_all(parts.iter().cloned());
    }
}

/// Reads `wanted` as a path from the shader directory, and failing that as a glob or a path on disk.
fn find_parts(wanted: &str, shaders: &[Shader]) -> Vec<Part> {
    for anywhere in [false, true] {
        let mut parts = parts_in_files(wanted, anywhere, shaders);
        if let (true, Some((file, entry))) = (parts.is_empty(), wanted.rsplit_once('#')) {
            parts = parts_in_files(file, anywhere, shaders);
            parts.retain(|part| part.entry_point(shaders).is_some_and(|own| own.name == entry));
        }
        if !parts.is_empty() {
            return parts;
        }
    }
    Vec::new()
}

fn parts_in_files(file: &str, anywhere: bool, shaders: &[Shader]) -> Vec<Part> {
    let root = if anywhere { "" } else { "root/" };
    let glob = format!("{root}{}", file.trim_start_matches("./"));
    let on_disk = if anywhere { Path::new(file).canonicalize().ok() } else { None };
    let mut parts = Vec::new();
    for (index, shader) in shaders.iter().enumerate() {
        let label = format!("{root}{}", shader.label);
        if glob::matches(&glob, &label)
            || glob::matches(&glob, label.trim_end_matches(".spv"))
            || glob::matches(&glob, &format!("{label}.spv"))
            || on_disk.is_some() && shader.path.canonicalize().ok() == on_disk
        {
            parts.append(&mut parts_of(index, shader));
        }
    }
    parts
}

/// The pipelines of one stem.
fn pipelines_at(
    path: &[String],
    mut parts: Vec<Part>,
    modules: &mut Namespace,
    shaders: &[Shader],
    settings: &crate::config::Settings,
) -> Vec<Pipeline> {
    sort_by(&mut parts, &|a, b| a.stage.cmp(&b.stage));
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
            wanted.push(settings.names.renamed(path, name, Case::Snake));
        }
    }

    let has_graphics = parts.iter().any(|part| kind_of(part.stage) == Kind::Graphics);
    let mut pipelines: Vec<Pipeline> = Vec::new();
    for (mut part, name) in parts.into_iter().zip(modules.take_all(&wanted)) {
        part.module = below(path, &name);
        match (kind_of(part.stage), pipelines.last_mut()) {
            (kind @ (Kind::Compute | Kind::Library), _) => {
                pipelines.push(Pipeline::new(kind, part.module.clone(), part))
            }
            (kind, Some(last)) if last.kind == kind => last.parts.push(part),
            (Kind::RayTracing, _) if has_graphics => {
                pipelines.push(Pipeline::new(
                    Kind::RayTracing,
                    below(path, &modules.take("ray_tracing")),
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
