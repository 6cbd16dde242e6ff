//! From a job to its shader, by way of a compiler or of the `.spv` beside its source.

use super::{
    ask::{self, Answers, EarlyProbe},
    choice,
    compilers::{
        self, Compiler,
        compile::{Compilation, Compiled, Failure, RunError},
        inputs::Inputs,
    },
    generics, headers,
    job::{Job, Profile},
    languages::semantics,
    opengl,
    parallel::side_by_side,
    stored::{self, SourceInputs, Stored, record::Record},
    wgsl::{self, Translated, Translation},
    workspace::Workspace,
};
use crate::{
    config::{Language, Tool},
    diagnostics::{Problem, Warning, WarningKind},
    model::{File, Shader},
};
use spirv_reflect_core::{diff, reflect};
use std::{borrow::Cow, path::PathBuf, time::SystemTime};

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// The `.spv` beside a source is checked against it, and may stand in for it.
    Embed(Profile),
    /// That `.spv` is being made.
    Store,
}

impl Purpose {
    fn is_embed(self) -> bool {
        matches!(self, Self::Embed(_))
    }

    fn profile(self) -> Profile {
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

/// With the `last_version` of an edited shader, its probe need not wait for its compiler.
pub(super) fn load(
    job: &Job,
    last_version: Option<&Shader>,
    purpose: Purpose,
    workspace: &Workspace<'_>,
) -> Loaded {
    let mut loader = Loader { job, last_version, purpose, workspace, side: SideResults::default() };
    let shader = match loader.compiled_or_stored() {
        Ok(mut shader) => {
            if purpose.profile().hides_source() {
                shader.minify_wgsl();
            }
            Ok(shader)
        }
        Err(Failure::Problem(problem)) if job.header.is_some() => {
            Err(headers::with_advice(problem))
        }
        Err(Failure::Problem(problem)) => Err(problem),
        Err(Failure::NoSpirv) => Err(choice::no_compiler(job, purpose.is_embed())),
        Err(Failure::Unsettled(path)) => {
            loader.side.is_unsettled = true;
            let message = "it keeps changing while it is compiled";
            Err(Problem::new(&path, message, "build again once it is saved"))
        }
    };
    if loader.side.paths.is_empty() {
        loader.depend_on(&Inputs::of(job, &[], workspace));
    }
    Loaded { shader, side: loader.side }
}

/// Loads a `.spv` that no job stands on.
pub(super) fn load_module(
    file: &File,
    source_inputs: &SourceInputs,
    profile: Profile,
    workspace: &Workspace<'_>,
) -> Loaded {
    let mut side = SideResults::default();
    let SideResults { warnings, paths, .. } = &mut side;
    let shader = stored::read_module(file, source_inputs, profile, workspace, warnings, paths);
    Loaded { shader, side }
}

/// The `.spv` beside a source, if there is one. It may be unreadable.
type Beside<'a> = Option<&'a Result<Stored, Problem>>;

struct Loader<'a> {
    job: &'a Job,
    last_version: Option<&'a Shader>,
    purpose: Purpose,
    workspace: &'a Workspace<'a>,
    side: SideResults,
}

impl Loader<'_> {
    fn compiled_or_stored(&mut self) -> Result<Shader, Failure> {
        let Self { job, workspace, .. } = *self;
        let mut stored = None;
        if job.has_spirv && self.purpose.is_embed() {
            stored = Some(Stored::read(job, Record::read(&job.spirv_path)?));
        }
        let stored = stored.as_ref();

        if job.language == Language::Wgsl {
            if let Some(translation) = wgsl::translate(job, workspace) {
                return Ok(self.translated(translation, stored)?);
            }
        }
        for compiler in workspace.toolchain.compilers_for(job.language) {
            let compiler = compiler?;
            if !compilers::can_compile(compiler.tool, job) {
                continue;
            }
            if let Some(Ok(stored)) = stored {
                if choice::prefers_stored(compiler.tool, job, stored, workspace) {
                    break;
                }
            }
            match self.compiled(&compiler, stored) {
                Err(Failure::NoSpirv) => {}
                result => return result,
            }
        }
        match stored {
            Some(Ok(stored)) => Ok(self.stand_in(stored)?),
            Some(Err(problem)) => Err(problem.clone().into()),
            None => Err(Failure::NoSpirv),
        }
    }

    /// Takes what the compiler that is built in has made.
    fn translated(
        &mut self,
        translation: Translation,
        stored: Beside<'_>,
    ) -> Result<Shader, Problem> {
        let Self { job, workspace, .. } = *self;
        let inputs = Inputs::of(job, &translation.imports, workspace);
        self.depend_on(&inputs);
        self.side.paths.extend(translation.folders);
        self.side.tested_defines = Some(translation.tested_defines);
        let Translated { mut shader, spirv, warnings } = translation.result?;
        self.side.warnings.extend(warnings);

        let answers = Answers {
            constants: shader.declarations.constants.clone(),
            parameters: shader.vertex_parameters.clone(),
            ..Answers::default()
        };
        if let Some(stored) = stored {
            let is_same_code = |old: &[u8]| old == spirv;
            let warning = stored::compare(stored, job, workspace, &spirv, &answers, is_same_code);
            self.side.warnings.extend(warning);
        }
        if !self.purpose.is_embed() {
            self.side.record = Some(Record::new(job, None, &spirv, &inputs.sources, answers));
        }
        self.side.warnings.extend(headers::finish(job, &mut shader));
        Ok(shader)
    }

    fn compiled(&mut self, compiler: &Compiler, stored: Beside<'_>) -> Result<Shader, Failure> {
        let workspace = self.workspace;
        let job = &*workspace.job_for(Some(compiler.tool), self.job);
        let compilation = Compilation { compiler, job, workspace };
        let profile =
            if job.header.is_none() { self.purpose.profile() } else { Profile::default() };
        let plain_profile = if profile.optimize { Profile::default() } else { profile };
        let (plain, early) = self.compile_and_probe(compilation, plain_profile)?;
        self.depend_on(&plain.inputs);
        self.pass_on_warnings(compiler.tool, &plain);
        let mut shader = if plain.target.is_opengl {
            opengl::shader(compilation, &plain, &mut self.side.warnings)?
        } else {
            let embedded = self.embedded(compilation, profile, &plain.spirv)?;
            Shader::new(&job.file, plain.spirv.clone(), embedded, workspace.settings)?
        };

        let rescanned = &workspace.job_with_list(job, &plain.listed);
        // The early probe was written without the compiler's list of files.
        let early = early.filter(|_| matches!(rescanned, Cow::Borrowed(_)));
        rescanned.scan.check()?;
        let asking = Compilation { job: rescanned, ..compilation };
        let answers = match ask::ask(asking, &plain, &shader, early, &mut self.side.warnings) {
            Ok(answers) => answers,
            Err(error) => return Ok(self.unanswered(rescanned, shader, error)?),
        };
        let omissions = self.finish(rescanned, &mut shader, Some(&answers))?;
        self.side.warnings.extend(omissions);

        if let Some(stored) = stored {
            // A stored module has no debug information.
            let is_same_code = |old: &[u8]| match plain.target.profile.debug_info {
                true => compilation.compile(Profile::default()).is_ok_and(|new| new.spirv == old),
                false => plain.spirv == old,
            };
            let warning =
                stored::compare(stored, job, workspace, &plain.spirv, &answers, is_same_code);
            self.side.warnings.extend(warning);
        }
        if !self.purpose.is_embed() {
            let sources = &plain.inputs.sources;
            let mut record = Record::new(job, Some(compiler.tool), &plain.spirv, sources, answers);
            record.fixed_bindings = shader.fixed_descriptors();
            self.side.record = Some(record);
        }
        Ok(shader)
    }

    fn compile_and_probe(
        &self,
        compilation: Compilation<'_>,
        profile: Profile,
    ) -> Result<(Compiled, Option<EarlyProbe>), Failure> {
        let Some(last_version) = self.last_version.filter(|_| compilation.job.scan.is_settled())
        else {
            return Ok((compilation.compile(profile)?, None));
        };
        if let Some(compiled) = compilation.cached_module(profile) {
            return Ok((compiled, None));
        }
        let start = SystemTime::now();
        let (compiled, early) = side_by_side(
            || compilation.compile_anew(profile),
            || EarlyProbe::run(compilation, last_version),
        );
        let compiled = compiled?;
        let is_settled = |_: &_| compiled.inputs.changed_since(start, self.workspace).is_none();
        let early = early.flatten().filter(is_settled);
        Ok((compiled, early))
    }

    /// Reports a probe that has failed. The shader itself compiles, so if the compiler has rejected
    /// the probe, a user may allow it to be embedded without the answers. It is never stored so.
    fn unanswered(
        &mut self,
        job: &Job,
        mut shader: Shader,
        error: RunError,
    ) -> Result<Shader, Problem> {
        let is_rejection = matches!(error, RunError::Rejected(_));
        let mut problem = error.into_problem();
        let lead = "it compiles, but the compiler cannot be asked for its constants and types\n";
        problem.message.insert_str(0, lead);
        if !is_rejection || !self.purpose.is_embed() || job.header.is_some() {
            return Err(problem);
        }
        self.side.warnings.push(Warning::denied(WarningKind::NotGenerated, problem));
        // That message covers all that is left out.
        self.finish(job, &mut shader, None)?;
        Ok(shader)
    }

    /// Uses the `.spv`, whose record stands in for all that a compiler would be asked.
    fn stand_in(&mut self, stored: &Stored) -> Result<Shader, Problem> {
        let Self { job, workspace, .. } = *self;
        job.scan.check()?;
        self.side.warnings.extend(choice::stand_in_warnings(job, stored, workspace));
        let stripped = self.purpose.profile().stripped(&stored.spirv);
        let mut shader =
            Shader::new(&job.file, stored.spirv.clone(), stripped, workspace.settings)?;
        let omissions =
            self.finish(job, &mut shader, stored.record().map(|record| &record.answers))?;
        self.side.warnings.extend(omissions);
        Ok(shader)
    }

    /// Adds what the source says and what the compiler has answered. Returns the warnings about
    /// what is left out.
    fn finish(
        &self,
        job: &Job,
        shader: &mut Shader,
        answers: Option<&Answers>,
    ) -> Result<Vec<Warning>, Problem> {
        shader.declarations = job.scan.declarations();
        match job.language {
            Language::Hlsl | Language::Slang => {
                shader.declarations.semantics = semantics::find(&job.scan, &shader.module)
            }
            Language::Wgsl => wgsl::finish(job, shader),
            _ => {}
        }
        shader.types.entry_instance = generics::instance(job);
        let mut warnings = ask::add_answers(shader, job, answers, self.workspace.settings)?;
        warnings.extend(headers::finish(job, shader));
        Ok(warnings)
    }

    /// What to embed, unless that is the plain module.
    fn embedded(
        &mut self,
        compilation: Compilation<'_>,
        profile: Profile,
        plain: &[u8],
    ) -> Result<Option<Vec<u8>>, Failure> {
        if !profile.optimize {
            return Ok(None);
        }
        let optimized = self.optimized(compilation, profile, plain)?;
        // Only the line numbers that the profile asked a compiler for may stay in a release.
        if profile.debug_info && self.job.language != Language::Assembly {
            return Ok(optimized);
        }
        Ok(profile.stripped(optimized.as_deref().unwrap_or(plain)).or(optimized))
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
                let changes = match (reflect(plain), reflect(&spirv)) {
                    (Ok(plain), Ok(optimized)) => diff(&plain, &optimized),
                    _ => Vec::new(),
                };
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
        let problem = Problem::new(&self.job.file.path, message, help);
        self.side.warnings.push(Warning::new(WarningKind::NotOptimized, problem));
        Ok(None)
    }

    fn pass_on_warnings(&mut self, tool: Tool, compiled: &Compiled) {
        let path = &self.job.file.path;
        let warnings = &mut self.side.warnings;
        warnings.extend(compilers::caveat(tool, self.job));
        // A header is not meant to be compiled alone, and the shaders that include it do warn.
        if self.job.header.is_some() {
            return;
        }
        if !compiled.warnings.is_empty() {
            let message = format!("{} warns\n{}", tool.keyword(), compiled.warnings);
            warnings.push(Warning::new(WarningKind::Compiler, Problem::new(path, message, "")));
        }
        if let Some(minor) = compiled.lacking_version {
            let message =
                format!("it needs SPIR-V 1.{minor}, and is not valid as an earlier version");
            let help =
                "raise `target_env` or the version that the source states, or leave it unset";
            let problem = Problem::new(path, message, help);
            warnings.push(Warning::denied(WarningKind::VersionTooLow, problem));
        }
    }

    fn depend_on(&mut self, inputs: &Inputs) {
        self.side.paths = inputs.files().skip(1).chain(&inputs.folders).cloned().collect();
    }
}
