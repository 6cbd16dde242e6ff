//! Structs that are named by Rust paths, as rust-gpu names them.
//!
//! `shared::view::Camera` is `SharedViewCamera`, and also `Camera` where no other path ends so.
//! With a math library, that second name is a twin of the same bytes in which each struct of
//! column vectors is a matrix.

use super::{modules::PipelineModules, struct_names::StructName, structs::Structs};
use crate::{
    config::CodeSettings,
    model::{
        items::{Conversion, Item},
        shapes::{Matrix, Member, Role, Shape, ShapeId, Shapes, Struct},
    },
};
use spirv_reflect_core::ScalarKind;
use std::collections::{BTreeMap, HashMap};

/// The last segment of a path, with its generic arguments shortened alike.
fn short_name(name: &str) -> Option<String> {
    let parts = name.split_inclusive(['<', '>', ',', '[', '(']);
    name.contains("::").then(|| parts.filter_map(|part| part.rsplit("::").next()).collect())
}

/// Those of the short names that one path alone ends in.
fn unique_short_names(shapes: &Shapes) -> HashMap<String, String> {
    let mut paths: HashMap<String, Vec<&String>> = HashMap::new();
    for found in shapes.ids().filter_map(|id| shapes.as_struct(id)) {
        if let Some(short) = short_name(&found.name) {
            paths.entry(short).or_default().push(&found.name);
        }
    }
    paths.retain(|_, paths| paths.iter().all(|path| *path == paths[0]));
    paths.into_iter().map(|(short, paths)| (paths[0].clone(), short)).collect()
}

/// glam's matrices are structs of their columns.
fn as_matrix(found: &Struct, shapes: &Shapes) -> Option<Matrix> {
    let [first, second, ..] = &found.members[..] else { return None };
    let Shape::Vector { scalar, lanes } = shapes[first.shape] else { return None };
    let axes = ["x_axis", "y_axis", "z_axis", "w_axis"].into_iter().take(lanes as usize);
    let stride = second.offset;
    let column = |(index, name): (u64, &str)| Member {
        offset: index * stride,
        name: name.into(),
        shape: first.shape,
    };
    let is_matrix = found.name.contains("::")
        && scalar.kind == ScalarKind::Float
        && stride % u64::from(scalar.size()) == 0
        && (0..).zip(axes).map(column).eq(found.members.iter().cloned());
    let matrix =
        Matrix { scalar, vectors: lanes, lanes, stride, rows: false, in_source_terms: true };
    is_matrix.then_some(matrix)
}

/// Adds a twin for each struct that holds such a matrix, and returns them by their originals.
pub(super) fn add_twins(
    shapes: &mut Shapes,
    settings: &CodeSettings,
) -> BTreeMap<ShapeId, ShapeId> {
    let mut changed = BTreeMap::new();
    if settings.math.is_none() {
        return changed;
    }
    let short_names = unique_short_names(shapes);
    for id in shapes.ids() {
        let new = match &shapes[id] {
            &Shape::Array { element, length, stride } => changed
                .get(&element)
                .map(|&element| shapes.add(Shape::Array { element, length, stride })),
            Shape::Struct(found) => match as_matrix(found, shapes) {
                Some(matrix) if found.role == Role::Data => Some(shapes.add(Shape::Matrix(matrix))),
                _ => add_twin(id, &changed, &short_names, shapes),
            },
            _ => None,
        };
        changed.extend(new.map(|new| (id, new)));
    }
    changed.retain(|_, new| shapes.as_struct(*new).is_some());
    changed
}

fn add_twin(
    id: ShapeId,
    changed: &BTreeMap<ShapeId, ShapeId>,
    short_names: &HashMap<String, String>,
    shapes: &mut Shapes,
) -> Option<ShapeId> {
    let (found, origin) = shapes.struct_with_origin(id).filter(|_| !shapes.measures(id).is_open)?;
    if !found.name.contains("::")
        || !found.members.iter().any(|own| changed.contains_key(&own.shape))
    {
        return None;
    }
    let mut twin = found.clone();
    twin.name.clone_from(short_names.get(&found.name).unwrap_or(&found.name));
    for member in &mut twin.members {
        member.shape = *changed.get(&member.shape).unwrap_or(&member.shape);
    }
    Some(shapes.add_struct(twin, origin.clone()))
}

/// Joins each twin to its original with `From`, and gives the other structs their short names.
pub(super) fn plan(
    twins: &BTreeMap<ShapeId, ShapeId>,
    names: &BTreeMap<ShapeId, StructName>,
    structs: &Structs,
    modules: &mut PipelineModules<'_>,
) {
    let shapes = &modules.pipeline.shapes;
    let short_names = unique_short_names(shapes);
    for (id, plan) in structs {
        let owner = names[id].owner;
        if let Some(twin) = twins.get(id).and_then(|twin| structs.get(twin)) {
            for (from, to) in [(plan, twin), (twin, plan)] {
                let cast = Conversion { from: from.clone(), to: to.clone(), steps: Vec::new() };
                modules.add(owner, Item::Conversion(cast));
            }
            continue;
        }
        // `Mat4` would clash with the math library's own, where both are imported with `*`.
        let is_matrix = shapes.as_struct(*id).is_some_and(|own| as_matrix(own, shapes).is_some());
        let Some(short) = short_names.get(&plan.shader_name).filter(|_| !is_matrix) else {
            continue;
        };
        let mut aliases = vec![(short.clone(), plan.path.clone())];
        aliases
            .extend(plan.foreign.is_none().then(|| (format!("{short} fields"), plan.twin_path())));
        for (name, target) in aliases {
            let Some(name) = modules.of(owner).types.take_if_free(&name) else { break };
            let summary = "The same type, without the path that it has in the shader's crate.";
            modules.add(owner, Item::Alias { name, summary, target });
        }
    }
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
