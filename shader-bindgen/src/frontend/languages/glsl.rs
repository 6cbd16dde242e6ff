//! GLSL, by glslc or glslang.

use super::{EntryClues, Frontend, TypePhrases, flags_where, type_phrases};
use crate::{
    config::Tool,
    diagnostics::Problem,
    frontend::{
        job::{Edit, Entry, Job, ProbeSetup, Target},
        scan::Syntax,
    },
    model::Dialect,
};
use spirv_reflect_core::Scalar;

pub(super) struct Glsl;

impl Frontend for Glsl {
    fn name(&self) -> &'static str {
        "GLSL"
    }

    fn extension(&self) -> &'static str {
        "glsl"
    }

    fn syntax(&self) -> &'static Syntax {
        &Syntax::C_LIKE
    }

    fn entries(&self, clues: &EntryClues<'_>) -> Result<Vec<Entry>, Problem> {
        Ok(clues
            .stage
            .iter()
            .map(|&stage| Entry { stage: Some(stage), ..Entry::default() })
            .collect())
    }

    fn tools(&self) -> &'static [&'static [Tool]] {
        &[&[Tool::Glslc, Tool::Glslang]]
    }

    fn flags(&self, tool: Tool, job: &Job, target: Target) -> Vec<String> {
        let language = flags_where(&[(tool == Tool::Glslc, &["-x", "glsl"])]);
        [language, glslang_flags(tool, &job.entry, target)].concat()
    }

    /// glslc enables `#include` by itself, and a source should work under both.
    fn amendments(&self, tool: Tool, job: &Job) -> Vec<Edit> {
        const EXTENSION: &str = "GL_GOOGLE_include_directive";
        let source = &job.scan.files[0];
        if tool != Tool::Glslang || job.scan.files.len() == 1 || source.mentions(EXTENSION) {
            return Vec::new();
        }
        // An empty token ends the directive.
        let mut after_version = source.tokens().skip_while(|(word, _)| *word != "version");
        let edit = after_version.find(|(word, _)| word.is_empty()).map(|(_, end)| {
            let next_line = source.text[..end.start].lines().count() + 1;
            Edit::insert(
                source,
                end.start,
                format!("\n#extension {EXTENSION} : enable\n#line {next_line}"),
            )
        });
        edit.into_iter().collect()
    }

    fn type_phrases(&self) -> Option<&'static TypePhrases> {
        Some(&type_phrases::GLSL)
    }

    fn probe(&self, tool: Tool, job: &Job, target: Target) -> Option<ProbeSetup> {
        // `-C` has glslang report every error, as glslc does.
        let flags = flags_where(&[
            (true, &["-Dmain=shader_bindgen_main"]),
            (tool == Tool::Glslang, &["-C"]),
        ]);
        let entry_head = "#undef main\n#extension GL_EXT_debug_printf : enable\nvoid main()".into();
        Some(ProbeSetup {
            flags,
            entry_head,
            print: "debugPrintfEXT",
            ..ProbeSetup::new(job, target)
        })
    }

    fn advice(&self, job: &Job, _messages: &str) -> Option<String> {
        let label = &job.file.label;
        (!job.scan.has_version).then(|| {
            format!(
                "it has no `#version`: start it with `#version 450`. If it is HLSL, say so with \
                 `.language({label:?}, Language::Hlsl)` or `--language '{label}=hlsl'`"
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

impl Dialect for Glsl {
    fn vector(&self, scalar: Scalar, lanes: u32) -> String {
        format!("{}vec{lanes}", scalar.glsl_prefix())
    }

    fn matrix(&self, scalar: Scalar, rows: u32, columns: u32) -> String {
        let prefix = scalar.glsl_prefix();
        if rows == columns {
            format!("{prefix}mat{columns}")
        } else {
            format!("{prefix}mat{columns}x{rows}")
        }
    }
}
