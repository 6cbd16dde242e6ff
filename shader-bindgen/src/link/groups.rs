//! Which entry points form a pipeline, and the path that settings and generated code know it by.

use super::{LinkSettings, ray_tracing, similar_stems};
use crate::{
    config::{NameSettings, glob},
    diagnostics::{Problem, Report, code},
    model::{
        ModulePath, Shader,
        pipeline::{Grouping, Pipeline, PipelineKind, PipelineStage},
        stages::StageNames,
    },
    names::{Case, Namespace},
};
use spirv_reflect_core::{EntryPoint, Stage};
use std::{
    collections::{BTreeMap, HashSet},
    path::Path,
    ptr,
};

/// A folder or a stem, with its names as the files spell them.
#[derive(Default)]
struct Place<'s> {
    stages: Vec<PipelineStage<'s>>,
    headers: Vec<&'s Shader>,
    children: BTreeMap<String, Place<'s>>,
    /// The kinds of its pipelines that the user has named.
    chosen: Vec<PipelineKind>,
}

impl Place<'_> {
    fn below(&mut self, path: &[String]) -> &mut Self {
        path.iter().fold(self, |place, name| place.children.entry(name.clone()).or_default())
    }
}

pub(super) fn group<'s>(
    shaders: &[&'s Shader],
    settings: LinkSettings<'_>,
    report: &mut Report,
) -> Vec<Pipeline<'s>> {
    let mut top = Place::default();
    let mut stems = StagesByPath::new();
    for &shader in shaders.iter().filter(|shader| shader.only_in.is_none()) {
        let stages = stages_of(shader);
        // A file of one entry point pairs with others by its name.
        let follows_rust_modules = stages.len() > 1 && !is_one_pipeline_across_modules(&stages);
        for stage in stages {
            let path = if follows_rust_modules { rust_module(&stage) } else { Vec::new() };
            stems.entry([&shader.place[..], &path].concat()).or_default().push(stage);
        }
        if shader.types.is_header {
            top.below(&shader.place).headers.push(shader);
        }
    }
    let mut named = named_pipelines(shaders, settings, report);
    lend_vertex_stages(&stems, &mut named, shaders, settings, report);
    for (path, stages) in stems {
        top.below(&path).stages = stages;
    }
    add_named_pipelines(&mut top, &named, report);
    let listed: HashSet<_> = named.values().flatten().map(identity).collect();
    let is_listed = |stage: &PipelineStage<'_>| listed.contains(&identity(stage));
    let pipelines = pipelines_below(top, &ModulePath::default(), settings.names, &is_listed);
    similar_stems::warn(&pipelines, report);
    pipelines
}

/// `sky` for rust-gpu's `sky::main_vs`, and for `sky::vertex::main`.
fn rust_module(stage: &PipelineStage<'_>) -> Vec<String> {
    let path = stage.entry.and_then(|entry| entry.name.rsplit_once("::")).map(|(path, _)| path);
    let mut path: Vec<String> =
        path.iter().flat_map(|path| path.split("::")).map(Into::into).collect();
    let named = path.last().and_then(|last| StageNames::parse(last));
    let is_main = stage.entry.is_some_and(|entry| entry.name.ends_with("::main"));
    if is_main && named.is_some_and(|named| Some(named.stage) == stage.stage()) {
        path.pop();
    }
    path
}

/// Whether a file has one graphics stage of each kind, which its Rust modules would tear apart.
fn is_one_pipeline_across_modules(stages: &[PipelineStage<'_>]) -> bool {
    let graphics = || stages.iter().filter(|stage| kind_of(stage) == PipelineKind::Graphics);
    let kinds: HashSet<_> = graphics().map(PipelineStage::stage).collect();
    let modules: HashSet<_> = graphics().map(rust_module).collect();
    modules.len() > 1 && kinds.len() == graphics().count()
}

fn stages_of(shader: &Shader) -> Vec<PipelineStage<'_>> {
    let stage = |entry| PipelineStage { shader, entry, module: ModulePath::default() };
    match shader.module.entry_points() {
        _ if shader.types.is_header => Vec::new(),
        [] => vec![stage(None)],
        entries => entries.iter().map(Some).map(stage).collect(),
    }
}

fn kind_of(stage: &PipelineStage<'_>) -> PipelineKind {
    match stage.stage().map(|stage| (stage, StageNames::of(stage))) {
        None => PipelineKind::Library,
        Some((Stage::Compute, _) | (_, None)) => PipelineKind::Compute,
        Some((_, Some(names))) if names.is_ray_tracing() => PipelineKind::RayTracing,
        Some(_) => PipelineKind::Graphics,
    }
}

fn identity(stage: &PipelineStage<'_>) -> (*const Shader, Option<*const EntryPoint<'static>>) {
    (stage.shader, stage.entry.map(ptr::from_ref))
}

fn is_same(a: &PipelineStage<'_>, b: &PipelineStage<'_>) -> bool {
    identity(a) == identity(b)
}

type StagesByPath<'s> = BTreeMap<Vec<String>, Vec<PipelineStage<'s>>>;

fn named_pipelines<'s>(
    shaders: &[&'s Shader],
    settings: LinkSettings<'_>,
    report: &mut Report,
) -> StagesByPath<'s> {
    let mut named = StagesByPath::new();
    for (name, files) in &settings.pipelines.named {
        if settings.is_partial && files.iter().any(|file| find_stages(file, shaders).is_empty()) {
            continue;
        }
        let place = name.replace("::", "/").split('/').map(Into::into).collect();
        let stages = named.entry(place).or_default();
        for wanted in files {
            let found = super::permutations::compiled_for(name, find_stages(wanted, shaders));
            if found.is_empty() {
                let message =
                    format!("the pipeline {} names {wanted:?}, which matches nothing", code(name));
                let help = "give a shader's path from the shader directory, such as \
                            \"post/blur.frag\", or \"file#entry\"";
                report.error(Problem::in_settings(message, help));
            }
            for stage in found {
                if !stages.iter().any(|known| is_same(known, &stage)) {
                    stages.push(stage);
                }
            }
        }
    }
    named
}

/// Applies `vertex_for`. A stem that gets a vertex stage becomes a named pipeline.
fn lend_vertex_stages<'s>(
    stems: &StagesByPath<'s>,
    named: &mut StagesByPath<'s>,
    shaders: &[&'s Shader],
    settings: LinkSettings<'_>,
    report: &mut Report,
) {
    let is_graphics = |stage: &&PipelineStage<'_>| kind_of(stage) == PipelineKind::Graphics;
    let rules: Vec<_> = settings.pipelines.vertex_stages.iter().collect();
    for rule in rules.into_iter().rev() {
        let mut matching = stages_in_files(&rule.key, true, shaders);
        matching.retain(|stage| stage.stage() == Some(Stage::Fragment));
        if matching.is_empty() {
            continue;
        }
        let vertex = match only_vertex_stage(rule.matched(), shaders) {
            Ok(vertex) => vertex,
            Err(_) if settings.is_partial => continue,
            Err(problem) => return report.error(problem),
        };
        let lacks_vertex = |stages: &[PipelineStage<'_>], fragments: &HashSet<_>| {
            stages.iter().any(|stage| fragments.contains(&identity(stage)))
                && !stages.iter().any(|it| matches!(it.stage(), Some(Stage::Vertex | Stage::Mesh)))
        };
        let fragments: HashSet<_> = matching.iter().map(identity).collect();
        let unlisted = &fragments - &named.values().flatten().map(identity).collect();
        for (path, stages) in stems.iter().filter(|(_, stages)| lacks_vertex(stages, &unlisted)) {
            let listed = named.entry(path.clone()).or_default();
            if !listed.iter().any(|stage| is_graphics(&stage)) {
                listed.extend(stages.iter().filter(is_graphics).cloned());
            }
        }
        for stages in named.values_mut().filter(|stages| lacks_vertex(stages, &fragments)) {
            stages.push(vertex.clone());
        }
    }
}

fn only_vertex_stage<'s>(file: &str, shaders: &[&'s Shader]) -> Result<PipelineStage<'s>, Problem> {
    let mut found = find_stages(file, shaders);
    found.retain(|stage| stage.stage() == Some(Stage::Vertex) && stage.shader.only_in.is_none());
    let fault = match &found[..] {
        [only] => return Ok(only.clone()),
        [] => "no vertex stage",
        _ => "several vertex stages",
    };
    let help = "give one vertex shader's path from the shader directory, such as \
                \"post/fullscreen.vert\", or \"file#entry\"";
    Err(Problem::in_settings(format!("`vertex_for` names {file:?}, which matches {fault}"), help))
}

/// A named pipeline takes the place of its stem's own, unless a shader would be lost.
fn add_named_pipelines<'s>(top: &mut Place<'s>, named: &StagesByPath<'s>, report: &mut Report) {
    for (path, stages) in named {
        let Place { stages: present, chosen, .. } = top.below(path);
        chosen.extend(stages.iter().map(kind_of));
        let is_replaced =
            |old: &PipelineStage<'_>| stages.iter().any(|new| kind_of(new) == kind_of(old));
        for old in present.iter().filter(|old| is_replaced(old)) {
            if !named.values().flatten().any(|new| is_same(old, new)) {
                let message =
                    format!("the pipeline {} takes this shader's module", code(&path.join("::")));
                let help = "add the shader to a pipeline, or choose another name";
                report.error(Problem::new(&old.shader.path, message, help));
            }
        }
        present.retain(|old| !is_replaced(old));
        present.extend(stages.iter().cloned());
    }
}

/// Reads `wanted` as a path from the shader directory, and failing that as a glob or a path on disk.
fn find_stages<'s>(wanted: &str, shaders: &[&'s Shader]) -> Vec<PipelineStage<'s>> {
    for anywhere in [false, true] {
        let mut stages = stages_in_files(wanted, anywhere, shaders);
        if let (true, Some((file, entry))) = (stages.is_empty(), wanted.rsplit_once('#')) {
            stages = stages_in_files(file, anywhere, shaders);
            stages.retain(|stage| {
                stage.entry.is_some_and(|other| other.name == entry)
                    || stage.shader.types.entry_instance.as_deref() == Some(entry)
            });
        }
        if !stages.is_empty() {
            return stages;
        }
    }
    Vec::new()
}

fn stages_in_files<'s>(
    file: &str,
    anywhere: bool,
    shaders: &[&'s Shader],
) -> Vec<PipelineStage<'s>> {
    let root = if anywhere { "" } else { "root/" };
    let glob = format!("{root}{}", file.trim_start_matches("./"));
    let on_disk = if anywhere { Path::new(file).canonicalize().ok() } else { None };
    let is_wanted = |shader: &&Shader| {
        let label = format!("{root}{}", shader.label);
        glob::matches(&glob, &label)
            || glob::matches(&glob, label.trim_end_matches(".spv"))
            || glob::matches(&glob, &format!("{label}.spv"))
            || on_disk.is_some() && shader.path.canonicalize().ok() == on_disk
    };
    shaders.iter().copied().filter(is_wanted).flat_map(stages_of).collect()
}

/// The pipelines of a place, which gets the module `path`, and of all below it.
fn pipelines_below<'s>(
    place: Place<'s>,
    path: &ModulePath,
    names: &NameSettings,
    is_listed: &dyn Fn(&PipelineStage<'_>) -> bool,
) -> Vec<Pipeline<'s>> {
    let mut modules = Namespace::of_modules(path.is_empty());
    let wanted: Vec<_> =
        place.children.keys().map(|name| names.renamed(path, name, Case::Snake)).collect();
    let child_names = modules.take_all(&wanted);
    let mut pipelines = pipelines_at(path, place.stages, &mut modules, names);
    for pipeline in pipelines.iter_mut().filter(|pipeline| place.chosen.contains(&pipeline.kind)) {
        pipeline.grouping = Grouping::Chosen;
    }
    // A stem gives way to the pipelines that have taken all its stages.
    pipelines.retain(|pipeline| {
        pipeline.grouping == Grouping::Chosen || !pipeline.stages.iter().all(is_listed)
    });
    let home = pipelines
        .first()
        .filter(|only| only.is_reexported)
        .map_or(path, |only| &only.module)
        .clone();
    pipelines.extend(place.headers.into_iter().map(|shader| {
        let stage = PipelineStage { shader, entry: None, module: home.clone() };
        Pipeline::new(PipelineKind::Header, home.clone(), stage)
    }));
    for (child, name) in place.children.into_values().zip(child_names) {
        // The shared structs' module can hold a header's items too.
        let is_header = child.stages.is_empty() && child.children.is_empty();
        let name =
            if is_header && path.is_empty() && name == "types_" { "types".into() } else { name };
        pipelines.extend(pipelines_below(child, &path.child(name), names, is_listed));
    }
    pipelines
}

/// The pipelines of one stem.
fn pipelines_at<'s>(
    path: &ModulePath,
    mut stages: Vec<PipelineStage<'s>>,
    modules: &mut Namespace,
    names: &NameSettings,
) -> Vec<Pipeline<'s>> {
    if let [PipelineStage { shader, .. }] = stages[..] {
        if shader.is_declarations_only {
            let stage = PipelineStage { shader, entry: None, module: path.clone() };
            return vec![Pipeline::new(PipelineKind::Library, path.clone(), stage)];
        }
    }
    stages.sort_by_key(PipelineStage::stage);
    let wanted = stage_names(&stages, path.name());
    let wanted: Vec<_> = wanted.iter().map(|name| names.renamed(path, name, Case::Snake)).collect();

    let has_graphics = stages.iter().any(|stage| kind_of(stage) == PipelineKind::Graphics);
    let mut pipelines: Vec<Pipeline<'s>> = Vec::new();
    for (mut stage, name) in stages.into_iter().zip(modules.take_all(&wanted)) {
        stage.module = path.child(name);
        let kind = kind_of(&stage);
        let module = match (kind, pipelines.last_mut()) {
            (PipelineKind::Compute | PipelineKind::Library, _) => stage.module.clone(),
            (_, Some(last)) if last.kind == kind => {
                last.stages.push(stage);
                continue;
            }
            (PipelineKind::RayTracing, _) if has_graphics => {
                path.child(modules.take("ray_tracing"))
            }
            _ => path.clone(),
        };
        pipelines.push(Pipeline::new(kind, module, stage));
    }
    if let [only] = &mut pipelines[..] {
        only.is_reexported = only.module != *path;
    }
    pipelines
}

/// What to call the modules of some stages, which are sorted by kind, inside the module `parent`.
fn stage_names(stages: &[PipelineStage<'_>], parent: &str) -> Vec<String> {
    let is_ray_tracing = |stage: &&PipelineStage<'_>| kind_of(stage) == PipelineKind::RayTracing;
    let ray_stages: Vec<_> = stages.iter().filter(is_ray_tracing).cloned().collect();
    let mut ray_names = ray_tracing::stage_names(&ray_stages, parent).into_iter();
    let mut names = Vec::new();
    for same_kind in stages.chunk_by(|a, b| a.stage() == b.stage()) {
        for stage in same_kind {
            let ray_name = if is_ray_tracing(&stage) { ray_names.next() } else { None };
            names.push(ray_name.unwrap_or_else(|| module_name(stage, same_kind.len() > 1).into()));
        }
    }
    names
}

fn module_name<'s>(stage: &PipelineStage<'s>, is_one_of_several: bool) -> &'s str {
    let instance = stage.shader.types.entry_instance.as_deref();
    match stage.entry {
        None => "library",
        Some(_) if is_one_of_several && instance.is_some() => instance.unwrap_or_default(),
        Some(entry) if is_one_of_several && entry.name != "main" => &entry.name,
        Some(entry) => StageNames::of(entry.stage).map_or(entry.stage.name(), |names| names.suffix),
    }
}
