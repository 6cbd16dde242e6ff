//! The types of Slang's descriptor handles.

use super::tokens::{doc, handle_name, parsed, pod_crate};
use crate::model::types::Derives;
use proc_macro2::TokenStream;
use quote::quote;
use spirv_reflect_core::DescriptorKind;

pub(super) fn definition(kind: DescriptorKind, derives: &Derives) -> TokenStream {
    let name = handle_name(kind);
    let words = kind.name().replace('_', " ");
    let summary = doc(format!("Slang's `DescriptorHandle` of one {words}, as its two words."));
    let new = match kind {
        DescriptorKind::AccelerationStructure => quote! {
            /// From the device address of an acceleration structure.
            pub const fn new(address: u64) -> Self { Self([address as u32, (address >> 32) as u32]) }
        },
        _ => quote! {
            /// For the descriptor at this index of the heap.
            pub const fn new(index: u32) -> Self { Self([index, 0]) }
        },
    };
    let extra = derives.extra.iter().map(|path| parsed(path));
    let pod_crate = pod_crate(derives);
    let derived_pod = derives.pod.then(|| quote!(, ::bytemuck::Pod, ::bytemuck::Zeroable));
    let pod = (!derives.pod).then(|| {
        quote! {
            #[comment = " SAFETY: it is two integers and nothing else."]
            unsafe impl ::bytemuck::Zeroable for #name {}
            unsafe impl ::bytemuck::Pod for #name {}
        }
    });
    quote! {
        #summary
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default, PartialEq #derived_pod #(, #extra)*)]
        #pod_crate
        pub struct #name(pub [u32; 2]);

        impl #name { #new }
        #pod
    }
}
