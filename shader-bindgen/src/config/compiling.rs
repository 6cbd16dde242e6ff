//! Options for compiling sources.

use super::{Rules, TargetEnv, Tool, options};
use std::{env, path::PathBuf, time::Duration};

/// One source compiled again, under another stem and more defines.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Variant {
    pub name: String,
    pub defines: Vec<(String, String)>,
}

options! {
    /// How sources become SPIR-V.
    struct CompileSettings in compiling, under "Compiling", with {
        /// Shaders get Bevy's defines, and may import by an asset's path.
        #[cfg_attr(not(feature = "wgsl"), allow(dead_code))]
        is_for_bevy: bool,
        /// The wgpu that will read the shaders, unless it is the newest.
        #[cfg_attr(not(feature = "wgsl"), allow(dead_code))]
        wgpu_version: Option<u32>,
    };

    /// Says where a compiler is. Otherwise its [variable](Tool), `VULKAN_SDK` and `PATH` are tried.
    ///
    /// A DXC on `PATH` that cannot write SPIR-V gives way to the next. On Windows, `.exe` is
    /// optional.
    pub fn tool(tool: Tool, path: impl Into<PathBuf>) {
        field: tools: Vec<(Tool, PathBuf)>,
        set: |tools| tools.push((tool, path.into())),
        flag: Flag::text(
            "TOOL=PATH",
            "Say where a compiler is: glslc, glslang, dxc, slangc or spirv-as",
            |builder, text| {
                let (name, path) = pair(text)?;
                Ok(builder.tool(one_of(name, Tool::ALL, Tool::keyword)?, path))
            },
        )
        .also_for_compile(),
    }

    /// Passes one more argument to a compiler whenever it runs.
    pub fn tool_flag(tool: Tool, flag: impl Into<String>) {
        field: tool_flags: Vec<(Tool, String)>,
        set: |flags| flags.push((tool, flag.into())),
        flag: Flag::text("TOOL=FLAG", "Pass one more argument to a compiler", |builder, text| {
            let (name, flag) = pair(text)?;
            Ok(builder.tool_flag(one_of(name, Tool::ALL, Tool::keyword)?, flag))
        })
        .also_for_compile(),
    }

    /// Adds a directory in which `#include` and `import` look, after the including file's own.
    pub fn include_dir(path: impl Into<PathBuf>) {
        field: include_dirs: Vec<PathBuf>,
        set: |paths| paths.push(path.into()),
        flag: Flag::path("DIR", "Look for includes here too", Builder::include_dir)
            .short('I')
            .also_for_compile(),
    }

    /// Names a folder of WESL or naga_oil modules, which shaders then import as `name::module`.
    pub fn wgsl_package(name: impl Into<String>, path: impl Into<PathBuf>) {
        field: wgsl_packages: Vec<(String, PathBuf)>,
        set: |packages| packages.push((name.into(), path.into())),
        flag: Flag::text("NAME=DIR", "Name a folder of WESL or naga_oil modules", |builder, text| {
            pair(text).map(|(name, path)| builder.wgsl_package(name, path))
        })
        .also_for_compile(),
    }

    /// Puts these files, as text, in front of each WGSL shader that matches a glob.
    ///
    /// A path starts at the shader directory, an [`include_dir`](Self::include_dir) or the working
    /// directory. A shader that matches several globs gets the files of all, each once.
    ///
    /// ```no_run
    /// shader_bindgen::Builder::new("shaders")
    ///     .prelude("post/*", ["colour.wgsl", "fullscreen.wgsl"])
    ///     .generate()?;
    /// # Ok::<(), shader_bindgen::Error>(())
    /// ```
    pub fn prelude(glob: impl Into<String>, files: impl IntoIterator<Item = impl Into<PathBuf>>) {
        field: preludes: Rules<Vec<PathBuf>>,
        set: |rules| rules.add(glob, files.into_iter().map(Into::into).collect()),
        must_match: "give a glob of WGSL files, such as \"post/*.wgsl\"",
        flag: Flag::text(
            "GLOB=FILE[,FILE...]",
            "Put these WGSL files in front of each matching shader",
            |builder, text| pair(text).map(|(glob, files)| builder.prelude(glob, files.split(','))),
        )
        .also_for_compile(),
    }

    /// Generates the structs, constants and bindings that each WGSL or WESL file declares, with no
    /// code and no pipelines, for an engine that loads the shaders itself.
    ///
    /// Functions are not read, and an import is followed only if a declaration needs it. The
    /// feature `wgsl` is then enough for every syntax.
    pub fn declarations_only(declarations_only: bool) {
        field: declarations_only: bool,
        set: |is_on| *is_on = declarations_only,
        flag: Flag::switch(
            "Generate only the structs, constants and bindings of WGSL files",
            Builder::declarations_only,
        ),
    }

    /// Defines a preprocessor macro in every source. To WESL it is a condition for `@if`, which
    /// `"0"` and `"false"` turn off, and the constant `constants::NAME`.
    pub fn define(name: impl Into<String>, value: impl Into<String>) {
        field: defines: Vec<(String, String)>,
        set: |defines| defines.push((name.into(), value.into())),
        flag: Flag::text("NAME[=VALUE]", "Define a macro", |builder, text| {
            let (name, value) = definition(text);
            Ok(builder.define(name, value))
        })
        .short('D')
        .also_for_compile(),
    }

    /// Compiles for this version. By default each shader gets the lowest that it compiles for.
    ///
    /// DXC has no target for Vulkan 1.4, so it gets 1.3, which has the same SPIR-V.
    pub fn target_env(env: TargetEnv) {
        field: target_env: Option<TargetEnv>,
        set: |target| *target = Some(env),
        flag: Flag::text(
            "vulkan1.N",
            "Compile for this version [default: the lowest that works]",
            |builder, name| Ok(builder.target_env(one_of(name, TargetEnv::ALL, TargetEnv::keyword)?)),
        )
        .also_for_compile(),
    }

    /// Whether to embed optimised SPIR-V. The default follows the cargo profile's `opt-level`.
    /// The Rust code is the same either way.
    pub fn optimize(optimize: bool) {
        field: optimize: Option<bool>,
        set: |choice| *choice = Some(optimize),
        flag: Flag::switch("Embed optimised SPIR-V", Builder::optimize).short('O'),
    }

    /// Whether the embedded SPIR-V has debug information. The default follows the profile's `debug`.
    ///
    /// By default an optimised shader gets line numbers but no source text, because cargo does not
    /// tell `line-tables-only` from `full`. An optimised build also strips the text, paths and
    /// lines from your own `.spv` files, and leaves their names and `printf` formats. `true` keeps
    /// it all.
    ///
    /// DXC gets no debug information for paths that are not ASCII, on which DXC 1.9 would crash.
    pub fn debug_info(debug_info: bool) {
        field: debug_info: Option<bool>,
        set: |choice| *choice = Some(debug_info),
        flag: Flag::switch("Embed SPIR-V with debug information", Builder::debug_info).short('g'),
    }

    /// Keeps all resources that a source declares in its layouts, used or not.
    ///
    /// The compilers of HLSL and Slang drop unused resources, and an entry point of a file with
    /// several has only the resources that it uses. The embedded code is not changed, and each HLSL
    /// or Slang source is compiled once more. Without DXC this needs glslang, or else a recent
    /// glslc, which keeps no push constants.
    ///
    /// An unused resource gives way to a used one on its binding. A writable one stays hidden from
    /// a vertex stage that does not use it, if another stage of the file has it.
    pub fn keep_unused(keep_unused: bool) {
        field: keep_unused: bool,
        set: |is_on| *is_on = keep_unused,
        flag: Flag::switch("Keep unused resources and vertex inputs", Builder::keep_unused)
            .also_for_compile(),
    }

    /// Sets the entry function of the HLSL or Slang files that match a glob.
    ///
    /// The default is `main`, or else the only function that looks like the stage's entry.
    pub fn entry_point(glob: impl Into<String>, function: impl Into<String>) {
        field: entry_points: Rules<String>,
        set: |rules| rules.add(glob, function.into()),
        flag: Flag::text(
            "GLOB=[STAGE:]FUNCTION",
            "Set the entry function of files; with a stage, add one",
            |builder, text| {
                let (glob, function) = pair(text)?;
                Ok(match function.split_once(':') {
                    Some((stage, function)) => builder.stage_entry_point(glob, stage, function),
                    None => builder.entry_point(glob, function),
                })
            },
        )
        .also_for_compile(),
    }

    /// Compiles `function` as `stage` (`"vert"`, `"frag"` and so on) in the files that match a
    /// glob. Call it once for each stage of a file that has several and no `[shader]` attributes.
    ///
    /// Files that lack the function, such as includes, are passed over, but one file must have it.
    pub fn stage_entry_point(
        glob: impl Into<String>,
        stage: impl Into<String>,
        function: impl Into<String>,
    ) {
        field: stage_entry_points: Rules<(String, String)>,
        set: |rules| rules.add(glob, (stage.into(), function.into())),
        // It is `--entry-point` with a stage.
        flag: None,
    }

    /// Sets the DXC or Slang profile, such as `ps_6_6`, of the files that match a glob.
    /// A bare shader model, `6_6`, serves every stage.
    pub fn profile(glob: impl Into<String>, profile: impl Into<String>) {
        field: profiles: Rules<String>,
        set: |rules| rules.add(glob, profile.into()),
        flag: Flag::text("GLOB=PROFILE", "Set the DXC or Slang profile of files", |builder, text| {
            pair(text).map(|(glob, profile)| builder.profile(glob, profile))
        })
        .also_for_compile(),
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
        name: impl Into<String>,
        glob: impl Into<String>,
        defines: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) {
        field: variants: Rules<Variant>,
        set: |rules| {
            let defines = defines.into_iter().map(|(name, value)| (name.into(), value.into()));
            rules.add(glob, Variant { name: name.into(), defines: defines.collect() })
        },
        must_match: "give a glob of source files, such as \"lit.*\"",
        flag: Flag::text(
            "NAME=GLOB,DEFINE[=VALUE],...",
            "Compile files again with more defines, as the module NAME",
            |builder, text| {
                let (name, rest) = pair(text)?;
                let mut parts = rest.split(',');
                Ok(builder.variant(name, parts.next().unwrap_or_default(), parts.map(definition)))
            },
        )
        .also_for_compile(),
    }

    /// Fixes a specialization constant, by name or id, so that arrays are generated at that length.
    ///
    /// The value also becomes the default in the embedded SPIR-V. A glob and `::` before the name
    /// limit it to some files: `"bins.comp::BANDS"`.
    pub fn specialize(constant: impl Into<String>, value: i64) {
        field: specializations: Rules<i64>,
        set: |rules| rules.add(constant, value),
        must_match: "give a specialization constant's name or id",
        flag: Flag::text("NAME=INTEGER", "Fix a specialization constant", |builder, text| {
            numbered(text).map(|(name, value)| builder.specialize(name, value))
        }),
    }

    /// Lets the app choose a specialization constant that sizes the array at the end of a buffer.
    ///
    /// The constant becomes a field of `Specialization`, and the array is generated as if it had no
    /// length. The constant is named as for [`specialize`](Self::specialize).
    pub fn runtime_length(constant: impl Into<String>) {
        field: runtime_lengths: Rules<()>,
        set: |rules| rules.add(constant, ()),
        must_match: "give a specialization constant's name or id",
        flag: Flag::text(
            "NAME",
            "Let the app choose the constant that sizes a buffer's last array",
            |builder, name| Ok(builder.runtime_length(name)),
        ),
    }

    /// Stops a compiler that has run this long on one shader. The default is five minutes.
    pub fn compile_timeout(limit: Duration) {
        field: compile_timeout: Option<Duration>,
        set: |choice| *choice = Some(limit),
        flag: Flag::text(
            "SECONDS",
            "Stop a compiler that has run this long on one shader [default: 300]",
            |builder, text| Ok(builder.compile_timeout(Duration::from_secs(number(text)?))),
        )
        .also_for_compile(),
    }

    /// Keeps compiled shaders here. The default is in `$OUT_DIR`; outside cargo nothing is kept.
    pub fn cache_dir(path: impl Into<PathBuf>) {
        field: cache_dir: Option<PathBuf>,
        set: |folder| *folder = Some(path.into()),
        flag: Flag::path("DIR", "Keep compiled shaders here between runs", Builder::cache_dir)
            .also_for_compile(),
    }
}

impl CompileSettings {
    pub fn compile_time_limit(&self) -> Duration {
        self.compile_timeout.unwrap_or(Duration::from_secs(300))
    }

    /// Where results are kept between runs, if anywhere.
    pub fn cache_folder(&self) -> Option<PathBuf> {
        let in_cargo = || Some(PathBuf::from(env::var_os("OUT_DIR")?).join("shader-bindgen-cache"));
        self.cache_dir.clone().or_else(in_cargo)
    }
}
