//! From a job to its shader: compiling it, or falling back to the `.spv` beside its source.

use super::{
    compile::Compilation,
    job::{Job, Profile},
    spirv_file,
};
use crate::{
    config::CompileSettings,
    diagnostics::{Event, Problem, Report, Warning, WarningKind},
    model::{Declarations, Shader},
    toolchain::{Toolchain, parallel_map},
};
use spirv_reflect_core::{Change, Module, diff, reflect};
use std::{
    collections::HashSet,
    mem,
    path::PathBuf,
    sync::atomic::{AtomicUsize, Ordering},
};

/// Each job's shader, or `None` once its problem is reported. `reads_spirv` says whether the
/// `.spv` beside a source is checked against it and may stand in for it.
pub(super) fn load_all(
    jobs: &[Job],
    settings: &CompileSettings,
    profile: Profile,
    reads_spirv: bool,
    report: &mut Report,
) -> Vec<Option<Shader>> {
    let (listener, done) = (report.listener.clone(), AtomicUsize::new(0));
    let toolchain = &Toolchain::new(&settings.tools, listener.clone());
    let results = parallel_map(jobs, |job| {
        let (warnings, includes) = Default::default();
        let mut loader =
            Loader { job, settings, profile, reads_spirv, toolchain, warnings, includes };
        let shader = loader.shader();
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        listener.tell(Event::Progress { file: &job.file.path, done, total: jobs.len() });
        (shader, loader.warnings, loader.includes)
    });
    let (mut shaders, mut told) = (Vec::new(), HashSet::new());
    for (job, (shader, warnings, includes)) in jobs.iter().zip(results) {
        for include in job.scan.files[1..].iter().map(|file| &file.path).chain(&includes) {
            if told.insert(include.clone()) {
                listener.tell(Event::ReadsPath(include));
            }
        }
        warnings.into_iter().for_each(|warning| report.pass_on(warning));
        shaders.push(report.ok(shader));
    }
    shaders
}

struct Loader<'a> {
    job: &'a Job,
    settings: &'a CompileSettings,
    profile: Profile,
    reads_spirv: bool,
    toolchain: &'a Toolchain<'a>,
    warnings: Vec<Warning>,
    /// Those that only the compiler found.
    includes: Vec<PathBuf>,
}

impl Loader<'_> {
    fn warn(&mut self, kind: WarningKind, problem: Problem) {
        self.warnings.push(Warning::new(kind, problem));
    }

    fn shader(&mut self) -> Result<Shader, Problem> {
        let (job, settings, frontend) = (self.job, self.settings, self.job.language.frontend());
        let compiler = self.toolchain.compilers(frontend.tools()).next().transpose()?;
        let cache_dir = settings.cache_folder();
        let mut shader = match (frontend.translate(job, settings).transpose()?, &compiler) {
            (Some((shader, spirv)), _) => {
                self.compare_with_spirv_file(&spirv);
                shader
            }
            (None, Some(compiler)) if frontend.can_compile(compiler.tool, job) => {
                self.compile(&Compilation {
                    compiler,
                    job,
                    settings,
                    cache_dir: cache_dir.as_deref(),
                })?
            }
            (None, _) => self.fall_back()?,
        };
        let struct_sizes = mem::take(&mut shader.declarations.struct_sizes);
        shader.declarations = Declarations { struct_sizes, ..job.scan.declarations.clone() };
        frontend.finish(job, &mut shader);
        Ok(shader)
    }

    fn compile(&mut self, compilation: &Compilation<'_>) -> Result<Shader, Problem> {
        let (file, tool, profile) = (&self.job.file, compilation.compiler.tool, self.profile);
        self.warnings.extend(self.job.language.frontend().caveat(tool));
        let debug_info = profile.debug_info && !profile.optimize;
        let plain = compilation.compile(Profile { optimize: false, debug_info })?;
        if !plain.warnings.is_empty() {
            let message = format!("{} warns\n{}", tool.keyword(), plain.warnings);
            self.warn(WarningKind::Compiler, Problem::new(&file.path, message, ""));
        }
        self.includes = plain.other_includes;
        self.compare_with_spirv_file(&plain.spirv);
        let optimized = profile.optimize.then(|| optimized(compilation, profile, &plain.spirv));
        let optimized = optimized.transpose().unwrap_or_else(|cause| {
            let message = format!("the shader is embedded unoptimised\n{cause}");
            let help = "update the compiler, or set `.optimize(false)`";
            self.warn(WarningKind::NotOptimized, Problem::new(&file.path, message, help));
            None
        });
        Shader::new(file, plain.spirv, optimized, self.settings)
    }

    fn fall_back(&mut self) -> Result<Shader, Problem> {
        let (job, frontend) = (self.job, self.job.language.frontend());
        let missing = format!("no compiler for {} was found", frontend.name());
        let advice = frontend.install_advice();
        if !job.has_spirv || !self.reads_spirv {
            let neither = if self.reads_spirv { ", and no `.spv` lies beside it" } else { "" };
            return Err(Problem::new(&job.file.path, format!("{missing}{neither}"), advice));
        }
        let message = format!(
            "{missing}, so the `.spv` beside each source is used, and edits to the sources have \
             no effect"
        );
        self.warn(WarningKind::NoCompiler, Problem::in_settings(message, advice));
        let bytes = spirv_file::read(&job.spirv_path)?;
        spirv_file::reflect(&job.spirv_path, &bytes)?;
        Shader::new(&job.file, bytes, None, self.settings)
    }

    fn compare_with_spirv_file(&mut self, compiled: &[u8]) {
        let path = &self.job.spirv_path;
        if !self.job.has_spirv || !self.reads_spirv {
            return;
        }
        let stored = spirv_file::read(path).and_then(|bytes| spirv_file::reflect(path, &bytes));
        let differences = match stored {
            Ok(old) => changes(&old, compiled).iter().take(8).map(Change::to_string).collect(),
            Err(problem) => vec![problem.message],
        };
        if !differences.is_empty() {
            let message =
                format!("it has another interface than its source\n{}", differences.join("\n"));
            let help =
                "update it with `shader-bindgen compile` or `Builder::refresh_spirv`, or delete it";
            self.warn(WarningKind::StaleSpirv, Problem::new(path, message, help));
        }
    }
}

/// The optimised module, or why it cannot stand in for the plain one.
fn optimized(
    compilation: &Compilation<'_>,
    profile: Profile,
    plain: &[u8],
) -> Result<Vec<u8>, String> {
    let optimized = compilation.compile(profile).map_err(|problem| problem.message)?.spirv;
    let plain = reflect(plain).map_err(|error| error.to_string())?;
    match changes(&plain, &optimized).iter().find(|change| change.breaking) {
        Some(change) => Err(format!("its interface would change: {change}")),
        None => Ok(optimized),
    }
}

/// How a compiler's output, which is known to be readable, differs from another module.
fn changes(old: &Module<'_>, compiled: &[u8]) -> Vec<Change> {
    reflect(compiled).map_or(Vec::new(), |new| diff(old, &new))
}
