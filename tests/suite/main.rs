//! One binary for all end-to-end tests, so that they share what they build.

mod api;
mod bad_input;
mod builds;
mod changes;
mod command;
mod conformance;
mod decorations;
mod generated;
mod gpu;
mod layout_rules;
mod limits;
mod manual;
mod modules;
mod offsets;
mod pipelines;
mod reflection;
mod settings;
mod sources;
