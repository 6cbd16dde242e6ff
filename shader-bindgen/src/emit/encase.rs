//! encase's traits for a struct. `support/encase.rs` has their text.

use super::tokens::{Here, ident, number};
use crate::model::types::StructPlan;
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn traits(plan: &StructPlan, here: Here<'_>) -> TokenStream {
    let Some(Ok(layout)) = &plan.encase else { return quote!() };
    let name = ident(&plan.path.name);
    let size = number(layout.size);
    let alignment = number(layout.alignment);
    let suits_uniforms = layout.suits_uniforms;
    // encase has no types without bytes.
    let whole = (layout.size > 0).then(|| {
        quote! {
            support::shader_type!(#name, size = #size, alignment = #alignment, suits_uniforms = #suits_uniforms);
        }
    });
    let header = plan.tail.as_ref().map(|element| {
        let element = here.ty(element);
        quote! {
            impl support::Header for #name {
                type Element = #element;
                const ALIGNMENT: u64 = #alignment;
            }
        }
    });
    quote!(#whole #header)
}
