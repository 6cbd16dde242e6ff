//! Expressions between a member as `new` takes it and as its struct stores it, and between layouts.

use super::tokens::{Here, ident, number, parsed};
use crate::{
    config::Math,
    model::{
        items::{Conversion, ConversionStep},
        types::{MathType, Ty},
    },
};
use proc_macro2::TokenStream;
use quote::quote;

/// Usable in a `const fn`.
pub(super) fn to_stored(ty: &Ty, value: TokenStream) -> TokenStream {
    let each = |element: &Ty, array: TokenStream| {
        if element.is_plain() {
            return array;
        }
        let stored = to_stored(element, quote!(item));
        quote!(support::map_array!(#array, |item| #stored))
    };
    match ty {
        Ty::Array(element, _) => match &**element {
            Ty::Padded { inner, .. } => {
                let array = each(inner, value);
                quote!(support::pad(#array))
            }
            other => each(other, value),
        },
        Ty::Trimmed { element, .. } => {
            let array = each(element, value);
            quote!(support::Trimmed::new(#array))
        }
        Ty::RowMajor(rows) if !rows.is_plain() => row_major(to_stored(rows, quote!(#value.0))),
        Ty::Adapted(math, stored) => {
            let arrays = transposed_if_needed(math, math_to_arrays(math, &value));
            match &**stored {
                Ty::RowMajor(rows) => row_major(to_stored(rows, arrays)),
                columns => to_stored(columns, arrays),
            }
        }
        _ => value,
    }
}

pub(super) fn to_plain(ty: &Ty, value: TokenStream) -> TokenStream {
    let each = |element: &Ty, array: TokenStream| {
        if element.is_plain() {
            return array;
        }
        let plain = to_plain(element, quote!(item));
        quote!(#array.map(|item| #plain))
    };
    match ty {
        Ty::Array(element, _) => match &**element {
            Ty::Padded { inner, .. } => each(inner, quote!(support::unpad(#value))),
            other => each(other, value),
        },
        Ty::Trimmed { element, length, .. } => {
            let length = number(*length);
            each(element, quote!(support::Trimmed::to_array::<#length>(&{ #value })))
        }
        Ty::RowMajor(rows) if !rows.is_plain() => row_major(to_plain(rows, quote!(#value.0))),
        Ty::Adapted(math, stored) => {
            let arrays = match &**stored {
                Ty::RowMajor(rows) => to_plain(rows, quote!(#value.0)),
                columns => to_plain(columns, value),
            };
            let arrays = transposed_if_needed(math, arrays);
            let ty = parsed(&math.path);
            match (math.library, math.vectors) {
                (Math::Glam, Some(_)) => quote!(#ty::from_cols_array_2d(&{ #arrays })),
                _ => quote!(From::from(#arrays)),
            }
        }
        _ => value,
    }
}

fn row_major(rows: TokenStream) -> TokenStream {
    quote!(support::RowMajor(#rows))
}

fn transposed_if_needed(math: &MathType, arrays: TokenStream) -> TokenStream {
    if math.is_transposed { quote!(support::transpose(#arrays)) } else { arrays }
}

fn math_to_arrays(math: &MathType, value: &TokenStream) -> TokenStream {
    let axes = |count: u32| ["x", "y", "z", "w"].into_iter().take(count as usize).map(ident);
    let lanes = |vector: TokenStream| {
        let axes = axes(math.lanes);
        quote!([#(#vector.#axes),*])
    };
    match (math.library, math.vectors) {
        (Math::Glam, None) => quote!(#value.to_array()),
        (Math::Glam, Some(_)) => quote!(#value.to_cols_array_2d()),
        (Math::Nalgebra, None) => quote!(#value.data.0[0]),
        (Math::Nalgebra, Some(_)) => quote!(#value.data.0),
        (Math::Mint, None) => lanes(value.clone()),
        (Math::Mint, Some(vectors)) => {
            let vectors = axes(vectors).map(|axis| lanes(quote!(#value.#axis)));
            quote!([#(#vectors),*])
        }
    }
}

pub(super) fn between_layouts(
    Conversion { from, to, steps }: &Conversion,
    here: Here<'_>,
) -> TokenStream {
    let [source, target] = [from, to].map(|plan| here.path(&plan.path));
    let [source_twin, target_twin] = [from, to].map(|plan| here.path(&plan.twin_path()));
    let fields = from.members().zip(to.members()).zip(steps).map(|(((from, _), (to, _)), step)| {
        let from = ident(&from.name);
        let to = ident(&to.name);
        match *step {
            ConversionStep::Keep => quote!(#to: fields.#from),
            ConversionStep::Convert { arrays } => {
                let call =
                    (0..arrays).fold(quote!(into()), |call, _| quote!(map(|item| item.#call)));
                quote!(#to: fields.#from.#call)
            }
        }
    });
    quote! {
        impl From<#source> for #target {
            fn from(value: #source) -> Self {
                let fields = #source_twin::from(value);
                Self::new(#target_twin { #(#fields),* })
            }
        }
    }
}
