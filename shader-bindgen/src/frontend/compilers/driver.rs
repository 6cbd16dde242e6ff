//! What each compiler's file says of how that compiler is run.

use crate::frontend::job::{Edit, Job, Target};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

pub(super) trait Driver: Sync {
    /// The arguments that name no file and no macro.
    fn flags(&self, job: &Job, target: Target) -> Vec<String>;

    /// The arguments that make it write SPIR-V to `output`, and list what it read in `depfile`.
    fn output_flags(&self, output: &Path, depfile: &Path) -> Vec<OsString>;

    /// Turns a compilation's flags into those that write the preprocessed text to `output`, or
    /// else print it. `version` is what the compiler says of itself.
    fn preprocess_flags(
        &self,
        flags: Vec<String>,
        _output: &Path,
        _version: &str,
    ) -> Vec<OsString> {
        followed_by(flags, vec!["-E".into()])
    }

    /// The files that its depfile names.
    fn listed_files(&self, _depfile: &str) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Why it rejected a text. `errors` holds the lines that report an error, in lower case.
    fn refusal(&self, errors: &str) -> Refusal;

    /// What it needs added to the sources.
    fn amendments(&self, _job: &Job) -> Vec<Edit> {
        Vec::new()
    }
}

/// Why a compiler rejected a text, as far as that decides what happens next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Refusal {
    NeedsNewerSpirv,
    NeedsNewerModel,
    /// The compiler is older than the version or the shader model that it was asked for.
    UnknownTarget,
    /// The compiler was built without SPIR-V.
    NoSpirv,
    /// It breaks a rule that Vulkan has and OpenGL lacks.
    NotForVulkan,
    /// It is GLSL that only an OpenGL driver compiles.
    NotForSpirv,
    MissingInclude,
    EndlessIncludes,
    MissingEntry,
    /// No module exports what the source declares as `extern`.
    UnlinkedExtern,
    /// It gave no verdict, though the text may be what it crashed on.
    Crashed,
    Other,
}

impl Refusal {
    /// The first refusal of which the errors hold one of the phrases.
    pub fn by_phrase(errors: &str, phrases: &[(Self, &[&str])]) -> Self {
        let is_said = |phrase: &&str| errors.contains(phrase);
        let found = phrases.iter().find(|(_, phrases)| phrases.iter().any(is_said));
        found.map_or(Self::Other, |(refusal, _)| *refusal)
    }
}

/// How glslang, DXC and the SPIR-V validator inside them ask for a later version.
pub(super) const NEWER_SPIRV_PHRASES: &[&str] = &[
    "spir-v 1.",
    "spir-v version",
    "spirv1.",
    "vulkan 1.",
    "targeted spir-v",
    "invalid capability operand",
];

pub(super) fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| word.to_string()).collect()
}

/// The flags, followed by more arguments.
pub(super) fn followed_by(flags: Vec<String>, more: Vec<OsString>) -> Vec<OsString> {
    flags.into_iter().map(OsString::from).chain(more).collect()
}
