//! The struct of a pipeline's specialization constants.

use super::{
    basic_traits::{Fields, copy_and_debug},
    tokens::{docs, ident, literal, number, parsed},
};
use crate::model::{
    items::{SpecEntry, Specialization},
    types::{F16, HALF},
};
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn specialization(plan: &Specialization) -> TokenStream {
    let free = || plan.entries.iter().filter(|entry| !entry.is_frozen);
    let fields = free().map(|entry| {
        let docs = docs(&entry.docs);
        let name = ident(&entry.name);
        let ty = parsed(entry.default.ty);
        quote!(#docs pub #name: #ty,)
    });
    let defaults = free().map(|entry| {
        let name = ident(&entry.name);
        let value = literal(&entry.default);
        quote!(#name: #value)
    });
    let entries = plan.entries.iter().map(|entry| {
        let id = number(entry.id);
        let offset = number(entry.offset);
        let size = number(entry.size);
        quote!(support::SpecializationEntry { id: #id, offset: #offset, size: #size, _private: () })
    });
    let names = free().map(|entry| &*entry.name);
    let basics = copy_and_debug("Specialization", &quote!(), names, Fields::Any);
    let stores = plan.entries.iter().map(store);
    let size = number(plan.size);
    quote! {
        /// The specialization constants.
        #[derive(PartialEq)]
        pub struct Specialization { #(#fields)* }
        #basics

        impl Specialization {
            /// The shader's defaults.
            pub const DEFAULT: Self = Self { #(#defaults),* };
            /// Where [`data`](Self::data) holds each constant.
            pub const ENTRIES: &[support::SpecializationEntry] = &[#(#entries),*];
            /// The values as Vulkan takes them.
            pub const fn data(&self) -> [u8; #size] {
                let mut data = [0; #size];
                #(#stores)*
                data
            }
        }

        impl Default for Specialization {
            fn default() -> Self { Self::DEFAULT }
        }
    }
}

fn store(entry: &SpecEntry) -> TokenStream {
    let name = ident(&entry.name);
    let offset = number(entry.offset);
    let value = if entry.is_frozen { quote!(#name) } else { quote!(self.#name) };
    let value = match entry.default.ty {
        "bool" => quote!((#value as u32)),
        F16 | HALF => quote!(#value.to_bits()),
        _ => value,
    };
    quote!(support::put(&mut data, #offset, &#value.to_le_bytes());)
}
