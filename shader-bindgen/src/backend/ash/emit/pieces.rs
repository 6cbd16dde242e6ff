//! The parts of a pipeline, for those who put it together themselves.

use super::common::{api_module, safety};
use crate::{
    emit::tokens::{Here, number},
    model::ModulePath,
};
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn push_ranges(count: usize) -> TokenStream {
    let count = number(count);
    quote! {
        /// The push-constant ranges.
        pub const PUSH_CONSTANT_RANGES: [vk::PushConstantRange; #count] =
            support::for_ash::push_constant_ranges(super::PUSH_CONSTANT_RANGES);
    }
}

pub(super) fn pipeline_layout(sets: usize) -> TokenStream {
    let count = number(sets);
    let safety = safety("vkCreatePipelineLayout");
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

pub(super) fn stages(count: usize, owners: &[(usize, ModulePath)], here: Here<'_>) -> TokenStream {
    let count = number(count);
    let safety = safety("vkCreateShaderModule");
    let (note, each) = if owners.is_empty() {
        (TokenStream::new(), quote!([specialization; #count]))
    } else {
        let owners = owners.iter().map(|(index, module)| {
            let index = number(*index);
            let of_stage = here.path(&api_module(module).item("OWN_ENTRIES"));
            quote!((#index, &#of_stage.entries))
        });
        let note = quote! {
            /// They give one id different types, so a stage's `specialization_info` reaches only it.
        };
        (note, quote!(support::for_ash::to_owner(specialization, &[#(#owners),*])))
    };
    quote! {
        /// Creates a module for each stage.
        #safety
        pub unsafe fn create_shader_modules(device: &::ash::Device) -> VkResult<[vk::ShaderModule; #count]> {
            unsafe { support::for_ash::create_shader_modules(device, super::STAGES) }
        }

        /// The stages, with what [`create_shader_modules`] made.
        #note
        pub fn stages<'a>(
            modules: &[vk::ShaderModule; #count],
            specialization: Option<&'a vk::SpecializationInfo<'a>>
        ) -> [vk::PipelineShaderStageCreateInfo<'a>; #count] {
            support::for_ash::stages(super::STAGES, modules, #each)
        }
    }
}

pub(super) fn specialized_stages(count: usize) -> TokenStream {
    let count = number(count);
    quote! {
        /// As [`stages`], with values for each stage, by its `INDEX`.
        pub fn specialized_stages<'a>(
            modules: &[vk::ShaderModule; #count],
            specializations: [Option<&'a vk::SpecializationInfo<'a>>; #count]
        ) -> [vk::PipelineShaderStageCreateInfo<'a>; #count] {
            support::for_ash::stages(super::STAGES, modules, specializations)
        }
    }
}

pub(super) fn specialization(entries: usize, size: u64, owner: Option<usize>) -> TokenStream {
    let entries = number(entries);
    let size = number(size);
    let of_stage = owner.map(number).map(|stage| {
        quote! {
            pub(in super::super) static OWN_ENTRIES: support::for_ash::OwnEntries<#entries> =
                support::for_ash::OwnEntries { entries: SPECIALIZATION_ENTRIES, stage: #stage };
        }
    });
    let used = if of_stage.is_some() {
        quote!(OWN_ENTRIES.entries)
    } else {
        quote!(SPECIALIZATION_ENTRIES)
    };
    quote! {
        /// Where specialization data holds each constant.
        pub const SPECIALIZATION_ENTRIES: [vk::SpecializationMapEntry; #entries] =
            support::for_ash::map_entries(super::Specialization::ENTRIES);
        #of_stage

        /// For what [`Specialization::data`](super::Specialization::data) returns.
        pub fn specialization_info(data: &[u8; #size]) -> vk::SpecializationInfo<'_> {
            vk::SpecializationInfo::default().map_entries(&#used).data(data)
        }
    }
}

pub(super) fn vertex_input(buffers: usize, attributes: usize) -> TokenStream {
    let buffers = number(buffers);
    let attributes = number(attributes);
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
