//! WGSL by naga, with WESL's or naga_oil's imports and conditions.
#![cfg_attr(
    not(all(feature = "wesl", feature = "naga-oil")),
    allow(dead_code, reason = "each feature needs some of what they share")
)]

#[cfg(feature = "wgsl")]
mod constants;
#[cfg(feature = "wgsl")]
mod declarations;
mod dialect;
mod flavor;
#[cfg(feature = "wgsl")]
mod formula;
#[cfg(feature = "wgsl")]
mod guard;
#[cfg(feature = "wgsl")]
mod header;
#[cfg(feature = "wgsl")]
mod imports;
#[cfg(feature = "wgsl")]
mod inputs;
#[cfg(feature = "wgsl")]
mod messages;
mod minify;
#[cfg(feature = "wgsl")]
mod modules;
mod outline;
#[cfg(feature = "wgsl")]
mod overrides;
#[cfg(feature = "wgsl")]
mod program;
mod scopes;
#[cfg(feature = "wgsl")]
mod spec_layout;
#[cfg(feature = "wgsl")]
mod spirv;
#[cfg(feature = "wgsl")]
mod translate;

use super::{
    job::{Entry, Job},
    languages::{EntryClues, Frontend},
    scan::Syntax,
};
use crate::{diagnostics::Problem, model::Shader};
use flavor::Flavor;
use outline::Outline;

static SYNTAX: Syntax =
    Syntax { has_preprocessor: false, types_follow_names: true, ..Syntax::C_LIKE };

pub(super) struct Wgsl;

fn flavor(job: &Job) -> Flavor {
    Flavor::of(&job.file.path, &Outline::of(&job.scan.files[0].text))
}

impl Frontend for Wgsl {
    fn name(&self) -> &'static str {
        "WGSL"
    }

    fn extension(&self) -> &'static str {
        "wgsl"
    }

    fn optional_extension(&self) -> Option<&'static str> {
        Some("wesl")
    }

    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn entries(&self, clues: &EntryClues<'_>) -> Result<Vec<Entry>, Problem> {
        let outline = Outline::of(clues.text());
        Ok(outline.has_stage(0..outline.len()).then(Entry::default).into_iter().collect())
    }

    #[cfg(feature = "wgsl")]
    fn translate(
        &self,
        job: &Job,
        workspace: &crate::frontend::workspace::Workspace<'_>,
    ) -> Option<super::languages::Translation> {
        let flavor = flavor(job);
        flavor.feature().1.then(|| translate::translate(job, flavor, workspace))
    }

    /// Without its feature, only plain WGSL is what wgpu can take.
    fn finish(&self, job: &Job, shader: &mut Shader) {
        shader.wgsl = (flavor(job) == Flavor::Plain).then(|| job.scan.files[0].text.clone());
    }

    fn missing_compiler(&self, job: &Job) -> Option<(&'static str, String)> {
        let (flavor, (feature, is_built)) = (flavor(job), flavor(job).feature());
        let advice =
            format!("add `features = [{feature:?}]` to shader-bindgen in `[build-dependencies]`");
        (!is_built).then(|| (flavor.name(), advice))
    }
}
