//! Questions to a compiler about what its SPIR-V does not tell.

pub(super) mod constants;
pub(super) mod declared;
pub(super) mod probe;
pub(super) mod unused;
