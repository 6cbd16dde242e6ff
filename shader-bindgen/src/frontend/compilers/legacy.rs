//! The calls that `compile_text` replaces.

use super::{
    Scratch,
    compile::{Compilation, Request, RunError, Text},
};
use crate::{
    config::Tool,
    diagnostics::Problem,
    frontend::job::{Edit, Job, Target},
};
use std::path::PathBuf;

pub(in crate::frontend) struct Status(Option<Problem>);

impl Status {
    pub fn success(&self) -> bool {
        self.0.is_none()
    }
}

pub(in crate::frontend) struct Finished {
    pub status: Status,
    pub messages: String,
    pub spirv: Vec<u8>,
    pub files: Vec<PathBuf>,
}

pub(in crate::frontend) fn failure(finished: &Finished, _: Tool, _: &Job) -> Problem {
    finished.status.0.clone().unwrap_or(Problem::in_settings("", ""))
}

impl Compilation<'_> {
    pub fn run(
        &self,
        target: Target,
        edits: Vec<Edit>,
        flags: &[String],
        _: &mut Scratch,
    ) -> Result<Finished, Problem> {
        match self.run_request(Request { target, text: Text::Edited(&edits), flags }) {
            Ok(mut done) => {
                if self.compiler.tool == Tool::Dxc && self.has_list() {
                    done.files = self.preprocess(target, &[]).map_err(RunError::into_problem)?.files;
                }
                let (messages, spirv, files) = (done.messages, done.spirv, done.files);
                Ok(Finished { status: Status(None), messages, spirv, files })
            }
            Err(RunError::Rejected(rejection)) => Ok(Finished {
                status: Status(Some(rejection.problem)),
                messages: rejection.messages,
                spirv: Vec::new(),
                files: Vec::new(),
            }),
            Err(RunError::Failed(problem)) => Err(problem),
        }
    }
}

impl super::Toolchain {
    pub fn compilers(
        &self,
        ranks: &[&[Tool]],
    ) -> impl Iterator<Item = Result<std::sync::Arc<super::Compiler>, Problem>> {
        let mut languages = crate::config::Language::ALL.iter();
        let found: Vec<_> = match languages.find(|language| super::tools(**language) == ranks) {
            Some(language) => self.compilers_for(*language).collect(),
            None => self.compiler(ranks[0][0]).transpose().into_iter().collect(),
        };
        found.into_iter()
    }
}
