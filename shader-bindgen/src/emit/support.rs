//! The `support` module: fixed text from `support/`, and what depends on the plan.

use super::{
    handles, shared_support,
    stages::{format, workgroup_functions},
    tables,
    tokens::{Here, number, parsed, pod_crate},
};
use crate::model::{ApiSupport, Piece, plan::SupportPlan};
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn pieces(plan: &SupportPlan, apis: Vec<ApiSupport>, here: Here<'_>) -> Vec<Piece> {
    let mut common = vec![
        text(include_str!("../../support/bindings.rs")),
        text(include_str!("../../support/any_bytes.rs")),
        text(include_str!("../../support/images.rs")),
        text(include_str!("../../support/stages.rs")),
        text(include_str!("../../support/tails.rs")),
        Piece::Items(tables::constants()),
    ];
    let mut own = Vec::new();
    let home =
        if plan.derives_for_values && plan.shared.is_some() { &mut own } else { &mut common };
    home.push(Piece::Text(with_derives(include_str!("../../support/values.rs"), plan)));
    if !plan.derives_pod {
        home.push(text(include_str!("../../support/unsafe_values.rs")));
    }
    own.extend(own_pieces(plan, here));
    shared_support::arrange(plan, common, own, apis)
}

fn text(text: &str) -> Piece {
    Piece::Text(text.into())
}

/// What depends on this output's types and settings. `Padded` is among it, since only the crate
/// that defines a type can make its instances `Pod`.
fn own_pieces(plan: &SupportPlan, here: Here<'_>) -> Vec<Piece> {
    let mut pieces = vec![
        Piece::Text(with_derives(include_str!("../../support/padding.rs"), plan)),
        text(include_str!("../../support/helpers.rs")),
        text(match plan.derives_pod {
            true => include_str!("../../support/derived_pod.rs"),
            false => include_str!("../../support/unsafe_pod.rs"),
        }),
        Piece::Items(padded_instances(plan, here)),
    ];
    pieces.extend(plan.workgroup_sizes.iter().map(|size| Piece::Items(workgroup_functions(*size))));
    for (kind, derives) in &plan.handles {
        pieces.push(Piece::Items(handles::definition(*kind, derives)));
    }
    if !plan.vertex_fields.is_empty() {
        pieces.push(text(include_str!("../../support/vertex_fields.rs")));
        pieces.push(Piece::Items(vertex_field_impls(plan, here)));
    }
    if plan.adapts_arrays_to_serde {
        pieces.push(text(include_str!("../../support/for_serde.rs")));
    }
    if plan.has_encase {
        pieces.push(text(include_str!("../../support/encase.rs")));
    }
    if let Some(math_types) = &plan.plain_math_types {
        let types: Vec<_> = math_types.iter().map(|path| parsed(path)).collect();
        pieces.push(text(include_str!("../../support/plain_data.rs")));
        pieces.push(Piece::Items(quote! {
            #(
                #[comment = " SAFETY: it is its numbers and nothing else."]
                unsafe impl plain_data::Zeroable for #types {}
                unsafe impl plain_data::Pod for #types {}
            )*
        }));
    }
    pieces
}

/// Fills in the marker lines that `support/README.md` describes.
fn with_derives(text: &str, plan: &SupportPlan) -> String {
    let mut text = text.to_string();
    for (name, derives) in &plan.derives {
        let extra = derives.extra.iter().map(|path| parsed(path).to_string().replace(' ', ""));
        let paths: Vec<_> = extra
            .chain(derives.pod.then(|| "::bytemuck::Pod, ::bytemuck::Zeroable".into()))
            .collect();
        let attribute = if paths.is_empty() {
            String::new()
        } else {
            let pod_crate = pod_crate(derives).map(|it| it.to_string().replace(' ', "") + "\n");
            format!("#[derive({})]\n{}", paths.join(", "), pod_crate.unwrap_or_default())
        };
        let skip = if derives.has_serde { "    #[serde(skip)]\n" } else { "" };
        // serde copies the fields of a packed struct.
        let bound = match derives.has_serde && derives.pod {
            true => "#[serde(bound(serialize = \"T: Copy + ::serde::Serialize\"))]\n",
            false => "",
        };
        text = text
            .replace(&format!("// bound of {name}\n"), bound)
            .replace(&format!("// derives of {name}\n"), &attribute)
            .replace(&format!("    // gap of {name}\n"), skip);
    }
    // bytemuck derives `Pod` for a generic struct only if it is packed.
    if plan.derives_pod { text.replace("#[repr(C)]", "#[repr(C, packed)]") } else { text }
}

/// `Padded<f64, 4>` would hide four bytes, so each instance is checked and made `Pod` on its own.
fn padded_instances(plan: &SupportPlan, here: Here<'_>) -> TokenStream {
    let impls = plan.padded.iter().map(|(ty, size)| {
        let ty = here.ty(ty);
        let size = number(*size);
        quote! {
            const _: () = assert!(size_of::<#ty>() == #size);
            #[comment = " SAFETY: the element is plain data, and the assertion shows that no gap is hidden."]
            unsafe impl ::bytemuck::Zeroable for #ty {}
            unsafe impl ::bytemuck::Pod for #ty {}
        }
    });
    impls.collect()
}

fn vertex_field_impls(plan: &SupportPlan, here: Here<'_>) -> TokenStream {
    let impls = plan.vertex_fields.iter().map(|(ty, field_format)| {
        let ty = here.ty(ty);
        let lane = parsed(field_format.lane_type());
        let format = format(field_format);
        quote!(impl Feeds<#lane> for #ty { const FORMAT: Format = #format; })
    });
    impls.collect()
}
