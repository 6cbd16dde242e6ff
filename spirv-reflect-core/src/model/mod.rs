//! What a module declares: data and accessors.

pub(crate) mod arena;
pub(crate) mod codes;
pub(crate) mod constants;
pub(crate) mod entry_point;
pub(crate) mod functions;
pub(crate) mod io;
pub(crate) mod module;
mod owned;
pub(crate) mod resources;
pub(crate) mod scalar;
pub(crate) mod types;

pub(crate) use {
    arena::*, codes::*, constants::*, entry_point::*, functions::*, io::*, module::*, resources::*,
    scalar::*, types::*,
};
