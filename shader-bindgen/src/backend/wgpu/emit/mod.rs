//! The `for_wgpu` modules.

mod groups;
mod layouts;
mod pipelines;
mod stages;
mod support;

pub(super) use support::support;

use super::items::WgpuItem;
use crate::{
    emit::{Emit, tokens::Here},
    model::Commitment,
};
use proc_macro2::TokenStream;

impl Emit for WgpuItem {
    fn commitments(&self) -> Vec<Commitment> {
        super::commitments::of(self)
    }

    fn emit(&self, here: Here<'_>) -> TokenStream {
        match self {
            WgpuItem::Group(group) => groups::definition(group, here),
            WgpuItem::SharedGroup(group) => groups::reexport(group, here),
            WgpuItem::GroupLayouts(layout) => layouts::group_layouts(layout),
            WgpuItem::PipelineLayout(layout) => layouts::pipeline_layout(layout, here),
            WgpuItem::Features(names) => layouts::features(names),
            WgpuItem::Limits(limits) => layouts::limits(limits, here),
            WgpuItem::Pipeline(pipeline) => pipelines::pipeline(pipeline, here),
            WgpuItem::VertexStages(variants) => pipelines::vertex_stages(variants),
            WgpuItem::ShaderModule(module) => stages::shader_module(module, here),
            WgpuItem::Constants(constants) => stages::constants(constants, here),
            WgpuItem::VertexBuffers(buffers) => stages::vertex_buffers(buffers, here),
        }
    }
}
