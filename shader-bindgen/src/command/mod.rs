//! The `shader-bindgen` command.

mod advice;
mod arguments;
mod blocks;
mod byte_map;
mod json;
mod style;
mod tables;
mod watch;

use crate::{
    Builder, Event,
    diagnostics::{not_spirv, printable, still_running},
};
use arguments::{Command, Inspect};
use clap::Parser;
use spirv_reflect_core::{Module, limits};
use std::{
    fs::File,
    io::{self, BufWriter, IsTerminal, Read, Write},
    path::Path,
    process::ExitCode,
};
use style::Style;

/// Why the command ends with status 1.
enum Failure {
    Message(String),
    Output(io::Error),
    /// Standard output has said why.
    Breaking,
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        Self::Message(error.to_string())
    }
}

/// The whole of the command. Only this crate's binary may call it.
#[doc(hidden)]
pub fn run_command() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    let result = run(Command::parse(), &mut out);
    let message = match result.and(out.flush().map_err(Failure::Output)) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Failure::Breaking) => return ExitCode::FAILURE,
        Err(Failure::Output(error)) => format!("cannot write to standard output: {error}"),
        Err(Failure::Message(message)) => message,
    };
    let _ = writeln!(io::stderr(), "{}: {message}", Style::of(&io::stderr()).red("error"));
    ExitCode::FAILURE
}

fn run(command: Command, out: &mut dyn Write) -> Result<(), Failure> {
    let style = Style::of(&io::stdout());
    match command {
        Command::Generate { watch: true, options, .. } => {
            watch::generate_on_each_save(reporting(*options.0))?
        }
        Command::Generate { check, options, .. } => {
            let builder = reporting(*options.0);
            match (builder.settings().output.path, check) {
                (None, _) => out.write_all(builder.generate_string()?.as_bytes())?,
                (Some(_), true) => builder.check()?,
                (Some(_), false) => builder.generate()?,
            }
        }
        Command::Compile(options) => reporting(*options.0).refresh_spirv()?,
        Command::Inspect(Inspect::Reflect { file, json: false }) => {
            tables::print(&load(&file)?, style, out)?
        }
        Command::Inspect(Inspect::Reflect { file, json: true }) => {
            let module = load(&file)?;
            json::check_size(&module).map_err(|message| {
                failure(&file, &message, "`layout --walk` streams any number of members")
            })?;
            json::print(&module, out)?;
        }
        Command::Inspect(Inspect::Layout { file, walk: false }) => {
            byte_map::print(&load(&file)?, style, out)?
        }
        Command::Inspect(Inspect::Layout { file, walk: true }) => {
            blocks::print_walk(&load(&file)?, out)?
        }
        Command::Inspect(Inspect::Diff { old, new }) => {
            let changes = spirv_reflect_core::diff(&load(&old)?, &load(&new)?);
            let printed = changes.iter().try_for_each(|change| {
                let line = printable(&change.to_string());
                writeln!(
                    out,
                    "{}",
                    if change.breaking { style.red(&line) } else { format!("{line} (compatible)") }
                )
            });
            // A closed pipe must not hide the verdict.
            return if changes.iter().any(|change| change.breaking) {
                Err(Failure::Breaking)
            } else {
                Ok(printed?)
            };
        }
    }
    Ok(())
}

/// Sends warnings, and on a terminal progress, to standard error.
fn reporting(builder: Builder) -> Builder {
    let style = Style::of(&io::stderr());
    let is_terminal = io::stderr().is_terminal();
    builder.on_event(move |event| {
        let text = match event {
            Event::Warning(warning) => format!("{}: {warning}\n", style.yellow("warning")),
            Event::Progress { done, total, .. } if is_terminal && done == total => {
                "\r\x1b[K".into()
            }
            Event::Progress { file, done, total, .. } if is_terminal => {
                let name: String =
                    printable(&file.file_name().unwrap_or_default().to_string_lossy())
                        .chars()
                        .take(50)
                        .collect();
                format!("\r\x1b[K[{done}/{total}] {name}")
            }
            Event::Slow { file, tool, seconds } => {
                let clear_progress = if is_terminal { "\r\x1b[K" } else { "" };
                clear_progress.to_string() + &still_running(file, tool, seconds)
            }
            _ => return,
        };
        let _ = io::stderr().write_all(text.as_bytes());
    })
}

fn failure(file: &Path, message: &str, help: &str) -> Failure {
    let name = if file == Path::new("-") {
        "standard input".into()
    } else {
        printable(&file.to_string_lossy())
    };
    Failure::Message(format!("{name}: {message}\n  help: {help}"))
}

fn load(file: &Path) -> Result<Module<'static>, Failure> {
    let unreadable = |error: io::Error| {
        failure(
            file,
            &format!("cannot read it: {error}"),
            "give a SPIR-V file, or - for standard input",
        )
    };
    let mut bytes = Vec::new();
    if file == Path::new("-") {
        io::stdin()
            .take(limits::MODULE_BYTES as u64 + 4)
            .read_to_end(&mut bytes)
            .map_err(unreadable)?;
    } else {
        let opened = File::open(file).map_err(unreadable)?;
        if opened.metadata().is_ok_and(|found| found.len() > limits::MODULE_BYTES as u64) {
            return Err(failure(
                file,
                "limit exceeded: a module of 256 MiB",
                "check that this is a shader",
            ));
        }
        opened.take(limits::MODULE_BYTES as u64 + 4).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    spirv_reflect_core::reflect(&bytes).map(Module::into_owned).map_err(|error| {
        let (message, help) = not_spirv::explain(&bytes, &error);
        failure(file, &message, help)
    })
}
