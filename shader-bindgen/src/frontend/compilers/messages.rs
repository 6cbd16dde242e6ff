//! Turning what a compiler printed into our messages.

use super::{driver::Refusal, tools::stands_in_for_dxc};
use crate::{
    config::{Language, Tool},
    frontend::{job::Job, languages::opengl::Version},
};
use std::path::Path;

const MOST_LINES: usize = 200;
const LONGEST_LINE: usize = 1000;

/// A compiler's output without its tallies, and with the source line under each diagnostic.
pub(super) fn with_source_lines(output: &str, tool: Tool, job: &Job) -> String {
    let is_noise = |line: &str| {
        line.trim().is_empty()
            || line.ends_with(" generated.")
            || line.contains("compilation terminated")
            // We have read that attribute, and told glslang the stage.
            || line.contains("'shader' : unrecognized attribute")
            // We have said that in glslang's own way.
            || line.contains("'image_format' : unrecognized attribute")
            // We have chosen a later version, for OpenGL.
            || line.contains("(version, profile) forced to be")
            || line.contains("deprecated in version") && Version::stand_in(&job.scan).is_some()
            || line.contains("compilation errors.")
            || line.starts_with("SPIR-V is not generated")
            || Path::new(line) == job.file.path
    };
    // After this line glslang lists its own declarations, as for a compute shader without `#version`.
    let said =
        output.lines().take_while(|line| !line.starts_with("INTERNAL ERROR: Unable to parse"));
    let mut lines = Vec::new();
    for line in said.filter(|line| !is_noise(line)).take(MOST_LINES) {
        let line: String = line.chars().take(LONGEST_LINE).collect();
        let line = match (tool, line.strip_prefix("error: ")) {
            (Tool::SpirvAs, Some(rest)) => format!("{}:{rest}", job.file.path.display()),
            _ => line,
        };
        let shows_source_itself = matches!(tool, Tool::Dxc | Tool::Slangc);
        let source = if shows_source_itself { None } else { source_line(&line, job) };
        lines.push(line);
        lines.extend(source);
    }
    lines.join("\n")
}

/// For `path:12: message`, line 12 of that file.
fn source_line(diagnostic: &str, job: &Job) -> Option<String> {
    let diagnostic = diagnostic.trim_start_matches("ERROR: ").trim_start_matches("WARNING: ");
    diagnostic.match_indices(':').find_map(|(colon, _)| {
        let number: usize = diagnostic[colon + 1..].split(':').next()?.parse().ok()?;
        let path = Path::new(&diagnostic[..colon]).canonicalize().ok()?;
        let file = job.scan.files.iter().find(|file| file.state.real_path == path)?;
        Some(format!("{number:>4} | {}", file.text.lines().nth(number.checked_sub(1)?)?))
    })
}

/// The lines that report an error, in lower case. The others may quote the source.
pub(super) fn errors(output: &str) -> String {
    let output = output.to_ascii_lowercase();
    let is_error = |line: &&str| line.contains("error") || line.starts_with("dxc failed");
    output.lines().filter(is_error).collect::<Vec<_>>().join("\n")
}

/// A likely cause of a refusal, which the compiler cannot know.
pub(super) fn advice(tool: Tool, job: &Job, refusal: Refusal) -> String {
    let label = &job.file.label;
    if job.scan.files[0].text.starts_with("version https://git-lfs") {
        return "this is a Git LFS pointer; run `git lfs pull`".into();
    }
    if job.language == Language::Glsl && !job.scan.has_version {
        return format!(
            "it has no `#version`: start it with `#version 450`. If it is HLSL, say so with \
             `.language({label:?}, Language::Hlsl)` or `--language '{label}=hlsl'`"
        );
    }
    let is_too_old = Version::of(&job.scan).is_some_and(Version::predates_spirv)
        && Version::stand_in(&job.scan).is_none();
    match refusal {
        Refusal::NotForVulkan if is_too_old => {
            "only a driver compiles this version. Use `330 core` \
            or `310 es`, or `300 es` without `__VERSION__`"
                .into()
        }
        Refusal::NeedsNewerModel => format!(
            "if it needs another shader model, set `.profile({label:?}, \"6_6\")` or `--profile`"
        ),
        Refusal::NotForVulkan if job.language == Language::Glsl => {
            "these are Vulkan's rules. If it \
            is for OpenGL, write `core` after its version, give all of its resources a binding or \
            none, and set no `target_env`"
                .into()
        }
        Refusal::NotForSpirv => "only a driver compiles that. Use the core profile and \
            `layout(std140)`, or move the structs to a header and name it in `types`"
            .into(),
        Refusal::MissingInclude => {
            "add the folder of the included file with `.include_dir(..)` or `-I`".into()
        }
        Refusal::MissingEntry => format!(
            "if it is only included by other shaders, leave it out with `.exclude({label:?})` or \
             `--exclude`"
        ),
        Refusal::UnlinkedExtern => "`export` it from a file that starts with `module NAME;`, and \
            `import NAME;` in the shader. If only imported modules declare it, \
            `.tool_flag(Tool::Slangc, PATH)` or `--tool-flag slangc=PATH` links that file too"
            .into(),
        _ if stands_in_for_dxc(tool, job) => {
            format!(
                "it knows less of HLSL than DXC, which was not found: {}",
                Tool::Dxc.install_advice()
            )
        }
        _ => String::new(),
    }
}
