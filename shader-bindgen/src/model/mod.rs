//! The data that passes between the steps of a run. It imports none of them.

mod declarations;
mod file;
mod shader;
pub(crate) mod stages;
pub(crate) mod vertex_format;

pub(crate) use declarations::{Constant, Declarations, Declared};
pub(crate) use file::{File, FileName};
pub(crate) use shader::{Dialect, Shader};
