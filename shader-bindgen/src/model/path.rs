//! Where things are in the generated file.

use std::{fmt, ops::Deref};

/// A module, from the top of the generated file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ModulePath(Vec<String>);

impl ModulePath {
    pub fn child(&self, name: impl Into<String>) -> Self {
        Self(self.0.iter().cloned().chain([name.into()]).collect())
    }

    /// The top of the file is its own parent.
    pub fn parent(&self) -> Self {
        Self(self.0[..self.0.len().saturating_sub(1)].to_vec())
    }

    pub fn name(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    pub fn item(&self, name: impl Into<String>) -> ItemPath {
        ItemPath { module: self.clone(), name: name.into() }
    }
}

impl Deref for ModulePath {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl fmt::Display for ModulePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("::"))
    }
}

/// An item in some module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ItemPath {
    pub module: ModulePath,
    pub name: String,
}

/// Where a stage's code is embedded.
#[derive(Debug, PartialEq)]
pub(crate) enum Code {
    /// A path from the generated file.
    File(String),
    /// The module that already embeds it.
    SameAs(ModulePath),
}
