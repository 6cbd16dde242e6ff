//! Short names for structs that are named by Rust paths, as rust-gpu names them.

use crate::model::shapes::{Shapes, Struct};
use std::collections::HashMap;

/// The last segment of a path, with its generic arguments shortened alike.
fn short_name(name: &str) -> Option<String> {
    let parts = name.split_inclusive(['<', '>', ',', '[', '(']);
    name.contains("::").then(|| parts.filter_map(|part| part.rsplit("::").next()).collect())
}

/// `Camera` for `shared::view::Camera`, where no other struct's name ends so.
pub(super) fn unique_short_names(shapes: &Shapes) -> HashMap<&str, String> {
    let mut paths: HashMap<String, Vec<&Struct>> = HashMap::new();
    for (found, origin) in shapes.ids().filter_map(|id| shapes.struct_with_origin(id)) {
        // A source's namespace stays a prefix, and `Mat4` would clash with a math library's own.
        let keeps_path =
            !origin.in_source.source_names.is_empty() || found.as_matrix(shapes).is_some();
        let short = short_name(&found.name).filter(|_| !keeps_path);
        paths.entry(short.unwrap_or_else(|| found.name.clone())).or_default().push(found);
    }
    paths.retain(|_, structs| structs.iter().all(|found| found.name == structs[0].name));
    paths.into_iter().map(|(short, structs)| (&*structs[0].name, short)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_shortened_with_its_arguments() {
        assert_eq!(short_name("a::b::Pair<c::D, [e::F; 2]>").unwrap(), "Pair<D, [F; 2]>");
        assert_eq!(short_name("Camera"), None);
    }
}
