//! Respelling WGSL for a wgpu whose naga is older than ours.

use super::versions::Version;
use std::collections::BTreeSet;

/// Pieces of the text, each with what replaces it.
pub(super) type Replacements = Vec<(String, String)>;

/// Gives those that any of the texts needs, each once.
pub(super) fn replacements<'t>(
    texts: impl IntoIterator<Item = &'t str>,
    version: &Version,
) -> Replacements {
    let all: BTreeSet<_> = texts.into_iter().flat_map(|text| needed_by(text, version)).collect();
    all.into_iter().collect()
}

fn needed_by(wgsl: &str, version: &Version) -> Replacements {
    let directives = spans(wgsl, "enable", ';').filter_map(|(whole, list)| {
        let names: Vec<_> = list.split_terminator(',').map(str::trim).collect();
        let is_word = |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !names.iter().all(is_word) || names.iter().all(|name| version.lacks(name).is_none()) {
            return None;
        }
        // What an extension allows was either always allowed there, or needs a feature that it lacks.
        let known = names.iter().filter(|name| !name.is_empty() && version.lacks(name).is_none());
        Some((whole.into(), known.map(|name| format!("enable {name};")).collect()))
    });
    let immediates = spans(wgsl, "var", '>').filter_map(|(whole, space)| {
        let is_immediate = space.trim_start().strip_prefix('<')?.trim() == "immediate";
        (is_immediate && !version.has_immediates)
            .then(|| (whole.into(), "var<push_constant>".into()))
    });
    directives.chain(immediates).collect()
}

/// Each short stretch from a keyword to the next `end`, and what lies between the two.
fn spans<'t>(text: &'t str, keyword: &str, end: char) -> impl Iterator<Item = (&'t str, &'t str)> {
    const LONGEST: usize = 512;
    text.match_indices(keyword).filter_map(move |(start, keyword)| {
        let rest = &text[start + keyword.len()..];
        let (length, _) = rest.char_indices().take(LONGEST).find(|&(_, c)| c == end)?;
        Some((&text[start..=start + keyword.len() + length], &rest[..length]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_version_cannot_read_is_replaced() {
        let wgsl = "// We enable things.\nenable f16, wgpu_binding_array,;\nenable clip_distances;
            var < immediate > a: u32; var<private> immediate: u32;";
        let replaced = |major| replacements([wgsl], Version::numbered(major).unwrap());
        let directive = ("enable f16, wgpu_binding_array,;".into(), "enable f16;".into());
        let space = ("var < immediate >".into(), "var<push_constant>".into());
        assert_eq!(replaced(27), [directive.clone(), space]);
        assert_eq!(replaced(29), [directive]);
        assert_eq!(replaced(30), []);
    }
}
