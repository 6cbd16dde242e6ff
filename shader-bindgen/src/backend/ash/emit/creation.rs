//! The calls that create all set layouts, and a whole pipeline.

use super::{
    common::{api_module, safety},
    sets::Names,
};
use crate::{
    backend::ash::plan::{Constants, Creation, Kind, Source, Sources, WorkgroupSize},
    emit::tokens::{Here, doc, ident, number},
    model::ModulePath,
};
use proc_macro2::TokenStream;
use quote::quote;

/// The flags of a set layout or of a pipeline, which have the same name.
fn buffer_flag(all: &Sources) -> TokenStream {
    if all.uses_descriptor_buffers { quote!(DESCRIPTOR_BUFFER_EXT) } else { quote!(empty()) }
}

/// The parameters that the sets need, and each set's `SetSource`.
fn sources(all: &Sources, takes_shared: bool) -> (TokenStream, Vec<TokenStream>) {
    let gap = buffer_flag(all);
    let each = all.sets.iter().map(|source| {
        let Some(Source { layout, samplers, shared }) = source else {
            return (quote!(), quote!(gap(vk::DescriptorSetLayoutCreateFlags::#gap)));
        };
        let Names { set_type, samplers: samplers_type, .. } = Names::of(layout);
        match (
            shared.as_deref().filter(|_| takes_shared).map(ident),
            samplers.as_deref().map(ident),
        ) {
            (Some(name), _) => (
                quote!(#name: support::for_ash::SetLayout<#set_type>,),
                quote!(Shared(#name.handle)),
            ),
            (_, Some(name)) => (quote!(#name: &#samplers_type,), quote!(own::<#set_type>(#name))),
            _ => (quote!(), quote!(own::<#set_type>(&()))),
        }
    });
    each.map(|(parameter, call)| (parameter, quote!(support::for_ash::SetSource::#call))).unzip()
}

pub(super) fn set_layouts(all: &Sources) -> TokenStream {
    let (count, safety) = (number(all.sets.len()), safety("vkCreateDescriptorSetLayout"));
    let (parameters, sets) = sources(all, false);
    quote! {
        /// Creates the layout of each set, and an empty one for each gap between them.
        #safety
        pub unsafe fn create_set_layouts(device: &::ash::Device, #parameters) -> VkResult<[vk::DescriptorSetLayout; #count]> {
            unsafe { support::for_ash::create_set_layouts(device, [#(#sets),*]) }
        }
    }
}

/// The tokens for a pipeline's specialization constants.
#[derive(Default)]
struct Specializing {
    definition: TokenStream,
    /// The second argument of `Options`, with its comma.
    argument: TokenStream,
    statements: TokenStream,
    infos: TokenStream,
    /// The value that the first stage is made with.
    first: TokenStream,
}

fn specializing(constants: &Constants, here: Here<'_>) -> Specializing {
    match constants {
        Constants::None => Specializing::default(),
        Constants::Common(stages) => {
            let stages = number(*stages);
            Specializing {
                definition: TokenStream::new(),
                argument: quote!(, super::Specialization),
                statements: quote!(let data = options.constants.data();),
                infos: quote!(Some(specialization_info(&data)); #stages),
                first: quote!(options.constants),
            }
        }
        Constants::ByStage(stages) => by_stage(stages, here),
    }
}

fn by_stage(stages: &[Option<(ModulePath, String)>], here: Here<'_>) -> Specializing {
    let (mut fields, mut data, mut infos) = (Vec::new(), Vec::new(), Vec::new());
    for stage in stages {
        let Some((module, name)) = stage else {
            infos.push(quote!(None));
            continue;
        };
        let (name, ty, at) =
            (ident(name), here.path(&module.item("Specialization")), number(data.len()));
        let (docs, info) = (
            doc(format!("Those of `{name}`.")),
            here.path(&api_module(module).item("specialization_info")),
        );
        fields.push(quote!(#docs pub #name: #ty,));
        data.push(quote!(options.constants.#name.data()));
        infos.push(quote!(Some(#info(&data.#at))));
    }
    let first = stages[0].iter().map(|(_, name)| ident(name));
    Specializing {
        definition: quote! {
            /// The specialization constants of each stage.
            #[derive(Clone, Copy, Debug, Default, PartialEq)]
            pub struct Specializations { #(#fields)* }
        },
        argument: quote!(, Specializations),
        statements: quote!(let data = (#(#data,)*);),
        infos: quote!(#(#infos),*),
        first: quote!(#(options.constants.#first)*),
    }
}

/// The function that it stands for, its own parameters, and the call on the recipe.
fn finish(kind: &Kind, here: Here<'_>) -> (&'static str, TokenStream, TokenStream) {
    match kind {
        Kind::Compute => ("vkCreateComputePipelines", quote!(), quote!(compute(device))),
        Kind::Graphics { vertex, fragment } => {
            let buffers = vertex.as_ref().map(|module| here.path(&module.item("VERTEX_BUFFERS")));
            let buffers = buffers.map_or(quote!(None), |buffers| quote!(Some(#buffers)));
            let outputs =
                fragment.as_ref().map_or(quote!(&[]), |module| here.path(&module.item("OUTPUTS")));
            let parameter = quote!(state: &support::for_ash::GraphicsState<'_>,);
            (
                "vkCreateGraphicsPipelines",
                parameter,
                quote!(graphics(device, state, #buffers, #outputs)),
            )
        }
        Kind::RayTracing => (
            "vkCreateRayTracingPipelinesKHR",
            quote!(loader: &::ash::khr::ray_tracing_pipeline::Device, max_recursion_depth: u32,),
            quote!(ray_tracing(device, loader, &RAY_TRACING_GROUPS, max_recursion_depth)),
        ),
    }
}

pub(super) fn pipeline(plan: &Creation, here: Here<'_>) -> TokenStream {
    let set_types = plan.sources.layouts().map(|layout| Names::of(layout).set_type);
    let (set_parameters, sets) = sources(&plan.sources, true);
    let Specializing { definition, argument, statements, infos, first } =
        specializing(&plan.constants, here);
    let (function, parameters, call) = finish(&plan.kind, here);
    let size = match &plan.workgroup {
        None => quote!(None),
        Some(WorkgroupSize::Fixed(size)) => {
            let axes = size.map(number);
            quote!(Some([#(#axes),*]))
        }
        Some(WorkgroupSize::Specialized(module)) => {
            let function = here.path(&module.item("workgroup_size"));
            quote!(Some(#function(&#first)))
        }
    };
    let (flags, safety) = (buffer_flag(&plan.sources), safety(function));
    quote! {
        #(impl support::for_ash::HasSet<#set_types> for PipelineType {})*
        /// The pipeline with its layout.
        pub type Pipeline = support::for_ash::Pipeline<PipelineType>;
        #definition

        /// Creates the pipeline, its layout, and the layouts of the sets that it does not share.
        #safety
        pub unsafe fn create_pipeline(
            device: &::ash::Device, #set_parameters #parameters options: support::for_ash::Options<'_ #argument>
        ) -> VkResult<Pipeline> {
            #statements
            let recipe = support::for_ash::Recipe {
                stages: super::STAGES,
                sets: &[#(#sets),*],
                push_ranges: &PUSH_CONSTANT_RANGES,
                specializations: &[#infos],
                workgroup_size: #size,
                flags: vk::PipelineCreateFlags::#flags,
                options: options.without_constants(),
            };
            unsafe { recipe.#call }
        }
    }
}
