//! From files to reflected shaders.

mod arguments;
mod cache;
mod entries;
mod invoke;
mod jobs;
mod messages;
mod parallel;
mod scanner;
mod scratch;
mod session;
mod shader;
mod spirv_file;
mod stored;
mod tools;
#[cfg(feature = "wgsl")]
mod wgsl;

use crate::{
    collections::{IntoVec, sort_by},
    config::CompileSettings,
    diagnostics::Problem,
    diagnostics::Report,
    discover::File,
    model::Shader,
};
use parallel::parallel;
use session::Session;
use std::path::PathBuf;

/// How the embedded SPIR-V is built.
#[derive(Clone, Copy, Default)]
pub(crate) struct Profile {
    pub optimize: bool,
    pub debug_info: bool,
}

/// Every shader, in the order of its label.
pub(crate) fn load_shaders(
    files: Vec<File>,
    settings: &CompileSettings,
    profile: Profile,
    report: &mut Report,
) -> Vec<Shader> {
    let first_source = files.first().map(|file| file.path.clone());
    let (jobs, modules) = jobs::plan_jobs(files, settings, report);
    if let (Some(path), true) = (first_source, jobs.is_empty() && modules.is_empty()) {
        report.error(Problem::new(
            &path,
            "no shaders found: a source without a stage counts as an include",
            jobs::NAME_THE_STAGE,
        ));
    }
    let mut shaders = Session::new(settings, profile, true, report.listener.clone())
        .run(&jobs, report)
        .into_iter()
        .flatten()
        .into_vec();
    let read = |index: usize| {
        Shader::new(&modules[index], spirv_file::read(&modules[index].path)?, None, settings)
    };
    for result in parallel(modules.len(), &read) {
        match result {
            Ok(shader) => shaders.push(shader),
            Err(problem) => report.error(problem),
        }
    }
    sort_by(&mut shaders, &|a, b| a.label.cmp(&b.label));
    shaders
}

/// Each source's plain SPIR-V, and the path beside the source where it belongs.
pub(crate) fn compile_sources(
    files: Vec<File>,
    settings: &CompileSettings,
    report: &mut Report,
) -> Vec<(PathBuf, Vec<u8>)> {
    // The files on disk keep the source's own defaults.
    let mut settings = settings.clone();
    settings.specializations = Default::default();
    let (jobs, _) = jobs::plan_jobs(files, &settings, report);
    let shaders = Session::new(&settings, Profile::default(), false, report.listener.clone())
        .run(&jobs, report);
    jobs.into_iter()
        .zip(shaders)
        .filter_map(|(job, shader)| Some((job.spirv_path, shader?.spirv?)))
        .into_vec()
}
