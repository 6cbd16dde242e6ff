//! What encase must know of each struct: the size and the alignment that WGSL gives it.
//!
//! encase places a struct in arrays and in other structs by WGSL's rules. So a struct that the
//! shader lays out or places by other rules is kept from it.

use crate::{
    diagnostics::{Problem, Report, WarningKind, code},
    model::{
        shapes::{Role, Shape, ShapeId, Shapes, Struct},
        types::{StructPlan, WgslLayout},
    },
};
use std::{collections::BTreeMap, path::Path};

/// An array or a struct in a uniform buffer keeps to multiples of this.
const UNIFORM_STEP: u64 = 16;

/// A layout, or the first difference from WGSL's.
type Found = Result<WgslLayout, String>;
pub(super) type WgslLayouts = BTreeMap<ShapeId, Found>;

pub(super) fn of(shapes: &Shapes) -> WgslLayouts {
    let mut all = WgslLayouts::new();
    for id in shapes.ids() {
        let layout = one(id, shapes, &all);
        all.insert(id, layout);
    }
    let misplaced: Vec<_> = shapes.ids().flat_map(|id| misplaced_parts(id, shapes, &all)).collect();
    all.extend(misplaced);
    all
}

fn one(id: ShapeId, shapes: &Shapes, parts: &WgslLayouts) -> Found {
    let measures = shapes.measures(id);
    let alignment = measures.std430_alignment;
    match shapes[id] {
        Shape::Vector { .. } | Shape::Pointer(_) => {
            Ok(WgslLayout { size: measures.extent, alignment, suits_uniforms: true })
        }
        Shape::Matrix(matrix) => {
            same("a matrix's stride", matrix.stride, alignment)?;
            Ok(WgslLayout { size: shapes.strided_extent(id), alignment, suits_uniforms: true })
        }
        Shape::Array { element, length, stride } => {
            let element = parts[&element].clone()?;
            same_stride(stride, element)?;
            let suits_uniforms =
                element.suits_uniforms && length.is_some() && stride % UNIFORM_STEP == 0;
            Ok(WgslLayout { size: shapes.strided_extent(id), suits_uniforms, ..element })
        }
        Shape::Struct(ref found) => of_struct(id, found, shapes, parts),
    }
}

fn of_struct(id: ShapeId, found: &Struct, shapes: &Shapes, parts: &WgslLayouts) -> Found {
    let stated_alignment = shapes.origin(id).and_then(|origin| origin.stated_alignment);
    let mut alignment = stated_alignment.unwrap_or(1);
    let mut suits_uniforms = true;
    let mut end = 0_u64;
    let mut end_in_uniform = 0;
    for member in &found.members {
        let inner = parts[&member.shape].clone()?;
        // A WGSL source may move a member with `@align` or `@size`.
        if stated_alignment.is_none() {
            let subject = format!("the offset of {}", code(&member.name));
            same(&subject, member.offset, end.next_multiple_of(inner.alignment))?;
        }
        let is_composite = matches!(shapes[member.shape], Shape::Array { .. } | Shape::Struct(_));
        let step = if is_composite { UNIFORM_STEP } else { 1 };
        suits_uniforms &=
            inner.suits_uniforms && member.offset % step == 0 && member.offset >= end_in_uniform;
        alignment = alignment.max(inner.alignment);
        end = member.offset + inner.size;
        end_in_uniform = member.offset + inner.size.next_multiple_of(step);
    }
    let size = match shapes.measures(id).is_open {
        true => end,
        false => end.next_multiple_of(alignment).max(shapes.stated_size(id)),
    };
    Ok(WgslLayout { size, alignment, suits_uniforms })
}

/// The parts of a shape that have WGSL's layout, but lie where encase would not put them.
fn misplaced_parts(id: ShapeId, shapes: &Shapes, all: &WgslLayouts) -> Vec<(ShapeId, Found)> {
    let mut misplaced = Vec::new();
    let mut check = |part, fits: &dyn Fn(WgslLayout) -> Result<(), String>| {
        if let Some(Err(difference)) = all[&part].clone().ok().map(fits) {
            misplaced.push((part, Err(difference)));
        }
    };
    match &shapes[id] {
        &Shape::Array { element, stride, .. } => {
            check(element, &|layout| same_stride(stride, layout));
        }
        Shape::Struct(found) if found.role == Role::Data => {
            for member in &found.members {
                let subject = format!("its offset in {}", code(&found.name));
                check(member.shape, &|layout| {
                    same(&subject, member.offset, member.offset.next_multiple_of(layout.alignment))
                });
            }
        }
        _ => {}
    }
    misplaced
}

fn same_stride(stride: u64, element: WgslLayout) -> Result<(), String> {
    same("an array's stride", stride, element.size.next_multiple_of(element.alignment))
}

fn same(subject: &str, in_shader: u64, in_wgsl: u64) -> Result<(), String> {
    if in_shader == in_wgsl {
        return Ok(());
    }
    Err(format!("{subject} is {in_shader}, and would be {in_wgsl} in WGSL"))
}

pub(super) fn warn_if_refused(plan: &StructPlan, file: &Path, report: &mut Report) {
    if let Some(Err(difference)) = &plan.encase {
        let message = format!("{} lacks encase's traits: {difference}", code(&plan.shader_name));
        let help = "lay it out as std430, or upload it with its binding's `bytes`";
        report.warn(WarningKind::Unsupported, Problem::new(file, message, help));
    }
}
