//! The parts of the `support` module that come from our tables of stages, kinds and formats.

use super::tokens::{doc, ident};
use crate::model::{image_type::IMAGE_ONLY_FORMATS, stages::STAGES, vertex_format::Format};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use spirv_reflect_core::DescriptorKind as Kind;

/// The named values of one newtype.
#[derive(Default)]
struct Constants {
    items: TokenStream,
    arms: TokenStream,
}

impl Constants {
    fn add(&mut self, name: &str, value: i32, docs: &str) {
        let docs = doc(docs);
        let label = name.to_ascii_uppercase();
        let name = ident(&label);
        let value = Literal::i32_unsuffixed(value);
        self.items.extend(quote!(#docs pub const #name: Self = Self(#value);));
        // rustc checks a number in a pattern much faster than a constant.
        self.arms.extend(quote!(#value => #label,));
    }

    fn of_type(self, owner: &str) -> TokenStream {
        let (owner, Self { items, arms }) = (ident(owner), self);
        quote! {
            impl #owner {
                #items
                const fn name(self) -> &'static str { match self.0 { #arms _ => "?", } }
            }
        }
    }
}

pub(super) fn constants() -> TokenStream {
    let stages = stages().of_type("Stages");
    let kinds = kinds().of_type("DescriptorKind");
    let formats = formats().of_type("Format");
    quote!(#stages #kinds #formats)
}

fn stages() -> Constants {
    let mut all = Constants::default();
    all.add("none", 0, "No stage.");
    for names in STAGES {
        let name = names.stage.name();
        all.add(
            name,
            names.stage.vk_flag() as i32,
            &format!("The {} stage.", name.replace('_', " ")),
        );
    }
    all
}

fn kinds() -> Constants {
    let kinds = [
        Kind::Sampler,
        Kind::CombinedImageSampler,
        Kind::SampledImage,
        Kind::StorageImage,
        Kind::UniformTexelBuffer,
        Kind::StorageTexelBuffer,
        Kind::UniformBuffer,
        Kind::StorageBuffer,
        Kind::InputAttachment,
        Kind::AccelerationStructure,
        Kind::SampleWeightImage,
        Kind::BlockMatchImage,
        Kind::Tensor,
    ];
    let mut all = Constants::default();
    let mut add = |name: &str, value| {
        all.add(name, value, &format!("A binding of the kind \"{}\".", name.replace('_', " ")));
    };
    for kind in &kinds {
        add(kind.name(), kind.vk_descriptor_type().unwrap_or(-1));
    }
    add("uniform_buffer_dynamic", 8);
    add("storage_buffer_dynamic", 9);
    add("mutable", 1_000_351_000);
    add(Kind::Unknown.name(), -1);
    add(Kind::AtomicCounter.name(), -2);
    all
}

fn formats() -> Constants {
    let mut all = Constants::default();
    for format in Format::all() {
        all.add(&format.vulkan.0, format.vulkan.1, &format!("`{}`.", format.name));
    }
    for (name, value) in IMAGE_ONLY_FORMATS {
        all.add(name, value, "A packed format of storage images.");
    }
    all
}
