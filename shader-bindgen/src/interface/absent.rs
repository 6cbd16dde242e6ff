//! What stands for this module without the `reload` feature.

use crate::{
    config::Settings,
    diagnostics::{Problem, Warning},
    emit::AnyModule,
    frontend::Profile,
    model::plan::{EmbeddedFile, Plan},
};

pub(crate) enum Recorder {}

impl Recorder {
    pub fn start(_: &mut Settings) -> Result<Self, Problem> {
        Err(Problem::in_settings(
            "`reload` needs the feature of that name",
            "add `features = [\"reload\"]` to shader-bindgen in `[build-dependencies]`",
        ))
    }

    pub fn finish(
        self,
        _: Profile,
        _: &Plan<'_>,
        _: &[AnyModule],
        _: &[Warning],
    ) -> Result<EmbeddedFile, Problem> {
        match self {}
    }
}
