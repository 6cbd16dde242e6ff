//! What a file's name says of its language, its stage and its pipeline.

use crate::{Language, collections::IntoVec, model::stages::StageNames};
use spirv_reflect_core::Stage;

/// A name such as `lit.frag.hlsl.spv`, taken apart.
#[derive(Clone)]
pub(crate) struct FileName {
    pub stem: String,
    pub stage: Option<&'static StageNames>,
    pub language: Option<Language>,
    pub is_spirv: bool,
}

fn language(extension: &str) -> Option<Language> {
    Some(match &*extension.to_ascii_lowercase() {
        "glsl" => Language::Glsl,
        "hlsl" => Language::Hlsl,
        "slang" => Language::Slang,
        "wgsl" => Language::Wgsl,
        "spvasm" => Language::Assembly,
        _ => return None,
    })
}

impl FileName {
    /// `is_shader` says that the file is one whatever its extension.
    pub fn parse(name: &str, is_shader: bool) -> Self {
        let mut parts = name.split('.').into_vec();
        let last = |parts: &[&str]| {
            if parts.len() > 1 {
                parts[parts.len() - 1].to_ascii_lowercase()
            } else {
                String::new()
            }
        };
        let is_spirv = last(&parts) == "spv";
        if is_spirv {
            parts.pop();
            // `x.hlsl.main.spv` is one of several entry points of `x.hlsl`.
            if parts.len() > 2 && language(parts[parts.len() - 2]).is_some() {
                parts.pop();
            }
        }
        let mut language = language(&last(&parts));
        if language.is_some() {
            parts.pop();
        }
        // Alone, only glslang's extensions count: `.cs` and `.fs` are other languages' files.
        let extension = last(&parts);
        let stage = StageNames::parse(&extension);
        let stage = stage.filter(|stage| {
            is_spirv || is_shader || language.is_some() || stage.suffix == extension
        });
        if stage.is_some() || is_shader && language.is_none() && parts.len() > 1 {
            parts.pop();
            language = language.or((!is_spirv).then_some(Language::Glsl));
        }
        Self { stem: parts.join("."), stage, language, is_spirv }
    }

    /// The stage that a stem such as `lit_frag`, or `frag` alone, ends in, and what precedes it.
    pub fn stage_in_stem(&self) -> Option<(&str, &'static StageNames)> {
        let (before, word) = self.stem.rsplit_once(['_', '-']).unwrap_or(("", &self.stem));
        let stage = StageNames::parse(word).filter(|_| self.stage.is_none())?;
        (!before.is_empty() || word.eq_ignore_ascii_case(stage.suffix)).then_some((before, stage))
    }

    /// The stem of the pipeline that a shader of these stages joins. Empty for its folder's.
    pub fn pipeline_stem(&self, stages: &[Stage]) -> &str {
        match (self.stage_in_stem(), stages) {
            (Some((before, named)), [only]) if named.stage == *only => before,
            _ => &self.stem,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stages_of_one_pipeline_share_a_stem() {
        for name in [
            "lit.frag",
            "lit.FRAG.spv",
            "lit.ps.hlsl",
            "lit_frag.spv",
            "lit-ps.spv",
            "lit.frag.hlsl.spv",
            "lit.hlsl.PSMain.spv",
            "lit.hlsl.ps.spv",
        ] {
            assert_eq!(
                FileName::parse(name, false).pipeline_stem(&[Stage::Fragment]),
                "lit",
                "{name}"
            );
        }
        assert_eq!(FileName::parse("frag.spv", false).pipeline_stem(&[Stage::Fragment]), "");
        assert_eq!(
            FileName::parse("draw_mesh.spv", false).pipeline_stem(&[Stage::Vertex]),
            "draw_mesh"
        );
    }

    #[test]
    fn other_files_have_no_language() {
        for name in ["Program.cs", "lit.frag~", "lit.frag.bak", "#lit.frag#", "README.md", "frag"] {
            assert_eq!(FileName::parse(name, false).language, None, "{name}");
        }
    }
}
