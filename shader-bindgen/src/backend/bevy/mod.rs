//! The `for_bevy` modules, which let a test compare an `AsBindGroup` with a shader's group.
//! `support/` holds no modules, but the text of `support::for_bevy`.

mod declared;

use super::{Backend, api_modules::ApiModules};
use crate::{
    config::EngineSettings,
    diagnostics::Report,
    emit::{
        AnyModule, Emit,
        tokens::{Here, number},
    },
    model::{ApiSupport, Piece, plan::PipelinePlan},
};
use declared::Declared;
use proc_macro2::TokenStream;
use quote::quote;

struct Bevy;

pub(super) fn enabled(settings: &EngineSettings) -> Option<Box<dyn Backend>> {
    settings.bevy.then(|| Box::new(Bevy) as _)
}

impl Backend for Bevy {
    fn plan(&self, pipelines: &[PipelinePlan<'_>], _: &mut Report) -> Vec<AnyModule> {
        let mut modules = ApiModules::new("bevy");
        for PipelinePlan { linked, sets, .. } in pipelines {
            // A shared set has its function where it is defined.
            for set in sets.iter().filter(|set| !linked.layout.shared_sets.contains_key(&set.index))
            {
                let bindings = set.bindings.iter().map(|binding| Declared::of(binding, linked));
                let module = linked.module.child(format!("set{}", set.index));
                modules.below(&module).items.push(Group(bindings.collect()));
            }
        }
        modules.finish()
    }

    fn support(&self, _: &[PipelinePlan<'_>]) -> ApiSupport {
        // It is compiled for tests only, so another crate's copy would not be there.
        let own = vec![Piece::Text(include_str!("support/layouts.rs").into())];
        ApiSupport { api: "bevy", parts: Vec::new(), own }
    }
}

struct Group(Vec<Declared>);

impl Emit for Group {
    fn emit(&self, _: Here<'_>) -> TokenStream {
        let bindings = self.0.iter().map(|Declared { binding, name, ty, sizes }| {
            let binding = number(*binding);
            let sizes = sizes.map(|sizes| sizes.map(number));
            let sizes = sizes.map_or(quote!(None), |[least, most]| quote!(Some(#least..=#most)));
            quote!(support::for_bevy::Declared { binding: #binding, name: #name, ty: #ty, sizes: #sizes })
        });
        quote! {
            /// Compares an `AsBindGroup`'s layout with this group. The error names each binding that
            /// it lacks or has otherwise. Bevy needs a device for this, so one is opened.
            #[cfg(test)]
            pub fn check_layout<T: ::bevy::render::render_resource::AsBindGroup>(
            ) -> Result<(), support::for_bevy::LayoutError> {
                support::for_bevy::check::<T>(&[#(#bindings),*])
            }
        }
    }
}
