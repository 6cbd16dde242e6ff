//! Places in the user's files, and errors that point at them.

use crate::frontend::{scan::Stretch, wgsl::outline::Outline};
use std::{
    error::Error,
    iter,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(Clone)]
pub(super) struct Source {
    pub path: PathBuf,
    pub text: Arc<str>,
    /// Where its lines are from, since it has its preludes and includes.
    pub stretches: Arc<Vec<Stretch>>,
}

/// Some bytes of a source.
#[derive(Clone)]
pub(super) struct Place {
    pub source: Source,
    pub bytes: Range<usize>,
}

impl Source {
    pub fn place(&self, bytes: Range<usize>) -> Place {
        Place { source: self.clone(), bytes }
    }

    /// The file that a byte is from, and the number of its line there.
    pub fn file_and_line(&self, byte: usize) -> (&Path, usize) {
        let before = self.text.bytes().take(byte);
        let line = before.filter(|byte| *byte == b'\n').count();
        match self.stretches.iter().rfind(|stretch| stretch.first_line <= line) {
            Some(stretch) => (&stretch.path, stretch.line_in_file + line - stretch.first_line + 1),
            None => (&self.path, line + 1),
        }
    }

    /// Finds a word in a path, or else anywhere in the code.
    pub fn mention(&self, word: &str) -> Option<Place> {
        let outline = Outline::of(&self.text);
        let is_in_path = |at| outline.before(at, 1) == "::" || outline.token(at + 1) == "::";
        let in_path = (0..outline.len()).find(|&at| outline.token(at) == word && is_in_path(at));
        let at = in_path.or_else(|| outline.position(word))?;
        Some(self.place(outline.bytes(&(at..at + 1))))
    }
}

/// An error as naga's own are laid out.
pub(super) fn render<'a>(
    message: &str,
    labels: impl IntoIterator<Item = (Place, &'a str)>,
    notes: impl IntoIterator<Item = String>,
) -> String {
    let excerpts: String =
        labels.into_iter().map(|(place, label)| excerpt(&place, label)).collect();
    let notes: String = notes.into_iter().map(|note| format!("\n  = {note}")).collect();
    format!("error: {message}{excerpts}{notes}")
}

/// Gives the errors that lie behind one, outermost first.
pub(super) fn causes(error: &dyn Error) -> impl Iterator<Item = String> {
    iter::successors(error.source(), |&cause| cause.source()).map(ToString::to_string)
}

pub(super) fn with_causes(error: &dyn Error) -> String {
    render(&error.to_string(), [], causes(error))
}

fn excerpt(Place { source, bytes }: &Place, label: &str) -> String {
    let text = &*source.text;
    let start =
        (0..=bytes.start.min(text.len())).rfind(|at| text.is_char_boundary(*at)).unwrap_or(0);
    let (before, after) = text.split_at(start);
    let left = before.rsplit('\n').next().unwrap_or("");
    let right = after.lines().next().unwrap_or("");
    let (path, line) = source.file_and_line(start);
    let column = left.chars().count();
    let width = right.char_indices().take_while(|(at, _)| *at < bytes.len()).count().max(1);
    let path = path.display();
    let pointer = format!("{}{} {label}", " ".repeat(column), "^".repeat(width));
    format!("\n  ┌─ {path}:{line}:{}\n  │ {left}{right}\n  │ {}", column + 1, pointer.trim_end())
}
