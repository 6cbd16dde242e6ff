//! One block from the declarations of two stages.

use crate::model::{
    shapes::{Matrix, Member, Origin, Shape, ShapeId, Shapes, Struct},
    source_types::StructInSource,
};
use std::collections::{BTreeSet, HashSet};

/// One block that serves both, if their members agree wherever they overlap.
pub(super) fn merge_blocks(shapes: &mut Shapes, a: ShapeId, b: ShapeId) -> Option<ShapeId> {
    if shapes.unwrapped(a) == shapes.unwrapped(b) {
        return Some(a);
    }
    if are_alike(shapes, a, b, &mut HashSet::new()) {
        return Some(if shapes.as_struct(a).is_some_and(is_nameless) { b } else { a });
    }
    if let Some(merged) = union(shapes, a, b) {
        return Some(merged);
    }
    let inner = union(shapes, shapes.unwrapped(a), shapes.unwrapped(b))?;
    let (shell, origin) = shapes.struct_with_origin(a)?;
    let members = vec![Member { shape: inner, offset: 0, ..shell.members.first()?.clone() }];
    Some(shapes.add_struct(Struct { members, ..shell.clone() }, origin.clone()))
}

/// Whether its module has no names, so that its own and its members' are made up.
fn is_nameless(found: &Struct) -> bool {
    match &found.members[..] {
        [only] if only.name == "value" => found.name.contains(' '),
        members => members.iter().all(|member| member.name == format!("at_{}", member.offset)),
    }
}

/// Whether two shapes differ in made-up names only. `seen` are the pairs that need no second look.
fn are_alike(shapes: &Shapes, a: ShapeId, b: ShapeId, seen: &mut HashSet<[ShapeId; 2]>) -> bool {
    if a == b || !seen.insert([a, b]) {
        return true;
    }
    match (&shapes[a], &shapes[b]) {
        (
            &Shape::Array { element: a, length, stride },
            other @ &Shape::Array { element: b, .. },
        ) => *other == Shape::Array { element: b, length, stride } && are_alike(shapes, a, b, seen),
        // A module that has lost its language cannot say which order it means.
        (&Shape::Matrix(a), &Shape::Matrix(b)) => {
            a == Matrix { rows: a.rows, in_source_terms: !b.in_source_terms, ..b }
        }
        (Shape::Struct(a), Shape::Struct(b)) => {
            (is_nameless(a) || is_nameless(b))
                && a.members.len() == b.members.len()
                && (a.members.iter().zip(&b.members))
                    .all(|(a, b)| a.offset == b.offset && are_alike(shapes, a.shape, b.shape, seen))
        }
        _ => false,
    }
}

fn union(shapes: &mut Shapes, a: ShapeId, b: ShapeId) -> Option<ShapeId> {
    let reach = |id| (shapes.measures(id).is_open, shapes.measures(id).extent);
    let (longer, shorter) = if reach(b) > reach(a) { (b, a) } else { (a, b) };
    let sides = [shapes.struct_with_origin(longer)?, shapes.struct_with_origin(shorter)?];
    let mut all: Vec<_> = sides
        .iter()
        .flat_map(|(found, origin)| found.members.iter().zip(&origin.member_comments))
        .collect();
    all.sort_by_key(|(member, _)| member.offset);
    all.dedup_by(|(a, _), (b, _)| {
        (a.offset, &a.name) == (b.offset, &b.name)
            && are_alike(shapes, a.shape, b.shape, &mut HashSet::new())
    });
    let (members, member_comments): (Vec<_>, Vec<_>) =
        all.into_iter().map(|(member, comment)| (member.clone(), comment.clone())).unzip();

    let are_apart = members.windows(2).all(|pair| {
        let first = shapes.measures(pair[0].shape);
        !first.is_open && pair[0].offset + first.extent <= pair[1].offset
    });
    let names: HashSet<_> = members.iter().map(|member| &member.name).collect();
    if !are_apart || names.len() < members.len() {
        return None;
    }
    let (found, origin) = sides[0];
    let mut origin = Origin { member_comments, ..origin.clone() };
    origin
        .in_source
        .merge(StructInSource { source_names: BTreeSet::new(), ..sides[1].1.in_source.clone() });
    Some(shapes.add_struct(Struct { members, ..found.clone() }, origin))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{add_struct, floats};

    #[test]
    fn members_merge_unless_they_overlap_or_share_a_name() {
        let shapes = &mut Shapes::default();
        let float = floats(shapes, 1);
        let vec4 = floats(shapes, 4);
        let mut block = |members: &[_]| add_struct(shapes, "Block", members);
        let first = block(&[(0, "a", vec4)]);
        let both = block(&[(0, "a", vec4), (16, "b", float)]);
        let second = block(&[(16, "b", float)]);
        let overlapping = block(&[(12, "b", float)]);
        let renamed = block(&[(16, "a", float)]);
        assert_eq!(merge_blocks(shapes, second, first), Some(both));
        assert_eq!(merge_blocks(shapes, first, both), Some(both));
        assert_eq!(merge_blocks(shapes, first, overlapping), None);
        assert_eq!(merge_blocks(shapes, first, renamed), None);
    }
}
