//! What generated types derive.

use crate::{config::CodeSettings, model::types::Derives};

/// Other crates have derives of these names too. One without a crate is taken for serde's.
pub(super) fn is_serde(derive: &str) -> bool {
    let segments: Vec<_> = derive.split("::").map(str::trim).collect();
    let [before @ .., "Serialize" | "Deserialize"] = &segments[..] else { return false };
    matches!(before, [] | ["crate" | "self" | "super", ..] | [.., "serde" | "serde_derive"])
        && !before.iter().any(|segment| matches!(*segment, "borsh" | "rkyv"))
}

/// Whether it is Bevy's `Reflect`.
pub(super) fn is_reflect(derive: &str) -> bool {
    derive.rsplit("::").next() == Some("Reflect")
}

/// Whether every generated type has it already.
fn is_standard(derive: &str) -> bool {
    let segments: Vec<_> = derive.trim_start_matches("::").split("::").map(str::trim).collect();
    matches!(segments[..], [_] | ["std" | "core", ..])
        && matches!(segments[..], [.., "Clone" | "Copy" | "Debug" | "Default" | "PartialEq"])
}

pub(super) fn derives(mut extra: Vec<String>, settings: &CodeSettings) -> Derives {
    extra.retain(|path| !is_standard(path));
    Derives {
        has_serde: extra.iter().any(|path| is_serde(path)),
        has_reflect: extra.iter().any(|path| is_reflect(path)),
        extra,
        pod: settings.derive_pod,
        bytemuck_path: settings.crate_paths.get("bytemuck").cloned(),
    }
}

/// Those of every struct, and those of the one that has these names.
pub(super) fn of_struct(module: &[String], names: &[&str], settings: &CodeSettings) -> Derives {
    let mut extra = settings.derives.clone();
    for path in settings.struct_derives.select_all(module, names) {
        if !extra.contains(path) {
            extra.push(path.clone());
        }
    }
    derives(extra, settings)
}
