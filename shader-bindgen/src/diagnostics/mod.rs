//! Errors, warnings and events, and their wording.

mod error;
mod event;
pub(crate) mod not_spirv;
mod report;
mod wording;

pub use error::Error;
pub(crate) use error::Problem;
pub use event::{Event, Warning, WarningKind};
pub(crate) use report::{Listener, Report};
pub(crate) use wording::{code, counted, list, markdown, printable, still_running};
