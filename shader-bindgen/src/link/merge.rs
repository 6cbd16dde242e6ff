//! One block from the declarations of two stages.

use crate::model::shapes::{Member, Origin, ShapeId, Shapes, Struct};
use std::collections::HashSet;

/// One block that serves both, if their members agree wherever they overlap.
pub(super) fn merge_blocks(shapes: &mut Shapes, a: ShapeId, b: ShapeId) -> Option<ShapeId> {
    if shapes.unwrapped(a) == shapes.unwrapped(b) {
        return Some(a);
    }
    if let Some(merged) = union(shapes, a, b) {
        return Some(merged);
    }
    let inner = union(shapes, shapes.unwrapped(a), shapes.unwrapped(b))?;
    let (shell, origin) = shapes.struct_with_origin(a)?;
    let members = vec![Member { shape: inner, offset: 0, ..shell.members.first()?.clone() }];
    Some(shapes.add_struct(Struct { members, ..shell.clone() }, origin.clone()))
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
    all.dedup_by_key(|(member, _)| *member);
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
    Some(shapes.add_struct(
        Struct { members, ..found.clone() },
        Origin { member_comments, ..origin.clone() },
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{add_struct, floats};

    #[test]
    fn members_merge_unless_they_overlap_or_share_a_name() {
        let shapes = &mut Shapes::default();
        let (float, vec4) = (floats(shapes, 1), floats(shapes, 4));
        let mut block = |members: &[_]| add_struct(shapes, "Block", members);
        let (first, both) = (block(&[(0, "a", vec4)]), block(&[(0, "a", vec4), (16, "b", float)]));
        let second = block(&[(16, "b", float)]);
        let (overlapping, renamed) = (block(&[(12, "b", float)]), block(&[(16, "a", float)]));
        assert_eq!(merge_blocks(shapes, second, first), Some(both));
        assert_eq!(merge_blocks(shapes, first, both), Some(both));
        assert_eq!(merge_blocks(shapes, first, overlapping), None);
        assert_eq!(merge_blocks(shapes, first, renamed), None);
    }
}
