//! From a source with imports and conditions to one text of plain WGSL.
//!
//! WESL and naga_oil are each an `Extension`, which decides a file's conditions and lists its
//! declarations and imports. `resolve` follows the imports, and `link` joins what it has reached.

#[cfg(feature = "wesl")]
mod bodies;
mod conditions;
mod dependencies;
mod directives;
mod files;
mod library;
mod link;
mod module;
#[cfg(feature = "naga-oil")]
mod oil;
mod paths;
mod resolve;
mod wesl;

pub(super) use files::{Files, Omission, real_path};
pub(super) use library::wgsl_files;

use super::{limits::MOST_ITEMS, program::Program};
use crate::{
    diagnostics::Problem,
    frontend::{job::Job, wgsl::flavor::Flavor},
};

/// The flavor of `files` must be one that this build has, unless only declarations are read.
pub(super) fn program(
    job: &Job,
    defines: &[(String, String)],
    files: &mut Files<'_>,
) -> Result<Program, Problem> {
    let root = files.add(&job.file.path, &job.scan.joined)?;
    let mut program = match (files.flavor, job.is_declarations_only) {
        (Flavor::Plain, false) => Program::plain(files.source(root)),
        (Flavor::Plain | Flavor::Wesl, _) => wesl::program(files, defines)?,
        #[cfg(feature = "naga-oil")]
        (Flavor::NagaOil, false) => oil::program(files, defines)?,
        (Flavor::NagaOil, _) => directives::program(files, defines)?,
    };
    if files.flavor == Flavor::NagaOil {
        number_automatic_bindings(&mut program);
    }
    if program.items.len() > MOST_ITEMS {
        let message = format!("it has more than {MOST_ITEMS} declarations, with its imports");
        return Err(Problem::new(&job.file.path, message, "split it into several shaders"));
    }
    Ok(program)
}

fn number_automatic_bindings(program: &mut Program) {
    const AUTOMATIC: &str = "@binding(auto)";
    let starts: Vec<_> = program.text.match_indices(AUTOMATIC).map(|(start, _)| start).collect();
    for (index, start) in starts.into_iter().enumerate().rev() {
        program.replace(start..start + AUTOMATIC.len(), &format!("@binding({index})"));
    }
}
