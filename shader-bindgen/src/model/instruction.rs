//! A module's instructions, for what reflection does not tell.

pub(crate) use spirv_reflect_core::raw::{Instruction, words};
