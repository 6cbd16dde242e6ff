//! A vertex stage's inputs, as the fields that would feed them.

use super::stage_variable_name;
use crate::{
    collections::{IntoVec, sort_by},
    model::Shader,
    model::vertex_format::Format,
};
use spirv_reflect_core::{EntryPoint, Scalar, ScalarKind, TypeKind};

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
        let wrapper = shader.module.as_struct(variable.ty).filter(|found| {
            found.name.starts_with("_MatrixStorage_") || found.name.starts_with("_Array_")
        });
        let own = stage_variable_name(&variable.name);
        // Fields of two parameters may share a name.
        let is_ambiguous = entry
            .inputs
            .iter()
            .any(|other| other.id != variable.id && stage_variable_name(&other.name) == own);
        for slots in shader
            .module
            .location_slots(variable)?
            .chunk_by(|a, b| (&a.path, a.scalar, a.lanes) == (&b.path, b.scalar, b.lanes))
        {
            let slot = &slots[0];
            let name = match (
                if is_ambiguous { &variable.name } else { own },
                if wrapper.is_some() { "" } else { &slot.path },
            ) {
                ("", "") => format!("location_{}", slot.location),
                (name, "") | ("", name) => name.into(),
                (name, path) => format!("{name}.{path}"),
            };
            let scalar = if slot.scalar.kind == ScalarKind::Bool {
                Scalar::new(ScalarKind::Uint, 32)
            } else {
                slot.scalar
            };
            inputs.push(Input {
                comment: shader
                    .declarations
                    .variable(&name)
                    .map(|found| found.comment.clone())
                    .unwrap_or_default(),
                name,
                scalar,
                lanes: slot.lanes,
                locations: slots.iter().map(|slot| slot.location).into_vec(),
                component: slot.component,
                is_matrix: matches!(shader.module[variable.ty].kind, TypeKind::Matrix(_)),
            });
        }
    }
    let mut inputs = join_components(inputs);
    sort_by(&mut inputs, &|a, b| a.locations[0].cmp(&b.locations[0]));
    inputs.iter().all(|input| Format::exact(input.scalar, input.lanes).is_some()).then_some(inputs)
}

/// A location has one attribute, so inputs that share one by components become one field.
fn join_components(inputs: Vec<Input>) -> Vec<Input> {
    let mut split = Vec::new();
    for input in &inputs {
        if input.component > 0 {
            split.extend_from_slice(&input.locations);
        }
    }
    let (mut whole, mut pieces) = (Vec::new(), Vec::new());
    for input in inputs {
        if !input.locations.iter().any(|at| split.contains(at)) {
            whole.push(input);
            continue;
        }
        for (index, &location) in input.locations.iter().enumerate() {
            let name = if input.locations.len() > 1 {
                format!("{}_{index}", input.name)
            } else {
                input.name.clone()
            };
            pieces.push(Input {
                name,
                locations: vec![location],
                is_matrix: false,
                ..input.clone()
            });
        }
    }
    sort_by(&mut pieces, &|a, b| (a.locations[0], a.component).cmp(&(b.locations[0], b.component)));
    for same in pieces.chunk_by(|a, b| a.locations == b.locations) {
        let (mut lanes, mut names, mut comment) = (1, Vec::new(), Vec::new());
        for piece in same {
            let first_lane =
                if piece.scalar.bits == 64 { piece.component / 2 } else { piece.component };
            lanes = first_lane.saturating_add(piece.lanes).max(lanes);
            names.push(&*piece.name);
            comment.push(format!("{} starts at element {first_lane}.", piece.name));
        }
        let name = names.join("_");
        whole.push(Input { name, lanes, comment, ..same[0].clone() });
    }
    whole
}
