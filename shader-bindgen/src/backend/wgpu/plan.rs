//! The items of the `for_wgpu` modules.

use super::binding_types::{BindingType, binding_type, vertex_format};
use crate::{
    backend::api_modules::{ApiModules, Refusal, sets_by_index},
    diagnostics::{Problem, Report, WarningKind, code},
    model::{
        ItemPath,
        items::{SetBinding, SetPlan, StagePlan},
        pipeline::{Pipeline, PipelineStage},
        plan::PipelinePlan,
    },
};
use spirv_reflect_core::Stage;
use std::rc::Rc;

#[derive(Debug, PartialEq)]
pub(super) enum WgpuItem {
    /// With a type for each binding.
    BindGroup {
        set: Rc<SetPlan>,
        types: Vec<BindingType>,
        label: String,
    },
    /// For each group up to the last, whether it has bindings.
    GroupLayouts {
        groups: Vec<bool>,
        label: String,
    },
    PipelineLayout {
        groups: Vec<bool>,
        immediate_size: u64,
        label: String,
    },
    ShaderModule {
        is_wgsl: bool,
        label: String,
    },
    /// Each buffer's constant, and its number of attributes.
    VertexBuffers(Vec<(ItemPath, usize)>),
}

pub(super) fn plan(pipeline: &PipelinePlan<'_>, report: &mut Report) -> ApiModules<WgpuItem> {
    let (linked, mut modules) = (&pipeline.linked, ApiModules::new("wgpu"));
    if let Err(refusal) = check_stages(linked) {
        modules.refuse(pipeline, refusal, report);
        return modules;
    }
    for (stage, plan) in linked.stages.iter().zip(&pipeline.stages) {
        let module =
            (plan.spirv.is_some() || plan.wgsl.is_some()).then(|| WgpuItem::ShaderModule {
                is_wgsl: plan.wgsl.is_some(),
                label: stage.shader.label.clone(),
            });
        for item in module.into_iter().chain(vertex_buffers(stage, plan, report)) {
            modules.below(&stage.module).items.push(item);
        }
    }
    match layout_items(pipeline) {
        Ok(items) => modules.below(&linked.module).items.extend(items),
        Err(refusal) => modules.refuse(pipeline, refusal, report),
    }
    modules
}

fn check_stages(pipeline: &Pipeline<'_>) -> Result<(), Refusal> {
    use Stage::{Compute, Fragment, Mesh, Task, Vertex};
    let mut stages = pipeline.stages.iter().filter_map(PipelineStage::stage);
    match stages.find(|stage| !matches!(stage, Vertex | Fragment | Compute | Task | Mesh)) {
        None => Ok(()),
        Some(stage) => {
            let reason = format!("wgpu has no {} stage", stage.name().replace('_', " "));
            Err(Refusal::new(reason, "do that work in a vertex or compute shader"))
        }
    }
}

fn layout_items(pipeline: &PipelinePlan<'_>) -> Result<Vec<WgpuItem>, Refusal> {
    let (linked, sets) = (&pipeline.linked, sets_by_index(pipeline)?);
    let (label, mut items) = (linked.module.to_string(), Vec::new());
    for set in sets.iter().flatten() {
        let types = set.bindings.iter().map(|own| {
            binding_type(&own.slot, min_binding_size(own, linked)).map_err(|(what, help)| {
                Refusal::new(format!("{} is {what}", code(&own.slot.name)), help)
            })
        });
        let types = types.collect::<Result<_, _>>()?;
        items.push(WgpuItem::BindGroup { set: set.clone(), types, label: label.clone() });
    }
    let groups: Vec<_> = sets.iter().map(Option::is_some).collect();
    items.push(WgpuItem::GroupLayouts { groups: groups.clone(), label: label.clone() });
    if linked.is_complete() {
        items.push(WgpuItem::PipelineLayout {
            groups,
            immediate_size: immediate_size(linked),
            label,
        });
    }
    Ok(items)
}

/// A struct that is also an array's element may be smaller than a block would be.
fn min_binding_size(binding: &SetBinding, pipeline: &Pipeline<'_>) -> u64 {
    let own_size = binding.struct_size.filter(|_| !pipeline.layout.is_shared);
    binding.slot.min_size.min(own_size.unwrap_or(u64::MAX))
}

/// wgpu counts a struct's padding at the end too.
fn immediate_size(pipeline: &Pipeline<'_>) -> u64 {
    let alignments = pipeline
        .push_blocks
        .iter()
        .map(|block| pipeline.shapes.measures(block.shape).std430_alignment);
    let alignment = if pipeline.layout.is_shared { 16 } else { alignments.max().unwrap_or(4) };
    let end = pipeline.layout.push_ranges.last().map_or(0, |range| range.end);
    end.next_multiple_of(alignment).min(u32::MAX.into())
}

fn vertex_buffers(
    stage: &PipelineStage<'_>,
    plan: &StagePlan,
    report: &mut Report,
) -> Option<WgpuItem> {
    let buffers = plan.vertex_buffers.as_ref()?;
    let mut attributes = buffers.iter().flat_map(|buffer| &buffer.attributes);
    if let Some(lacking) = attributes.find(|attribute| vertex_format(attribute.format).is_none()) {
        let message = format!(
            "wgpu has no vertex format {} for location {}",
            lacking.format.name, lacking.location
        );
        let help = "feed it from another with `VertexBuffer::format`, such as one of four lanes";
        report.warn(WarningKind::Unsupported, Problem::new(&stage.shader.path, message, help));
        return None;
    }
    let constants =
        buffers.iter().map(|buffer| (stage.module.item(&buffer.name), buffer.attributes.len()));
    Some(WgpuItem::VertexBuffers(constants.collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Example;

    #[test]
    fn a_layout_is_planned_or_refused_with_its_reason() {
        let example = Example::new(|builder| builder);
        let pipelines = example.plan().pipelines;
        assert_eq!(
            layout_items(&pipelines[0]).unwrap_err().reason,
            "`albedo` is a combined image sampler"
        );
        let label = "particles::comp".into();
        let expected = WgpuItem::PipelineLayout { groups: vec![true], immediate_size: 4, label };
        assert_eq!(layout_items(&pipelines[1]).unwrap().last(), Some(&expected));
    }
}
