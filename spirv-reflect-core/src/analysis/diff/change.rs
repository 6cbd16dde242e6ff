//! The differences found, and their wording.

use crate::model::Descriptor;
use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::fmt;

/// One difference between two interfaces. Displays as `Light.radius: offset 12 -> 16`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// What changed.
    pub subject: String,
    /// How it changed. For people: the wording may change.
    pub description: String,
    /// Whether host code that was built for the old shader is wrong for the new one.
    pub breaking: bool,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.subject, self.description)
    }
}

#[derive(Default)]
pub(super) struct Changes(pub Vec<Change>);

impl Changes {
    pub fn note(&mut self, subject: &str, description: impl Into<String>, breaking: bool) {
        self.0.push(Change { subject: subject.into(), description: description.into(), breaking });
    }

    /// Notes a breaking change if the values differ, and says whether they did.
    pub fn compare<T>(&mut self, subject: &str, what: &str, old: T, new: T) -> bool
    where
        T: PartialEq + fmt::Display,
    {
        if old != new {
            self.note(subject, format!("{what} {old} -> {new}"), true);
        }
        old != new
    }

    pub fn compare_names(&mut self, subject: &str, old: &str, new: &str) {
        if old != new && !old.is_empty() && !new.is_empty() {
            self.note(subject, format!("renamed to {new}"), false);
        }
    }
}

pub(super) fn or_none(value: Option<u32>) -> String {
    value.map_or("none".into(), |value| value.to_string())
}

pub(super) fn name_or(name: &str, fallback: impl FnOnce() -> String) -> String {
    if name.is_empty() { fallback() } else { name.into() }
}

pub(super) fn binding_place(descriptor: &Descriptor<'_>) -> String {
    format!("set {}, binding {}", descriptor.set.unwrap_or(0), or_none(descriptor.binding))
}
