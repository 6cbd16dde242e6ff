//! The `for_ash` modules. Their values are converted from the plain constants at compile time.

mod common;
mod creation;
mod groups;
mod pieces;
mod requirements;
mod sets;
mod writers;

pub(super) use requirements::{dynamic_rendering, union_of_requirements};

use super::plan::AshItem;
use crate::{
    emit::{Emit, tokens::Here},
    model::Commitment,
};
use proc_macro2::TokenStream;
use quote::quote;

impl Emit for AshItem {
    fn commitments(&self) -> Vec<Commitment> {
        match self {
            AshItem::Requirements(requirements) => vec![requirements.commitment()],
            AshItem::Creation(_) => vec![Commitment::Pipeline],
            _ => Vec::new(),
        }
    }

    fn emit(&self, here: Here<'_>) -> TokenStream {
        match self {
            AshItem::Imports => quote! {
                use ::ash::prelude::VkResult;
                use ::ash::vk;
            },
            AshItem::PushRanges { count } => pieces::push_ranges(*count),
            AshItem::Set(layout) => {
                [sets::set(layout), writers::writer(layout, here)].into_iter().collect()
            }
            AshItem::ImportedSet(layout, home) => sets::imports(layout, home, here),
            AshItem::SharedSet(layout) => sets::shared(layout),
            AshItem::SetLayouts(sources) => creation::set_layouts(sources),
            AshItem::PipelineLayout { sets } => pieces::pipeline_layout(*sets),
            AshItem::Stages { count, owners } => pieces::stages(*count, owners, here),
            AshItem::SpecializedStages { count } => pieces::specialized_stages(*count),
            AshItem::Specialization { entries, size, owner } => {
                pieces::specialization(*entries, *size, *owner)
            }
            AshItem::VertexInput { buffers, attributes } => {
                pieces::vertex_input(*buffers, *attributes)
            }
            AshItem::PipelineType => quote! {
                /// Stands for this pipeline in the types of `support::for_ash`.
                #[allow(missing_debug_implementations)]
                pub enum PipelineType {}
            },
            AshItem::Groups(groups) => groups::groups(groups, here),
            AshItem::Creation(plan) => creation::pipeline(plan, here),
            AshItem::Requirements(needs) => requirements::of_pipeline(needs),
        }
    }
}
