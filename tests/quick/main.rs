//! The tests that need no shader compiler, device or second build. They work from committed `.spv`
//! files and from WGSL.

mod api;
mod inputs;
mod output;
mod release;
#[path = "../releases/0.1.0/reflect.rs"]
mod release_0_1_0_core;
mod snapshots;
