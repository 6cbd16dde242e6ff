//! What a build script prints for cargo.

use crate::Event;
use std::io::{self, Write};

pub(crate) fn tell_cargo(event: Event<'_>) {
    let lines = match event {
        // Cargo reads line by line, so every line gets the prefix.
        Event::Warning(warning) => {
            warning.to_string().lines().map(|line| format!("cargo:warning={line}\n")).collect()
        }
        // A name that cannot stand on one line is watched through its folder.
        Event::ReadsPath(path) => {
            let mut names = path.ancestors().filter_map(|path| path.to_str());
            let name = names.find(|name| !name.contains(['\n', '\r']) && name.trim() == *name);
            format!(
                "cargo:rerun-if-changed={}\n",
                name.filter(|name| !name.is_empty()).unwrap_or(".")
            )
        }
        Event::ReadsVariable(name) => format!("cargo:rerun-if-env-changed={name}\n"),
        Event::Progress { .. } => return,
    };
    let _ = io::stdout().write_all(lines.as_bytes());
}
