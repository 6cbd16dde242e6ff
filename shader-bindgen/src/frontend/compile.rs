//! Compiling a job with an outside program, through the cache.

use super::{
    job::{Job, Profile, Target},
    messages,
};
use crate::{
    config::{CompileSettings, TargetEnv},
    diagnostics::Problem,
    hash::Hash,
    toolchain::{
        Compiler, Invocation, Scratch,
        cache::{self, Compiled},
    },
};
use std::path::{Path, PathBuf};

pub(super) struct Compilation<'a> {
    pub compiler: &'a Compiler,
    pub job: &'a Job,
    pub settings: &'a CompileSettings,
    pub cache_dir: Option<&'a Path>,
}

impl Compilation<'_> {
    pub fn compile(&self, profile: Profile) -> Result<Compiled, Problem> {
        let (job, chosen) = (self.job, self.settings.target_env);
        let oldest =
            if job.entry.needs_spirv_1_4() { TargetEnv::Vulkan1_2 } else { TargetEnv::Vulkan1_0 };
        let target =
            Target { env: chosen.unwrap_or(oldest), env_is_fixed: chosen.is_some(), profile };
        // An entry is named after its job, so that an edit replaces it rather than adding one.
        let add_path = |hash: Hash, path: &PathBuf| hash.add(path.as_os_str().as_encoded_bytes());
        let name = add_path(Hash::NEW, &job.file.path);
        let name = self.flags(target).iter().fold(name, |hash, flag| hash.add(flag.as_bytes()));
        let inputs = name.add_number(self.compiler.identity()).add(&[chosen.is_some().into()]);
        let inputs = self.settings.include_dirs.iter().fold(inputs, add_path);
        let inputs = (job.scan.files.iter())
            .fold(inputs, |hash, file| add_path(hash, &file.path).add_number(file.hash));
        let entry = self.cache_dir.map(|directory| directory.join(format!("{:016x}", name.0)));
        if let Some(known) = entry.as_deref().and_then(|entry| cache::read(entry, inputs)) {
            return Ok(known);
        }
        let compiled = self.run_until_accepted(target)?;
        if let Some(entry) = entry {
            cache::write(&entry, inputs, &compiled);
        }
        Ok(compiled)
    }

    fn run_until_accepted(&self, target: Target) -> Result<Compiled, Problem> {
        self.run(target).or_else(|problem| {
            let frontend = self.job.language.frontend();
            let next = frontend.retry(self.compiler.tool, target, &problem.message);
            next.map_or(Err(problem), |next| self.run_until_accepted(next))
        })
    }

    fn flags(&self, target: Target) -> Vec<String> {
        let (job, tool, frontend) = (self.job, self.compiler.tool, self.job.language.frontend());
        let mut flags = frontend.flags(tool, job, target);
        if frontend.syntax().has_preprocessor {
            flags.extend(job.defines.iter().map(|(name, value)| format!("-D{name}={value}")));
        }
        let extra = self.settings.tool_flags.iter().filter(|(own, _)| *own == tool);
        flags.extend(extra.map(|(_, flag)| flag.clone()));
        flags
    }

    fn run(&self, target: Target) -> Result<Compiled, Problem> {
        let (job, compiler, program) = (self.job, self.compiler, self.compiler.tool.keyword());
        let scratch = Scratch::new(self.cache_dir)?;
        let (source, include_dirs) = &self.readable_sources(&scratch)?;
        let finished = Invocation { compiler, flags: &self.flags(target), source, include_dirs }
            .run(&scratch)?;
        let said = messages::with_source_lines(&finished.messages, compiler.tool, job);
        if !finished.status.success() {
            let how = match finished.status.code() {
                Some(1) => String::new(),
                _ => format!(" ({})", finished.status),
            };
            let help = messages::advice(job, &said, job.language.frontend().advice(job, &said));
            return Err(Problem::new(
                &job.file.path,
                format!("{program} failed{how}\n{said}"),
                help,
            ));
        }
        if let Err(error) = spirv_reflect_core::reflect(&finished.spirv) {
            let message =
                format!("{program} reported success, but its output is unusable: {error}\n{said}");
            let help = format!("check that {} works", compiler.path.display());
            return Err(Problem::new(&job.file.path, message, help));
        }
        let known: Vec<_> = job.scan.files.iter().map(|f| f.path.canonicalize().ok()).collect();
        let mut other_includes = finished.files;
        other_includes.retain(|path| !known.contains(&path.canonicalize().ok()));
        let warnings =
            if said.to_ascii_lowercase().contains("warning") { said } else { String::new() };
        Ok(Compiled { spirv: finished.spirv, warnings, other_includes })
    }

    /// The source and include folders to pass: the originals, or copies where they need mending.
    fn readable_sources(&self, scratch: &Scratch) -> Result<(PathBuf, Vec<PathBuf>), Problem> {
        let (files, frontend) = (&self.job.scan.files, self.job.language.frontend());
        let source = &files[0].path;
        let include_dirs =
            if frontend.syntax().has_preprocessor { &self.settings.include_dirs[..] } else { &[] };
        let amended = frontend.amended_source(self.compiler.tool, self.job);
        if amended.is_none() && !files.iter().any(|file| file.was_converted) {
            return Ok((source.clone(), include_dirs.to_vec()));
        }
        files.iter().try_for_each(|file| scratch.copy(&file.path, &file.text))?;
        amended.iter().try_for_each(|text| scratch.copy(source, text))?;
        let mut folders: Vec<_> =
            include_dirs.iter().map(|folder| scratch.mirror(folder)).collect();
        // The originals come last, for includes that our scan did not find.
        if frontend.syntax().has_preprocessor {
            let beside = source.parent().filter(|parent| !parent.as_os_str().is_empty());
            folders.push(beside.unwrap_or(Path::new(".")).into());
        }
        Ok((scratch.mirror(source), [&folders, include_dirs].concat()))
    }
}
