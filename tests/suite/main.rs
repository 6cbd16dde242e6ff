//! The tests that need a compiler, a device or a second build. They are one binary, so that
//! they share what they build.

mod bad_input;
mod builds;
mod changes;
mod command;
mod conformance;
mod constants;
mod decorations;
mod embedded;
mod freshness;
mod generated;
mod gpu;
mod hlsl;
mod layout_rules;
mod limits;
mod manual;
mod modules;
mod offsets;
mod permutations;
mod pipelines;
mod reflection;
mod release;
mod seeded;
mod settings;
mod shared_sets;
mod source_types;
mod sources;
mod specification;
mod trees;
mod vertices;
mod vulkan;
mod vulkan_ray_tracing;
mod wgpu;
mod wgpu_derived;
mod wgsl_imports;
mod wgsl_values;
