//! Shaders that stay in memory, so that an edit compiles only those that it reaches.

use super::{
    compilers::Toolchain,
    failed_permutations, headers,
    job::{Entry, Job, Profile},
    jobs,
    languages::EntryClues,
    load::{self, Loaded, Purpose},
    memo::Memo,
    parallel::parallel_map,
    permutations,
    scan::{Scan, SourceFile},
    stored::{SourceInputs, record},
    workspace::Workspace,
};
use crate::{
    config::{CompileSettings, PermutationSettings},
    diagnostics::{Listener, Problem, Report, Warning},
    model::{File, Shader},
};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    mem,
    path::{Path, PathBuf},
    sync::Arc,
};

/// A file that gives shaders.
#[derive(Default)]
pub(crate) struct Source {
    jobs: Vec<Job>,
    /// Set if it is SPIR-V.
    module: Option<File>,
    /// For a file that `types` names, the source after whose pattern it is compiled.
    includer: Option<PathBuf>,
    /// While it has problems, these are the last that it gave.
    pub shaders: Vec<Shader>,
    pub problems: Vec<Problem>,
    pub warnings: Vec<Warning>,
    /// The hash of each file that went in, by its real path and by that of any link to it.
    pub reads: BTreeMap<PathBuf, u64>,
    /// Where it looks for files.
    pub folders: BTreeSet<PathBuf>,
}

impl Source {
    fn last_version(&self, job: &Job) -> Option<&Shader> {
        let has_entry = |shader: &&Shader| {
            let mut entries = shader.module.entry_points().iter();
            job.entry.stage.is_none_or(|names| entries.any(|entry| entry.stage == names.stage))
        };
        let label = job.file.shader_label();
        self.shaders.iter().filter(has_entry).find(|shader| shader.label == label)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct LoadSettings<'a> {
    pub compiling: &'a CompileSettings,
    pub permuting: &'a PermutationSettings,
    pub toolchain: &'a Toolchain,
    pub profile: Profile,
}

#[derive(Default)]
pub(crate) struct Sources {
    pub by_path: BTreeMap<PathBuf, Source>,
    /// Those that arose before or after the compilers ran.
    pub problems: Vec<Problem>,
    /// The real paths of all files that were found, includes too.
    pub found: HashSet<PathBuf>,
    stageless: Vec<(File, Arc<Scan>)>,
    /// All that the search found, each once for each of its compilations.
    files: Vec<File>,
    source_inputs: SourceInputs,
}

/// The shaders that some sources gave before they were compiled again.
pub(crate) type Replaced = HashMap<PathBuf, Option<Vec<Shader>>>;

impl Sources {
    /// Starts afresh, through the cache. Only a source that fails keeps its shaders.
    pub fn load_all(&mut self, files: Vec<File>, settings: LoadSettings<'_>, report: &mut Report) {
        let variants = &settings.compiling.variants;
        self.files = permutations::expand(files, variants, settings.permuting, report);
        let run = Run::new(settings, &self.files);
        self.found = self.files.iter().flat_map(|file| run.places(&file.path)).collect();
        let plan = jobs::plan(&self.files, &run.workspace);
        let mut earlier = mem::take(&mut self.by_path);
        let mut fresh = BTreeMap::<_, Source>::new();
        let of_shaders = &plan.jobs[..plan.jobs.partition_point(|job| job.header.is_none())];
        for job in &plan.jobs {
            let source = fresh.entry(job.file.path.clone()).or_default();
            source.jobs.push(job.clone());
            if job.header.is_some() {
                let includer = headers::includer(&job.file, of_shaders, &run.workspace);
                source.includer = includer.map(|includer| includer.file.path.clone());
            }
        }
        for file in plan.modules {
            let source = fresh.entry(file.path.clone()).or_default();
            source.module = Some(file);
        }
        for problem in &plan.problems {
            if let Some(path) = problem.file.clone() {
                fresh.entry(path).or_default().problems.push(problem.clone());
            }
        }
        for (path, source) in &mut fresh {
            source.shaders = earlier.remove(path).map(|old| old.shaders).unwrap_or_default();
        }
        self.source_inputs = plan.source_inputs;
        let shaders = run.load(&mut fresh, &self.source_inputs);
        let has_failures = fresh.values().any(|source| !source.problems.is_empty());
        // What is missing beside a failure is no problem of its own.
        let mut spare = Report::silent();
        let gathering = if has_failures { &mut spare } else { &mut *report };
        replace_shaders(&mut fresh, permutations::gather(shaders, settings.permuting, gathering));
        report.extend(plan.problems);
        self.problems = report.checkpoint().err().map_or(Vec::new(), |error| error.problems);
        self.by_path = fresh;
        self.stageless = plan.stageless;
    }

    /// Compiles the sources that read any of these files. `None` if that may not be all that
    /// [`load_all`](Self::load_all) would do, which must then follow.
    pub fn load_readers(
        &mut self,
        edited: &HashSet<PathBuf>,
        settings: LoadSettings<'_>,
    ) -> Option<Replaced> {
        let run = Run::new(settings, &self.files);
        if !self.problems.is_empty() || self.gains_a_shader(edited, &run) {
            return None;
        }
        let reached = self.readers(edited);
        let has_headers = self.by_path.values().any(|source| source.includer.is_some());
        for path in &reached {
            let source = self.by_path.get_mut(path)?;
            let jobs = source.jobs.iter().map(|job| run.rescan(job, has_headers));
            source.jobs = jobs.collect::<Option<_>>()?;
        }
        for path in &reached {
            let jobs = self.by_path[path].jobs.iter().map(|job| self.with_new_header(job, &run));
            self.by_path.get_mut(path)?.jobs = jobs.collect::<Option<_>>()?;
        }
        let mut sources: BTreeMap<_, _> =
            reached.iter().filter_map(|path| self.by_path.remove_entry(path)).collect();
        sources.values_mut().for_each(|source| source.problems.clear());
        let shaders = run.load(&mut sources, &self.source_inputs);
        let shaders = permutations::gather(shaders, settings.permuting, &mut Report::silent());
        let replaced = replace_shaders(&mut sources, shaders);
        let keeps_its_shaders = |(path, source): (&PathBuf, &Source)| {
            let label = |shader: &Shader| shader.label.clone();
            // The stored permutations of a shader are in several files.
            let is_whole = source.module.as_ref().is_none_or(|file| !file.compilation.is_marked());
            let old = replaced[path].as_ref().unwrap_or(&source.shaders);
            is_whole && old.iter().map(label).eq(source.shaders.iter().map(label))
        };
        let is_all = sources.iter().all(keeps_its_shaders);
        self.by_path.extend(sources);
        is_all.then_some(replaced)
    }

    pub fn is_read(&self, file: &Path) -> bool {
        self.by_path.values().any(|source| source.reads.contains_key(file))
    }

    fn readers(&self, edited: &HashSet<PathBuf>) -> Vec<PathBuf> {
        let reads_one = |source: &Source| {
            // A compiler that fails does not say what it read.
            let is_unknown = || source.jobs.iter().any(|job| job.scan.lost_track);
            edited.iter().any(|file| source.reads.contains_key(file))
                || !source.problems.is_empty() && is_unknown()
        };
        let is_reached = |source: &Source| {
            let includer = source.includer.as_ref().and_then(|path| self.by_path.get(path));
            reads_one(source) || includer.is_some_and(reads_one)
        };
        self.by_path
            .iter()
            .filter(|(_, source)| is_reached(source))
            .map(|(path, _)| path.clone())
            .collect()
    }

    /// Whether an include now has an entry point.
    fn gains_a_shader(&self, edited: &HashSet<PathBuf>, run: &Run<'_>) -> bool {
        let is_edited = |file: &SourceFile| edited.contains(&file.state.real_path);
        let mut reached =
            self.stageless.iter().filter(|(_, scan)| scan.files.iter().any(is_edited));
        reached.any(|(file, _)| !jobs::is_stageless(file, &run.workspace))
    }

    fn with_new_header(&self, job: &Job, run: &Run<'_>) -> Option<Job> {
        if job.header.is_none() {
            return Some(job.clone());
        }
        let includer = self.by_path[&job.file.path].includer.as_ref();
        let jobs =
            includer.and_then(|path| self.by_path.get(path)).map_or(&[][..], |source| &source.jobs);
        let bare = Job { header: None, entry: Entry::default(), ..job.clone() };
        headers::job_of(bare, headers::includer(&job.file, jobs, &run.workspace)).ok()?
    }
}

/// Gives each source without problems its new shaders, and returns the ones that those had.
fn replace_shaders(sources: &mut BTreeMap<PathBuf, Source>, shaders: Vec<Shader>) -> Replaced {
    let take = |(path, source): (&PathBuf, &mut Source)| {
        (path.clone(), source.problems.is_empty().then(|| mem::take(&mut source.shaders)))
    };
    let replaced = sources.iter_mut().map(take).collect();
    for shader in shaders {
        sources.entry(shader.path.clone()).or_default().shaders.push(shader);
    }
    replaced
}

/// One look at the disk.
struct Run<'a> {
    workspace: Workspace<'a>,
    profile: Profile,
    real_folders: Memo<PathBuf, Option<PathBuf>>,
}

impl<'a> Run<'a> {
    fn new(settings: LoadSettings<'a>, files: &[File]) -> Self {
        let toolchain = settings.toolchain.clone();
        let listener = Listener::new(|_| {});
        let workspace = Workspace::with_toolchain(settings.compiling, toolchain, listener);
        workspace.take_texts(files);
        Self { workspace, profile: settings.profile, real_folders: Memo::default() }
    }

    /// The paths under which a watcher tells of a file: its own, and the one that a link leads to.
    fn places(&self, file: &Path) -> impl Iterator<Item = PathBuf> + use<> {
        let direct = file.parent().zip(file.file_name()).and_then(|(folder, name)| {
            Some(self.real_folders.get(folder, || folder.canonicalize().ok())?.join(name))
        });
        direct.into_iter().chain(self.workspace.disk().locate(file).map(|real| real.to_path_buf()))
    }

    /// The job for the files as they are now, unless that changes which jobs there are.
    fn rescan(&self, job: &Job, has_headers: bool) -> Option<Job> {
        let text = self.workspace.read(&job.file.path, job.options.syntax).ok()?;
        let scan = self.workspace.scan(&text, &job.options);
        // Only planning asks a compiler for its preprocessed text, and refuses include cycles.
        if !job.scan.is_settled() || !scan.is_settled() {
            return None;
        }
        let entries = |scan| {
            let clues = EntryClues::gather(&job.file, scan, self.workspace.settings).ok()?;
            job.language.entries(&clues).ok()
        };
        // What includes a file decides whether `[numthreads]` makes it a shader, and how `types`
        // compiles it.
        let telling_includes = |scan: &Scan| -> BTreeSet<_> {
            let telling =
                scan.files.iter().filter(|file| has_headers || file.mentions("numthreads"));
            telling.map(|file| file.path.clone()).collect()
        };
        let is_alike = entries(&job.scan)? == entries(&scan)?
            && telling_includes(&job.scan) == telling_includes(&scan);
        is_alike.then(|| Job { scan, ..job.clone() })
    }

    /// Records what became of each source, and returns the shaders of those without problems.
    fn load(
        &self,
        sources: &mut BTreeMap<PathBuf, Source>,
        source_inputs: &SourceInputs,
    ) -> Vec<Shader> {
        let jobs = sources
            .values()
            .flat_map(|source| source.jobs.iter().map(|job| (job, source.last_version(job))));
        let jobs: Vec<_> = jobs.collect();
        let load = |&(job, last_version): &(&Job, Option<&Shader>)| {
            load::load(job, last_version, Purpose::Embed(self.profile), &self.workspace)
        };
        let mut all_loaded = parallel_map(&jobs, load).into_iter();
        let mut shaders = Vec::new();
        for (path, source) in sources {
            let mut loaded: Vec<_> = all_loaded.by_ref().take(source.jobs.len()).collect();
            failed_permutations::name(&source.jobs, &mut loaded);
            if let Some(file) = &source.module {
                loaded.push(load::load_module(file, source_inputs, self.profile, &self.workspace));
            }
            self.note_inputs(path, source, &loaded);
            shaders.extend(note_results(source, loaded));
        }
        shaders.sort_by(|a, b| a.label.cmp(&b.label));
        shaders
    }

    fn note_inputs(&self, path: &Path, source: &mut Source, loaded: &[Loaded]) {
        let stored = source.jobs.iter().filter(|job| job.has_spirv).map(|job| &job.spirv_path);
        let stored = stored.flat_map(|spirv| [spirv.clone(), record::path_beside(spirv)]);
        let inputs = loaded.iter().flat_map(|job| &job.side.paths).cloned();
        source.reads.clear();
        source.folders.clear();
        for input in inputs.chain(stored).chain([path.into()]).collect::<HashSet<_>>() {
            match self.workspace.disk().read(&input) {
                Ok(file) => {
                    source.reads.extend(self.places(&input).map(|place| (place, file.hash)))
                }
                Err(_) => drop(source.folders.insert(input)),
            }
        }
        // A file that appears below an include folder may hide one that is read now.
        for job in &source.jobs {
            let names = job.scan.files.iter().flat_map(|file| &file.include_names);
            for below in names.filter_map(|name| name.rsplit_once('/')).map(|(below, _)| below) {
                source
                    .folders
                    .extend(job.options.include_dirs.iter().map(|folder| folder.join(below)));
            }
        }
    }
}

/// Returns the source's shaders, unless it has problems.
fn note_results(source: &mut Source, loaded: Vec<Loaded>) -> Vec<Shader> {
    let mut shaders = Vec::new();
    source.warnings.clear();
    for (index, Loaded { shader, side }) in loaded.into_iter().enumerate() {
        source.warnings.extend(side.warnings);
        // The build leaves out such a template, unless it has compiled before.
        let is_template =
            source.jobs.get(index).is_some_and(Job::may_be_template) && source.shaders.is_empty();
        match shader {
            Ok(shader) => shaders.push(shader),
            Err(_) if is_template => {}
            Err(problem) => source.problems.push(problem),
        }
    }
    if source.problems.is_empty() { shaders } else { Vec::new() }
}
