//! A bind group: its layout entries, the struct of its resources, and its own type.

use crate::{
    backend::wgpu::{
        binding_types::BindingType,
        items::{Entry, EntryArray, Group, for_wgpu},
    },
    diagnostics::{code, list},
    emit::{
        stage_union,
        tokens::{Here, doc, ident, number},
    },
    model::types::Ty,
};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

pub(super) struct GroupNames {
    pub entries: Ident,
    pub resources: Ident,
    pub group: Ident,
}

impl GroupNames {
    pub fn of(Group { index, .. }: &Group) -> Self {
        Self {
            entries: format_ident!("SET{index}_ENTRIES"),
            resources: format_ident!("Set{index}"),
            group: format_ident!("BindGroup{index}"),
        }
    }
}

pub(super) fn reexport(group: &Group, here: Here<'_>) -> TokenStream {
    let GroupNames { entries, resources, group: name } = GroupNames::of(group);
    let home = for_wgpu(&group.home);
    let home = here.path(&home.parent().item(home.name()));
    quote!(pub use #home::{#name, #entries, #resources};)
}

pub(super) fn definition(group: &Group, here: Here<'_>) -> TokenStream {
    let name = GroupNames::of(group).entries;
    let entries = group.entries.iter().map(layout_entry);
    let summary = doc(format!("The layout entries of bind group {}.", group.index));
    let resources = resources(group, here);
    let typed = typed_group(group);
    quote! {
        #summary
        pub const #name: &[::wgpu::BindGroupLayoutEntry] = &[#(#entries),*];
        #resources
        #typed
    }
}

fn resources(group: &Group, here: Here<'_>) -> TokenStream {
    let (GroupNames { resources: name, group: typed, .. }, label) =
        (GroupNames::of(group), &group.label);
    let summary = doc(format!("Every resource of bind group {}.", group.index));
    let fields = group.entries.iter().map(|entry| field(entry, here));
    let builders = (0..group.entries.len()).filter_map(|index| builder(group, index, here));
    let values = group.entries.iter().map(group_entry);
    quote! {
        #summary
        #[derive(Clone, Debug)]
        pub struct #name<'a> { #(#fields)* }

        impl #name<'_> {
            #(#builders)*
            /// Creates the bind group, and a layout for it. A `Pipeline` can create it on its own layout.
            pub fn create(&self, device: &::wgpu::Device) -> #typed {
                #typed { raw: self.create_bind_group(device, &#typed::create_layout(device)) }
            }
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

fn typed_group(group: &Group) -> TokenStream {
    let GroupNames { entries, resources, group: name } = GroupNames::of(group);
    let index = number(group.index);
    let label = &group.label;
    let summary = doc(format!("Bind group {}, which [`{resources}::create`] makes.", group.index));
    let dynamic: Vec<_> = group.dynamic_entries().map(|entry| code(&entry.field)).collect();
    let (set_summary, parameter, offsets) = match offsets_type(group) {
        None => (doc("Sets it, at its own index."), quote!(), quote!(&[])),
        Some(ty) => (
            doc(format!("Sets it, at its own index, with the offset of {}.", list(&dynamic))),
            quote!(offsets: #ty),
            quote!(&offsets),
        ),
    };
    quote! {
        #summary
        #[derive(Clone, Debug)]
        pub struct #name {
            /// wgpu's own.
            pub raw: ::wgpu::BindGroup,
        }

        impl #name {
            /// Creates its layout. wgpu takes layouts with equal entries for the same.
            pub fn create_layout(device: &::wgpu::Device) -> ::wgpu::BindGroupLayout {
                support::for_wgpu::create_layout(device, #label, #entries)
            }
            #set_summary
            pub fn set(&self, pass: &mut impl support::for_wgpu::Pass, #parameter) {
                pass.bind_group(#index, &self.raw, #offsets);
            }
        }
    }
}

/// For a group that has dynamic offsets.
pub(super) fn offsets_type(group: &Group) -> Option<TokenStream> {
    let count = Some(group.dynamic_entries().count()).filter(|&count| count > 0).map(number)?;
    Some(quote!([u32; #count]))
}

fn field(entry: &Entry, here: Here<'_>) -> TokenStream {
    let ty = match entry.ty {
        BindingType::Buffer { .. } if entry.array.is_some() => quote!(::wgpu::BufferBinding<'a>),
        BindingType::Buffer { .. } => {
            let contents = here.contents(entry.contents.as_ref());
            quote!(support::for_wgpu::BufferRange<'a, #contents>)
        }
        BindingType::Sampler(_) => quote!(&'a ::wgpu::Sampler),
        BindingType::AccelerationStructure { .. } => quote!(&'a ::wgpu::Tlas),
        BindingType::ExternalTexture => quote!(&'a ::wgpu::ExternalTexture),
        BindingType::Texture { .. } | BindingType::StorageTexture { .. } => {
            quote!(&'a ::wgpu::TextureView)
        }
    };
    let ty = match entry.array {
        None => ty,
        Some(EntryArray { is_open: true, .. }) => quote!(&'a [#ty]),
        Some(EntryArray { count, .. }) => {
            let count = number(count);
            quote!(&'a [#ty; #count])
        }
    };
    let docs = doc(format!("Binding {}: {}.", entry.binding, code(&entry.name)));
    let name = ident(&entry.field);
    quote!(#docs pub #name: #ty,)
}

/// The constant that creates what an entry binds.
fn builder(group: &Group, index: usize, here: Here<'_>) -> Option<TokenStream> {
    let entry = &group.entries[index];
    let name = ident(entry.builder.as_ref()?);
    let label = format!("{}::{}", group.home, entry.field);
    let entries = GroupNames::of(group).entries;
    let index = number(index);
    let texture = quote!(support::for_wgpu::TextureBuilder::new(#label, #entries[#index].ty));
    let (created, ty, value) = match entry.ty {
        BindingType::Buffer { storage_read_only, min_size, .. } => {
            let contents = here.contents(entry.contents.as_ref());
            let kind = if storage_read_only.is_some() { quote!(storage) } else { quote!(uniform) };
            let size = number(min_size);
            let queried = entry.queried_array.map(|array| {
                let [offset, stride] = [array.offset, array.stride].map(number);
                quote!(.with_queried_array(#offset, #stride))
            });
            let value = quote!(support::for_wgpu::BufferBuilder::#kind(#label, #size) #queried);
            ("buffers", quote!(BufferBuilder<'static, #contents>), value)
        }
        BindingType::Texture { dimension, .. } => {
            let axes = size_axes(dimension);
            (
                "textures",
                quote!(TextureBuilder<'static, #axes, support::for_wgpu::NoFormat>),
                texture,
            )
        }
        BindingType::StorageTexture { dimension, format, .. } => {
            let axes = size_axes(dimension);
            let format = ident(format);
            let value = quote!(#texture.with_format(::wgpu::TextureFormat::#format));
            ("textures", quote!(TextureBuilder<'static, #axes>), value)
        }
        _ => return None,
    };
    let summary = doc(format!("Creates {created} for {}.", code(&entry.field)));
    Some(quote!(#summary pub const #name: support::for_wgpu::#ty = #value;))
}

/// How many numbers give the size of a texture whose views have this dimension.
fn size_axes(view_dimension: &str) -> TokenStream {
    match view_dimension {
        "D1" => quote!(1),
        "D2" | "Cube" => quote!(2),
        _ => quote!(3),
    }
}

fn group_entry(entry: &Entry) -> TokenStream {
    let binding = number(entry.binding);
    let name = ident(&entry.field);
    let variant = match entry.ty {
        BindingType::Buffer { .. } => "Buffer",
        BindingType::Sampler(_) => "Sampler",
        BindingType::AccelerationStructure { .. } => "AccelerationStructure",
        BindingType::ExternalTexture => "ExternalTexture",
        BindingType::Texture { .. } | BindingType::StorageTexture { .. } => "TextureView",
    };
    let variant = format_ident!("{variant}{}", if entry.array.is_some() { "Array" } else { "" });
    let is_sized = !matches!(entry.contents, None | Some(Ty::Tail(..) | Ty::Slice(_)));
    let value = match (&entry.builder, entry.array) {
        _ if !matches!(entry.ty, BindingType::Buffer { .. }) => quote!(self.#name),
        (Some(_), None) if is_sized => quote!(self.#name.clone().binding()),
        (Some(builder), None) => {
            let builder = ident(builder);
            quote!(Self::#builder.bind(&self.#name))
        }
        _ => quote!(self.#name),
    };
    quote!(::wgpu::BindGroupEntry {
        binding: #binding,
        resource: ::wgpu::BindingResource::#variant(#value)
    })
}

fn layout_entry(entry: &Entry) -> TokenStream {
    let binding = number(entry.binding);
    let ty = binding_type(entry.ty);
    let visibility = stage_union(entry.visibility, &quote!(::wgpu::ShaderStages));
    let count = entry.array.map(|array| number(array.count));
    let count = count.map_or(quote!(None), |count| quote!(::core::num::NonZeroU32::new(#count)));
    quote!(::wgpu::BindGroupLayoutEntry {
        binding: #binding,
        visibility: #visibility,
        ty: ::wgpu::BindingType::#ty,
        count: #count
    })
}

fn binding_type(ty: BindingType) -> TokenStream {
    match ty {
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
            let sample_type = ident(sample_type);
            let dimension = ident(dimension);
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
        BindingType::AccelerationStructure { returns_vertices } => {
            quote!(AccelerationStructure { vertex_return: #returns_vertices })
        }
        BindingType::ExternalTexture => quote!(ExternalTexture),
    }
}
