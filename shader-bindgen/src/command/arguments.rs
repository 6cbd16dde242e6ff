//! The command line.

use crate::config::{
    Builder, Settings,
    flag::{Action, Flag},
};
use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches, Parser, Subcommand, value_parser};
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
    Generate {
        /// Write nothing; fail if the output is stale
        #[arg(long, requires = "output")]
        check: bool,
        /// Keep running, and generate again after each save
        #[arg(long, requires = "output", conflicts_with = "check")]
        watch: bool,
        #[command(flatten)]
        options: Options<true>,
    },
    /// Compile each source to a .spv beside it, for machines without a compiler
    #[command(after_help = "Example:\n  shader-bindgen compile shaders")]
    Compile(Options<false>),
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

/// The builder that the paths and flags describe: all flags, or those that `compile` takes.
pub struct Options<const ALL: bool>(pub Box<Builder>);

impl<const ALL: bool> Options<ALL> {
    fn flags() -> impl Iterator<Item = Flag> {
        Settings::flags().into_iter().filter(|flag| ALL || flag.is_for_compile)
    }
}

impl<const ALL: bool> Args for Options<ALL> {
    fn augment_args(command: clap::Command) -> clap::Command {
        let paths = Arg::new("paths").value_name("PATH").help("Shader directories or files");
        let paths = paths.required(true).action(ArgAction::Append);
        command.arg(paths.value_parser(value_parser!(PathBuf))).args(Self::flags().map(argument))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl<const ALL: bool> FromArgMatches for Options<ALL> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut paths = values::<PathBuf>(matches, "paths");
        let builder = Builder::new(paths.next().unwrap_or_default());
        let builder = Self::flags()
            .try_fold(paths.fold(builder, Builder::input), |builder, flag| {
                apply(builder, &flag, matches)
            })?;
        Ok(Self(Box::new(builder)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

fn argument(flag: Flag) -> Arg {
    let argument = Arg::new(&flag.long).long(&flag.long).short(flag.short);
    let argument = argument.help(flag.help).help_heading(flag.heading);
    let with_value = argument.clone().value_name(flag.value_name).action(ArgAction::Append);
    match flag.action {
        Action::Switch(_) => argument.action(ArgAction::SetTrue),
        Action::Path(_) => with_value.value_parser(value_parser!(PathBuf)),
        Action::Text(_) => with_value,
    }
}

fn values<T: Clone + Send + Sync + 'static>(
    matches: &ArgMatches,
    id: &str,
) -> impl Iterator<Item = T> {
    matches.get_many(id).into_iter().flatten().cloned()
}

fn apply(builder: Builder, flag: &Flag, matches: &ArgMatches) -> Result<Builder, clap::Error> {
    let Flag { long, value_name, .. } = flag;
    match flag.action {
        Action::Switch(set) if matches.get_flag(long) => Ok(set(builder, true)),
        Action::Switch(_) => Ok(builder),
        Action::Path(set) => Ok(values(matches, long).fold(builder, set)),
        Action::Text(set) => values(matches, long).try_fold(builder, |builder, text: String| {
            set(builder, &text).map_err(|why| {
                let message =
                    format!("invalid value {text:?} for '--{long} <{value_name}>': {why}");
                clap::Error::raw(clap::error::ErrorKind::ValueValidation, message)
            })
        }),
    }
}
