//! The command line.

use clap::{Args, Parser, Subcommand, ValueEnum};
use shader_bindgen::{Builder, Language, Math, TargetEnv, Tool, WarningKind};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  shader-bindgen generate shaders -o src/shaders.rs
  shader-bindgen generate shaders -o src/shaders.rs --check
  shader-bindgen compile shaders
  shader-bindgen reflect shaders/lit.frag.spv --json
  shader-bindgen layout shaders/lit.frag.spv
  shader-bindgen diff shaders/lit.frag.spv shaders/lit.frag.spv

Exit status: 0 done; 1 bad input, a stale file or a breaking change; 2 bad usage.";

/// Exact Rust structs from shaders, and SPIR-V reflection.
#[derive(Parser)]
#[command(name = "shader-bindgen", version, after_help = EXAMPLES)]
pub enum Command {
    /// Write Rust structs and constants for shaders
    #[command(after_help = "Example:\n  shader-bindgen generate shaders -o src/shaders.rs --ash \
                            --math glam")]
    Generate(Box<Generate>),
    /// Compile each source to a .spv beside it, for machines without a compiler
    #[command(after_help = "Example:\n  shader-bindgen compile shaders")]
    Compile(Box<Sources>),
    #[command(flatten)]
    Inspect(Inspect),
}

#[derive(Subcommand)]
pub enum Inspect {
    /// Show a module's entry points, descriptors and constants
    #[command(after_help = "Example:\n  shader-bindgen reflect shaders/lit.frag.spv --json")]
    Reflect {
        /// A SPIR-V module, or - for standard input
        file: PathBuf,
        /// Print JSON instead of tables
        #[arg(long)]
        json: bool,
    },
    /// Show each block as a map of its bytes
    #[command(after_help = "Example:\n  shader-bindgen layout shaders/lit.frag.spv --walk")]
    Layout {
        /// A SPIR-V module, or - for standard input
        file: PathBuf,
        /// Print each member and array element with its offset instead
        #[arg(long)]
        walk: bool,
    },
    /// Show how an interface changed, and fail if that breaks host code
    #[command(
        after_help = "Example:\n  shader-bindgen diff shaders/lit.frag.spv shaders/lit.frag.spv"
    )]
    Diff {
        /// The module that the host was built for, or -
        old: PathBuf,
        /// Its replacement, or -
        new: PathBuf,
    },
}

/// Options are the builder's methods of the same names.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct Sources {
    /// Shader directories or files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Turn warnings into errors
    #[arg(long)]
    strict: bool,
    /// Switch a kind of warning off
    #[arg(long, value_name = "WARNING", value_parser = warning)]
    allow: Vec<WarningKind>,
    /// Leave out matching files and folders
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Look for includes here too
    #[arg(short = 'I', long, value_name = "DIR", help_heading = "Compiling")]
    include_dir: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]", help_heading = "Compiling")]
    define: Vec<String>,
    /// Compile for this version [default: the lowest that works]
    #[arg(long, value_name = "vulkan1.N", value_parser = target_env, help_heading = "Compiling")]
    target_env: Option<TargetEnv>,
    /// Set the language of files: glsl, hlsl, slang, wgsl or assembly
    #[arg(long, value_name = "GLOB=LANGUAGE", value_parser = language, help_heading = "Compiling")]
    language: Vec<(String, Language)>,
    /// Set the entry function of files; with a stage, add one
    #[arg(long, value_name = "GLOB=[STAGE:]FUNCTION", value_parser = pair, help_heading = "Compiling")]
    entry_point: Vec<(String, String)>,
    /// Set the DXC or Slang profile of files
    #[arg(long, value_name = "GLOB=PROFILE", value_parser = pair, help_heading = "Compiling")]
    profile: Vec<(String, String)>,
    /// Compile files again with more defines, as the module NAME
    #[arg(long, value_name = "NAME=GLOB,DEFINE[=VALUE],...", value_parser = pair, help_heading = "Compiling")]
    variant: Vec<(String, String)>,
    /// Say where a compiler is: glslc, glslang, dxc, slangc or spirv-as
    #[arg(long, value_name = "TOOL=PATH", value_parser = tool, help_heading = "Compiling")]
    tool: Vec<(Tool, String)>,
    /// Pass one more argument to a compiler
    #[arg(long, value_name = "TOOL=FLAG", value_parser = tool, help_heading = "Compiling")]
    tool_flag: Vec<(Tool, String)>,
    /// Keep compiled shaders here between runs
    #[arg(long, value_name = "DIR", help_heading = "Compiling")]
    cache_dir: Option<PathBuf>,
}

#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct Generate {
    /// Write here, and embed the shaders from a folder beside it [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write nothing; fail if the output is stale
    #[arg(long, requires = "output")]
    pub check: bool,
    /// Read .spv files only
    #[arg(long)]
    precompiled: bool,
    #[command(flatten)]
    sources: Sources,
    /// Embed optimised SPIR-V
    #[arg(short = 'O', long, help_heading = "Compiling")]
    optimize: bool,
    /// Embed SPIR-V with debug information
    #[arg(short = 'g', long, help_heading = "Compiling")]
    debug_info: bool,
    /// Fix a specialization constant
    #[arg(long, value_name = "NAME=INTEGER", value_parser = numbered::<i64>, help_heading = "Pipelines")]
    specialize: Vec<(String, i64)>,
    /// Make a pipeline from these files; FILE#ENTRY picks an entry point
    #[arg(long, value_name = "NAME=FILE,...", value_parser = pair, help_heading = "Pipelines")]
    pipeline: Vec<(String, String)>,
    /// Give these pipelines one layout
    #[arg(long, value_name = "PIPELINE,...", help_heading = "Pipelines")]
    share_layout: Vec<String>,
    /// Bind a buffer with a dynamic offset
    #[arg(long, value_name = "NAME", help_heading = "Pipelines")]
    dynamic_buffer: Vec<String>,
    /// Give an unbounded array a length
    #[arg(long, value_name = "NAME=COUNT", value_parser = numbered::<u32>, help_heading = "Pipelines")]
    array_bound: Vec<(String, u32)>,
    /// Let an array have unwritten descriptors
    #[arg(long, value_name = "NAME", help_heading = "Pipelines")]
    partially_bound: Vec<String>,
    /// Declare a texture or sampler as not filtering, for wgpu
    #[arg(long, value_name = "NAME", help_heading = "Pipelines")]
    non_filtering: Vec<String>,
    /// Declare a texture or sampler as comparing depth, for wgpu
    #[arg(long, value_name = "NAME", help_heading = "Pipelines")]
    depth_comparison: Vec<String>,
    /// Add code for ash
    #[arg(long, help_heading = "Generated code")]
    ash: bool,
    /// Add code for wgpu
    #[arg(long, help_heading = "Generated code")]
    wgpu: bool,
    /// Use a math library's vectors and matrices
    #[arg(long, value_name = "LIBRARY", help_heading = "Generated code")]
    math: Option<MathName>,
    /// Use half::f16
    #[arg(long, help_heading = "Generated code")]
    half: bool,
    /// Use Bool32 for the source's bools
    #[arg(long, help_heading = "Generated code")]
    bool32: bool,
    /// Rename an item
    #[arg(long, value_name = "NAME=NEW", value_parser = pair, help_heading = "Generated code")]
    rename: Vec<(String, String)>,
    /// Require a struct to be the same everywhere, and put it in `types`
    #[arg(long, value_name = "NAME", help_heading = "Generated code")]
    share_type: Vec<String>,
    /// Use your own type for a struct
    #[arg(long, value_name = "NAME=TYPE", value_parser = pair, help_heading = "Generated code")]
    map_struct: Vec<(String, String)>,
    /// Use your own type for a member
    #[arg(long, value_name = "STRUCT.MEMBER=TYPE", value_parser = pair, help_heading = "Generated code")]
    map_field: Vec<(String, String)>,
    /// Add a derive to every struct
    #[arg(long, value_name = "PATH", help_heading = "Generated code")]
    derive: Vec<String>,
    /// Derive Pod, for crates that forbid unsafe code
    #[arg(long, help_heading = "Generated code")]
    derive_pod: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum MathName {
    Glam,
    Mint,
    Nalgebra,
}

fn pair(text: &str) -> Result<(String, String), String> {
    let found = text.split_once('=').filter(|(key, value)| !key.is_empty() && !value.is_empty());
    found
        .map(|(key, value)| (key.into(), value.into()))
        .ok_or("expected two parts with `=` between".into())
}

fn numbered<N: std::str::FromStr>(text: &str) -> Result<(String, N), String> {
    let (name, number) = pair(text)?;
    Ok((name, number.parse().map_err(|_| format!("{number:?} is not a whole number in range"))?))
}

fn choose<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
    found.map(|(_, value)| *value).ok_or(format!("expected one of {}", names.join(", ")))
}

fn warning(text: &str) -> Result<WarningKind, String> {
    choose(text, &WarningKind::ALL.iter().map(|kind| (kind.name(), *kind)).collect::<Vec<_>>())
}

fn target_env(text: &str) -> Result<TargetEnv, String> {
    use TargetEnv::*;
    choose(
        text,
        &[
            ("vulkan1.0", Vulkan1_0),
            ("vulkan1.1", Vulkan1_1),
            ("vulkan1.2", Vulkan1_2),
            ("vulkan1.3", Vulkan1_3),
            ("vulkan1.4", Vulkan1_4),
        ],
    )
}

fn language(text: &str) -> Result<(String, Language), String> {
    use Language::*;
    let (glob, name) = pair(text)?;
    Ok((
        glob,
        choose(
            &name,
            &[
                ("glsl", Glsl),
                ("hlsl", Hlsl),
                ("slang", Slang),
                ("wgsl", Wgsl),
                ("assembly", Assembly),
            ],
        )?,
    ))
}

fn tool(text: &str) -> Result<(Tool, String), String> {
    use Tool::*;
    let (name, value) = pair(text)?;
    Ok((
        choose(
            &name,
            &[
                ("glslc", Glslc),
                ("glslang", Glslang),
                ("dxc", Dxc),
                ("slangc", Slangc),
                ("spirv-as", SpirvAs),
            ],
        )?,
        value,
    ))
}

fn define(text: &str) -> (&str, &str) {
    text.split_once('=').unwrap_or((text, "1"))
}

/// Calls a builder method for each use of an option.
fn each<T>(builder: &mut Builder, values: &[T], method: impl Fn(Builder, &T) -> Builder) {
    *builder = values.iter().fold(builder.clone(), method);
}

impl Sources {
    pub fn builder(&self) -> Builder {
        let mut builder = Builder::new(&self.paths[0]).strict(self.strict);
        let b = &mut builder;
        each(b, &self.paths[1..], |b, path| b.input(path));
        each(b, &self.allow, |b, kind| b.allow(*kind));
        each(b, &self.exclude, |b, glob| b.exclude(glob));
        each(b, &self.include_dir, |b, path| b.include_dir(path));
        each(b, &self.define, |b, text| b.define(define(text).0, define(text).1));
        each(b, self.target_env.as_slice(), |b, env| b.target_env(*env));
        each(b, &self.language, |b, (glob, language)| b.language(glob, *language));
        each(b, &self.entry_point, |b, (glob, function)| match function.split_once(':') {
            Some((stage, function)) => b.stage_entry_point(glob, stage, function),
            None => b.entry_point(glob, function),
        });
        each(b, &self.profile, |b, (glob, profile)| b.profile(glob, profile));
        each(b, &self.variant, |b, (name, rest)| {
            let mut parts = rest.split(',');
            b.variant(name, parts.next().unwrap_or_default(), parts.map(define))
        });
        each(b, &self.tool, |b, (tool, path)| b.tool(*tool, path));
        each(b, &self.tool_flag, |b, (tool, flag)| b.tool_flag(*tool, flag));
        each(b, self.cache_dir.as_slice(), |b, path| b.cache_dir(path));
        builder
    }
}

impl Generate {
    pub fn builder(&self) -> Builder {
        let builder = self
            .sources
            .builder()
            .precompiled(self.precompiled)
            .optimize(self.optimize)
            .debug_info(self.debug_info);
        let mut builder = builder
            .ash(self.ash)
            .wgpu(self.wgpu)
            .half(self.half)
            .bool32(self.bool32)
            .derive_pod(self.derive_pod);
        let b = &mut builder;
        each(b, self.output.as_slice(), |b, path| b.output(path));
        each(b, &self.specialize, |b, (name, value)| b.specialize(name, *value));
        each(b, &self.pipeline, |b, (name, files)| b.pipeline(name, files.split(',')));
        each(b, &self.share_layout, |b, pipelines| b.share_layout(pipelines.split(',')));
        each(b, &self.dynamic_buffer, |b, name| b.dynamic_buffer(name));
        each(b, &self.array_bound, |b, (name, count)| b.array_bound(name, *count));
        each(b, &self.partially_bound, |b, name| b.partially_bound(name));
        each(b, &self.non_filtering, |b, name| b.non_filtering(name));
        each(b, &self.depth_comparison, |b, name| b.depth_comparison(name));
        each(b, self.math.as_slice(), |b, name| {
            b.math([Math::Glam, Math::Mint, Math::Nalgebra][*name as usize])
        });
        each(b, &self.rename, |b, (name, new)| b.rename(name, new));
        each(b, &self.share_type, |b, name| b.share_type(name));
        each(b, &self.map_struct, |b, (name, ty)| b.map_struct(name, ty));
        each(b, &self.map_field, |b, (name, ty)| b.map_field(name, ty));
        each(b, &self.derive, |b, path| b.derive(path));
        builder
    }
}
