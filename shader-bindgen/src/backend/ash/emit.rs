//! The `for_ash` modules. Their values are converted from the plain constants at compile time.

use super::plan::{AshItem, RayTracingGroups, SetLayout, ShaderGroup};
use crate::{
    backend::api_modules::binding_field,
    emit::{
        Emit,
        tokens::{Here, doc, ident, number},
    },
    model::items::{SetBinding, SetPlan},
};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use spirv_reflect_core::DescriptorKind;

impl Emit for AshItem {
    fn emit(&self, here: Here<'_>) -> TokenStream {
        match self {
            AshItem::Imports => quote! {
                use ::ash::prelude::VkResult;
                use ::ash::vk;
            },
            AshItem::PushRanges { count } => {
                let count = number(*count);
                quote! {
                    /// The push-constant ranges.
                    pub const PUSH_CONSTANT_RANGES: [vk::PushConstantRange; #count] =
                        support::for_ash::push_constant_ranges(super::PUSH_CONSTANT_RANGES);
                }
            }
            AshItem::SetLayout(layout) => set_layout(layout),
            AshItem::Writer { set, positions } => writer(set, positions, here),
            AshItem::SetLayouts(sets) => set_layouts(sets),
            AshItem::PipelineLayout { sets } => pipeline_layout(*sets),
            AshItem::Stages { count } => stages(*count),
            AshItem::Specialization { entries, size } => specialization(*entries, *size),
            AshItem::VertexInput { buffers, attributes } => vertex_input(*buffers, *attributes),
            AshItem::RayTracingGroups(groups) => ray_tracing_groups(groups),
        }
    }
}

fn safety(function: &str) -> TokenStream {
    ["", "# Safety", "", &format!("As `{function}`.")].into_iter().map(doc).collect()
}

fn descriptor_type(binding: &SetBinding, here: Here<'_>) -> TokenStream {
    match binding.slot.kind {
        DescriptorKind::UniformBuffer | DescriptorKind::StorageBuffer => {
            let contents = here.contents(binding.contents.as_ref());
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

fn writer(set: &SetPlan, positions: &[usize], here: Here<'_>) -> TokenStream {
    let (name, module) = (format_ident!("Set{}", set.index), format_ident!("set{}", set.index));
    let safety = safety("vkUpdateDescriptorSets");
    let (mut fields, mut calls, mut methods) = (Vec::new(), Vec::new(), Vec::new());
    for &position in positions {
        let (binding, position) = (&set.bindings[position], number(position));
        let (own, ty) = (ident(&binding.field), descriptor_type(binding, here));
        let method = format_ident!("write_{}", binding.field.trim_start_matches('_'));
        let (summary, parameters, arguments) = if binding.slot.is_array {
            calls.push(quote!(Self::#method(device, set, 0, self.#own)));
            let summary = format!(
                "Writes elements of `{own}` alone, from `first` on. Panics past the array's end."
            );
            (doc(summary), quote!(first: u32, values: &[#ty]), quote!(first, values))
        } else {
            calls.push(quote!(Self::#method(device, set, self.#own)));
            (doc(format!("Writes `{own}` alone.")), quote!(value: #ty), quote!(0, &[value]))
        };
        fields.push(binding_field(binding, &ty));
        methods.push(quote! {
            #summary
            #safety
            pub unsafe fn #method(device: &::ash::Device, set: vk::DescriptorSet, #parameters) {
                unsafe { support::for_ash::write(device, set, super::#module::BINDINGS[#position], #arguments) }
            }
        });
    }
    let borrows = positions.iter().any(|&position| set.bindings[position].slot.is_array);
    let (declared, elided) =
        if borrows { (quote!(<'a>), quote!(<'_>)) } else { Default::default() };
    let summary = doc(format!("Every resource of set {}.", set.index));
    quote! {
        #summary
        #[derive(Clone, Copy, Debug)]
        pub struct #name #declared { #(#fields)* }

        impl #name #elided {
            /// Writes every descriptor.
            #safety
            pub unsafe fn write(&self, device: &::ash::Device, set: vk::DescriptorSet) {
                #(unsafe { #calls };)*
            }
            #(#methods)*
        }
    }
}

fn set_layout(SetLayout { set, has_flags }: &SetLayout) -> TokenStream {
    let (index, bindings, pool_sizes) =
        (set.index, number(set.bindings.len()), number(set.pool_sizes.len()));
    let module = format_ident!("set{index}");
    let [bindings_name, flags_name, sizes_name] =
        ["BINDINGS", "BINDING_FLAGS", "POOL_SIZES"].map(|name| format_ident!("SET{index}_{name}"));
    let [bindings_doc, flags_doc, sizes_doc] = ["layout bindings", "binding flags", "pool sizes"]
        .map(|what| doc(format!("The {what} of set {index}.")));
    let flags = has_flags.then(|| {
        let flag = |own: &SetBinding| {
            if own.slot.is_partially_bound { quote!(PARTIALLY_BOUND) } else { quote!(empty()) }
        };
        let flags = set.bindings.iter().map(flag);
        quote! {
            #flags_doc
            pub const #flags_name: [vk::DescriptorBindingFlags; #bindings] =
                [#(vk::DescriptorBindingFlags::#flags),*];
        }
    });
    quote! {
        #bindings_doc
        pub const #bindings_name: [vk::DescriptorSetLayoutBinding<'static>; #bindings] =
            support::for_ash::layout_bindings(super::#module::BINDINGS);
        #flags
        #sizes_doc
        pub const #sizes_name: [vk::DescriptorPoolSize; #pool_sizes] =
            support::for_ash::pool_sizes(super::#module::POOL_SIZES);
    }
}

fn set_layouts(sets: &[Option<SetLayout>]) -> TokenStream {
    let (count, safety) = (number(sets.len()), safety("vkCreateDescriptorSetLayout"));
    let sets = sets.iter().map(|layout| {
        let Some(SetLayout { set, has_flags }) = layout else { return quote!((&[], &[])) };
        let [bindings, flags] =
            ["BINDINGS", "BINDING_FLAGS"].map(|name| format_ident!("SET{}_{name}", set.index));
        if *has_flags { quote!((&#bindings, &#flags)) } else { quote!((&#bindings, &[])) }
    });
    quote! {
        /// Creates the layout of each set, and an empty one for each gap between them.
        #safety
        pub unsafe fn create_set_layouts(device: &::ash::Device) -> VkResult<[vk::DescriptorSetLayout; #count]> {
            unsafe { support::for_ash::create_set_layouts(device, [#(#sets),*]) }
        }
    }
}

fn pipeline_layout(sets: usize) -> TokenStream {
    let (count, safety) = (number(sets), safety("vkCreatePipelineLayout"));
    quote! {
        /// Creates the pipeline layout from what [`create_set_layouts`] made.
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
        /// Creates a module for each stage.
        #safety
        pub unsafe fn create_shader_modules(device: &::ash::Device) -> VkResult<[vk::ShaderModule; #count]> {
            unsafe { support::for_ash::create_shader_modules(device, super::STAGES) }
        }

        /// The stages, with what [`create_shader_modules`] made.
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
        /// Where specialization data holds each constant.
        pub const SPECIALIZATION_ENTRIES: [vk::SpecializationMapEntry; #entries] =
            support::for_ash::map_entries(super::Specialization::ENTRIES);

        /// For what [`Specialization::data`](super::Specialization::data) returns.
        pub fn specialization_info(data: &[u8; #size]) -> vk::SpecializationInfo<'_> {
            vk::SpecializationInfo::default().map_entries(&SPECIALIZATION_ENTRIES).data(data)
        }
    }
}

fn vertex_input(buffers: usize, attributes: usize) -> TokenStream {
    let (buffers, attributes) = (number(buffers), number(attributes));
    quote! {
        /// The vertex buffers.
        pub const VERTEX_BINDINGS: [vk::VertexInputBindingDescription; #buffers] =
            support::for_ash::vertex_bindings(super::VERTEX_BUFFERS);

        /// Their attributes.
        pub const VERTEX_ATTRIBUTES: [vk::VertexInputAttributeDescription; #attributes] =
            support::for_ash::vertex_attributes(super::VERTEX_BUFFERS);

        /// The pipeline's vertex input state.
        pub fn vertex_input_state() -> vk::PipelineVertexInputStateCreateInfo<'static> {
            let state = vk::PipelineVertexInputStateCreateInfo::default();
            let state = state.vertex_binding_descriptions(&VERTEX_BINDINGS);
            state.vertex_attribute_descriptions(&VERTEX_ATTRIBUTES)
        }
    }
}

fn ray_tracing_groups(RayTracingGroups { groups, ranges }: &RayTracingGroups) -> TokenStream {
    let stage = |index: Option<usize>| match index.map(number) {
        Some(index) => quote!(#index),
        None => quote!(vk::SHADER_UNUSED_KHR),
    };
    let all = groups.iter().map(|group| match *group {
        ShaderGroup::General(index) => {
            let index = number(index);
            quote!(support::for_ash::general_group(#index))
        }
        ShaderGroup::Hit(stages) => {
            let stages = stages.map(stage);
            quote!(support::for_ash::hit_group(#(#stages),*))
        }
    });
    let ranges = ranges.iter().map(|(kind, range)| {
        let words = kind.to_ascii_lowercase().replace('_', "-");
        let summary = doc(format!("Where the {words} groups are in [`RAY_TRACING_GROUPS`]."));
        let (name, start, end) =
            (format_ident!("{kind}_GROUPS"), number(range.start), number(range.end));
        quote!(#summary pub const #name: ::core::ops::Range<u32> = #start..#end;)
    });
    let count = number(groups.len());
    quote! {
        /// A group for each ray-generation, miss and callable stage, and one for the hit stages.
        pub const RAY_TRACING_GROUPS: [vk::RayTracingShaderGroupCreateInfoKHR<'static>; #count] =
            [#(#all),*];
        #(#ranges)*
    }
}
