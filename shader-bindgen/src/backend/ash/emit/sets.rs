//! A set's constants, and the type that stands for it.

use super::common::{api_module, safety};
use crate::{
    backend::ash::plan::{Home, SetLayout},
    emit::tokens::{Here, doc, ident, number},
    model::{ModulePath, items::SetBinding},
};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use spirv_reflect_core::DescriptorKind;

/// The items of one set, which are named after its number.
pub(super) struct Names {
    pub module: Ident,
    pub writer: Ident,
    pub set_type: Ident,
    pub samplers: Ident,
    pub bindings: Ident,
    pub binding_flags: Ident,
    pub pool_sizes: Ident,
}

impl Names {
    pub fn of(layout: &SetLayout) -> Self {
        let index = layout.set.index;
        Self {
            module: format_ident!("set{index}"),
            writer: format_ident!("Set{index}"),
            set_type: format_ident!("Set{index}Type"),
            samplers: format_ident!("Set{index}Samplers"),
            bindings: format_ident!("SET{index}_BINDINGS"),
            binding_flags: format_ident!("SET{index}_BINDING_FLAGS"),
            pool_sizes: format_ident!("SET{index}_POOL_SIZES"),
        }
    }
}

/// A constant of `owner` with all these flags.
fn flags(owner: &TokenStream, names: &[&str]) -> TokenStream {
    match &names.iter().map(|name| ident(name)).collect::<Vec<_>>()[..] {
        [] => quote!(#owner::empty()),
        [only] => quote!(#owner::#only),
        several => quote!(#owner::from_raw(#(#owner::#several.as_raw())|*)),
    }
}

pub(super) fn kind(kind: DescriptorKind) -> TokenStream {
    let name = ident(&kind.name().to_ascii_uppercase());
    quote!(support::DescriptorKind::#name)
}

pub(super) fn set(layout: &SetLayout) -> TokenStream {
    let Names { module, bindings, binding_flags, pool_sizes, .. } = Names::of(layout);
    let set = &layout.set;
    let count = number(layout.set.bindings.len());
    let [bindings_doc, flags_doc, sizes_doc] = ["layout bindings", "binding flags", "pool sizes"]
        .map(|what| doc(format!("The {what} of set {}.", set.index)));
    let each =
        layout.binding_flags.iter().map(|names| flags(&quote!(vk::DescriptorBindingFlags), names));
    let flags = (!layout.binding_flags.is_empty()).then(|| {
        quote! {
            #flags_doc
            pub const #binding_flags: [vk::DescriptorBindingFlags; #count] = [#(#each),*];
        }
    });
    let sizes = number(set.pool_sizes.len());
    let samplers = samplers(layout);
    let set_type = set_type(layout);
    quote! {
        #bindings_doc
        pub const #bindings: [vk::DescriptorSetLayoutBinding<'static>; #count] =
            support::for_ash::layout_bindings(super::#module::BINDINGS);
        #flags
        #sizes_doc
        pub const #pool_sizes: [vk::DescriptorPoolSize; #sizes] =
            support::for_ash::pool_sizes(super::#module::POOL_SIZES);
        #samplers
        #set_type
    }
}

fn set_type(layout: &SetLayout) -> TokenStream {
    let Names { set_type, samplers, bindings, binding_flags, .. } = Names::of(layout);
    let index = number(layout.set.index);
    let summary = doc(format!("Stands for set {index} in the types of `support::for_ash`."));
    let home = match layout.home {
        Home::InPool => quote!(InPool),
        Home::Pushed => quote!(Pushed),
        Home::InBuffer => quote!(InBuffer),
    };
    let samplers = if layout.samplers.is_empty() { quote!(()) } else { quote!(#samplers) };
    let own_flags = flags(&quote!(vk::DescriptorSetLayoutCreateFlags), &layout.flags);
    let lists = layout.mutable_kinds.iter().map(|kinds| {
        let kinds = kinds.iter().copied().map(kind);
        quote!(&[#(#kinds.to_vk()),*])
    });
    let more = [
        (!layout.flags.is_empty()).then(|| quote!(flags: #own_flags,)),
        (!layout.binding_flags.is_empty()).then(|| quote!(binding_flags: &#binding_flags,)),
        (!layout.mutable_kinds.is_empty()).then(|| quote!(mutable_types: &[#(#lists),*],)),
    ];
    quote! {
        #summary
        #[allow(missing_debug_implementations)]
        pub enum #set_type {}

        impl support::for_ash::SetType for #set_type {
            type Home = support::for_ash::#home;
            type Samplers = #samplers;
            const INFO: support::for_ash::SetInfo = support::for_ash::SetInfo {
                index: #index, bindings: &#bindings, #(#more)* ..support::for_ash::SetInfo::EMPTY
            };
        }
    }
}

/// The field for a binding's immutable samplers, and the match arm that gives them as a slice.
fn sampler_field(declared: &SetBinding) -> (TokenStream, TokenStream) {
    let name = ident(&declared.field);
    let binding = number(declared.value.binding);
    let count = number(declared.value.count);
    let (ty, slice) = match declared.slot.is_array {
        true => (quote!([vk::Sampler; #count]), quote!(&self.#name)),
        false => (quote!(vk::Sampler), quote!(::core::slice::from_ref(&self.#name))),
    };
    let docs = doc(format!("For binding {binding}."));
    (quote!(#docs pub #name: #ty,), quote!(#binding => #slice,))
}

fn samplers(layout: &SetLayout) -> Option<TokenStream> {
    let bindings = layout.samplers.iter().map(|&position| &layout.set.bindings[position]);
    let (fields, arms): (Vec<_>, Vec<_>) = bindings.map(sampler_field).unzip();
    let name = Names::of(layout).samplers;
    let summary =
        doc(format!("The samplers that are part of the layout of set {}.", layout.set.index));
    (!fields.is_empty()).then(|| {
        quote! {
            #summary
            #[derive(Clone, Copy, Debug)]
            pub struct #name { #(#fields)* }

            impl support::for_ash::ImmutableSamplers for #name {
                fn of_binding(&self, binding: u32) -> &[vk::Sampler] {
                    match binding { #(#arms)* _ => &[], }
                }
            }
        }
    })
}

pub(super) fn imports(layout: &SetLayout, home: &ModulePath, here: Here<'_>) -> TokenStream {
    let Names { writer, set_type, samplers, bindings, binding_flags, pool_sizes, .. } =
        Names::of(layout);
    let names = [
        Some(bindings),
        (!layout.binding_flags.is_empty()).then_some(binding_flags),
        Some(pool_sizes),
        (!layout.slots.is_empty()).then_some(writer),
        (!layout.samplers.is_empty()).then_some(samplers),
        Some(set_type),
    ];
    let module = here.path(&home.item(api_module(home).name()));
    let names = names.iter().flatten();
    quote!(#[doc(inline)] pub use #module::{#(#names),*};)
}

/// Names without the set's number, and its layout.
pub(super) fn shared(layout: &SetLayout) -> TokenStream {
    let Names { module, writer, set_type, samplers, .. } = Names::of(layout);
    let writer = (!layout.slots.is_empty())
        .then(|| quote!(#[doc(inline)] pub use self::#writer as Resources;));
    let has_samplers = !layout.samplers.is_empty();
    let alias = has_samplers.then(|| quote!(#[doc(inline)] pub use self::#samplers as Samplers;));
    let parameter = has_samplers.then(|| quote!(samplers: &#samplers));
    let argument = if has_samplers { quote!(samplers) } else { quote!(&()) };
    let pooled = (layout.home == Home::InPool).then(|| {
        quote! {
            /// One such set.
            pub type Set = support::for_ash::Set<#set_type>;
            #[doc(inline)] pub use super::#module::POOL_SIZES;
        }
    });
    let safety = safety("vkCreateDescriptorSetLayout");
    quote! {
        #writer
        #alias
        #pooled
        /// The set's layout.
        pub type Layout = support::for_ash::SetLayout<#set_type>;
        /// Creates the layout, for all pipelines that share the set.
        #safety
        pub unsafe fn create_layout(device: &::ash::Device, #parameter) -> VkResult<Layout> {
            unsafe { Layout::new(device, #argument) }
        }
    }
}
