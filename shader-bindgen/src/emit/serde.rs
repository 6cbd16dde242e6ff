//! What serde's derives must be told of a field.

use crate::model::types::{Derives, Ty};
use proc_macro2::TokenStream;
use quote::quote;

/// For a field as its struct stores it.
pub(super) fn stored_field(ty: &Ty, derives: &Derives) -> Option<TokenStream> {
    adapter(ty, false).filter(|_| derives.has_serde).map(attribute)
}

/// For a field without its padding.
pub(super) fn plain_field(ty: &Ty, derives: &Derives) -> Option<TokenStream> {
    adapter(ty, true).filter(|_| derives.has_serde).map(attribute)
}

fn attribute(adapter: String) -> TokenStream {
    let path = format!("support::for_serde::With::<{adapter}>");
    quote!(#[serde(with = #path)])
}

/// The type in `support::for_serde` that handles a value, unless serde can do so itself.
fn adapter(ty: &Ty, is_plain: bool) -> Option<String> {
    let inner = |ty: &Ty| adapter(ty, is_plain);
    let (outer, inner) = match ty {
        Ty::Trimmed { element, .. } if !is_plain => ("InTrimmed", inner(element)?),
        Ty::Array(element, _) | Ty::Trimmed { element, .. } => {
            let itself = || ty.is_long_array().then(|| "support::for_serde::Itself".into());
            ("InArray", inner(element).or_else(itself)?)
        }
        Ty::Padded { inner: value, .. } if is_plain => return inner(value),
        Ty::Padded { inner: value, .. } => ("InPadded", inner(value)?),
        _ => return None,
    };
    Some(format!("support::for_serde::{outer}<{inner}>"))
}
