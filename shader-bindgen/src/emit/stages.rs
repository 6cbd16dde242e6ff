//! A stage's code, workgroups, vertex buffers, outputs and specialization constants.

use super::{
    bindings::stages,
    tokens::{Place, docs, ident, number, parsed},
};
use crate::{
    link::Attribute,
    model::vertex_format::Format,
    plan::items::{Code, ItemPath, Output, SpecEntry, Specialization, StagePlan, VertexBuffer},
};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use spirv_reflect_core::{Scalar, ScalarKind};
use std::ffi::CString;

pub(super) fn format(format: &Format) -> TokenStream {
    let name = ident(&format.vulkan.0);
    quote!(support::Format::#name)
}

impl Place<'_> {
    pub(super) fn stage(self, plan: &StagePlan) -> TokenStream {
        let spirv = plan.spirv.as_ref().map(|code| {
            let value = match code {
                Code::File(path) => quote!(support::as_words!(include_bytes!(#path))),
                Code::SameAs(module) => self.path(module, "SPIRV"),
            };
            quote!(#[doc = "The SPIR-V module."] pub const SPIRV: &[u32] = #value;)
        });
        let wgsl = plan.wgsl.as_ref().map(|code| {
            let value = match code {
                Code::File(path) => quote!(include_str!(#path)),
                Code::SameAs(module) => self.path(module, "WGSL"),
            };
            quote!(#[doc = "The WGSL source."] pub const WGSL: &str = #value;)
        });
        let entry = plan.entry.as_ref().map(|(stage, name)| {
            let (index, flag) = (number(plan.index), stages(stage.vk_flag()));
            let c_name = Literal::c_string(&CString::new(&**name).unwrap_or_default());
            let stage = spirv.as_ref().map(|_| {
                quote! {
                    #[doc = "This stage."]
                    pub const STAGE: support::Stage = support::Stage {
                        stage: #flag,
                        code: SPIRV,
                        entry_point: ENTRY_POINT,
                        _private: ()
                    };
                }
            });
            quote! {
                #[doc = "The entry point, as Vulkan takes it."]
                pub const ENTRY_POINT: &::core::ffi::CStr = #c_name;
                #[doc = "The entry point, as wgpu takes it."]
                pub const ENTRY_POINT_NAME: &str = #name;
                #[doc = "This stage's place among its pipeline's."]
                pub const INDEX: usize = #index;
                #stage
            }
        });
        quote!(#spirv #wgsl #entry)
    }

    pub(super) fn workgroup(
        self,
        size: [u32; 3],
        specialized: Option<&(ItemPath, [Option<String>; 3])>,
    ) -> TokenStream {
        let size = size.map(number);
        let specialized = specialized.map(|(ty, fields)| {
            let axes = fields.iter().zip(&size).map(|(field, fixed)| match field.as_deref().map(ident) {
                Some(field) => quote!(specialization.#field as u32),
                None => quote!(#fixed),
            });
            let ty = self.item(ty);
            quote! {
                #[doc = "The size of a workgroup under these constants, for [`support::workgroups_for`]."]
                pub const fn workgroup_size(specialization: &#ty) -> [u32; 3] { [#(#axes),*] }
            }
        });
        let summary = if specialized.is_some() {
            "The size of a workgroup, unless it is specialized."
        } else {
            "The size of a workgroup."
        };
        quote! {
            #[doc = #summary]
            pub const WORKGROUP_SIZE: [u32; 3] = [#(#size),*];
            #specialized
            #[doc = "How many workgroups of [`WORKGROUP_SIZE`] cover these invocations, rounding up."]
            pub const fn workgroups_for(items: [u32; 3]) -> [u32; 3] {
                support::workgroups_for(WORKGROUP_SIZE, items)
            }
            #[doc = "As [`workgroups_for`], but `None` unless they cover the invocations exactly."]
            pub const fn exact_workgroups_for(items: [u32; 3]) -> Option<[u32; 3]> {
                support::exact_workgroups_for(WORKGROUP_SIZE, items)
            }
        }
    }

    pub(super) fn vertex_buffers(self, buffers: &[VertexBuffer]) -> TokenStream {
        let constants = buffers.iter().map(|buffer| {
            let (name, ty, binding, per_instance) = (
                ident(&buffer.name),
                self.ty(&buffer.element),
                number(buffer.binding),
                buffer.per_instance,
            );
            let attributes =
                buffer.attributes.iter().map(|attribute| self.attribute(attribute, &ty));
            let summary = format!("The layout of the vertex buffer in slot {binding}.");
            quote! {
                #[doc = #summary]
                pub const #name: support::VertexBuffer = support::VertexBuffer {
                    binding: #binding,
                    stride: size_of::<#ty>() as u32,
                    per_instance: #per_instance,
                    attributes: &[#(#attributes),*],
                    _private: ()
                };
            }
        });
        let names = buffers.iter().map(|buffer| ident(&buffer.name));
        quote! {
            #(#constants)*
            #[doc = "The layouts of all vertex buffers, by slot."]
            pub const VERTEX_BUFFERS: &[support::VertexBuffer] = &[#(#names),*];
        }
    }

    fn attribute(self, attribute: &Attribute, owner: &TokenStream) -> TokenStream {
        let (location, offset, named) =
            (number(attribute.location), number(attribute.offset), format(attribute.format));
        let Some((field, size)) = &attribute.field else {
            return quote!(support::VertexAttribute::new(#location, #named, #offset));
        };
        let field = if crate::names::is_keyword(field) {
            parsed(&format!("r#{field}"))
        } else {
            parsed(field)
        };
        let (read, lane) = (
            quote!(|vertex: &#owner| vertex.#field),
            self.scalar(Scalar::new(attribute.format.feeds, 32)),
        );
        let format = match size.map(number) {
            Some(size) => quote!(support::checked_format(#named, #size, #read)),
            None => quote!(support::format_of::<#lane, _, _>(#read)),
        };
        let beyond = (attribute.offset > 0).then(|| quote!(+ #offset));
        quote!(support::VertexAttribute::new(
            #location, #format, offset_of!(#owner, #field) #beyond
        ))
    }

    pub(super) fn outputs(self, outputs: &[Output]) -> TokenStream {
        let constants = outputs.iter().map(|output| {
            let (docs, name, format) =
                (docs(&output.docs), ident(&output.name), format(output.format));
            let (location, index) = (number(output.location), number(output.index));
            quote! {
                #docs
                pub const #name: support::FragmentOutput = support::FragmentOutput {
                    location: #location,
                    index: #index,
                    format: #format,
                    _private: ()
                };
            }
        });
        let names = outputs.iter().map(|output| ident(&output.name));
        quote! {
            #(#constants)*
            #[doc = "All outputs, by location."]
            pub const OUTPUTS: &[support::FragmentOutput] = &[#(#names),*];
        }
    }

    pub(super) fn specialization(self, plan: &Specialization) -> TokenStream {
        let free = || plan.entries.iter().filter(|entry| !entry.is_frozen);
        let fields = free().map(|entry| {
            let (docs, name, ty) =
                (docs(&entry.docs), ident(&entry.name), self.constant_type(entry.scalar));
            quote!(#docs pub #name: #ty,)
        });
        let defaults = free().map(|entry| {
            let (name, value) =
                (ident(&entry.name), self.constant(entry.scalar, entry.value, entry.bits));
            quote!(#name: #value)
        });
        let entries = plan.entries.iter().map(|entry| {
            let (id, offset, size) =
                (number(entry.id), number(entry.offset), number(entry.scalar.size()));
            quote!(support::SpecializationEntry {
                id: #id,
                offset: #offset,
                size: #size,
                _private: ()
            })
        });
        let (stores, size) = (plan.entries.iter().map(store), number(plan.size));
        quote! {
            #[doc = "The specialization constants."]
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub struct Specialization { #(#fields)* }

            impl Specialization {
                #[doc = "The shader's defaults."]
                pub const DEFAULT: Self = Self { #(#defaults),* };
                #[doc = "Where [`data`](Self::data) holds each constant."]
                pub const ENTRIES: &[support::SpecializationEntry] = &[#(#entries),*];
                #[doc = "The values as Vulkan takes them."]
                pub const fn data(&self) -> [u8; #size] {
                    let mut data = [0; #size];
                    #(#stores)*
                    data
                }
            }

            impl Default for Specialization {
                fn default() -> Self { Self::DEFAULT }
            }
        }
    }
}

fn store(entry: &SpecEntry) -> TokenStream {
    let (name, offset) = (ident(&entry.name), number(entry.offset));
    let value = if entry.is_frozen { quote!(#name) } else { quote!(self.#name) };
    let value = match (entry.scalar.kind, entry.scalar.bits) {
        (ScalarKind::Bool, _) => quote!((#value as u32)),
        (ScalarKind::Float, 16) => quote!(#value.to_bits()),
        _ => value,
    };
    quote!(support::put(&mut data, #offset, &#value.to_le_bytes());)
}
