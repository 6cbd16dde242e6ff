//! From a job to its shader: compiling it, or falling back to the `.spv` beside its source.

use super::{
    compile::{Compilation, Compiled, Failure},
    constants, declared, generics, headers,
    inputs::Inputs,
    job::{Job, Profile},
    languages::{Translated, Translation},
    record::Record,
    stored::Stored,
    unused::Unused,
    workspace::Workspace,
};
use crate::{
    config::Tool,
    diagnostics::{Problem, Warning, WarningKind},
    model::{Constant, Declarations, Shader},
    toolchain::Compiler,
};
use spirv_reflect_core::{Change, Module, diff, reflect};
use std::{collections::HashSet, path::PathBuf};

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// The `.spv` beside a source is checked against it, and may stand in for it.
    Embed(Profile),
    /// That `.spv` is being made.
    Store,
}

/// What a job gave.
pub(super) struct Loaded {
    pub shader: Result<Shader, Problem>,
    pub side: SideResults,
}

#[derive(Default)]
pub(super) struct SideResults {
    pub warnings: Vec<Warning>,
    /// The files and folders on which the result depends.
    pub paths: Vec<PathBuf>,
    /// For [`Purpose::Store`].
    pub record: Option<Record>,
    /// A source was saved while it was compiled, so the job should be done again.
    pub is_unsettled: bool,
    /// The defines that have an effect, where the compiler tells.
    pub tested_defines: Option<Vec<String>>,
}

pub(super) fn load(job: &Job, purpose: Purpose, workspace: &Workspace<'_>) -> Loaded {
    let stored = (job.has_spirv && matches!(purpose, Purpose::Embed(_))).then(|| Stored::read(job));
    let mut loader =
        Loader { job, purpose, workspace, stored: stored.as_ref(), side: SideResults::default() };
    let shader = loader.shader().map_err(|failure| match failure {
        Failure::Problem(problem) if job.header.is_some() => headers::with_advice(problem),
        Failure::Problem(problem) => problem,
        Failure::Unsettled(path) => {
            loader.side.is_unsettled = true;
            Problem::new(
                &path,
                "it keeps changing while it is compiled",
                "build again once it is saved",
            )
        }
        Failure::NoSpirv => loader.no_compiler(),
    });
    if loader.side.paths.is_empty() {
        loader.depend_on(&Inputs::of(job, &[], workspace));
    }
    Loaded { shader, side: loader.side }
}

/// For a source that does not compile, and of which only `[numthreads]` says that it should.
pub(super) fn failed_inference(mut problem: Problem, outcome: &str) -> Warning {
    let lead = format!("it has `[numthreads]` but no stage, and does not compile, so {outcome}\n");
    problem.message.insert_str(0, &lead);
    Warning::new(WarningKind::NoStage, problem)
}

struct Loader<'a> {
    job: &'a Job,
    purpose: Purpose,
    workspace: &'a Workspace<'a>,
    stored: Option<&'a Result<Stored, Problem>>,
    side: SideResults,
}

impl Loader<'_> {
    fn shader(&mut self) -> Result<Shader, Failure> {
        let (job, frontend) = (self.job, self.job.language.frontend());
        if let Some(translation) = frontend.translate(job, self.workspace) {
            return Ok(self.translated(translation)?);
        }
        for compiler in self.workspace.toolchain.compilers(frontend.tools()) {
            let compiler = compiler?;
            if !frontend.can_compile(compiler.tool, job) {
                continue;
            }
            if let Some(stored) = self.better_than(compiler.tool) {
                return Ok(self.fall_back(stored, stored.record.is_none())?);
            }
            match (self.compile(&compiler), self.stored) {
                (Err(Failure::NoSpirv), _) => {}
                (Err(Failure::Problem(problem)), Some(Ok(stored)))
                    if job.entry.is_inferred && stored.record.is_none() =>
                {
                    self.side.warnings.push(failed_inference(problem, "its `.spv` is used"));
                    return Ok(self.fall_back(stored, false)?);
                }
                (result, _) => return result,
            }
        }
        match self.stored {
            Some(stored) => Ok(self.fall_back(stored.as_ref().map_err(Problem::clone)?, true)?),
            None => Err(self.no_compiler().into()),
        }
    }

    fn translated(&mut self, translation: Translation) -> Result<Shader, Problem> {
        let inputs = Inputs::of(self.job, &translation.imports, self.workspace);
        self.depend_on(&inputs);
        self.side.paths.extend(translation.folders);
        self.side.tested_defines = Some(translation.tested_defines);
        let Translated { mut shader, spirv, warnings } = translation.result?;
        self.side.warnings.extend(warnings);
        self.settle_stored(
            self.job,
            None,
            &inputs,
            &spirv,
            (&shader.declarations.constants, &[]),
            || None,
        );
        self.side.warnings.extend(headers::finish(self.job, &mut shader));
        let parameters = shader.vertex_parameters.clone();
        self.settle_unused(self.job, &Unused { parameters, resources: None });
        Ok(shader)
    }

    /// The job's language, and how to get a compiler for it.
    fn missing_compiler(&self) -> (&'static str, String) {
        let frontend = self.job.language.frontend();
        frontend
            .missing_compiler(self.job)
            .unwrap_or_else(|| (frontend.name(), frontend.install_advice()))
    }

    fn compile(&mut self, compiler: &Compiler) -> Result<Shader, Failure> {
        let (workspace, tool) = (self.workspace, compiler.tool);
        let job = &*workspace.job_for(Some(tool), self.job);
        let compilation = Compilation { compiler, job, workspace };
        let profile = match self.purpose {
            Purpose::Embed(profile) if job.header.is_none() => profile,
            _ => Profile::default(),
        };
        let plain =
            compilation.compile(if profile.optimize { Profile::default() } else { profile })?;
        self.depend_on(&plain.inputs);
        self.warn_of(tool, &plain);

        let rescanned = &*workspace.job_with_list(job, &plain.listed);
        let scalars =
            constants::from_compiler(Compilation { job: rescanned, ..compilation }, &plain)?;
        let probe = declared::ask(Compilation { job: rescanned, ..compilation }, &plain, &scalars)?;
        let constants = scalars.constants;
        let without_debug_info = || {
            let has_it = plain.target.profile.debug_info;
            has_it
                .then(|| compilation.compile(Profile::default()).ok())
                .flatten()
                .map(|again| again.spirv)
        };
        self.settle_stored(
            job,
            Some(tool),
            &plain.inputs,
            &plain.spirv,
            (&constants, &probe),
            without_debug_info,
        );
        let optimized = if profile.optimize {
            self.optimized(compilation, profile, &plain.spirv)?
        } else {
            None
        };
        let shader = Shader::new(&job.file, plain.spirv.clone(), optimized, workspace.settings)?;
        let mut shader = self.finished(rescanned, shader, constants, Some(&probe))?;
        let compilation = Compilation { job: rescanned, ..compilation };
        let unused = Unused::ask(compilation, &plain, &shader, &mut self.side.warnings);
        self.settle_unused(job, &unused);
        unused.add_to(&mut shader, job, workspace.settings)?;
        Ok(shader)
    }

    fn warn_of(&mut self, tool: Tool, compiled: &Compiled) {
        let path = &self.job.file.path;
        self.side.warnings.extend(self.job.language.frontend().caveat(tool));
        // A header is not meant to be compiled alone, and the shaders that include it do warn.
        if self.job.header.is_some() {
            return;
        }
        if !compiled.warnings.is_empty() {
            let message = format!("{} warns\n{}", tool.keyword(), compiled.warnings);
            self.warn(WarningKind::Compiler, Problem::new(path, message, ""));
        }
        if let Some(minor) = compiled.lacking_version {
            let message =
                format!("it needs SPIR-V 1.{minor}, and is not valid as an earlier version");
            let help =
                "raise `target_env` or the version that the source states, or leave it unset";
            self.warn(WarningKind::VersionTooLow, Problem::new(path, message, help));
        }
    }

    /// `None` once it is said why the optimised module cannot stand in for the plain one.
    fn optimized(
        &mut self,
        compilation: Compilation<'_>,
        profile: Profile,
        plain: &[u8],
    ) -> Result<Option<Vec<u8>>, Failure> {
        let cause = match compilation.compile(profile) {
            Ok(Compiled { spirv, .. }) => {
                let changes = reflect(plain).map_or(Vec::new(), |plain| changes(&plain, &spirv));
                let Some(change) = changes.iter().find(|change| change.breaking) else {
                    return Ok(Some(spirv));
                };
                format!("its interface would change: {change}")
            }
            Err(Failure::Problem(problem)) => problem.message,
            Err(other) => return Err(other),
        };
        let message = format!("the shader is embedded unoptimised\n{cause}");
        let help = "update the compiler, or set `.optimize(false)`";
        self.warn(WarningKind::NotOptimized, Problem::new(&self.job.file.path, message, help));
        Ok(None)
    }

    /// Makes the record of a new `.spv`, or checks the old one against what was just compiled.
    fn settle_stored(
        &mut self,
        job: &Job,
        tool: Option<Tool>,
        inputs: &Inputs,
        spirv: &[u8],
        (constants, probe): (&[Constant], &[u8]),
        without_debug_info: impl FnOnce() -> Option<Vec<u8>>,
    ) {
        let stored = match (self.purpose, self.stored) {
            (Purpose::Store, _) => {
                return self.side.record =
                    Some(Record::new(job, tool, spirv, &inputs.sources, constants, probe));
            }
            (_, Some(Ok(stored))) => stored,
            (_, Some(Err(problem))) => return self.warn_of_interface(&problem.message),
            (_, None) => return,
        };
        let changes: Vec<_> =
            changes(&stored.module, spirv).iter().take(8).map(Change::to_string).collect();
        if !changes.is_empty() {
            return self.warn_of_interface(&changes.join("\n"));
        }
        let Some(record) = &stored.record else { return };
        // An edit to a comment leaves the `.spv` as good as new.
        let is_same = || {
            record.has_constants(constants)
                && record.probe == probe
                && without_debug_info().as_deref().unwrap_or(spirv) == stored.spirv
        };
        if let Some(change) = record.change(job, self.workspace).filter(|_| !is_same()) {
            self.warn_of_age(&change);
        }
    }

    /// Adds to a new record, or checks an old one: a member that is not used changes no code.
    fn settle_unused(&mut self, job: &Job, unused: &Unused) {
        if let Some(record) = &mut self.side.record {
            record.unused = unused.clone();
        }
        let old = self.stored.and_then(|stored| stored.as_ref().ok()?.record.as_ref());
        let old = old.filter(|record| record.unused.differs_from(unused));
        if let Some(change) = old.and_then(|record| record.change(job, self.workspace)) {
            self.warn_of_age(&change);
        }
    }

    /// The `.spv`, if a better compiler than this one made it and it is not known to be stale.
    fn better_than<'s>(&self, tool: Tool) -> Option<&'s Stored>
    where
        Self: 's,
    {
        let stored = self.stored?.as_ref().ok()?;
        let is_fresh = || {
            stored
                .record
                .as_ref()
                .is_none_or(|record| record.change(self.job, self.workspace).is_none())
        };
        (self.job.language.frontend().prefers_stored(tool, &stored.module) && is_fresh())
            .then_some(stored)
    }

    fn fall_back(&mut self, stored: &Stored, warns: bool) -> Result<Shader, Problem> {
        let job = self.job;
        if warns {
            let (language, advice) = self.missing_compiler();
            let message = format!(
                "no compiler for {language} was found, so the `.spv` beside each source is used, and edits \
                 to the sources have no effect"
            );
            self.warn(WarningKind::NoCompiler, Problem::in_settings(message, advice));
        }
        if let Some(change) =
            stored.record.as_ref().and_then(|record| record.change(job, self.workspace))
        {
            self.warn_of_age(&change);
        }
        let constants = match &stored.record {
            Some(record) => record.constants.clone(),
            None => constants::without_compiler(&job.scan),
        };
        let settings = self.workspace.settings;
        let shader = Shader::new(&job.file, stored.spirv.clone(), None, settings)?;
        let mut shader = self.finished(
            job,
            shader,
            constants,
            stored.record.as_ref().map(|record| &record.probe[..]),
        )?;
        let unused = stored.record.as_ref().map(|record| &record.unused);
        Unused::recorded(unused, job, settings, &mut self.side.warnings).add_to(
            &mut shader,
            job,
            settings,
        )?;
        Ok(shader)
    }

    /// Adds what the source says, and what the probe of its types answered.
    fn finished(
        &mut self,
        job: &Job,
        shader: Shader,
        constants: Vec<Constant>,
        probe: Option<&[u8]>,
    ) -> Result<Shader, Problem> {
        let mut shader = with_declarations(job, shader, constants);
        self.side.warnings.extend(declared::add_answers(job, probe, &mut shader)?);
        shader.types.entry_instance = generics::instance(job);
        self.side.warnings.extend(headers::finish(job, &mut shader));
        Ok(shader)
    }

    fn no_compiler(&self) -> Problem {
        let (language, advice) = self.missing_compiler();
        let (neither, or_else) = match (self.purpose, &self.job.header) {
            (Purpose::Embed(_), None) => (", and no `.spv` lies beside it", ""),
            (Purpose::Embed(_), Some(_)) => (
                ", and no `.types` file lies beside it",
                ". Or run `shader-bindgen compile --types GLOB` where there is one, and keep the \
                 files that it writes",
            ),
            (Purpose::Store, _) => ("", ""),
        };
        let message = format!("no compiler for {language} was found{neither}");
        Problem::new(&self.job.file.path, message, advice + or_else)
    }

    fn depend_on(&mut self, inputs: &Inputs) {
        self.side.paths = inputs.files().skip(1).chain(&inputs.folders).cloned().collect();
    }

    fn warn_of_interface(&mut self, details: &str) {
        self.warn_of_staleness(format!("it has another interface than its source\n{details}"));
    }

    fn warn_of_age(&mut self, change: &str) {
        self.warn_of_staleness(format!("it is older than its source: {change}"));
    }

    fn warn_of_staleness(&mut self, message: String) {
        let help =
            "update it with `shader-bindgen compile` or `Builder::refresh_spirv`, or delete it";
        self.warn(WarningKind::StaleSpirv, Problem::new(&self.job.spirv_path, message, help));
    }

    fn warn(&mut self, kind: WarningKind, problem: Problem) {
        self.side.warnings.push(Warning::new(kind, problem));
    }
}

fn with_declarations(job: &Job, mut shader: Shader, constants: Vec<Constant>) -> Shader {
    let valued: HashSet<_> = constants.iter().map(|constant| &constant.name).collect();
    let valueless_names =
        job.scan.constant_names.iter().filter(|name| !valued.contains(name)).cloned().collect();
    shader.declarations = Declarations { constants, valueless_names, ..job.scan.declarations() };
    job.language.frontend().finish(job, &mut shader);
    shader
}

/// How a compiler's output, which is known to be readable, differs from another module.
fn changes(old: &Module<'_>, compiled: &[u8]) -> Vec<Change> {
    reflect(compiled).map_or(Vec::new(), |new| diff(old, &new))
}
