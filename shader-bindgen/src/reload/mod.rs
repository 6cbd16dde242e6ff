//! Taking up edited shaders in a running app.
//!
//! Turn it on with [`Builder::reload`](crate::Builder::reload), and ask a [`Reloader`] in each frame:
//!
//! ```no_run
//! # mod shaders { pub const RELOAD: &str = ""; pub mod lit { pub const PIPELINE_NAME: &str = ""; } }
//! let reloader = shader_bindgen::reload::Reloader::new(shaders::RELOAD)?;
//! loop {
//!     for update in reloader.poll() {
//!         eprintln!("{update}");
//!         if let Some(code) = update.code_for(shaders::lit::PIPELINE_NAME) {
//!             // Create the pipeline again, from `code.spirv()` or `code.wgsl()`.
//!         }
//!     }
//!     // Draw.
//! }
//! # Ok::<(), shader_bindgen::Error>(())
//! ```
//!
//! New code *fits* when the bytes, layouts and resources of the running program serve it. Only such
//! code is handed out.

mod adapt;
mod design;
mod idle_inputs;
mod session;
mod update;
mod verdicts;
pub(crate) mod watch;

pub use update::{Outcome, PipelineCode, Update};

use crate::{Error, diagnostics::Problem, interface::Snapshot};
use session::Session;
use std::{
    collections::BTreeMap,
    sync::mpsc::{self, Receiver, Sender},
    thread,
    time::{Duration, Instant, SystemTime},
};
use watch::{Stopper, Watch};

/// Watches the shaders, and compiles those that a save reaches on a thread of its own, with the
/// build's settings and cache. It stops when it is dropped.
#[derive(Debug)]
pub struct Reloader {
    running: Option<(Receiver<Update>, Stopper)>,
}

impl Reloader {
    /// Starts from the generated constant `RELOAD`. Edits that were made since the build count too.
    ///
    /// Where that constant is empty, as in a release build, the reloader does nothing.
    ///
    /// # Errors
    ///
    /// When the shaders are not where the build found them, or the build had another version of
    /// this crate or more of its features.
    // An optimised build whose constant is empty then links none of the rest.
    #[inline]
    pub fn new(reload: &str) -> Result<Self, Error> {
        if reload.is_empty() { Ok(Self { running: None }) } else { Self::start(reload) }
    }

    fn start(reload: &str) -> Result<Self, Error> {
        let snapshot = Snapshot::read(reload)?;
        if let Some(path) = snapshot.settings.input.paths.iter().find(|path| !path.exists()) {
            let help = "build the program again here, or run it without a reloader";
            return Err(Problem::new(path, "the build's shaders are not here", help).into());
        }
        let (watch, stopper) = Watch::new(&snapshot.settings, &[]);
        let (sender, updates) = mpsc::channel();
        let worker = thread::Builder::new().name("shader reloader".into()).stack_size(8 << 20);
        worker.spawn(move || work(snapshot, watch, &sender)).map_err(|error| {
            Problem::in_settings(format!("cannot start the reloader's thread: {error}"), "")
        })?;
        Ok(Self { running: Some((updates, stopper)) })
    }

    /// What has happened since the last call, oldest first. It never waits.
    #[inline]
    pub fn poll(&self) -> impl Iterator<Item = Update> + use<> {
        let updates = self.running.iter().flat_map(|(updates, _)| updates.try_iter());
        updates.collect::<Vec<_>>().into_iter()
    }

    /// The next update, or `None` if there is none within this time. It is for an app that has no
    /// frame loop, and for tests.
    pub fn wait(&self, timeout: Duration) -> Option<Update> {
        self.running.as_ref()?.0.recv_timeout(timeout).ok()
    }
}

/// New code is sent at once. Bad news waits for a moment, since a half-written file or a switch of
/// branch that is under way soon makes it untrue.
fn work(snapshot: Snapshot, mut watch: Watch, sender: &Sender<Update>) {
    const MOMENT: Duration = Duration::from_millis(100);
    let mut held = BTreeMap::new();
    let mut deadline = None;
    watch.start(&snapshot.settings);
    let mut session = Session::new(snapshot);
    let mut changed = None;
    loop {
        let start = SystemTime::now();
        let (updates, paths) = session.refresh(changed);
        watch.follow(paths, start);
        for update in updates {
            held.remove(update.pipeline());
            if let Outcome::Fits(_) = update.outcome() {
                let _ = sender.send(update);
            } else {
                held.insert(update.pipeline().to_owned(), update);
                deadline = Some(Instant::now() + MOMENT);
            }
        }
        if deadline.take_if(|deadline| *deadline <= Instant::now()).is_some() {
            while let Some((_, update)) = held.pop_first() {
                let _ = sender.send(update);
            }
        }
        let Some(paths) = watch.wait(deadline) else { return };
        changed = Some(paths);
    }
}
