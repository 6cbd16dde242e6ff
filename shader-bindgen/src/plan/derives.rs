//! What generated types derive.

use crate::{config::CodeSettings, model::types::Derives};

/// Other crates have derives of these names too. One without a crate is taken for serde's.
pub(super) fn is_serde(derive: &str) -> bool {
    let segments: Vec<_> = derive.split("::").map(str::trim).collect();
    let [before @ .., "Serialize" | "Deserialize"] = &segments[..] else { return false };
    matches!(before, [] | ["crate" | "self" | "super", ..] | [.., "serde" | "serde_derive"])
        && !before.iter().any(|segment| matches!(*segment, "borsh" | "rkyv"))
}

pub(super) fn derives(extra: Vec<String>, settings: &CodeSettings) -> Derives {
    Derives { has_serde: extra.iter().any(|path| is_serde(path)), extra, pod: settings.derive_pod }
}
