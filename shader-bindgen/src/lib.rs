//! Exact Rust structs and binding constants for your shaders, generated in `build.rs`.
//!
//! ```no_run
//! // build.rs
//! fn main() -> Result<(), shader_bindgen::Error> {
//!     shader_bindgen::Builder::new("shaders").generate()?;
//!     Ok(())
//! }
//! ```
//!
//! This compiles or reads every shader under `shaders/` and writes `$OUT_DIR/shaders.rs`. Bring
//! that in with `mod shaders { include!(concat!(env!("OUT_DIR"), "/shaders.rs")); }`. It needs
//! the `bytemuck` crate and nothing else.
//!
//! For `lit.vert` and `lit.frag` you get a module `shaders::lit`, with a `#[repr(C)]` struct for
//! each block, a typed constant for each binding, and the SPIR-V. [`Builder`] has the settings.
//!
//! # Features
//!
//! - `wgsl` compiles `.wgsl` files, with naga.
//! - `wesl` adds WESL: `.wesl` files, `import` and `@if`.
//! - `naga-oil` adds naga_oil's `#import` and `#ifdef`.
//! - `wgpu-check` reads SPIR-V as wgpu will, and warns of what it refuses.
//! - `reload` lets a running app take up edited shaders. See [`Builder::reload`].
//! - `cli` builds the `shader-bindgen` command.

// The one exception takes cargo's jobserver from the environment.
#![deny(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

mod backend;
#[cfg(feature = "cli")]
mod command;
mod config;
mod diagnostics;
mod emit;
mod files;
mod frontend;
mod hash;
#[cfg_attr(not(feature = "reload"), path = "interface/absent.rs")]
mod interface;
mod link;
mod model;
mod names;
mod output;
mod plan;
#[cfg(feature = "reload")]
pub mod reload;
mod run;
#[cfg(test)]
mod testing;

#[cfg(feature = "cli")]
pub use command::run_command;
pub use config::{
    BlockLayout, Builder, Language, Limits, Math, Permutations, TargetEnv, Tool, VertexBuffer,
};
pub use diagnostics::{Error, Event, Warning, WarningKind};
