//! Questions that are answered from the model alone.

pub(crate) mod diff;
pub(crate) mod hash;
pub(crate) mod layout;
pub(crate) mod layout_rule;
pub(crate) mod locations;
mod spec_ids;
mod type_name;
pub(crate) mod usage;
pub(crate) mod walk;
