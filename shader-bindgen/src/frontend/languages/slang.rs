//! Slang, by slangc.

use super::{EntryClues, Frontend, flags_where};
use crate::{
    config::Tool,
    diagnostics::Problem,
    frontend::{
        job::{Entry, Job, Target},
        scanner::Syntax,
    },
};

pub(super) struct Slang;

impl Frontend for Slang {
    fn name(&self) -> &'static str {
        "Slang"
    }

    fn extension(&self) -> &'static str {
        "slang"
    }

    fn syntax(&self) -> &'static Syntax {
        &Syntax { constants_are_static: true, has_imports: true, ..Syntax::C_LIKE }
    }

    fn entries(&self, clues: &EntryClues<'_>) -> Result<Vec<Entry>, Problem> {
        let is_chosen = clues.chosen_function.is_some() || !clues.listed.is_empty();
        if clues.has_marked_functions() && !is_chosen {
            return Ok(vec![Entry::default()]);
        }
        clues.by_function()
    }

    fn tools(&self) -> &'static [&'static [Tool]] {
        &[&[Tool::Slangc]]
    }

    fn flags(&self, _tool: Tool, job: &Job, target: Target) -> Vec<String> {
        let (profile, stage) = (profile(job, target), job.entry.stage.map_or("", |s| s.attribute));
        flags_where(&[
            (true, &["-target", "spirv", "-fvk-use-entrypoint-name"]),
            (true, &[if target.profile.optimize { "-O2" } else { "-O0" }]),
            (!profile.is_empty(), &["-profile", &profile]),
            (!stage.is_empty(), &["-entry", job.entry.function_or_main(), "-stage", stage]),
            (target.profile.debug_info, &["-g1"]),
            (true, &["-lang", "slang"]),
        ])
    }

    /// slangc chooses its version itself.
    fn retry(&self, _tool: Tool, _target: Target, _messages: &str) -> Option<Target> {
        None
    }
}

/// The shader model and the version of SPIR-V, as far as the user chose them.
fn profile(job: &Job, target: Target) -> String {
    let model = job.shader_model.as_ref().map(|model| {
        format!("{}{model}", if model.starts_with(char::is_numeric) { "sm_" } else { "" })
    });
    let minor = target.env.spirv_minor_version();
    let version = target.env_is_fixed.then(|| format!("spirv_1_{minor}"));
    model.into_iter().chain(version).collect::<Vec<_>>().join("+")
}
