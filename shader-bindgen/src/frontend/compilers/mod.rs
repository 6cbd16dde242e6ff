//! Finding and running compilers, and keeping what they made. It knows no shading language.

pub(crate) mod cache;
pub(super) mod compile;
pub(super) mod inputs;
mod invoke;
pub(super) mod messages;
mod programs;
mod scratch;

pub(crate) use invoke::{Finished, Invocation};
#[cfg(feature = "reload")]
pub(crate) use programs::Variables;
pub(crate) use programs::{Compiler, Toolchain, current_variables};
pub(crate) use scratch::Scratch;
