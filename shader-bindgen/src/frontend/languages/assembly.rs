//! SPIR-V assembly, by spirv-as.

use super::{EntryClues, Frontend, glsl::Glsl};
use crate::{
    config::Tool,
    diagnostics::Problem,
    frontend::{
        job::{Entry, Job, Target},
        scan::Syntax,
    },
    model::{Dialect, MatrixTerms},
};
use spirv_reflect_core::Scalar;

pub(super) struct Assembly;

impl Frontend for Assembly {
    fn name(&self) -> &'static str {
        "SPIR-V assembly"
    }

    fn extension(&self) -> &'static str {
        "spvasm"
    }

    fn syntax(&self) -> &'static Syntax {
        &Syntax { is_scanned: false, has_preprocessor: false, ..Syntax::C_LIKE }
    }

    fn entries(&self, _clues: &EntryClues<'_>) -> Result<Vec<Entry>, Problem> {
        Ok(vec![Entry::default()])
    }

    fn tools(&self) -> &'static [&'static [Tool]] {
        &[&[Tool::SpirvAs]]
    }

    fn flags(&self, _tool: Tool, job: &Job, target: Target) -> Vec<String> {
        let env = match stated_version(&job.scan.files[0].text) {
            Some(version) if !target.env_is_fixed => format!("spv{version}"),
            _ => target.env.keyword().into(),
        };
        vec!["--target-env".into(), env]
    }

    /// spirv-as calls an instruction of a later version unknown.
    fn retry(&self, _tool: Tool, _job: &Job, target: Target, _messages: &str) -> Option<Target> {
        target.newer()
    }
}

/// The version in the header that `spirv-dis` writes.
fn stated_version(text: &str) -> Option<&str> {
    text.lines().take(4).find_map(|line| line.strip_prefix("; Version: ")).map(str::trim)
}

/// Also that of a module that has lost its language, as after `glslc -O`. It may have been HLSL.
impl Dialect for Assembly {
    fn vector(&self, scalar: Scalar, lanes: u32) -> String {
        Glsl.vector(scalar, lanes)
    }

    fn matrix(&self, scalar: Scalar, rows: u32, columns: u32) -> String {
        Glsl.matrix(scalar, rows, columns)
    }

    fn matrix_terms(&self) -> MatrixTerms {
        MatrixTerms::Unknown
    }
}
