//! Turns a release's output into code that uses each of its public items.
//!
//! The code has the same tree of modules, each of which imports today's from `crate::shaders`. The
//! release's own signatures then compile only against items of the same names and shapes, however
//! those are printed and wherever they are defined.

use quote::{ToTokens, format_ident, quote};
use syn::{Item, Visibility, parse_quote, punctuated::Punctuated};

/// A module's body. Its `check_values` compares the constants that were plain literals.
pub fn of(output: &str) -> String {
    module(&syn::parse_file(output).unwrap().items, &parse_quote!(crate::shaders))
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn text(tokens: impl ToTokens) -> String {
    tokens.into_token_stream().to_string()
}

/// An item's name, and whether it is public.
fn declared(item: &Item) -> Option<(&syn::Ident, bool)> {
    let (name, visibility) = match item {
        Item::Const(it) => (&it.ident, &it.vis),
        Item::Fn(it) => (&it.sig.ident, &it.vis),
        Item::Mod(it) => (&it.ident, &it.vis),
        Item::Struct(it) => (&it.ident, &it.vis),
        Item::Trait(it) => (&it.ident, &it.vis),
        Item::Type(it) => (&it.ident, &it.vis),
        _ => return None,
    };
    Some((name, is_public(visibility)))
}

fn names(items: &[Item], public: bool) -> impl Iterator<Item = &syn::Ident> {
    items.iter().filter_map(declared).filter(move |it| it.1 == public).map(|(name, _)| name)
}

fn module(items: &[Item], path: &syn::Path) -> String {
    let (mut lines, mut values) = (vec![text(quote!(pub use #path::*;))], Vec::new());
    for item in items.iter().filter(|item| declared(item).is_none_or(|(_, is_public)| is_public)) {
        lines.push(match item {
            Item::Mod(syn::ItemMod { ident, content: Some((_, items)), .. }) => {
                values.push(quote!(self::#ident::check_values();));
                format!("pub mod {ident} {{\n{}\n}}", module(items, &parse_quote!(#path::#ident)))
            }
            Item::Const(syn::ItemConst { ident, ty, expr, .. }) => {
                values.extend(
                    is_literal(expr)
                        .then(|| quote!(assert_eq!(#ident, #expr, stringify!(#path::#ident));)),
                );
                text(quote!(const _: #ty = #ident;))
            }
            Item::Type(syn::ItemType { ident, ty, .. }) => {
                text(quote!(const _: fn(#ident) -> #ty = |it| it;))
            }
            Item::Use(import) if is_public(&import.vis) => reexport(&import.tree, items, path),
            Item::Use(import) if matches!(import.vis, Visibility::Inherited) => text(import),
            Item::Fn(function) => forward(&function.sig, "self"),
            Item::Struct(found) => format!("{}\n{}", fields(found), derives(found)),
            Item::Impl(block) if !mentions_private(block, items) => implementation(block),
            _ => continue,
        });
    }
    lines.push(text(quote!(pub fn check_values() { #(#values)* })));
    lines.join("\n")
}

fn is_literal(expression: &syn::Expr) -> bool {
    match expression {
        syn::Expr::Array(array) => !array.elems.is_empty() && array.elems.iter().all(is_literal),
        other => matches!(other, syn::Expr::Lit(_)),
    }
}

/// `pub use self::child::*` or `pub use path::Type`.
fn reexport(tree: &syn::UseTree, siblings: &[Item], path: &syn::Path) -> String {
    let source = text(tree);
    let Some(child) = source.strip_prefix("self :: ").and_then(|rest| rest.strip_suffix(" :: *"))
    else {
        let name = source.rsplit(' ').next().unwrap();
        return format!("const _: fn({}::{name}) -> {source} = |it| it;", text(path));
    };
    let items = siblings.iter().find_map(|item| match item {
        Item::Mod(module) if module.ident == child => Some(&module.content.as_ref()?.1),
        _ => None,
    });
    let names = names(items.unwrap(), true);
    text(quote!(use #path::{#(#names as _),*};))
}

/// A function of the same signature that calls today's.
fn forward(signature: &syn::Signature, owner: &str) -> String {
    let arguments = signature.inputs.iter().map(|input| match input {
        syn::FnArg::Receiver(_) => "self".into(),
        syn::FnArg::Typed(typed) => text(&typed.pat).replace("mut ", ""),
    });
    let mut copy = signature.clone();
    copy.ident = format_ident!("held_{}", signature.ident);
    let arguments = arguments.collect::<Vec<String>>().join(", ");
    format!("{} {{ {owner}::{}({arguments}) }}", text(copy), signature.ident)
}

/// Takes the struct apart. One that users can fill in may not gain a field.
fn fields(found: &syn::ItemStruct) -> String {
    let public: Vec<_> = found.fields.iter().filter(|field| is_public(&field.vis)).collect();
    if public.is_empty() {
        return format!("use self::{} as _;", found.ident);
    }
    let rest = (public.len() < found.fields.len()).then(|| quote!(..));
    let (names, types): (Vec<_>, Vec<_>) = public.iter().map(|it| (&it.ident, &it.ty)).unzip();
    let (name, (parameters, arguments, _)) = (&found.ident, found.generics.split_for_impl());
    text(quote! {
        const _: () = {
            fn held #parameters(it: #name #arguments) {
                let #name { #(#names,)* #rest } = it;
                #(let _: #types = #names;)*
            }
        };
    })
}

fn derives(found: &syn::ItemStruct) -> String {
    let lists = found.attrs.iter().filter(|attribute| attribute.path().is_ident("derive"));
    let parser = Punctuated::<syn::Path, syn::Token![,]>::parse_terminated;
    let traits = lists.flat_map(|list| list.parse_args_with(parser).unwrap());
    let bounds = quote!(#(#traits)+*);
    let (name, (parameters, arguments, _)) = (&found.ident, found.generics.split_for_impl());
    let types = found.generics.type_params().map(|parameter| &parameter.ident);
    text(quote! {
        const _: () = {
            use ::core::{fmt::Debug, hash::Hash};
            trait Held: #bounds {}
            impl #parameters Held for #name #arguments where #(#types: #bounds,)* {}
        };
    })
}

fn mentions_private(block: &syn::ItemImpl, siblings: &[Item]) -> bool {
    let header = text(&block.self_ty) + " " + &text(block.trait_.as_ref().map(|found| &found.0));
    names(siblings, false).any(|name| header.split(' ').any(|word| name == word))
}

fn implementation(block: &syn::ItemImpl) -> String {
    let (ty, (parameters, arguments, bounds)) = (&block.self_ty, block.generics.split_for_impl());
    if let Some(implemented) = block.trait_.as_ref().map(|found| &found.0) {
        let sized = (!text(implemented).ends_with("Debug")).then(|| quote!(+ Sized));
        return text(quote! {
            const _: () = {
                trait Held #parameters: #implemented #sized {}
                impl #parameters Held #arguments for #ty #bounds {}
            };
        });
    }
    let members = block.items.iter().filter_map(|item| match item {
        syn::ImplItem::Fn(method) if is_public(&method.vis) => Some(forward(&method.sig, "Self")),
        syn::ImplItem::Const(syn::ImplItemConst { vis, ident, ty, .. }) if is_public(vis) => {
            Some(format!("const HELD_{ident}: {} = Self::{ident};", text(ty)))
        }
        _ => None,
    });
    let members = members.collect::<Vec<_>>().join("\n");
    format!("{} {{\n{members}\n}}", text(quote!(impl #parameters #ty #bounds)))
}
