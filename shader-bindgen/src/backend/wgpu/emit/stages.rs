//! A stage's shader module, constants and vertex buffers.

use crate::{
    backend::wgpu::items::{
        CodeForm, Constants, ShaderModule, SpecializedValue, ToF64, VertexBuffer, VertexBuffers,
    },
    emit::tokens::{Here, doc, ident, number},
};
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn shader_module(module: &ShaderModule, here: Here<'_>) -> TokenStream {
    let (form, feature, ty, embedded) = match module.wgsl {
        Some(_) => (CodeForm::Wgsl, "wgsl", quote!(str), quote!(super::WGSL)),
        None => (CodeForm::Spirv, "spirv", quote!([u32]), quote!(super::SPIRV)),
    };
    let source = match &module.wgsl {
        Some(replacements) => {
            let calls = replacements.iter().map(|(old, new)| quote!(.replace(#old, #new)));
            quote!(Wgsl(code #(#calls)*.into()))
        }
        None => quote!(SpirV(support::for_wgpu::without_lines(code).into())),
    };
    let summary = doc(format!("Creates the shader module. Needs wgpu's `{feature}` feature."));
    let key = module.permutation.iter().map(|ty| here.path(ty));
    let permuted = permuted_code(form, &quote!(super::INDEX));
    let label = &module.label;
    quote! {
        #summary
        pub fn create_shader_module(device: &::wgpu::Device) -> ::wgpu::ShaderModule {
            create_shader_module_from(device, #embedded)
        }
        #(
            /// Likewise for one permutation. Panics if that is not among `ALL`.
            pub fn create_shader_module_for(
                device: &::wgpu::Device, permutation: #key
            ) -> ::wgpu::ShaderModule { create_shader_module_from(device, #permuted) }
        )*
        /// Likewise from other code, which must have the interface of the embedded code.
        pub fn create_shader_module_from(device: &::wgpu::Device, code: &#ty) -> ::wgpu::ShaderModule {
            device.create_shader_module(::wgpu::ShaderModuleDescriptor {
                label: Some(#label),
                source: ::wgpu::ShaderSource::#source
            })
        }
    }
}

/// The code that the key `permutation` has for the stage with this index.
pub(super) fn permuted_code(form: CodeForm, index: &TokenStream) -> TokenStream {
    let element = quote!(expect("no such permutation was compiled")[#index]);
    match form {
        CodeForm::Spirv => quote!(permutation.stages().#element.code),
        CodeForm::Wgsl => quote!(permutation.wgsl().#element),
    }
}

pub(super) fn constants(constants: &Constants, here: Here<'_>) -> TokenStream {
    let summary = doc("This stage's `constants` in `wgpu::PipelineCompilationOptions`.");
    match constants {
        Constants::Overrides(ty) => {
            let ty = here.path(ty);
            quote! {
                #summary
                pub fn constants(values: &#ty) -> support::for_wgpu::Constants {
                    super::override_values(values).collect()
                }
            }
        }
        Constants::Specialization { ty, values, permutation } => {
            let ty = here.path(ty);
            let key = permutation.iter().map(|key| here.path(key));
            let code = match permutation {
                Some(_) => permuted_code(CodeForm::Spirv, &quote!(super::INDEX)),
                None => quote!(super::SPIRV),
            };
            let values = values.iter().map(specialized_value);
            quote! {
                #summary
                pub fn constants(values: &#ty #(, permutation: #key)*) -> support::for_wgpu::Constants {
                    constants_for(values, #code)
                }
                /// Likewise for a module that is made from other code.
                pub fn constants_for(values: &#ty, code: &[u32]) -> support::for_wgpu::Constants {
                    support::for_wgpu::declared_in(code, &[#(#values),*])
                }
            }
        }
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
    let layouts = plan.buffers.iter().map(|buffer| {
        let count = number(buffer.attributes);
        let buffer = here.path(&buffer.layout);
        quote!(support::for_wgpu::vertex_buffer(#buffer, &support::for_wgpu::attributes::<#count>(#buffer)))
    });
    let slot = vertex_slot_type(plan.are_optional, &quote!('static));
    let builders = plan.buffers.iter().map(|buffer| vertex_builder(buffer, here));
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
    let name = ident(&buffer.builder);
    let element = here.ty(&buffer.element);
    let label = &buffer.label;
    quote! {
        /// Creates vertex buffers of these elements.
        pub const #name: support::for_wgpu::BufferBuilder<'static, [#element]> =
            support::for_wgpu::BufferBuilder::vertex(#label);
    }
}

fn set_vertex_buffers(buffers: &[VertexBuffer], here: Here<'_>) -> TokenStream {
    let names: Vec<_> = buffers.iter().map(|buffer| ident(&buffer.parameter)).collect();
    let elements = buffers.iter().map(|buffer| here.ty(&buffer.element));
    let layouts = buffers.iter().map(|buffer| here.path(&buffer.layout));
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
