//! The `support` module: fixed text from `support/`, and what depends on the plan.

use super::{
    format::Printer,
    stages::format,
    structs::is_serde,
    tables::{constants, wgpu_formats},
    tokens::{Place, number, parsed},
};
use crate::{
    collections::{IntoVec, PushAll, Set},
    ignored::Ignored,
    model::vertex_format::Format,
    plan::{
        items::Item,
        types::{MathType, Ty},
    },
};
use proc_macro2::TokenStream;
use quote::quote;
use spirv_reflect_core::{Scalar, ScalarKind};

impl Place<'_> {
    pub(super) fn support(self, out: &mut Printer) {
        let mut section = |text: &str| {
            out.blank_line();
            out.lines(text);
        };
        section(include_str!("../../support/bindings.rs"));
        section(include_str!("../../support/stages.rs"));
        section(&self.with_derives(include_str!("../../support/data.rs")));
        section(include_str!("../../support/helpers.rs"));
        if self.settings.code.derive_pod {
            section(include_str!("../../support/derived_pod.rs"));
        } else {
            section(include_str!("../../support/unsafe_pod.rs"));
            out.items(self.padded_instances());
        }
        out.items(constants());
        if self.settings.pipelines.vertex_buffers.iter().any(|rule| rule.value.existing.is_some()) {
            out.blank_line();
            out.lines(include_str!("../../support/vertex_fields.rs"));
            out.items(self.vertex_field_impls());
        }
        if self.settings.apis.ash {
            out.open_module(
                quote!(#[doc = "What the `for_ash` modules have in common."] pub mod for_ash),
            );
            out.lines(include_str!("../../support/ash.rs"));
            out.close_module();
        }
        if self.settings.apis.wgpu {
            out.open_module(
                quote!(#[doc = "What the `for_wgpu` modules have in common."] pub mod for_wgpu),
            );
            out.lines(include_str!("../../support/wgpu.rs"));
            out.items(wgpu_formats());
            out.close_module();
        }
    }

    fn visit_types<'t>(&'t self, visit: &mut dyn FnMut(&'t Ty)) {
        let defined = self
            .plan
            .structs
            .iter()
            .enumerate()
            .filter(|(index, _)| self.plan.definitions[*index] == *index);
        defined.for_each(|(_, plan)| plan.visit_types(visit));
        for module in &self.plan.modules {
            for item in &module.items {
                if let Item::Binding { contents: Some((ty, _)), .. } = item {
                    ty.visit(visit);
                }
            }
        }
    }

    /// Fills in the marker lines that `support/README.md` describes.
    fn with_derives(self, text: &str) -> String {
        let mut used = Vec::new();
        if !self.settings.code.derives.is_empty() {
            self.visit_types(&mut |ty| {
                let names: &[&str] = match ty {
                    Ty::Padded { .. } => &["Padded"],
                    Ty::Trimmed { .. } => &["Padded", "Trimmed"],
                    Ty::Pointer(_) => &["DevicePtr"],
                    Ty::Scalar(Scalar { kind: ScalarKind::Bool, .. }) => &["Bool32"],
                    Ty::Scalar(Scalar { kind: ScalarKind::Float, bits: 16, .. }) => &["F16"],
                    _ => &[],
                };
                used.push_all(names);
            });
        }
        let mut out = String::new();
        for (index, piece) in text.split("// derives\n").enumerate() {
            let name = piece
                .trim_start_matches("pub struct ")
                .split(['<', '('])
                .next()
                .unwrap_or_default();
            let is_wanted = |path: &&String| match name {
                // A gap has the standard traits already, and serde skips it.
                "Pad" => {
                    !is_serde(path)
                        && !["Eq", "Ord", "PartialOrd", "Hash"]
                            .contains(&path.rsplit("::").next().unwrap_or_default())
                }
                _ => used.contains(&&name),
            };
            let mut derives = self
                .settings
                .code
                .derives
                .iter()
                .filter(is_wanted)
                .map(|path| parsed(path).to_string().replace(' ', ""))
                .into_vec();
            let has_serde = derives.iter().any(|path| is_serde(path));
            if self.settings.code.derive_pod {
                derives.push("::bytemuck::Pod, ::bytemuck::Zeroable".into());
            }
            if index > 0 && !derives.is_empty() {
                out += &format!("#[derive({})]\n", derives.join(", "));
            }
            out +=
                &piece.replace("    // gap\n", if has_serde { "    #[serde(skip)]\n" } else { "" });
        }
        // bytemuck derives `Pod` for a generic struct only if it is packed.
        if self.settings.code.derive_pod {
            out.replace("#[repr(C)]", "#[repr(C, packed)]")
        } else {
            out
        }
    }

    /// The type with each struct replaced by the one that defines it, and each alias by its target.
    fn resolved(self, ty: &Ty) -> Ty {
        let inner = |ty: &Ty| Box::new(self.resolved(ty));
        let defined = |index: usize| Ignored(self.plan.definitions[index]);
        match ty {
            Ty::Struct(index) => self.plan.structs[index.0]
                .foreign
                .clone()
                .map_or(Ty::Struct(defined(index.0)), Ty::Foreign),
            Ty::Tail(header, element) => Ty::Tail(defined(header.0), inner(element)),
            Ty::Array(element, length) => Ty::Array(inner(element), *length),
            &Ty::Padded { inner: ref own, pad, size } => {
                Ty::Padded { inner: inner(own), pad, size }
            }
            &Ty::Trimmed { ref element, pad, head, length } => {
                Ty::Trimmed { element: inner(element), pad, head, length }
            }
            Ty::Pointer(pointee) => Ty::Pointer(pointee.as_deref().map(inner)),
            Ty::Slice(element) => Ty::Slice(inner(element)),
            Ty::Adapted(_, stored) => self.resolved(stored),
            other => other.clone(),
        }
    }

    /// `Padded<f64, 4>` would hide four bytes, so each instance is checked and made `Pod` on its own.
    fn padded_instances(self) -> TokenStream {
        let (mut seen, mut impls) = (Set::default(), TokenStream::new());
        self.visit_types(&mut |ty| {
            let Ty::Padded { size, .. } = ty else { return };
            let (ty, size) = (self.ty(&self.resolved(ty)), number(*size));
            if seen.add(ty.to_string()) {
                impls.extend(quote! {
                    const _: () = assert!(size_of::<#ty>() == #size);
                    #[comment = "SAFETY: the element is plain data, and the assertion shows that no gap is hidden."]
                    unsafe impl ::bytemuck::Zeroable for #ty {}
                    unsafe impl ::bytemuck::Pod for #ty {}
                });
            }
        });
        impls
    }

    fn vertex_field_impls(self) -> TokenStream {
        let mut impls = TokenStream::new();
        for own in
            Format::all().iter().filter(|own| own.scalar.kind == own.feeds && own.scalar.bits <= 32)
        {
            let (scalar, lanes, format) = (self.scalar(own.scalar), number(own.lanes), format(own));
            let lane = self.scalar(Scalar::new(own.feeds, 32));
            let mut types = vec![quote!([#scalar; #lanes])];
            types.push_all((own.lanes == 1).then_some(scalar));
            let math = self.settings.code.math.filter(|_| own.lanes > 1 && own.scalar.bits == 32);
            types.push_all(math.map(|library| {
                self.math(&MathType {
                    library,
                    scalar: own.scalar,
                    lanes: own.lanes,
                    vectors: None,
                    rows: false,
                })
            }));
            impls.extend(
                quote!(#(impl Feeds<#lane> for #types { const FORMAT: Format = #format; })*),
            );
        }
        impls
    }
}
