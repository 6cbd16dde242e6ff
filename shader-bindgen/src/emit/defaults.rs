//! The value of a struct's `DEFAULT`, as a constant expression of its stored types.

use super::tokens::{Here, handle_name, ident, literal, number, parsed};
use crate::{
    config::Math,
    model::{
        types::{BOOL32, FieldValue, MathType, StoredValue, Ty},
        values::Digits,
    },
};
use proc_macro2::TokenStream;
use quote::quote;

/// A struct with these fields, and zeros in all others.
pub(super) fn structure(name: &TokenStream, fields: &[FieldValue], here: Here<'_>) -> TokenStream {
    let fields = fields.iter().map(|field| {
        let name = ident(&field.name);
        let value = expression(&field.ty, &field.value, here);
        quote!(#name: #value,)
    });
    quote!(#name { #(#fields)* ..#name::ZERO })
}

fn expression(ty: &Ty, value: &StoredValue, here: Here<'_>) -> TokenStream {
    let array = |element: &Ty, length: u64| match value {
        StoredValue::List(items) => {
            let items = items.iter().map(|item| expression(element, item, here));
            quote!([#(#items),*])
        }
        each => {
            let item = expression(element, each, here);
            let length = number(length);
            quote!([#item; #length])
        }
    };
    match (ty, value) {
        (Ty::Array(element, length), _) => array(element, *length),
        (Ty::Trimmed { element, length, .. }, _) => {
            let array = array(element, *length);
            quote!(support::Trimmed::new(#array))
        }
        (Ty::Padded { inner, .. }, _) => {
            let inner = expression(inner, value, here);
            quote!(support::Padded::new(#inner))
        }
        (Ty::RowMajor(rows), _) => {
            let rows = expression(rows, value, here);
            quote!(support::RowMajor(#rows))
        }
        (Ty::Adapted(_, stored), _) => expression(stored, value, here),
        (Ty::Math(math), _) => in_library(math, value),
        (Ty::Struct(path), StoredValue::Fields(fields)) => {
            structure(&here.path(path), fields, here)
        }
        (Ty::Struct(path), _) => {
            let path = here.path(path);
            quote!(#path::DEFAULT)
        }
        (Ty::Enum(path), StoredValue::Number(value)) => {
            let path = here.path(path);
            let digits = literal(value);
            // The member may be stored with another sign than the enum has.
            match &value.digits {
                Digits::Plain(text) if text.parse::<i32>().is_ok_and(|number| number >= 0) => {
                    quote!(#path(#digits))
                }
                _ => {
                    let ty = parsed(value.ty);
                    quote!(#path(#digits as #ty as _))
                }
            }
        }
        (Ty::Handle(kind), _) => {
            let name = handle_name(*kind);
            let words = numbers(value);
            quote!(support::#name(#words))
        }
        (Ty::Scalar(BOOL32), _) => {
            let value = numbers(value);
            quote!(support::Bool32::new(#value))
        }
        _ => numbers(value),
    }
}

/// A number, or nested arrays of them.
fn numbers(value: &StoredValue) -> TokenStream {
    if let StoredValue::Number(value) = value {
        return literal(value);
    }
    let items = items(value).iter().map(numbers);
    quote!([#(#items),*])
}

fn items(value: &StoredValue) -> &[StoredValue] {
    if let StoredValue::List(items) = value { items } else { &[] }
}

fn in_library(math: &MathType, value: &StoredValue) -> TokenStream {
    let ty = parsed(&math.path);
    let arrays = numbers(value);
    match (math.library, math.vectors) {
        (Math::Glam, None) => quote!(#ty::from_array(#arrays)),
        (Math::Glam, Some(_)) => quote!(#ty::from_cols_array_2d(&#arrays)),
        (Math::Nalgebra, None) => {
            quote!(<#ty>::from_array_storage(::nalgebra::ArrayStorage([#arrays])))
        }
        (Math::Nalgebra, Some(_)) => {
            quote!(<#ty>::from_array_storage(::nalgebra::ArrayStorage(#arrays)))
        }
        (Math::Mint, None) => in_mint(&math.path, items(value).iter().map(numbers)),
        (Math::Mint, Some(_)) => {
            let vector = format!("::mint::Vector{}", math.lanes);
            let vectors = items(value).iter();
            in_mint(
                &math.path,
                vectors.map(|lanes| in_mint(&vector, items(lanes).iter().map(numbers))),
            )
        }
    }
}

/// mint has no constant functions, but its fields are public.
fn in_mint(ty: &str, parts: impl Iterator<Item = TokenStream>) -> TokenStream {
    let without_arguments = parsed(ty.split('<').next().unwrap_or(ty));
    let axes = ["x", "y", "z", "w"].into_iter().map(ident);
    let fields = axes.zip(parts).map(|(axis, part)| quote!(#axis: #part));
    quote!(#without_arguments { #(#fields),* })
}
