//! WGSL, by naga.

#[cfg(feature = "wgsl")]
mod constants;
#[cfg(feature = "wgsl")]
mod formula;
#[cfg(feature = "wgsl")]
mod outline;
#[cfg(feature = "wgsl")]
mod overrides;
#[cfg(feature = "wgsl")]
mod spirv;
#[cfg(feature = "wgsl")]
mod translate;

use super::{EntryClues, Frontend};
use crate::{
    diagnostics::Problem,
    frontend::{
        job::{Entry, Job},
        scanner::Syntax,
    },
    model::Shader,
};

static SYNTAX: Syntax =
    Syntax { has_preprocessor: false, types_follow_names: true, ..Syntax::C_LIKE };

pub(super) struct Wgsl;

impl Frontend for Wgsl {
    fn name(&self) -> &'static str {
        "WGSL"
    }

    fn extension(&self) -> &'static str {
        "wgsl"
    }

    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn entries(&self, clues: &EntryClues<'_>) -> Result<Vec<Entry>, Problem> {
        Ok(clues.has_marked_functions().then(Entry::default).into_iter().collect())
    }

    #[cfg(feature = "wgsl")]
    fn translate(
        &self,
        job: &Job,
        settings: &crate::config::CompileSettings,
    ) -> Option<Result<super::Translated, Problem>> {
        Some(translate::translate(job, settings))
    }

    fn finish(&self, job: &Job, shader: &mut Shader) {
        shader.wgsl = Some(job.scan.files[0].text.clone());
    }

    fn install_advice(&self) -> String {
        "add `features = [\"wgsl\"]` to shader-bindgen in `[build-dependencies]`".into()
    }
}
