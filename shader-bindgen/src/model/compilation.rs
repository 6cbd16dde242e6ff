//! One of the ways in which a source is compiled: as it is, in a variant, or in a permutation.

use crate::{
    config::{AxisValue, PipelineVariant, Tool, Variant},
    names::Case,
};
use std::fmt;

/// What one compilation of a source has besides the settings for all.
#[derive(Clone, Default)]
pub(crate) struct Compilation {
    /// Those that `define_for` gives the source.
    pub defines: Vec<(String, String)>,
    pub tool_flags: Vec<(Tool, String)>,
    /// Set if it goes by another stem than the source's.
    pub variant: Option<Variant>,
    /// Set if it is for one variant of a named pipeline alone.
    pub pipeline_variant: Option<PipelineVariant>,
    /// Its value on each axis of the source's permutations.
    pub permutation: Vec<AxisValue>,
}

impl Compilation {
    /// The macros to compile with, given those for all sources. Later settings win.
    pub fn defines_over(&self, common: &[(String, String)]) -> Vec<(String, String)> {
        let mut defines = common.to_vec();
        let mut set = |name: &str, value: Option<&str>| {
            defines.retain(|(known, _)| known != name);
            if let Some(value) = value {
                defines.push((name.into(), value.into()));
            }
        };
        let of_pipeline = self.pipeline_variant.iter().flat_map(|variant| &variant.defines);
        for (name, value) in self.defines.iter().chain(of_pipeline) {
            set(name, Some(value));
        }
        for axis in &self.permutation {
            set(&axis.name, axis.definition().as_deref());
        }
        for (name, value) in self.variant.iter().flat_map(|variant| &variant.defines) {
            set(name, Some(value));
        }
        defines
    }

    /// Whether its stored file needs [`marks`](Self::marks) to tell it from the source's others.
    pub fn is_marked(&self) -> bool {
        self.pipeline_variant.is_some() || !self.permutation.is_empty()
    }

    pub fn marks(&self) -> Marks<'_> {
        let pipeline_variant = self.pipeline_variant.as_ref().map(|variant| &*variant.name);
        Marks { pipeline_variant, permutation: &self.permutation }
    }
}

/// What follows the stem in the name of a stored file, such as `+@sharp+FAST=1`.
pub(crate) struct Marks<'a> {
    pub pipeline_variant: Option<&'a str>,
    pub permutation: &'a [AxisValue],
}

impl Marks<'_> {
    pub fn removed_from(&self, name: &str) -> String {
        match name.rsplit_once(&self.to_string()) {
            Some((before, after)) => format!("{before}{after}"),
            None => name.into(),
        }
    }
}

impl fmt::Display for Marks<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = self.pipeline_variant {
            write!(f, "+@{}", Case::Snake.convert(name))?;
        }
        self.permutation.iter().try_for_each(|axis| write!(f, "+{axis}"))
    }
}
