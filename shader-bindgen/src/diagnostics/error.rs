//! Errors that read like a compiler's.

use super::printable;
use std::{
    fmt, io,
    path::{Path, PathBuf},
};

/// Everything that went wrong in one run. An earlier output file is left as it was.
///
/// `Debug` prints the same as `Display`, so that returning it from `main` gives a readable message.
#[derive(Clone)]
pub struct Error {
    pub(crate) problems: Vec<Problem>,
}

impl Error {
    /// The files that have problems, in the order reported.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.problems.iter().filter_map(|problem| problem.file.as_deref())
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![problem] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [only] = &self.problems[..] {
            return only.fmt(f);
        }
        write!(f, "{} problems with the shaders", self.problems.len())?;
        self.problems.iter().try_for_each(|problem| write!(f, "\n\nerror: {problem}"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// One error or warning: where, what, and how to fix it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    pub file: Option<PathBuf>,
    /// Lines after the first are details.
    pub message: String,
    pub help: String,
}

impl Problem {
    pub fn new(file: &Path, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { file: Some(file.into()), message: message.into(), help: help.into() }
    }

    pub fn in_settings(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { file: None, message: message.into(), help: help.into() }
    }

    pub fn io(file: &Path, action: &str, error: &io::Error) -> Self {
        let help = match error.kind() {
            io::ErrorKind::NotFound => {
                "check the path; in a build script it starts at the folder of Cargo.toml"
            }
            io::ErrorKind::StorageFull => "free some disk space",
            _ => "check the path and its permissions",
        };
        Self::new(file, format!("cannot {action}: {error}"), help)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", printable(&file.to_string_lossy()))?;
        }
        let mut lines = self.message.lines();
        f.write_str(&printable(lines.next().unwrap_or_default()))?;
        lines.try_for_each(|line| write!(f, "\n    {}", printable(line)))?;
        if self.help.is_empty() { Ok(()) } else { write!(f, "\n  help: {}", printable(&self.help)) }
    }
}
