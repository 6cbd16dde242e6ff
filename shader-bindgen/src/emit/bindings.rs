//! Constants for bindings, sets and pipeline layouts.

use super::tokens::{Here, docs, ident, number};
use crate::model::{
    ModulePath,
    image_type::ImageType,
    items::{Binding, BindingConstant, SetBinding, SetPlan},
    pipeline::PushRange,
    stages::STAGES,
};
use proc_macro2::TokenStream;
use quote::quote;
use std::fmt::Debug;

/// `union` of the stages' constants in `owner`.
pub(crate) fn stage_union(flags: u32, owner: &TokenStream) -> TokenStream {
    let stages = STAGES.iter().filter(|names| flags & names.stage.vk_flag() != 0);
    let mut names = stages.map(|names| ident(&names.stage.name().to_ascii_uppercase()));
    let first = names.next().unwrap_or_else(|| ident("NONE"));
    quote!(#owner::#first #(.union(#owner::#names))*)
}

pub(super) fn stages(flags: u32) -> TokenStream {
    stage_union(flags, &quote!(support::Stages))
}

fn kind(binding: &Binding) -> TokenStream {
    if binding.is_mutable {
        return quote!(support::DescriptorKind::MUTABLE);
    }
    let dynamic = if binding.is_dynamic { "_DYNAMIC" } else { "" };
    let name = ident(&(binding.kind.name().to_ascii_uppercase() + dynamic));
    quote!(support::DescriptorKind::#name)
}

/// The fields that `Binding`, `Buffer` and `ImageBinding` have in common.
fn binding_fields(value: &Binding) -> TokenStream {
    let [set, binding, count] = [value.set, value.binding, value.count].map(number);
    let kind = kind(value);
    let stages = stages(value.stages);
    let access = match (value.reads, value.writes) {
        (false, false) => quote!(NONE),
        (true, false) => quote!(READ),
        (false, true) => quote!(WRITE),
        (true, true) => quote!(READ_WRITE),
    };
    quote! {
        set: #set,
        binding: #binding,
        kind: #kind,
        count: #count,
        stages: #stages,
        access: support::Access::#access
    }
}

fn optional(value: Option<TokenStream>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}

fn image_type(image: ImageType) -> TokenStream {
    let variant = |value: &dyn Debug| ident(&format!("{value:?}"));
    let dimension = variant(&image.dimension);
    let sample_type = variant(&image.sample_type);
    let usage = variant(&image.usage);
    let multisampled = image.multisampled;
    let format = optional(image.format.map(ident).map(|name| quote!(support::Format::#name)));
    let index = optional(image.input_attachment_index.map(number).map(|index| quote!(#index)));
    quote! {
        support::ImageType {
            dimension: support::ViewDimension::#dimension,
            sample_type: support::SampleType::#sample_type,
            multisampled: #multisampled,
            format: #format,
            input_attachment_index: #index,
            usage: support::ImageUsage::#usage,
            _private: ()
        }
    }
}

fn binding(value: &Binding) -> TokenStream {
    let fields = binding_fields(value);
    let image = optional(value.image.map(image_type));
    quote!(support::Binding { #fields, image: #image, _private: () })
}

/// A slice of `support::Binding`, which names the constants where it can.
pub(super) fn list(bindings: &[SetBinding], here: Here<'_>) -> TokenStream {
    let each = bindings.iter().map(|entry| {
        match entry.constant.as_ref().map(|(path, is_typed)| (here.path(path), is_typed)) {
            Some((path, true)) => quote!(#path.as_binding()),
            Some((path, false)) => path,
            None => binding(&entry.value),
        }
    });
    quote!(&[#(#each),*])
}

/// The fields that `PushConstantRange` and `PushConstant` have in common.
fn range_fields(range: &PushRange) -> TokenStream {
    let offset = number(range.start);
    let size = number(range.size());
    let stages = stages(range.stages);
    quote!(offset: #offset, size: #size, stages: #stages)
}

fn range(range: &PushRange) -> TokenStream {
    let fields = range_fields(range);
    quote!(support::PushConstantRange { #fields, _private: () })
}

pub(super) fn resource(constant: &BindingConstant, here: Here<'_>) -> TokenStream {
    let docs = docs(&constant.docs);
    let name = ident(&constant.name);
    if let Some(image) = constant.value.image {
        let marker = if image.format.is_some() { quote!(StatedFormat) } else { quote!(AnyFormat) };
        let fields = binding_fields(&constant.value);
        let image = image_type(image);
        return quote! {
            #docs
            pub const #name: support::ImageBinding<support::#marker> = support::ImageBinding {
                #fields, image: #image, marker: ::core::marker::PhantomData
            };
        };
    }
    let Some(ty) = &constant.contents else {
        let value = binding(&constant.value);
        return quote!(#docs pub const #name: support::Binding = #value;);
    };
    let ty = here.ty(ty);
    let fields = binding_fields(&constant.value);
    quote! {
        #docs
        pub const #name: support::Buffer<#ty> = support::Buffer {
            #fields, contents: ::core::marker::PhantomData
        };
    }
}

pub(super) fn push_constant(
    name: &str,
    lines: &[String],
    ty: &TokenStream,
    at: &PushRange,
) -> TokenStream {
    let docs = docs(lines);
    let name = ident(name);
    let fields = range_fields(at);
    quote! {
        #docs
        pub const #name: support::PushConstant<#ty> =
            support::PushConstant { #fields, contents: ::core::marker::PhantomData };
    }
}

pub(super) fn set(set: &SetPlan, here: Here<'_>) -> TokenStream {
    let index = number(set.index);
    let bindings = list(&set.bindings, here);
    let is_late = set.bindings.iter().any(|binding| binding.slot.options.needs_update_after_bind());
    let late = is_late.then(|| quote!(.updated_after_bind()));
    let sizes = set.pool_sizes.iter().map(|total| {
        let kind = kind(total);
        let count = number(total.count);
        quote!(support::PoolSize::new(#kind, #count) #late)
    });
    let index = quote! {
        /// The set's number.
        pub const INDEX: u32 = #index;
    };
    if !set.has_counts {
        return index;
    }
    quote! {
        #index
        /// Its bindings, in order, merged over all stages.
        pub const BINDINGS: &[support::Binding] = #bindings;
        /// What one such set takes from a pool.
        pub const POOL_SIZES: &[support::PoolSize] = &[#(#sizes),*];
    }
}

pub(super) fn pipeline(
    ranges: &[PushRange],
    stages: Option<&[ModulePath]>,
    here: Here<'_>,
) -> TokenStream {
    let ranges = ranges.iter().map(range);
    let stages = stages.map(|modules| {
        let stages = modules.iter().map(|module| here.path(&module.item("STAGE")));
        quote! {
            /// Its stages. Each stage's `INDEX` is its place here.
            pub const STAGES: &[support::Stage] = &[#(#stages),*];
        }
    });
    quote! {
        /// The push-constant ranges of its layout.
        pub const PUSH_CONSTANT_RANGES: &[support::PushConstantRange] = &[#(#ranges),*];
        #stages
    }
}
