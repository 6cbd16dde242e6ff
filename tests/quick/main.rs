//! The tests that need no shader compiler, device or second build. They work from committed `.spv`
//! files and from WGSL.

mod api;
mod browser;
mod declarations;
mod imports;
mod inputs;
mod joined;
mod output;
mod snapshots;
