//! The builder, and the settings that it records.
//!
//! Each option is declared once, with [`options!`], in the file of the step that reads it.

#[cfg(feature = "reload")]
mod absolute_paths;
mod choices;
mod code;
mod compiling;
mod declared;
mod engine;
mod files;
#[cfg(feature = "cli")]
pub(crate) mod flag;
pub(crate) mod glob;
mod options;
mod permutations;
mod pipelines;
mod reloading;
mod reporting;
mod rules;
mod rust_syntax;
pub(crate) mod stages;
mod vertex_buffer;
mod vulkan;
mod wgpu;

pub use choices::{Language, Limits, Math, TargetEnv, Tool};
pub(crate) use code::{ApiSettings, CodeSettings, NameSettings};
pub(crate) use compiling::{CompileSettings, Variant};
pub use declared::BlockLayout;
pub(crate) use declared::TypesRule;
pub(crate) use engine::EngineSettings;
pub(crate) use files::{InputSettings, OutputSettings};
pub use permutations::Permutations;
pub(crate) use permutations::{
    AxisValue, FEWER, MOST_PERMUTATIONS, PermutationSettings, PipelineVariant,
};
pub(crate) use pipelines::{PipelineSettings, SharedSet};
pub(crate) use reloading::ReloadSettings;
pub(crate) use reporting::ReportSettings;
pub(crate) use rules::{Rule, Rules};
pub use vertex_buffer::VertexBuffer;
pub(crate) use vulkan::{VulkanSettings, stage_flags};
pub(crate) use wgpu::WgpuSettings;

use crate::diagnostics::Problem;
use options::{options, settings};
use std::path::PathBuf;

/// Settings for one generated file.
///
/// Methods take two kinds of selector:
///
/// - A **glob** picks files by their path from the shader directory: `*` and `?` stay within a
///   folder, `**` crosses folders, and a glob without `/` matches a file or folder name anywhere.
///   `\` is the same as `/`, on every system.
/// - A **name** picks items by their name in the shader or in generated code, in every pipeline
///   (`"camera"`) or below one module (`"lit::camera"`). One that matches nothing is an error.
///
/// ```no_run
/// use shader_bindgen::{Builder, Math};
///
/// Builder::new("shaders")
///     .include_dir("shaders/common")
///     .define("MAX_LIGHTS", "8")
///     .math(Math::Glam)
///     .ash(true)
///     .generate()?;
/// # Ok::<(), shader_bindgen::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a builder does nothing until `generate` is called"]
pub struct Builder(Settings);

impl Builder {
    /// Starts from a directory of shaders, searched to any depth, or from one file.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(Settings::default()).input(path)
    }

    /// Starts without a directory, from one shader as [`wgsl_source`](Self::wgsl_source) takes it.
    pub fn from_wgsl(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self(Settings::default()).wgsl_source(name, text)
    }

    /// A copy for one run, in which no rule has matched yet.
    pub(crate) fn settings(&self) -> Settings {
        let mut settings = self.0.clone();
        settings.compiling.keep_unused |= settings.apis.sdl3;
        settings
    }
}

settings! {
    input: InputSettings,
    output: OutputSettings,
    reporting: ReportSettings,
    compiling: CompileSettings,
    permuting: PermutationSettings,
    pipelines: PipelineSettings,
    names: NameSettings,
    code: CodeSettings,
    engine: EngineSettings,
    apis: ApiSettings,
    vulkan: VulkanSettings,
    wgpu: WgpuSettings,
    reloading: ReloadSettings,
}

/// Which graphics APIs get code.
#[derive(Clone, Copy)]
pub(crate) struct Apis {
    pub ash: bool,
    pub wgpu: bool,
    pub sdl3: bool,
    /// Unless it is the newest.
    pub wgpu_version: Option<u32>,
}

impl Settings {
    pub fn chosen_apis(&self) -> Apis {
        let wgpu_version = self.wgpu.version;
        Apis {
            ash: self.apis.ash,
            sdl3: self.apis.sdl3,
            wgpu: self.apis.wgpu || wgpu_version.is_some(),
            wgpu_version,
        }
    }
}

fn strings(items: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    items.into_iter().map(Into::into).collect()
}
