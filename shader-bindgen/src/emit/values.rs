//! Constants of any shape, as nested arrays.

use super::tokens::{docs, ident, literal, number, parsed};
use crate::model::{items::Literal, values::Nested};
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn constant(name: &str, lines: &[String], value: &Nested<Literal>) -> TokenStream {
    let docs = docs(lines);
    let name = ident(name);
    let ty = ty(value);
    let value = expression(value);
    quote!(#docs pub const #name: #ty = #value;)
}

fn ty(value: &Nested<Literal>) -> TokenStream {
    let (element, length) = match value {
        Nested::One(scalar) => return parsed(scalar.ty),
        Nested::List(items) => (ty(&items[0]), number(items.len())),
        Nested::Repeated(item, count) => (ty(item), number(*count)),
    };
    quote!([#element; #length])
}

fn expression(value: &Nested<Literal>) -> TokenStream {
    match value {
        Nested::One(scalar) => literal(scalar),
        Nested::List(items) => {
            let items = items.iter().map(expression);
            quote!([#(#items),*])
        }
        Nested::Repeated(item, count) => {
            let item = expression(item);
            let count = number(*count);
            quote!([#item; #count])
        }
    }
}
