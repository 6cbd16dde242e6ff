//! `support::for_wgpu`: fixed text, and what differs between versions.

use super::stages::vertex_slot_type;
use crate::{
    backend::wgpu::{binding_types::vertex_format, versions::Version},
    emit::tokens::ident,
    model::{Piece, vertex_format::Format},
};
use proc_macro2::TokenStream;
use quote::quote;

pub(in crate::backend::wgpu) fn support(version: &Version) -> impl Iterator<Item = Piece> {
    let texts = [
        include_str!("../support/ranges.rs"),
        include_str!("../support/buffers.rs"),
        include_str!("../support/reading.rs"),
        include_str!("../support/textures.rs"),
        include_str!("../support/layouts.rs"),
        include_str!("../support/options.rs"),
        include_str!("../support/pipelines.rs"),
        include_str!("../support/passes.rs"),
        include_str!("../support/lines.rs"),
    ];
    let versioned =
        [passes, render_descriptor, texture_descriptor, mapped_bytes, vertex_slot, vertex_formats]
            .map(|part| part(version));
    texts.into_iter().map(|text| Piece::Text(text.into())).chain(versioned.map(Piece::Items))
}

fn passes(version: &Version) -> TokenStream {
    let (in_compute, in_render) = match version.has_immediates {
        true => (quote!(set_immediates(offset, bytes)), quote!(set_immediates(offset, bytes))),
        false => (
            quote!(set_push_constants(offset, bytes)),
            quote!(set_push_constants(stages, offset, bytes)),
        ),
    };
    let passes = ["ComputePass", "RenderPass", "RenderBundleEncoder"].map(ident);
    let calls = [&in_compute, &in_render, &in_render];
    let ranges = (!version.has_immediates).then(push_constant_ranges);
    quote! {
        #(
            impl Pass for ::wgpu::#passes<'_> {
                fn bind_group(&mut self, index: u32, group: &::wgpu::BindGroup, offsets: &[u32]) {
                    self.set_bind_group(index, group, offsets);
                }
                fn immediates(&mut self, stages: ::wgpu::ShaderStages, offset: u32, bytes: &[u8]) {
                    self.#calls;
                }
            }
        )*
        #ranges
    }
}

fn push_constant_ranges() -> TokenStream {
    quote! {
        pub(in super::super) fn push_constant_ranges(
            ranges: &[support::PushConstantRange]
        ) -> Vec<::wgpu::PushConstantRange> {
            let convert = |range: &support::PushConstantRange| ::wgpu::PushConstantRange {
                stages: range.stages.to_wgpu(),
                range: range.offset..range.offset + range.size,
            };
            ranges.iter().map(convert).collect()
        }
    }
}

fn render_descriptor(version: &Version) -> TokenStream {
    let multiview = ident(version.multiview_field);
    quote! {
        fn render_descriptor<'a>(
            vertex: ::wgpu::VertexState<'a>,
            fragment: Option<::wgpu::FragmentState<'a>>,
            state: RenderState,
        ) -> ::wgpu::RenderPipelineDescriptor<'a> {
            ::wgpu::RenderPipelineDescriptor {
                label: None,
                layout: None,
                vertex,
                fragment,
                primitive: state.primitive,
                depth_stencil: state.depth_stencil,
                multisample: state.multisample,
                #multiview: state.multiview,
                cache: None,
            }
        }
    }
}

fn texture_descriptor(version: &Version) -> TokenStream {
    let view_dimension = version
        .has_binding_view_dimension
        .then(|| quote!(texture_binding_view_dimension: Some(settings.sampled_dimension),));
    quote! {
        fn texture_descriptor<'a>(
            settings: &TextureSettings<'a>,
            format: ::wgpu::TextureFormat,
            dimension: ::wgpu::TextureDimension,
            size: ::wgpu::Extent3d,
        ) -> ::wgpu::TextureDescriptor<'a> {
            ::wgpu::TextureDescriptor {
                label: Some(settings.label),
                size,
                mip_level_count: settings.mip_level_count,
                sample_count: settings.sample_count,
                dimension,
                format,
                usage: settings.usage,
                view_formats: &[],
                #view_dimension
            }
        }
    }
}

fn mapped_bytes(version: &Version) -> TokenStream {
    let view = match version.has_fallible_mapped_range {
        true => quote!(buffer.get_mapped_range(..).ok()),
        false => quote!(Some(buffer.get_mapped_range(..))),
    };
    quote!(fn mapped_bytes(buffer: &::wgpu::Buffer) -> Option<::wgpu::BufferView> { #view })
}

fn vertex_slot(version: &Version) -> TokenStream {
    let is_optional = version.has_optional_vertex_buffers;
    let ty = vertex_slot_type(is_optional, &quote!('a));
    let value = if is_optional { quote!(Some(layout)) } else { quote!(layout) };
    quote! {
        type VertexSlot<'a> = #ty;
        const fn vertex_slot(layout: ::wgpu::VertexBufferLayout<'_>) -> VertexSlot<'_> { #value }
    }
}

fn vertex_formats(version: &Version) -> TokenStream {
    let arms = Format::all().iter().filter_map(|format| {
        let theirs = vertex_format(format).filter(|name| version.lacks(name).is_none())?;
        let ours = ident(&format.vulkan.0);
        let theirs = ident(&theirs);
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
