//! Matching file paths against globs.

/// Whether a `/`-separated path, or a folder on it, matches. See [`Builder`](crate::Builder).
pub(crate) fn matches(glob: &str, path: &str) -> bool {
    let glob = glob.trim_start_matches("./").trim_end_matches('/');
    let parts = path.split('/').collect::<Vec<_>>();
    if !glob.contains('/') {
        let glob = glob.chars().collect::<Vec<_>>();
        return parts.iter().any(|part| name_matches(&glob, part));
    }
    // Whether the glob so far can end after this many parts.
    let mut reached = vec![false; parts.len() + 1];
    reached[0] = true;
    for piece in glob.split('/') {
        let chars = piece.chars().collect::<Vec<_>>();
        advance(&mut reached, piece == "**", &|index| name_matches(&chars, parts[index]));
    }
    reached.contains(&true)
}

fn name_matches(glob: &[char], name: &str) -> bool {
    let name = name.chars().collect::<Vec<_>>();
    let mut reached = vec![false; name.len() + 1];
    reached[0] = true;
    for &wanted in glob {
        advance(&mut reached, wanted == '*', &|index| wanted == '?' || wanted == name[index]);
    }
    reached[name.len()]
}

/// Consumes one piece of a glob: any run of items, or one item that `accepts`.
fn advance(reached: &mut [bool], any_run: bool, accepts: &dyn Fn(usize) -> bool) {
    if any_run {
        (1..reached.len()).for_each(|end| reached[end] |= reached[end - 1]);
    } else {
        (1..reached.len())
            .rev()
            .for_each(|end| reached[end] = reached[end - 1] && accepts(end - 1));
        reached[0] = false;
    }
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
        }
        for glob in ["*.vert", "blur", "post/*.frag", "fx/blur.frag", "pos"] {
            assert!(!matches(glob, "post/fx/blur.frag"), "{glob}");
        }
    }
}
