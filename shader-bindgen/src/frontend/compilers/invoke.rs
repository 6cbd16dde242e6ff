//! One run of a compiler, and how it ended.

use super::{
    driver::Refusal,
    file_lists, messages,
    paths::{self, LONG_PATH},
    process::{self, Ending},
    programs::Compiler,
    scratch::Scratch,
    staging::Staged,
    tools::driver,
};
use crate::{
    config::Tool,
    diagnostics::{Event, Problem},
    frontend::{
        binary::DebugInfoCleaner,
        job::{Edit, Job, Profile},
        workspace::Workspace,
    },
};
use std::{
    ffi::OsString,
    fs, io,
    path::{MAIN_SEPARATOR, Path, PathBuf},
    process::Output,
    time::Duration,
};

/// Why a run of a compiler gave nothing.
pub(in crate::frontend) enum RunError {
    /// The compiler read the text and found fault with it, or crashed on it.
    Rejected(Rejection),
    /// It was killed, ran too long, could not run or wrote nonsense. That says nothing
    /// about the text, so it must never be taken for an answer.
    Failed(Problem),
}

pub(in crate::frontend) struct Rejection {
    /// All that the compiler printed.
    pub messages: String,
    pub problem: Problem,
    pub(super) refusal: Refusal,
}

impl Rejection {
    /// A crash may not happen again, so it must be confirmed before a text is blamed for it.
    pub fn is_crash(&self) -> bool {
        self.refusal == Refusal::Crashed
    }
}

impl RunError {
    pub fn into_problem(self) -> Problem {
        match self {
            Self::Rejected(Rejection { problem, .. }) | Self::Failed(problem) => problem,
        }
    }
}

impl From<Problem> for RunError {
    fn from(problem: Problem) -> Self {
        Self::Failed(problem)
    }
}

/// What a compiler's preprocessor made of a job.
pub(in crate::frontend) struct Preprocessed {
    /// Its `#line` marks have the user's paths, with `/` and without escapes.
    pub text: String,
    /// The files that those marks name. slangc writes none.
    pub files: Vec<PathBuf>,
}

/// What a compiler made of a text that it accepted.
pub(super) struct Accepted {
    pub spirv: Vec<u8>,
    /// All that the compiler printed.
    pub messages: String,
    /// The files that its depfile names.
    pub files: Vec<PathBuf>,
}

pub(super) struct Invocation<'a> {
    compiler: &'a Compiler,
    job: &'a Job,
    workspace: &'a Workspace<'a>,
    profile: Profile,
    scratch: Scratch,
    staged: Staged,
}

impl<'a> Invocation<'a> {
    pub fn new(
        compiler: &'a Compiler,
        job: &'a Job,
        workspace: &'a Workspace<'a>,
        edits: &[Edit],
        profile: Profile,
    ) -> Result<Self, Problem> {
        // The copies need room below the scratch folder.
        let is_short = |folder: &&Path| !cfg!(windows) || folder.as_os_str().len() < LONG_PATH / 2;
        let scratch = Scratch::new(workspace.cache_dir.as_deref().filter(is_short))?;
        let staged = Staged::new(compiler.tool, job, edits, profile.debug_info, &scratch)?;
        Ok(Self { compiler, job, workspace, profile, scratch, staged })
    }

    pub fn compile(&self, mut flags: Vec<String>) -> Result<Accepted, RunError> {
        // DXC 1.9 crashes as it puts any other name into debug information.
        if self.compiler.tool == Tool::Dxc && !self.has_only_ascii_paths() {
            flags.retain(|flag| flag != "-Zi");
        }
        let driver = driver(self.compiler.tool);
        let spirv_file = self.argument(&self.scratch.file("out.spv"));
        let depfile = self.argument(&self.scratch.file("out.d"));
        let flags = flags.into_iter().map(OsString::from);
        let output = self.run(flags.chain(driver.output_flags(&spirv_file, &depfile)).collect())?;

        let rule = fs::read(depfile).unwrap_or_default();
        let listed = driver.listed_files(&String::from_utf8_lossy(&rule));
        let mut files: Vec<_> = listed.iter().map(|path| self.staged.original(path)).collect();
        files.retain(|path| self.workspace.disk().locate(path).is_ok());
        // Paths in a code page cannot be read, so any file that the scanner saw may be among them.
        if std::str::from_utf8(&rule).is_err() {
            files.extend(self.job.scan.files.iter().map(|file| file.path.clone()));
        }
        let mut spirv = fs::read(spirv_file).unwrap_or_default();
        if self.profile.debug_info && spirv_reflect_core::reflect(&spirv).is_ok() {
            let cleaner = DebugInfoCleaner {
                rename: &|name| {
                    self.portable_name(&self.staged.original(name.replace('\\', "/").as_ref()))
                },
                scratch: &self.argument(self.scratch.folder()),
                keeps_source_text: self.profile.source_text,
            };
            spirv = cleaner.clean(&spirv);
        }
        Ok(Accepted { spirv, messages: self.messages(&output), files })
    }

    pub fn preprocess(&self, flags: Vec<String>) -> Result<Preprocessed, RunError> {
        let tool = self.compiler.tool;
        let text_file = self.argument(&self.scratch.file("out.txt"));
        let version = if tool == Tool::Dxc { self.compiler.version() } else { "" };
        let output = match self.run(driver(tool).preprocess_flags(flags, &text_file, version)) {
            Err(RunError::Rejected(crash)) if crash.is_crash() => return Err(crash.problem.into()),
            result => result?,
        };
        let bytes = fs::read(text_file).unwrap_or(output.stdout);
        let mut text = String::new();
        let mut files = Vec::new();
        for line in String::from_utf8_lossy(&bytes).trim_matches(['\u{feff}', '\0']).lines() {
            let Some((start, name)) = file_lists::line_mark(line) else {
                text.extend([line, "\n"]);
                continue;
            };
            let name = match tool {
                Tool::Dxc => file_lists::without_c_escapes(name),
                _ => name.into(),
            };
            let path = self.staged.original(name.as_ref());
            let name = with_slashes(&paths::without_verbatim_prefix(&path));
            text.extend([start, "\"", &name, "\"\n"]);
            files.push(path);
        }
        files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        files.dedup();
        // A source's own `#line` may name anything.
        files.retain(|path| self.workspace.disk().locate(path).is_ok());
        Ok(Preprocessed { text, files })
    }

    fn has_only_ascii_paths(&self) -> bool {
        let mut given = self.staged.include_dirs.iter().chain([&self.staged.source]);
        let mut included = self.job.scan.files.iter().flat_map(|file| &file.include_names);
        given.all(|path| path.as_os_str().is_ascii()) && included.all(|name| name.is_ascii())
    }

    fn argument(&self, path: &Path) -> PathBuf {
        paths::for_tool(self.compiler.tool, path)
    }

    fn messages(&self, output: &Output) -> String {
        self.staged.with_original_paths(&process::printed(output))
    }

    fn run(&self, flags: Vec<OsString>) -> Result<Output, RunError> {
        let file = &self.job.file.path;
        let tool = self.compiler.tool.keyword();
        let mut command = process::command(&self.compiler.path);
        // These come first, so that a copy is found before its original in a folder of the user's flags.
        for folder in &self.staged.include_dirs {
            command.arg(OsString::from_iter(["-I".as_ref(), folder.as_os_str()]));
        }
        command.args(flags).arg(&self.staged.source);
        let limit = self.workspace.settings.compile_time_limit();
        let on_slow = |time: Duration| {
            self.workspace.listener.tell(Event::Slow { file, tool, seconds: time.as_secs() });
        };
        match process::run(&mut command, limit, on_slow) {
            Ok(output) if output.status.success() => Ok(output),
            Ok(output) => Err(self.failure(&output)),
            Err(error) if error.kind() == io::ErrorKind::TimedOut => {
                let message = format!("{tool} was stopped after {} s", limit.as_secs_f32());
                let help = "look for files that include each other. If it only needs more time, \
                            raise `.compile_timeout(..)` or `--compile-timeout`";
                Err(Problem::new(file, message, help).into())
            }
            Err(error) => Err(Problem::io(&self.compiler.path, "run it", &error).into()),
        }
    }

    fn failure(&self, output: &Output) -> RunError {
        let tool = self.compiler.tool;
        let messages = self.messages(output);
        let errors = messages::errors(&messages);
        let said = messages::with_source_lines(&messages, tool, self.job);
        let file = &self.job.file.path;
        let ending = process::ending(output.status);
        if ending != Ending::Exited || errors.is_empty() {
            let message = format!("{} failed ({})\n{said}", tool.keyword(), output.status);
            let help = "check that it has enough memory, or try another release of it";
            let problem = Problem::new(file, message, help);
            if ending != Ending::Crashed {
                return RunError::Failed(problem);
            }
            return RunError::Rejected(Rejection { messages, problem, refusal: Refusal::Crashed });
        }
        let refusal = driver(tool).refusal(&errors);
        let message = format!("{} failed\n{said}", tool.keyword());
        let problem = match (refusal, &self.job.scan.pragma_once_cycle) {
            (Refusal::EndlessIncludes, Some(cycle)) => cycle.clone(),
            _ => Problem::new(file, message, messages::advice(tool, self.job, refusal)),
        };
        RunError::Rejected(Rejection { messages, problem, refusal })
    }

    /// How debug information names a source: as the user wrote its path, or if that is absolute,
    /// from the name of its input or include folder on.
    fn portable_name(&self, path: &Path) -> Option<String> {
        let job = self.job;
        let real = self.workspace.disk().locate(path).ok()?;
        let scanned = job.scan.files.iter().find(|file| file.state.real_path == *real);
        let path = scanned.map_or(path, |file| &file.path);
        if path.is_relative() {
            return Some(with_slashes(path));
        }
        let below = |root: &Path| {
            let real_root = Path::new(".").join(root).canonicalize().ok()?;
            let rest = path.strip_prefix(root).ok().filter(|rest| rest.is_relative());
            let rest = rest.or(real.strip_prefix(&real_root).ok())?;
            Some(Path::new(real_root.file_name()?).join(rest))
        };
        let input = job.file.path.ancestors().nth(job.file.label.split('/').count());
        let include_dirs = job.options.include_dirs.iter().map(PathBuf::as_path);
        let name = input.into_iter().chain(include_dirs).find_map(below);
        Some(with_slashes(&name.or(path.file_name().map(Into::into))?))
    }
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
