//! A stage's code, workgroups, vertex buffers and outputs.

use super::{
    bindings::{list, stages},
    overrides,
    tokens::{Here, doc, docs, ident, number, parsed},
};
use crate::{
    model::{
        items::{Code, FragmentOutput, StageBindings, StagePlan, VertexBufferPlan, Workgroup},
        pipeline::{ExistingField, VertexAttribute},
        vertex_format::Format,
    },
    names::is_keyword,
};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use spirv_reflect_core::Stage;
use std::ffi::CString;

pub(super) fn format(format: &Format) -> TokenStream {
    let name = ident(&format.vulkan.0);
    quote!(support::Format::#name)
}

pub(super) fn stage(plan: &StagePlan, here: Here<'_>) -> TokenStream {
    let code = code(plan, here);
    let entry = plan.entry.as_ref().map(|(stage, name)| entry_point(*stage, name, plan));
    let is_overridden = plan.overrides.as_ref().is_some_and(|found| found.decide_workgroup_size);
    let workgroup =
        plan.workgroup.as_ref().map(|found| workgroup_items(found, is_overridden, here));
    let overrides = plan.overrides.as_ref().map(|declared| overrides::stage(declared, here));
    let buffers = plan.vertex_buffers.as_ref().map(|buffer| vertex_buffers(buffer, here));
    let outputs = plan.outputs.as_deref().map(outputs);
    let bindings = plan.bindings.as_ref().map(|bindings| {
        let bindings = match bindings {
            StageBindings::OfSet(path) => here.path(path),
            StageBindings::Listed(bindings) => list(bindings, here),
        };
        quote! {
            /// The bindings that this stage declares, by set and binding.
            pub const BINDINGS: &[support::Binding] = #bindings;
        }
    });
    quote!(#code #entry #bindings #workgroup #overrides #buffers #outputs)
}

pub(super) fn spirv(code: &Code, here: Here<'_>) -> TokenStream {
    match code {
        Code::File(path) => quote!(support::as_words!(include_bytes!(#path))),
        Code::SameAs(module) => here.path(&module.item("SPIRV")),
    }
}

pub(super) fn wgsl(code: &Code, here: Here<'_>) -> TokenStream {
    match code {
        Code::File(path) => quote!(include_str!(#path)),
        Code::SameAs(module) => here.path(&module.item("WGSL")),
    }
}

fn code(plan: &StagePlan, here: Here<'_>) -> TokenStream {
    let spirv = plan.spirv.iter().map(|code| spirv(code, here));
    let wgsl = plan.wgsl.iter().map(|code| wgsl(code, here));
    quote! {
        #(
            /// The SPIR-V module.
            pub const SPIRV: &[u32] = #spirv;
        )*
        #(
            /// The WGSL source.
            pub const WGSL: &str = #wgsl;
        )*
    }
}

fn entry_point(stage: Stage, name: &str, plan: &StagePlan) -> TokenStream {
    let index = number(plan.index);
    let flag = stages(stage.vk_flag());
    let c_name = Literal::c_string(&CString::new(name).unwrap_or_default());
    let stage = plan.spirv.as_ref().map(|_| {
        quote! {
            /// This stage.
            pub const STAGE: support::Stage =
                support::Stage { stage: #flag, code: SPIRV, entry_point: ENTRY_POINT, _private: () };
        }
    });
    quote! {
        /// The entry point, as Vulkan takes it.
        pub const ENTRY_POINT: &::core::ffi::CStr = #c_name;
        /// The entry point, as wgpu takes it.
        pub const ENTRY_POINT_NAME: &str = #name;
        /// This stage's place among its pipeline's.
        pub const INDEX: usize = #index;
        #stage
    }
}

/// A size that can change has no count without the values that decide it.
fn workgroup_items(plan: &Workgroup, is_overridden: bool, here: Here<'_>) -> TokenStream {
    let size = plan.size.map(number);
    if is_overridden {
        return quote! {
            /// The size of a workgroup under the default overrides.
            pub const WORKGROUP_SIZE: [u32; 3] = [#(#size),*];
        };
    }
    let Some((ty, fields)) = &plan.specialized else {
        let functions = workgroups_module(plan.size);
        return quote! {
            /// The size of a workgroup.
            pub const WORKGROUP_SIZE: [u32; 3] = [#(#size),*];
            #[doc(inline)]
            pub use support::#functions::{exact_workgroups_for, workgroups_for};
        };
    };
    let axes = fields.iter().zip(&size).map(|(field, fixed)| match field.as_deref().map(ident) {
        Some(field) => quote!(specialization.#field as u32),
        None => quote!(#fixed),
    });
    let ty = here.path(ty);
    quote! {
        /// The size of a workgroup under the default constants.
        pub const WORKGROUP_SIZE: [u32; 3] = [#(#size),*];
        /// The size of a workgroup under these constants, for [`support::workgroups_for`].
        pub const fn workgroup_size(specialization: &#ty) -> [u32; 3] { [#(#axes),*] }
        /// How many workgroups cover these invocations under these constants, rounding up.
        pub const fn specialized_workgroups_for(specialization: &#ty, items: [u32; 3]) -> [u32; 3] {
            support::workgroups_for(workgroup_size(specialization), items)
        }
    }
}

fn workgroups_module([x, y, z]: [u32; 3]) -> Ident {
    format_ident!("workgroups_of_{x}x{y}x{z}")
}

/// For `support`: the functions that all stages with workgroups of this size re-export.
pub(super) fn workgroup_functions(size: [u32; 3]) -> TokenStream {
    let (module, [x, y, z]) = (workgroups_module(size), size.map(number));
    let rounding = doc(format!(
        "How many workgroups of {x} by {y} by {z} cover these invocations, rounding up."
    ));
    quote! {
        pub(super) mod #module {
            #rounding
            pub const fn workgroups_for(items: [u32; 3]) -> [u32; 3] {
                super::workgroups_for([#x, #y, #z], items)
            }
            /// As [`workgroups_for`], but `None` unless they cover the invocations exactly.
            pub const fn exact_workgroups_for(items: [u32; 3]) -> Option<[u32; 3]> {
                super::exact_workgroups_for([#x, #y, #z], items)
            }
        }
    }
}

fn vertex_buffers(buffers: &[VertexBufferPlan], here: Here<'_>) -> TokenStream {
    let constants = buffers.iter().map(|buffer| vertex_buffer(buffer, here));
    let names = buffers.iter().map(|buffer| ident(&buffer.name));
    quote! {
        #(#constants)*
        /// The layouts of all vertex buffers, by slot.
        pub const VERTEX_BUFFERS: &[support::VertexBuffer] = &[#(#names),*];
    }
}

fn vertex_buffer(plan: &VertexBufferPlan, here: Here<'_>) -> TokenStream {
    let VertexBufferPlan { name, binding, per_instance, element, attributes } = plan;
    let summary = doc(format!("The layout of the vertex buffer in slot {binding}."));
    let name = ident(name);
    let binding = number(*binding);
    let ty = here.ty(element);
    let attributes = attributes.iter().map(|other| attribute(other, &ty));
    quote! {
        #summary
        pub const #name: support::VertexBuffer = support::VertexBuffer {
            binding: #binding,
            stride: size_of::<#ty>() as u32,
            per_instance: #per_instance,
            attributes: &[#(#attributes),*],
            _private: ()
        };
    }
}

fn attribute(attribute: &VertexAttribute, owner: &TokenStream) -> TokenStream {
    let location = number(attribute.location);
    let offset = number(attribute.offset);
    let named = format(attribute.format);
    let Some(ExistingField { name, size }) = &attribute.field else {
        return quote!(support::VertexAttribute::new(#location, #named, #offset));
    };
    let field = if is_keyword(name) { parsed(&format!("r#{name}")) } else { parsed(name) };
    let read = quote!(|vertex: &#owner| vertex.#field);
    let lane = parsed(attribute.format.lane_type());
    let format = match size.map(number) {
        Some(size) => quote!(support::checked_format(#named, #size, #read)),
        None => quote!(support::format_of::<#lane, _, _>(#read)),
    };
    let beyond = (attribute.offset > 0).then(|| quote!(+ #offset));
    quote!(support::VertexAttribute::new(#location, #format, offset_of!(#owner, #field) #beyond))
}

fn outputs(outputs: &[FragmentOutput]) -> TokenStream {
    let constants = outputs.iter().map(|output| {
        let docs = docs(&output.docs);
        let name = ident(&output.name);
        let format = format(output.format);
        let location = number(output.location);
        let index = number(output.index);
        quote! {
            #docs
            pub const #name: support::FragmentOutput =
                support::FragmentOutput { location: #location, index: #index, format: #format, _private: () };
        }
    });
    let names = outputs.iter().map(|output| ident(&output.name));
    quote! {
        #(#constants)*
        /// All outputs, by location.
        pub const OUTPUTS: &[support::FragmentOutput] = &[#(#names),*];
    }
}
