//! Compiling a job with an outside program, through the cache.

use super::{
    Compiler, Finished, Invocation, Scratch,
    cache::{Entry, Slot},
    inputs::{Inputs, add_path},
    messages,
};
use crate::{
    config::TargetEnv,
    diagnostics::Problem,
    frontend::{
        binary::{DebugInfoCleaner, needed_minor_version},
        job::{Edit, Job, Profile, Target},
        workspace::Workspace,
    },
    hash::Hash,
};
use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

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
    /// The files that the compiler says it read.
    pub listed: Vec<PathBuf>,
    pub inputs: Inputs,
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

impl Compilation<'_> {
    pub fn compile(&self, profile: Profile) -> Result<Compiled, Failure> {
        let first = Target::first(&self.job.entry, self.workspace.settings.target_env, profile);
        let (slot, key) = self.cache_slot(first, "");
        let mut inputs = None;
        let cached = slot.read(|listed| {
            key.add_number(inputs.insert(Inputs::of(self.job, listed, self.workspace)).hash.0)
        });
        if let Some((entry, inputs)) = cached.zip(inputs) {
            return Ok(Compiled::new(entry, first, inputs));
        }
        let start = SystemTime::now();
        let entry = self.run_until_valid(first)?;
        let inputs = Inputs::of(self.job, &entry.files, self.workspace);
        if let Some(path) = inputs.changed_since(start, self.workspace) {
            return Err(Failure::Unsettled(path));
        }
        slot.write(key.add_number(inputs.hash.0), &entry);
        Ok(Compiled::new(entry, first, inputs))
    }

    /// The place for one kind of result, and a hash of all but the files that go into it.
    pub fn cache_slot(&self, target: Target, kind: &str) -> (Slot, Hash) {
        let name = add_path(Hash::NEW.add(kind.as_bytes()), &self.job.file.path);
        let name = self.flags(target).iter().fold(name, |hash, flag| hash.add(flag.as_bytes()));
        let entry = &self.job.entry;
        let name = name.add(entry.function_or_main().as_bytes()).add(&[entry.is_chosen.into()]);
        let key =
            name.add_number(self.compiler.identity()).add(env!("CARGO_PKG_VERSION").as_bytes());
        let key = key.add(&[target.env_is_fixed.into(), target.profile.source_text.into()]);
        let key =
            self.job.options.include_dirs.iter().fold(key, |hash, folder| add_path(hash, folder));
        (
            Slot::new(self.workspace.cache_dir.as_deref(), name),
            key.add(self.job.file.label.as_bytes()),
        )
    }

    /// Tries later versions while the compiler asks for one, or the module needs one.
    fn run_until_valid(&self, mut target: Target) -> Result<Entry, Failure> {
        let (frontend, tool) = (self.job.language.frontend(), self.compiler.tool);
        let mut earlier = None;
        loop {
            let mut finished = self.run_plain(target)?;
            if finished.status.success() {
                let lacking = self.check(&mut finished)?;
                match target.newer().filter(|newer| self.flags(*newer) != self.flags(target)) {
                    Some(newer) if lacking.is_some() => target = newer,
                    _ => return Ok(self.entry(finished, target, lacking)),
                }
            } else if messages::lacks_spirv(&finished.messages) {
                return Err(Failure::NoSpirv);
            } else if let Some(next) = frontend.retry(tool, self.job, target, &finished.messages) {
                (target, earlier) = (next, Some(finished));
            } else {
                let earlier = earlier.filter(|_| messages::rejects_target(&finished.messages));
                return Err(messages::failure(&earlier.unwrap_or(finished), tool, self.job).into());
            }
        }
    }

    /// Refuses output that is unreadable or wrong. Returns the version that it needs and lacks.
    fn check(&self, finished: &mut Finished) -> Result<Option<u8>, Problem> {
        let (job, tool) = (self.job, self.compiler.tool);
        let module = spirv_reflect_core::reflect(&finished.spirv).map_err(|error| {
            let (program, said) =
                (tool.keyword(), messages::with_source_lines(&finished.messages, tool, job));
            let message =
                format!("{program} reported success, but its output is unusable: {error}\n{said}");
            Problem::new(
                &job.file.path,
                message,
                format!("check that {} works", self.compiler.path.display()),
            )
        })?;
        let (frontend, version) = (job.language.frontend(), module.version().1);
        frontend.check(tool, job, &module, &finished.messages)?;
        if let Some(mended) = frontend.mend(job, &module, &finished.spirv) {
            finished.spirv = mended;
        }
        Ok(Some(needed_minor_version(&finished.spirv)).filter(|needed| *needed > version))
    }

    fn entry(&self, finished: Finished, target: Target, lacking: Option<u8>) -> Entry {
        let said = messages::with_source_lines(&finished.messages, self.compiler.tool, self.job);
        Entry {
            spirv: finished.spirv,
            warnings: if said.to_ascii_lowercase().contains("warning") {
                said
            } else {
                String::new()
            },
            files: finished.files,
            outcome: format!(
                "{} {} {}",
                target.env as u8,
                target.least_model,
                lacking.unwrap_or(0)
            ),
        }
    }

    fn flags(&self, target: Target) -> Vec<String> {
        let (job, tool) = (self.job, self.compiler.tool);
        let mut flags = job.language.frontend().flags(tool, job, target);
        if job.options.syntax.has_preprocessor {
            flags.extend(job.defines.iter().map(|(name, value)| format!("-D{name}={value}")));
        }
        [flags, self.workspace.user_flags(tool, &job.file)].concat()
    }

    fn run_plain(&self, target: Target) -> Result<Finished, Problem> {
        let mut scratch = Scratch::new(self.workspace.cache_dir.as_deref())?;
        let mut finished = self.run(target, Vec::new(), &[], &mut scratch)?;
        if target.profile.debug_info && spirv_reflect_core::reflect(&finished.spirv).is_ok() {
            let rename = &|text: &str| self.portable_name(&scratch.original(text.into()));
            let keeps_source_text = target.profile.source_text;
            let cleaner = DebugInfoCleaner { rename, scratch: scratch.folder(), keeps_source_text };
            finished.spirv = cleaner.clean(&finished.spirv);
        }
        Ok(finished)
    }

    /// Runs the compiler once. If any source needs a change, it reads copies of them all.
    pub fn run(
        &self,
        target: Target,
        mut edits: Vec<Edit>,
        last_flags: &[String],
        scratch: &mut Scratch,
    ) -> Result<Finished, Problem> {
        let (job, compiler) = (self.job, self.compiler);
        let mut flags = [&self.flags(target), last_flags].concat();
        let mut source = job.file.path.clone();
        let mut include_dirs = self.workspace.settings.include_dirs.clone();
        edits.splice(..0, job.language.frontend().amendments(compiler.tool, job));
        edits.splice(..0, job.header.iter().flat_map(|header| header.edits(&job.scan.files[0])));
        if !edits.is_empty() || job.scan.files.iter().any(|file| file.was_converted) {
            for file in &job.scan.files {
                scratch.copy(&file.path, Edit::apply(&edits, file).as_bytes())?;
            }
            source = scratch.mirror(&source);
            let copies = job.options.include_dirs.iter().map(|folder| scratch.mirror(folder));
            let in_flags = job.options.include_dirs.len().saturating_sub(include_dirs.len());
            flags.splice(
                ..0,
                copies.clone().take(in_flags).map(|copy| format!("-I{}", copy.display())),
            );
            // The originals come last, for what was not copied.
            let beside = Path::new(".").join(job.scan.files[0].folder());
            include_dirs = copies.skip(in_flags).chain([beside]).chain(include_dirs).collect();
        }
        let include_dirs =
            if job.options.syntax.has_preprocessor { &include_dirs[..] } else { &[] };
        Invocation { compiler, flags: &flags, source: &source, include_dirs }.run(scratch)
    }

    /// How debug information names a source: as the user wrote its path, or if that is absolute,
    /// from the name of its input or include folder on.
    fn portable_name(&self, path: &Path) -> Option<String> {
        let (job, real) = (self.job, self.workspace.disk().locate(path).ok()?);
        let scanned = job.scan.files.iter().find(|file| file.state.real_path == *real);
        let path = scanned.map_or(path, |file| &file.path);
        let input = job.file.path.ancestors().nth(job.file.label.split('/').count());
        let roots = input.into_iter().chain(job.options.include_dirs.iter().map(PathBuf::as_path));
        let below = |root: &Path| {
            let real_root = Path::new(".").join(root).canonicalize().ok()?;
            let rest = path.strip_prefix(root).ok().filter(|rest| rest.is_relative());
            Some(
                Path::new(real_root.file_name()?)
                    .join(rest.or(real.strip_prefix(&real_root).ok())?),
            )
        };
        let name = match path.is_relative() {
            true => path.into(),
            false => roots.into_iter().find_map(below).or(path.file_name().map(Into::into))?,
        };
        Some(name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }
}

impl Compiled {
    fn new(entry: Entry, first: Target, inputs: Inputs) -> Self {
        let mut numbers = entry.outcome.split(' ').map(|number| number.parse().unwrap_or(0));
        let [env, least_model, lacking]: [u8; 3] = [(); 3].map(|()| numbers.next().unwrap_or(0));
        let env = *TargetEnv::ALL.get(usize::from(env)).unwrap_or(&first.env);
        Self {
            spirv: entry.spirv,
            warnings: entry.warnings,
            target: Target { env, least_model, ..first },
            lacking_version: (lacking > 0).then_some(lacking),
            listed: entry.files,
            inputs,
        }
    }
}
