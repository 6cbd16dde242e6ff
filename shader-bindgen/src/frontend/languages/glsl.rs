//! GLSL, by glslc or glslang.

use super::{EntryClues, Frontend, flags_where};
use crate::{
    config::Tool,
    diagnostics::Problem,
    frontend::{
        job::{Entry, Job, Target},
        scanner::Syntax,
    },
};

pub(super) struct Glsl;

impl Frontend for Glsl {
    fn name(&self) -> &'static str {
        "GLSL"
    }

    fn extension(&self) -> &'static str {
        "glsl"
    }

    fn syntax(&self) -> &'static Syntax {
        &Syntax { never_defined: &["__cplusplus"], ..Syntax::C_LIKE }
    }

    fn entries(&self, clues: &EntryClues<'_>) -> Result<Vec<Entry>, Problem> {
        Ok(clues.stage.iter().map(|&stage| Entry { stage: Some(stage), function: None }).collect())
    }

    fn tools(&self) -> &'static [&'static [Tool]] {
        &[&[Tool::Glslc, Tool::Glslang]]
    }

    fn flags(&self, tool: Tool, job: &Job, target: Target) -> Vec<String> {
        let language = flags_where(&[(tool == Tool::Glslc, &["-x", "glsl"])]);
        [language, glslang_flags(tool, &job.entry, target)].concat()
    }

    /// glslc enables `#include` by itself, and a source should work under both.
    fn amended_source(&self, tool: Tool, job: &Job) -> Option<String> {
        const EXTENSION: &str = "GL_GOOGLE_include_directive";
        let text = &job.scan.files[0].text;
        if tool != Tool::Glslang || job.scan.files.len() == 1 || text.contains(EXTENSION) {
            return None;
        }
        let mut lines: Vec<_> = text.lines().collect();
        let version = lines.iter().position(|line| line.trim_start().starts_with("#version"))?;
        let enable = format!("#extension {EXTENSION} : enable\n#line {}", version + 2);
        lines.insert(version + 1, &enable);
        Some(lines.join("\n") + "\n")
    }

    fn advice(&self, job: &Job, _messages: &str) -> Option<String> {
        let label = &job.file.label;
        (!job.scan.has_version).then(|| {
            format!(
                "it has no `#version`. If it is HLSL, say so with `.language({label:?}, \
                 Language::Hlsl)` or `--language '{label}=hlsl'`"
            )
        })
    }
}

/// What glslc and glslang take for either of their languages.
pub(super) fn glslang_flags(tool: Tool, entry: &Entry, target: Target) -> Vec<String> {
    let (stage, env) = (entry.stage.map_or("", |stage| stage.suffix), target.env.keyword());
    let is_glslc = tool == Tool::Glslc;
    flags_where(&[
        (is_glslc, &[&format!("-fshader-stage={stage}"), &format!("--target-env={env}")]),
        (!is_glslc, &["-V", "--quiet", "-S", stage, "--target-env", env]),
        (target.profile.optimize, &[if is_glslc { "-O" } else { "-Os" }]),
        (target.profile.debug_info, &["-g"]),
    ])
}
