//! Matching file paths against globs.

use ::glob::{MatchOptions, Pattern};
use std::path::Path;

const OPTIONS: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

/// Whether a `/`-separated path, or a folder on it, matches. See [`Builder`](crate::Builder).
pub(crate) fn matches(glob: &str, path: &str) -> bool {
    let glob = glob.replace('\\', "/");
    let glob = glob.trim_start_matches("./").trim_end_matches('/');
    let parts: Vec<_> = glob.split('/').map(library_spelling).collect();
    let Ok(pattern) = Pattern::new(&parts.join("/")) else { return false };
    if glob.contains('/') {
        Path::new(path).ancestors().any(|start| pattern.matches_path_with(start, OPTIONS))
    } else {
        path.split('/').any(|name| pattern.matches_with(name, OPTIONS))
    }
}

/// In our globs a bracket is an ordinary character, and `**` within a name is the same as `*`.
fn library_spelling(part: &str) -> String {
    let mut part = part.replace('[', "[[]");
    while part != "**" && part.contains("**") {
        part = part.replace("**", "*");
    }
    part
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn globs_pick_names_folders_and_paths() {
        for glob in
            ["*.frag", "post", "post/", "post/*/b?ur.*", "**/blur.frag", "post/**", "./post/fx"]
        {
            assert!(matches(glob, "post/fx/blur.frag"), "{glob}");
            assert!(matches(&glob.replace('/', "\\"), "post/fx/blur.frag"), "{glob} on Windows");
        }
        for glob in ["*.vert", "blur", "post/*.frag", "post/**.frag", "fx/blur.frag", "pos", ""] {
            assert!(!matches(glob, "post/fx/blur.frag"), "{glob}");
        }
    }

    #[test]
    fn only_stars_and_question_marks_are_special() {
        assert!(matches("[old]/a**.frag", "[old]/ab.frag"));
        assert!(!matches("[ab].frag", "a.frag"));
    }
}
