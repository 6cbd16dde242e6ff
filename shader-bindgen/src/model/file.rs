//! A file that may be a shader, and what its name says.

use super::{compilation::Compilation, stages::StageNames};
use crate::config::{Language, Rules, TypesRule, glob};
use spirv_reflect_core::Stage;
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

/// A SPIR-V module or a source, which may turn out to be an include.
#[derive(Clone)]
pub(crate) struct File {
    pub path: PathBuf,
    /// Its path from the input directory, with `/`. Safe to show in generated code.
    pub label: String,
    /// The label that a variant goes by: its source's, with the stem of [`File::renamed`].
    pub variant_label: Option<String>,
    pub name: FileName,
    /// What the builder was given in place of the file's contents.
    pub text: Option<String>,
    /// Set if `types` names it.
    pub types: Option<TypesRule>,
    pub compilation: Compilation,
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
            compilation: Default::default(),
        }
    }

    /// The source under the stem of its variant and its marks, and the file name that it then goes
    /// by. `only_stage` is that of its entry point, if it has just one.
    pub fn renamed(&self, only_stage: Option<&StageNames>) -> (Self, OsString) {
        let source_name = self.path.file_name().unwrap_or_default();
        let variant = self.compilation.variant.as_ref();
        if variant.is_none() && !self.compilation.is_marked() {
            return (self.clone(), source_name.into());
        }
        let stem = variant.map_or(&self.name.stem, |variant| &variant.name);
        let stem = format!("{stem}{}", self.compilation.marks());
        let name = match (variant, self.name.stage, only_stage) {
            (Some(_), None, Some(stage)) => format!("{stem}.{}", stage.suffix),
            _ => stem.clone() + &source_name.to_string_lossy()[self.name.stem.len()..],
        };
        let folder = &self.label[..self.label.rfind('/').map_or(0, |slash| slash + 1)];
        let mut file = Self { variant_label: Some(format!("{folder}{name}")), ..self.clone() };
        file.name.stem = stem;
        (file, name.into())
    }

    /// The label of its shader, which tells it from the source's other compilations.
    pub fn shader_label(&self) -> String {
        self.variant_label.as_ref().unwrap_or(&self.label).clone()
    }

    /// Its name, as all its permutations share it.
    pub fn unmarked_name(&self) -> FileName {
        FileName {
            stem: self.compilation.marks().removed_from(&self.name.stem),
            ..self.name.clone()
        }
    }

    /// The source as a header, which has no permutations.
    pub fn without_axes(&self) -> Self {
        let mut file = self.clone();
        file.compilation.permutation.clear();
        file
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
    /// The stage that its stem ends in, and the stem that it shares with the other stages.
    pub fn stage_in_stem(&self) -> Option<(&str, &'static StageNames)> {
        self.stage_set_apart().or_else(|| self.stage_in_capitals())
    }

    /// For a stem such as `SkyboxVS`, `FXAAPS` or `skyFrag`.
    fn stage_in_capitals(&self) -> Option<(&str, &'static StageNames)> {
        let stem = &*self.stem;
        let mut splits = stem.rmatch_indices(char::is_uppercase).map(|(at, _)| stem.split_at(at));
        splits.find_map(|(before, word)| {
            let names = StageNames::parse(word).filter(|_| self.stage.is_none())?;
            let is_own_word = !before.chars().next_back()?.is_uppercase();
            // Names such as `DrawMesh` and `BuildTLAS` end in the other stages by chance.
            let is_meant = matches!(names.stage, Stage::Vertex | Stage::Fragment)
                || is_own_word && word.len() == 2;
            // A compute shader pairs with nothing, so it keeps its whole name.
            is_meant.then_some((if names.stage == Stage::Compute { stem } else { before }, names))
        })
    }

    /// For a stem such as `lit_frag`, or `frag` alone.
    pub fn stage_set_apart(&self) -> Option<(&str, &'static StageNames)> {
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
