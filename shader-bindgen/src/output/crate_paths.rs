//! Crates that the user's has under other paths, or does not have.

use crate::{
    config::Settings,
    diagnostics::{Event, Listener},
    model::types::PLAIN_DATA,
};
use std::{collections::BTreeMap, env, fs, path::Path};

/// The printed text with each path such as `::glam` replaced, except in comments and strings.
pub(crate) fn move_crates(rust: String, paths: &BTreeMap<String, String>) -> String {
    if paths.is_empty() {
        return rust;
    }
    rust.split_inclusive('\n').map(|line| moved_in_line(line, paths)).collect()
}

fn moved_in_line(line: &str, paths: &BTreeMap<String, String>) -> String {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut out = String::new();
    let mut copied = 0;
    let mut is_in_string = false;
    let mut chars = line.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            '"' => is_in_string = !is_in_string,
            '\\' => drop(chars.next()),
            _ if is_in_string => {}
            '/' if line[at..].starts_with("//") => break,
            ':' if !line[..at].ends_with(|c| is_in_name(c) || c == '>') => {
                let Some(rest) = line[at..].strip_prefix("::") else { continue };
                let name = rest.split(|c| !is_in_name(c)).next().unwrap_or_default();
                if let Some(path) = paths.get(name) {
                    out.extend([&line[copied..at], path]);
                    copied = at + "::".len() + name.len();
                }
            }
            _ => {}
        }
    }
    out + &line[copied..]
}

/// Bevy does not export bytemuck. So a build script's output does without it, unless the crate
/// depends on it or a setting needs it.
pub(crate) fn spare_bytemuck(settings: &mut Settings, listener: &Listener) {
    let apis = settings.chosen_apis();
    let Settings { code, engine, output, .. } = settings;
    let has_foreign_types = !code.mapped_structs.is_empty() || !code.mapped_fields.is_empty();
    let is_shared = engine.support.is_some() || engine.full_support;
    let needs_it =
        has_foreign_types || is_shared || code.derive_pod || code.half || apis.ash || apis.wgpu;
    if !engine.bevy || needs_it || output.path.is_some() {
        return;
    }
    let Some(folder) = env::var_os("CARGO_MANIFEST_DIR") else { return };
    let manifest = Path::new(&folder).join("Cargo.toml");
    listener.tell(Event::ReadsPath(&manifest));
    if fs::read_to_string(manifest).is_ok_and(|text| !lists_bytemuck(&text)) {
        code.crate_paths.entry("bytemuck".into()).or_insert(PLAIN_DATA.into());
    }
}

/// A parser of TOML would cost every user's build more than this one answer is worth, and rustc
/// reports a wrong one.
fn lists_bytemuck(manifest: &str) -> bool {
    let mut table = "";
    manifest.lines().any(|line| {
        let line = line.split('#').next().unwrap_or_default().trim();
        let key = match line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(header) => {
                table = header;
                ""
            }
            None => line.split('=').next().unwrap_or_default(),
        };
        let path = table.split('.').chain(key.split('.'));
        let path: Vec<_> = path.map(|part| part.trim().trim_matches(['"', '\''])).collect();
        path[0] != "workspace" && path.windows(2).any(|pair| pair == ["dependencies", "bytemuck"])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_from_the_root_move() {
        let paths = BTreeMap::from([("glam".into(), "::engine::glam".into())]);
        let kept = r#"super::glam::A, ::glamour::B, <T>::glam, "\" ::glam", // é ::glam"#;
        let moved = move_crates(format!("a: ::glam::Vec3, [::glam::Vec2; 2], {kept}\n"), &paths);
        assert_eq!(moved, format!("a: ::engine::glam::Vec3, [::engine::glam::Vec2; 2], {kept}\n"));
    }

    #[test]
    fn bytemuck_counts_only_where_the_crate_can_name_it() {
        let listed = [
            "[dependencies]\r\nbytemuck = \"1\"\r\n",
            "[dependencies] # Ours.\nbytemuck.workspace = true",
            "[dependencies.bytemuck]\nversion = \"1\"",
            "[target.'cfg(unix)'.dependencies]\n\"bytemuck\" = { version = \"1\" }",
        ];
        assert!(listed.into_iter().all(lists_bytemuck));
        let absent = [
            "[dev-dependencies]\nbytemuck = \"1\"",
            "[workspace.dependencies]\nbytemuck = \"1\"",
            "[dependencies]\nglam = { features = [\"bytemuck\"] }\n# bytemuck = \"1\"",
        ];
        assert!(!absent.into_iter().any(lists_bytemuck));
    }
}
