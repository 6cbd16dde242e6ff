//! The items of the `for_wgpu` modules.

use super::{
    Writer,
    wgpu_types::{WgpuType, wgpu_type},
};
use crate::{
    WarningKind,
    collections::{IntoVec, PushAll},
    diagnostics::Problem,
    diagnostics::code,
    link::Slot,
    plan::{
        Planner,
        items::{Item, ItemPath},
        types::Ty,
    },
};
use spirv_reflect_core::Stage;

pub(crate) enum WgpuItem {
    BindGroup(Writer<WgpuType>),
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

impl Planner<'_, '_> {
    pub(in crate::plan) fn plan_wgpu(&mut self) {
        let pipeline = self.pipeline;
        let has = |stage| {
            matches!(
                stage,
                Stage::Vertex | Stage::Fragment | Stage::Compute | Stage::Task | Stage::Mesh
            )
        };
        if let Some(stage) =
            pipeline.parts.iter().filter_map(|part| part.stage).find(|stage| !has(*stage))
        {
            let what = format!("wgpu has no {} stage", stage.name().replace('_', " "));
            return self.unsupported("wgpu", &what, "do that work in a vertex or compute shader");
        }
        for part in &pipeline.parts {
            let shader = &self.shaders[part.shader];
            let mut items = Vec::new();
            if self.embedding.is_some() {
                items.push(WgpuItem::ShaderModule {
                    is_wgsl: shader.wgsl.is_some(),
                    label: shader.label.clone(),
                });
            }
            items.push_all(self.wgpu_vertex_buffers(&part.module, part.shader));
            for item in items {
                self.backend_module(&part.module, "wgpu").items.push(Item::Wgpu(item));
            }
        }
        let Some(sets) = self.layout_slots("wgpu") else { return };
        let mut items = Vec::new();
        for slots in sets.iter().filter(|slots| !slots.is_empty()) {
            let mut types = Vec::new();
            for slot in slots {
                match wgpu_type(slot, self.min_binding_size(slot)) {
                    Ok(ty) => types.push(Some(ty)),
                    Err((what, help)) => {
                        return self.unsupported(
                            "wgpu",
                            &format!("{} is {what}", code(&slot.name)),
                            help,
                        );
                    }
                }
            }
            items.push(WgpuItem::BindGroup(self.writer(slots, types)));
        }
        let groups = sets.iter().map(|slots| !slots.is_empty()).into_vec();
        items.push(WgpuItem::GroupLayouts {
            groups: groups.clone(),
            label: pipeline.module.join("::"),
        });
        if pipeline.is_complete() {
            // wgpu counts a struct's padding at the end too.
            let alignments = pipeline
                .push_blocks
                .iter()
                .map(|block| pipeline.shapes.measures(block.shape).std430_alignment);
            let alignment = if pipeline.shares_layout { 16 } else { alignments.max().unwrap_or(4) };
            let immediate_size = pipeline
                .push_ranges
                .last()
                .map_or(0, |range| range.end.next_multiple_of(alignment).min(u32::MAX.into()));

            items.push(WgpuItem::PipelineLayout {
                groups,
                immediate_size,
                label: pipeline.module.join("::"),
            });
        }
        self.backend_module(&pipeline.module, "wgpu")
            .items
            .push_all(items.into_iter().map(Item::Wgpu));
    }

    /// A struct that is also an array's element may be smaller than a block would be.
    fn min_binding_size(&self, slot: &Slot) -> u64 {
        match self.contents_on(slot) {
            Some(Ty::Struct(plan)) if !self.pipeline.shares_layout => {
                slot.min_size.min(self.plan.structs[plan.0].size)
            }
            _ => slot.min_size,
        }
    }

    fn wgpu_vertex_buffers(&mut self, module: &[String], shader: usize) -> Option<WgpuItem> {
        let mut items = self.plan.module(module).items.iter();
        let buffers = items.find_map(|item| {
            if let Item::VertexBuffers(buffers) = item { Some(buffers) } else { None }
        })?;
        if let Some(attribute) = buffers
            .iter()
            .flat_map(|buffer| &buffer.attributes)
            .find(|attribute| attribute.format.wgpu.is_none())
        {
            let message = format!(
                "wgpu has no vertex format {} for location {}",
                attribute.format.name, attribute.location
            );
            let help =
                "feed it from another with `VertexBuffer::format`, such as one of four lanes";
            self.report.warn(
                WarningKind::Unsupported,
                Problem::new(&self.shaders[shader].path, message, help),
            );
            return None;
        }
        let constants = buffers.iter().map(|buffer| {
            (
                ItemPath { module: module.to_vec(), name: buffer.name.clone() },
                buffer.attributes.len(),
            )
        });
        Some(WgpuItem::VertexBuffers(constants.into_vec()))
    }
}
