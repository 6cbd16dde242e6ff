//! The `for_wgpu` modules.

use super::{
    binding_types::{BindingType, vertex_format},
    plan::WgpuItem,
};
use crate::{
    backend::api_modules::binding_field,
    emit::{
        Emit, stage_union,
        tokens::{Here, doc, ident, number},
    },
    model::{
        ItemPath,
        items::{SetBinding, SetPlan},
        vertex_format::Format,
    },
};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

impl Emit for WgpuItem {
    fn emit(&self, here: Here<'_>) -> TokenStream {
        match self {
            WgpuItem::BindGroup { set, types, label } => bind_group(set, types, label, here),
            WgpuItem::GroupLayouts { groups, label } => group_layouts(groups, label),
            WgpuItem::PipelineLayout { groups, immediate_size, label } => {
                pipeline_layout(groups, *immediate_size, label)
            }
            WgpuItem::ShaderModule { is_wgsl, label } => shader_module(*is_wgsl, label),
            WgpuItem::VertexBuffers(buffers) => vertex_buffers(buffers, here),
        }
    }
}

fn shader_module(is_wgsl: bool, label: &str) -> TokenStream {
    let (feature, source) = match is_wgsl {
        true => ("wgsl", quote!(Wgsl(super::WGSL.into()))),
        false => ("spirv", quote!(SpirV(super::SPIRV.into()))),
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

fn vertex_buffers(buffers: &[(ItemPath, usize)], here: Here<'_>) -> TokenStream {
    let buffers = buffers.iter().map(|(constant, attributes)| {
        let (buffer, count) = (here.path(constant), number(*attributes));
        quote!(support::for_wgpu::vertex_buffer(#buffer, &support::for_wgpu::attributes::<#count>(#buffer)))
    });
    quote! {
        /// The layouts of all vertex buffers, by slot.
        pub const VERTEX_BUFFERS: &[Option<::wgpu::VertexBufferLayout<'static>>] = &[#(#buffers),*];
    }
}

pub(super) fn vertex_formats() -> TokenStream {
    let arms = Format::all().iter().filter_map(|own| {
        let (ours, theirs) = (ident(&own.vulkan.0), ident(&vertex_format(own)?));
        Some(quote!(Self::#ours => Some(::wgpu::VertexFormat::#theirs),))
    });
    quote! {
        impl support::Format {
            /// As wgpu's vertex format, if it has this one.
            pub const fn to_wgpu(self) -> Option<::wgpu::VertexFormat> {
                match self { #(#arms)* _ => None, }
            }
        }
    }
}

/// The type of one descriptor, and a field's value as a `BindingResource` variant.
fn resource(binding: &SetBinding, ty: &BindingType, here: Here<'_>) -> (TokenStream, TokenStream) {
    let (name, is_array) = (ident(&binding.field), binding.slot.is_array);
    let (ty, variant) = match ty {
        BindingType::Buffer { .. } if is_array => (quote!(::wgpu::BufferBinding<'a>), "Buffer"),
        BindingType::Buffer { .. } => {
            let contents = here.contents(binding.contents.as_ref());
            let ty = quote!(support::for_wgpu::BufferRange<'a, #contents>);
            return (ty, quote!(Buffer(self.#name.clone().binding())));
        }
        BindingType::Sampler(_) => (quote!(&'a ::wgpu::Sampler), "Sampler"),
        BindingType::AccelerationStructure => (quote!(&'a ::wgpu::Tlas), "AccelerationStructure"),
        BindingType::Texture { .. } | BindingType::StorageTexture { .. } => {
            (quote!(&'a ::wgpu::TextureView), "TextureView")
        }
    };
    let variant = format_ident!("{variant}{}", if is_array { "Array" } else { "" });
    (ty, quote!(#variant(self.#name)))
}

fn bind_group(set: &SetPlan, types: &[BindingType], label: &str, here: Here<'_>) -> TokenStream {
    let (mut fields, mut values, mut entries) = (Vec::new(), Vec::new(), Vec::new());
    for (own, ty) in set.bindings.iter().zip(types) {
        let (binding, (descriptor, value)) = (number(own.value.binding), resource(own, ty, here));
        fields.push(binding_field(own, &descriptor));
        values.push(quote!(::wgpu::BindGroupEntry { binding: #binding, resource: ::wgpu::BindingResource::#value }));
        entries.push(layout_entry(own, ty));
    }
    let (name, entries_name) =
        (format_ident!("Set{}", set.index), format_ident!("SET{}_ENTRIES", set.index));
    let [entries_doc, summary] = ["The layout entries", "Every resource"]
        .map(|what| doc(format!("{what} of bind group {}.", set.index)));
    quote! {
        #entries_doc
        pub const #entries_name: &[::wgpu::BindGroupLayoutEntry] = &[#(#entries),*];

        #summary
        #[derive(Clone, Debug)]
        pub struct #name<'a> { #(#fields)* }

        impl #name<'_> {
            /// Creates the bind group.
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

fn layout_entry(own: &SetBinding, ty: &BindingType) -> TokenStream {
    let ty = match *ty {
        BindingType::Buffer { storage_read_only, is_dynamic, min_size } => {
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
        BindingType::Sampler(kind) => {
            let kind = ident(kind);
            quote!(Sampler(::wgpu::SamplerBindingType::#kind))
        }
        BindingType::Texture { sample_type, filterable, dimension, multisampled } => {
            let (sample_type, dimension) = (ident(sample_type), ident(dimension));
            let filterable = filterable.map(|filterable| quote!({ filterable: #filterable }));
            quote!(Texture {
                sample_type: ::wgpu::TextureSampleType::#sample_type #filterable,
                view_dimension: ::wgpu::TextureViewDimension::#dimension,
                multisampled: #multisampled
            })
        }
        BindingType::StorageTexture { access, format, dimension } => {
            let [access, format, dimension] = [access, format, dimension].map(ident);
            quote!(StorageTexture {
                access: ::wgpu::StorageTextureAccess::#access,
                format: ::wgpu::TextureFormat::#format,
                view_dimension: ::wgpu::TextureViewDimension::#dimension
            })
        }
        BindingType::AccelerationStructure => {
            quote!(AccelerationStructure { vertex_return: false })
        }
    };
    let (binding, count) = (number(own.value.binding), number(own.value.count));
    let visibility = stage_union(own.value.stages, &quote!(::wgpu::ShaderStages));
    let count =
        if own.slot.is_array { quote!(::core::num::NonZeroU32::new(#count)) } else { quote!(None) };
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
        /// Creates the layout of each bind group, and an empty one for each gap between them.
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
        /// The bytes of immediate data: wgpu's push constants.
        pub const IMMEDIATE_SIZE: u32 = #immediate_size;

        /// Creates the pipeline layout from what [`create_bind_group_layouts`] made.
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
