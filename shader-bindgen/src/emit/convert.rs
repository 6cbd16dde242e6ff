//! Expressions between a member as `new` takes it and as its struct stores it.

use super::tokens::{Place, ident, number};
use crate::{
    Math,
    collections::IntoVec,
    plan::types::{MathType, Ty},
};
use proc_macro2::TokenStream;
use quote::quote;

impl Place<'_> {
    /// Usable in a `const fn`.
    pub(super) fn to_stored(self, ty: &Ty, value: TokenStream) -> TokenStream {
        let each = |element: &Ty, array: TokenStream| {
            if element.is_plain() {
                return array;
            }
            let stored = self.to_stored(element, quote!(item));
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
            Ty::Adapted(math, stored) => self.to_stored(stored, math_to_arrays(math, &value)),
            _ => value,
        }
    }

    pub(super) fn to_plain(self, ty: &Ty, value: TokenStream) -> TokenStream {
        let each = |element: &Ty, array: TokenStream| {
            if element.is_plain() {
                return array;
            }
            let plain = self.to_plain(element, quote!(item));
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
            Ty::Adapted(math, stored) => {
                let (arrays, ty) =
                    (in_library_order(math, self.to_plain(stored, value)), self.math(math));
                match (math.library, math.vectors) {
                    (Math::Glam, Some(_)) => quote!(#ty::from_cols_array_2d(&{ #arrays })),
                    _ => quote!(From::from(#arrays)),
                }
            }
            _ => value,
        }
    }
}

/// Swaps rows and columns where the shader stores rows and the library columns.
fn in_library_order(math: &MathType, arrays: TokenStream) -> TokenStream {
    if math.has_shader_order() { arrays } else { quote!(support::transpose(#arrays)) }
}

fn math_to_arrays(math: &MathType, value: &TokenStream) -> TokenStream {
    let components = |count: u32, of: &TokenStream| -> Vec<TokenStream> {
        ["x", "y", "z", "w"]
            .iter()
            .take(count as usize)
            .map(|name| ident(name))
            .map(|name| quote!(#of.#name))
            .into_vec()
    };
    let lanes = |vector: &TokenStream| {
        let lanes = components(math.lanes, vector);
        quote!([#(#lanes),*])
    };
    let arrays = match (math.library, math.vectors) {
        (Math::Glam, None) => quote!(#value.to_array()),
        (Math::Glam, Some(_)) => quote!(#value.to_cols_array_2d()),
        (Math::Nalgebra, None) => quote!(#value.data.0[0]),
        (Math::Nalgebra, Some(_)) => quote!(#value.data.0),
        (Math::Mint, None) => lanes(value),
        (Math::Mint, Some(vectors)) => {
            let vectors = components(vectors, value);
            let vectors = vectors.iter().map(lanes);
            quote!([#(#vectors),*])
        }
    };
    in_library_order(math, arrays)
}
