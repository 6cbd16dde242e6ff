//! spirv-as, for SPIR-V assembly.

use super::driver::{Driver, Refusal};
use crate::frontend::job::{Job, Target};
use std::{ffi::OsString, path::Path};

pub(super) struct SpirvAs;

impl Driver for SpirvAs {
    fn flags(&self, job: &Job, target: Target) -> Vec<String> {
        let env = match stated_version(&job.scan.files[0].text) {
            Some(version) if !target.env_is_fixed => format!("spv{version}"),
            _ => target.env.keyword().into(),
        };
        vec!["--target-env".into(), env]
    }

    fn output_flags(&self, output: &Path, _depfile: &Path) -> Vec<OsString> {
        vec!["-o".into(), output.into()]
    }

    /// spirv-as calls an instruction of a later version unknown, so any error may mean that.
    fn refusal(&self, _errors: &str) -> Refusal {
        Refusal::NeedsNewerSpirv
    }
}

/// The version in the header that `spirv-dis` writes.
fn stated_version(text: &str) -> Option<&str> {
    text.lines().take(4).find_map(|line| line.strip_prefix("; Version: ")).map(str::trim)
}
