//! What a run tells while it works: warnings, progress and what it reads.

use super::Problem;
use std::{fmt, path::Path};

macro_rules! warning_kinds {
    ($($(#[$doc:meta])* $kind:ident = $name:literal,)*) => {
        /// The kinds of message that [`Builder::allow`](crate::Builder::allow) can switch off.
        ///
        /// Most are given as a [`Warning`]. Those that mean a wrong output are *denied*: they are
        /// errors unless they are allowed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum WarningKind {
            $($(#[$doc])* $kind,)*
        }

        impl WarningKind {
            /// Every kind.
            pub const ALL: &'static [Self] = &[$(Self::$kind),*];

            /// The name that messages and the command's `--allow` use, such as `stale-spirv`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }
        }
    };
}

warning_kinds! {
    /// A shader compiler warned.
    Compiler = "compiler",
    /// No compiler was found, so the `.spv` beside the source is used.
    NoCompiler = "no-compiler",
    /// DXC was not found, so glslang compiles HLSL; the two pack blocks differently.
    HlslWithoutDxc = "hlsl-without-dxc",
    /// The `.spv` beside a source was not made from the source as it is now.
    StaleSpirv = "stale-spirv",
    /// The optimised shader could not be made or does not fit, so the plain one is embedded.
    NotOptimized = "not-optimized",
    /// A symbolic link with a shader's name leads nowhere.
    BrokenLink = "broken-link",
    /// A source has an entry function but no stage, and nothing includes it.
    NoStage = "no-stage",
    /// A resource has no binding.
    MissingBinding = "missing-binding",
    /// One entry point uses different resources on one binding.
    ///
    /// Views of the same descriptors are fine: arrays of one kind, and GLSL's storage buffers or
    /// images that differ in their type but not in their access.
    SharedBinding = "shared-binding",
    /// Stages declare one binding differently.
    BindingMismatch = "binding-mismatch",
    /// Stages declare overlapping push constants differently.
    PushConstantMismatch = "push-constant-mismatch",
    /// A stage reads an input that the stage before does not write, or writes as another type.
    ///
    /// An output that is a longer vector than its input is only a warning, and only before Vulkan
    /// 1.3, since that depends on the device. So is an HLSL variable that only one side declares per
    /// primitive.
    ///
    /// An input with a `[[vk::location]]` need not have the semantic of its output. A geometry or
    /// tessellation stage under another stem counts as the stage before, if it fits between the
    /// two. Among a file's several entry points, only a fragment stage that none feeds is reported.
    StageInterface = "stage-interface",
    /// A specialization constant makes an array overrun the member after it, or a struct in a
    /// byte-address buffer overruns its `sizeof`.
    ArrayOverrun = "array-overrun",
    /// naga and the WGSL specification lay a struct out differently, so a browser would read other bytes.
    WgslLayout = "wgsl-layout",
    /// Push constants exceed the bytes that every device of the Vulkan version has.
    PushConstantLimit = "push-constant-limit",
    /// A uniform block exceeds the size that every device of the Vulkan version allows.
    UniformBlockLimit = "uniform-block-limit",
    /// A pipeline needs more than the descriptor sets that every device of the Vulkan version has.
    SetLimit = "set-limit",
    /// The browser's API that `limits` names would refuse a shader.
    BrowserLimit = "browser-limit",
    /// A graphics API's code is left out, because the API cannot express the shader or needs a setting.
    Unsupported = "unsupported",
    /// A generic entry point has no arguments, or a declaration that `types` or `declarations_only` asks
    /// for has no Rust form.
    NotGenerated = "not-generated",
    /// A declaration has no Rust form, or a ray-tracing stage is in no pipeline. Nothing asked for it,
    /// so `strict` lets this pass.
    LeftOut = "left-out",
    /// A shader needs a later version of SPIR-V than `target_env` has.
    VersionTooLow = "version-too-low",
    /// A macro changes no shader. That is checked for permutations and `define_for`, and for
    /// `define` where some shaders are WGSL.
    UnusedDefine = "unused-define",
    /// A struct or a binding depends on a define that a Bevy app may set otherwise as it runs.
    AssumedDefine = "assumed-define",
    /// The stems of two stages differ only in case or punctuation, so they are two pipelines.
    SimilarStems = "similar-stems",
    /// Pipelines declare the same thing and get different layouts, since what is unused is dropped.
    UnusedDropped = "unused-dropped",
}

/// Something that is probably a mistake, but does not stop generation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    kind: WarningKind,
    /// The output would be wrong, so it becomes an error unless its kind is allowed.
    pub(super) is_denied: bool,
    pub(crate) problem: Problem,
}

impl Warning {
    pub(crate) fn new(kind: WarningKind, mut problem: Problem) -> Self {
        let first_line = problem.message.find('\n').unwrap_or(problem.message.len());
        problem.message.insert_str(first_line, &format!(" [{}]", kind.name()));
        Self { kind, is_denied: false, problem }
    }

    /// One that stops the run, unless the user allows its kind.
    pub(crate) fn denied(kind: WarningKind, problem: Problem) -> Self {
        Self { is_denied: true, ..Self::new(kind, problem) }
    }

    /// Its kind.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// The file that it is about, unless it is about the whole run.
    pub fn file(&self) -> Option<&Path> {
        self.problem.file.as_deref()
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.problem.fmt(f)
    }
}

/// What a run tells the function given to [`Builder::on_event`](crate::Builder::on_event).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A warning that is not switched off.
    Warning(&'a Warning),
    /// The result depends on this file or directory.
    ReadsPath(&'a Path),
    /// The result depends on this environment variable.
    ReadsVariable(&'a str),
    /// A source is compiled, or found in the cache.
    #[non_exhaustive]
    Progress {
        /// The source.
        file: &'a Path,
        /// How many are done.
        done: usize,
        /// How many there are.
        total: usize,
    },
    /// A compiler has been at work on one source for a long time, and still is.
    #[non_exhaustive]
    Slow {
        /// The source.
        file: &'a Path,
        /// The compiler.
        tool: &'a str,
        /// For how long it has run.
        seconds: u64,
    },
}
