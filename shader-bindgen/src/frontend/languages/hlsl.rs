//! HLSL, by DXC, or else by glslc or glslang.

use super::{EntryClues, Frontend, flags_where, glsl::glslang_flags};
use crate::{
    config::Tool,
    diagnostics::{Problem, Warning, WarningKind},
    frontend::{
        job::{Entry, Job, Target},
        scanner::Syntax,
    },
};

pub(super) struct Hlsl;

impl Frontend for Hlsl {
    fn name(&self) -> &'static str {
        "HLSL"
    }

    fn extension(&self) -> &'static str {
        "hlsl"
    }

    fn syntax(&self) -> &'static Syntax {
        &Syntax { constants_are_static: true, ..Syntax::C_LIKE }
    }

    fn entries(&self, clues: &EntryClues<'_>) -> Result<Vec<Entry>, Problem> {
        clues.by_function()
    }

    fn tools(&self) -> &'static [&'static [Tool]] {
        &[&[Tool::Dxc], &[Tool::Glslc, Tool::Glslang]]
    }

    /// glslang's HLSL has no ray-tracing, task or mesh shaders.
    fn can_compile(&self, tool: Tool, job: &Job) -> bool {
        tool == Tool::Dxc || !job.entry.needs_spirv_1_4()
    }

    fn flags(&self, tool: Tool, job: &Job, target: Target) -> Vec<String> {
        let function = job.entry.function_or_main();
        if tool == Tool::Dxc {
            return flags_where(&[
                (true, &["-spirv", &format!("-fspv-target-env={}", target.env.keyword())]),
                (true, &["-T", &dxc_profile(job)]),
                (!job.entry.is_ray_tracing(), &["-E", function]),
                (true, &[if target.profile.optimize { "-O3" } else { "-O0" }]),
                (target.profile.debug_info, &["-Zi"]),
            ]);
        }
        let language = flags_where(&[
            (tool == Tool::Glslc, &["-x", "hlsl", &format!("-fentry-point={function}")]),
            (tool == Tool::Glslang, &["-D", "-e", function]),
        ]);
        [language, glslang_flags(tool, &job.entry, target)].concat()
    }

    fn caveat(&self, tool: Tool) -> Option<Warning> {
        let program = tool.keyword();
        let message = format!(
            "dxc was not found, so {program} compiles HLSL; the two pack some blocks differently"
        );
        let problem = Problem::in_settings(message, self.install_advice());
        (tool != Tool::Dxc).then(|| Warning::new(WarningKind::HlslWithoutDxc, problem))
    }
}

fn dxc_profile(job: &Job) -> String {
    let kind = job.entry.stage.map_or("lib", |stage| stage.profile);
    let oldest_model = match kind {
        "as" | "ms" => "6_5",
        "lib" => "6_3",
        _ => "6_0",
    };
    match job.shader_model.as_deref() {
        Some(profile) if !profile.starts_with(char::is_numeric) => profile.into(),
        model => format!("{kind}_{}", model.unwrap_or(oldest_model)),
    }
}
