//! The items of each stage: its entry point, code, workgroups, vertex buffers and outputs.

use super::{
    embed::Embedder,
    member_types::MemberTypes,
    modules::{Owner, PipelineModules, docs},
    overrides::PlannedOverrides,
};
use crate::{
    diagnostics::code,
    model::{
        ItemPath,
        items::{
            Digits, FragmentOutput, Item, Literal, SetPlan, Specialization, StageBindings,
            StagePlan, VertexBufferPlan, Workgroup,
        },
        pipeline::{Pipeline, StageId, Usage, VertexElement, VertexInput},
        stage_variable_name,
        types::Ty,
        vertex_format::Format,
    },
    names::Case,
};
use spirv_reflect_core::{DescriptorKind, EntryPoint, Stage};
use std::{collections::BTreeSet, rc::Rc};

pub(super) fn plan(
    sets: &[Rc<SetPlan>],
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
            let kind = entry.stage.name().replace('_', " ");
            let file = code(&stage.shader.label);
            modules.of(Some(id)).docs = vec![format!("The {kind} stage, from {file}.")];
        }
        let located = stage.entry.filter(|entry| {
            let mut variables = entry.host_variables().iter();
            variables.all(|it| it.is_built_in || stage.shader.states_location(&it.name))
        });
        let input = located.and(pipeline.vertex_inputs.iter().find(|input| input.stage == id));
        let fragment = located.filter(|entry| entry.stage == Stage::Fragment);
        let vertex_buffers = input.map(|input| vertex_buffers(input, types, modules));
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
            bindings: bindings(id, pipeline, sets),
            workgroup: workgroup(id, pipeline, specializations),
            overrides: overrides.and_then(|overrides| overrides.of_stage(id, pipeline)),
            vertex_buffers,
            outputs: fragment.map(|entry| outputs(id, entry, modules)),
            record: record(id, pipeline, types),
        });
        modules.add(Some(id), Item::Stage(plan.clone()));
        plan
    });
    plans.collect()
}

fn bindings(id: StageId, pipeline: &Pipeline<'_>, sets: &[Rc<SetPlan>]) -> Option<StageBindings> {
    if pipeline[id].shader.has_unknown_sets {
        return None;
    }
    let places: BTreeSet<_> = (pipeline.resources.iter().chain(&pipeline.shared_resources))
        .filter(|resource| resource.kind != DescriptorKind::AtomicCounter)
        .filter(|resource| resource.stages.contains(&id))
        .map(|resource| (resource.set, resource.binding))
        .collect();
    let at_place = |(index, binding): (u32, Option<u32>)| {
        let set = sets.iter().find(|set| set.index == index && set.has_counts)?;
        let position = set.bindings.binary_search_by_key(&binding?, |entry| entry.slot.binding);
        Some(set.bindings[position.ok()?].clone())
    };
    let listed: Vec<_> = places.into_iter().map(at_place).collect::<Option<_>>()?;
    Some(match sets.iter().find(|set| set.bindings == listed) {
        Some(set) => StageBindings::OfSet(
            pipeline.module.child(format!("set{}", set.index)).item("BINDINGS"),
        ),
        None => StageBindings::Listed(listed),
    })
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
    let of_stage = specializations.iter().find(|specialization| {
        specialization.module == pipeline.module || specialization.module == stage.module
    });
    let specialized = of_stage.and_then(|specialization| {
        let fields = axes.map(|axis| {
            let entry = specialization
                .entries
                .iter()
                .find(|entry| !entry.is_frozen && Some(entry.id) == axis.spec_id);
            entry.map(|entry| entry.name.clone())
        });
        fields
            .iter()
            .any(Option::is_some)
            .then(|| (specialization.module.item("Specialization"), fields))
    });
    Some(Workgroup { size: axes.map(|axis| axis.value), specialized })
}

fn vertex_buffers(
    input: &VertexInput,
    types: &MemberTypes<'_>,
    modules: &mut PipelineModules<'_>,
) -> Vec<VertexBufferPlan> {
    let owner = Some(input.stage);
    let mut plans = Vec::new();
    for (binding, source) in input.buffers.iter().enumerate() {
        let name = modules.of(owner).constants.take(&format!("{} buffer", source.name));
        let element = match &source.element {
            VertexElement::Generated(shape) => types.contents(*shape),
            VertexElement::Existing(path) => Ty::Foreign(path.clone()),
        };
        if let Some(struct_name) = source.struct_name.as_ref().filter(|name| **name != source.name)
        {
            add_buffer_alias(struct_name, &name, owner, modules);
        }
        if let Ty::Struct(target) = &element {
            for wanted in source.struct_name.iter().chain([&source.name]) {
                add_element_alias(wanted, target, owner, modules);
            }
        }
        let attributes = source.attributes.clone();
        let per_instance = source.per_instance;
        plans.push(VertexBufferPlan { name, binding, per_instance, element, attributes });
    }
    plans
}

/// Gives `VERTEX_BUFFER` the name that it would have beside other structs' buffers.
fn add_buffer_alias(
    struct_name: &str,
    target: &str,
    owner: Owner,
    modules: &mut PipelineModules<'_>,
) {
    let name = modules.of(owner).constants.take(&format!("{struct_name} buffer"));
    let docs = vec![format!("The same as [`{target}`].")];
    let value = Literal { ty: "support::VertexBuffer", digits: Digits::Plain(target.into()) };
    modules.add(owner, Item::Constant { name, docs, value });
}

/// Gives an element one of its names in the stage's module, unless it is defined there so.
fn add_element_alias(
    wanted: &str,
    target: &ItemPath,
    owner: Owner,
    modules: &mut PipelineModules<'_>,
) {
    let wanted = modules.renamed(owner, wanted, Case::Camel);
    let planned = modules.all.at(&target.module).items.iter().find_map(|item| match item {
        Item::Struct(plan) if plan.path == *target => Some(plan.clone()),
        _ => None,
    });
    let module = modules.of(owner);
    let Some((plan, name)) = planned.zip(module.types.take_if_free(&wanted)) else { return };
    let twin = module.types.take_if_free(&format!("{name} fields"));
    let docs = "One element of the vertex buffer.".into();
    module.items.push(Item::Alias { name, docs, target: plan.path.clone() });
    if let Some(name) = twin.filter(|_| plan.foreign.is_none()) {
        let docs = "One element of the vertex buffer, without padding.".into();
        module.items.push(Item::Alias { name, docs, target: plan.twin_path() });
    }
}

fn outputs(
    id: StageId,
    entry: &EntryPoint<'_>,
    modules: &mut PipelineModules<'_>,
) -> Vec<FragmentOutput> {
    const MOST_OUTPUTS: u32 = 64;
    let shader = modules.pipeline[id].shader;
    let mut outputs = Vec::new();
    for variable in entry.outputs.iter().filter(|variable| variable.locations <= MOST_OUTPUTS) {
        let slots = shader.module.location_slots(variable).unwrap_or_default();
        let source_name = stage_variable_name(&variable.name);
        for (element, slot) in slots.iter().enumerate() {
            let Some(format) = Format::exact(slot.scalar, slot.lanes) else { continue };
            let name = match &*modules.renamed(Some(id), source_name, Case::Screaming) {
                "" => format!("output {}", slot.location),
                name if slots.len() > 1 => format!("{name} output {element}"),
                name => format!("{name} output"),
            };
            outputs.push(FragmentOutput {
                name: modules.of(Some(id)).constants.take(&name),
                docs: docs(
                    &shader.variable_comment(source_name),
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
