//! glslang, for GLSL and for HLSL where there is no DXC.

use super::{
    driver::{Driver, NEWER_SPIRV_PHRASES, Refusal, followed_by, strings},
    file_lists, glslang_hlsl,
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

pub(super) struct Glslang;

impl Driver for Glslang {
    fn flags(&self, job: &Job, target: Target) -> Vec<String> {
        let mut flags = Vec::new();
        if job.language == Language::Hlsl {
            // DXC numbers the resources that have no register. glslang would put them all on 0.
            flags = strings(&["-D", "-e", job.entry.function_or_main(), "--auto-map-bindings"]);
        }
        if target.is_opengl {
            flags.extend(strings(&["-G", "--quiet", "-S", stage(job), "--amb", "--aml"]));
            if let Some(version) = Version::stand_in(&job.scan) {
                flags.extend(strings(&["--glsl-version", version]));
            }
            flags.extend(Version::renames(&job.scan));
        } else {
            let env = target.env.keyword();
            flags.extend(strings(&["-V", "--quiet", "-S", stage(job), "--target-env", env]));
        }
        if target.profile.optimize {
            flags.push("-Os".into());
        }
        if target.profile.debug_info {
            flags.push("-g".into());
        }
        flags
    }

    fn output_flags(&self, output: &Path, depfile: &Path) -> Vec<OsString> {
        vec!["-o".into(), output.into(), "--depfile".into(), depfile.into()]
    }

    /// glslang refuses `-E` beside any flag that asks for SPIR-V, so the macro of `-V` is set by hand.
    fn preprocess_flags(
        &self,
        flags: Vec<String>,
        _output: &Path,
        _version: &str,
    ) -> Vec<OsString> {
        let is_for_vulkan = flags.iter().any(|flag| flag == "-V");
        let mut kept = Vec::from_iter(is_for_vulkan.then(|| "-DVULKAN=100".into()));
        let mut flags = flags.into_iter();
        while let Some(flag) = flags.next() {
            match flag.trim_end_matches(char::is_numeric) {
                "--target-env" | "--client" => drop(flags.next()),
                "-V" | "-G" | "-H" | "-l" => {}
                _ => kept.push(flag),
            }
        }
        followed_by(kept, vec!["-E".into()])
    }

    fn listed_files(&self, depfile: &str) -> Vec<PathBuf> {
        file_lists::in_escaped_rule(depfile)
    }

    fn refusal(&self, errors: &str) -> Refusal {
        let phrases: &[(Refusal, &[&str])] = &[
            (Refusal::UnknownTarget, &["--target-env"]),
            (Refusal::NeedsNewerSpirv, NEWER_SPIRV_PHRASES),
            (Refusal::MissingInclude, &["'#include'"]),
            (Refusal::NotForSpirv, &["compatibility profile", "'shared' : not", "'packed' : not"]),
            (Refusal::NotForVulkan, &["spir-v require version", "when using glsl for vulkan"]),
            (Refusal::NotForVulkan, &["layout(binding=x)", "requires location"]),
            (Refusal::NotForVulkan, &["'gl_vertexid'", "'gl_instanceid'", "'gl_fragcolor'"]),
            (Refusal::MissingEntry, &["missing entry point"]),
        ];
        Refusal::by_phrase(errors, phrases)
    }

    fn amendments(&self, job: &Job) -> Vec<Edit> {
        match job.language {
            Language::Hlsl => glslang_hlsl::amendments(job),
            _ => enable_includes(job).into_iter().collect(),
        }
    }
}

/// Any stage will do for a source that is only preprocessed.
pub(super) fn stage(job: &Job) -> &'static str {
    job.entry.stage.map_or("vert", |stage| stage.suffix)
}

/// glslc enables `#include` by itself, and a source should work under both compilers.
fn enable_includes(job: &Job) -> Option<Edit> {
    const EXTENSION: &str = "GL_GOOGLE_include_directive";
    let source = &job.scan.files[0];
    if job.scan.files.len() == 1 || source.mentions(EXTENSION) {
        return None;
    }
    // An empty token ends the directive.
    let mut from_version = source.tokens().skip_while(|(word, _)| *word != "version");
    let (_, end) = from_version.find(|(word, _)| word.is_empty())?;
    let next_line = source.text[..end.start].lines().count() + 1;
    let text = format!("\n#extension {EXTENSION} : enable\n#line {next_line}");
    Some(Edit::insert(source, end.start, text))
}
