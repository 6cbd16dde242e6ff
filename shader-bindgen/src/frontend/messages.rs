//! Reading what compilers print: diagnostics and dependency lists.

use super::jobs::Job;
use crate::{
    Language, Tool,
    collections::{IntoVec, PushAll},
};
use std::path::{Path, PathBuf};

const MOST_LINES: usize = 200;

/// A compiler's output without its tallies, and with the source line under each diagnostic.
pub(super) fn with_source_lines(output: &str, tool: Tool, job: &Job) -> String {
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
    for line in output.lines().filter(|line| !is_noise(line)).take(MOST_LINES) {
        let line: String = line.chars().take(1000).collect();
        let line = match (tool, line.strip_prefix("error: ")) {
            (Tool::SpirvAs, Some(rest)) => format!("{}:{rest}", job.file.path.display()),
            _ => line,
        };
        // DXC and Slang show the source themselves.
        let shown =
            (!matches!(tool, Tool::Dxc | Tool::Slangc)).then(|| source_line(&line, job)).flatten();
        lines.push(line);
        lines.push_all(shown);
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

pub(super) fn asks_for_newer_spirv(message: &str) -> bool {
    let message = message.to_ascii_lowercase();
    ["spir-v 1.", "spir-v version", "spirv1.", "vulkan 1.", "targeted spir-v"]
        .iter()
        .any(|hint| message.contains(hint))
}

/// A likely cause of a failed compilation that the compiler cannot know.
pub(super) fn advice(job: &Job, output: &str) -> String {
    let label = &job.file.label;
    if job.scan.files[0].text.starts_with("version https://git-lfs") {
        "this is a Git LFS pointer; run `git lfs pull`".into()
    } else if job.language == Language::Glsl && !job.scan.has_version {
        format!(
            "it has no `#version`. If it is HLSL, say so with `.language({label:?}, \
             Language::Hlsl)` or `--language '{label}=hlsl'`"
        )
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

/// The files in a Makefile rule. Compilers differ on escaping spaces, so the disk decides.
pub(super) fn dependencies(rule: &str) -> Vec<PathBuf> {
    let Some((_, list)) = rule.split_once(": ") else { return Vec::new() };
    let list = list
        .replace("\\\r\n", " ")
        .replace("\\\n", " ")
        .replace("\\ ", " ")
        .replace("\\:", ":")
        .replace("\\#", "#")
        .replace("$$", "$");
    let words = list.trim().split(' ').into_vec();
    let (mut files, mut start) = (Vec::new(), 0);
    while start < words.len() {
        let mut candidates = (start + 1..=words.len().min(start + 16))
            .map(|end| (end, PathBuf::from(words[start..end].join(" "))));
        let found = candidates.find(|(_, path)| path.is_file());
        start = found.as_ref().map_or(start + 1, |(end, _)| *end);
        files.push_all(found.map(|(_, path)| path));
    }
    files
}
