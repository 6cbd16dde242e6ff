//! The parts of one stage: its workgroups and primitives, its vertex inputs and its outputs.

use super::{
    constants,
    part::{Part, Place},
};
use crate::{
    config::ReloadSettings,
    model::{
        pipeline::{Pipeline, PipelineStage, StageId, VertexElement, VertexSource},
        plan::PipelinePlan,
        stage_variable_name,
        vertex_format::Format,
    },
};
use serde::{Deserialize, Serialize};
use spirv_reflect_core::{EntryPoint, LocationSlot, Stage, StageVariable};

#[derive(Serialize, Deserialize)]
pub(super) struct StageInterface {
    /// As [`Stage::name`] gives it.
    pub kind: String,
    pub entry_name: String,
    /// The label of its shader.
    pub file: String,
    pub part: Part,
}

impl StageInterface {
    /// The location and the format of each attribute in the app's vertex buffers.
    pub fn attributes(&self) -> Vec<(u32, &'static Format)> {
        let each = self.part.members.iter().filter_map(|part| {
            let Place::Input { location } = part.place? else { return None };
            let (_, format) = part.properties.iter().find(|(what, _)| what == "format")?;
            Some((location, Format::named(format)?))
        });
        each.collect()
    }
}

pub(super) fn of(
    planned: &PipelinePlan<'_>,
    id: StageId,
    settings: &ReloadSettings,
) -> StageInterface {
    let stage = &planned.linked[id];
    let kind = stage.stage().map_or("library", Stage::name);
    let of_forms = |describe: fn(&EntryPoint<'_>) -> String| {
        let mut texts: Vec<_> = stage.forms().filter_map(|form| form.entry).map(describe).collect();
        texts.dedup();
        texts.join(", ")
    };
    let overrides = planned.stages[id.0].overrides.as_ref();
    let mut part = Part::used(format!("{} stage", kind.replace('_', " ")))
        .with("code", code_forms(stage))
        .with("workgroup size", of_forms(workgroup))
        .with("primitive", of_forms(primitives))
        .with("workgroup size by overrides", {
            let formulas = overrides.and_then(|overrides| overrides.workgroup_size.as_ref());
            formulas.map_or("none".into(), |formulas| format!("{formulas:?}"))
        });
    match stage.stage() {
        Some(Stage::Vertex) => part.members.extend(inputs(&planned.linked, id)),
        Some(Stage::Fragment) => part.members.extend(stage.forms().flat_map(|form| outputs(&form))),
        _ => {}
    }
    part.members.extend(constants::of_source(stage, settings));
    StageInterface {
        kind: kind.into(),
        entry_name: stage.entry.map(|entry| entry.name.to_string()).unwrap_or_default(),
        file: stage.shader.label.clone(),
        part,
    }
}

fn code_forms(stage: &PipelineStage<'_>) -> &'static str {
    match (&stage.shader.spirv, &stage.shader.wgsl) {
        (Some(_), Some(_)) => "WGSL and SPIR-V",
        (None, Some(_)) => "WGSL alone",
        _ => "SPIR-V",
    }
}

fn workgroup(entry: &EntryPoint<'_>) -> String {
    let axes = entry.workgroup_size.iter().flatten().map(|axis| match axis.spec_id {
        Some(id) => format!("{} (id {id})", axis.value),
        None => axis.value.to_string(),
    });
    axes.collect::<Vec<_>>().join("x")
}

fn primitives(entry: &EntryPoint<'_>) -> String {
    entry.primitives().iter().map(ToString::to_string).collect::<Vec<_>>().join(" and ")
}

/// What the app's vertex buffers feed, which may be more than the compiler has left in the code.
fn inputs(pipeline: &Pipeline<'_>, id: StageId) -> Vec<Part> {
    let stage = &pipeline[id];
    let variables = stage.entry.map_or(&[][..], |entry| &entry.inputs);
    let mut parts: Vec<_> = match pipeline.vertex_inputs.iter().find(|input| input.stage == id) {
        Some(input) => input.buffers.iter().flat_map(|buffer| fed_by(buffer, pipeline)).collect(),
        None => {
            let input = |(_, name, slot): (_, String, LocationSlot)| {
                let part = Part::used(format!("input {name}")).with("type", slot_type(&slot));
                part.at(Place::Input { location: slot.location })
            };
            slots(stage, variables).into_iter().map(input).collect()
        }
    };
    let semantics = &stage.shader.declarations.semantics;
    let mut known = variables.iter().filter_map(|variable| semantics.get(&variable.id));
    let may_shift =
        stage.shader.dialect.has_registers() && known.all(|semantic| !semantic.has_location);
    for part in &mut parts {
        part.compiled_place = part.place.filter(|_| may_shift);
    }
    parts
}

fn fed_by(buffer: &VertexSource, pipeline: &Pipeline<'_>) -> Vec<Part> {
    let element = match buffer.element {
        VertexElement::Generated(shape) => pipeline.shapes.as_struct(shape),
        VertexElement::Existing(_) => None,
    };
    let members = element.map_or(&[][..], |element| &element.members);
    let parts = buffer.attributes.iter().map(|attribute| {
        let member = members.iter().rfind(|member| member.offset <= attribute.offset);
        let (name, start) = match (&attribute.field, member) {
            (Some(field), _) => (&*field.name, 0),
            (None, Some(member)) => (&*member.name, member.offset),
            (None, None) => ("", 0),
        };
        // A matrix or an array has an attribute for each of its vectors.
        let name = match (attribute.offset - start) / attribute.format.size() {
            0 => format!("input {name}"),
            index => format!("input {name}[{index}]"),
        };
        Part::used(name)
            .at(Place::Input { location: attribute.location })
            .with("format", &attribute.format.name)
            .with("step", if buffer.per_instance { "instance" } else { "vertex" })
    });
    parts.collect()
}

fn outputs(stage: &PipelineStage<'_>) -> Vec<Part> {
    let variables = stage.entry.map_or(&[][..], |entry| &entry.outputs);
    let parts = slots(stage, variables).into_iter().map(|(variable, name, slot)| {
        let LocationSlot { location, component, .. } = slot;
        let place = Place::Output { location, component, index: variable.io.index.unwrap_or(0) };
        let mut part =
            Part::used(format!("output {name}")).at(place).with("type", slot_type(&slot));
        // An attachment that is no longer written gets undefined values.
        part.rules.must_stay = true;
        part
    });
    parts.collect()
}

/// Each location of some variables, with a name for it.
fn slots<'v>(
    stage: &PipelineStage<'_>,
    variables: &'v [StageVariable<'v>],
) -> Vec<(&'v StageVariable<'v>, String, LocationSlot)> {
    let mut all = Vec::new();
    for variable in variables {
        for slot in stage.shader.module.location_slots(variable).unwrap_or_default() {
            let name = match stage_variable_name(&variable.name) {
                "" => format!("at location {}", slot.location),
                name => format!("{name} {}", slot.path).trim_end().into(),
            };
            all.push((variable, name, slot));
        }
    }
    all
}

fn slot_type(slot: &LocationSlot) -> String {
    format!("{} x {}", slot.lanes, slot.scalar)
}
