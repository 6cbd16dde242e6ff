//! From a job to its shader, by way of a compiler or of the `.spv` beside its source.

use super::{
    ask::{constants, declared, unused::Unused},
    choice,
    compilers::{
        Compiler,
        compile::{Compilation, Compiled, Failure},
        inputs::Inputs,
    },
    generics, headers,
    job::{Job, Profile},
    languages::{Translated, Translation},
    stored::{self, Stored, record::Record},
    workspace::Workspace,
};
use crate::{
    config::{Language, Tool},
    diagnostics::{Problem, Warning, WarningKind},
    model::{Constant, Declarations, Shader},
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

impl Purpose {
    pub fn profile(self) -> Profile {
        match self {
            Self::Embed(profile) => profile,
            Self::Store => Profile::default(),
        }
    }
}

/// What a job, or a `.spv` file without one, gave.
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
    let is_embedded = matches!(purpose, Purpose::Embed(_));
    let record = (job.has_spirv && is_embedded).then(|| Record::read(&job.spirv_path)).transpose();
    let (stored, damage) = match record {
        Ok(record) => (record.map(|record| Stored::read(job, record)), None),
        Err(problem) => (None, Some(problem)),
    };
    let mut loader =
        Loader { job, purpose, workspace, stored: stored.as_ref(), side: SideResults::default() };
    let shader = match damage {
        Some(problem) => Err(problem.into()),
        None => choice::compiled_or_stored(&mut loader),
    };
    let mut shader = shader.map_err(|failure| match failure {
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
        Failure::NoSpirv => choice::no_compiler(job, purpose),
    });
    if let (Ok(shader), true) = (&mut shader, purpose.profile().hides_source()) {
        shader.minify_wgsl();
    }
    if loader.side.paths.is_empty() {
        loader.depend_on(&Inputs::of(job, &[], workspace));
    }
    Loaded { shader, side: loader.side }
}

pub(super) struct Loader<'a> {
    pub job: &'a Job,
    pub purpose: Purpose,
    pub workspace: &'a Workspace<'a>,
    pub stored: Option<&'a Result<Stored, Problem>>,
    pub side: SideResults,
}

impl Loader<'_> {
    pub fn translated(&mut self, translation: Translation) -> Result<Shader, Problem> {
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

    pub fn compile(&mut self, compiler: &Compiler) -> Result<Shader, Failure> {
        let (workspace, tool) = (self.workspace, compiler.tool);
        let job = &*workspace.job_for(Some(tool), self.job);
        let compilation = Compilation { compiler, job, workspace };
        let profile =
            if job.header.is_none() { self.purpose.profile() } else { Profile::default() };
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
        // Only the line numbers that the profile asked a compiler for may stay in a release.
        let optimized = if profile.debug_info && job.language != Language::Assembly {
            optimized
        } else {
            profile.stripped(optimized.as_ref().unwrap_or(&plain.spirv)).or(optimized)
        };
        let shader = Shader::new(&job.file, plain.spirv.clone(), optimized, workspace.settings)?;
        let mut shader = self.finished(rescanned, shader, constants, Some(&probe))?;
        let compilation = Compilation { job: rescanned, ..compilation };
        let unused = Unused::ask(compilation, &plain, &shader, &mut self.side.warnings);
        self.settle_unused(job, &unused);
        unused.add_to(&mut shader, job, workspace.settings)?;
        if let Some(record) = &mut self.side.record {
            record.fixed_bindings = shader.fixed_descriptors();
        }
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
            let problem = Problem::new(path, message, help);
            self.side.warnings.push(Warning::denied(WarningKind::VersionTooLow, problem));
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
        // An edit to a comment leaves the `.spv` as good as new.
        let is_same = |record: &Record| {
            record.has_constants(constants)
                && record.probe == probe
                && without_debug_info().as_deref().unwrap_or(spirv) == stored.spirv
        };
        if let Some(problem) = stored.staleness(job, self.workspace) {
            if !stored.record().is_some_and(is_same) {
                self.warn(WarningKind::StaleSpirv, problem);
            }
        }
    }

    /// Adds to a new record, or checks an old one: a member that is not used changes no code.
    fn settle_unused(&mut self, job: &Job, unused: &Unused) {
        if let Some(record) = &mut self.side.record {
            record.unused = unused.clone();
        }
        let Some(Ok(stored)) = self.stored else { return };
        if stored.record().is_some_and(|record| record.unused.differs_from(unused)) {
            if let Some(problem) = stored.staleness(job, self.workspace) {
                self.warn(WarningKind::StaleSpirv, problem);
            }
        }
    }

    /// The record stands in for all that a compiler would be asked.
    pub fn with_stored(&mut self, stored: &Stored) -> Result<Shader, Problem> {
        let job = self.job;
        let constants = stored.record().map_or(Vec::new(), |record| record.constants.clone());
        let stripped = self.purpose.profile().stripped(&stored.spirv);
        let settings = self.workspace.settings;
        let shader = Shader::new(&job.file, stored.spirv.clone(), stripped, settings)?;
        let mut shader =
            self.finished(job, shader, constants, stored.record().map(|record| &record.probe[..]))?;
        let unused = stored.record().map(|record| &record.unused);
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

    fn depend_on(&mut self, inputs: &Inputs) {
        self.side.paths = inputs.files().skip(1).chain(&inputs.folders).cloned().collect();
    }

    fn warn_of_interface(&mut self, details: &str) {
        self.warn(WarningKind::StaleSpirv, stored::other_interface(&self.job.spirv_path, details));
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
