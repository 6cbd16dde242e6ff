//! Slang, by slangc.

use super::{EntryClues, Frontend, TypePhrases, flags_where, hlsl::Hlsl, semantics, type_phrases};
use crate::{
    config::Tool,
    diagnostics::Problem,
    frontend::{
        ask::unused::{Keeping, KeepingInputs},
        job::{Entry, Job, PROBE_ENTRY, ProbeSetup, Target},
        scan::{Imports, SourceFile, Syntax},
    },
    model::{Declared, Dialect, MatrixTerms, ResourceHints, Shader},
};
use spirv_reflect_core::{Scalar, Stage};

pub(super) struct Slang;

impl Frontend for Slang {
    fn name(&self) -> &'static str {
        "Slang"
    }

    fn extension(&self) -> &'static str {
        "slang"
    }

    fn syntax(&self) -> &'static Syntax {
        const IMPORTS: Imports = Imports {
            keywords: &["import", "__import", "__include"],
            stems,
            source_extension: "slang",
            binary_extension: "slang-module",
        };
        &Syntax {
            constants_are_static: true,
            has_registers: true,
            imports: Some(IMPORTS),
            ..Syntax::C_LIKE
        }
    }

    fn entries(&self, clues: &EntryClues<'_>) -> Result<Vec<Entry>, Problem> {
        let is_chosen = clues.chosen_function.is_some() || !clues.listed.is_empty();
        if let Some(entries) = clues.beside_generics() {
            return entries;
        }
        if clues.has_marked_functions() && !is_chosen {
            return Ok(vec![Entry::default()]);
        }
        clues.by_function()
    }

    fn tools(&self) -> &'static [&'static [Tool]] {
        &[&[Tool::Slangc]]
    }

    fn type_phrases(&self) -> Option<&'static TypePhrases> {
        Some(&type_phrases::SLANG)
    }

    fn finish(&self, job: &Job, shader: &mut Shader) {
        shader.declarations.semantics = semantics::find(&job.scan, &shader.module);
    }

    fn keeping(&self, _tool: Tool) -> Option<Keeping> {
        Some(Keeping {
            resources: &[(Tool::Slangc, &["-preserve-params"])],
            drops_push_constants: None,
            inputs: KeepingInputs::Echo,
        })
    }

    fn probe(&self, _tool: Tool, job: &Job, target: Target) -> Option<ProbeSetup> {
        let mut setup = ProbeSetup::new(job, target);
        (setup.job.entry, setup.job.shader_model) = (Entry::probe(Stage::Compute), None);
        setup.entry_head =
            format!("[shader(\"compute\")] [numthreads(1, 1, 1)] void {PROBE_ENTRY}()");
        setup.export = export;
        Some(setup)
    }
}

/// All of a module is public until it declares itself or gives anything a visibility.
fn export(files: &[&SourceFile]) -> &'static str {
    let words: Vec<_> = files.iter().flat_map(|file| file.tokens()).map(|(word, _)| word).collect();
    let is_explicit = |pair: &[&str]| {
        matches!(pair[0], "module" | "public" | "internal" | "private")
            && pair[1].starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '"')
    };
    if words.windows(2).any(is_explicit) { "public" } else { "" }
}

/// `import a.b_c` finds `a/b_c` or else `a/b-c`.
fn stems(name: &str) -> Vec<String> {
    let stem = match name.strip_prefix('"') {
        Some(quoted) => quoted.trim_end_matches('"').trim_end_matches(".slang").into(),
        None => name.replace('.', "/"),
    };
    let mut stems = vec![stem.clone(), stem.replace('_', "-")];
    stems.dedup();
    stems
}

/// HLSL's words, and names of its own making.
impl Dialect for Slang {
    fn scalar(&self, scalar: Scalar) -> String {
        Hlsl.scalar(scalar)
    }

    fn vector(&self, scalar: Scalar, lanes: u32) -> String {
        Hlsl.vector(scalar, lanes)
    }

    fn matrix(&self, scalar: Scalar, rows: u32, columns: u32) -> String {
        Hlsl.matrix(scalar, rows, columns)
    }

    fn matrix_terms(&self) -> MatrixTerms {
        MatrixTerms::Swapped
    }

    fn struct_name<'n>(&self, compiled: &'n str) -> &'n str {
        let layouts = ["_std140", "_std430", "_natural", "_default", "_scalar", "_c"];
        let name =
            layouts.iter().find_map(|layout| compiled.strip_suffix(layout)).unwrap_or(compiled);
        if name.starts_with("cbuffer_") && name.ends_with("_t") {
            return "";
        }
        name.trim_start_matches("SLANG_ParameterGroup_")
    }

    fn resource_name<'n>(&self, compiled: &'n str) -> &'n str {
        compiled.strip_suffix(".elements").unwrap_or(compiled)
    }

    fn block_type<'d>(&self, variable: &'d Declared) -> Option<&'d str> {
        Hlsl.block_type(variable)
    }

    fn resource_hints(&self, variable: &Declared) -> ResourceHints {
        Hlsl.resource_hints(variable)
    }

    fn has_registers(&self) -> bool {
        true
    }
}
