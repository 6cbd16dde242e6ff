//! Hashing generated tokens, less their comments and the names of the files that they embed.

use crate::hash::Hash;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

pub(super) fn add(mut hash: Hash, tokens: TokenStream) -> Hash {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        hash = match token {
            TokenTree::Punct(mark) if mark.as_char() == '#' => match tokens.next_if(is_comment) {
                Some(_) => hash,
                None => hash.add(b"#"),
            },
            TokenTree::Punct(mark) => hash.add(&[mark.as_char() as u8]),
            TokenTree::Group(group) => {
                add(hash.add(&[group.delimiter() as u8]), group.stream()).add(&[])
            }
            word => {
                let word = word.to_string();
                let is_macro =
                    |next: &_| matches!(next, TokenTree::Punct(mark) if mark.as_char() == '!');
                let embeds = word == "include_bytes" || word == "include_str";
                if embeds && tokens.next_if(is_macro).is_some() {
                    tokens.next();
                }
                hash.add(word.as_bytes())
            }
        };
    }
    hash
}

fn is_comment(attribute: &TokenTree) -> bool {
    let TokenTree::Group(group) = attribute else { return false };
    let name = group.stream().into_iter().next();
    group.delimiter() == Delimiter::Bracket
        && matches!(name, Some(TokenTree::Ident(name)) if name == "doc" || name == "comment")
}

/// The name of each constant among some items, with the hash of its type and value.
pub(super) fn constants(items: TokenStream) -> Vec<(String, Hash)> {
    let (mut tokens, mut found) = (items.into_iter(), Vec::new());
    let is_const = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if word == "const");
    let goes_on = |token: &_| !matches!(token, TokenTree::Punct(mark) if mark.as_char() == ';');
    while tokens.any(|token| is_const(&token)) {
        let name = tokens.next().map(|name| name.to_string()).unwrap_or_default();
        if name.starts_with(|first: char| first.is_ascii_uppercase()) {
            found.push((name, add(Hash::NEW, tokens.by_ref().take_while(goes_on).collect())));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use quote::quote;

    #[test]
    fn only_comments_and_embedded_files_do_not_count() {
        let hash = |tokens| add(Hash::NEW, tokens).0;
        let plain = hash(quote!(
            #[repr(C)]
            struct A([u8; 4]);
            const B: &str = include_str!("b");
        ));
        let commented = quote! {
            /// Docs.
            #[repr(C)] struct A(#[comment = "A comment."] [u8; 4]); const B: &str = include_str!("c");
        };
        assert_eq!(hash(commented), plain);
        for other in [
            quote!(
                #[repr(C, packed)]
                struct A([u8; 4]);
                const B: &str = include_str!("b");
            ),
            quote!(
                #[repr(C)]
                struct A([u8; 5]);
                const B: &str = include_str!("b");
            ),
            quote!(
                #[repr(C)]
                struct A([u8; 4]);
                const B: &str = "b";
            ),
        ] {
            assert_ne!(hash(other), plain);
        }
        let field = |ty| hash(quote!(struct A { include_str: #ty }));
        assert_ne!(field(quote!(u32)), field(quote!(f32)));
    }
}
