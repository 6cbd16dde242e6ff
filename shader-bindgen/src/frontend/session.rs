//! From a job to its shader: compiling it, or falling back to the `.spv` beside its source.

use super::{
    Profile,
    invoke::Invocation,
    jobs::Job,
    parallel::parallel,
    spirv_file,
    tools::{self, Tools},
};
use crate::{
    Event, Language, Tool, Warning, WarningKind,
    collections::{IntoVec, Set},
    config::CompileSettings,
    diagnostics::Listener,
    diagnostics::Problem,
    diagnostics::Report,
    model::Shader,
};
use spirv_reflect_core::{Change, Module, diff, reflect};
use std::{
    env,
    path::PathBuf,
    sync::atomic::{AtomicUsize, Ordering},
};

pub(super) struct Session<'a> {
    settings: &'a CompileSettings,
    profile: Profile,
    /// Whether the `.spv` beside a source is checked against it and may stand in for it.
    reads_spirv: bool,
    tools: Tools<'a>,
    listener: Listener,
    cache_dir: Option<PathBuf>,
}

/// What a job gave besides its shader.
#[derive(Default)]
struct Notes {
    warnings: Vec<Warning>,
    other_includes: Vec<PathBuf>,
}

impl Notes {
    fn warn(&mut self, kind: WarningKind, problem: Problem) {
        self.warnings.push(Warning::new(kind, problem));
    }
}

impl<'a> Session<'a> {
    pub fn new(
        settings: &'a CompileSettings,
        profile: Profile,
        reads_spirv: bool,
        listener: Listener,
    ) -> Self {
        let in_cargo = || Some(PathBuf::from(env::var_os("OUT_DIR")?).join("shader-bindgen-cache"));
        Self {
            settings,
            profile,
            reads_spirv,
            tools: Tools::new(settings, listener.clone()),
            listener,
            cache_dir: settings.cache_dir.clone().or_else(in_cargo),
        }
    }

    pub fn run(&self, jobs: &[Job], report: &mut Report) -> Vec<Option<Shader>> {
        let done = AtomicUsize::new(0);
        let results = parallel(jobs.len(), &|index| {
            let mut notes = Notes::default();
            let shader = self.shader(&jobs[index], &mut notes);
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            self.listener.tell(Event::Progress {
                file: &jobs[index].file.path,
                done,
                total: jobs.len(),
            });
            (shader, notes)
        });
        let (mut shaders, mut declared) = (Vec::new(), Set::default());
        for (job, (shader, notes)) in jobs.iter().zip(results) {
            for include in
                job.scan.files[1..].iter().map(|file| &file.path).chain(&notes.other_includes)
            {
                if declared.add(include.as_os_str().to_owned()) {
                    self.listener.tell(Event::ReadsPath(include));
                }
            }
            notes.warnings.into_iter().for_each(|warning| report.pass_on(warning));
            shaders.push(report.ok(shader));
        }
        shaders
    }

    fn shader(&self, job: &Job, notes: &mut Notes) -> Result<Shader, Problem> {
        let mut shader = match (job.language, self.tools.compiler(job.language)?) {
            #[cfg(feature = "wgsl")]
            (Language::Wgsl, _) => self.translate(job, notes)?,
            (_, Some(compiler)) if compiler.tool == Tool::Dxc || !job.needs_dxc() => {
                let invocation = Invocation {
                    compiler,
                    job,
                    settings: self.settings,
                    cache_dir: self.cache_dir.as_deref(),
                };
                self.compile(&invocation, notes)?
            }
            _ => self.fall_back(job, notes)?,
        };
        let struct_sizes = std::mem::take(&mut shader.declarations.struct_sizes);
        shader.declarations = job.scan.declarations.clone();
        shader.declarations.struct_sizes = struct_sizes;
        shader.wgsl = (job.language == Language::Wgsl).then(|| job.scan.files[0].text.clone());
        Ok(shader)
    }

    fn compile(&self, invocation: &Invocation<'_>, notes: &mut Notes) -> Result<Shader, Problem> {
        let (job, path) = (invocation.job, &invocation.job.file.path);
        let program = invocation.compiler.tool.programs()[0];
        if job.language == Language::Hlsl && invocation.compiler.tool != Tool::Dxc {
            let message = format!(
                "dxc was not found, so {program} compiles HLSL; the two pack some blocks \
                 differently"
            );
            notes.warn(
                WarningKind::HlslWithoutDxc,
                Problem::in_settings(message, tools::install_advice(Language::Hlsl)),
            );
        }
        let optimize = self.profile.optimize && job.language != Language::Assembly;
        let plain = invocation.compile(Profile {
            optimize: false,
            debug_info: self.profile.debug_info && !optimize,
        })?;
        if !plain.warnings.is_empty() {
            notes.warn(
                WarningKind::Compiler,
                Problem::new(path, format!("{program} warns\n{}", plain.warnings), ""),
            );
        }
        notes.other_includes = plain.other_includes;
        self.compare_with_spirv_file(job, &plain.spirv, notes);

        let mut optimized = None;
        if optimize {
            match self.optimized(invocation, &plain.spirv) {
                Ok(spirv) => optimized = Some(spirv),
                Err(cause) => {
                    let message = format!("the shader is embedded unoptimised\n{cause}");
                    let help = "update the compiler, or set `.optimize(false)`";
                    notes.warn(WarningKind::NotOptimized, Problem::new(path, message, help));
                }
            }
        }
        Shader::new(&job.file, plain.spirv, optimized, self.settings)
    }

    /// The optimised module, or why it cannot stand in for the plain one.
    fn optimized(&self, invocation: &Invocation<'_>, plain: &[u8]) -> Result<Vec<u8>, String> {
        let optimized = invocation.compile(self.profile).map_err(|problem| problem.message)?.spirv;
        let plain = reflect(plain).map_err(|error| error.to_string())?;
        match changes(&plain, &optimized).iter().find(|change| change.breaking) {
            Some(change) => Err(format!("its interface would change: {change}")),
            None => Ok(optimized),
        }
    }

    #[cfg(feature = "wgsl")]
    fn translate(&self, job: &Job, notes: &mut Notes) -> Result<Shader, Problem> {
        let translated = super::wgsl::translate(job, self.settings.target_env)?;
        self.compare_with_spirv_file(job, &translated.spirv, notes);
        let mut shader = Shader::new(&job.file, translated.spirv, None, self.settings)?;
        shader.spirv.take_if(|_| translated.has_open_overrides);
        shader.declarations.struct_sizes = translated.struct_sizes;
        shader.open_workgroups = translated.open_workgroups;
        Ok(shader)
    }

    fn fall_back(&self, job: &Job, notes: &mut Notes) -> Result<Shader, Problem> {
        let (missing, advice) = (
            format!("no compiler for {} was found", job.language.name()),
            tools::install_advice(job.language),
        );
        if !job.has_spirv || !self.reads_spirv {
            let neither = if self.reads_spirv { ", and no `.spv` lies beside it" } else { "" };
            return Err(Problem::new(&job.file.path, format!("{missing}{neither}"), advice));
        }
        let message = format!(
            "{missing}, so the `.spv` beside each source is used, and edits to the sources have \
             no effect"
        );
        notes.warn(WarningKind::NoCompiler, Problem::in_settings(message, advice));
        let bytes = spirv_file::read(&job.spirv_path)?;
        spirv_file::reflect(&job.spirv_path, &bytes)?;
        Shader::new(&job.file, bytes, None, self.settings)
    }

    fn compare_with_spirv_file(&self, job: &Job, compiled: &[u8], notes: &mut Notes) {
        if !job.has_spirv || !self.reads_spirv {
            return;
        }
        let stored = spirv_file::read(&job.spirv_path)
            .and_then(|bytes| spirv_file::reflect(&job.spirv_path, &bytes));
        let differences = match stored {
            Ok(stored) => {
                changes(&stored, compiled).iter().take(8).map(Change::to_string).into_vec()
            }
            Err(problem) => vec![problem.message],
        };
        if !differences.is_empty() {
            let message =
                format!("it has another interface than its source\n{}", differences.join("\n"));
            let help =
                "update it with `shader-bindgen compile` or `Builder::refresh_spirv`, or delete it";
            notes.warn(WarningKind::StaleSpirv, Problem::new(&job.spirv_path, message, help));
        }
    }
}

/// How a compiler's output, which is known to be readable, differs from another module.
fn changes(old: &Module<'_>, compiled: &[u8]) -> Vec<Change> {
    reflect(compiled).map_or(Vec::new(), |new| diff(old, &new))
}
