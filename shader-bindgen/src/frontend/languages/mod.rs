//! The shading languages. Each has one module here, and nothing elsewhere asks which it is.

#![allow(dead_code, unused_imports)]

mod assembly;
mod entries;
mod glsl;
mod hlsl;
#[path = "semantics.rs"]
mod private_semantics;
pub(super) mod semantics {
    use crate::{frontend::scan::Scan, model::source_types::Semantic};
    use spirv_reflect_core::{Module, VariableId};
    pub fn find(scan: &Scan, module: &Module<'_>) -> std::collections::HashMap<VariableId, Semantic> {
        super::private_semantics::find(scan, module)
    }
}
mod slang;
mod type_phrases;

pub(super) use entries::EntryClues;
pub(super) use type_phrases::{HEADER_ENTRY, TypePhrases};

use super::{
    ask::unused::Keeping,
    job::{Edit, Entry, Job, ProbeSetup, Target},
    scan::Syntax,
    wgsl,
    workspace::Workspace,
};
use crate::{
    config::{Language, Tool},
    diagnostics::{Problem, Warning},
    model::{Dialect, Shader},
};

use spirv_reflect_core::{Module, SourceLanguage};
use std::path::PathBuf;

/// In the order of [`Language`]'s variants.
const FRONTENDS: &[&dyn Frontend] =
    &[&glsl::Glsl, &hlsl::Hlsl, &slang::Slang, &wgsl::Wgsl, &assembly::Assembly];

/// What a compiler that is built in made of a job.
#[cfg_attr(not(feature = "wgsl"), allow(dead_code))]
pub(crate) struct Translated {
    /// With its declarations and constants.
    pub shader: Shader,
    /// Before any specialization.
    pub spirv: Vec<u8>,
    pub warnings: Vec<Warning>,
}

/// A built-in compiler's result, and what that depends on even if it failed.
#[cfg_attr(not(feature = "wgsl"), allow(dead_code))]
pub(crate) struct Translation {
    pub result: Result<Translated, Problem>,
    pub imports: Vec<PathBuf>,
    /// Where it looked for imports.
    pub folders: Vec<PathBuf>,
    /// The names that a define would have an effect on.
    pub tested_defines: Vec<String>,
}

/// All that is particular to one language.
pub(crate) trait Frontend: Sync {
    /// As messages write it.
    fn name(&self) -> &'static str;

    /// The extension of its files.
    fn extension(&self) -> &'static str;

    /// That of files which only an optional compiler reads, and which may be meant for another tool.
    fn optional_extension(&self) -> Option<&'static str> {
        None
    }

    /// How the scanner reads it.
    fn syntax(&self) -> &'static Syntax;

    /// One entry for each module to make from a source. An include has none.
    fn entries(&self, clues: &EntryClues<'_>) -> Result<Vec<Entry>, Problem>;

    /// Its compilers in ranks, best first. Those of one rank give the same result.
    fn tools(&self) -> &'static [&'static [Tool]] {
        &[]
    }

    /// Whether one of its tools can compile this job at all.
    fn can_compile(&self, _tool: Tool, _job: &Job) -> bool {
        true
    }

    /// Whether a source's `.spv`, unless it is stale, is better than what this tool would make.
    fn prefers_stored(&self, _tool: Tool, _stored: &Module<'_>) -> bool {
        false
    }

    /// A compiled or stored module as the job meant it, if the compiler made it otherwise.
    fn mend(&self, _job: &Job, _module: &Module<'_>, _spirv: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// How to ask the tool questions about a job that it compiled for this target.
    fn probe(&self, _tool: Tool, _job: &Job, _target: Target) -> Option<ProbeSetup> {
        None
    }

    /// How a probe speaks of its types.
    fn type_phrases(&self) -> Option<&'static TypePhrases> {
        None
    }

    /// How to make the tool keep unused inputs and resources, if it drops them.
    fn keeping(&self, _tool: Tool) -> Option<Keeping> {
        None
    }

    /// What the user should know when this tool compiles the language.
    fn caveat(&self, _tool: Tool) -> Option<Warning> {
        None
    }

    /// Compiles without an outside program.
    fn translate(&self, _job: &Job, _workspace: &Workspace<'_>) -> Option<Translation> {
        None
    }

    /// Adds what only this language has to a shader that was not translated.
    fn finish(&self, _job: &Job, _shader: &mut Shader) {}

    /// What the job is written in and how to get its compiler, if this build lacks that one.
    fn missing_compiler(&self, _job: &Job) -> Option<(&'static str, String)> {
        None
    }

    /// What to do when it has no compiler.
    fn install_advice(&self) -> String {
        self.tools().concat().first().map_or(String::new(), |tool| tool.install_advice())
    }
}

impl Language {
    pub(crate) fn frontend(self) -> &'static dyn Frontend {
        FRONTENDS[self as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        self.frontend().name()
    }

    pub(crate) fn optional_extension(self) -> Option<&'static str> {
        self.frontend().optional_extension()
    }

    pub(crate) fn syntax(self) -> &'static Syntax {
        self.frontend().syntax()
    }

    pub(crate) fn entries(self, clues: &EntryClues<'_>) -> Result<Vec<Entry>, Problem> {
        self.frontend().entries(clues)
    }

    /// The language of a file whose extension names a stage only.
    pub(crate) const OF_STAGE_FILES: Self = Self::Glsl;

    pub(crate) fn of_extension(extension: &str) -> Option<Self> {
        let has_it = |own: &Self| {
            let all = [Some(own.frontend().extension()), own.frontend().optional_extension()];
            all.iter().flatten().any(|own| own.eq_ignore_ascii_case(extension))
        };
        Self::ALL.iter().copied().find(has_it)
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

/// The words of those groups whose condition holds.
fn flags_where(groups: &[(bool, &[&str])]) -> Vec<String> {
    let words = groups.iter().filter(|(holds, _)| *holds).flat_map(|(_, words)| *words);
    words.map(|word| word.to_string()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_has_its_own_frontend() {
        assert_eq!(FRONTENDS.len(), Language::ALL.len());
        for language in Language::ALL {
            let name = language.frontend().name().to_ascii_lowercase();
            assert!(name.ends_with(language.keyword()), "{name}");
        }
    }
}
