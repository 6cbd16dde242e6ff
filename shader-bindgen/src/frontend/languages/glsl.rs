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
