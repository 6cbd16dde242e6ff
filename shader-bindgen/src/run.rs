//! The steps of a run, in order: discover, frontend, link, plan, emit, output.

use crate::{
    config::{Builder, ReportSettings, Settings},
    diagnostics::{Error, Listener, Report},
    discover, emit,
    frontend::{self, Profile},
    link,
    output::{self, Destination, Output},
    plan::{self, Embedding},
};
use std::env;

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
    /// The files keep their names, and are neither optimised nor given debug information.
    ///
    /// # Errors
    ///
    /// When a source does not compile, its compiler is missing, or a file cannot be written.
    pub fn refresh_spirv(&self) -> Result<(), Error> {
        let settings = self.settings();
        let mut report = report_to(&settings.reporting);
        let files = discover::find_files(&settings.input, None, &mut report);
        let compiled = frontend::compile_sources(files, &settings.compiling, &mut report);
        report.checkpoint()?;
        for (path, spirv) in compiled {
            output::replace(&path, &spirv)?;
        }
        Ok(())
    }
}

fn report_to(settings: &ReportSettings) -> Report {
    let listener = settings.listener.clone().unwrap_or_else(|| Listener::new(output::tell_cargo));
    Report::new(listener, settings.strict, settings.allowed.clone())
}

fn build(mut settings: Settings, destination: Option<&Destination>) -> Result<Output, Error> {
    if settings.input.precompiled {
        // Variants are of sources, so they are not expected to match.
        settings.compiling.variants = Default::default();
    }
    let (settings, report) = (&settings, &mut report_to(&settings.reporting));
    report.extend(settings.syntax_problems());
    let embedded = destination.map(Destination::folder);
    let files = discover::find_files(&settings.input, embedded.as_deref(), report);
    let profile = profile(settings, destination);
    let shaders = frontend::load_shaders(files, &settings.compiling, profile, report);
    // Faults in the readable shaders are reported too, unless settings would miss the unreadable ones.
    if !settings.pipelines.named.is_empty() || !settings.pipelines.shared_layouts.is_empty() {
        report.checkpoint()?;
    }

    let linked = link::link(&shaders, report, settings);
    report.checkpoint()?;

    let checked_in = settings.output.path.is_some();
    let embedding = destination.map(|to| Embedding { folder: to.folder_name(), checked_in });
    let plan = plan::plan(linked, &shaders, embedding.as_ref(), report, settings);
    report.extend(settings.unmatched());
    report.checkpoint()?;

    let rust = emit::emit(&plan, settings);
    Ok(Output { rust, embedded: plan.embedded })
}

/// Only SPIR-V that is embedded in `$OUT_DIR` follows the cargo profile.
fn profile(settings: &Settings, destination: Option<&Destination>) -> Profile {
    let follows_cargo = settings.output.path.is_none();
    let enabled = |setting: Option<bool>, variable, off: &[&str]| {
        let in_cargo =
            || follows_cargo && env::var(variable).is_ok_and(|value| !off.contains(&&*value));
        destination.is_some() && setting.unwrap_or_else(in_cargo)
    };
    Profile {
        optimize: enabled(settings.compiling.optimize, "OPT_LEVEL", &["0"]),
        // wgpu's SPIR-V reader refuses the line information that glslang writes.
        debug_info: enabled(
            settings.compiling.debug_info.or(settings.apis.wgpu.then_some(false)),
            "DEBUG",
            &["false", "0", "none"],
        ),
    }
}
