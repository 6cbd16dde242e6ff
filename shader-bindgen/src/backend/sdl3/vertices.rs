//! The vertex formats that SDL has.

use crate::{
    backend::api_modules::Refusal,
    diagnostics::code,
    emit::tokens::ident,
    model::{pipeline::VertexInput, vertex_format::Format},
};
use proc_macro2::TokenStream;
use quote::quote;
use spirv_reflect_core::ScalarKind::{Float, Int, Uint};

/// As in `SDL_sysgpu.h`.
const MOST_ATTRIBUTES: usize = 16;

/// The variant of `VertexElementFormat`.
fn element_format(format: &Format) -> Option<String> {
    let lane = match (format.scalar.kind, format.scalar.bits, format.lanes) {
        // These are packed or swizzled.
        _ if format.name.contains('_') => return None,
        (Int, 32, _) => "Int",
        (Uint, 32, _) => "Uint",
        (Float, 32, _) => "Float",
        (Int, 8, 2 | 4) => "Byte",
        (Uint, 8, 2 | 4) => "Ubyte",
        (Int, 16, 2 | 4) => "Short",
        (Uint, 16, 2 | 4) => "Ushort",
        (Float, 16, 2 | 4) => "Half",
        _ => return None,
    };
    let lanes = if format.lanes == 1 { String::new() } else { format.lanes.to_string() };
    let norm = if format.feeds == format.scalar.kind { "" } else { "Norm" };
    Some(format!("{lane}{lanes}{norm}"))
}

pub(super) fn refusal(input: &VertexInput) -> Option<Refusal> {
    let attributes = || input.buffers.iter().flat_map(|buffer| &buffer.attributes);
    if attributes().count() > MOST_ATTRIBUTES {
        let reason = format!("it has more vertex attributes than SDL's {MOST_ATTRIBUTES}");
        return Some(Refusal::new(reason, "read some from a storage buffer"));
    }
    // Where a field of the user's gives the format, only rustc can check it.
    let mut known = attributes().filter(|it| it.field.as_ref().is_none_or(|it| it.size.is_some()));
    let odd = known.find(|attribute| element_format(attribute.format).is_none())?;
    let name = code(&odd.format.name);
    Some(Refusal::new(
        format!("SDL lacks the vertex format {name}, which location {} has", odd.location),
        "use lanes of 32 bits, or 2 or 4 lanes of 8 or 16 bits",
    ))
}

/// For `support`.
pub(super) fn format_function() -> TokenStream {
    let arms = Format::all().iter().filter_map(|format| {
        let ours = ident(&format.vulkan.0);
        let theirs = ident(&element_format(format)?);
        Some(quote!(super::Format::#ours => gpu::VertexElementFormat::#theirs,))
    });
    quote! {
        const fn element_format(format: super::Format) -> gpu::VertexElementFormat {
            match format { #(#arms)* _ => panic!("SDL has no vertex format for this field's type"), }
        }
    }
}
