//! `Clone`, `Copy` and `Debug`, written out. An output can have thousands of structs, and rustc
//! checks these impls in two thirds of the time that the derives take.

use super::tokens::ident;
use proc_macro2::TokenStream;
use quote::quote;

/// The longest tuple that has `support::Values`.
const LONGEST_TUPLE: usize = 6;

/// How a struct's fields can be reached.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fields {
    Any,
    /// They cannot be borrowed.
    Packed,
    /// They are too large to be copied to the stack.
    Huge,
}

/// For the struct `name`, with `arguments` such as `<'_>`. `Debug` shows the fields in `shown`.
pub(crate) fn copy_and_debug<'a>(
    name: &str,
    arguments: &TokenStream,
    shown: impl Iterator<Item = &'a str>,
    fields: Fields,
) -> TokenStream {
    let shown: Vec<_> = shown.collect();
    let ty = ident(name);
    let show = show(name, &shown, fields);
    quote! {
        impl Copy for #ty #arguments {}
        impl Clone for #ty #arguments {
            fn clone(&self) -> Self { *self }
        }
        impl ::core::fmt::Debug for #ty #arguments {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #show }
        }
    }
}

fn show(name: &str, shown: &[&str], fields: Fields) -> TokenStream {
    let names = [&[name], shown].concat().join(" ");
    let each = shown.iter().map(|field| ident(field));
    if fields != Fields::Huge && (1..=LONGEST_TUPLE).contains(&shown.len()) {
        quote!(support::Values::debug((#(self.#each,)*), f, #names))
    } else if fields == Fields::Packed {
        quote!(support::debug(f, #names, &[#(&{ self.#each }),*]))
    } else {
        quote!(support::debug(f, #names, &[#(&self.#each),*]))
    }
}
