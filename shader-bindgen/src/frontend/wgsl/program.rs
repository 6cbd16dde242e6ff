//! A shader as one text of plain WGSL, and where each part of that came from.

use super::outline::{Item, Kind, Outline};
use std::{collections::HashMap, ops::Range, path::PathBuf, sync::Arc};

#[derive(Clone)]
pub(super) struct Source {
    pub path: PathBuf,
    pub text: Arc<str>,
}

/// Some bytes of a source.
#[derive(Clone)]
pub(super) struct Place {
    pub source: Source,
    pub bytes: Range<usize>,
}

#[derive(Default)]
pub(super) struct Program {
    pub text: String,
    /// By their names in the text.
    pub items: HashMap<String, Described>,
    /// Each item's bytes in the text, and its place in a source. Empty if the text is the source.
    pub origins: Vec<(Range<usize>, Place)>,
}

/// What the source says of an item, and naga forgets.
#[derive(Clone, Default)]
pub(super) struct Described {
    /// The name for Rust. The text has another where this one would clash with a local's.
    pub name: String,
    pub comment: Vec<String>,
    pub member_comments: Vec<(String, Vec<String>)>,
}

impl Program {
    pub fn plain(text: &str) -> Self {
        let outline = Outline::of(text);
        let named = outline.items.iter().filter(|item| item.name.is_some());
        let items = named.map(|item| Described::of(&outline, item));
        let items = items.map(|item| (item.name.clone(), item)).collect();
        Self { text: text.into(), items, origins: Vec::new() }
    }

    /// Puts a directive before all else, on the first line so that the others keep their numbers.
    pub fn enable(&mut self, extension: &str) {
        let directive = format!("enable {extension}; ");
        self.text.insert_str(0, &directive);
        for (bytes, _) in &mut self.origins {
            *bytes = bytes.start + directive.len()..bytes.end + directive.len();
        }
    }

    pub fn rust_name(&self, name: &str) -> String {
        self.items.get(name).map_or(name, |item| &item.name).into()
    }

    pub fn comment(&self, name: &str) -> Vec<String> {
        self.items.get(name).map(|item| item.comment.clone()).unwrap_or_default()
    }
}

impl Described {
    pub fn of(outline: &Outline<'_>, item: &Item) -> Self {
        let members = if item.kind == Kind::Struct { outline.members(item) } else { Vec::new() };
        let members =
            members.iter().map(|own| (outline.name(own).into(), outline.comment(&own.tokens)));
        let all: Vec<(String, _)> = members.collect();
        // Under different conditions, one name may stand for members that have nothing in common.
        let is_certain =
            |own: &&(String, _)| all.iter().all(|other| other.0 != own.0 || other == *own);
        Self {
            name: outline.name(item).into(),
            comment: outline.comment(&item.tokens),
            member_comments: all.iter().filter(is_certain).cloned().collect(),
        }
    }
}
