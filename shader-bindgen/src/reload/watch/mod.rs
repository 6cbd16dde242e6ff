//! Learning of changes to files, a burst at a time.
//!
//! The system's notifications only say where to look at once. They get lost, on Windows without a
//! word, and some file systems have none. So all files are also surveyed at intervals.

mod survey;

use crate::config::Settings;
use notify::{
    EventKind, RecommendedWatcher, RecursiveMode, Watcher,
    event::{AccessKind, AccessMode, ModifyKind},
};
use std::{
    collections::HashSet,
    fs, mem,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    time::{Duration, Instant, SystemTime},
};
use survey::{Stamp, Survey, real_path};

enum Signal {
    Changed(Vec<PathBuf>),
    /// The system says that it has dropped events.
    Overflowed,
    Stop,
}

/// Ends the waiting when it is dropped.
#[derive(Debug)]
pub(crate) struct Stopper(Sender<Signal>);

impl Drop for Stopper {
    fn drop(&mut self) {
        let _ = self.0.send(Signal::Stop);
    }
}

pub(crate) struct Watch {
    notifier: Notifier,
    signals: Receiver<Signal>,
    /// What was asked for, in that order.
    roots: Vec<PathBuf>,
    known_roots: HashSet<PathBuf>,
    survey: Survey,
    next_survey: Instant,
    /// What has changed and is not told yet.
    changed: HashSet<PathBuf>,
}

impl Watch {
    /// It passes over the cache and these outputs, which may lie among the shaders.
    pub fn new(settings: &Settings, outputs: &[&Path]) -> (Self, Stopper) {
        let cache = settings.compiling.cache_folder();
        let inputs: Vec<_> =
            settings.input.paths.iter().filter_map(|path| real_path(path)).collect();
        let ignored = outputs.iter().copied().chain(cache.as_deref()).filter_map(real_path);
        let ignored = ignored.filter(|path| !inputs.iter().any(|input| input.starts_with(path)));
        let (sender, signals) = mpsc::channel();
        let watch = Self {
            notifier: Notifier { sender: sender.clone(), watcher: None, folders: HashSet::new() },
            signals,
            roots: Vec::new(),
            known_roots: HashSet::new(),
            survey: Survey::ignoring(ignored.collect()),
            next_survey: Instant::now(),
            changed: HashSet::new(),
        };
        (watch, Stopper(sender))
    }

    /// Follows the paths that the settings name. Call it before they are read.
    pub fn start(&mut self, settings: &Settings) {
        let compiling = &settings.compiling;
        let packages = compiling.wgsl_packages.iter().map(|(_, folder)| folder);
        let programs = compiling.tools.iter().map(|(_, path)| path).filter(|path| path.is_file());
        let folders = settings.input.paths.iter().chain(&compiling.include_dirs).chain(packages);
        self.follow(folders.chain(programs).cloned(), SystemTime::now());
        self.changed.clear();
    }

    /// Also follows these files and folders, which need not exist. They were read no earlier than
    /// `since`, so one that is newer counts as changed.
    pub fn follow(&mut self, paths: impl IntoIterator<Item = PathBuf>, since: SystemTime) {
        // The clock that dates files may lag.
        let since = since - Duration::from_millis(20);
        for root in paths.into_iter().filter(|path| self.known_roots.insert(path.clone())) {
            for path in self.survey.add(&root, &mut |folder| self.notifier.watch(folder)) {
                let dated = path.ancestors().find_map(|path| fs::metadata(path).ok());
                if dated.and_then(|found| found.modified().ok()).is_some_and(|date| date >= since) {
                    self.changed.insert(path);
                }
            }
            self.roots.push(root);
        }
    }

    /// The real paths of the next burst, of which there are none if the deadline comes first.
    /// `None` after a stop.
    pub fn wait(&mut self, deadline: Option<Instant>) -> Option<HashSet<PathBuf>> {
        while self.changed.is_empty() && deadline.is_none_or(|deadline| Instant::now() < deadline) {
            let until = deadline.map_or(self.next_survey, |until| until.min(self.next_survey));
            let named = self.next_burst(until)?;
            // A folder that is made anew, and a change of which nobody told, both mean a lost watch.
            let is_due = self.next_survey <= Instant::now();
            if !self.take_edits(named) || is_due && self.survey_again() {
                self.notifier.forget_all();
                self.survey_again();
            }
        }
        Some(mem::take(&mut self.changed))
    }

    /// The paths that the system names, from the first before `until` to the next pause.
    fn next_burst(&mut self, mut until: Instant) -> Option<HashSet<PathBuf>> {
        /// The steps of one save lie closer together than this.
        const GAP: Duration = Duration::from_millis(10);
        const LONGEST_BURST: Duration = Duration::from_millis(500);
        let mut named = HashSet::new();
        let mut end = None;
        while let Ok(signal) = self.signals.recv_timeout(until.duration_since(Instant::now())) {
            let now = Instant::now();
            match signal {
                Signal::Changed(mut paths) => {
                    paths.retain(|path| self.survey.covers(path));
                    if !paths.is_empty() {
                        until = (now + GAP).min(*end.get_or_insert(now + LONGEST_BURST));
                    }
                    named.extend(paths);
                }
                Signal::Overflowed => (self.next_survey, until) = (now, until.min(now + GAP)),
                Signal::Stop => return None,
            }
            if until <= now {
                break;
            }
        }
        Some(named)
    }

    /// Notes the files that were only edited, and returns whether that was all.
    fn take_edits(&mut self, named: HashSet<PathBuf>) -> bool {
        let mut is_all = true;
        for path in named {
            match (self.survey.stamps.get_mut(&path), Stamp::of(&path)) {
                (Some(old @ Stamp::File { .. }), new @ Stamp::File { .. }) => {
                    *old = new;
                    is_all &= !path.is_symlink();
                    self.changed.insert(path);
                }
                // It was a draft on its way to another name.
                (None, Stamp::Missing) => {}
                _ => is_all = false,
            }
        }
        is_all
    }

    /// Returns whether anything has changed.
    fn survey_again(&mut self) -> bool {
        const SHORTEST_PAUSE: Duration = Duration::from_millis(500);
        /// A pause lasts at least as long as this many surveys.
        const REST: u32 = 50;
        let start = Instant::now();
        let mut survey = self.survey.emptied();
        for root in &self.roots {
            // Most roots are files in folders that came before.
            if !survey.stamps.contains_key(root) || root.is_dir() {
                survey.add(root, &mut |folder| self.notifier.watch(folder));
            }
        }
        let changes = self.survey.changes(&survey);
        let has_changes = !changes.is_empty();
        self.changed.extend(changes);
        self.survey = survey;
        self.next_survey = Instant::now() + SHORTEST_PAUSE.max(start.elapsed() * REST);
        has_changes
    }
}

/// Asks the system to tell of changes. Where it refuses, the surveys find them a little later.
struct Notifier {
    sender: Sender<Signal>,
    watcher: Option<RecommendedWatcher>,
    /// Each is watched without those below it, which may hold a whole build.
    folders: HashSet<PathBuf>,
}

impl Notifier {
    fn watch(&mut self, folder: &Path) {
        if self.folders.contains(folder) {
            return;
        }
        if self.folders.is_empty() {
            let sender = self.sender.clone();
            let forward = move |event| drop(signal(event).map(|signal| sender.send(signal)));
            self.watcher = notify::recommended_watcher(forward).ok();
        }
        self.folders.insert(folder.into());
        if let Some(watcher) = &mut self.watcher {
            let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
        }
    }

    fn forget_all(&mut self) {
        self.watcher = None;
        self.folders.clear();
    }
}

fn signal(event: notify::Result<notify::Event>) -> Option<Signal> {
    let Some(mut event) = event.ok().filter(|event| !event.need_rescan()) else {
        return Some(Signal::Overflowed);
    };
    match event.kind {
        EventKind::Access(AccessKind::Close(AccessMode::Write))
        | EventKind::Modify(ModifyKind::Name(_)) => {}
        // The compilers read these files.
        EventKind::Access(_) => return None,
        // Some systems tell of a folder whenever a file in it changes.
        EventKind::Modify(_) => event.paths.retain(|path| !path.is_dir()),
        _ => {}
    }
    (!event.paths.is_empty()).then_some(Signal::Changed(event.paths))
}
