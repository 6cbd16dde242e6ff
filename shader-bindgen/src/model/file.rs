//! A file that may be a shader, and what its name says.

use super::stages::StageNames;
use crate::config::{Language, Rules, Tool, TypesRule, glob};
use spirv_reflect_core::Stage;
use std::path::{Path, PathBuf};

/// A SPIR-V module or a source, which may turn out to be an include.
#[derive(Clone)]
pub(crate) struct File {
    pub path: PathBuf,
    /// Its path from the input directory, with `/`. Safe to show in generated code.
    pub label: String,
    /// The label that a variant goes by: its source's, with the variant's stem.
    pub variant_label: Option<String>,
    pub name: FileName,
    /// What the builder was given in place of the file's contents.
    pub text: Option<String>,
    /// Set if `types` names it.
    pub types: Option<TypesRule>,
    pub own: OwnSettings,
}

/// What one compilation of a source has besides the settings for all.
#[derive(Clone, Default)]
pub(crate) struct OwnSettings {
    /// What follows the stem in its label and in its `.spv`'s name, to tell it from the others.
    pub marks: String,
    /// Later ones win, and `None` undefines.
    pub defines: Vec<(String, Option<String>)>,
    pub tool_flags: Vec<(Tool, String)>,
}

impl File {
    pub fn new(path: &Path, label: &str, name: FileName) -> Self {
        Self {
            path: path.into(),
            label: label.into(),
            variant_label: None,
            name,
            text: None,
            types: None,
            own: Default::default(),
        }
    }

    /// The folder from which its label starts.
    pub fn input_folder(&self) -> &Path {
        self.path.ancestors().nth(self.label.split('/').count()).unwrap_or(Path::new(""))
    }

    /// The values of the rules whose globs match this file, in order.
    pub fn rules<'a, V>(&self, rules: &'a Rules<V>) -> Vec<&'a V> {
        rules.matching(|key| glob::matches(key, &self.label))
    }
}

/// A name such as `lit.frag.hlsl.spv`, taken apart.
#[derive(Clone)]
pub(crate) struct FileName {
    pub stem: String,
    pub stage: Option<&'static StageNames>,
    pub language: Option<Language>,
    pub is_spirv: bool,
}

impl FileName {
    /// The stage that a stem such as `lit_frag`, or `frag` alone, ends in, and what precedes it.
    pub fn stage_in_stem(&self) -> Option<(&str, &'static StageNames)> {
        let (before, word) = self.stem.rsplit_once(['_', '-']).unwrap_or(("", &self.stem));
        let stage = StageNames::parse(word).filter(|_| self.stage.is_none())?;
        (!before.is_empty() || word.eq_ignore_ascii_case(stage.suffix)).then_some((before, stage))
    }

    /// The stem of the pipeline that a shader of these stages joins. Empty for its folder's.
    pub fn pipeline_stem(&self, stages: &[Stage]) -> &str {
        let Some((before, named)) = self.stage_in_stem() else { return &self.stem };
        // Compute entry points are pipelines by themselves, so they change no pairing.
        let fits = |stage: &Stage| *stage == named.stage || *stage == Stage::Compute;
        if stages.contains(&named.stage) && stages.iter().all(fits) { before } else { &self.stem }
    }
}
