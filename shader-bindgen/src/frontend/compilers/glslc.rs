//! glslc, which is glslang behind other flags.

use super::{
    driver::{Driver, Refusal, strings},
    file_lists,
    glslang::{self, Glslang},
    glslang_hlsl,
};
use crate::{
    config::Language,
    frontend::{
        job::{Edit, Job, Target},
        languages::opengl::Version,
    },
};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

pub(super) struct Glslc;

impl Driver for Glslc {
    fn flags(&self, job: &Job, target: Target) -> Vec<String> {
        let mut flags = strings(&["-x", job.language.keyword()]);
        if job.language == Language::Hlsl {
            flags.push(format!("-fentry-point={}", job.entry.function_or_main()));
            // DXC numbers the resources that have no register. glslc would put them all on 0.
            flags.push("-fauto-bind-uniforms".into());
        }
        flags.push(format!("-fshader-stage={}", glslang::stage(job)));
        if target.is_opengl {
            flags.push("--target-env=opengl".into());
            flags.extend(strings(&["-fauto-bind-uniforms", "-fauto-map-locations"]));
            flags.extend(Version::stand_in(&job.scan).map(|version| format!("-std={version}")));
            flags.extend(Version::renames(&job.scan));
        } else {
            flags.push(format!("--target-env={}", target.env.keyword()));
        }
        if target.profile.optimize {
            flags.push("-O".into());
        }
        if target.profile.debug_info {
            flags.push("-g".into());
        }
        flags
    }

    fn output_flags(&self, output: &Path, depfile: &Path) -> Vec<OsString> {
        vec!["-o".into(), output.into(), "-MD".into(), "-MF".into(), depfile.into()]
    }

    fn listed_files(&self, depfile: &str) -> Vec<PathBuf> {
        file_lists::in_unescaped_rule(depfile, Path::is_file)
    }

    fn refusal(&self, errors: &str) -> Refusal {
        Glslang.refusal(errors)
    }

    fn amendments(&self, job: &Job) -> Vec<Edit> {
        match job.language {
            Language::Hlsl => glslang_hlsl::amendments(job),
            _ => Vec::new(),
        }
    }
}
