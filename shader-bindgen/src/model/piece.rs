//! The generated file as tokens and text, before it is printed.

use proc_macro2::TokenStream;

pub(crate) enum Piece {
    /// Begins a module, given with an empty body.
    Open(TokenStream),
    /// Whole items. An attribute `#[comment = "..."]` stands for a `//` comment.
    Items(TokenStream),
    /// Whole items that are already formatted.
    Text(String),
    Close,
}
