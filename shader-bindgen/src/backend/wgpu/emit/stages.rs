//! A stage's shader module, constants and vertex buffers.

use crate::{
    backend::wgpu::items::{
        Constants, ShaderModule, SpecializedValue, ToF64, VertexBuffer, VertexBuffers,
    },
    emit::tokens::{Here, doc, ident, number},
};
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn shader_module(ShaderModule { label, wgsl }: &ShaderModule) -> TokenStream {
    let (feature, source) = match wgsl {
        Some(replacements) => {
            let calls = replacements.iter().map(|(old, new)| quote!(.replace(#old, #new)));
            ("wgsl", quote!(Wgsl(super::WGSL #(#calls)*.into())))
        }
        None => ("spirv", quote!(SpirV(super::SPIRV.into()))),
    };
    let summary = doc(format!("Creates the shader module. Needs wgpu's `{feature}` feature."));
    quote! {
        #summary
        pub fn create_shader_module(device: &::wgpu::Device) -> ::wgpu::ShaderModule {
            device.create_shader_module(::wgpu::ShaderModuleDescriptor {
                label: Some(#label),
                source: ::wgpu::ShaderSource::#source
            })
        }
    }
}

pub(super) fn constants(constants: &Constants, here: Here<'_>) -> TokenStream {
    let (ty, body) = match constants {
        Constants::Overrides(ty) => (ty, quote!(super::override_values(values).collect())),
        Constants::Specialization(ty, values) => {
            let values = values.iter().map(specialized_value);
            (ty, quote!(support::for_wgpu::declared_in(super::SPIRV, &[#(#values),*])))
        }
    };
    let ty = here.path(ty);
    quote! {
        /// This stage's `constants` in `wgpu::PipelineCompilationOptions`.
        pub fn constants(values: &#ty) -> support::for_wgpu::Constants { #body }
    }
}

fn specialized_value(
    SpecializedValue { key, field, conversion }: &SpecializedValue,
) -> TokenStream {
    let field = ident(field);
    match conversion {
        ToF64::Cast => quote!((#key, values.#field as f64)),
        ToF64::FromBool => quote!((#key, values.#field as u8 as f64)),
        ToF64::FromHalfBits => quote!((#key, support::for_wgpu::half(values.#field.to_bits()))),
    }
}

pub(super) fn vertex_buffers(plan: &VertexBuffers, here: Here<'_>) -> TokenStream {
    let layouts = plan.buffers.iter().map(|own| {
        let (buffer, count) = (here.path(&own.layout), number(own.attributes));
        quote!(support::for_wgpu::vertex_buffer(#buffer, &support::for_wgpu::attributes::<#count>(#buffer)))
    });
    let slot = vertex_slot_type(plan.are_optional, &quote!('static));
    let builders = plan.buffers.iter().map(|own| vertex_builder(own, here));
    let setter = (!plan.buffers.is_empty()).then(|| set_vertex_buffers(&plan.buffers, here));
    quote! {
        /// The layouts of all vertex buffers, by slot.
        pub const VERTEX_BUFFERS: &[#slot] = &[#(#layouts),*];
        #(#builders)*
        #setter
    }
}

pub(super) fn vertex_slot_type(is_optional: bool, lifetime: &TokenStream) -> TokenStream {
    let layout = quote!(::wgpu::VertexBufferLayout<#lifetime>);
    if is_optional { quote!(Option<#layout>) } else { layout }
}

fn vertex_builder(buffer: &VertexBuffer, here: Here<'_>) -> TokenStream {
    let (name, element, label) = (ident(&buffer.builder), here.ty(&buffer.element), &buffer.label);
    quote! {
        /// Creates vertex buffers of these elements.
        pub const #name: support::for_wgpu::BufferBuilder<'static, [#element]> =
            support::for_wgpu::BufferBuilder::vertex(#label);
    }
}

fn set_vertex_buffers(buffers: &[VertexBuffer], here: Here<'_>) -> TokenStream {
    let names: Vec<_> = buffers.iter().map(|own| ident(&own.parameter)).collect();
    let elements = buffers.iter().map(|own| here.ty(&own.element));
    let layouts = buffers.iter().map(|own| here.path(&own.layout));
    quote! {
        /// Sets each vertex buffer in its own slot.
        pub fn set_vertex_buffers<'a>(
            pass: &mut impl support::for_wgpu::DrawPass<'a>,
            #(#names: support::for_wgpu::BufferRange<'a, [#elements]>),*
        ) {
            #(pass.vertex_buffer(#layouts.binding, #names.buffer_slice());)*
        }
    }
}
