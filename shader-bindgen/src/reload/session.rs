//! Keeping the shaders and their design up to date, with as little work as a change allows.

use super::{
    Update,
    design::{Design, quiet_report},
    verdicts::{Judge, Told},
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
    interface::{Interface, Snapshot, compare},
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
    /// Files that turned out to be nothing to any shader.
    bystanders: HashSet<PathBuf>,
}

impl Session {
    pub fn new(Snapshot { mut settings, variables, profile, interface, .. }: Snapshot) -> Self {
        // The build has passed these checks.
        let report = &mut quiet_report(&settings.reporting, false);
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
            bystanders: HashSet::new(),
        }
    }

    /// The news after some files have changed, and the paths that must be watched from now on.
    /// `None` stands for any change, as at the start.
    pub fn refresh(&mut self, changed: Option<HashSet<PathBuf>>) -> (Vec<Update>, Vec<PathBuf>) {
        let is_known = changed.is_some();
        let is_edit = |path: &PathBuf| path.is_file() && self.sources.is_read(path);
        let (edited, mut others): (HashSet<_>, HashSet<_>) =
            changed.into_iter().flatten().partition(is_edit);
        others.retain(|path| self.may_matter(path));
        let are_edits = is_known && others.is_empty();
        if are_edits && edited.is_empty() {
            return Default::default();
        }
        let settings = LoadSettings {
            compiling: &self.settings.compiling,
            permuting: &self.settings.permuting,
            toolchain: &self.toolchain,
            profile: self.profile,
        };
        let replaced = are_edits.then(|| self.sources.load_readers(&edited, settings));
        let Some(replaced) = replaced.flatten() else {
            let report = &mut quiet_report(&self.settings.reporting, false);
            let (files, searched) = discover::search(&self.settings.input, None, report);
            self.sources.load_all(files, settings, report);
            self.note_bystanders(others);
            self.design_all();
            let paths =
                searched.into_iter().chain(self.sources.by_path.values().flat_map(paths_of));
            let paths = paths.collect();
            return (self.updates(None), paths);
        };
        let is_settled = self.fault.is_none() && self.design_alone_if_they_fit(&replaced);
        if !is_settled {
            self.design_all();
        }
        let paths =
            replaced.keys().flat_map(|path| paths_of(&self.sources.by_path[path])).collect();
        (self.updates(is_settled.then_some(&replaced)), paths)
    }

    fn may_matter(&self, path: &Path) -> bool {
        self.sources.found.contains(path)
            || self.sources.is_read(path)
            || path.exists() && !self.bystanders.contains(path)
            || self.sources.by_path.values().any(|source| !source.problems.is_empty())
    }

    /// A log or a texture that lies among the shaders then costs one search, and not one each time.
    fn note_bystanders(&mut self, changed: HashSet<PathBuf>) {
        self.bystanders.extend(changed);
        let sources = &self.sources;
        self.bystanders.retain(|path| path.is_file() && !sources.found.contains(path));
        self.bystanders.retain(|path| !sources.is_read(path));
    }

    fn design(&self, sources: Vec<&Source>, scope: Scope) -> Result<Design, Error> {
        let shaders = sources.into_iter().flat_map(|source| &source.shaders).collect();
        Design::of(shaders, scope, &self.settings, &self.backends, &self.built)
    }

    fn design_all(&mut self) {
        match self.design(self.sources.by_path.values().collect(), Scope::Whole) {
            Ok(design) => (self.design, self.fault) = (design, None),
            Err(error) => self.fault = Some(error),
        }
    }

    /// Plans only the pipelines of some sources. If they fitted before and still do, they have asked
    /// nothing new of what they share with others, so the rest of the design stands.
    fn design_alone_if_they_fit(&mut self, replaced: &Replaced) -> bool {
        let reached = |interface: &Interface| -> Vec<String> {
            let is_new = |path: &PathBuf| replaced.get(path).is_some_and(Option::is_some);
            let all = interface.pipelines.iter();
            let reached = all.filter(|(_, pipeline)| pipeline.sources.iter().any(is_new));
            reached.map(|(name, _)| name.clone()).collect()
        };
        let whole = &self.design.interface;
        let names = reached(whole);
        let paths: BTreeSet<_> =
            names.iter().flat_map(|name| whole.pipelines[name].sources.clone()).collect();
        let sources = paths.iter().filter_map(|path| self.sources.by_path.get(path));
        let Ok(mut part) = self.design(sources.collect(), Scope::Part) else { return false };
        let fits = |name: &String| {
            let [before, after] = [whole, &part.interface].map(|all| &all.pipelines[name]);
            let built = self.built.pipelines.get(name);
            before.sources == after.sources
                && [before, after].iter().all(|new| compare(built, Some(new)).misfits.is_empty())
        };
        // Without their neighbours, pipelines may get other names and other warnings.
        if reached(&part.interface) != names
            || !names.iter().all(fits)
            || !part.warnings.iter().all(|warning| self.design.warnings.contains(warning))
        {
            return false;
        }
        self.design.warnings.retain(|warning| {
            part.warnings.contains(warning)
                || warning.file().is_none_or(|file| !paths.contains(file))
        });
        for name in names {
            self.design.code.extend(part.code.remove_entry(&name));
            self.design.interface.pipelines.extend(part.interface.pipelines.remove_entry(&name));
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

fn paths_of(source: &Source) -> impl Iterator<Item = PathBuf> {
    source.folders.iter().chain(source.reads.keys()).cloned()
}
