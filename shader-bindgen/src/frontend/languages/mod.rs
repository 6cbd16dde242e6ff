//! The shading languages: how each spells things, and which entries a source has.
//!
//! How they are compiled is the business of `compilers` and `wgsl`.

mod assembly;
mod entries;
mod glsl;
mod hlsl;
pub(super) mod opengl;
pub(super) mod semantics;
mod slang;

pub(super) use entries::EntryClues;

use super::{job::Entry, scan::Syntax, wgsl};
use crate::{config::Language, diagnostics::Problem, model::Dialect};
use spirv_reflect_core::{Module, SourceLanguage};

impl Language {
    /// The language of a file whose extension names a stage only.
    pub(crate) const OF_STAGE_FILES: Self = Self::Glsl;

    /// As messages write it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Glsl => "GLSL",
            Self::Hlsl => "HLSL",
            Self::Slang => "Slang",
            Self::Wgsl => "WGSL",
            Self::Assembly => "SPIR-V assembly",
        }
    }

    pub(crate) fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "glsl" => Some(Self::Glsl),
            "hlsl" => Some(Self::Hlsl),
            "slang" => Some(Self::Slang),
            "wgsl" | "wesl" => Some(Self::Wgsl),
            "spvasm" => Some(Self::Assembly),
            _ => None,
        }
    }

    /// That of files which only an optional compiler reads, and which may be meant for another tool.
    pub(crate) fn optional_extension(self) -> Option<&'static str> {
        (self == Self::Wgsl).then_some("wesl")
    }

    /// How the scanner reads it.
    pub(crate) fn syntax(self) -> &'static Syntax {
        match self {
            Self::Glsl => &glsl::SYNTAX,
            Self::Hlsl => &hlsl::SYNTAX,
            Self::Slang => &slang::SYNTAX,
            Self::Wgsl => &wgsl::SYNTAX,
            Self::Assembly => &assembly::SYNTAX,
        }
    }

    /// One entry for each module to make from a source. An include has none.
    pub(crate) fn entries(self, clues: &EntryClues<'_>) -> Result<Vec<Entry>, Problem> {
        match self {
            Self::Glsl => clues.by_stage(),
            Self::Hlsl => clues.by_function(),
            Self::Slang => slang::entries(clues),
            Self::Wgsl if !clues.is_any_file_wanted && !wgsl::may_have_entry_point(clues.scan) => {
                Ok(Vec::new())
            }
            Self::Wgsl | Self::Assembly => Ok(vec![Entry::default()]),
        }
    }
}

/// The module's own word counts first, since a `.spv` may have no source.
pub(super) fn dialect(module: &Module<'_>, language: Option<Language>) -> &'static dyn Dialect {
    match (module.source_language(), module.generator().name(), language) {
        (SourceLanguage::GLSL | SourceLanguage::ESSL, ..) => &glsl::Glsl,
        (SourceLanguage::SLANG, ..) | (_, Some("Slang"), _) => &slang::Slang,
        (SourceLanguage::HLSL, ..) | (_, Some("DXC"), _) => &hlsl::Hlsl,
        (SourceLanguage::WGSL, ..) | (_, Some("naga" | "Tint"), _) => &wgsl::Wgsl,
        (.., Some(Language::Glsl)) => &glsl::Glsl,
        (.., Some(Language::Hlsl | Language::Slang)) => &hlsl::Hlsl,
        _ => &assembly::Assembly,
    }
}
