//! Finding and running compilers, and keeping what they made.
//!
//! Each compiler has one file, which gives its flags and reads its file lists and its errors.

mod cache;
pub(super) mod compile;
mod driver;
pub(super) mod dxc;
mod file_lists;
mod glslang;
mod glslang_hlsl;
mod glslc;
pub(super) mod inputs;
mod invoke;
mod messages;
mod paths;
mod process;
pub(super) mod programs;
mod scratch;
mod slangc;
mod spirv_as;
mod staging;
mod tools;

pub(crate) use programs::{Compiler, tools};
#[cfg(feature = "reload")]
pub(crate) use programs::{Toolchain, Variables, current_variables};
pub(crate) use scratch::Scratch;
pub(super) use tools::{can_compile, caveat, install_advice, mend, prefers_stored};
