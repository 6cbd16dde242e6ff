//! Whether a module has as many vertex inputs as its source declares, by the scanner's count.
//!
//! This decides only where no compiler has told which inputs those are.

use super::echo::{Inputs, is_system_value};
use crate::{
    config::Language,
    frontend::{job::Job, scan::Scan},
};
use spirv_reflect_core::EntryPoint;

/// Structs nest no deeper in a real source, and one that holds itself would never end.
const DEEPEST: usize = 4;

pub(super) fn has_all_inputs(entry: &EntryPoint<'_>, job: &Job) -> bool {
    // glslang's HLSL has a variable for each element of an array.
    let is_later_element = |name: &str| name.ends_with(']') && !name.ends_with("[0]");
    let inputs = entry.inputs.iter();
    let found = inputs.filter(|input| !input.is_built_in && !is_later_element(&input.name)).count();
    let variables = job.scan.types.all(|outline| &outline.variables);
    let live = variables.filter(|(variable, places)| places[variable.run].mark.is_none());
    let globals = live.filter(|(variable, _)| variable.has("in")).count();
    let declared = match job.language {
        Language::Glsl => Some(globals),
        Language::Hlsl | Language::Slang => Inputs::of(entry, job).and_then(|inputs| {
            let counts = inputs.types().map(|(_, ty)| inputs_in(ty, &job.scan, 0));
            counts.chain([Some(globals)]).sum()
        }),
        _ => return true,
    };
    // A stage that reads no input needs no buffer.
    declared.map_or(found == 0, |declared| found >= declared)
}

/// Whether a type is plainly a scalar, a vector or a matrix.
pub(super) fn is_numbers(type_name: &str) -> bool {
    const NUMBERS: [&str; 10] =
        ["bool", "double", "dword", "float", "half", "int", "matrix", "min", "uint", "vector"];
    let base = type_name.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
    NUMBERS.contains(&base)
}

/// `None` for a type that the scanner has not seen.
fn inputs_in(type_name: &str, scan: &Scan, depth: usize) -> Option<usize> {
    if is_numbers(type_name) {
        return Some(1);
    }
    if depth > DEEPEST {
        return None;
    }
    let is_named = |path: &[String]| path.last().is_some_and(|last| last == type_name);
    let mut aliases = scan.types.all(|outline| &outline.aliases);
    let mut structs = scan.types.all(|outline| &outline.structs);
    let Some((found, _)) = structs.find(|(found, _)| is_named(&found.path)) else {
        let (alias, _) = aliases.find(|(alias, _)| is_named(&alias.path))?;
        return inputs_in(alias.target.last(), scan, depth + 1);
    };
    let fed = found.members.iter().filter(|member| {
        !member.has("static") && !member.width.as_deref().is_some_and(is_system_value)
    });
    fed.map(|member| inputs_in(member.ty.last(), scan, depth + 1)).sum()
}
