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

/// Text of `support` that another output can use in place of a copy of its own.
pub(crate) struct SupportPart {
    /// What rustc says is missing, if the other output lacks it.
    pub name: String,
    pub is_used: bool,
    pub pieces: Vec<Piece>,
}

/// An API's module in `support`.
pub(crate) struct ApiSupport {
    pub api: &'static str,
    pub parts: Vec<SupportPart>,
    /// What each output has for itself.
    pub own: Vec<Piece>,
}
