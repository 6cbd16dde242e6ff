//! The trait that `Language`'s own methods replace.
#![allow(dead_code)]

use super::EntryClues;
pub(in crate::frontend) use crate::frontend::wgsl::{Translated, Translation};
use crate::{
    config::Language,
    diagnostics::Problem,
    frontend::{
        job::{Entry, Job},
        scan::Syntax,
        wgsl,
        workspace::Workspace,
    },
    model::Shader,
};

pub(in crate::frontend) trait Frontend {
    fn name(&self) -> &'static str;
    fn extension(&self) -> &'static str;
    fn optional_extension(&self) -> Option<&'static str>;
    fn syntax(&self) -> &'static Syntax;
    fn entries(&self, clues: &EntryClues<'_>) -> Result<Vec<Entry>, Problem>;
    fn translate(&self, job: &Job, workspace: &Workspace<'_>) -> Option<Translation>;
    fn finish(&self, job: &Job, shader: &mut Shader);
    fn missing_compiler(&self, job: &Job) -> Option<(&'static str, String)>;
}

impl Language {
    pub(in crate::frontend) fn frontend(self) -> Self {
        self
    }
    pub(in crate::frontend) fn translate(
        self,
        job: &Job,
        workspace: &Workspace<'_>,
    ) -> Option<Translation> {
        wgsl::translate(job, workspace)
    }
    pub(in crate::frontend) fn finish(self, job: &Job, shader: &mut Shader) {
        wgsl::finish(job, shader);
    }
    pub(in crate::frontend) fn missing_compiler(self, job: &Job) -> Option<(&'static str, String)> {
        wgsl::missing_compiler(job)
    }
}
