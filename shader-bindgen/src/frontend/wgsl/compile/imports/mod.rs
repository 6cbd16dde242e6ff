//! From a source with imports and conditions to one text of plain WGSL.
//!
//! WESL and naga_oil are each an `Extension`, which decides a file's conditions and lists its
//! declarations and imports. `resolve` follows the imports, and `link` joins what it has reached.

#[cfg(feature = "wesl")]
mod conditions;
mod files;
#[cfg(feature = "naga-oil")]
mod library;
mod link;
mod module;
#[cfg(feature = "naga-oil")]
mod oil;
mod resolve;
#[cfg(feature = "wesl")]
mod wesl;

pub(super) use files::Files;

use super::{limits::MOST_ITEMS, program::Program};
use crate::{diagnostics::Problem, frontend::job::Job};

/// The flavor of `files` must be one that this build has.
pub(super) fn program(job: &Job, files: &mut Files<'_>) -> Result<Program, Problem> {
    let root = files.add(&job.file.path, &job.scan.files[0].text)?;
    let program = match files.flavor {
        #[cfg(feature = "wesl")]
        crate::frontend::wgsl::flavor::Flavor::Wesl => wesl::program(files, &job.defines)?,
        #[cfg(feature = "naga-oil")]
        crate::frontend::wgsl::flavor::Flavor::NagaOil => oil::program(files, &job.defines)?,
        _ => Program::plain(&files.source(root).text),
    };
    if program.items.len() > MOST_ITEMS {
        let message = format!("it has more than {MOST_ITEMS} declarations, with its imports");
        return Err(Problem::new(&job.file.path, message, "split it into several shaders"));
    }
    Ok(program)
}
