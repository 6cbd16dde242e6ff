//! The items of each stage: its entry point, code, workgroups, vertex buffers and outputs.

use super::{
    embed::Embedder,
    member_types::MemberTypes,
    modules::{PipelineModules, docs},
    overrides::PlannedOverrides,
};
use crate::{
    diagnostics::code,
    model::{
        items::{
            FragmentOutput, InputBuffers, Item, Specialization, StagePlan, VertexBufferPlan,
            Workgroup,
        },
        pipeline::{Pipeline, StageId, Usage, VertexElement, VertexInput, VertexSource},
        stage_variable_name,
        types::Ty,
        vertex_format::Format,
    },
    names::Case,
};
use spirv_reflect_core::{EntryPoint, Stage};
use std::rc::Rc;

pub(super) fn plan(
    specializations: &[Rc<Specialization>],
    overrides: Option<&PlannedOverrides<'_>>,
    types: &MemberTypes<'_>,
    embedder: &mut Embedder<'_>,
    modules: &mut PipelineModules<'_>,
) -> Vec<Rc<StagePlan>> {
    let pipeline = modules.pipeline;
    let plans = pipeline.stage_ids().map(|id| {
        let stage = &pipeline[id];
        if let Some(entry) = stage.entry.filter(|_| stage.module != pipeline.module) {
            let (kind, file) = (entry.stage.name().replace('_', " "), code(&stage.shader.label));
            modules.of(Some(id)).docs = vec![format!("The {kind} stage, from {file}.")];
        }
        let input = pipeline.vertex_inputs.iter().find(|input| input.stage == id);
        let fragment = stage.entry.filter(|entry| entry.stage == Stage::Fragment);
        let vertex_buffers = input.map(|input| vertex_buffers(input, types, modules));
        let input_buffers = input
            .zip(vertex_buffers.as_deref())
            .and_then(|(input, own)| input_buffers(input, own, types, modules));
        let plan = Rc::new(StagePlan {
            index: id.0,
            entry: stage.entry.map(|entry| (entry.stage, entry.name.to_string())),
            spirv: stage
                .shader
                .spirv
                .as_ref()
                .and_then(|bytes| embedder.embed(stage, bytes, "spv")),
            wgsl: stage
                .shader
                .wgsl
                .as_ref()
                .and_then(|text| embedder.embed(stage, text.as_bytes(), "wgsl")),
            workgroup: workgroup(id, pipeline, specializations),
            overrides: overrides.and_then(|overrides| overrides.of_stage(id, pipeline)),
            vertex_buffers,
            input_buffers,
            outputs: fragment.map(|entry| outputs(id, entry, modules)),
            record: record(id, pipeline, types),
        });
        modules.add(Some(id), Item::Stage(plan.clone()));
        plan
    });
    plans.collect()
}

fn record(id: StageId, pipeline: &Pipeline<'_>, types: &MemberTypes<'_>) -> Option<Ty> {
    let mut records = pipeline.unbound_blocks.iter().filter(|block| block.usage == Usage::Record);
    records.find(|block| block.stages.contains(&id)).map(|block| types.contents(block.shape))
}

fn workgroup(
    id: StageId,
    pipeline: &Pipeline<'_>,
    specializations: &[Rc<Specialization>],
) -> Option<Workgroup> {
    let stage = &pipeline[id];
    let entry = stage
        .entry
        .filter(|entry| !stage.shader.open_workgroups.iter().any(|name| *name == entry.name))?;
    let axes = entry.workgroup_size?;
    let own = specializations
        .iter()
        .find(|own| own.module == pipeline.module || own.module == stage.module);
    let specialized = own.and_then(|own| {
        let fields = axes.map(|axis| {
            let entry =
                own.entries.iter().find(|entry| !entry.is_frozen && Some(entry.id) == axis.spec_id);
            entry.map(|entry| entry.name.clone())
        });
        fields.iter().any(Option::is_some).then(|| (own.module.item("Specialization"), fields))
    });
    Some(Workgroup { size: axes.map(|axis| axis.value), specialized })
}

fn vertex_buffers(
    input: &VertexInput,
    types: &MemberTypes<'_>,
    modules: &mut PipelineModules<'_>,
) -> Vec<VertexBufferPlan> {
    let buffers = input.buffers.iter().enumerate().map(|(binding, source)| {
        let name = modules.of(Some(input.stage)).constants.take(&format!("{} buffer", source.name));
        vertex_buffer(name, binding, source, types)
    });
    buffers.collect()
}

/// `planned` are the stage's vertex buffers, whose constants serve where they are the same.
fn input_buffers(
    input: &VertexInput,
    planned: &[VertexBufferPlan],
    types: &MemberTypes<'_>,
    modules: &mut PipelineModules<'_>,
) -> Option<InputBuffers> {
    let constants = &mut modules.of(Some(input.stage)).constants;
    let buffers = input.declared.iter().enumerate().map(|(binding, source)| {
        if input.buffers.get(binding) == Some(source) {
            return planned[binding].clone();
        }
        let buffer = vertex_buffer(String::new(), binding, source, types);
        let element =
            if let Ty::Struct(path) = &buffer.element { &path.name } else { &source.name };
        VertexBufferPlan { name: constants.take(&format!("{element} buffer")), ..buffer }
    });
    let buffers: Vec<_> = buffers.collect();
    (!buffers.is_empty()).then(|| InputBuffers { name: constants.take("input buffers"), buffers })
}

fn vertex_buffer(
    name: String,
    binding: usize,
    source: &VertexSource,
    types: &MemberTypes<'_>,
) -> VertexBufferPlan {
    VertexBufferPlan {
        name,
        binding,
        per_instance: source.per_instance,
        element: match &source.element {
            VertexElement::Generated(shape) => types.contents(*shape),
            VertexElement::Existing(path) => Ty::Foreign(path.clone()),
        },
        attributes: source.attributes.clone(),
    }
}

fn outputs(
    id: StageId,
    entry: &EntryPoint<'_>,
    modules: &mut PipelineModules<'_>,
) -> Vec<FragmentOutput> {
    const MOST_OUTPUTS: u32 = 64;
    let (shader, mut outputs) = (modules.pipeline[id].shader, Vec::new());
    for variable in entry.outputs.iter().filter(|variable| variable.locations <= MOST_OUTPUTS) {
        let slots = shader.module.location_slots(variable).unwrap_or_default();
        let own = stage_variable_name(&variable.name);
        for (element, slot) in slots.iter().enumerate() {
            let Some(format) = Format::exact(slot.scalar, slot.lanes) else { continue };
            let name = match &*modules.renamed(Some(id), own, Case::Screaming) {
                "" => format!("output {}", slot.location),
                name if slots.len() > 1 => format!("{name} output {element}"),
                name => format!("{name} output"),
            };
            outputs.push(FragmentOutput {
                name: modules.of(Some(id)).constants.take(&name),
                docs: docs(
                    &shader.variable_comment(own),
                    format!("The output at location {}.", slot.location),
                ),
                location: slot.location,
                index: variable.io.index.unwrap_or(0),
                format,
            });
        }
    }
    outputs.sort_by_key(|output| (output.location, output.index));
    outputs
}
