//! Which inputs a vertex stage has: those that its source declares, or else those in its module.

use crate::{
    diagnostics::code,
    model::{Shader, VertexField, VertexParameter, stage_variable_name, vertex_format::Format},
};
use spirv_reflect_core::EntryPoint;
use std::collections::{HashMap, HashSet};

/// Devices have 32 or 64 locations.
const MOST_LOCATIONS: u64 = 1024;

pub(super) struct Input<'s> {
    pub field: VertexField,
    /// The parameter that it is a member of, if that is a struct.
    pub parameter: Option<&'s VertexParameter>,
    /// What the module calls it, where that has it. DXC goes by the semantic.
    pub compiled_name: Option<String>,
}

/// Why no buffers can feed a stage, and what to do about it.
pub(super) type Refusal = (String, &'static str);

/// In the order of their declarations, or of their locations where only the module is known.
pub(super) fn of<'s>(
    entry: &'s EntryPoint<'_>,
    shader: &'s Shader,
) -> Result<Vec<Input<'s>>, Refusal> {
    let compiled = compiled(entry, shader).ok_or_else(without_format)?;
    let mut inputs = Vec::new();
    for parameter in shader.parameters_of(entry) {
        for mut field in parameter.fields.iter().cloned() {
            let owner = parameter.struct_name.as_ref();
            let declared = owner.and_then(|owner| shader.declarations.member(owner, &field.name));
            field.comment = declared.map(|found| found.comment.clone()).unwrap_or_default();
            let used = compiled.iter().find(|used| used.locations == field.locations);
            // A record of version 1 has Slang's matrices as arrays.
            field.matrix = field.matrix.or(used.and_then(|used| used.matrix));
            let compiled_name = used.map(|used| used.name.clone());
            inputs.push(Input { field, parameter: owner.and(Some(parameter)), compiled_name });
        }
    }
    if inputs.is_empty() {
        let loose = |field| Input { field, parameter: None, compiled_name: None };
        inputs.extend(compiled.into_iter().map(loose));
    }
    check(&inputs)?;
    Ok(inputs)
}

/// Those in the module, in location order. `None` if they take too many locations.
fn compiled(entry: &EntryPoint<'_>, shader: &Shader) -> Option<Vec<VertexField>> {
    if entry.inputs.iter().map(|variable| u64::from(variable.locations)).sum::<u64>()
        > MOST_LOCATIONS
    {
        return None;
    }
    let mut inputs = Vec::new();
    for variable in &entry.inputs {
        let short_name = stage_variable_name(&variable.name);
        // Fields of two parameters may share a name.
        let mut others = entry.inputs.iter().filter(|other| other.id != variable.id);
        let is_ambiguous = others.any(|other| stage_variable_name(&other.name) == short_name);
        let name = if is_ambiguous { &variable.name } else { short_name };
        inputs.extend(VertexField::all_of(variable, name, &shader.module)?);
    }
    inputs.iter_mut().for_each(|input| input.comment = shader.variable_comment(&input.name));
    let mut inputs = join_components(inputs);
    inputs.sort_by_key(|input| input.locations[0]);
    Some(inputs)
}

fn without_format() -> Refusal {
    let cause = "Vulkan has no format for an input, or there are over 1,024 locations";
    (cause.into(), "use 8- to 64-bit numbers")
}

fn check(inputs: &[Input<'_>]) -> Result<(), Refusal> {
    let mut names_by_location = HashMap::new();
    for Input { field, .. } in inputs {
        for location in &field.locations {
            if let Some(other) = names_by_location.insert(location, &field.name) {
                let both = format!("{} and {}", code(other), code(&field.name));
                let help = "give each its own locations. In Slang, remove `row_major` or \
                            `column_major` from a matrix that is not square";
                return Err((format!("{both} are both at location {location}"), help));
            }
        }
        let has_format = Format::exact(field.scalar, field.lanes).is_some();
        if !has_format || names_by_location.len() as u64 > MOST_LOCATIONS {
            return Err(without_format());
        }
    }
    Ok(())
}

/// A location has one attribute, so inputs that share one by components become one field.
fn join_components(inputs: Vec<VertexField>) -> Vec<VertexField> {
    let shared: HashSet<u32> = inputs
        .iter()
        .filter(|input| input.component > 0)
        .flat_map(|input| input.locations.clone())
        .collect();
    let (split, mut whole): (Vec<_>, Vec<_>) =
        inputs.into_iter().partition(|input| input.locations.iter().any(|at| shared.contains(at)));
    let mut pieces = Vec::new();
    for input in &split {
        pieces.extend(input.locations.iter().enumerate().map(|(index, &location)| {
            let name = match input.locations.len() {
                1 => input.name.clone(),
                _ => format!("{}_{index}", input.name),
            };
            VertexField { name, locations: vec![location], matrix: None, ..input.clone() }
        }));
    }
    pieces.sort_by_key(|piece| (piece.locations[0], piece.component));
    for same in pieces.chunk_by(|a, b| a.locations == b.locations) {
        let first_lane = |piece: &VertexField| {
            if piece.scalar.bits == 64 { piece.component / 2 } else { piece.component }
        };
        let starts = |piece: &VertexField| {
            format!("{} starts at element {}.", piece.name, first_lane(piece))
        };
        whole.push(VertexField {
            name: same.iter().map(|piece| &*piece.name).collect::<Vec<_>>().join("_"),
            lanes: same
                .iter()
                .map(|piece| first_lane(piece).saturating_add(piece.lanes))
                .fold(1, u32::max),
            comment: same.iter().map(starts).collect(),
            ..same[0].clone()
        });
    }
    whole
}
