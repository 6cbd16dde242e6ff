//! Spelling a path so that a compiler can open it.

use crate::config::Tool;
use std::{
    env,
    path::{Component, Path, PathBuf},
};

/// On Windows, DXC opens no path that is longer than 259 characters. This leaves some room for
/// the `..` in an include's name.
pub(super) const LONG_PATH: usize = 220;

/// The path as an argument of a tool.
pub(super) fn for_tool(tool: Tool, path: &Path) -> PathBuf {
    let path = without_verbatim_prefix(path);
    // On Windows an absolute path that is not ASCII crashes DXC, and glslang spells it in a code
    // page. Elsewhere DXC may be the Windows program, to which `/a/b` is a relative path.
    let prefers_relative = match cfg!(windows) {
        true => !path.as_os_str().is_ascii(),
        false => tool == Tool::Dxc,
    };
    let relative = if prefers_relative { from_working_folder(&path) } else { None };
    let path = relative.unwrap_or(path);
    // A leading `-` would start a flag, and `@` a file of flags.
    match path.as_os_str().as_encoded_bytes() {
        [] | [b'-' | b'@', ..] => Path::new(".").join(path),
        _ => path,
    }
}

/// Without the `\\?\` of `fs::canonicalize`, behind which no compiler resolves `..`.
pub(super) fn without_verbatim_prefix(path: &Path) -> PathBuf {
    match path.to_str().and_then(|text| text.strip_prefix(r"\\?\")) {
        Some(rest) if rest.starts_with(r"UNC\") => rest.replacen("UNC", r"\", 1).into(),
        Some(rest) if rest.get(1..2) == Some(":") => rest.into(),
        _ => path.into(),
    }
}

/// A relative path to the same place, unless it is relative already or lies on another drive.
fn from_working_folder(path: &Path) -> Option<PathBuf> {
    let here = without_verbatim_prefix(&env::current_dir().ok()?);
    here.ancestors().enumerate().find_map(|(levels, folder)| {
        let rest = path.strip_prefix(folder).ok()?;
        let up: PathBuf = std::iter::repeat_n(Component::ParentDir, levels).collect();
        Some(up.components().chain(rest.components()).collect())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verbatim_paths_become_plain_where_they_can() {
        let plain = |path: &str| without_verbatim_prefix(Path::new(path)).into_os_string();
        assert_eq!(plain(r"\\?\C:\a\b.h"), r"C:\a\b.h");
        assert_eq!(plain(r"\\?\UNC\server\share\b.h"), r"\\server\share\b.h");
        assert_eq!(plain(r"\\?\Volume{1}\b.h"), r"\\?\Volume{1}\b.h");
    }
}
