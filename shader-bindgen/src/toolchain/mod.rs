//! Finding and running compilers, and keeping what they made. It knows no shading language.

pub(crate) mod cache;
mod disk;
mod invoke;
mod memo;
mod parallel;
mod programs;
mod scratch;

pub(crate) use disk::{Disk, FileState};
pub(crate) use invoke::{Finished, Invocation};
pub(crate) use memo::Memo;
pub(crate) use parallel::parallel_map;
#[cfg(feature = "reload")]
pub(crate) use programs::Variables;
pub(crate) use programs::{Compiler, Toolchain, current_variables};
pub(crate) use scratch::Scratch;
