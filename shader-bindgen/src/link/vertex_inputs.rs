//! Which inputs a vertex stage has: those in its module, and those that its source declares.

use crate::model::{
    Shader, VertexField, VertexParameter, stage_variable_name, vertex_format::Format,
};
use spirv_reflect_core::EntryPoint;
use std::collections::HashSet;

/// Devices have 32 or 64 locations.
const MOST_LOCATIONS: u64 = 1024;

/// The name of the buffer for parameters that are not structs.
const LOOSE_INPUTS: &str = "OtherInputs";

/// One struct that an entry function takes, or all its other parameters.
pub(super) struct InputStruct {
    pub name: String,
    /// The name of its parameter.
    pub parameter: String,
    pub comment: Vec<String>,
    pub fields: Vec<VertexField>,
}

/// Those in the module, in location order. `None` if they cannot all be fed.
pub(super) fn compiled(entry: &EntryPoint<'_>, shader: &Shader) -> Option<Vec<VertexField>> {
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
        let name = if is_ambiguous { &variable.name } else { own };
        inputs.extend(VertexField::all_of(variable, name, &shader.module)?);
    }
    inputs.iter_mut().for_each(|input| input.comment = shader.variable_comment(&input.name));
    let mut inputs = join_components(inputs);
    inputs.sort_by_key(|input| input.locations[0]);
    can_be_fed(&inputs).then_some(inputs)
}

/// All that the source declares, in location order. `None` if they cannot all be fed.
pub(super) fn declared(entry: &EntryPoint<'_>, shader: &Shader) -> Option<Vec<VertexField>> {
    let mut all = Vec::new();
    for parameter in shader.parameters_of(entry) {
        all.extend(commented(parameter, shader).into_iter().map(|field| (parameter, field)));
    }
    let named = |(parameter, field): &(&VertexParameter, VertexField)| {
        let is_ambiguous = all.iter().filter(|(_, other)| other.name == field.name).count() > 1;
        match is_ambiguous && parameter.struct_name.is_some() {
            true => {
                VertexField { name: format!("{}.{}", parameter.name, field.name), ..field.clone() }
            }
            false => field.clone(),
        }
    };
    let mut inputs: Vec<_> = all.iter().map(named).collect();
    inputs.sort_by_key(|input| input.locations[0]);
    can_be_fed(&inputs).then_some(inputs)
}

/// In the order of the parameters. There are none unless some parameter is a struct.
pub(super) fn structs(entry: &EntryPoint<'_>, shader: &Shader) -> Vec<InputStruct> {
    let mut structs: Vec<InputStruct> = Vec::new();
    if shader.parameters_of(entry).all(|parameter| parameter.struct_name.is_none()) {
        return structs;
    }
    for parameter in shader.parameters_of(entry) {
        let fields = commented(parameter, shader);
        let loose = structs.iter_mut().find(|own| own.parameter.is_empty());
        match (&parameter.struct_name, loose) {
            (Some(name), _) => {
                let declared = shader.declarations.structure(name);
                let comment = declared.map(|found| found.comment.clone()).unwrap_or_default();
                let (name, parameter) = (name.clone(), parameter.name.clone());
                structs.push(InputStruct { name, parameter, comment, fields });
            }
            (None, Some(loose)) => loose.fields.extend(fields),
            (None, None) => {
                let (parameter, comment) = Default::default();
                structs.push(InputStruct { name: LOOSE_INPUTS.into(), parameter, comment, fields });
            }
        }
    }
    structs
}

fn commented(parameter: &VertexParameter, shader: &Shader) -> Vec<VertexField> {
    let mut fields = parameter.fields.clone();
    for field in &mut fields {
        let owner = parameter.struct_name.as_ref();
        let declared = owner.and_then(|owner| shader.declarations.member(owner, &field.name));
        field.comment = declared.map(|found| found.comment.clone()).unwrap_or_default();
    }
    fields
}

pub(super) fn can_be_fed(inputs: &[VertexField]) -> bool {
    inputs.iter().all(|input| Format::exact(input.scalar, input.lanes).is_some())
        && inputs.iter().map(|input| input.locations.len() as u64).sum::<u64>() <= MOST_LOCATIONS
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
            VertexField { name, locations: vec![location], is_matrix: false, ..input.clone() }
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
