//! The blocks that `pad_to` makes longer than the shader needs.

use super::{member_types::MemberTypes, sizes::power_in};
use crate::{
    config::CodeSettings,
    diagnostics::{Problem, Report, code},
    model::{
        shapes::{Role, Shape, ShapeId, Shapes},
        types::StructPlan,
    },
};
use std::path::Path;

/// No uniform buffer is longer, and a struct must fit on the stack.
const LARGEST_MULTIPLE: u32 = 1 << 16;

/// The size of a struct whose user wants a multiple of `bytes`. It only grows if nothing in the
/// shader follows it.
pub(super) fn padded(id: ShapeId, bytes: u32, shapes: &Shapes, types: &MemberTypes<'_>) -> u64 {
    let size = types.layouts[&id].size;
    if !(1..=LARGEST_MULTIPLE).contains(&bytes) || !may_grow(id, shapes, types) {
        return size;
    }
    // No type of a field is more aligned than glam's.
    let alignment = power_in(size).min(16);
    let bytes = u64::from(bytes);
    size.next_multiple_of(bytes * (alignment / power_in(bytes)).max(1))
}

fn may_grow(id: ShapeId, shapes: &Shapes, types: &MemberTypes<'_>) -> bool {
    let holds_it = |other| match &shapes[other] {
        Shape::Array { element, .. } => *element == id,
        Shape::Struct(found) => {
            types.layouts.contains_key(&other)
                && found.members.iter().any(|member| member.shape == id)
        }
        _ => false,
    };
    shapes.as_struct(id).is_some_and(|found| found.role == Role::Data)
        && !shapes.measures(id).is_open
        && !shapes.ids().any(holds_it)
        && !shapes.pointees().iter().any(|pointee| pointee.shape == Some(id))
}

/// What the user wants a struct's size to be a multiple of.
pub(super) fn wanted(plan: &StructPlan, settings: &CodeSettings) -> Option<u32> {
    if plan.is_vertex {
        return None;
    }
    let names = [&plan.shader_name, &plan.path.name];
    settings.size_multiples.select(&plan.path.module, &names).copied()
}

/// Reports a struct that did not get the size that the user wants.
pub(super) fn check(plan: &StructPlan, file: &Path, settings: &CodeSettings, report: &mut Report) {
    let Some(bytes) = wanted(plan, settings) else { return };
    let name = code(&plan.shader_name);
    if !(1..=LARGEST_MULTIPLE).contains(&bytes) {
        let message = format!("`pad_to` cannot round {name} up to {bytes} bytes");
        report.error(Problem::in_settings(message, format!("give 1 to {LARGEST_MULTIPLE}")));
    } else if plan.size % u64::from(bytes) != 0 {
        let message = format!(
            "`pad_to` cannot round {name} up to {bytes} bytes: the shader needs it to have {}",
            plan.size
        );
        let help = "name a whole buffer's struct that has no runtime array, and is in no array or \
                    other struct; or pad it in the shader";
        report.error(Problem::new(file, message, help));
    }
}
