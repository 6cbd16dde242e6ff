//! The `for_wgpu` modules.

use super::{
    bindings::stage_union,
    tokens::{Place, ident, number},
};
use crate::plan::backends::{WgpuItem, WgpuType, Writer, WriterField};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

impl Place<'_> {
    pub(super) fn wgpu(self, item: &WgpuItem) -> TokenStream {
        match item {
            WgpuItem::BindGroup(writer) => self.bind_group(writer),
            WgpuItem::GroupLayouts { groups, label } => group_layouts(groups, label),
            WgpuItem::PipelineLayout { groups, immediate_size, label } => {
                pipeline_layout(groups, *immediate_size, label)
            }
            WgpuItem::ShaderModule { is_wgsl, label } => {
                let source = if *is_wgsl {
                    quote!(Wgsl(super::WGSL.into()))
                } else {
                    quote!(SpirV(super::SPIRV.into()))
                };
                let summary = format!(
                    "Creates the shader module. Needs wgpu's `{}` feature.",
                    if *is_wgsl { "wgsl" } else { "spirv" }
                );
                quote! {
                    #[doc = #summary]
                    pub fn create_shader_module(device: &::wgpu::Device) -> ::wgpu::ShaderModule {
                        device.create_shader_module(::wgpu::ShaderModuleDescriptor {
                            label: Some(#label),
                            source: ::wgpu::ShaderSource::#source
                        })
                    }
                }
            }
            WgpuItem::VertexBuffers(buffers) => {
                let buffers = buffers.iter().map(|(constant, attributes)| {
                    let (buffer, count) = (self.item(constant), number(*attributes));
                    quote!(support::for_wgpu::vertex_buffer(
                        #buffer, &support::for_wgpu::attributes::<#count>(#buffer)
                    ))
                });
                quote! {
                    #[doc = "The layouts of all vertex buffers, by slot."]
                    pub const VERTEX_BUFFERS: &[Option<::wgpu::VertexBufferLayout<'static>>] =
                        &[#(#buffers),*];
                }
            }
        }
    }

    /// A field's type, and its value as a `BindingResource` variant.
    fn wgpu_resource(self, field: &WriterField<WgpuType>) -> (TokenStream, TokenStream) {
        let (name, count) = (ident(&field.name), number(field.binding.count));
        let (ty, variant) = match field.extra {
            WgpuType::Buffer { .. } if field.is_array => {
                (quote!(::wgpu::BufferBinding<'a>), "Buffer")
            }
            WgpuType::Buffer { .. } => {
                let contents =
                    field.contents.as_ref().map_or_else(|| quote!([u8]), |ty| self.ty(ty));
                return (
                    quote!(support::for_wgpu::BufferRange<'a, #contents>),
                    quote!(Buffer(self.#name.clone().binding())),
                );
            }
            WgpuType::Sampler(_) => (quote!(&'a ::wgpu::Sampler), "Sampler"),
            WgpuType::AccelerationStructure => (quote!(&'a ::wgpu::Tlas), "AccelerationStructure"),
            WgpuType::Texture { .. } | WgpuType::StorageTexture { .. } => {
                (quote!(&'a ::wgpu::TextureView), "TextureView")
            }
        };
        let variant = format_ident!("{variant}{}", if field.is_array { "Array" } else { "" });
        let ty = match (field.is_array, field.is_open) {
            (false, _) => ty,
            (true, false) => quote!(&'a [#ty; #count]),
            (true, true) => quote!(&'a [#ty]),
        };
        (ty, quote!(#variant(self.#name)))
    }

    fn bind_group(self, writer: &Writer<WgpuType>) -> TokenStream {
        let (name, entries_name, label) = (
            format_ident!("Set{}", writer.set),
            format_ident!("SET{}_ENTRIES", writer.set),
            self.module[..self.module.len() - 1].join("::"),
        );
        let (mut fields, mut values) = (Vec::new(), Vec::new());
        for field in &writer.fields {
            let (own, docs, binding, (ty, value)) = (
                ident(&field.name),
                &field.docs,
                number(field.binding.binding),
                self.wgpu_resource(field),
            );
            fields.push(quote!(#[doc = #docs] pub #own: #ty,));
            values.push(quote!(::wgpu::BindGroupEntry {
                binding: #binding,
                resource: ::wgpu::BindingResource::#value
            }));
        }
        let entries = writer.fields.iter().map(layout_entry);
        let [entries_doc, summary] = ["The layout entries", "Every resource"]
            .map(|what| format!("{what} of bind group {}.", writer.set));
        quote! {
            #[doc = #entries_doc]
            pub const #entries_name: &[::wgpu::BindGroupLayoutEntry] = &[#(#entries),*];

            #[doc = #summary]
            #[derive(Clone, Debug)]
            pub struct #name<'a> { #(#fields)* }

            impl #name<'_> {
                #[doc = "Creates the bind group."]
                pub fn create_bind_group(
                    &self, device: &::wgpu::Device, layout: &::wgpu::BindGroupLayout
                ) -> ::wgpu::BindGroup {
                    device.create_bind_group(&::wgpu::BindGroupDescriptor {
                        label: Some(#label),
                        layout,
                        entries: &[#(#values),*]
                    })
                }
            }
        }
    }
}

fn layout_entry(field: &WriterField<WgpuType>) -> TokenStream {
    let ty = match field.extra {
        WgpuType::Buffer { storage_read_only, is_dynamic, min_size } => {
            let ty = storage_read_only.map_or_else(
                || quote!(Uniform),
                |read_only| quote!(Storage { read_only: #read_only }),
            );
            let size = number(min_size);
            quote!(Buffer {
                ty: ::wgpu::BufferBindingType::#ty,
                has_dynamic_offset: #is_dynamic,
                min_binding_size: ::wgpu::BufferSize::new(#size)
            })
        }
        WgpuType::Sampler(kind) => {
            let kind = ident(kind);
            quote!(Sampler(::wgpu::SamplerBindingType::#kind))
        }
        WgpuType::Texture { sample_type, filterable, dimension, multisampled } => {
            let (sample_type, dimension) = (ident(sample_type), ident(dimension));
            let filterable = filterable.map(|filterable| quote!({ filterable: #filterable }));
            quote!(Texture {
                sample_type: ::wgpu::TextureSampleType::#sample_type #filterable,
                view_dimension: ::wgpu::TextureViewDimension::#dimension,
                multisampled: #multisampled
            })
        }
        WgpuType::StorageTexture { access, format, dimension } => {
            let [access, format, dimension] = [access, format, dimension].map(ident);
            quote!(StorageTexture {
                access: ::wgpu::StorageTextureAccess::#access,
                format: ::wgpu::TextureFormat::#format,
                view_dimension: ::wgpu::TextureViewDimension::#dimension
            })
        }
        WgpuType::AccelerationStructure => quote!(AccelerationStructure { vertex_return: false }),
    };
    let (binding, count) = (number(field.binding.binding), number(field.binding.count));
    let visibility = stage_union(field.binding.stages, &quote!(::wgpu::ShaderStages));
    let count =
        if field.is_array { quote!(::core::num::NonZeroU32::new(#count)) } else { quote!(None) };
    quote!(::wgpu::BindGroupLayoutEntry {
        binding: #binding,
        visibility: #visibility,
        ty: ::wgpu::BindingType::#ty,
        count: #count
    })
}

fn group_layouts(groups: &[bool], label: &str) -> TokenStream {
    let count = number(groups.len());
    let layouts = groups.iter().enumerate().map(|(index, &is_used)| {
        let name = format_ident!("SET{index}_ENTRIES");
        let entries = if is_used { quote!(#name) } else { quote!(&[]) };
        quote!(support::for_wgpu::create_layout(device, #label, #entries))
    });
    quote! {
        #[doc = "Creates the layout of each bind group, and an empty one for each gap between them."]
        pub fn create_bind_group_layouts(
            device: &::wgpu::Device
        ) -> [::wgpu::BindGroupLayout; #count] {
            [#(#layouts),*]
        }
    }
}

fn pipeline_layout(groups: &[bool], immediate_size: u64, label: &str) -> TokenStream {
    let (count, immediate_size) = (number(groups.len()), number(immediate_size));
    let used = groups.iter().enumerate().map(|(index, &is_used)| {
        let index = number(index);
        if is_used { quote!(Some(&layouts[#index])) } else { quote!(None) }
    });
    quote! {
        #[doc = "The bytes of immediate data: wgpu's push constants."]
        pub const IMMEDIATE_SIZE: u32 = #immediate_size;

        #[doc = "Creates the pipeline layout from what [`create_bind_group_layouts`] made."]
        pub fn create_pipeline_layout(
            device: &::wgpu::Device,
            layouts: &[::wgpu::BindGroupLayout; #count]
        ) -> ::wgpu::PipelineLayout {
            device.create_pipeline_layout(&::wgpu::PipelineLayoutDescriptor {
                label: Some(#label),
                bind_group_layouts: &[#(#used),*],
                immediate_size: IMMEDIATE_SIZE
            })
        }
    }
}
