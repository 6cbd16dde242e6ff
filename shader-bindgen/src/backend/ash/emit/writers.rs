//! The struct with a field for each resource of a set, and the constants that write one alone.

use super::{
    common::safety,
    sets::{Names, kind},
};
use crate::{
    backend::{
        api_modules::binding_field,
        ash::plan::{DescriptorType, Home, SetLayout, Slot},
    },
    diagnostics::code,
    emit::{
        basic_traits::{Fields, copy_and_debug},
        tokens::{Here, doc, ident, number, parsed},
    },
    model::items::SetBinding,
};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

fn rust_type(ty: &DescriptorType, here: Here<'_>) -> TokenStream {
    let (range, contents) = match ty {
        DescriptorType::Plain(path) => return parsed(path),
        DescriptorType::BufferRange(contents) => (quote!(BufferRange), contents),
        DescriptorType::AddressRange(contents) => (quote!(AddressRange), contents),
    };
    let contents = here.contents(contents.as_ref());
    quote!(support::for_ash::#range<#contents>)
}

pub(super) fn writer(layout: &SetLayout, here: Here<'_>) -> TokenStream {
    if layout.slots.is_empty() {
        return TokenStream::new();
    }
    let Names { writer, set_type, .. } = Names::of(layout);
    let with_fields = layout.slots.iter().filter(|slot| slot.view.is_none());
    let with_fields: Vec<_> =
        with_fields.map(|slot| (slot, &layout.set.bindings[slot.position])).collect();
    let fields = with_fields
        .iter()
        .map(|(slot, binding)| binding_field(binding, &rust_type(&slot.ty, here)));
    let constants = layout.slots.iter().map(|slot| constant(slot, layout, here));
    let writes = with_fields.iter().map(|(slot, binding)| {
        let constant = ident(&slot.constant);
        let field = ident(&binding.field);
        match binding.slot.is_array {
            true => quote!(Self::#constant.elements(0, self.#field)),
            false => quote!(Self::#constant.write(self.#field)),
        }
    });
    let methods = (layout.home == Home::InPool).then(|| {
        let each = with_fields.iter().map(|(slot, binding)| write_one(slot, binding, here));
        let safety = safety("vkUpdateDescriptorSets");
        quote! {
            /// Writes every field, in one call to the device.
            #safety
            pub unsafe fn write(&self, device: &::ash::Device, set: vk::DescriptorSet) {
                unsafe { support::for_ash::write(device, set, &self.writes()) }
            }
            #(#each)*
        }
    });
    let borrows = with_fields.iter().any(|(_, binding)| binding.slot.is_array);
    let (declared, elided) =
        if borrows { (quote!(<'a>), quote!(<'_>)) } else { Default::default() };
    let names = with_fields.iter().map(|(_, binding)| &*binding.field);
    let basics = copy_and_debug(&writer.to_string(), &elided, names, Fields::Any);
    let summary = doc(format!("Every resource of set {}.", layout.set.index));
    let count = number(with_fields.len());
    quote! {
        #summary
        pub struct #writer #declared { #(#fields)* }
        #basics

        impl #writer #elided {
            #(#constants)*
            /// A write for each field.
            pub fn writes(&self) -> [support::for_ash::Write<'_, #set_type>; #count] {
                [#(#writes),*]
            }
            #methods
        }
    }
}

fn constant(slot: &Slot, layout: &SetLayout, here: Here<'_>) -> TokenStream {
    let Names { module, set_type, .. } = Names::of(layout);
    let name = ident(&slot.constant);
    let ty = rust_type(&slot.ty, here);
    let position = number(slot.position);
    let at = quote!(super::#module::BINDINGS, #position);
    let (what, value) = match slot.view.map(|view| (view.name().replace('_', " "), kind(view))) {
        Some((words, kind)) => (format!("the heap's {words}s"), quote!(slot_of_kind(#at, #kind))),
        None => (code(&layout.set.bindings[slot.position].field), quote!(slot(#at))),
    };
    let summary = doc(format!("Makes writes of {what}."));
    quote! {
        #summary
        pub const #name: support::for_ash::Slot<#set_type, #ty> = support::for_ash::#value;
    }
}

fn write_one(slot: &Slot, binding: &SetBinding, here: Here<'_>) -> TokenStream {
    let field_name = ident(&binding.field);
    let constant = ident(&slot.constant);
    let ty = rust_type(&slot.ty, here);
    let method = format_ident!("write_{}", binding.field.trim_start_matches('_'));
    let (summary, parameters, write) = if binding.slot.is_array {
        let summary = format!(
            "Writes elements of `{field_name}` alone, from `first` on. Panics past the array's end."
        );
        (
            doc(summary),
            quote!(first: u32, values: &[#ty]),
            quote!(write_elements(device, set, Self::#constant, first, values)),
        )
    } else {
        (
            doc(format!("Writes `{field_name}` alone.")),
            quote!(value: #ty),
            quote!(write_one(device, set, Self::#constant, value)),
        )
    };
    let safety = safety("vkUpdateDescriptorSets");
    quote! {
        #summary
        #safety
        pub unsafe fn #method(device: &::ash::Device, set: vk::DescriptorSet, #parameters) {
            unsafe { support::for_ash::#write }
        }
    }
}
