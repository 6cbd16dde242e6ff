//! Structs, their assertions and their impls.

use super::tokens::{Place, docs, hash, ident, number, parsed};
use crate::plan::{
    items::{Conversion, Step},
    types::{Field, StructPlan, Ty},
};
use proc_macro2::TokenStream;
use quote::quote;

/// Whether a derive is serde's, which must be told to skip gaps.
pub(super) fn is_serde(derive: &str) -> bool {
    derive.ends_with("Serialize") || derive.ends_with("Deserialize")
}

impl Place<'_> {
    pub(super) fn struct_item(self, index: usize) -> TokenStream {
        let (own, defined) =
            (&self.plan.structs[index], &self.plan.structs[self.plan.definitions[index]]);
        if !std::ptr::eq(own, defined) || own.module.0 != self.module {
            let twin =
                defined.foreign.is_none().then(|| self.reexport(defined, &defined.fields_name));
            let itself = self.reexport(defined, &defined.name);
            return quote!(#itself #twin);
        }
        match &own.foreign {
            Some(path) => self.foreign_struct(own, path),
            None => {
                let (declaration, assertions) = (self.declaration(own), self.assertions(own));
                let (inherent, traits, twin) =
                    (self.inherent_impl(own), self.trait_impls(own), self.twin(own));
                quote!(#declaration #assertions #inherent #traits #twin)
            }
        }
    }

    fn reexport(self, defined: &StructPlan, name: &str) -> TokenStream {
        let path = self.path(&defined.module.0, name);
        // `use` would also bring in a constant of the same name.
        if name.bytes().any(|byte| byte.is_ascii_lowercase()) {
            return quote!(#[doc(inline)] pub use #path;);
        }
        let (docs, name) = (docs(&defined.docs.0), ident(name));
        quote!(#docs pub type #name = #path;)
    }

    fn foreign_struct(self, plan: &StructPlan, path: &str) -> TokenStream {
        let (docs, name, path, size) =
            (docs(&plan.docs.0), ident(&plan.name), parsed(path), number(plan.size));
        let fields = plan.members().map(|(field, _)| {
            let (field, offset, size) =
                (ident(&field.name), number(field.offset), number(field.size));
            quote! {
                assert!(offset_of!(#name, #field) == #offset);
                assert!(support::size_of_field(|value: &#name| value.#field) == #size);
            }
        });
        quote! {
            #docs
            pub type #name = #path;

            const _: () = {
                assert!(support::size_of_pod::<#name>() == #size);
                #(#fields)*
            };
        }
    }

    fn extra_derives(self) -> TokenStream {
        let extra = self.settings.code.derives.iter().map(|path| parsed(path));
        quote!(#(, #extra)*)
    }

    fn declaration(self, plan: &StructPlan) -> TokenStream {
        let skip = self
            .settings
            .code
            .derives
            .iter()
            .any(|path| is_serde(path))
            .then(|| quote!(#[serde(skip)]));
        let fields = plan.fields.iter().map(|Field { name, size, ty, docs: lines, .. }| {
            let (name, size) = (ident(name), number(*size));
            match ty {
                Some(ty) => {
                    let (docs, ty) = (docs(&lines.0), self.ty(ty));
                    quote!(#docs pub #name: #ty,)
                }
                None => quote!(#[doc(hidden)] #skip pub #name: support::Pad<#size>,),
            }
        });
        let packed = plan.packed.map(number).map(|alignment| quote!(, packed(#alignment)));
        let debug = (!plan.has_gaps()).then(|| quote!(Debug,));
        let pod =
            self.settings.code.derive_pod.then(|| quote!(, ::bytemuck::Pod, ::bytemuck::Zeroable));
        let (docs, name, extra) = (docs(&plan.docs.0), ident(&plan.name), self.extra_derives());
        quote! {
            #docs
            #[repr(C #packed)]
            #[derive(Clone, Copy, #debug PartialEq #pod #extra)]
            pub struct #name { #(#fields)* }
        }
    }

    fn assertions(self, plan: &StructPlan) -> TokenStream {
        let (name, size) = (ident(&plan.name), number(plan.size));
        let fields = plan.members().map(|(field, ty)| {
            let (field_name, offset) = (ident(&field.name), number(field.offset));
            let mut is_ours = true;
            ty.visit(&mut |part| is_ours &= !matches!(part, Ty::Math(_) | Ty::Foreign(_)));
            // A shorter type could leave a gap of Rust's own before the next field.
            let size = (!is_ours).then(|| {
                let (measure, size) = (
                    if matches!(ty, Ty::Foreign(_)) {
                        quote!(support::size_of_pod)
                    } else {
                        quote!(size_of)
                    },
                    number(field.size),
                );
                let ty = self.ty(ty);
                quote!(assert!(#measure::<#ty>() == #size);)
            });
            quote!(assert!(offset_of!(#name, #field_name) == #offset); #size)
        });
        let pod = (!self.settings.code.derive_pod).then(|| {
            quote! {
                #[comment = "SAFETY: all fields are plain data, and the assertions show that they fill the struct."]
                unsafe impl ::bytemuck::Zeroable for #name {}
                unsafe impl ::bytemuck::Pod for #name {}
            }
        });
        quote! {
            const _: () = {
                assert!(size_of::<#name>() == #size);
                #(#fields)*
            };
            #pod
        }
    }

    fn inherent_impl(self, plan: &StructPlan) -> TokenStream {
        let (name, twin) = (ident(&plan.name), ident(&plan.fields_name));
        let hash = plan.hash.map(hash).map(|hash| {
            quote! {
                #[doc = "The hash of its layout, to compare with a reloaded shader's."]
                pub const LAYOUT_HASH: u64 = #hash;
            }
        });
        let fields = plan.fields.iter().map(|field| {
            let name = ident(&field.name);
            let value = field.ty.as_ref().map_or_else(
                || quote!(support::Pad::ZERO),
                |ty| self.to_stored(ty, quote!(fields.#name)),
            );
            quote!(#name: #value)
        });
        let body = if plan.has_twin() { quote!(Self { #(#fields),* }) } else { quote!(fields) };
        let (tail, views) = (
            plan.tail.as_ref().map(|element| self.tail_methods(element)),
            plan.is_huge().then(views),
        );
        quote! {
            impl #name {
                #[doc = "All zeroes."]
                pub const ZERO: Self = support::zeroed();
                #hash
                #[doc = "From every member, by name."]
                pub const fn new(fields: #twin) -> Self { #body }
                #tail
                #views
            }
        }
    }

    fn tail_methods(self, element: &Ty) -> TokenStream {
        let element = self.ty(element);
        quote! {
            #[doc = "The bytes that this header and `len` elements take, or `None` on overflow."]
            pub const fn size_for(len: usize) -> Option<usize> {
                support::Tail::<Self, #element>::size_for(len)
            }
            #[doc = "Views aligned bytes as this header and the whole elements after it."]
            pub fn split(bytes: &[u8]) -> Result<(&Self, &[#element]), support::ViewError> {
                support::Tail::split(bytes)
            }
            #[doc = "As [`split`](Self::split), for writing."]
            pub fn split_mut(bytes: &mut [u8]) -> Result<(
                &mut Self, &mut [#element]
            ), support::ViewError> {
                support::Tail::split_mut(bytes)
            }
        }
    }

    fn trait_impls(self, plan: &StructPlan) -> TokenStream {
        let (name, label) = (ident(&plan.name), &plan.name);
        let fields = plan.members().map(|(field, _)| {
            let (name, label) = (ident(&field.name), &field.name);
            if plan.packed.is_some() {
                quote!((#label, &{ self.#name }))
            } else {
                quote!((#label, &self.#name))
            }
        });
        let debug = plan.has_gaps().then(|| {
            quote! {
                impl ::core::fmt::Debug for #name {
                    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                        support::debug(f, #label, &[#(#fields),*])
                    }
                }
            }
        });
        quote! {
            impl Default for #name {
                fn default() -> Self { Self::ZERO }
            }
            #debug
        }
    }

    fn twin(self, plan: &StructPlan) -> TokenStream {
        let (name, twin) = (ident(&plan.name), ident(&plan.fields_name));
        if !plan.has_twin() {
            let summary =
                format!("What [`{name}::new`] takes: the struct itself, which has no padding.");
            return quote!(#[doc = #summary] pub type #twin = #name;);
        }
        let summary = format!("[`{name}`] without its padding.");
        let fields = plan.members().map(|(field, ty)| {
            let (docs, name, ty) = (docs(&field.docs.0), ident(&field.name), self.plain_ty(ty));
            quote!(#docs pub #name: #ty,)
        });
        let values = plan.members().map(|(field, ty)| {
            let name = ident(&field.name);
            let value = self.to_plain(ty, quote!(value.#name));
            quote!(#name: #value)
        });
        let extra = self.extra_derives();
        quote! {
            #[doc = #summary]
            #[derive(Clone, Copy, Debug, PartialEq #extra)]
            pub struct #twin { #(#fields)* }

            impl From<#twin> for #name {
                fn from(fields: #twin) -> Self { Self::new(fields) }
            }

            impl From<#name> for #twin {
                fn from(value: #name) -> Self { Self { #(#values),* } }
            }
        }
    }

    pub(super) fn conversion(self, Conversion { from, to, fields }: &Conversion) -> TokenStream {
        let [source, target] = [*from, *to].map(|index| self.struct_path(index));
        let [source_twin, target_twin] = [*from, *to]
            .map(|index| &self.plan.structs[index])
            .map(|plan| self.path(&plan.module.0, &plan.fields_name));
        let fields = fields.iter().map(|(from, to, step)| {
            let (from, to) = (ident(from), ident(to));
            match *step {
                Step::Keep => quote!(#to: fields.#from),
                Step::Convert { arrays } => {
                    let call =
                        (0..arrays).fold(quote!(into()), |call, _| quote!(map(|item| item.#call)));
                    quote!(#to: fields.#from.#call)
                }
            }
        });
        quote! {
            impl From<#source> for #target {
                fn from(value: #source) -> Self {
                    let fields = #source_twin::from(value);
                    Self::new(#target_twin { #(#fields),* })
                }
            }
        }
    }
}

fn views() -> TokenStream {
    quote! {
        #[doc = "Views the start of aligned bytes in place, so that the struct need not be on the stack."]
        pub fn view(bytes: &[u8]) -> Result<&Self, support::ViewError> { support::view(bytes) }
        #[doc = "As [`view`](Self::view), for writing."]
        pub fn view_mut(bytes: &mut [u8]) -> Result<&mut Self, support::ViewError> {
            support::view_mut(bytes)
        }
    }
}
