//! What a device must have.

use crate::{
    backend::ash::requirements::{CORE, Need, NeedKind, Requirements},
    emit::tokens::{ident, number},
};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use std::ffi::CString;

fn version(minor: u8) -> TokenStream {
    // ash has no constant after 1.3.
    let name = format_ident!("API_VERSION_1_{minor}");
    let minor = (minor > 3).then(|| number(minor));
    minor.map_or(quote!(vk::#name), |minor| quote!(vk::make_api_version(0, 1, #minor, 0)))
}

fn need(Need { name, kind, until }: &Need) -> TokenStream {
    let name = Literal::c_string(&CString::new(&**name).unwrap_or_default());
    let place = |s_type: i32, any_of: &[usize]| {
        let s_type = number(s_type);
        let members = any_of.iter().copied().map(number);
        quote!(#s_type, &[#(#members),*])
    };
    let value = match kind {
        NeedKind::Extension => quote!(Need::extension(#name)),
        NeedKind::Feature { s_type, any_of } => {
            let place = place(*s_type, any_of);
            quote!(Need::feature(#name, #place))
        }
        NeedKind::Property { s_type, any_of, bits } => {
            let place = place(*s_type, any_of);
            let bits = number(*bits);
            quote!(Need::property(#name, #place, #bits))
        }
        NeedKind::Limit { owner, member, element, least } => {
            let ty = format_ident!("PhysicalDevice{owner}");
            let s_type = match *owner {
                CORE => quote!(None),
                _ => quote!(Some(<vk::#ty<'_> as vk::TaggedStructure>::STRUCTURE_TYPE)),
            };
            let lifetime = (*owner != CORE).then(|| quote!(<'_>));
            let member = ident(member);
            let beyond = (*element > 0).then(|| number(4 * element)).into_iter();
            let offset = quote!(::core::mem::offset_of!(vk::#ty #lifetime, #member) #(+ #beyond)*);
            let least = number(*least);
            quote!(Need::limit(#name, #s_type, #offset, #least))
        }
    };
    let until = until.map(version).into_iter();
    quote!(#value #(.until(#until))*)
}

/// `module` leads to `support::for_ash`.
fn value(all: &Requirements, module: &TokenStream) -> TokenStream {
    let version = version(all.minor_version);
    let needs = all.needs.keys().map(|name| ident(name));
    quote!(#module Requirements::new(::ash::#version, &[#(#module needs::#needs),*]))
}

pub(super) fn of_pipeline(requirements: &Requirements) -> TokenStream {
    let value = value(requirements, &quote!(support::for_ash::));
    quote! {
        /// What a device must have for this pipeline.
        pub const REQUIREMENTS: support::for_ash::Requirements = #value;
    }
}

/// For `support::for_ash`, with a constant for each need.
pub(crate) fn union_of_requirements(all: &Requirements) -> TokenStream {
    let constants = all.needs.iter().map(|(name, needed)| {
        let name = ident(name);
        let value = need(needed);
        quote!(pub(in super::super::super) const #name: Need = #value;)
    });
    let value = value(all, &TokenStream::new());
    quote! {
        pub(in super::super) mod needs {
            use super::Need;
            use ::ash::vk;
            #(#constants)*
        }

        /// What a device must have for all pipelines.
        pub const REQUIREMENTS: Requirements = #value;
    }
}

pub(crate) fn dynamic_rendering() -> TokenStream {
    let rendering = Requirements::of_words("dynamicRendering");
    let version = version(rendering.minor_version);
    let needs = rendering.needs.values().map(need);
    quote! {
        impl Requirements {
            /// What a pipeline for dynamic rendering needs besides its own.
            pub const DYNAMIC_RENDERING: Self = Self::new(#version, &[#(#needs),*]);
        }
    }
}
