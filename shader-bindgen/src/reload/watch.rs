//! Hearing of changes in folders, a burst at a time.

use crate::diagnostics::Problem;
use notify::{
    EventKind, RecommendedWatcher, RecursiveMode, Watcher,
    event::{AccessKind, AccessMode, ModifyKind},
};
use std::{
    collections::{BTreeSet, HashSet},
    fs,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    time::{Duration, Instant, SystemTime},
};

/// What has happened in one burst.
pub(crate) struct Changes {
    pub paths: HashSet<PathBuf>,
    /// Otherwise any file may have changed.
    pub is_known: bool,
}

impl Changes {
    pub fn unknown() -> Self {
        Self { paths: HashSet::new(), is_known: false }
    }
}

enum Signal {
    Changed(Vec<PathBuf>),
    /// Something may have changed before a folder was watched.
    Missed,
    /// The system has dropped events, and with them perhaps the end of a watched folder.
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

/// Each folder is watched without those below it, which may hold a whole build.
pub(crate) struct Watch {
    watcher: RecommendedWatcher,
    sender: Sender<Signal>,
    signals: Receiver<Signal>,
    /// By their real paths.
    folders: HashSet<PathBuf>,
}

const MORE_WATCHES: &str = "close other programs that watch files, or on Linux raise \
    `fs.inotify.max_user_instances` and `fs.inotify.max_user_watches`";

impl Watch {
    pub fn new() -> Result<(Self, Stopper), Problem> {
        let (sender, signals) = mpsc::channel();
        let own = sender.clone();
        let watcher = notify::recommended_watcher(move |event| {
            let _ = signal(event).map(|signal| own.send(signal));
        });
        let watcher = watcher.map_err(|error| {
            Problem::in_settings(format!("cannot watch files: {error}"), MORE_WATCHES)
        })?;
        let stopper = Stopper(sender.clone());
        Ok((Self { watcher, sender, signals, folders: HashSet::new() }, stopper))
    }

    /// Also watches these folders, whose files were read no earlier than `since`. For a file, a link
    /// or a missing folder, it watches where that lies or would appear.
    pub fn follow(&mut self, paths: BTreeSet<PathBuf>, since: SystemTime) -> Vec<Problem> {
        let beside_links =
            paths.iter().filter(|path| path.is_symlink()).filter_map(|path| path.parent());
        let mut problems = Vec::new();
        for path in paths.iter().map(PathBuf::as_path).chain(beside_links) {
            let path = Path::new(".").join(path);
            let folder = path
                .ancestors()
                .find(|candidate| candidate.is_dir())
                .and_then(|candidate| candidate.canonicalize().ok());
            let Some(folder) = folder.filter(|candidate| self.folders.insert(candidate.clone()))
            else {
                continue;
            };
            match self.watcher.watch(&folder, RecursiveMode::NonRecursive) {
                Err(error) if folder.exists() => {
                    problems.push(Problem::new(
                        &folder,
                        format!("cannot watch it: {error}"),
                        MORE_WATCHES,
                    ));
                }
                Ok(()) if !has_changed(&folder, since) => {}
                _ => drop(self.sender.send(Signal::Missed)),
            }
        }
        self.folders.retain(|folder| folder.exists());
        problems
    }

    /// The next burst, which is empty if the deadline comes first. `None` after a stop.
    pub fn wait(&mut self, deadline: Option<Instant>) -> Option<Changes> {
        /// The steps of one save lie closer together than this.
        const GAP: Duration = Duration::from_millis(10);
        const LONGEST_BURST: Duration = Duration::from_millis(500);
        let mut changes = Changes { paths: HashSet::new(), is_known: true };
        let left = |until: Instant| until.saturating_duration_since(Instant::now());
        let mut next = self.signals.recv_timeout(deadline.map_or(Duration::MAX, left)).ok();
        let end = Instant::now() + LONGEST_BURST;
        while let Some(signal) = next {
            match signal {
                Signal::Changed(paths) => changes.paths.extend(paths),
                Signal::Missed => changes.is_known = false,
                Signal::Overflowed => {
                    changes.is_known = false;
                    self.forget(|_| true);
                }
                Signal::Stop => return None,
            }
            next = (Instant::now() < end).then(|| self.signals.recv_timeout(GAP).ok()).flatten();
        }
        // A folder that was removed or renamed is another one now, if it is there at all.
        changes.is_known &= !self
            .forget(|folder| folder.ancestors().any(|ancestor| changes.paths.contains(ancestor)));
        Some(changes)
    }

    /// Returns whether there was any such folder.
    fn forget(&mut self, is_lost: impl Fn(&Path) -> bool) -> bool {
        let lost: Vec<_> = self.folders.iter().filter(|folder| is_lost(folder)).cloned().collect();
        for folder in &lost {
            let _ = self.watcher.unwatch(folder);
            self.folders.remove(folder);
        }
        !lost.is_empty()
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

fn has_changed(folder: &Path, since: SystemTime) -> bool {
    // The clock that dates files may lag.
    let since = since - Duration::from_millis(20);
    let entries =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.metadata());
    let mut dates =
        entries.chain([fs::metadata(folder)]).filter_map(|entry| entry.ok()?.modified().ok());
    dates.any(|date| date >= since)
}

/// Whether it is hidden, or is what an editor keeps beside the file that it edits.
pub(crate) fn is_editors_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.')
        || ["~", "#", ".bak", ".swp", ".tmp"].iter().any(|end| name.ends_with(end))
}
