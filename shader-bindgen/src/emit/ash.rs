//! The `for_ash` modules. Their values are converted from the plain constants at compile time.

use super::tokens::{Place, ident, number};
use crate::plan::backends::{AshItem, RayTracingGroups, Writer, WriterField};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use spirv_reflect_core::DescriptorKind;

fn safety(function: &str) -> TokenStream {
    let line = format!("As `{function}`.");
    quote!(#[doc = ""] #[doc = "# Safety"] #[doc = ""] #[doc = #line])
}

impl Place<'_> {
    pub(super) fn ash(self, item: &AshItem) -> TokenStream {
        match item {
            AshItem::SetLayout { set, bindings, pool_sizes, partially_bound } => {
                set_layout(*set, *bindings, *pool_sizes, partially_bound.as_deref())
            }
            AshItem::Writer(writer) => self.ash_writer(writer),
            AshItem::PushRanges(count) => {
                let count = number(*count);
                quote! {
                    #[doc = "The push-constant ranges."]
                    pub const PUSH_CONSTANT_RANGES: [vk::PushConstantRange; #count] =
                        support::for_ash::push_constant_ranges(super::PUSH_CONSTANT_RANGES);
                }
            }
            AshItem::SetLayouts(sets) => set_layouts(sets),
            AshItem::PipelineLayout(sets) => pipeline_layout(*sets),
            AshItem::Stages(count) => stages(*count),
            AshItem::Specialization { entries, size } => specialization(*entries, *size),
            AshItem::VertexInput { buffers, attributes } => vertex_input(*buffers, *attributes),
            AshItem::RayTracingGroups(groups) => ray_tracing_groups(groups),
        }
    }

    fn ash_descriptor(self, field: &WriterField<()>) -> TokenStream {
        match field.binding.kind {
            DescriptorKind::UniformBuffer | DescriptorKind::StorageBuffer => {
                let contents =
                    field.contents.as_ref().map_or_else(|| quote!([u8]), |ty| self.ty(ty));
                quote!(support::for_ash::BufferRange<#contents>)
            }
            DescriptorKind::Sampler => quote!(vk::Sampler),
            DescriptorKind::CombinedImageSampler => quote!(support::for_ash::CombinedImageSampler),
            DescriptorKind::UniformTexelBuffer | DescriptorKind::StorageTexelBuffer => {
                quote!(vk::BufferView)
            }
            DescriptorKind::AccelerationStructure => quote!(vk::AccelerationStructureKHR),
            _ => quote!(support::for_ash::Image),
        }
    }

    fn ash_writer(self, writer: &Writer<()>) -> TokenStream {
        let (name, set, safety) = (
            format_ident!("Set{}", writer.set),
            format_ident!("set{}", writer.set),
            safety("vkUpdateDescriptorSets"),
        );
        let (mut fields, mut calls, mut methods) = (Vec::new(), Vec::new(), Vec::new());
        for field in &writer.fields {
            let (own, method, docs) = (
                ident(&field.name),
                format_ident!("write_{}", field.name.trim_start_matches('_')),
                &field.docs,
            );
            let (ty, count, position) =
                (self.ash_descriptor(field), number(field.binding.count), number(field.position));
            fields.push(match (field.is_array, field.is_open) {
                (false, _) => quote!(#[doc = #docs] pub #own: #ty,),
                (true, false) => quote!(#[doc = #docs] pub #own: &'a [#ty; #count],),
                (true, true) => quote!(#[doc = #docs] pub #own: &'a [#ty],),
            });
            let (summary, parameters, arguments, first) = match field.is_array {
                true => (
                    format!(
                        "Writes elements of `{own}` alone, from `first` on. Panics past the \
                         array's end."
                    ),
                    quote!(first: u32, values: &[#ty]),
                    quote!(first, values),
                    quote!(0,),
                ),
                false => (
                    format!("Writes `{own}` alone."),
                    quote!(value: #ty),
                    quote!(0, &[value]),
                    quote!(),
                ),
            };
            calls.push(quote!(unsafe { Self::#method(device, set, #first self.#own) };));
            methods.push(quote! {
                #[doc = #summary]
                #safety
                pub unsafe fn #method(device: &::ash::Device, set: vk::DescriptorSet, #parameters) {
                    unsafe {
                        support::for_ash::write(
                            device, set, super::#set::BINDINGS[#position], #arguments
                        )
                    }
                }
            });
        }
        let (declared, elided) = if writer.fields.iter().any(|field| field.is_array) {
            (quote!(<'a>), quote!(<'_>))
        } else {
            Default::default()
        };
        let summary = format!("Every resource of set {}.", writer.set);
        quote! {
            #[doc = #summary]
            #[derive(Clone, Copy, Debug)]
            pub struct #name #declared { #(#fields)* }

            impl #name #elided {
                #[doc = "Writes every descriptor."]
                #safety
                pub unsafe fn write(&self, device: &::ash::Device, set: vk::DescriptorSet) {
                    #(#calls)*
                }
                #(#methods)*
            }
        }
    }
}

fn set_layout(
    index: u32,
    bindings: usize,
    pool_sizes: usize,
    partially_bound: Option<&[bool]>,
) -> TokenStream {
    let (set, bindings, pool_sizes) =
        (format_ident!("set{index}"), number(bindings), number(pool_sizes));
    let [bindings_name, flags_name, sizes_name] =
        ["BINDINGS", "BINDING_FLAGS", "POOL_SIZES"].map(|name| format_ident!("SET{index}_{name}"));
    let [bindings_doc, flags_doc, sizes_doc] = ["layout bindings", "binding flags", "pool sizes"]
        .map(|what| format!("The {what} of set {index}."));
    let flags = partially_bound.map(|flags| {
        let flags =
            flags.iter().map(|&flag| if flag { quote!(PARTIALLY_BOUND) } else { quote!(empty()) });
        quote!(
            #[doc = #flags_doc]
            pub const #flags_name: [vk::DescriptorBindingFlags; #bindings] =
                [#(vk::DescriptorBindingFlags::#flags),*];
        )
    });
    quote! {
        #[doc = #bindings_doc]
        pub const #bindings_name: [vk::DescriptorSetLayoutBinding<'static>; #bindings] =
            support::for_ash::layout_bindings(super::#set::BINDINGS);
        #flags
        #[doc = #sizes_doc]
        pub const #sizes_name: [vk::DescriptorPoolSize; #pool_sizes] =
            support::for_ash::pool_sizes(super::#set::POOL_SIZES);
    }
}

fn set_layouts(sets: &[Option<bool>]) -> TokenStream {
    let count = number(sets.len());
    let sets = sets.iter().enumerate().map(|(index, set)| {
        let (bindings, flags) =
            (format_ident!("SET{index}_BINDINGS"), format_ident!("SET{index}_BINDING_FLAGS"));
        match set {
            None => quote!((&[], &[])),
            Some(false) => quote!((&#bindings, &[])),
            Some(true) => quote!((&#bindings, &#flags)),
        }
    });
    let safety = safety("vkCreateDescriptorSetLayout");
    quote! {
        #[doc = "Creates the layout of each set, and an empty one for each gap between them."]
        #safety
        pub unsafe fn create_set_layouts(device: &::ash::Device) -> VkResult<[
            vk::DescriptorSetLayout; #count
        ]> {
            unsafe { support::for_ash::create_set_layouts(device, [#(#sets),*]) }
        }
    }
}

fn pipeline_layout(sets: usize) -> TokenStream {
    let (count, safety) = (number(sets), safety("vkCreatePipelineLayout"));
    quote! {
        #[doc = "Creates the pipeline layout from what [`create_set_layouts`] made."]
        #safety
        pub unsafe fn create_pipeline_layout(
            device: &::ash::Device, set_layouts: &[vk::DescriptorSetLayout; #count]
        ) -> VkResult<vk::PipelineLayout> {
            unsafe {
                support::for_ash::create_pipeline_layout(device, set_layouts, &PUSH_CONSTANT_RANGES)
            }
        }
    }
}

fn stages(count: usize) -> TokenStream {
    let (count, safety) = (number(count), safety("vkCreateShaderModule"));
    quote! {
        #[doc = "Creates a module for each stage."]
        #safety
        pub unsafe fn create_shader_modules(device: &::ash::Device) -> VkResult<[
            vk::ShaderModule; #count
        ]> {
            unsafe { support::for_ash::create_shader_modules(device, super::STAGES) }
        }

        #[doc = "The stages, with what [`create_shader_modules`] made."]
        pub fn stages<'a>(
            modules: &[vk::ShaderModule; #count],
            specialization: Option<&'a vk::SpecializationInfo<'a>>
        ) -> [vk::PipelineShaderStageCreateInfo<'a>; #count] {
            support::for_ash::stages(super::STAGES, modules, specialization)
        }
    }
}

fn specialization(entries: usize, size: u64) -> TokenStream {
    let (entries, size) = (number(entries), number(size));
    quote! {
        #[doc = "Where specialization data holds each constant."]
        pub const SPECIALIZATION_ENTRIES: [vk::SpecializationMapEntry; #entries] =
            support::for_ash::map_entries(super::Specialization::ENTRIES);

        #[doc = "For what [`Specialization::data`](super::Specialization::data) returns."]
        pub fn specialization_info(data: &[u8; #size]) -> vk::SpecializationInfo<'_> {
            vk::SpecializationInfo::default().map_entries(&SPECIALIZATION_ENTRIES).data(data)
        }
    }
}

fn vertex_input(buffers: usize, attributes: usize) -> TokenStream {
    let (buffers, attributes) = (number(buffers), number(attributes));
    quote! {
        #[doc = "The vertex buffers."]
        pub const VERTEX_BINDINGS: [vk::VertexInputBindingDescription; #buffers] =
            support::for_ash::vertex_bindings(super::VERTEX_BUFFERS);

        #[doc = "Their attributes."]
        pub const VERTEX_ATTRIBUTES: [vk::VertexInputAttributeDescription; #attributes] =
            support::for_ash::vertex_attributes(super::VERTEX_BUFFERS);

        #[doc = "The pipeline's vertex input state."]
        pub fn vertex_input_state() -> vk::PipelineVertexInputStateCreateInfo<'static> {
            let state = vk::PipelineVertexInputStateCreateInfo::default();
            let state = state.vertex_binding_descriptions(&VERTEX_BINDINGS);
            state.vertex_attribute_descriptions(&VERTEX_ATTRIBUTES)
        }
    }
}

fn ray_tracing_groups(groups: &RayTracingGroups) -> TokenStream {
    let general = |stage: &usize| {
        let stage = number(*stage);
        quote!(support::for_ash::general_group(#stage))
    };
    let hit = groups.hit.map(|stages| {
        let stages = stages.map(|stage| {
            stage.map(number).map_or_else(|| quote!(vk::SHADER_UNUSED_KHR), |stage| quote!(#stage))
        });
        quote!(support::for_ash::hit_group(#(#stages),*))
    });
    let all = groups
        .before_hit
        .iter()
        .map(general)
        .chain(hit)
        .chain(groups.after_hit.iter().map(general));
    let starts = [0].into_iter().chain(groups.ends);
    let ranges = ["RAY_GENERATION", "MISS", "HIT", "CALLABLE"]
        .into_iter()
        .zip(starts.zip(groups.ends))
        .map(|(kind, (start, end))| {
            let summary = format!(
                "Where the {} groups are in [`RAY_TRACING_GROUPS`].",
                kind.to_ascii_lowercase().replace('_', "-")
            );
            let (name, start, end) = (format_ident!("{kind}_GROUPS"), number(start), number(end));
            quote!(#[doc = #summary] pub const #name: ::core::ops::Range<u32> = #start..#end;)
        });
    let count = number(groups.ends[3]);
    quote! {
        #[doc = "A group for each ray-generation, miss and callable stage, and one for the hit stages."]
        pub const RAY_TRACING_GROUPS: [vk::RayTracingShaderGroupCreateInfoKHR<'static>; #count] =
            [#(#all),*];
        #(#ranges)*
    }
}
