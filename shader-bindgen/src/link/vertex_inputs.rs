//! A vertex stage's inputs, as the fields that would feed them.

use crate::model::{Shader, Wrapper, stage_variable_name, vertex_format::Format};
use spirv_reflect_core::{EntryPoint, Scalar, ScalarKind, StageVariable, TypeKind};
use std::collections::HashSet;

/// Devices have 32 or 64 locations.
const MOST_LOCATIONS: u64 = 1024;

/// A variable, or a field of one, that takes one or more locations.
#[derive(Clone)]
pub(super) struct Input {
    pub name: String,
    pub scalar: Scalar,
    pub lanes: u32,
    pub locations: Vec<u32>,
    pub component: u32,
    pub is_matrix: bool,
    pub comment: Vec<String>,
}

/// In location order. `None` if they cannot all be fed.
pub(super) fn inputs(entry: &EntryPoint<'_>, shader: &Shader) -> Option<Vec<Input>> {
    if entry.inputs.iter().map(|variable| u64::from(variable.locations)).sum::<u64>()
        > MOST_LOCATIONS
    {
        return None;
    }
    let mut inputs = Vec::new();
    for variable in &entry.inputs {
        let own = stage_variable_name(&variable.name);
        // Fields of two parameters may share a name.
        let mut others = entry.inputs.iter().filter(|other| other.id != variable.id);
        let is_ambiguous = others.any(|other| stage_variable_name(&other.name) == own);
        inputs.extend(fields_of(
            variable,
            if is_ambiguous { &variable.name } else { own },
            shader,
        )?);
    }
    let mut inputs = join_components(inputs);
    inputs.sort_by_key(|input| input.locations[0]);
    inputs.iter().all(|input| Format::exact(input.scalar, input.lanes).is_some()).then_some(inputs)
}

fn fields_of(variable: &StageVariable<'_>, name: &str, shader: &Shader) -> Option<Vec<Input>> {
    let is_wrapper = shader.module.as_struct(variable.ty).and_then(Wrapper::of).is_some();
    let slots = shader.module.location_slots(variable)?;
    let fields =
        slots.chunk_by(|a, b| (&a.path, a.scalar, a.lanes) == (&b.path, b.scalar, b.lanes));
    let inputs = fields.map(|slots| {
        let first = &slots[0];
        let name = match (name, if is_wrapper { "" } else { &first.path }) {
            ("", "") => format!("location_{}", first.location),
            (name, "") | ("", name) => name.into(),
            (name, path) => format!("{name}.{path}"),
        };
        Input {
            comment: shader.variable_comment(&name),
            name,
            scalar: match first.scalar.kind {
                ScalarKind::Bool => Scalar::new(ScalarKind::Uint, 32),
                _ => first.scalar,
            },
            lanes: first.lanes,
            locations: slots.iter().map(|slot| slot.location).collect(),
            component: first.component,
            is_matrix: matches!(shader.module[variable.ty].kind, TypeKind::Matrix(_)),
        }
    });
    Some(inputs.collect())
}

/// A location has one attribute, so inputs that share one by components become one field.
fn join_components(inputs: Vec<Input>) -> Vec<Input> {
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
            Input { name, locations: vec![location], is_matrix: false, ..input.clone() }
        }));
    }
    pieces.sort_by_key(|piece| (piece.locations[0], piece.component));
    for same in pieces.chunk_by(|a, b| a.locations == b.locations) {
        let first_lane = |piece: &Input| {
            if piece.scalar.bits == 64 { piece.component / 2 } else { piece.component }
        };
        let starts =
            |piece: &Input| format!("{} starts at element {}.", piece.name, first_lane(piece));
        whole.push(Input {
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
