//! Integers that pass between stages, which older versions of naga made flat without being told.

use crate::frontend::wgsl::outline::{Kind, Outline};

/// The byte after each `@location(..)` that is on an integer and beside no `@interpolate`.
pub(super) fn places(outline: &Outline<'_>) -> Vec<usize> {
    let mut places = Vec::new();
    let mut at = 0;
    while at < outline.len() {
        let attributes = at..outline.after_attributes(at);
        let named = |name| attributes.clone().find(|&at| outline.words(at..at + 2).eq(["@", name]));
        // A function's result has no name before its type.
        let ty = attributes.end + if outline.token(attributes.end + 1) == ":" { 2 } else { 0 };
        if let (Some(location), None) = (named("location"), named("interpolate")) {
            if is_integer(outline, ty) {
                places.push(outline.bytes(&(location..outline.after_attribute(location))).end);
            }
        }
        at = attributes.end + 1;
    }
    places
}

/// Whether the type that starts at a token is an integer or a vector of them.
fn is_integer(outline: &Outline<'_>, at: usize) -> bool {
    let word = outline.token(at);
    match (outline.item_named(word), word.strip_prefix("vec")) {
        // naga has parsed the text, so no alias names itself.
        (Some(alias), _) => alias.kind == Kind::Alias && is_integer(outline, alias.keyword + 3),
        (None, Some("2" | "3" | "4")) => is_integer(outline, at + 2),
        (None, Some(rest)) => rest.ends_with(['i', 'u']),
        (None, None) => word.starts_with(['i', 'u']),
    }
}
