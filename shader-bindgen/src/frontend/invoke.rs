//! Running an outside compiler, through the cache.

use super::{
    Profile, arguments,
    cache::{self, Compiled},
    jobs::Job,
    messages,
    scratch::Scratch,
    tools::Compiler,
};
use crate::{
    Language, TargetEnv, Tool, collections::IntoVec, config::CompileSettings, diagnostics::Problem,
    hash::Hash,
};
use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

pub(super) struct Invocation<'a> {
    pub compiler: &'a Compiler,
    pub job: &'a Job,
    pub settings: &'a CompileSettings,
    pub cache_dir: Option<&'a Path>,
}

impl Invocation<'_> {
    pub fn compile(&self, profile: Profile) -> Result<Compiled, Problem> {
        let (job, tool) = (self.job, self.compiler.tool);
        let envs = self.target_envs();
        // An entry is named after its job, so that an edit replaces it rather than adding one.
        let mut name = Hash::NEW.add(job.file.path.as_os_str().as_encoded_bytes());
        for flag in arguments::flags(tool, job, envs[0], profile, self.settings) {
            name = name.add(flag.as_bytes());
        }
        let mut inputs = name.add_number(self.compiler.identity).add_number(envs.len() as u64);
        for path in
            self.settings.include_dirs.iter().chain(job.scan.files.iter().map(|file| &file.path))
        {
            inputs = inputs.add(path.as_os_str().as_encoded_bytes());
        }
        inputs = job.scan.files.iter().fold(inputs, |hash, file| hash.add_number(file.hash));
        let entry = self.cache_dir.map(|directory| directory.join(format!("{:016x}", name.0)));
        if let Some(known) = entry.as_deref().and_then(|entry| cache::read(entry, inputs)) {
            return Ok(known);
        }

        let mut result = self.run(envs[0], profile);
        for &env in &envs[1..] {
            match &result {
                Err(problem)
                    if tool == Tool::SpirvAs
                        || messages::asks_for_newer_spirv(&problem.message) =>
                {
                    result = self.run(env, profile);
                }
                _ => break,
            }
        }
        if let (Some(entry), Ok(compiled)) = (entry, &result) {
            cache::write(&entry, inputs, compiled);
        }
        result
    }

    /// The versions to try, lowest first. `None` leaves the choice to the compiler.
    fn target_envs(&self) -> Vec<Option<TargetEnv>> {
        if self.settings.target_env.is_some() || self.compiler.tool == Tool::Slangc {
            return vec![self.settings.target_env];
        }
        let all = [
            TargetEnv::Vulkan1_0,
            TargetEnv::Vulkan1_1,
            TargetEnv::Vulkan1_2,
            TargetEnv::Vulkan1_3,
        ];
        all.map(Some)[if self.job.needs_spirv_1_4() { 2 } else { 0 }..].to_vec()
    }

    fn run(&self, env: Option<TargetEnv>, profile: Profile) -> Result<Compiled, Problem> {
        let (job, tool) = (self.job, self.compiler.tool);
        let scratch = Scratch::new(self.cache_dir)?;
        let (source, include_dirs) = self.readable_sources(&scratch)?;
        let (output, dependencies) = (scratch.file("out.spv"), scratch.file("out.d"));
        let finished = Command::new(&self.compiler.path)
            .args(arguments::flags(tool, job, env, profile, self.settings))
            .args(arguments::paths(tool, &source, &include_dirs, &output, &dependencies))
            .stdin(Stdio::null())
            .output()
            .map_err(|error| Problem::io(&self.compiler.path, "run it", &error))?;
        let said = scratch
            .restore_paths(&String::from_utf8_lossy(&[finished.stdout, finished.stderr].concat()));
        let said = messages::with_source_lines(&said, tool, job);
        let program = tool.programs()[0];
        if !finished.status.success() {
            let how = if finished.status.code() == Some(1) {
                String::new()
            } else {
                format!(" ({})", finished.status)
            };
            return Err(Problem::new(
                &job.file.path,
                format!("{program} failed{how}\n{said}"),
                messages::advice(job, &said),
            ));
        }
        let spirv = fs::read(&output).unwrap_or_default();
        if let Err(error) = spirv_reflect_core::reflect(&spirv) {
            let message =
                format!("{program} reported success, but its output is unusable: {error}\n{said}");
            return Err(Problem::new(
                &job.file.path,
                message,
                format!("check that {} works", self.compiler.path.display()),
            ));
        }
        let listed = scratch
            .restore_paths(&String::from_utf8_lossy(&fs::read(&dependencies).unwrap_or_default()));
        let known = job.scan.files.iter().map(|file| file.path.canonicalize().ok()).into_vec();
        let mut other_includes = messages::dependencies(&listed);
        other_includes.retain(|path| !known.contains(&path.canonicalize().ok()));
        let warnings =
            if said.to_ascii_lowercase().contains("warning") { said } else { String::new() };
        Ok(Compiled { spirv, warnings, other_includes })
    }

    /// The source and include folders to pass: the originals, or copies where they need mending.
    fn readable_sources(&self, scratch: &Scratch) -> Result<(PathBuf, Vec<PathBuf>), Problem> {
        const EXTENSION: &str = "GL_GOOGLE_include_directive";
        let (files, include_dirs) = (&self.job.scan.files, &self.settings.include_dirs);
        // glslc enables `#include` by itself, and a source should work under both.
        let lacks_extension = self.compiler.tool == Tool::Glslang
            && self.job.language == Language::Glsl
            && files.len() > 1
            && !files[0].text.contains(EXTENSION);
        if !lacks_extension && !files.iter().any(|file| file.was_converted) {
            return Ok((files[0].path.clone(), include_dirs.clone()));
        }
        for file in files {
            scratch.copy(&file.path, &file.text)?;
        }
        let mut lines = files[0].text.lines().into_vec();
        if let (true, Some(version)) = (
            lacks_extension,
            lines.iter().position(|line| line.trim_start().starts_with("#version")),
        ) {
            let enable = format!("#extension {EXTENSION} : enable\n#line {}", version + 2);
            lines.insert(version + 1, &enable);
            scratch.copy(&files[0].path, &(lines.join("\n") + "\n"))?;
        }
        // The originals come last, for includes that our scan did not find.
        let copies = include_dirs.iter().map(|directory| scratch.mirror(directory));
        let beside = files[0]
            .path
            .parent()
            .filter(|parent| !parent.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        Ok((
            scratch.mirror(&files[0].path),
            copies.chain([beside.into()]).chain(include_dirs.iter().cloned()).into_vec(),
        ))
    }
}
