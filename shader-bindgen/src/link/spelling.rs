//! Shapes spelled as their source language would, for docs and messages.

use super::shapes::{Shape, ShapeId, Shapes};
use crate::model::Dialect;
use spirv_reflect_core::{Scalar, ScalarKind};

fn scalar_name(scalar: Scalar, dialect: Dialect) -> String {
    match (dialect, scalar.kind, scalar.bits) {
        (Dialect::Hlsl, ScalarKind::Float, 16) => "half".into(),
        (Dialect::Wgsl, ScalarKind::Float, bits) => format!("f{bits}"),
        (Dialect::Wgsl, ScalarKind::Int, bits) => format!("i{bits}"),
        (Dialect::Wgsl, ScalarKind::Uint, bits) => format!("u{bits}"),
        _ => scalar.to_string(),
    }
}

impl Shapes {
    /// Such as `vec3 taps[3]`, `float3 taps[3]` or `taps: array<vec3<f32>, 3>`.
    pub fn declaration(&self, name: &str, id: ShapeId, dialect: Dialect) -> String {
        if dialect == Dialect::Wgsl {
            return format!("{name}: {}", self.type_name(id, dialect));
        }
        let (mut id, mut dimensions) = (id, String::new());
        while let Shape::Array { element, length, .. } = self[id] {
            dimensions += &length.map_or("[]".into(), |length| format!("[{length}]"));
            id = element;
        }
        format!("{} {name}{dimensions}", self.type_name(id, dialect))
    }

    fn type_name(&self, id: ShapeId, dialect: Dialect) -> String {
        match self[id] {
            Shape::Vector { scalar, lanes: 1 } => scalar_name(scalar, dialect),
            Shape::Vector { scalar, lanes } => match dialect {
                Dialect::Hlsl => format!("{}{lanes}", scalar_name(scalar, dialect)),
                Dialect::Wgsl => format!("vec{lanes}<{}>", scalar_name(scalar, dialect)),
                _ => format!("{}vec{lanes}", scalar.glsl_prefix()),
            },
            Shape::Matrix(matrix) => {
                let (rows, columns) = if matrix.rows {
                    (matrix.vectors, matrix.lanes)
                } else {
                    (matrix.lanes, matrix.vectors)
                };
                let (scalar, prefix) =
                    (scalar_name(matrix.scalar, dialect), matrix.scalar.glsl_prefix());
                match dialect {
                    Dialect::Hlsl => format!("{scalar}{rows}x{columns}"),
                    Dialect::Wgsl => format!("mat{columns}x{rows}<{scalar}>"),
                    _ if rows == columns => format!("{prefix}mat{columns}"),
                    _ => format!("{prefix}mat{columns}x{rows}"),
                }
            }
            Shape::Array { element, length: Some(length), .. } => {
                format!("array<{}, {length}>", self.type_name(element, dialect))
            }
            Shape::Array { element, .. } => format!("array<{}>", self.type_name(element, dialect)),
            Shape::Struct(ref found) => found.name.clone(),
            Shape::Pointer(pointee) => {
                let pointee = pointee.and_then(|index| self.as_struct(self.pointees[index].shape?));
                pointee.map_or("pointer".into(), |pointee| format!("{}*", pointee.name))
            }
        }
    }

    /// A block's members with their offsets, on one line.
    pub fn outline(&self, block: ShapeId, dialect: Dialect) -> String {
        const MOST: usize = 24;
        let block = self.unwrapped(block);
        let Some(found) = self.as_struct(block) else {
            return self.declaration("elements", block, dialect);
        };
        let members = found.members.iter().take(MOST);
        let members = members.map(|member| {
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
