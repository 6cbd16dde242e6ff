//! slangc, for Slang.

use super::{
    driver::{Driver, Refusal, strings},
    file_lists,
};
use crate::frontend::job::{Job, Target};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

pub(super) struct Slangc;

impl Driver for Slangc {
    fn flags(&self, job: &Job, target: Target) -> Vec<String> {
        let level = if target.profile.optimize { "-O2" } else { "-O0" };
        let mut flags = strings(&["-target", "spirv", "-fvk-use-entrypoint-name", level]);
        let profile = profile(job, target);
        if !profile.is_empty() {
            flags.extend(["-profile".into(), profile]);
        }
        // A bare version lacks what it does not name, and slangc warns as it adds that.
        if target.env_is_fixed && job.shader_model.is_none() {
            flags.extend(strings(&["-warnings-disable", "41012"]));
        }
        // These warn of registers that may collide. We move them apart, or refuse them.
        flags.extend(strings(&["-warnings-disable", "39001,39029"]));
        if let Some(stage) = job.entry.stage {
            let function = job.entry.function_or_main();
            flags.extend(strings(&["-entry", function, "-stage", stage.attribute]));
        }
        if target.profile.debug_info {
            flags.push("-g1".into());
        }
        flags.extend(strings(&["-lang", "slang"]));
        flags
    }

    fn output_flags(&self, output: &Path, depfile: &Path) -> Vec<OsString> {
        vec!["-o".into(), output.into(), "-depfile".into(), depfile.into()]
    }

    fn listed_files(&self, depfile: &str) -> Vec<PathBuf> {
        file_lists::in_escaped_rule(depfile)
    }

    /// slangc chooses its version of SPIR-V itself, so it never asks for a later one.
    fn refusal(&self, errors: &str) -> Refusal {
        let phrases: &[(Refusal, &[&str])] = &[
            (Refusal::MissingInclude, &["file not found"]),
            (Refusal::UnlinkedExtern, &["unresolved external symbol"]),
        ];
        Refusal::by_phrase(errors, phrases)
    }
}

/// The shader model and the version of SPIR-V, as far as the user chose them.
fn profile(job: &Job, target: Target) -> String {
    let mut parts = Vec::new();
    if let Some(model) = &job.shader_model {
        let prefix = if model.starts_with(char::is_numeric) { "sm_" } else { "" };
        parts.push(format!("{prefix}{model}"));
    }
    if target.env_is_fixed {
        parts.push(format!("spirv_1_{}", target.env.spirv_minor_version()));
    }
    parts.join("+")
}
