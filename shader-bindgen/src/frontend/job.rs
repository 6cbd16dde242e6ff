//! What one run of a compiler is asked to make.

use super::{
    binary::without_debug_info,
    scan::{Scan, ScanOptions, SourceFile},
};
use crate::{
    config::{BlockLayout, Language, TargetEnv, Tool},
    hash::Hash,
    model::{File, stages::StageNames},
};
use std::{path::PathBuf, sync::Arc};

/// Where a shader starts. Both parts are `None` where the compiler finds the entry points itself.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Entry {
    pub stage: Option<&'static StageNames>,
    pub function: Option<String>,
    /// The user named the function, and wants no other.
    pub is_chosen: bool,
    /// Nothing but `[numthreads]` says that the source is a shader.
    pub is_inferred: bool,
}

impl Entry {
    pub fn function_or_main(&self) -> &str {
        self.function.as_deref().unwrap_or("main")
    }

    pub fn is_ray_tracing(&self) -> bool {
        self.stage.is_some_and(StageNames::is_ray_tracing)
    }

    pub fn needs_spirv_1_4(&self) -> bool {
        self.is_ray_tracing()
            || self.stage.is_some_and(|stage| matches!(stage.suffix, "task" | "mesh"))
    }
}

/// One module to make from one source.
#[derive(Clone)]
pub(crate) struct Job {
    /// For a variant, the name has the variant's stem.
    pub file: File,
    pub language: Language,
    pub entry: Entry,
    pub defines: Vec<(String, String)>,
    /// What the builder's `profile` says for this file.
    pub shader_model: Option<String>,
    /// The tool whose flags went into `options`, if one has any.
    pub scanned_for: Option<Tool>,
    pub options: ScanOptions,
    pub scan: Arc<Scan>,
    /// Where its `.spv` is, or would be written.
    pub spirv_path: PathBuf,
    /// The same, unless a `.spv` under another name was found for it.
    pub default_spirv_path: PathBuf,
    pub has_spirv: bool,
    /// Set if it stands for a file that `types` names.
    pub header: Option<Header>,
    /// It is WGSL, of which no code is wanted.
    pub is_declarations_only: bool,
}

/// What makes a job that of a file which `types` names.
#[derive(Clone)]
pub(crate) struct Header {
    /// `None` is the language's own for storage buffers.
    pub layout: Option<BlockLayout>,
    /// What precedes the file's text, to make a shader of it.
    pub before: String,
    /// What follows the file's text.
    pub after: String,
}

impl Job {
    /// What makes a shader of a header. Other jobs need nothing.
    pub fn header_edits(&self) -> Vec<Edit> {
        let Some(header) = &self.header else { return Vec::new() };
        let source = &self.scan.files[0];
        let before = Edit::insert(source, 0, header.before.clone());
        vec![before, Edit::insert(source, source.text.len(), header.after.clone())]
    }

    /// Whether it may be a template that needs defines. One that has a `.spv` is a shader.
    pub fn may_be_template(&self) -> bool {
        self.entry.is_inferred && !self.has_spirv
    }
}

/// How the embedded SPIR-V is built.
#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Profile {
    pub optimize: bool,
    pub debug_info: bool,
    /// Whether debug information may hold the text of the sources.
    pub source_text: bool,
}

impl Profile {
    /// Whether what is embedded may hold no comments, source text or paths.
    pub(super) fn hides_source(self) -> bool {
        self.optimize && !self.source_text
    }

    /// What to embed in place of a module, if that must be hidden.
    pub(super) fn stripped(self, spirv: &[u8]) -> Option<Vec<u8>> {
        self.hides_source().then(|| without_debug_info(spirv))
    }
}

/// What may differ between two runs of a compiler on one job.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Target {
    pub env: TargetEnv,
    /// The user chose `env`, so no other is tried.
    pub env_is_fixed: bool,
    /// The earliest shader model that may do, as 6.x.
    pub least_model: u8,
    /// OpenGL's rules apply, in place of `env`'s.
    pub is_opengl: bool,
    pub profile: Profile,
}

impl Target {
    pub fn first(entry: &Entry, chosen: Option<TargetEnv>, profile: Profile) -> Self {
        let oldest =
            if entry.needs_spirv_1_4() { TargetEnv::Vulkan1_2 } else { TargetEnv::Vulkan1_0 };
        Self {
            env: chosen.unwrap_or(oldest),
            env_is_fixed: chosen.is_some(),
            least_model: 0,
            is_opengl: false,
            profile,
        }
    }

    /// The same for the next version of SPIR-V, if that may be tried.
    pub fn newer(self) -> Option<Self> {
        let minor = self.env.spirv_minor_version();
        let env = *TargetEnv::ALL.iter().find(|env| env.spirv_minor_version() > minor)?;
        (!self.env_is_fixed).then_some(Self { env, ..self })
    }
}

/// Text to add to the copy of a source that the compiler reads.
#[derive(Clone)]
pub(crate) struct Edit {
    file_id: usize,
    /// Unlike the id, this is the same in the next run.
    file_hash: u64,
    offset: usize,
    text: String,
}

impl Edit {
    pub fn insert(file: &SourceFile, offset: usize, text: String) -> Self {
        Self { file_id: file.id(), file_hash: file.state.hash, offset, text }
    }

    pub fn add_to(&self, hash: Hash) -> Hash {
        hash.add_number(self.file_hash).add_number(self.offset as u64).add(self.text.as_bytes())
    }

    /// A file's text with those of the edits that are for it.
    pub fn apply(edits: &[Self], file: &SourceFile) -> String {
        let mut edits: Vec<_> = edits.iter().filter(|edit| edit.file_id == file.id()).collect();
        edits.sort_by_key(|edit| edit.offset);
        let mut text = String::new();
        let mut done = 0;
        for edit in edits {
            text.extend([&file.text[done..edit.offset], &edit.text]);
            done = edit.offset;
        }
        text + &file.text[done..]
    }
}
