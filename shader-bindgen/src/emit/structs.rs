//! Structs, their assertions and their impls.

use super::{
    basic_traits::{Fields, copy_and_debug},
    convert::{to_plain, to_stored},
    defaults, encase,
    enums::accessors,
    serde,
    tokens::{Here, doc, docs, ident, number, parsed, pod_crate},
};
use crate::model::{
    ItemPath,
    types::{Derives, Field, StructDefault, StructPlan, Ty},
};
use proc_macro2::TokenStream;
use quote::quote;
use std::rc::Rc;

pub(super) fn definition(plan: &StructPlan, here: Here<'_>) -> TokenStream {
    if let Some(path) = &plan.foreign {
        return foreign_alias(plan, path);
    }
    let parts = [declaration, inherent_impl, encase::traits, twin];
    let [declaration, inherent, encase, twin] = parts.map(|part| part(plan, here));
    let traits = trait_impls(plan);
    quote!(#declaration #inherent #traits #encase #twin)
}

pub(super) fn reexport(defined: &StructPlan, here: Here<'_>) -> TokenStream {
    let one = |item: &ItemPath| {
        let path = here.path(item);
        // `use` would also bring in a constant of the same name.
        if item.name.bytes().any(|byte| byte.is_ascii_lowercase()) {
            return quote!(#[doc(inline)] pub use #path;);
        }
        let docs = docs(&defined.docs);
        let name = ident(&item.name);
        quote!(#docs pub type #name = #path;)
    };
    let itself = one(&defined.path);
    let twin = defined.foreign.is_none().then(|| one(&defined.twin_path()));
    quote!(#itself #twin)
}

fn foreign_alias(plan: &StructPlan, path: &str) -> TokenStream {
    let docs = docs(&plan.docs);
    let name = ident(&plan.path.name);
    let path = parsed(path);
    let size = number(plan.size);
    let fields = plan.members().map(|(field, _)| {
        let (field, offset, size) = (ident(&field.name), number(field.offset), number(field.size));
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

fn extra_derives(derives: &Derives) -> TokenStream {
    let paths = derives.extra.iter().map(|path| parsed(path));
    quote!(#(, #paths)*)
}

fn declaration(plan: &StructPlan, here: Here<'_>) -> TokenStream {
    let skip = plan.derives.has_serde.then(|| quote!(#[serde(skip)]));
    let ignore = plan.derives.has_reflect.then(|| quote!(#[reflect(ignore)]));
    let fields = plan.fields.iter().map(|Field { name, size, ty, docs: lines, .. }| {
        let docs = docs(lines);
        let name = ident(name);
        let size = number(*size);
        match ty.as_ref().map(|ty| (serde::stored_field(ty, &plan.derives), here.ty(ty))) {
            Some((with, ty)) => quote!(#docs #with pub #name: #ty,),
            None => quote!(#[doc(hidden)] #skip #ignore pub #name: support::Pad<#size>,),
        }
    });
    let packed = plan.packed.map(number).map(|alignment| quote!(, packed(#alignment)));
    let pod = plan.derives.pod.then(|| quote!(, ::bytemuck::Pod, ::bytemuck::Zeroable));
    let docs = docs(&plan.docs);
    let name = ident(&plan.path.name);
    let extra = extra_derives(&plan.derives);
    let pod_crate = pod_crate(&plan.derives);
    quote! {
        #docs
        #[repr(C #packed)]
        #[derive(PartialEq #pod #extra)]
        #pod_crate
        pub struct #name { #(#fields)* }
    }
}

/// One constant for all of a module's structs, since each constant costs rustc time.
pub(super) fn layout_proof(plans: &[Rc<StructPlan>], here: Here<'_>) -> TokenStream {
    let assertions = plans.iter().map(|plan| assertions(plan, here));
    quote! {
        #[comment = " The build stops here unless rustc lays out each struct as the shader does."]
        const _: () = { #(#assertions)* };
    }
}

fn assertions(plan: &StructPlan, here: Here<'_>) -> TokenStream {
    let name = ident(&plan.path.name);
    let size = number(plan.size);
    let fields = plan.members().map(|(field, ty)| {
        let field_name = ident(&field.name);
        let offset = number(field.offset);
        // A shorter type could leave a gap of Rust's own before the next field.
        let size =
            ty.layers().any(|layer| matches!(layer, Ty::Math(_) | Ty::Foreign(_))).then(|| {
                let measure = if let Ty::Foreign(_) = ty {
                    quote!(support::size_of_pod)
                } else {
                    quote!(size_of)
                };
                let ty = here.ty(ty);
                let size = number(field.size);
                quote!(support::assert_size(#measure::<#ty>(), #size);)
            });
        quote!(support::assert_offset(offset_of!(#name, #field_name), #offset); #size)
    });
    quote! {
        #(#fields)*
        support::assert_size(size_of::<#name>(), #size);
    }
}

fn inherent_impl(plan: &StructPlan, here: Here<'_>) -> TokenStream {
    let name = ident(&plan.path.name);
    let twin = ident(&plan.twin_name);
    let fields = plan.fields.iter().map(|field| {
        let name = ident(&field.name);
        let value = match &field.ty {
            Some(ty) => to_stored(ty, quote!(fields.#name)),
            None => quote!(support::Pad::ZERO),
        };
        quote!(#name: #value)
    });
    let body = if plan.has_twin() { quote!(Self { #(#fields),* }) } else { quote!(fields) };
    let tail = plan.tail.as_ref().map(|element| tail_methods(&here.ty(element)));
    let default = match &plan.default {
        StructDefault::Fields(fields) => {
            let value = defaults::structure(&quote!(Self), fields, here);
            quote! {
                /// The values of its members' initialisers, and zeroes for the rest.
                pub const DEFAULT: Self = #value;
            }
        }
        _ => quote!(),
    };
    let views = plan.is_huge().then(views);
    let bit_fields = plan.bit_fields.iter().map(accessors);
    quote! {
        impl #name {
            /// All zeroes.
            pub const ZERO: Self = support::zeroed();
            #default
            /// From every member, by name.
            pub const fn new(fields: #twin) -> Self { #body }
            #tail
            #views
            #(#bit_fields)*
        }
    }
}

fn tail_methods(element: &TokenStream) -> TokenStream {
    quote! {
        /// The bytes that this header and `len` elements take, or `None` on overflow.
        pub const fn size_for(len: usize) -> Option<usize> {
            support::Tail::<Self, #element>::size_for(len)
        }
        /// Views aligned bytes as this header and the whole elements after it.
        pub fn split(bytes: &[u8]) -> Result<(&Self, &[#element]), support::ViewError> {
            support::Tail::split(bytes)
        }
        /// As [`split`](Self::split), for writing.
        pub fn split_mut(bytes: &mut [u8]) -> Result<(&mut Self, &mut [#element]), support::ViewError> {
            support::Tail::split_mut(bytes)
        }
    }
}

fn views() -> TokenStream {
    quote! {
        /// Views the start of aligned bytes in place, so that the struct need not be on the stack.
        pub fn view(bytes: &[u8]) -> Result<&Self, support::ViewError> { support::view(bytes) }
        /// As [`view`](Self::view), for writing.
        pub fn view_mut(bytes: &mut [u8]) -> Result<&mut Self, support::ViewError> {
            support::view_mut(bytes)
        }
    }
}

/// For the struct or its twin.
fn basic_traits(name: &str, plan: &StructPlan, is_packed: bool) -> TokenStream {
    let fields = match (is_packed, plan.is_huge()) {
        (true, _) => Fields::Packed,
        (_, true) => Fields::Huge,
        _ => Fields::Any,
    };
    copy_and_debug(name, &quote!(), plan.members().map(|(field, _)| &*field.name), fields)
}

fn trait_impls(plan: &StructPlan) -> TokenStream {
    let name = ident(&plan.path.name);
    let basics = basic_traits(&plan.path.name, plan, plan.packed.is_some());
    let pod = (!plan.derives.pod).then(|| {
        quote! {
            #[comment = " SAFETY: all fields are plain data, and the module's assertions show that they fill the struct."]
            unsafe impl ::bytemuck::Zeroable for #name {}
            unsafe impl ::bytemuck::Pod for #name {}
        }
    });
    let default = match plan.default {
        // `Self::ZERO` would have rustc evaluate that constant, used or not.
        StructDefault::Zero => Some(quote!(support::zeroed())),
        StructDefault::Fields(_) => Some(quote!(Self::DEFAULT)),
        StructDefault::Unknown { .. } => None,
    };
    let default =
        default.map(|value| quote!(impl Default for #name { fn default() -> Self { #value } }));
    quote! {
        #basics
        #default
        #pod
    }
}

fn twin(plan: &StructPlan, here: Here<'_>) -> TokenStream {
    let name = ident(&plan.path.name);
    let twin = ident(&plan.twin_name);
    if !plan.has_twin() {
        let summary =
            doc(format!("What [`{name}::new`] takes: the struct itself, which has no padding."));
        return quote!(#summary pub type #twin = #name;);
    }
    let fields = plan.members().map(|(field, ty)| {
        let with = serde::plain_field(ty, &plan.twin_derives);
        let docs = docs(&field.docs);
        let name = ident(&field.name);
        let ty = here.plain_ty(ty);
        quote!(#docs #with pub #name: #ty,)
    });
    let values = plan.members().map(|(field, ty)| {
        let name = ident(&field.name);
        let value = to_plain(ty, quote!(value.#name));
        quote!(#name: #value)
    });
    let basics = basic_traits(&plan.twin_name, plan, false);
    let summary = doc(format!("[`{name}`] without its padding."));
    let extra = extra_derives(&plan.twin_derives);
    quote! {
        #summary
        #[derive(PartialEq #extra)]
        pub struct #twin { #(#fields)* }
        #basics

        impl From<#twin> for #name {
            fn from(fields: #twin) -> Self { Self::new(fields) }
        }

        impl From<#name> for #twin {
            fn from(value: #name) -> Self { Self { #(#values),* } }
        }
    }
}
