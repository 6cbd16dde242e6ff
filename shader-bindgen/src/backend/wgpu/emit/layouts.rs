//! A pipeline's layouts, and the features and limits that it needs.

use super::groups::GroupNames;
use crate::{
    backend::wgpu::{
        items::Layout,
        limits::{Limits, STRIDE},
    },
    config::Limits as Target,
    emit::tokens::{Here, ident, number},
};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::collections::BTreeMap;

pub(super) fn group_layouts(Layout { groups, label, .. }: &Layout) -> TokenStream {
    let count = number(groups.len());
    let layouts = groups.iter().map(|group| match group.as_deref().map(GroupNames::of) {
        Some(GroupNames { group, .. }) => quote!(#group::create_layout(device)),
        None => quote!(support::for_wgpu::create_layout(device, #label, &[])),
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

pub(super) fn pipeline_layout(layout: &Layout, here: Here<'_>) -> TokenStream {
    let Layout { version, label, groups, .. } = layout;
    let count = number(groups.len());
    let immediate_size = number(layout.immediate_size);
    let used = groups.iter().enumerate().map(|(index, group)| {
        let index = number(index);
        match group {
            _ if !version.has_optional_groups => quote!(&layouts[#index]),
            Some(_) => quote!(Some(&layouts[#index])),
            None => quote!(None),
        }
    });
    let ranges = here.path(&layout.push_ranges);
    let immediates = match version.has_immediates {
        true => quote!(immediate_size: IMMEDIATE_SIZE),
        false => quote!(push_constant_ranges: &support::for_wgpu::push_constant_ranges(#ranges)),
    };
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
                #immediates
            })
        }
    }
}

pub(super) fn features(names: &[&str]) -> TokenStream {
    let mut names = names.iter().map(|name| ident(name));
    let first = names.next().map_or(quote!(empty()), |first| quote!(#first));
    quote! {
        /// What the device must have been asked for.
        pub const FEATURES: ::wgpu::Features =
            ::wgpu::Features::#first #(.union(::wgpu::Features::#names))*;
    }
}

pub(super) fn limits(limits: &Limits, here: Here<'_>) -> TokenStream {
    let mut values: BTreeMap<_, _> = limits
        .raised
        .iter()
        .map(|(&name, &amount)| (name, number(amount).into_token_stream()))
        .collect();
    if !limits.foreign_buffers.is_empty() {
        let known = limits.raised.get(STRIDE.name).copied();
        let known = number(known.unwrap_or(STRIDE.of(Target::WebGl2)));
        let buffers = limits.foreign_buffers.iter().map(|buffer| here.path(buffer));
        values.insert(STRIDE.name, quote!(support::for_wgpu::widest(#known, &[#(#buffers),*])));
    }
    let presets = limits.presets.iter().map(|method| ident(method));
    let mut value = quote!(::wgpu::Limits::downlevel_webgl2_defaults() #(.#presets())*);
    if !values.is_empty() {
        let names = values.keys().map(|name| ident(name));
        let amounts = values.values();
        value = quote!(::wgpu::Limits { #(#names: #amounts,)* ..#value });
    }
    quote! {
        /// The least limits to ask the device for: those of WebGL2, raised where the shaders need more.
        pub const LIMITS: ::wgpu::Limits = #value;
    }
}
