//! The struct of a pipeline's overrides, and each stage's functions of it.

use super::tokens::{Here, docs, ident, literal, parsed};
use crate::model::overrides::{
    Formula, OverrideDefault, OverrideField, OverrideValue, OverridesPlan, StageOverrides,
};
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn definition(plan: &OverridesPlan, here: Here<'_>) -> TokenStream {
    let name = ident(&plan.ty.name);
    let fields = plan.fields.iter().map(field);
    let required = plan.fields.iter().filter(|field| field.default == OverrideDefault::Missing);
    let parameters = required.map(|field| {
        let name = ident(&field.name);
        let ty = parsed(field.ty);
        quote!(#name: #ty)
    });
    let values = plan.fields.iter().map(initial_value);
    let size = plan.workgroup.iter().map(|function| here.path(function));
    let (constant, default) = match plan.has_default {
        true => (
            quote! {
                /// The shader's defaults.
                pub const DEFAULT: Self = Self::new();
            },
            quote!(impl Default for #name { fn default() -> Self { Self::DEFAULT } }),
        ),
        false => Default::default(),
    };
    quote! {
        /// The `override` constants, which are set when a pipeline is made from the WGSL.
        /// They have no effect on the SPIR-V, which has their defaults built in.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct #name { #(#fields)* }

        impl #name {
            #constant
            /// Takes each value that has no default, and gives the others theirs.
            pub const fn new(#(#parameters),*) -> Self { Self { #(#values),* } }
            #(
                /// How many workgroups cover these invocations under these overrides, rounding up.
                pub const fn workgroups_for(&self, items: [u32; 3]) -> [u32; 3] {
                    support::workgroups_for(#size(self), items)
                }
            )*
        }

        #default
    }
}

fn field(field: &OverrideField) -> TokenStream {
    let docs = docs(&field.docs);
    let name = ident(&field.name);
    let ty = parsed(field.ty);
    match field.default {
        OverrideDefault::Computed => quote!(#docs pub #name: Option<#ty>,),
        _ => quote!(#docs pub #name: #ty,),
    }
}

fn initial_value(field: &OverrideField) -> TokenStream {
    let name = ident(&field.name);
    match &field.default {
        OverrideDefault::Missing => quote!(#name),
        OverrideDefault::Computed => quote!(#name: None),
        OverrideDefault::Fixed(value) => {
            let value = literal(value);
            quote!(#name: #value)
        }
    }
}

pub(super) fn stage(plan: &StageOverrides, here: Here<'_>) -> TokenStream {
    let ty = here.path(&plan.ty);
    let values = plan.values.iter().map(keyed_value);
    let workgroup_size = plan.workgroup_size.as_ref().map(|axes| {
        let axes = axes.iter().map(formula);
        quote! {
            /// The size of a workgroup under these overrides.
            pub const fn workgroup_size(overrides: &#ty) -> [u32; 3] { [#(#axes),*] }
        }
    });
    quote! {
        /// This stage's overrides as pipeline constants: each one's key and value.
        pub fn override_values(
            overrides: &#ty
        ) -> impl ::core::iter::Iterator<Item = (&'static str, f64)> + use<> {
            [#(#values),*].into_iter().flatten()
        }
        #workgroup_size
    }
}

fn keyed_value(OverrideValue { key, field, is_optional, is_bool }: &OverrideValue) -> TokenStream {
    let field = ident(field);
    let as_number = is_bool.then(|| quote!(as u8));
    match is_optional {
        true => quote!(overrides.#field.map(|value| (#key, value #as_number as f64))),
        false => quote!(Some((#key, overrides.#field #as_number as f64))),
    }
}

fn formula(value: &Formula<String>) -> TokenStream {
    match value {
        Formula::Literal(text) => parsed(text),
        Formula::Override(field) => {
            let field = ident(field);
            quote!(overrides.#field)
        }
        Formula::OverrideOr(field, default) => {
            let field = ident(field);
            let default = formula(default);
            quote!(match overrides.#field { Some(value) => value, None => #default })
        }
        Formula::Unary(operator, value) => {
            let operator = parsed(operator);
            let value = operand(value);
            quote!(#operator #value)
        }
        Formula::Binary(left, operator, right) => {
            let left = operand(left);
            let operator = parsed(operator);
            let right = operand(right);
            quote!(#left #operator #right)
        }
        Formula::Cast(value, ty) => {
            let value = operand(value);
            let ty = parsed(ty);
            quote!(#value as #ty)
        }
        Formula::Select(parts) => {
            let [condition, accept, reject] = parts.each_ref().map(formula);
            quote!(if #condition { #accept } else { #reject })
        }
    }
}

fn operand(value: &Formula<String>) -> TokenStream {
    let tokens = formula(value);
    if matches!(value, Formula::Literal(_) | Formula::Override(_)) {
        tokens
    } else {
        quote!((#tokens))
    }
}
