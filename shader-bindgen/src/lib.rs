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
//! - `cli` builds the `shader-bindgen` command.

#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

mod builder;
mod choices;
mod collections;
mod compile;
mod discover;
mod emit;
mod error;
mod event;
mod hash;
mod ignored;
mod link;
mod names;
mod not_spirv;
mod plan;
mod printable;
mod report;
mod run;
mod rust_syntax;
mod settings;
mod source;
mod stages;
mod text;
mod vertex_buffer;
mod vertex_format;
mod write;

pub use builder::Builder;
pub use choices::{Language, Math, TargetEnv, Tool};
pub use error::Error;
pub use event::{Event, Warning, WarningKind};
pub use vertex_buffer::VertexBuffer;
