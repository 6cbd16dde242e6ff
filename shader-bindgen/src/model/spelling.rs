//! Shapes spelled as their source language would, for docs and messages.

use super::{
    Dialect,
    shapes::{Shape, ShapeId, Shapes},
};

impl Shapes {
    /// Such as `vec3 taps[3]`, `float3 taps[3]` or `taps: array<vec3<f32>, 3>`.
    pub fn declaration(&self, name: &str, mut id: ShapeId, dialect: &dyn Dialect) -> String {
        let mut lengths = Vec::new();
        let element = loop {
            match &self[id] {
                &Shape::Array { element, length, .. } => {
                    lengths.push(length);
                    id = element;
                }
                &Shape::Vector { scalar, lanes: 1 } => break dialect.scalar(scalar),
                &Shape::Vector { scalar, lanes } => break dialect.vector(scalar, lanes),
                Shape::Matrix(matrix) => {
                    let (rows, columns) = matrix.rows_and_columns();
                    break dialect.matrix(matrix.scalar, rows, columns);
                }
                Shape::Struct(found) => break found.name.clone(),
                Shape::Pointer(pointee) => {
                    let pointee = pointee.and_then(|id| self.as_struct(self[id].shape?));
                    break pointee.map_or("pointer".into(), |pointee| format!("{}*", pointee.name));
                }
            }
        };
        dialect.declaration(name, element, &lengths)
    }

    /// A block's members with their offsets, on one line.
    pub fn outline(&self, block: ShapeId, dialect: &dyn Dialect) -> String {
        const MOST: usize = 24;
        let block = self.unwrapped(block);
        let Some(found) = self.as_struct(block) else {
            return self.declaration("elements", block, dialect);
        };
        let members = found.members.iter().take(MOST).map(|member| {
            format!(
                "{} at {}; ",
                self.declaration(&member.name, member.shape, dialect),
                member.offset
            )
        });
        let more = if found.members.len() > MOST { "... " } else { "" };
        format!("{} {{ {}{more}}}", found.name, members.collect::<String>())
    }
}
