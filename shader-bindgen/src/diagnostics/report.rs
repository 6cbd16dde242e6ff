//! Where the steps of a run report to.

use super::{Error, Event, Problem, Warning, WarningKind};
use std::{collections::HashSet, fmt, mem, path::PathBuf, sync::Arc};

/// Receives the events of a run, from any thread.
#[derive(Clone)]
pub(crate) struct Listener(Arc<dyn Fn(Event<'_>) + Send + Sync>);

impl Listener {
    pub fn new(listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self(Arc::new(listener))
    }

    pub fn tell(&self, event: Event<'_>) {
        self.0(event)
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Listener")
    }
}

/// Collects errors until a checkpoint, and passes warnings on at once.
pub(crate) struct Report {
    pub listener: Listener,
    /// Those that were passed on.
    pub warnings: Vec<Warning>,
    /// The files and folders that the compilers read or looked for, whether or not they exist.
    pub inputs: Vec<PathBuf>,
    warnings_are_errors: bool,
    allowed: Vec<WarningKind>,
    errors: Vec<Problem>,
    /// A shader that joins several pipelines would otherwise repeat itself.
    said: HashSet<String>,
}

impl Report {
    pub fn new(listener: Listener, warnings_are_errors: bool, allowed: Vec<WarningKind>) -> Self {
        let (warnings, inputs, errors, said) = Default::default();
        Self { listener, warnings, inputs, warnings_are_errors, allowed, errors, said }
    }

    /// One that tells nobody, for a step whose problems are known already.
    #[cfg(feature = "reload")]
    pub fn silent() -> Self {
        Self::new(Listener::new(|_| {}), false, Vec::new())
    }

    pub fn error(&mut self, problem: Problem) {
        if self.said.insert(problem.to_string()) {
            self.errors.push(problem);
        }
    }

    /// The value, or `None` once the problem is reported.
    pub fn ok<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.error(problem)).ok()
    }

    pub fn warn(&mut self, kind: WarningKind, problem: Problem) {
        self.pass_on(Warning::new(kind, problem));
    }

    /// Reports an error that the user may allow.
    pub fn deny(&mut self, kind: WarningKind, problem: Problem) {
        self.pass_on(Warning::denied(kind, problem));
    }

    /// Denies what makes the output wrong, and otherwise only warns.
    pub fn deny_if(&mut self, is_wrong: bool, kind: WarningKind, problem: Problem) {
        if is_wrong { self.deny(kind, problem) } else { self.warn(kind, problem) }
    }

    pub fn allows(&self, kind: WarningKind) -> bool {
        self.allowed.contains(&kind)
    }

    pub fn pass_on(&mut self, warning: Warning) {
        if self.allows(warning.kind()) {
            return;
        }
        let is_strict = self.warnings_are_errors && warning.kind() != WarningKind::LeftOut;
        if warning.is_denied || is_strict {
            self.error(warning.problem);
        } else if self.said.insert(warning.to_string()) {
            self.listener.tell(Event::Warning(&warning));
            self.warnings.push(warning);
        }
    }

    pub fn error_count(&self) -> usize {
        self.errors.len()
    }

    /// Ends the run if anything has gone wrong.
    pub fn checkpoint(&mut self) -> Result<(), Error> {
        if self.errors.is_empty() {
            return Ok(());
        }
        Err(Error { problems: mem::take(&mut self.errors) })
    }
}

impl Extend<Problem> for Report {
    fn extend<I: IntoIterator<Item = Problem>>(&mut self, problems: I) {
        problems.into_iter().for_each(|problem| self.error(problem));
    }
}
