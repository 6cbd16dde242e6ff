//! The steps of a run, in order: discover, frontend, link, plan, backend, emit, output.

use crate::{
    backend::{self, Backend},
    config::{Builder, ReportSettings, Settings},
    diagnostics::{Error, Listener, Report, Warning},
    emit::{self, AnyModule},
    files,
    frontend::{self, Profile, discover, permutations},
    interface::Recorder,
    link::{self, LinkSettings, MovedShaders},
    model::{Shader, plan::Plan},
    output::{self, Destination, Output, PrintCache},
    plan::{self, Draft, Embedding, PlanSettings},
};
use std::{collections::HashSet, env, path::Path};

/// # Running
impl Builder {
    /// Writes the Rust file, and the SPIR-V that it embeds into a folder beside it.
    /// Files that would not change are not touched.
    ///
    /// # Errors
    ///
    /// With every problem found. An earlier output then stays whole.
    pub fn generate(&self) -> Result<(), Error> {
        let settings = self.settings();
        let destination = Destination::of(&settings.output)?;
        destination.claim(&settings.input)?;
        Ok(destination.write(&build(settings, Some(&destination))?)?)
    }

    /// Writes nothing, and fails if [`generate`](Self::generate) would change the output.
    ///
    /// # Errors
    ///
    /// As `generate`, and when the output is missing or stale.
    pub fn check(&self) -> Result<(), Error> {
        let settings = self.settings();
        let destination = Destination::of(&settings.output)?;
        Ok(destination.check(&build(settings, Some(&destination))?)?)
    }

    /// Returns the Rust code, without the items that embed SPIR-V or WGSL.
    ///
    /// # Errors
    ///
    /// As [`generate`](Self::generate).
    pub fn generate_string(&self) -> Result<String, Error> {
        Ok(build(self.settings(), None)?.rust)
    }

    /// Compiles each source to a `.spv` beside it, for machines that have no compiler.
    /// Each gets a `.spv.record` with its constants, which also tells when it is stale.
    /// The modules keep their names, and are neither optimised nor given debug information.
    /// Files that an earlier call made, and that this one does not, are removed.
    ///
    /// It replaces `NAME.spv` of a source `NAME`, and any file that has its record. It leaves your
    /// own `x.spv` alone, and what [`exclude`](Self::exclude) matches. A file whose source is gone
    /// is removed only if some shader's source lies in its folder or below.
    ///
    /// # Errors
    ///
    /// When a source does not compile, its compiler is missing, a file that it did not make is in
    /// the way, or a file cannot be written.
    pub fn refresh_spirv(&self) -> Result<(), Error> {
        let mut settings = self.settings();
        let mut report = report_to(&settings.reporting);
        report.extend(settings.name_pipeline_variants());
        report.extend(settings.permuting.problems());
        report.checkpoint()?;
        settings.compiling.wgpu_version = settings.wgpu.version;
        let (files, searched) = discover::search(&settings.input, None, &mut report);
        let variants = &settings.compiling.variants;
        let files = permutations::expand(files, variants, &settings.permuting, &mut report);
        let refresh = frontend::compile_sources(
            files,
            &searched,
            &settings.input,
            &settings.compiling,
            &mut report,
        );
        report.checkpoint()?;
        // Where file names ignore case, an old name may lead to a new file, so removing comes first.
        for path in &refresh.removed {
            files::remove(path)?;
        }
        let folders: HashSet<_> = refresh.written.keys().filter_map(|path| path.parent()).collect();
        folders.into_iter().for_each(files::clear_drafts);
        for (path, bytes) in &refresh.written {
            files::replace(path, bytes)?;
        }
        Ok(())
    }
}

pub(crate) fn report_to(settings: &ReportSettings) -> Report {
    let listener = settings.listener.clone().unwrap_or_else(|| Listener::new(output::tell_cargo));
    Report::new(listener, settings.strict, settings.allowed.clone())
}

/// Is shown the draft of the plan, the modules for graphics APIs, and the warnings.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(&Plan<'_>, &[AnyModule], &[Warning]);

fn build(settings: Settings, destination: Option<&Destination>) -> Result<Output, Error> {
    let report = &mut report_to(&settings.reporting);
    build_observed(settings, destination, report, &mut |_, _, _| {})
}

pub(crate) fn build_observed(
    mut settings: Settings,
    destination: Option<&Destination>,
    report: &mut Report,
    observe: Observer<'_>,
) -> Result<Output, Error> {
    let reloads = destination.is_some() && settings.reloads();
    let recorder = reloads.then(|| Recorder::start(&mut settings)).transpose()?;
    complete(&mut settings, report);
    report.checkpoint()?;
    report.extend(settings.syntax_problems());
    if destination.is_some() {
        output::spare_bytemuck(&mut settings, &report.listener);
    }
    let settings = &settings;
    report.extend(settings.vulkan.problems());
    let backends = backend::enabled(settings, report);
    let embedded = destination.map(Destination::folder);
    let profile = destination.map_or_else(Profile::default, |_| profile(settings));
    let shaders = load(settings, embedded.as_deref(), profile, report);
    // Faults in the readable shaders are reported too, unless settings would miss the unreadable ones.
    if settings.pipelines.needs_every_shader() {
        report.checkpoint()?;
    }

    let embedding =
        destination.map(|to| Embedding { folder: to.folder_name(), checked_in: to.is_checked_in });
    let shaders: Vec<_> = shaders.iter().collect();
    let moved = MovedShaders::default();
    let (draft, api_modules) =
        design(&shaders, &moved, Scope::Whole, settings, &backends, embedding.as_ref(), report)?;
    report.extend(settings.unmatched());
    report.checkpoint()?;
    observe(&draft.plan, &api_modules, &report.warnings);
    let snapshot = recorder
        .map(|recorder| recorder.finish(profile, &draft.plan, &api_modules, &report.warnings))
        .transpose()?;
    let snapshot_path = snapshot.as_ref().zip(embedding).map(|(file, to)| to.path_of(&file.name));
    let reload = settings.reloading.is_wanted().then(|| emit::reload(snapshot_path.as_deref()));

    let mut plan = draft.finish();
    plan.embedded.extend(snapshot);
    let with_code = backends.iter().filter(|backend| backend.adds_code());
    let api_support = with_code.map(|backend| backend.support(&plan.pipelines)).collect();
    let pieces = emit::file(plan.modules, &plan.support, api_modules, api_support);
    let cache = settings.compiling.cache_folder().zip(destination);
    let mut cache =
        cache.map(|(folder, to)| PrintCache::open(&folder, to.path())).unwrap_or_default();
    let rust = output::print(reload.into_iter().chain(pieces), &mut cache);
    cache.save();
    let rust = output::move_crates(rust, &settings.code.crate_paths);
    Ok(Output { rust, embedded: plan.embedded })
}

/// Fills in what follows from other settings.
pub(crate) fn complete(settings: &mut Settings, report: &mut Report) {
    if settings.input.precompiled {
        // These are for sources, so they are not expected to match.
        settings.compiling.variants = Default::default();
        (settings.permuting.defines, settings.permuting.tool_flags) = Default::default();
    }
    settings.apply_bevy();
    report.extend(settings.name_pipeline_variants());
    report.extend(settings.permuting.problems());
    settings.compiling.is_for_bevy = settings.engine.bevy;
    settings.compiling.declarations_only |= settings.engine.bevy;
    settings.compiling.wgpu_version = settings.wgpu.version;
}

/// How many of the shaders some steps are given.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    Whole,
    #[cfg(feature = "reload")]
    Part,
}

/// The steps link, plan and backend. The last two leave their errors in the report.
pub(crate) fn design<'s>(
    shaders: &[&'s Shader],
    moved: &'s MovedShaders,
    scope: Scope,
    settings: &Settings,
    backends: &[Box<dyn Backend>],
    embedding: Option<&Embedding>,
    report: &mut Report,
) -> Result<(Draft<'s>, Vec<AnyModule>), Error> {
    let linking = LinkSettings { is_partial: scope != Scope::Whole, ..link_settings(settings) };
    let pipelines = link::link(shaders, moved, linking, report);
    for backend in backends {
        pipelines.iter().for_each(|pipeline| backend.check(pipeline, report));
    }
    report.checkpoint()?;
    let draft = plan::plan(pipelines, plan_settings(settings, embedding), report);
    let api_modules = backend::plan(backends, &draft.plan, report);
    Ok((draft, api_modules))
}

/// `embedded` is the folder of the copies that an earlier run made, which are not input.
pub(crate) fn load(
    settings: &Settings,
    embedded: Option<&Path>,
    profile: Profile,
    report: &mut Report,
) -> Vec<Shader> {
    let (files, searched) = discover::search(&settings.input, embedded, report);
    report.inputs.extend(searched);
    let variants = &settings.compiling.variants;
    let files = permutations::expand(files, variants, &settings.permuting, report);
    let shaders = frontend::load_shaders(files, &settings.compiling, profile, report);
    permutations::gather(shaders, &settings.permuting, report)
}

pub(crate) fn link_settings(settings: &Settings) -> LinkSettings<'_> {
    LinkSettings {
        pipelines: &settings.pipelines,
        vulkan: &settings.vulkan,
        names: &settings.names,
        apis: settings.chosen_apis(),
        code: &settings.code,
        keeps_unused: settings.compiling.keep_unused,
        target: settings.compiling.target_env,
        is_for_browsers: settings.wgpu.limits.is_some()
            && !settings.apis.ash
            && !settings.apis.sdl3,
        is_partial: false,
    }
}

pub(crate) fn plan_settings<'a>(
    settings: &'a Settings,
    embedding: Option<&'a Embedding>,
) -> PlanSettings<'a> {
    PlanSettings {
        names: &settings.names,
        code: &settings.code,
        engine: &settings.engine,
        embedding,
        apis: settings.chosen_apis(),
        names_pipelines: settings.reloading.is_wanted(),
    }
}

/// Only SPIR-V that is embedded in `$OUT_DIR` follows the cargo profile.
fn profile(settings: &Settings) -> Profile {
    let in_cargo = |variable, off: &[&str]| {
        settings.output.path.is_none()
            && env::var(variable).is_ok_and(|value| !off.contains(&&*value))
    };
    let wants_debug_info = in_cargo("DEBUG", &["false", "0", "none"]);
    let optimize = settings.compiling.optimize.unwrap_or(in_cargo("OPT_LEVEL", &["0"]));
    Profile {
        optimize,
        // Cargo says `DEBUG=true` for line tables too, and a release must not ship its sources.
        source_text: !optimize || settings.compiling.debug_info == Some(true),
        debug_info: settings.compiling.debug_info.unwrap_or(wants_debug_info),
    }
}
