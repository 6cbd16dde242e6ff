//! The public way in.

use crate::{
    Error, Event, Language, Math, TargetEnv, Tool, VertexBuffer, WarningKind,
    collections::IntoVec,
    run,
    settings::{Listener, Settings, Variant},
};
use std::{path::PathBuf, sync::Arc};

/// Settings for one generated file.
///
/// Methods take two kinds of selector:
///
/// - A **glob** picks files by their path from the shader directory: `*` and `?` stay within a
///   folder, `**` crosses folders, and a glob without `/` matches a file or folder name anywhere.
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

fn strings(items: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    items.into_iter().map(Into::into).into_vec()
}

/// # Running
impl Builder {
    /// Starts from a directory of shaders, searched to any depth, or from one file.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(Settings::new(path.into()))
    }

    /// Writes the Rust file, and the SPIR-V that it embeds into a folder beside it.
    /// Files that would not change are not touched.
    ///
    /// # Errors
    ///
    /// With every problem found. An earlier output then stays whole.
    pub fn generate(&self) -> Result<(), Error> {
        run::generate(&self.0)
    }

    /// Writes nothing, and fails if [`generate`](Self::generate) would change the output.
    ///
    /// # Errors
    ///
    /// As `generate`, and when the output is missing or stale.
    pub fn check(&self) -> Result<(), Error> {
        run::check(&self.0)
    }

    /// Returns the Rust code, without the items that embed SPIR-V or WGSL.
    ///
    /// # Errors
    ///
    /// As [`generate`](Self::generate).
    pub fn generate_string(&self) -> Result<String, Error> {
        run::generate_string(&self.0)
    }

    /// Compiles each source to a `.spv` beside it, for machines that have no compiler.
    /// The files keep their names, and are neither optimised nor given debug information.
    ///
    /// # Errors
    ///
    /// When a source does not compile, its compiler is missing, or a file cannot be written.
    pub fn refresh_spirv(&self) -> Result<(), Error> {
        run::refresh_spirv(&self.0)
    }

    /// Turns every warning into an error.
    pub fn strict(mut self, strict: bool) -> Self {
        self.0.strict = strict;
        self
    }

    /// Switches one kind of warning off, also under [`strict`](Self::strict).
    pub fn allow(mut self, kind: WarningKind) -> Self {
        self.0.allowed.push(kind);
        self
    }

    /// Sends warnings, dependencies and progress to `listener`, instead of printing them for cargo.
    pub fn on_event(mut self, listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        self.0.listener = Some(Listener(Arc::new(listener)));
        self
    }
}

/// # Input and output
impl Builder {
    /// Adds another directory or file. All share one tree of modules.
    pub fn input(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.inputs.push(path.into());
        self
    }

    /// Leaves out the files and folders that match a glob.
    pub fn exclude(mut self, glob: impl Into<String>) -> Self {
        self.0.excluded.push(glob.into());
        self
    }

    /// Reads `.spv` files only, and ignores sources.
    pub fn precompiled(mut self, precompiled: bool) -> Self {
        self.0.precompiled = precompiled;
        self
    }

    /// Names the output in `$OUT_DIR`. The default is `shaders.rs`.
    pub fn file_name(mut self, name: impl Into<String>) -> Self {
        self.0.file_name = name.into();
        self
    }

    /// Writes to this path instead of `$OUT_DIR`, for output that is checked in.
    /// It then does not follow the cargo profile, so that every build gives the same files.
    pub fn output(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.output = Some(path.into());
        self
    }

    /// Keeps compiled shaders here. The default is in `$OUT_DIR`; outside cargo nothing is kept.
    pub fn cache_dir(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.cache_dir = Some(path.into());
        self
    }
}

/// # Compiling
impl Builder {
    /// Says where a compiler is. Otherwise its [variable](Tool), `VULKAN_SDK` and `PATH` are tried.
    pub fn tool(mut self, tool: Tool, path: impl Into<PathBuf>) -> Self {
        self.0.tools.push((tool, path.into()));
        self
    }

    /// Passes one more argument to a compiler whenever it runs.
    pub fn tool_flag(mut self, tool: Tool, flag: impl Into<String>) -> Self {
        self.0.tool_flags.push((tool, flag.into()));
        self
    }

    /// Adds a directory in which `#include` and `import` look, after the including file's own.
    pub fn include_dir(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.include_dirs.push(path.into());
        self
    }

    /// Defines a preprocessor macro in every source.
    pub fn define(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.0.defines.push((name.into(), value.into()));
        self
    }

    /// Compiles for this version. By default each shader gets the lowest that it compiles for.
    pub fn target_env(mut self, env: TargetEnv) -> Self {
        self.0.target_env = Some(env);
        self
    }

    /// Whether to embed optimised SPIR-V. The default follows the cargo profile's `opt-level`.
    /// The Rust code is the same either way.
    pub fn optimize(mut self, optimize: bool) -> Self {
        self.0.optimize = Some(optimize);
        self
    }

    /// Whether the embedded SPIR-V has debug information. The default follows the profile's `debug`,
    /// but is off with [`wgpu`](Self::wgpu), which cannot read glslang's.
    pub fn debug_info(mut self, debug_info: bool) -> Self {
        self.0.debug_info = Some(debug_info);
        self
    }

    /// Sets the language of the files that match a glob, such as HLSL kept in `.vert` files.
    pub fn language(mut self, glob: impl Into<String>, language: Language) -> Self {
        self.0.languages.add(glob, language);
        self
    }

    /// Sets the entry function of the HLSL or Slang files that match a glob.
    ///
    /// The default is `main`, or else the only function that looks like the stage's entry.
    pub fn entry_point(mut self, glob: impl Into<String>, function: impl Into<String>) -> Self {
        self.0.entry_points.add(glob, function.into());
        self
    }

    /// Compiles `function` as `stage` (`"vert"`, `"frag"` and so on) in the files that match a
    /// glob. Call it once for each stage of a file that has several and no `[shader]` attributes.
    pub fn stage_entry_point(
        mut self,
        glob: impl Into<String>,
        stage: impl Into<String>,
        function: impl Into<String>,
    ) -> Self {
        self.0.stage_entry_points.add(glob, (stage.into(), function.into()));
        self
    }

    /// Sets the DXC or Slang profile, such as `ps_6_6`, of the files that match a glob.
    /// A bare shader model, `6_6`, serves every stage.
    pub fn profile(mut self, glob: impl Into<String>, profile: impl Into<String>) -> Self {
        self.0.profiles.add(glob, profile.into());
        self
    }

    /// Compiles the sources that match a glob once more, with more defines, as the module `name`.
    ///
    /// ```no_run
    /// shader_bindgen::Builder::new("shaders")
    ///     .variant("lit_shadowed", "lit.*", [("SHADOWS", "1")])
    ///     .generate()?;
    /// # Ok::<(), shader_bindgen::Error>(())
    /// ```
    pub fn variant(
        mut self,
        name: impl Into<String>,
        glob: impl Into<String>,
        defines: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        let defines =
            defines.into_iter().map(|(name, value)| (name.into(), value.into())).into_vec();
        self.0.variants.add(glob, Variant { name: name.into(), defines });
        self
    }

    /// Fixes a specialization constant, by name or id, so that arrays are generated at that length.
    ///
    /// The value also becomes the default in the embedded SPIR-V. A glob and `::` before the name
    /// limit it to some files: `"bins.comp::BANDS"`.
    pub fn specialize(mut self, constant: impl Into<String>, value: i64) -> Self {
        self.0.specializations.add(constant, value);
        self
    }
}

/// # Pipelines
impl Builder {
    /// Makes the module `name` from the files that match these globs, whatever their stems.
    /// `file#entry` picks one entry point. A file may join several pipelines.
    ///
    /// ```no_run
    /// shader_bindgen::Builder::new("shaders")
    ///     .pipeline("blur", ["fullscreen.vert", "blur.frag"])
    ///     .generate()?;
    /// # Ok::<(), shader_bindgen::Error>(())
    /// ```
    pub fn pipeline(
        mut self,
        name: impl Into<String>,
        files: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.0.pipelines.push((name.into(), strings(files)));
        self
    }

    /// Gives these pipelines, by module path, one layout: the union of their bindings, stages and
    /// push-constant ranges. A descriptor set then stays bound from one to the next.
    pub fn share_layout(mut self, pipelines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.shared_layouts.push(strings(pipelines));
        self
    }

    /// Binds the named buffer with a dynamic offset.
    pub fn dynamic_buffer(mut self, name: impl Into<String>) -> Self {
        self.0.dynamic_buffers.add(name, ());
        self
    }

    /// Sets how many descriptors the named unbounded array gets.
    pub fn array_bound(mut self, name: impl Into<String>, count: u32) -> Self {
        self.0.array_bounds.add(name, count);
        self
    }

    /// Lets the named array have unwritten descriptors, in ash. The device needs the
    /// `descriptorBindingPartiallyBound` feature.
    pub fn partially_bound(mut self, name: impl Into<String>) -> Self {
        self.0.partially_bound.add(name, ());
        self
    }

    /// Declares the named texture or sampler as not filtering, in wgpu, as `R32Float` needs.
    pub fn non_filtering(mut self, name: impl Into<String>) -> Self {
        self.0.non_filtering.add(name, ());
        self
    }

    /// Declares the named texture or sampler as used for depth comparison, in wgpu.
    /// Only needed where it reaches the comparison through a function's parameter.
    pub fn depth_comparison(mut self, name: impl Into<String>) -> Self {
        self.0.depth_comparisons.add(name, ());
        self
    }

    /// Adds a vertex buffer to a pipeline, by module path. Buffers are bound in the order added;
    /// inputs that none of them feeds go into a struct `Vertex` before them.
    pub fn vertex_buffer(mut self, pipeline: impl Into<String>, buffer: VertexBuffer) -> Self {
        self.0.vertex_buffers.add(pipeline, buffer);
        self
    }
}

/// # Generated code
impl Builder {
    /// Adds a module `for_ash` to each pipeline. Your crate needs `ash` 0.38.
    pub fn ash(mut self, ash: bool) -> Self {
        self.0.ash = ash;
        self
    }

    /// Adds a module `for_wgpu` to each pipeline. Your crate needs `wgpu` 31.
    pub fn wgpu(mut self, wgpu: bool) -> Self {
        self.0.wgpu = wgpu;
        self
    }

    /// Uses a math library's types: as fields wherever they fit the layout, and in `new` elsewhere.
    pub fn math(mut self, math: Math) -> Self {
        self.0.math = Some(math);
        self
    }

    /// Uses `half::f16` for 16-bit floats. Your crate needs `half` with its `bytemuck` feature.
    pub fn half(mut self, half: bool) -> Self {
        self.0.half = half;
        self
    }

    /// Uses `support::Bool32` for members that the source declares `bool`, not an integer.
    pub fn bool32(mut self, bool32: bool) -> Self {
        self.0.bool32 = bool32;
        self
    }

    /// Renames a module, struct, resource, constant, vertex input or `"Struct.member"`.
    /// The new name is converted to the case that Rust wants there.
    pub fn rename(mut self, name: impl Into<String>, new_name: impl Into<String>) -> Self {
        self.0.renames.add(name, new_name.into());
        self
    }

    /// Declares that the named struct is the same in all pipelines. It then also appears in the
    /// module `types`, and a difference is an error.
    pub fn share_type(mut self, name: impl Into<String>) -> Self {
        self.0.shared_types.add(name, ());
        self
    }

    /// Uses your own `Pod` type, such as `crate::Light`, for the named struct. Its size and its
    /// fields' names, offsets and sizes are checked when your crate compiles. It also needs
    /// `Debug` and `PartialEq`.
    pub fn map_struct(mut self, name: impl Into<String>, rust_type: impl Into<String>) -> Self {
        self.0.mapped_structs.add(name, rust_type.into());
        self
    }

    /// Uses your own `Pod` type for one `"Struct.member"`. Its size is checked when your crate
    /// compiles. It also needs `Debug` and `PartialEq`.
    pub fn map_field(mut self, name: impl Into<String>, rust_type: impl Into<String>) -> Self {
        self.0.mapped_fields.add(name, rust_type.into());
        self
    }

    /// Adds a derive, such as `serde::Serialize`, to every struct and to the types of its fields.
    pub fn derive(mut self, path: impl Into<String>) -> Self {
        self.0.derives.push(path.into());
        self
    }

    /// Derives `Pod` instead of implementing it, for crates under `forbid(unsafe_code)`.
    ///
    /// Needs bytemuck's `derive`, `min_const_generics` and `const_zeroed` features. Padded array
    /// elements are then reached with `get` and `set` rather than by reference.
    pub fn derive_pod(mut self, derive_pod: bool) -> Self {
        self.0.derive_pod = derive_pod;
        self
    }
}
