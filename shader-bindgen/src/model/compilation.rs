//! One of the ways in which a source is compiled: as it is, in a variant, or in a permutation.

use crate::{
    config::{AxisValue, PipelineVariant, Tool, Variant},
    names::Case,
};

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

    /// What follows the stem in the name of its stored file, such as `+@sharp+FAST=1`.
    pub fn marks(&self) -> String {
        let mut marks = String::new();
        if let Some(variant) = &self.pipeline_variant {
            marks += &format!("+@{}", Case::Snake.convert(&variant.name));
        }
        for axis in &self.permutation {
            marks += &format!("+{axis}");
        }
        marks
    }

    /// A stem or a label of its stored file, less the marks.
    pub fn unmarked(&self, text: &str) -> String {
        match text.rsplit_once(&self.marks()) {
            Some((before, after)) => format!("{before}{after}"),
            None => text.into(),
        }
    }
}
