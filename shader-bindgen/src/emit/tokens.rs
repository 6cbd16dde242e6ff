//! Names, numbers, paths and types as tokens.

use crate::{
    diagnostics::printable,
    model::{
        ItemPath, ModulePath,
        items::{self, Digits},
        types::{Derives, Ty},
    },
    names::{Case, is_keyword},
};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;
use spirv_reflect_core::DescriptorKind;

/// For names from a [`Namespace`](crate::names::Namespace), or our own.
pub(crate) fn ident(name: &str) -> Ident {
    if is_keyword(name) {
        Ident::new_raw(name, Span::call_site())
    } else {
        Ident::new(name, Span::call_site())
    }
}

pub(crate) fn number(value: impl TryInto<u64>) -> Literal {
    Literal::u64_unsuffixed(value.try_into().unwrap_or(u64::MAX))
}

/// For settings whose syntax has been checked, and for paths and literals of our own.
pub(crate) fn parsed(text: &str) -> TokenStream {
    text.parse().expect("settings are checked before anything is emitted")
}

pub(crate) fn literal(value: &items::Literal) -> TokenStream {
    match &value.digits {
        Digits::Plain(digits) => parsed(digits),
        Digits::Bits(bits) => parsed(&format!("{}::from_bits({bits:#x})", value.ty)),
    }
}

/// The name in `support` of the type for one kind of descriptor handle.
pub(super) fn handle_name(kind: DescriptorKind) -> Ident {
    ident(&format!("{}Handle", Case::Camel.convert(kind.name())))
}

/// Tells bytemuck's derives where their crate is, if that has moved.
pub(super) fn pod_crate(derives: &Derives) -> Option<TokenStream> {
    let path = derives.bytemuck_path.as_ref().filter(|_| derives.pod)?;
    Some(quote!(#[bytemuck(crate = #path)]))
}

/// One line of rustdoc.
pub(crate) fn doc(line: impl AsRef<str>) -> TokenStream {
    let line = format!(" {}", printable(line.as_ref()));
    quote!(#[doc = #line])
}

pub(crate) fn docs(lines: &[String]) -> TokenStream {
    lines.iter().map(doc).collect()
}

/// The module that tokens are written for, from which paths start.
#[derive(Clone, Copy)]
pub(crate) struct Here<'a>(pub &'a ModulePath);

impl Here<'_> {
    pub fn path(self, ItemPath { module, name }: &ItemPath) -> TokenStream {
        let shared =
            self.0.iter().zip(module.iter()).take_while(|(here, other)| here == other).count();
        let ups = self.0[shared..].iter().map(|_| quote!(super));
        let downs = module[shared..].iter().map(|part| ident(part));
        let name = ident(name);
        quote!(#(#ups::)* #(#downs::)* #name)
    }

    /// A type as a struct stores it.
    pub fn ty(self, ty: &Ty) -> TokenStream {
        match ty {
            Ty::Array(element, length) => {
                let element = self.ty(element);
                let length = number(*length);
                quote!([#element; #length])
            }
            Ty::Padded { inner, pad, .. } => {
                let inner = self.ty(inner);
                let pad = number(*pad);
                quote!(support::Padded<#inner, #pad>)
            }
            Ty::Trimmed { element, pad, head, .. } => {
                let element = self.ty(element);
                let pad = number(*pad);
                let head = number(*head);
                quote!(support::Trimmed<#element, #pad, #head>)
            }
            Ty::RowMajor(rows) => {
                let rows = self.ty(rows);
                quote!(support::RowMajor<#rows>)
            }
            Ty::Handle(kind) => {
                let name = handle_name(*kind);
                quote!(support::#name)
            }
            Ty::Pointer(pointee) => {
                let pointee =
                    pointee.as_ref().map_or_else(|| quote!(()), |pointee| self.ty(pointee));
                quote!(support::DevicePtr<#pointee>)
            }
            Ty::Slice(element) => {
                let element = self.ty(element);
                quote!([#element])
            }
            Ty::Tail(header, element) => {
                let header = self.path(header);
                let element = self.ty(element);
                quote!(support::Tail<#header, #element>)
            }
            Ty::Struct(path) | Ty::Enum(path) => self.path(path),
            Ty::Adapted(_, stored) => self.ty(stored),
            Ty::Scalar(path) => parsed(path),
            Ty::Math(math) => parsed(&math.path),
            Ty::Foreign(path) => parsed(path),
        }
    }

    /// A type as `new` takes it.
    pub fn plain_ty(self, ty: &Ty) -> TokenStream {
        match ty {
            Ty::Array(element, length) | Ty::Trimmed { element, length, .. } => {
                let element = self.plain_ty(element);
                let length = number(*length);
                quote!([#element; #length])
            }
            Ty::Padded { inner, .. } => self.plain_ty(inner),
            Ty::RowMajor(rows) => {
                let rows = self.plain_ty(rows);
                quote!(support::RowMajor<#rows>)
            }
            Ty::Adapted(math, _) => parsed(&math.path),
            _ => self.ty(ty),
        }
    }

    /// What a buffer holds, or bytes where that is not known.
    pub fn contents(self, contents: Option<&Ty>) -> TokenStream {
        contents.map_or_else(|| quote!([u8]), |ty| self.ty(ty))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_relative_and_escape_keywords() {
        let post = ModulePath::default().child("post");
        let here = post.child("blur").child("frag");
        let item = post.child("loop").item("Light");
        assert_eq!(Here(&here).path(&item).to_string(), "super :: super :: r#loop :: Light");
        assert_eq!(Here(&item.module).path(&item).to_string(), "Light");
    }

    #[test]
    fn a_comment_cannot_leave_its_line() {
        let expected = quote!(#[doc = " a\\nfn b() {} \\u{202e}"]);
        assert_eq!(doc("a\nfn b() {} \u{202e}").to_string(), expected.to_string());
    }
}
