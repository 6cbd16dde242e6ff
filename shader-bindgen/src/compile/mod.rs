//! From files to reflected shaders: compiling sources, or falling back to their `.spv`.

mod arguments;
mod cache;
mod invoke;
mod jobs;
mod messages;
mod scratch;
mod shader;
mod spirv_file;
mod tools;
#[cfg(feature = "wgsl")]
mod wgsl;

pub(crate) use shader::{Dialect, Shader};

use crate::{
    Event, Language, Tool, Warning, WarningKind,
    collections::{IntoVec, Set, sort_by},
    discover::File,
    error::Problem,
    report::Report,
    settings::Settings,
};
use invoke::Invocation;
use jobs::Job;
use spirv_reflect_core::{Change, diff, reflect};
use std::{
    env,
    path::PathBuf,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};
use tools::Tools;

/// How the embedded SPIR-V is built.
#[derive(Clone, Copy, Default)]
pub(crate) struct Profile {
    pub optimize: bool,
    pub debug_info: bool,
}

/// Calls `work` for each index on as many threads as cargo allows, and keeps the order.
fn parallel<T: Send>(count: usize, work: &(dyn Fn(usize) -> T + Sync)) -> Vec<T> {
    let results: Mutex<Vec<Option<T>>> = Mutex::new((0..count).map(|_| None).into_vec());
    spread(count, &|index| {
        let result = work(index);
        results.lock().unwrap_or_else(PoisonError::into_inner)[index] = Some(result);
    });
    results.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().flatten().into_vec()
}

fn spread(count: usize, work: &(dyn Fn(usize) + Sync)) {
    let allowed = env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok());
    let threads: usize =
        allowed.or_else(|| thread::available_parallelism().ok().map(usize::from)).unwrap_or(1);
    let next = AtomicUsize::new(0);
    let worker = || {
        while let Some(index) =
            Some(next.fetch_add(1, Ordering::Relaxed)).filter(|index| *index < count)
        {
            work(index);
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads.min(count) {
            // A thread that cannot start leaves its share to the others.
            let _ = thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, worker);
        }
        worker();
    });
}

/// Every shader, in the order of its label.
pub(crate) fn load_shaders(
    files: Vec<File>,
    profile: Profile,
    report: &mut Report<'_>,
) -> Vec<Shader> {
    let settings = report.settings;
    let first_source = files.first().map(|file| file.path.clone());
    let (jobs, modules) = jobs::plan_jobs(files, report);
    if let (Some(path), true) = (first_source, jobs.is_empty() && modules.is_empty()) {
        let help = "name the stage in the file's name, as in `x.frag.glsl`, or with `#pragma \
                    shader_stage` or `[shader(\"...\")]`";
        report.error(Problem::new(
            &path,
            "no shaders found: a source without a stage counts as an include",
            help,
        ));
    }
    let mut shaders =
        Session::new(settings, profile, true).run(&jobs, report).into_iter().flatten().into_vec();
    let read = |index: usize| {
        Shader::new(&modules[index], spirv_file::read(&modules[index].path)?, None, settings)
    };
    for result in parallel(modules.len(), &read) {
        match result {
            Ok(shader) => shaders.push(shader),
            Err(problem) => report.error(problem),
        }
    }
    for (_, key) in shaders.iter().flat_map(|shader| &shader.specialized) {
        report.mark_matched(settings.specializations.setting, key);
    }
    sort_by(&mut shaders, &|a, b| a.label.cmp(&b.label));
    shaders
}

/// Each source's plain SPIR-V, and the path beside the source where it belongs.
pub(crate) fn compile_sources(
    files: Vec<File>,
    report: &mut Report<'_>,
) -> Vec<(PathBuf, Vec<u8>)> {
    // The files on disk keep the source's own defaults.
    let mut settings = report.settings.clone();
    settings.specializations.entries.clear();
    let (jobs, _) = jobs::plan_jobs(files, report);
    let shaders = Session::new(&settings, Profile::default(), false).run(&jobs, report);
    jobs.into_iter()
        .zip(shaders)
        .filter_map(|(job, shader)| Some((job.spirv_path, shader?.spirv?)))
        .into_vec()
}

struct Session<'a> {
    settings: &'a Settings,
    profile: Profile,
    /// Whether the `.spv` beside a source is checked against it and may stand in for it.
    reads_spirv: bool,
    tools: Tools<'a>,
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
    fn new(settings: &'a Settings, profile: Profile, reads_spirv: bool) -> Self {
        let in_cargo = || Some(PathBuf::from(env::var_os("OUT_DIR")?).join("shader-bindgen-cache"));
        Self {
            settings,
            profile,
            reads_spirv,
            tools: Tools::new(settings),
            cache_dir: settings.cache_dir.clone().or_else(in_cargo),
        }
    }

    fn run(&self, jobs: &[Job], report: &mut Report<'_>) -> Vec<Option<Shader>> {
        let done = AtomicUsize::new(0);
        let results = parallel(jobs.len(), &|index| {
            let mut notes = Notes::default();
            let shader = self.shader(&jobs[index], &mut notes);
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            self.settings.tell(Event::Progress {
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
                    self.settings.tell(Event::ReadsPath(include));
                }
            }
            notes.warnings.into_iter().for_each(|warning| report.pass_on(warning));
            shaders.push(shader.map_err(|problem| report.error(problem)).ok());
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
        let struct_sizes = std::mem::take(&mut shader.facts.struct_sizes);
        shader.facts = job.scan.facts.clone();
        shader.facts.struct_sizes = struct_sizes;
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

        let optimized = optimize.then(|| {
            let optimized =
                invocation.compile(self.profile).map_err(|problem| problem.message)?.spirv;
            match changes(&plain.spirv, &optimized).into_iter().find(|change| change.breaking) {
                Some(change) => Err(format!("its interface would change: {change}")),
                None => Ok(optimized),
            }
        });
        let optimized = optimized.transpose().unwrap_or_else(|cause| {
            let message = format!("the shader is embedded unoptimised\n{cause}");
            notes.warn(
                WarningKind::NotOptimized,
                Problem::new(path, message, "update the compiler, or set `.optimize(false)`"),
            );
            None
        });
        Shader::new(&job.file, plain.spirv, optimized, self.settings)
    }

    #[cfg(feature = "wgsl")]
    fn translate(&self, job: &Job, notes: &mut Notes) -> Result<Shader, Problem> {
        let translated = wgsl::translate(job, self.settings.target_env)?;
        self.compare_with_spirv_file(job, &translated.spirv, notes);
        let mut shader = Shader::new(&job.file, translated.spirv, None, self.settings)?;
        shader.spirv.take_if(|_| translated.has_open_overrides);
        shader.facts.struct_sizes = translated.struct_sizes;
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
        let stored = spirv_file::read(&job.spirv_path);
        let differences = match stored
            .and_then(|bytes| spirv_file::reflect(&job.spirv_path, &bytes).map(|_| bytes))
        {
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

/// The differences between two modules that have already been read once.
fn changes(old: &[u8], new: &[u8]) -> Vec<Change> {
    match (reflect(old), reflect(new)) {
        (Ok(old), Ok(new)) => diff(&old, &new),
        _ => Vec::new(),
    }
}
