//! Enums, and the accessors of bit fields.

use super::tokens::{docs, ident, literal, number, parsed, pod_crate};
use crate::model::enums::{Accessors, EnumPlan, EnumValue};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

pub(super) fn definition(plan: &EnumPlan) -> TokenStream {
    let summary = docs(&plan.docs);
    let name = ident(&plan.name);
    let ty = parsed(plan.ty);
    let values = plan.values.iter().map(|EnumValue { name, docs: lines, value }| {
        let docs = docs(lines);
        let name = ident(name);
        let value = literal(value);
        quote!(#docs pub const #name: Self = Self(#value);)
    });
    let extra = plan.derives.extra.iter().map(|path| parsed(path));
    let (derived_pod, pod) = match plan.derives.pod {
        true => (quote!(, ::bytemuck::Pod, ::bytemuck::Zeroable), quote!()),
        false => (
            quote!(),
            quote! {
                #[comment = " SAFETY: it is an integer and nothing else."]
                unsafe impl ::bytemuck::Zeroable for #name {}
                unsafe impl ::bytemuck::Pod for #name {}
            },
        ),
    };
    let pod_crate = pod_crate(&plan.derives);
    let flags = plan.is_flags.then(|| flag_operations(&name));
    quote! {
        #summary
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash #derived_pod #(, #extra)*)]
        #pod_crate
        pub struct #name(pub #ty);

        impl #name { #(#values)* }
        #pod

        impl From<#name> for #ty {
            fn from(value: #name) -> Self { value.0 }
        }
        #flags
    }
}

fn flag_operations(name: &Ident) -> TokenStream {
    quote! {
        impl #name {
            /// Whether it has every flag of `other`.
            pub const fn contains(self, other: Self) -> bool { self.0 & other.0 == other.0 }
            /// As `|`, for constants.
            pub const fn union(self, other: Self) -> Self { Self(self.0 | other.0) }
            /// Without the flags of `other`.
            pub const fn difference(self, other: Self) -> Self { Self(self.0 & !other.0) }
        }

        impl ::core::ops::BitOr for #name {
            type Output = Self;
            fn bitor(self, other: Self) -> Self { self.union(other) }
        }

        impl ::core::ops::BitOrAssign for #name {
            fn bitor_assign(&mut self, other: Self) { self.0 |= other.0; }
        }

        impl ::core::ops::BitAnd for #name {
            type Output = Self;
            fn bitand(self, other: Self) -> Self { Self(self.0 & other.0) }
        }
    }
}

pub(super) fn accessors(Accessors { docs: lines, bits }: &Accessors) -> TokenStream {
    let ([get, set, with], field) =
        (bits.methods.each_ref().map(|name| ident(name)), ident(&bits.field));
    let [ty, stored, unsigned, carrier] =
        [bits.ty, bits.field_type, bits.unsigned, bits.carrier].map(parsed);
    let [below, above, around] = [bits.below, bits.above, bits.around].map(number);
    let docs = docs(lines);
    let mask = parsed(&format!("{:#x}", bits.mask));
    quote! {
        #docs
        pub const fn #get(&self) -> #ty { ((self.#field as #carrier) << #above >> #around) as #ty }
        /// Sets that bit field. As in the shader, the bits that do not fit are dropped.
        pub const fn #set(&mut self, value: #ty) {
            self.#field = (self.#field as #unsigned & !#mask | (value as #unsigned) << #below & #mask) as #stored;
        }
        /// A copy with that bit field set.
        #[must_use]
        pub const fn #with(mut self, value: #ty) -> Self {
            self.#set(value);
            self
        }
    }
}
