//! Where WebGL2 reads a uniform's members. naga writes them as a std140 block with no offsets and no
//! padding, whatever layout the shader gave them.

use crate::{
    diagnostics::code,
    model::shapes::{Shape, ShapeId, Shapes},
};
use std::collections::BTreeMap;

/// std140 aligns each array element, matrix column and struct to this.
const STEP: u64 = 16;

/// A size and an alignment, or the first difference from std140.
type Found = Result<(u64, u64), String>;

/// How a block's layout differs from std140's, if it does.
pub(super) fn difference(block: ShapeId, shapes: &Shapes) -> Option<String> {
    let mut all = BTreeMap::new();
    for id in shapes.ids().take_while(|&id| id <= block) {
        all.insert(id, layout(id, shapes, &all));
    }
    all.remove(&block)?.err()
}

fn layout(id: ShapeId, shapes: &Shapes, parts: &BTreeMap<ShapeId, Found>) -> Found {
    let size = match shapes[id] {
        Shape::Vector { .. } | Shape::Pointer(_) => {
            let measures = shapes.measures(id);
            return Ok((measures.extent, measures.std430_alignment));
        }
        Shape::Matrix(matrix) => {
            same("a matrix's stride", matrix.stride, STEP)?;
            shapes.strided_extent(id)
        }
        Shape::Array { element, stride, .. } => {
            let (size, _) = parts[&element].clone()?;
            same("an array's stride", stride, size.next_multiple_of(STEP))?;
            shapes.strided_extent(id)
        }
        Shape::Struct(ref found) => {
            let mut end = 0_u64;
            for member in &found.members {
                let (size, alignment) = parts[&member.shape].clone()?;
                let subject = format!("the offset of {}", code(&member.name));
                same(&subject, member.offset, end.next_multiple_of(alignment))?;
                end = member.offset + size;
            }
            end.next_multiple_of(STEP)
        }
    };
    Ok((size, STEP))
}

fn same(subject: &str, in_shader: u64, in_std140: u64) -> Result<(), String> {
    if in_shader == in_std140 {
        return Ok(());
    }
    Err(format!("{subject} is {in_shader}, and would be {in_std140} there"))
}
