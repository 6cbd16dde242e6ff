//! The one reader of a probe's SPIR-V, which runs it and collects what it prints.

mod program;
mod run;
mod value;

pub(super) use program::{Id, Program, Type};
pub(super) use run::{Printed, Prints, run};
pub(super) use value::{Source, Value};
