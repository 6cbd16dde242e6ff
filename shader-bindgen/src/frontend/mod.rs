//! From files to reflected shaders.

mod compile;
mod dialect;
mod job;
mod jobs;
mod languages;
mod load;
mod messages;
mod scanner;
mod shader;
mod spirv_file;
mod stored;

pub(crate) use job::Profile;

use crate::{
    config::CompileSettings,
    diagnostics::Report,
    model::{File, Shader},
    toolchain::parallel_map,
};
use std::path::PathBuf;

/// Every shader, in the order of its label.
pub(crate) fn load_shaders(
    files: Vec<File>,
    settings: &CompileSettings,
    profile: Profile,
    report: &mut Report,
) -> Vec<Shader> {
    let (jobs, modules) = jobs::plan_jobs(&files, settings, report);
    if jobs.is_empty() && modules.is_empty() {
        report.extend(files.first().map(|file| jobs::nothing_to_compile(&file.path)));
    }
    let compiled = load::load_all(&jobs, settings, profile, true, report);
    let read = |file: &File| Shader::new(file, spirv_file::read(&file.path)?, None, settings);
    let read = parallel_map(&modules, read).into_iter().map(|shader| report.ok(shader));
    let mut shaders: Vec<_> = compiled.into_iter().chain(read).flatten().collect();
    shaders.sort_by(|a, b| a.label.cmp(&b.label));
    shaders
}

/// Each source's plain SPIR-V, and the path beside the source where it belongs.
pub(crate) fn compile_sources(
    files: Vec<File>,
    settings: &CompileSettings,
    report: &mut Report,
) -> Vec<(PathBuf, Vec<u8>)> {
    // The files on disk keep the source's own defaults.
    let settings = CompileSettings { specializations: Default::default(), ..settings.clone() };
    let (jobs, _) = jobs::plan_jobs(&files, &settings, report);
    let shaders = load::load_all(&jobs, &settings, Profile::default(), false, report);
    let stored = |(job, shader): (job::Job, Option<Shader>)| Some((job.spirv_path, shader?.spirv?));
    jobs.into_iter().zip(shaders).filter_map(stored).collect()
}
