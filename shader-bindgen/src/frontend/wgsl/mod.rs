//! WGSL by naga, with WESL's or naga_oil's imports and conditions.
//!
//! `compile` needs the feature `wgsl`. The other modules read the text alone, so they also serve a
//! stored `.spv`.
#![cfg_attr(
    not(all(feature = "wesl", feature = "naga-oil")),
    allow(dead_code, reason = "each feature needs some of what they share")
)]

#[cfg(feature = "wgsl")]
mod compile;
mod described;
mod dialect;
mod flavor;
mod minify;
mod outline;
#[cfg(feature = "reload")]
pub(super) mod rename;
mod scopes;
mod translation;

pub(super) use dialect::Wgsl;
pub(super) use outline::SYNTAX;
pub(super) use translation::{Translated, Translation};

use super::{job::Job, scan::Scan, workspace::Workspace};
use crate::{config::Language, model::Shader};
use described::Described;
use flavor::Flavor;
use outline::Outline;
use std::sync::Arc;

/// An entry point in a prelude makes no shader. One may be in an include that cannot be read.
pub(super) fn may_have_entry_point(scan: &Scan) -> bool {
    let outline = Outline::of(&scan.joined.text[scan.joined.prelude_length..]);
    scan.joined.problem.is_some() || outline.has_stage(0..outline.len())
}

/// Returns `None` for another language, and if this build lacks the feature for the source.
#[cfg_attr(not(feature = "wgsl"), allow(unused_variables))]
pub(super) fn translate(job: &Job, workspace: &Workspace<'_>) -> Option<Translation> {
    match flavor_of(job) {
        #[cfg(feature = "wgsl")]
        Some(flavor) if missing_compiler(job).is_none() => {
            Some(compile::translate(job, flavor, workspace))
        }
        _ => None,
    }
}

/// Adds what a WGSL source says to the shader of its stored `.spv`.
pub(super) fn finish(job: &Job, shader: &mut Shader) {
    let Some(flavor) = flavor_of(job) else { return };
    let outline = Outline::of(&job.scan.joined.text);
    let items = Described::all(&outline);
    shader.declarations.layers = vec![Arc::new(described::declared(&items))];
    // wgpu can take only plain WGSL.
    if flavor == Flavor::Plain {
        let pieces = outline.with_directives_first().into_iter().map(|bytes| &outline.text[bytes]);
        let is_joined = job.scan.files.len() > 1;
        shader.wgsl = Some(if is_joined { pieces.collect() } else { outline.text.into() });
    }
}

/// What a job is written in and how to get its compiler, if this build lacks the feature for it.
pub(super) fn missing_compiler(job: &Job) -> Option<(&'static str, String)> {
    let needed = |flavor| if job.is_declarations_only { Flavor::Plain } else { flavor };
    let flavor = flavor_of(job).map(needed).filter(|flavor| !flavor.is_built())?;
    let feature = flavor.feature();
    let advice =
        format!("add `features = [{feature:?}]` to shader-bindgen in `[build-dependencies]`");
    Some((flavor.name(), advice))
}

fn flavor_of(job: &Job) -> Option<Flavor> {
    let is_wgsl = job.language == Language::Wgsl;
    is_wgsl.then(|| Flavor::of(&job.file.path, &Outline::of(&job.scan.joined.text)))
}
