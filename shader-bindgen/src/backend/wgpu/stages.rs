//! The items of one stage: its shader module, its constants and its vertex buffers.

use super::{
    binding_types::vertex_format,
    items::{
        Constants, ShaderModule, SpecializedValue, ToF64, VertexBuffer, VertexBuffers, WgpuItem,
    },
    older_wgsl::{self, Replacements},
    versions::{Version, upgrade_advice},
};
use crate::{
    diagnostics::{Problem, Report, WarningKind},
    model::{
        ItemPath,
        items::{SpecEntry, VertexBufferPlan},
        pipeline::{PipelineStage, StageId, VertexAttribute},
        plan::PipelinePlan,
        types::{F16, HALF},
    },
    names::{Case, Namespace},
};

pub(super) struct StageItems {
    /// `None` where no code is embedded.
    pub module: Option<ShaderModule>,
    pub constants: Option<Constants>,
    /// For a vertex stage whose inputs wgpu can feed.
    pub vertex_buffers: Option<VertexBuffers>,
}

impl StageItems {
    pub fn plan(
        pipeline: &PipelinePlan<'_>,
        id: StageId,
        version: &Version,
        report: &mut Report,
    ) -> Self {
        let stage = &pipeline.linked[id];
        let plan = &pipeline.stages[id.0];
        let module = (plan.spirv.is_some() || plan.wgsl.is_some()).then(|| ShaderModule {
            label: stage.shader.label.clone(),
            wgsl: stage.shader.wgsl.is_some().then(|| replacements(stage, version)),
            permutation: permutation(pipeline),
        });
        let buffers = plan.vertex_buffers.as_ref().and_then(|buffers| {
            let planned = vertex_buffers(stage, buffers, version);
            planned.map_err(|problem| report.warn(WarningKind::Unsupported, problem)).ok()
        });
        Self { module, constants: constants(pipeline, id, report), vertex_buffers: buffers }
    }

    pub fn into_items(self) -> impl Iterator<Item = WgpuItem> {
        let each = [
            self.module.map(WgpuItem::ShaderModule),
            self.constants.map(WgpuItem::Constants),
            self.vertex_buffers.map(WgpuItem::VertexBuffers),
        ];
        each.into_iter().flatten()
    }
}

fn replacements(stage: &PipelineStage<'_>, version: &Version) -> Replacements {
    let texts = stage.forms().filter_map(|form| form.shader.wgsl.as_deref());
    older_wgsl::replacements(texts, version)
}

/// A key gives all stages as WGSL or all as SPIR-V, so it does not serve a mixture.
pub(super) fn permutation(pipeline: &PipelinePlan<'_>) -> Option<ItemPath> {
    let is_wgsl = |stage: &PipelineStage<'_>| stage.shader.wgsl.is_some();
    let stages = &pipeline.linked.stages;
    pipeline
        .permutation
        .clone()
        .filter(|_| stages.iter().all(is_wgsl) || !stages.iter().any(is_wgsl))
}

fn constants(pipeline: &PipelinePlan<'_>, id: StageId, report: &mut Report) -> Option<Constants> {
    let stage = &pipeline.linked[id];
    let plan = &pipeline.stages[id.0];
    if let Some(overrides) = pipeline.overrides.as_ref().filter(|_| plan.overrides.is_some()) {
        return Some(Constants::Overrides(overrides.ty.clone()));
    }
    plan.spirv.as_ref().filter(|_| plan.wgsl.is_none())?;
    let modules = [&pipeline.linked.module, &stage.module];
    let all = pipeline.specializations.iter().find(|plan| modules.contains(&&plan.module))?;
    let declared: Vec<_> =
        stage.forms().flat_map(|form| form.shader.module.spec_constants()).collect();
    let entries =
        all.entries.iter().filter(|entry| declared.iter().any(|found| found.id == entry.id));
    let values: Vec<_> = entries
        .filter(|entry| !entry.is_frozen)
        .filter_map(|entry| {
            let value = specialized_value(entry);
            if value.is_none() {
                let message = format!("wgpu cannot set `{}`, which keeps its default", entry.name);
                let problem = Problem::new(&stage.shader.path, message, "give it a 32-bit type");
                report.warn(WarningKind::Unsupported, problem);
            }
            value
        })
        .collect();
    let ty = all.module.item("Specialization");
    let permutation = permutation(pipeline);
    (!values.is_empty()).then_some(Constants::Specialization { ty, values, permutation })
}

fn specialized_value(entry: &SpecEntry) -> Option<SpecializedValue> {
    let conversion = match entry.default.ty {
        "bool" => ToF64::FromBool,
        F16 | HALF => ToF64::FromHalfBits,
        "i64" | "u64" | "i8" | "u8" => return None,
        _ => ToF64::Cast,
    };
    Some(SpecializedValue { key: entry.id.to_string(), field: entry.name.clone(), conversion })
}

fn vertex_buffers(
    stage: &PipelineStage<'_>,
    buffers: &[VertexBufferPlan],
    version: &Version,
) -> Result<VertexBuffers, Problem> {
    for attribute in buffers.iter().flat_map(|buffer| &buffer.attributes) {
        check_format(stage, attribute, version)?;
    }
    let mut parameters = Namespace::new(Case::Snake);
    let mut builders = Namespace::new(Case::Screaming);
    parameters.take("pass");
    let buffers = buffers.iter().map(|buffer| {
        let parameter = parameters.take(&buffer.name);
        VertexBuffer {
            layout: stage.module.item(&buffer.name),
            attributes: buffer.attributes.len(),
            element: buffer.element.clone(),
            builder: builders.take(&format!("{} builder", buffer.name)),
            label: format!("{}::{parameter}", stage.module),
            parameter,
        }
    });
    Ok(VertexBuffers {
        are_optional: version.has_optional_vertex_buffers,
        buffers: buffers.collect(),
    })
}

fn check_format(
    stage: &PipelineStage<'_>,
    &VertexAttribute { format, location, .. }: &VertexAttribute,
    version: &Version,
) -> Result<(), Problem> {
    let (wgpu, help) = match vertex_format(format).map(|name| version.lacks(&name)) {
        Some(None) => return Ok(()),
        Some(Some(since)) => (format!("wgpu {}", version.major), upgrade_advice(since)),
        None => {
            let help =
                "feed it from another with `VertexBuffer::format`, such as one of four lanes";
            ("wgpu".into(), help.into())
        }
    };
    let message = format!("{wgpu} has no vertex format {} for location {location}", format.name);
    Err(Problem::new(&stage.shader.path, message, help))
}
