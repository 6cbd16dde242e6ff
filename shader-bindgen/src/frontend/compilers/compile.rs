//! Compiling a job with an outside program, through the cache.

pub(in crate::frontend) use super::invoke::{Preprocessed, Rejection, RunError};

use super::{
    cache::{Entry, Slot},
    driver::Refusal,
    dxc, glslang_hlsl,
    inputs::{Inputs, add_path},
    invoke::{Accepted, Invocation},
    messages,
    programs::Compiler,
    tools::{driver, mend, stands_in_for_dxc},
};
use crate::{
    config::{TargetEnv, Tool},
    diagnostics::Problem,
    frontend::{
        binary::needed_minor_version,
        job::{Edit, Job, Profile, Target},
        languages::opengl,
        workspace::Workspace,
    },
    hash::Hash,
};
use spirv_reflect_core::Module;
use std::{path::PathBuf, time::SystemTime};

#[derive(Clone, Copy)]
pub(in crate::frontend) struct Compilation<'a> {
    pub compiler: &'a Compiler,
    pub job: &'a Job,
    pub workspace: &'a Workspace<'a>,
}

pub(in crate::frontend) struct Compiled {
    pub spirv: Vec<u8>,
    pub warnings: String,
    /// What the compiler accepted.
    pub target: Target,
    /// The version of SPIR-V that the module needs and lacks, as 1.x.
    pub lacking_version: Option<u8>,
    /// The files that the compiler says it read. DXC is asked only where the scanner is in doubt.
    pub listed: Vec<PathBuf>,
    pub inputs: Inputs,
}

/// A text to compile in order to learn something. It is never embedded.
#[derive(Clone, Copy)]
pub(in crate::frontend) struct Request<'a> {
    pub target: Target,
    /// What to insert into the job's sources.
    pub edits: &'a [Edit],
    /// These follow the user's flags.
    pub flags: &'a [String],
}

pub(in crate::frontend) enum Failure {
    Problem(Problem),
    /// This file was saved while the compiler ran.
    Unsettled(PathBuf),
    /// The compiler was built without SPIR-V.
    NoSpirv,
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Rejected(Rejection { refusal: Refusal::NoSpirv, .. }) => Self::NoSpirv,
            other => Self::Problem(other.into_problem()),
        }
    }
}

impl Compilation<'_> {
    pub fn first_target(&self, profile: Profile) -> Target {
        Target::first(&self.job.entry, self.workspace.settings.target_env, profile)
    }

    /// The job's own module, for the earliest target that suits it.
    pub fn compile(&self, profile: Profile) -> Result<Compiled, Failure> {
        self.cached_module(profile).map_or_else(|| self.compile_anew(profile), Ok)
    }

    pub fn cached_module(&self, profile: Profile) -> Option<Compiled> {
        let first = self.first_target(profile);
        let (slot, key) = self.cache_slot(first, "");
        self.read_cached(&slot, key).map(|(entry, inputs)| Compiled::new(entry, first, inputs))
    }

    pub fn compile_anew(&self, profile: Profile) -> Result<Compiled, Failure> {
        let first = self.first_target(profile);
        let (slot, key) = self.cache_slot(first, "");
        let start = SystemTime::now();
        let entry = self.run_until_valid(first)?;
        let inputs = Inputs::of(self.job, &entry.files, self.workspace);
        if let Some(path) = inputs.changed_since(start, self.workspace) {
            return Err(Failure::Unsettled(path));
        }
        slot.write(key.add_number(inputs.hash.0), &entry);
        Ok(Compiled::new(entry, first, inputs))
    }

    /// What the compiler's preprocessor makes of the job's sources with these insertions.
    pub fn preprocess(&self, target: Target, edits: &[Edit]) -> Result<Preprocessed, RunError> {
        let target = Target { profile: Profile::default(), ..target };
        let kind = if edits.is_empty() { "preprocessed" } else { "preprocessed with edits" };
        let (slot, key) = self.cache_slot(target, kind);
        let key = edits.iter().fold(key, |key, edit| edit.add_to(key));
        if let Some((entry, _)) = self.read_cached(&slot, key) {
            let text = String::from_utf8_lossy(&entry.output).into();
            return Ok(Preprocessed { text, files: entry.files });
        }
        let start = SystemTime::now();
        let invocation = self.invocation(edits, target.profile)?;
        let preprocessed = invocation.preprocess(self.flags(target))?;
        let inputs = Inputs::of(self.job, &preprocessed.files, self.workspace);
        // slangc names no files, so its text is only as sure as the scanner's list.
        let has_every_input = !preprocessed.files.is_empty() || self.has_certain_files();
        if has_every_input && inputs.changed_since(start, self.workspace).is_none() {
            let output = preprocessed.text.clone().into_bytes();
            let entry = Entry { output, files: preprocessed.files.clone(), ..Entry::default() };
            slot.write(key.add_number(inputs.hash.0), &entry);
        }
        Ok(preprocessed)
    }

    /// Runs the compiler once, without the cache, and gives readable SPIR-V.
    pub fn compile_text(&self, request: Request<'_>) -> Result<Vec<u8>, RunError> {
        let Request { target, edits, flags: last_flags } = request;
        let mut flags = driver(self.compiler.tool).flags(self.job, target);
        flags.extend(self.define_flags());
        flags.extend(for_any_text(self.workspace.user_flags(self.compiler.tool, &self.job.file)));
        flags.extend_from_slice(last_flags);
        let accepted = self.invocation(edits, target.profile)?.compile(flags)?;
        self.reflect(&accepted)?;
        Ok(accepted.spirv)
    }

    /// Keeps what `make` learns about a compiled job, until the job or the question changes.
    /// An error is never kept.
    pub fn cached<E>(
        &self,
        kind: &str,
        compiled: &Compiled,
        question: Hash,
        make: impl FnOnce() -> Result<Vec<u8>, E>,
    ) -> Result<Vec<u8>, E> {
        let target = Target { profile: Profile::default(), ..compiled.target };
        let (slot, key) = self.cache_slot(target, kind);
        let key = key.add_number(compiled.inputs.hash.0).add_number(question.0);
        if let Some(entry) = slot.read(|_| key) {
            return Ok(entry.output);
        }
        let start = SystemTime::now();
        let entry = Entry { output: make()?, ..Entry::default() };
        if compiled.inputs.changed_since(start, self.workspace).is_none() {
            slot.write(key, &entry);
        }
        Ok(entry.output)
    }

    /// The place for one kind of result, and a hash of all but the files that go into it.
    fn cache_slot(&self, target: Target, kind: &str) -> (Slot, Hash) {
        let job = self.job;
        let Some(folder) = &self.workspace.cache_dir else { return (Slot::NONE, Hash::NEW) };
        let mut name = add_path(Hash::NEW.add(kind.as_bytes()), &job.file.path);
        name = name.add(self.flags(target).join("\0").as_bytes());
        name = name.add(job.entry.function_or_main().as_bytes()).add(&[job.entry.is_chosen.into()]);

        let mut key = name.add_number(self.compiler.identity());
        key = key.add(env!("CARGO_PKG_VERSION").as_bytes()).add(job.file.label.as_bytes());
        key = key.add(&[target.env_is_fixed.into(), target.profile.source_text.into()]);
        key = job.options.include_dirs.iter().fold(key, |key, folder| add_path(key, folder));
        key = job.header_edits().iter().fold(key, |key, edit| edit.add_to(key));
        (Slot::new(folder, name), key)
    }

    /// The slot's entry, if none of the files that went into it has changed.
    fn read_cached(&self, slot: &Slot, key: Hash) -> Option<(Entry, Inputs)> {
        let mut inputs = None;
        let entry = slot.read(|listed| {
            key.add_number(inputs.insert(Inputs::of(self.job, listed, self.workspace)).hash.0)
        });
        entry.zip(inputs)
    }

    /// Tries later targets while the compiler asks for one, or the module needs one.
    fn run_until_valid(&self, mut target: Target) -> Result<Entry, RunError> {
        let mut earlier_rejection = None;
        loop {
            let invocation = self.invocation(&[], target.profile)?;
            let rejection = match invocation.compile(self.flags(target)) {
                Ok(accepted) => {
                    let entry = self.checked(accepted, target)?;
                    match self.with_newer_spirv(target) {
                        Some(newer) if entry.lacking_version > 0 => target = newer,
                        _ => return Ok(entry),
                    }
                    continue;
                }
                Err(RunError::Rejected(rejection)) => rejection,
                Err(failed) => return Err(failed),
            };
            let newer = match rejection.refusal {
                Refusal::NeedsNewerSpirv => self.with_newer_spirv(target),
                Refusal::NeedsNewerModel => dxc::with_newer_model(self.job, target),
                Refusal::NotForVulkan => self.for_opengl(target)?,
                // The user never asked for this target, so what made us try it is the real fault.
                Refusal::UnknownTarget => {
                    return Err(RunError::Rejected(earlier_rejection.unwrap_or(rejection)));
                }
                _ => None,
            };
            let Some(newer) = newer else { return Err(RunError::Rejected(rejection)) };
            target = newer;
            earlier_rejection = Some(rejection);
        }
    }

    /// The same target under OpenGL's rules, if the source seems to be written for those.
    fn for_opengl(&self, target: Target) -> Result<Option<Target>, RunError> {
        let job = self.job;
        let may_change = !target.is_opengl && !target.env_is_fixed && job.header.is_none();
        let Some(version) = opengl::Version::of(&job.scan).filter(|_| may_change) else {
            return Ok(None);
        };
        let is_meant = version.predates_vulkan()
            || match self.preprocess(target, &[]) {
                Ok(preprocessed) => opengl::is_meant(version, &preprocessed.text),
                Err(RunError::Rejected(_)) => false,
                Err(failed) => return Err(failed),
            };
        Ok(is_meant.then_some(Target { is_opengl: true, ..target }))
    }

    fn with_newer_spirv(&self, target: Target) -> Option<Target> {
        target.newer().filter(|newer| self.flags(*newer) != self.flags(target))
    }

    /// Refuses output that is unreadable or wrong.
    fn checked(&self, accepted: Accepted, target: Target) -> Result<Entry, RunError> {
        let job = self.job;
        let tool = self.compiler.tool;
        let module = self.reflect(&accepted)?;
        if stands_in_for_dxc(tool, job) {
            let preprocessed = match glslang_hlsl::may_state_an_order(job) {
                true => self.preprocess(target, &[])?.text,
                false => String::new(),
            };
            glslang_hlsl::check(tool, job, &module, &accepted.messages, &preprocessed)?;
        }
        let version = module.version().1;
        let spirv = mend(job, &module, &accepted.spirv).unwrap_or_else(|| accepted.spirv.clone());
        let needed = needed_minor_version(&spirv);
        let lacking_version = if needed > version && !target.is_opengl { needed } else { 0 };

        let mut warnings = messages::with_source_lines(&accepted.messages, tool, job);
        if !warnings.to_ascii_lowercase().contains("warning") {
            warnings.clear();
        }
        let files = match tool {
            Tool::Dxc if !self.has_certain_files() => self.preprocess(target, &[])?.files,
            _ => accepted.files.clone(),
        };
        let Target { env, least_model, is_opengl, .. } = target;
        Ok(Entry {
            output: spirv,
            warnings,
            files,
            env: env as u8,
            least_model,
            lacking_version,
            is_opengl,
        })
    }

    /// Whether the scanner has found the job's files for certain, which saves asking for a list.
    fn has_certain_files(&self) -> bool {
        let scan = &self.job.scan;
        let inputs = Inputs::of(self.job, &[], self.workspace);
        !scan.lost_track && inputs.has_every_candidate(self.workspace)
    }

    fn reflect<'s>(&self, accepted: &'s Accepted) -> Result<Module<'s>, Problem> {
        spirv_reflect_core::reflect(&accepted.spirv).map_err(|error| {
            let tool = self.compiler.tool;
            let said = messages::with_source_lines(&accepted.messages, tool, self.job);
            let program = tool.keyword();
            let message =
                format!("{program} reported success, but its output is unusable: {error}\n{said}");
            let help = format!("check that {} works", self.compiler.path.display());
            Problem::new(&self.job.file.path, message, help)
        })
    }

    fn flags(&self, target: Target) -> Vec<String> {
        let tool = self.compiler.tool;
        let mut flags = driver(tool).flags(self.job, target);
        flags.extend(self.define_flags());
        flags.extend(self.workspace.user_flags(tool, &self.job.file));
        flags
    }

    fn define_flags(&self) -> Vec<String> {
        if !self.job.options.syntax.has_preprocessor {
            return Vec::new();
        }
        self.job.defines.iter().map(|(name, value)| format!("-D{name}={value}")).collect()
    }

    /// Adds what the job and the compiler need in the sources to the caller's insertions.
    fn invocation(&self, edits: &[Edit], profile: Profile) -> Result<Invocation<'_>, Problem> {
        let Self { compiler, job, workspace } = *self;
        let edits = [&job.header_edits(), &driver(compiler.tool).amendments(job), edits].concat();
        Invocation::new(compiler, job, workspace, &edits, profile)
    }
}

/// The user's flags without those that suit only the shader itself: its stage, its freedom from
/// warnings, and how it is optimised and debugged.
fn for_any_text(flags: Vec<String>) -> Vec<String> {
    const UNSUITED: &[&str] = &[
        "-fvk-invert-y",
        "-fvk-use-dx-position-w",
        "-WX",
        "-Werror",
        "-O",
        "-Od",
        "-Os",
        "-Oconfig",
        "-fcgl",
        "-obfuscate",
        "-g",
        "-gV",
        "-gVS",
        "-Zi",
        "-fspv-debug",
    ];
    let mut kept = Vec::new();
    let mut flags = flags.into_iter();
    while let Some(flag) = flags.next() {
        // DXC also takes `/WX`. Neither a level nor a value is part of the name.
        let with_dash = flag.strip_prefix('/').map_or(flag.clone(), |rest| format!("-{rest}"));
        let name = with_dash.split(|c: char| c == '=' || c.is_ascii_digit()).next();
        if flag == "-warnings-as-errors" {
            flags.next();
        } else if !name.is_some_and(|name| UNSUITED.contains(&name)) {
            kept.push(flag);
        }
    }
    // DXC then allows only the extensions that are named, and printing needs this one.
    if kept.iter().any(|flag| flag.starts_with("-fspv-extension")) {
        kept.push("-fspv-extension=SPV_KHR_non_semantic_info".into());
    }
    kept
}

impl Compiled {
    fn new(entry: Entry, first: Target, inputs: Inputs) -> Self {
        let env = *TargetEnv::ALL.get(usize::from(entry.env)).unwrap_or(&first.env);
        Self {
            spirv: entry.output,
            warnings: entry.warnings,
            target: Target {
                env,
                least_model: entry.least_model,
                is_opengl: entry.is_opengl,
                ..first
            },
            lacking_version: (entry.lacking_version > 0).then_some(entry.lacking_version),
            listed: entry.files,
            inputs,
        }
    }
}
