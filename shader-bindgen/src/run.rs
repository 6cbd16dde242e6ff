//! The steps of a run, in order: discover, compile, link, plan, emit, write.

use crate::{
    Error, compile,
    compile::Profile,
    discover, emit, link, plan,
    plan::Embedding,
    report::Report,
    rust_syntax,
    settings::Settings,
    write::{self, Destination, Output},
};
use std::env;

pub(crate) fn generate(settings: &Settings) -> Result<(), Error> {
    let destination = Destination::of(settings)?;
    Ok(destination.write(&build(settings, Some(&destination))?)?)
}

pub(crate) fn check(settings: &Settings) -> Result<(), Error> {
    let destination = Destination::of(settings)?;
    Ok(destination.check(&build(settings, Some(&destination))?)?)
}

pub(crate) fn generate_string(settings: &Settings) -> Result<String, Error> {
    Ok(build(settings, None)?.rust)
}

pub(crate) fn refresh_spirv(settings: &Settings) -> Result<(), Error> {
    let mut report = Report::new(settings);
    let files = discover::find_files(&mut report, None);
    let compiled = compile::compile_sources(files, &mut report);
    report.checkpoint()?;
    for (path, spirv) in compiled {
        write::replace(&path, &spirv)?;
    }
    Ok(())
}

fn build(settings: &Settings, destination: Option<&Destination>) -> Result<Output, Error> {
    let mut report = Report::new(settings);
    rust_syntax::check_settings(&mut report);
    let files = discover::find_files(&mut report, destination);
    let shaders = compile::load_shaders(files, profile(settings, destination), &mut report);
    // Faults in the readable shaders are reported too, unless settings would miss the unreadable ones.
    if !settings.pipelines.is_empty() || !settings.shared_layouts.is_empty() {
        report.checkpoint()?;
    }

    let linked = link::link(&shaders, &mut report);
    report.checkpoint()?;

    let embedding = destination
        .map(|to| Embedding { folder: to.folder_name(), checked_in: settings.output.is_some() });
    let plan = plan::plan(linked, &shaders, embedding.as_ref(), &mut report);
    report.reject_unmatched();
    report.checkpoint()?;

    let rust = emit::emit(&plan, settings);
    Ok(Output { rust, embedded: plan.embedded })
}

/// Only SPIR-V that is embedded in `$OUT_DIR` follows the cargo profile.
fn profile(settings: &Settings, destination: Option<&Destination>) -> Profile {
    let follows_cargo = settings.output.is_none();
    let enabled = |setting: Option<bool>, variable, off: &[&str]| {
        let in_cargo =
            || follows_cargo && env::var(variable).is_ok_and(|value| !off.contains(&&*value));
        destination.is_some() && setting.unwrap_or_else(in_cargo)
    };
    Profile {
        optimize: enabled(settings.optimize, "OPT_LEVEL", &["0"]),
        // wgpu's SPIR-V reader refuses the line information that glslang writes.
        debug_info: enabled(
            settings.debug_info.or(settings.wgpu.then_some(false)),
            "DEBUG",
            &["false", "0", "none"],
        ),
    }
}
