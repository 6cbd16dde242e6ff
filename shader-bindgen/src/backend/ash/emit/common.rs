//! What several of the ash items spell alike.

use crate::{emit::tokens::doc, model::ModulePath};
use proc_macro2::TokenStream;

pub(super) fn safety(function: &str) -> TokenStream {
    ["", "# Safety", "", &format!("As `{function}`.")].into_iter().map(doc).collect()
}

pub(super) fn api_module(parent: &ModulePath) -> ModulePath {
    parent.child("for_ash")
}
