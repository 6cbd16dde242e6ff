//! Arrays and matrices that a compiler has spelled as something else.

use super::{Import, Imported, Site};
use crate::{
    ignored::Ignored,
    link::shapes::{Matrix, Member, Shape},
};
use spirv_reflect_core as reflect;

impl Import<'_, '_> {
    /// Slang wraps arrays, and some matrices, in a struct of their own.
    pub(super) fn slang_wrapper(
        &mut self,
        declared: &reflect::Struct<'_>,
        site: Site<'_>,
    ) -> Option<Imported> {
        let is_matrix = declared.name.starts_with("_MatrixStorage_");
        let [only] = &declared.members[..] else { return None };
        if !(is_matrix || declared.name.starts_with("_Array_"))
            || only.name != "data"
            || only.offset != Some(0)
        {
            return None;
        }
        Some(self.shape(only.ty, site).map(|array| {
            let Shape::Array { element, length: Some(length @ ..=4), stride } = self.shapes[array?]
            else {
                return array;
            };
            let (true, &Shape::Vector { scalar, lanes }) = (is_matrix, &self.shapes[element])
            else {
                return array;
            };
            let rows = !declared.name.contains("_ColMajor");
            Some(self.shapes.intern(Shape::Matrix(Matrix {
                scalar,
                vectors: length as u32,
                lanes,
                stride,
                rows,
                in_source_terms: true,
            })))
        }))
    }

    /// In uniform buffers, naga spells a two-row matrix `m` as vectors `m_col0`, `m_col1`, ...
    pub(super) fn join_columns(&mut self, members: Vec<Member>, owner: &str) -> Vec<Member> {
        let (mut joined, mut at) = (Vec::new(), 0);
        while let Some(first) = members.get(at) {
            let declarations = &self.importer.shader.declarations;
            let prefix = first
                .name
                .strip_suffix("col0")
                .filter(|_| declarations.member(owner, &first.name).is_none());
            let is_column = |index: &usize| {
                let (Some(prefix), Some(member)) = (prefix, members.get(at + index)) else {
                    return false;
                };
                member.shape == first.shape && member.name == format!("{prefix}col{index}")
            };
            let count = (0..4).take_while(is_column).count();
            joined.push(match (prefix, &self.shapes[first.shape]) {
                (Some(prefix), &Shape::Vector { scalar, lanes: 2 })
                    if count > 1 && self.evenly_spaced(&members[at..at + count]) =>
                {
                    let (name, stride) =
                        (prefix.strip_suffix('_').unwrap_or(prefix), 2 * u64::from(scalar.size()));
                    let matrix = Matrix {
                        scalar,
                        vectors: count as u32,
                        lanes: 2,
                        stride,
                        rows: false,
                        in_source_terms: true,
                    };
                    let comment = Ignored(
                        declarations
                            .member(owner, name)
                            .map(|found| found.comment.clone())
                            .unwrap_or_default(),
                    );
                    at += count - 1;
                    Member {
                        offset: first.offset,
                        name: name.into(),
                        shape: self.shapes.intern(Shape::Matrix(matrix)),
                        comment,
                    }
                }
                _ => first.clone(),
            });
            at += 1;
        }
        joined
    }

    fn evenly_spaced(&self, columns: &[Member]) -> bool {
        columns.windows(2).all(|pair| {
            pair[0].offset + self.shapes.measures(pair[0].shape).extent == pair[1].offset
        })
    }
}
