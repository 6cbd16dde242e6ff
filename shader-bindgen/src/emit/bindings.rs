//! Constants for bindings, sets and pipeline layouts.

use super::tokens::{Place, docs, hash, ident, number};
use crate::{
    model::stages::STAGES,
    plan::{
        items::{Binding, Range, Set},
        types::Ty,
    },
};
use proc_macro2::TokenStream;
use quote::quote;

/// `union` of the stages' constants in `owner`.
pub(super) fn stage_union(flags: u32, owner: &TokenStream) -> TokenStream {
    let stages = STAGES.iter().filter(|names| flags & names.stage.vk_flag() != 0);
    let mut names = stages.map(|names| ident(&names.stage.name().to_ascii_uppercase()));
    let first = names.next().unwrap_or_else(|| ident("NONE"));
    quote!(#owner::#first #(.union(#owner::#names))*)
}

pub(super) fn stages(flags: u32) -> TokenStream {
    stage_union(flags, &quote!(support::Stages))
}

fn kind(binding: &Binding) -> TokenStream {
    let name = ident(
        &(binding.kind.name().to_ascii_uppercase()
            + if binding.is_dynamic { "_DYNAMIC" } else { "" }),
    );
    quote!(support::DescriptorKind::#name)
}

fn binding(value: &Binding) -> TokenStream {
    let (set, binding, count) = (number(value.set), number(value.binding), number(value.count));
    let (kind, stages) = (kind(value), stages(value.stages));
    let access = ident(
        ["NONE", "READ", "WRITE", "READ_WRITE"]
            [usize::from(value.reads) + 2 * usize::from(value.writes)],
    );
    quote!(support::Binding {
        set: #set,
        binding: #binding,
        kind: #kind,
        count: #count,
        stages: #stages,
        access: support::Access::#access,
        _private: ()
    })
}

fn range(range: &Range) -> TokenStream {
    let (offset, size, stages) = (number(range.offset), number(range.size), stages(range.stages));
    quote!(support::PushConstantRange {
        offset: #offset,
        size: #size,
        stages: #stages,
        _private: ()
    })
}

impl Place<'_> {
    pub(super) fn binding(
        self,
        name: &str,
        lines: &[String],
        value: &Binding,
        contents: Option<&(Ty, u64)>,
    ) -> TokenStream {
        let (docs, name, value) = (docs(lines), ident(name), binding(value));
        match contents.map(|(ty, layout)| (self.ty(ty), hash(*layout))) {
            Some((ty, hash)) => {
                quote!(
                    #docs pub const #name: support::Buffer<#ty> = support::Buffer::new(
                        #hash, #value
                    );
                )
            }
            None => quote!(#docs pub const #name: support::Binding = #value;),
        }
    }

    pub(super) fn push_constant(
        self,
        name: &str,
        lines: &[String],
        ty: &Ty,
        at: &Range,
    ) -> TokenStream {
        let (docs, name, ty, range) = (docs(lines), ident(name), self.ty(ty), range(at));
        quote!(
            #docs pub const #name: support::PushConstant<#ty> = support::PushConstant::new(#range);
        )
    }

    pub(super) fn set(self, set: &Set) -> TokenStream {
        let index = number(set.index);
        let bindings = set.bindings.iter().map(|(value, constant)| {
            match constant.as_ref().map(|(path, is_buffer)| (self.item(path), is_buffer)) {
                Some((path, true)) => quote!(#path.as_binding()),
                Some((path, false)) => path,
                None => binding(value),
            }
        });
        let sizes = set.pool_sizes.iter().map(|total| {
            let (kind, count) = (kind(total), number(total.count));
            quote!(support::PoolSize { kind: #kind, count: #count, _private: () })
        });
        quote! {
            #[doc = "The set's number."]
            pub const INDEX: u32 = #index;
            #[doc = "Its bindings, in order, merged over all stages."]
            pub const BINDINGS: &[support::Binding] = &[#(#bindings),*];
            #[doc = "What one such set takes from a pool."]
            pub const POOL_SIZES: &[support::PoolSize] = &[#(#sizes),*];
        }
    }

    pub(super) fn pipeline(
        self,
        layout: u64,
        ranges: &[Range],
        stages: Option<&[Vec<String>]>,
    ) -> TokenStream {
        let (hash, ranges) = (hash(layout), ranges.iter().map(range));
        let stages = stages.map(|modules| {
            let stages = modules.iter().map(|module| self.path(module, "STAGE"));
            quote! {
                #[doc = "Its stages. Each stage's `INDEX` is its place here."]
                pub const STAGES: &[support::Stage] = &[#(#stages),*];
            }
        });
        quote! {
            #[doc = "The push-constant ranges of its layout."]
            pub const PUSH_CONSTANT_RANGES: &[support::PushConstantRange] = &[#(#ranges),*];
            #stages
            #[doc = "The hash of its interface, to compare with that of reloaded shaders."]
            pub const LAYOUT_HASH: u64 = #hash;
        }
    }
}
