//! What a file's name says of its language, its stage and its pipeline.

use crate::{
    config::Language,
    model::{FileName, stages::StageNames},
};

/// `is_shader` says that the file is one whatever its extension.
pub(super) fn parse(name: &str, is_shader: bool) -> FileName {
    let mut parts: Vec<_> = name.split('.').collect();
    let extension = |parts: &[&str]| parts[1..].last().unwrap_or(&"").to_ascii_lowercase();
    let is_spirv = extension(&parts) == "spv";
    if is_spirv {
        parts.pop();
        // `x.hlsl.main.spv` is one of several entry points of `x.hlsl`.
        if matches!(parts[..], [_, .., before, _] if Language::of_extension(before).is_some()) {
            parts.pop();
        }
    }
    let mut language = Language::of_extension(&extension(&parts));
    if language.is_some() {
        parts.pop();
    }
    // Alone, only glslang's extensions count: `.cs` and `.fs` are other languages' files.
    let word = extension(&parts);
    let stage = StageNames::parse(&word)
        .filter(|stage| is_spirv || is_shader || language.is_some() || stage.suffix == word);
    if stage.is_some() || is_shader && language.is_none() && parts.len() > 1 {
        parts.pop();
        language = language.or((!is_spirv).then_some(Language::OF_STAGE_FILES));
    }
    FileName { stem: parts.join("."), stage, language, is_spirv }
}

pub(super) fn ends_in_a_stage(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| StageNames::parse(extension).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use spirv_reflect_core::Stage;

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
            assert_eq!(parse(name, false).pipeline_stem(&[Stage::Fragment]), "lit", "{name}");
        }
        assert_eq!(parse("frag.spv", false).pipeline_stem(&[Stage::Fragment]), "");
        assert_eq!(parse("draw_mesh.spv", false).pipeline_stem(&[Stage::Vertex]), "draw_mesh");
    }

    #[test]
    fn other_files_have_no_language() {
        for name in ["Program.cs", "lit.frag~", "lit.frag.bak", "#lit.frag#", "README.md", "frag"] {
            assert_eq!(parse(name, false).language, None, "{name}");
        }
    }
}
