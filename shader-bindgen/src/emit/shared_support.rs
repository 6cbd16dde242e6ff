//! The parts of `support` that outputs share. One output defines and lists them. Another
//! re-exports them, and has rustc check that the list holds each one that it needs.

use super::tokens::{doc, ident, parsed};
use crate::model::{ApiSupport, Piece, SupportPart, plan::SupportPlan};
use quote::quote;

/// Releases that cargo takes for compatible can share their parts.
const COMMON_PART: &str = concat!(
    "shader_bindgen_",
    env!("CARGO_PKG_VERSION_MAJOR"),
    "_",
    env!("CARGO_PKG_VERSION_MINOR")
);

/// rustc shows this beside a part that is missing.
const HELP: &str =
    "Generate that module with this version, the same APIs and `full_support(true)`.";

/// The body of `support`, from the pieces that can be shared, the others, and the APIs' modules.
pub(super) fn arrange(
    plan: &SupportPlan,
    common: Vec<Piece>,
    own: Vec<Piece>,
    apis: Vec<ApiSupport>,
) -> Vec<Piece> {
    let mut names = Vec::new();
    let mut define_or_import = |parts: Vec<SupportPart>, below: &str| -> Vec<Piece> {
        let is_wanted = |part: &SupportPart| part.is_used || plan.is_full;
        let parts: Vec<_> = parts.into_iter().filter(is_wanted).collect();
        names.extend(parts.iter().map(|part| part.name.clone()));
        match &plan.shared {
            Some(path) if !parts.is_empty() => {
                vec![Piece::Text(format!("pub use {path}{below}::*;"))]
            }
            _ => parts.into_iter().flat_map(|part| part.pieces).map(opened).collect(),
        }
    };
    let mut parts = vec![SupportPart { name: COMMON_PART.into(), is_used: true, pieces: common }];
    if plan.plain_math_types.is_none() {
        parts.push(SupportPart { name: "with_bytemuck".into(), is_used: true, pieces: Vec::new() });
    }
    let mut pieces = define_or_import(parts, "");
    pieces.extend(own);
    for ApiSupport { api, parts, own } in apis {
        let name = ident(&format!("for_{api}"));
        let docs = doc(format!("What the `{name}` modules have in common."));
        pieces.push(Piece::Open(quote!(#docs pub mod #name {})));
        pieces.extend(define_or_import(parts, &format!("::{name}")));
        pieces.extend(own);
        pieces.push(Piece::Close);
    }
    match &plan.shared {
        Some(path) => {
            let lines: String =
                names.iter().map(|name| format!("    {name} as _, // {HELP}\n")).collect();
            pieces.insert(0, Piece::Text(format!("use {path}::parts::{{\n{lines}}};")));
        }
        None => {
            let lines: String =
                names.iter().map(|name| format!("    pub mod {name} {{}}\n")).collect();
            pieces.push(Piece::Text(format!("#[doc(hidden)]\npub mod parts {{\n{lines}}}")));
        }
    }
    pieces
}

/// Lets another crate's generated code reach what only generated code should.
fn opened(piece: Piece) -> Piece {
    const OPEN: &str = "#[doc(hidden)] pub";
    match piece {
        Piece::Text(text) => {
            let mut text = text.replace("pub(super)", OPEN).replace("pub(in super::super)", OPEN);
            for keyword in ["struct", "enum"] {
                let item = format!("{OPEN} {keyword}");
                text =
                    text.replace(&item, &format!("#[allow(missing_debug_implementations)] {item}"));
            }
            Piece::Text(text)
        }
        Piece::Items(tokens) => {
            let text = tokens.to_string();
            let closed = quote!(pub(in super::super)).to_string();
            Piece::Items(if text.contains(&closed) {
                parsed(&text.replace(&closed, OPEN))
            } else {
                tokens
            })
        }
        other => other,
    }
}
