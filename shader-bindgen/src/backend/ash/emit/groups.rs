//! The shader groups of a ray-tracing pipeline.

use crate::{
    backend::ash::plan::{GroupStages, Groups},
    diagnostics::{code, list},
    emit::tokens::{Here, doc, ident, number},
    model::GroupKind,
};
use proc_macro2::TokenStream;
use quote::quote;

fn info(stages: &GroupStages) -> TokenStream {
    match *stages {
        GroupStages::General(index) => {
            let index = number(index);
            quote!(support::for_ash::general_group(#index))
        }
        GroupStages::Hit(stages) => {
            let stages = stages.map(|index| match index.map(number) {
                Some(index) => quote!(#index),
                None => quote!(vk::SHADER_UNUSED_KHR),
            });
            quote!(support::for_ash::hit_group(#(#stages),*))
        }
    }
}

pub(super) fn groups(Groups { groups, ranges }: &Groups, here: Here<'_>) -> TokenStream {
    let infos = groups.iter().map(|group| info(&group.stages));
    let count = number(groups.len());
    let ranges = ranges.iter().map(|(kind, name, range)| {
        let summary =
            doc(format!("Where the {} groups are in [`RAY_TRACING_GROUPS`].", kind.name()));
        let name = ident(name);
        let start = number(range.start);
        let end = number(range.end);
        quote!(#summary pub const #name: ::core::ops::Range<u32> = #start..#end;)
    });
    let constants = groups.iter().enumerate().map(|(index, group)| {
        let files = list(&group.files.iter().map(|file| code(file)).collect::<Vec<_>>());
        let summary = doc(format!("The {} group of {files}.", group.kind.name()));
        let name = ident(&group.constant);
        let record = here.ty(&group.record);
        let index = number(index);
        let region = match group.kind {
            GroupKind::RayGeneration => quote!(RayGeneration),
            GroupKind::Miss => quote!(Miss),
            GroupKind::Hit => quote!(Hit),
            GroupKind::Callable => quote!(Callable),
        };
        quote! {
            #summary
            pub const #name: support::for_ash::Group<PipelineType, #record> =
                support::for_ash::Group::new(support::for_ash::Region::#region, #index);
        }
    });
    quote! {
        /// A group for each ray-generation, miss and callable stage, and the hit groups.
        pub const RAY_TRACING_GROUPS: [vk::RayTracingShaderGroupCreateInfoKHR<'static>; #count] =
            [#(#infos),*];
        #(#ranges)*
        #(#constants)*
        impl support::for_ash::HasGroups for PipelineType { const GROUPS: u32 = #count; }
    }
}
