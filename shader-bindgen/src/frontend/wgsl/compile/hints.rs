//! Help for the errors of naga that give none.

use super::imports::{Files, wgsl_files};
use crate::{
    diagnostics::{code, list},
    frontend::{
        job::Job,
        wgsl::{
            flavor::Flavor,
            outline::{Outline, SYNTAX},
        },
    },
};
use std::cmp::Reverse;

const MOST_NAMED: usize = 3;

/// Empty if there is none to give.
pub(super) fn for_message(message: &str, job: &Job, files: &Files<'_>) -> String {
    if message.contains("address space Uniform") && message.contains("array stride") {
        return "an array in a uniform needs elements of 16 bytes: pack them into `vec4`s, or use `var<storage>`".into();
    }
    for_unknown_name(message, job, files)
}

/// Says which file declares a name that naga does not know.
fn for_unknown_name(message: &str, job: &Job, files: &Files<'_>) -> String {
    let leads = ["no definition in scope for identifier: `", "unknown type: `"];
    let first_line = message.lines().next().unwrap_or("");
    let name = leads.iter().find_map(|lead| first_line.split_once(lead)?.1.strip_suffix('`'));
    let Some(name) = name else { return String::new() };

    let mut libraries = Vec::new();
    let mut shaders = Vec::new();
    for path in wgsl_files(&files.top).flatten() {
        let Ok(file) = files.workspace.read(&path, &SYNTAX) else { continue };
        if !file.mentions(name) || job.scan.files.iter().any(|read| read.id() == file.id()) {
            continue;
        }
        // A directive would hide the item after it from the outline.
        let lines = file.text.lines().filter(|line| !line.trim_start().starts_with('#'));
        let text = Vec::from_iter(lines).join("\n");
        let outline = Outline::of(&text);
        if outline.item_named(name).is_some() {
            let label = path.strip_prefix(&files.top).unwrap_or(&path);
            let label = label.to_string_lossy().replace('\\', "/");
            let is_shader = outline.has_stage(0..outline.len());
            if is_shader { &mut shaders } else { &mut libraries }.push(label);
        }
    }
    let mut labels = if libraries.is_empty() { shaders } else { libraries };
    // The likeliest is the one whose path starts most like the shader's.
    labels.sort_by_key(|label| {
        Reverse(label.bytes().zip(job.file.label.bytes()).take_while(|(a, b)| a == b).count())
    });
    let Some(first) = labels.first() else { return String::new() };
    let fix = match files.flavor {
        Flavor::Plain => format!(
            "write `#include {first:?}`, or put that file in front with `.prelude({:?}, \
             [{first:?}])` or `--prelude`",
            job.file.label
        ),
        _ => "import it".into(),
    };
    let named = Vec::from_iter(labels.iter().take(MOST_NAMED).map(|label| code(label)));
    format!("{} is declared in {}: {fix}", code(name), list(&named))
}
