//! What all jobs of a run share.

use super::{
    compilers::programs::{Toolchain, current_variables},
    disk::Disk,
    job::Job,
    memo::Memo,
    scan::{JoinOptions, Scan, ScanOptions, Scanner, SourceFile, Syntax},
};
use crate::{
    config::{CompileSettings, Tool},
    diagnostics::{Listener, Problem},
    model::File,
};
use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

/// The files that have naga_oil's `#define_import_path`, by that path.
pub(crate) type ImportPaths = HashMap<String, Vec<PathBuf>>;

/// The crate that has a package of shaders.
#[derive(Clone)]
#[cfg_attr(not(feature = "wgsl"), allow(dead_code))]
pub(crate) struct Dependency {
    /// Those in which it may keep them.
    pub folders: Result<Vec<PathBuf>, Problem>,
    /// The manifests and the lock file that tell.
    pub read: Vec<PathBuf>,
}

pub(crate) struct Workspace<'a> {
    pub settings: &'a CompileSettings,
    pub listener: Listener,
    pub toolchain: Toolchain,
    pub scanner: Scanner,
    pub cache_dir: Option<PathBuf>,
    /// The paths of the files that the search found, which leaves out the excluded ones.
    #[cfg_attr(not(feature = "wgsl"), allow(dead_code))]
    pub found_files: OnceLock<HashSet<PathBuf>>,
    /// By the folders that were searched.
    #[cfg_attr(not(feature = "wgsl"), allow(dead_code))]
    pub import_paths: Memo<Vec<PathBuf>, Arc<ImportPaths>>,
    /// By the shader directory and the package's name.
    #[cfg_attr(not(feature = "wgsl"), allow(dead_code))]
    pub dependencies: Memo<(PathBuf, String), Dependency>,
}

impl<'a> Workspace<'a> {
    pub fn new(settings: &'a CompileSettings, listener: Listener) -> Self {
        let toolchain = Toolchain::new(&settings.tools, current_variables(), listener.clone());
        Self::with_toolchain(settings, toolchain, listener)
    }

    pub fn with_toolchain(
        settings: &'a CompileSettings,
        toolchain: Toolchain,
        listener: Listener,
    ) -> Self {
        Self {
            settings,
            toolchain,
            listener,
            scanner: Scanner::default(),
            cache_dir: settings.cache_folder(),
            found_files: OnceLock::new(),
            import_paths: Memo::default(),
            dependencies: Memo::default(),
        }
    }

    /// Makes the sources that were given as strings readable. Call it before anything is read.
    pub fn take_texts(&self, files: &[File]) {
        self.found_files.get_or_init(|| files.iter().map(|file| file.path.clone()).collect());
        for (file, text) in files.iter().filter_map(|file| Some((file, file.text.as_ref()?))) {
            self.disk().pretend(&file.path, text.as_bytes());
        }
    }

    pub fn disk(&self) -> &Disk {
        &self.scanner.sources.disk
    }

    pub fn read(&self, path: &Path, syntax: &'static Syntax) -> Result<SourceFile, Problem> {
        self.scanner.sources.read(path, syntax)
    }

    pub fn scan(&self, source: &SourceFile, options: &ScanOptions) -> Arc<Scan> {
        Arc::new(self.scanner.scan(source.clone(), options))
    }

    /// The job as a tool's own flags make it.
    pub fn job_for<'j>(&self, tool: Option<Tool>, job: &'j Job) -> Cow<'j, Job> {
        let tool = tool.filter(|tool| !self.user_flags(*tool, &job.file).is_empty());
        if tool == job.scanned_for {
            return Cow::Borrowed(job);
        }
        let options = self.scan_options(tool, &job.file, job.options.syntax, &job.defines);
        Cow::Owned(Job { scanned_for: tool, ..self.rescan(job, options) })
    }

    /// The job, with includes that lead to the files which the compiler listed.
    pub fn job_with_list<'j>(&self, job: &'j Job, listed: &[PathBuf]) -> Cow<'j, Job> {
        let read = listed.iter().filter_map(|path| self.read(path, job.options.syntax).ok());
        let read: HashSet<_> = read.map(|file| file.id()).chain([job.scan.files[0].id()]).collect();
        let scanned: HashSet<_> = job.scan.files.iter().map(SourceFile::id).collect();
        if listed.is_empty() || read == scanned && !job.scan.lost_track {
            return Cow::Borrowed(job);
        }
        Cow::Owned(
            self.rescan(job, ScanOptions { listed: Some(listed.into()), ..job.options.clone() }),
        )
    }

    fn rescan(&self, job: &Job, options: ScanOptions) -> Job {
        Job { scan: self.scan(&job.scan.files[0], &options), options, ..job.clone() }
    }

    /// What `tool_flag` and `tool_flag_for` add for a tool.
    pub fn user_flags(&self, tool: Tool, file: &File) -> Vec<String> {
        let flags = self
            .settings
            .tool_flags
            .iter()
            .chain(&file.compilation.tool_flags)
            .filter(|(named, _)| *named == tool);
        flags.map(|(_, flag)| flag.clone()).collect()
    }

    /// What the settings tell a tool's preprocessor.
    pub fn scan_options(
        &self,
        tool: Option<Tool>,
        file: &File,
        syntax: &'static Syntax,
        defines: &[(String, String)],
    ) -> ScanOptions {
        let mut options = ScanOptions { defines: defines.into(), ..ScanOptions::new(syntax) };
        let mut flags = tool.map_or(Vec::new(), |tool| self.user_flags(tool, file)).into_iter();
        while let Some(flag) = flags.next() {
            let mut value =
                |rest: &str| if rest.is_empty() { flags.next() } else { Some(rest.into()) };
            match flag.split_at_checked(2) {
                Some(("-I", rest)) => options.include_dirs.extend(value(rest).map(PathBuf::from)),
                Some(("-D", rest)) => options.defines.extend(value(rest).map(|define| {
                    let (name, value) = define.split_once('=').unwrap_or((&define, "1"));
                    (name.into(), value.into())
                })),
                _ => options.unread_flags.push(flag),
            }
        }
        // The flags come first on the command line.
        options.include_dirs.extend(self.settings.include_dirs.iter().cloned());
        if syntax.is_joined {
            let preludes = file.rules(&self.settings.preludes).into_iter().flatten().cloned();
            let folders = [&[file.input_folder().into()], &options.include_dirs[..]].concat();
            options.joining = Some(JoinOptions { preludes: preludes.collect(), folders });
        }
        if !syntax.has_preprocessor {
            (options.include_dirs, options.defines) = Default::default();
        }
        options
    }
}
