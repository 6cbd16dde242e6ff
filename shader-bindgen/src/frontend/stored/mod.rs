//! The `.spv` files among the shaders, and whether they are stale.

mod claim;
mod modules;
pub(super) mod record;
mod refresh;
mod staleness;

pub(super) use claim::claim_spirv;
pub(super) use modules::{SourceInputs, read_module};
pub(crate) use refresh::Refresh;
pub(super) use refresh::{Made, refresh};
pub(super) use staleness::{Stored, compare, version_error};
