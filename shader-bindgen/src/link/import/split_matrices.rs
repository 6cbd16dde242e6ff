//! Two-row matrices that a compiler has spelled as vectors: `m` as `m_col0`, `m_col1` and so on.

use crate::model::shapes::{Matrix, Member, Shape, Shapes};

/// `is_declared` says whether the source itself has a member of some name.
pub(super) fn join_columns(
    mut members: &[Member],
    is_declared: impl Fn(&str) -> bool,
    shapes: &mut Shapes,
) -> Vec<Member> {
    let mut joined = Vec::new();
    while let Some(first) = members.first() {
        let (member, count) = match leading_matrix(members, shapes)
            .filter(|_| !is_declared(&first.name))
        {
            Some((name, matrix)) => {
                let shape = shapes.add(Shape::Matrix(matrix));
                (Member { offset: first.offset, name: name.into(), shape }, matrix.vectors as usize)
            }
            None => (first.clone(), 1),
        };
        joined.push(member);
        members = &members[count..];
    }
    joined
}

fn leading_matrix<'m>(members: &'m [Member], shapes: &Shapes) -> Option<(&'m str, Matrix)> {
    let first = members.first()?;
    let prefix = first.name.strip_suffix("col0")?;
    let Shape::Vector { scalar, lanes: lanes @ 2 } = shapes[first.shape] else { return None };
    let is_column = |(index, member): &(usize, &Member)| {
        member.shape == first.shape && member.name == format!("{prefix}col{index}")
    };
    let count = members.iter().enumerate().take(4).take_while(is_column).count();
    let stride = shapes.measures(first.shape).extent;
    let are_adjacent =
        members[..count].windows(2).all(|pair| pair[0].offset + stride == pair[1].offset);
    let matrix =
        Matrix { scalar, vectors: count as u32, lanes, stride, rows: false, in_source_terms: true };
    (count > 1 && are_adjacent).then_some((prefix.strip_suffix('_').unwrap_or(prefix), matrix))
}
