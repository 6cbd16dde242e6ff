//! Keeping the shaders and their design up to date, with as little work as a change allows.

use super::{
    Update,
    design::{Design, collecting_report},
    verdicts::{Judge, Told},
    watch::{Changes, is_editors_file},
};
use crate::{
    Error,
    backend::{self, Backend},
    config::Settings,
    diagnostics::Listener,
    frontend::{
        Profile,
        compilers::Toolchain,
        discover,
        reuse::{LoadSettings, Replaced, Source, Sources},
    },
    interface::{Interface, Snapshot},
    model::Shader,
    run::{self, Scope},
};
use std::{
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
};

pub(super) struct Session {
    settings: Settings,
    backends: Vec<Box<dyn Backend>>,
    toolchain: Toolchain,
    profile: Profile,
    built: Interface,
    sources: Sources,
    /// The last that could be made, and why the present one cannot.
    design: Design,
    fault: Option<Error>,
    told: Told,
    /// The folders that were searched for shaders.
    folders: HashSet<PathBuf>,
    /// Files that turned out to be nothing to any shader.
    bystanders: HashSet<PathBuf>,
}

impl Session {
    pub fn new(Snapshot { mut settings, variables, profile, interface, .. }: Snapshot) -> Self {
        // The build has passed these checks.
        let report = &mut collecting_report(&settings.reporting, false).0;
        run::complete(&mut settings, report);
        Self {
            backends: backend::enabled(&settings, report),
            toolchain: Toolchain::new(&settings.compiling.tools, variables, Listener::new(|_| {})),
            settings,
            profile,
            built: interface,
            sources: Sources::default(),
            design: Design::default(),
            fault: None,
            told: Told::default(),
            folders: HashSet::new(),
            bystanders: HashSet::new(),
        }
    }

    /// The news after some changes, and folders that must be watched from now on.
    pub fn refresh(&mut self, mut changes: Changes) -> (Vec<Update>, BTreeSet<PathBuf>) {
        changes.paths.retain(|path| self.may_matter(path));
        if changes.is_known && changes.paths.is_empty() {
            return Default::default();
        }
        let are_edits = changes.is_known
            && changes.paths.iter().all(|path| path.is_file() && self.sources.is_read(path));
        let settings = LoadSettings {
            compiling: &self.settings.compiling,
            permuting: &self.settings.permuting,
            toolchain: &self.toolchain,
            profile: self.profile,
        };
        let replaced = are_edits.then(|| self.sources.load_readers(&changes.paths, settings));
        let Some(replaced) = replaced.flatten() else {
            let report = &mut collecting_report(&self.settings.reporting, false).0;
            let files;
            (files, self.folders) = discover::search(&self.settings.input, None, report);
            self.sources.load_all(files, settings, report);
            self.note_bystanders(changes.paths);
            self.design_all();
            return (self.updates(None), self.all_folders());
        };
        let has_same_rust = self.fault.is_none() && self.take_code_if_rust_stays(&replaced);
        if !has_same_rust {
            self.design_all();
        }
        let folders = replaced.keys().flat_map(|path| folders_of(&self.sources.by_path[path]));
        let folders = folders.collect();
        (self.updates(has_same_rust.then_some(&replaced)), folders)
    }

    fn may_matter(&self, path: &Path) -> bool {
        let has_failures =
            || self.sources.by_path.values().any(|source| !source.problems.is_empty());
        let is_new = || !self.bystanders.contains(path) || has_failures();
        self.sources.found.contains(path)
            || self.sources.is_read(path)
            || !is_editors_file(path)
                && if path.exists() { is_new() } else { self.was_folder(path) }
    }

    fn was_folder(&self, path: &Path) -> bool {
        let mut read = self.sources.by_path.values().flat_map(|source| source.reads.keys());
        self.folders.contains(path) || read.any(|file| file.starts_with(path))
    }

    /// A log or a texture that lies among the shaders then costs one search, and not one each time.
    fn note_bystanders(&mut self, changed: HashSet<PathBuf>) {
        self.bystanders.extend(changed);
        let sources = &self.sources;
        self.bystanders.retain(|path| path.is_file() && !sources.found.contains(path));
        self.bystanders.retain(|path| !sources.is_read(path));
    }

    fn all_folders(&self) -> BTreeSet<PathBuf> {
        let searched = self.settings.input.paths.iter().chain(&self.folders).cloned();
        searched.chain(self.sources.by_path.values().flat_map(folders_of)).collect()
    }

    fn design_all(&mut self) {
        let shaders = self.sources.by_path.values().flat_map(|source| &source.shaders);
        match Design::of(shaders.collect(), Scope::Whole, &self.settings, &self.backends) {
            Ok(design) => (self.design, self.fault) = (design, None),
            Err(error) => self.fault = Some(error),
        }
    }

    /// Plans only the pipelines of some sources, with their old shaders and with their new ones.
    /// If both give the same Rust, then so does the whole, which takes no more from a pipeline
    /// than its Rust shows.
    fn take_code_if_rust_stays(&mut self, replaced: &Replaced) -> bool {
        let Interface { pipelines, .. } = &self.design.interface;
        let is_new = |path: &PathBuf| replaced.get(path).is_some_and(Option::is_some);
        let reached = pipelines.iter().filter(|(_, pipeline)| pipeline.sources.iter().any(is_new));
        let names: Vec<_> = reached.map(|(name, _)| name.clone()).collect();
        let paths: BTreeSet<_> = names.iter().flat_map(|name| &pipelines[name].sources).collect();
        let part = |shaders: Vec<&Shader>| {
            Design::of(shaders, Scope::Part, &self.settings, &self.backends).ok()
        };
        let now =
            |path: &Path| self.sources.by_path.get(path).map_or(&[][..], |source| &source.shaders);
        let before =
            |path: &Path| replaced.get(path).and_then(Option::as_deref).unwrap_or(now(path));
        let old = part(paths.iter().flat_map(|path| before(path)).collect());
        let new = part(paths.iter().flat_map(|path| now(path)).collect());
        let Some((old, mut new)) = old.zip(new).filter(|(old, new)| new.has_rust_of(old)) else {
            return false;
        };
        // Without their neighbours, pipelines may get other names, which settings would miss, or
        // other bindings for their registers.
        let is_as_in_whole = |name: &String| {
            let whole = &pipelines[name];
            new.interface.pipelines.get(name).is_some_and(|part| part.sources == whole.sources)
                && old
                    .interface
                    .pipelines
                    .get(name)
                    .is_some_and(|part| part.code_hash == whole.code_hash)
        };
        if !names.iter().all(is_as_in_whole) {
            return false;
        }
        for name in names {
            let hash = new.interface.pipelines[&name].code_hash;
            self.design.code.extend(new.code.remove_entry(&name));
            self.design.interface.pipelines.entry(name).or_default().code_hash = hash;
        }
        true
    }

    fn updates(&mut self, only_of: Option<&Replaced>) -> Vec<Update> {
        let judge = Judge {
            built: &self.built,
            design: &self.design,
            fault: self.fault.as_ref(),
            sources: &self.sources,
            reporting: &self.settings.reporting,
        };
        judge.news(only_of, &mut self.told)
    }
}

fn folders_of(source: &Source) -> impl Iterator<Item = PathBuf> {
    let of_files = source.reads.keys().filter_map(|file| file.parent());
    of_files.map(Into::into).chain(source.folders.iter().cloned())
}
