//! Reading what compilers print.

use super::Finished;
use crate::{config::Tool, diagnostics::Problem, frontend::job::Job};
use std::path::Path;

const MOST_LINES: usize = 200;

/// A compiler's output without its tallies, and with the source line under each diagnostic.
pub(in crate::frontend) fn with_source_lines(output: &str, tool: Tool, job: &Job) -> String {
    let is_noise = |line: &str| {
        line.trim().is_empty()
            || line.ends_with(" generated.")
            || line.contains("compilation terminated")
            // We have read that attribute, and told glslang the stage.
            || line.contains("'shader' : unrecognized attribute")
            || line.contains("compilation errors.")
            || line.starts_with("SPIR-V is not generated")
            || Path::new(line) == job.file.path
    };
    let mut lines = Vec::new();
    // After this line glslang lists its own declarations, as for a compute shader without `#version`.
    let said =
        output.lines().take_while(|line| !line.starts_with("INTERNAL ERROR: Unable to parse"));
    for line in said.filter(|line| !is_noise(line)).take(MOST_LINES) {
        let line: String = line.chars().take(1000).collect();
        let line = match (tool, line.strip_prefix("error: ")) {
            (Tool::SpirvAs, Some(rest)) => format!("{}:{rest}", job.file.path.display()),
            _ => line,
        };
        // DXC and Slang show the source themselves.
        let shown =
            (!matches!(tool, Tool::Dxc | Tool::Slangc)).then(|| source_line(&line, job)).flatten();
        lines.push(line);
        lines.extend(shown);
    }
    lines.join("\n")
}

/// For `path:12: message`, line 12 of that file.
fn source_line(diagnostic: &str, job: &Job) -> Option<String> {
    let diagnostic = diagnostic.trim_start_matches("ERROR: ").trim_start_matches("WARNING: ");
    diagnostic.match_indices(':').find_map(|(colon, _)| {
        let number: usize = diagnostic[colon + 1..].split(':').next()?.parse().ok()?;
        let path = Path::new(&diagnostic[..colon]).canonicalize().ok()?;
        let file = job
            .scan
            .files
            .iter()
            .find(|file| file.path.canonicalize().is_ok_and(|own| own == path))?;
        Some(format!("{number:>4} | {}", file.text.lines().nth(number.checked_sub(1)?)?))
    })
}

/// As the DXC of the Windows SDK says.
pub(in crate::frontend) fn lacks_spirv(message: &str) -> bool {
    message.contains("SPIR-V CodeGen not available")
}

/// The compiler is older than the version or the shader model that it was asked for.
pub(in crate::frontend) fn rejects_target(message: &str) -> bool {
    let message = message.to_ascii_lowercase();
    ["unknown shader module", "invalid profile", "target environment"]
        .iter()
        .any(|hint| message.contains(hint))
}

pub(in crate::frontend) fn failure(finished: &Finished, tool: Tool, job: &Job) -> Problem {
    let said = with_source_lines(&finished.messages, tool, job);
    let how = match finished.status.code() {
        Some(1) => String::new(),
        _ => format!(" ({})", finished.status),
    };
    Problem::new(
        &job.file.path,
        format!("{} failed{how}\n{said}", tool.keyword()),
        advice(job, &said),
    )
}

/// A likely cause of a failed compilation that the compiler cannot know.
fn advice(job: &Job, output: &str) -> String {
    let label = &job.file.label;
    if job.scan.files[0].text.starts_with("version https://git-lfs") {
        "this is a Git LFS pointer; run `git lfs pull`".into()
    } else if let Some(advice) = job.language.frontend().advice(job, output) {
        advice
    } else if output.contains("'#include'") || output.contains("file not found") {
        "add the folder of the included file with `.include_dir(..)` or `-I`".into()
    } else if output.contains("Missing entry point") {
        format!(
            "if it is only included by other shaders, leave it out with `.exclude({label:?})` or \
             `--exclude`"
        )
    } else {
        String::new()
    }
}
